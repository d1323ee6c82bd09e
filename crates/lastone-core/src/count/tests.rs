use std::ops::RangeInclusive;

use dashu_int::UBig;
use lastone_base::natural::big;

use super::CountOptions;
use crate::{Budget, ErrorKind, Game, Method, Natural, Result, SolveOptions, Solver, Winner};

/// Every choice of `heaps` of the `items`.
fn choices(items: &[u64], heaps: u64, unordered: bool) -> Vec<Vec<u64>> {
    if heaps == 0 {
        return vec![Vec::new()];
    }
    let starting_at = |place: usize| {
        let rests = choices(&items[if unordered { place } else { 0 }..], heaps - 1, unordered);
        rests.into_iter().map(move |rest| [&[items[place]], &rest[..]].concat())
    };
    (0..items.len()).flat_map(starting_at).collect()
}

fn count(rules: &str, options: CountOptions) -> Result<(String, String)> {
    let count = rules.parse::<Game>()?.count(&options, &Budget::default())?;
    Ok((count.losing.to_string(), count.winning.to_string()))
}

/// The losing and the winning positions, by a search of each.
fn by_search(rules: &str, sizes: RangeInclusive<u64>, heaps: u64, unordered: bool) -> (String, String) {
    let (game, mut solver) =
        (rules.parse::<Game>().unwrap(), Solver::new(SolveOptions::default().with_method(Method::Search)));
    let all = choices(&sizes.collect::<Vec<_>>(), heaps, unordered);
    let mut winner =
        |heaps: &[u64]| solver.winner(&game.position(heaps.to_vec()).unwrap(), &Budget::default()).unwrap();
    let losing = all.iter().filter(|heaps| winner(heaps) == Winner::Second).count();
    (losing.to_string(), (all.len() - losing).to_string())
}

fn options(sizes: RangeInclusive<u64>, heaps: u64, unordered: bool) -> CountOptions {
    let options = CountOptions::new(*sizes.end()).with_from(*sizes.start()).with_heaps(heaps);
    if unordered { options.unordered() } else { options }
}

#[rustfmt::skip]
const RULES: &[&str] = &[
    "1..3", "1,3,4", "2..5", "nim", "even", "lasker", "kayles", "grundy", "0.31", "squares", "any but 2", "1..n/2", "1..n/3",
    "proper divisors", "any where gcd(k,n)==1", "fibonacci-nim", "1..3*last; first move 1..n-1", "1..2*last; first move 1,2",
    "1,2; second player 2,3", "1..3; first move 2", "moore 1", "moore 2", "moore 3", "staircase", "wythoff", "euclid",
    "take (1,0), (0,2), (k,k)", "take (1,2), (2,1)",
];

#[test]
fn every_kind_of_game_agrees_with_search() {
    for rules in
        lastone_base::seeded::sampled(RULES.iter().flat_map(|rules| [rules.to_string(), format!("{rules}; misere")]))
    {
        let game: Game = rules.parse().unwrap();
        let ranges = [
            (1, 0..=24),
            (1, 3..=13),
            (1, 1..=1),
            (2, 0..=11),
            (2, 1..=2),
            (2, 2..=9),
            (2, 4..=4),
            (2, 0..=0),
            (3, 0..=5),
            (3, 3..=6),
            (4, 1..=3),
            (5, 0..=1),
        ];
        for (heaps, sizes) in
            ranges.into_iter().filter(|(heaps, _)| game.heap_count().is_none_or(|count| count as u64 == *heaps))
        {
            for unordered in [false, game.0.one_line().unwrap().ignores_order()] {
                let found = count(&rules, options(sizes.clone(), heaps, unordered)).unwrap();
                assert_eq!(
                    found,
                    by_search(&rules, sizes.clone(), heaps, unordered),
                    "{rules}: {heaps} of {sizes:?}, {unordered}"
                );
            }
        }
    }
}

#[test]
fn theorems_count_as_they_solve() {
    for rules in
        ["wythoff", "wythoff; misere", "euclid", "euclid; misere", "fibonacci-nim", "1..5*last; first move 1..n-1"]
    {
        let (game, budget): (Game, _) = (rules.parse().unwrap(), Budget::default());
        let (heaps, mut solver) = (game.heap_count().unwrap_or(1) as u64, Solver::default());
        for (from, to) in [0, 1, 2, 3, 8, 21, 10u64.pow(18)]
            .into_iter()
            .flat_map(|from| (0..lastone_base::seeded::scaled(8) as u64).map(move |len| (from, from + len)))
        {
            let loses = |heaps: &&Vec<u64>| {
                solver.winner(&game.position(heaps.to_vec()).unwrap(), &budget).unwrap() == Winner::Second
            };
            let one_by_one = choices(&(from..=to).collect::<Vec<_>>(), heaps, false).iter().filter(loses).count();
            assert_eq!(
                count(rules, options(from..=to, heaps, false)).unwrap().0,
                one_by_one.to_string(),
                "{rules} {from} {to}"
            );
        }
    }
}

#[test]
fn closed_forms_and_periods_reach_any_size() {
    let (side, losing) = (UBig::ONE << 100, |rules, options| count(rules, options).unwrap().0);
    let cube = || CountOptions::new(Natural(&side - 1u8)).with_heaps(3);
    assert_eq!(losing("nim", cube()), side.sqr().to_string());
    assert_eq!(losing("1..1023", cube()), (side.cubic() >> 10).to_string());
    // Lasker's Nim permutes the values 0 to 4k + 2.
    let to_4k_2 = || CountOptions::new(Natural(&side + 2u8)).with_heaps(4);
    assert_eq!(losing("lasker", to_4k_2()), losing("nim", to_4k_2()));
    // The values of `1,3,4` are 0 1 0 1 2 3 2 over and over.
    let laps = 10u64.pow(17);
    assert_eq!(losing("1,3,4", options(0..=7 * laps - 1, 2, false)), (big(laps).sqr() * 13u8).to_string());
    assert_eq!(losing("1", options(0..=1, u64::MAX, false).with_modulus(3)), "1");
    assert_eq!(losing("1", options(1..=1, u64::MAX - 1, false)), "1");
}

#[test]
fn json_has_decimal_strings() {
    let count = "nim".parse::<Game>().unwrap().count(&options(0..=3, 2, false).with_modulus(10), &Budget::default());
    let expected = r#"{"rules":"take any","status":"proved","losing":"4","winning":"2","modulus":"10"}"#;
    assert_eq!(serde_json::to_string(&count.unwrap()).unwrap(), expected);
}

#[test]
fn says_why_it_cannot_count() {
    for (rules, options, kind) in [
        ("nim", CountOptions::new(3).with_from(4), ErrorKind::Input),
        ("nim", options(0..=3, 0, false), ErrorKind::Input),
        ("nim", options(0..=3, 2, false).with_modulus(0), ErrorKind::Input),
        ("wythoff", options(0..=3, 3, false), ErrorKind::Input),
        ("staircase", options(0..=3, 2, true), ErrorKind::Unsupported),
        ("take (1,0), (0,2)", options(0..=3, 2, true), ErrorKind::Unsupported),
        ("1..last", options(0..=3, 2, false), ErrorKind::Rules),
        ("nim", options(0..=9, 3_000_000, false), ErrorKind::Limit),
        ("nim", options(0..=9, u64::MAX, true).with_modulus(7), ErrorKind::Limit),
        ("moore 2", options(0..=1 << 40, 3, false), ErrorKind::Undecided),
    ] {
        assert_eq!(count(rules, options).unwrap_err().kind(), kind, "{rules}");
    }
}

#[test]
fn games_of_vectors_are_counted_as_their_positions_are_solved() {
    let budget = Budget::default();
    for (rules, heaps) in [
        ("(k,0), (0,k), (k,k), (k,2*k), (2*k,k)", 2),
        ("(k,0), (0,k), (1,2), (2,1); misere", 2),
        ("(k,k,0), (k,0,k), (0,k,k)", 3),
        ("(2*k,0-k), (0-k,2*k)", 2),
    ] {
        let game: Game = rules.parse().unwrap();
        let mut solver = Solver::new(SolveOptions::default().with_method(Method::Search));
        for (from, total, unordered) in [(0, 99, false), (0, 11, true), (2, 13, false), (3, 99, true)] {
            let mut losers = choices(&(from..=8).collect::<Vec<_>>(), heaps, unordered);
            losers.retain(|heaps| {
                let position = game.position(heaps.iter().copied().map(Natural::from)).unwrap();
                heaps.iter().sum::<u64>() <= total && solver.winner(&position, &budget).unwrap() == Winner::Second
            });
            let found = game.count(&options(from..=8, heaps, unordered).with_total(total).with_sum(), &budget).unwrap();
            let expected = ((losers.len() as u64).into(), Some(losers.concat().iter().sum::<u64>().into()));
            assert_eq!((found.losing, found.losing_sum), expected, "{rules} from {from}, total {total}");
        }
    }
}
