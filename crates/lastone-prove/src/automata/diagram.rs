//! An automaton, as a report shows it.

use std::fmt;

use itertools::Itertools;
use lastone_base::phrase::{counted, listed};
use serde::Serialize;

use super::automaton::Automaton;

/// Text leaves out a longer table.
const MOST_ARROWS_SHOWN: usize = 160;
const ARROWS_IN_A_ROW: usize = 8;

/// An automaton that accepts exactly the positions that lose for the player to move.
///
/// Write the numbers in its numeration, with leading zeros up to one length. Start in state 0, and follow the arrow for
/// their first digits, then for their second, and so on. The position loses if that ends in an accepting state, and
/// wins if it ends in another or there is no arrow.
///
/// If it is `aligned_left`, the numbers have no leading zeros and start together. One that has ended gives the base itself
/// as its digit.
///
/// It displays as a line that says so, and then, unless it is large, as a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagram {
    /// The name of the numeration: `base 2`, `Zeckendorf`, `Pell`.
    pub numeration: String,
    /// Whether the numbers start together. Otherwise they end together.
    #[serde(skip)]
    pub aligned_left: bool,
    /// Its first place values. A number is written greedily, from the largest that fits.
    pub places: Vec<u64>,
    /// The names of the numbers.
    pub reads: Vec<String>,
    /// The states in which a losing position ends.
    pub accepting: Vec<usize>,
    /// For each state, the arrows that leave it.
    pub states: Vec<Vec<Arrow>>,
}

/// One step of a [`Diagram`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Arrow {
    /// One digit of each number.
    pub digits: Vec<u8>,
    /// The next state.
    pub to: usize,
}

impl Automaton {
    /// The number of a state in the diagram, which leaves out the dead one unless that is the start.
    pub(super) fn shown(&self, state: usize) -> Option<usize> {
        match self.dead_state() {
            Some(dead) if dead == state => None,
            Some(dead) if dead < state => Some(state - 1),
            _ => Some(state),
        }
    }

    pub fn diagram(&self) -> Diagram {
        let numeration = self.numeration();
        let letters = self.names().iter().map(|_| 0..numeration.radix() as u8).multi_cartesian_product().collect_vec();
        let arrows = |state| {
            let arrow =
                |digits: &Vec<u8>| Some(Arrow { to: self.shown(self.next(state, digits))?, digits: digits.clone() });
            letters.iter().filter_map(arrow).collect()
        };
        Diagram {
            numeration: numeration.to_string(),
            aligned_left: numeration.is_aligned_left(),
            places: numeration.small_places().iter().take(6).map(|(place, _)| *place as u64).collect(),
            reads: self.names().to_vec(),
            accepting: (0..self.states())
                .filter(|&state| self.accepts(state))
                .filter_map(|it| self.shown(it))
                .collect(),
            states: (0..self.states()).filter(|&state| state == 0 || self.shown(state).is_some()).map(arrows).collect(),
        }
    }
}

/// With `_` for the `blank`.
pub(super) fn spelled(digits: &[u8], blank: Option<u64>) -> String {
    let written =
        |&digit: &u8| if blank == Some(digit.into()) { Some('_') } else { char::from_digit(digit.into(), 36) };
    digits.iter().filter_map(written).collect()
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (states, names) = (counted(self.states.len() as u64, "state"), listed(&self.reads, "and"));
        let each = if self.reads.len() > 1 { "one digit of each" } else { "the digits" };
        write!(f, "{states}. Write {names} with the place values {}, …", self.places.iter().join(", "))?;
        let blank = self.places.get(1).copied().filter(|_| self.aligned_left);
        if self.aligned_left {
            f.write_str(" Align them at the left, with no leading 0, and fill up with _ on the right.")?;
        }
        write!(f, " From state 0 follow {each}, the highest first.")?;
        if self.states.iter().map(Vec::len).sum::<usize>() > MOST_ARROWS_SHOWN {
            return f.write_str(" The table is too large to show here, and the JSON has it.");
        }
        f.write_str(" To end at a * loses; to end elsewhere, or to find no arrow, wins.")?;
        let width = (self.states.len() - 1).to_string().len();
        for (state, arrows) in self.states.iter().enumerate() {
            let mark = if self.accepting.contains(&state) { '*' } else { ' ' };
            write!(f, "\n{state:width$}{mark}")?;
            for (index, Arrow { digits, to }) in arrows.iter().enumerate() {
                if index > 0 && index % ARROWS_IN_A_ROW == 0 {
                    write!(f, "\n{:width$} ", "")?;
                }
                let is_last = index + 1 == arrows.len() || (index + 1) % ARROWS_IN_A_ROW == 0;
                write!(f, "  {}→{to:<room$}", spelled(digits, blank), room = if is_last { 0 } else { width })?;
            }
        }
        Ok(())
    }
}
