//! The levels that are at hand, and the given lists, all in one width.

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;
use lastone_kernels::cells::{Cells, Slice, Width};

use super::lanes::{Source, Stop};
use super::layout::{Bounds, Layout, len};

/// About the memory of a row without its cells.
pub(super) const ROW_BYTES: u64 = 96;

pub(super) struct Store {
    pub width: Width,
    lists: Vec<(Cells, u64)>,
    /// From level 0 up. One that is not at hand has no rows.
    levels: Vec<Level>,
    /// No cell is further from 0.
    bound: u64,
    lease: Lease,
}

#[derive(Default)]
pub(super) struct Level {
    pub first_row: i64,
    /// The first column of each, and its cells.
    pub rows: Vec<(i64, Cells)>,
}

impl Level {
    fn cells(&self) -> u64 {
        self.rows.iter().map(|(_, cells)| cells.all().len() as u64).sum()
    }
}

fn magnitude(list: &[i64]) -> u64 {
    list.iter().map(|item| item.unsigned_abs()).max().unwrap_or(0)
}

impl Store {
    /// In the narrowest width that holds the `lists`.
    pub(super) fn new(lists: &[Vec<i64>], budget: &Budget) -> Result<Self, Stop> {
        let holds_all = |width: &Width| lists.iter().all(|list| width.holds(magnitude(list)));
        let width = Width::ALL.into_iter().find(holds_all).ok_or(Stop::Fault)?;
        let mut lease = budget.lease();
        lease.grow(lists.iter().map(|list| size_of_val(&list[..]) as u64).sum())?;
        let lists = lists.iter().map(|list| (Cells::copied(Slice::Bits64(list), width), magnitude(list))).collect();
        Ok(Self { width, lists, levels: Vec::new(), bound: 0, lease })
    }

    /// How many levels have been filled.
    pub(super) fn height(&self) -> i64 {
        self.levels.len() as i64
    }

    pub(super) fn list(&self, index: usize) -> Source<'_> {
        let (items, bound) = &self.lists[index];
        Source { items: items.all(), first: 0, bound: *bound }
    }

    #[inline]
    pub(super) fn row(&self, level: i64, row: i64) -> Option<Source<'_>> {
        let level = self.levels.get(usize::try_from(level).ok()?)?;
        let (first, cells) = level.rows.get(usize::try_from(row.checked_sub(level.first_row)?).ok()?)?;
        Some(Source { items: cells.all(), first: *first, bound: self.bound })
    }

    #[inline]
    pub(super) fn get(&self, level: i64, row: i64, column: i64) -> Option<i64> {
        let Source { items, first, .. } = self.row(level, row)?;
        let place = usize::try_from(column.checked_sub(first)?).ok()?;
        (place < items.len()).then(|| items.get(place))
    }

    /// Blank cells for the positions of `level` within `bounds`, which `lease` pays for.
    pub(super) fn blank(&self, layout: &Layout, bounds: &Bounds, level: i64, lease: &mut Lease) -> Result<Level> {
        let (sum, _) = layout.meaning_of(level);
        let rows = layout.rows(bounds, sum);
        lease.grow(len(&rows) * ROW_BYTES)?;
        let mut blank = Level { first_row: *rows.start(), rows: Vec::with_capacity(len(&rows) as usize) };
        for row in rows {
            let columns = layout.columns(bounds, sum, row);
            lease.grow(len(&columns) * self.width.bytes())?;
            blank.rows.push((*columns.start(), Cells::blank(self.width, len(&columns) as usize)));
        }
        Ok(blank)
    }

    /// `level` is the next one, or one that is not at hand. No cell of it is further from 0 than `bound`.
    pub(super) fn insert(&mut self, level: i64, filled: Level, bound: u64, lease: Lease) -> Result<()> {
        if level == self.height() {
            self.lease.push(&mut self.levels, Level::default())?;
        }
        self.levels[level as usize] = filled;
        self.bound = self.bound.max(bound);
        self.lease.take_over(lease);
        Ok(())
    }

    pub(super) fn forget(&mut self, level: i64) {
        let old = std::mem::take(&mut self.levels[level as usize]);
        self.lease.release(old.rows.len() as u64 * ROW_BYTES + old.cells() * self.width.bytes());
    }

    pub(super) fn widen(&mut self) -> Result<(), Stop> {
        let wider = self.width.wider().ok_or(Stop::Fault)?;
        self.lease.grow(self.levels.iter().map(Level::cells).sum::<u64>() * (wider.bytes() - self.width.bytes()))?;
        let rows = self.levels.iter_mut().flat_map(|level| &mut level.rows).map(|(_, cells)| cells);
        for cells in rows.chain(self.lists.iter_mut().map(|(cells, _)| cells)) {
            *cells = Cells::copied(cells.all(), wider);
        }
        self.width = wider;
        Ok(())
    }
}
