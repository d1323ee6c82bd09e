//! Puts the givens and one state into a program, so that its bounds are numbers and its lists are arrays.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::{ErrorKind, Result};

use crate::expr::build::{by, minus, plus};
use crate::expr::{Clause, Datum, Domain, Expr, Function, Name, Op, Role, Scope, Sort};
use crate::plan::Known;
use crate::program::Program;

/// A `for` over a longer list than this is left to the search.
const MOST_ITEMS: usize = 256;

/// A program with the same moves in the same order as another. It may have more givens.
pub struct Concrete {
    pub program: Program,
    pub givens: Vec<Datum>,
}

impl Concrete {
    /// Starts at `state`. What the givens decide is a number, a given list, or in a `for` a range or a list of numbers.
    pub(super) fn new(program: &Program, givens: &[Datum], state: &[Datum], meter: &mut Meter) -> Result<Self> {
        let mut program = Program { requirements: Vec::new(), ..program.clone() };
        let mut own =
            Self { program: Program { givens: program.givens.clone(), ..Program::default() }, givens: givens.to_vec() };
        for (variable, value) in program.variables.iter_mut().zip(state) {
            variable.start = Some(value.to_expr());
        }
        program = program.map(&mut |expr| own.folded(expr, meter))?;
        for clause in program.moves.iter_mut().flat_map(|rule| &mut rule.clauses) {
            if let Clause::For(_, Domain::Items(list)) = clause
                && let Some(items) = own.items_of(list).filter(|items| items.len() <= MOST_ITEMS)
            {
                *list = Expr::List(items.iter().cloned().map(Expr::Number).collect());
            }
        }
        own.program = Program { givens: own.program.givens, ..program };
        Ok(own)
    }

    pub(super) fn items_of(&self, list: &Expr) -> Option<&[IBig]> {
        match list {
            Expr::Name(Name { role: Role::Given(index), .. }) => Some(self.givens[*index].items()),
            _ => None,
        }
    }

    /// The given with this value, which is added if need be.
    fn given(&mut self, list: Datum) -> Expr {
        let index = self.givens.iter().position(|given| *given == list).unwrap_or(self.givens.len());
        if index == self.givens.len() {
            self.program.givens.push(Name::new(&format!("list__{index}"), Role::Given(index), Sort::List));
            self.givens.push(list);
        }
        Expr::Name(self.program.givens[index].clone())
    }

    fn folded(&mut self, expr: &Expr, meter: &mut Meter) -> Result<Expr> {
        let stays = match expr {
            Expr::Number(_) | Expr::Call(Function::Range, _) => true,
            Expr::Name(name) => name.is_list(),
            Expr::Call(Function::Reversed, list) => matches!(list[0], Expr::Call(Function::Range, _)),
            Expr::Call(Function::Indices, list) => {
                let last = by(Op::Sub, &Expr::Call(Function::Len, list.clone()), 1);
                return self.folded(&Expr::Call(Function::Range, vec![Expr::number(0), last]), meter);
            }
            _ => false,
        };
        if !stays && expr.depends_only_on(&|name| matches!(name.role, Role::Given(_))) {
            let scope = Scope::of(self.givens.clone(), Vec::new());
            match scope.context().value(expr, &mut meter.budget().lease(), meter) {
                Ok(Datum::Number(number)) => return Ok(Expr::Number(number)),
                Ok(list) => return Ok(self.given(list)),
                // Play may never get there.
                Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Limit) => {}
                Err(error) => return Err(error),
            }
        }
        expr.map(&mut |part| self.folded(part, meter))
    }

    /// Makes each sum of a slice the difference of two prefix sums. The program is then right only where `known` holds.
    pub(super) fn use_prefix_sums(&mut self, known: &Known, meter: &mut Meter) -> Result<()> {
        let mut endings = std::mem::take(&mut self.program.endings);
        let mut scores = std::mem::take(&mut self.program.scores);
        let mut moves = std::mem::take(&mut self.program.moves);
        let of_scores = scores.iter_mut().flat_map(|score| [&mut score.lead, &mut score.condition]);
        for expr in endings.iter_mut().map(|ending| &mut ending.condition).chain(of_scores) {
            *expr = self.with_prefix_sums(expr, known, meter)?;
        }
        for rule in &mut moves {
            let mut known = known.clone();
            for clause in &mut rule.clauses {
                let rewritten = clause.map(&mut |expr| self.with_prefix_sums(expr, &known, meter))?;
                known.enter(&std::mem::replace(clause, rewritten));
            }
            for expr in rule.assignments.iter_mut().map(|change| &mut change.value).chain(&mut rule.gain) {
                *expr = self.with_prefix_sums(expr, &known, meter)?;
            }
        }
        self.program.endings = endings;
        self.program.scores = scores;
        self.program.moves = moves;
        Ok(())
    }

    fn with_prefix_sums(&mut self, expr: &Expr, known: &Known, meter: &mut Meter) -> Result<Expr> {
        let expr = expr.map(&mut |part| self.with_prefix_sums(part, known, meter))?;
        let Expr::Call(Function::Sum, list) = &expr else { return Ok(expr) };
        let Expr::Call(Function::Slice, slice) = &list[0] else { return Ok(expr) };
        let Some(items) = self.items_of(&slice[0]) else { return Ok(expr) };
        meter.spend(8 * items.len() as u64)?;
        let len = Expr::number(items.len() as u64);
        let mut sums = vec![IBig::ZERO];
        for item in items {
            sums.push(&sums[sums.len() - 1] + item);
        }
        let sums = self.given(Datum::List(sums.into()));
        let first = clamped(&slice[1], &len, known);
        let mut end = slice.get(2).map_or(len.clone(), |end| clamped(end, &len, known));
        if !known.at_most(&first, &end) {
            end = Expr::binary(Op::Max, first.clone(), end);
        }
        let before = |place: Expr| Expr::Call(Function::Item, vec![sums.clone(), place]);
        Ok(minus(&before(end), &before(first)))
    }
}

/// The place that one `end` of a slice stands for, in a list of `len` items.
fn clamped(end: &Expr, len: &Expr, known: &Known) -> Expr {
    let zero = Expr::number(0);
    let within = if known.at_most(end, len) { end.clone() } else { Expr::binary(Op::Min, end.clone(), len.clone()) };
    if known.at_least(end, 0) {
        return within;
    }
    let from_the_back = Expr::binary(Op::Max, plus(end, len), zero.clone());
    Expr::If(Box::new(Expr::binary(Op::Less, end.clone(), zero)), Box::new(from_the_back), Box::new(within))
}
