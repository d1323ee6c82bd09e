//! Gives everything a name that the language allows and that nothing else has.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::{Instruction, Purpose, Routine, Unit, walk, walk_names};
use crate::pseudocode::languages::Dialect;

/// What a counter, and the item of a loop, is called when its own name is taken.
const COUNTERS: &[&str] = &["i", "j", "k", "x", "y"];
const ITEMS: &[&str] = &["x", "y", "z"];

/// Public functions keep their names. Within a routine the user's names come first, and the generator's own give way.
pub(crate) fn assign(unit: &mut Unit, dialect: &dyn Dialect) {
    let reserved = dialect.spelling().reserved.split_whitespace();
    let mut global = Names { dialect, taken: reserved.map(str::to_owned).collect(), given: HashMap::default() };
    for routine in unit.routines.iter_mut().sorted_by_key(|routine| routine.purpose) {
        if routine.purpose == Purpose::Method {
            global.taken.insert("main".to_owned());
            routine.name = global.free_name(&dialect.method_name(&plain(&routine.name)), true, &[]);
        } else {
            global.give(&mut routine.name, &[]);
        }
    }
    unit.constants.iter_mut().for_each(|(name, _)| global.give(name, &[]));
    global.taken.insert("main".to_owned());
    for routine in &mut unit.routines {
        let mut local = global.clone();
        let stand_ins = stand_ins(routine);
        let mut wanted = Vec::new();
        each_name(routine, &mut |name| wanted.push(name.clone()));
        wanted.sort_by_key(|name| (name.ends_with('\''), !name.starts_with('$')));
        for name in &mut wanted {
            local.give(name, stand_ins.get(name).copied().unwrap_or_default());
        }
        each_name(routine, &mut |name| local.give(name, &[]));
    }
}

fn stand_ins(routine: &mut Routine) -> HashMap<String, &'static [&'static str]> {
    let mut found = HashMap::default();
    walk(&mut routine.body, &mut |instruction| match instruction {
        Instruction::Count { counter, .. } => _ = found.insert(counter.name.clone(), COUNTERS),
        Instruction::Each(item, ..) => _ = found.insert(item.name.clone(), ITEMS),
        Instruction::Define(inner) => found.extend(inner.parameters.iter().map(|own| (own.name.clone(), COUNTERS))),
        _ => {}
    });
    found
}

#[derive(Clone)]
struct Names<'a> {
    dialect: &'a dyn Dialect,
    taken: HashSet<String>,
    given: HashMap<String, String>,
}

impl Names<'_> {
    /// Replaces a name of the pseudocode, always by the same one.
    fn give(&mut self, name: &mut String, stand_ins: &[&str]) {
        if !self.given.contains_key(name) {
            let bare = name.trim_end_matches(['(', ')', '\'']);
            let stem = match bare.strip_prefix('$') {
                Some(users) => self.dialect.adopt(&plain(users)),
                None if bare.starts_with(char::is_uppercase) => bare.to_owned(),
                None if self.dialect.spelling().is_camel_case => camel_case(&plain(bare)),
                None => plain(bare).to_ascii_lowercase(),
            };
            let hides_another = name.ends_with('\'');
            let stand_ins = if hides_another || !name.starts_with('$') { stand_ins } else { &[] };
            let free = self.free_name(&stem, !hides_another, stand_ins);
            self.given.insert(name.clone(), free);
        }
        *name = self.given[name].clone();
    }

    fn free_name(&mut self, stem: &str, may_underscore: bool, stand_ins: &[&str]) -> String {
        let mut choices = vec![stem.to_owned()];
        choices.extend(stand_ins.iter().map(|&name| name.to_owned()));
        if may_underscore && !stem.ends_with('_') {
            choices.push(format!("{stem}_"));
        }
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        choices.into_iter().chain(numbered).find(|choice| self.taken.insert(choice.clone())).unwrap_or_default()
    }
}

fn each_name(routine: &mut Routine, visit: &mut dyn FnMut(&mut String)) {
    routine.parameters.iter_mut().for_each(|parameter| visit(&mut parameter.name));
    walk_names(&mut routine.body, visit);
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
