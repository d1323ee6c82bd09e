//! Any number of points in fixed memory: counted in cells, and also kept one by one while they are few.

/// More points than this would run into each other as dots.
const MOST_DOTS: usize = 2500;
/// A cell spans at most this many numbers before it has doubled.
const WIDEST_FIRST_CELL: u64 = 16;

pub struct Cloud {
    /// The largest x and y that the axes must reach.
    pub reach: (u64, u64),
    /// How many whole numbers a cell spans in x and in y.
    pub cell: (u64, u64),
    side: usize,
    /// `side` rows of `side` cells, from y = 0 up.
    counts: Vec<u64>,
    dots: Option<Vec<(u64, u64)>>,
}

impl Cloud {
    /// An empty cloud of at most `side` cells each way, which suit points up to `right` and `top`.
    ///
    /// The cells start small and double as the points need, so that a cloud which stops short is just as fine.
    pub fn new(right: u64, top: u64, side: usize) -> Self {
        let cell = (first_cell(right, side), first_cell(top, side));
        Self { reach: (0, 0), cell, side, counts: vec![0; side * side], dots: Some(Vec::new()) }
    }

    /// Makes the axes reach this point.
    pub fn extend_to(&mut self, x: u64, y: u64) {
        while x / self.cell.0 >= self.side as u64 {
            self.merge_columns();
        }
        while y / self.cell.1 >= self.side as u64 {
            self.merge_rows();
        }
        self.reach = (self.reach.0.max(x), self.reach.1.max(y));
    }

    pub fn add(&mut self, x: u64, y: u64) {
        self.extend_to(x, y);
        self.counts[(y / self.cell.1) as usize * self.side + (x / self.cell.0) as usize] += 1;
        match &mut self.dots {
            Some(dots) if dots.len() < MOST_DOTS => dots.push((x, y)),
            dots => *dots = None,
        }
    }

    pub fn len(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The points themselves, if they are few.
    pub fn dots(&self) -> Option<&[(u64, u64)]> {
        self.dots.as_deref()
    }

    /// How many columns and rows of cells the axes reach.
    pub fn size(&self) -> (usize, usize) {
        ((self.reach.0 / self.cell.0) as usize + 1, (self.reach.1 / self.cell.1) as usize + 1)
    }

    /// The counts of those cells, row by row from the top.
    pub fn counts(&self) -> impl Iterator<Item = u64> {
        let (columns, rows) = self.size();
        self.counts.chunks(self.side).take(rows).rev().flat_map(move |row| row[..columns].iter().copied())
    }

    /// Makes cells twice as wide.
    fn merge_columns(&mut self) {
        for row in self.counts.chunks_mut(self.side) {
            for column in 1..row.len() {
                row[column / 2] += std::mem::take(&mut row[column]);
            }
        }
        self.cell.0 *= 2;
    }

    /// Makes cells twice as tall.
    fn merge_rows(&mut self) {
        for index in self.side..self.counts.len() {
            let count = std::mem::take(&mut self.counts[index]);
            self.counts[index / self.side / 2 * self.side + index % self.side] += count;
        }
        self.cell.1 *= 2;
    }
}

/// A small span that doubles to just what `side` cells need to reach `last`.
fn first_cell(last: u64, side: usize) -> u64 {
    let mut span = last / side as u64 + 1;
    while span > WIDEST_FIRST_CELL {
        span = span.div_ceil(2);
    }
    span
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_count_their_points_however_late_the_top_grows() {
        let points: Vec<(u64, u64)> = (0..=9999).map(|x| (x, x * x % 1009 * x / 3000)).collect();
        let mut cloud = Cloud::new(9999, 0, 37);
        points.iter().for_each(|&(x, y)| cloud.add(x, y));

        let (columns, rows) = cloud.size();
        let mut expected = vec![0; columns * rows];
        for (x, y) in points {
            expected[(rows - 1 - (y / cloud.cell.1) as usize) * columns + (x / cloud.cell.0) as usize] += 1;
        }
        assert_eq!(cloud.counts().collect::<Vec<_>>(), expected);
        assert!(cloud.cell.1 > 1 && cloud.dots().is_none());
    }

    #[test]
    fn a_cloud_that_stops_short_has_cells_for_what_it_reached() {
        let mut cloud = Cloud::new(1_000_000_000, 0, 360);
        (0..=44_864).for_each(|x| cloud.add(x, x % 7));
        let (columns, _) = cloud.size();
        assert_eq!((cloud.reach.0, cloud.len()), (44_864, 44_865));
        assert!((180..=360).contains(&columns), "{columns}");
    }
}
