//! The names that the statements of a problem may use, in either spelling of a game.

use lastone_base::error::Result;

use crate::expr::build::replaced;
use crate::expr::{Expr, Name, Role};

/// What a problem has to know of its game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cast {
    /// The `given`s and variables in the order declared, each with whether it has a start value.
    pub names: Vec<(Name, bool)>,
    /// Whether the variables describe one of any number of heaps.
    pub is_of_heaps: bool,
    /// Whether a start has a list of heaps, unless the problem says otherwise.
    pub has_many_heaps: bool,
    pub splits: bool,
    pub has_gain: bool,
}

impl Cast {
    /// `name` as this game spells it. The heap `a_` is `a` once the `given` of that name has a value.
    pub(super) fn spelling_of(&self, name: &Name) -> Name {
        let own = self.names.iter().find(|(own, _)| matches!(own.role, Role::State(_)) && own.role == name.role);
        own.map_or_else(|| name.clone(), |(own, _)| Name { text: own.text.clone(), ..name.clone() })
    }

    pub(crate) fn respelled(&self, expr: &Expr) -> Result<Expr> {
        replaced(expr, &|part| {
            if let Expr::Name(name) = part { Some(Expr::Name(self.spelling_of(name))) } else { None }
        })
    }

    pub(super) fn named(&self, text: &str) -> Option<&Name> {
        self.names.iter().map(|(name, _)| name).find(|name| *name.text == *text)
    }

    /// Whether each heap has a number by this declared name.
    pub(super) fn is_of_each_heap(&self, name: &Name) -> bool {
        self.is_of_heaps && matches!(name.role, Role::State(_)) && !name.is_list()
    }

    /// Whether `expr` speaks of one heap, and not of the list of all.
    pub fn reads_one_heap(&self, expr: &Expr) -> bool {
        let is_as_declared = |name: &Name| matches!(name.role, Role::State(_)) && self.named(&name.text) == Some(name);
        self.is_of_heaps && expr.names(&is_as_declared)
    }
}
