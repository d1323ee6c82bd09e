//! Wythoff's game, in exact integers: the usual floating-point formula already fails near 10^8.

use dashu_base::SquareRoot;
use dashu_int::{IBig, UBig};
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{big, small, weight};
use lastone_lang::expr::{Expr, Var};
use lastone_lang::rules::generate::Step;
use lastone_lang::rules::{Rules, Turn};

use super::PositionTheorem;
use crate::counting::Census;
use crate::winning::{Wanted, Winning};
use crate::wording::Theorem;

pub struct Wythoff {
    pub misere: bool,
}

pub(super) fn recognise(rules: &Rules) -> Option<Wythoff> {
    let (k, zero) = (Expr::Var(Var::Amount), Expr::number(0));
    let shapes = [[zero.clone(), k.clone()], [k.clone(), zero], [k.clone(), k]];
    let mut has = [false; 3];
    for vector in rules.main.vectors() {
        has[shapes.iter().position(|shape| vector.condition.is_none() && vector.parts == shape)?] = true;
    }
    // Plain amounts add nothing to the game, and `any` stands for the first two vectors.
    let takes_any = rules.main.amounts.constants()?.is_everything();
    (has[2] && (takes_any || has[0] && has[1])).then_some(Wythoff { misere: rules.misere })
}

/// `number` times the golden ratio, rounded down.
pub(super) fn golden(number: &UBig) -> UBig {
    (number + (number.sqr() * 5u8).sqrt()) >> 1
}

impl Wythoff {
    /// The smaller heap of the losing pair with this difference.
    fn smaller_of(&self, difference: &UBig) -> UBig {
        match small(difference).filter(|_| self.misere) {
            Some(0) => big(2),
            Some(1) => UBig::ZERO,
            _ => golden(difference),
        }
    }

    /// The heap that loses together with `heap`.
    fn partner_of(&self, heap: &UBig) -> UBig {
        if let Some(small @ ..=2) = small(heap).filter(|_| self.misere) {
            return big([1, 0, 2][small as usize]);
        }
        let below = golden(heap) - heap;
        if golden(&(&below + 1u8)) == *heap { heap + below + 1u8 } else { below }
    }
}

impl PositionTheorem for Wythoff {
    fn theorem(&self) -> Theorem {
        let (start, exception) = if self.misere { ("(0,1), (2,2)", " from 2 on") } else { ("(0,0), (1,2)", "") };
        Theorem {
            name: "Wythoff's theorem",
            statement: format!(
                "The player to move loses at {start}, (3,5), (4,7) and so on: for each difference d{exception}, the smaller heap is d times \
                 the golden ratio, rounded down."
            ),
            argument: "These pairs hold each heap size in one pair and each difference once, so no move joins two of them, and from \
                       anywhere else a move reaches the pair with the same smaller heap or the same difference."
                .to_owned(),
            losing: Some(format!("{start}, (3,5), (4,7) or a later one of these pairs, in either order")),
        }
    }

    fn losing_formula(&self) -> Option<String> {
        let golden = "min(a,b)==(abs(a-b)+isqrt(5*(a-b)^2))/2";
        Some(if self.misere { format!("a+b==1 || a==2 && b==2 || abs(a-b)>1 && {golden}") } else { golden.to_owned() })
    }

    fn first_wins(&self, heaps: &[UBig], _: &Turn, meter: &mut Meter) -> Result<bool> {
        let (smaller, larger) = ((&heaps[0]).min(&heaps[1]), (&heaps[0]).max(&heaps[1]));
        meter.spend(weight(larger))?;
        Ok(self.smaller_of(&(larger - smaller)) != *smaller)
    }

    fn winning(&self, heaps: &[UBig], _: &Turn, _: Wanted, meter: &mut Meter) -> Result<Winning> {
        let mut reached = Vec::new();
        for (index, other) in [(0, &heaps[1]), (1, &heaps[0])] {
            meter.spend(weight(other))?;
            let partner = self.partner_of(other);
            reached.extend((partner < heaps[index]).then(|| Step::leaving(index, &heaps[index], [partner])));
        }
        let (smaller, larger) = ((&heaps[0]).min(&heaps[1]), (&heaps[0]).max(&heaps[1]));
        let goal = self.smaller_of(&(larger - smaller));
        if goal < *smaller {
            let each = smaller - goal;
            reached.push(Step::between(heaps, &[&heaps[0] - &each, &heaps[1] - each]));
        }
        Ok(Winning::all(reached))
    }

    fn count_losing(&self, census: &Census, _: &mut Meter) -> Result<Option<IBig>> {
        let (from, to, unordered) = (census.from, census.to, census.tuples.unordered);
        let fits = |difference: u64| {
            let smaller = self.smaller_of(&big(difference));
            u8::from(smaller >= *from && smaller + difference <= *to)
        };
        // From a difference d of 2 on, the pair is d × φ and d × φ², rounded down.
        let (first, above) = ((golden(from) - from + 1u8).max(big(2)), to + 1u8);
        let past = (&above * 2u8 - golden(&above)).max(first.clone());
        Ok(Some(IBig::from((past - first + fits(1)) << usize::from(!unordered)) + fits(0)))
    }
}
