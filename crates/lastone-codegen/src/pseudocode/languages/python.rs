//! Python 3.9 and later.

use itertools::Itertools;

use super::file::Pieces;
use super::print::{Binding, Dialect};
use super::{Spelling, Width};
use crate::pseudocode::form::typing::binary;
use crate::pseudocode::form::{CodeVariable, Expression, Form, Purpose, Routine, Type};

pub(super) struct Python;

const SPELLING: Spelling = Spelling {
    names: &["python", "python3", "py"],
    has_unsigned: false,
    has_big_integers: true,
    has_128_bits: false,
    largest_small: 0.0,
    has_small_arrays: false,
    checks_indices: false,
    has_comprehensions: true,
    has_cache: true,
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
        dict hasattr int len list map math max min ord range sorted str sum sys tuple accumulate all any cache deque \
        has_input read_word reduce self words xor Solution",
    natives: &[
        ("abs", "abs({0})"),
        ("allow_long_numbers", "if hasattr(sys, \"set_int_max_str_digits\"):\n    sys.set_int_max_str_digits(0)"),
        ("array", "~[{0}] * {1.}"),
        ("at", "{0.}[{1}]"),
        ("best", "max({0}, default=0)"),
        ("bit_length", "({0}).bit_length()"),
        ("choose", "~{1?} if {0?} else {2?}"),
        ("contains", "={1.} in {0?}"),
        ("copy", "{0.}[:]"),
        ("count", "{0.}.count({1})"),
        ("distinct", "list(dict.fromkeys({0}))"),
        ("extend", "{0} += {1}"),
        ("floor_div", "/"),
        ("floor_mod", "%"),
        ("gcd", "math.gcd({0}, {1})"),
        ("gcd_of_all", "math.gcd(*{0.})"),
        ("get", "{0}[{1}]"),
        ("glued", "\"\".join({0})"),
        ("greatest", "max({0})"),
        ("grid", "[[{0}] * {2.} for _ in range({1})]"),
        ("has", "={1?} in {0}"),
        ("has_input", "has_input()"),
        ("height", "len({0})"),
        ("is_w", "={0}[{1}] == \"W\""),
        ("isqrt", "math.isqrt({0})"),
        ("joined", "+"),
        ("key", "tuple({0})"),
        ("largest_heap", "max({0}, default=0)"),
        ("least", "min({0})"),
        ("len", "len({0})"),
        ("letter", "ord({0}[{1}])"),
        ("map", "{}"),
        ("max", "max({0}, {1})"),
        ("min", "min({0}, {1})"),
        ("numbers_from", "list(range({0}, {1.} + 1))"),
        ("only_zeros_left", "all(word == \"0\" for word in words)"),
        ("pop", "{0}.pop()"),
        ("popcount", "bin({0}).count(\"1\")"),
        ("prefix_sums", "[0, *accumulate({0})]"),
        ("push", "{0}.append({1})"),
        ("put", "{0}[{1}] = {2}"),
        ("read_number", "int(read_word())"),
        ("read_word", "read_word()"),
        ("repeated", "*"),
        ("reversed", "{0.}[::-1]"),
        ("same", "=="),
        ("shifted_right", ">>"),
        ("slice", "{0.}[{1}:{2}]"),
        ("sort", "{0}.sort()"),
        ("sorted", "sorted({0})"),
        ("spaced", "\" \".join(map(str, {0}))"),
        ("stack_at", "{0.}[{1}]"),
        ("stack_set", "{0}[{1}] = {2}"),
        ("sum", "sum({0})"),
        ("sum_between", "sum({0.}[{1}:{2}])"),
        ("text", "str({0})"),
        ("words_left", "len(words)"),
        ("write_lines", "sys.stdout.buffer.write(\"\".join(line + \"\\n\" for line in {0}).encode())"),
        ("xor", "reduce(xor, {0}, 0)"),
    ],
    narrow_natives: &[],
    support: include_str!("support/python.txt"),
    imports: &[
        ("math.", "import math"),
        ("sys.", "import sys"),
        ("deque[", "from collections import deque"),
        ("@cache", "from functools import cache"),
        ("reduce(", "from functools import reduce"),
        ("accumulate(", "from itertools import accumulate"),
        ("reduce(xor", "from operator import xor"),
    ],
};

/// A comprehension that is longer gets a line for each of its loops.
const LONGEST_COMPREHENSION: usize = 80;
/// A call takes up to four of these, and about 1 kB of the stack.
const DEEP_RECURSION: &str = "sys.setrecursionlimit(20000)\n";

impl Python {
    fn range(&self, low: &Expression, high: &Expression, falls: bool) -> String {
        let beyond = |end: &Expression, sign| {
            self.plain(&binary(sign, end.clone(), Expression::number(1)).expect("the end of a range is a number"))
        };
        let past = beyond(high, "+");
        match self.plain(low) {
            _ if falls => format!("range({}, {}, -1)", self.plain(high), beyond(low, "-")),
            first if first == "0" => format!("range({past})"),
            first => format!("range({first}, {past})"),
        }
    }

    /// A range whose values nothing reads.
    fn rounds(&self, low: &Expression, high: &Expression) -> String {
        if *low == Expression::number(1) {
            format!("range({})", self.plain(high))
        } else {
            self.range(low, high, false)
        }
    }

    /// `parts` are the item and then the clauses.
    fn comprehension(&self, opening: &str, parts: &[Expression], closing: &str) -> String {
        let is_read = |counter: &Expression| {
            parts.iter().filter(|part| part.any(&mut |own| own.root() == counter.root())).count() > 1
        };
        let line = |part: &Expression| match (&part.form, part.parts()) {
            (Form::Native("up", _), [counter, low, high]) if low.as_number().is_some() && !is_read(counter) => {
                format!("for _ in {}", self.rounds(low, high))
            }
            (Form::Native("each", _), [item, list]) => {
                format!("for {} in {}", self.plain(item), self.operand(list, Binding::Logic))
            }
            (Form::Native(way @ ("up" | "down"), _), [counter, low, high]) => {
                format!("for {} in {}", self.plain(counter), self.range(low, high, *way == "down"))
            }
            (Form::Native("when", _), [test]) => format!("if {}", self.operand(test, Binding::Logic)),
            _ => self.plain(part),
        };
        let lines = parts.iter().map(line).collect_vec();
        match lines.join(" ") {
            text if text.len() <= LONGEST_COMPREHENSION => format!("{opening}{text}{closing}"),
            _ => format!("{opening}\n{}{closing}", self.indented(&lines.join("\n"))),
        }
    }

    fn slice(&self, list: &Expression, start: &Expression, end: &Expression) -> String {
        let start = if *start == Expression::number(0) { String::new() } else { self.plain(start) };
        let is_to_the_end = matches!(&end.form, Form::Native("len", of) if of[0] == *list);
        let end = if is_to_the_end { String::new() } else { self.plain(end) };
        format!("{}[{start}:{end}]", self.operand(list, Binding::Atom))
    }

    fn places(&self, word: &Expression, alphabet: &Expression, first: &Expression) -> String {
        let shift = first.as_number().filter(|first| !first.is_zero()).map(|first| format!("{first:+}"));
        let shift = shift.map(|shift| format!(" {} {}", &shift[..1], &shift[1..])).unwrap_or_default();
        format!("[{}.index(letter){shift} for letter in {}]", self.plain(alphabet), self.plain(word))
    }
}

impl Dialect for Python {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn width(&self) -> Width {
        Width::Wide
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Nothing => "None".to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Int | Type::Heap | Type::Small => "int".to_owned(),
            Type::Text | Type::Letters => "str".to_owned(),
            Type::List(element) | Type::Stack(element) => format!("list[{}]", self.type_name(element)),
            Type::Map(key, value) => {
                format!("dict[{}, {}]", if key.is_scalar() { "int" } else { "tuple[int, ...]" }, self.type_name(value))
            }
        }
    }

    fn escape(&self, c: char) -> String {
        format!("\\U{:08x}", u32::from(c))
    }

    fn items(&self, items: &str, _: &Type) -> String {
        format!("[{items}]")
    }

    fn own(&self, value: &Expression) -> Option<(String, Binding)> {
        let text = match (&value.form, value.parts()) {
            (Form::Truth(truth), _) => if *truth { "True" } else { "False" }.to_owned(),
            (Form::Not(_), [Expression { form: Form::Native(name @ ("has" | "contains"), parts), .. }]) => {
                let template = if *name == "has" { "={1?} not in {0}" } else { "={1.} not in {0?}" };
                return Some(self.fill(template, parts, &value.kind));
            }
            (Form::Native("any_of", _), parts) => self.comprehension("any(", parts, ")"),
            (Form::Native("all_of", _), parts) => self.comprehension("all(", parts, ")"),
            (Form::Native("sum_of", _), parts) => self.comprehension("sum(", parts, ")"),
            (Form::Native("list_of", _), parts) => self.comprehension("[", parts, "]"),
            (Form::Native("best_of", _), parts) => self.comprehension("max([", parts, "], default=0)"),
            (Form::Native("slice", _), [list, start, end]) => self.slice(list, start, end),
            (Form::Native("places", _), [word, alphabet, first]) => self.places(word, alphabet, first),
            _ => return None,
        };
        Some((text, Binding::Atom))
    }

    fn method(&self, text: String) -> String {
        self.enclosed("class Solution", &text)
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
        if counter.is_read {
            format!("for {} in {}", counter.name, self.range(low, high, falls))
        } else {
            format!("for _ in {}", self.rounds(low, high))
        }
    }

    fn each(&self, item: &CodeVariable, list: &Expression) -> String {
        format!("for {} in {}", if item.is_read { &item.name } else { "_" }, self.plain(list))
    }

    fn failure(&self, message: &str) -> String {
        format!("raise ValueError(\"{message}\")")
    }

    fn signature(&self, routine: &Routine) -> String {
        let parameters = routine.parameters.iter().map(|own| format!("{}: {}", own.name, self.type_name(&own.kind)));
        let receiver = (routine.purpose == Purpose::Method).then(|| "self".to_owned());
        let parameters = receiver.into_iter().chain(parameters).join(", ");
        let mark = if routine.is_cached { "@cache\n" } else { "" };
        format!("{mark}def {}({parameters}) -> {}", routine.name, self.type_name(&routine.result))
    }

    fn constant(&self, name: &str, value: &Expression) -> String {
        format!("{name} = {}", self.plain(value))
    }

    fn long_text(&self, lines: &[&str]) -> String {
        format!("(\n    \"{}\"\n)", lines.join("\"\n    \""))
    }

    fn file(&self, Pieces { mut imports, definitions, has_main, recurses_deeply, .. }: Pieces) -> String {
        if recurses_deeply && !imports.contains(&"import sys") {
            imports.insert(usize::from(imports.contains(&"import math")), "import sys");
        }
        let setting = if recurses_deeply { format!("\n{DEEP_RECURSION}") } else { String::new() };
        let imports = (!imports.is_empty()).then(|| imports.join("\n") + "\n" + &setting);
        let start = has_main.then(|| "if __name__ == \"__main__\":\n    main()\n".to_owned());
        imports.into_iter().chain(definitions).chain(start).join("\n\n")
    }
}
