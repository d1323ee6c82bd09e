use fastrand::Rng;
use itertools::Itertools;
use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::method::Method;
use lastone_base::seeded::{scaled, seed};
use lastone_lang::position::Position;
use lastone_prove::fact::Status;
use lastone_prove::laws::Observed;

use crate::{Commas, Game, SolveOptions, Solver, Winner};

const SIGNS: &str = "state a[]; move a[i] = 0, a[i+1] = 0 for i in 0..len(a)-2 if a[i] && a[i+1]";
const SEATS: &str = "state a[]; move a[i] = 1 for i in indices(a) \
    if !a[i] && (i == 0 || !a[i-1]) && (i == len(a)-1 || !a[i+1])";
const TURTLES: &str = "state a[]; limit a in 0..1; move a[i] = 0 for i in indices(a) if a[i]; \
    move a[i] = 0, a[j] = 1 - a[j] for i in indices(a) if a[i] for j in 0..i-1";

fn start(rules: &str, list: &[u64]) -> Position {
    rules.parse::<Game>().unwrap().start(&format!("a = {list:?}"), Commas::Auto, &Budget::default()).unwrap()
}

#[test]
fn proved_laws_agree_with_search() {
    let games = [
        (SIGNS, 1),
        (SEATS, 1),
        ("state a[]; move a[i] -= 1, a[i+1] -= 1 for i in 0..len(a)-2", 2),
        ("state a[]; move a[i] = a[i] / k for i in indices(a) for k in 2..3 if a[i]", 5),
        ("state a[]; move a[i] -= k for i in 1..len(a)-1 for k in 1..i", 2),
        ("state a{}; move a -= [x], a += [y, x - 1 - y] for x in a for y in 0..x-1", 3),
        ("state a{}; move a -= [x] gain (x % 3 if player == 1 else 4 - x) for x in distinct(a)", 9),
    ];
    let (mut random, budget) = (Rng::with_seed(0), Budget::default());
    for (rules, top) in games {
        let mut by_law = Solver::new(SolveOptions::default().with_method(Method::Pattern));
        let mut auto = Solver::default();
        let mut by_search = Solver::new(SolveOptions::default().with_method(Method::Search));
        for len in 1..=if top == 1 { 10 } else { 5 } {
            let position = start(rules, &(0..len).map(|_| random.u64(0..=top)).collect_vec());
            let [found, searched] = [&mut auto, &mut by_search].map(|it| it.solve(&position, &budget).unwrap());
            assert_eq!(found.method, Method::Pattern, "{rules} at {position}");
            assert_eq!((found.winner, &found.lead), (searched.winner, &searched.lead), "{rules} at {position}");
            assert_eq!(found.winning_move, searched.winning_move, "{rules} at {position}");
            if top == 1 {
                assert_eq!(by_law.winner(&position, &budget), Ok(searched.winner), "{rules} at {position}");
            }
        }
    }
}

type Draw = fn(&mut Rng) -> String;

/// One of `choices`, with a digit from 0 to 2 for each `#`.
fn filled(choices: &[&str], random: &mut Rng) -> String {
    let text = choices[random.usize(..choices.len())];
    text.chars().map(|letter| if letter == '#' { char::from(random.u8(b'0'..=b'2')) } else { letter }).collect()
}

/// Moves that each change one entry. Some read its place, and some never end.
fn of_entries(random: &mut Rng) -> String {
    let of_lists = [
        "a[i] -= k for i in indices(a) for k in 1..#+i%2",
        "a[i] = a[i] / (#+2) for i in indices(a) if a[i] > #",
        "a[i] -= 1 for i in #..len(a)-1 if a[i] + len(a) != #+3",
        "a[i] = x for i in indices(a) for x in #..a[i]-1 if (x + a[i]) % 3 != #",
        "a[i] = 5 - a[i] for i in indices(a) if a[i] == 2 || a[i] == 1+#",
    ];
    let of_bags = [
        "a -= [x], a += [y, x - 1 - y] for x in a for y in #..x-1",
        "a -= [x] for x in distinct(a) if x % 3 == #",
        "a -= [x], a += [x / 2] * # for x in a if x > 1",
        "a -= [x], a += [5 - x] for x in a if x == 2 || x == 1+#",
    ];
    let (state, moves) = if random.bool() { ("a[]", &of_lists[..]) } else { ("a{}", &of_bags[..]) };
    let ending = filled(&["", "", "; misere"], random);
    format!("state {state}; move {}; move {}{ending}", filled(moves, random), filled(moves, random))
}

/// Moves that lower some neighbours. Some look past them, or at an end of the list.
fn of_neighbours(random: &mut Rng) -> String {
    let moves = [
        "a[i] -= 1, a[i+1] -= 1 for i in #..len(a)-2",
        "a[i] = 0, a[i+d] = 0 for d in 1..2 for i in 0..len(a)-3 if a[i] && a[i+d]",
        "a[i] = 0, a[i+1] = 0 for i in 0..len(a)-2-# if a[i] > # && a[i+1]",
        "a[i] -= 1 for i in indices(a) if i == 0 || a[i-1] != #",
        "a[i] -= 1 for i in indices(a) if i + 1 < len(a) && a[i+1] > 0",
        "a[i] = 0 for i in 1..len(a)-2 if a[i] && a[i-1] + a[i+1] == #",
    ];
    format!("state a[]; {}", (0..random.usize(1..=2)).map(|_| format!("move {}", filled(&moves, random))).join("; "))
}

fn of_picks(random: &mut Rng) -> String {
    let mut gain = || filled(&["x", "#", "x % 3 - #", "# - x", "x * x / (#+1)"], random);
    format!("state a{{}}; move a -= [x] gain ({} if player == 1 else {}) for x in a", gain(), gain())
}

#[test]
fn proved_laws_of_random_rules_agree_with_search() {
    let (mut random, budget) = (Rng::with_seed(seed()), Budget::default());
    let kinds: [(Draw, u64, usize); 3] = [(of_entries, 3, 4), (of_neighbours, 2, 6), (of_picks, 9, 6)];
    for (draw, top, longest) in kinds {
        let (mut asked, mut by_law) = (0, 0);
        for _ in 0..scaled(20) {
            let rules = draw(&mut random);
            let mut auto = Solver::default();
            let mut by_search = Solver::new(SolveOptions::default().with_method(Method::Search));
            for len in 0..=longest {
                let position = start(&rules, &(0..len).map(|_| random.u64(0..=top)).collect_vec());
                // A bag can grow without end, and then no search finishes.
                let searched = match by_search.solve(&position, &budget.clone().with_effort(1 << 22)) {
                    Err(error) if error.is_undecided() => break,
                    searched => searched.unwrap(),
                };
                let found = auto.solve(&position, &budget).unwrap();
                assert_eq!((found.winner, &found.lead), (searched.winner, &searched.lead), "{rules} at {position}");
                asked += 1;
                if found.method == Method::Pattern {
                    assert_eq!(found.winning_move, searched.winning_move, "{rules} at {position}");
                    by_law += 1;
                }
            }
        }
        assert!(4 * by_law > asked, "a law decided only {by_law} of {asked} positions");
    }
}

#[test]
fn equal_entries_on_which_play_never_ends_do_not_cancel() {
    let rules = "state a[]; move a[i] = 11 - a[i] for i in indices(a) if a[i] > 4; \
        move a[i] -= 1 for i in indices(a) if a[i] < 5";
    for list in [&[5, 5, 2][..], &[5, 1, 5, 5, 5]] {
        assert_eq!(Solver::default().winner(&start(rules, list), &Budget::default()), Ok(Winner::Tie));
    }
}

#[test]
fn a_long_run_is_valued_by_its_proved_period() {
    let budget = Budget::default();
    for len in [5000, 5003] {
        let by_law = Solver::default().winner(&start(SIGNS, &vec![1; len]), &budget).unwrap();
        assert_eq!(by_law, "0.07".parse::<Game>().unwrap().solve([len as u64], &budget).unwrap().winner);
    }
}

#[test]
fn an_observed_law_names_the_winner_and_the_move() {
    let (mut solver, budget) = (Solver::new(SolveOptions::default().with_conjecture()), Budget::default());
    let coins = (0..200).map(|place| u64::from(place % 3 == 0)).collect_vec();
    let answer = solver.solve(&start(TURTLES, &coins), &budget).unwrap();
    let heaps = (1..=200).step_by(3).fold(0, |all, size| all ^ size);
    assert_eq!((answer.status, answer.winner == Winner::First), (Status::Observed, heaps != 0));
    assert!(answer.observation.unwrap().sentence.starts_with("Each coin is a Nim heap of size `i+1`"));
    assert_eq!(solver.judge(&answer.winning_move.unwrap().after(), &budget).unwrap().winner, Winner::Second);
}

#[test]
fn rules_that_change_on_long_lists_or_large_entries_get_no_law() {
    for rules in [
        format!("{TURTLES}; move a[0] = 0 if a[0] == 1 && len(a) > 40 && a[1] == 1"),
        "state a{}; move a -= s gain min(s) + (max(s) == 777) for s in subsets(a) if len(s) > 0".to_owned(),
    ] {
        let game: Game = rules.parse().unwrap();
        assert!(Observed::of(&game.0, None, &Budget::default()).unwrap().is_none(), "{rules}");
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn an_undecided_answer_tells_of_a_conjecture() {
    let budget = Budget::default().with_memory(1 << 24).with_timeout(std::time::Duration::from_secs(600));
    let error = Solver::default().solve(&start(TURTLES, &[1; 200]), &budget).unwrap_err();
    assert_eq!(error.settings(), [Setting::Conjecture], "{error}");
}

#[test]
fn a_law_answers_where_the_moves_are_too_many_to_list() {
    let mut solver = Solver::new(SolveOptions::default().with_conjecture());
    for (piles, winner) in [([1, 1, 1_000_000_000], Winner::First), ([1, 1_000_000_000, 1], Winner::Second)] {
        assert_eq!(solver.judge(&start("sequential-nim", &piles), &Budget::default()).unwrap().winner, winner);
    }
}
