//! Decides whether a monoid labels every position of some heaps rightly.
//!
//! It does unless a losing position has a losing option, or a winning one with a move has none. A *context* of a part
//! of a position is the value of all the rest, and it is *open* if the whole is labelled winning and no move in that
//! part shows it. Whether adding a heap keeps a context open depends only on the part's value and that context, so
//! there are at most order² pairs to visit, however many positions there are.

use lastone_base::budget::{Lease, Meter};
use lastone_base::error::Result;

use super::heaps::{HeapMoves, OptionValues};
use super::monoid::{Descending, Element, IDENTITY, Monoid};

/// A position, as an earlier one and a heap, with the open contexts that no smaller position of its value has.
#[derive(Clone, Copy)]
struct Extension {
    value: Element,
    rest: usize,
    heap: usize,
    /// Where its contexts end in the common list.
    end: usize,
}

/// A heap with its value and the set of its open contexts.
struct LoneHeap {
    heap: usize,
    value: Element,
    open: Vec<u64>,
}

/// All that the positions of the heaps so far mean for later heaps.
pub(super) struct Audit {
    /// The length of a set of elements.
    words: usize,
    /// For each element, once it is asked for, the contexts in which it loses.
    losing_contexts: Vec<Vec<u64>>,
    /// For each value, the contexts that are open for some position of that value.
    open: Vec<u64>,
    /// In increasing order.
    parts: Vec<Extension>,
    contexts: Vec<Element>,
    /// The last heap, whose positions are visited only when another heap follows.
    unvisited: Option<LoneHeap>,
    option_values: OptionValues,
    memory: Lease,
}

pub(super) enum Audited {
    Right(Box<Audit>),
    /// The least position with the wrong label.
    Wrong(Descending),
}

#[inline]
fn has(set: &[u64], element: Element) -> bool {
    set[usize::from(element) / 64] >> (element % 64) & 1 == 1
}

fn first_common(a: &[u64], b: &[u64]) -> Option<Element> {
    let (word, bits) = a.iter().zip(b).map(|(a, b)| a & b).enumerate().find(|(_, bits)| *bits != 0)?;
    Some((64 * word + bits.trailing_zeros() as usize) as Element)
}

impl Audit {
    /// Judges all positions of the heaps that have `values`.
    pub(super) fn of(heaps: &dyn HeapMoves, monoid: &Monoid, values: &[Element], meter: &mut Meter) -> Result<Audited> {
        let mut audit = Self::of_empty_position(monoid, meter)?;
        let mut least: Option<Descending> = None;
        let mut note = |wrong: Descending| least = least.take().into_iter().chain([wrong]).min();
        for (heap, &value) in values.iter().enumerate().skip(1) {
            let Some(won) = audit.won_contexts(heap, heaps, monoid, values, meter)? else { continue };
            if let Some(context) = first_common(audit.losing_contexts(value, monoid, meter)?, &won) {
                let mut wrong = monoid.least_position(context);
                wrong.insert(wrong.partition_point(|&other| other > heap), heap);
                note(wrong);
            }
            audit.visit_positions(monoid, meter)?;
            let lone = audit.lone_heap(heap, value, &won);
            if let Some(copies) = audit.copies_without_a_winning_move(&lone, monoid, meter)? {
                note(audit.least_without_a_winning_move(&lone, copies, monoid));
            }
            audit.unvisited = Some(lone);
        }
        Ok(least.map_or_else(|| Audited::Right(Box::new(audit)), Audited::Wrong))
    }

    /// The element that is right for the heap after those with `values`, if there is one. After `None` or an error,
    /// the audit is of no more use.
    pub(super) fn admit(
        &mut self,
        heaps: &dyn HeapMoves,
        monoid: &Monoid,
        values: &[Element],
        meter: &mut Meter,
    ) -> Result<Option<Element>> {
        let heap = values.len();
        let Some(won) = self.won_contexts(heap, heaps, monoid, values, meter)? else { return Ok(Some(IDENTITY)) };
        self.visit_positions(monoid, meter)?;
        meter.spend(2 * monoid.order() as u64)?;
        for value in monoid.elements() {
            if first_common(self.losing_contexts(value, monoid, meter)?, &won).is_some() {
                continue;
            }
            let lone = self.lone_heap(heap, value, &won);
            if self.copies_without_a_winning_move(&lone, monoid, meter)?.is_none() {
                self.unvisited = Some(lone);
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn of_empty_position(monoid: &Monoid, meter: &mut Meter) -> Result<Self> {
        let (order, mut memory) = (monoid.order(), meter.budget().lease());
        let words = order.div_ceil(64);
        meter.spend((order * words) as u64)?;
        let mut open = memory.filled(0, order * words)?;
        let contexts: Vec<Element> = monoid.elements().filter(|&context| !monoid.is_losing(context)).collect();
        contexts.iter().for_each(|&context| open[usize::from(context) / 64] |= 1 << (context % 64));
        Ok(Self {
            words,
            losing_contexts: memory.filled(Vec::new(), order)?,
            open,
            parts: vec![Extension { value: IDENTITY, rest: 0, heap: 0, end: contexts.len() }],
            contexts,
            unvisited: None,
            option_values: OptionValues::new(monoid, meter),
            memory,
        })
    }

    #[inline]
    fn losing_contexts(&mut self, value: Element, monoid: &Monoid, meter: &mut Meter) -> Result<&[u64]> {
        let set = &mut self.losing_contexts[usize::from(value)];
        if set.is_empty() {
            meter.spend(monoid.order() as u64 / 2)?;
            self.memory.reserve(set, self.words)?;
            let word = |products: &[Element]| {
                products.iter().rev().fold(0, |word, &product| word << 1 | u64::from(monoid.is_losing(product)))
            };
            set.extend(monoid.row(value).chunks(64).map(word));
        }
        Ok(set)
    }

    /// The contexts in which `heap` has a winning move, or `None` if it has no move at all.
    fn won_contexts(
        &mut self,
        heap: usize,
        heaps: &dyn HeapMoves,
        monoid: &Monoid,
        values: &[Element],
        meter: &mut Meter,
    ) -> Result<Option<Vec<u64>>> {
        let options = self.option_values.of(heap, heaps, monoid, values, meter)?;
        meter.spend((options.len() * (2 + self.words / 2)) as u64)?;
        let mut won = vec![0; self.words];
        for &option in &options {
            won.iter_mut().zip(self.losing_contexts(option, monoid, meter)?).for_each(|(won, more)| *won |= more);
        }
        Ok((!options.is_empty()).then_some(won))
    }

    /// The losing contexts of `value` must have been asked for.
    fn lone_heap(&self, heap: usize, value: Element, won: &[u64]) -> LoneHeap {
        let losing = &self.losing_contexts[usize::from(value)];
        let mut open: Vec<u64> = losing.iter().zip(won).map(|(losing, won)| !(losing | won)).collect();
        open[self.words - 1] &= u64::MAX >> (64 * self.words - self.losing_contexts.len());
        LoneHeap { heap, value, open }
    }

    fn open_for(&self, value: Element) -> &[u64] {
        &self.open[usize::from(value) * self.words..][..self.words]
    }

    /// Whether smaller positions can stand in for the heap in each of its open contexts: the mex rule, generalised.
    fn adds_nothing(&self, lone: &LoneHeap) -> bool {
        lone.open.iter().zip(self.open_for(lone.value)).all(|(own, known)| own & !known == 0)
    }

    /// The fewest copies of the heap that, with some earlier heaps, are labelled winning and have no winning move.
    fn copies_without_a_winning_move(
        &self,
        lone: &LoneHeap,
        monoid: &Monoid,
        meter: &mut Meter,
    ) -> Result<Option<usize>> {
        if has(&lone.open, IDENTITY) {
            return Ok(Some(1));
        } else if self.adds_nothing(lone) {
            return Ok(None);
        }
        let (index, period) = monoid.index_and_period(lone.value);
        let mut others = IDENTITY;
        for copies in 1..=index + period {
            meter.spend(monoid.order() as u64)?;
            let all = monoid.product(lone.value, others);
            let mut rests = monoid.elements().zip(monoid.row(others));
            if rests.any(|(rest, &context)| has(&lone.open, context) && has(self.open_for(rest), all)) {
                return Ok(Some(copies));
            }
            others = all;
        }
        Ok(None)
    }

    fn least_without_a_winning_move(&self, lone: &LoneHeap, copies: usize, monoid: &Monoid) -> Descending {
        let others = (1..copies).fold(IDENTITY, |power, _| monoid.product(lone.value, power));
        let all = monoid.product(lone.value, others);
        let fits = |&index: &usize| {
            has(&lone.open, monoid.product(others, self.parts[index].value))
                && self.contexts[self.start_of(index)..self.parts[index].end].contains(&all)
        };
        let mut index = (0..self.parts.len()).find(fits).expect("each open context is listed with a position");
        let mut wrong = vec![lone.heap; copies];
        while index != 0 {
            wrong.push(self.parts[index].heap);
            index = self.parts[index].rest;
        }
        wrong
    }

    fn start_of(&self, part: usize) -> usize {
        part.checked_sub(1).map_or(0, |before| self.parts[before].end)
    }

    /// Adds the last heap to each position of the growing list.
    fn visit_positions(&mut self, monoid: &Monoid, meter: &mut Meter) -> Result<()> {
        let Some(lone) = self.unvisited.take().filter(|lone| !self.adds_nothing(lone)) else { return Ok(()) };
        let divisions = Divisions::by(lone.value, monoid);
        let mut fresh = vec![IDENTITY; monoid.order() + 1];
        let mut index = 0;
        while let Some(&Extension { value: before, end, .. }) = self.parts.get(index) {
            let (row, value) = (monoid.row(before), monoid.product(lone.value, before));
            let open = &mut self.open[usize::from(value) * self.words..][..self.words];
            let start = index.checked_sub(1).map_or(0, |before| self.parts[before].end);
            let (mut count, mut tried) = (0, end - start);
            for &outer in &self.contexts[start..end] {
                let contexts = divisions.of(outer);
                tried += contexts.len();
                for &context in contexts {
                    fresh[count] = context;
                    count += usize::from(has(&lone.open, row[usize::from(context)]) & !has(open, context));
                }
            }
            meter.spend(16 + tried as u64)?;
            if count > 0 {
                fresh[..count].iter().for_each(|&context| open[usize::from(context) / 64] |= 1 << (context % 64));
                let end = self.contexts.len() + count;
                self.memory.reserve(&mut self.contexts, end)?;
                self.contexts.extend_from_slice(&fresh[..count]);
                self.memory.push(&mut self.parts, Extension { value, rest: index, heap: lone.heap, end })?;
            }
            index += 1;
        }
        Ok(())
    }
}

/// For each element, those that one factor turns into it.
struct Divisions {
    starts: Vec<u32>,
    elements: Vec<Element>,
}

impl Divisions {
    fn by(factor: Element, monoid: &Monoid) -> Self {
        let mut starts = vec![0; monoid.order() + 1];
        monoid.row(factor).iter().for_each(|&product| starts[usize::from(product)] += 1);
        (1..starts.len()).for_each(|product| starts[product] += starts[product - 1]);
        let mut elements = vec![IDENTITY; monoid.order()];
        for (element, &product) in monoid.elements().zip(monoid.row(factor)) {
            starts[usize::from(product)] -= 1;
            elements[starts[usize::from(product)] as usize] = element;
        }
        Self { starts, elements }
    }

    #[inline]
    fn of(&self, product: Element) -> &[Element] {
        &self.elements[self.starts[usize::from(product)] as usize..self.starts[usize::from(product) + 1] as usize]
    }
}
