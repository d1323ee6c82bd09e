//! Searches the states of one program with its `given`s, and keeps what it finds.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::IBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, Result};

use super::interpreter::Interpreter;
use super::machine::{Machine, in_words};
use crate::expr::Datum;
use crate::program::{Program, Verdict};
use crate::search::{Arena, Descent, Grundy, Halt, Leads, Lengths, LongLeads, Node, Outcomes, Race};

/// It runs on machine words while they suffice, and on numbers of any size after that.
pub struct Explorer {
    /// The program, [tightened](Program::tightened) and [alternating](Program::alternating).
    pub program: Arc<Program>,
    givens: Vec<Datum>,
    /// Whose turn it is in the states that are asked about.
    pub is_second_player: bool,
    compiled: Option<(Machine, Descents<Leads>)>,
    has_overflowed: bool,
    exact: (Interpreter, Descents<LongLeads>),
}

/// A search for each question, in one arena.
struct Descents<L> {
    outcomes: Descent<Outcomes, u8>,
    lengths: Descent<Lengths, u32>,
    grundy: Descent<Grundy, u32>,
    leads: Descent<L, u64>,
}

/// A value, or else the state to which play can return.
type Found<T> = Result<T, Vec<Datum>>;

impl<L: Default> Descents<L> {
    fn new(budget: &Budget) -> Self {
        let (outcomes, lengths) = (Descent::new(budget), Descent::new(budget));
        Self { outcomes, lengths, grundy: Descent::new(budget), leads: Descent::new(budget) }
    }

    fn positions(&self) -> u64 {
        self.outcomes.positions().max(self.lengths.positions()).max(self.grundy.positions()).max(self.leads.positions())
    }

    fn verdict(&mut self, arena: &mut impl Arena, root: Node, meter: &mut Meter) -> Result<Verdict, Halt> {
        self.outcomes.value(arena, root, meter).map(|cell| Race::of(cell).verdict)
    }

    fn race(&mut self, arena: &mut impl Arena, root: Node, meter: &mut Meter) -> Result<Race, Halt> {
        self.lengths.value(arena, root, meter).map(Race::of)
    }

    fn grundy(&mut self, arena: &mut impl Arena, root: Node, meter: &mut Meter) -> Result<u32, Halt> {
        self.grundy.value(arena, root, meter).map(Grundy::value)
    }
}

type Ask<A, L, T> = fn(&mut Descents<L>, &mut A, Node, &mut Meter) -> Result<T, Halt>;

impl Explorer {
    /// `givens` has a value for each `given`, with bags sorted. So has a state for each variable.
    pub fn new(program: &Program, givens: Vec<Datum>, budget: &Budget) -> Result<Self> {
        budget.check()?;
        let program = Arc::new(program.tightened().alternating());
        let exact = (Interpreter::new(&program, &givens, budget), Descents::new(budget));
        Ok(Self { program, givens, is_second_player: false, compiled: None, has_overflowed: false, exact })
    }

    /// The states that have a value.
    pub fn positions(&self) -> u64 {
        self.exact.1.positions() + self.compiled.as_ref().map_or(0, |(_, descents)| descents.positions())
    }

    /// Whether a winning move may lead round in a circle, so that only the quickest is sure to win.
    pub fn has_met_a_cycle(&self) -> bool {
        self.exact.1.outcomes.measure.has_met_a_cycle
            || self.compiled.as_ref().is_some_and(|(_, all)| all.outcomes.measure.has_met_a_cycle)
    }

    /// How the state, or the one heap, ends for the player to move. With `gain` the lead decides.
    pub fn verdict(&mut self, state: &[Datum], meter: &mut Meter) -> Result<Verdict> {
        if self.program.has_gain() {
            return self.lead(state, meter).map(|lead| Verdict::of_lead(&lead));
        } else if !self.program.splits() {
            return self
                .ask(state, meter, Descents::verdict, Descents::verdict)
                .map(|found| found.unwrap_or(Verdict::Tie));
        } else if self.program.misere {
            return Err(Error::unsupported("in misère play, the heaps of a split cannot be judged one by one"));
        }
        self.grundy(state, meter).map(|value| Verdict::of_win(value != 0))
    }

    /// For a program that has no `gain` and splits no heap. A move with `again` counts as two.
    pub fn race(&mut self, state: &[Datum], meter: &mut Meter) -> Result<Race> {
        let tie = Race { verdict: Verdict::Tie, moves: 0 };
        self.ask(state, meter, Descents::race, Descents::race).map(|found| found.unwrap_or(tie))
    }

    /// The Grundy value in normal play, for a program without endings, `gain` or `player`.
    pub fn grundy(&mut self, state: &[Datum], meter: &mut Meter) -> Result<u32> {
        self.grundy_or_cycle(state, meter)?.map_err(|state| {
            let state = self.program.describe(&state);
            Error::unsupported(format!("play can return to {state} for ever, so there is no Grundy value"))
        })
    }

    pub fn grundy_or_cycle(&mut self, state: &[Datum], meter: &mut Meter) -> Result<Found<u32>> {
        self.ask(state, meter, Descents::grundy, Descents::grundy)
    }

    /// What the player to move scores from here on, less what the other does.
    pub fn lead(&mut self, state: &[Datum], meter: &mut Meter) -> Result<IBig> {
        let found = self.ask(
            state,
            meter,
            |all, arena, root, meter| all.leads.value(arena, root, meter).map(|cell| Leads::value(cell).into()),
            |all, arena, root, meter| all.leads.value(arena, root, meter).map(|cell| all.leads.measure.value(cell)),
        );
        found?.map_err(|state| {
            let state = self.program.describe(&state);
            Error::rules(format!("the moves form a cycle through {state}, and a game with `gain` must end"))
                .with_help("let every move use something up, such as a count of the turns that are left")
        })
    }

    fn ask<T>(
        &mut self,
        state: &[Datum],
        meter: &mut Meter,
        compiled: Ask<Machine, Leads, T>,
        exact: Ask<Interpreter, LongLeads, T>,
    ) -> Result<Found<T>> {
        let mut state = Cow::Borrowed(state);
        let variables = state.len();
        if variables < self.program.variables.len() {
            state.to_mut().push(Datum::Number(IBig::ZERO));
        }
        let (state, had_positions) = (&*state, self.positions() > 0);
        let mut found = self.attempt(state, meter, compiled, exact);
        for may_retry in [had_positions, false] {
            if found.as_ref().is_err_and(|error| error.shortage() == Some(lastone_base::advice::Shortage::Memory)) {
                // Earlier questions may have filled the memory.
                self.compiled = None;
                self.exact =
                    (Interpreter::new(&self.program, &self.givens, meter.budget()), Descents::new(meter.budget()));
                found = if may_retry { self.attempt(state, meter, compiled, exact) } else { found };
            }
        }
        found.map(|found| found.map_err(|cycle| cycle[..variables].to_vec()))
    }

    fn attempt<T>(
        &mut self,
        state: &[Datum],
        meter: &mut Meter,
        compiled: Ask<Machine, Leads, T>,
        exact: Ask<Interpreter, LongLeads, T>,
    ) -> Result<Found<T>> {
        meter.spend(32 + 4 * state.iter().map(|value| value.items().len() as u64).sum::<u64>())?;
        // For the lists of the state, and their copy in words.
        let mut lease = meter.budget().lease();
        lease.grow(state.iter().map(Datum::bytes).sum::<u64>() * 4 / 3)?;
        if let Some(words) = in_words(state).filter(|_| !self.has_overflowed) {
            let (machine, descents) = match &mut self.compiled {
                Some(compiled) => compiled,
                none => none
                    .insert((Machine::new(&self.program, &self.givens, &words, meter)?, Descents::new(meter.budget()))),
            };
            loop {
                match machine
                    .node_of(&words, self.is_second_player)
                    .and_then(|root| compiled(descents, machine, root, meter))
                {
                    Ok(value) => return Ok(Ok(value)),
                    Err(Halt::Failed(error)) => return Err(error),
                    Err(Halt::Cycle(node)) => return Ok(Err(machine.scope_of(node, meter)?.state)),
                    Err(Halt::Overflow) if machine.make_room(&words, meter) => {
                        *descents = Descents::new(meter.budget())
                    }
                    Err(Halt::Overflow) => break,
                }
            }
            (self.compiled, self.has_overflowed) = (None, true);
        }
        let (interpreter, descents) = &mut self.exact;
        let root = interpreter.node_of(state, self.is_second_player)?;
        match exact(descents, interpreter, root, meter) {
            Err(Halt::Cycle(node)) => Ok(Err(interpreter.state_of(node))),
            found => found.map(Ok).map_err(Halt::into_error),
        }
    }
}
