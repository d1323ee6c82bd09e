//! Writes the loops that fill a table, from the end of the game back to its start.

use itertools::Itertools;
use lastone_lang::expr::build::by;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Expr, Name, Op, Role, Sort};
use lastone_lang::plan::{Axis, Grid, top_of};

use super::answer::Store;
use super::translate::{Prepared, Translator, declared, written};
use super::{EntryKind, Model};

impl Model {
    pub(super) fn table_name(&self) -> &'static str {
        match self.worth() {
            EntryKind::Wins | EntryKind::Outcome => "wins",
            EntryKind::Lead => "leads",
            EntryKind::Grundy => "values",
        }
    }

    pub(super) fn table_type(&self, grid: &Grid) -> String {
        let entry = if self.worth() == EntryKind::Wins { "[bool]" } else { "[int]" };
        if grid.axes.len() == 1 { entry.to_owned() } else { format!("[{entry}]") }
    }

    /// The variables whose start decides the size of the table.
    pub(super) fn sizing(&self, grid: &Grid) -> Vec<&Name> {
        let names = self.program.variables.iter().map(|variable| &variable.name);
        names
            .filter(|name| {
                grid.axes
                    .iter()
                    .any(|axis| [&axis.low, &axis.high].iter().any(|end| end.names(&|own| *own == top_of(name))))
            })
            .collect()
    }

    /// The entry for a position. All axes but the first share one index, and the player is part of the last index.
    pub(super) fn entry(&self, own: &mut Translator, grid: &Grid, position: &[String]) -> String {
        let first = &position[grid.axes[0].variable];
        let mut indices = vec![grid.window.map_or(first.clone(), |window| format!("({first}) % {window}"))];
        let join = |outer: String, axis: &Axis| {
            format!("({outer}) * ({} + 1) + {}", own.value(&axis.high), position[axis.variable])
        };
        indices
            .extend(grid.axes.get(1).map(|second| grid.axes[2..].iter().fold(position[second.variable].clone(), join)));
        if let Some((last, player)) = indices.last_mut().zip(position.get(self.program.variables.len())) {
            *last = format!("2 * ({last}) + ({player}) % 2");
        }
        format!("{}[{}]", self.table_name(), indices.join("]["))
    }

    /// The game that the table is filled by, which has fewer moves if it keeps a running best.
    fn with_running_best(&self, grid: &Grid) -> Self {
        match grid.running_best.clone().filter(|_| self.opening.is_none()) {
            Some(program) => Self { program, keeps_best: true, ..self.clone() },
            None => self.clone(),
        }
    }

    /// Writes `fill_table`, for a program that asks one table about many positions.
    pub(super) fn write_filler(&self, own: &mut Translator, grid: &Grid) {
        let tops = self.sizing(grid).into_iter().map(top_of).collect_vec();
        let parameters = self.program.givens.iter().chain(&tops).map(declared).join(", ");
        let outer = own.code.open(format!("fn fill_table({parameters}) -> {}", self.table_type(grid)));
        own.code.sort_bags(&self.program.givens);
        self.prepare_sums(own.code);
        self.fill(own, grid);
        own.code.lines(format!("return {}", self.table_name()));
        own.code.close(outer);
    }

    /// Declares the table and fills it. The givens and the tops are in sight.
    pub(super) fn fill(&self, own: &mut Translator, grid: &Grid) {
        let filler = self.with_running_best(grid);
        let prepared = own.prepared.len();
        let may_fail = std::mem::take(&mut own.may_fail);
        own.scoped(|own| {
            own.known = grid.known.clone();
            filler.refuse_outside_the_table(own, grid);
            filler.prepare_members(own, grid);
            filler.declare_table(own, grid);
            filler.fill_entries(own, grid);
        });
        own.prepared.truncate(prepared);
        own.table_may_fail = std::mem::replace(&mut own.may_fail, may_fail);
    }

    fn refuse_outside_the_table(&self, own: &mut Translator, grid: &Grid) {
        for (given, floor) in &self.floors {
            let (name, text) = (written(given), &given.text);
            let is_small = if given.is_list() {
                format!("len({name}) > 0 && least({name}) < {floor}")
            } else {
                format!("{name} < {floor}")
            };
            own.code.lines(format!("if {is_small}\n  fail \"{text} must be at least {floor}\""));
        }
        if let Some(limit) = self.limit {
            self.sizing(grid).into_iter().for_each(|name| own.code.refuse_above(&written(&top_of(name)), limit));
        }
    }

    fn declare_table(&self, own: &mut Translator, grid: &Grid) {
        let mut size = |axis: &Axis| format!("({} + 1)", own.value(&axis.high));
        let mut sizes = vec![grid.window.map_or_else(|| size(&grid.axes[0]), |window| window.to_string())];
        sizes.extend((grid.axes.len() > 1).then(|| grid.axes[1..].iter().map(size).join(" * ")));
        let sides = if self.program.uses_player() { " * 2" } else { "" };
        let maker = if self.worth() == EntryKind::Wins { "bools" } else { "ints" };
        own.code.lines(format!("let {} = {maker}({}{sides})", self.table_name(), sizes.join(", ")));
    }

    fn fill_entries(&self, own: &mut Translator, grid: &Grid) {
        for (place, axis) in grid.axes.iter().enumerate() {
            let variable = &self.program.variables[axis.variable].name;
            let is_last = place + 1 == grid.axes.len();
            let (low, high) =
                if is_last { self.ends_with_moves(own, grid, axis) } else { (axis.low.clone(), axis.high.clone()) };
            let (first, last) = (own.value(&low), own.value(&high));
            let range = if axis.rises { format!("{last} down to {first}") } else { format!("{first}..{last}") };
            let kind = if place == 0 && grid.window.is_some() { "" } else { ": small" };
            own.code.open(format!("for {}{kind} in {range}", written(variable)));
            own.known.assume_at_most(&low, &Expr::Name(variable.clone()));
            own.known.assume_at_most(&Expr::Name(variable.clone()), &high);
        }
        if self.program.uses_player() {
            own.code.open(if grid.starts_with_second { "for $player in 2 down to 1" } else { "for $player in 1..2" });
        }
        self.fill_entry(own, grid);
    }

    /// The ends of the innermost `axis`, less the entries that have no move and so stay 0.
    fn ends_with_moves(&self, own: &Translator, grid: &Grid, axis: &Axis) -> (Expr, Expr) {
        let (low, high) = (axis.low.clone(), axis.high.clone());
        let name = &self.program.variables[axis.variable].name;
        let guard = self.shared_guard().filter(|_| grid.window.is_none() && self.program.endings.is_empty());
        let Some(Expr::Binary(Op::Less, small, large)) = guard else { return (low, high) };
        let is_own = |side: &Expr| matches!(side, Expr::Name(own) if own == name);
        let is_fixed = |side: &Expr| !side.names(&|own| own == name || own.role == Role::Player);
        let (above, below) = (by(Op::Add, small, 1), by(Op::Sub, large, 1));
        // What is known of this variable must not be used to bound its own loop.
        let outer = own.known.without(name);
        if is_own(large) && is_fixed(small) && outer.at_most(&low, &above) {
            (above, high)
        } else if is_own(small) && is_fixed(large) && outer.at_most(&below, &high) {
            (low, below)
        } else {
            (low, high)
        }
    }

    /// Lists once the members of each family that takes long to test.
    fn prepare_members(&self, own: &mut Translator, grid: &Grid) {
        let (top, item) = (&grid.axes[0].high, Name::new("x__", Role::Local, Sort::Number));
        let slow = [
            (Family::Primes, "prime"),
            (Family::PrimePowers, "prime_power"),
            (Family::Squares, "square"),
            (Family::Cubes, "cube"),
            (Family::Triangular, "triangular"),
        ];
        for (family, name) in slow.into_iter().filter(|_| grid.window.is_none()) {
            if self.mentions(&|part| matches!(part, Expr::InFamily(_, own) if *own == family)) {
                let (last, is_member) = (own.value(top), own.membership(&Expr::Name(item.clone()), &family));
                own.code.lines(format!(
                    "let {name} = bools({last} + 1)\nfor $x__ in 1..{last}\n  {name}[$x__] = {is_member}"
                ));
                own.prepared.push((Prepared::Members(family, top.clone()), name.to_owned()));
            }
        }
    }

    fn fill_entry(&self, own: &mut Translator, grid: &Grid) {
        let entry = self.entry(own, grid, &self.current());
        self.each_ending(own, self.worth(), &|worth| format!("{entry} = {worth}\ncontinue"));
        let (guard, outer) = (self.shared_guard(), own.code.depth());
        let test = guard.filter(|guard| !own.known.holds(guard)).map(|guard| own.condition(guard));
        if let Some(test) = &test {
            own.code.open(format!("if {test}"));
        }
        guard.into_iter().for_each(|guard| own.known.assume(guard, true));
        let worth = self.weigh_moves(own, &Store::Table(grid.clone()), guard.is_some());
        own.code.lines(format!("{entry} = {worth}"));
        own.code.close(outer);
        // A window still holds what an earlier position left there.
        if test.is_some() && grid.window.is_some() {
            own.code.lines(format!("else\n  {entry} = 0"));
        }
    }
}
