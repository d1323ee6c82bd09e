//! Writes the recurrence: what a position is worth, by what its moves lead to.

use itertools::Itertools;
use lastone_lang::expr::build::replaced;
use lastone_lang::expr::{Clause, Expr, Op};
use lastone_lang::plan::new_number;
use lastone_lang::program::{Ending, MoveRule, Verdict};

use super::answer::Store;
use super::moves::{Arrival, Parts};
use super::translate::Translator;
use super::{EntryKind, Model};

impl Model {
    /// Tests each ending, and where one holds does the `action` with what the position is then worth.
    pub(super) fn each_ending(&self, own: &mut Translator, worth: EntryKind, action: &dyn Fn(&str) -> String) {
        for ending in &self.program.endings {
            let condition = own.condition(&ending.condition);
            let outer = own.code.open(format!("if {condition}"));
            own.code.lines(action(worth_at(ending, worth)));
            own.code.close(outer);
            own.known.assume(&ending.condition, false);
        }
    }

    /// The test that every move of a game of scores starts with. Where it fails, the lead is 0.
    pub(super) fn shared_guard(&self) -> Option<&Expr> {
        let first = self.program.moves.first()?.clauses.first()?;
        let is_shared = self.program.moves.iter().all(|rule| rule.clauses.first() == Some(first));
        let Clause::If(guard) = first else { return None };
        (is_shared && self.worth() == EntryKind::Lead).then_some(guard)
    }

    /// Goes through the moves, and returns what they make the position worth. That must be used in the next line.
    ///
    /// If it `is_guarded`, the [shared guard](Self::shared_guard) is known to hold.
    pub(super) fn weigh_moves(&self, own: &mut Translator, store: &Store, is_guarded: bool) -> String {
        let unguarded =
            |rule: &MoveRule| MoveRule { clauses: rule.clauses[usize::from(is_guarded)..].to_vec(), ..rule.clone() };
        let rules = self.program.moves.iter().map(unguarded).collect_vec();
        match store.worth().unwrap_or(self.worth()) {
            EntryKind::Wins => self.any_win(own, store, &rules),
            EntryKind::Outcome => self.best_outcome(own, store, &rules),
            EntryKind::Lead => self.best_lead(own, store, &rules),
            EntryKind::Grundy => self.least_unreached(own, store, &rules),
        }
    }

    /// Writes `head`, and below it what `visit` does with each move.
    fn gather(
        &self,
        own: &mut Translator,
        head: &str,
        rules: &[MoveRule],
        visit: &mut dyn FnMut(&mut Translator, &Arrival),
    ) {
        let outer = own.code.open(head);
        rules.iter().for_each(|rule| own.each_move(&self.program, rule, &mut |own, arrival| visit(own, arrival)));
        own.code.close(outer);
    }

    /// A test that there is no move, in misère play. Where no formula says so, it is a flag that each move clears.
    fn is_stuck(&self, own: &mut Translator, rules: &[MoveRule]) -> (String, &'static str) {
        if !self.program.misere {
            return ("false".to_owned(), "");
        }
        let tests: Option<Vec<Expr>> = rules.iter().map(|rule| own.test_for_a_move(&self.program, rule)).collect();
        if let Some(any) = tests.and_then(|tests| tests.into_iter().reduce(|a, b| Expr::binary(Op::Or, a, b))) {
            return (format!("!{}", own.condition(&any)), "");
        }
        own.code.lines("let is_stuck = true");
        ("is_stuck".to_owned(), "is_stuck = false")
    }

    fn any_win(&self, own: &mut Translator, store: &Store, rules: &[MoveRule]) -> String {
        let (is_stuck, moved) = self.is_stuck(own, rules);
        self.gather(own, "gather win = any", rules, &mut |own, arrival| {
            let after = self.worth_of(own, store, &arrival.after);
            own.code.lines(format!("{moved}\nyield(!{after})"));
        });
        if self.program.misere { format!("{is_stuck} || win") } else { "win".to_owned() }
    }

    fn best_outcome(&self, own: &mut Translator, store: &Store, rules: &[MoveRule]) -> String {
        let (is_stuck, moved) = self.is_stuck(own, rules);
        own.code.lines("let best = -1");
        for rule in rules {
            own.each_move(&self.program, rule, &mut |own, arrival| {
                let after = self.worth_of(own, store, &arrival.after);
                own.code.lines(format!("{moved}\nif best < 1\n  best = max(best, -{after})"));
            });
        }
        format!("{is_stuck} ? 1 : best")
    }

    fn best_lead(&self, own: &mut Translator, store: &Store, rules: &[MoveRule]) -> String {
        let outer = own.code.depth();
        self.gather(own, "gather best = best", rules, &mut |own, arrival| {
            self.with_worth(own, store, &arrival.after, &|lead| format!("yield({} - {lead})", arrival.gain));
            if let Some(guard) = self.guard_of_the_next().filter(|_| self.keeps_best) {
                let (can_move, next) = (own.condition(&guard), self.worth_of(own, store, &arrival.after));
                own.code.remark("All other moves are those of the next position.");
                own.code.lines(format!("if {can_move}\n  yield({next})"));
            }
        });
        own.code.close(outer);
        "best".to_owned()
    }

    /// The test that the position after the one move has a move too.
    fn guard_of_the_next(&self) -> Option<Expr> {
        let old = Expr::Name(self.program.variables[0].name.clone());
        let next = new_number(&self.program, &self.program.moves[0], 0)?;
        replaced(self.shared_guard()?, &|part| (*part == old).then(|| next.clone())).ok()
    }

    fn least_unreached(&self, own: &mut Translator, store: &Store, rules: &[MoveRule]) -> String {
        self.gather(own, "gather reached = list", rules, &mut |own, arrival| {
            if arrival.parts.is_none() {
                return self.with_worth(own, store, &arrival.after, &|value| format!("yield({value})"));
            }
            let value = self.value_left(own, store, arrival, true);
            own.code.lines(format!("yield({value})"));
        });
        "mex(reached)".to_owned()
    }

    /// Does the `action` with the worth of a position, or puts one that a search has not met among the `pending`.
    fn with_worth(&self, own: &mut Translator, store: &Store, position: &[String], action: &dyn Fn(&str) -> String) {
        let Store::Search(_) = store else {
            let worth = self.worth_of(own, store, position);
            return own.code.lines(action(&worth));
        };
        let memo = self.table_name();
        own.code.lines(format!("keep after = {}", self.key(position)));
        let outer = own.code.open(format!("if has({memo}, after)"));
        own.code.lines(action(&format!("{memo}[after]")));
        own.code.close(outer);
        own.code.lines("else\n  push(pending, after)");
    }

    /// The xor of the Grundy values of what a move leaves. Unless `may_wait`, they are all known.
    pub(super) fn value_left(&self, own: &mut Translator, store: &Store, arrival: &Arrival, may_wait: bool) -> String {
        let may_wait = may_wait && matches!(store, Store::Search(_));
        let mut value_of = |part: &String| format!("int({})", self.worth_of(own, store, &arrival.with(part)));
        let parts = match &arrival.parts {
            None if !may_wait => return value_of(&arrival.after[0]),
            Some(Parts::Few(parts)) if !may_wait => {
                return format!("(0{})", parts.iter().map(|part| format!(" ^ {}", value_of(part))).join(""));
            }
            Some(Parts::Equal { part, is_odd, .. }) if !may_wait => {
                return format!("({is_odd} ? {} : 0)", value_of(part));
            }
            None => format!("[{}]", arrival.after[0]),
            Some(Parts::Few(parts)) => format!("[{}]", parts.join(", ")),
            Some(Parts::Equal { all, .. } | Parts::Listed(all)) => all.clone(),
        };
        own.code.lines("let together = 0");
        let outer = match &arrival.parts {
            Some(Parts::Equal { part, is_odd, .. }) => {
                let outer = own.code.open(format!("if {is_odd}"));
                own.code.lines(format!("keep part = {part}"));
                outer
            }
            _ => own.code.open(format!("for part in {parts}")),
        };
        if may_wait {
            self.with_worth(own, store, &arrival.with("part"), &|worth| format!("together ^= {worth}"));
        } else {
            let worth = self.worth_of(own, store, &arrival.with("part"));
            own.code.lines(format!("together ^= int({worth})"));
        }
        own.code.close(outer);
        "together".to_owned()
    }
}

pub(super) fn worth_at(ending: &Ending, worth: EntryKind) -> &'static str {
    match (ending.verdict, worth) {
        (Verdict::Win, EntryKind::Wins) => "true",
        (_, EntryKind::Wins) => "false",
        (Verdict::Win, _) => "1",
        (Verdict::Lose, _) => "-1",
        (Verdict::Tie, _) => "0",
    }
}
