//! Reads a move on heaps as a person types it, which includes the words that a move displays as.

use std::collections::BTreeMap;
use std::iter::Peekable;

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::{Commas, parse_heaps};
use lastone_base::natural::{Natural, brief, clamped};
use lastone_base::phrase::counted;

use super::Heaps;
use crate::rules::Coupling;

/// Words that a move means the same without.
const FILLERS: [&str; 8] = ["and", "the", "heap", "heaps", "stone", "stones", "coin", "coins"];

impl Heaps {
    /// Reads what a move leaves of each heap that it names. The move may yet be illegal.
    pub(super) fn read_changes(&self, text: &str, budget: &Budget) -> Result<Vec<(usize, Vec<Natural>)>> {
        let text = text.to_lowercase();
        let words = text.split_whitespace().map(|word| word.trim_end_matches([',', '.']));
        let words = words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).peekable();
        let heaps = self.groups.iter().flat_map(|group| group.heaps.iter()).collect();
        Reader { words, heaps, left: BTreeMap::new(), budget }.changes().map_err(|error| match error.help() {
            Some(_) => error,
            None => error.with_help(format!("type a move like {}", self.notation())),
        })
    }

    /// Examples of the forms that moves take here.
    fn notation(&self) -> &'static str {
        let moves = self.groups[0].game.rules().moves(&self.turn);
        match &moves.coupling {
            Some(Coupling::Staircase) => "`move 1 from heap 2`",
            Some(Coupling::Moore(_) | Coupling::Vectors(_)) => "`3 from heap 1` or `3 from heap 1 and 3 from heap 2`",
            _ if moves.code.digit(0).bits != 0 => "`split heap 1 into 2 and 3`",
            _ if moves.splits() => "`1 from heap 1` or `1 from heap 1 leaving 2 and 3`",
            _ if self.lone_heap().is_some() => "`2`, the number to take",
            _ => "`2 from heap 1`",
        }
    }
}

struct Reader<'a, Words: Iterator> {
    words: Peekable<Words>,
    heaps: Vec<&'a UBig>,
    /// The stones left in each heap that the move has named, by its index.
    left: BTreeMap<usize, UBig>,
    budget: &'a Budget,
}

impl<'a, Words: Iterator<Item = &'a str>> Reader<'a, Words> {
    fn changes(mut self) -> Result<Vec<(usize, Vec<Natural>)>> {
        if self.eat("split") {
            return self.split();
        }
        while self.words.peek().is_some_and(|word| *word != "leaving") {
            self.clause()?;
        }
        let stated = if self.eat("leaving") { Some(self.rest_as_numbers()?) } else { None };
        let left = std::mem::take(&mut self.left);
        match (stated, left.first_key_value()) {
            (Some(parts), Some((&index, stones))) if left.len() == 1 => return in_parts(index, stones, parts),
            (Some(sizes), _) if !sizes.iter().eq(left.values()) => {
                return Err(Error::input("the sizes after `leaving` are not what that move leaves"));
            }
            _ => {}
        }
        Ok(left.into_iter().map(|(index, stones)| (index + 1, vec![Natural(stones)])).collect())
    }

    /// `split [HEAP] [into] PART...`, where a lone part implies the other.
    fn split(&mut self) -> Result<Vec<(usize, Vec<Natural>)>> {
        let first = if self.eat("into") { None } else { Some(self.number()?) };
        let (index, mut parts) = match first {
            Some(heap) if self.eat("into") => (self.index(&heap)?, Vec::new()),
            part => (self.only_heap()?, Vec::from_iter(part)),
        };
        parts.extend(self.rest_as_numbers()?);
        let stones = self.heaps[index];
        if let [part] = &parts[..]
            && part < stones
        {
            parts.push(stones - part);
        }
        in_parts(index, stones, parts)
    }

    fn clause(&mut self) -> Result<()> {
        if self.eat("add") {
            let amount = self.number()?;
            let to = self.heap_after("to")?.ok_or_else(|| Error::input("say which heap to add to"))?;
            *self.stones(to) += amount;
        } else if self.eat("move") {
            let amount = self.number()?;
            let from = self.heap_after("from")?.ok_or_else(|| Error::input("say which heap to move from"))?;
            let to = self.heap_after("to")?.or(from.checked_sub(1));
            self.take(from, &amount)?;
            *self.stones(to.ok_or_else(|| Error::input("no heap comes before heap 1"))?) += amount;
        } else {
            let is_marked = self.eat("take");
            let amount = if self.eat("all") { None } else { Some(self.number()?) };
            let indices = match self.eat("from") {
                true if self.eat("both") || self.eat("each") => 0..self.heaps.len(),
                true => self.number().and_then(|heap| self.index(&heap)).map(|index| index..index + 1)?,
                // Two bare numbers could be an amount and a heap in either order, or two amounts.
                false if !self.left.is_empty() && !is_marked => return Err(Error::input("say `from` before a heap")),
                false => self.only_heap().map(|index| index..index + 1)?,
            };
            for index in indices {
                if self.left.contains_key(&index) {
                    return Err(Error::input(format!("heap {} is named twice", index + 1)));
                }
                self.take(index, amount.as_ref().unwrap_or(self.heaps[index]))?;
            }
        }
        Ok(())
    }

    fn stones(&mut self, index: usize) -> &mut UBig {
        self.left.entry(index).or_insert_with(|| self.heaps[index].clone())
    }

    fn take(&mut self, index: usize, amount: &UBig) -> Result<()> {
        let stones = self.stones(index);
        if *amount > *stones {
            let cause = format!("heap {} has {}, so you cannot take {}", index + 1, brief(stones), brief(amount));
            return Err(Error::input(cause).with_help("take no more than there is"));
        }
        *stones -= amount;
        Ok(())
    }

    fn eat(&mut self, word: &str) -> bool {
        self.words.next_if(|next| *next == word).is_some()
    }

    fn heap_after(&mut self, word: &str) -> Result<Option<usize>> {
        self.eat(word).then(|| self.number().and_then(|heap| self.index(&heap))).transpose()
    }

    fn index(&self, heap: &UBig) -> Result<usize> {
        let count = self.heaps.len() as u64;
        if (1..=count).contains(&clamped(heap)) {
            return Ok(clamped(heap) as usize - 1);
        }
        Err(Error::input(format!("there is no heap {}: the position has {}", brief(heap), counted(count, "heap"))))
    }

    fn only_heap(&self) -> Result<usize> {
        let mut filled = (0..self.heaps.len()).filter(|&index| !self.heaps[index].is_zero());
        match (filled.next(), filled.next()) {
            (index, None) => Ok(index.unwrap_or(0)),
            _ => Err(Error::input("say which heap")),
        }
    }

    fn numbers(&self, word: &str) -> Result<Vec<UBig>> {
        if !word.starts_with(|c: char| c.is_numeric() || c == '(' || c == '-') {
            return Err(Error::input(format!("`{}` is not part of a move", excerpt(word))));
        }
        self.budget.check()?;
        Ok(parse_heaps(word, Commas::Auto, self.budget)?.numbers.into_iter().map(|number| number.0).collect())
    }

    fn number(&mut self) -> Result<UBig> {
        let word = self.words.next().ok_or_else(|| Error::input("a number is missing at the end"))?;
        let one = <[UBig; 1]>::try_from(self.numbers(word)?);
        one.map(|[number]| number).map_err(|_| Error::input(format!("`{}` is not one number", excerpt(word))))
    }

    fn rest_as_numbers(&mut self) -> Result<Vec<UBig>> {
        let (mut numbers, mut memory) = (Vec::new(), self.budget.lease());
        self.eat("nothing");
        while let Some(word) = self.words.next() {
            for number in self.numbers(word)? {
                memory.grow(lastone_base::natural::bytes_outside(&number))?;
                memory.push(&mut numbers, number)?;
            }
        }
        Ok(numbers)
    }
}

fn in_parts(index: usize, stones: &UBig, parts: Vec<UBig>) -> Result<Vec<(usize, Vec<Natural>)>> {
    let total: UBig = parts.iter().sum();
    if total != *stones {
        return Err(Error::input(format!("the parts must add up to {}, not {}", brief(stones), brief(&total))));
    }
    Ok(vec![(index + 1, parts.into_iter().map(Natural).collect())])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::Position;
    use crate::rules::{HeapGame, parse};

    fn position(rules: &str, heaps: &[u64]) -> Position {
        let game = HeapGame::new(parse::rules(rules, &Budget::default()).unwrap());
        Heaps::start(&game, heaps.iter().map(|&heap| heap.into()).collect()).into()
    }

    #[test]
    fn every_move_reads_back_from_its_words() {
        let budget = Budget::default();
        for (rules, heaps) in [
            ("nim", &[3, 0, 4][..]),
            ("0.FF", &[9]),
            ("lasker", &[6]),
            ("grundy", &[7, 5]),
            ("wythoff", &[3, 5]),
            ("(2,-1), (0,k)", &[4, 2]),
            ("euclid", &[3, 10]),
            ("moore 3", &[1, 2, 2]),
            ("staircase", &[0, 2, 3]),
        ] {
            let position = position(rules, heaps);
            for chosen in position.moves(1000, &budget).unwrap() {
                let texts = [chosen.to_string()].into_iter().chain((heaps.len() == 1).then(|| format!("{chosen:#}")));
                texts.for_each(|text| assert_eq!(position.parse_move(&text, &budget), Ok(chosen.clone()), "{text}"));
            }
        }
    }

    #[test]
    fn short_forms_are_read_and_mistakes_are_named() {
        for (rules, heaps, text, expected) in [
            ("nim", &[0, 4][..], "ALL", "take 4 from heap 2, leaving nothing"),
            ("nim", &[10_000], "10^3", "take 1000 from heap 1, leaving 9000"),
            ("wythoff", &[3, 5], "2 from both", "take 2 from heap 1 and take 2 from heap 2"),
            ("grundy", &[7], "split 2", "split heap 1 into 2 and 5"),
            ("staircase", &[0, 2], "move 1 from 2", "move 1 from heap 2 to heap 1"),
            ("nim", &[3, 4], "2", "say which heap"),
            ("nim", &[5], "1 2", "say `from`"),
            ("nim", &[5], "1 from 1 and 2 from 1", "named twice"),
            ("nim", &[3, 4], "4 from 1", "heap 1 has 3"),
            ("nim", &[3, 4], "1 from 0", "no heap 0"),
            ("nim", &[3], "lots", "`lots` is not part of a move"),
            ("kayles", &[7], "1 leaving 2 2", "add up to 6, not 4"),
            ("grundy", &[6], "split 3 3", "the rules do not let you split"),
        ] {
            let read = position(rules, heaps).parse_move(text, &Budget::default());
            let read = read.map_or_else(|error| error.to_string(), |chosen| chosen.to_string());
            assert!(read.contains(expected), "{text}: {read}");
        }
    }
}
