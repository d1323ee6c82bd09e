//! JavaScript from 2020 on. All integers are `BigInt`s, since a `Number` is exact only to 2^53 and xors only 32 bits.

use itertools::Itertools;
use lastone_base::error::Result;

use super::Spelling;
use super::print::{Binding, Dialect, Pieces};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Instruction, Routine, Type, Unit, walk_expressions};

pub(super) struct JavaScript;

const SPELLING: Spelling = Spelling {
    names: &["javascript", "js", "node"],
    has_unsigned: false,
    has_big_integers: true,
    is_camel_case: true,
    steps_in_seconds: 5e7,
    bool_bytes: 8.0,
    // Engines keep a longer array as a hash table, and soon give up on it.
    most_entries: 3e7 + 1.0,
    comment: "//",
    indent: "    ",
    punctuation: [";", " {", "}\n"],
    wide_suffix: "n",
    reserved: "arguments async await break case catch class const continue debugger default delete do else enum eval \
        export extends false finally for function if implements import in instanceof interface let new null package \
        private protected public return static super switch this throw true try typeof undefined var void while with \
        yield Array BigInt Infinity Map NaN Number RangeError Set String exports module process require exact sorted \
        readLines readNumbers",
    natives: &[
        ("array", "new Array({1#}).fill({0})"),
        ("at", "{0.}[{1#}]"),
        ("big", "exact({0})"),
        ("bigs", "Array.from({0}, (x) => exact(x))"),
        ("choose", "~{0.} ? {1} : {2}"),
        ("contains", "{0.}.includes({1})"),
        ("copy", "[...{0.}]"),
        ("distinct", "[...new Set({0})]"),
        ("get", "{0}.get({1})"),
        ("grid", "Array.from({ length: {1#} }, () => new Array({2#}).fill({0}))"),
        ("has", "{0}.has({1})"),
        ("height", "BigInt({0.}.length)"),
        ("is_w", "~{0}[{1#}] === \"W\""),
        ("joined", "{0.}.concat({1})"),
        ("key", "{0.}.join()"),
        ("len", "BigInt({0.}.length)"),
        ("letter", "BigInt({0}.charCodeAt({1#}))"),
        ("map", "new Map()"),
        ("pop", "{0}.pop()"),
        ("push", "{0}.push({1})"),
        ("put", "{0}.set({1}, {2})"),
        ("read_lines", "readLines()"),
        ("read_numbers", "readNumbers()"),
        ("reversed", "[...{0.}].reverse()"),
        ("shifted_right", "~{0.} >> {1.}"),
        ("slice", "{0.}.slice({1#}, {2#})"),
        ("sorted", "sorted({0})"),
        ("spaced", "{0.}.join(\" \")"),
        ("stack_at", "{0.}[{1#}]"),
        ("stack_set", "{0}[{1#}] = {2}"),
        ("text", "String({0})"),
        ("write_lines", "process.stdout.write({0}.map((line) => `${line}\\n`).join(\"\"))"),
    ],
    support: &[
        (
            "exact(",
            "function exact(x) {
    if (typeof x === \"number\" && !Number.isSafeInteger(x)) {
        throw new RangeError(`${x} is not an exact integer: from 2^53 on, pass a BigInt`);
    }
    return BigInt(x);
}",
        ),
        (
            "sorted(",
            "function sorted(numbers) {
    return [...numbers].sort((a, b) => Number(a - b));
}",
        ),
        (
            "readNumbers(",
            "function readNumbers() {
    return (require(\"fs\").readFileSync(0, \"utf8\").match(/\\S+/g) ?? []).map(BigInt);
}",
        ),
        (
            "readLines(",
            "function readLines() {
    const lines = require(\"fs\").readFileSync(0, \"utf8\").match(/\\S.*/g) ?? [];
    return lines.map((line) => line.match(/\\S+/g).map(BigInt));
}",
        ),
    ],
    imports: &[],
};

impl Dialect for JavaScript {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn type_name(&self, _: &Type) -> String {
        String::new()
    }

    fn escape(&self, c: char) -> String {
        c.escape_default().to_string()
    }

    /// A public function also takes `Number`s, unless they may have been rounded.
    fn prepare(&self, unit: &mut Unit) -> Result<()> {
        let converted = |value: &Expression| {
            let form = Form::Native(if value.kind.is_scalar() { "big" } else { "bigs" }, vec![value.clone()]);
            Expression { form, kind: value.kind.clone() }
        };
        for routine in unit.routines.iter_mut().filter(|routine| routine.is_public) {
            let is_one_line = matches!(routine.body[..], [Instruction::Return(_)]);
            for CodeVariable { name, kind, .. } in routine.parameters.iter().rev().filter(|parameter| parameter.is_read)
            {
                let parameter =
                    Expression { form: Form::Name { name: name.clone(), is_lent: true }, kind: kind.clone() };
                if is_one_line {
                    walk_expressions(&mut routine.body, &mut |part| {
                        if *part == parameter {
                            *part = converted(part);
                        }
                    });
                } else {
                    routine.body.insert(0, Instruction::Assign(parameter.clone(), "", converted(&parameter)));
                }
            }
        }
        Ok(())
    }

    fn items(&self, items: &str, _: &Type) -> String {
        format!("[{items}]")
    }

    fn own(&self, value: &Expression) -> Option<(String, Binding)> {
        let text = value.as_number().map(|_| self.wide(value))?;
        let binding = if text.starts_with('-') { Binding::Sign } else { Binding::Atom };
        Some((text, binding))
    }

    fn operator(&self, operator: &'static str) -> &'static str {
        match operator {
            "==" => "===",
            "!=" => "!==",
            _ => operator,
        }
    }

    fn index(&self, value: &Expression) -> String {
        match &value.form {
            Form::Number(number) => number.to_string(),
            Form::Native("len" | "height", parts) => format!("{}.length", self.operand(&parts[0], Binding::Atom)),
            _ => format!("Number({})", self.plain(value)),
        }
    }

    fn declaration(&self, variable: &CodeVariable, value: &Expression) -> String {
        format!("{} {} = {}", if variable.is_reassigned { "let" } else { "const" }, variable.name, self.plain(value))
    }

    fn count(&self, counter: &CodeVariable, low: &Expression, high: &Expression, falls: bool) -> String {
        let start = format!("let {} = {}", counter.name, self.plain(if falls { high } else { low }));
        format!("for ({})", self.three_clauses(&start, &counter.name, low, high, falls))
    }

    fn each(&self, item: &CodeVariable, list: &Expression) -> String {
        format!("for (const {} of {})", item.name, self.plain(list))
    }

    fn failure(&self, message: &str) -> String {
        format!("throw new RangeError(\"{message}\")")
    }

    fn signature(&self, routine: &Routine) -> String {
        format!("function {}({})", routine.name, routine.parameters.iter().map(|own| &own.name).join(", "))
    }

    fn constant(&self, name: &str, value: &Expression) -> String {
        format!("const {name} = {};", self.plain(value))
    }

    fn long_text(&self, lines: &[&str]) -> String {
        format!("\"\\\n{}\"", lines.join("\\\n"))
    }

    fn file(&self, Pieces { definitions, has_main, .. }: Pieces) -> String {
        definitions.into_iter().chain(has_main.then(|| "main();\n".to_owned())).join("\n")
    }
}
