//! Gives everything a name that the language allows and that nothing else has.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::{Form, Routine, Unit, walk, walk_expressions};
use crate::pseudocode::languages::Dialect;

/// Public functions keep their names. Within a routine the user's names come first, and the generator's own give way.
pub(crate) fn assign(unit: &mut Unit, dialect: &dyn Dialect) {
    let reserved = dialect.spelling().reserved.split_whitespace();
    let mut global = Names { dialect, taken: reserved.map(str::to_owned).collect(), given: HashMap::default() };
    unit.routines
        .iter_mut()
        .sorted_by_key(|routine| !routine.is_public)
        .for_each(|routine| global.give(&mut routine.name));
    unit.constants.iter_mut().for_each(|(name, _)| global.give(name));
    global.taken.insert("main".to_owned());
    for routine in &mut unit.routines {
        let (mut local, mut wanted) = (global.clone(), Vec::new());
        each_name(routine, &mut |name| wanted.push(name.clone()));
        wanted.sort_by_key(|name| (name.ends_with('\''), !name.starts_with('$')));
        wanted.iter_mut().for_each(|name| local.give(name));
        each_name(routine, &mut |name| local.give(name));
    }
}

#[derive(Clone)]
struct Names<'a> {
    dialect: &'a dyn Dialect,
    taken: HashSet<String>,
    given: HashMap<String, String>,
}

impl Names<'_> {
    /// Replaces a name of the pseudocode, always by the same one.
    fn give(&mut self, name: &mut String) {
        let free = self.given.entry(name.clone()).or_insert_with(|| {
            let bare = name.trim_end_matches(['(', ')', '\'']);
            let stem = match bare.strip_prefix('$') {
                Some(users) => self.dialect.adopt(&plain(users)),
                None if bare.starts_with(char::is_uppercase) => bare.to_owned(),
                None if self.dialect.spelling().is_camel_case => camel_case(&plain(bare)),
                None => plain(bare).to_ascii_lowercase(),
            };
            let underscored = (!name.ends_with('\'') && !stem.ends_with('_')).then(|| format!("{stem}_"));
            let mut choices =
                [stem.clone()].into_iter().chain(underscored).chain((2..).map(|number| format!("{stem}{number}")));
            choices.find(|choice| self.taken.insert(choice.clone())).unwrap_or_default()
        });
        name.clone_from(free);
    }
}

fn each_name(routine: &mut Routine, visit: &mut impl FnMut(&mut String)) {
    routine.parameters.iter_mut().for_each(|parameter| visit(&mut parameter.name));
    walk(&mut routine.body, &mut |instruction| {
        instruction.anatomy().0.into_iter().for_each(|own| visit(&mut own.name))
    });
    walk_expressions(&mut routine.body, &mut |part| {
        if let Form::Name { name, .. } | Form::Call(name, _) = &mut part.form {
            visit(name);
        }
    });
}

/// ASCII words joined by single underscores, which no language keeps for itself.
fn plain(name: &str) -> String {
    let name = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).join("_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("v{name}") }
}

fn camel_case(name: &str) -> String {
    let capitalised = |(index, word): (usize, &str)| match word.split_at_checked(1) {
        Some((initial, rest)) if index > 0 => initial.to_uppercase() + rest,
        _ => word.to_owned(),
    };
    name.split('_').enumerate().map(capitalised).join("")
}
