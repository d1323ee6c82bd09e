//! What a program means, on numbers of any size: its start, its endings and its moves. The compiled
//! machine of the search is held to this.

use dashu_int::{IBig, UBig};
use itertools::Itertools;
use lastone_base::budget::{Lease, Meter};
use lastone_base::error::{Error, ErrorKind, Result};

use super::{Assignment, Operation, Program, Variable, Verdict};
use crate::expr::exact::{Context, list_length, place_in};
pub use crate::expr::values::{abridged, bind, held_as, substitute};
use crate::expr::{Datum, Expr, Function, Name, Role, Scope, Sort};

/// About the memory of one part of a split as a row, without its variables.
const PART_BYTES: usize = 192;

/// A legal move.
pub struct Play {
    /// The index of its `move` statement.
    pub rule: usize,
    /// The index and the right side of each assignment, worked out. Those of a split are in `parts`.
    pub operands: Vec<(Option<IBig>, Datum)>,
    /// The new state. After a split, its first variable means nothing.
    pub after: Vec<Datum>,
    /// The sizes that a split leaves, each with its number of copies.
    pub parts: Option<Vec<(IBig, UBig)>>,
    pub gain: IBig,
    /// The values of its `for`s, the innermost first.
    pub locals: Vec<Datum>,
    /// Covers its lists, and the rows that are made of it.
    lease: Lease,
}

/// States or heaps, each with its number of copies.
pub type Copies = Vec<(Vec<Datum>, UBig)>;

pub type VisitPlay<'v> = dyn FnMut(Play, &mut Meter) -> Result<bool> + 'v;

impl Play {
    /// What the move leaves.
    pub fn rows(&self) -> Copies {
        let row =
            |size: &IBig| [Datum::Number(size.clone())].into_iter().chain(self.after[1..].iter().cloned()).collect();
        match &self.parts {
            Some(parts) => parts.iter().map(|(size, copies)| (row(size), copies.clone())).collect(),
            None => vec![(self.after.clone(), UBig::ONE)],
        }
    }
}

fn has_a_negative(value: &Datum) -> bool {
    value.items().iter().any(|item| *item < IBig::ZERO)
}

/// `i = 0, a = [1, 2]`, cut short where a value is long.
pub fn assigned<'a>(values: impl IntoIterator<Item = (&'a Name, &'a Datum)>) -> String {
    values.into_iter().map(|(name, value)| format!("{} = {}", name.text, abridged(value))).join(", ")
}

impl Program {
    /// The first state. `inputs` has a value for each variable without a start value, and may overrule the others.
    pub fn start(&self, givens: &[Datum], inputs: Vec<Option<Datum>>, meter: &mut Meter) -> Result<Vec<Datum>> {
        let placed = self.variables.iter().zip(&inputs);
        let placed =
            placed.map(|(variable, input)| held_as(&variable.name, input.clone().unwrap_or(Datum::Number(IBig::ZERO))));
        let mut scope = Scope::of(givens.to_vec(), placed.collect());
        let mut lease = meter.budget().lease();
        for (index, Variable { name, start, is_signed }) in self.variables.iter().enumerate() {
            if let (Some(start), None) = (start, &inputs[index]) {
                let value = scope.context().value(start, &mut lease, meter);
                let value = value.map_err(|error| located(error, || format!("the start value of `{}`", name.text)))?;
                if name.sort == Sort::Bag {
                    // Sorting makes two copies.
                    meter.budget().lease().grow(2 * value.bytes())?;
                }
                scope.state[index] = held_as(name, value);
            }
            if !is_signed && has_a_negative(&scope.state[index]) {
                let error = Error::input(format!("the state starts with {}", assigned([(name, &scope.state[index])])));
                return Err(error.with_help("a number of the state is negative only if it is declared `signed`"));
            }
        }
        Ok(scope.state)
    }

    /// The program with values in the place of some `given`s.
    pub fn bound(&self, values: &[Option<Datum>], meter: &mut Meter) -> Result<Self> {
        let (givens, replacements) = bind(&self.givens, values);
        let mut program = self.map(&mut |expr| substitute(expr, &replacements, meter))?;
        let moved = |role: &Role| match role {
            Role::Given(index) => {
                if let Expr::Name(name) = &replacements[*index] {
                    Some(name.role)
                } else {
                    None
                }
            }
            _ => Some(*role),
        };
        program.declared = self.declared.iter().filter_map(moved).collect();
        program.givens = givens;
        program.requirements.retain(is_open);
        Ok(program)
    }

    /// The program without the start values that `is_opened` picks, and without the `given`s that nothing then reads.
    pub fn opened(&self, is_opened: &dyn Fn(&Expr) -> bool, meter: &mut Meter) -> Result<Self> {
        let mut program = Self { requirements: Vec::new(), ..self.clone() };
        for variable in &mut program.variables {
            variable.start.take_if(|start| is_opened(start));
        }
        let is_read = |given: &Name| {
            let mut starts = program.variables.iter().filter_map(|variable| variable.start.as_ref());
            program.plays_with(given) || starts.any(|start| start.names(&|name| name == given))
        };
        let unread = self.givens.iter().map(|given| (!is_read(given)).then_some(Datum::Number(IBig::ZERO)));
        program.bound(&unread.collect_vec(), meter)
    }

    /// [Opened](Self::opened) where a start value is a size. Small constants stay: they set up a memory or a counter, and
    /// a proof is easier for knowing them.
    pub fn with_open_sizes(&self, meter: &mut Meter) -> Result<Self> {
        const SMALL: u8 = 48;
        self.opened(&|start| start.constant().is_none_or(|value| *value >= SMALL.into()), meter)
    }

    /// What the first `score` that holds is worth to the player to move.
    pub fn final_score(&self, scope: &Scope, meter: &mut Meter) -> Result<Option<IBig>> {
        for score in &self.scores {
            let statement = || format!("score {} if {}", score.lead, score.condition);
            let placed = |error| self.at_state(error, statement, scope.context());
            if score.condition.holds(scope, meter).map_err(placed)? {
                return score.for_the_mover().evaluate(scope, meter).map(Some).map_err(placed);
            }
        }
        Ok(None)
    }

    /// The first ending that holds. That of a `score` is the sign of its worth.
    pub fn ending(&self, scope: &Scope, meter: &mut Meter) -> Result<Option<Verdict>> {
        if let Some(lead) = self.final_score(scope, meter)? {
            return Ok(Some(Verdict::of_lead(&lead)));
        }
        for ending in &self.endings {
            let statement = || format!("{} if {}", Verdict::NAMED[ending.verdict as usize].0, ending.condition);
            if ending.condition.holds(scope, meter).map_err(|error| self.at_state(error, statement, scope.context()))? {
                return Ok(Some(ending.verdict));
            }
        }
        Ok(None)
    }

    /// Visits the legal moves in the order written until `visit` returns false, and returns whether it got to the end.
    ///
    /// `ways` counts the ways through the clauses, legal or not. Those before its first value are passed over.
    pub fn each_play(&self, scope: &Scope, ways: &mut u64, meter: &mut Meter, visit: &mut VisitPlay) -> Result<bool> {
        let skipped = std::mem::take(ways);
        for (statement, rule) in self.moves.iter().enumerate() {
            // What fails inside has been placed already, and what fails in `visit` is not this rule's.
            let mut inner = None;
            let went_on = scope.context().each_way(&rule.clauses, meter, &mut |context, meter| {
                let play = if *ways < skipped { Ok(None) } else { self.play(statement, context, meter) };
                let play = play.map_err(|error| self.at_state(error, || self.text_of(rule), context));
                let went_on = play.and_then(|play| play.map_or(Ok(true), |play| visit(play, meter)));
                let went_on = went_on.map_err(|error| inner = Some(error)) == Ok(true);
                *ways += u64::from(went_on);
                Ok(went_on)
            });
            inner.map_or(Ok(()), Err)?;
            if !went_on.map_err(|error| self.at_state(error, || self.text_of(rule), scope.context()))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The move of a statement whose `for`s have their values in `context`, if it is legal.
    pub fn play(&self, statement: usize, context: Context, meter: &mut Meter) -> Result<Option<Play>> {
        let rule = &self.moves[statement];
        let mut play = Play {
            rule: statement,
            operands: Vec::new(),
            after: context.scope.state.clone(),
            parts: None,
            gain: IBig::ZERO,
            locals: context.each_local().map(|local| local.value.clone()).collect(),
            lease: meter.budget().lease(),
        };
        let mut is_legal = true;
        for assignment in &rule.assignments {
            if self.is_split(assignment) {
                let parts = parts(&assignment.value, context, &mut play.lease, meter)?;
                is_legal &= parts.iter().all(|(size, _)| *size >= IBig::ZERO);
                play.parts = Some(parts);
                play.operands.push((None, Datum::List([].into())));
                continue;
            }
            let index = assignment.index.as_ref().map(|index| context.number(index, meter)).transpose()?;
            let value = context.value(&assignment.value, &mut play.lease, meter)?;
            let target = &mut play.after[assignment.variable];
            meter.spend(32 + 8 * (target.items().len() * value.items().len().clamp(1, 64)) as u64)?;
            // The new list stands beside two copies while it is changed and sorted.
            play.lease.grow(3 * (target.bytes() + value.bytes()))?;
            is_legal &= self.assign(assignment, index.as_ref(), &value, target)?;
            play.operands.push((index, value));
        }
        for variable in rule.assignments.iter().map(|assignment| assignment.variable) {
            is_legal &= self.variables[variable].is_signed || !has_a_negative(&play.after[variable]);
            play.after[variable] = held_as(&self.variables[variable].name, play.after[variable].clone());
        }
        if let Some(gain) = rule.gain.as_ref().filter(|_| is_legal) {
            play.gain = context.number(gain, meter)?;
        }
        Ok(is_legal.then_some(play))
    }

    /// Returns whether all that it takes from a list was there.
    fn assign(&self, assignment: &Assignment, index: Option<&IBig>, value: &Datum, target: &mut Datum) -> Result<bool> {
        let changed = |old: &IBig| match assignment.operation {
            Operation::Set => value.items()[0].clone(),
            Operation::Add => old + &value.items()[0],
            Operation::Subtract => old - &value.items()[0],
        };
        let mut items = match target {
            Datum::List(items) => items.to_vec(),
            Datum::Number(number) => {
                *number = lastone_base::input::literal::within_limit(changed(number))?;
                return Ok(true);
            }
        };
        let mut was_there = true;
        match (index, assignment.operation) {
            (Some(index), _) => {
                let place = place_in(index, items.len(), &self.variables[assignment.variable].name.text)?;
                items[place] = changed(&items[place]);
            }
            (None, Operation::Set) => items = value.items().to_vec(),
            (None, Operation::Add) => {
                list_length(&(items.len() + value.items().len()).into())?;
                items.extend_from_slice(value.items());
            }
            (None, Operation::Subtract) => {
                let mut owed = value.items().iter().counts();
                items.retain(|item| owed.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
                was_there = owed.values().all(|count| *count == 0);
            }
        }
        *target = Datum::List(items.into());
        Ok(was_there)
    }

    /// `n = 5, a = [1, 2]`.
    pub fn describe(&self, state: &[Datum]) -> String {
        assigned(self.variables.iter().map(|variable| &variable.name).zip(state))
    }

    /// Says in which statement, and at which state, an evaluation failed.
    fn at_state(&self, error: Error, statement: impl Fn() -> String, context: Context) -> Error {
        located(error, || {
            let mut locals: Vec<_> = context.each_local().map(|local| (local.name, &local.value)).collect();
            locals.reverse();
            let with = if locals.is_empty() { String::new() } else { format!(" with {}", assigned(locals)) };
            let statement: String = statement().chars().take(200).collect();
            format!("`{statement}`{with}, at the state {}", self.describe(&context.scope.state))
        })
    }
}

fn located(error: Error, place: impl FnOnce() -> String) -> Error {
    let message = || format!("{}, in {}", error.message(), place());
    match error.kind() {
        ErrorKind::Rules => {
            Error::rules(message()).with_help("rule that case out with an `if`; `&&` and `||` stop early")
        }
        ErrorKind::Limit => Error::limit(message()),
        _ => error,
    }
}

/// The sizes in `list`, each with its number of copies, so that `[n/k] * k` costs nothing for a large `k`.
fn parts(list: &Expr, context: Context, lease: &mut Lease, meter: &mut Meter) -> Result<Vec<(IBig, UBig)>> {
    Ok(match list {
        Expr::If(condition, then, otherwise) => {
            parts(if context.holds(condition, meter)? { then } else { otherwise }, context, lease, meter)?
        }
        Expr::Call(Function::Join, lists) => {
            [parts(&lists[0], context, lease, meter)?, parts(&lists[1], context, lease, meter)?].concat()
        }
        Expr::Call(Function::Repeat, arguments) => {
            let once = parts(&arguments[0], context, lease, meter)?;
            let times = UBig::try_from(context.number(&arguments[1], meter)?).unwrap_or_default();
            once.into_iter().map(|(size, copies)| (size, copies * &times)).filter(|_| !times.is_zero()).collect()
        }
        _ => {
            let sizes = context.list(list, meter)?;
            lease.grow((sizes.len() * (PART_BYTES + size_of_val(&context.scope.state[..]))) as u64)?;
            sizes.iter().map(|size| (size.clone(), UBig::ONE)).collect()
        }
    })
}

/// Whether a requirement still asks for something, once `given`s have been put in.
pub(crate) fn is_open(requirement: &Expr) -> bool {
    requirement.constant().is_none_or(IBig::is_zero)
}

impl Program {
    /// Whether every variable that has a start value has it, and the first player is to move where that matters.
    pub fn is_a_start(&self, scope: &Scope, meter: &mut Meter) -> Result<bool> {
        let free = self.variables.iter().zip(&scope.state).map(|(it, value)| it.start.is_none().then(|| value.clone()));
        match self.start(&scope.givens, free.collect(), meter) {
            Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input | ErrorKind::Limit) => Ok(false),
            start => Ok(start? == scope.state && !(scope.is_second_player && self.uses_player())),
        }
    }
}
