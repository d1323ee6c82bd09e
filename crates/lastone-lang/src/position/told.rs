//! What a problem says of a position: whether it is valid, how it is shown, and the answer to print.

use std::borrow::Cow;

use dashu_int::{IBig, UBig};
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, ErrorKind, Result};

use super::{Instance, Part, Position};
use crate::expr::exact::list_length;
use crate::expr::{Datum, Expr, Name, Role, Scope};
use crate::problem::{After, OutputWord, Piece, Problem, Shown, Text, Values, in_statement, with_locals};
use crate::program::Verdict;
use crate::value::Bindings;

/// A position that has been decided. The rest is worked out only if its `output` asks.
pub trait Solved {
    fn verdict(&self) -> Verdict;
    fn lead(&self) -> Option<IBig>;
    fn grundy(&mut self) -> Result<Option<UBig>>;
    /// What the first best move leaves, unless there is no move or every move loses.
    fn after(&mut self) -> Result<Option<Position>>;
}

#[doc(hidden)]
impl Position {
    /// The first game as it was stated, with its problem and the values of its `given`s.
    pub fn instance(&self) -> Cow<'_, Instance> {
        match (&self.parts[0], &self.origin.0) {
            (Part::Program(instance, _), _) | (_, Some(instance)) => Cow::Borrowed(instance),
            (part, None) => Cow::Owned(Instance { game: part.game(), givens: [].into() }),
        }
    }

    /// The values of the problem's [inputs](Problem::inputs).
    pub fn inputs(&self, budget: &Budget) -> Result<Values> {
        self.inputs_of(self.instance().game.problem(), budget)
    }

    /// The value here of a [formula](Problem::formula).
    pub fn value(&self, formula: &Expr, budget: &Budget) -> Result<IBig> {
        let value = self.value_of(self.instance().game.problem(), formula, &mut budget.meter())?;
        Ok(value.items()[0].clone())
    }

    /// The inputs of a `problem` that may [read the heaps in the other way](Problem::as_read_by).
    pub fn inputs_of(&self, problem: &Problem, budget: &Budget) -> Result<Values> {
        let meter = &mut budget.meter();
        let mut values = Values::default();
        for name in problem.inputs() {
            values.set(&name, self.value_of(problem, &Expr::Name(name.clone()), meter)?);
        }
        Ok(values)
    }

    /// The first `require` that does not hold here.
    pub fn broken_requirement(&self, budget: &Budget) -> Result<Option<Expr>> {
        let (instance, meter) = (self.instance(), &mut budget.meter());
        for requirement in instance.game.requirements() {
            let mut holds = true;
            let is_of_one_heap = instance.game.problem().cast.reads_one_heap(requirement);
            let looked = self.each_scope(is_of_one_heap, meter, &mut |scope, meter| {
                holds = holds && requirement.holds(scope, meter)?;
                Ok(())
            });
            looked.map_err(|error| in_statement(error, format!("require {requirement}")))?;
            if !holds {
                return Ok(Some(requirement.clone()));
            }
        }
        Ok(None)
    }

    /// The line that the judge wants for this position, which is number `case` of its input.
    pub fn output(&self, case: u64, solved: &mut dyn Solved, budget: &Budget) -> Result<String> {
        let (instance, meter) = (self.instance(), &mut budget.meter());
        let problem = instance.game.problem();
        for output in problem.outputs().iter() {
            let mut rendered = |text: &Text| {
                let rendered = self.rendered(problem, text, case, solved, meter);
                rendered.map_err(|error| in_statement(error, output.to_string()))
            };
            let is_false = |expr: &Expr| Text::of_value(Expr::Not(Box::new(expr.clone())));
            let skips = output.condition.as_ref().map(|condition| rendered(&is_false(condition))).transpose()?;
            if skips.is_none_or(|skips| skips == "false") {
                return rendered(&output.text);
            }
        }
        Err(Error::rules("no `output` holds for this position").with_help("end with an `output` that has no `if`"))
    }

    fn rendered(
        &self,
        problem: &Problem,
        text: &Text,
        case: u64,
        solved: &mut dyn Solved,
        meter: &mut Meter,
    ) -> Result<String> {
        let is_read = |name: &Name| text.exprs().any(|expr| expr.names(&|other| other == name));
        // What has no value is left out, since a condition may guard against that.
        let (mut locals, mut lack) = (Vec::new(), None);
        for (_, known) in OutputWord::NAMED.into_iter().filter(|(_, known)| is_read(&known.name())) {
            let value = match known {
                OutputWord::Wins => Some(u8::from(solved.verdict() == Verdict::Win).into()),
                OutputWord::Ties => Some(u8::from(solved.verdict() == Verdict::Tie).into()),
                OutputWord::Lead => solved.lead(),
                OutputWord::Grundy => solved.grundy()?.map(IBig::from),
                OutputWord::Case => Some(case.into()),
            };
            match value {
                Some(value) => locals.push((known.name(), Datum::Number(value))),
                None => lack = Some("only heaps that add have a Grundy value"),
            }
        }
        for After { name, expr } in problem.afters.iter().filter(|after| is_read(&after.name)) {
            match solved.after()? {
                Some(after) if name.is_list() => locals.push((name.clone(), after.entries_of(problem, expr, meter)?)),
                Some(after) => locals.push((name.clone(), after.value_of(problem, expr, meter)?)),
                None => lack = Some("there is no best move here, so ask for it only with `if wins`"),
            }
        }
        let reads_one_heap = text.exprs().any(|expr| problem.cast.reads_one_heap(expr));
        let is_of_the_start = |name: &Name| name.role != Role::Local;
        let scope = match text.exprs().any(|expr| expr.names(&is_of_the_start)) {
            true => self.only_scope(reads_one_heap, meter)?,
            false => Scope::default(),
        };
        let pieces = with_locals(scope.context(), &locals, &mut |context| problem.render(text, context, meter));
        match (pieces, lack) {
            (Err(error), Some(help)) if error.kind() == ErrorKind::Rules => Err(error.with_help(help)),
            (pieces, _) => Ok(Shown(pieces?).to_string()),
        }
    }

    fn value_of(&self, problem: &Problem, expr: &Expr, meter: &mut Meter) -> Result<Datum> {
        let scope = self.only_scope(problem.cast.reads_one_heap(expr), meter)?;
        scope.context().value(expr, &mut meter.budget().lease(), meter)
    }

    /// The value of `expr` as a list, with its value for each heap if it speaks of one.
    fn entries_of(&self, problem: &Problem, expr: &Expr, meter: &mut Meter) -> Result<Datum> {
        let (mut entries, mut lease) = (Vec::new(), meter.budget().lease());
        self.each_scope(problem.cast.reads_one_heap(expr), meter, &mut |scope, meter| {
            let value = scope.context().value(expr, &mut lease, meter)?;
            value.items().iter().try_for_each(|entry| lease.push(&mut entries, entry.clone()))
        })?;
        Ok(Datum::List(entries.into()))
    }

    fn only_scope(&self, is_of_one_heap: bool, meter: &mut Meter) -> Result<Scope> {
        let (mut only, mut count) = (None, 0);
        self.each_scope(is_of_one_heap, meter, &mut |scope, _| {
            only.get_or_insert_with(|| scope.clone());
            count += 1;
            Ok(())
        })?;
        only.filter(|_| count == 1).ok_or_else(|| {
            Error::input(format!("the problem speaks of one heap, and the position has {count}"))
                .with_help("to speak of the list of heaps, read it as one: `input m, n[m]`")
        })
    }

    /// Visits each heap of the first game, or else all of it, where a number of a heap is then a list.
    fn each_scope(
        &self,
        is_of_one_heap: bool,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&Scope, &mut Meter) -> Result<()>,
    ) -> Result<()> {
        let instance = self.instance();
        let mut scope = instance.scope(&[], self.turn.is_second_player);
        let is_of_heaps = instance.game.problem().cast.is_of_heaps;
        let size = |heap: &UBig| Datum::Number(heap.clone().into());
        let (mut columns, mut lease) =
            (vec![Vec::new(); instance.game.problem().cast.names.len()], meter.budget().lease());
        let mut add = |row: Vec<Datum>, meter: &mut Meter| {
            meter.spend(32 * row.len() as u64)?;
            if is_of_one_heap || !is_of_heaps {
                scope.state = row;
                return visit(&scope, meter);
            }
            for (column, value) in columns.iter_mut().zip(row) {
                if let Datum::Number(number) = value {
                    lease.push(column, number)?;
                }
            }
            Ok(())
        };
        match &self.parts[0] {
            Part::Heaps(group) if is_of_heaps => {
                group.heaps.iter().try_for_each(|heap| add(vec![size(heap)], meter))?
            }
            Part::Heaps(group) => add(group.heaps.iter().map(size).collect(), meter)?,
            Part::Program(_, rows) => {
                for (row, copies) in rows {
                    (0..list_length(&copies.clone().into())?).try_for_each(|_| add(row.clone(), meter))?;
                }
            }
        }
        if is_of_one_heap || !is_of_heaps {
            return Ok(());
        }
        scope.state = columns.into_iter().map(|column| Datum::List(column.into())).collect();
        visit(&scope, meter)
    }
}

impl Position {
    /// The values of the `given`s, and of the variables that have no start value.
    pub fn named_inputs(&self, budget: &Budget) -> Result<Bindings> {
        let (instance, mut named) = (self.instance(), Bindings::default());
        for (name, value) in self.inputs(budget)?.0 {
            named.add(&name, &value, instance.game.problem().alphabet(&name.text));
        }
        Ok(named)
    }

    /// The position in the words of its game's `show`. There are none without that statement, or for a sum of games.
    pub fn shown(&self, budget: &Budget) -> Result<Option<Shown>> {
        let (instance, meter) = (self.instance(), &mut budget.meter());
        let problem = instance.game.problem();
        let Some(text) = problem.show.as_ref().filter(|_| self.parts.len() == 1) else { return Ok(None) };
        if matches!(&self.parts[0], Part::Program(_, rows) if rows.iter().any(|(_, copies)| !copies.is_one())) {
            // A split has left too many heaps to show.
            return Ok(None);
        }
        let mut pieces = Vec::new();
        let is_of_one_heap = text.exprs().any(|expr| problem.cast.reads_one_heap(expr));
        let shown = self.each_scope(is_of_one_heap, meter, &mut |scope, meter| {
            if !pieces.is_empty() {
                pieces.push(Piece::Text(", ".to_owned()));
            }
            pieces.extend(problem.render(text, scope.context(), meter)?);
            Ok(())
        });
        shown.map_err(|error| in_statement(error, format!("show {text}")))?;
        Ok(Some(Shown(pieces)))
    }
}
