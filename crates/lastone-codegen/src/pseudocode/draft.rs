//! The pseudocode of one file while it is being written, with its comment. [`form`](super::form) describes the notation.

use itertools::Itertools;
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Name};

use super::form::{Expression, Form, Type, inline, names, read};
use super::languages::{Language, Spelling, Width, comment_lines, print};
use crate::limits::Limits;

/// Microsoft's C++ compiler and Java both allow a string 65535 bytes.
const LONGEST_STRING: usize = 60_000;
/// A longer table is written in letters, which take less room, in Java's class files too.
const LONGEST_ARRAY: usize = 1500;

#[derive(Clone)]
pub struct Draft {
    language: Language,
    /// The paragraphs of the comment at the top.
    pub(super) about: Vec<String>,
    /// The routines that are finished.
    pub(super) aside: String,
    pub(super) text: String,
    depth: usize,
    /// The name of each helper, and all its text after that.
    helpers: Vec<(String, String)>,
    /// Whether a `heap` is unsigned, as it is for one-line rules in Rust.
    has_unsigned: bool,
    pub(super) constants: Vec<(String, Expression)>,
    /// The givens without a value, and then the position, by the names that a fact may use.
    pub(crate) inputs: Vec<Name>,
    /// The inputs that a fact holds for, unless that is all. Its code refuses the others.
    pub(crate) precondition: Option<Expr>,
    /// What the function gives, if that is not the usual.
    pub(crate) meaning: Option<String>,
    /// Whether the comment says what the function works out, and so need not say what it gives.
    pub(crate) has_own_meaning: bool,
    pub(crate) cost: String,
    pub(crate) warning: Option<String>,
    pub(crate) width: Width,
    /// A bound on all numbers of the code, if its writer knows one.
    pub(crate) peak: Option<f64>,
    /// What the inputs keep to, if the code is for a judge.
    pub(crate) limits: Option<Limits>,
    /// Whether the code cannot answer all inputs within those limits.
    pub(crate) falls_short: bool,
    /// Bounds on the lead and on the turns of the loops, within those limits.
    pub(crate) largest_lead: f64,
    pub(crate) steps: f64,
    /// The heap from which the answer repeats, and after how many more.
    pub(crate) period: Option<(u64, u64)>,
    /// The largest heap that `fill_table` takes, and the entries that it makes for each.
    pub(crate) reach: u64,
    pub(crate) entries_a_heap: u64,
    pub(crate) recurses_deeply: bool,
    /// The label of code that is not proved.
    pub(crate) conjecture: Option<String>,
}

impl Draft {
    pub(crate) fn new(language: Language) -> Self {
        let (about, constants, aside, text, meaning, cost, warning, conjecture) = Default::default();
        Self {
            language,
            about,
            aside,
            text,
            depth: 0,
            helpers: Vec::new(),
            width: Width::Wide,
            peak: None,
            limits: None,
            falls_short: false,
            largest_lead: f64::INFINITY,
            steps: f64::INFINITY,
            period: None,
            reach: 0,
            entries_a_heap: 1,
            has_own_meaning: false,
            recurses_deeply: false,
            inputs: Vec::new(),
            precondition: None,
            has_unsigned: language.spelling().has_unsigned,
            constants,
            meaning,
            cost,
            warning,
            conjecture,
        }
    }

    /// Makes every `heap` an `int`.
    pub(crate) fn signed(self) -> Self {
        Self { has_unsigned: false, ..self }
    }

    pub(crate) fn spelling(&self) -> &'static Spelling {
        self.language.spelling()
    }

    /// The largest heap that the code has to answer for, and so the largest number that it may name.
    pub(crate) fn largest_heap(&self) -> u64 {
        if self.has_unsigned || self.spelling().has_big_integers { u64::MAX } else { i64::MAX.unsigned_abs() }
    }

    /// Adds a paragraph to the comment at the top.
    pub(crate) fn explain(&mut self, paragraph: impl Into<String>) {
        self.about.push(paragraph.into());
    }

    /// States the orders of time and memory, such as `log n` and `1`.
    pub(crate) fn costs(&mut self, time: &str, memory: &str) {
        self.cost = format!("Time O({time}), memory O({memory}).");
    }

    /// The same for code that is given lists, in their length N.
    pub(crate) fn costs_for_lists(&mut self, time: &str, memory: &str) {
        self.cost = format!("Time O({time}) and memory O({memory}), for lists of length N.");
    }

    /// Adds lines, which keep their indentation among themselves.
    pub(crate) fn lines(&mut self, text: impl AsRef<str>) {
        let lines = text.as_ref().lines().filter(|line| !line.trim().is_empty());
        let margin = lines.clone().map(|line| line.len() - line.trim_start().len()).min().unwrap_or(0);
        for line in lines {
            self.text += &format!("{:indent$}{}\n", "", &line[margin..], indent = 4 * self.depth);
        }
    }

    /// Adds a comment, which may hold any text.
    pub(crate) fn remark(&mut self, text: &str) {
        self.lines(format!("# {}", comment_lines(text).join(" ")));
    }

    /// Starts a block. Returns the depth to [close](Self::close) it at.
    pub(crate) fn open(&mut self, head: impl AsRef<str>) -> usize {
        self.lines(head);
        self.depth += 1;
        self.depth - 1
    }

    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn close(&mut self, depth: usize) {
        self.depth = depth;
    }

    /// Writes a routine of its own while another is unfinished.
    pub(crate) fn aside(&mut self, write: impl FnOnce(&mut Self)) {
        let (text, depth) = (std::mem::take(&mut self.text), std::mem::take(&mut self.depth));
        write(self);
        self.aside += &std::mem::replace(&mut self.text, text);
        self.depth = depth;
    }

    /// Writes a helper with this `head` after its name, unless there is one like it. Its name starts with `stem`.
    pub(crate) fn helper(&mut self, stem: &str, head: &str, write: &mut dyn FnMut(&mut Self)) -> String {
        let (text, depth) = (std::mem::take(&mut self.text), std::mem::replace(&mut self.depth, 1));
        write(self);
        let rest = format!("{head}\n{}", std::mem::replace(&mut self.text, text));
        self.depth = depth;
        if let Some((name, _)) = self.helpers.iter().find(|(_, known)| *known == rest) {
            return name.clone();
        }
        let name = match self.helpers.iter().filter(|(name, _)| name.starts_with(stem)).count() {
            0 => stem.to_owned(),
            others => format!("{stem}_{}", others + 1),
        };
        self.aside += &format!("@inline\nfn {name}{rest}");
        self.helpers.push((name.clone(), rest));
        name
    }

    /// The head of the routine `name`, from its opening bracket on.
    pub(crate) fn head(&self, name: &str) -> Option<&str> {
        let start = format!("fn {name}(");
        self.text.lines().chain(self.aside.lines()).find_map(|line| line.strip_prefix(&start))
    }

    /// What the routine `name` returns, if it does nothing else and its only parameter is called `n`.
    pub(crate) fn sole_expression(&self, name: &str) -> Option<&str> {
        let start = format!("fn {name}(n: heap)");
        self.text.lines().skip_while(|line| !line.starts_with(&start)).nth(1)?.trim().strip_prefix("return ")
    }

    pub(crate) fn rename(&mut self, routine: &str, name: &str) {
        self.text = self.text.replace(&format!("{routine}("), &format!("{name}("));
    }

    /// Gives the parameters of `routine` these `names`, and returns whether it has as many.
    pub(crate) fn name_parameters(&mut self, routine: &str, names: &[String]) -> bool {
        let Some(head) = self.head(routine).map(str::to_owned) else { return false };
        let old = head.split(", ").filter_map(|parameter| Some(parameter.split_once(':')?.0)).collect_vec();
        let (start, mut is_within) = (format!("fn {routine}("), false);
        let renamed = |line: &str| {
            is_within = line.starts_with(&start) || is_within && line.starts_with(' ');
            let words = line.chars().chunk_by(|c| c.is_alphanumeric() || "_$".contains(*c));
            let words = words.into_iter().map(|(_, word)| word.collect::<String>());
            let is_code = is_within && !line.trim_start().starts_with(['#']) && !line.contains('"');
            words
                .map(|word| {
                    old.iter().zip(names).find(|(own, _)| is_code && **own == word).map_or(word, |(_, new)| new.clone())
                })
                .join("")
                + "\n"
        };
        self.text = self.text.lines().map(renamed).collect();
        old.len() == names.len()
    }

    /// Makes the routine `name` refuse a heap past 64 bits, where numbers have no end.
    pub(crate) fn guard(&mut self, name: &str) {
        let Some(head) = self.head(name).map(|rest| format!("fn {name}({rest}\n")) else { return };
        let parameter = head.split(['(', ':']).nth(1).unwrap_or_default();
        let mut guard = Self { depth: 1, limits: self.limits.clone(), ..Self::new(self.language) };
        guard.refuse_above(parameter, self.largest_heap());
        self.falls_short |= guard.falls_short;
        self.text = self.text.replacen(&head, &(head.clone() + &guard.text), 1);
    }

    /// Stops the code if `name` lies outside `0..=largest`, as far as its type lets it.
    pub(crate) fn refuse_above(&mut self, name: &str, largest: u64) {
        if let Some(input) = self.largest_input() {
            self.falls_short |= input > largest as f64;
        } else if largest < self.largest_heap() || self.spelling().has_big_integers {
            self.lines(format!("if {name} < 0 || {name} > {largest}\n  fail \"a heap must be from 0 to {largest}\""));
        }
    }

    /// An expression that is the user's `text`.
    pub(crate) fn quote(&mut self, text: &str) -> String {
        let name = format!("@{}", self.constants.len());
        self.constants.push((name.clone(), Expression { form: Form::Text(text.to_owned()), kind: Type::Text }));
        name
    }

    /// Defines the constant `name`, and returns a call of the primitive `reader` on its letter at `index`.
    pub(crate) fn letter(&mut self, name: &str, letters: &str, reader: &str, index: &str) -> String {
        let piece = |at: usize| {
            let piece = letters[at..letters.len().min(at + LONGEST_STRING)].to_owned();
            Expression { form: Form::Text(piece), kind: Type::Letters }
        };
        if letters.len() <= LONGEST_STRING {
            self.constants.push((name.to_owned(), piece(0)));
            return format!("{reader}({name}, {index})");
        }
        let pieces = Form::Items((0..letters.len()).step_by(LONGEST_STRING).map(piece).collect());
        self.constants.push((name.to_owned(), Expression { form: pieces, kind: Type::Letters.list() }));
        format!("{reader}({name}[({index}) / {LONGEST_STRING}], ({index}) % {LONGEST_STRING})")
    }

    /// Defines the table `name`, which is in capitals, and returns an expression for its entry at `index`.
    pub(crate) fn look_up(&mut self, name: &str, values: &[u64], index: &str) -> String {
        if values.len() <= LONGEST_ARRAY {
            let items = Form::Items(values.iter().map(|&value| Expression::number(value)).collect());
            self.constants.push((name.to_owned(), Expression { form: items, kind: Type::Int.list() }));
            return format!("{name}[{index}]");
        }
        let width = values.iter().max().and_then(|largest| largest.checked_ilog(26)).unwrap_or(0) + 1;
        let digits =
            |value: u64| (0..width).rev().map(move |place| char::from(b'a' + (value / 26u64.pow(place) % 26) as u8));
        let letters: String = values.iter().copied().flat_map(digits).collect();
        let (letter, reader) = (self.letter(name, &letters, "letter", "at"), format!("{}_at", name.to_lowercase()));
        self.aside(|code| {
            code.lines(format!(
                "
                # {name} has {width} of the letters a to z for each entry, as digits in base 26.
                fn {reader}(index: int) -> int
                    let entry = 0
                    for at in {width} * index..{width} * (index + 1) - 1
                        entry = 26 * entry + {letter} - 97
                    return entry"
            ));
        });
        format!("{reader}({index})")
    }

    /// The file, with the `public` routines and all that they need. `opening` starts its comment.
    pub(crate) fn finish(mut self, opening: &[String], public: &[&str]) -> Result<String> {
        let dialect = &*self.language.dialect(self.width);
        let top_bit = match self.width {
            Width::Narrow => 31,
            Width::Wide => 63,
            Width::Huge => 127,
        };
        self.constants.push(("@top_bit".to_owned(), Expression::number(top_bit)));
        for (name, letters) in [("@digits", "0123456789"), ("@signed_digits", "-0123456789")] {
            self.constants
                .push((name.to_owned(), Expression { form: Form::Text(letters.to_owned()), kind: Type::Text }));
        }
        let mut unit = read::unit(&(self.text + &self.aside), public, &self.constants, dialect, self.has_unsigned)?;
        unit.recurses_deeply = self.recurses_deeply;
        inline::helpers(&mut unit);
        dialect.prepare(&mut unit)?;
        names::assign(&mut unit, dialect);
        let paragraphs = opening.iter().chain(&self.about).chain([&self.cost]);
        Ok(paragraphs.map(|paragraph| dialect.comment(paragraph)).join("") + "\n" + &print(&unit, dialect))
    }
}
