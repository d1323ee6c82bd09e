//! Writes the parameters of the function that the user calls, and works out the start from them.

use itertools::Itertools;
use lastone_lang::expr::{Expr, Function, Name, Role, Sort};
use lastone_lang::plan::top_of;

use super::answer::Store;
use super::recursion::Memory;
use super::translate::{Translator, declared, written};
use super::{EntryKind, Model};

impl Model {
    /// The name of a parameter that holds this variable for every heap.
    fn of_all_heaps(&self, variable: &Name) -> String {
        if self.is_of_one_heap { "heaps".to_owned() } else { written(variable) }
    }

    pub(super) fn parameters(&self, store: &Store) -> String {
        let input = |name: &Name| {
            let kind = if self.takes_heaps { "heap" } else { "int" };
            match (self.is_many, name.is_list()) {
                (true, _) => format!("{}: [{kind}]", self.of_all_heaps(name)),
                (false, true) => format!("{}: [{kind}]", written(name)),
                (false, false) => format!("{}: {kind}", written(name)),
            }
        };
        let table = match store {
            Store::Table(grid) if self.shares_table => {
                Some(format!("{}: {}", self.table_name(), self.table_type(grid)))
            }
            _ => None,
        };
        table.into_iter().chain(self.program.givens.iter().map(declared)).chain(self.inputs().map(input)).join(", ")
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Name> {
        self.program.variables.iter().filter(|variable| variable.start.is_none()).map(|variable| &variable.name)
    }

    /// Declares the variables of the start, or of heap `index`, within a loop over the heaps if there are many.
    pub(super) fn enter_start(&self, own: &mut Translator, limit: Option<u64>) {
        if let Some(first) = self.inputs().next().filter(|_| self.is_many) {
            own.code.open(format!("for index in 0..len({}) - 1", self.of_all_heaps(first)));
            self.inputs()
                .for_each(|name| own.code.lines(format!("let {} = {}[index]", written(name), self.of_all_heaps(name))));
        }
        for name in self.inputs() {
            let text = written(name);
            match limit {
                Some(limit) if !name.is_list() => own.code.refuse_above(&text, limit),
                _ => {}
            }
            if self.takes_heaps {
                own.code.lines(format!("signed {text}"));
            }
        }
        own.code.sort_bags(self.inputs());
        for (name, start) in
            self.program.variables.iter().filter_map(|variable| Some((&variable.name, variable.start.as_ref()?)))
        {
            let (value, is_sorted) =
                (own.value(start), matches!(start, Expr::Call(Function::Range | Function::Indices, _)));
            own.code.lines(format!(
                "keep {} = {}",
                written(name),
                if name.sort == Sort::Bag && !is_sorted { format!("sorted({value})") } else { value }
            ));
            if matches!(name.role, Role::State(_)) && self.limits.is_none() {
                refuse_negative_start(own, name, start);
            }
        }
        own.code.lines("alias $player = 1");
    }

    /// Makes the worth of the start ready to be read, and leaves the variables of a lone position in sight.
    pub(super) fn work_out(&self, own: &mut Translator, store: &Store) {
        let outer = own.code.depth();
        own.code.sort_bags(&self.program.givens);
        self.prepare_sums(own.code);
        if self.is_many {
            for (one, other) in self.inputs().map(written).tuple_windows() {
                own.code.lines(format!(
                    "if len({one}) != len({other})\n  fail \"each list needs an entry for every heap\""
                ));
            }
        }
        match store {
            Store::Formula if self.is_many => {}
            Store::Formula => self.enter_start(own, self.limit),
            Store::Recursion(recursion) => {
                match recursion.memory {
                    Memory::Passed => own.code.lines(format!("let memo: {}", self.memo_type(recursion))),
                    Memory::Nested => self.define(own, recursion),
                    Memory::Cached => {}
                }
                if !self.is_many {
                    self.enter_start(own, self.limit);
                }
            }
            Store::Search(worth) => {
                own.code.lines(format!("let starts: stack<{}>", self.key_type()));
                self.enter_start(own, self.limit);
                let start = self.key(&self.current());
                own.code.lines(format!("push(starts, {start})"));
                own.code.close(outer);
                if *worth != EntryKind::Outcome {
                    let memo = self.search_from(if self.is_many { "starts" } else { &start });
                    own.code.lines(format!("let {} = {memo}", self.table_name()));
                }
            }
            Store::Table(_) if self.shares_table && self.is_many => {}
            Store::Table(_) if self.shares_table => self.enter_start(own, None),
            Store::Table(grid) => {
                let tops =
                    self.sizing(grid).into_iter().map(|name| (written(name), written(&top_of(name)))).collect_vec();
                if self.is_many {
                    tops.iter().for_each(|(_, top)| own.code.lines(format!("let {top} = 0")));
                }
                self.enter_start(own, None);
                for (name, top) in &tops {
                    own.code.lines(if self.is_many {
                        format!("{top} = max({top}, {name})")
                    } else {
                        format!("alias {top} = {name}")
                    });
                }
                own.code.close(outer);
                self.fill(own, grid);
            }
        }
    }
}

/// Stops the code if the variable `name` is negative, unless its `start` rules that out.
fn refuse_negative_start(own: &mut Translator, name: &Name, start: &Expr) {
    let is_negative = match name.is_list() {
        true if own.known.floor(start).is_none() => format!("any_negative({})", written(name)),
        false if !own.known.at_least(start, 0) => format!("{} < 0", written(name)),
        _ => return,
    };
    own.code.lines(format!("if {is_negative}\n  fail \"the state starts with a negative number\""));
}
