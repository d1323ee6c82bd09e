//! The loops. A `mask` holds 1 in the lanes that count and 0 in the others, and without one all count.

use std::ops::Range;

use super::{ByWidth, Lane, Slice, SliceMut, at_any_width};
use crate::isa::Isa;

/// A comparison gives 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Min,
    Max,
    Less,
    Equal,
}

/// Runs `body` on the items of `out`, compiled for the widest vectors of this processor.
macro_rules! in_vectors {
    ($out:ident => $body:expr) => {
        at_any_width!($out, $out => Isa::best().run(#[inline(always)] move || $body))
    };
}

/// `out[i] = first + i * step`.
pub fn ramp(out: SliceMut, first: i64, step: i64) {
    #[inline(always)]
    fn run<T: Lane>(out: &mut [T], mut next: T, step: T) {
        for out in out {
            *out = next;
            next = next.plus(step);
        }
    }
    in_vectors!(out => run(out, Lane::wrapped(first), Lane::wrapped(step)));
}

/// `out[i] = a[i] operator b[i]`.
pub fn combine(out: SliceMut, operator: Operator, a: Slice, b: Slice) {
    #[inline(always)]
    fn each<T: Lane>(out: &mut [T], a: Slice, b: Slice, apply: impl Fn(T, T) -> T) {
        let (a, b) = (&T::items(a)[..out.len()], &T::items(b)[..out.len()]);
        for lane in 0..out.len() {
            out[lane] = apply(a[lane], b[lane]);
        }
    }
    #[inline(always)]
    fn run<T: Lane>(out: &mut [T], operator: Operator, a: Slice, b: Slice) {
        match operator {
            Operator::Add => each(out, a, b, T::plus),
            Operator::Sub => each(out, a, b, T::minus),
            Operator::Mul => each(out, a, b, T::times),
            Operator::Min => each(out, a, b, T::min),
            Operator::Max => each(out, a, b, T::max),
            Operator::Less => each(out, a, b, |a, b| (a < b).into()),
            Operator::Equal => each(out, a, b, |a, b| (a == b).into()),
        }
    }
    in_vectors!(out => run(out, operator, a, b));
}

/// `out[i] = source[indices[i] - first]`. Returns whether that was there in every lane that counts.
pub fn gather(out: SliceMut, source: Slice, first: i64, indices: Slice, mask: Option<Slice>) -> bool {
    fn run<T: Lane>(out: &mut [T], source: Slice, first: i64, indices: Slice, mask: Option<Slice>) -> bool {
        let (source, indices, mask) = (T::items(source), T::items(indices), mask.map(T::items));
        for (lane, (out, index)) in out.iter_mut().zip(indices).enumerate() {
            let place = usize::try_from((*index).into().wrapping_sub(first));
            match place.ok().and_then(|place| source.get(place)) {
                Some(item) => *out = *item,
                None if mask.is_none_or(|mask| mask[lane] != false.into()) => return false,
                None => {}
            }
        }
        true
    }
    at_any_width!(out, out => run(out, source, first, indices, mask))
}

/// `out[i] = new[i]`.
pub fn put(out: SliceMut, new: Slice, mask: Option<Slice>) {
    #[inline(always)]
    fn run<T: Lane>(out: &mut [T], new: Slice, mask: Option<Slice>) {
        let new = &T::items(new)[..out.len()];
        let Some(mask) = mask.map(|mask| &T::items(mask)[..new.len()]) else { return out.copy_from_slice(new) };
        for lane in 0..out.len() {
            let (old, new) = (out[lane], new[lane]);
            out[lane] = if mask[lane] == false.into() { old } else { new };
        }
    }
    in_vectors!(out => run(out, new, mask));
}

/// `out[i] = max(out[i], gain[i] - reply[i])`.
pub fn raise(out: SliceMut, gain: Slice, reply: Slice, mask: Option<Slice>) {
    #[inline(always)]
    fn run<T: Lane>(out: &mut [T], gain: Slice, reply: Slice, mask: Option<Slice>) {
        let (gain, reply) = (&T::items(gain)[..out.len()], &T::items(reply)[..out.len()]);
        let Some(mask) = mask.map(|mask| &T::items(mask)[..gain.len()]) else {
            for lane in 0..out.len() {
                out[lane] = out[lane].max(gain[lane].minus(reply[lane]));
            }
            return;
        };
        for lane in 0..out.len() {
            let worth = gain[lane].minus(reply[lane]);
            out[lane] = out[lane].max(if mask[lane] == false.into() { T::BLANK } else { worth });
        }
    }
    in_vectors!(out => run(out, gain, reply, mask));
}

/// Puts `default` in the cells that are still blank, and returns the largest magnitude.
pub fn settle(out: SliceMut, default: i64) -> u64 {
    #[inline(always)]
    fn run<T: Lane>(out: &mut [T], default: T) -> u64 {
        let zero = T::from(false);
        let mut largest = zero;
        for out in out {
            let number = if *out == T::BLANK { default } else { *out };
            *out = number;
            largest = largest.max(number.max(zero.minus(number)));
        }
        largest.into().unsigned_abs()
    }
    in_vectors!(out => run(out, Lane::wrapped(default)))
}

/// The lanes from the first to the last that count.
pub fn marked(mask: Slice) -> Range<usize> {
    /// So many lanes are passed over at a time.
    const BLOCK: usize = 32;
    fn run<T: Lane>(mut mask: &[T]) -> Range<usize> {
        let is_marked = |mark: &T| *mark != false.into();
        let is_idle = |block: &[T; BLOCK]| !block.iter().fold(false, |any, mark| any | is_marked(mark));
        while let Some((before, _)) = mask.split_last_chunk().filter(|(_, block)| is_idle(block)) {
            mask = before;
        }
        let end = mask.iter().rposition(is_marked).map_or(0, |last| last + 1);
        let skipped = BLOCK * mask[..end].as_chunks().0.iter().take_while(|block| is_idle(block)).count();
        skipped + mask[skipped..end].iter().position(is_marked).unwrap_or(0)..end
    }
    at_any_width!(mask, mask => run(mask))
}
