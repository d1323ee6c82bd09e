//! The window and the pattern of a game that takes from a list of amounts.

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::phrase::listed;
use serde::Serialize;

use super::graph::{Graph, Node, Worth};
use super::{Cell, Walk, WalkStep};
use crate::{Convention, Game, TableOptions};

const LAST_HEAP: usize = 59;

/// How the wins and losses of a short list of amounts come to repeat.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Repetition {
    /// What a move may take, from the least up.
    pub amounts: Vec<u64>,
    /// `W` or `L` for each heap from 0 to 59.
    pub outcomes: String,
    /// The heaps at which the first window that comes twice starts.
    pub repeat: Option<[usize; 2]>,
}

impl Repetition {
    /// A learner can follow a window of this many heaps.
    pub const LARGEST_AMOUNT: u64 = 9;

    /// There is none unless the rules are a list of amounts up to [`LARGEST_AMOUNT`](Self::LARGEST_AMOUNT).
    pub fn of(game: &Game, budget: &Budget) -> Result<Option<Self>> {
        let Some(amounts) = amounts(game, budget) else { return Ok(None) };
        let (mut table, mut outcomes) = (game.table(&TableOptions::new(LAST_HEAP as u64), budget)?, String::new());
        while let Some(rows) = table.next_rows(budget)? {
            outcomes.extend(rows.losing.iter().map(|loses| if *loses { 'L' } else { 'W' }));
        }
        let windows = outcomes.as_bytes().windows(amounts[amounts.len() - 1] as usize).collect_vec();
        let earlier =
            |again: usize| Some([windows[..again].iter().position(|window| *window == windows[again])?, again]);
        let repeat = (0..windows.len()).find_map(earlier);
        Ok(Some(Self { amounts, outcomes, repeat }))
    }

    pub(super) fn width(&self) -> usize {
        self.amounts[self.amounts.len() - 1] as usize
    }

    /// Whether the positions of `graph` are these heaps, from 0 on.
    pub(super) fn describes(&self, graph: &Graph) -> bool {
        let is_a_heap = |node: &Node| match node.numbers().as_deref() {
            Some(&[heap]) if (0..graph.nodes.len() as i64).contains(&heap) => {
                self.outcomes.get(heap as usize..=heap as usize) == Some(&graph.worth.text(&node.worth))
            }
            _ => false,
        };
        graph.worth == Worth::Outcome && graph.nodes.iter().all(is_a_heap)
    }

    /// The steps of the `table`, of which only the last few cells are kept.
    pub(super) fn window(&self, table: &Walk) -> Walk {
        let (mut walk, width) = (table.clone(), self.width());
        walk.method = "window";
        walk.idea = "A move reaches only a few heaps down. Keep those, and forget the rest of the table.".to_owned();
        walk.cost = format!("A window of {width} is enough, however large the heap.");
        for (heap, step) in walk.steps.iter_mut().enumerate().skip(1) {
            let first = heap.saturating_sub(width);
            step.known[0] = first;
            step.windows.push([first, heap - 1]);
            if first > 0 {
                step.words += &format!(" No move reaches {} any more, so it is forgotten.", first - 1);
            }
        }
        walk
    }

    pub(super) fn pattern(&self) -> Walk {
        let steps = self.repeat.map_or_else(
            || {
                let words = format!("No window comes again up to heap {LAST_HEAP}. The solver goes on until one does.");
                vec![WalkStep { words, known: [0, LAST_HEAP], ..WalkStep::default() }]
            },
            |[first, again]| self.slide(first, again),
        );
        let heaps = 0..=steps[steps.len() - 1].known[1];
        let cell = |heap: usize| Cell { row: 0, column: heap, worth: self.outcomes[heap..=heap].to_owned() };
        Walk {
            method: "repeat",
            idea: "A window can look only so many ways, so it must come again. From there everything repeats."
                .to_owned(),
            cells: heaps.clone().map(cell).collect(),
            columns: heaps.map(|heap| heap.to_string()).collect(),
            steps,
            ..Walk::default()
        }
    }

    /// The window slides until at `again` it shows what it showed at `first`.
    fn slide(&self, first: usize, again: usize) -> Vec<WalkStep> {
        let (width, period) = (self.width(), again - first);
        let stretch = |start: usize| match width {
            1 => format!("heap {start}"),
            _ => format!("heaps {start} to {}", start + width - 1),
        };
        let shows = |start: usize| {
            format!("The window on {} shows {}", stretch(start), self.outcomes[start..start + width].chars().join(" "))
        };
        let step = |words: String, last: usize, starts: &[usize]| WalkStep {
            words,
            known: [0, last.min(LAST_HEAP)],
            windows: starts.iter().map(|start| [*start, start + width - 1]).collect(),
            ..WalkStep::default()
        };
        let mut steps = Vec::new();
        for start in 0..again {
            let remark = if start == 0 { "Note it down, and slide on." } else { "That is new." };
            steps.push(step(format!("{}. {remark}", shows(start)), start + width - 1, &[start]));
        }
        let (next, both) = (again + width, [first, again]);
        steps.push(step(format!("{}, just as it did on {}!", shows(again), stretch(first)), next - 1, &both));
        let fate = if self.loses(next - period) { "loses" } else { "wins" };
        let words = format!(
            "The window is all that the next heap depends on. So {next} {fate} just as {} does, and the two windows stay \
             alike for ever.",
            next - period
        );
        let at = Some(next).filter(|next| *next <= LAST_HEAP);
        steps.push(WalkStep { at, reads: vec![next - period], ..step(words, next, &both) });
        steps.push(step(self.conclusion(first, period), next + period, &both));
        steps
    }

    fn conclusion(&self, first: usize, period: usize) -> String {
        let losing = (first..first + period).filter(|heap| self.loses(*heap)).map(|heap| heap % period);
        let rule = match &losing.sorted().collect_vec()[..] {
            [0] => format!("the multiples of {period} lose"),
            remainders => format!("a heap loses when dividing it by {period} leaves {}", listed(remainders, "or")),
        };
        let from = if first > 0 { format!("from heap {first} on, ") } else { String::new() };
        format!(
            "That is a proof: {from}wins and losses repeat every {period} heaps, and {rule}. One division now answers any \
             heap."
        )
    }

    fn loses(&self, heap: usize) -> bool {
        self.outcomes.as_bytes()[heap] == b'L'
    }
}

/// The takes from a large heap, if a list of them is the same game.
fn amounts(game: &Game, budget: &Budget) -> Option<Vec<u64>> {
    let most = Repetition::LARGEST_AMOUNT;
    let moves = game.position([LAST_HEAP as u64]).ok()?.moves(most as usize, budget).ok()?;
    let takes = moves.iter().map(|chosen| chosen.taking.as_ref()?.take.to_u64().filter(|take| *take <= most));
    let takes: Vec<u64> = takes.collect::<Option<_>>()?;
    let listed: Game = takes.iter().join(",").parse().ok()?;
    let listed = if game.convention() == Convention::Misere { listed.misere() } else { listed };
    (listed == *game).then_some(takes)
}
