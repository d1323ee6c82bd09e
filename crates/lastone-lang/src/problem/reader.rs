//! The one reader of a judge's input.

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_base::input::literal;
use lastone_base::limits;

use super::{Cases, Item, Problem, Values};
use crate::expr::{Datum, Expr, Name, Role, Sort, rows};

/// About the memory of one entry, in a list that grows and in its copy.
const ENTRY_BYTES: u64 = 3 * size_of::<IBig>() as u64;

/// Takes the values of one position, and the line on which it ends.
pub type VisitValues<'v> = dyn FnMut(&Values, usize) -> Result<()> + 'v;

type Rows = Vec<Vec<IBig>>;

struct Reader<'a> {
    problem: &'a Problem,
    format: &'a [Item],
    rest: &'a str,
    /// The line of the last item, from 1.
    line: usize,
    /// Whether an item has been read from the line that `rest` starts in.
    is_within_a_line: bool,
    values: Values,
    /// The rows of the lists that the rounds of a `times` add to.
    growing: Option<Vec<(&'a Name, Rows)>>,
    budget: &'a Budget,
    lease: Lease,
}

impl Problem {
    /// Reads `text` by the [format](Self::format), and visits each position. Its values include the counts.
    ///
    /// The budget's timeout counts anew after each visit.
    pub fn read(&self, text: &str, budget: &Budget, visit: &mut VisitValues) -> Result<()> {
        let format = &self.format();
        let mut reader = Reader {
            problem: self,
            format,
            rest: text.trim_start_matches('\u{feff}'),
            line: 1,
            is_within_a_line: false,
            values: Values::default(),
            growing: None,
            budget,
            lease: budget.lease(),
        };
        reader.position(format, visit)?;
        let Some(word) = reader.word() else { return Ok(()) };
        let last = format.last().map(|item| format!(" after `{}`", excerpt(&item.to_string()))).unwrap_or_default();
        let cause = format!("`{}` is left over{last}", excerpt(word));
        Err(reader.misfit(cause, "see whether a count is too small; many positions need `cases (…)`"))
    }
}

impl<'a> Reader<'a> {
    /// Reads the items, which are one position unless they end with `cases`.
    fn position(&mut self, items: &'a [Item], visit: &mut VisitValues) -> Result<()> {
        let budget = self.budget.restarted();
        let meter = &mut budget.meter();
        budget.check()?;
        self.items(items, meter)?;
        self.lease.resize(self.values.0.iter().map(|(_, value)| value.bytes()).sum())?;
        match items.last() {
            Some(item @ Item::Cases(cases)) => self.cases(item, cases, meter, visit),
            _ => visit(&self.values, self.line),
        }
    }

    fn cases(&mut self, item: &Item, cases: &'a Cases, meter: &mut Meter, visit: &mut VisitValues) -> Result<()> {
        let count = cases.count.as_ref().map(|count| self.count(count, item, meter)).transpose()?;
        for round in 1..=count.unwrap_or(u64::MAX) {
            let next = self.rest.trim_start();
            if next.is_empty() {
                return match count {
                    Some(count) => Err(self.early_end(format!("case {round} of {count}"), item)),
                    None if cases.ends_at_zeros => Err(self.early_end("the line of zeros".to_owned(), item)),
                    None => Ok(()),
                };
            }
            self.skip_space();
            self.is_within_a_line = false;
            let mut words = next.split_inclusive(char::is_whitespace);
            if cases.ends_at_zeros && is_a_line_of_zeros(&mut words) {
                self.rest_of_the_line();
                return Ok(());
            }
            self.position(&cases.items, visit)?;
            if self.rest.len() == next.len() {
                let cause = format!("a round of `{}` reads nothing", excerpt(&item.to_string()));
                return Err(self.misfit(cause, "let each case read an item"));
            }
        }
        Ok(())
    }

    fn items(&mut self, items: &'a [Item], meter: &mut Meter) -> Result<()> {
        for item in items {
            meter.spend(32)?;
            match item {
                Item::Number(name) => {
                    let word = self.word().ok_or_else(|| self.early_end("a number".to_owned(), item))?;
                    let number = self.number(word, item, meter)?;
                    if name.is_list() {
                        self.keep(name, vec![number])?;
                    } else {
                        self.values.set(name, Datum::Number(number));
                    }
                }
                Item::Word(name) => {
                    let word = self.word().ok_or_else(|| self.early_end("a word".to_owned(), item))?;
                    meter.spend(16 * word.len() as u64)?;
                    self.lease.grow(ENTRY_BYTES * word.len() as u64)?;
                    let alphabet = self.problem.alphabet(&name.text).expect("a word has an alphabet");
                    let entries = alphabet.read(word, &name.text).map_err(|error| self.in_this_line(error))?;
                    self.keep(name, entries)?;
                }
                Item::List(name, count) => {
                    let entries = self.list(count.as_ref(), item, meter)?;
                    self.keep(name, entries)?;
                }
                Item::Times(count, round) => self.times(count, round, item, meter)?,
                Item::Cases(_) => {}
            }
        }
        Ok(())
    }

    fn list(&mut self, count: Option<&Expr>, item: &Item, meter: &mut Meter) -> Result<Vec<IBig>> {
        let mut entries = Vec::new();
        let Some(count) = count else {
            let line = self.next_line().ok_or_else(|| self.early_end("a line".to_owned(), item))?;
            for word in line.split_whitespace() {
                entries.push(self.number(word, item, meter)?);
            }
            return Ok(entries);
        };
        let count = self.count(count, item, meter)?;
        for entry in 1..=count {
            let word = self.word().ok_or_else(|| self.early_end(format!("number {entry} of {count}"), item))?;
            entries.push(self.number(word, item, meter)?);
        }
        Ok(entries)
    }

    fn times(&mut self, count: &Expr, round: &'a [Item], item: &Item, meter: &mut Meter) -> Result<()> {
        let count = self.count(count, item, meter)?;
        let is_outermost = self.growing.is_none();
        if is_outermost {
            let lists = Item::names_in(round).into_iter().filter(|name| name.role != Role::Local).unique();
            self.growing = Some(lists.map(|name| (name, Vec::new())).collect());
        }
        for done in 0..count {
            // A round may read nothing, and so the end of the input does not stop it.
            self.require_few(done as usize + 1, "rounds")?;
            self.items(round, meter)?;
        }
        for (name, rows) in self.growing.take_if(|_| is_outermost).unwrap_or_default() {
            let value = if name.sort == Sort::Lists { rows::packed(rows) } else { Datum::List(rows.concat().into()) };
            self.require_few(value.items().len(), "entries")?;
            self.values.set(name, value);
        }
        Ok(())
    }

    fn keep(&mut self, name: &Name, entries: Vec<IBig>) -> Result<()> {
        self.require_few(entries.len(), "entries")?;
        match self.growing.iter_mut().flatten().find(|(own, _)| *own == name) {
            Some((_, rows)) => match rows.last_mut().filter(|_| name.sort != Sort::Lists) {
                Some(only) => only.extend(entries),
                None => self.lease.push(rows, entries)?,
            },
            None => self.values.set(name, Datum::List(entries.into())),
        }
        Ok(())
    }

    fn count(&mut self, count: &Expr, item: &Item, meter: &mut Meter) -> Result<u64> {
        let quoted = || excerpt(&item.to_string());
        let value = self.values.evaluate(count, meter).map_err(|error| match error.kind() {
            ErrorKind::Rules => {
                self.misfit(format!("{}, in `{}`", error.message(), quoted()), "see the numbers before")
            }
            _ => error,
        })?;
        if value < IBig::ZERO {
            let cause = format!("the count of `{}` is {}", quoted(), excerpt(&value.to_string()));
            return Err(self.misfit(cause, "a count is 0 or more"));
        }
        Ok(value.try_into().unwrap_or(u64::MAX))
    }

    fn number(&mut self, word: &str, item: &Item, meter: &mut Meter) -> Result<IBig> {
        meter.spend(32 + (word.len() as u64).pow(2) / 4096)?;
        self.lease.grow(ENTRY_BYTES + word.len() as u64)?;
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        if digits.is_empty() || literal::count_digits(digits.as_bytes()) < digits.len() {
            let cause = format!("`{}` is not a number, as `{}` needs", excerpt(word), excerpt(&item.to_string()));
            return Err(self.misfit(cause, "write digits, with spaces between numbers; a string needs `of \"…\"`"));
        }
        let (size, _) = literal::read(digits).map_err(|error| self.in_this_line(error))?;
        Ok(if word.starts_with('-') { -IBig::from(size) } else { size.into() })
    }

    fn skip_space(&mut self) {
        let (space, rest) = self.rest.split_at(self.rest.len() - self.rest.trim_start().len());
        if !rest.is_empty() {
            self.line += space.matches('\n').count();
        }
        self.rest = rest;
    }

    fn word(&mut self) -> Option<&'a str> {
        self.skip_space();
        let (word, rest) = self.rest.split_at(self.rest.find(char::is_whitespace).unwrap_or(self.rest.len()));
        (self.rest, self.is_within_a_line) = (rest, true);
        Some(word).filter(|word| !word.is_empty())
    }

    fn rest_of_the_line(&mut self) -> &'a str {
        let (line, rest) = self.rest.split_at(self.rest.find('\n').unwrap_or(self.rest.len()));
        (self.rest, self.is_within_a_line) = (rest, true);
        line
    }

    /// The rest of the line, or the next line if an item has ended this one.
    fn next_line(&mut self) -> Option<&'a str> {
        let (was_within, has_text) = (self.is_within_a_line, !self.rest.is_empty());
        let line = self.rest_of_the_line();
        if !was_within || !line.trim().is_empty() {
            return has_text.then_some(line);
        }
        self.rest = self.rest.strip_prefix('\n').filter(|rest| !rest.is_empty())?;
        self.line += 1;
        Some(self.rest_of_the_line())
    }

    fn require_few(&self, count: usize, things: &str) -> Result<()> {
        if count <= limits::LIST_ITEMS {
            return Ok(());
        }
        Err(self
            .in_this_line(Error::limit(format!("there are more than the limit of {} {things}", limits::LIST_ITEMS))))
    }

    fn early_end(&self, wanted: String, item: &Item) -> Error {
        let cause = format!("the input ends where `{}` needs {wanted}", excerpt(&item.to_string()));
        self.misfit(cause, "add what is missing, or see whether a count is too large")
    }

    fn misfit(&self, cause: String, fix: &str) -> Error {
        const LONGEST_QUOTED: usize = 200;
        let format = String::from_iter(self.format.iter().join(", ").chars().take(LONGEST_QUOTED));
        self.in_this_line(Error::input(cause).with_help(format!("{fix}; the format is `input {format}`")))
    }

    fn in_this_line(&self, error: Error) -> Error {
        error.unplaced().about(format_args!("line {}", self.line))
    }
}

/// It stops at the first word that is not 0, so a long line of cases is not read again for each.
fn is_a_line_of_zeros(words: &mut dyn Iterator<Item = &str>) -> bool {
    for word in words {
        if !word.trim_end().bytes().all(|digit| digit == b'0') {
            return false;
        } else if word.ends_with('\n') {
            break;
        }
    }
    true
}
