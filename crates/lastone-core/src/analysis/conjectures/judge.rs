//! Decides the small positions that a conjecture about heaps is drawn from.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_lang::position::Heaps;
use lastone_lang::rules::HeapGame;
use lastone_prove::formulas::{Judge, Labels};

use crate::analysis::Analysis;
use crate::analysis::ranges::Ranged;
use crate::analysis::rows::RowCursor;

struct SmallStarts {
    game: HeapGame,
    labels: Labels,
    analysis: Analysis,
    /// The labels of the lone heaps from 0 on.
    lone: Vec<i32>,
    lease: Lease,
}

pub(super) fn judge(game: &HeapGame, labels: Labels, budget: &Budget) -> Judge {
    let analysis = Analysis::default();
    let mut starts = SmallStarts { game: game.clone(), labels, analysis, lone: Vec::new(), lease: budget.lease() };
    Box::new(move |heaps, meter| starts.label(heaps, meter))
}

impl SmallStarts {
    fn label(&mut self, heaps: Vec<UBig>, meter: &mut Meter) -> Result<i32> {
        if let [heap] = &heaps[..]
            && !self.game.rules().is_coupled()
        {
            while self.lone.len() as u64 <= clamped(heap) {
                self.add_lone_heaps(meter.budget())?;
            }
            return Ok(self.lone[clamped(heap) as usize]);
        }
        meter.spend(1 << 10)?;
        let wins = self.analysis.wins(Heaps::start(&self.game, heaps), meter.budget())?;
        Ok(i32::from(!wins))
    }

    /// Labels an eighth as many again.
    fn add_lone_heaps(&mut self, budget: &Budget) -> Result<()> {
        let from = self.lone.len() as u64;
        let wants_grundy = self.labels == Labels::Grundy;
        let game = Ranged::Heaps(self.game.clone());
        let mut cursor = RowCursor::new(&game, big(from), big(from + from / 8 + 7), wants_grundy)?;
        while let Some(rows) = cursor.next_rows(&mut self.analysis, budget)? {
            for (index, &loses) in rows.losing.iter().enumerate() {
                let label = match &rows.grundy {
                    Some(values) => clamped(&values[index].0) as i32,
                    None => i32::from(loses),
                };
                self.lease.push(&mut self.lone, label)?;
            }
        }
        Ok(())
    }
}
