//! The course of a check: test after test, and the smallest failure.

use std::time::Duration;

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::natural::Natural;
use lastone_lang::problem::{Problem, Values};

use super::examiner::{Examined, Examiner};
use super::report::Extremes;
use super::series::Series;
use super::shrink::{Retrial, floors, shrink};
use super::space::{Bulk, Space};
use super::{Check, CheckOptions, CheckVerdict, Counterexample, Coverage, Quantity, Response, Test};
use crate::game::Game;

/// Answers a test, or gives `None` where it cannot be asked.
pub(super) type Candidate<'a> = dyn FnMut(&Test, &Budget) -> Result<Option<Response>> + 'a;

/// How much testing one kind of candidate gets.
pub(super) struct Regime {
    tests: usize,
    /// One in so many tests is among the smallest starts.
    small_share: usize,
    /// For inputs without a limit.
    usual: Bulk,
    steps_a_test: u64,
    steps: u64,
    retrials: usize,
}

/// A formula is cheap to ask, and is meant for any size.
pub(super) const FOR_A_FORMULA: Regime = Regime {
    tests: 2000,
    small_share: 2,
    usual: Bulk { length: 1000, bits: 60 },
    steps_a_test: efforts::TEST_OF_A_FORMULA,
    steps: efforts::TESTS_OF_A_FORMULA,
    retrials: 2000,
};

pub(super) const FOR_A_PROGRAM: Regime = Regime {
    tests: 100,
    small_share: 4,
    usual: Bulk { length: 100, bits: 10 },
    steps_a_test: efforts::TEST_OF_A_PROGRAM,
    steps: efforts::TESTS_OF_A_PROGRAM,
    retrials: 100,
};

pub(super) const FOR_FILES: Regime = Regime { tests: 30, ..FOR_A_PROGRAM };

pub(super) struct Run<'a> {
    examiner: Examiner<'a>,
    series: Series,
    regime: &'static Regime,
    pub small_count: usize,
    /// All tests together spend on it.
    work: Budget,
    /// The time for each test, where that is not counted for all together.
    time_a_test: Option<Duration>,
    extremes: Extremes,
    passed: u64,
    unasked: usize,
}

impl<'a> Run<'a> {
    pub fn new(
        game: &'a Game,
        problem: Problem,
        quantity: Quantity,
        regime: &'static Regime,
        options: &CheckOptions,
        budget: &Budget,
    ) -> Result<Self> {
        game.0.require_a_meaning()?;
        if quantity == Quantity::Lead && !game.has_gain() {
            return Err(
                Error::unsupported("this game has no scores, and so no lead").with_help("check who wins instead")
            );
        }
        let (space, count) = (Space::new(problem), options.count.unwrap_or(regime.tests));
        let small_count = count.div_ceil(regime.small_share);
        let time_a_test = budget.time_left().filter(|_| quantity == Quantity::Output);
        let work = if time_a_test.is_some() { budget.without_timeout() } else { budget.clone() };
        let steps = regime.steps.saturating_mul(count.div_ceil(regime.tests) as u64);
        Ok(Self {
            series: Series::new(count, small_count, space.largest(regime.usual), options.seed),
            examiner: Examiner::new(game, space, quantity),
            regime,
            small_count,
            // On one thread the work is counted alike in every run, and so the seed gives the same tests.
            work: work.with_threads(1).untraced().with_effort(steps),
            time_a_test,
            extremes: Extremes::default(),
            passed: 0,
            unasked: 0,
        })
    }

    fn timed(&self, budget: Budget) -> Budget {
        match self.time_a_test {
            Some(time) => budget.with_timeout(time),
            None => budget,
        }
    }

    /// Tests `candidate` until so many tests have been given in all. It returns the report of a failure.
    pub fn test(&mut self, candidate: &mut Candidate, up_to: usize) -> Result<Option<Check>> {
        while self.series.given() < up_to {
            let budget = self.timed(self.work.clone());
            let Some(test) = self.series.next(&mut self.examiner, self.regime.steps_a_test, &budget)? else { break };
            match candidate(&test, &budget.restarted())? {
                Some(response) if !test.accepts(&response) => return self.failure(test, response, candidate).map(Some),
                Some(_) => {
                    self.passed += 1;
                    self.extremes.add(&test.values);
                }
                None => self.unasked += 1,
            }
        }
        Ok(None)
    }

    /// The report of a failure at `values`, which are not made smaller.
    pub fn test_at(&mut self, values: Values, candidate: &mut Candidate) -> Result<Option<Check>> {
        let failure = self.fails_at(values, candidate, efforts::SUSPECT_OF_A_PROOF, &self.work.restarted())?;
        Ok(failure.flatten().map(|(test, response)| self.wrong(test, &response)))
    }

    /// `None` if `values` give no test, and `Some(None)` if the candidate passes it.
    fn fails_at(
        &mut self,
        values: Values,
        candidate: &mut Candidate,
        effort: u64,
        budget: &Budget,
    ) -> Result<Option<Option<(Test, Response)>>> {
        let allowance = self.timed(budget.clone().with_effort(effort));
        let Examined::Answered(test) = self.examiner.examine(values, &allowance)? else { return Ok(None) };
        let response = candidate(&test, &allowance.restarted())?;
        Ok(Some(response.filter(|response| !test.accepts(response)).map(|response| (*test, response))))
    }

    fn failure(&mut self, test: Test, response: Response, candidate: &mut Candidate) -> Result<Check> {
        let (values, mut smallest) = (test.values.clone(), (test, response));
        let budget = self.work.restarted();
        let floors = floors(&self.examiner.space, &values, &mut budget.meter())?;
        let mut retrials = 0;
        shrink(values, &floors, &mut |values| {
            let has_ended = match budget.report("smaller tests", retrials as u64, None) {
                Err(error) if !error.is_undecided() => return Err(error),
                reported => reported.is_err() || retrials >= self.regime.retrials,
            };
            // Each further one might take the whole timeout.
            if has_ended || matches!(smallest.1, Response::TimedOut(_)) {
                return Ok(Retrial::Enough);
            }
            let tested = self.fails_at(values.clone(), candidate, self.regime.steps_a_test, &budget)?;
            retrials += usize::from(tested.is_some());
            let Some(failure) = tested.flatten() else { return Ok(Retrial::Passes) };
            smallest = failure;
            Ok(Retrial::Fails)
        })?;
        Ok(self.wrong(smallest.0, &smallest.1))
    }

    fn wrong(&self, test: Test, response: &Response) -> Check {
        let counterexample = Counterexample::new(self.examiner.game, test, response, &self.work.restarted());
        let sentence = counterexample.sentence(self.examiner.quantity, response);
        Check { counterexample: Some(counterexample), ..self.report(CheckVerdict::Wrong, sentence) }
    }

    pub fn has_tested_every_start(&self) -> bool {
        self.series.is_complete(&self.examiner) && self.unasked == 0 && self.passed > 0
    }

    pub fn coverage(&self) -> Coverage {
        let skipped = (self.series.unanswered + self.unasked) as u64;
        Coverage { positions: self.passed.into(), range: self.extremes.in_words(), skipped: Natural::from(skipped) }
    }

    pub fn report(&self, verdict: CheckVerdict, sentence: String) -> Check {
        let game = self.examiner.game;
        let (rules, convention) = (game.clone(), game.convention());
        Check { rules, convention, verdict, sentence, checked: self.coverage(), counterexample: None }
    }

    /// Why there was no test, if there was none.
    pub fn lack_of_tests(&self) -> Option<Error> {
        let no_start = || {
            let error =
                Error::new(ErrorKind::Undecided, "undecided: no start was found that keeps to the game's rules");
            error.with_help("see that `limit`, `require` and `input` agree, and that they allow small starts")
        };
        (self.passed == 0).then(|| self.series.first_error.clone().unwrap_or_else(no_start))
    }

    /// The report where no test has failed.
    pub fn without_a_failure(&self) -> Result<Check> {
        match self.lack_of_tests() {
            Some(error) if !error.is_undecided() => return Err(error),
            Some(error) => {
                return Ok(self.report(CheckVerdict::Undecided, format!("Nothing was tested: {}.", error.message())));
            }
            None => {}
        }
        let tested = self.coverage().in_words();
        let rest = match self.series.first_error.as_ref().filter(|_| self.series.unanswered > 0) {
            _ if self.has_tested_every_start() => "There are no others.".to_owned(),
            Some(error) if error.is_undecided() => "That is no proof, and some larger ones were undecided.".to_owned(),
            Some(error) => format!("That is no proof, and some were left out, since {}.", error.message()),
            None => "That is no proof.".to_owned(),
        };
        Ok(self.report(CheckVerdict::Agrees, format!("It agrees with the game on {tested}. {rest}")))
    }
}
