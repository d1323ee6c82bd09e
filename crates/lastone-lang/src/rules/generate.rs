//! The one move generator: every move from a group of heaps, and the test of one given move.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped, weight};
use smallvec::{SmallVec, smallvec};

use super::menu::Menu;
use super::{Coupling, Moves, Turn};
use crate::expr::{Scope, Var};

/// The non-empty heaps that are left of one heap, smallest first.
pub type Parts = SmallVec<[UBig; 2]>;

/// A move inside one group of heaps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The fall in the total of the heaps.
    pub take: UBig,
    /// The index of each heap that changes, in order, and what is left of it.
    pub changes: SmallVec<[(usize, Parts); 1]>,
}

/// Returns whether to go on to the next move.
pub type Visit<'a> = dyn FnMut(Step) -> Result<bool> + 'a;

impl Step {
    /// The move that leaves `parts` of the heap at `index`. Empty parts are dropped.
    pub fn leaving(index: usize, heap: &UBig, parts: impl IntoIterator<Item = UBig>) -> Self {
        let mut parts: Parts = parts.into_iter().filter(|part| !part.is_zero()).collect();
        parts.sort_unstable();
        Self { take: parts.iter().fold(heap.clone(), |rest, part| rest - part), changes: smallvec![(index, parts)] }
    }

    /// The move from the heaps `before` to as many heaps `after`, whose total is no larger.
    pub fn between(before: &[UBig], after: &[UBig]) -> Self {
        let changed = (0..before.len()).filter(|&index| before[index] != after[index]);
        let left =
            |index: usize| (index, Some(after[index].clone()).into_iter().filter(|size| !size.is_zero()).collect());
        Self { take: before.iter().sum::<UBig>() - after.iter().sum::<UBig>(), changes: changed.map(left).collect() }
    }

    /// The heaps after the move. An emptied heap stays as 0, and the parts of a split stand where the heap stood.
    pub fn apply(&self, heaps: &[UBig]) -> Vec<UBig> {
        let mut after = heaps.to_vec();
        for (index, parts) in self.changes.iter().rev() {
            after.splice(*index..=*index, parts.iter().cloned().chain(parts.is_empty().then_some(UBig::ZERO)));
        }
        after
    }

    /// About how many bytes the move takes in an answer, its text included.
    pub fn footprint(&self, heaps: &[UBig]) -> u64 {
        self.changes.iter().map(|(index, _)| 256 + 24 * weight(&heaps[*index])).sum()
    }

    /// The order in which answers list moves: by heap, and then by take.
    pub fn rank(&self) -> (Option<usize>, UBig) {
        (self.changes.first().map(|(index, _)| *index), self.take.clone())
    }
}

impl Moves {
    /// Visits every move until `visit` returns false, and returns whether it got to the end.
    ///
    /// Moves on one heap come first, by heap and then by take. Two vectors may give the same move twice.
    pub fn for_each(&self, heaps: &[UBig], turn: &Turn, meter: &mut Meter, visit: &mut Visit) -> Result<bool> {
        for (index, heap) in heaps.iter().enumerate() {
            if !self
                .for_each_rest(heap, turn, meter, |parts| visit(Step::leaving(index, heap, parts.iter().cloned())))?
            {
                return Ok(false);
            }
        }
        match &self.coupling {
            None => Ok(true),
            Some(Coupling::Vectors(_)) => self.each_vector(heaps, turn, meter, visit),
            Some(Coupling::Euclid) => each_of_euclid(heaps, meter, visit),
            Some(Coupling::Moore(most)) => each_of_moore(heaps, *most, meter, visit),
            Some(Coupling::Staircase) => each_of_staircase(heaps, meter, visit),
        }
    }

    /// Visits what each move on `heap` alone leaves of it, by rising take, as [`for_each`](Self::for_each) does.
    pub fn for_each_rest(
        &self,
        heap: &UBig,
        turn: &Turn,
        meter: &mut Meter,
        mut visit: impl FnMut(&[UBig]) -> Result<bool>,
    ) -> Result<bool> {
        if !self.code.is_empty() && !self.each_by_code(heap, meter, &mut visit)? {
            return Ok(false);
        }
        let mut menu = Menu::at(&self.amounts, heap, turn, meter)?;
        let mut take = UBig::ONE;
        while let Some((first, last)) = menu.run_from(&take, meter)? {
            take = first;
            while take <= last {
                meter.spend(8 * weight(heap))?;
                let rest = [heap - &take];
                if !visit(if rest[0].is_zero() { &[] } else { &rest })? {
                    return Ok(false);
                }
                take += 1u8;
            }
        }
        Ok(true)
    }

    fn each_by_code(
        &self,
        heap: &UBig,
        meter: &mut Meter,
        visit: &mut impl FnMut(&[UBig]) -> Result<bool>,
    ) -> Result<bool> {
        // No caller gets through 2^62 moves, and up to there a larger heap differs only in its largest part.
        let stand_in = clamped(heap).min(1 << 62);
        let excess = heap - stand_in;
        let finished = self.code.for_each_move(stand_in, |_, parts| {
            meter.spend(8 * weight(heap)).map_err(Some)?;
            let mut parts: SmallVec<[UBig; 3]> = parts.iter().copied().map(big).collect();
            parts.last_mut().into_iter().for_each(|largest| *largest += &excess);
            visit(&parts).map_err(Some)?.then_some(()).ok_or(None)
        });
        finished.map_or_else(|stop| stop.map_or(Ok(false), Err), |()| Ok(true))
    }

    fn each_vector(&self, heaps: &[UBig], turn: &Turn, meter: &mut Meter, visit: &mut Visit) -> Result<bool> {
        let mut scope = Scope::default();
        scope.set(Var::Last, &turn.last);
        scope.set(Var::Most, &turn.most);
        for vector in self.vectors() {
            for k in counting(UBig::ONE, vector.largest_k(heaps)) {
                scope.set(Var::Amount, &k);
                if let Some(after) = vector.apply(heaps, &scope, meter)?
                    && !visit(Step::between(heaps, &after))?
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether `step`, which must fit `heaps`, is legal. It takes no longer for a huge heap, where the rules allow.
    pub fn allows(&self, heaps: &[UBig], turn: &Turn, step: &Step, meter: &mut Meter) -> Result<bool> {
        if let [(index, parts)] = &step.changes[..] {
            let digit = self.code.digit_at(&step.take);
            if digit.leaves(parts.len().min(7)) && !(digit.unequal && parts.windows(2).any(|pair| pair[0] == pair[1])) {
                return Ok(true);
            }
            if parts.len() < 2 && Menu::at(&self.amounts, &heaps[*index], turn, meter)?.allows(&step.take, meter)? {
                return Ok(true);
            }
        }
        let after = step.apply(heaps);
        if after.len() != heaps.len() || step.changes.is_empty() {
            return Ok(false);
        }
        let fell = |index: &usize| after[*index] < heaps[*index];
        let changed: Vec<usize> = step.changes.iter().map(|(index, _)| *index).collect();
        Ok(match (&self.coupling, &changed[..]) {
            (Some(Coupling::Vectors(_)), _) => self.allows_vector(heaps, turn, &after, meter)?,
            (Some(Coupling::Euclid), [index]) => {
                let other = &heaps[1 - index];
                fell(index) && !other.is_zero() && (&step.take % other).is_zero()
            }
            (Some(Coupling::Moore(most)), _) => changed.len() as u64 <= *most && changed.iter().all(fell),
            (Some(Coupling::Staircase), [lower, upper]) => lower + 1 == *upper && fell(upper) && step.take.is_zero(),
            _ => false,
        })
    }

    fn allows_vector(&self, heaps: &[UBig], turn: &Turn, after: &[UBig], meter: &mut Meter) -> Result<bool> {
        let mut scope = Scope::default();
        scope.set(Var::Last, &turn.last);
        scope.set(Var::Most, &turn.most);
        // What the move takes bounds k far better than the heaps do.
        let taken: Vec<UBig> = heaps.iter().zip(after).map(|(heap, left)| heap - left.min(heap)).collect();
        for vector in self.vectors() {
            let (first, last) = match vector.k_that_takes(&taken) {
                Some(k) => (k.clone().max(UBig::ONE), k),
                None => (UBig::ONE, vector.largest_k(heaps)),
            };
            for k in counting(first, last) {
                scope.set(Var::Amount, &k);
                if vector.apply(heaps, &scope, meter)?.is_some_and(|reached| reached == after) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// The numbers from `first` to `last`, both included.
pub fn counting(first: UBig, last: UBig) -> impl Iterator<Item = UBig> {
    std::iter::successors(Some(first), |number| Some(number + 1u8)).take_while(move |number| *number <= last)
}

fn each_of_euclid(heaps: &[UBig], meter: &mut Meter, visit: &mut Visit) -> Result<bool> {
    for (index, other) in [(0, &heaps[1]), (1, &heaps[0])] {
        let mut left = heaps[index].clone();
        while !other.is_zero() && left >= *other {
            meter.spend(8 * weight(&left))?;
            left -= other;
            if !visit(Step::leaving(index, &heaps[index], [left.clone()]))? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn each_of_staircase(heaps: &[UBig], meter: &mut Meter, visit: &mut Visit) -> Result<bool> {
    for index in 1..heaps.len() {
        for moved in counting(UBig::ONE, heaps[index].clone()) {
            meter.spend(8 * weight(&heaps[index]))?;
            if !visit(step_down(heaps, index, &moved))? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The staircase move of `moved` stones from the heap at `index` to the one before it.
pub fn step_down(heaps: &[UBig], index: usize, moved: &UBig) -> Step {
    let mut step = Step::between(&heaps[index - 1..=index], &[&heaps[index - 1] + moved, &heaps[index] - moved]);
    step.changes.iter_mut().for_each(|(changed, _)| *changed += index - 1);
    step
}

/// Counts through the takes like an odometer that may have at most `most` wheels away from 0.
fn each_of_moore(heaps: &[UBig], most: u64, meter: &mut Meter, visit: &mut Visit) -> Result<bool> {
    let mut after = heaps.to_vec();
    let mut touched = 0;
    loop {
        meter.spend(32 * heaps.len() as u64)?;
        let mut turned = false;
        for (left, heap) in after.iter_mut().zip(heaps) {
            let is_whole = left == heap;
            if !left.is_zero() && (!is_whole || touched < most) {
                *left -= 1u8;
                touched += u64::from(is_whole);
                turned = true;
                break;
            }
            touched -= u64::from(!is_whole);
            left.clone_from(heap);
        }
        if !turned || !visit(Step::between(heaps, &after))? {
            return Ok(!turned);
        }
    }
}
