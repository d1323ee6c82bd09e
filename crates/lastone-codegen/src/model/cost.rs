//! States what a table or a search takes, and how far it is practical.

use itertools::Itertools;
use lastone_base::advice::Setting;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::method::Method;
use lastone_lang::expr::{Expr, Op};
use lastone_lang::plan::{Axis, Gauge, Grid, entries_on, moves_of_a_position};
use lastone_lang::program::Program;

use super::recursion::Recursion;
use super::{EntryKind, Model};
use crate::pseudocode::Draft;

const PRACTICAL_BYTES: f64 = 1e9;
/// The largest heap that leaves room in 63 bits for a step past it.
pub(crate) const FARTHEST: u64 = 1_000_000_000_000_000_000;
/// A position of a search costs about as much as this many turns of a simple loop.
const STEPS_A_POSITION: f64 = 500.0;

pub(crate) const SMALLEST_TAKE: &str = "The smallest take that wins, or 0 if none does.";

pub(super) fn no_window() -> Error {
    Error::unsupported(
        "a rolling window needs one heap or position, whose moves each go a bounded way and split nothing",
    )
    .with_remedy("use {}", [Setting::Method(Method::Table)])
}

/// The order of growth of `cost`, such as `n^1.5`.
fn order(cost: impl Fn(f64) -> f64, letter: &str) -> String {
    match ((cost(1e15) / cost(1e11)).log10() / 2.0).round() / 2.0 {
        power if !power.is_finite() => format!("2^{letter}"),
        ..0.25 => "1".to_owned(),
        0.25..0.75 => format!("sqrt {letter}"),
        0.75..1.25 => letter.to_owned(),
        power => format!("{letter}^{power}"),
    }
}

/// The largest size that `fits`.
fn largest(fits: impl Fn(f64) -> bool) -> u64 {
    (0..60)
        .rev()
        .fold(0, |size: u64, bit| if fits((size + (1 << bit)) as f64) { size + (1 << bit) } else { size })
        .min(FARTHEST)
}

/// The largest inputs on which `formula` cannot pass 64 bits.
pub(crate) fn room_for(formula: &Expr) -> u64 {
    let peak = |size| {
        let mut gauge = Gauge::heeding_signs(size);
        gauge.of(formula);
        gauge.peak.0
    };
    let adds = |part: &Expr| matches!(part, Expr::Binary(Op::Add | Op::Sub | Op::Mul | Op::Pow | Op::ShiftLeft, ..));
    if formula.any(&adds) { largest(|size| peak(size) < 9e18) } else { i64::MAX.unsigned_abs() }
}

/// `size` cut to its first digit, as people write it.
fn rounded(size: u64) -> String {
    let zeros = size.checked_ilog10().unwrap_or(0);
    match (size / 10u64.pow(zeros), zeros) {
        (digit, ..4) => (digit * 10u64.pow(zeros)).to_string(),
        (1, _) => format!("10^{zeros}"),
        (digit, _) => format!("{digit}*10^{zeros}"),
    }
}

impl Model {
    fn moves_of_a_position(&self, size: f64) -> f64 {
        moves_of_a_position(&self.program, size)
    }

    /// Refuses one-line rules whose formulas could pass 64 bits on heaps up to `limit`.
    pub(crate) fn require_room(&self, code: &Draft, limit: u64) -> Result<()> {
        let mut gauge = Gauge::heeding_signs(limit as f64);
        self.all_rules().for_each(|rule| _ = gauge.ways(rule));
        match gauge.peak {
            (peak, Some(part)) if peak >= 9e18 && self.takes_heaps && !code.spelling().has_big_integers => Err(
                Error::limit(format!("`{}` could overflow 64 bits on heaps up to {limit}", excerpt(&part.to_string())))
                    .with_remedy("a smaller {} may do, and Python and JavaScript have no such limit", [Setting::To]),
            ),
            _ => Ok(()),
        }
    }

    /// What the size is called, and what that means where it needs saying.
    fn size_name(&self) -> (&str, &'static str) {
        match (&self.program.variables[..], &self.program.givens[..]) {
            _ if self.is_of_one_heap && self.is_many => ("n", ", where n is the largest heap"),
            _ if self.is_of_one_heap => ("n", ""),
            ([only], []) if !self.is_many => (&only.name.text, ""),
            _ => ("N", ", where N bounds the sizes of the position and the lengths of lists"),
        }
    }

    /// Says what `entry` means, and how it follows from the moves.
    fn explain_entry(&self, code: &mut Draft, entry: &str, worth: EntryKind) {
        let (meaning, rule) = match worth {
            EntryKind::Grundy => {
                ("is the Grundy value of a heap", "It is the least value that no move reaches, and heaps add by xor.")
            }
            EntryKind::Lead => (
                "is how far ahead the player to move ends up",
                "It is the most that a move gains, less the lead that it leaves to the opponent.",
            ),
            EntryKind::Outcome => (
                "is 1 if the player to move wins, -1 for a loss and 0 for a tie",
                "A position wins if some move leaves a loss, and loses if all leave wins.",
            ),
            EntryKind::Wins if self.program.misere => (
                "says whether the player to move wins",
                "That is so if there is no move, or if some move leaves a position that loses.",
            ),
            EntryKind::Wins => {
                ("says whether the player to move wins", "That is so if some move leaves a position that loses.")
            }
        };
        code.explain(format!("{entry} {meaning}."));
        code.explain(rule);
        code.has_own_meaning = true;
        self.add_cautions(code);
    }

    fn add_cautions(&self, code: &mut Draft) {
        if self.is_tame_misere {
            code.explain(super::FERGUSON);
        }
        if !self.takes_heaps {
            code.explain_overflow();
        }
    }

    /// Explains a table, and returns the largest number that it should accept.
    pub(super) fn describe_table(&self, code: &mut Draft, grid: &Grid) -> Result<Option<u64>> {
        let cells = |axes: &[Axis], size| entries_on(&self.program, axes, size);
        let has_sums = !self.summed().is_empty();
        let entries = |size: f64| match grid.window {
            Some(window) => (window as f64 * cells(&grid.axes[1..], size)).max(if has_sums { size } else { 0.0 }),
            None => cells(&grid.axes, size),
        };
        let filler: &Program = grid.running_best.as_ref().unwrap_or(&self.program);
        let steps = |size| cells(&grid.axes, size) * moves_of_a_position(filler, size);
        let reach = largest(|size| entries(size) <= code.spelling().most_entries);
        if reach == 0 && grid.window.is_some() {
            return Err(Error::limit("the window for these amounts is longer than an array can be"));
        }
        let limit = self.limit.or(self.is_of_one_heap.then_some(reach));
        if let Some(limit) = limit {
            if limit > reach {
                return Err(Error::limit(format!("a table reaches heap {reach}, and the code is to reach {limit}")));
            }
            self.require_room(code, limit)?;
        }
        let name = |axis: &Axis| &*self.program.variables[axis.variable].name.text;
        let entry = match (&grid.axes[..], grid.window) {
            _ if self.program.uses_player() || grid.axes.len() > 2 => format!("An entry of `{}`", self.table_name()),
            ([first, rest @ ..], window) => {
                let wrap = window.map(|window| format!(" % {window}")).unwrap_or_default();
                let rest = rest.iter().map(|axis| format!("[{}]", name(axis))).join("");
                format!("{}[{}{wrap}]{rest}", self.table_name(), name(first))
            }
            ([], _) => String::new(),
        };
        self.explain_entry(code, &entry, self.worth());
        for (given, floor) in &self.floors {
            code.explain(format!("It takes {} from {floor} up.", given.text));
        }
        let (spelling, (letter, meaning)) = (code.spelling(), self.size_name());
        let bytes = if self.worth() == EntryKind::Wins { spelling.bool_bytes } else { 8.0 };
        let practical =
            largest(|size| steps(size) <= spelling.steps_in_seconds && entries(size) * bytes <= PRACTICAL_BYTES)
                .min(reach);
        let (time, memory, within) = (order(steps, letter), order(entries, letter), rounded(practical));
        code.cost =
            format!("Time O({time}), memory O({memory}){meaning}. It takes seconds at about {letter} = {within}.");
        code.warning = limit.filter(|limit| *limit > practical).map(|limit| {
            format!("The code accepts {letter} up to {limit}, but may not finish in seconds above about {within}.")
        });
        Ok(limit)
    }

    /// `may_overflow` says that the game may be longer than the call stack is deep.
    pub(super) fn describe_recursion(&self, code: &mut Draft, recursion: &Recursion, may_overflow: bool) {
        let position = self.state().iter().map(|name| &name.text).join(", ");
        self.explain_entry(code, &format!("{}({position})", recursion.name), recursion.worth);
        if let Some(mask) = &self.mask {
            let bag = &self.program.variables[mask.variable].name.text;
            code.explain(format!("Bit x of {bag} says whether x is still there."));
        }
        self.state_cost_of_a_search(code);
        if self.is_of_one_heap && self.state().len() == 1 {
            code.costs(&order(|size| size * self.moves_of_a_position(size), "n"), "n");
        }
        if may_overflow {
            code.cost += " The call stack holds a game of a few thousand moves.";
        }
    }

    pub(super) fn describe_search(&self, code: &mut Draft, worth: EntryKind) {
        let memo = if worth == EntryKind::Outcome { "outcomes" } else { self.table_name() };
        self.explain_entry(code, &format!("An entry of `{memo}`"), worth);
        code.explain("The search has a stack of its own, so that no game is too long for it.");
        self.state_cost_of_a_search(code);
    }

    fn state_cost_of_a_search(&self, code: &mut Draft) {
        let positions = rounded((code.spelling().steps_in_seconds / STEPS_A_POSITION).max(1e6) as u64);
        code.cost =
            format!("Each position that play reaches is worked out once: about {positions} moves take seconds.");
        let listed = self.program.variables.iter().position(|variable| variable.name.is_list());
        let list = self.mask.as_ref().map(|mask| mask.variable).or(listed);
        code.warning = match (list.map(|variable| &self.program.variables[variable].name.text), self.limit) {
            (Some(list), _) => Some(format!(
                "The number of positions can grow exponentially with the size of `{list}`, so the code may not finish in seconds once that holds more than about 20 items or stones."
            )),
            (None, Some(limit)) if limit as f64 * self.moves_of_a_position(limit as f64) > 1e7 => {
                let practical = rounded(largest(|size| size * self.moves_of_a_position(size) <= 1e7));
                Some(format!(
                    "The code accepts heaps up to {limit}, but may not finish in seconds above about {practical}."
                ))
            }
            _ => None,
        };
    }

    /// Says what `winning_move` gives.
    pub(crate) fn describe_move(&self, code: &mut Draft) {
        let shown = self.program.variables.iter().filter(|variable| self.is_shown(variable));
        let names = shown.map(|variable| &*variable.name.text).collect::<Vec<_>>().join(", ");
        let (kind, none) = if self.program.has_gain() {
            ("the best move", "the game is over")
        } else {
            ("a winning move", "none wins")
        };
        code.meaning = Some(match self.is_many {
            _ if self.gives_a_take() => SMALLEST_TAKE.to_owned(),
            true => format!(
                "The index of the heap of {kind} and then what it leaves of that heap, or an empty list if {none}."
            ),
            false if self.is_of_one_heap => format!("The heaps that {kind} leaves, or an empty list if {none}."),
            false => format!("What {kind} leaves ({names}) as one list, which is empty if {none}."),
        });
    }

    /// Adds the cost of trying the moves of one heap in turn.
    pub(crate) fn describe_scan(&self, code: &mut Draft) {
        let moves = |size| self.moves_of_a_position(size);
        let steps = code.spelling().steps_in_seconds;
        code.cost += &format!(" The moves are tried in turn, which multiplies the time by O({}).", order(moves, "n"));
        let practical = largest(|size| moves(size) <= steps);
        code.warning = (practical < FARTHEST)
            .then(|| format!("Looking for the move may not finish in seconds above about n = {}.", rounded(practical)));
    }
}
