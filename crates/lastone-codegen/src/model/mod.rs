//! Writes a table, a recursion or a search for any game, once it is put as a program, by its [`Plan`].
//!
//! | File | Job |
//! |---|---|
//! | `lower` | the models of one-line rules |
//! | `translate`, `lists`, `moves` | its expressions and its moves as pseudocode |
//! | `weigh` | what a position is worth, by what its moves lead to |
//! | `table`, `recursion`, `search` | the three ways to go through the positions |
//! | `sums` | the prefix sums of given lists |
//! | `mask` | a bag as the bits of a number |
//! | `start` | the parameters of the function, and the start that they give |
//! | `answer` | the function that reads the answer from either, or from a formula |
//! | `formula` | a formula of the inputs |
//! | `fallback` | a search for the inputs that a formula does not cover |
//! | `cost`, `sizes` | what the code takes, and how large its numbers grow |

mod answer;
mod cost;
mod fallback;
mod formula;
mod lists;
mod lower;
mod mask;
mod moves;
mod recursion;
mod search;
mod sizes;
mod start;
mod sums;
mod table;
mod translate;
mod weigh;

use answer::Store;
pub(crate) use cost::{FARTHEST, SMALLEST_TAKE, room_for};
use itertools::Itertools;
use lastone_base::advice::Setting;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_base::natural::clamped;
use lastone_lang::expr::{Clause, Expr, Name, Role, Sort};
use lastone_lang::plan::{Axis, Grid, Known, Mask, Plan, Ranges, Spread, top_of};
use lastone_lang::program::{Ending, MoveRule, Program, Verdict};
use translate::Prepared;
pub(crate) use translate::{Translator, written};

use crate::options::{CodeOptions, Returns};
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
    /// Whether a recursion was asked for, however deep it goes.
    pub must_recurse: bool,
    /// What the inputs are known to lie within, if the code need answer no others.
    pub limits: Option<Ranges>,
    /// What holds of the givens.
    known: Known,
    /// The least that a table needs some givens to be.
    floors: Vec<(Name, u64)>,
    /// The bag that the program now has as the bits of a number.
    mask: Option<Mask>,
    /// The conditions of `score`, which the program now has as moves.
    scored_endings: Vec<Expr>,
    /// The endings that are tested only at the start. The program no longer has them.
    first_endings: Vec<Ending>,
    /// The inputs that a formula in the same file answers instead.
    formula_scope: Option<Expr>,
}

/// What a table or a memo holds of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    Wins,
    /// 1 for a win, -1 for a loss and 0 for a tie.
    Outcome,
    Lead,
    Grundy,
}

impl Model {
    pub(crate) fn of_program(program: &Program) -> Result<Self> {
        if program.is_heap && program.variables.iter().any(|own| own.name.is_list() && own.start.is_none()) {
            return Err(Error::unsupported("there is no code for a `heap` whose list or bag has no start value")
                .with_help("give it one, as in `heap n, used{} = []`"));
        } else if program.is_heap && program.misere {
            return lower::as_bag(program);
        }
        let scored_endings = program.scores.iter().map(|score| score.condition.clone()).collect();
        Ok(Self { program: lower::in_turns(program)?, is_many: program.is_heap, scored_endings, ..Self::default() })
    }

    /// Takes on what the `options` say of loops.
    pub(crate) fn follow(&mut self, options: &CodeOptions) {
        self.limit = options.to.as_ref().map(|to| clamped(&to.0));
        self.shares_table = options.has_cases;
        self.must_recurse = options.is_memo;
        self.follow_limits(options);
    }

    pub(crate) fn follow_limits(&mut self, options: &CodeOptions) {
        let Some(limits) = &options.limits else { return };
        self.limits = Some(limits.ranges.clone());
        self.known = limits.known(&self.program.givens);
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
        if (method == Method::Auto || self.must_recurse) && self.write_recursion(code, returns)? {
            return Ok(());
        }
        let plan = Plan::of(&self.program, self.known.clone());
        let has_ties = self.program.endings.iter().any(|ending| ending.verdict == Verdict::Tie);
        let may_repeat = !self.always_ends && !plan.never_repeats();
        let worth = match self.worth() {
            EntryKind::Wins if has_ties || may_repeat => EntryKind::Outcome,
            worth => worth,
        };
        self.describe_search(code, worth);
        if self.limits.is_some() {
            self.note_sizes_of_a_search(code, &plan);
        }
        self.write_search(&mut self.translator(code, plan.known), worth, may_repeat);
        self.answer(&mut self.translator(code, self.known.clone()), &Store::Search(worth), returns)
    }

    /// Writes a table, if one is proved to hold every position and its entries to be safe to work out.
    fn write_table(&self, code: &mut Draft, method: Method, returns: Returns) -> Result<bool> {
        let program = &self.program;
        let reaches_few = || Plan::from_anywhere(program, Known::default()).spread() == Spread::Few;
        let is_sparse = method == Method::Auto && self.axes.is_none() && reaches_few();
        let is_signed = program.variables.iter().any(|variable| variable.is_signed);
        let has_ties = program.endings.iter().any(|ending| ending.verdict == Verdict::Tie);
        // No index into a row is proved to be safe.
        if is_sparse || is_signed || has_ties || program.has_lists_of_lists() {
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
        let mut known = self.known.clone();
        floors.iter().for_each(|(given, floor)| known.assume_floor(given, *floor));
        // What an opening leaves need not keep to the bounds of the start.
        let plan = if self.opening.is_some() { Plan::from_anywhere(program, known) } else { Plan::of(program, known) };
        let shown = self.axes.clone().map(|axes| plan.grid_over(axes));
        let Some(grid) = shown.or_else(|| plan.grid()) else { return Ok(None) };
        let whole = Grid { window: None, ..grid.clone() };
        let fits = |grid: &Grid| self.fits_in_memory(code, grid);
        let chosen = match method {
            Method::Rolling => Some(self.windowed(grid).ok_or_else(cost::no_window)?),
            Method::Auto if !fits(&whole) => self.windowed(grid).filter(fits),
            _ => Some(whole),
        };
        let Some(grid) = chosen else { return Ok(None) };
        let mut draft = code.clone();
        let floors = floors.iter().map(|&(given, floor)| (given.clone(), floor)).collect();
        let mut model = Self { shares_table: self.shares_table && self.can_share(&grid), floors, ..self.clone() };
        model.limit = model.describe_table(&mut draft, &grid)?;
        model.note_sizes_of(&mut draft, &grid);
        let own = &mut model.translator(&mut draft, self.known.clone());
        if model.shares_table {
            model.write_filler(own, &grid);
        }
        model.answer(own, &Store::Table(grid), returns)?;
        // A table also works out positions that play never reaches.
        let is_safe = !own.table_may_fail || self.axes.is_some() || model.shares_table && self.may_start_anywhere();
        Ok(is_safe.then_some(draft))
    }

    /// Whether a judge may ask for every value of the one number, but for an empty heap that has no move.
    fn may_start_anywhere(&self) -> bool {
        let (Some(limits), [only]) = (&self.limits, &self.program.variables[..]) else { return false };
        let needs_a_stone = |rule: &MoveRule| match rule.clauses.first() {
            Some(Clause::If(test)) => {
                let is_plain = !test.any(&|part| matches!(part, Expr::Call(..))) && test.operators() == 1;
                is_plain && Known::default().given(test, true).at_least(&Expr::Name(only.name.clone()), 1)
            }
            _ => false,
        };
        let skips_zero = self.program.endings.is_empty() && self.program.moves.iter().all(needs_a_stone);
        self.program.requirements.is_empty() && limits.get(&only.name.text).low <= f64::from(u8::from(skips_zero))
    }

    /// `grid` with only the values of its outermost axis that are still needed, if they are few.
    fn windowed(&self, mut grid: Grid) -> Option<Grid> {
        let keeps_best = grid.running_best.is_some() && self.opening.is_none();
        let window = if keeps_best { Some(2) } else { self.reach.map(|reach| reach + 1).or(grid.window) };
        // The window ends on the start, and so holds no other heap.
        let outermost = &mut grid.axes[0];
        let variable = &self.program.variables[outermost.variable];
        let is_given = |name: &Name| matches!(name.role, Role::Given(_));
        let start = variable.start.clone().filter(|start| start.depends_only_on(&is_given));
        let last = if outermost.rises { &mut outermost.low } else { &mut outermost.high };
        *last = start.unwrap_or_else(|| Expr::Name(top_of(&variable.name)));
        (!self.is_many && window.is_some()).then_some(Grid { window, ..grid })
    }

    /// Whether one table serves all positions up to its size.
    fn can_share(&self, table: &Grid) -> bool {
        let is_of_inputs = |axis: &Axis| self.program.variables[axis.variable].start.is_none();
        self.program.givens.is_empty()
            && self.inputs().count() == 1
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

    fn translator<'a>(&self, code: &'a mut Draft, known: Known) -> Translator<'a> {
        let prepared = self.summed().into_iter().map(|(list, name)| (Prepared::Sums(list), name)).collect();
        Translator { known, prepared, ..Translator::new(code) }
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
