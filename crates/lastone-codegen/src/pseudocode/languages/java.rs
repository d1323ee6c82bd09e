//! Java 8 and later.

use itertools::Itertools;
use lastone_base::error::{Error, Result};

use super::Spelling;
use super::print::{Binding, Dialect, Pieces};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Routine, Type, Unit, walk_expressions};

/// A method holds 65535 bytes, and no part of an expression compiles to more than 8.
const MOST_PARTS: usize = 8000;

pub(super) struct Java;

const SPELLING: Spelling = Spelling {
    names: &["java"],
    has_unsigned: false,
    has_big_integers: false,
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
        toArray readLines readNumbers writeLines",
    natives: &[
        ("abs", "Math.abs({0!})"),
        ("at", "{0.}[{1#}]"),
        ("choose", "~{0.} ? {1!} : {2!}"),
        ("copy", "{0.}.clone()"),
        ("floor_div", "Math.floorDiv({0!}, {1!})"),
        ("floor_mod", "Math.floorMod({0!}, {1!})"),
        ("get", "{0}.get({1!})"),
        ("has", "{0}.containsKey({1!})"),
        ("height", "(long) {0.}.size()"),
        ("is_w", "~{0}.charAt({1#}) == 'W'"),
        ("key", "LongBuffer.wrap({0})"),
        ("len", "(long) {0.}.length"),
        ("letter", "(long) {0}.charAt({1#})"),
        ("list", "toArray({0})"),
        ("map", "new HashMap<>()"),
        ("max", "Math.max({0}, {1})"),
        ("min", "Math.min({0}, {1})"),
        ("pop", "{0}.remove({0}.size() - 1)"),
        ("popcount", "(long) Long.bitCount({0})"),
        ("push", "{0}.add({1!})"),
        ("put", "{0}.put({1!}, {2!})"),
        ("read_lines", "readLines()"),
        ("read_numbers", "readNumbers()"),
        ("same", "Arrays.equals({0}, {1})"),
        ("sorted", "sorted({0})"),
        ("spaced", "spaced({0})"),
        ("stack_at", "{0.}.get({1#})"),
        ("stack_set", "{0}.set({1#}, {2!})"),
        ("text", "Long.toString({0})"),
        ("write_lines", "writeLines({0})"),
    ],
    support: &[
        (
            "toArray(",
            "static long[] toArray(ArrayList<Long> numbers) {
    return numbers.stream().mapToLong(x -> x).toArray();
}",
        ),
        (
            "sorted(",
            "static long[] sorted(long[] numbers) {
    long[] result = numbers.clone();
    Arrays.sort(result);
    return result;
}",
        ),
        (
            "spaced(",
            "static String spaced(long[] numbers) {
    return Arrays.toString(numbers).replaceAll(\"[^-0-9 ]\", \"\");
}",
        ),
        (
            "readLines(",
            "static ArrayList<long[]> readLines() {
    ArrayList<long[]> lines = new ArrayList<>();
    new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
        StringTokenizer words = new StringTokenizer(line);
        long[] numbers = new long[words.countTokens()];
        Arrays.setAll(numbers, i -> Long.parseLong(words.nextToken()));
        if (numbers.length > 0) {
            lines.add(numbers);
        }
    });
    return lines;
}",
        ),
        (
            "readNumbers(",
            "static long[] readNumbers() {
    LongStream.Builder numbers = LongStream.builder();
    new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
        for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens();) {
            numbers.add(Long.parseLong(words.nextToken()));
        }
    });
    return numbers.build().toArray();
}",
        ),
        (
            "writeLines(",
            "static void writeLines(ArrayList<String> lines) {
    StringBuilder all = new StringBuilder();
    lines.forEach(line -> all.append(line).append('\\n'));
    byte[] bytes = all.toString().getBytes(StandardCharsets.UTF_8);
    System.out.write(bytes, 0, bytes.length);
    System.out.flush();
}",
        ),
    ],
    imports: &[
        ("BufferedReader", "import java.io.BufferedReader;\nimport java.io.InputStreamReader;"),
        ("LongBuffer", "import java.nio.LongBuffer;"),
        ("StandardCharsets", "import java.nio.charset.StandardCharsets;"),
        ("ArrayList", "import java.util.ArrayList;"),
        ("Arrays.", "import java.util.Arrays;"),
        ("HashMap", "import java.util.HashMap;"),
        ("StringTokenizer", "import java.util.StringTokenizer;"),
        ("LongStream", "import java.util.stream.LongStream;"),
    ],
};

impl Java {
    fn boxed(&self, kind: &Type) -> String {
        match kind {
            Type::Bool => "Boolean".to_owned(),
            Type::Int | Type::Heap => "Long".to_owned(),
            _ => self.type_name(kind),
        }
    }
}

impl Dialect for Java {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Nothing => "void".to_owned(),
            Type::Bool => "boolean".to_owned(),
            Type::Int | Type::Heap => "long".to_owned(),
            Type::Text | Type::Letters => "String".to_owned(),
            Type::List(element) => self.type_name(element) + "[]",
            Type::Stack(element) => format!("ArrayList<{}>", self.boxed(element)),
            Type::Map(key, value) => {
                format!("HashMap<{}, {}>", if key.is_scalar() { "Long" } else { "LongBuffer" }, self.boxed(value))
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
            let mut parts = 0;
            walk_expressions(&mut routine.body, &mut |_| parts += 1);
            if parts > MOST_PARTS {
                return Err(Error::limit("these rules are too long for one Java method")
                    .with_help("the other languages have no such limit"));
            }
        }
        Ok(())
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
                let sizes = parts[1..].iter().map(|size| format!("[{}]", self.index(size))).join("");
                (format!("new {}{sizes}", self.type_name(&parts[0].kind)), Binding::Sign)
            }
            Form::Binary(operator @ ("==" | "!="), sides) if sides.iter().all(is_boxed) => {
                let [left, right] = [&sides[0], &sides[1]].map(|side| self.plain(side));
                (format!("({}) {left} {operator} {right}", self.type_name(&sides[0].kind)), Binding::Comparison)
            }
            Form::Binary(operator @ ("==" | "!=" | "<" | "<=" | ">" | ">="), sides) => {
                let [left, right] = [&sides[0], &sides[1]].map(|side| self.operand(side, Binding::Sum));
                let bare = |side: &str| {
                    side.strip_prefix("(long) ").filter(|rest| !rest.contains(' ')).unwrap_or(side).to_owned()
                };
                (format!("{} {operator} {}", bare(&left), bare(&right)), Binding::Comparison)
            }
            _ => return None,
        })
    }

    fn index(&self, value: &Expression) -> String {
        match &value.form {
            Form::Number(number) if i32::try_from(number).is_ok() => number.to_string(),
            Form::Native("len" | "height", _) => self.plain(value).replacen("(long) ", "", 1),
            Form::Native("get" | "stack_at", _) => format!("{}.intValue()", self.plain(value)),
            _ => format!("(int) {}", self.operand(value, Binding::Atom)),
        }
    }

    fn kept(&self, value: &Expression) -> String {
        self.wide(value)
    }

    fn declaration(&self, variable: &CodeVariable, value: &Expression) -> String {
        format!("{} {} = {}", self.type_name(&value.kind), variable.name, self.plain(value))
    }

    fn count(&self, counter: &CodeVariable, low: &Expression, high: &Expression, falls: bool) -> String {
        let start = format!("long {} = {}", counter.name, self.plain(if falls { high } else { low }));
        format!("for ({})", self.three_clauses(&start, &counter.name, low, high, falls))
    }

    fn each(&self, item: &CodeVariable, list: &Expression) -> String {
        format!("for ({} {} : {})", self.type_name(&item.kind), item.name, self.plain(list))
    }

    fn failure(&self, message: &str) -> String {
        format!("throw new IllegalArgumentException(\"{message}\")")
    }

    fn signature(&self, routine: &Routine) -> String {
        if routine.is_main() {
            return "public static void main(String[] args)".to_owned();
        }
        let parameters =
            routine.parameters.iter().map(|own| format!("{} {}", self.type_name(&own.kind), own.name)).join(", ");
        format!("static {} {}({parameters})", self.type_name(&routine.result), routine.name)
    }

    fn constant(&self, name: &str, value: &Expression) -> String {
        format!("static final {} {name} = {};", self.type_name(&value.kind), self.plain(value))
    }

    fn long_text(&self, lines: &[&str]) -> String {
        format!("\"\"\n    + \"{}\"", lines.join("\"\n    + \""))
    }

    fn file(&self, Pieces { imports, definitions, has_main }: Pieces) -> String {
        let class =
            self.enclosed(if has_main { "public class Main" } else { "class Solution" }, &definitions.join("\n"));
        if imports.is_empty() { class } else { format!("{}\n\n{class}", imports.join("\n")) }
    }
}
