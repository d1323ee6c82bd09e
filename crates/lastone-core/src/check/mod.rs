//! Whether a user's formula or program answers a game rightly.
//!
//! A `run` takes its tests from the `series`, which draws starts from the `space` of the problem, the `smallest` and
//! then `random` ones. The `examiner` finds their answers. What fails goes to `shrink`, and a formula may get a `proof`.

mod examiner;
mod proof;
mod random;
mod report;
mod run;
mod series;
mod shrink;
mod smallest;
mod space;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_lang::expr::Expr;
use lastone_lang::position::Position;
use lastone_lang::problem::{Problem, Values};
use lastone_lang::program::Verdict;
use lastone_lang::value::Bindings;

use self::proof::Proof;
pub use self::report::{Check, CheckVerdict, Counterexample, Coverage};
use self::run::{FOR_A_FORMULA, FOR_A_PROGRAM, FOR_FILES, Run};
use crate::game::Game;

/// What a formula or a program says of a start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// Whether the first player wins: `true` or `false`.
    Wins,
    /// Whether the first player loses.
    Loses,
    /// The first player's lead, in a game of scores.
    Lead,
    /// The Grundy value.
    Grundy,
    /// The game's `output`.
    Output,
}

/// Which tests to give.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckOptions {
    seed: u64,
    count: Option<usize>,
}

/// A start, with its answer. That is never a conjecture.
#[derive(Clone, Debug)]
pub struct Test {
    /// The value of each input, in the order of the game's `function` if it has one.
    pub position: Bindings,
    /// The judge's input, if the `output` is asked for.
    pub input: Option<String>,
    /// The right answer.
    pub expected: String,
    values: Values,
    start: Position,
    verdict: Verdict,
}

/// What a program made of a [`Test`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Response {
    /// Its answer, which is compared word by word.
    Said(String),
    /// What it did instead, in words that follow "it": `ended with exit code 1`.
    Failed(String),
    /// The same, where it took too long.
    TimedOut(String),
}

impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "wins" => Ok(Self::Wins),
            "loses" => Ok(Self::Loses),
            "lead" => Ok(Self::Lead),
            "grundy" => Ok(Self::Grundy),
            "output" => Ok(Self::Output),
            _ => Err(Error::input(format!("`{}` is nothing that can be checked", excerpt(text)))
                .with_help("use wins, loses, lead or grundy")),
        }
    }
}

impl CheckOptions {
    /// Draws other random tests.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Gives at most so many tests.
    #[must_use]
    pub fn with_count(mut self, count: usize) -> Self {
        self.count = Some(count);
        self
    }
}

impl Test {
    fn accepts(&self, response: &Response) -> bool {
        matches!(response, Response::Said(said) if said.split_whitespace().eq(self.expected.split_whitespace()))
    }
}

impl Game {
    /// Proves a formula for all starts that keep to `limit` and `require`, or else tests it.
    ///
    /// An error's span is in `formula`.
    ///
    /// ```
    /// use lastone_core::{Budget, CheckOptions, CheckVerdict, Game, Quantity};
    ///
    /// let (game, options): (Game, _) = ("coins-in-a-line".parse()?, CheckOptions::default().with_count(20));
    /// let check = |formula| game.check(Quantity::Wins, formula, &options, &Budget::default());
    /// assert_eq!(check("n % 3 != 0")?.verdict, CheckVerdict::Proved);
    /// assert_eq!(check("n % 4 != 0")?.counterexample.unwrap().position.to_string(), "n = 3");
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn check(&self, quantity: Quantity, formula: &str, options: &CheckOptions, budget: &Budget) -> Result<Check> {
        if quantity == Quantity::Output {
            return Err(Error::unsupported("a formula says who wins or loses, the lead or the Grundy value"));
        }
        let formula = self.0.problem().formula(formula, budget)?;
        let problem = self.0.problem().as_read_by(&formula);
        let mut run = Run::new(self, problem.clone(), quantity, &FOR_A_FORMULA, options, budget)?;
        let candidate = &mut |test: &Test, budget: &Budget| evaluate(&formula, quantity, test, budget);
        if let Some(failure) = run.test(candidate, run.small_count)? {
            return Ok(failure);
        }
        let proof = match run.has_tested_every_start() {
            true => Proof::Holds,
            false => proof::seek(self, &problem, quantity, &formula, budget)?,
        };
        let mut failure = None;
        match proof {
            Proof::Holds => return Ok(run.report(CheckVerdict::Proved, self.proved_for(&problem))),
            Proof::Suspect(values) => failure = run.test_at(values, candidate)?,
            Proof::Unknown => {}
        }
        if failure.is_none() {
            failure = run.test(candidate, usize::MAX)?;
        }
        failure.map_or_else(|| run.without_a_failure(), Ok)
    }

    /// Tests a `program`, and makes a start that it fails as small as it can.
    ///
    /// For [`Quantity::Output`] the budget's timeout counts anew for each test.
    pub fn check_program(
        &self,
        quantity: Quantity,
        program: &mut dyn FnMut(&Test) -> Result<Response>,
        options: &CheckOptions,
        budget: &Budget,
    ) -> Result<Check> {
        let mut run = Run::new(self, self.0.problem().clone(), quantity, &FOR_A_PROGRAM, options, budget)?;
        let failure = run.test(&mut |test, _| program(test).map(Some), usize::MAX)?;
        failure.map_or_else(|| run.without_a_failure(), Ok)
    }

    /// Tests for a judge, each with its input and the game's `output`, and how far they go.
    pub fn tests(&self, options: &CheckOptions, budget: &Budget) -> Result<(Vec<Test>, Coverage)> {
        let mut run = Run::new(self, self.0.problem().clone(), Quantity::Output, &FOR_FILES, options, budget)?;
        let (mut tests, mut lease) = (Vec::new(), budget.lease());
        let keep = &mut |test: &Test, _: &Budget| {
            lease.grow(test.values.0.iter().map(|(_, value)| 4 * value.bytes()).sum())?;
            lease.push(&mut tests, test.clone())?;
            Ok(Some(Response::Said(test.expected.clone())))
        };
        run.test(keep, usize::MAX)?;
        run.lack_of_tests().map_or_else(|| Ok((tests, run.coverage())), Err)
    }

    fn proved_for(&self, problem: &Problem) -> String {
        let starts = if problem.cast.is_of_heaps && !problem.has_many_heaps { "single heap" } else { "start" };
        let has_givens = !self.0.givens().is_empty();
        let range = match (problem.limits.is_empty(), self.0.requirements().is_empty()) {
            (true, true) if has_givens => ", with each `given` from 1 up",
            (true, true) => "",
            (false, true) => " within the limits",
            (true, false) => " that keeps to `require`",
            (false, false) => " within the limits that keeps to `require`",
        };
        format!("The formula is right for every {starts}{range}.")
    }
}

/// A formula that is too dear to work out, such as `2^n` for a huge `n`, is not wrong for that.
fn evaluate(formula: &Expr, quantity: Quantity, test: &Test, budget: &Budget) -> Result<Option<Response>> {
    let value = match test.start.value(formula, &budget.clone().with_effort(efforts::TEST_OF_A_FORMULA)) {
        Ok(value) => value,
        Err(error) if error.kind() == ErrorKind::Rules => {
            return Ok(Some(Response::Failed(format!("has no value, since {}", error.message()))));
        }
        Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
        Err(_) => return Ok(None),
    };
    let is_a_test = matches!(quantity, Quantity::Wins | Quantity::Loses);
    Ok(Some(Response::Said(if is_a_test { (!value.is_zero()).to_string() } else { value.to_string() })))
}
