//! A program as a game on heaps, for the questions about ranges. Its heaps are its variables without a start value.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::natural::{Natural, clamped, small};

use super::Worth;
use crate::analysis::algebra::Algebra;
use crate::analysis::shape::ignores_order;
use crate::analysis::{Analysis, enumerate};
use crate::count::{Census, Losers};
use crate::expr::Sort;
use crate::fact::{Aim, Need};
use crate::game::{Game, Position};
use crate::program::Verdict;
use crate::rules::generate::counting;
use crate::state::{Start, Value};
use crate::values::Band;

impl Game {
    /// The game for a question about ranges of heaps: one-line rules if they say the same, and otherwise the program.
    pub(crate) fn on_heaps(&self, budget: &Budget) -> Result<Self> {
        let Some(program) = self.program() else { return self.require_opening().map(|()| self.clone()) };
        self.require_givens()?;
        self.require_a_meaning()?;
        let open = || program.variables.iter().filter(|variable| variable.start.is_none());
        if self.heap_count() == Some(0) {
            let error = Error::unsupported(
                "every variable of the program has a start value, so it has no heaps to run through",
            );
            return Err(error.with_help("solve a position, or leave out the start value of a variable"));
        } else if let Some(list) =
            open().find(|variable| variable.name.is_list()).filter(|_| self.heap_count().is_some())
        {
            let error = Error::unsupported(format!(
                "the list `{}` stands beside other variables, so it is not clear what a heap is",
                list.name.text
            ));
            return Err(error.with_help("solve a position, or give the list a start value"));
        }
        Ok(self.lowered(budget)?.filter(|_| open().count() == program.variables.len()).unwrap_or_else(|| self.clone()))
    }

    /// As [`on_heaps`](Self::on_heaps), for a question that runs through the sizes of a heap.
    pub(crate) fn on_single_heaps(&self, budget: &Budget) -> Result<Self> {
        let game = self.on_heaps(budget)?;
        let variables = game.program().into_iter().flat_map(|program| &program.variables);
        let mut open = variables.filter(|variable| variable.start.is_none());
        let Some(list) = open.find(|variable| variable.name.is_list()) else { return Ok(game) };
        let cause = format!("the position is the list `{}`, so there is no heap size to run through", list.name.text);
        Err(Error::unsupported(cause).with_help("solve a position, or count the lists that lose"))
    }

    /// Fails unless a position is made of heaps, whose sizes a table or a plot can run through.
    pub fn require_heaps(&self, budget: &Budget) -> Result<()> {
        self.on_single_heaps(budget).map(drop)
    }

    /// Whether heaps in any order are the same position.
    pub(crate) fn ignores_order(&self) -> bool {
        let Some(program) = self.program() else { return ignores_order(self.rules()) };
        let has_a_bag =
            program.variables.iter().any(|variable| variable.start.is_none() && variable.name.sort == Sort::Bag);
        self.heap_count().is_none() && (program.is_heap || has_a_bag)
    }

    /// Whether the Grundy values of single heaps decide the program.
    pub(crate) fn has_heaps_that_add(&self) -> bool {
        self.program().is_some_and(|program| program.is_heap && !program.misere) && self.heap_count().is_none()
    }
}

impl Analysis {
    /// The start of a program on `heaps`.
    pub(crate) fn worth_of_start(&mut self, game: &Game, heaps: &[UBig], budget: &Budget) -> Result<Worth> {
        let numbers = heaps.iter().map(|heap| (None, Value::Number(Natural(heap.clone()).into())));
        match game.start_from(numbers.collect(), budget)? {
            Start::State(state) => self.worth(&state, budget),
            Start::Heaps(_) => unreachable!("a program starts with a state"),
        }
    }

    /// The start of any game on `heaps`.
    pub(in crate::analysis) fn verdict_of_start(
        &mut self,
        game: &Game,
        heaps: &[UBig],
        budget: &Budget,
    ) -> Result<Verdict> {
        if game.is_program() {
            return self.worth_of_start(game, heaps, budget).map(|worth| worth.verdict);
        }
        let position = Position::new(game, heaps.iter().cloned().map(Natural))?;
        self.decide(&position, None, budget).map(|decision| Verdict::of_win(decision.first_wins))
    }

    /// The starts of any game that lose, and how many are ties.
    pub(crate) fn tally_with_ties(&mut self, game: &Game, census: &Census, budget: &Budget) -> Result<(Losers, UBig)> {
        if !game.is_program() {
            return self.tally(game, census, budget).map(|losers| (losers, UBig::ZERO));
        }
        let heaps = usize::try_from(census.tuples.heaps).unwrap_or(usize::MAX);
        let need = Need::of_starts(game, heaps, Some(census.to), Aim::Outcomes);
        self.racing(&need, budget, |analysis, budget| {
            for fact in analysis.state_facts(&need) {
                if let Some(losers) = fact.tally(census, &mut budget.meter())? {
                    return Ok((losers, UBig::ZERO));
                }
            }
            let adds = heaps > 1 && census.is_plain() && game.has_heaps_that_add();
            match adds.then(|| analysis.losers_by_values(game, census, budget)).transpose()?.flatten() {
                Some(count) => Ok((Losers::counted(count), UBig::ZERO)),
                None => enumerate::losers_and_ties(analysis, game, census, budget),
            }
        })
    }

    /// Counts from the Grundy value of each heap, if each has one.
    fn losers_by_values(&mut self, game: &Game, census: &Census, budget: &Budget) -> Result<Option<IBig>> {
        if small(&(census.to - census.from)).is_none_or(|heaps| heaps > u32::MAX.into()) {
            return Ok(None);
        }
        let (mut counts, mut lease, meter) = (BTreeMap::<UBig, u64>::new(), budget.lease(), &mut budget.meter());
        for heap in counting(census.from.clone(), census.to.clone()) {
            meter.advance(256, "heaps", clamped(&heap), small(census.to))?;
            let Some(value) = self.worth_of_start(game, &[heap], budget)?.grundy else { return Ok(None) };
            *counts.entry(value).or_default() += 1;
            lease.resize(256 * counts.len() as u64)?;
        }
        let bands: Vec<Band> = counts.into_iter().map(|(value, count)| Band::single(value, count.into())).collect();
        Algebra::Xor.count_losing(census.tuples, &bands, budget).map(Some)
    }
}
