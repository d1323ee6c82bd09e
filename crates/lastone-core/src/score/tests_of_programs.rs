//! A row of coins gets one answer, whether it is asked of `score` or written as a program.

use lastone_base::method::Method;
use lastone_lang::rules::coins::CoinGame;
use proptest::prelude::*;

use crate::{Answer, Budget, Commas, End, Game, SolveOptions, Solver};

/// One-line rules, and the same amounts as the clauses of a move. `N` is the number of coins left.
const AMOUNTS: &[(&str, &str)] = &[
    ("1", "for k in 1..1 if k <= N"),
    ("1..3", "for k in 1..3 if k <= N"),
    ("1..3", "if N > 0 for k in 1..min(3, N)"),
    ("2,5", "for k in [5, 2] if N - k >= 0"),
    ("any", "for k in 1..N"),
    ("1..n/2", "for k in 1..N/2"),
    ("1..n-1", "for k in 1..N-1"),
    ("squares", "for k in 1..N if k in squares"),
    ("2..6 where n%3!=1", "for k in 2..6 if k < N + 1 && N % 3 != 1"),
    ("1..2; second player 1..3", "for k in 1..(player == 1 ? 2 : 3) if k <= N"),
];

/// A state, the number of coins left, and the moves from the left and from the right.
#[rustfmt::skip]
const LAYOUTS: &[(&str, &str, &str, &str)] = &[
    ("given a[]; state i = 0, j = len(a)", "(j-i)", "i += k gain sum(a[i:i+k])", "j -= k gain sum(a[j-k:j])"),
    ("given a[]; state hi = len(a), lo = 0", "(hi-lo)", "lo = k+lo gain sum([a[t] for t in lo..lo+k-1])", "hi = hi-k gain sum(a[hi-k:hi])"),
    ("given a[]; state x = 0, y = 0", "(len(a)-x-y)", "x += k gain sum(a[x:x+k])", "y += k gain sum(a[len(a)-y-k:len(a)-y])"),
    ("given a[]; state i = 0", "(len(a)-i)", "i += k gain sum(a[i:i+k])", ""),
    ("given a[]; state n = len(a)", "n", "", "n -= k gain sum(a[n-k:n])"),
    ("state a[], i = 0", "(len(a)-i)", "i += k gain sum(a[i:i+k])", ""),
    ("state a[]", "len(a)", "a = a[k:] gain sum(a[:k])", "a = a[:-k] gain sum(a[-k:])"),
    ("given a[]; state b[] = a", "len(b)", "b = b[k:len(b)] gain sum(b[0:k])", "b = b[:len(b)-k] gain sum(b[len(b)-k:])"),
];

#[rustfmt::skip]
const WRITTEN_OUT: &[(&str, End, &str)] = &[
    ("1", End::Either, "coins-in-a-line-iii"),
    ("1..2", End::Left, "coins-in-a-line-ii"),
    ("1..2*most", End::Left, "stone-game-ii"),
    ("1", End::Either, "given a[]; state l = 0, r = len(a)-1; move r -= 1 gain a[r] if l <= r; move l += 1 gain a[l] if r >= l"),
    ("1", End::Either, "state a[]; move a = a[1:] gain a[0] if a != []; move a = a[:-1] gain a[len(a)-1] if len(a)"),
    ("1", End::Right, "given a[]; state j = len(a); move j -= 1 gain a[j-1]"),
    ("1..2", End::Left, "given a[]; state i = 0; move i += 2 gain a[i+1] + a[i] if i+1 < len(a); move i += 1 gain a[i] if i != len(a)"),
    ("1; second player 2", End::Left, "given a[]; state i = 0; move i += 1 gain a[i] if player == 1 && i < len(a); move i += 2 gain sum(a[i:i+2]) if player == 2 && i+2 <= len(a)"),
    ("1..last+1", End::Either, "given a[]; state i = 0, j = len(a), p = 0; move i += k, p = k gain sum(a[i:i+k]) for k in 1..p+1 if i+k <= j; move j -= k, p = k gain sum(a[j-k:j]) for k in 1..p+1 if i+k <= j"),
    ("1..last+most", End::Left, "given a[]; state i = 0, p = 3, m = 1; move i += k, p = k, m = max(k, m) gain sum(a[i:i+k]) for k in 1..p+m if i+k <= len(a)"),
];

#[rustfmt::skip]
const NEAR_MISSES: &[&str] = &[
    "stone-game-vii",
    "given a[]; state i = 0; move i += k gain sum(a[i:i+k+1]) for k in 1..2 if i+k <= len(a)",
    "given a[]; state i = 0; move i += k gain sum(a[i:i+k]) + 1 for k in 1..2 if i+k <= len(a)",
    "given a[]; state i = 0; move i += k gain -sum(a[i:i+k]) for k in 1..2 if i+k <= len(a)",
    "given a[]; state i = 0; move i += k gain a[i] for k in 1..2 if i+k <= len(a)",
    "given a[]; state i = 0; move i += 2 gain a[i] + a[i] if i+2 <= len(a)",
    "given a[]; state i = 0; move i += k gain sum(a[i:i+k]) for k in 2..3 if i < len(a)",
    "given a[]; state i = 0; move i += k gain sum(a[i:i+k]) for k in 2..3 if i+k <= len(a)+1",
    "given a[]; state i = 0; move i += k gain sum(a[i:i+k]) for k in 1..2 if i+k <= len(a) && a[i] != 2",
    "given a[]; state i = 0; move i += k gain sum(a[i:i+k]) for k in 1..2 if i+k <= len(a) && (i+k) % 3 != 0",
    "given a[]; state i = 0; move i += 1 gain a[i] if i < len(a); move i += 1 if i < len(a)",
    "given a[]; state i = 0, j = len(a); move i += 1 gain a[i] if i < j; move j -= 1 gain a[j-1]",
    "given a[]; state i = 0, j = len(a); move i += 1 gain a[i] if i < j; move j -= 1 gain a[j-1] if i+1 < j",
    "given a[]; state i = 0, j = len(a); move i += 1 gain a[i] if i < j; move j -= 2 gain sum(a[j-2:j]) if i+1 < j",
    "given a[]; state i = 0, j = len(a); move i += 1, j -= 1 gain a[i] if i+1 < j",
    "given a[]; state i = 0, j = len(a); move i += 1 gain a[i] if i < j && player == 1; move j -= 1 gain a[j-1] if i < j && player == 2",
    "given a[]; state j = len(a)-1; move j -= 1 gain a[j] if j >= 0",
    "given a[]; state i = 0, m = 1; move i += k, m += k gain sum(a[i:i+k]) for k in 1..min(m, len(a)-i)",
    "state a[]; move a = a[1:] gain a[len(a)-1] if len(a) > 0",
    "state a[]; move a = a[1:-1] gain a[0] if len(a) > 0",
];

fn solve(program: &str, position: &str, method: Method) -> Answer {
    let budget = Budget::default();
    let start = program.parse::<Game>().unwrap().start(position, Commas::Auto, &budget).unwrap();
    Solver::new(SolveOptions::default().with_method(method).with_moves(100)).solve(&start, &budget).unwrap()
}

fn shape(program: &str) -> Option<CoinGame> {
    let game: Game = program.parse().unwrap();
    game.0.shape(&Budget::default()).unwrap().coins().map(|coins| coins.game.clone())
}

fn coin_game(rules: &str, end: End) -> CoinGame {
    CoinGame { rules: rules.parse::<Game>().unwrap().0.one_line().unwrap().rules().clone(), end }
}

/// Checks all but the method and the reason, and returns the answer.
fn agrees_with_search(program: &str, position: &str) -> Answer {
    let answer = solve(program, position, Method::Auto);
    let searched = solve(program, position, Method::Search);
    let told = |answer: &Answer| {
        serde_json::json!([answer.winner, answer.lead, answer.winning_move, answer.all_moves, answer.line])
    };
    assert_eq!(told(&answer), told(&searched), "{program} at {position}");
    answer
}

fn any_row() -> impl Strategy<Value = Vec<i128>> {
    prop_oneof![prop::collection::vec(0..=1i128, 1..14), prop::collection::vec(0..=30i128, 1..14)]
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(24))]

    #[test]
    fn every_spelling_is_the_game_of_score(
        (rules, clauses) in prop::sample::select(AMOUNTS),
        end in prop::sample::select(&[End::Left, End::Right, End::Either][..]),
        is_right_first: bool,
        coins in any_row(),
    ) {
        let score = rules.parse::<Game>().unwrap().score(&coins, end, &Budget::default()).unwrap();
        for (state, count, left, right) in LAYOUTS {
            let mut moves = match end {
                End::Left => vec![left],
                End::Right => vec![right],
                _ => vec![left, right],
            };
            if moves.contains(&&"") {
                continue;
            } else if is_right_first {
                moves.reverse();
            }
            let moves: String = moves.iter().map(|it| format!("; move {it} {}", clauses.replace('N', count))).collect();
            let program = format!("{state}{moves}");
            prop_assert_eq!(shape(&program), Some(coin_game(rules, end)), "{}", program);
            let answer = agrees_with_search(&program, &format!("a = {coins:?}"));
            prop_assert_eq!(answer.method, Method::Table);
            prop_assert_eq!(answer.lead.unwrap().0, (score.first - score.second).into());
        }
    }

    #[test]
    fn other_spellings_agree_with_search(coins in any_row()) {
        for (rules, end, program) in WRITTEN_OUT {
            prop_assert_eq!(shape(program), Some(coin_game(rules, *end)), "{}", program);
            prop_assert_eq!(agrees_with_search(program, &format!("a = {coins:?}")).method, Method::Table);
        }
    }

    #[test]
    fn near_misses_stay_general(coins in any_row()) {
        for program in NEAR_MISSES {
            prop_assert_eq!(shape(program), None, "{}", program);
            prop_assert_eq!(agrees_with_search(program, &format!("a = {coins:?}")).method, Method::Search);
        }
    }
}

fn scrambled(count: i128) -> Vec<i128> {
    (0..count).map(|place| place * place * 7919 % 1009 % 7 - 3).collect()
}

#[test]
fn any_state_is_answered() {
    let huge = "a = [10^40, -3, 5]";
    for (position, method) in [("i = 1, j = 4", Method::Table), ("i = 4, j = 1", Method::Search)] {
        let answer = agrees_with_search("coins-in-a-line-iii", &format!("a = [3,-9,1,4,2], {position}"));
        assert_eq!(answer.method, method);
    }
    assert_eq!(agrees_with_search("coins-in-a-line-iii", huge).method, Method::Search);
    for (most, method) in [("0", Method::Table), ("2", Method::Table), ("99", Method::Table), ("10^30", Method::Search)]
    {
        let position = format!("a = {:?}, i = 2, m = {most}", scrambled(30));
        assert_eq!(agrees_with_search("stone-game-ii", &position).method, method);
    }
}

#[test]
fn givens_may_say_the_amounts() {
    let program = "given s[], a[], m; state i = 0; move i += k gain sum(a[i:i+k]) for k in s if i+k <= len(a); \
                   move i += m gain sum(a[i:i+m]) if i+m <= len(a)";
    let answer = agrees_with_search(program, &format!("s = [4,2], m = 1, a = {:?}", scrambled(400)));
    assert_eq!(answer.method, Method::Table);
}

#[test]
fn a_long_row_has_the_line_of_score() {
    let coins = scrambled(6000);
    let score = "1".parse::<Game>().unwrap().score(&coins, End::Either, &Budget::default()).unwrap();
    let answer = solve("coins-in-a-line-iii", &format!("a = {coins:?}"), Method::Auto);
    assert_eq!(answer.lead.unwrap().0, (score.first - score.second).into());
    let from_left = answer.line.unwrap().into_iter().map(|chosen| chosen.text.unwrap() == "i += 1");
    assert!(from_left.eq(score.line.iter().map(|pick| pick.end == End::Left)));

    // A tie at the start makes this spelling leave the line that was found first.
    let right_first = WRITTEN_OUT[3].2;
    let answer = solve(right_first, &format!("a = {:?}", vec![1; 6001]), Method::Auto);
    assert_eq!(answer.lead, Some(1.into()));
    assert_eq!(answer.winning_move.unwrap().text.unwrap(), "r -= 1");
    assert_eq!(answer.line.unwrap().len(), 6001);
}

#[test]
fn a_long_row_with_few_positions_is_searched() {
    let program = "given a[]; state i = 0, j = len(a); move i += 7000 gain sum(a[i:i+7000]) if j-i >= 7000; \
                   move j -= 7000 gain sum(a[j-7000:j]) if j-i >= 7000";
    assert_eq!(agrees_with_search(program, &format!("a = {:?}", scrambled(14_100))).method, Method::Search);
}
