//! Runs the [`Plan`] of a program: fills its table from the end of the game up, many positions at a time.
//!
//! | File | Job |
//! |---|---|
//! | `concrete` | puts in the givens and the start |
//! | `code` | translates the program, or declines it |
//! | `layout`, `store` | where a position lies, and the levels at hand |
//! | `fill` | goes through the levels, with checkpoints and threads |
//! | `run`, `lanes` | works out the positions of one run |
//!
//! A table also holds positions that play never reaches. So if anything fails in it, there is no table and no error.

mod code;
mod concrete;
mod fill;
mod lanes;
mod layout;
mod run;
mod store;
#[cfg(test)]
mod tests;

use code::{Code, word};
pub use concrete::Concrete;
use fill::{Checkpoints, Filler};
use lanes::Stop;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, Result};
use layout::{Bounds, Layout, MOST_VARIABLES};

use crate::expr::{Datum, Expr, Scope};
use crate::plan::{Grid, Known, Plan, Spread, moves_of_a_position};
use crate::program::Program;

/// The plan of more `move` statements than this takes too long to prove.
const MOST_STATEMENTS: usize = 64;
/// No table has a longer axis.
const LONGEST_AXIS: i64 = 1 << 40;
/// A table of at most so many cells is kept whole.
const SMALL: f64 = 1e6;
/// The lanes in which a move takes about one step.
const LANES_A_STEP: f64 = 8.0;
/// With shorter rows, a search is as quick.
const SHORTEST_ROWS: f64 = 8.0;

/// The table of a program, for play from one state.
pub struct Sweep {
    /// The program as the table sees it. It lists the moves of the states in the table, and adds no slice up.
    pub concrete: Concrete,
    pub spread: Spread,
    /// About how many steps it takes to fill.
    pub steps: u64,
    /// Whether it works out a position in less time than a search.
    pub outruns_a_search: bool,
    code: Code,
    layout: Layout,
    /// The level of the start.
    top: i64,
    checkpoints: Option<Checkpoints>,
    /// About the least memory that it takes.
    pub bytes: u64,
    filler: Option<Filler>,
    _lease: Lease,
}

fn in_words(state: &[Datum]) -> Option<Vec<i64>> {
    state.iter().map(|value| word(&value.items()[0])).collect()
}

fn player(is_second_player: bool) -> i64 {
    1 + i64::from(is_second_player)
}

/// The ends of the axes, which are numbers in a program that is concrete.
fn bounds_of(grid: &Grid, concrete: &Concrete, meter: &mut Meter) -> Option<Bounds> {
    let scope = Scope::of(concrete.givens.clone(), Vec::new());
    let mut end = |end: &Expr| word(&end.evaluate(&scope, meter).ok()?).filter(|end| end.abs() < LONGEST_AXIS);
    let mut bounds = vec![0..=0; grid.axes.len()];
    for axis in &grid.axes {
        bounds[axis.variable] = end(&axis.low)?..=end(&axis.high)?;
    }
    Some(bounds)
}

impl Sweep {
    /// Whether the state of `program` is a few numbers that are not `signed`, as a table needs.
    pub fn may_suit(program: &Program) -> bool {
        let is_of_numbers = program.variables.iter().all(|variable| !variable.name.is_list() && !variable.is_signed);
        let is_short =
            (1..=MOST_VARIABLES).contains(&program.variables.len()) && program.moves.len() <= MOST_STATEMENTS;
        is_of_numbers && is_short && !program.splits()
    }

    /// The table for play from `state`, with no cell filled yet, if the program has one.
    pub fn new(
        program: &Program,
        givens: &[Datum],
        state: &[Datum],
        is_second_player: bool,
        meter: &mut Meter,
    ) -> Result<Option<Self>> {
        let Some(start) = Self::may_suit(program).then(|| in_words(state)).flatten() else { return Ok(None) };
        let mut concrete = Concrete::new(program, givens, state, meter)?;
        let plan = Plan::of(&concrete.program, Known::default());
        let spread = plan.spread();
        let Some(grid) = plan.grid() else { return Ok(None) };
        let Some(bounds) = bounds_of(&grid, &concrete, meter) else { return Ok(None) };
        // From here on, only what holds in every cell is taken as known.
        let mut known = Known::default();
        for (variable, bounds) in concrete.program.variables.iter().zip(&bounds) {
            known.assume_at_most(&Expr::Number((*bounds.start()).into()), &Expr::Name(variable.name.clone()));
            known.assume_at_most(&Expr::Name(variable.name.clone()), &Expr::Number((*bounds.end()).into()));
        }
        let Some(levels) = Plan::from_anywhere(&concrete.program, known.clone()).levels() else { return Ok(None) };
        concrete.use_prefix_sums(&known, meter)?;
        let stepping = Plan::from_anywhere(&concrete.program, known.clone()).grid_over(grid.axes).running_best;
        let played = stepping.as_ref().unwrap_or(&concrete.program);
        let Some(code) = Code::new(&concrete, played, stepping.is_some(), &known) else { return Ok(None) };

        let longest = bounds.iter().map(|bounds| *bounds.end()).max().unwrap_or(0);
        let moves = moves_of_a_position(played, longest as f64);
        let layout = Layout::new(levels, bounds, &start, concrete.program.uses_player());
        let Some([top, ..]) = layout.place_of(&start, player(is_second_player)) else { return Ok(None) };
        let (rows, cells) = layout.size(top);
        let checkpoints =
            layout.depth.filter(|depth| cells > SMALL && 16 * depth < top).map(|depth| Checkpoints::new(depth, top));
        let kept = checkpoints.map_or(1.0, |it| it.depth as f64 / it.period as f64);
        let mut lease = meter.budget().lease();
        lease.grow(2 * concrete.givens[givens.len()..].iter().map(Datum::bytes).sum::<u64>())?;
        Ok(Some(Self {
            spread,
            steps: (moves * (2.0 * rows * run::STEPS_OF_A_MOVE as f64 + cells / LANES_A_STEP)) as u64,
            outruns_a_search: stepping.is_some() || cells >= SHORTEST_ROWS * rows,
            bytes: (kept * (rows * store::ROW_BYTES as f64 + 2.0 * cells) + 32.0 * top as f64) as u64,
            concrete,
            code,
            layout,
            top,
            checkpoints,
            filler: None,
            _lease: lease,
        }))
    }

    /// Fills the table, and returns whether that can be done. After the budget has run out, it goes on where it stopped.
    pub fn fill(&mut self, budget: &Budget) -> Result<bool> {
        match self.try_to_fill(budget) {
            Ok(()) => Ok(true),
            Err(Stop::Budget(error)) => Err(error),
            Err(Stop::Fault | Stop::TooNarrow) => Ok(false),
        }
    }

    fn try_to_fill(&mut self, budget: &Budget) -> Result<(), Stop> {
        let filler = match &mut self.filler {
            Some(filler) => filler,
            none => {
                // A table that cannot fit is refused before any of it is computed.
                budget.lease().grow(self.bytes)?;
                none.insert(Filler::new(&self.code, self.checkpoints, budget)?)
            }
        };
        filler.fill_to(self.top, &self.code, &self.layout, &mut budget.meter())
    }

    fn place_of(&self, state: &[Datum], is_second_player: bool) -> Option<[i64; 3]> {
        let place = self.layout.place_of(&in_words(state)?, player(is_second_player))?;
        let is_filled = self.filler.as_ref()?.store.height() > self.top;
        (is_filled && (0..=self.top).contains(&place[0])).then_some(place)
    }

    /// Whether the table is filled, and has this position.
    pub fn holds(&self, state: &[Datum], is_second_player: bool) -> bool {
        self.place_of(state, is_second_player).is_some()
    }

    /// The lead of the player to move in a position that the table [holds](Self::holds). Without `gain`, it is 1 for a
    /// win, -1 for a loss and 0 for a tie.
    ///
    /// `origin` is the same position, or one with a move to it. What is recomputed serves all of its moves.
    pub fn worth(&mut self, position: (&[Datum], bool), origin: (&[Datum], bool), meter: &mut Meter) -> Result<i64> {
        let missing = || Error::undecided("undecided: the position is not in the table");
        let [level, row, column] = self.place_of(position.0, position.1).ok_or_else(missing)?;
        let [origin_level, ..] = self.place_of(origin.0, origin.1).ok_or_else(missing)?;
        let filler = self.filler.as_mut().ok_or_else(missing)?;
        if filler.store.get(level, row, column).is_none() {
            let bounds = self.layout.bounds_from(&in_words(origin.0).ok_or_else(missing)?);
            if let Err(Stop::Budget(error)) = filler.restore(origin_level, &bounds, &self.code, &self.layout, meter) {
                return Err(error);
            }
        }
        filler.store.get(level, row, column).ok_or_else(missing)
    }
}
