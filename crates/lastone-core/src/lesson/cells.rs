//! The steps that fill the table.

use itertools::Itertools;
use lastone_base::phrase::counted;

use super::graph::{Graph, Node};
use super::{Cell, Walk, WalkStep};

pub(super) fn walk(graph: &Graph) -> Walk {
    let numbers: Option<Vec<Vec<i64>>> = graph.nodes.iter().map(Node::numbers).collect();
    let numbers = numbers.filter(|numbers| numbers[0].len() <= 2);
    // The nodes themselves are in an order that works, where no pair of loops does.
    let order = numbers.as_ref().and_then(|numbers| order_of_loops(graph, numbers));
    let order = order.unwrap_or_else(|| (0..graph.nodes.len()).collect());
    let mut walk = Walk {
        method: "table",
        idea: "Work back from the end of the game. Whatever a move leaves is then already in the table.".to_owned(),
        cost: format!("That takes {}, and no recursion.", counted(order.len() as u64, "cell")),
        ..Walk::default()
    };
    let places = match &numbers {
        Some(numbers) => lay_out(&mut walk, graph, numbers),
        None => {
            walk.columns = graph.nodes.iter().map(Node::label).collect();
            walk.axes = format!(
                "Above a cell stands its {}.",
                graph.nodes[0].key.iter().map(|(name, _)| format!("`{name}`")).join(", ")
            );
            (0..order.len()).map(|column| (0, column)).collect()
        }
    };
    for (cell, &index) in order.iter().enumerate() {
        let (node, (row, column)) = (&graph.nodes[index], places[index]);
        walk.cells.push(Cell { row, column, worth: graph.worth.text(&node.worth) });
        let reads = (0..cell).filter(|earlier| node.edges.iter().any(|edge| edge.left.contains(&order[*earlier])));
        walk.steps.push(WalkStep {
            words: graph.verdict(node),
            shown: node.shown.clone(),
            at: Some(cell),
            reads: reads.collect(),
            known: [0, cell],
            ..WalkStep::default()
        });
    }
    walk
}

/// Gives `walk` its headings, and returns the row and the column of each node.
fn lay_out(walk: &mut Walk, graph: &Graph, numbers: &[Vec<i64>]) -> Vec<(usize, usize)> {
    let values = |axis: usize| numbers.iter().map(|own| own[axis]).sorted().dedup().collect_vec();
    let last = numbers[0].len() - 1;
    let (rows, columns) = (if last > 0 { values(0) } else { Vec::new() }, values(last));
    let names = &graph.nodes[0].key;
    walk.axes = match last {
        0 => format!("Above a cell stands its `{}`.", names[0].0),
        _ => format!("`{}` runs down, and `{}` across.", names[0].0, names[1].0),
    };
    walk.rows = rows.iter().map(i64::to_string).collect();
    walk.columns = columns.iter().map(i64::to_string).collect();
    let place = |values: &[i64], own: i64| values.partition_point(|value| *value < own);
    numbers.iter().map(|own| (place(&rows, own[0]), place(&columns, own[last]))).collect()
}

/// The nodes as loops over their numbers meet them, each upwards or downwards, if every move then leads back.
fn order_of_loops(graph: &Graph, numbers: &[Vec<i64>]) -> Option<Vec<usize>> {
    let last = numbers[0].len() - 1;
    for (outer, inner) in [(0, last), (last, 0)] {
        for (outer_way, inner_way) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let rank = |index: usize| {
                (outer_way * i128::from(numbers[index][outer]), inner_way * i128::from(numbers[index][inner]))
            };
            let leads_back = |(index, node): (usize, &Node)| {
                node.edges.iter().flat_map(|edge| &edge.left).all(|left| rank(*left) < rank(index))
            };
            if graph.nodes.iter().enumerate().all(leads_back) {
                return Some((0..numbers.len()).sorted_by_key(|index| rank(*index)).collect());
            }
        }
    }
    None
}
