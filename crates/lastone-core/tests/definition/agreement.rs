//! The questions agree: what one proves the others answer, and what a report tells the player to do wins.

use lastone_core::{
    Budget, CodeOptions, CountOptions, ErrorKind, ExplainOptions, Explanation, Game, Language, Status, TableOptions,
    Winner, verify_certificate,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::brute::Search;
use crate::model::{Action, Expr, Item, Rules, Turn};
use crate::{game_of, number, random, seeded};

const FAR: u64 = 10u64.pow(18);

fn effort(steps: u64) -> Budget {
    Budget::default().with_threads(1).with_effort(steps)
}

fn on_one_heap() -> impl Strategy<Value = Rules> {
    prop_oneof![random::impartial(random::heap_moves()), random::with_turns()]
}

fn report(game: &Game) -> Explanation {
    game.explain(&ExplainOptions::default().with_to(300), &effort(1 << 21)).unwrap()
}

fn first_wins(game: &Game, heap: u64, budget: &Budget) -> lastone_core::Result<bool> {
    Ok(game.solve([heap], budget)?.winner == Winner::First)
}

fn check_far_answers(game: &Game, report: &Explanation) {
    let ample = || effort(1 << 28);
    let wins = |heap| first_wins(game, heap, &ample()).unwrap_or_else(|error| panic!("{game} at {heap}: {error}"));
    let far: Vec<bool> = (FAR - 2..=FAR).map(wins).collect();
    let options = TableOptions::new(FAR).with_from(FAR - 2);
    let mut table = game.table(&options.outcomes_only(), &ample()).unwrap();
    let rows = std::iter::from_fn(|| table.next_rows(&ample()).unwrap_or_else(|error| panic!("{game}: {error}")));
    assert_eq!(rows.flat_map(|rows| rows.losing).map(|loses| !loses).collect::<Vec<_>>(), far, "{game}");
    let Some(pattern) = report.outcome.as_ref().filter(|pattern| pattern.status == Status::Proved) else { return };
    let (start, period) = (number(&pattern.preperiod), number(&pattern.period));
    assert_eq!(far[2], wins(start + (FAR - start) % period), "{game}");
    let count = |from: u64, to: u64| {
        let count = game.count(&CountOptions::new(to).with_from(from).with_sum(), &ample());
        number(&count.unwrap_or_else(|error| panic!("{game}: {error}")).losing)
    };
    let laps = FAR / period;
    assert_eq!(count(start, start + laps * period - 1), laps * count(start, start + period - 1), "{game}");
    game.code(&CodeOptions::new(Language::Python), &ample()).unwrap_or_else(|error| panic!("{game}: {error}"));
    match report.certificate(&ample()) {
        Ok(text) => assert_eq!(verify_certificate(text.as_bytes(), &ample()).unwrap().rules, *game),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Unsupported, "{game}: {error}"),
    }
}

/// The lone heaps that a strategy says lose, if it is of a form that lists them or gives their remainders.
fn stated_losers(strategy: &str) -> Option<impl Fn(u64) -> bool> {
    let openings = ["With one heap, leave ", "With one heap, at the start of the game, the first player loses on "];
    let sentence = strategy.split(". ").next()?.trim_end_matches('.').trim_end_matches(", and on no other");
    let sentence = sentence.split(": take ").next()?;
    let numbers = |text: &str| text.split([' ', ',']).filter_map(|word| word.parse().ok()).collect::<Vec<u64>>();
    if let Some((losing, _)) = sentence.split_once(" lose: answer ") {
        let (modulus, remainder) = (*numbers(losing).last()?, u64::from(losing.contains("1 more")));
        return Some(Box::new(move |heap| heap % modulus == remainder) as Box<dyn Fn(u64) -> bool>);
    }
    let phrase = openings.iter().find_map(|opening| sentence.strip_prefix(opening))?;
    let (early, late) = phrase.split_once(", or from ").map_or(("", phrase), |parts| parts);
    let (start, late) = match (early, late.split_once(" on "), late.split_once(", from ")) {
        ("", _, Some((late, start))) => (numbers(start)[0], late),
        ("", ..) => (0, late),
        (_, from, _) => (from?.0.parse().ok()?, from?.1),
    };
    let (early, mut listed) =
        (Some(numbers(early)).filter(|_| !phrase.contains("one of") && !phrase.contains(" to "))?, numbers(late));
    let modulus = match late {
        "any heap" | "an even heap" | "an odd heap" => {
            listed = vec![u64::from(late.contains("odd"))];
            if late == "any heap" { 1 } else { 2 }
        }
        _ if late.starts_with("a multiple of") => std::mem::replace(&mut listed[0], 0),
        _ if late.starts_with("a heap with remainder") => listed.pop()?,
        _ if late.starts_with("a heap of") && !late.contains("so on") => u64::MAX,
        _ => return None,
    };
    Some(Box::new(move |heap| if heap < start { early.contains(&heap) } else { listed.contains(&(heap % modulus)) }))
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn what_explain_proves_is_answered_at_any_size(rules in on_one_heap()) {
        let game = game_of(&rules);
        let report = report(&game);
        if report.status == Status::Proved {
            check_far_answers(&game, &report);
        }
    }

    #[test]
    fn a_stated_strategy_names_the_losing_heaps(rules in on_one_heap()) {
        let (game, games) = (game_of(&rules), [rules]);
        if let Some(loses) = report(&game).strategy.as_deref().and_then(stated_losers) {
            let mut search = Search::new(&games);
            let splits = ["split", "0x"].iter().any(|word| games[0].to_string().contains(word));
            for heap in 0..if splits { 10 } else { 30 } {
                assert_eq!(loses(heap as u64), !search.first_wins(&[vec![heap]], Turn::default()), "{game} at {heap}");
            }
        }
    }

    #[test]
    fn a_smaller_heap_is_never_harder(amounts in vec((1..30i64, 0..3i64, 0..3usize), 1..4), misere: bool, smaller in 0..60u32) {
        let scaled = |(first, more, scale): (i64, i64, usize)| {
            let unit = [1, 100_003, 10i64.pow(9)][scale];
            Item::Range(Expr::Number(first * unit), Expr::Number((first + more) * unit))
        };
        let game = game_of(&Rules { main: random::take(amounts.into_iter().map(scaled).collect()), misere, ..Rules::default() });
        if first_wins(&game, FAR, &effort(1 << 20)).is_ok() {
            let heap = (FAR >> smaller) + 1;
            first_wins(&game, heap, &effort(1 << 26)).unwrap_or_else(|error| panic!("{game} at {heap}: {error}"));
            game.count(&CountOptions::new(heap), &effort(1 << 26)).unwrap_or_else(|error| panic!("{game} to {heap}: {error}"));
        }
    }

    #[test]
    fn counts_with_sums_and_totals(
        (rules, heaps) in prop_oneof![(random::impartial(random::constants(4)), vec(Just(0i64), 1..4)), random::coupled()],
        (from, len, slack) in (0..3i64, 0..4i64, 0..9i64),
        unordered: bool,
    ) {
        let (game, games, size) = (game_of(&rules), [rules], heaps.len() as i64);
        let (to, total) = (from + if size == 1 { 20 * len } else { len }, from * size + slack * if size == 1 { 9 } else { 1 });
        let options = CountOptions::new(to as u64).with_from(from as u64).with_heaps(size as u64).with_total(total as u64).with_sum();
        let count = match game.count(&if unordered { options.unordered() } else { options }, &Budget::default()) {
            Err(error) if error.kind() == ErrorKind::Unsupported && unordered => return Ok(()),
            count => count.unwrap(),
        };
        let longer = |positions: Vec<Vec<i64>>, _| positions.iter().flat_map(|first| (from..=to).map(move |heap| [&first[..], &[heap]].concat())).collect();
        let mut positions = (0..size).fold(vec![vec![]], longer);
        positions.retain(|heaps| heaps.iter().sum::<i64>() <= total && (!unordered || heaps.is_sorted()));
        let mut search = Search::new(&games);
        let (won, lost): (Vec<_>, Vec<_>) = positions.into_iter().partition(|heaps| search.first_wins(std::slice::from_ref(heaps), Turn::default()));
        let expected = [lost.len() as u64, won.len() as u64, lost.concat().iter().sum::<i64>() as u64];
        assert_eq!([count.losing, count.winning, count.losing_sum.unwrap()].map(|figure| number(&figure)), expected, "{game}");
    }
}

#[test]
fn schwenks_game_is_counted_under_any_bounded_opening() {
    for (factor, opening, misere) in itertools::iproduct!(1..=4, ["1", "4", "2,3", "1..5"], ["", "; misere"]) {
        let game: Game = format!("1..{factor}*last; first move {opening}{misere}").parse().unwrap();
        let budget = Budget::default();
        let mut losing = 0;
        for heap in 0..200 {
            losing += u64::from(!first_wins(&game, heap, &budget).unwrap());
            if heap % 7 == 0 {
                assert_eq!(
                    game.count(&CountOptions::new(heap), &budget).unwrap().losing,
                    losing.into(),
                    "{game} to {heap}"
                );
            }
        }
        assert!(game.count(&CountOptions::new(FAR), &effort(1 << 24)).is_ok(), "{game}");
        assert!(report(&game).strategy.unwrap().to_lowercase().contains("from the second move on"), "{game}");
    }
}

#[test]
fn the_pairs_that_wythoffs_strategy_names_lose() {
    let (k, zero) = (Expr::Var("k"), Expr::Number(0));
    let main = [[k.clone(), zero.clone()], [zero, k.clone()], [k.clone(), k]]
        .map(|parts| Action::Vector(parts.to_vec(), None));
    for misere in [false, true] {
        let games = [Rules { main: main.to_vec(), misere, ..Rules::default() }];
        let (strategy, mut search) = (report(&game_of(&games[0])).strategy.unwrap(), Search::new(&games));
        for (a, b) in itertools::iproduct!(0..5, 0..8).filter(|(a, b)| a <= b) {
            let loses = !search.first_wins(&[vec![a, b]], Turn::default());
            assert_eq!(strategy.contains(&format!("({a},{b})")), loses, "{strategy}");
        }
    }
}
