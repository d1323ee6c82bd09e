//! Counts losing positions by computing with formal sums of elements.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped, weight};

use super::{Element, IDENTITY, Quotient};
use crate::counting::tuples::Tuples;
use crate::counting::{Census, Losers};

/// For each element, how many things have that value.
type Counts = Vec<UBig>;

/// The sizes in a range that have one value.
struct Alike {
    value: Element,
    count: UBig,
    sum: UBig,
}

impl Quotient {
    /// The losing positions of a `census` with no total, whose heaps it must cover.
    pub fn tally(&self, census: &Census, meter: &mut Meter) -> Result<Losers> {
        let (tuples, sizes) = (census.tuples, self.sizes_by_value(census.from, census.to, meter)?);
        let exact = Tuples { modulus: None, ..tuples }.exact_bits(&(census.to - census.from + 1u8)) / 8.0;
        let bytes = tuples.modulus.filter(|_| !tuples.unordered).map_or(exact as u64, |modulus| 4 * weight(modulus));
        let mut memory = meter.budget().lease();
        memory.grow((self.order() * (3 + if tuples.unordered { sizes.len() } else { 0 })) as u64 * (bytes + 48))?;
        let (count, copies) =
            if tuples.unordered { self.multisets(&sizes, tuples, meter)? } else { self.lists(&sizes, tuples, meter)? };
        let sum = census.wants_sum.then(|| sizes.iter().zip(copies).map(|(alike, copies)| &alike.sum * copies).sum());
        Ok(Losers { count: count.into(), sum })
    }

    fn sizes_by_value(&self, from: &UBig, to: &UBig, meter: &mut Meter) -> Result<Vec<Alike>> {
        let mut sizes: Vec<Alike> =
            self.elements().map(|value| Alike { value, count: UBig::ZERO, sum: UBig::ZERO }).collect();
        let listed = self.cycle.map_or(self.values.len(), |cycle| cycle.preperiod + cycle.period);
        let last = clamped(to).min(listed as u64 - 1) as usize;
        for (heap, &value) in self.values[..=last].iter().enumerate() {
            meter.spend(4 * weight(to))?;
            // The heaps that this one stands for are `heap + laps * period`, for `laps` in `early..past`.
            let period = self.cycle.filter(|cycle| heap >= cycle.preperiod).map(|cycle| cycle.period);
            let laps_below = |end: &UBig| match period {
                _ if *end <= UBig::from(heap) => UBig::ZERO,
                Some(period) => (end - heap - 1u8) / period + 1u8,
                None => UBig::ONE,
            };
            let (early, past) = (laps_below(from), laps_below(&(to + 1u8)));
            if early < past {
                let (alike, count) = (&mut sizes[usize::from(value)], &past - &early);
                alike.sum += &count * heap + (early + past - 1u8) * &count / 2u8 * period.unwrap_or(0);
                alike.count += count;
            }
        }
        sizes.retain(|alike| !alike.count.is_zero());
        Ok(sizes)
    }

    fn only_the_empty_position(&self) -> Counts {
        self.elements().map(|element| UBig::from(element == IDENTITY)).collect()
    }

    /// How many of `counts` lose beside `value`.
    fn losing_beside(&self, counts: &Counts, value: Element) -> UBig {
        let losing = self.elements().filter(|&element| self.is_losing(self.product(value, element)));
        losing.map(|element| &counts[usize::from(element)]).sum()
    }

    fn multiplied(&self, a: &Counts, b: &Counts, tuples: Tuples, meter: &mut Meter) -> Result<Counts> {
        let mut product = vec![UBig::ZERO; self.order()];
        for (x, of_x) in self.elements().zip(a).filter(|(_, count)| !count.is_zero()) {
            for (y, of_y) in self.elements().zip(b).filter(|(_, count)| !count.is_zero()) {
                meter.spend(2 * (weight(of_x) + weight(of_y)))?;
                product[usize::from(self.product(x, y))] += of_x * of_y;
            }
        }
        Ok(product.into_iter().map(|count| tuples.reduced(count.into())).collect())
    }

    /// How many lists of heaps lose, and for each value how often one size that has it occurs in them.
    fn lists(&self, sizes: &[Alike], tuples: Tuples, meter: &mut Meter) -> Result<(UBig, Vec<UBig>)> {
        let mut one_heap = vec![UBig::ZERO; self.order()];
        sizes.iter().for_each(|alike| one_heap[usize::from(alike.value)] = alike.count.clone());
        let (mut others, exponent) = (self.only_the_empty_position(), tuples.heaps - 1);
        for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
            others = self.multiplied(&others, &others, tuples, meter)?;
            if exponent >> bit & 1 == 1 {
                others = self.multiplied(&one_heap, &others, tuples, meter)?;
            }
        }
        let beside: Vec<UBig> = sizes.iter().map(|alike| self.losing_beside(&others, alike.value)).collect();
        let count = sizes.iter().zip(&beside).map(|(alike, beside)| &alike.count * beside).sum();
        Ok((count, beside.into_iter().map(|beside| beside * tuples.heaps).collect()))
    }

    /// The same without order. The multisets of k heaps have k heaps each, so their number is a k-th of all copies.
    fn multisets(&self, sizes: &[Alike], tuples: Tuples, meter: &mut Meter) -> Result<(UBig, Vec<UBig>)> {
        let mut multisets = self.only_the_empty_position();
        let mut copies = vec![vec![UBig::ZERO; self.order()]; sizes.len()];
        for heaps in 1..=tuples.heaps {
            let mut all_copies = vec![UBig::ZERO; self.order()];
            for (alike, copies) in sizes.iter().zip(&mut copies) {
                // A multiset with a size is a smaller one, with that size's copies so far and one more.
                let before = std::mem::replace(copies, vec![UBig::ZERO; self.order()]);
                for ((element, before), smaller) in self.elements().zip(before).zip(&multisets) {
                    meter.spend(weight(smaller) * weight(&alike.count) / 4)?;
                    copies[usize::from(self.product(alike.value, element))] += before + smaller;
                }
                all_copies.iter_mut().zip(copies.iter()).for_each(|(all, copies)| *all += copies * &alike.count);
            }
            multisets = all_copies.into_iter().map(|copies| copies / big(heaps)).collect();
        }
        let losing = |counts: &Counts| self.losing_beside(counts, IDENTITY);
        Ok((losing(&multisets), copies.iter().map(losing).collect()))
    }
}
