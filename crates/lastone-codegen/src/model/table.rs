//! Writes the function that fills a table, from the end of the game back to its start.

use itertools::Itertools;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Clause, Expr, Name, Role, Sort};
use lastone_lang::plan::{Axis, Grid, top_of};
use lastone_lang::program::Verdict;

use super::answer::{NO_BEST_YET, Store};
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
        names.filter(|name| grid.axes.iter().any(|axis| axis.high.names(&|own| *own == top_of(name)))).collect()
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
    pub(super) fn with_running_best(&self, grid: &Grid) -> Self {
        match grid.running_best.clone().filter(|_| self.opening.is_none()) {
            Some(program) => Self { program, keeps_best: true, ..self.clone() },
            None => self.clone(),
        }
    }

    /// Writes `fill_table`, which refuses givens below their `floors`.
    pub(super) fn fill(&self, own: &mut Translator, grid: &Grid, floors: &[(&Name, u64)]) {
        let (program, tops) = (&self.program, self.sizing(grid).into_iter().map(top_of).collect_vec());
        let parameters = program.givens.iter().chain(&tops).map(declared).join(", ");
        let outer = own.code.open(format!("fn fill_table({parameters}) -> {}", self.table_type(grid)));
        for (given, floor) in floors {
            let (name, text) = (written(given), &given.text);
            let is_small = if given.is_list() {
                format!("len({name}) > 0 && least({name}) < {floor}")
            } else {
                format!("{name} < {floor}")
            };
            own.code.lines(format!("if {is_small}\n  fail \"{text} must be at least {floor}\""));
            own.code.explain(format!("It takes {text} from {floor} up."));
        }
        if let Some(limit) = self.limit {
            tops.iter().for_each(|top| own.code.refuse_above(&written(top), limit));
        }
        self.prepare_sums(own.code);
        self.prepare_members(own, grid);
        let mut size = |axis: &Axis| format!("({} + 1)", own.value(&axis.high));
        let mut sizes = vec![grid.window.map_or_else(|| size(&grid.axes[0]), |window| window.to_string())];
        sizes.extend((grid.axes.len() > 1).then(|| grid.axes[1..].iter().map(size).join(" * ")));
        let (sides, name) = (if program.uses_player() { " * 2" } else { "" }, self.table_name());
        let maker = if self.worth() == EntryKind::Wins { "bools" } else { "ints" };
        own.code.lines(format!("let {name} = {maker}({}{sides})", sizes.join(", ")));
        if self.keeps_best {
            own.code.remark("Each position has the moves of the one before it, and one more.");
            own.code.lines(NO_BEST_YET);
        }
        own.scoped(|own| {
            for axis in &grid.axes {
                let variable = &program.variables[axis.variable].name;
                let (low, high) = (own.value(&axis.low), own.value(&axis.high));
                let range = if axis.rises { format!("{high} down to {low}") } else { format!("{low}..{high}") };
                own.code.open(format!("for {} in {range}", written(variable)));
                own.known.assume_at_most(&axis.low, &Expr::Name(variable.clone()));
                own.known.assume_at_most(&Expr::Name(variable.clone()), &axis.high);
            }
            if program.uses_player() {
                own.code.open(if grid.starts_with_second {
                    "for $player in 2 down to 1"
                } else {
                    "for $player in 1..2"
                });
            }
            self.fill_entry(own, grid);
        });
        own.code.lines(format!("return {name}"));
        own.code.close(outer);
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
        let program = &self.program;
        let entry = self.entry(own, grid, &self.current());
        for ending in &program.endings {
            let (condition, wins) = (own.condition(&ending.condition), ending.verdict == Verdict::Win);
            own.code.lines(format!("if {condition}\n  {entry} = {wins}\n  continue"));
            own.known.assume(&ending.condition, false);
        }
        if self.worth() != EntryKind::Wins {
            let store = Store::Table(grid.clone());
            let value = self.weigh_moves(own, &store);
            return own.code.lines(format!("{entry} = {value}"));
        }
        own.code.lines("let win = false");
        own.code.lines(if program.misere { "let is_stuck = true" } else { "" });
        for (index, rule) in program.moves.iter().enumerate() {
            own.scoped(|own| {
                if index > 0 && rule.clauses.iter().any(|clause| matches!(clause, Clause::For(..))) {
                    own.code.open("if !win");
                }
                own.each_move(program, rule, &mut |own, arrival| {
                    own.code.lines(if program.misere { "is_stuck = false" } else { "" });
                    let (after, leave) =
                        (self.entry(own, grid, &arrival.after), if arrival.is_in_a_loop { "break" } else { "" });
                    own.code.lines(format!("if !{after}\n  win = true\n  {leave}"));
                });
            });
        }
        own.code.lines(format!("{entry} = win{}", if program.misere { " || is_stuck" } else { "" }));
    }
}
