//! Writes a function that calls itself and remembers its results.

use itertools::Itertools;
use lastone_base::advice::Setting;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_lang::expr::{Name, Role};
use lastone_lang::plan::{Known, Plan, Ranges};
use lastone_lang::program::Verdict;

use super::answer::Store;
use super::translate::{Translator, declared, written};
use super::{EntryKind, Model};
use crate::options::Returns;
use crate::pseudocode::Draft;

/// The most moves of a game that the call stack of every language holds.
const DEEPEST: f64 = 1000.0;
/// Python allows this many without being asked.
const SHALLOW: f64 = 200.0;
/// A mask below this has so few values that no warning is due.
const FEW_SUBSETS: f64 = 5e6;
/// Keys below this are one number.
const MOST_KEYS: f64 = 1e18;

#[derive(Clone)]
pub(crate) struct Recursion {
    pub name: &'static str,
    pub worth: EntryKind,
    pub memory: Memory,
    /// What holds in every position that it is called on.
    known: Known,
    /// How many values each number of the key has, if the key is made one number.
    radices: Option<Vec<u64>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Memory {
    /// A map, which is handed on with the givens.
    Passed,
    /// The language remembers.
    Cached,
    /// The language remembers, and the function stands within the one that has the givens.
    Nested,
}

impl Model {
    /// Writes the function by recursion, if that was asked for or the game is short enough. Returns whether it did.
    pub(super) fn write_recursion(&self, code: &mut Draft, returns: Returns) -> Result<bool> {
        let plan = Plan::of(&self.program, self.known.clone());
        let may_repeat = !self.always_ends && !plan.never_repeats();
        // A cycle makes a tie. With scores or Grundy values it is a mistake in the program, which a judge's has not.
        if may_repeat && self.worth() == EntryKind::Wins && self.must_recurse {
            return Err(Error::unsupported("lastone cannot prove that play ends, and so that a recursion would")
                .with_remedy("use {}", [Setting::Method(Method::Search)]));
        } else if may_repeat && !self.must_recurse && (self.worth() == EntryKind::Wins || self.limits.is_none()) {
            return Ok(false);
        }
        let start = self.ranges_at_start();
        let mask = plan.mask().filter(|_| self.program.variables.iter().all(|variable| !variable.is_signed));
        // With a free choice among different items, time runs out long before the stack does.
        let has_free_choice = mask.as_ref().is_some_and(|mask| mask.are_distinct)
            && self.program.moves.iter().all(|rule| rule.clauses.len() == 1);
        let depth = plan.longest_game(&start, &plan.ranges_in_play(&start));
        if depth > DEEPEST && !has_free_choice && !self.must_recurse {
            return Ok(false);
        }
        code.recurses_deeply = depth > SHALLOW && !has_free_choice;
        let masked = match mask.filter(|_| returns != Returns::Move) {
            Some(mask) => self.with_mask(&mask, &start, code.has_big_integers())?,
            None => None,
        };
        let mut model = masked.unwrap_or_else(|| self.clone());
        model.set_apart_first_endings();
        model.recurse(code, returns, depth).map(|()| true)
    }

    /// The endings that the givens decide are tested once, before any move.
    fn set_apart_first_endings(&mut self) {
        let is_given = |name: &Name| matches!(name.role, Role::Given(_));
        let count = self.program.endings.iter().take_while(|own| own.condition.depends_only_on(&is_given)).count();
        self.first_endings = self.program.endings.drain(..count).collect();
        self.first_endings.iter().for_each(|ending| self.known.assume(&ending.condition, false));
    }

    fn recurse(&self, code: &mut Draft, returns: Returns, depth: f64) -> Result<()> {
        let plan = Plan::of(&self.program, self.known.clone());
        let play = plan.ranges_in_play(&self.ranges_at_start());
        let has_ties = self.program.endings.iter().any(|ending| ending.verdict == Verdict::Tie);
        let worth = if has_ties { EntryKind::Outcome } else { self.worth() };
        let memory = match self.context().0.is_empty() {
            _ if !code.spelling().has_cache || self.state().iter().any(Name::is_list) => Memory::Passed,
            true => Memory::Cached,
            false => Memory::Nested,
        };
        let name = match worth {
            EntryKind::Wins => "wins",
            EntryKind::Outcome => "outcome_from",
            EntryKind::Lead => "lead_from",
            EntryKind::Grundy => "grundy_of",
        };
        let is_the_answer = memory == Memory::Cached
            && (returns, worth) == (Returns::Winner, EntryKind::Wins)
            && self.inputs().count() == self.state().len()
            && self.program.givens.is_empty()
            && self.first_endings.is_empty()
            && self.opening.is_none()
            && self.limit.is_none();
        let name = if is_the_answer { "first_wins" } else { name };
        let recursion = Recursion { name, worth, memory, known: plan.known, radices: self.radices(&play) };
        self.note_peak(code, &play, depth);
        code.note_peak(recursion.radices.iter().flatten().map(|&radix| radix as f64).product());
        self.describe_recursion(code, &recursion, depth > DEEPEST && self.must_recurse);
        if self.mask.is_some() && code.largest_input().is_some() && play.peak < FEW_SUBSETS {
            code.warning = None;
        }
        if memory != Memory::Nested {
            code.aside(|code| self.define(&mut self.translator(code, Known::default()), &recursion));
        }
        if is_the_answer {
            return Ok(());
        }
        self.answer(&mut self.translator(code, self.known.clone()), &Store::Recursion(recursion), returns)
    }

    /// The parts of the state that tell positions apart. Others follow from the items that a mask has lost.
    fn keyed(&self) -> Vec<Name> {
        let follows = |name: &Name| match (&self.mask, name.role) {
            (Some(mask), Role::State(variable)) => mask.implied.contains(&variable),
            (Some(_), Role::Player) => true,
            _ => false,
        };
        self.state().into_iter().filter(|name| !follows(name)).collect()
    }

    fn radices(&self, play: &Ranges) -> Option<Vec<u64>> {
        let count = |name: &Name| {
            let extent = play.get(&name.text);
            if name.is_list() || extent.low < 0.0 { f64::INFINITY } else { extent.high + 1.0 }
        };
        let counts = self.keyed().iter().map(count).collect_vec();
        let fits = counts.len() > 1 && counts.iter().product::<f64>() < MOST_KEYS && self.opening.is_none();
        fits.then(|| counts.iter().map(|&count| count as u64).collect())
    }

    pub(super) fn memo_type(&self, recursion: &Recursion) -> String {
        let is_a_number = recursion.radices.is_some() || matches!(&self.keyed()[..], [only] if !only.is_list());
        let value = if recursion.worth == EntryKind::Wins { "bool" } else { "int" };
        format!("map<{}, {value}>", if is_a_number { "int" } else { "[int]" })
    }

    fn memo_key(&self, recursion: &Recursion) -> String {
        let names = self.keyed().iter().map(written).collect_vec();
        match (&recursion.radices, &names[..]) {
            (Some(radices), _) => names
                .iter()
                .zip(radices)
                .fold("0".to_owned(), |front, (name, radix)| format!("({front} * {radix} + {name})")),
            (None, [only]) => only.clone(),
            (None, _) if self.mask.is_some() => format!("[{}]", names.join(", ")),
            (None, _) => self.key(&names),
        }
    }

    pub(super) fn call(&self, recursion: &Recursion, position: &[String]) -> String {
        let position = position.join(", ");
        match recursion.memory {
            Memory::Passed => format!("{}({}{position}, memo)", recursion.name, self.context().0),
            Memory::Cached | Memory::Nested => format!("{}({position})", recursion.name),
        }
    }

    pub(super) fn define(&self, own: &mut Translator, recursion: &Recursion) {
        let mut parameters = self.state().iter().map(declared).join(", ");
        match recursion.memory {
            Memory::Passed => {
                parameters = format!("{}{parameters}, memo: {}", self.context().1, self.memo_type(recursion))
            }
            Memory::Cached => own.code.lines("@cached"),
            Memory::Nested => {}
        }
        let result = if recursion.worth == EntryKind::Wins { "bool" } else { "int" };
        own.scoped(|own| {
            own.known = recursion.known.clone();
            own.code.open(format!("fn {}({parameters}) -> {result}", recursion.name));
            self.each_ending(own, recursion.worth, &|worth| format!("return {worth}"));
            let guard = self.shared_guard();
            if let Some(guard) = guard {
                let can_move = own.condition(guard);
                own.code.lines(format!("if !{can_move}\n  return 0"));
                own.known.assume(guard, true);
            }
            let is_passed = recursion.memory == Memory::Passed;
            if is_passed {
                own.code
                    .lines(format!("keep key = {}\nif has(memo, key)\n  return memo[key]", self.memo_key(recursion)));
            }
            let worth = self.weigh_moves(own, &Store::Recursion(recursion.clone()), guard.is_some());
            own.code.lines(match is_passed {
                true => format!("keep result = {worth}\nmemo[key] = result\nreturn result"),
                false => format!("return {worth}"),
            });
        });
    }
}
