use std::collections::HashMap;
use std::time::Duration;

use lastone_base::error::ErrorKind;
use lastone_base::limits;
use lastone_base::natural::{big, clamped};
use lastone_lang::expr::Var;
use lastone_lang::rules::{Rules, Turn};
use lastone_prove::coins::fusion;
use proptest::prelude::*;

use super::*;

/// Plain minimax over the stretches of a row.
struct Minimax<'a> {
    rules: &'a Rules,
    coins: &'a [i128],
    end: End,
    known: HashMap<(usize, usize, Turn), (i128, Option<Pick>)>,
}

impl<'a> Minimax<'a> {
    fn new(game: &'a Game, coins: &'a [i128], end: End) -> Self {
        Self { rules: game.0.one_line().unwrap().rules(), coins, end, known: HashMap::new() }
    }

    /// The lead that `pick` gets, and the position that it leaves.
    fn play(&mut self, start: usize, stop: usize, turn: &Turn, pick: Pick) -> (i128, (usize, usize, Turn)) {
        let (from, to) = if pick.end == End::Left { (start + pick.take, stop) } else { (start, stop - pick.take) };
        let taken: i128 = self.coins[start..from].iter().chain(&self.coins[to..stop]).sum();
        let mut next = turn.after(&big(pick.take as u64));
        for (var, field) in [(Var::Last, &mut next.last), (Var::Most, &mut next.most)] {
            if !self.rules.uses(var) {
                *field = big(0);
            }
        }
        (taken - self.best(from, to, &next).0, (from, to, next))
    }

    fn best(&mut self, start: usize, stop: usize, turn: &Turn) -> (i128, Option<Pick>) {
        if let Some(&known) = self.known.get(&(start, stop, turn.clone())) {
            return known;
        }
        let (mut picks, budget) = (Vec::new(), Budget::default());
        let ends = [End::Left, End::Right].into_iter().filter(|&end| self.end == end || self.end == End::Either);
        let mut list = |step: lastone_lang::rules::generate::Step| {
            picks.extend(ends.clone().map(|end| Pick::new(clamped(&step.take) as usize, end)));
            Ok(true)
        };
        self.rules.moves(turn).for_each(&[big((stop - start) as u64)], turn, &mut budget.meter(), &mut list).unwrap();
        let leads = picks.into_iter().map(|pick| (self.play(start, stop, turn, pick).0, Some(pick)));
        let best = leads.min_by_key(|(lead, _)| -lead).unwrap_or((0, None));
        self.known.insert((start, stop, turn.clone()), best);
        best
    }

    fn line(&mut self) -> Vec<Pick> {
        let (mut line, mut at) = (Vec::new(), (0, self.coins.len(), Turn::opening()));
        while let Some(pick) = self.best(at.0, at.1, &at.2).1 {
            line.push(pick);
            at = self.play(at.0, at.1, &at.2, pick).1;
        }
        line
    }
}

fn score(rules: &str, coins: &[i128], end: End) -> Result<Score> {
    rules.parse::<Game>()?.score(coins, end, &Budget::default())
}

fn agrees_with_minimax(rules: &str, coins: &[i128], end: End) {
    let game = rules.parse().unwrap();
    let (score, mut minimax) = (score(rules, coins, end).unwrap(), Minimax::new(&game, coins, end));
    assert_eq!(score.line, minimax.line());
    assert_eq!((score.first - score.second, score.best_move), minimax.best(0, coins.len(), &Turn::opening()));
}

#[rustfmt::skip]
const WITHOUT_MEMORY: &[&str] = &[
    "1", "1..3", "2,5", "any", "any but 1,4", "3..9", "2..21", "1..6,9..30", "squares", "odd", "primes", "divisors",
    "1..n/2", "n/3..n-2", "n/2..n", "1+n%7..5+n*n%23", "any where gcd(k,n)==1", "2..40 where n%3!=1", "0.3122", "0.1[2]",
];

#[rustfmt::skip]
const WITH_MEMORY: &[&str] = &[
    "1..2*last", "1..2*most", "last,last+1", "last..n/2", "any but last", "1..3 where k!=last", "most/2..most+1",
    "1..last+most", "last,2*most", "1..most+n%4", "squares where k>=most",
];

fn any_rules() -> impl Strategy<Value = String> {
    let plain = || prop::sample::select(WITHOUT_MEMORY);
    let later = || prop_oneof![plain(), prop::sample::select(WITH_MEMORY)];
    let clause = |name: &str, moves: Option<&str>| moves.map(|moves| format!("; {name} {moves}")).unwrap_or_default();
    let rules = (later(), prop::option::of(plain()), prop::option::weighted(0.3, later()));
    rules
        .prop_map(move |(main, first, second)| {
            main.to_owned() + &clause("first move", first) + &clause("second player", second)
        })
        .prop_filter("the rules can start", |rules| {
            rules.parse::<Game>().is_ok_and(|game| game.0.one_line().unwrap().require_opening().is_ok())
        })
}

/// Rows with many ties, rows with few, and rows for each kind of key.
fn any_row(longest: usize) -> impl Strategy<Value = Vec<i128>> {
    let row = move |values: std::ops::RangeInclusive<i128>| prop::collection::vec(values, 0..=longest);
    prop_oneof![row(0..=1), row(-2..=2), row(-50..=100), row(-(1 << 44)..=1 << 44), row(-(1 << 110)..=1 << 110)]
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(80))]

    #[test]
    fn one_end_agrees_with_minimax(rules in any_rules(), coins in any_row(45), left: bool) {
        agrees_with_minimax(&rules, &coins, if left { End::Left } else { End::Right });
    }

    #[test]
    fn either_end_agrees_with_minimax(rules in any_rules(), coins in any_row(24)) {
        agrees_with_minimax(&rules, &coins, End::Either);
    }

    #[test]
    fn every_move_of_a_fused_line_is_best(coins in any_row(30)) {
        let game = "take 1".parse().unwrap();
        let (line, mut minimax) = (fusion::line(&coins, &Budget::default()).unwrap(), Minimax::new(&game, &coins, End::Either));
        prop_assert_eq!((line.len(), line.first().copied()), (coins.len(), minimax.line().first().copied()));
        let mut at = (0, coins.len(), Turn::opening());
        for pick in line {
            let (lead, next) = minimax.play(at.0, at.1, &at.2, pick);
            prop_assert_eq!(lead, minimax.best(at.0, at.1, &at.2).0);
            at = next;
        }
    }
}

fn scrambled(count: i128) -> Vec<i128> {
    (0..count).map(|place| place * place * 7919 % 1009 - 400).collect()
}

#[test]
fn wide_ranges_agree_with_minimax_on_long_rows() {
    let compare = || {
        for rules in lastone_base::seeded::sampled(["3..200", "1..n/2", "n/3..n-2", "any but 1..20"]) {
            agrees_with_minimax(rules, &scrambled(600), End::Left);
            agrees_with_minimax(rules, &scrambled(70), End::Either);
        }
        agrees_with_minimax("2..2*most; first move 1..30", &scrambled(150), End::Right);
    };
    // Plain minimax recurses once for each coin.
    std::thread::Builder::new().stack_size(64 << 20).spawn(compare).unwrap().join().unwrap();
}

#[test]
fn long_rows_need_no_square_table() {
    let (coins, budget) = (scrambled(100_000), Budget::default().with_memory(16 << 20));
    for (rules, end) in [("1", End::Either), ("1..3", End::Left), ("any", End::Right)] {
        let score = rules.parse::<Game>().unwrap().score(&coins, end, &budget).unwrap();
        assert_eq!(score.first + score.second, coins.iter().sum::<i128>());
    }
    let small = Budget::default().with_memory(2 << 20);
    assert!("any".parse::<Game>().unwrap().score(&coins[..1000], End::Either, &small).is_ok());
}

#[test]
fn json_has_decimal_strings_and_a_tie() {
    let json = serde_json::to_string(&score("2", &[-1, 4, 3, 0, 9], End::Left).unwrap()).unwrap();
    let pick = r#"{"take":"2","end":"left"}"#;
    let expected =
        format!(r#"{{"rules":"take 2","first":"3","second":"3","winner":"tie","move":{pick},"line":[{pick},{pick}]}}"#);
    assert_eq!(json, expected);
}

#[test]
fn totals_are_exact_up_to_the_limit() {
    let half = (limits::COIN_SUM / 2) as i128;
    let at_limit = score("1", &[half, -half], End::Either).unwrap();
    assert_eq!((at_limit.first, at_limit.second, at_limit.winner), (half, -half, Winner::First));
    for coins in [[half, -half, 1], [i128::MIN, i128::MIN, i128::MAX]] {
        assert_eq!(score("1", &coins, End::Left).unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn refuses_what_a_row_cannot_mean() {
    for rules in ["kayles", "lasker", "wythoff", "1..3; misere", "1; first move split"] {
        assert_eq!(score(rules, &[1, 2], End::Left).unwrap_err().kind(), ErrorKind::Unsupported, "{rules}");
    }
    assert_eq!(score("1..last", &[1, 2], End::Left).unwrap_err().kind(), ErrorKind::Rules);
    assert!(score("1, 4/(n-2)", &[1, 2, 3], End::Left).unwrap_err().message().contains("heap 2"));
    assert_eq!(" Either".parse(), Ok(End::Either));
    assert_eq!("top".parse::<End>().unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn work_without_moves_is_counted_too() {
    let (ones, cancelled) = (vec![1; 20_000], std::sync::Arc::new(std::sync::atomic::AtomicBool::new(true)));
    assert_eq!(score("10^6", &ones, End::Either).unwrap().line, []);
    // Cancellation shows only where the work is spent on the meter.
    for rules in ["20000", "19999; first move 20000", "n"] {
        let stopped = rules.parse::<Game>().unwrap().score(
            &ones,
            End::Either,
            &Budget::default().with_cancel_flag(cancelled.clone()),
        );
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted, "{rules}");
    }
}

#[test]
fn a_table_that_cannot_fit_is_refused_at_once() {
    let error = score("1..2", &vec![1; 500_000], End::Either).unwrap_err();
    assert!(error.is_undecided() && error.message().contains("memory"), "{error}");
}

#[test]
fn obeys_the_budget() {
    let game: Game = "squares".parse().unwrap();
    for budget in [Budget::default().with_timeout(Duration::ZERO), Budget::default().with_memory(1 << 18)] {
        for (end, count) in [(End::Left, 15_000), (End::Either, 2000)] {
            assert!(game.score(&scrambled(count), end, &budget).unwrap_err().is_undecided());
        }
    }
}
