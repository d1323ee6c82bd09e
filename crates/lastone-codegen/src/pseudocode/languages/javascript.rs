//! JavaScript from 2020 on. Integers are `BigInt`s unless they are known to be small: a `Number` is exact only to 2^53,
//! and xors only 32 bits.

use itertools::Itertools;
use lastone_base::error::Result;

use super::file::Pieces;
use super::print::{Binding, Dialect};
use super::{Spelling, Width};
use crate::pseudocode::form::{
    CodeVariable, Expression, Form, Instruction, Purpose, Routine, Type, Unit, walk, walk_expressions,
};

pub(super) struct JavaScript(pub Width);

const SPELLING: Spelling = Spelling {
    names: &["javascript", "js", "node"],
    has_unsigned: false,
    has_big_integers: true,
    has_128_bits: false,
    largest_small: 9e15,
    has_small_arrays: false,
    checks_indices: false,
    has_comprehensions: false,
    has_cache: false,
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
        hasInput readWord lines words places Math",
    natives: &[
        ("array", "new Array({1#}).fill({0})"),
        ("at", "{0.}[{1#}]"),
        ("cast", "exact({0})"),
        ("choose", "~{0?} ? {1} : {2}"),
        ("contains", "{0.}.includes({1})"),
        ("copy", "[...{0.}]"),
        ("distinct", "[...new Set({0})]"),
        ("get", "{0}.get({1})"),
        ("glued", "{0}.join(\"\")"),
        ("grid", "Array.from({ length: {1#} }, () => new Array({2#}).fill({0}))"),
        ("has", "{0}.has({1})"),
        ("has_input", "hasInput()"),
        ("height", "BigInt({0.}.length)"),
        ("is_w", "={0}[{1#}] === \"W\""),
        ("joined", "{0.}.concat({1})"),
        ("key", "{0.}.join()"),
        ("len", "BigInt({0.}.length)"),
        ("letter", "{I}({0}.charCodeAt({1#}))"),
        ("map", "new Map()"),
        ("narrowed", "Number({0})"),
        ("narrowed_list", "{0.}.map(Number)"),
        ("only_zeros_left", "words.every((word) => word === \"0\")"),
        ("places", "places({0}, {1}, {2})"),
        ("pop", "{0}.pop()"),
        ("push", "{0}.push({1})"),
        ("put", "{0}.set({1}, {2})"),
        ("read_number", "BigInt(readWord())"),
        ("read_word", "readWord()"),
        ("reversed", "[...{0.}].reverse()"),
        ("shifted_right", ">>"),
        ("slice", "{0.}.slice({1#}, {2#})"),
        ("sort", "{0}.sort((x_, y_) => Number(x_ - y_))"),
        ("sorted", "sorted({0})"),
        ("spaced", "{0.}.join(\" \")"),
        ("stack_at", "{0.}[{1#}]"),
        ("stack_set", "{0}[{1#}] = {2}"),
        ("text", "String({0})"),
        ("widened", "Array.from({0}, (x) => exact(x))"),
        ("widened_rows", "Array.from({0}, (row) => Array.from(row, (x) => exact(x)))"),
        ("words_left", "BigInt(words.length)"),
        ("write_lines", "process.stdout.write({0}.map((line) => `${line}\\n`).join(\"\"))"),
    ],
    narrow_natives: &[
        ("abs", "Math.abs({0})"),
        ("height", "{0.}.length"),
        ("len", "{0.}.length"),
        ("max", "Math.max({0}, {1})"),
        ("min", "Math.min({0}, {1})"),
        ("read_number", "Number(BigInt(readWord()))"),
        ("sum", "{0.}.reduce((total, x) => total + x, 0)"),
        ("words_left", "words.length"),
    ],
    support: include_str!("support/javascript.txt"),
    imports: &[],
};

/// `/=` would leave a fraction in a `Number`.
fn spell_out_division(instruction: &mut Instruction) {
    if let Instruction::Assign(place, operator @ "/", value) = instruction {
        value.form = Form::Binary(operator, Box::new([place.clone(), value.clone()]));
        *operator = "";
    }
}

impl Dialect for JavaScript {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn width(&self) -> Width {
        self.0
    }

    /// The function that makes a number of that kind.
    fn type_name(&self, kind: &Type) -> String {
        if self.is_small(kind) { "Number" } else { "BigInt" }.to_owned()
    }

    fn escape(&self, c: char) -> String {
        c.escape_unicode().to_string()
    }

    /// A public function also takes `Number`s, unless they may have been rounded.
    fn prepare(&self, unit: &mut Unit) -> Result<()> {
        let converted = |value: &Expression| {
            let how = match value.kind.element() {
                None => "cast",
                Some(element) if element.is_number() => "widened",
                Some(_) => "widened_rows",
            };
            let form = Form::Native(how, vec![value.clone()]);
            Expression { form, kind: value.kind.clone() }
        };
        if self.0 == Width::Narrow {
            unit.routines.iter_mut().for_each(|routine| walk(&mut routine.body, &mut spell_out_division));
            return Ok(());
        }
        for routine in unit.routines.iter_mut().filter(|routine| routine.purpose == Purpose::Public) {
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
        if let (Form::Binary("/", sides), Width::Narrow) = (&value.form, self.0) {
            return Some((format!("Math.trunc({})", self.operation("/", &sides[0], &sides[1]).0), Binding::Atom));
        }
        let text = value.as_number().filter(|_| !self.is_small(&value.kind)).map(|_| self.wide(value))?;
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
            _ if self.is_small(&value.kind) => self.plain(value),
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
        let parameters = routine.parameters.iter().map(|own| &own.name).join(", ");
        match routine.purpose {
            Purpose::Method => format!("var {} = function({parameters})", routine.name),
            _ => format!("function {}({parameters})", routine.name),
        }
    }

    fn method(&self, text: String) -> String {
        format!("{};\n", text.trim_end())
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
