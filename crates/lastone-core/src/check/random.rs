//! Random starts of a given bulk, in the patterns that find mistakes and that `require` often asks for.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use fastrand::Rng;

use super::space::{Bulk, Chooser, Span};

/// The most entries of one input.
pub(super) const MOST_ENTRIES: usize = 1 << 20;

/// Which numbers of a range are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Mixed,
    /// These three also take the longest lists.
    Highest,
    Lowest,
    Even,
}

pub(super) struct Random<'a> {
    rng: &'a mut Rng,
    bulk: Bulk,
    style: Style,
    last_length: Option<IBig>,
    last_number: IBig,
}

impl<'a> Random<'a> {
    pub fn new(rng: &'a mut Rng, bulk: Bulk, style: Style) -> Self {
        Self { rng, bulk, style, last_length: None, last_number: IBig::ZERO }
    }

    fn between(&mut self, low: &IBig, high: &IBig) -> IBig {
        let count = (high - low).unsigned_abs() + 1u8;
        let mut bytes = vec![0; count.bit_len() / 8 + 4];
        self.rng.fill(&mut bytes);
        low + UBig::from_le_bytes(&bytes) % count
    }

    /// The ends of the part of `span` that the bulk reaches.
    fn ends(&self, span: &Span) -> (IBig, IBig) {
        let (middle, reach) = (span.clamp(IBig::ZERO), (IBig::ONE << self.bulk.bits) - 1u8);
        (span.clamp(&middle - &reach), span.clamp(middle + reach))
    }

    fn evenly(&mut self, len: usize, low: &IBig, high: &IBig) -> Vec<IBig> {
        (0..len).map(|_| self.between(low, high)).collect()
    }

    fn runs(&mut self, len: usize, low: &IBig, high: &IBig) -> Vec<IBig> {
        let mut list = Vec::new();
        while list.len() < len {
            let end = list.len() + self.rng.usize(1..=len.div_ceil(2));
            list.resize(end.min(len), self.between(low, high));
        }
        list
    }

    /// The edges of a tree on the nodes from 0 to `edges`.
    fn tree(&mut self, edges: usize) -> Vec<[usize; 2]> {
        (1..=edges).map(|node| [self.rng.usize(..node), node]).collect()
    }

    /// For each node of a connected graph, its neighbours.
    fn neighbours(&mut self, nodes: usize) -> Vec<Vec<usize>> {
        let mut edges = self.tree(nodes - 1);
        edges.extend((0..self.rng.usize(..=nodes)).map(|_| [self.rng.usize(..nodes), self.rng.usize(..nodes)]));
        let mut neighbours = vec![Vec::new(); nodes];
        for [one, other] in edges {
            if one != other && !neighbours[one].contains(&other) {
                neighbours[one].push(other);
                neighbours[other].push(one);
            }
        }
        neighbours
    }
}

impl Chooser for Random<'_> {
    fn length(&mut self, span: &Span) -> usize {
        let longest = span.clamp(self.bulk.length.into());
        // Lists often have to be equally long.
        let length = match self.last_length.take().filter(|last| span.contains(last)) {
            Some(last) if self.rng.u8(..4) > 0 => last,
            _ if self.style != Style::Mixed => span.clamp(longest - u8::from(self.rng.u8(..4) == 0)),
            _ => self.between(&span.clamp(&longest / 2u8), &longest),
        };
        self.last_length = Some(length.clone());
        usize::try_from(length).unwrap_or(usize::MAX).min(MOST_ENTRIES)
    }

    fn number(&mut self, span: &Span) -> IBig {
        let (low, high) = self.ends(span);
        let near = IBig::from(self.rng.i8(-2..=2));
        let number = match (self.style, self.rng.u8(..10)) {
            (Style::Highest, _) => high.clone(),
            (Style::Lowest, _) => low.clone(),
            (Style::Mixed, 0) => &high + near,
            (Style::Mixed, 1) => IBig::from(self.rng.u8(..8)),
            (Style::Mixed, 2) => (IBig::ONE << self.rng.usize(..=self.bulk.bits)) + near,
            (Style::Mixed, 3) if !self.last_number.is_zero() => &self.last_number * self.rng.u8(1..=2) + near,
            _ => self.between(&low, &high),
        };
        self.last_number = number.clamp(low, high);
        self.last_number.clone()
    }

    fn list(&mut self, len: usize, entries: &Span) -> Vec<IBig> {
        let (low, high) = self.ends(entries);
        let mut list = match (self.style, self.rng.u8(..10)) {
            (Style::Highest, _) => return vec![high; len],
            (Style::Lowest, _) => return vec![low; len],
            (Style::Mixed, 0) => return self.runs(len, &low, &high),
            (Style::Mixed, 1) => (0..len).map(|_| if self.rng.bool() { &low } else { &high }.clone()).collect(),
            (Style::Mixed, 2) => (0..len).map(|_| self.number(entries)).collect(),
            (Style::Mixed, 3) => {
                let mut distinct: Vec<IBig> = (0..len).map(|place| entries.clamp(&low + place)).collect();
                self.rng.shuffle(&mut distinct);
                distinct
            }
            _ => self.evenly(len, &low, &high),
        };
        match self.rng.u8(..8) {
            0 => list.sort(),
            1 => {
                list.sort();
                list.reverse();
            }
            _ => {}
        }
        list
    }

    fn rows(&mut self, count: usize, lengths: &Span, entries: &Span) -> Vec<Vec<IBig>> {
        let first_node = entries.clamp(IBig::ZERO);
        let of_nodes = |nodes: &[usize]| nodes.iter().map(|node| &first_node + node).collect();
        let pattern = self.rng.u8(..4);
        if pattern == 0 && count > 0 {
            return self.neighbours(count).iter().map(|nodes| of_nodes(nodes)).collect();
        } else if pattern == 1 && lengths.contains(&IBig::from(2)) {
            return self.tree(count).iter().map(|nodes| of_nodes(nodes)).collect();
        }
        let width = self.length(lengths).min(MOST_ENTRIES / count.max(1));
        let shortest = if pattern == 2 { usize::try_from(&lengths.low).unwrap_or(width).min(width) } else { width };
        let mut rows = Vec::new();
        for _ in 0..count {
            let len = self.rng.usize(shortest..=width);
            rows.push(self.list(len, entries));
        }
        rows
    }
}
