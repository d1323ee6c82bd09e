//! Python 3.9 and later.

use itertools::Itertools;

use super::Spelling;
use super::print::{Binding, Dialect, Pieces, less_one};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Routine, Type};

pub(super) struct Python;

const SPELLING: Spelling = Spelling {
    names: &["python", "python3", "py"],
    has_unsigned: false,
    has_big_integers: true,
    is_camel_case: false,
    steps_in_seconds: 5e7,
    bool_bytes: 8.0,
    most_entries: 1e9 + 1.0,
    comment: "#",
    indent: "    ",
    punctuation: ["", ":", ""],
    wide_suffix: "",
    reserved: "False None True and as assert async await break class continue def del elif else except finally for from \
        global if import in is lambda nonlocal not or pass raise return try while with yield ValueError abs bin bool \
        dict hasattr int len list map math max min ord range sorted str sum sys tuple read_lines read_numbers write_lines",
    natives: &[
        ("abs", "abs({0})"),
        ("array", "~[{0}] * {1.}"),
        ("at", "{0.}[{1}]"),
        ("bit_length", "({0}).bit_length()"),
        ("choose", "~{1.} if {0.} else {2.}"),
        ("contains", "~{1.} in {0.}"),
        ("copy", "{0.}[:]"),
        ("count", "{0.}.count({1})"),
        ("distinct", "list(dict.fromkeys({0}))"),
        ("floor_div", "~{0.} // {1.}"),
        ("floor_mod", "~{0.} % {1.}"),
        ("gcd", "math.gcd({0}, {1})"),
        ("get", "{0}[{1}]"),
        ("greatest", "max({0})"),
        ("grid", "[[{0}] * {2.} for _ in range({1})]"),
        ("has", "~{1.} in {0}"),
        ("height", "len({0})"),
        ("is_w", "~{0}[{1}] == \"W\""),
        ("isqrt", "math.isqrt({0})"),
        ("joined", "~{0.} + {1.}"),
        ("key", "tuple({0})"),
        ("largest_heap", "max({0}, default=0)"),
        ("least", "min({0})"),
        ("len", "len({0})"),
        ("letter", "ord({0}[{1}])"),
        ("map", "{}"),
        ("max", "max({0}, {1})"),
        ("min", "min({0}, {1})"),
        ("numbers_from", "list(range({0}, {1.} + 1))"),
        ("pop", "{0}.pop()"),
        ("popcount", "bin({0}).count(\"1\")"),
        ("push", "{0}.append({1})"),
        ("put", "{0}[{1}] = {2}"),
        ("read_lines", "[list(map(int, line.split())) for line in sys.stdin if line.strip()]"),
        ("read_numbers", "list(map(int, sys.stdin.read().split()))"),
        ("repeated", "~{0.} * {1.}"),
        ("reversed", "{0.}[::-1]"),
        ("same", "~{0.} == {1.}"),
        ("shifted_right", "~{0.} >> {1.}"),
        ("slice", "{0.}[{1}:{2}]"),
        ("sorted", "sorted({0})"),
        ("spaced", "str.join(\" \", map(str, {0}))"),
        ("stack_at", "{0.}[{1}]"),
        ("stack_set", "{0}[{1}] = {2}"),
        ("sum", "sum({0})"),
        ("text", "str({0})"),
        ("write_lines", "sys.stdout.buffer.write(\"\".join(line + \"\\n\" for line in {0}).encode())"),
    ],
    support: &[],
    imports: &[("math.", "import math"), ("sys.", "import sys")],
};

/// Python refuses to read or print more than 4300 digits, unless it is told otherwise or is too old to be told.
const START: &str = r#"if __name__ == "__main__":
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    main()
"#;

impl Dialect for Python {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Nothing => "None".to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Int | Type::Heap => "int".to_owned(),
            Type::Text | Type::Letters => "str".to_owned(),
            Type::List(element) | Type::Stack(element) => format!("list[{}]", self.type_name(element)),
            Type::Map(key, value) => {
                format!("dict[{}, {}]", if key.is_scalar() { "int" } else { "tuple[int, ...]" }, self.type_name(value))
            }
        }
    }

    fn escape(&self, c: char) -> String {
        if c == '?' { c.to_string() } else { format!("\\U{:08x}", u32::from(c)) }
    }

    fn items(&self, items: &str, _: &Type) -> String {
        format!("[{items}]")
    }

    fn own(&self, value: &Expression) -> Option<(String, Binding)> {
        let Form::Truth(truth) = value.form else { return None };
        Some((if truth { "True" } else { "False" }.to_owned(), Binding::Atom))
    }

    fn operator(&self, operator: &'static str) -> &'static str {
        match operator {
            "&&" => "and",
            "||" => "or",
            "!" => "not ",
            "/" => "//",
            _ => operator,
        }
    }

    fn test(&self, keyword: &str, condition: &Expression) -> String {
        format!("{keyword} {}", self.plain(condition))
    }

    fn declaration(&self, variable: &CodeVariable, value: &Expression) -> String {
        match self.plain(value) {
            empty if empty == "[]" || empty == "{}" => {
                format!("{}: {} = {empty}", variable.name, self.type_name(&value.kind))
            }
            value => format!("{} = {value}", variable.name),
        }
    }

    fn count(&self, counter: &CodeVariable, low: &Expression, high: &Expression, falls: bool) -> String {
        let beyond = |end: &Expression, sign: &str, step: i32| match end.as_number() {
            Some(number) => (number + step).to_string(),
            None => format!("{} {sign} 1", self.operand(end, Binding::Sum)),
        };
        let past = less_one(high).map_or_else(|| beyond(high, "+", 1), |past| self.plain(past));
        let range = match self.plain(low) {
            _ if falls => format!("{}, {}, -1", self.plain(high), beyond(low, "-", -1)),
            first if first == "0" => past,
            first => format!("{first}, {past}"),
        };
        format!("for {} in range({range})", if counter.is_read { &counter.name } else { "_" })
    }

    fn each(&self, item: &CodeVariable, list: &Expression) -> String {
        format!("for {} in {}", if item.is_read { &item.name } else { "_" }, self.plain(list))
    }

    fn failure(&self, message: &str) -> String {
        format!("raise ValueError(\"{message}\")")
    }

    fn signature(&self, routine: &Routine) -> String {
        let parameters =
            routine.parameters.iter().map(|own| format!("{}: {}", own.name, self.type_name(&own.kind))).join(", ");
        format!("def {}({parameters}) -> {}", routine.name, self.type_name(&routine.result))
    }

    fn constant(&self, name: &str, value: &Expression) -> String {
        format!("{name} = {}", self.plain(value))
    }

    fn long_text(&self, lines: &[&str]) -> String {
        format!("(\n    \"{}\"\n)", lines.join("\"\n    \""))
    }

    fn file(&self, Pieces { imports, definitions, has_main }: Pieces) -> String {
        let imports = (!imports.is_empty()).then(|| imports.join("\n") + "\n");
        let start = has_main.then(|| START.to_owned());
        imports.into_iter().chain(definitions).chain(start).join("\n\n")
    }
}
