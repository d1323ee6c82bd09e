//! Where to [look](super::look) at the moves: at every size past the samples, and around the position asked about.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use fastrand::Rng;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Datum, Name, Scope};
use lastone_lang::program::play::held_as;

use super::conjecture::Conjecture;
use super::draw::seeded;
use super::fit::value_of;
use super::look::{Reach, if_known};
use super::tested::unchecked;

/// For a position that was asked about.
const OWN: Reach = Reach { moves: usize::MAX, steps: 1 << 21 };
/// For each of the many positions that are made up for a test.
const BRIEF: Reach = Reach { moves: 256, steps: 1 << 17 };
/// The work for all the heaps of a position.
const ALL_OWN_STEPS: u64 = 1 << 24;
const NEAR_STEPS: u64 = 1 << 19;
/// The work for the sizes between a machine word and a larger position.
const PAST_A_WORD_STEPS: u64 = 1 << 23;

const WORD_BITS: usize = 64;
/// How many sizes are tried in one range of sizes.
const MOST_SIZES: usize = 64;
/// How many members of each family are tried at each size. Two Fibonacci numbers may have as many bits.
const MEMBERS: usize = 2;
/// Positions are tried up to this far from a landmark, or from the one asked about.
const FARTHEST_OFFSET: i32 = 8;
const LONGEST_LIST: u64 = 6;
const SMALL_NUMBER: u64 = 12;

/// 0, -1, 1, -2 and so on.
fn offsets() -> impl Iterator<Item = i32> {
    (0..=FARTHEST_OFFSET).flat_map(|distance| [-distance, distance]).dedup()
}

impl Conjecture {
    /// Fails if the moves refute it somewhere up to 2^64. It spends about `steps`.
    pub(super) fn check_at_all_sizes(&self, has_logarithm: bool, steps: u64, budget: &Budget) -> Result<()> {
        let has_judged_a_move = self.check_sizes(1, WORD_BITS, steps, budget)?;
        // The samples meet only the first few values of a logarithm, or members of a sparse family.
        let is_sparse =
            |family: &Family| matches!(family, Family::Factorials | Family::Fibonacci | Family::PowersOf(_));
        if !has_judged_a_move && (has_logarithm || self.referee.families().iter().any(is_sparse)) {
            return Err(unchecked("numbers"));
        }
        Ok(())
    }

    /// Fails if the moves refute it at one of the starts that were `asked` about, or near one.
    pub fn check_near(&self, asked: &[Scope], budget: &Budget) -> Result<()> {
        let mut asked = asked.iter().map(|scope| (self.bits_of(scope), scope)).collect_vec();
        // The largest come first: if the work runs out, those left are the most like the samples.
        asked.sort_by_key(|(bits, _)| std::cmp::Reverse(*bits));
        let own = asked.iter().map(|(_, scope)| self.values_at(scope));
        self.check_each(own.clone(), OWN, ALL_OWN_STEPS, budget)?;

        let mut random = seeded();
        let near = offsets().skip(1).cartesian_product(own);
        let near = near.map(|(offset, values)| self.nudged(values, offset, &mut random));
        self.check_each(near, BRIEF, NEAR_STEPS, budget)?;

        if let Some(&(bits, _)) = asked.first().filter(|(bits, _)| *bits > WORD_BITS) {
            self.check_sizes(WORD_BITS, bits, PAST_A_WORD_STEPS, budget)?;
        }
        Ok(())
    }

    /// As [`check_near`](Self::check_near), for the start whose numbers are all `size`.
    pub fn check_near_size(&self, size: &UBig, budget: &Budget) -> Result<()> {
        if self.inputs.iter().any(Name::is_list) {
            return Ok(());
        }
        let values = vec![Datum::Number(size.clone().into()); self.inputs.len()];
        let start = if_known(self.referee.start(values, &mut budget.meter()))?;
        self.check_near(start.as_slice(), budget)
    }

    pub(super) fn values_at(&self, scope: &Scope) -> Vec<Datum> {
        self.inputs.iter().map(|name| value_of(name, scope).clone()).collect()
    }

    fn bits_of(&self, scope: &Scope) -> usize {
        let numbers = self.inputs.iter().flat_map(|name| value_of(name, scope).items());
        numbers.map(|number| number.unsigned_abs().bit_len()).max().unwrap_or(0)
    }

    /// Checks around the landmarks of `fewest` to `most` bits. Returns whether it could judge any move.
    fn check_sizes(&self, fewest: usize, most: usize, steps: u64, budget: &Budget) -> Result<bool> {
        let mut random = seeded();
        let mut landmarks = self.landmarks(fewest, most, &mut random, budget)?;
        // The work may run out, and should not all have gone to one end.
        landmarks.sort_by_cached_key(|_| random.u64(..));
        let numbers = offsets().cartesian_product(&landmarks).map(|(offset, it)| IBig::from(it.clone()) + offset);
        let positions = numbers.filter(|number| *number > IBig::ZERO).map(|it| self.values_with(&it, &mut random));
        self.check_each(positions, BRIEF, steps, budget)
    }

    /// The numbers at which rules tend to change: powers of 2 and of 10, and members of their families. Since those
    /// are all special, each size also gets a plain number.
    fn landmarks(&self, fewest: usize, most: usize, random: &mut Rng, budget: &Budget) -> Result<Vec<UBig>> {
        let mut families = self.referee.families();
        families.push(Family::PowersOf(10u8.into()));
        let allowance = budget.clone().with_effort(PAST_A_WORD_STEPS);
        let meter = &mut allowance.meter();
        let mut landmarks = Vec::new();
        for bits in (fewest..=most).step_by((most + 1 - fewest).div_ceil(MOST_SIZES)) {
            let power = UBig::ONE << bits;
            landmarks.push(&power + fraction_of(&power, random));
            for family in &families {
                let mut from = power.clone();
                for _ in 0..MEMBERS {
                    let next = allowance.check().and_then(|()| family.next(&from, meter));
                    let Some(member) = if_known(next)? else { break };
                    from = &member + 1u8;
                    landmarks.push(member);
                }
            }
            landmarks.push(power);
        }
        Ok(landmarks.into_iter().sorted().dedup().collect())
    }

    /// Values for the inputs. One number is `large`, and each other is small, as large, or in between.
    fn values_with(&self, large: &IBig, random: &mut Rng) -> Vec<Datum> {
        let other = |random: &mut Rng| match random.u8(0..3) {
            0 => random.u64(1..=SMALL_NUMBER).into(),
            1 => large + random.u64(0..=SMALL_NUMBER),
            _ => IBig::from(fraction_of(&large.unsigned_abs(), random)) + 1,
        };
        let value = |name: &Name| match name.is_list() {
            true => Datum::List((0..random.u64(1..=LONGEST_LIST)).map(|_| other(random)).collect()),
            false => Datum::Number(other(random)),
        };
        let values = self.inputs.iter().map(value).collect();
        self.with_one_changed(values, |_| large.clone(), random)
    }

    fn nudged(&self, values: Vec<Datum>, offset: i32, random: &mut Rng) -> Vec<Datum> {
        self.with_one_changed(values, |number| (number + offset).max(IBig::ZERO), random)
    }

    fn with_one_changed(&self, mut values: Vec<Datum>, change: impl Fn(&IBig) -> IBig, random: &mut Rng) -> Vec<Datum> {
        let index = random.u64(..values.len() as u64) as usize;
        let changed = match &values[index] {
            Datum::Number(number) => Datum::Number(change(number)),
            Datum::List(items) if items.is_empty() => return values,
            Datum::List(items) => {
                let mut items = items.to_vec();
                let place = random.u64(..items.len() as u64) as usize;
                items[place] = change(&items[place]);
                Datum::List(items.into())
            }
        };
        values[index] = changed;
        self.inputs.iter().zip(values).map(|(name, value)| held_as(name, value)).collect()
    }

    /// Checks the starts with these values of the inputs, for about `steps`. Returns whether it could judge any move.
    fn check_each(
        &self,
        positions: impl Iterator<Item = Vec<Datum>>,
        reach: Reach,
        steps: u64,
        budget: &Budget,
    ) -> Result<bool> {
        let allowance = budget.clone().with_effort(steps);
        let mut has_judged_a_move = false;
        for values in positions.take_while(|_| allowance.check().is_ok()) {
            let mut next = if_known(self.referee.start(values, &mut allowance.meter()))?;
            // Losing positions are rare, and a move that the samples never met may show only from one of them.
            // So the position after a winning move is checked too.
            for _ in 0..2 {
                let Some(scope) = next else { break };
                let sight = self.look_at(&scope, reach, &allowance)?;
                if sight.is_refuting {
                    return Err(self.refuted_at(&scope));
                }
                has_judged_a_move |= sight.has_judged_a_move();
                next = sight.lost;
            }
        }
        budget.check().map(|()| has_judged_a_move)
    }
}

/// A random number below `whole`, or 0.
fn fraction_of(whole: &UBig, random: &mut Rng) -> UBig {
    (whole * random.u64(..)) >> 64
}
