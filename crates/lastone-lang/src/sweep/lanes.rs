//! Arithmetic on a run of positions, one in each lane.
//!
//! A number that changes evenly from lane to lane, as indices do, is kept as its first value and its step. Working with
//! it takes no pass over the lanes, a comparison of two cuts the run short, and a list read at one is a slice. Any other
//! number is an array with a bound, and the bound of a result is checked before it is worked out.

use std::ops::Range;

use lastone_base::budget::Lease;
use lastone_base::error::Error;
use lastone_kernels::cells::{self, Cells, Operator, Slice, SliceMut, Width};

/// The most positions in a run.
pub(super) const LANES: usize = 2048;
/// The first value and the step of a ramp are below this, so that a word holds every lane of a difference of two.
const STEEPEST: u64 = 1 << 50;

/// Why a run has no values.
pub(super) enum Stop {
    /// A number may not fit the width.
    TooNarrow,
    /// An expression fails, or a move leaves the table. Play may never reach that position.
    Fault,
    Budget(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Budget(error)
    }
}

/// A number in each lane that is [`Live`].
#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    /// `first + step * lane`.
    Ramp { first: i64, step: i64 },
    /// None of the numbers is further from 0 than `bound`.
    Array { place: Place<'a>, bound: u64 },
}

#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Register(usize),
    /// A part of a list or of the table, and the lane of its first item.
    Borrowed(Slice<'a>, usize),
}

/// The lanes that count: those from `start` to before `end`, and of them only the ones that a register may mark.
#[derive(Clone, Copy)]
pub(super) struct Live {
    pub start: usize,
    pub end: usize,
    mask: Option<usize>,
}

/// An array to read from. It starts at index `first`.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub items: Slice<'a>,
    pub first: i64,
    pub bound: u64,
}

/// A stack of arrays for the values of one thread.
pub(super) struct Registers {
    width: Width,
    arrays: Vec<Cells>,
    pub height: usize,
    /// The steps that have been taken.
    pub work: u64,
    lease: Lease,
}

impl Value<'_> {
    pub(super) const ZERO: Self = Self::Ramp { first: 0, step: 0 };

    pub(super) fn ramp(first: i64, step: i64) -> Result<Self, Stop> {
        let fits = first.unsigned_abs().max(step.unsigned_abs()) < STEEPEST;
        if fits { Ok(Self::Ramp { first, step }) } else { Err(Stop::Fault) }
    }

    /// The one number that it has in all `live` lanes, if that is plain to see.
    pub(super) fn uniform(self, live: Live) -> Option<i64> {
        match self {
            Self::Ramp { first, step } if step == 0 || live.len() == 1 => Some(first + step * live.start as i64),
            _ => None,
        }
    }

    fn bound(self, live: Live) -> u64 {
        match self {
            Self::Ramp { first, step } => {
                let at = |lane: usize| (first + step * lane as i64).unsigned_abs();
                at(live.start).max(at(live.end - 1))
            }
            Self::Array { bound, .. } => bound,
        }
    }
}

impl Live {
    pub(super) fn all(len: usize) -> Self {
        Self { start: 0, end: len, mask: None }
    }

    pub(super) fn len(self) -> usize {
        self.end - self.start
    }

    pub(super) fn is_empty(self) -> bool {
        self.start == self.end
    }

    fn lanes(self) -> Range<usize> {
        self.start..self.end
    }

    /// The lanes in which `first + step * lane` is below 0.
    fn below_zero(self, first: i64, step: i64) -> Self {
        let within = |lane: i64| lane.clamp(self.start as i64, self.end as i64) as usize;
        match step {
            0 if first < 0 => self,
            0 => Self { end: self.start, ..self },
            1.. => Self { end: within((-first - 1).div_euclid(step) + 1), ..self },
            _ => Self { start: within(first.div_euclid(-step) + 1), ..self },
        }
    }
}

fn read<'s>(arrays: &'s [Cells], place: Place<'s>, live: Live) -> Slice<'s> {
    match place {
        Place::Register(index) => arrays[index].all().part(live.lanes()),
        Place::Borrowed(items, first) => items.part(live.start - first..live.end - first),
    }
}

fn mask_of(arrays: &[Cells], live: Live) -> Option<Slice<'_>> {
    live.mask.map(|mask| read(arrays, Place::Register(mask), live))
}

fn in_register(index: usize, bound: u64) -> Value<'static> {
    Value::Array { place: Place::Register(index), bound }
}

impl Registers {
    pub(super) fn new(width: Width, lease: Lease) -> Self {
        Self { width, arrays: Vec::new(), height: 0, work: 0, lease }
    }

    fn require_room(&self, bound: u64) -> Result<(), Stop> {
        if self.width.holds(bound) { Ok(()) } else { Err(Stop::TooNarrow) }
    }

    fn count_a_pass(&mut self, live: Live) {
        self.work += 4 + live.len() as u64 * self.width.bytes() / 256;
    }

    /// Takes a new register. Returns its index, its `live` lanes, and the registers below it.
    fn push(&mut self, live: Live) -> Result<(usize, SliceMut<'_>, &[Cells]), Stop> {
        let index = self.height;
        if index == self.arrays.len() {
            self.lease.grow(LANES as u64 * self.width.bytes())?;
            self.arrays.push(Cells::blank(self.width, LANES));
        }
        self.height += 1;
        self.count_a_pass(live);
        let (below, own) = self.arrays.split_at_mut(index);
        let mut out = own[0].all_mut();
        out.take_front(live.start);
        Ok((index, out.take_front(live.len()), below))
    }

    fn as_array<'a>(&mut self, value: Value<'a>, live: Live) -> Result<Place<'a>, Stop> {
        match value {
            Value::Array { place, .. } => Ok(place),
            Value::Ramp { first, step } => {
                self.require_room(value.bound(live))?;
                let (index, out, _) = self.push(live)?;
                cells::ramp(out, first + step * live.start as i64, step);
                Ok(Place::Register(index))
            }
        }
    }

    /// Here and below, `live` is not empty.
    pub(super) fn combine<'a>(
        &mut self,
        operator: Operator,
        a: Value<'a>,
        b: Value<'a>,
        live: Live,
    ) -> Result<Value<'a>, Stop> {
        if let (Value::Ramp { first, step }, Value::Ramp { first: other, step: other_step }) = (a, b) {
            let lanes_with_less = || live.below_zero(first - other, step - other_step).len();
            match operator {
                Operator::Add => return Value::ramp(first + other, step + other_step),
                Operator::Sub => return Value::ramp(first - other, step - other_step),
                Operator::Mul if step == 0 || other_step == 0 => {
                    let slope = step.saturating_mul(other) + other_step.saturating_mul(first);
                    return Value::ramp(first.saturating_mul(other), slope);
                }
                Operator::Min | Operator::Max if [0, live.len()].contains(&lanes_with_less()) => {
                    return Ok(if (lanes_with_less() > 0) == (operator == Operator::Min) { a } else { b });
                }
                _ => {}
            }
        }
        let bound = match operator {
            Operator::Add | Operator::Sub => a.bound(live).saturating_add(b.bound(live)),
            Operator::Mul => a.bound(live).saturating_mul(b.bound(live)),
            Operator::Min | Operator::Max => a.bound(live).max(b.bound(live)),
            Operator::Less | Operator::Equal => 1,
        };
        self.require_room(bound)?;
        let (a, b) = (self.as_array(a, live)?, self.as_array(b, live)?);
        let (index, out, below) = self.push(live)?;
        cells::combine(out, operator, read(below, a, live), read(below, b, live));
        Ok(in_register(index, bound))
    }

    /// Calls `apply` on the `operands` of each lane in turn. Where it gives nothing, there is a fault.
    pub(super) fn one_by_one<'a>(
        &mut self,
        operands: [Value<'a>; 3],
        live: Live,
        apply: &dyn Fn([i64; 3]) -> Option<i64>,
    ) -> Result<Value<'a>, Stop> {
        if let [Some(a), Some(b), Some(c)] = operands.map(|operand| operand.uniform(live))
            && live.mask.is_none()
        {
            return Value::ramp(apply([a, b, c]).ok_or(Stop::Fault)?, 0);
        }
        self.work += 2 * live.len() as u64;
        let (index, mut out, below) = self.push(live)?;
        let (mask, mut bound) = (mask_of(below, live), 0);
        for lane in (0..live.len()).filter(|lane| mask.is_none_or(|mask| mask.get(*lane) != 0)) {
            let at_the_lane = |operand: Value| match operand {
                Value::Ramp { first, step } => first + step * (live.start + lane) as i64,
                Value::Array { place, .. } => read(below, place, live).get(lane),
            };
            let number = apply(operands.map(at_the_lane)).ok_or(Stop::Fault)?;
            bound = number.unsigned_abs().max(bound);
            out.set(lane, number);
        }
        self.require_room(bound).map(|()| in_register(index, bound))
    }

    pub(super) fn load<'a>(&mut self, source: Source<'a>, index: Value<'a>, live: Live) -> Result<Value<'a>, Stop> {
        let Source { items, first: first_index, bound } = source;
        if let Value::Ramp { first, step } = index
            && let Ok(start) = usize::try_from(first + step * live.start as i64 - first_index)
            && start < items.len()
        {
            if step == 0 && bound < STEEPEST {
                return Value::ramp(items.get(start), 0);
            } else if step == 1 && start + live.len() <= items.len() {
                let place = Place::Borrowed(items.part(start..start + live.len()), live.start);
                return Ok(Value::Array { place, bound });
            }
        }
        let indices = self.as_array(index, live)?;
        self.work += live.len() as u64 / 4;
        let (register, out, below) = self.push(live)?;
        let is_there = cells::gather(out, items, first_index, read(below, indices, live), mask_of(below, live));
        if is_there { Ok(in_register(register, bound)) } else { Err(Stop::Fault) }
    }

    /// One value for `live`, of which each of the `parts` gives some lanes.
    pub(super) fn merge<'a>(&mut self, parts: [(Value<'a>, Live); 2], live: Live) -> Result<Value<'a>, Stop> {
        let places = [self.as_array(parts[0].0, parts[0].1)?, self.as_array(parts[1].0, parts[1].1)?];
        let (index, mut out, below) = self.push(live)?;
        for (place, (_, own)) in places.into_iter().zip(parts) {
            let lanes = own.start - live.start..own.end - live.start;
            cells::put(out.part(lanes), read(below, place, own), mask_of(below, own));
        }
        Ok(in_register(index, parts[0].0.bound(parts[0].1).max(parts[1].0.bound(parts[1].1))))
    }

    /// The lanes of `live` in which `a` is less than `b`, or equal to it.
    pub(super) fn filter(&mut self, comparison: Operator, a: Value, b: Value, live: Live) -> Result<Live, Stop> {
        if let (Value::Ramp { first, step }, Value::Ramp { first: other, step: other_step }) = (a, b) {
            let (first, step) = (first - other, step - other_step);
            return Ok(self.trimmed(match comparison {
                Operator::Less => live.below_zero(first, step),
                _ => live.below_zero(first - 1, step).below_zero(-first - 1, -step),
            }));
        }
        let mut marks = self.combine(comparison, a, b, live)?;
        if let Some(mask) = live.mask {
            marks = self.combine(Operator::Min, marks, in_register(mask, 1), live)?;
        }
        let Value::Array { place: Place::Register(mask), .. } = marks else {
            unreachable!("an operation on an array fills a register")
        };
        Ok(self.trimmed(Live { mask: Some(mask), ..live }))
    }

    /// Cuts off the lanes at either end that are not marked, so that `live` is empty if none is.
    fn trimmed(&self, live: Live) -> Live {
        let Some(marked) = mask_of(&self.arrays, live).map(cells::marked) else { return live };
        Live { start: live.start + marked.start, end: live.start + marked.end, ..live }
    }

    /// The lanes of `live` that are not in `part`, which was filtered from it.
    pub(super) fn without(&mut self, live: Live, part: Live) -> Result<Live, Stop> {
        if part.is_empty() {
            return Ok(live);
        } else if part.mask == live.mask && part.start == live.start {
            return Ok(self.trimmed(Live { start: part.end, ..live }));
        } else if part.mask == live.mask && part.end == live.end {
            return Ok(self.trimmed(Live { end: part.start, ..live }));
        }
        let is_in_the_part = self.merge([(Value::ZERO, live), (Value::ramp(1, 0)?, part)], live)?;
        self.filter(Operator::Equal, is_in_the_part, Value::ZERO, live)
    }

    /// Raises the `live` lanes of `best` to `gain` less `reply`.
    pub(super) fn raise(&mut self, best: &mut SliceMut, gain: Value, reply: Value, live: Live) -> Result<(), Stop> {
        self.require_room(gain.bound(live).saturating_add(reply.bound(live)))?;
        let (gain, reply) = (self.as_array(gain, live)?, self.as_array(reply, live)?);
        self.count_a_pass(live);
        let arrays = &self.arrays;
        cells::raise(
            best.part(live.lanes()),
            read(arrays, gain, live),
            read(arrays, reply, live),
            mask_of(arrays, live),
        );
        Ok(())
    }
}
