//! The moves of a long list: a move that sets a few entries costs no copy, and likely moves come first.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::build::{by, call};
use lastone_lang::expr::exact::{Context, Local, place_in};
use lastone_lang::expr::{Clause, Datum, Domain, Expr, Function, Op, Scope, Sort};
use lastone_lang::program::play::Play;
use lastone_lang::program::{Operation, Program};
use smallvec::SmallVec;

use super::board::{word, words};

/// Places, each once, with their new entries.
pub(super) type Edits = SmallVec<[(usize, i64); 4]>;

/// Takes a way, and returns whether to go on.
pub(crate) type VisitWay<'v> = dyn FnMut(Way, &mut Meter) -> Result<bool> + 'v;

/// One way through the clauses of a `move` statement. It may not be legal.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    pub program: &'a Program,
    pub rule: usize,
    pub context: Context<'a>,
}

/// What a move does to a state that is one list.
pub(super) enum Change {
    Edits(Edits),
    Whole(Vec<i64>),
}

/// The values to try first.
#[derive(Default)]
pub(crate) struct Hints {
    /// For the first `for` of a statement.
    pub first: Vec<i64>,
    /// For the others.
    pub inner: Vec<i64>,
}

/// The same moves in the same order, with no list made only to run through it.
pub(crate) fn prepared(program: &Program) -> Program {
    let mut program = program.tightened();
    for clause in program.moves.iter_mut().flat_map(|rule| &mut rule.clauses) {
        if let Clause::For(_, domain) = clause
            && let Domain::Items(Expr::Call(Function::Indices, list)) = domain
        {
            *domain = Domain::Range(Expr::number(0), by(Op::Sub, &call(Function::Len, &list[0]), 1));
        }
    }
    program
}

/// Visits all ways until `visit` returns false, and returns whether it got to the end.
pub(crate) fn each_way(program: &Program, scope: &Scope, meter: &mut Meter, visit: &mut VisitWay) -> Result<bool> {
    each_among(program, scope, &[], meter, visit)
}

/// As [`each_way`], but first the ways that `hints` point to. So it may visit a way again.
pub(crate) fn each_likely_way(
    program: &Program,
    scope: &Scope,
    hints: &Hints,
    meter: &mut Meter,
    visit: &mut VisitWay,
) -> Result<bool> {
    let (first, inner) = (&hints.first[..], &hints.inner[..]);
    Ok((inner.is_empty() || each_among(program, scope, &[first, inner, inner, inner], meter, visit)?)
        && each_among(program, scope, &[first], meter, visit)?
        && each_way(program, scope, meter, visit)?)
}

/// The ways whose first `for`s take only the `values` that are listed for each.
pub(crate) fn each_among(
    program: &Program,
    scope: &Scope,
    values: &[&[i64]],
    meter: &mut Meter,
    visit: &mut VisitWay,
) -> Result<bool> {
    for (rule, statement) in program.moves.iter().enumerate() {
        let visit = &mut |context: Context, meter: &mut Meter| {
            meter.spend(32)?;
            visit(Way { program, rule, context }, meter)
        };
        if !descend(scope.context(), &statement.clauses, values, meter, visit)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn descend(
    context: Context,
    clauses: &[Clause],
    values: &[&[i64]],
    meter: &mut Meter,
    visit: &mut dyn FnMut(Context, &mut Meter) -> Result<bool>,
) -> Result<bool> {
    let (name, domain, rest) = match clauses {
        [Clause::If(test), rest @ ..] => {
            return if context.holds(test, meter)? { descend(context, rest, values, meter, visit) } else { Ok(true) };
        }
        [Clause::For(name, domain), rest @ ..] if !values.is_empty() => (name, domain, rest),
        _ => return context.each_way(clauses, meter, visit),
    };
    each_listed(context, domain, values[0], meter, &mut |value, meter| {
        let local = Local { name, value, outer: context.locals };
        descend(Context { scope: context.scope, locals: Some(&local) }, rest, &values[1..], meter, visit)
    })
}

/// Those of `values` that `domain` holds. Of subsets it takes the two ends of the list, the shortest first.
fn each_listed(
    context: Context,
    domain: &Domain,
    values: &[i64],
    meter: &mut Meter,
    visit: &mut dyn FnMut(Datum, &mut Meter) -> Result<bool>,
) -> Result<bool> {
    let mut numbers = |is_in: &dyn Fn(&IBig) -> bool, cost: u64, meter: &mut Meter| {
        for value in values.iter().map(|&value| IBig::from(value)) {
            meter.spend(cost)?;
            if is_in(&value) && !visit(Datum::Number(value), meter)? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    match domain {
        Domain::Range(first, last) => {
            let range = context.number(first, meter)?..=context.number(last, meter)?;
            numbers(&|value| range.contains(value), 16, meter)
        }
        Domain::Items(list) => {
            let list = context.list(without_distinct(list), meter)?;
            numbers(&|value| list.contains(value), 16 + list.len() as u64, meter)
        }
        Domain::Subsets(list) => {
            let list = context.list(list, meter)?;
            for len in 0..=list.len() {
                meter.spend(16 * len as u64)?;
                for end in [&list[list.len() - len..], &list[..len]] {
                    if !visit(Datum::List(end.into()), meter)? {
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        }
        Domain::Partitions(_) => Ok(true),
    }
}

/// The `a` of `distinct(a)`, or any other list as it is.
pub(super) fn without_distinct(list: &Expr) -> &Expr {
    match list {
        Expr::Call(Function::Distinct, inner) => &inner[0],
        list => list,
    }
}

impl Way<'_> {
    /// The move, if it is legal.
    pub(crate) fn play(self, meter: &mut Meter) -> Result<Option<Play>> {
        meter.spend(256)?;
        self.program.play(self.rule, self.context, meter)
    }

    /// Whether the state is one list, and the move only sets some of its entries.
    pub(super) fn only_edits(self) -> bool {
        let rule = &self.program.moves[self.rule];
        matches!(&self.program.variables[..], [only] if only.name.sort == Sort::List && !only.is_signed)
            && rule.gain.is_none()
            && rule.assignments.iter().all(|assignment| assignment.index.is_some())
    }

    /// The entries that it changes, if it is legal. It must [only edit](Self::only_edits).
    pub(super) fn edits(self, meter: &mut Meter) -> Result<Option<Edits>> {
        let list = self.context.scope.state[0].items();
        let mut edits = Edits::new();
        for assignment in &self.program.moves[self.rule].assignments {
            meter.spend(32)?;
            let index = self.context.number(assignment.index.as_ref().expect("it only edits"), meter)?;
            let place = place_in(&index, list.len(), &self.program.variables[0].name.text)?;
            let value = word(&self.context.number(&assignment.value, meter)?)?;
            let old = match edits.iter().position(|(own, _)| *own == place) {
                Some(earlier) => word(&edits.remove(earlier).1.into())?,
                None => word(&list[place])?,
            };
            let new = match assignment.operation {
                Operation::Set => value,
                Operation::Add => old + value,
                Operation::Subtract => old - value,
            };
            edits.push((place, new));
        }
        edits.retain(|(place, new)| list[*place] != IBig::from(*new));
        Ok(edits.iter().all(|(_, new)| *new >= 0).then_some(edits))
    }

    /// What it does to a state that is one list, if it is legal.
    pub(super) fn change(self, meter: &mut Meter) -> Result<Option<Change>> {
        if self.only_edits() {
            return Ok(self.edits(meter)?.map(Change::Edits));
        }
        self.play(meter)?.map(|play| words(&play.after[0], meter).map(Change::Whole)).transpose()
    }
}

pub(super) fn edited(list: &[i64], edits: &[(usize, i64)]) -> Vec<i64> {
    let mut list = list.to_vec();
    edits.iter().for_each(|&(place, entry)| list[place] = entry);
    list
}

/// What each move from `scope` does to its one list.
pub(super) fn changes(program: &Program, scope: &Scope, meter: &mut Meter) -> Result<Vec<Change>> {
    let (mut changes, mut lease) = (Vec::new(), meter.budget().lease());
    each_way(program, scope, meter, &mut |way, meter| {
        if let Some(change) = way.change(meter)? {
            lease.grow(if let Change::Whole(list) = &change { 8 * list.len() as u64 } else { 0 })?;
            lease.push(&mut changes, change)?;
        }
        Ok(true)
    })?;
    Ok(changes)
}

/// The least value that is not among `values`.
pub(super) fn mex(values: &[i64]) -> i64 {
    let mut is_seen = vec![false; values.len() + 1];
    for value in values.iter().filter_map(|&value| usize::try_from(value).ok()).filter(|&it| it < values.len()) {
        is_seen[value] = true;
    }
    is_seen.iter().position(|is_seen| !is_seen).expect("there are more flags than values") as i64
}
