//! Writes the function that the user calls, which reads what positions are worth from a table, a search or a formula.

use itertools::Itertools;
use lastone_base::error::{Error, Result};
use lastone_lang::plan::{Grid, Known};
use lastone_lang::program::{MoveRule, Variable, Verdict};

use super::moves::{Arrival, Parts};
use super::recursion::Recursion;
use super::translate::{Translator, written};
use super::weigh::worth_at;
use super::{EntryKind, Model};
use crate::options::Returns;
use crate::pseudocode::Draft;

/// Where the worth of a position is found.
pub(crate) enum Store {
    Table(Grid),
    Recursion(Recursion),
    /// The map that a search on a stack of its own leaves.
    Search(EntryKind),
    /// The draft has `heap_value`, or for a program that is no heap `first_wins`, of the givens and the position.
    Formula,
}

impl Store {
    /// What it holds of a position, if that may be other than the usual.
    pub(super) fn worth(&self) -> Option<EntryKind> {
        match self {
            Self::Recursion(Recursion { worth, .. }) | Self::Search(worth) => Some(*worth),
            Self::Table(_) | Self::Formula => None,
        }
    }
}

impl Model {
    /// Writes the function for `returns` on top of a formula.
    pub(crate) fn answer_by_formula(&self, code: &mut Draft, returns: Returns) -> Result<()> {
        code.peak = code.peak.map(|peak| peak.max(self.ranges_at_start().peak));
        self.answer(&mut self.translator(code, Known::default()), &Store::Formula, returns)
    }

    /// Writes the function for `returns` as a call, at the start, of the one that the draft has for other `arguments`.
    pub(crate) fn answer_by_call(&self, code: &mut Draft, returns: Returns, callee: &str, arguments: &str) {
        let result = if returns == Returns::Move { "[int]" } else { "bool" };
        if returns == Returns::Winner && code.head("outcome").is_some() {
            self.wrap(code, "outcome", "int", "outcome_from", arguments);
        }
        self.wrap(code, returns.function().0, result, callee, arguments);
    }

    fn wrap(&self, code: &mut Draft, name: &str, result: &str, callee: &str, arguments: &str) {
        code.rename(name, callee);
        code.peak = code.peak.map(|peak| peak.max(self.ranges_at_start().peak));
        let own = &mut self.translator(code, Known::default());
        let outer = own.code.open(format!("fn {name}({}) -> {result}", self.parameters(&Store::Formula)));
        self.work_out(own, &Store::Formula);
        own.code.lines(format!("return {callee}({arguments})"));
        own.code.close(outer);
    }

    pub(super) fn worth_of(&self, own: &mut Translator, store: &Store, position: &[String]) -> String {
        match store {
            Store::Table(grid) => self.entry(own, grid, position),
            Store::Recursion(recursion) => self.call(recursion, position),
            Store::Search(EntryKind::Outcome) => self.search_from(&self.key(position)),
            Store::Search(_) => format!("{}[{}]", self.table_name(), self.key(position)),
            Store::Formula => {
                let inputs =
                    self.program.variables.iter().zip(position).filter(|(variable, _)| variable.start.is_none());
                let arguments =
                    self.program.givens.iter().map(written).chain(inputs.map(|(_, value)| value.clone())).join(", ");
                format!("{}({arguments})", if self.program.is_heap { "heap_value" } else { "first_wins" })
            }
        }
    }

    pub(super) fn answer(&self, own: &mut Translator, store: &Store, returns: Returns) -> Result<()> {
        let stored = store.worth().unwrap_or(self.worth());
        let ties_at_once = self.first_endings.iter().any(|ending| ending.verdict == Verdict::Tie);
        let worth = if ties_at_once { EntryKind::Outcome } else { stored };
        let number = if self.takes_heaps { "heap" } else { "int" };
        let (name, result) = match (returns, worth) {
            (Returns::Move, _) => ("winning_move", if self.gives_a_take() { number } else { "[int]" }),
            (Returns::Winner | Returns::Lead, EntryKind::Lead) => ("lead", "int"),
            (Returns::Winner, EntryKind::Outcome) => ("outcome", "int"),
            (Returns::Winner, _) => ("first_wins", "bool"),
            (Returns::Grundy, EntryKind::Grundy) => ("grundy", number),
            (Returns::Grundy, _) => {
                return Err(Error::unsupported("only a program that says `heap` has Grundy values, in normal play"));
            }
            (Returns::Lead, _) => return Err(Error::unsupported("only a program with `gain` has a lead")),
        };
        if returns == Returns::Move {
            self.describe_move(own.code);
        } else if name == "outcome" {
            own.code.remark("1 if the first player wins, -1 if the second does, and 0 for a tie.");
        }
        let parameters = self.parameters(store);
        let outer = own.code.open(format!("fn {name}({parameters}) -> {result}"));
        self.try_formula(own, name);
        for ending in &self.first_endings {
            let condition = Translator::new(own.code).condition(&ending.condition);
            let result = if returns == Returns::Move { "[]" } else { worth_at(ending, worth) };
            own.code.lines(format!("if {condition}\n  return {result}"));
        }
        self.work_out(own, store);
        match (worth, returns) {
            (EntryKind::Grundy, _) => self.answer_of_heaps(own, store, returns),
            (_, Returns::Move) => self.find_move(own, store, worth),
            _ if self.opening.is_some() => self.try_opening(own, store),
            _ => {
                let start = self.worth_of(own, store, &self.current());
                own.code.lines(if worth == stored {
                    format!("return {start}")
                } else {
                    format!("return {start} ? 1 : -1")
                });
            }
        }
        own.code.close(outer);
        if returns == Returns::Winner && name != "first_wins" {
            let arguments = parameters.split(", ").filter_map(|parameter| parameter.split(':').next()).join(", ");
            own.code.lines(format!("fn first_wins({parameters}) -> bool\n  return {name}({arguments}) > 0"));
        }
        Ok(())
    }

    /// Whether a move is told by its amount.
    pub(crate) fn gives_a_take(&self) -> bool {
        self.is_of_one_heap && !self.is_many && self.all_rules().all(|rule| self.program.split_of(rule).is_none())
    }

    fn first_moves(&self) -> &[MoveRule] {
        self.opening.as_ref().unwrap_or(&self.program.moves)
    }

    /// A test that `arrival` leaves a lost position.
    fn leaves_a_loss(&self, own: &mut Translator, store: &Store, arrival: &Arrival) -> String {
        if self.program.is_heap {
            return format!("{} == goal", self.value_left(own, store, arrival, false));
        }
        let (after, key) = (self.worth_of(own, store, &arrival.after), self.key(&arrival.after));
        match store {
            _ if store.worth() == Some(EntryKind::Outcome) => format!("{after} < 0"),
            // The search stopped at the first move that wins, which need not be the smallest.
            Store::Search(EntryKind::Wins) if self.gives_a_take() && self.first_moves().len() > 1 => {
                format!("!{}[{key}]", self.search_from(&key))
            }
            Store::Search(EntryKind::Wins) => format!("has(wins, {key}) && !{after}"),
            _ if self.program.has_gain() => {
                format!("{} - {after} == {}", arrival.gain, self.worth_of(own, store, &self.current()))
            }
            _ => format!("!{after}"),
        }
    }

    fn try_opening(&self, own: &mut Translator, store: &Store) {
        let misere = self.program.misere;
        own.code.lines("# The first move has rules of its own.\nlet goal = 0\nlet is_stuck = true");
        for rule in self.first_moves() {
            own.each_move(&self.program, rule, &mut |own, arrival| {
                let wins = self.leaves_a_loss(own, store, arrival);
                own.code.lines(format!("is_stuck = false\nif {wins}\n  return true"));
            });
        }
        own.code.lines(format!("return {misere} && is_stuck"));
    }

    /// Returns the first of the moves that leave a lost position, or the smallest take, if there is one.
    fn scan_moves(&self, own: &mut Translator, store: &Store) {
        let is_smallest_first = self.first_moves().len() == 1;
        own.code.lines("let smallest = 0");
        for rule in self.first_moves() {
            own.each_move(&self.program, rule, &mut |own, arrival| {
                let wins = self.leaves_a_loss(own, store, arrival);
                own.code.open(format!("if {wins}"));
                own.code.lines(match arrival.taken.as_ref().filter(|_| self.gives_a_take()) {
                    Some(take) if is_smallest_first => format!("return {take}"),
                    Some(take) => format!(
                        "if smallest == 0 || {take} < smallest\n  smallest = {take}\n{}",
                        if arrival.is_in_a_loop { "break" } else { "" }
                    ),
                    None => format!("return {}", self.position_left(arrival)),
                });
            });
        }
    }

    fn no_move(&self) -> &'static str {
        if self.gives_a_take() { "0" } else { "[]" }
    }

    fn end_scan(&self, own: &mut Translator) {
        let has_smallest = self.gives_a_take() && self.first_moves().len() > 1;
        own.code.lines(format!("return {}", if has_smallest { "smallest" } else { self.no_move() }));
    }

    /// Whether a move tells this variable. What one-line rules remember follows from the heaps.
    pub(super) fn is_shown(&self, variable: &Variable) -> bool {
        !self.is_of_rules && *variable.name.text != *super::lower::PHASE
            || variable.name.is_list()
            || self.is_of_rules
                && variable.start.is_none()
                && self.program.variables.iter().all(|own| !own.name.is_list())
    }

    /// What `winning_move` gives: the variables in a row, and for many heaps first the index of the one that moves.
    fn position_left(&self, arrival: &Arrival) -> String {
        let shown = self.program.variables.iter().zip(&arrival.after).skip(usize::from(arrival.parts.is_some()));
        let shown = shown.filter(|(variable, _)| self.is_shown(variable));
        let parts = arrival.parts.iter().flat_map(|parts| match parts {
            Parts::Few(parts) => parts.iter().map(|part| (false, part.clone())).collect(),
            Parts::Equal { all, .. } | Parts::Listed(all) => vec![(true, all.clone())],
        });
        let values = shown.map(|(variable, value)| (variable.name.is_list(), value.clone()));
        let pieces =
            self.is_many.then(|| (false, "index".to_owned())).into_iter().chain(parts).chain(values).collect_vec();
        let runs = pieces.chunk_by(|a, b| !a.0 && !b.0).map(|run| match run {
            [(true, list)] => list.clone(),
            _ => format!("[{}]", run.iter().map(|(_, number)| number).join(", ")),
        });
        runs.reduce(|front, back| format!("joined({front}, {back})")).unwrap_or("[]".to_owned())
    }

    fn find_move(&self, own: &mut Translator, store: &Store, worth: EntryKind) {
        for ending in self.program.endings.iter().map(|ending| &ending.condition).chain(&self.scored_endings) {
            let condition = own.condition(ending);
            own.code.lines(format!("if {condition}\n  return []"));
        }
        if matches!(store, Store::Formula) && worth == EntryKind::Wins && self.opening.is_none() {
            let wins = self.worth_of(own, store, &self.current());
            own.code.lines(format!("if !{wins}\n  return {}", self.no_move()));
        }
        self.scan_moves(own, store);
        self.end_scan(own);
    }

    fn answer_of_heaps(&self, own: &mut Translator, store: &Store, returns: Returns) {
        let (outer, limit) = (own.code.depth(), self.limit.filter(|_| matches!(store, Store::Formula)));
        let value = format!("int({})", self.worth_of(own, store, &self.current()));
        let lost = if self.is_tame_misere { "(large == 0 ? 1 : 0)" } else { "0" };
        match returns {
            Returns::Winner if self.opening.is_some() => return self.try_opening(own, store),
            Returns::Move if !self.is_many => {
                let goal = u8::from(self.is_tame_misere);
                own.code.lines(format!("let goal = {goal}"));
                if self.opening.is_none() {
                    own.code.lines(format!("if {value} == goal\n  return {}", self.no_move()));
                }
                self.scan_moves(own, store);
                return self.end_scan(own);
            }
            Returns::Winner if !self.is_many => {
                return own.code.lines(format!("return {value} != {}", u8::from(self.is_tame_misere)));
            }
            _ if !self.is_many => return own.code.lines(format!("return {value}")),
            _ => {}
        }
        own.code.lines("let total = 0\nlet large = 0");
        self.enter_start(own, limit);
        own.code.lines(format!("total ^= {value}\nif {value} > 1\n  large += 1"));
        own.code.close(outer);
        match returns {
            Returns::Winner => return own.code.lines(format!("return total != {lost}")),
            Returns::Move => self.enter_start(own, None),
            _ => return own.code.lines("return total"),
        }
        own.code.lines(format!("let value = {value}\nlet goal = total ^ value"));
        if self.is_tame_misere {
            own.code.lines("if large == int(value > 1)\n  goal ^= 1");
        }
        own.code.open(format!("if goal < value || {} && goal == 1 && value == 0", self.is_tame_misere));
        if own.code.head("take_to").is_some() {
            let heap = &self.current()[0];
            own.code
                .lines(format!("let take = int(take_to({heap}, goal))\nif take > 0\n  return [index, {heap} - take]"));
        } else {
            self.scan_moves(own, store);
        }
        own.code.close(outer);
        own.code.lines("return []");
    }
}
