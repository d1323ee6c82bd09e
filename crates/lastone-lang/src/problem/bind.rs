//! A problem whose game has got values for some of its `given`s.

use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::{After, Cases, Cast, Item, Limit, Measure, Problem, Segment, Text};
use crate::expr::build::replaced;
use crate::expr::values::{bind, substitute};
use crate::expr::{Datum, Expr, Name, Op, Role};

struct Binder<'a, 'm> {
    replacements: Vec<Expr>,
    cast: Cast,
    /// The name of each `after(…)`, and its new name.
    renamed: Vec<(Name, Name)>,
    meter: &'a mut Meter<'m>,
}

impl Problem {
    /// `cast` is that of the new game. `input` skips a number that has got a value, and is dropped if a list has.
    pub(crate) fn bound(
        &self,
        givens: &[Name],
        values: &[Option<Datum>],
        cast: Cast,
        meter: &mut Meter,
    ) -> Result<Self> {
        let binder =
            &mut Binder { replacements: bind(givens, values).1, cast: cast.clone(), renamed: Vec::new(), meter };
        let mut problem = Self { cast, limits: Vec::new(), ..self.clone() };
        for After { name, expr } in &mut problem.afters {
            *expr = binder.expr(expr)?;
            let new = Name::new(&format!("after({expr})"), Role::Local, name.sort);
            binder.renamed.push((std::mem::replace(name, new.clone()), new));
        }
        let read = Item::names_in(self.input.as_deref().unwrap_or_default());
        let keeps_its_format = read.iter().all(|name| !name.is_list() || binder.name(name).is_some());
        problem.input.take_if(|_| !keeps_its_format);
        binder.items(problem.input.as_deref_mut().unwrap_or_default())?;
        for name in read.into_iter().filter(|name| keeps_its_format && matches!(name.role, Role::Given(_))) {
            if let value @ Expr::Number(_) = binder.expr(&Expr::Name(name.clone()))? {
                problem.limits.push(Limit {
                    name: skipped(name),
                    measure: Measure::Entries,
                    low: value.clone(),
                    high: value,
                });
            }
        }
        for limit in &if keeps_its_format { self.limits.clone() } else { self.ranges() } {
            if let Some(name) = binder.name(&limit.name) {
                problem.limits.push(Limit {
                    name,
                    low: binder.expr(&limit.low)?,
                    high: binder.expr(&limit.high)?,
                    ..*limit
                });
            }
        }
        if let Some(function) = &mut problem.function {
            function.arguments.retain_mut(|(_, name)| binder.name(name).map(|new| *name = new).is_some());
        }
        for output in &mut problem.output {
            binder.text(&mut output.text)?;
            output.condition = output.condition.as_ref().map(|condition| binder.expr(condition)).transpose()?;
        }
        problem.show.iter_mut().chain(problem.words.iter_mut().flatten()).try_for_each(|text| binder.text(text))?;
        problem.alphabets.retain(|(name, _)| problem.cast.named(name).is_some());
        Ok(problem)
    }
}

fn skipped(name: &Name) -> Name {
    // The heap `a_` may have taken the name of the `given` `a`.
    Name::new(&format!("_{}", name.text), Role::Local, name.sort)
}

impl Binder<'_, '_> {
    /// What `name` has become, unless it has got a value.
    fn name(&self, name: &Name) -> Option<Name> {
        let Role::Given(index) = name.role else { return Some(self.cast.spelling_of(name)) };
        if let Expr::Name(new) = &self.replacements[index] { Some(new.clone()) } else { None }
    }

    fn expr(&mut self, expr: &Expr) -> Result<Expr> {
        let renamed = |part: &Expr| {
            let found = self.renamed.iter().find(|(old, _)| matches!(part, Expr::Name(name) if name == old));
            found.map(|(_, new)| Expr::Name(new.clone()))
        };
        let bound = substitute(&replaced(&self.cast.respelled(expr)?, &renamed)?, &self.replacements, self.meter)?;
        // A test that has become a constant still prints as one.
        let was_a_test = expr.is_condition() && !bound.is_condition();
        Ok(if was_a_test { Expr::binary(Op::Unequal, bound, Expr::number(0)) } else { bound })
    }

    fn text(&mut self, text: &mut Text) -> Result<()> {
        for segment in &mut text.segments {
            if let Segment::Value(expr) = segment {
                *expr = self.expr(expr)?;
            }
        }
        Ok(())
    }

    fn items(&mut self, items: &mut [Item]) -> Result<()> {
        for item in items {
            let (name, count, inner) = match item {
                Item::Number(name) | Item::Word(name) => (Some(name), None, &mut [][..]),
                Item::List(name, count) => (Some(name), count.as_mut(), &mut [][..]),
                Item::Times(count, items) => (None, Some(count), &mut items[..]),
                Item::Cases(Cases { count, items, .. }) => (None, count.as_mut(), &mut items[..]),
            };
            if let Some(name) = name {
                *name = self.name(name).unwrap_or_else(|| skipped(name));
            }
            if let Some(count) = count {
                *count = self.expr(count)?;
            }
            self.items(inner)?;
        }
        Ok(())
    }
}
