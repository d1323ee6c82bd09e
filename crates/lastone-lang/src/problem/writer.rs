//! Writes a position as the judge's input.

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_base::limits;

use super::{Cases, Item, Problem, Values};
use crate::expr::{Datum, Expr, Name, Role, Sort, rows};

struct Writer<'a> {
    problem: &'a Problem,
    /// The inputs, and the counts that are settled.
    values: Values,
    /// The words of each line.
    lines: Vec<Vec<String>>,
    /// Whether the next number joins the last line.
    is_line_open: bool,
    /// The counts whose values are not known yet, each with its line and its place there.
    blanks: Vec<(&'a Name, usize, usize)>,
    /// For each list in a `times`, how many entries or rows are written.
    written: Vec<(&'a Name, usize)>,
    meter: Meter<'a>,
}

impl Problem {
    /// An input that holds one position, with these `values` of the [inputs](Self::inputs).
    ///
    /// Numbers in a row share a line, and each list and each round starts one. A skipped number is the least that its
    /// limit allows. Values that the format cannot hold are refused with [`ErrorKind::Input`].
    pub fn write(&self, values: &Values, budget: &Budget) -> Result<String> {
        let format = &self.format();
        let mut writer = Writer {
            problem: self,
            values: values.clone(),
            lines: Vec::new(),
            is_line_open: false,
            blanks: Vec::new(),
            written: Vec::new(),
            meter: budget.meter(),
        };
        writer.items(format, false)?;
        writer.fill_blanks(0)?;
        let text: String = writer.lines.iter().map(|words| words.join(" ") + "\n").collect();
        let mut fits = Vec::new();
        let read = self.read(&text, budget, &mut |read, _| {
            let is_same = |(name, value): &(Name, Datum)| read.get(name).map(Datum::items) == Some(value.items());
            fits.push(values.0.iter().filter(|(name, _)| name.role != Role::Local).all(is_same));
            Ok(())
        });
        match read {
            Err(error) if error.kind() != ErrorKind::Input => Err(error),
            Ok(()) if fits == [true] => Ok(text),
            _ => Err(writer.misfit()),
        }
    }
}

impl<'a> Writer<'a> {
    fn items(&mut self, items: &'a [Item], is_in_a_round: bool) -> Result<()> {
        for item in items {
            self.meter.spend(32)?;
            match item {
                Item::Number(name) if name.role == Role::Local => {
                    self.add_word(String::new());
                    self.values.0.retain(|(own, _)| own != name);
                    let line = self.lines.len() - 1;
                    self.blanks.push((name, line, self.lines[line].len() - 1));
                }
                Item::Number(name) => {
                    let entries = self.next_of(name, is_in_a_round.then_some(1))?;
                    self.add_word(entries.iter().join(" "));
                }
                Item::Word(name) => {
                    let entries = self.next_of(name, None)?;
                    let word = self.problem.alphabet(&name.text).and_then(|alphabet| alphabet.spelled(&entries));
                    let word = word.ok_or_else(|| self.misfit())?;
                    if is_in_a_round { self.add_word(word) } else { self.add_line(word) }
                }
                Item::List(name, count) => self.list(name, count.as_ref(), is_in_a_round)?,
                Item::Times(count, round) => self.times(count, round, is_in_a_round)?,
                Item::Cases(cases) => self.cases(cases)?,
            }
        }
        Ok(())
    }

    fn list(&mut self, name: &'a Name, count: Option<&Expr>, is_in_a_round: bool) -> Result<()> {
        let entries = match count {
            Some(count) if name.role == Role::Local => vec![IBig::ZERO; self.settled(count)?],
            None if name.role == Role::Local => vec![IBig::ZERO],
            Some(count) if is_in_a_round && name.sort != Sort::Lists && self.values.covers(count) => {
                let len = self.settled(count)?;
                self.next_of(name, Some(len))?
            }
            _ => self.next_of(name, None)?,
        };
        if let Some(count) = count {
            self.aim(count, entries.len())?;
        }
        self.meter.spend(32 * entries.len() as u64)?;
        self.add_line(entries.iter().join(" "));
        Ok(())
    }

    fn times(&mut self, count: &Expr, round: &'a [Item], is_in_a_round: bool) -> Result<()> {
        if let Some(name) = round.iter().find_map(Item::counted_by_rounds).filter(|_| !is_in_a_round) {
            let items = self.values.get(name).map_or(&[][..], Datum::items);
            self.aim(count, if name.sort == Sort::Lists { rows::each(items).count() } else { items.len() })?;
        }
        for _ in 0..self.settled(count)? {
            let outer_lines = self.lines.len();
            self.is_line_open = false;
            self.items(round, true)?;
            self.fill_blanks(outer_lines)?;
        }
        self.is_line_open = false;
        Ok(())
    }

    fn cases(&mut self, Cases { count, items, ends_at_zeros }: &'a Cases) -> Result<()> {
        if let Some(count) = count {
            self.aim(count, 1)?;
        }
        self.is_line_open = false;
        self.items(items, false)?;
        if *ends_at_zeros && count.is_none() {
            let numbers = items.iter().take_while(|item| matches!(item, Item::Number(_))).count();
            self.add_line(vec!["0"; numbers.max(1)].join(" "));
        }
        Ok(())
    }

    /// The next row of `name`, or so many of its next entries, or all that are left.
    fn next_of(&mut self, name: &'a Name, len: Option<usize>) -> Result<Vec<IBig>> {
        let place = self.written.iter().position(|(own, _)| *own == name).unwrap_or_else(|| {
            self.written.push((name, 0));
            self.written.len() - 1
        });
        let (items, done) = (self.values.get(name).map_or(&[][..], Datum::items), self.written[place].1);
        let next = match name.sort {
            Sort::Lists => rows::row(items, done),
            _ => items.get(done..len.map_or(items.len(), |len| done + len)),
        };
        let next = next.ok_or_else(|| self.misfit())?.to_vec();
        self.written[place].1 += if name.sort == Sort::Lists { 1 } else { next.len() };
        Ok(next)
    }

    /// Fills the blanks in `count` so that it is `wanted`, as far as it rises evenly with the last of them.
    fn aim(&mut self, count: &Expr, wanted: usize) -> Result<()> {
        let Some(last) = self.blanks_in(count).pop() else { return Ok(()) };
        for other in self.blanks_in(count).into_iter().filter(|other| *other != last) {
            self.fill(other, IBig::ONE);
        }
        let mut at = |value: u8| {
            self.values.set(last, Datum::Number(value.into()));
            self.values.evaluate(count, &mut self.meter)
        };
        let (at_one, at_two) = (at(1)?, at(2)?);
        let slope = Some(at_two - &at_one).filter(|slope| !slope.is_zero()).unwrap_or(IBig::ONE);
        self.fill(last, (IBig::from(wanted) - at_one) / slope + 1u8);
        Ok(())
    }

    /// The value of a count that no list decides.
    fn settled(&mut self, count: &Expr) -> Result<usize> {
        for name in self.blanks_in(count) {
            let least = self.least(name)?.unwrap_or(IBig::ONE);
            self.fill(name, least);
        }
        let count = usize::try_from(self.values.evaluate(count, &mut self.meter)?).ok();
        count.filter(|count| *count <= limits::LIST_ITEMS).ok_or_else(|| self.misfit())
    }

    fn blanks_in(&self, count: &Expr) -> Vec<&'a Name> {
        self.blanks.iter().map(|(name, ..)| *name).filter(|name| count.names(&|other| other == *name)).collect()
    }

    /// Fills the blanks from this line on, which nothing has counted.
    fn fill_blanks(&mut self, first_line: usize) -> Result<()> {
        while let Some((name, ..)) = self.blanks.iter().copied().find(|(_, line, _)| *line >= first_line) {
            let least = self.least(name)?.unwrap_or(IBig::ONE);
            self.fill(name, least);
        }
        Ok(())
    }

    fn least(&mut self, name: &Name) -> Result<Option<IBig>> {
        let limit = self.problem.limits.iter().find(|limit| limit.name == *name && self.values.covers(&limit.low));
        limit.map(|limit| self.values.evaluate(&limit.low, &mut self.meter)).transpose()
    }

    fn fill(&mut self, name: &Name, value: IBig) {
        for (_, line, place) in self.blanks.extract_if(.., |(own, ..)| *own == name) {
            self.lines[line][place] = value.to_string();
        }
        self.values.set(name, Datum::Number(value));
    }

    fn add_word(&mut self, word: String) {
        match self.lines.last_mut().filter(|_| self.is_line_open) {
            Some(line) => line.push(word),
            None => self.lines.push(vec![word]),
        }
        self.is_line_open = true;
    }

    fn add_line(&mut self, words: String) {
        self.lines.push(vec![words]);
        self.is_line_open = false;
    }

    fn misfit(&self) -> Error {
        let format = excerpt(&self.problem.format().iter().join(", "));
        Error::input(format!("`input {format}` cannot hold this position"))
    }
}
