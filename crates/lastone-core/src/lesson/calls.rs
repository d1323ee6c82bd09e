//! The steps of the recursion, with and without a memo.

use lastone_base::phrase::counted;

use super::graph::Graph;
use super::{Call, Walk, WalkStep};

/// Without a memo, a tree of more calls than this is past looking at.
const MOST_CALLS: usize = 130;

struct Recursion<'a> {
    graph: &'a Graph,
    has_memo: bool,
    is_solved: Vec<bool>,
    walk: Walk,
}

pub(super) fn walk(graph: &Graph, has_memo: bool) -> Walk {
    let mut walk = Recursion::run(graph, has_memo);
    let (plain, with_memo) = (graph.plain_calls(), Recursion::run(graph, true).calls.len());
    let calls = plain.clone().try_into().map_or(format!("{plain} calls"), |count| counted(count, "call"));
    walk.cost = format!("That takes {calls} without a memo, and {with_memo} with one.");
    if has_memo {
        walk.method = "memo";
        walk.idea = "The same, but every answer is written down, so that no position is worked out twice.".to_owned();
    } else {
        walk.method = "recursion";
        walk.idea = format!("{} So try each move, and ask again.", graph.worth.rule());
    }
    walk
}

impl<'a> Recursion<'a> {
    fn run(graph: &'a Graph, has_memo: bool) -> Walk {
        let mut recursion = Self { graph, has_memo, is_solved: vec![false; graph.nodes.len()], walk: Walk::default() };
        let root = &graph.nodes[graph.root];
        if !recursion.visit(graph.root, None, &format!("Start with {}.", root.name)) {
            let words = format!("And so it goes on, until it finds that {} {}.", root.name, graph.fate(root));
            recursion.walk.steps.push(WalkStep { words, ..WalkStep::default() });
        }
        recursion.walk
    }

    /// Returns whether the call came to its end before the steps ran out.
    fn visit(&mut self, index: usize, caller: Option<usize>, opening: &str) -> bool {
        let (graph, call) = (self.graph, self.walk.calls.len());
        if call == MOST_CALLS && !self.has_memo {
            return false;
        }
        let node = &graph.nodes[index];
        let is_recalled = self.has_memo && self.is_solved[index];
        let (label, worth, asked) = (node.label(), graph.worth.text(&node.worth), self.walk.steps.len());
        self.walk.calls.push(Call { label, worth, caller, asked, answered: None, is_recalled });
        let step = |words| WalkStep { words, shown: node.shown.clone(), at: Some(call), ..WalkStep::default() };
        let words = if is_recalled {
            format!("{opening} The memo already says that {} {}.", node.name, graph.fate(node))
        } else if node.edges.is_empty() {
            format!("{opening} {}", graph.verdict(node))
        } else {
            let again =
                if self.is_solved[index] { " That was worked out before, but nothing was written down." } else { "" };
            self.walk.steps.push(step(format!("{opening} {}{again}", graph.question(node))));
            for edge in graph.tried(node) {
                let opening = format!("From {}, {}.", node.name, edge.words);
                if !edge.left.iter().all(|left| self.visit(*left, Some(call), &opening)) {
                    return false;
                }
            }
            graph.verdict(node)
        };
        self.walk.calls[call].answered = Some(self.walk.steps.len());
        self.walk.steps.push(step(words));
        self.is_solved[index] = true;
        true
    }
}
