//! Puts a whole file together: its routines, and the definitions and imports that they rely on.

use itertools::Itertools;

use super::print::Dialect;
use crate::pseudocode::form::{Purpose, Unit};

/// A file but for its frame.
pub(crate) struct Pieces {
    pub imports: Vec<&'static str>,
    pub definitions: Vec<String>,
    pub has_main: bool,
    pub has_method: bool,
    pub recurses_deeply: bool,
}

pub(crate) fn print(unit: &Unit, dialect: &dyn Dialect) -> String {
    let spelling = dialect.spelling();
    let constants = unit.constants.iter().map(|(name, value)| dialect.constant(name, value) + "\n");
    let mut definitions = constants.chain(unit.routines.iter().map(|own| dialect.routine(own))).collect_vec();
    let mut code = definitions.iter().map(|text| without_text(text, spelling.comment)).join("");
    // Backwards, since a definition relies on those before it.
    for entry in spelling.support.rsplit("\n== ") {
        let Some((needle, text)) = entry.trim_start_matches("== ").split_once('\n') else { continue };
        if mentions(&code, needle) {
            let text = dialect.support(text.trim_end()) + "\n";
            code += &without_text(&text, spelling.comment);
            definitions.insert(0, text);
        }
    }
    let imports = spelling.imports.iter().filter(|(needle, _)| code.contains(needle));
    dialect.file(Pieces {
        imports: imports.map(|(_, import)| *import).dedup().collect(),
        definitions,
        has_main: unit.has(Purpose::Main),
        has_method: unit.has(Purpose::Method),
        recurses_deeply: unit.recurses_deeply,
    })
}

/// Whether `code` has the name that `needle` starts with, and not as a member or the end of another name.
fn mentions(code: &str, needle: &str) -> bool {
    code.match_indices(needle).any(|(at, _)| !code[..at].ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c)))
}

/// `source` less its comments and strings, which may hold the user's text, and so ask for nothing.
fn without_text(source: &str, comment: &str) -> String {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with(comment));
    lines.map(|line| pieces(line).into_iter().step_by(2).join(" ") + "\n").join("")
}

/// `line`, cut in turn into code and strings, with code first.
pub(super) fn pieces(line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut is_escaped = false;
    for (at, c) in line.char_indices() {
        if c == '"' && !is_escaped {
            pieces.push(&line[start..at]);
            start = at;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    pieces.push(&line[start..]);
    pieces
}
