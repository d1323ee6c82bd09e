//! A method in outline, for a game whose own code cannot be written that way.

use super::code::MEMO;
use super::graph::{Graph, Worth};

const HEADING: &str = "# In outline: the functions that are not defined here stand for the rules.";

/// What is worked out for a position, in Python.
struct Outline {
    name: &'static str,
    kind: &'static str,
    /// Its worth where the game is over.
    at_the_end: &'static str,
    /// Its worth otherwise. The worth of the position `x` is written `<x>`.
    by_moves: &'static str,
}

impl Outline {
    fn of(graph: &Graph) -> Self {
        let has_again = graph.nodes.iter().flat_map(|node| &node.edges).any(|edge| edge.again);
        let has_zero = graph.nodes.iter().any(|node| node.worth.is_zero());
        let (name, kind, at_the_end) = match graph.worth {
            Worth::Grundy => ("grundy", "int", "0"),
            Worth::Lead => ("lead", "int", "final_score(position)"),
            Worth::Outcome if has_zero => ("result", "int", "final_result(position)  # 1 wins, 0 ties, -1 loses"),
            Worth::Outcome => ("wins", "bool", "has_won(position)"),
        };
        let by_moves = match (graph.worth, has_again) {
            (Worth::Grundy, _) => "mex(xor(<heap> for heap in move.heaps) for move in moves(position))",
            (Worth::Lead, false) => "max(move.gain - <move.after> for move in moves(position))",
            (Worth::Lead, true) => {
                "max(move.gain + (1 if move.again else -1) * <move.after> for move in moves(position))"
            }
            (_, false) if has_zero => "max(-<move.after> for move in moves(position))",
            (_, true) if has_zero => "max((1 if move.again else -1) * <move.after> for move in moves(position))",
            (_, false) => "any(not <move.after> for move in moves(position))",
            (_, true) => "any(<move.after> == move.again for move in moves(position))",
        };
        Self { name, kind, at_the_end, by_moves }
    }
}

pub(super) fn memo(graph: &Graph) -> Vec<String> {
    let Outline { name, kind, at_the_end, by_moves } = Outline::of(graph);
    let by_moves = by_moves.replace('<', &format!("{name}(")).replace('>', ")");
    vec![
        HEADING.to_owned(),
        MEMO.to_owned(),
        format!("def {name}(position: Position) -> {kind}:"),
        "    if is_over(position):".to_owned(),
        format!("        return {at_the_end}"),
        format!("    return {by_moves}"),
    ]
}

pub(super) fn table(graph: &Graph) -> Vec<String> {
    let Outline { name, kind, at_the_end, by_moves } = Outline::of(graph);
    let by_moves = by_moves.replace('<', &format!("{name}[")).replace('>', "]");
    vec![
        HEADING.to_owned(),
        format!("{name}: dict[Position, {kind}] = {{}}"),
        "for position in positions_from_the_end():".to_owned(),
        "    if is_over(position):".to_owned(),
        format!("        {name}[position] = {at_the_end}"),
        "    else:".to_owned(),
        format!("        {name}[position] = {by_moves}"),
    ]
}
