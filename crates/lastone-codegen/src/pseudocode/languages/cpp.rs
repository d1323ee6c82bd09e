//! C++11 and later.

use itertools::Itertools;

use super::Spelling;
use super::print::{Binding, Dialect, Pieces};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Routine, Type};

pub(super) struct Cpp;

const SPELLING: Spelling = Spelling {
    names: &["cpp", "c++"],
    has_unsigned: false,
    has_big_integers: false,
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
        unix ushort List ListHash sorted spaced read_lines read_numbers write_lines",
    natives: &[
        ("abs", "std::llabs({0})"),
        ("array", "{T}({1}, {0})"),
        ("at", "{0.}[{1}]"),
        ("choose", "~{0.} ? {1!} : {2!}"),
        ("get", "{0}.at({1})"),
        ("has", "~{0}.count({1}) > 0"),
        ("height", "(long long) {0.}.size()"),
        ("is_w", "~{0}[{1}] == 'W'"),
        ("len", "(long long) {0.}.size()"),
        ("letter", "(long long) {0}[{1}]"),
        ("max", "std::max<long long>({0}, {1})"),
        ("min", "std::min<long long>({0}, {1})"),
        ("pop", "{0}.pop_back()"),
        ("popcount", "(long long) std::bitset<64>({0}).count()"),
        ("push", "{0}.push_back({1})"),
        ("put", "{0}[{1}] = {2}"),
        ("read_lines", "read_lines()"),
        ("read_numbers", "read_numbers()"),
        ("same", "~{0.} == {1.}"),
        ("sorted", "sorted({0})"),
        ("spaced", "spaced({0})"),
        ("stack_at", "{0.}[{1}]"),
        ("stack_set", "{0}[{1}] = {2}"),
        ("text", "std::to_string({0!})"),
        ("write_lines", "for (const std::string& line : {0}) std::cout << line << '\\n'"),
    ],
    support: &[
        (
            "ListHash",
            "struct ListHash {
    std::size_t operator()(const List& numbers) const {
        unsigned long long hash = 0;
        for (long long x : numbers) {
            hash = (hash + x + 1) * 11400714819323198485ULL;
        }
        return hash ^ (hash >> 32);
    }
};",
        ),
        (
            "sorted(",
            "List sorted(List numbers) {
    std::sort(numbers.begin(), numbers.end());
    return numbers;
}",
        ),
        (
            "spaced(",
            "std::string spaced(const List& numbers) {
    std::string line;
    for (long long x : numbers) {
        line += (line.empty() ? \"\" : \" \") + std::to_string(x);
    }
    return line;
}",
        ),
        (
            "read_numbers(",
            "List read_numbers() {
    std::ios::sync_with_stdio(false);
    List numbers;
    for (std::string word; std::cin >> word;) {
        std::size_t used = 0;
        numbers.push_back(std::stoll(word, &used));
        if (used < word.size()) {
            throw std::domain_error(\"not a number: \" + word);
        }
    }
    return numbers;
}",
        ),
        (
            "read_lines(",
            "std::vector<List> read_lines() {
    std::ios::sync_with_stdio(false);
    std::vector<List> lines;
    std::istringstream words;
    for (std::string line; std::getline(std::cin >> std::ws, line);) {
        words.clear();
        words.str(line + \" 0\");
        List numbers{std::istream_iterator<long long>(words), std::istream_iterator<long long>()};
        if (!words.eof()) {
            throw std::domain_error(\"not numbers: \" + line);
        }
        lines.emplace_back(numbers.begin(), numbers.end() - 1);
    }
    return lines;
}",
        ),
    ],
    imports: &[
        ("std::m", "#include <algorithm>"),
        ("std::sort", "#include <algorithm>"),
        ("std::bitset", "#include <bitset>"),
        ("std::llabs", "#include <cstdlib>"),
        (" : {", "#include <initializer_list>"),
        ("std::cout", "#include <iostream>"),
        ("std::istream_iterator", "#include <iterator>"),
        ("std::istringstream", "#include <sstream>"),
        ("std::domain_error", "#include <stdexcept>"),
        ("std::string", "#include <string>"),
        ("std::unordered_map", "#include <unordered_map>"),
        ("std::vector", "#include <vector>"),
        ("List", "#include <vector>"),
        ("List", "\nusing List = std::vector<long long>;"),
    ],
};

impl Dialect for Cpp {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Nothing => "int".to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Int | Type::Heap => "long long".to_owned(),
            Type::Text => "std::string".to_owned(),
            Type::Letters => "const char* const".to_owned(),
            Type::List(element) | Type::Stack(element) if element.is_number() => "List".to_owned(),
            Type::List(element) | Type::Stack(element) => format!("std::vector<{}>", self.type_name(element)),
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
            .filter(|_| matches!(value.form, Form::Items(_) | Form::Native("array" | "grid", _)))
        {
            _ if text.is_empty() => format!("{kind} {name}"),
            Some(arguments) => format!("{kind} {name}{arguments}"),
            None => format!("{kind} {name} = {text}"),
        }
    }

    fn count(&self, counter: &CodeVariable, low: &Expression, high: &Expression, falls: bool) -> String {
        let start = format!("long long {} = {}", counter.name, self.plain(if falls { high } else { low }));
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
            let kind = if own.kind.is_scalar() { kind } else { format!("const {kind}&") };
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
            Some(_) => format!("static const long long {name}[] = {{{}}};", items()),
            None => format!("static const char {name}[] = {};", self.plain(value)).replacen("= \n", "=\n", 1),
        }
    }

    fn long_text(&self, lines: &[&str]) -> String {
        format!("\n    \"{}\"", lines.join("\"\n    \""))
    }

    fn file(&self, Pieces { imports, definitions, .. }: Pieces) -> String {
        (!imports.is_empty()).then(|| imports.join("\n") + "\n").into_iter().chain(definitions).join("\n")
    }
}

impl Cpp {
    /// Nothing for a container that starts empty.
    fn plain_or_empty(&self, value: &Expression) -> String {
        let is_empty = matches!(value.form, Form::Items(_) | Form::Native("map", _)) && value.parts().is_empty();
        if is_empty { String::new() } else { self.plain(value) }
    }
}
