//! The moves that take any multiple of one direction. Once a position loses, all further ones on its line win.

use lastone_base::budget::Lease;
use lastone_base::error::Result;

use super::{Frame, bits_from, zero_bits};

/// A bit for each line in one direction, set once the line has a losing position.
///
/// Going back along the direction from a row leads to a row at the edge of the box. The lines through each such row
/// form a track of consecutive bits, so the cells of any row have consecutive bits too.
pub(super) struct GridLines {
    pub direction: Vec<u64>,
    /// For each heap, the first track of the rows at its edge.
    first_tracks: Vec<u64>,
    track_len: u64,
    /// The most steps back from any row.
    most_steps: u64,
    /// The bits, and then levels with a bit for each full word of the level before.
    levels: [Vec<u64>; 4],
}

impl GridLines {
    /// The `direction` lies in the frame, and leads from each row to another.
    pub(super) fn new(direction: Vec<u64>, frame: &Frame, lease: &mut Lease) -> Result<Self> {
        let (mut first_tracks, mut tracks) = (vec![0; direction.len()], 0u64);
        for edge in frame.across() {
            first_tracks[edge] = tracks;
            let sizes = frame.across().map(|heap| if heap == edge { direction[heap] } else { frame.corner[heap] + 1 });
            tracks = tracks.saturating_add(sizes.product());
        }
        let (most_steps, _) = steps_back(&direction, frame, &frame.corner);
        let track_len = frame.width() + most_steps * direction[frame.along];
        let (mut levels, mut bits): ([Vec<u64>; 4], _) = (Default::default(), tracks.saturating_mul(track_len));
        for level in &mut levels {
            *level = zero_bits(bits, lease)?;
            bits = level.len() as u64;
        }
        Ok(Self { direction, first_tracks, track_len, most_steps, levels })
    }

    /// The bit of the first cell in the row of `heaps`.
    #[inline]
    pub(super) fn start_of_row(&self, frame: &Frame, heaps: &[u64]) -> u64 {
        let (steps, edge) = steps_back(&self.direction, frame, heaps);
        let track = frame.across().rev().fold(0, |track, heap| {
            let sizes = if heap == edge { self.direction[heap] } else { frame.corner[heap] + 1 };
            track * sizes + heaps[heap] - steps * self.direction[heap]
        });
        (self.first_tracks[edge] + track) * self.track_len + (self.most_steps - steps) * self.direction[frame.along]
    }

    #[inline]
    pub(super) fn marks_from(&self, bit: u64) -> u64 {
        bits_from(&self.levels[0], bit)
    }

    #[inline]
    pub(super) fn mark(&mut self, mut bit: u64) {
        for level in &mut self.levels {
            let word = &mut level[(bit / 64) as usize];
            *word |= 1 << (bit % 64);
            if *word != u64::MAX {
                return;
            }
            bit /= 64;
        }
    }

    /// The first bit without a mark, at or after `bit`.
    #[inline]
    pub(super) fn next_unmarked(&self, bit: u64) -> u64 {
        next_clear(&self.levels, bit)
    }
}

/// How often `direction` can be taken before the row of `heaps` meets an edge, and the heap of that edge.
#[inline]
fn steps_back(direction: &[u64], frame: &Frame, heaps: &[u64]) -> (u64, usize) {
    let steps = frame.across().filter_map(|heap| Some((heaps[heap].checked_div(direction[heap])?, heap)));
    steps.min().expect("the direction leads to another row")
}

/// The last word of each level is never full, so the search ends.
fn next_clear(levels: &[Vec<u64>], from: u64) -> u64 {
    let [words, higher @ ..] = levels else { return from };
    let clear = !words[(from / 64) as usize] >> (from % 64);
    if clear != 0 {
        return from + u64::from(clear.trailing_zeros());
    }
    let mut word = next_clear(higher, from / 64 + 1) as usize;
    while words[word] == u64::MAX {
        word += 1;
    }
    word as u64 * 64 + u64::from(words[word].trailing_ones())
}
