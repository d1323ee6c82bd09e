//! Take at most c times the last amount: Fibonacci Nim, and Schwenk's theorem for every c.

use std::collections::VecDeque;

use dashu_int::{IBig, UBig};
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{big, brief, bytes_outside, small, weight};
use lastone_lang::expr::{Op, Var};
use lastone_lang::rules::generate::{Step, counting};
use lastone_lang::rules::menu::Menu;
use lastone_lang::rules::{Rules, Turn};

use super::PositionTheorem;
use crate::counting::Census;
use crate::winning::{Wanted, Winning};
use crate::wording::Theorem;

pub struct Schwenk {
    pub factor: UBig,
    pub rules: Rules,
}

pub(super) fn recognise(rules: &Rules) -> Option<Schwenk> {
    let factor = rules.main.plain_takes()?.one_up_to(Op::Mul, Var::Last)?;
    rules.all_moves().all(|moves| moves.plain_takes().is_some()).then(|| Schwenk { factor, rules: rules.clone() })
}

/// Schwenk's sequence: each term is the one before it, plus the earliest term whose c-fold reaches that one.
///
/// Only the terms from that earliest one on are kept. On the way down, differences give the others back.
struct Terms(VecDeque<UBig>);

impl Terms {
    /// The sequence up to the first term that is at least `goal`.
    fn reaching(goal: &UBig, factor: &UBig, meter: &mut Meter) -> Result<Self> {
        let (mut terms, mut lease) = (VecDeque::from([UBig::ONE]), meter.budget().lease());
        while let Some(top) = terms.back().filter(|top| *top < goal).cloned() {
            meter.spend(4 * weight(&top))?;
            while &terms[0] * factor < top {
                terms.pop_front();
            }
            if terms.len() % 1024 == 0 {
                lease.resize(terms.len() as u64 * (3 * size_of::<UBig>() as u64 + bytes_outside(&top)))?;
            }
            terms.push_back(top + &terms[0]);
        }
        Ok(Self(terms))
    }
}

/// The terms from the largest down.
impl Iterator for Terms {
    type Item = UBig;

    fn next(&mut self) -> Option<UBig> {
        let top = self.0.pop_back()?;
        match self.0.back().map(|below| &top - below) {
            Some(earlier) if earlier < self.0[0] => self.0.push_front(earlier),
            Some(_) => {}
            // Only with c = 1 is a term the one before it twice over.
            None => self.0.extend((!top.is_one()).then(|| &top >> 1)),
        }
        Some(top)
    }
}

impl Schwenk {
    /// Whether the opening move may take anything but the whole heap.
    pub fn spares_one_stone(&self) -> bool {
        self.rules.opening.as_ref().and_then(|opening| opening.amounts.one_up_to(Op::Sub, Var::Heap)) == Some(UBig::ONE)
    }

    /// How many heaps below `end` lose, under an opening that takes at most `most`.
    ///
    /// Terms above c times that are out of every first move's reach, so only the smaller ones matter.
    fn losers_below(&self, end: &UBig, most: &UBig, meter: &mut Meter) -> Result<UBig> {
        let (poison, reach) = (big(self.rules.misere.into()), (most + 1u8) * &self.factor);
        let mut terms: Vec<UBig> = Vec::new();
        let mut lease = meter.budget().lease();
        for term in Terms::reaching(&(end + &reach * 4u8), &self.factor, meter)? {
            lease.grow(2 * bytes_outside(&term))?;
            lease.push(&mut terms, term)?;
        }
        terms.reverse();
        let (first_high, mut below) = (terms.partition_point(|term| *term <= reach), Vec::<UBig>::new());
        let base = self.far_term(&terms[first_high], meter)? + &poison;
        let mut count = |base: &UBig, len: &UBig| -> Result<UBig> {
            let heaps = counting(UBig::ONE, len.clone()).map(|past| base + past - 1u8);
            heaps.map(|heap| Ok(UBig::from(!self.first_wins(&[heap], &Turn::opening(), meter)?))).sum()
        };
        let direct = (&terms[first_high] + &poison).min(end.clone());
        let small_losers = count(&UBig::ZERO, &direct)?;
        if direct == *end {
            return Ok(small_losers);
        }
        // `below[i]` counts the losing sums of terms below term i, on top of a large term.
        for (index, term) in terms.iter().enumerate() {
            below.push(match index.checked_sub(1).map(|before| (before, term - &terms[before])) {
                Some((before, added)) if index > first_high => {
                    &below[before] + &below[terms.partition_point(|term| *term < added)]
                }
                Some((before, added)) => &below[before] + count(&(&base + &terms[before]), &added)?,
                None => count(&base, term)?,
            });
        }
        let (mut rest, mut losers) = (end - poison, small_losers);
        for index in (first_high..terms.len()).rev() {
            if terms[index] <= rest {
                rest -= &terms[index];
                losers += &below[index];
            }
        }
        Ok(losers + count(&base, &rest)? - &below[first_high])
    }

    /// A term that is more than c times `term`.
    fn far_term(&self, term: &UBig, meter: &mut Meter) -> Result<UBig> {
        Ok(Terms::reaching(&(term * &self.factor + 1u8), &self.factor, meter)?.next().unwrap_or_default())
    }
}

impl PositionTheorem for Schwenk {
    fn theorem(&self) -> Theorem {
        let (name, terms) = match small(&self.factor) {
            Some(1) => ("the binary case of Schwenk's theorem", "powers of 2".to_owned()),
            Some(2) => ("Whinihan's theorem on Zeckendorf sums", "Fibonacci numbers".to_owned()),
            _ => {
                let rule = format!(
                    "each adds to the one before it the earliest whose {}-fold reaches that one",
                    brief(&self.factor)
                );
                ("Schwenk's theorem", format!("the numbers 1, 2, 3 and so on in which {rule}"))
            }
        };
        let heap = if self.rules.misere { "the heap without its last stone" } else { "the heap" };
        let (write, opening) = match self.spares_one_stone() {
            true => ("Write", ""),
            false => ("From the second move on, write", " An opening move wins if it leaves such a loss."),
        };
        Theorem {
            name,
            statement: format!(
                "{write} {heap} as a sum of {terms}, always using the largest that fits: the player to move wins by taking the smallest term, and loses if that is too much to take.{opening}"
            ),
            argument: format!(
                "Each term is more than {} times the next smaller one, so the opponent cannot take the next; and any smaller take leaves a smallest term that is in reach.",
                brief(&self.factor)
            ),
            losing: None,
        }
    }

    fn losing_formula(&self) -> Option<String> {
        let terms = match small(&self.factor)? {
            1 => "powers of 2",
            2 => "fibonacci",
            _ => return None,
        };
        (self.spares_one_stone() && !self.rules.misere).then(|| format!("n==0 || n in {terms}"))
    }

    fn first_wins(&self, heaps: &[UBig], turn: &Turn, meter: &mut Meter) -> Result<bool> {
        let mut menu = Menu::at(&self.rules.moves(turn).amounts, &heaps[0], turn, meter)?;
        let is_stuck = menu.run_from(&UBig::ONE, meter)?.is_none();
        Ok(if is_stuck { self.rules.misere } else { !self.winning(heaps, turn, Wanted::ONE, meter)?.steps.is_empty() })
    }

    fn winning(&self, heaps: &[UBig], turn: &Turn, wanted: Wanted, meter: &mut Meter) -> Result<Winning> {
        let mut menu = Menu::at(&self.rules.moves(turn).amounts, &heaps[0], turn, meter)?;
        // In misère play the last stone is poison, so the game is the normal one on the others.
        let mut rest = &heaps[0] - big(self.rules.misere.into()).min(heaps[0].clone());
        // The sequence starts with all of 1 to c + 1, which a huge c would make slow to list.
        let terms = if rest <= self.factor {
            Terms(VecDeque::from([rest.clone()]))
        } else {
            Terms::reaching(&rest, &self.factor, meter)?
        };
        let (mut takes, mut count, mut is_safe) = (VecDeque::new(), UBig::ZERO, true);
        for term in terms {
            meter.spend(4 * weight(&term))?;
            if rest.is_zero() {
                break;
            } else if term > rest {
                continue;
            }
            // Taking all the smaller terms wins if the term above them is then out of reach.
            if is_safe && menu.allows(&rest, meter)? {
                count += 1u8;
                takes.push_front(rest.clone());
                takes.truncate(wanted.limit);
            }
            rest -= &term;
            is_safe = term > &rest * &self.factor;
        }
        let steps = takes.into_iter().map(|take| Step::leaving(0, &heaps[0], [&heaps[0] - take])).collect();
        Ok(Winning { steps, count: Some(count), gap: None })
    }

    fn count_losing(&self, &Census { from, to, .. }: &Census, meter: &mut Meter) -> Result<Option<IBig>> {
        let opening = &self.rules.moves(&Turn::opening()).amounts;
        let losers = match opening.bound().filter(|most| opening.is_fixed() && most * &self.factor < big(1 << 24)) {
            Some(most) => self.losers_below(&(to + 1u8), &most, meter)? - self.losers_below(from, &most, meter)?,
            None if !self.spares_one_stone() => return Ok(None),
            // The opening move may leave just the last stone.
            None if self.rules.misere => UBig::ZERO,
            None if *to <= self.factor => to - from + 1u8,
            // It may take anything but the whole heap, so the terms lose, and 0.
            None => {
                let terms = Terms::reaching(to, &self.factor, meter)?.take_while(|term| term >= from);
                UBig::from(terms.filter(|term| term <= to).count()) + u8::from(from.is_zero())
            }
        };
        Ok(Some(losers.into()))
    }
}
