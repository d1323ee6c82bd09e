//! The sentences of a lesson.

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::phrase::listed;

use super::graph::{Edge, Graph, Node, Worth};

/// A sentence goes through at most so many moves.
const MOST_NAMED: usize = 6;

impl Worth {
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Outcome => "W wins for the player to move, and L loses.",
            Self::Lead => "A number is how far ahead the player to move ends up from there.",
            Self::Grundy => "A number is the heap's Grundy value, and 0 loses.",
        }
    }

    pub(super) fn rule(self) -> &'static str {
        match self {
            Self::Outcome => "A position wins if some move leaves a position that loses.",
            Self::Lead => "A position is worth the most that a move gains, less what it leaves to the other player.",
            Self::Grundy => {
                "A heap's value is the least number that no move reaches, and the parts of a split add by xor."
            }
        }
    }
}

impl Graph {
    pub(super) fn question(&self, node: &Node) -> String {
        match self.worth {
            Worth::Outcome => format!("Does {} win?", node.name),
            Worth::Lead => format!("What is {} worth?", node.name),
            Worth::Grundy => format!("What is the value of {}?", node.name),
        }
    }

    /// `wins`, or `is worth 3`.
    pub(super) fn fate(&self, node: &Node) -> String {
        match (self.worth, self.worth.text(&node.worth).as_str()) {
            (Worth::Outcome, "W") => "wins".to_owned(),
            (Worth::Outcome, "L") => "loses".to_owned(),
            (Worth::Outcome, _) => "ties".to_owned(),
            (Worth::Lead, lead) => format!("is worth {lead}"),
            (Worth::Grundy, value) => format!("has the value {value}"),
        }
    }

    /// Why a position is worth what it is, given those that its moves leave.
    pub(super) fn verdict(&self, node: &Node) -> String {
        let (name, fate) = (&node.name, self.fate(node));
        if let Some(ending) = &node.ending {
            return format!("At {name} the game is over by `{ending}`, so it {fate}.");
        }
        let best = node.edges.iter().find(|edge| edge.worth == node.worth);
        match (self.worth, best) {
            _ if node.edges.is_empty() => format!("From {name} there is no move, so it {fate}."),
            (Worth::Lead, Some(best)) => {
                format!("{name} {fate}: {}. The best move is to {}.", self.weighing(node), best.words)
            }
            (Worth::Outcome, _) if node.worth < IBig::ZERO => format!("{name} loses: {}.", self.no_way_out(node)),
            (Worth::Outcome, Some(best)) => {
                let left = &self.nodes[best.left[0]];
                let whose = if best.again { "the same player, who moves again" } else { "the other player" };
                format!("{name} {fate}: {} and leave {}, which {} for {whose}.", best.words, left.name, self.fate(left))
            }
            _ => {
                format!("The moves from {name} reach {}. So it {fate}, the least that is missing.", self.reached(node))
            }
        }
    }

    fn no_way_out(&self, node: &Node) -> String {
        if node.edges.iter().any(|edge| edge.again) {
            return "whichever move is made, the other player wins".to_owned();
        }
        let names = node.edges.iter().map(|edge| &self.nodes[edge.left[0]].name).unique().collect_vec();
        let left = if names.len() > MOST_NAMED { "a position".to_owned() } else { listed(names, "or") };
        format!("a move can only leave {left}, which wins for the other player")
    }

    /// `max(3 − 1, 2 − (-4))`
    fn weighing(&self, node: &Node) -> String {
        let term = |edge: &Edge| {
            let left = self.worth.text(&self.nodes[edge.left[0]].worth);
            let left = if left.starts_with('-') { format!("({left})") } else { left };
            format!("{} {} {left}", self.worth.text(&edge.gain), if edge.again { '+' } else { '−' })
        };
        match &node.edges[..] {
            [only] => format!("that is `{}`", term(only)),
            edges if edges.len() > MOST_NAMED => format!("that is the best of its {} moves", edges.len()),
            edges => format!("that is `max({})`", edges.iter().map(term).join(", ")),
        }
    }

    /// `2, 1 xor 2 = 3 and 0`
    fn reached(&self, node: &Node) -> String {
        if node.edges.len() > MOST_NAMED || node.edges.iter().any(|edge| edge.left.len() > MOST_NAMED) {
            return listed(node.edges.iter().map(|edge| &edge.worth).sorted().dedup(), "and");
        }
        let term = |edge: &Edge| match edge.left.len() {
            0 | 1 => edge.worth.to_string(),
            _ => format!("`{} = {}`", edge.left.iter().map(|left| &self.nodes[*left].worth).join(" xor "), edge.worth),
        };
        listed(node.edges.iter().map(term), "and")
    }
}
