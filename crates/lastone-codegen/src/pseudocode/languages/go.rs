//! Go 1.13 and later.

use itertools::Itertools;
use lastone_base::error::Result;

use super::file::Pieces;
use super::print::{Binding, Dialect};
use super::{Spelling, Width};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Instruction, Routine, Type, Unit, walk};

pub(super) struct Go(pub Width);

const SPELLING: Spelling = Spelling {
    names: &["go", "golang"],
    has_unsigned: false,
    has_big_integers: false,
    has_128_bits: false,
    largest_small: i32::MAX as f64,
    has_small_arrays: false,
    checks_indices: true,
    has_comprehensions: false,
    has_cache: false,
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
        len make nil os panic sort strconv string strings true uint64 boolGrid intGrid sorted hasInput readWord readNumber \
        input words places widened widenedRows narrowed rune ok",
    natives: &[
        ("array", "make({T}, {1})"),
        ("at", "{0.}[{1}]"),
        ("cast", "{T}({0})"),
        ("choose", "func() {T} {\n\tif {0} {\n\t\treturn {1}\n\t}\n\treturn {2}\n}()"),
        ("copy", "append({T}{}, {0}...)"),
        ("get", "{0}[{1}]"),
        ("glued", "strings.Join({0}, \"\")"),
        ("has", "func() bool { _, ok := {0}[{1}]; return ok }()"),
        ("has_input", "hasInput()"),
        ("height", "int64(len({0}))"),
        ("is_w", "={0}[{1}] == 'W'"),
        ("key", "fmt.Sprint({0})"),
        ("len", "int64(len({0}))"),
        ("letter", "{I}({0}[{1}])"),
        ("map", "{T}{}"),
        ("narrowed", "int({0})"),
        ("narrowed_list", "narrowed({0})"),
        ("only_zeros_left", "=strings.Join(words, \"\") == strings.Repeat(\"0\", len(words))"),
        ("places", "places({0}, {1}, {2})"),
        ("pop", "{0} = {0}[:len({0})-1]"),
        ("popcount", "{I}(bits.OnesCount64(uint64({0})))"),
        ("push", "{0} = append({0}, {1})"),
        ("put", "{0}[{1}] = {2}"),
        ("read_number", "readNumber()"),
        ("read_word", "readWord()"),
        ("sort", "sort.Slice({0}, func(i_, j_ int) bool { return {0}[i_] < {0}[j_] })"),
        ("sorted", "sorted({0})"),
        ("spaced", "strings.Trim(fmt.Sprint({0}), \"[]\")"),
        ("stack_at", "{0.}[{1}]"),
        ("stack_set", "{0}[{1}] = {2}"),
        ("text", "fmt.Sprint({0})"),
        ("widened", "widened({0})"),
        ("widened_rows", "widenedRows({0})"),
        ("words_left", "{I}(len(words))"),
        ("write_lines", "fmt.Print(strings.Join(append({0}, \"\"), \"\\n\"))"),
    ],
    narrow_natives: &[("height", "len({0})"), ("len", "len({0})"), ("words_left", "len(words)")],
    support: include_str!("support/go.txt"),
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

/// Go has no `?`, so an instruction that only passes on a choice becomes an `if`.
fn choose_by_if(instruction: &mut Instruction) {
    let (Instruction::Return(value) | Instruction::Assign(_, _, value)) = &*instruction else { return };
    let Form::Native("choose", parts) = &value.form else { return };
    let with = |side: &Expression| match &*instruction {
        Instruction::Assign(place, operator, _) => vec![Instruction::Assign(place.clone(), operator, side.clone())],
        _ => vec![Instruction::Return(side.clone())],
    };
    *instruction = Instruction::If(parts[0].clone(), with(&parts[1]), with(&parts[2]));
}

impl Dialect for Go {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn width(&self) -> Width {
        self.0
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Nothing => String::new(),
            Type::Bool => "bool".to_owned(),
            Type::Int | Type::Heap | Type::Small => if self.is_small(kind) { "int" } else { "int64" }.to_owned(),
            Type::Text | Type::Letters => "string".to_owned(),
            Type::List(element) | Type::Stack(element) => format!("[]{}", self.type_name(element)),
            Type::Map(key, value) => {
                format!(
                    "map[{}]{}",
                    self.type_name(if key.is_scalar() { key } else { &Type::Text }),
                    self.type_name(value)
                )
            }
        }
    }

    fn escape(&self, c: char) -> String {
        format!("\\U{:08x}", u32::from(c))
    }

    fn prepare(&self, unit: &mut Unit) -> Result<()> {
        unit.routines.iter_mut().for_each(|routine| walk(&mut routine.body, &mut choose_by_if));
        Ok(())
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
        if is_untyped(value) && self.0 != Width::Narrow {
            format!("int64({})", self.plain(value))
        } else {
            self.plain(value)
        }
    }

    fn test(&self, keyword: &str, condition: &Expression) -> String {
        let (asked, sign) = if let Form::Not(inner) = &condition.form { (&**inner, "!") } else { (condition, "") };
        if let (Form::Native("has", parts), "if") = (&asked.form, keyword) {
            return format!("if _, ok := {}[{}]; {sign}ok", self.plain(&parts[0]), self.plain(&parts[1]));
        }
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

    fn file(&self, Pieces { imports, definitions, has_method, .. }: Pieces) -> String {
        let imports = (!imports.is_empty()).then(|| format!("import (\n\t\"{}\"\n)\n", imports.join("\"\n\t\"")));
        // A judge that calls a method names the package itself.
        (!has_method).then(|| "package main\n".to_owned()).into_iter().chain(imports).chain(definitions).join("\n")
    }
}
