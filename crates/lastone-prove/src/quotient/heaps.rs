//! What a quotient is computed from: numbered heaps, whose options are lists of earlier heaps.

use dashu_int::UBig;
use lastone_base::budget::{Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::clamped;
use lastone_kernels::code::{Code, Digit};
use lastone_lang::rules::{Moves, Turn};

use super::monoid::{Element, IDENTITY, Monoid};

/// Heaps numbered from 0, which has no move.
pub trait HeapMoves: Send + Sync {
    /// Visits what each move leaves of `heap`.
    fn for_each_option(&self, heap: usize, meter: &mut Meter, visit: &mut dyn FnMut(&[usize])) -> Result<()>;

    /// The code, if each heap's number is its size under one.
    fn code(&self) -> Option<&Code> {
        None
    }
}

impl HeapMoves for Code {
    fn for_each_option(&self, heap: usize, meter: &mut Meter, visit: &mut dyn FnMut(&[usize])) -> Result<()> {
        meter.spend(self.leading().len().min(heap) as u64)?;
        self.for_each_move(heap as u64, |_, parts| {
            let heaps: [usize; 3] = std::array::from_fn(|index| parts.get(index).map_or(0, |&part| part as usize));
            visit(&heaps[..parts.len()]);
            meter.spend(4)
        })
    }

    fn code(&self) -> Option<&Code> {
        Some(self)
    }
}

/// Moves that depend on one heap alone. Each heap's number is its size.
impl HeapMoves for Moves {
    fn for_each_option(&self, heap: usize, meter: &mut Meter, visit: &mut dyn FnMut(&[usize])) -> Result<()> {
        let visit_parts = |parts: &[UBig]| {
            let heaps: [usize; 3] = std::array::from_fn(|index| parts.get(index).map_or(0, clamped) as usize);
            visit(&heaps[..parts.len()]);
            Ok(true)
        };
        self.for_each_rest(&heap.into(), &Turn::default(), meter, visit_parts).map(drop)
    }
}

/// The heaps under `moves` by their sizes, as a code if they are one.
pub fn by_size(moves: &Moves) -> Box<dyn HeapMoves> {
    match as_code(moves) {
        Some(code) => Box::new(code),
        None => Box::new(moves.clone()),
    }
}

/// [`Moves::as_code`], also for plain takes of constant amounts.
pub fn as_code(moves: &Moves) -> Option<Code> {
    if !moves.code.is_empty() {
        return moves.as_code();
    }
    let with_split = Moves { code: Code::new(vec![Digit::new(4, false)], Vec::new()), ..moves.clone() }.as_code()?;
    let leading = [Digit::default()].into_iter().chain(with_split.leading().iter().skip(1).copied()).collect();
    Some(Code::new(leading, with_split.repeating().to_vec()))
}

/// Finds the values of heaps' options in one monoid.
pub(super) struct OptionValues {
    marked: Vec<bool>,
    /// For each number of stones, the values of its splits in two. All digits of a code share them.
    pairs: Vec<Box<[Element]>>,
    memory: Lease,
}

impl OptionValues {
    pub(super) fn new(monoid: &Monoid, meter: &Meter) -> Self {
        Self { marked: vec![false; monoid.order()], pairs: Vec::new(), memory: meter.budget().lease() }
    }

    /// The distinct values of the options of `heap`, given the `values` of the heaps before it.
    pub(super) fn of(
        &mut self,
        heap: usize,
        heaps: &dyn HeapMoves,
        monoid: &Monoid,
        values: &[Element],
        meter: &mut Meter,
    ) -> Result<Vec<Element>> {
        match heaps.code().filter(|code| !code.has_unequal()) {
            Some(code) => self.mark_by_code(code, heap, monoid, values, meter)?,
            None => heaps.for_each_option(heap, meter, &mut |option| {
                self.marked[usize::from(monoid.value_of(option, values))] = true;
            })?,
        }
        self.take_marked(meter)
    }

    fn mark_by_code(
        &mut self,
        code: &Code,
        heap: usize,
        monoid: &Monoid,
        values: &[Element],
        meter: &mut Meter,
    ) -> Result<()> {
        while code.most_parts() > 1 && self.pairs.len() <= heap {
            self.add_pairs(monoid, values, meter)?;
        }
        meter.spend(if code.repeating().is_empty() { code.leading().len() } else { heap } as u64)?;
        for (take, digit) in code.takes(heap as u64) {
            let stones = heap - take as usize;
            if digit.leaves(stones.min(1)) {
                self.marked[usize::from(if stones == 0 { IDENTITY } else { values[stones] })] = true;
            }
            if digit.leaves(2) {
                meter.spend(self.pairs[stones].len() as u64 / 2)?;
                self.pairs[stones].iter().for_each(|&pair| self.marked[usize::from(pair)] = true);
            }
            for third in (1..=stones / 3).take_while(|_| digit.leaves(3)) {
                let (row, pairs) = (monoid.row(values[third]), &self.pairs[stones - third]);
                meter.spend(1 + pairs.len() as u64)?;
                pairs.iter().for_each(|&pair| self.marked[usize::from(row[usize::from(pair)])] = true);
            }
        }
        Ok(())
    }

    fn add_pairs(&mut self, monoid: &Monoid, values: &[Element], meter: &mut Meter) -> Result<()> {
        let stones = self.pairs.len();
        meter.spend(stones as u64 / 4)?;
        let (parts, marked) = (values.get(1..stones).unwrap_or_default(), &mut self.marked[..]);
        for (&small, &large) in parts[..stones / 2].iter().zip(parts.iter().rev()) {
            marked[usize::from(monoid.product(small, large))] = true;
        }
        let pairs = self.take_marked(meter)?.into_boxed_slice();
        self.memory.grow(16 + size_of_val(&*pairs) as u64)?;
        self.memory.push(&mut self.pairs, pairs)
    }

    fn take_marked(&mut self, meter: &mut Meter) -> Result<Vec<Element>> {
        meter.spend(16 + self.marked.len() as u64 / 2)?;
        let (mut elements, mut count) = (vec![IDENTITY; self.marked.len()], 0);
        for (element, is_marked) in self.marked.iter_mut().enumerate() {
            elements[count] = element as Element;
            count += usize::from(std::mem::take(is_marked));
        }
        elements.truncate(count);
        Ok(elements)
    }
}
