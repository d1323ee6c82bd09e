//! Places add: the Grundy value of a list is the xor of the values that its parts would have alone.
//!
//! The value of a lone part is the mex over its moves, with each result valued by the law. So a table reaches far past
//! any search, and a period or a formula of that table reaches the rest.

use itertools::Itertools;
use lastone_base::advice::Shortage;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::{Error, Result};
use lastone_lang::expr::build::{by, call, plus, replaced};
use lastone_lang::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Sort};

use super::board::{Board, LARGEST_ENTRY};
use super::draw::{lists, unless_refuted};
use super::law::{Law, Valued, Worth};
use super::moves::{Change, Hints, changes, mex};
use super::recipe::Recipe;
use super::term::{FEW_TERMS, Term, cycle_of, fitted, looked_up, numbered, of_sequence, reduced, variable};
use super::trial::{Passed, Trial};
use super::view::{Parts, View};
use crate::formulas::{Labels, refusal};
use crate::pattern::Cycle;

/// The table that patterns are read from has so many places and sizes, or more of one where the other has few.
const SIDE: usize = 40;
const LONG_SIDE: usize = 96;
/// Entries up to this may be all that play ever makes, as heads and tails are.
const FEW_SIZES: i64 = 3;
const MOST_OPEN_ROWS: usize = 48;
const MOST_CELLS: usize = 1 << 24;

struct Places {
    view: View,
    /// The value of each size at each place, as far as it was needed.
    rows: Vec<Vec<i64>>,
    /// The places whose rows are being filled.
    open: Vec<usize>,
    by_place: Option<Cycle>,
    by_size: Option<Cycle>,
    /// The value of the size `x` at the place `i`.
    formula: Option<Term>,
    /// The value of one coin at the place `i`, where two of them cancel.
    coin: Option<Expr>,
}

pub(super) fn find(trial: &mut Trial, asked: Option<&[Vec<i64>]>) -> Result<Option<Passed>> {
    if !trial.board.is_bare || !trial.board.is_impartial() {
        return Ok(None);
    }
    trial.board = trial.board.down_to_zero();
    let largest = asked.and_then(|asked| asked[0].iter().copied().max()).unwrap_or(LARGEST_ENTRY).max(1);
    let has_few_sizes = keep_to_few_sizes(&mut trial.board, largest, trial.budget)?;
    for view in views(&trial.board) {
        let mut law = Places::new(view);
        let speaks_of = |list: &Vec<i64>| (0..list.len()).all(|index| view.size(index, &|at| list[at]) >= 0);
        if !asked.is_none_or(|asked| speaks_of(&asked[0]))
            || unless_refuted(trial.glance(&mut law), trial.budget)?.is_none()
        {
            continue;
        }
        let sizes = has_few_sizes.then_some(trial.board.ranges[0].1 as usize + 1);
        // A table that is too dear for a pattern may still reach the position.
        unless_refuted(law.find_patterns(&trial.board, sizes, trial.budget), trial.budget)?;
        if let Some(passed) = unless_refuted(trial.hold(Box::new(law)), trial.budget)? {
            return Ok(Some(passed));
        }
    }
    Ok(None)
}

fn views(board: &Board) -> Vec<View> {
    let mut parts = vec![Parts::Entries, Parts::Gaps(0), Parts::Gaps(1)];
    parts.retain(|parts| *parts != Parts::Entries || board.lists[0].sort == Sort::List);
    let ordered = parts.into_iter().cartesian_product([false, true]);
    let views = [(Parts::Items, false)].into_iter().chain(ordered);
    views.map(|(parts, is_from_the_right)| View { parts, is_from_the_right }).collect()
}

/// Narrows the board to entries up to `largest` or its limit, if those are few and moves make no others.
pub(super) fn keep_to_few_sizes(board: &mut Board, largest: i64, budget: &Budget) -> Result<bool> {
    let high = if board.ranges[0].1 <= FEW_SIZES { board.ranges[0].1 } else { largest };
    if high > FEW_SIZES {
        return Ok(false);
    }
    let (meter, mut random) = (&mut budget.meter(), fastrand::Rng::with_seed(0));
    for len in (1..=8).cycle().take(48) {
        let Some(columns) = lists(board, View::PLAIN, len, high, &mut random, meter)? else { continue };
        let moves = changes(&board.program, &board.start(&columns, meter)?, meter);
        let grows = |change: &Change| match change {
            Change::Edits(edits) => edits.iter().any(|(_, entry)| *entry > high),
            Change::Whole(list) => list.iter().any(|entry| *entry > high),
        };
        if unless_refuted(moves, budget)?.is_some_and(|moves| moves.iter().any(grows)) {
            return Ok(false);
        }
    }
    board.ranges[0].1 = high;
    Ok(true)
}

impl Places {
    fn new(view: View) -> Self {
        let (rows, open) = Default::default();
        Self { view, rows, open, by_place: None, by_size: None, formula: None, coin: None }
    }

    /// The value of the part at `index` of a list.
    fn part(
        &mut self,
        board: &Board,
        index: usize,
        len: usize,
        entry: &dyn Fn(usize) -> i64,
        meter: &mut Meter,
    ) -> Result<i64> {
        let size = self.view.size(index, entry);
        match self.view.parts {
            _ if size < 0 => Err(refusal("the list does not rise, as those did that were checked")),
            Parts::Items => self.cell(board, 0, size, meter),
            _ if size == 0 => Ok(0),
            _ => self.cell(board, self.view.place(index, len), size, meter),
        }
    }

    fn cell(&mut self, board: &Board, place: usize, size: i64, meter: &mut Meter) -> Result<i64> {
        if let Some(formula) = &mut self.formula {
            return formula.at(&[place as i64, size], meter);
        }
        meter.spend(4)?;
        let within = |cycle: Option<Cycle>, at: u64| cycle.map_or(at, |cycle| cycle.reduce(at));
        let place = within(self.by_place, place as u64) as usize;
        let size = usize::try_from(within(self.by_size, size as u64)).unwrap_or(usize::MAX);
        if self.rows.get(place).is_none_or(|row| size >= row.len()) {
            // Moves mostly lead to earlier places, so filling those first keeps the recursion shallow.
            for earlier in if self.open.is_empty() { 0 } else { place }..=place {
                self.fill(board, earlier, size, meter)?;
            }
        }
        Ok(self.rows[place][size])
    }

    fn fill(&mut self, board: &Board, place: usize, size: usize, meter: &mut Meter) -> Result<()> {
        if self.open.contains(&place) || self.open.len() > MOST_OPEN_ROWS {
            return Err(refusal("the value of a place depends on itself"));
        } else if size.saturating_mul(place + 1) > MOST_CELLS {
            let cause = "no conjecture: the places add, but their values show no pattern that reaches so far";
            return Err(Error::short_of(Shortage::Memory, cause).without_help());
        }
        self.rows.resize(self.rows.len().max(place + 1), Vec::new());
        self.open.push(place);
        let filled = (self.rows[place].len()..=size).try_for_each(|size| {
            let value = self.of_lone_part(board, place, size as i64, meter)?;
            self.rows[place].push(value);
            Ok(())
        });
        self.open.pop();
        filled
    }

    fn of_lone_part(&mut self, board: &Board, place: usize, size: i64, meter: &mut Meter) -> Result<i64> {
        if size == 0 && self.view.parts != Parts::Items {
            return Ok(0);
        }
        let mut sizes = vec![0; place + 1];
        sizes[self.view.place(place, place + 1)] = size;
        let list = self.view.list(sizes);
        let own = self.view.place(place, list.len());
        let mut options = Vec::new();
        for change in changes(&board.program, &board.start(std::slice::from_ref(&list), meter)?, meter)? {
            options.push(match change {
                Change::Whole(after) => self.value(board, &[after], meter)?,
                Change::Edits(edits) => {
                    let touched = self.touched(&edits, list.len()).chain([own]).sorted_unstable().dedup();
                    self.total(board, touched, &list, &edits, meter)?
                }
            });
        }
        Ok(mex(&options))
    }

    /// The indices of the parts that `edits` change. Some may come twice.
    fn touched<'a>(&self, edits: &'a [(usize, i64)], len: usize) -> impl Iterator<Item = usize> + use<'a> {
        let width = if matches!(self.view.parts, Parts::Gaps(_)) { 2 } else { 1 };
        edits.iter().flat_map(move |&(index, _)| index..len.min(index + width))
    }

    /// The xor of the parts at `indices`, once `edits` are made.
    fn total(
        &mut self,
        board: &Board,
        indices: impl Iterator<Item = usize>,
        list: &[i64],
        edits: &[(usize, i64)],
        meter: &mut Meter,
    ) -> Result<i64> {
        let entry = |at: usize| edits.iter().find(|(index, _)| *index == at).map_or(list[at], |(_, entry)| *entry);
        let mut total = 0;
        for index in indices {
            total ^= self.part(board, index, list.len(), &entry, meter)?;
        }
        Ok(total)
    }

    /// Fills a table, and reads periods and a formula from it. `all_sizes` is their number, if they are few.
    fn find_patterns(&mut self, board: &Board, all_sizes: Option<usize>, budget: &Budget) -> Result<()> {
        let (places, sizes) = match (self.view.parts, all_sizes) {
            (Parts::Items, _) => (1, all_sizes.unwrap_or(4 * LONG_SIDE)),
            (Parts::Entries, Some(sizes)) => (LONG_SIDE, sizes),
            _ => (SIDE, SIDE.max(8 * board.horizon.number as usize)),
        };
        let allowance = budget.clone().with_effort(efforts::TABLE_OF_A_LAW);
        let meter = &mut allowance.meter();
        self.cell(board, places - 1, sizes as i64 - 1, meter)?;
        (0..places).try_for_each(|place| self.fill(board, place, sizes - 1, meter))?;
        // The table meets only the first few values of a logarithm, or members of a family.
        if board.horizon.is_irregular() {
            return Ok(());
        }
        let table: Vec<Vec<i64>> = self.rows[..places].iter().map(|row| row[..sizes].to_vec()).collect();
        let column = |size: usize| table.iter().map(|row| row[size]).collect_vec();
        let is_whole = sizes <= FEW_SIZES as usize + 1;
        let by_place = match places {
            1 => Some(Cycle { start: 0, length: 1, saltus: 0 }),
            _ => cycle_of(&numbered(table.iter()), meter)?,
        };
        let by_size = if is_whole { None } else { cycle_of(&numbered((0..sizes).map(column)), meter)? };
        (self.by_place, self.by_size) = (by_place, by_size);
        let formula = self.formula_of(&table, is_whole, &board.horizon.hints, budget)?;
        self.formula = formula.map(|formula| Term::new(formula, 2, &mut budget.meter())).transpose()?;
        Ok(())
    }

    /// `is_whole` says that the table has all the sizes that there are.
    fn formula_of(
        &mut self,
        table: &[Vec<i64>],
        is_whole: bool,
        hints: &[i32],
        budget: &Budget,
    ) -> Result<Option<Expr>> {
        let (place, size) = (variable("i", 0), variable("x", 1));
        let (i, x) = (Expr::Name(place.clone()), Expr::Name(size.clone()));
        let only_if = |test: Expr, value: Expr| match test.constant() {
            Some(_) => value,
            None => Expr::If(Box::new(test), Box::new(value), Box::new(Expr::number(0))),
        };
        let of_sizes = |row: &[i64]| match is_whole {
            true => Ok(Some(looked_up(row, x.clone()))),
            false => of_sequence(row, &size, hints, budget),
        };
        if let [row] = table {
            return of_sizes(row);
        }
        if table.iter().all(|row| (0..row.len()).all(|size| row[size] == row[size % 2])) {
            self.coin = of_sequence(&table.iter().map(|row| row[1]).collect_vec(), &place, hints, budget)?;
            return Ok(self.coin.clone().map(|coin| only_if(by(Op::Equal, &by(Op::Rem, &x, 2), 1), coin)));
        }
        let counts = |row: &Vec<i64>| row.iter().any(|value| *value != 0);
        if let Ok(row) = table.iter().filter(|row| counts(row)).all_equal_value() {
            let counting = table.iter().map(|row| i64::from(counts(row))).collect_vec();
            let found = of_sequence(&counting, &place, hints, budget)?.zip(of_sizes(row)?);
            return Ok(found.map(|(test, value)| only_if(test, value)));
        }
        if let Some(by_place) = self.by_place {
            let rows: Vec<_> = table[..by_place.end() as usize].iter().map(|row| of_sizes(row)).try_collect()?;
            let Some(mut rows) = rows.into_iter().collect::<Option<Vec<Expr>>>() else { return Ok(None) };
            let last = rows.pop().expect("a period has a length");
            let choose = |rest: Expr, (at, row): (usize, Expr)| {
                Expr::If(Box::new(by(Op::Equal, &reduced(by_place, &i), at as u64)), Box::new(row), Box::new(rest))
            };
            return Ok(Some(rows.into_iter().enumerate().rev().fold(last, choose)));
        }
        let cells = (0..table.len()).cartesian_product(1..table[0].len());
        let rows = cells.map(|(i, x)| (vec![i as i64, x as i64], table[i][x])).collect_vec();
        let found = fitted(Labels::Grundy, &[place, size], &rows, hints, FEW_TERMS, budget)?;
        Ok(found.map(|value| only_if(by(Op::Greater, &x, 0), value)))
    }
}

impl Law for Places {
    fn worth(&self) -> Worth {
        Worth::Grundy
    }

    fn view(&self) -> View {
        self.view
    }

    fn value(&mut self, board: &Board, columns: &[Vec<i64>], meter: &mut Meter) -> Result<i64> {
        self.total(board, 0..columns[0].len(), &columns[0], &[], meter)
    }

    fn value_after(&mut self, board: &Board, at: &Valued, edits: &[(usize, i64)], meter: &mut Meter) -> Result<i64> {
        let list = &at.columns[0];
        let touched = self.touched(edits, list.len()).sorted_unstable().dedup().collect_vec();
        let before = self.total(board, touched.iter().copied(), list, &[], meter)?;
        Ok(at.value ^ before ^ self.total(board, touched.into_iter(), list, edits, meter)?)
    }

    /// As in Nim, the move is in a part that has the top bit of the xor.
    fn hints(&mut self, board: &Board, at: &Valued, meter: &mut Meter) -> Result<Hints> {
        let list = &at.columns[0];
        for index in 0..list.len() {
            let own = self.part(board, index, list.len(), &|at| list[at], meter)?;
            let wanted = own ^ at.value;
            if wanted < own {
                let (taken, index, entry) = (self.view.size(index, &|at| list[at]) - wanted, index as i64, list[index]);
                let mirrored = list.len() as i64 - 1 - wanted;
                let likely = [wanted, taken, own - wanted, entry - taken, entry - (own - wanted), mirrored, 1];
                let inner = likely.into_iter().flat_map(|value| [value, value - 1, value + 1]).unique().collect();
                return Ok(Hints { first: vec![index, entry, index - 1, index + 1, index - 2, index + 2], inner });
            }
        }
        Ok(Hints::default())
    }

    fn sentence(&self, board: &Board) -> String {
        let side = if self.view.is_from_the_right { "right" } else { "left" };
        let counted = format!("counted from 0 on the {side}");
        let value = match &self.formula {
            Some(formula) => format!("a Nim heap of size `{}`", formula.expr),
            None => "the Nim heap that it would be alone, which is the mex over its moves".to_owned(),
        };
        let name = board.name();
        let law = match (self.view.parts, &self.coin) {
            (Parts::Items, _) => format!("Each number of {name} is a game of its own, and x is worth {value}."),
            (Parts::Entries, Some(Expr::Name(_))) => {
                format!(
                    "Each coin is a Nim heap whose size is its place, {counted}. {name}[i] counts the coins at a place."
                )
            }
            (Parts::Entries, Some(coin)) => format!(
                "Each coin is a Nim heap of size `{coin}`, where i is its place, {counted}. {name} counts the coins at each place."
            ),
            (Parts::Entries, None) => {
                format!(
                    "Each place of {name} is a game of its own. The entry x at place i, {counted}, is worth {value}."
                )
            }
            (Parts::Gaps(least), _) => {
                let gap = if least == 0 { "less the one before" } else { "less the one before, less 1" };
                format!(
                    "The gaps of the rising list {name} add: a gap is an entry {gap}, and the first gap is the first entry. \
                     The gap x at place i, {counted}, is worth {value}."
                )
            }
        };
        format!("{law} The player to move loses when the xor of these heaps is 0, and only then.")
    }

    fn losing(&self, board: &Board) -> Option<Expr> {
        let Recipe::Xor { each, value } = self.recipe(board)? else { return None };
        let value = if value.is_condition() { plus(&value, &Expr::number(0)) } else { value };
        Some(by(Op::Equal, &call(Function::XorAll, &Expr::Comprehension(Box::new(value), vec![each])), 0))
    }

    fn recipe(&self, board: &Board) -> Option<Recipe> {
        let list = Expr::Name(board.lists[0].clone());
        let local = Name::new(&unused("i", board), Role::Local, Sort::Number);
        let (place, size) = self.view.exprs(&list, &Expr::Name(local.clone()));
        let meaning = |part: &Expr| match part {
            Expr::Name(name) if name.role == Role::State(0) => Some(place.clone()),
            Expr::Name(name) if name.role == Role::State(1) => Some(size.clone()),
            _ => None,
        };
        let value = replaced(&self.formula.as_ref()?.expr, &meaning).ok()?;
        Some(Recipe::Xor { each: Clause::For(local, Domain::Items(call(Function::Indices, &list))), value })
    }
}

/// `wanted`, made longer until the rules do not declare it.
pub(super) fn unused(wanted: &str, board: &Board) -> String {
    let program = &board.program;
    let taken = program.declared.iter().map(|&role| program.name_of(role).clone()).collect_vec();
    crate::formulas::features::unused(wanted, &taken)
}
