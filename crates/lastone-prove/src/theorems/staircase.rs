//! Staircase Nim, in normal play: Nim on every second heap.

use dashu_int::{IBig, UBig};
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::weight;
use lastone_lang::rules::generate::step_down;
use lastone_lang::rules::{Coupling, Rules, Turn};

use super::PositionTheorem;
use crate::counting::Census;
use crate::counting::tuples::Tuples;
use crate::values::Band;
use crate::winning::{Wanted, Winning};
use crate::wording::Theorem;

pub struct Staircase;

pub(super) fn recognise(rules: &Rules) -> Option<Staircase> {
    (rules.main.coupling == Some(Coupling::Staircase) && !rules.misere).then_some(Staircase)
}

fn sum_of_even_heaps(heaps: &[UBig]) -> UBig {
    heaps.iter().skip(1).step_by(2).fold(UBig::ZERO, |sum, heap| sum ^ heap)
}

impl PositionTheorem for Staircase {
    fn theorem(&self) -> Theorem {
        Theorem {
            name: "the staircase theorem",
            statement: "The player to move loses when heaps 2, 4, 6 and so on xor to 0.".to_owned(),
            argument: "Every move changes exactly one of those heaps. Stones that are added to one can be moved on at once, so the game is \
                       Nim on them."
                .to_owned(),
            losing: Some("heaps 2, 4, 6 and so on with an xor of 0".to_owned()),
        }
    }

    fn first_wins(&self, heaps: &[UBig], _: &Turn, _: &mut Meter) -> Result<bool> {
        Ok(!sum_of_even_heaps(heaps).is_zero())
    }

    fn winning(&self, heaps: &[UBig], _: &Turn, wanted: Wanted, meter: &mut Meter) -> Result<Winning> {
        let sum = sum_of_even_heaps(heaps);
        let (mut steps, mut count) = (Vec::new(), UBig::ZERO);
        for index in (1..heaps.len()).step_by(2).filter(|_| !sum.is_zero()) {
            meter.spend(weight(&sum))?;
            let (heap, goal) = (&heaps[index], &heaps[index] ^ &sum);
            let (from, moved) = if goal < *heap { (index, heap - goal) } else { (index + 1, goal - heap) };
            if heaps.get(from).is_some_and(|stones| *stones >= moved) {
                count += 1u8;
                steps.extend((steps.len() < wanted.limit).then(|| step_down(heaps, from, &moved)));
            }
        }
        Ok(Winning { steps, count: Some(count), gap: None })
    }

    /// Every second heap plays Nim, and the others are free.
    fn count_losing(&self, &Census { tuples, from, to, .. }: &Census, meter: &mut Meter) -> Result<Option<IBig>> {
        let sizes = Band { first: from.clone(), step: UBig::ONE, len: to - from + 1u8, count: UBig::ONE };
        let free = Tuples { heaps: tuples.heaps.div_ceil(2), ..tuples }.total(&sizes.len, meter.budget())?;
        let nim = Tuples { heaps: tuples.heaps / 2, ..tuples };
        Ok(Some(if nim.heaps == 0 { free } else { free * nim.balanced(&[sizes], meter.budget())? }))
    }
}
