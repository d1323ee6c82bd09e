use itertools::Itertools;

use super::*;
use crate::{Commas, ErrorKind, Game, Solver, Winner, shelf};

fn start(rules: &str, position: &str) -> Position {
    rules.parse::<Game>().unwrap().start(position, Commas::Auto, &Budget::default()).unwrap()
}

fn lesson(rules: &str, position: &str) -> Result<Lesson> {
    Lesson::of(&start(rules, position), None, &Budget::default())
}

fn last_words(walk: &Walk) -> &str {
    &walk.steps[walk.steps.len() - 1].words
}

#[test]
fn a_list_of_amounts_has_five_walks_however_it_is_written() {
    for rules in ["1..2", "state n; move n -= k for k in 1..2"] {
        let lesson = lesson(rules, "10^30").unwrap();
        let [recursion, memo, table, window, pattern] = &lesson.walks[..] else { panic!("{rules}") };
        assert_eq!((recursion.calls.len(), memo.calls.len()), (16, 9));
        assert_eq!(table.cells.iter().map(|cell| &cell.worth).join(""), "LWWLWW");
        assert_eq!((&table.steps[5].reads, window.steps[5].known), (&vec![3, 4], [3, 5]));
        assert!(last_words(pattern).contains("repeat every 3 heaps, and the multiples of 3 lose"));
        assert!(lesson.walks.iter().all(|walk| !walk.code.is_empty()), "{rules}");
        assert_eq!((memo.code[0].as_str(), &memo.code[1..]), ("@cache", &recursion.code[..]));
    }
}

#[test]
fn the_first_repeated_window_is_found() {
    let of = |rules: &str| Repetition::of(&rules.parse().unwrap(), &Budget::default()).unwrap();
    assert_eq!(of("coins-in-a-line").unwrap().repeat, Some([0, 3]));
    assert_eq!(of("1..3; misere").unwrap().outcomes[..5], *"WLWWW");
    assert_eq!(of("2,4,7").unwrap().repeat, Some([4, 7]));
    for rules in ["kayles", "nim", "1,2,100", "1..2; first move 1,2,99", "wythoff", "1..3 where n > 5", "grundy"] {
        assert!(of(rules).is_none(), "{rules}");
    }
}

#[test]
fn coins_from_either_end_fill_a_triangle() {
    let lesson = lesson(
        "given a[]; state i = 0, j = len(a); move i += 1 gain a[i] if i < j; move j -= 1 gain a[j-1] if i < j",
        "1 20 4",
    );
    let table = &lesson.unwrap().walks[2];
    assert_eq!((table.rows.len(), table.columns.len(), table.cells.len()), (4, 4, 10));
    assert!(last_words(table).starts_with("(i = 0, j = 3) is worth -15: that is `max(1 − 16, 4 − 19)`"));
    let step = &table.steps[9];
    assert_eq!(
        step.reads.iter().map(|read| (table.cells[*read].row, table.cells[*read].column)).collect_vec(),
        [(1, 3), (0, 2)]
    );
    assert!(table.code[step.lines[0]].contains("max("));
}

#[test]
fn every_small_start_is_worth_what_the_solver_says() {
    let budget = &Budget::default();
    let others = [
        ("kayles", "9"),
        ("grundy", "9"),
        ("wythoff", "4 6"),
        ("fibonacci-nim", "9"),
        ("1,2; first move 3; misere", "9"),
        ("1,2; second player 1,3", "9"),
        ("state n; move n -= 1 gain 1 again if n % 3 == 0; move n -= 2 gain n", "9"),
        ("state n; move n -= 1 again if n % 3 == 0; move n -= 2; tie if n == 1", "9"),
        ("state n, signed x = 0; move n -= 1, x += n; move n -= 2, x -= 1; score x if n <= 1", "5"),
    ];
    let mut positions = others.map(|(rules, position)| start(rules, position)).to_vec();
    for shelved in shelf() {
        let game: Game = shelved.text.parse().unwrap();
        positions.push(game.sample_starts(shelved.samples().next().unwrap().0, budget).unwrap().remove(0));
    }
    let mut taught = 0;
    for position in &positions {
        let starts = match Starts::of(position, budget) {
            Ok(starts) => starts,
            Err(error) if error.kind() == ErrorKind::Unsupported => continue,
            Err(error) => panic!("{position}: {error}"),
        };
        let index = starts.usual(None);
        let graph = starts.graph(index, budget).unwrap();
        let judged = Solver::default().judge(&starts.small[index].position, budget).unwrap();
        let worth = graph.worth.text(&graph.nodes[graph.root].worth);
        match (graph.worth, judged.winner) {
            (graph::Worth::Lead, _) => assert_eq!(worth, judged.lead.unwrap().to_string(), "{position}"),
            (graph::Worth::Grundy, winner) => assert_eq!(worth == "0", winner == Winner::Second, "{position}"),
            (_, winner) => assert_eq!(worth, ["W", "L", "T"][winner as usize], "{position}"),
        }
        let table = cells::walk(&graph);
        let reads = |node: &graph::Node| node.edges.iter().flat_map(|edge| &edge.left).unique().count();
        let all_reads: usize = table.steps.iter().map(|step| step.reads.len()).sum();
        assert_eq!(all_reads, graph.nodes.iter().map(reads).sum::<usize>(), "{position}");
        taught += 1;
    }
    assert!(taught + 8 >= positions.len(), "{taught} of {}", positions.len());
}

#[test]
fn a_large_position_is_cut_down_and_a_long_recursion_stops() {
    let position = start("coins-in-a-line-iii", &(1..=40).join(" "));
    let lesson = Lesson::of(&position, Some(7), &Budget::default()).unwrap();
    assert!(lesson.note.is_some() && lesson.starts[7].ends_with("7, 8]"));
    assert!(last_words(&lesson.walks[0]).starts_with("And so it goes on"));
    assert!(lesson.walks[0].cost.contains("511 calls"));
}

#[test]
fn a_method_that_cannot_be_written_has_an_outline() {
    for (rules, position, recursion, table) in [
        (
            "state n; win if n >= 20; move n += 1; move n = n * 2",
            "9",
            "any(not wins(move.after)",
            "not wins[move.after]",
        ),
        ("state n; tie if n >= 20; move n += 1; move n = n * 2", "9", "max(-result(move.after)", "-result[move.after]"),
    ] {
        let walks = lesson(rules, position).unwrap().walks;
        for (walk, expected) in walks.iter().zip([recursion, recursion, table]) {
            let running = walk.steps.iter().flat_map(|step| &step.lines).map(|line| &walk.code[*line]).join("\n");
            assert!(running.contains(expected), "{rules}: {running}");
            assert_eq!(walk.code.iter().any(|line| line == "@cache"), walk.method == "memo");
        }
    }
}

#[test]
fn the_usual_start_has_moves_to_follow() {
    let lesson = lesson("stone-removal", "12").unwrap();
    assert_eq!(lesson.walks[0].calls.len(), 3);
}

#[test]
fn play_in_circles_has_no_lesson() {
    let error = lesson("state n; move n = 1 - n % 2", "3").unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.message().contains("circles"));
}
