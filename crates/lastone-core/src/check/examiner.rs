//! Turns values into a test, with the right answer.

use dashu_int::IBig;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_lang::expr::Name;
use lastone_lang::position::{Position, Solved};
use lastone_lang::problem::Values;
use lastone_lang::program::Verdict;
use lastone_lang::value::Bindings;

use super::space::Space;
use super::{Quantity, Test};
use crate::game::Game;
use crate::solve::Solver;

pub(super) struct Examiner<'a> {
    pub game: &'a Game,
    pub space: Space,
    pub quantity: Quantity,
    solver: Solver,
}

pub(super) enum Examined {
    /// It breaks a `limit` or a `require`.
    NoStart,
    /// It is undecided, or the game itself fails there.
    Unanswered(Error),
    Answered(Box<Test>),
}

impl<'a> Examiner<'a> {
    pub fn new(game: &'a Game, space: Space, quantity: Quantity) -> Self {
        Self { game, space, quantity, solver: Solver::default() }
    }

    pub fn examine(&mut self, values: Values, budget: &Budget) -> Result<Examined> {
        match self.test(values, budget) {
            Ok(test) => Ok(test.map_or(Examined::NoStart, |test| Examined::Answered(Box::new(test)))),
            Err(error) if matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Limit | ErrorKind::Rules) => {
                // Its tables may have filled the memory.
                self.solver = Solver::default();
                Ok(Examined::Unanswered(error))
            }
            Err(error) => Err(error),
        }
    }

    fn test(&mut self, values: Values, budget: &Budget) -> Result<Option<Test>> {
        let problem = &self.space.problem;
        if !problem.keeps_to_limits(&values, &mut budget.meter())? {
            return Ok(None);
        }
        let Some(start) = unless_refused(self.game.start_of(&values, budget))? else { return Ok(None) };
        let mut input = None;
        if self.quantity == Quantity::Output {
            input = unless_refused(problem.write(&values, budget))?;
            if input.is_none() {
                return Ok(None);
            }
        }
        let position = self.arguments(&values);
        let mut solved = self.solver.solved(&start, budget)?;
        let verdict = solved.verdict();
        let expected = match self.quantity {
            Quantity::Wins => (verdict == Verdict::Win).to_string(),
            Quantity::Loses => (verdict == Verdict::Lose).to_string(),
            Quantity::Lead => solved.lead().unwrap_or(IBig::ZERO).to_string(),
            Quantity::Grundy => solved.grundy()?.ok_or_else(no_grundy_values)?.to_string(),
            Quantity::Output => start.output(1, &mut solved, budget)?,
        };
        Ok(Some(Test { position, input, expected, values, start, verdict }))
    }

    /// The values in the order of the problem's `function`, or else as they were declared.
    fn arguments(&self, values: &Values) -> Bindings {
        let problem = &self.space.problem;
        let names: Vec<Name> = match &problem.function {
            Some(function) => function.arguments.iter().map(|(_, name)| name.clone()).collect(),
            None => problem.inputs(),
        };
        let mut arguments = Bindings::default();
        for (name, value) in names.iter().filter_map(|name| values.0.iter().find(|(own, _)| own.text == name.text)) {
            arguments.add(name, value, problem.alphabet(&name.text));
        }
        arguments
    }

    /// The inputs after the best move of `test`. As a start, they are likely to lose, which few random ones do.
    pub fn after_the_best_move(&mut self, test: &Test, budget: &Budget) -> Result<Option<Values>> {
        match self.solver.solved(&test.start, budget).and_then(|mut solved| solved.after()) {
            Ok(after) => Ok(after.and_then(|after| self.inputs_of(&after, budget))),
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// There are none where a heap has split, and the problem has room for one.
    fn inputs_of(&self, position: &Position, budget: &Budget) -> Option<Values> {
        position.inputs_of(&self.space.problem, budget).ok()
    }
}

fn unless_refused<T>(made: Result<T>) -> Result<Option<T>> {
    match made {
        Err(error) if error.kind() == ErrorKind::Input => Ok(None),
        made => made.map(Some),
    }
}

fn no_grundy_values() -> Error {
    Error::unsupported("this game has no Grundy values").with_help("check who wins instead")
}
