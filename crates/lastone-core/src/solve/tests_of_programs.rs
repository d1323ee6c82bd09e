//! Holds the compiled search, and the whole solver, to a plain interpreter on seeded random programs.

use std::collections::HashMap;

use dashu_int::IBig;
use lastone_lang::expr::{Datum, Scope};
use lastone_lang::program::{Program, Verdict};
use lastone_lang::search::Explorer;
use lastone_lang::search::Race;

use crate::{Answer, Budget, Commas, ErrorKind, Game, Method, Position, Result, SolveOptions, Solver, Winner};

/// A program that reaches more states is passed over.
const MOST_STATES: usize = 150;

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    /// One of the `patterns`, with each `N` a number, `L` a list, `T` a test and `D` a digit.
    fn fill(&mut self, patterns: &[&str], names: &Names, depth: usize) -> String {
        let pattern = patterns[self.below(patterns.len())];
        let piece = |c: char| match (c, depth == 0 || self.below(3) == 0) {
            ('D', _) => self.below(5).to_string(),
            ('N', true) => self.fill(&[names.numbers, &["D"]].concat(), names, 0),
            ('N', false) => self.fill(NUMBERS, names, depth - 1),
            ('L', true) => self.fill(&[names.lists, &["[D,D]"]].concat(), names, 0),
            ('L', false) => self.fill(LISTS, names, depth - 1),
            ('T', _) => self.fill(TESTS, names, depth.saturating_sub(1)),
            _ => c.to_string(),
        };
        pattern.chars().map(piece).collect()
    }
}

struct Names<'a> {
    numbers: &'a [&'a str],
    lists: &'a [&'a str],
}

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "(N+N)", "(N-N)", "(N*N)", "(N/N)", "(N%(N+1))", "(N/2)", "(N^D)", "(-N)", "min(N,N)", "max(N,N)", "gcd(N,N)", "xor(N,N)",
    "(N&N)", "(N|N)", "(N<<D)", "(N>>N)", "abs(N)", "isqrt(N)", "popcount(N)", "lowbit(N)", "log2(N+1)", "len(L)", "sum(L)",
    "min(L)", "max(L+[0])", "xor(L)", "gcd(L)", "count(L,N)", "(L)[N%2]", "sum(g[N:N])", "(T)", "(N if T else N)",
    "((N<<62)%7)",
];
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "[]", "[N]", "[N,N]", "(D..N%7)", "(L)[N:N]", "(L)[N:]", "(L)[:N]", "(L+L)", "(L*(N%3))", "indices(L)", "sorted(L)",
    "reversed(L)", "distinct(L)", "digits(N)", "divisors(N)", "[y+N for y in L if T]", "(T ? L : L)",
    "[len(s)+sum(s) for s in subsets((L)[:3])]", "[p[0] for p in partitions(D+1) for y in p]",
];
#[rustfmt::skip]
const TESTS: &[&str] = &[
    "N<N", "N<=N", "N==N", "N!=N", "N%2==0", "N in L", "N in D..N", "N in primes", "N in squares", "N in powers of 2", "L==L",
    "(N>N && N>=N)", "(N>N || !N)", "N<N<N",
];

#[rustfmt::skip]
const MOVES: &[&str] = &[
    "n -= D+1~", "n -= k~ for k in 1..N", "n -= k~ for k in 1..n if n%k==0 && T", "n = N%6~ if T", "n -= 1, m += N%3~", "m = n, n = m~",
    "m -= N, m += D, n -= 1~", "a[i] -= N~ for i in indices(a) if T", "a[i] -= 1, a[j] += 1~ for i in indices(a) for j in 0..i-1",
    "a[0] = N%9, n -= 1~", "b -= [x]~ for x in b if T", "b -= L, n -= 1~", "b -= s~ for s in subsets(b) if len(s) == 2",
    "n -= 1, m = m*2^40~",
];
#[rustfmt::skip]
const RESHAPING: &[&str] = &[
    "a = L, n -= 1~", "a += L, a -= [N], n -= 2~", "a = a[1:]~ if len(a) > 0", "b -= [x], b += [x-1]~ for x in b",
    "b[0] += N, n -= 1~", "b -= [x], b += p~ for x in b for p in partitions(x-1)",
];
#[rustfmt::skip]
const HEAP_MOVES: &[&str] = &[
    "n -= D+1", "n -= k for k in 1..N if T", "n = [k, n-k-D-1] for k in D..n-D", "n = [n/2]*N if n > 0", "m -= 1",
    "n = [n-1] + [n/3]*D, m = N%2", "n = [k, n-k] for k in 1..n-1 if T",
    "b -= [x], n = [n/2, x] for x in b", "n -= k, b += [k] for k in 1..n if !(k in b)",
];
/// Many of these are one-line rules in disguise, or nearly so.
#[rustfmt::skip]
const DISGUISES: &[(&str, &str, &[&str])] = &[
    ("heap n", "n = [D+D+D+D, D]", &[
        "n -= D+1", "n -= k for k in D+1..n-D", "n -= k for k in 1..n if k in primes", "n -= 2 if n == 2", "n -= D+1 if n > D",
        "n = [k, n-k-D-1] for k in D/2..n-D", "n = [k, n-D-1-k] for k in D/3..(n-D)/2", "n = [k+1, n-k-D-1] for k in D/3..n-D-2 if n >= D",
        "n = [k, n-k] for k in 1..n-1 if k != n-k", "n = [k, n-k-t] for t in 1..D for k in 0..n-t", "n = [k, n-k] for k in 1..(n-D/3)/2",
        "n = [k, n-k-1] for k in 1..n-2 if k < n-k-D/2", "n -= k*k for k in 1..isqrt(n)",
    ]),
    ("state n", "n = D*D+D", &[
        "n -= k for k in divisors(n) if k < n", "n -= k for k in 1..n-D if n%k==0", "n = n-k for k in [D+1,D+2]", "n -= 2*k for k in 1..D",
        "n -= k for k in 1..min(n,D) if n >= D", "n -= k for k in 1..n/2 if n%k==0 if k > D", "n -= k for k in 1..D if k <= n && n%2==0",
    ]),
    ("state a, b", "a = D+D, b = D+D", &[
        "a -= k for k in 1..a", "b -= k for k in 1..b", "a -= k, b -= k for k in D+1..min(a,b)", "a -= 2, b += 1", "b -= D+1 if b > D",
        "a -= 2*k, b -= k for k in 1..a/(D+1)", "a -= k for k in 1..D", "b -= k for k in 1..a", "a -= k, b -= k for k in 1..a if k%2==1",
    ]),
    ("state a[]", "a = [D,D+D,D]", &["a[i] -= k for i in indices(a) for k in 1..D", "a[i] -= D+1 for i in indices(a) if a[i] > D", "a[i] -= 1 for i in indices(a) if i > D/3"]),
];

/// The nodes that a move leaves, and its gain.
type Edge = (Vec<usize>, IBig);

/// Every state that play reaches: its ending, or its moves with what each leaves and gains.
struct Graph {
    nodes: Vec<(Option<Verdict>, Vec<Edge>)>,
}

impl Graph {
    fn of(program: &Program, givens: &[Datum], start: &[Datum]) -> Result<Option<Self>> {
        let (budget, mut states, mut nodes) = (Budget::default(), vec![(start.to_vec(), false)], Vec::new());
        let mut places = HashMap::from([(states[0].clone(), 0)]);
        while let Some((state, is_second_player)) = states.get(nodes.len()).cloned() {
            let (mut scope, mut moves) = (Scope::of(givens.to_vec(), state), Vec::new());
            scope.is_second_player = is_second_player;
            let ending = program.ending(&scope, &mut budget.meter())?;
            let is_small = ending.is_some()
                || program.each_play(
                    &scope,
                    &mut 0,
                    &mut budget.clone().with_effort(1 << 18).meter(),
                    &mut |play, _| {
                        let mut parts = Vec::new();
                        for (row, copies) in play.rows() {
                            let key = (row, !is_second_player && program.uses_player());
                            let place =
                                *places.entry(key.clone()).or_insert_with(|| (states.push(key), states.len() - 1).1);
                            parts.extend(vec![place; 2 - usize::from(copies % 2u8)]);
                        }
                        moves.push((parts, play.gain));
                        Ok(states.len() <= MOST_STATES)
                    },
                )?;
            if !is_small {
                return Ok(None);
            }
            nodes.push((ending, moves));
        }
        Ok(Some(Self { nodes }))
    }

    /// Values that `rule` gives from those of earlier rounds, for as long as it gives new ones.
    fn rounds<T: Clone>(&self, rule: impl Fn(usize, &[Option<T>]) -> Option<T>) -> Option<T> {
        let mut values = vec![None; self.nodes.len()];
        loop {
            let next: Vec<_> =
                (0..values.len()).map(|node| values[node].clone().or_else(|| rule(node, &values))).collect();
            if next.iter().flatten().count() == values.iter().flatten().count() {
                return values[0].clone();
            }
            values = next;
        }
    }

    fn race(&self, misere: bool) -> Race {
        let race = self.rounds(|node, races: &[Option<Race>]| {
            let (ending, moves) = &self.nodes[node];
            let ending = ending.or(moves.is_empty().then_some(Verdict::of_win(misere)));
            let that = |verdict| {
                moves
                    .iter()
                    .filter_map(|(to, _)| races[to[0]])
                    .filter(move |race| race.verdict == verdict)
                    .map(|race| race.moves + 1)
            };
            let win = that(Verdict::Lose).min().map(|moves| Race { verdict: Verdict::Win, moves });
            let loss = that(Verdict::Win).max().filter(|_| that(Verdict::Win).count() == moves.len());
            ending
                .map(|verdict| Race { verdict, moves: 0 })
                .or(win)
                .or(loss.map(|moves| Race { verdict: Verdict::Lose, moves }))
        });
        race.unwrap_or(Race { verdict: Verdict::Tie, moves: 0 })
    }

    fn lead(&self) -> Option<IBig> {
        self.rounds(|node, leads: &[Option<IBig>]| {
            let leads = self.nodes[node].1.iter().map(|(to, gain)| Some(gain - leads[to[0]].as_ref()?));
            Some(leads.collect::<Option<Vec<_>>>()?.into_iter().max().unwrap_or_default())
        })
    }

    fn grundy(&self) -> Option<u32> {
        self.rounds(|node, values: &[Option<u32>]| {
            let reached = self.nodes[node]
                .1
                .iter()
                .map(|(parts, _)| parts.iter().try_fold(0, |sum, part| Some(sum ^ values[*part]?)));
            let reached: Vec<u32> = reached.collect::<Option<_>>()?;
            (0..).find(|value| !reached.contains(value))
        })
    }
}

fn dice() -> Dice {
    Dice(lastone_base::seeded::seed())
}

fn fast_form(program: &str) -> Option<Game> {
    let game: Game = program.parse().unwrap();
    game.0.shape(&Budget::default()).unwrap().heaps().map(Game::of_heaps)
}

fn state(game: &Game, position: &str) -> Position {
    game.start(position, Commas::Auto, &Budget::default()).unwrap()
}

fn solved(game: &str, position: &str, options: SolveOptions) -> Result<Answer> {
    Solver::new(options).solve(&state(&game.parse()?, position), &Budget::default().with_effort(1 << 27))
}

fn random_program(dice: &mut Dice) -> (String, String) {
    let kind = dice.below(5);
    if kind == 0 {
        let names = &Names { numbers: &["n", "m", "c"], lists: &["g", "b"] };
        let moves: String =
            (0..=dice.below(3)).map(|_| format!("; move {}", dice.fill(HEAP_MOVES, names, 2))).collect();
        return (
            format!("given c, g[]; heap n, m, b{{}}{moves}"),
            "c = -D, g = [D,-D,D], n = [D*3], m = [D], b = [D,D]".to_owned(),
        );
    }
    let names = &Names { numbers: &["n", "m", "c", "n", "m", "player"][..5 + kind % 2], lists: &["a", "b", "g"] };
    let mut text = "given c, g[]; state n, m, a[], b{}".to_owned();
    for _ in 0..=dice.below(3) {
        let patterns = if dice.below(5) == 0 { RESHAPING } else { MOVES };
        let gain = if kind < 3 { dice.fill(&[" gain N"], names, 3) } else { String::new() };
        text += &format!("; move {}", dice.fill(patterns, names, 2).replace('~', &gain));
    }
    if kind >= 3 {
        text += &dice.fill(&["", "; misere", "; win if T", "; lose if T; tie if T"], names, 2);
    }
    (text, "c = -D, g = [D,-D,D], n = D*2, m = D, a = [D,D], b = [D,D,D]".to_owned())
}

#[test]
fn the_search_agrees_with_a_plain_interpreter() {
    let (dice, budget, mut compared) = (&mut dice(), Budget::default(), [0; 4]);
    for _ in 0..lastone_base::seeded::scaled(600) {
        let (text, position) = random_program(dice);
        let Ok(game) = text.parse::<Game>() else { continue };
        assert_eq!(game.to_string().parse::<Game>().as_ref(), Ok(&game), "{text}");
        let (program, mut explorer) = (game.0.program().unwrap(), None);
        // The second state meets the memo and the layout of the first.
        for _ in 0..2 {
            let position = dice.fill(&[&position], &Names { numbers: &[], lists: &[] }, 0);
            let start = state(&game, &position);
            let (instance, row) = start.lone_row().unwrap();
            let (givens, explorer) = explorer.get_or_insert_with(|| {
                (instance.givens.to_vec(), Explorer::new(program, instance.givens.to_vec(), &budget).unwrap())
            });
            let (graph, case) = (Graph::of(program, givens, row), format!("`{text}` at {position} with {givens:?}"));
            let bounded = budget.clone().with_effort(1 << 21);
            let meter = &mut bounded.meter();
            match graph {
                Ok(Some(graph)) if program.is_heap => {
                    assert_eq!(explorer.grundy_or_cycle(row, meter).map(Result::ok), Ok(graph.grundy()), "{case}");
                    compared[0] += 1;
                }
                Ok(Some(graph)) if program.has_gain() => {
                    assert_eq!(
                        explorer.lead(row, meter).map_err(|error| error.kind()),
                        graph.lead().ok_or(ErrorKind::Rules),
                        "{case}"
                    );
                    compared[1] += 1;
                }
                Ok(Some(graph)) => {
                    let race = graph.race(program.misere);
                    assert_eq!(explorer.verdict(row, meter), Ok(race.verdict), "{case}");
                    assert_eq!(explorer.race(row, meter), Ok(race), "{case}");
                    compared[2] += 1;
                }
                // A lead needs every move, but for those that narrower `for`s leave out.
                Err(error)
                    if error.kind() == ErrorKind::Rules && program.has_gain() && *program == program.tightened() =>
                {
                    assert!(explorer.lead(row, meter).is_err(), "{case}");
                    compared[3] += 1;
                }
                _ => {}
            }
        }
    }
    assert!(compared.iter().all(|count| *count > 25), "{compared:?}");
}

#[test]
fn one_line_rules_in_disguise_answer_as_the_search_does() {
    let (dice, names, mut lowered) = (&mut dice(), &Names { numbers: &[], lists: &[] }, 0);
    for _ in 0..lastone_base::seeded::scaled(300) {
        let (declaration, position, patterns) = DISGUISES[dice.below(6).saturating_sub(2)];
        let moves: String = (0..=dice.below(3)).map(|_| format!("; move {}", dice.fill(patterns, names, 0))).collect();
        let text = format!("{declaration}{moves}{}", if dice.below(5) == 0 { "; misere" } else { "" });
        let position = dice.fill(&[&position.replace("D+D", "1*D+D")], names, 0);
        let [auto, search] = [Method::Auto, Method::Search].map(|method| {
            let answer =
                solved(&text, &position, SolveOptions::default().with_method(method).with_moves(100)).expect(&text);
            let all = answer.all_moves.unwrap();
            (answer.winner, answer.grundy, all.moves, all.move_count)
        });
        assert_eq!(auto, search, "`{text}` at {position}");
        lowered += usize::from(fast_form(&text).is_some());
    }
    assert!(lowered > 100, "{lowered}");
}

#[test]
fn well_known_games_reach_their_normal_form() {
    for (program, rules) in [
        ("state n; move n -= k for k in 1..3", "nim-game"),
        ("state n; lose if n == 0; move n = n - 1 if n >= 1; move n -= 2", "coins-in-a-line"),
        ("state a[]; move a[i] -= k for i in indices(a) for k in 1..a[i]; misere", "nim; misere"),
        ("state a, b; move a -= k for k in 1..a; move b -= k for k in 1..b", "nim"),
        (
            "state a, b; move a -= k for k in 1..a; move b -= k for k in 1..b; move a -= k, b -= k for k in 1..min(a,b)",
            "wythoff",
        ),
        ("heap n; move n = [i, n-t-i] for t in 1..2 for i in 0..n-t", "kayles"),
        ("heap n; move n = [i, n-i] for i in 1..n-1 if i != n-i", "grundy"),
        ("heap n; move n -= k for k in 1..n; move n = [i, n-i] for i in 1..n/2", "lasker"),
        ("state n; move n -= k*k for k in 1..isqrt(n)", "squares"),
        ("state n; move n -= k for k in 1..n-1 if n % k == 0", "proper divisors"),
    ] {
        assert_eq!(fast_form(program), Some(rules.parse().unwrap()), "{program}");
    }
}

#[test]
fn a_proof_names_the_move_that_no_scan_reaches() {
    let options = SolveOptions::default().with_moves(5);
    let nim = solved("state a[]; move a[i] -= k for i in indices(a) for k in 1..a[i]", "[3, 10^30]", options).unwrap();
    assert_eq!(nim.winning_move.unwrap().to_string(), "a[1] -= 999999999999999999999999999997, leaving a = [3, 3]");
    assert_eq!((nim.all_moves.unwrap().move_count, nim.method), (Some(1.into()), Method::Pattern));
}

#[test]
fn a_proof_keeps_the_winning_moves_in_the_order_written() {
    for condition in ["", "if a > b"] {
        let game = format!("state a, b; move a -= 3*k, b -= 2*k for k in 1..a {condition}; move a -= k for k in 1..a");
        let [by_proof, by_search] = [Method::Pattern, Method::Search]
            .map(|method| solved(&game, "399 339", SolveOptions::default().with_method(method).with_moves(5)).unwrap())
            .map(|answer| serde_json::to_value(answer).unwrap()["moves"].take());
        assert!(by_proof == by_search && by_proof[1].is_object(), "{game}: {by_proof}");
    }
}

#[test]
fn the_move_in_a_cycle_brings_the_win_nearer() {
    let answer =
        solved("state n; move n = 3 - n if n > 0; move n = 0 if n == 1", "1", SolveOptions::default()).unwrap();
    assert_eq!(answer.winning_move.unwrap().state.unwrap().to_string(), "n = 0");
    let heaps = solved("heap n; move n = n if n == 2; move n -= 1 if n == 1", "2 1", SolveOptions::default()).unwrap();
    assert_eq!((heaps.winner, heaps.grundy), (Winner::Tie, None));
}

#[test]
fn heaps_add_to_other_games_and_copies_cost_nothing() {
    let (budget, game) =
        (Budget::default(), "heap n; move n = [n/k] * k for k in [10^15+1] if n == k".parse().unwrap());
    let nim = "nim".parse::<Game>().unwrap().start("3", Commas::Auto, &budget).unwrap();
    let sum = nim.and(state(&game, "10^15+1")).unwrap();
    let answer = Solver::new(SolveOptions::default().with_moves(9).with_length()).solve(&sum, &budget).unwrap();
    assert_eq!((answer.grundy, answer.all_moves.unwrap().move_count), (Some(2.into()), Some(1.into())));
    assert_eq!(answer.length, Some(3.into()));
    assert_eq!(answer.winning_move.unwrap().to_string(), "take 2 from heap 1 of game 1, leaving heaps = [1]");
    let split = sum.moves(9, &budget).unwrap().pop().unwrap();
    assert_eq!(split.state.unwrap().to_string(), "n = [1], copies of each = [1000000000000001]");
}

#[test]
fn a_best_line_adds_up_to_the_lead() {
    let answer = solved("stone-game-vii", "7 90 5 1 100 10 10 10^30", SolveOptions::default()).unwrap();
    let gains = answer.line.unwrap().into_iter().rev().map(|step| step.gain.unwrap().0);
    assert_eq!(gains.fold(IBig::ZERO, |reply, gain| gain - reply), answer.lead.unwrap().0);
    assert!(!answer.line_is_cut);
}

#[test]
fn mistakes_are_placed_and_get_a_fix() {
    for (text, place, advice) in [
        ("state stones; move stones -= k for k in 1..stnoes", "stnoes", "`stones`"),
        ("state n; move n = [1, 2]", "[1, 2]", "a list, where a number"),
        ("state a[]; move a += 1", "1", "`[x]`"),
        ("given m; state n; move m -= 1", "m", "`state`"),
        ("state n; move n -= 1 if n > 1 else 2", "else", "brackets"),
        ("state n\nmove n -= 1 where n > 2", "where", "`if`"),
        ("state n\nmoev n -= 1", "moev", "`move`"),
        ("state n; move n /= 2", "/", "n = n / 2"),
        ("state n, n; move n -= 1", "n", "twice"),
        ("state a = b, b = 1; move a -= 1", "b", "before it"),
        ("state n; let f(x) = f(x); move n -= f(1)", "f(x)", "recurse"),
        ("state n; move n -= k for k in primes", "primes", "if k in primes"),
        ("state n; move n -= 1 gain 1; win if n == 3", "n == 3", "does not mix"),
        ("heap n; move n -= player", "n", "`player`"),
        ("state n; move n -= 1 if n == 1 | n == 2", "1 | n", "`||`"),
        ("state n; move n -= 1 or 2", "1 or 2", "for k in [1, 2]"),
        ("state n; move n -= 1 || 2", "1 || 2", "for k in [1, 2]"),
        ("state n; move n = n/2 or n-1", "2 or n-1", "no choice"),
        ("given a, b; state n; move n -= (a or b)", "a or b", "no choice"),
        ("given a[]; state i; move i += 1 gain a[0] or a[i]", "a[0] or a[i]", "no choice"),
        ("state n; move n -= k for k in [1 and 2]", "1 and 2", "no choice"),
        ("state n; move n -= k for k in 1..5 if k == 1 or 3", "1 or 3", "if k in [1, 2]"),
        ("heap a[], n; move n -= 1", "a", "its size"),
        ("state n # no ×\nmove n −= x", "x", "variables are"),
    ] {
        let error = text.parse::<Game>().expect_err(text);
        assert_eq!((error.kind(), &text[error.span().expect(text)]), (ErrorKind::Rules, place), "{text}");
        assert!(error.to_string().contains(advice), "{text}: {error}");
    }
}

#[test]
fn or_still_joins_tests_and_flags() {
    for value in ["p or q", "n == 1 or q", "(n > 1) and !q", "n%2 || q"] {
        let text = format!("state n, p, q; move n -= 1, p = {value} if n == 1 or n > 2");
        assert!(text.parse::<Game>().is_ok(), "{text}");
    }
}

#[test]
fn a_string_of_digits_is_no_list_of_one_number() {
    let budget = Budget::default();
    let game: Game = "given m; state s[]; move s[i] = 0 for i in indices(s) if s[i] == m".parse().unwrap();
    for position in ["m = 1, s = \"0100\"", "1 '3618'", "1 0100", "m = 1, num = “3618”", "1 [\"01\", \"10\"]"] {
        let error = game.start(position, Commas::Auto, &budget).expect_err(position);
        assert!(error.to_string().contains("digits"), "{position}: {error}");
    }
    for (position, list) in
        [("\"12\" 3618", "[3618]"), ("1 \"12\" 05", "[12, 5]"), ("1 [\"12\"]", "[12]"), ("1 '7'", "[7]")]
    {
        assert_eq!(state(&game, position).to_string(), format!("s = {list}"));
    }
    let sum_game: Game = "given a[]; state x = sum(a); move x -= 1".parse().unwrap();
    assert!(sum_game.given("a = \"3618\"", &budget).unwrap_err().to_string().contains("`a = [3,6,1,8]`"));
    let string = crate::Written::of_string("3618", &budget).unwrap();
    assert!(sum_game.start_from_written(vec![(None, string)], &budget).is_err());
}

#[test]
fn a_switch_to_misere_is_refused_beside_a_stated_winner() {
    let switched = |text: &str| text.parse::<Game>().unwrap().switched_to_misere();
    assert!(switched("can-i-win").unwrap_err().to_string().contains("swap `win` and `lose`"));
    for text in
        ["state n; move n -= 1", "state n; move n -= 1; tie if n == 9", "state n; move n -= 2; win if n == 1; misere"]
    {
        assert_eq!(switched(text).unwrap().convention(), crate::Convention::Misere);
    }
}

#[test]
fn each_heap_keeps_its_own_bag() {
    let game = "heap n, used{} = []; move n -= k, used += [k] for k in 1..n if !(k in used)";
    // A heap's value is the most different amounts that it holds.
    for (heap, value) in [(2, 1u64), (3, 2), (5, 2), (6, 3), (10, 4)] {
        let answer = solved(game, &heap.to_string(), SolveOptions::default()).unwrap();
        assert_eq!(answer.grundy, Some(value.into()), "{heap}");
    }
    let game: Game = game.parse().unwrap();
    let moves = state(&game, "6 3").moves(1, &Budget::default()).unwrap();
    assert_eq!(
        moves[0].to_string(),
        "n -= 1, used += [1] on heap 1, leaving n = [5, 3], used of heap 1 = [1], used of heap 2 = []"
    );
    assert_eq!(state(&game, "n = 6, used = [2,1]").to_string(), "n = [6], used of heap 1 = [1, 2]");
    assert!(game.start("n = [6,3], used = [1,2]", Commas::Auto, &Budget::default()).is_err());
}

#[test]
fn a_comment_ends_with_its_line_however_that_ends() {
    let lines = ["# Two moves", "state n", "move n -= 1 # small", "move n -= 2"];
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(lines.join(ending).parse::<Game>(), "state n; move n -= 1; move n -= 2".parse(), "{ending:?}");
    }
}

#[test]
fn a_let_captures_no_name_of_its_caller() {
    let game: Game = "let f(x) = sum([x*i for i in 1..2]); state n; move n -= f(i) for i in 1..n".parse().unwrap();
    assert_eq!(game.to_string(), "state n; move n -= sum([i*i_2 for i_2 in 1..2]) for i in 1..n");
}

#[test]
fn a_failure_in_play_names_the_state_and_the_move() {
    let error =
        solved("state a[]; move a[i+1] -= 1 for i in indices(a)", "[4,0]", SolveOptions::default()).unwrap_err();
    let place = "in `move a[i+1] -= 1 for i in indices(a)` with i = 1, at the state a = [4, 0]";
    assert_eq!(error.message(), format!("index 2 is outside `a`, whose length is 2, {place}"));
}

#[test]
fn programs_without_an_end_stop_within_the_budget() {
    let doubling: String = (1..60).map(|i| format!("let f{i} = f{0} + f{0}; ", i - 1)).collect();
    let long = format!("let f0 = n; {doubling}state n; move n -= f59");
    assert_eq!(long.parse::<Game>().unwrap_err().kind(), ErrorKind::Limit);
    for (text, kind) in [
        ("state n; move n += 1", ErrorKind::Undecided),
        ("state n, a[] = []; move a += [n]", ErrorKind::Undecided),
        ("state n; move n = 0 if len([k for k in 0..10^18 if k < n]) > 5", ErrorKind::Undecided),
        ("state n; move n -= len([n] * 10^15)", ErrorKind::Limit),
    ] {
        let budget = Budget::default().with_effort(1 << 21).with_memory(1 << 22);
        assert_eq!(
            Solver::default().judge(&state(&text.parse().unwrap(), "2"), &budget).unwrap_err().kind(),
            kind,
            "{text}"
        );
    }
}

#[test]
fn values_bind_by_name_and_then_in_order() {
    let (game, budget) =
        ("given target, a[]; state n, b{}, c = n + 1; move n -= 1".parse().unwrap(), Budget::default());
    for text in ["-7 [1,2] 3 5 4", "b = 5 4, n=3, -7, [1,2]", "Input: TARGET = -7, nums = [1,2], n = 3, b = [5,4]."] {
        let state = state(&game, text);
        assert_eq!(
            format!("{}; {state}", state.givens()),
            "target = -7, a = [1, 2]; n = 3, b = [4, 5], c = 4",
            "{text}"
        );
    }
    for (text, cause) in [
        ("7 1 2 3", "where the list `a` ends"),
        ("7 [1] 2", "no value for `b`"),
        ("7 [1] -2 [3]", "negative"),
        ("7 [1] 2 [3] 4", "too many"),
        ("n = 1, n = 2", "twice"),
        ("tagret = 7 [1] 2 [3]", "`target`"),
    ] {
        let error = game.start(text, Commas::Auto, &budget).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn givens_of_one_line_rules_reach_the_normal_form() {
    for (open, values, bound) in [
        ("given m; take 1..m", "m = 3", "take 1..3"),
        ("given m; take 1, m..3", "m = -5", "take 1..3"),
        ("given s[]; take s, 9; misere", "s = [4,1,0]", "take 1,4,9; misere"),
        ("given a, b; take a..b", "b = 7", "given a; take a..7"),
        ("given m; take any where k % m != 0 or take 2 where m > 5", "m = 2", "take any where k%2!=0"),
        ("given m; take (k,m*k), (k,0)", "m = 1", "take (k,0), (k,k)"),
    ] {
        let game: Game = open.parse().unwrap();
        assert_eq!(game.to_string().parse().as_ref(), Ok(&game));
        assert_eq!(game.given(values, &Budget::default()), bound.parse(), "{open}");
        assert_eq!(game.solve([5], &Budget::default()).unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn a_long_list_that_only_the_start_reads_does_not_hinder_a_proof() {
    let game = "given a[]; state x = sum(a), y = len(a); move x -= k for k in 1..3; move y -= k for k in 1..2";
    for (count, winner) in [(6000, Winner::Second), (6001, Winner::First)] {
        let position = format!("a = {:?}", vec![10u64.pow(12); count]);
        assert_eq!(solved(game, &position, SolveOptions::default()).unwrap().winner, winner);
    }
}
