//! Programs, against the search.

use itertools::Itertools;
use lastone_lang::expr::Datum;
use lastone_lang::position::{Instance, Part, Position};
use lastone_lang::program::Verdict;
use lastone_lang::search::Explorer;

use super::*;
use crate::fact::Fact;
use crate::need::{Aim, Need, Subject};
use crate::provers::recruit;
use crate::winning::Wanted;

fn fact(game: &Ruleset, aim: Aim, effort: u64) -> Option<Fact> {
    let need = Need::of_starts(Subject::General(game.clone()), game.heap_count().unwrap_or(1), None, aim);
    recruit(&need.subject).pop()?.prove(&need, &Budget::default().with_effort(effort)).ok().flatten()
}

/// Compares the starts up to `side`, and their first winning move. Returns whether anything was proved.
pub(super) fn compare(text: &str, side: i64, effort: u64) -> bool {
    let (game, budget) = (game(text), Budget::default());
    let (program, meter) = (game.program().unwrap(), &mut budget.meter());
    let aim = if program.is_heap { Aim::GrundyValues } else { Aim::Outcomes };
    let Some(fact) = fact(&game, aim, effort) else { return false };
    let mut explorer = Explorer::new(program, Vec::new(), &budget).unwrap();
    let inputs =
        program.variables.iter().map(|it| if it.start.is_some() { vec![None] } else { (0..=side).map(Some).collect() });
    for (index, inputs) in inputs.multi_cartesian_product().enumerate() {
        let data = inputs.iter().map(|input| input.map(|it| Datum::Number(it.into()))).collect();
        let state = program.start(&[], data, meter).unwrap();
        explorer.is_second_player = false;
        let verdict = explorer.verdict(&state, meter).unwrap();
        assert_eq!(fact.verdict(&state, meter), Ok(Some(verdict)), "{text} at {state:?}");
        if program.is_heap {
            assert_eq!(fact.grundy(&state, meter), Ok(Some(explorer.grundy(&state, meter).unwrap().into())), "{text}");
        } else if index % 11 == 10 {
            let instance = Instance { game: game.clone(), givens: Vec::new().into() };
            let start = Position::start(Part::Program(instance, vec![(state.clone(), UBig::ONE)]));
            explorer.is_second_player = true;
            let afters = start
                .moves(usize::MAX, &budget)
                .unwrap()
                .into_iter()
                .map(|it| it.after().lone_row().unwrap().1.to_vec());
            let winning = afters.filter(|after| explorer.verdict(after, meter) == Ok(Verdict::Lose)).collect_vec();
            let count = Some(winning.len().into());
            assert_eq!(
                fact.winning_states(&state, None, Wanted { limit: 9, count: true }, meter),
                Ok((winning, count)),
                "{text} at {state:?}"
            );
        }
    }
    true
}

#[test]
fn random_programs() {
    let changes = [
        "a -= #",
        "b -= #",
        "a -= k for k in 1..a",
        "b -= k for k in 1..b/2",
        "a = a/2 if a > 0",
        "a -= k, b -= k for k in [2, 1]",
        "a -= 2, b += 1",
        "a = b, b = a - 1",
        "b -= 1 + a % 2",
        "a -= k for k in 1..min(b, #)",
        "b -= 1, b -= player",
        "a += k for k in -#..-1",
        "b -= k*k for k in 1..2",
    ];
    let conditions = ["", "", "", " if a > b", " if (a + b) % 2 == 0", " if b != #"];
    let endings =
        ["", "", "; misere", "; win if a == #", "; lose if a + b < #; misere", "; win if a == 0; lose if b == 0"];
    let mut dice = Dice(5);
    let game = |_| {
        let moves = (0..2).map(|_| format!("; move {}{}", dice.text(&changes), dice.text(&conditions))).join("");
        format!("state a, b{moves}{}", dice.text(&endings))
    };
    let may_stay_open = [
        "state a, b; move b -= k for k in 1..b/2; move a = b, b = a - 1; win if a == 3",
        "state a, b; move a += k for k in -4..-1 if a > b; move b -= 1, b -= player; win if a == 3",
        "state a, b; move b -= 1, b -= player if a > b; move a -= k for k in 1..min(b, 1) if b != 3",
        "state a, b; move a -= k for k in 1..min(b, 4) if b != 4; move a += k for k in -1..-1 if b != 4; lose if a + b < 1; misere",
        "state a, b; move a = b, b = a - 1 if (a + b) % 2 == 0; move a = a/2 if a > 0",
        "state a, b; move a = a/2 if a > 0 if b != 2; move a -= k, b -= k for k in [2, 1] if b != 4",
        "state a, b; move a -= 4; move b -= 4; win if a == 0; lose if b == 0",
        "state a, b; move b -= 1, b -= player if (a + b) % 2 == 0; move a -= k, b -= k for k in [2, 1]",
        "state a, b; move a = b, b = a - 1; move b -= 1, b -= player; win if a == 0; lose if b == 0",
        "state a, b; move b -= 1, b -= player if a > b; move b -= k for k in 1..b/2 if (a + b) % 2 == 0; win if a == 2",
        "state a, b; move b -= 2 if a > b; move b -= 1, b -= player",
        "state a, b; move a = a/2 if a > 0; move b -= 1 + a % 2 if a > b; win if a == 0; lose if b == 0",
        "state a, b; move a -= 2 if (a + b) % 2 == 0; move a -= k for k in 1..min(b, 4); misere",
        "state a, b; move a -= k, b -= k for k in [2, 1]; move a = a/2 if a > 0 if (a + b) % 2 == 0",
        "state a, b; move b -= k*k for k in 1..2 if b != 3; move a -= k, b -= k for k in [2, 1] if (a + b) % 2 == 0; win if a == 0; lose if b == 0",
        "state a, b; move b -= k*k for k in 1..2; move a = b, b = a - 1 if (a + b) % 2 == 0",
    ];
    for text in (0..36).map(game) {
        let is_proved = compare(&text, 14, 1 << 20);
        assert!(is_proved || may_stay_open.contains(&text.as_str()), "{text}");
    }
}

#[test]
fn start_values_heaps_and_bits() {
    for text in [
        "state n, m = n - 1 if n > 0 else 0; move n -= k, m = 2*k for k in 1..m",
        "state n, passes = 1; move n -= k for k in 1..3; move passes -= 1 if n > 0",
        "state n; move n -= lowbit(n) if n > 0; move n = n >> 2 if n > 0",
        "heap n; move n -= 1; move n = n/2 if n > 0",
        "state s; move s += k for k in 1..3 if s + k <= 70",
        "state s; move s += k for k in [1, 2, 51]; lose if s >= 500",
    ] {
        assert!(compare(text, 60, u64::MAX), "{text}");
    }
}

#[test]
fn a_race_to_a_far_target_has_its_move() {
    let race = game("state s = 0; move s += k for k in 1..10^9; lose if s >= 10^18 + 7");
    let (fact, budget) = (fact(&race, Aim::Outcomes, u64::MAX).unwrap(), Budget::default());
    let (first, _) = fact.winning_states(&[Datum::Number(0.into())], None, Wanted::ONE, &mut budget.meter()).unwrap();
    assert_eq!(first, [[Datum::Number(((10u64.pow(18) + 7) % 1_000_000_001).into())]]);
}

#[test]
fn a_program_with_one_large_start_is_proved_for_all_sizes() {
    let moves = "move x -= 2, y += 1; move y -= 2; move z -= 1; win if x + y + z == 1";
    let proved = |state: &str| fact(&game(&format!("{state}; {moves}")), Aim::Outcomes, 1 << 32).unwrap();
    let (of_one, of_all) = (proved("state x = 10^18, y = 10^11, z = 10^5"), proved("state x, y, z"));
    let budget = Budget::default();
    let meter = &mut budget.meter();
    for state in (0..3).map(|_| 1000..1004).multi_cartesian_product() {
        let state = state.into_iter().map(|size: i64| Datum::Number(size.into())).collect_vec();
        let verdict = of_one.verdict(&state, meter).unwrap();
        assert!(verdict.is_some() && Ok(verdict) == of_all.verdict(&state, meter));
    }
}
