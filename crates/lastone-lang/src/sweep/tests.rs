use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::seeded::seeded;
use lastone_kernels::cells::Width;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{Checkpoints, Sweep};
use crate::expr::{Datum, Scope};
use crate::program::{Program, Verdict, parse};
use crate::search::Explorer;
use crate::shelf::ShelfGame;

/// A program with one given list, at its start.
struct Case {
    program: Program,
    givens: Vec<Datum>,
    start: Vec<Datum>,
}

impl Case {
    fn new(text: &str, list: &[i64]) -> Self {
        let budget = Budget::default();
        let text = ShelfGame::named(text).map_or(text, |game| game.text);
        let program = parse::program(text, &budget).unwrap().tightened();
        let givens = vec![Datum::List(list.iter().map(|item| IBig::from(*item)).collect())];
        let start = program.start(&givens, vec![None; program.variables.len()], &mut budget.meter()).unwrap();
        Self { program, givens, start }
    }

    fn planned(&self) -> Option<Sweep> {
        Sweep::new(&self.program, &self.givens, &self.start, false, &mut Budget::default().meter()).unwrap()
    }

    /// With checkpoints wherever the plan allows them, however small the table.
    fn filled(&self) -> Option<Sweep> {
        let mut sweep = self.planned()?;
        sweep.checkpoints = sweep.layout.depth.map(|depth| Checkpoints::new(depth, sweep.top));
        sweep.fill(&Budget::default()).unwrap().then_some(sweep)
    }

    fn moves(program: &Program, givens: &[Datum], state: &[Datum], is_second: bool) -> Vec<(Vec<Datum>, bool, IBig)> {
        let (budget, mut moves) = (Budget::default(), Vec::new());
        let mut scope = Scope::of(givens.to_vec(), state.to_vec());
        scope.is_second_player = is_second;
        if program.ending(&scope, &mut budget.meter()).unwrap().is_none() {
            let listed = program.each_play(&scope, &mut 0, &mut budget.meter(), &mut |play, _| {
                moves.push((play.after, is_second == program.moves[play.rule].again, play.gain));
                Ok(true)
            });
            listed.unwrap();
        }
        moves
    }

    /// Holds the table to the search, on every move of the positions of one game.
    fn check(&self, sweep: &mut Sweep) {
        let budget = Budget::default();
        let meter = &mut budget.meter();
        let mut explorer = Explorer::new(&self.program, self.givens.clone(), &budget).unwrap();
        let (mut state, mut is_second) = (self.start.clone(), false);
        for turn in 0.. {
            let moves = Self::moves(&self.program, &self.givens, &state, is_second);
            assert_eq!(Self::moves(&sweep.concrete.program, &sweep.concrete.givens, &state, is_second), moves);
            for (own, is_own_second) in moves.iter().map(|(after, next, _)| (after, *next)).chain([(&state, is_second)])
            {
                let worth = IBig::from(sweep.worth((own, is_own_second), (&state, is_second), meter).unwrap());
                explorer.is_second_player = is_own_second;
                if self.program.has_gain() {
                    assert_eq!(worth, explorer.lead(own, meter).unwrap(), "{} at {own:?}", self.program);
                }
                assert_eq!(
                    Verdict::of_lead(&worth),
                    explorer.verdict(own, meter).unwrap(),
                    "{} at {own:?}",
                    self.program
                );
            }
            if moves.is_empty() {
                break;
            }
            (state, is_second, _) = moves[turn * turn % moves.len()].clone();
        }
    }
}

fn number() -> impl Strategy<Value = String> {
    let leaves = ["x", "y", "k", "2", "player", "a[x % 9]", "sum(a[x:y])", "sum(a[y-3:])", "sum(a[:k-x])", "max(a)"];
    let forms = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "min(A, B)",
        "max(A, B)",
        "(A / 3 + B)",
        "(A % 4 - B)",
        "(A < B)",
        "abs(A - B)",
        "(A if B > 3 else x)",
        "(A & B)",
        "(A if x < y else B)",
    ];
    select(leaves.to_vec()).prop_map(String::from).prop_recursive(2, 4, 2, move |inner| {
        (select(forms.to_vec()), inner.clone(), inner).prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

fn condition() -> impl Strategy<Value = String> {
    let forms =
        ["A <= B", "A != B", "x != y && A >= B", "A == B || x > 3", "!(y == 2 || A > B)", "y < 9 && a[y] > A", "1"];
    (select(forms.to_vec()), number(), number()).prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
}

/// The text of a program on two or three numbers.
fn program() -> impl Strategy<Value = String> {
    let falling = [
        "x -= k GAIN for k in 1..2",
        "y -= k GAIN again for k in [1, 3]",
        "x -= k, y -= k GAIN for k in 1..x",
        "x = k GAIN for k in 0..x-1",
        "y -= k GAIN for k in 1..min(x, 3)",
        "y -= 1 + x % 2 GAIN for k in [0]",
        "y -= k GAIN for k in reversed(1..isqrt(y))",
    ];
    let closing = [
        "x += k GAIN for k in 1..2 if x + k <= y",
        "y -= 1 GAIN for k in [1] if x < y",
        "y = k GAIN for k in x..y-1",
        "x = x GAIN for k in [0] if player == 2 && x < y",
    ];
    let remembering = ["x -= k, y = k GAIN for k in 1..min(2*y, 9)", "x -= k, y = max(y, k) GAIN for k in 1..3"];
    let of_three =
        ["x -= k GAIN for k in 1..2", "y -= 1, z = k GAIN for k in 0..3 if k != z", "x -= 1, z -= k GAIN for k in [1]"];
    let families = vec![
        ("x = 8, y = 11", falling.to_vec()),
        ("x = 0, y = len(a)", closing.to_vec()),
        ("x = 12, y = 1", remembering.to_vec()),
        ("x = 5, y = 7, z = 2", of_three.to_vec()),
    ];
    select(families).prop_flat_map(|(state, moves)| {
        let moves = prop::collection::vec((select(moves), number(), condition()), 1..4);
        let kinds = select(vec![
            "gain",
            "gain",
            "score x - a[y % 9] if C",
            "",
            "misere",
            "tie if C",
            "win if C; lose if x == 1",
        ]);
        (moves, kinds, condition()).prop_map(move |(moves, kind, ending)| {
            let statement = |(rule, gain, condition): &(&str, String, String)| {
                let gain = if kind == "gain" { format!("gain {gain}") } else { String::new() };
                format!("move {} if {condition}", rule.replace("GAIN", &gain))
            };
            let ending = kind.replace("gain", "").replace('C', &ending.replace('k', "1"));
            format!("given a[]; state {state}\n{}\n{ending}", moves.iter().map(statement).join("\n"))
        })
    })
}

#[test]
fn a_table_agrees_with_the_search_on_random_programs() {
    let mut runner = TestRunner::new(seeded(80));
    let cases = runner.config().cases;
    let strategy = (program(), prop::collection::vec(-5i64..10, 9), select(vec![1, 1, 1000, 100_000]));
    let mut tables = 0;
    for _ in 0..cases {
        let (text, list, scale) = strategy.new_tree(&mut runner).unwrap().current();
        let case = Case::new(&text, &list.iter().map(|item| item * scale).collect_vec());
        if let Some(mut sweep) = case.filled() {
            case.check(&mut sweep);
            tables += 1;
        }
    }
    assert!(3 * tables > 2 * cases, "only {tables} of {cases} programs had a table");
}

fn stones(count: i64) -> Vec<i64> {
    (0..count).map(|index| index * index * 7919 % 23 - 9).collect()
}

#[test]
fn games_on_a_row_and_running_bests_have_tables() {
    let falling = "given a[]; state n = len(a); move n = k gain a[k] for k in 0..n-1";
    let past_zero = "given a[]; state n = len(a); move n = k gain a[k] for k in -3..n-1";
    for text in ["stone-game-ii", "stone-game-v", "stone-game-vii", "stone-game-viii", falling, past_zero] {
        for count in [3, 14] {
            let case = Case::new(text, &stones(count));
            case.check(&mut case.filled().unwrap_or_else(|| panic!("{text} has no table for {count} stones")));
        }
    }
    assert!(Case::new("stone-game-viii", &stones(1000)).planned().unwrap().steps < 1_000_000);
}

#[test]
fn cells_widen_as_the_leads_grow() {
    let text = "given a[]; state x = 6, y = 6; move x -= 1 gain a[player-1]; move y -= 1 gain a[player-1]";
    for (gain, width) in [(100, Width::Bits16), (30_000, Width::Bits32), (1 << 30, Width::Bits64)] {
        let case = Case::new(text, &[gain, -gain]);
        let mut sweep = case.filled().unwrap();
        case.check(&mut sweep);
        assert_eq!(sweep.filler.unwrap().store.width, width);
    }
    assert!(Case::new(text, &[1 << 61, -1 << 61]).filled().is_none());
}

#[test]
fn a_failure_where_play_never_goes_is_no_error() {
    let text = "given a[]; state x = 8, y = 8; move x -= 2 gain 8 / (x - 3); move y -= 1";
    assert!(!Case::new(text, &[]).planned().unwrap().fill(&Budget::default()).unwrap());
}

#[test]
fn threads_and_interruptions_leave_the_table_the_same() {
    // Each level is longer than a run, and enough work for two threads.
    let text = "given a[]; state x = 3, y = 2100; move x -= 1, y -= k gain a[(y + k) % 9] for k in 0..15";
    let case = Case::new(text, &stones(9));
    let start = (&case.start[..], false);
    let budget = Budget::default().with_threads(2);
    let mut sweep = case.planned().unwrap();
    assert!(sweep.fill(&budget.clone().with_effort(1000)).unwrap_err().is_undecided());
    assert!(!sweep.holds(start.0, start.1));
    assert!(sweep.fill(&budget).unwrap());
    case.check(&mut sweep);
}
