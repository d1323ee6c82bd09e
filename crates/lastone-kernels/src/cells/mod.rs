//! Arrays of integers whose width is chosen at run time, and loops over them for the evaluator of programs.
//!
//! No function here is generic, so each loop is compiled once. The arrays of one call have the same width and length.

mod loops;

use std::ops::Range;

pub use loops::{Operator, combine, gather, marked, put, raise, ramp, settle};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Bits16,
    Bits32,
    Bits64,
}

/// One of three types, by [`Width`].
#[derive(Clone, Copy, Debug)]
pub enum ByWidth<A, B, C> {
    Bits16(A),
    Bits32(B),
    Bits64(C),
}

pub type Cells = ByWidth<Vec<i16>, Vec<i32>, Vec<i64>>;
pub type Slice<'a> = ByWidth<&'a [i16], &'a [i32], &'a [i64]>;
pub type SliceMut<'a> = ByWidth<&'a mut [i16], &'a mut [i32], &'a mut [i64]>;

/// Works out `body` on whatever `cells` holds. With `wrap`, the result has the same width.
macro_rules! at_any_width {
    ($cells:expr, $inner:ident => wrap $body:expr) => {
        match $cells {
            ByWidth::Bits16($inner) => ByWidth::Bits16($body),
            ByWidth::Bits32($inner) => ByWidth::Bits32($body),
            ByWidth::Bits64($inner) => ByWidth::Bits64($body),
        }
    };
    ($cells:expr, $inner:ident => $body:expr) => {
        match $cells {
            ByWidth::Bits16($inner) => $body,
            ByWidth::Bits32($inner) => $body,
            ByWidth::Bits64($inner) => $body,
        }
    };
}
use at_any_width;

/// An integer of some [`Width`]. Its arithmetic wraps, since lanes that are not in use hold anything.
trait Lane: Copy + Ord + Into<i64> + From<bool> {
    /// Below every number that the width [holds](Width::holds).
    const BLANK: Self;

    fn wrapped(number: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn items(slice: Slice<'_>) -> &[Self];
}

macro_rules! lane {
    ($integer:ty, $width:ident) => {
        impl Lane for $integer {
            const BLANK: Self = Self::MIN;

            #[inline(always)]
            fn wrapped(number: i64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn items(slice: Slice<'_>) -> &[Self] {
                let ByWidth::$width(items) = slice else { unreachable!("the arrays of one call have one width") };
                items
            }
        }
    };
}

lane!(i16, Bits16);
lane!(i32, Bits32);
lane!(i64, Bits64);

impl Width {
    pub const ALL: [Self; 3] = [Self::Bits16, Self::Bits32, Self::Bits64];

    #[inline]
    pub fn bytes(self) -> u64 {
        2 << self as u64
    }

    /// Whether it holds every number up to `magnitude`, with either sign.
    #[inline]
    pub fn holds(self, magnitude: u64) -> bool {
        magnitude >> (8 * self.bytes() - 1) == 0
    }

    pub fn wider(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }
}

impl Cells {
    /// Cells that any number will [`raise`], and that [`settle`] fills in otherwise.
    pub fn blank(width: Width, len: usize) -> Self {
        match width {
            Width::Bits16 => Self::Bits16(vec![Lane::BLANK; len]),
            Width::Bits32 => Self::Bits32(vec![Lane::BLANK; len]),
            Width::Bits64 => Self::Bits64(vec![Lane::BLANK; len]),
        }
    }

    /// The same numbers in a `width` that holds them.
    pub fn copied(numbers: Slice, width: Width) -> Self {
        let mut cells = Self::blank(width, numbers.len());
        let mut all = cells.all_mut();
        for index in 0..numbers.len() {
            all.set(index, numbers.get(index));
        }
        cells
    }

    #[inline]
    pub fn all(&self) -> Slice<'_> {
        at_any_width!(self, items => wrap & items[..])
    }

    #[inline]
    pub fn all_mut(&mut self) -> SliceMut<'_> {
        at_any_width!(self, items => wrap & mut items[..])
    }
}

impl Slice<'_> {
    #[inline]
    pub fn len(self) -> usize {
        at_any_width!(self, items => items.len())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(self, index: usize) -> i64 {
        match self {
            Self::Bits16(items) => items[index].into(),
            Self::Bits32(items) => items[index].into(),
            Self::Bits64(items) => items[index],
        }
    }

    #[inline]
    pub fn part(self, range: Range<usize>) -> Self {
        at_any_width!(self, items => wrap & items[range])
    }
}

impl<'a> SliceMut<'a> {
    #[inline]
    pub fn set(&mut self, index: usize, number: i64) {
        at_any_width!(self, items => items[index] = Lane::wrapped(number));
    }

    #[inline]
    pub fn part(&mut self, range: Range<usize>) -> SliceMut<'_> {
        at_any_width!(self, items => wrap & mut items[range])
    }

    /// Splits off the first `len` cells.
    #[inline]
    pub fn take_front(&mut self, len: usize) -> SliceMut<'a> {
        at_any_width!(self, items => wrap items.split_off_mut(..len).expect("there are so many cells"))
    }
}
