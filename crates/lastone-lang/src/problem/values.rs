//! Values by name, as an input gives them.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

use crate::expr::exact::{Context, Local};
use crate::expr::{Datum, Expr, Name, Role, Scope};

/// Names with their values. A list of lists is [packed](crate::expr::rows).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Values(pub Vec<(Name, Datum)>);

impl Values {
    pub fn get(&self, name: &Name) -> Option<&Datum> {
        self.0.iter().find(|(own, _)| own.text == name.text).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &Name, value: Datum) {
        match self.0.iter_mut().find(|(own, _)| own.text == name.text) {
            Some((_, old)) => *old = value,
            None => self.0.push((name.clone(), value)),
        }
    }

    /// Whether it has a value for each name in `expr`.
    pub fn covers(&self, expr: &Expr) -> bool {
        expr.depends_only_on(&|name| self.get(name).is_some())
    }

    /// The value of a number that it [covers](Self::covers).
    pub fn evaluate(&self, expr: &Expr, meter: &mut Meter) -> Result<IBig> {
        meter.spend(16 * self.0.len() as u64)?;
        let mut scope = Scope::default();
        for (name, value) in &self.0 {
            let (places, index) = match name.role {
                Role::Given(index) => (&mut scope.givens, index),
                Role::State(index) => (&mut scope.state, index),
                _ => continue,
            };
            places.resize(places.len().max(index + 1), Datum::Number(IBig::ZERO));
            places[index] = value.clone();
        }
        with_locals(scope.context(), &self.0, &mut |context| context.number(expr, meter))
    }
}

/// Runs `inside` with the local names among `values` in scope.
pub(crate) fn with_locals<T>(context: Context, values: &[(Name, Datum)], inside: &mut dyn FnMut(Context) -> T) -> T {
    let Some(next) = values.iter().position(|(name, _)| name.role == Role::Local) else { return inside(context) };
    let (name, value) = &values[next];
    let local = Local { name, value: value.clone(), outer: context.locals };
    with_locals(Context { scope: context.scope, locals: Some(&local) }, &values[next + 1..], inside)
}
