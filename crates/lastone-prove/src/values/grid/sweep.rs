//! Finds the losing positions in rising order, leaping over those that are marked as won.

use dashu_int::{IBig, UBig};
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::natural::clamped;
use lastone_lang::expr::{Expr, Op, Var};
use lastone_lang::rules::vectors::Vector;

use super::jumps::Jumps;
use super::line::GridLines;
use super::{Frame, is_within};

/// One pass over the positions up to a corner. It keeps only the marks for the rows ahead.
pub struct Sweep {
    frame: Frame,
    misere: bool,
    /// Whether a move takes any amount from the heap that rows run along, so that a row has one losing cell at most.
    has_rook: bool,
    /// Each with the bit at which the current row starts.
    lines: Vec<(GridLines, u64)>,
    jumps: Jumps,
    _lease: Lease,
}

impl Sweep {
    /// Undecided where a vector adds to a heap, or the marks do not fit in memory.
    pub fn new(vectors: &[Vector], misere: bool, corner: &[UBig], budget: &Budget) -> Result<Self> {
        let frame = Frame::new(corner).ok_or_else(|| Error::undecided("undecided: too many positions for a table"))?;
        let (mut lines, mut others, mut has_rook, mut lease) = (Vec::new(), Vec::new(), false, budget.lease());
        for vector in vectors {
            match direction(vector) {
                Some(direction) if !frame.holds(&direction) => {}
                Some(direction) if frame.row(&direction) > 0 => {
                    lines.push((GridLines::new(direction, &frame, &mut lease)?, 0));
                }
                Some(direction) if direction[frame.along] == 1 => has_rook = true,
                _ => others.push(vector),
            }
        }
        let jumps = Jumps::new(&others, &frame, &mut lease, &mut budget.meter())?;
        Ok(Self { frame, misere, has_rook, lines, jumps, _lease: lease })
    }

    pub(super) fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Calls `visit` with each losing position whose heaps total at most `most`.
    pub fn for_each_loser(
        mut self,
        most: u64,
        budget: &Budget,
        mut visit: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        let (meter, frame) = (&mut budget.meter(), self.frame.clone());
        let (mut heaps, rows) = (vec![0; frame.corner.len()], frame.row(&frame.corner) + 1);
        // The total of the heaps that tell the rows apart.
        let mut across = 0;
        'rows: loop {
            let row = frame.row(&heaps);
            meter.advance(4 + 4 * self.lines.len() as u64, "rows", row, Some(rows))?;
            self.lines.iter_mut().for_each(|(lines, start)| *start = lines.start_of_row(&frame, &heaps));
            let (start, last, mut from) = (self.jumps.start_of_row(row), (frame.width() - 1).min(most - across), 0);
            while let Some(cell) = self.next_unmarked(start, from, last, meter)? {
                meter.spend(8 + self.jumps.work_of_marking())?;
                (heaps[frame.along], from) = (cell, cell + 1);
                if self.misere && !self.has_a_move(&heaps) {
                    continue;
                }
                visit(&heaps)?;
                self.lines.iter_mut().for_each(|(lines, start)| lines.mark(*start + cell));
                self.jumps.mark(&frame, start, &heaps, most);
                if self.has_rook {
                    break;
                }
            }
            meter.spend(self.jumps.clear_row(start))?;
            for heap in frame.across() {
                if heaps[heap] < frame.corner[heap] && across < most {
                    heaps[heap] += 1;
                    across += 1;
                    continue 'rows;
                }
                across -= std::mem::take(&mut heaps[heap]);
            }
            return Ok(());
        }
    }

    /// The first cell of the current row in `from..=last` that nothing has marked. Its jumps' marks begin at `start`.
    #[inline]
    fn next_unmarked(&self, start: u64, mut from: u64, last: u64, meter: &mut Meter) -> Result<Option<u64>> {
        while from <= last {
            meter.spend(1 + self.lines.len() as u64)?;
            let (mut won, before) = (0, from);
            for (lines, start) in &self.lines {
                let marks = lines.marks_from(start + from);
                won |= marks;
                if marks == u64::MAX {
                    from = lines.next_unmarked(start + from) - start;
                    if from > last {
                        return Ok(None);
                    }
                }
            }
            if from == before {
                let skipped = (won | self.jumps.marks_from(start + from)).trailing_ones();
                from += u64::from(skipped);
                if skipped < 64 {
                    break;
                }
            }
        }
        Ok((from <= last).then_some(from))
    }

    fn has_a_move(&self, heaps: &[u64]) -> bool {
        (self.has_rook && heaps[self.frame.along] > 0)
            || self.lines.iter().any(|(lines, _)| is_within(&lines.direction, heaps))
            || self.jumps.any_is_legal(heaps)
    }
}

/// What `vector` takes for `k = 1`, if it takes `k` times that for every `k`.
fn direction(vector: &Vector) -> Option<Vec<u64>> {
    let factor = |part: &Expr| match part.constant() {
        Some(constant) => (*constant == IBig::ZERO).then_some(0),
        None => part.factor_of(Op::Mul, Var::Amount).as_ref().map(clamped),
    };
    vector.parts.iter().map(factor).collect::<Option<_>>().filter(|_| vector.condition.is_none())
}
