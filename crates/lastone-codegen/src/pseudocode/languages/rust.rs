//! Rust, from the 2021 edition on.

use itertools::Itertools;

use super::file::Pieces;
use super::print::{Binding, Dialect, less_one};
use super::{Spelling, Width};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Purpose, Routine, Type};

pub(super) struct Rust(pub Width);

const SPELLING: Spelling = Spelling {
    names: &["rust", "rs"],
    has_unsigned: true,
    has_big_integers: false,
    has_128_bits: true,
    largest_small: i32::MAX as f64,
    has_small_arrays: false,
    checks_indices: true,
    has_comprehensions: false,
    has_cache: false,
    is_camel_case: false,
    steps_in_seconds: 2e9,
    bool_bytes: 1.0,
    most_entries: 1e9 + 1.0,
    comment: "//",
    indent: "    ",
    punctuation: [";", " {", "}\n"],
    wide_suffix: "",
    reserved: "abstract as async await become box break const continue crate do dyn else enum extern false final fn for \
        gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait \
        true try type typeof unsafe unsized use virtual where while yield i64 u64 usize std sorted spaced \
        i32 i128 has_input read_word read_number words_left only_zeros_left places",
    natives: &[
        ("abs", "{T}::abs({0})"),
        ("array", "vec![{0!}; {1#}]"),
        ("at", "{0.}[{1#}]"),
        ("cast", "~{0.} as {T}"),
        ("choose", "~if {0} { {1!} } else { {2!} }"),
        ("contains", "{0.}.contains(&{1.})"),
        ("copy", "{0.}.to_vec()"),
        ("get", "{0}[&{1.}]"),
        ("glued", "{0}.concat()"),
        ("grid", "vec![vec![{0!}; {2#}]; {1#}]"),
        ("has", "{0}.contains_key(&{1.})"),
        ("has_input", "has_input()"),
        ("heaps", "{0.}.iter().map(|&n| u64::try_from(n).unwrap()).collect::<Vec<_>>()"),
        ("height", "~{0.}.len() as {T}"),
        ("ints", "{0.}.iter().map(|&n| i64::try_from(n).unwrap()).collect::<Vec<_>>()"),
        ("is_w", "={0}.as_bytes()[{1#}] == b'W'"),
        ("joined", "[&{0.}[..], &{1.}[..]].concat()"),
        ("key", "{0.}[..]"),
        ("len", "~{0.}.len() as {T}"),
        ("letter", "{T}::from({0}.as_bytes()[{1#}])"),
        ("map", "HashMap::new()"),
        ("max", "{T}::max({0}, {1})"),
        ("min", "{T}::min({0}, {1})"),
        ("narrowed", "i32::try_from({0}).unwrap()"),
        ("narrowed_list", "{0.}.iter().map(|&x| i32::try_from(x).unwrap()).collect()"),
        ("only_zeros_left", "only_zeros_left()"),
        ("places", "places({0&}, {1}, {2})"),
        ("pop", "{0}.pop()"),
        ("popcount", "~{T}::count_ones({0}) as {T}"),
        ("push", "{0}.push({1!})"),
        ("put", "{0}.insert({1!}, {2!})"),
        ("read_number", "read_number()"),
        ("read_word", "read_word()"),
        ("same", "={0.}[..] == {1.}[..]"),
        ("sort", "{0}.sort_unstable()"),
        ("sorted", "sorted({0&})"),
        ("spaced", "spaced({0&})"),
        ("stack_at", "{0.}[{1#}]"),
        ("stack_set", "{0}[{1#}] = {2!}"),
        ("sum", "{0.}.iter().sum::<{T}>()"),
        ("text", "{0.}.to_string()"),
        ("widened", "{0}.iter().map(|&x| {I}::from(x)).collect::<{T}>()"),
        ("widened_rows", "{0}.iter().map(|row| row.iter().map(|&x| {I}::from(x)).collect()).collect::<{T}>()"),
        ("words_left", "words_left()"),
        ("write_lines", "print!(\"{}\", {0}.into_iter().map(|line| line + \"\\n\").collect::<String>())"),
    ],
    narrow_natives: &[],
    support: include_str!("support/rust.txt"),
    imports: &[("HashMap", "use std::collections::HashMap;"), ("Mutex", "use std::sync::Mutex;")],
};

fn is_lent(value: &Expression) -> bool {
    matches!(value.form, Form::Name { is_lent: true, .. })
}

/// As LeetCode makes it: `canIWin` is `can_i_win`, and `stoneGameII` is `stone_game_ii`.
fn snake_case(name: &str) -> String {
    let mut result = String::new();
    let mut before = '_';
    for (c, after) in name.chars().chain(['_']).tuple_windows() {
        if c.is_uppercase() && before != '_' && (!before.is_uppercase() || after.is_lowercase()) {
            result.push('_');
        }
        result.push(c.to_ascii_lowercase());
        before = c;
    }
    result
}

impl Rust {
    /// `value`, if it is a place that is being read, as a value of its own.
    fn owned(&self, value: &Expression) -> String {
        match (&value.form, &value.kind) {
            (Form::Native("key" | "list" | "rows", parts), _) => self.owned(&parts[0]),
            (_, Type::List(_) | Type::Stack(_)) if value.root().is_some() => format!("{}.to_vec()", self.plain(value)),
            (Form::Text(_), Type::Text) => format!("{}.to_string()", self.plain(value)),
            _ => self.plain(value),
        }
    }
}

impl Dialect for Rust {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn width(&self) -> Width {
        self.0
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Nothing => "()".to_owned(),
            Type::Bool => "bool".to_owned(),
            _ if self.is_small(kind) => "i32".to_owned(),
            Type::Int | Type::Small => if self.0 == Width::Huge { "i128" } else { "i64" }.to_owned(),
            Type::Heap => "u64".to_owned(),
            Type::Text => "String".to_owned(),
            Type::Letters => "&str".to_owned(),
            Type::List(element) | Type::Stack(element) => format!("Vec<{}>", self.type_name(element)),
            Type::Map(key, value) => format!("HashMap<{}, {}>", self.type_name(key), self.type_name(value)),
        }
    }

    fn escape(&self, c: char) -> String {
        c.escape_default().to_string()
    }

    fn adopt(&self, name: &str) -> String {
        snake_case(name)
    }

    fn method_name(&self, name: &str) -> String {
        snake_case(name)
    }

    fn method(&self, text: String) -> String {
        self.enclosed("impl Solution", &text)
    }

    fn own(&self, value: &Expression) -> Option<(String, Binding)> {
        let Form::Native("concat", parts) = &value.form else { return None };
        let (mut template, mut arguments) = (String::new(), String::new());
        for part in parts {
            match &part.form {
                Form::Text(text) => template += &text.replace('{', "{{").replace('}', "}}"),
                form => {
                    template += "{}";
                    arguments += ", ";
                    arguments += &self.plain(if let Form::Native("text", number) = form { &number[0] } else { part });
                }
            }
        }
        let template = self.plain(&Expression { form: Form::Text(template), kind: Type::Text });
        Some((format!("format!({template}{arguments})"), Binding::Atom))
    }

    fn items(&self, items: &str, kind: &Type) -> String {
        if items.is_empty() {
            self.type_name(kind).replacen('<', "::<", 1) + "::new()"
        } else {
            format!("vec![{items}]")
        }
    }

    fn test(&self, keyword: &str, condition: &Expression) -> String {
        format!("{keyword} {}", self.plain(condition))
    }

    fn returning(&self, value: &Expression, is_last: bool) -> String {
        let local = if let Form::Native("list", parts) = &value.form { &parts[0] } else { value };
        let is_moved = value.kind.is_scalar() || matches!(local.form, Form::Name { is_lent: false, .. });
        let text = if is_moved { self.plain(local) } else { self.kept(value) };
        if is_last { text } else { format!("return {text};") }
    }

    fn index(&self, value: &Expression) -> String {
        match &value.form {
            Form::Number(number) if !number.to_string().starts_with('-') => number.to_string(),
            Form::Native("len" | "height", parts) => format!("{}.len()", self.operand(&parts[0], Binding::Atom)),
            _ => format!("{} as usize", self.operand(value, Binding::Atom)),
        }
    }

    fn lent(&self, value: &Expression) -> String {
        match &value.form {
            _ if value.kind.is_scalar() || is_lent(value) => self.plain(value),
            _ if matches!(value.kind, Type::Map(..)) => format!("&mut {}", self.plain(value)),
            Form::Items(items) => format!("&[{}]", self.series(items, &|item| self.plain(item))),
            _ => format!("&{}", self.operand(value, Binding::Atom)),
        }
    }

    fn kept(&self, value: &Expression) -> String {
        if value.as_number().is_some() { self.wide(value) } else { self.owned(value) }
    }

    fn wide(&self, value: &Expression) -> String {
        let needs_a_type = value.as_number().is_some() && self.0 != Width::Narrow;
        self.plain(value) + &if needs_a_type { self.type_name(&value.kind) } else { String::new() }
    }

    fn declaration(&self, variable: &CodeVariable, value: &Expression) -> String {
        let (name, kind) = (&variable.name, self.type_name(&value.kind));
        let keyword = if variable.is_changed { "let mut" } else { "let" };
        match &value.form {
            Form::Number(_) | Form::Native("map", _) => format!("{keyword} {name}: {kind} = {}", self.plain(value)),
            Form::Items(items) if items.is_empty() => format!("{keyword} {name}: {kind} = Vec::new()"),
            _ => format!("{keyword} {name} = {}", self.kept(value)),
        }
    }

    fn count(&self, counter: &CodeVariable, low: &Expression, high: &Expression, falls: bool) -> String {
        let end = |value| self.operand(value, Binding::Bitwise);
        let first = if low.as_number().is_some() && high.is_narrow() { self.wide(low) } else { end(low) };
        let range =
            less_one(high).map_or_else(|| format!("{first}..={}", end(high)), |past| format!("{first}..{}", end(past)));
        let name = if counter.is_read { &counter.name } else { "_" };
        if falls { format!("for {name} in ({range}).rev()") } else { format!("for {name} in {range}") }
    }

    fn each(&self, item: &CodeVariable, list: &Expression) -> String {
        let name = if item.is_read { &item.name } else { "_" };
        match &list.form {
            Form::Items(items) if !items.is_empty() => {
                let is_first = |other: &Expression| std::ptr::eq(other, &items[0]);
                format!(
                    "for {name} in [{}]",
                    self.series(items, &|own| if is_first(own) { self.wide(own) } else { self.plain(own) })
                )
            }
            _ => {
                let list =
                    if is_lent(list) { self.plain(list) } else { format!("&{}", self.operand(list, Binding::Atom)) };
                format!("for {}{name} in {list}", if item.kind.is_scalar() && item.is_read { "&" } else { "" })
            }
        }
    }

    fn failure(&self, message: &str) -> String {
        format!("panic!(\"{message}\")")
    }

    fn signature(&self, routine: &Routine) -> String {
        let parameter = |own: &CodeVariable| {
            let is_map = matches!(own.kind, Type::Map(..));
            let marks = [(own.is_changed && !is_map, "mut "), (!own.is_read, "_")];
            let mark = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).join("");
            let kind = match own.kind.element() {
                None if own.kind == Type::Text && routine.purpose != Purpose::Method => "&str".to_owned(),
                _ if is_map => format!("&mut {}", self.type_name(&own.kind)),
                Some(element) if routine.purpose != Purpose::Method => format!("&[{}]", self.type_name(element)),
                _ => self.type_name(&own.kind),
            };
            format!("{mark}{}: {kind}", own.name)
        };
        let head = format!("fn {}({})", routine.name, routine.parameters.iter().map(parameter).join(", "));
        match routine.purpose {
            Purpose::Main => head,
            Purpose::Public | Purpose::Method => format!("pub {head} -> {}", self.type_name(&routine.result)),
            _ => format!("{head} -> {}", self.type_name(&routine.result)),
        }
    }

    fn constant(&self, name: &str, value: &Expression) -> String {
        let kind = value.kind.element().map_or("&str".to_owned(), |element| format!("&[{}]", self.type_name(element)));
        format!(
            "const {name}: {kind} = {};",
            if value.kind == Type::Letters { self.plain(value) } else { self.lent(value) }
        )
    }

    fn long_text(&self, lines: &[&str]) -> String {
        format!("\"\\\n    {}\"", lines.join("\\\n    "))
    }

    fn file(&self, Pieces { imports, definitions, .. }: Pieces) -> String {
        imports.iter().map(|import| format!("{import}\n")).chain(definitions).join("\n")
    }
}
