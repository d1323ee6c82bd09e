//! Tables of two numbers.

use dashu_int::UBig;
use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::natural::{Natural, clamped, small, weight};
use lastone_lang::program::Verdict;
use lastone_lang::rules::generate::counting;
use lastone_lang::ruleset::Convention;
use lastone_lang::value::{Integer, Value};
use lastone_prove::fact::Status;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::analysis::pairs::StartValues;
use crate::analysis::rows::require_forwards;
use crate::game::{Game, Input, InputKind};
use crate::table::TableOptions;

/// What a cell with a value may take, here and as text.
const BYTES_PER_CELL: u64 = 64;

/// A table of two numbers, with a row for each value of the first.
///
/// ```
/// use lastone_core::{Budget, Game, TableOptions};
///
/// let grid = "wythoff".parse::<Game>()?.grid(&TableOptions::new(2), &Budget::default())?;
/// assert_eq!(grid.outcomes, ["LWW", "WWL", "WLW"]);
/// assert_eq!(grid.grundy.unwrap()[1], [1, 2, 0].map(Into::into));
/// # Ok::<(), lastone_core::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Grid {
    /// The game.
    pub rules: Game,
    /// Whether the player who cannot move loses or wins.
    pub convention: Convention,
    /// Where the numbers were asked to start.
    pub from: Natural,
    /// The last value of each number.
    pub to: Natural,
    /// A grid never rests on a conjecture.
    pub status: Status,
    /// What the two numbers are called.
    pub names: [String; 2],
    /// The first value of each, which for a `given` is at least 1.
    pub starts: [Natural; 2],
    /// `W`, `L` or `T` for the player to move.
    pub outcomes: Vec<String>,
    /// The Grundy values, if they were asked for and the game has them.
    pub grundy: Option<Vec<Vec<Natural>>>,
    /// With `gain`, the lead of the player to move, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leads: Option<Vec<Vec<Integer>>>,
}

impl Grid {
    /// The two numbers of a cell.
    pub fn pair(&self, row: usize, column: usize) -> [Natural; 2] {
        [Natural(&self.starts[0].0 + row), Natural(&self.starts[1].0 + column)]
    }

    /// The pairs that lose for the player to move, row by row.
    pub fn losing(&self) -> Vec<[Natural; 2]> {
        let mut losing = Vec::new();
        for (row, outcomes) in self.outcomes.iter().enumerate() {
            losing.extend(outcomes.match_indices('L').map(|(column, _)| self.pair(row, column)));
        }
        losing
    }
}

impl Game {
    /// Whether a start is two numbers, such as two heaps, or a `given` and a heap. Its table is then a [`Grid`].
    pub fn has_two_numbers(&self) -> bool {
        self.two_numbers().is_some()
    }

    fn two_numbers(&self) -> Option<[Input; 2]> {
        self.open_inputs().try_into().ok().filter(|inputs: &[Input; 2]| inputs.iter().all(is_a_number))
    }

    /// The table of a game that [has two numbers](Self::has_two_numbers). It is computed whole.
    pub fn grid(&self, options: &TableOptions, budget: &Budget) -> Result<Grid> {
        let Some(inputs) = self.two_numbers() else {
            return Err(Error::unsupported("a grid is of two numbers: two heaps, or a `given` and a heap"));
        };
        self.0.require_every_start()?;
        if options.with_genus {
            return Err(Error::unsupported("a genus is of a single heap, and this table is of two numbers"));
        }
        let to = &options.to.0;
        let starts = inputs.each_ref().map(|input| options.from.0.clone().max(u8::from(input.is_given).into()));
        starts.iter().try_for_each(|start| require_forwards(start, to))?;
        let [rows, columns] = starts.each_ref().map(|start| to - start + 1u8);
        let mut memory = budget.lease();
        memory.grow(clamped(&(&rows * columns * BYTES_PER_CELL * weight(to))).min(u64::MAX / 2))?;
        let mut values = if options.outcomes_only { None } else { StartValues::of(&self.0, budget)? };
        let mut grid = Grid {
            rules: self.clone(),
            convention: self.convention(),
            from: options.from.clone(),
            to: options.to.clone(),
            status: Status::Proved,
            names: inputs.each_ref().map(|input| input.name.clone()),
            starts: starts.clone().map(Natural),
            outcomes: Vec::new(),
            grundy: None,
            leads: None,
        };
        let (mut analysis, mut grundy, mut leads) = (Analysis::default(), Vec::new(), Vec::new());
        let number = |number: &UBig| Value::Number(Natural(number.clone()).into());
        for first in counting(starts[0].clone(), to.clone()) {
            budget.report("rows", grid.outcomes.len() as u64, small(&rows))?;
            let (mut outcomes, mut row_of_values, mut row_of_leads) = (String::new(), Vec::new(), Vec::new());
            for second in counting(starts[1].clone(), to.clone()) {
                budget.check()?;
                let pair = [number(&first), number(&second)];
                let decision = analysis.decide(&self.start_at(&inputs, &pair, budget)?, None, &budget.untraced())?;
                outcomes.push(letter(decision.verdict));
                row_of_leads.extend(decision.lead.map(Integer));
                let value = match (&mut values, decision.grundy) {
                    (Some(search), None) => search.value(&pair, budget).map_err(with_a_way_out)?,
                    (_, known) => known,
                };
                match value {
                    Some(value) => row_of_values.push(Natural(value)),
                    None => values = None,
                }
            }
            grid.outcomes.push(outcomes);
            grundy.push(row_of_values);
            leads.push(row_of_leads);
        }
        grid.grundy = values.map(|_| grundy);
        grid.leads = (self.has_gain() && !options.outcomes_only).then_some(leads);
        Ok(grid)
    }
}

fn is_a_number(input: &Input) -> bool {
    matches!(input.kind, InputKind::Number | InputKind::Heaps)
}

fn letter(verdict: Verdict) -> char {
    match verdict {
        Verdict::Win => 'W',
        Verdict::Lose => 'L',
        Verdict::Tie => 'T',
    }
}

fn with_a_way_out(error: Error) -> Error {
    if error.is_undecided() { error.with_remedy("{} needs no Grundy values", [Setting::Losing]) } else { error }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(rules: &str, options: &TableOptions) -> Result<Grid> {
        rules.parse::<Game>()?.grid(options, &Budget::default())
    }

    #[test]
    fn both_spellings_have_the_same_values() {
        let program =
            "state x, y; move x -= k for k in 1..x; move y -= k for k in 1..y; move x -= k, y -= k for k in 1..x";
        let [one_line, program] = ["wythoff", program].map(|rules| grid(rules, &TableOptions::new(6)).unwrap());
        assert_eq!(one_line.grundy.as_ref().unwrap()[3], [3, 4, 5, 6, 2, 0, 1].map(Natural::from));
        assert_eq!((one_line.outcomes, one_line.grundy), (program.outcomes, program.grundy));
        assert_eq!(program.names, ["x", "y"]);
    }

    #[test]
    fn the_numbers_come_in_the_order_declared_and_a_given_starts_at_1() {
        let found = grid("state n; given m; move n -= k for k in 1..m", &TableOptions::new(3)).unwrap();
        assert_eq!(found.outcomes, ["LLL", "WWW", "LWW", "WLW"]);
        assert_eq!(found.grundy.as_ref().unwrap()[3], [1, 0, 3].map(Natural::from));
        assert_eq!(found.losing()[3], [2, 1].map(Natural::from));
    }

    #[test]
    fn a_game_has_leads_or_values_or_neither() {
        let options = TableOptions::new(2);
        let scored = grid("state a, b; move a -= 1 gain b; move b -= 1 gain 1", &options).unwrap();
        assert_eq!((scored.grundy, &scored.outcomes[1][..]), (None, "TWW"));
        assert_eq!(scored.leads.unwrap()[1], [0, 1, 2].map(Integer::from));
        for rules in ["wythoff; misere", "state a, b; move a = b, b = a", "state a, b; move a -= 1; win if b == 1"] {
            assert_eq!(grid(rules, &options).unwrap().grundy, None, "{rules}");
        }
    }

    #[test]
    fn a_grid_that_is_too_large_is_refused_at_once() {
        assert!(grid("wythoff", &TableOptions::new(u64::MAX)).unwrap_err().is_undecided());
        assert!(grid("given m; take 1..m", &TableOptions::new(0)).unwrap_err().message().contains("backwards"));
        let far = TableOptions::new(1_000_000_000_001).with_from(1_000_000_000_000).outcomes_only();
        assert_eq!(grid("wythoff", &far).unwrap().outcomes, ["WW", "WW"]);
    }
}
