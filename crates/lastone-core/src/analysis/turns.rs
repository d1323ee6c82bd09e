//! Outcomes of one heap under rules with memory or two sides, from their table or its proved period.

use dashu_int::UBig;
use foldhash::HashMap;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::method::Method;
use lastone_base::natural::{big, brief, clamped};
use lastone_kernels::isa::Isa;
use lastone_kernels::store::Store;
use lastone_lang::rules::{Moves, Rules, Turn};
use lastone_prove::pattern::hunt::FIRST_LOOK;
use lastone_prove::pattern::periodic::Periodic;
use lastone_prove::pattern::proof::Proof;
use lastone_prove::pattern::{Cycle, Proved};
use lastone_prove::values::Scale;
use lastone_prove::values::tape::Tape;
use lastone_prove::values::turns::TurnTable;

use super::heaps::HeapValues;

pub(crate) struct TurnValues {
    table: TurnTable,
    misere: bool,
    start: Turn,
    /// The largest heap that the table's states are enough for, unless they are enough for all.
    made_for: UBig,
    proved: Option<Proved>,
    /// How many rows were searched for a period.
    looked: u64,
}

impl TurnValues {
    /// A table for heaps up to `heap`, in a game that goes on from `start`.
    pub(crate) fn new(rules: &Rules, start: &Turn, heap: &UBig, budget: &Budget) -> Result<Self> {
        let listed = rules.all_moves().filter_map(|moves| moves.amounts.bound()).max().unwrap_or_default();
        // Only a period reaches a heap past that, and needs amounts that end.
        let made_for =
            if *heap < big(1 << 32) { heap.clone() } else { (listed + 1u8).max(big(1 << 16)).min(heap.clone()) };
        let table = TurnTable::new(rules, start, &made_for, budget)?;
        Ok(Self { table, misere: rules.misere, start: start.clone(), made_for, proved: None, looked: 0 })
    }

    /// Whether the table has the states that a game from `heap` at `turn` passes through.
    pub(crate) fn serves(&self, heap: &UBig, turn: &Turn) -> bool {
        (self.table.window().is_some() || *heap <= self.made_for) && (*turn == self.start || self.table.has_state(turn))
    }

    fn proof(&self) -> Option<Proof> {
        self.table.window().map(Proof::Window)
    }

    /// The cycle of the whole state. A heap's outcome at any turn follows it from one window later on.
    pub(crate) fn proved(&self) -> Option<Proved> {
        self.proved
    }

    /// Computes as far as `heap`, or until a period is proved.
    pub(crate) fn cover(&mut self, heap: &UBig, method: Method, budget: &Budget) -> Result<()> {
        let end = clamped(heap).saturating_add(1);
        let last_look = if method == Method::Pattern { u64::MAX } else { end.max(FIRST_LOOK) };
        while let Some(proof) = self.proof().filter(|_| self.proved.is_none() && method != Method::Table) {
            let len =
                if self.looked == 0 { FIRST_LOOK } else { self.looked.max(proof.fewest_heaps()).saturating_mul(2) };
            if len > last_look {
                break;
            }
            self.look_at(len, budget)?;
        }
        if self.proved.is_some() {
            return Ok(());
        } else if method == Method::Pattern {
            return Err(method.out_of_reach("lastone knows no theorem that proves a pattern for these rules"));
        } else if !self.serves(heap, &self.start) {
            return Err(method.out_of_reach(format!("no table of every state reaches {}", brief(heap))));
        }
        self.table
            .reserve_to(end)
            .map_err(|error| error.adding(format!("a table of every state up to {} is too large", brief(heap))))?;
        self.table.extend(end, budget)
    }

    /// The outcomes at the opening, if `limit` heaps prove a period.
    pub(super) fn starts(&mut self, limit: u64, budget: &Budget) -> Result<Option<HeapValues>> {
        let Some(proof) = self.proof() else { return Ok(None) };
        while self.proved.is_none() && self.looked < limit {
            self.look_at(self.looked.max(proof.fewest_heaps()).saturating_mul(2).min(limit), budget)?;
        }
        let Some((states, cycle)) = self.proved.zip(self.outcome_cycle()) else { return Ok(None) };
        let (mut store, meter) = (Store::new(budget), &mut budget.meter());
        for heap in 0..cycle.end() {
            meter.spend(8)?;
            store.push((!self.loses(&big(heap), &Turn::opening(), meter)?).into())?;
        }
        let least = Proved::by_theorem(cycle.least_for(|heap| store.get(heap), meter)?);
        let outcomes = Periodic::new(Tape::resume(&Moves::default(), Scale::Grundy, store, Isa::best(), budget), least);
        HeapValues::of_outcomes(outcomes, proof, states.cycle(), self.misere, budget).map(Some)
    }

    /// Looks for a period in the first `len` rows.
    fn look_at(&mut self, len: u64, budget: &Budget) -> Result<()> {
        let Some(proof) = self.proof() else { return Ok(()) };
        self.table.reserve_to(len)?;
        self.table.extend(len, budget)?;
        let (mut numbers, mut rows, mut lease, meter) =
            (HashMap::default(), Vec::new(), budget.lease(), &mut budget.meter());
        for row in (0..len).map(|heap| self.table.row(heap)) {
            meter.spend(8 + row.len() as u64)?;
            let fresh = numbers.len() as u32;
            let number =
                numbers.get(row).copied().map_or_else(|| lease.insert(&mut numbers, row, fresh).map(|()| fresh), Ok)?;
            lease.push(&mut rows, number)?;
        }
        self.proved = proof.find(len, |heap| rows[heap as usize], meter)?;
        self.looked = len;
        Ok(())
    }

    /// The cycle that the outcomes follow at every turn, the opening included.
    fn outcome_cycle(&self) -> Option<Cycle> {
        let cycle = self.proved?.cycle();
        Some(Cycle { start: cycle.start + self.table.window()?, ..cycle })
    }

    /// Whether `heap`, which is covered, loses at `turn`, which is served.
    pub(crate) fn loses(&self, heap: &UBig, turn: &Turn, meter: &mut Meter) -> Result<bool> {
        let heap = self.outcome_cycle().map_or_else(|| heap.clone(), |cycle| big(cycle.reduce_big(heap)));
        self.table.loses(clamped(&heap), turn, meter)
    }
}
