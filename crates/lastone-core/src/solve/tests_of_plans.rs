//! Holds the table of a program, and the search in the opposite order, to the search in the order written.

use crate::{Answer, Budget, Commas, Game, Method, SolveOptions, Solver, Winner};

fn solve(solver: &mut Solver, game: &str, position: &str) -> Answer {
    let budget = Budget::default().with_effort(1 << 26);
    let start = game.parse::<Game>().unwrap().start(position, Commas::Auto, &budget).unwrap();
    solver.solve(&start, &budget).unwrap()
}

fn solver(method: Method) -> Solver {
    Solver::new(SolveOptions::default().with_method(method).with_moves(100))
}

fn stones(count: i64) -> String {
    (0..count).map(|index| format!("{} ", index * index * 7919 % 5)).collect()
}

#[test]
fn a_table_gives_the_moves_and_the_line_of_the_search() {
    let with_a_tie = "state x, y; tie if x == 2 * y; move x -= k for k in 1..y; move y -= 2";
    let with_a_bonus = "state x, y; score x if y == 0; move x -= 2 gain 1 again; move y -= 1 gain x % 3";
    let cases = [
        ("stone-game-v", stones(12)),
        ("stone-game-vii", stones(20)),
        ("stone-game-viii", stones(20)),
        (with_a_bonus, "7 6".to_owned()),
        (with_a_tie, "19 8".to_owned()),
    ];
    for (game, position) in cases {
        let table = solve(&mut solver(Method::Table), game, &position);
        let search = solve(&mut solver(Method::Search), game, &position);
        assert_eq!(table.method, Method::Table);
        assert_eq!((table.winner, table.lead, table.line), (search.winner, search.lead, search.line), "{game}");
        assert_eq!(table.all_moves.unwrap().moves, search.all_moves.unwrap().moves, "{game}");
    }
}

#[test]
fn a_table_takes_over_from_a_long_search() {
    assert_eq!(solve(&mut Solver::default(), "stone-game-vii", &stones(5)).method, Method::Search);
    assert_eq!(solve(&mut Solver::default(), "stone-game-vii", &stones(300)).method, Method::Table);
}

#[test]
fn a_win_by_the_last_move_written_is_found_soon() {
    let answer = solve(&mut Solver::default(), "can-i-win", "60 60");
    assert_eq!(answer.winner, Winner::First);
    assert_eq!(answer.winning_move.unwrap().text.unwrap(), "pool -= [60], total += 60");
}

#[test]
fn positions_share_a_memo_if_only_their_starts_differ() {
    let game = "given size; state a[] = [size, size]; move a[i] -= 1 gain i for i in 0..1";
    let mut shared = solver(Method::Search);
    let large = solve(&mut shared, game, "9");
    let count = |answer: Answer| answer.reason.split("search of ").nth(1).unwrap().to_owned();
    let again = solve(&mut shared, game, "8");
    assert_eq!(count(again), count(large));
}
