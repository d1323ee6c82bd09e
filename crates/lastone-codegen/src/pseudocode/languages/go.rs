//! Go 1.13 and later.

use itertools::Itertools;

use super::Spelling;
use super::print::{Binding, Dialect, Pieces};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Routine, Type};

pub(super) struct Go;

const SPELLING: Spelling = Spelling {
    names: &["go", "golang"],
    has_unsigned: false,
    has_big_integers: false,
    is_camel_case: true,
    steps_in_seconds: 1e9,
    bool_bytes: 1.0,
    most_entries: 1e9 + 1.0,
    comment: "//",
    indent: "\t",
    punctuation: ["", " {", "}\n"],
    wide_suffix: "",
    reserved: "break case chan const continue default defer else fallthrough for func go goto if import interface map \
        package range return select struct switch type var append bits bool bufio byte error false fmt init int int64 \
        len make nil os panic sort strconv string strings true uint64 boolGrid intGrid sorted readLines readNumbers",
    natives: &[
        ("array", "make({T}, {1})"),
        ("at", "{0.}[{1}]"),
        ("choose", "func() {T} {\n\tif {0} {\n\t\treturn {1}\n\t}\n\treturn {2}\n}()"),
        ("copy", "append({T}{}, {0}...)"),
        ("get", "{0}[{1}]"),
        ("has", "func() bool { _, ok := {0}[{1}]; return ok }()"),
        ("height", "int64(len({0}))"),
        ("is_w", "~{0}[{1}] == 'W'"),
        ("key", "fmt.Sprint({0})"),
        ("len", "int64(len({0}))"),
        ("letter", "int64({0}[{1}])"),
        ("map", "{T}{}"),
        ("pop", "{0} = {0}[:len({0})-1]"),
        ("popcount", "int64(bits.OnesCount64(uint64({0})))"),
        ("push", "{0} = append({0}, {1})"),
        ("put", "{0}[{1}] = {2}"),
        ("read_lines", "readLines()"),
        ("read_numbers", "readNumbers()"),
        ("sorted", "sorted({0})"),
        ("spaced", "strings.Trim(fmt.Sprint({0}), \"[]\")"),
        ("stack_at", "{0.}[{1}]"),
        ("stack_set", "{0}[{1}] = {2}"),
        ("text", "strconv.FormatInt({0}, 10)"),
        ("write_lines", "fmt.Print(strings.Join(append({0}, \"\"), \"\\n\"))"),
    ],
    support: &[
        (
            "boolGrid(",
            "func boolGrid(rows int64, columns int64) [][]bool {
\tgrid := make([][]bool, rows)
\tfor i := range grid {
\t\tgrid[i] = make([]bool, columns)
\t}
\treturn grid
}",
        ),
        (
            "intGrid(",
            "func intGrid(rows int64, columns int64) [][]int64 {
\tgrid := make([][]int64, rows)
\tfor i := range grid {
\t\tgrid[i] = make([]int64, columns)
\t}
\treturn grid
}",
        ),
        (
            "sorted(",
            "func sorted(numbers []int64) []int64 {
\tresult := append([]int64{}, numbers...)
\tsort.Slice(result, func(i, j int) bool { return result[i] < result[j] })
\treturn result
}",
        ),
        (
            "readNumbers(",
            "func readNumbers() []int64 {
\twords := bufio.NewScanner(os.Stdin)
\twords.Split(bufio.ScanWords)
\tnumbers := []int64{}
\tfor words.Scan() {
\t\tnumber, err := strconv.ParseInt(words.Text(), 10, 64)
\t\tif err != nil {
\t\t\tpanic(err)
\t\t}
\t\tnumbers = append(numbers, number)
\t}
\treturn numbers
}",
        ),
        (
            "readLines(",
            "func readLines() [][]int64 {
\tinput := bufio.NewScanner(os.Stdin)
\tinput.Buffer(nil, 1<<30)
\tlines := [][]int64{}
\tfor input.Scan() {
\t\tnumbers := []int64{}
\t\tfor _, word := range strings.Fields(input.Text()) {
\t\t\tnumber, err := strconv.ParseInt(word, 10, 64)
\t\t\tif err != nil {
\t\t\t\tpanic(err)
\t\t\t}
\t\t\tnumbers = append(numbers, number)
\t\t}
\t\tif len(numbers) > 0 {
\t\t\tlines = append(lines, numbers)
\t\t}
\t}
\treturn lines
}",
        ),
    ],
    imports: &[
        ("bufio.", "bufio"),
        ("fmt.", "fmt"),
        ("bits.", "math/bits"),
        ("os.", "os"),
        ("sort.", "sort"),
        ("strconv.", "strconv"),
        ("strings.", "strings"),
    ],
};

/// Whether it has no type of its own, and so would become an `int`.
fn is_untyped(value: &Expression) -> bool {
    match &value.form {
        Form::Binary("<<" | ">>", sides) => is_untyped(&sides[0]),
        Form::Number(_) | Form::Negate(_) | Form::Binary(..) => {
            value.kind.is_number() && value.parts().iter().all(is_untyped)
        }
        _ => false,
    }
}

impl Dialect for Go {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Nothing => String::new(),
            Type::Bool => "bool".to_owned(),
            Type::Int | Type::Heap => "int64".to_owned(),
            Type::Text | Type::Letters => "string".to_owned(),
            Type::List(element) | Type::Stack(element) => format!("[]{}", self.type_name(element)),
            Type::Map(key, value) => {
                format!("map[{}]{}", if key.is_scalar() { "int64" } else { "string" }, self.type_name(value))
            }
        }
    }

    fn escape(&self, c: char) -> String {
        if c == '?' { c.to_string() } else { format!("\\U{:08x}", u32::from(c)) }
    }

    fn items(&self, items: &str, kind: &Type) -> String {
        format!("{}{{{items}}}", self.type_name(kind))
    }

    fn own(&self, value: &Expression) -> Option<(String, Binding)> {
        let Form::Native("grid", parts) = &value.form else { return None };
        let template = if parts[0].kind == Type::Bool { "boolGrid({1}, {2})" } else { "intGrid({1}, {2})" };
        Some(self.fill(template, parts, &value.kind))
    }

    fn wide(&self, value: &Expression) -> String {
        if is_untyped(value) { format!("int64({})", self.plain(value)) } else { self.plain(value) }
    }

    fn test(&self, keyword: &str, condition: &Expression) -> String {
        format!("{} {}", if keyword == "while" { "for" } else { keyword }, self.plain(condition))
    }

    fn declaration(&self, variable: &CodeVariable, value: &Expression) -> String {
        format!("{} := {}", variable.name, self.wide(value))
    }

    fn count(&self, counter: &CodeVariable, low: &Expression, high: &Expression, falls: bool) -> String {
        let start = self.declaration(counter, if falls { high } else { low });
        format!("for {}", self.three_clauses(&start, &counter.name, low, high, falls))
    }

    fn each(&self, item: &CodeVariable, list: &Expression) -> String {
        let head = if item.is_read { format!("_, {} := ", item.name) } else { String::new() };
        format!("for {head}range {}", self.plain(list))
    }

    fn failure(&self, message: &str) -> String {
        format!("panic(\"{message}\")")
    }

    fn signature(&self, routine: &Routine) -> String {
        let parameters =
            routine.parameters.iter().map(|own| format!("{} {}", own.name, self.type_name(&own.kind))).join(", ");
        format!("func {}({parameters}) {}", routine.name, self.type_name(&routine.result)).trim_end().to_owned()
    }

    fn constant(&self, name: &str, value: &Expression) -> String {
        format!("{} {name} = {}", if value.kind == Type::Letters { "const" } else { "var" }, self.plain(value))
    }

    fn long_text(&self, lines: &[&str]) -> String {
        format!("\"\" +\n\t\"{}\"", lines.join("\" +\n\t\""))
    }

    fn file(&self, Pieces { imports, definitions, .. }: Pieces) -> String {
        let imports = (!imports.is_empty()).then(|| format!("import (\n\t\"{}\"\n)\n", imports.join("\"\n\t\"")));
        ["package main\n".to_owned()].into_iter().chain(imports).chain(definitions).join("\n")
    }
}
