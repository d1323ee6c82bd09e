//! Which turns can come up in a row of coins, and where their moves lead. It never looks at the values.

use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::HashMap;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_lang::expr::Var;
use lastone_lang::rules::menu::Menu;
use lastone_lang::rules::{Moves, Rules, Turn};

/// The number of the turn that play starts with, which comes up only with the whole row.
pub(super) const OPENING: usize = 0;

/// A [`Turn`], with 0 or false for all that the rules do not ask about.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Recall {
    is_second_player: bool,
    last: usize,
    most: usize,
}

/// The turns that come up, by their numbers.
pub(super) struct Turns {
    has_sides: bool,
    uses_last: bool,
    uses_most: bool,
    recalls: Vec<Recall>,
    numbers: HashMap<Recall, usize>,
}

impl Turns {
    fn starting_with(start: &Turn, rules: &Rules) -> Self {
        let has_sides = rules.second.is_some();
        let uses_last = rules.uses(Var::Last);
        let uses_most = rules.uses(Var::Most);
        let recall = Recall {
            is_second_player: has_sides && start.is_second_player,
            last: if uses_last { clamped(&start.last) as usize } else { 0 },
            most: if uses_most { clamped(&start.most) as usize } else { 0 },
        };
        Self { has_sides, uses_last, uses_most, recalls: vec![recall], numbers: HashMap::default() }
    }

    pub(super) fn after(&self, turn: usize, take: usize) -> usize {
        self.numbers[&self.recall_after(self.recalls[turn], take)]
    }

    fn recall_after(&self, recall: Recall, take: usize) -> Recall {
        Recall {
            is_second_player: self.has_sides && !recall.is_second_player,
            last: if self.uses_last { take } else { 0 },
            most: if self.uses_most { take.max(recall.most) } else { 0 },
        }
    }
}

struct KnownLeads {
    /// The most coins with which the turn comes up. The tables hold it for every row up to that.
    longest: usize,
    /// Its moves with that many coins, if the rules do not use `n`.
    spans: Vec<Span>,
}

/// The takes from `first` to `last`, which are all legal.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: usize,
    pub last: usize,
    pub leads: LeadTable,
}

#[derive(Clone, Copy)]
pub(super) enum LeadTable {
    /// Every take leads to this turn.
    To(usize),
    /// Each take leads to its own turn, whatever came before: see [`ScorePlan::fresh`].
    Fresh { side: usize },
}

pub(super) struct ScorePlan<'a> {
    rules: &'a Rules,
    coins: usize,
    is_opening: bool,
    uses_heap: bool,
    menus: Vec<(&'a Moves, Menu<'a>)>,
    turns: Vec<KnownLeads>,
    memory: Turns,
    fresh: [Vec<(usize, usize)>; 2],
    runs: Vec<(usize, usize)>,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a> ScorePlan<'a> {
    pub(super) fn new(rules: &'a Rules, coins: usize, start: &Turn, budget: &'a Budget) -> Result<Self> {
        let later_moves = || [&rules.main].into_iter().chain(&rules.second);
        let mut plan = Self {
            rules,
            coins,
            is_opening: start.is_opening,
            uses_heap: later_moves().any(|moves| moves.uses(Var::Heap) || moves.plain_takes().is_none()),
            menus: rules.all_moves().map(|moves| (moves, Menu::new(&moves.amounts))).collect(),
            turns: vec![KnownLeads { longest: coins, spans: Vec::new() }],
            memory: Turns::starting_with(start, rules),
            fresh: Default::default(),
            runs: Vec::new(),
            meter: budget.meter(),
            lease: budget.lease(),
        };
        plan.explore()?;
        Ok(plan)
    }

    pub(super) fn coins(&self) -> usize {
        self.coins
    }

    pub(super) fn turn_count(&self) -> usize {
        self.turns.len()
    }

    pub(super) fn has_opening_move(&mut self) -> Result<bool> {
        let mut spans = Vec::new();
        self.spans(OPENING, self.coins, &mut spans).map(|()| !spans.is_empty())
    }

    /// Whether the tables hold `turn` for rows of `len` coins.
    #[inline]
    pub(super) fn holds(&self, turn: usize, len: usize) -> bool {
        if turn == OPENING { len == self.coins } else { len <= self.turns[turn].longest }
    }

    /// The takes that alone decide the next turn, which belongs to `side`, in rising order and each with that turn.
    pub(super) fn fresh(&self, side: usize) -> &[(usize, usize)] {
        &self.fresh[side]
    }

    /// Where the takes of `span` stand in [`fresh`](Self::fresh).
    #[inline]
    pub(super) fn places(&self, side: usize, span: Span) -> Range<usize> {
        let start = self.fresh[side].partition_point(|&(take, _)| take < span.first);
        start..start + (span.last - span.first + 1)
    }

    pub(super) fn into_turns(self) -> Turns {
        self.memory
    }

    /// A take that no move exceeds.
    pub(super) fn largest_take(&self) -> usize {
        let bound = |moves: &Moves| moves.plain_takes().and_then(|amounts| amounts.bound());
        self.largest_of(self.rules.all_moves().map(bound))
    }

    /// After the opening, a span that ends past this take starts at or before it, and ends with the whole row.
    pub(super) fn reach(&self) -> usize {
        let reach = |moves: &Moves| {
            let amounts = moves.plain_takes()?;
            amounts.bound().or_else(|| Some(amounts.constants().filter(|_| !self.rules.has_memory())?.settles_at()))
        };
        self.largest_of([&self.rules.main].into_iter().chain(&self.rules.second).map(reach))
    }

    fn largest_of(&self, takes: impl Iterator<Item = Option<dashu_int::UBig>>) -> usize {
        takes.map(|take| take.as_ref().map_or(u64::MAX, clamped).min(self.coins as u64) as usize).max().unwrap_or(0)
    }

    /// Puts the moves of `turn` with `len` coins into `spans`, smallest first.
    #[inline]
    pub(super) fn spans(&mut self, turn: usize, len: usize, spans: &mut Vec<Span>) -> Result<()> {
        if self.uses_heap {
            return self.generate(turn, len, spans);
        }
        let fitting = self.turns[turn].spans.iter().take_while(|span| span.first <= len);
        spans.clear();
        self.lease.reserve(spans, self.turns[turn].spans.len())?;
        spans.extend(fitting.map(|span| Span { last: span.last.min(len), ..*span }));
        Ok(())
    }

    /// Finds every turn, from the whole row down, so that each is first met with its longest row.
    fn explore(&mut self) -> Result<()> {
        let mut waiting = BinaryHeap::from([(self.coins, OPENING)]);
        let (mut open, mut spans, mut fresh) = (Vec::new(), Vec::new(), Vec::new());
        for len in (0..=self.coins).rev() {
            self.meter.spend(1 + open.len() as u64)?;
            // Without `n`, a shorter row has no move that the longest lacks.
            open.retain(|&turn| self.uses_heap && turn != OPENING);
            while let Some(&(longest, turn)) = waiting.peek()
                && longest == len
            {
                waiting.pop();
                open.extend((self.turns[turn].longest == len).then_some(turn));
            }
            for &turn in &open {
                self.generate(turn, len, &mut spans)?;
                for span in &spans {
                    match span.leads {
                        LeadTable::To(next) => self.meet(next, len - span.first, &mut waiting)?,
                        LeadTable::Fresh { side } => self.lease.push(&mut fresh, (side, span.first, span.last))?,
                    }
                }
                if !self.uses_heap {
                    self.lease.grow(size_of_val(&spans[..]) as u64)?;
                    self.turns[turn].spans.clone_from(&spans);
                }
            }
            self.meter.spend(16 * fresh.len() as u64)?;
            fresh.sort_unstable();
            let mut unseen = [0; 2];
            for (side, first, last) in fresh.drain(..) {
                for take in first.max(unseen[side])..=last {
                    let recall =
                        self.memory.recall_after(Recall { is_second_player: side == 0, last: 0, most: 0 }, take);
                    let next = self.number(recall)?;
                    self.meet(next, len - take, &mut waiting)?;
                }
                unseen[side] = unseen[side].max(last + 1);
            }
        }
        for (turn, recall) in self.memory.recalls.iter().enumerate().skip(OPENING + 1) {
            let take = recall.last.max(recall.most);
            if take > 0 && (recall.last == take || !self.memory.uses_last) {
                self.fresh[usize::from(recall.is_second_player)].push((take, turn));
            }
        }
        self.fresh.iter_mut().for_each(|takes| takes.sort_unstable());
        Ok(())
    }

    fn meet(&mut self, turn: usize, len: usize, waiting: &mut BinaryHeap<(usize, usize)>) -> Result<()> {
        // With no coins there is no move to explore.
        if len > self.turns[turn].longest {
            self.lease.grow(2 * size_of::<(usize, usize)>() as u64)?;
            self.turns[turn].longest = len;
            waiting.push((len, turn));
        }
        self.meter.spend(8)
    }

    fn number(&mut self, recall: Recall) -> Result<usize> {
        /// The entries here, and a turn's empty columns in the tables.
        const BYTES: u64 = 512;
        if let Some(&turn) = self.memory.numbers.get(&recall) {
            return Ok(turn);
        }
        self.lease.grow(BYTES)?;
        self.memory.numbers.insert(recall, self.turns.len());
        self.memory.recalls.push(recall);
        self.turns.push(KnownLeads { longest: 0, spans: Vec::new() });
        Ok(self.turns.len() - 1)
    }

    fn generate(&mut self, turn: usize, len: usize, spans: &mut Vec<Span>) -> Result<()> {
        self.list_runs(turn, len)?;
        let recall = self.memory.recalls[turn];
        let side = usize::from(self.memory.recall_after(recall, 0).is_second_player);
        let fresh_from = if self.memory.uses_last || self.memory.uses_most { recall.most + 1 } else { usize::MAX };
        spans.clear();
        for run in 0..self.runs.len() {
            let (mut first, last) = self.runs[run];
            while first <= last && first < fresh_from {
                let end = if self.memory.uses_last { first } else { last.min(fresh_from - 1) };
                let leads = LeadTable::To(self.number(self.memory.recall_after(recall, first))?);
                self.lease.push(spans, Span { first, last: end, leads })?;
                self.meter.spend(8)?;
                first = end + 1;
            }
            if first <= last {
                self.lease.push(spans, Span { first, last, leads: LeadTable::Fresh { side } })?;
            }
        }
        self.meter.spend(spans.len() as u64)
    }

    fn list_runs(&mut self, turn: usize, len: usize) -> Result<()> {
        let Recall { is_second_player, last, most } = self.memory.recalls[turn];
        let turn = Turn {
            is_opening: turn == OPENING && self.is_opening,
            is_second_player,
            last: big(last as u64),
            most: big(most as u64),
        };
        let (moves, heap, runs) = (self.rules.moves(&turn), big(len as u64), &mut self.runs);
        runs.clear();
        match self.menus.iter_mut().find(|(own, _)| std::ptr::eq(*own, moves) && moves.plain_takes().is_some()) {
            Some((_, menu)) => {
                menu.open(&heap, &turn, &mut self.meter)?;
                menu.for_each_run(&mut self.meter, |first, last| self.lease.push(runs, (first as usize, last as usize)))
            }
            // A code can ask that a move leave some coins, or none.
            None => moves
                .for_each(&[heap], &turn, &mut self.meter, &mut |step| {
                    let take = clamped(&step.take) as usize;
                    self.lease.push(runs, (take, take)).map(|()| true)
                })
                .map(drop),
        }
    }
}
