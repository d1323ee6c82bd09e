//! The moves of a code. Under a proved period, the parts of one lap stand for those of all the others.

use dashu_int::UBig;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_kernels::code::Code;
use lastone_lang::rules::generate::counting;

use super::{Adding, Finder, Target};

/// Ways to split a heap in two: the first few smaller parts, and how many there are.
struct Pairs {
    smaller: Vec<UBig>,
    /// Exact only if a count was asked for.
    count: UBig,
}

impl<A: Adding> Finder<'_, A> {
    pub fn by_code(&mut self, target: &Target<A::Total>, code: &Code) -> Result<()> {
        for (take, digit) in code.takes(clamped(target.heap)) {
            if self.is_done() {
                break;
            }
            let (rest, gap) = (target.heap - take, u8::from(digit.unequal));
            if digit.leaves(usize::from(!rest.is_zero())) && self.reaches(&target.goal, &[&rest])? {
                self.list(target, [rest.clone()])?;
                self.count(1u8);
            }
            if digit.leaves(2) && !self.is_done() {
                let room = self.room();
                let known =
                    if gap == 0 { self.source.splits(&rest, &target.goal, room, &mut self.meter)? } else { None };
                let pairs = match known {
                    Some((smaller, count)) => Pairs { smaller, count },
                    None => self.pairs(&rest, &target.goal, &UBig::ONE, gap, room, self.is_counting())?,
                };
                pairs.smaller.into_iter().try_for_each(|part| self.list(target, [&rest - &part, part]))?;
                self.count(pairs.count);
            }
            if digit.leaves(3) && !self.is_done() && rest >= big((3 + 3 * gap).into()) {
                self.triples(target, &rest, gap)?;
            }
        }
        Ok(())
    }

    /// The splits of `rest` that are good beside `goal`, whose smaller part is at least `least`, and `gap` below the other.
    fn pairs(
        &mut self,
        rest: &UBig,
        goal: &A::Total,
        least: &UBig,
        gap: u8,
        limit: usize,
        counts: bool,
    ) -> Result<Pairs> {
        let mut pairs = Pairs { smaller: Vec::new(), count: UBig::ZERO };
        if *rest < least * 2u8 + gap {
            return Ok(pairs);
        }
        let most = (rest - gap) / 2u8;
        let lap = self.source.lap().map(|cycle| (big(cycle.start).max(least.clone()), cycle.length));
        let last_tried = lap.as_ref().map_or(most.clone(), |(first, length)| (first + (length - 1)).min(most.clone()));
        let (mut repeating, mut lease) = (Vec::new(), self.meter.budget().lease());
        for part in counting(least.clone(), last_tried) {
            if pairs.smaller.len() == limit && !counts {
                return Ok(pairs);
            } else if !self.reaches(goal, &[&part, &(rest - &part)])? {
                continue;
            }
            pairs.count += 1u8;
            if let Some((_, length)) = lap.as_ref().filter(|(first, _)| part >= *first) {
                pairs.count += (&most - &part) / *length;
                lease.push(&mut repeating, part.clone())?;
            }
            if pairs.smaller.len() < limit {
                lease.push(&mut pairs.smaller, part)?;
            }
        }
        if let Some((_, length)) = lap.filter(|_| !repeating.is_empty()) {
            let later = (1u64..).flat_map(|laps| repeating.iter().map(move |part| part + big(laps) * length));
            for part in later.take_while(|part| *part <= most).take(limit - pairs.smaller.len()) {
                self.meter.spend(16)?;
                lease.push(&mut pairs.smaller, part)?;
            }
        }
        Ok(pairs)
    }

    /// The splits of `rest` in three whose smallest part is `first`.
    fn beside(
        &mut self,
        first: &UBig,
        target: &Target<A::Total>,
        rest: &UBig,
        gap: u8,
        limit: usize,
        counts: bool,
    ) -> Result<Pairs> {
        let goal = self.source.with(&target.goal, first, &mut self.meter)?;
        self.pairs(&(rest - first), &goal, &(first + gap), gap, limit, counts)
    }

    fn triples(&mut self, target: &Target<A::Total>, rest: &UBig, gap: u8) -> Result<()> {
        let most = (rest - 3 * gap) / 3u8;
        // After two laps the smallest part meets the same values again, with three laps fewer for the middle part.
        let round = self.source.lap().map(|cycle| (big(cycle.start.max(1)), 2 * cycle.length));
        let last_tried =
            round.as_ref().map_or(most.clone(), |(start, length)| (start + (length - 1)).min(most.clone()));
        let (mut total, room) = (UBig::ZERO, self.room());
        for first in counting(UBig::ONE, last_tried.clone()) {
            if self.is_done() {
                return Ok(());
            }
            let repeats = round.as_ref().filter(|(start, _)| first >= *start).map(|(_, length)| *length);
            let pairs = self.beside(&first, target, rest, gap, self.room(), self.is_counting() || repeats.is_some())?;
            pairs
                .smaller
                .into_iter()
                .try_for_each(|part| self.list(target, [rest - &first - &part, part, first.clone()]))?;
            total += match repeats.filter(|_| !pairs.count.is_zero()) {
                None => pairs.count,
                Some(length) => {
                    let rounds = (&most - &first) / length;
                    let at_the_end = self.beside(&(&first + &rounds * length), target, rest, gap, 0, true)?.count;
                    (pairs.count + at_the_end) * (rounds + 1u8) / 2u8
                }
            };
        }
        // The later rounds were counted, and are listed only while some of their moves are missing.
        for first in counting(last_tried + 1u8, most) {
            if self.room() == 0 || big((room - self.room()) as u64) >= total {
                break;
            }
            let pairs = self.beside(&first, target, rest, gap, self.room(), false)?;
            pairs
                .smaller
                .into_iter()
                .try_for_each(|part| self.list(target, [rest - &first - &part, part, first.clone()]))?;
        }
        self.count(total);
        Ok(())
    }
}
