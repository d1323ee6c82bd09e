//! Outcomes of one heap under rules with memory or two sides: a table over the heap and the whole state of the turn.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::natural::{big, clamped};
use lastone_lang::expr::Var;
use lastone_lang::rules::menu::Menu;
use lastone_lang::rules::{Rules, Turn};

/// The shape of a table for two sides and no memory.
const MEMORYLESS: [u64; 3] = [2, 1, 1];

type Runs = Vec<(u64, u64)>;

/// A turn after the opening. What the rules do not look at is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct TurnState {
    side: u64,
    last: u64,
    most: u64,
}

pub struct TurnTable {
    rules: Rules,
    /// No move takes more than this.
    largest: u64,
    /// Whether `largest` holds for every heap, and not just those up to it.
    is_bounded: bool,
    /// How many values `side`, `last` and `most` take.
    shape: [u64; 3],
    /// Each state with its place in a row, and its amounts where they do not depend on the heap.
    states: Vec<(usize, TurnState, Option<Runs>)>,
    row_words: usize,
    /// One row a heap, with a bit for each state that loses.
    rows: Vec<u64>,
    /// The losing heaps of each side, kept where the rules have no memory.
    losers: [Vec<u64>; 2],
    lease: Lease,
}

/// The winning takes from one heap, as far as they were looked for. States that differ only in `last` share them.
#[derive(Default)]
struct Scan {
    of: TurnState,
    to: u64,
    wins: Vec<u64>,
}

impl TurnTable {
    /// A table for heaps up to `heap`, in a game that goes on from `start`. No move may split or couple heaps.
    pub fn new(rules: &Rules, start: &Turn, heap: &UBig, budget: &Budget) -> Result<Self> {
        let (meter, mut lease) = (&mut budget.meter(), budget.lease());
        let uses = [rules.second.is_some(), rules.uses(Var::Last), rules.uses(Var::Most)];
        let ignores_heap = !rules.second.iter().chain([&rules.main]).any(|moves| moves.uses(Var::Heap));
        let listed = rules.all_moves().try_fold(0, |bound, moves| Some(clamped(&moves.amounts.bound()?).max(bound)));
        // Some amounts are listed even for a smaller heap, so that a small game is solved once and for all. With both
        // `last` and `most` the states grow as the square of that, so there it is no more than the lists need.
        let has_pairs = uses[1] && uses[2];
        let least_cap = if has_pairs || rules.uses(Var::Heap) { listed.unwrap_or(0).clamp(15, 255) + 1 } else { 256 };
        let cap = clamped(heap).clamp(least_cap, 1 << 40);
        let mut largest = listed.unwrap_or(u64::MAX).min(cap);
        if !rules.uses(Var::Heap) && listed.is_none() && (uses[1] || uses[2]) {
            largest = top(&amounts_at(rules, start, cap, meter)?);
        }
        largest = largest.max(if uses[2] { clamped(&start.most) } else { 0 }).max(2);
        let too_many = || Error::undecided("undecided: the rules have too many states for a table");
        // Most states below a `most` that is larger than the heap could never come up.
        if uses[2] && clamped(&start.most) > cap {
            return Err(too_many());
        }
        let mut states = Vec::new();
        let mut level = 0;
        while level < if uses[1] || uses[2] { largest } else { 1 } {
            level += 1;
            if (uses[1] || uses[2]) && largest > if has_pairs { 1 << 9 } else { 1 << 20 } {
                return Err(too_many());
            }
            let lasts = if has_pairs { 1..=level } else { level..=level };
            for (side, last) in itertools::iproduct!(0..=u64::from(uses[0]), lasts) {
                let state = TurnState { side, last: last * u64::from(uses[1]), most: level * u64::from(uses[2]) };
                let runs = ignores_heap.then(|| amounts_at(rules, &state.turn(), cap, meter)).transpose()?;
                largest = largest.max(runs.as_ref().map_or(0, top));
                lease.grow(runs.as_ref().map_or(0, |runs| 32 + 16 * runs.capacity() as u64))?;
                lease.push(&mut states, (0, state, runs))?;
            }
        }
        let shape = [1 + u64::from(uses[0]), if uses[1] { largest } else { 1 }, if uses[2] { largest } else { 1 }];
        let is_bounded = !rules.uses(Var::Heap) && largest < cap && ends_below(rules, start, &states, cap, meter)?;
        let (row_words, losers) = (shape.iter().product::<u64>().div_ceil(64) as usize, Default::default());
        let mut table = Self {
            rules: rules.clone(),
            largest,
            is_bounded,
            shape,
            states: Vec::new(),
            row_words,
            rows: Vec::new(),
            losers,
            lease,
        };
        states.iter_mut().for_each(|(place, state, _)| *place = table.place(*state));
        states.sort_by_key(|(_, state, _)| (state.most, state.side));
        table.states = states;
        Ok(table)
    }

    /// How far below a heap the moves reach, if that is the same for all heaps. Then each row follows from those rows.
    pub fn window(&self) -> Option<u64> {
        self.is_bounded.then_some(self.largest)
    }

    pub fn end(&self) -> u64 {
        (self.rows.len() / self.row_words) as u64
    }

    pub fn row(&self, heap: u64) -> &[u64] {
        &self.rows[heap as usize * self.row_words..][..self.row_words]
    }

    pub fn reserve_to(&mut self, end: u64) -> Result<()> {
        self.lease.reserve(&mut self.rows, usize::try_from(end).unwrap_or(usize::MAX).saturating_mul(self.row_words))
    }

    pub fn extend(&mut self, end: u64, budget: &Budget) -> Result<()> {
        let (meter, mut scan, mut row) = (&mut budget.meter(), Scan::default(), Vec::new());
        for heap in self.end()..end {
            row.clear();
            row.resize(self.row_words, 0u64);
            scan.restart(TurnState::default());
            for (place, state, runs) in &self.states {
                let loses = match runs {
                    Some(runs) => self.judge(heap, *state, runs, &mut scan),
                    None => self.judge(heap, *state, &amounts_at(&self.rules, &state.turn(), heap, meter)?, &mut scan),
                };
                row[place / 64] |= u64::from(loses) << (place % 64);
                meter.advance(4 + runs.as_ref().map_or(0, Vec::len) as u64 + scan.to / 16, "heaps", heap, Some(end))?;
            }
            self.reserve_to(heap + 1)?;
            for side in (0..2).filter(|side| self.shape == MEMORYLESS && row[0] >> side & 1 == 1) {
                self.lease.push(&mut self.losers[side], heap)?;
            }
            self.rows.extend(&row);
        }
        Ok(())
    }

    /// Whether the rows have a bit for `turn`.
    pub fn has_state(&self, turn: &Turn) -> bool {
        let (TurnState { last, most, .. }, [_, lasts, mosts]) = (TurnState::of(turn), self.shape);
        let is_listed = |value: u64, values: u64| values == 1 || (1..=values).contains(&value);
        !(turn.is_opening && self.rules.opening.is_some()) && is_listed(last, lasts) && is_listed(most, mosts)
    }

    /// Whether `heap`, which the table has reached, loses at `turn`: the start, or a turn that has a state.
    pub fn loses(&self, heap: u64, turn: &Turn, meter: &mut Meter) -> Result<bool> {
        let state = TurnState::of(turn);
        if self.has_state(turn) {
            return Ok(self.is_lost(heap, state));
        }
        let mut scan = Scan::default();
        scan.restart(state);
        Ok(self.judge(heap, state, &amounts_at(&self.rules, turn, heap, meter)?, &mut scan))
    }

    #[inline]
    fn place(&self, state: TurnState) -> usize {
        let [sides, lasts, mosts] = self.shape;
        let index = |value: u64, values: u64| if values == 1 { 0 } else { value - 1 };
        ((index(state.most, mosts) * lasts + index(state.last, lasts)) * sides + (state.side & (sides - 1))) as usize
    }

    #[inline]
    fn is_lost(&self, heap: u64, state: TurnState) -> bool {
        let place = self.place(state);
        self.rows[heap as usize * self.row_words + place / 64] >> (place % 64) & 1 == 1
    }

    /// Whether `heap` loses in `state`, whose amounts are `runs`.
    #[inline]
    fn judge(&self, heap: u64, state: TurnState, runs: &[(u64, u64)], scan: &mut Scan) -> bool {
        let wins = |take: u64| {
            self.is_lost(heap - take, TurnState { side: 1 - state.side, last: take, most: take.max(state.most) })
        };
        let mut usable = runs
            .iter()
            .take_while(|(first, _)| *first <= heap)
            .map(|&(first, last)| (first, last.min(heap)))
            .peekable();
        if usable.peek().is_none() {
            return !self.rules.misere;
        }
        !usable.any(|(first, last)| {
            if last - first < 4 {
                return (first..=last).any(wins);
            }
            if self.shape == MEMORYLESS {
                return any_within(&self.losers[1 - state.side as usize], heap - last, heap - first);
            }
            if (scan.of.side, scan.of.most) != (state.side, state.most) {
                scan.restart(state);
            }
            while scan.to < last && scan.wins.last().is_none_or(|&win| win < first) {
                scan.to += 1;
                scan.wins.extend(wins(scan.to).then_some(scan.to));
            }
            any_within(&scan.wins, first, last)
        })
    }
}

impl TurnState {
    fn of(turn: &Turn) -> Self {
        Self { side: turn.is_second_player.into(), last: clamped(&turn.last), most: clamped(&turn.most) }
    }

    fn turn(self) -> Turn {
        Turn { is_opening: false, is_second_player: self.side == 1, last: big(self.last), most: big(self.most) }
    }
}

impl Scan {
    fn restart(&mut self, of: TurnState) {
        (self.of, self.to) = (of, 0);
        self.wins.clear();
    }
}

fn any_within(sorted: &[u64], low: u64, high: u64) -> bool {
    sorted.get(sorted.partition_point(|&item| item < low)).is_some_and(|&item| item <= high)
}

fn top(runs: &Runs) -> u64 {
    runs.last().map_or(0, |&(_, last)| last)
}

fn amounts_at(rules: &Rules, turn: &Turn, heap: u64, meter: &mut Meter) -> Result<Runs> {
    let (mut runs, mut lease) = (Vec::new(), meter.budget().lease());
    let mut menu = Menu::at(&rules.moves(turn).amounts, &big(heap), turn, meter)?;
    menu.for_each_run(meter, |first, last| lease.push(&mut runs, (first, last)))?;
    Ok(runs)
}

/// Whether the formulas give no amount past `cap`, at the start or in any of the `states`.
fn ends_below(
    rules: &Rules,
    start: &Turn,
    states: &[(usize, TurnState, Option<Runs>)],
    cap: u64,
    meter: &mut Meter,
) -> Result<bool> {
    for turn in states.iter().map(|(_, state, _)| state.turn()).chain([start.clone()]) {
        let menu = Menu::at(&rules.moves(&turn).amounts, &big(cap), &turn, meter)?;
        if menu.bound().is_none_or(|bound| bound >= big(cap)) {
            return Ok(false);
        }
    }
    Ok(true)
}
