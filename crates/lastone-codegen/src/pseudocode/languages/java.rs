//! Java 8 and later.

use itertools::Itertools;
use lastone_base::error::{Error, Result};

use super::file::Pieces;
use super::print::{Binding, Dialect};
use super::{Spelling, Width, java_ints};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Purpose, Routine, Type, Unit, walk_expressions};

/// A method holds 65535 bytes, and no part of an expression compiles to more than 8.
const MOST_PARTS: usize = 8000;

pub(super) struct Java(pub Width);

const SPELLING: Spelling = Spelling {
    names: &["java"],
    has_unsigned: false,
    has_big_integers: false,
    has_128_bits: false,
    largest_small: i32::MAX as f64,
    has_small_arrays: true,
    checks_indices: true,
    has_comprehensions: false,
    has_cache: false,
    is_camel_case: true,
    steps_in_seconds: 1e9,
    bool_bytes: 1.0,
    most_entries: 1e9 + 1.0,
    comment: "//",
    indent: "    ",
    punctuation: [";", " {", "}\n"],
    wide_suffix: "L",
    reserved: "abstract assert boolean break byte case catch char class const continue default do double else enum \
        extends false final finally float for goto if implements import instanceof int interface long native new null \
        package private protected public return short static strictfp super switch synchronized this throw throws \
        transient true try var void volatile while yield clone equals finalize getClass hashCode notify notifyAll \
        toString wait args java ArrayList Arrays Boolean HashMap Long LongBuffer Math String System sorted spaced \
        toArray writeLines hasInput readWord lines words places row_ Integer IntBuffer Solution Main",
    natives: &[
        ("abs", "Math.abs({0!})"),
        ("at", "{0.}[{1#}]"),
        ("cast", "(long) {0.}"),
        ("choose", "~{0?} ? {1!} : {2!}"),
        ("copy", "{0.}.clone()"),
        ("floor_div", "Math.floorDiv({0!}, {1!})"),
        ("floor_mod", "Math.floorMod({0!}, {1!})"),
        ("get", "{0}.get({1!})"),
        ("glued", "String.join(\"\", {0})"),
        ("has", "{0}.containsKey({1!})"),
        ("has_input", "hasInput()"),
        ("height", "{0.}.size()"),
        ("is_w", "={0}.charAt({1#}) == 'W'"),
        ("key", "LongBuffer.wrap({0})"),
        ("len", "{0.}.length"),
        ("letter", "{0}.charAt({1#})"),
        ("list", "toArray({0})"),
        ("map", "new HashMap<>()"),
        ("max", "Math.max({0}, {1})"),
        ("min", "Math.min({0}, {1})"),
        ("narrowed", "Math.toIntExact({0})"),
        ("narrowed_list", "Arrays.stream({0}).mapToInt(Math::toIntExact).toArray()"),
        ("only_zeros_left", "words.stream().allMatch(\"0\"::equals)"),
        ("places", "places({0}, {1}, {2})"),
        ("pop", "{0}.remove({0}.size() - 1)"),
        ("popcount", "Long.bitCount({0})"),
        ("push", "{0}.add({1!})"),
        ("put", "{0}.put({1!}, {2!})"),
        ("read_number", "Long.parseLong(readWord())"),
        ("read_word", "readWord()"),
        ("rows", "{0}.toArray(new {I}[0][])"),
        ("same", "Arrays.equals({0}, {1})"),
        ("sort", "Arrays.sort({0})"),
        ("sorted", "sorted({0})"),
        ("spaced", "spaced({0})"),
        ("stack_at", "{0.}.get({1#})"),
        ("stack_set", "{0}.set({1#}, {2!})"),
        ("sum", "Arrays.stream({0}).sum()"),
        ("text", "String.valueOf({0})"),
        ("widened", "Arrays.stream({0}).asLongStream().toArray()"),
        (
            "widened_rows",
            "Arrays.stream({0}).map(row_ -> Arrays.stream(row_).asLongStream().toArray()).toArray(long[][]::new)",
        ),
        ("words_left", "words.size()"),
        ("write_lines", "writeLines({0})"),
    ],
    narrow_natives: &[("key", "IntBuffer.wrap({0})"), ("read_number", "Integer.parseInt(readWord())")],
    support: include_str!("support/java.txt"),
    imports: &[
        ("BufferedReader", "import java.io.BufferedReader;\nimport java.io.InputStreamReader;"),
        ("IntBuffer", "import java.nio.IntBuffer;"),
        ("LongBuffer", "import java.nio.LongBuffer;"),
        ("StandardCharsets", "import java.nio.charset.StandardCharsets;"),
        ("ArrayDeque", "import java.util.ArrayDeque;"),
        ("ArrayList", "import java.util.ArrayList;"),
        ("Arrays.", "import java.util.Arrays;"),
        ("HashMap", "import java.util.HashMap;"),
        ("Iterator", "import java.util.Iterator;"),
        ("StringTokenizer", "import java.util.StringTokenizer;"),
    ],
};

impl Java {
    fn boxed(&self, kind: &Type) -> String {
        match kind {
            Type::Bool => "Boolean".to_owned(),
            _ if self.is_small(kind) => "Integer".to_owned(),
            Type::Int | Type::Heap => "Long".to_owned(),
            _ => self.type_name(kind),
        }
    }
}

impl Dialect for Java {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn width(&self) -> Width {
        self.0
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Nothing => "void".to_owned(),
            Type::Bool => "boolean".to_owned(),
            Type::Int | Type::Heap | Type::Small => if self.is_small(kind) { "int" } else { "long" }.to_owned(),
            Type::Text | Type::Letters => "String".to_owned(),
            Type::List(element) => self.type_name(element) + "[]",
            Type::Stack(element) => format!("ArrayList<{}>", self.boxed(element)),
            Type::Map(key, value) => {
                let buffer = if self.0 == Width::Narrow { "IntBuffer" } else { "LongBuffer" };
                let key = if key.is_scalar() { self.boxed(key) } else { buffer.to_owned() };
                format!("HashMap<{key}, {}>", self.boxed(value))
            }
        }
    }

    /// `\u` is read before anything else, so it cannot stand for a quote or a line end.
    fn escape(&self, c: char) -> String {
        let unit = |unit: &u16| if c.is_ascii() { format!("\\{unit:03o}") } else { format!("\\u{unit:04x}") };
        c.encode_utf16(&mut [0; 2]).iter().map(unit).join("")
    }

    fn prepare(&self, unit: &mut Unit) -> Result<()> {
        for routine in &mut unit.routines {
            if self.0 != Width::Narrow {
                java_ints::narrow(&mut routine.body, java_ints::Ints::default());
            }
            let mut parts = 0;
            walk_expressions(&mut routine.body, &mut |_| parts += 1);
            if parts > MOST_PARTS {
                return Err(Error::limit("these rules are too long for one Java method")
                    .with_help("the other languages have no such limit"));
            }
        }
        Ok(())
    }

    fn support(&self, text: &str) -> String {
        if self.0 != Width::Narrow {
            return text.replace("{I}", "long");
        }
        text.replace("{I}", "int")
            .replace("<Long>", "<Integer>")
            .replace("mapToLong(x", "mapToInt(x")
            .replace("mapToLong", "map")
    }

    fn items(&self, items: &str, kind: &Type) -> String {
        match kind {
            Type::Stack(_) => "new ArrayList<>()".to_owned(),
            _ => format!("new {} {{{items}}}", self.type_name(kind)),
        }
    }

    fn own(&self, value: &Expression) -> Option<(String, Binding)> {
        let is_boxed = |side: &Expression| matches!(side.form, Form::Native("get" | "stack_at", _));
        Some(match &value.form {
            Form::Number(number) if i32::try_from(number).is_err() => (self.wide(value), Binding::Sign),
            // `new long[] {1}[0]` is allowed, but hard to read.
            Form::Items(items) => {
                (self.items(&self.series(items, &|item| self.plain(item)), &value.kind), Binding::Sign)
            }
            Form::Native("array" | "grid", parts) => {
                let size = |size: &Expression| match size.as_number() {
                    None if !self.is_small(&size.kind) => format!("[Math.toIntExact({})]", self.plain(size)),
                    _ => format!("[{}]", self.index(size)),
                };
                let sizes = parts[1..].iter().map(size).join("");
                (format!("new {}{sizes}", self.type_name(&parts[0].kind)), Binding::Sign)
            }
            Form::Binary(operator @ ("==" | "!="), sides) if sides.iter().all(is_boxed) => {
                let [left, right] = [&sides[0], &sides[1]].map(|side| self.plain(side));
                (format!("({}) {left} {operator} {right}", self.type_name(&sides[0].kind)), Binding::Comparison)
            }
            _ => return None,
        })
    }

    fn index(&self, value: &Expression) -> String {
        match &value.form {
            Form::Number(number) if i32::try_from(number).is_ok() => number.to_string(),
            _ if self.is_small(&value.kind) => self.plain(value),
            Form::Native("get" | "stack_at", _) => format!("{}.intValue()", self.plain(value)),
            _ => format!("(int) {}", self.operand(value, Binding::Atom)),
        }
    }

    /// A method widens its arguments itself.
    fn lent(&self, value: &Expression) -> String {
        self.plain(if let Form::Native("cast", parts) = &value.form { &parts[0] } else { value })
    }

    fn kept(&self, value: &Expression) -> String {
        self.wide(value)
    }

    fn declaration(&self, variable: &CodeVariable, value: &Expression) -> String {
        format!("{} {} = {}", self.type_name(&variable.kind), variable.name, self.lent(value))
    }

    fn count(&self, counter: &CodeVariable, low: &Expression, high: &Expression, falls: bool) -> String {
        let first = if falls { high } else { low };
        let first = if self.is_small(&counter.kind) { self.index(first) } else { self.plain(first) };
        let start = format!("{} {} = {first}", self.type_name(&counter.kind), counter.name);
        format!("for ({})", self.three_clauses(&start, &counter.name, low, high, falls))
    }

    fn each(&self, item: &CodeVariable, list: &Expression) -> String {
        format!("for ({} {} : {})", self.type_name(&item.kind), item.name, self.plain(list))
    }

    fn failure(&self, message: &str) -> String {
        format!("throw new IllegalArgumentException(\"{message}\")")
    }

    fn signature(&self, routine: &Routine) -> String {
        if routine.purpose == Purpose::Main {
            return "public static void main(String[] args)".to_owned();
        }
        let parameters =
            routine.parameters.iter().map(|own| format!("{} {}", self.type_name(&own.kind), own.name)).join(", ");
        let kind = if routine.purpose == Purpose::Method { "public" } else { "static" };
        format!("{kind} {} {}({parameters})", self.type_name(&routine.result), routine.name)
    }

    fn constant(&self, name: &str, value: &Expression) -> String {
        format!("static final {} {name} = {};", self.type_name(&value.kind), self.plain(value))
    }

    fn long_text(&self, lines: &[&str]) -> String {
        format!("\"\"\n    + \"{}\"", lines.join("\"\n    + \""))
    }

    fn file(&self, Pieces { imports, definitions, has_main, .. }: Pieces) -> String {
        let class =
            self.enclosed(if has_main { "public class Main" } else { "class Solution" }, &definitions.join("\n"));
        if imports.is_empty() { class } else { format!("{}\n\n{class}", imports.join("\n")) }
    }
}
