//! C++11 and later.

use itertools::Itertools;

use super::file::{Pieces, pieces};
use super::print::{Binding, Dialect};
use super::{Spelling, Width};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Purpose, Routine, Type};

pub(super) struct Cpp(pub Width);

const LIST: &str = "\nusing List = std::vector<long long>;";

const SPELLING: Spelling = Spelling {
    names: &["cpp", "c++"],
    has_unsigned: false,
    has_big_integers: false,
    has_128_bits: true,
    largest_small: i32::MAX as f64,
    has_small_arrays: false,
    checks_indices: false,
    has_comprehensions: false,
    has_cache: false,
    is_camel_case: false,
    steps_in_seconds: 2e9,
    bool_bytes: 0.125,
    most_entries: 1e9 + 1.0,
    comment: "//",
    indent: "    ",
    punctuation: [";", " {", "}\n"],
    wide_suffix: "LL",
    reserved: "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const \
        const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default delete do double \
        dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace \
        new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires \
        return short signed sizeof static static_assert static_cast struct switch template this thread_local throw true \
        try typedef typeid typename typeof union unsigned using virtual void volatile while xor xor_eq alloca assert \
        daylight environ errno ffsll linux llabs lldiv offsetof signgam slice std stderr stdin stdout timezone uint ulong \
        unix ushort List ListHash sorted spaced has_input read_word read_number words places narrowed widened_rows \
        to_decimal to_string bitset domain_error max min string unordered_map vector Solution",
    natives: &[
        ("abs", "std::abs({0!})"),
        ("array", "{T}({1}, {0})"),
        ("at", "{0.}[{1}]"),
        ("cast", "({T}) {0.}"),
        ("choose", "~{0?} ? {1!} : {2!}"),
        ("get", "{0}.at({1})"),
        ("glued", "std::accumulate({0}.begin(), {0}.end(), std::string())"),
        ("has", "={0}.count({1}) > 0"),
        ("has_input", "has_input()"),
        ("height", "({T}) {0.}.size()"),
        ("is_w", "={0}[{1}] == 'W'"),
        ("len", "({T}) {0.}.size()"),
        ("letter", "({T}) {0}[{1}]"),
        ("max", "std::max<{T}>({0}, {1})"),
        ("min", "std::min<{T}>({0}, {1})"),
        ("narrowed", "narrowed({0})"),
        ("narrowed_list", "{T}({0}.begin(), {0}.end())"),
        ("only_zeros_left", "=std::count(words.begin(), words.end(), \"0\") == (long) words.size()"),
        ("places", "places({0}, {1}, {2})"),
        ("pop", "{0}.pop_back()"),
        ("popcount", "({T}) std::bitset<64>({0}).count()"),
        ("push", "{0}.push_back({1})"),
        ("put", "{0}[{1}] = {2}"),
        ("read_number", "read_number()"),
        ("read_word", "read_word()"),
        ("same", "=="),
        ("sort", "std::sort({0}.begin(), {0}.end())"),
        ("sorted", "sorted({0})"),
        ("spaced", "spaced({0})"),
        ("stack_at", "{0.}[{1}]"),
        ("stack_set", "{0}[{1}] = {2}"),
        ("start_input", "std::ios::sync_with_stdio(false)"),
        ("text", "std::to_string({0!})"),
        ("widened", "{T}({0}.begin(), {0}.end())"),
        ("widened_rows", "widened_rows({0})"),
        ("words_left", "({T}) words.size()"),
        ("write_lines", "for (const std::string& line : {0}) std::cout << line << '\\n'"),
    ],
    narrow_natives: &[("max", "std::max({0}, {1})"), ("min", "std::min({0}, {1})")],
    support: include_str!("support/cpp.txt"),
    imports: &[
        ("std::max", "#include <algorithm>"),
        ("std::min", "#include <algorithm>"),
        ("std::count", "#include <algorithm>"),
        ("std::sort", "#include <algorithm>"),
        ("std::bitset", "#include <bitset>"),
        ("std::abs", "#include <cstdlib>"),
        ("std::deque", "#include <deque>"),
        (" : {", "#include <initializer_list>"),
        ("std::cout", "#include <iostream>"),
        ("std::map", "#include <map>"),
        ("std::accumulate", "#include <numeric>"),
        ("std::istringstream", "#include <sstream>"),
        ("std::domain_error", "#include <stdexcept>"),
        ("std::string", "#include <string>"),
        ("std::unordered_map", "#include <unordered_map>"),
        ("std::vector", "#include <vector>"),
        ("List", "#include <vector>"),
        ("List", LIST),
    ],
};

impl Dialect for Cpp {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn width(&self) -> Width {
        self.0
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Nothing => "int".to_owned(),
            Type::Bool => "bool".to_owned(),
            _ if self.is_small(kind) => "int".to_owned(),
            Type::Int | Type::Heap | Type::Small => {
                if self.0 == Width::Huge { "__int128" } else { "long long" }.to_owned()
            }
            Type::Text => "std::string".to_owned(),
            Type::Letters => "const char* const".to_owned(),
            Type::List(element) | Type::Stack(element) if self.type_name(element) == "long long" => "List".to_owned(),
            Type::List(element) | Type::Stack(element) => format!("std::vector<{}>", self.type_name(element)),
            // The library need not hash 128 bits.
            Type::Map(key, value) if self.0 == Width::Huge => {
                format!("std::map<{}, {}>", self.type_name(key), self.type_name(value))
            }
            Type::Map(key, value) => {
                let hash = if key.is_scalar() { "" } else { ", ListHash" };
                format!("std::unordered_map<{}, {}{hash}>", self.type_name(key), self.type_name(value))
            }
        }
    }

    fn escape(&self, c: char) -> String {
        c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).join("")
    }

    /// The headers define macros in capitals, and types that end in `_t`.
    fn adopt(&self, name: &str) -> String {
        let may_be_taken = name.ends_with("_t") || name.len() > 2 && name.starts_with(char::is_uppercase);
        format!("{name}{}", if may_be_taken { "_" } else { "" })
    }

    fn support(&self, text: &str) -> String {
        let text = text.replace("{I}", &self.type_name(&Type::Int)).replace("{L}", &self.type_name(&Type::Int.list()));
        if self.0 == Width::Huge { text.replace("std::to_string", "to_decimal") } else { text }
    }

    fn method(&self, text: String) -> String {
        format!("class Solution {{\npublic:\n{}}};\n", self.indented(&text))
    }

    fn wide(&self, value: &Expression) -> String {
        match value.as_number() {
            Some(number) if self.0 == Width::Huge => format!("(__int128) {number}"),
            Some(number) if !self.is_small(&value.kind) => format!("{number}LL"),
            _ => self.plain(value),
        }
    }

    fn items(&self, items: &str, kind: &Type) -> String {
        format!("{}{{{items}}}", self.type_name(kind))
    }

    fn own(&self, value: &Expression) -> Option<(String, Binding)> {
        let text = match &value.form {
            Form::Native("grid", parts) => {
                let ([zero, rows, columns], row) = (parts.first_chunk()?, value.kind.element()?);
                let row = format!("{}({}, {})", self.type_name(row), self.plain(columns), self.plain(zero));
                format!("{}({}, {row})", self.type_name(&value.kind), self.plain(rows))
            }
            Form::Items(items) => self.items(&self.series(items, &|item| self.plain(item)), &value.kind),
            Form::Native("text", number) if self.0 == Width::Huge => format!("to_decimal({})", self.plain(&number[0])),
            // Two bare strings do not add.
            Form::Native("concat", parts)
                if !parts[..2].iter().any(|own| matches!(own.form, Form::Native("text", _))) =>
            {
                let rest = parts[1..].iter().map(|part| self.operand(part, Binding::Product)).join(" + ");
                return Some((format!("std::string({}) + {rest}", self.plain(&parts[0])), Binding::Sum));
            }
            _ => return None,
        };
        Some((text, Binding::Atom))
    }

    /// A literal must be as wide as the parameter, or a function of C with the same name could be called.
    fn lent(&self, value: &Expression) -> String {
        self.wide(value)
    }

    fn kept(&self, value: &Expression) -> String {
        self.wide(value)
    }

    fn declaration(&self, variable: &CodeVariable, value: &Expression) -> String {
        let (name, kind, text) = (&variable.name, self.type_name(&value.kind), self.plain_or_empty(value));
        match text
            .strip_prefix(&kind)
            .filter(|_| matches!(value.form, Form::Items(_) | Form::Native("array" | "grid" | "widened", _)))
        {
            _ if text.is_empty() => format!("{kind} {name}"),
            Some(arguments) => format!("{kind} {name}{arguments}"),
            None => format!("{kind} {name} = {text}"),
        }
    }

    fn count(&self, counter: &CodeVariable, low: &Expression, high: &Expression, falls: bool) -> String {
        let start = format!(
            "{} {} = {}",
            self.type_name(&counter.kind),
            counter.name,
            self.plain(if falls { high } else { low })
        );
        format!("for ({})", self.three_clauses(&start, &counter.name, low, high, falls))
    }

    fn each(&self, item: &CodeVariable, list: &Expression) -> String {
        let kind = if item.kind.is_scalar() { self.type_name(&item.kind) } else { "const auto&".to_owned() };
        let list = match &list.form {
            // Bare items must all have one type.
            Form::Items(items) if !items.is_empty() => {
                let is_int = |item: &Expression| {
                    item.as_number().is_some_and(|number| i32::try_from(number).is_ok_and(|n| n > i32::MIN))
                };
                let are_ints = items.iter().all(is_int);
                format!("{{{}}}", self.series(items, &|item| if are_ints { self.plain(item) } else { self.wide(item) }))
            }
            _ => self.plain(list),
        };
        format!("for ({kind} {}{} : {list})", item.name, if item.is_read { "" } else { " [[gnu::unused]]" })
    }

    fn failure(&self, message: &str) -> String {
        format!("throw std::domain_error(\"{message}\")")
    }

    fn signature(&self, routine: &Routine) -> String {
        let parameter = |own: &CodeVariable| {
            let kind = self.type_name(&own.kind);
            let is_judged = routine.purpose == Purpose::Method;
            let kind = match own.kind {
                Type::List(_) if is_judged => kind.replace("List", "std::vector<long long>") + "&",
                Type::Map(..) => kind + "&",
                _ if own.kind.is_scalar() || is_judged => kind,
                _ => format!("const {kind}&"),
            };
            if own.is_read || own.is_changed { format!("{kind} {}", own.name) } else { kind }
        };
        format!(
            "{} {}({})",
            self.type_name(&routine.result),
            routine.name,
            routine.parameters.iter().map(parameter).join(", ")
        )
    }

    fn constant(&self, name: &str, value: &Expression) -> String {
        let items = || self.series(value.parts(), &|item| self.plain(item));
        match value.kind.element() {
            Some(Type::Letters) => format!("static const char* const {name}[] = {{{}}};", items()),
            Some(_) => format!("static const {} {name}[] = {{{}}};", self.type_name(&Type::Int), items()),
            None => format!("static const char {name}[] = {};", self.plain(value)).replacen("= \n", "=\n", 1),
        }
    }

    fn long_text(&self, lines: &[&str]) -> String {
        format!("\n    \"{}\"", lines.join("\"\n    \""))
    }

    fn file(&self, Pieces { mut imports, definitions, has_method, .. }: Pieces) -> String {
        // `ListHash` also asks for it.
        imports.retain(|import| *import != LIST || self.0 == Width::Wide);
        let is_in_std = has_method && !imports.is_empty();
        if is_in_std {
            imports.insert(imports.len() - usize::from(imports.contains(&LIST)), "\nusing namespace std;");
        }
        let file = (!imports.is_empty()).then(|| imports.join("\n") + "\n").into_iter().chain(definitions).join("\n");
        if is_in_std { file.lines().map(without_std).collect() } else { file }
    }
}

fn without_std(line: &str) -> String {
    let bare =
        |(place, piece): (usize, &str)| if place % 2 == 0 { piece.replace("std::", "") } else { piece.to_owned() };
    pieces(line).into_iter().enumerate().map(bare).join("") + "\n"
}

impl Cpp {
    /// Nothing for a container that starts empty.
    fn plain_or_empty(&self, value: &Expression) -> String {
        let is_empty = matches!(value.form, Form::Items(_) | Form::Native("map", _)) && value.parts().is_empty();
        if is_empty { String::new() } else { self.plain(value) }
    }
}
