//! Moore's Nim: take from up to K heaps at once.

use dashu_base::BitTest;
use dashu_int::UBig;
use foldhash::HashMap;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::weight;
use lastone_lang::rules::generate::Step;
use lastone_lang::rules::{Coupling, Rules, Turn};

use super::PositionTheorem;
use crate::winning::{Wanted, Winning};
use crate::wording::Theorem;

/// The most work that counting the winning moves may take: it is exponential in K.
const MOST_WORK: usize = 1 << 22;

pub struct Moore {
    pub most: usize,
    pub misere: bool,
}

pub(super) fn recognise(rules: &Rules) -> Option<Moore> {
    let Some(Coupling::Moore(most)) = rules.main.coupling else { return None };
    Some(Moore { most: usize::try_from(most).unwrap_or(usize::MAX).min(usize::MAX - 1), misere: rules.misere })
}

/// The moves that agree in the bits so far on which heaps are lowered, and on whether any of those bits is left set.
#[derive(Default)]
struct Ways {
    count: UBig,
    /// Some of them, as the heaps that they leave.
    samples: Vec<Vec<UBig>>,
}

fn bits(heaps: &[UBig]) -> usize {
    heaps.iter().map(BitTest::bit_len).max().unwrap_or(0).max(1)
}

impl Moore {
    /// How many more heaps must have `bit`, beside the `ones` that have it, in a losing position.
    fn lacking(&self, bit: usize, ones: usize, is_empty_above: bool) -> usize {
        let goal = usize::from(self.misere && bit == 0 && is_empty_above);
        let ones = ones % (self.most + 1);
        if ones <= goal { goal - ones } else { self.most + 1 - ones + goal }
    }

    /// Moore's construction, from the top bit down: a heap that was lowered is free in all lower bits.
    fn one_move(&self, heaps: &[UBig], meter: &mut Meter) -> Result<Option<Step>> {
        let (mut after, mut free, mut is_empty_above) = (heaps.to_vec(), vec![false; heaps.len()], true);
        for bit in (0..bits(heaps)).rev() {
            meter.spend(4 * heaps.len() as u64)?;
            let (lowered, kept): (Vec<usize>, Vec<usize>) = (0..heaps.len()).partition(|&index| free[index]);
            let ones: Vec<usize> = kept.into_iter().filter(|&index| heaps[index].bit(bit)).collect();
            lowered.iter().for_each(|&index| after[index].clear_bit(bit));
            let lacking = self.lacking(bit, ones.len(), is_empty_above);
            let left_set = if lacking <= lowered.len() {
                lowered[..lacking].iter().for_each(|&index| after[index].set_bit(bit));
                ones.len() + lacking
            } else {
                let Some(surplus) = ones.get(..self.most + 1 - lacking) else { return Ok(None) };
                for &index in surplus {
                    after[index].clear_bit(bit);
                    free[index] = true;
                }
                ones.len() - surplus.len()
            };
            is_empty_above &= left_set == 0;
        }
        Ok((after != heaps).then(|| Step::between(heaps, &after)))
    }

    /// Follows every choice of that construction. `None` if there are too many.
    fn all_moves(&self, heaps: &[UBig], limit: usize, meter: &mut Meter) -> Result<Option<Winning>> {
        let start = Ways { count: UBig::ONE, samples: vec![heaps.to_vec()] };
        let mut states: HashMap<(Vec<usize>, bool), Ways> = HashMap::from_iter([((Vec::new(), true), start)]);
        let (mut work, sample_work) = (0, heaps.iter().map(weight).sum::<u64>() as usize / 32 + 1);
        for bit in (0..bits(heaps)).rev() {
            let mut lease = meter.budget().lease();
            for ((free, is_empty_above), ways) in
                std::mem::take(&mut states).into_iter().sorted_by(|a, b| a.0.cmp(&b.0))
            {
                let ones: Vec<usize> =
                    (0..heaps.len()).filter(|index| heaps[*index].bit(bit) && !free.contains(index)).collect();
                for newly in (0..=ones.len().min(self.most - free.len()))
                    .flat_map(|size| ones.iter().copied().combinations(size))
                {
                    let lacking = self.lacking(bit, ones.len() - newly.len(), is_empty_above);
                    work += sample_work;
                    meter.spend(64 * sample_work as u64)?;
                    if work > MOST_WORK {
                        return Ok(None);
                    } else if lacking > free.len() {
                        continue;
                    }
                    let now_free: Vec<usize> = free.iter().chain(&newly).copied().sorted().collect();
                    let next = states
                        .entry((now_free.clone(), is_empty_above && ones.len() + lacking == newly.len()))
                        .or_default();
                    next.count += (0..lacking)
                        .fold(ways.count.clone(), |ways, chosen| ways * (free.len() - chosen) / (chosen + 1));
                    let choices = ways
                        .samples
                        .iter()
                        .flat_map(|sample| free.iter().combinations(lacking).map(move |set| (sample, set)));
                    for (sample, set) in choices.take(limit - next.samples.len()) {
                        work += sample_work;
                        lease.grow(256 * sample_work as u64)?;
                        let mut sample = sample.clone();
                        now_free.iter().for_each(|&index| sample[index].clear_bit(bit));
                        set.into_iter().for_each(|&index| sample[index].set_bit(bit));
                        next.samples.push(sample);
                    }
                }
            }
        }
        states.retain(|(free, _), _| !free.is_empty());
        let states = states.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(|(_, ways)| ways).collect_vec();
        let steps = states.iter().flat_map(|ways| &ways.samples).map(|after| Step::between(heaps, after));
        Ok(Some(Winning { count: Some(states.iter().map(|ways| &ways.count).sum()), ..Winning::all(steps) }))
    }
}

impl PositionTheorem for Moore {
    fn theorem(&self) -> Theorem {
        let modulus = self.most + 1;
        let ending =
            format!("; but once no heap is above 1, when the number of heaps is 1 more than a multiple of {modulus}");
        Theorem {
            name: "Moore's theorem",
            statement: format!(
                "Write the heaps in binary: the player to move loses when the number of ones in each column is a multiple of {modulus}{}.",
                if self.misere { &ending } else { "" }
            ),
            argument: format!(
                "A move removes 1 to {} ones from the highest column that it changes, so it spoils such a position. Any other can be \
                 repaired from the top column down, since a heap that was lowered is free in all lower columns.",
                self.most
            ),
            losing: None,
        }
    }

    fn first_wins(&self, heaps: &[UBig], _: &Turn, meter: &mut Meter) -> Result<bool> {
        let bits = bits(heaps);
        for bit in 0..bits {
            meter.spend(heaps.len() as u64)?;
            if self.lacking(bit, heaps.iter().filter(|heap| heap.bit(bit)).count(), bits == 1) != 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn winning(&self, heaps: &[UBig], _: &Turn, wanted: Wanted, meter: &mut Meter) -> Result<Winning> {
        // Samples cost work too, so a count that they put out of reach is tried again with fewer.
        for limit in [wanted.limit.max(1 << 10), wanted.limit, 1].into_iter().dedup().filter(|_| wanted.count) {
            if let Some(all) = self.all_moves(heaps, limit, meter)? {
                return Ok(all);
            }
        }
        Ok(Winning { steps: self.one_move(heaps, meter)?.into_iter().collect(), count: None, gap: None })
    }
}
