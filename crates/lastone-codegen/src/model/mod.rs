//! Writes a table or a search for any game, once it is put as a program, by its [`Plan`].
//!
//! | File | Job |
//! |---|---|
//! | `lower` | the models of one-line rules |
//! | `translate`, `moves` | its expressions and its moves as pseudocode |
//! | `table`, `search` | the two ways to work out what positions are worth |
//! | `start` | the parameters of the function, and the start that they give |
//! | `answer` | the function that reads the answer from either, or from a formula |
//! | `formula` | a formula of the inputs |
//! | `fallback` | a search for the inputs that a formula does not cover |
//! | `cost` | what a table takes |

mod answer;
mod cost;
mod fallback;
mod formula;
mod lower;
mod moves;
mod search;
mod start;
mod table;

mod translate;

use answer::Store;
pub(crate) use cost::{FARTHEST, SMALLEST_TAKE, room_for};
use itertools::Itertools;
use lastone_base::advice::Setting;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_lang::expr::{Expr, Function, Name, Role, Sort};
use lastone_lang::plan::{Axis, Grid, Known, Plan, Spread};
use lastone_lang::program::{MoveRule, Program, Verdict};
use translate::Prepared;
pub(crate) use translate::{Translator, written};

use crate::options::Returns;
use crate::pseudocode::Draft;

/// A game as a program, and how the function takes its positions.
#[derive(Clone, Default)]
pub(crate) struct Model {
    pub program: Program,
    /// The moves of the first turn, if they are unlike those of the program.
    pub opening: Option<Vec<MoveRule>>,
    /// The table, where one-line rules show it without a proof.
    axes: Option<Vec<Axis>>,
    /// The largest amount, if a table can forget the heaps that lie further back.
    reach: Option<u64>,
    /// Whether it is of one-line rules, whose first variable `n` is the heap that a move takes from.
    is_of_one_heap: bool,
    /// Whether play is known to end, as under all one-line rules.
    always_ends: bool,
    /// Whether it is of heaps under one-line rules.
    is_of_rules: bool,
    /// Whether each entry of a table has the moves of the one before it, and so goes on from its best.
    keeps_best: bool,
    /// Whether the function takes a list of heaps for each variable.
    pub is_many: bool,
    /// Whether the function takes what one-line rules call heaps, which are unsigned in Rust.
    pub takes_heaps: bool,
    /// Whether heaps add by Ferguson's rule, which the program's Grundy values know nothing of.
    pub is_tame_misere: bool,
    /// The largest number that the function accepts.
    pub limit: Option<u64>,
    /// Whether the table is made once and handed to the function, for a program that answers many positions.
    pub shares_table: bool,
    /// The inputs that a formula in the same file answers instead.
    formula_scope: Option<Expr>,
}

/// What a table or a memo holds of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryKind {
    Wins,
    /// 1 for a win, -1 for a loss and 0 for a tie.
    Outcome,
    Lead,
    Grundy,
}

impl Model {
    pub(crate) fn of_program(program: &Program) -> Result<Self> {
        if program.has_heaps_with_lists() {
            return Err(Error::unsupported("there is no code for a `heap` that holds a list or a bag")
                .with_help("keep a small set as the bits of a number, or write one heap with `state`"));
        } else if program.is_heap && program.misere {
            return lower::as_bag(program);
        }
        Ok(Self { program: program.clone(), is_many: program.is_heap, ..Self::default() })
    }

    pub(crate) fn with_many(self, is_many: bool) -> Self {
        Self { is_many, ..self }
    }

    /// Writes the function, with the table or search of `method`.
    pub(crate) fn write(&self, code: &mut Draft, method: Method, returns: Returns) -> Result<()> {
        if method != Method::Search && self.write_table(code, method, returns)? {
            return Ok(());
        } else if method == Method::Rolling {
            return Err(cost::no_window());
        } else if method == Method::Table {
            return Err(Error::unsupported("lastone cannot prove that a table holds every position of this game")
                .with_remedy("use {}", [Setting::Method(Method::Search)]));
        }
        self.limit.into_iter().try_for_each(|limit| self.require_room(code, limit))?;
        let plan = Plan::of(&self.program, Known::default());
        let has_ties = self.program.endings.iter().any(|ending| ending.verdict == Verdict::Tie);
        let may_repeat = !self.always_ends && !plan.never_repeats();
        let worth = match self.worth() {
            EntryKind::Wins if has_ties || may_repeat => EntryKind::Outcome,
            worth => worth,
        };
        self.describe_search(code, worth);
        self.write_search(&mut self.translator(code, plan.known), worth, may_repeat);
        self.answer(&mut self.translator(code, Known::default()), &Store::Memo(worth), returns)
    }

    /// Writes a table, if one is proved to hold every position and its entries to be safe to work out.
    fn write_table(&self, code: &mut Draft, method: Method, returns: Returns) -> Result<bool> {
        let program = &self.program;
        let reaches_few = || Plan::from_anywhere(program, Known::default()).spread() == Spread::Few;
        let is_sparse = method == Method::Auto && self.axes.is_none() && reaches_few();
        if is_sparse || program.endings.iter().any(|ending| ending.verdict == Verdict::Tie) {
            return Ok(false);
        }
        let steers = |given: &&Name| {
            program.moves.iter().any(|rule| {
                MoveRule { gain: None, ..rule.clone() }.exprs().any(|expr| expr.names(&|name| name == *given))
            })
        };
        let with_floors = |floors: &[(&Name, u64)]| self.with_table(code, method, returns, floors);
        let mut best = with_floors(&[])?;
        let mut floors = program.givens.iter().filter(steers).map(|given| (given, 1)).collect_vec();
        if best.is_none() && !floors.is_empty() {
            best = with_floors(&floors)?;
            // Each given keeps only the floor that the table needs, so that a flag may be 0.
            for index in (0..floors.len()).rev() {
                if best.is_none() {
                    break;
                }
                let (mut free, mut from_zero) = (floors.clone(), floors.clone());
                free.remove(index);
                from_zero[index].1 = 0;
                for lower in [free, from_zero] {
                    if let Some(draft) = with_floors(&lower)? {
                        best = Some(draft);
                        floors = lower;
                        break;
                    }
                }
            }
        }
        let Some(draft) = best else { return Ok(false) };
        *code = draft;
        Ok(true)
    }

    /// `code` with a table, if there is one for givens that are at least their `floors`.
    fn with_table(
        &self,
        code: &Draft,
        method: Method,
        returns: Returns,
        floors: &[(&Name, u64)],
    ) -> Result<Option<Draft>> {
        let program = &self.program;
        let mut known = Known::default();
        floors.iter().for_each(|(given, floor)| known.assume_floor(given, *floor));
        // What an opening leaves need not keep to the bounds of the start.
        let plan = if self.opening.is_some() { Plan::from_anywhere(program, known) } else { Plan::of(program, known) };
        let shown = self.axes.clone().map(|axes| plan.grid_over(axes));
        let Some(grid) = shown.or_else(|| plan.grid()) else { return Ok(None) };
        let window = if method == Method::Rolling { Some(self.reach.ok_or_else(cost::no_window)? + 1) } else { None };
        let table = Grid { window, ..grid };
        let mut draft = code.clone();
        let mut model = Self { shares_table: self.shares_table && self.can_share(&table), ..self.clone() };
        let mut filler = model.with_running_best(&table);
        model.limit = filler.describe_table(&mut draft, &table)?;
        filler.limit = model.limit;
        let mut translator = model.translator(&mut draft, table.known.clone());
        filler.fill(&mut translator, &table, floors);
        // A table also works out positions that play never reaches.
        if translator.may_fail && self.axes.is_none() {
            return Ok(None);
        }
        model.answer(&mut model.translator(&mut draft, Known::default()), &Store::Table(table), returns)?;
        Ok(Some(draft))
    }

    /// Whether one table serves all positions up to its size.
    fn can_share(&self, table: &Grid) -> bool {
        let is_of_inputs = |axis: &Axis| self.program.variables[axis.variable].start.is_none();
        self.program.givens.is_empty()
            && table.window.is_none()
            && matches!(&table.axes[..], [only] if is_of_inputs(only))
    }

    fn worth(&self) -> EntryKind {
        match &self.program {
            program if program.is_heap => EntryKind::Grundy,
            program if program.has_gain() => EntryKind::Lead,
            _ => EntryKind::Wins,
        }
    }

    fn all_rules(&self) -> impl Iterator<Item = &MoveRule> {
        self.program.moves.iter().chain(self.opening.iter().flatten())
    }

    /// Whether `test` holds for some part of a move or an ending.
    fn mentions(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        let conditions = self.program.endings.iter().map(|ending| &ending.condition);
        self.all_rules().flat_map(MoveRule::exprs).chain(conditions).any(|expr| expr.any(test))
    }

    /// The given lists whose slices are summed.
    fn summed(&self) -> impl Iterator<Item = &Name> {
        self.program.givens.iter().filter(|given| {
            let is_slice =
                |list: &Expr| matches!(list, Expr::Call(Function::Slice, of) if of[0] == Expr::Name((*given).clone()));
            self.mentions(&|part| matches!(part, Expr::Call(Function::Sum, list) if is_slice(&list[0])))
        })
    }

    fn translator<'a>(&self, code: &'a mut Draft, known: Known) -> Translator<'a> {
        let sums = |given: &Name| (Prepared::Sums(Expr::Name(given.clone())), format!("sums_of_{}", given.text));
        Translator { known, prepared: self.summed().map(sums).collect(), ..Translator::new(code) }
    }

    fn prepare_sums(&self, code: &mut Draft) {
        self.summed()
            .for_each(|given| code.lines(format!("let sums_of_{} = prefix_sums({})", given.text, written(given))));
    }

    /// The variables, and then the player if the program asks for it.
    fn state(&self) -> Vec<Name> {
        let player = self.program.uses_player().then(|| Name::new("player", Role::Player, Sort::Number));
        self.program.variables.iter().map(|variable| variable.name.clone()).chain(player).collect()
    }

    fn current(&self) -> Vec<String> {
        self.state().iter().map(written).collect()
    }
}

pub(crate) const FERGUSON: &str =
    "In misere play the heaps lose when their Grundy values xor to 0, or to 1 if no value is above 1 (Ferguson).";
