//! Checks a misère quotient by the transition algebra of Plambeck and Siegel, which its finder does not use.

use std::collections::BTreeSet;

use dashu_int::UBig;
use lastone_base::budget::{Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{Natural, big, clamped};
use lastone_lang::rules::{Rules, Turn};

use super::{Induction, check_repeat, prime_factors};
use crate::claim::{Claim, Sequence, refuted};
use crate::format::{LOSES, ListedQuotient};

pub(super) const THEOREM: &str = "the periodicity theorem for misère quotients";

/// That the quotient decides every position, that no smaller one does, and that lone heaps are as `claim` says.
pub(super) fn check(rules: &Rules, claim: &Claim, quotient: &ListedQuotient, meter: &mut Meter) -> Result<()> {
    // The theorem needs as many heaps as the one for Grundy values, and for the same reason.
    let induction = Induction::of(&Rules { misere: false, ..rules.clone() }, Sequence::Grundy)
        .filter(|induction| rules.misere && matches!(induction, Induction::Code(_) | Induction::Window(_)))
        .ok_or_else(|| refuted("a quotient proves only the misère play of a finite code with no unequal parts"))?;
    quotient.check_monoid(meter)?;
    quotient.check_heaps(rules, &induction, meter)?;
    quotient.check_period(&induction)?;
    quotient.check_is_smallest(meter)?;
    quotient.check_lone_heaps(claim, &induction, meter)
}

/// A position with a move, as far as the check cares: its value and the values of its options, in order.
struct Transition {
    value: u32,
    options: Vec<u32>,
}

/// Each position of the heaps so far has the value of one of the `transitions`, and at least its options.
struct TransitionAlgebra {
    transitions: Vec<Transition>,
    /// For each value, the transitions that no other makes needless.
    needed: Vec<Vec<usize>>,
    memory: Lease,
}

impl ListedQuotient {
    fn order(&self) -> u32 {
        self.products.len() as u32
    }

    fn times(&self, a: u32, b: u32) -> u32 {
        self.products[a as usize][b as usize]
    }

    fn loses(&self, element: u32) -> bool {
        self.losing.binary_search(&element).is_ok()
    }

    fn check_monoid(&self, meter: &mut Meter) -> Result<()> {
        let order = self.order();
        let mut lists = self.products.iter().chain([&self.losing, &self.values]);
        if order == 0 || self.products.iter().any(|row| row.len() != order as usize) {
            return Err(refuted("its table of products is not square"));
        } else if let Some(element) = lists.find_map(|list| list.iter().find(|&&element| element >= order)) {
            return Err(refuted(format_args!("it names element {element}, and the last is {}", order - 1)));
        } else if !self.losing.is_sorted_by(|a, b| a < b) {
            return Err(refuted("its losing elements are not in rising order"));
        } else if self.loses(0) {
            return Err(refuted("the empty position wins, but element 0 is listed as losing"));
        }
        for a in 0..order {
            meter.spend(order.into())?;
            if self.times(0, a) != a {
                return Err(refuted(format_args!("element 0 is not the identity: it changes element {a}")));
            } else if let Some(b) = (0..a).find(|&b| self.times(a, b) != self.times(b, a)) {
                return Err(refuted(format_args!("the elements {b} and {a} do not commute")));
            }
        }
        // By Light's test, it is enough that generators associate with everything.
        let mut generated = BTreeSet::from([0]);
        for &value in &self.values {
            if generated.contains(&value) {
                continue;
            }
            for a in 0..order {
                meter.spend(2 * u64::from(order))?;
                let differs = |&b: &u32| self.times(self.times(a, value), b) != self.times(a, self.times(value, b));
                if let Some(b) = (0..order).find(differs) {
                    return Err(refuted(format_args!("the product of {a}, {value} and {b} depends on its brackets")));
                }
            }
            let mut waiting = Vec::from_iter(generated.iter().copied());
            while let Some(element) = waiting.pop() {
                let product = self.times(element, value);
                waiting.extend(generated.insert(product).then_some(product));
            }
        }
        match (0..order).find(|element| !generated.contains(element)) {
            Some(element) => Err(refuted(format_args!("no position has the value {element}"))),
            None => Ok(()),
        }
    }

    fn check_heaps(&self, rules: &Rules, induction: &Induction, meter: &mut Meter) -> Result<()> {
        let needed = vec![Vec::new(); self.products.len()];
        let mut algebra = TransitionAlgebra { transitions: Vec::new(), needed, memory: meter.budget().lease() };
        // For each value of a heap, the values of options that were found to keep losing positions apart.
        let mut kept_apart = algebra.memory.filled(false, self.products.len().pow(2))?;
        for (heap, &value) in self.values.iter().enumerate() {
            meter.advance(self.order().into(), "heaps", heap as u64, Some(self.values.len() as u64))?;
            let options = self.option_values(heap as u64, rules, induction, meter)?;
            if options.is_empty() && value != 0 {
                return Err(refuted(format_args!("heap {heap} has no move, but its value is not the identity")));
            }
            for &option in &options {
                if !std::mem::replace(&mut kept_apart[value as usize * self.products.len() + option as usize], true) {
                    meter.spend(8 * u64::from(self.order()))?;
                    let both_lose =
                        |&rest: &u32| self.loses(self.times(value, rest)) && self.loses(self.times(option, rest));
                    if let Some(rest) = (0..self.order()).find(both_lose) {
                        return Err(refuted(format_args!(
                            "heap {heap} is said to lose beside element {rest}, but has a move to a losing position"
                        )));
                    }
                }
            }
            if !options.is_empty() {
                self.add_heap(heap, Transition { value, options }, &mut algebra, meter)?;
            }
        }
        Ok(())
    }

    fn option_values(&self, heap: u64, rules: &Rules, induction: &Induction, meter: &mut Meter) -> Result<Vec<u32>> {
        let mut is_reached = vec![false; self.products.len()];
        let with = |product: u32, part: u64| self.times(product, self.values[part as usize]);
        if let Induction::Code(code) = induction {
            code.for_each_move(heap, |_, parts| {
                is_reached[parts.iter().copied().fold(0, with) as usize] = true;
                meter.spend(4)
            })?;
        } else {
            rules.main.for_each_rest(&big(heap), &Turn::default(), meter, |parts| {
                is_reached[parts.iter().map(clamped).fold(0, with) as usize] = true;
                Ok(true)
            })?;
        }
        Ok((0..self.order()).filter(|&value| is_reached[value as usize]).collect())
    }

    /// Adds any number of copies of the heap to each position, and checks that what is said to win has a winning move.
    fn add_heap(
        &self,
        heap: usize,
        lone: Transition,
        algebra: &mut TransitionAlgebra,
        meter: &mut Meter,
    ) -> Result<()> {
        let (mut sum, mut next) = (Transition { value: lone.value, options: lone.options.clone() }, 0);
        if algebra.covers(&sum, meter)? {
            return Ok(());
        }
        loop {
            if !self.loses(sum.value) && !sum.options.iter().any(|&option| self.loses(option)) {
                return Err(refuted(format_args!(
                    "a position with heap {heap} and the value {} is said to win, but has no winning move",
                    sum.value
                )));
            }
            algebra.add(sum, meter)?;
            let is_needed = |&place: &usize| algebra.needed[algebra.transitions[place].value as usize].contains(&place);
            let Some(place) = (next..algebra.transitions.len()).find(is_needed) else { return Ok(()) };
            let (rest, mut is_reached) = (&algebra.transitions[place], vec![false; self.products.len()]);
            meter.spend((self.products.len() + rest.options.len() + lone.options.len()) as u64)?;
            rest.options.iter().for_each(|&option| is_reached[self.times(lone.value, option) as usize] = true);
            lone.options.iter().for_each(|&option| is_reached[self.times(rest.value, option) as usize] = true);
            let options = (0..self.order()).filter(|&value| is_reached[value as usize]).collect();
            (sum, next) = (Transition { value: self.times(rest.value, lone.value), options }, place + 1);
        }
    }

    fn check_period(&self, induction: &Induction) -> Result<()> {
        let (start, period, values) = (self.preperiod as usize, self.period as usize, &self.values);
        if start == 0 || period == 0 {
            return Err(refuted("the preperiod and the period of its quotient must be at least 1"));
        }
        let [preperiod, length] = [self.preperiod, self.period].map(|number| Natural(number.into()));
        let repeat = Claim { of: Sequence::Grundy, preperiod, period: length, saltus: Natural::default() };
        let needed = induction.heaps_needed(&repeat);
        let breaks = |period: usize| (start..values.len() - period).find(|&heap| values[heap] != values[heap + period]);
        if needed > UBig::from(values.len()) {
            Err(refuted(format_args!("its quotient needs the values of {needed} heaps, and has {}", values.len())))
        } else if let Some(heap) = breaks(period) {
            Err(refuted(format_args!("the heaps {heap} and {} have different values", heap + period)))
        } else if let Some(prime) = prime_factors(period).find(|prime| breaks(period / prime).is_none()) {
            Err(refuted(format_args!("the values of its quotient have the shorter period {}", period / prime)))
        } else if start > 1 && values[start - 1] == values[start - 1 + period] {
            Err(refuted(format_args!("the values of its quotient repeat from heap {} already", start - 1)))
        } else {
            Ok(())
        }
    }

    fn check_is_smallest(&self, meter: &mut Meter) -> Result<()> {
        let (mut by_outcomes, mut memory) = (foldhash::HashMap::default(), meter.budget().lease());
        for (element, row) in self.products.iter().enumerate() {
            meter.spend(8 * row.len() as u64)?;
            memory.grow(64 + row.len() as u64)?;
            let outcomes: Vec<bool> = row.iter().map(|&product| self.loses(product)).collect();
            if let Some(twin) = by_outcomes.insert(outcomes, element) {
                return Err(refuted(format_args!("no position tells the elements {twin} and {element} apart")));
            }
        }
        Ok(())
    }

    fn check_lone_heaps(&self, claim: &Claim, induction: &Induction, meter: &mut Meter) -> Result<()> {
        let (start, period) = (self.preperiod as usize, self.period as usize);
        let (claimed_start, claimed_period) = (clamped(&claim.preperiod.0), clamped(&claim.period.0));
        if claim.of != Sequence::Outcome
            || claimed_start > start as u64
            || !(period as u64).is_multiple_of(claimed_period)
        {
            return Err(refuted(format_args!("its quotient does not show that {claim}")));
        }
        let values = self.values[..start + period].iter().chain(&self.values[start..start + period]);
        let outcomes: Vec<u32> = values.map(|&value| if self.loses(value) { LOSES } else { LOSES + 1 }).collect();
        check_repeat(claim, claimed_start as usize, claimed_period as usize, induction, &outcomes, meter)
    }
}

impl TransitionAlgebra {
    /// Whether a known position has the same value, and no option that `transition` lacks. Whatever is added to both,
    /// `transition` then has a winning move if that one has.
    fn covers(&self, transition: &Transition, meter: &mut Meter) -> Result<bool> {
        let rivals = &self.needed[transition.value as usize];
        meter.spend(8 * rivals.len() as u64)?;
        Ok(rivals.iter().any(|&rival| is_subset(&self.transitions[rival].options, &transition.options)))
    }

    fn add(&mut self, transition: Transition, meter: &mut Meter) -> Result<()> {
        if self.covers(&transition, meter)? {
            return Ok(());
        }
        let rivals = &mut self.needed[transition.value as usize];
        rivals.retain(|&rival| !is_subset(&transition.options, &self.transitions[rival].options));
        self.memory.push(rivals, self.transitions.len())?;
        self.memory.grow(4 * transition.options.capacity() as u64)?;
        self.memory.push(&mut self.transitions, transition)
    }
}

/// Both lists must be in rising order.
fn is_subset(few: &[u32], many: &[u32]) -> bool {
    let mut many = many.iter();
    few.iter().all(|wanted| many.find(|value| *value >= wanted) == Some(wanted))
}
