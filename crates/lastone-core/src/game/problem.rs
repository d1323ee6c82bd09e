//! What a game says of its problem, and the positions in a judge's input.

use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::input::Commas;
use lastone_lang::expr::Role;
use lastone_lang::position::Position;
use lastone_lang::problem::Values;

use super::Game;

impl Game {
    /// The rules in their normal form, with the statements of their problem. It parses back to both.
    ///
    /// ```
    /// let game: lastone_core::Game = "3,2,1; output \"Alice\" if wins; output \"Bob\"".parse()?;
    /// assert_eq!(game.to_string(), "take 1..3");
    /// assert_eq!(game.text_with_problem(), "take 1..3; output \"Alice\" if wins; output \"Bob\"");
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn text_with_problem(&self) -> String {
        self.0.text_with_problem()
    }

    /// Its normal form for a reader, in which the `let`s that it was written with keep their names.
    pub fn text_with_lets(&self) -> String {
        self.0.text_with_lets()
    }

    /// Whether a list of it may be written as a string.
    pub fn has_strings(&self) -> bool {
        self.is_program() && !self.0.problem().alphabets.is_empty()
    }

    /// Reads a judge's `input` by the game's format, and visits each position with its number, from 1.
    ///
    /// Input that does not fit is refused before the first visit. The budget's timeout counts anew for each position.
    ///
    /// ```
    /// use lastone_core::{Budget, Game, Solver};
    ///
    /// let game: Game = "1..3; input t, t cases (n); output \"Case {case}: {wins}\"".parse()?;
    /// let (budget, mut solver, mut lines) = (Budget::default(), Solver::default(), Vec::new());
    /// game.read_input("2\n4\n5\n", &budget, &mut |position, case| {
    ///     lines.push(solver.output(&position, case, &budget)?.text);
    ///     Ok(())
    /// })?;
    /// assert_eq!(lines, ["Case 1: false", "Case 2: true"]);
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn read_input(
        &self,
        input: &str,
        budget: &Budget,
        visit: &mut dyn FnMut(Position, u64) -> Result<()>,
    ) -> Result<()> {
        self.0.require_a_meaning()?;
        let (problem, mut case) = (self.0.problem(), 0);
        problem.read(input, budget, &mut |_, _| Ok(()))?;
        problem.read(input, budget, &mut |values, line| {
            case += 1;
            let visited = self.start_of(values, &budget.restarted()).and_then(|position| visit(position, case));
            visited.map_err(|error| error.unplaced().about(format_args!("case {case}, up to line {line}")))
        })
    }

    /// A judge's input that holds just `position`, which is a start of this game.
    ///
    /// ```
    /// use lastone_core::{Budget, Game};
    ///
    /// let game: Game = "nim; input t, t cases (m, n[m])".parse()?;
    /// assert_eq!(game.write_input(&game.position([3, 5])?, &Budget::default())?, "1\n2\n3 5\n");
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn write_input(&self, position: &Position, budget: &Budget) -> Result<String> {
        self.require_own(position)?;
        self.0.problem().write(&position.inputs(budget)?, budget)
    }

    /// Whether `position`, which is a start of this game, keeps to its `limit`s. Every start keeps to its `require`s.
    pub fn is_within_limits(&self, position: &Position, budget: &Budget) -> Result<bool> {
        self.require_own(position)?;
        self.0.problem().keeps_to_limits(&position.inputs(budget)?, &mut budget.meter())
    }

    /// The positions in the input of a [sample](crate::ShelfGame::samples): a judge's `input`, or else named values.
    pub fn sample_starts(&self, sample: &str, budget: &Budget) -> Result<Vec<Position>> {
        if self.0.problem().input.is_none() {
            return Ok(vec![self.start(sample, Commas::Auto, budget)?]);
        }
        let mut starts = Vec::new();
        self.read_input(&sample.replace(" / ", "\n"), budget, &mut |position, _| {
            starts.push(position);
            Ok(())
        })?;
        Ok(starts)
    }

    /// The start with these `values` of the problem's inputs. It refuses one that breaks a `require`.
    pub(crate) fn start_of(&self, values: &Values, budget: &Budget) -> Result<Position> {
        let (mut givens, mut variables) = (Vec::new(), Vec::new());
        for (name, _) in &self.0.problem().cast.names {
            let value = values.get(name).cloned();
            if matches!(name.role, Role::Given(_)) { givens.push(value) } else { variables.push(value) }
        }
        self.start_with(givens, variables, false, budget)
    }

    fn require_own(&self, position: &Position) -> Result<()> {
        let stated = position.instance();
        if position.parts.len() == 1 && stated.game == self.0 && stated.game.problem() == self.0.problem() {
            return Ok(());
        }
        Err(Error::input("the position is not one of this game"))
    }
}
