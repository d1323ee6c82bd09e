//! Picks the way to the Grundy values of a table of two numbers.

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::expr::{Datum, Role};
use lastone_lang::program::Program;
use lastone_lang::ruleset::{Ruleset, Spelling};
use lastone_lang::search::Explorer;
use lastone_lang::value::Value;

/// A search for the Grundy values that the decision of a start leaves out, as a theorem on who wins does.
pub(crate) struct StartValues {
    program: Program,
    /// The search for the latest givens.
    explorer: Option<(Vec<Datum>, Explorer)>,
}

impl StartValues {
    /// `None` unless the game has Grundy values: both players have the same moves, and who cannot move loses.
    pub(crate) fn of(game: &Ruleset, budget: &Budget) -> Result<Option<Self>> {
        let is_impartial = match game.spelling() {
            Spelling::OneLine(game) => {
                let rules = game.rules();
                let is_a_pair = rules.heap_count() == Some(2) && !rules.splits();
                rules.heaps_add() || is_a_pair && rules.is_impartial() && rules.opening.is_none()
            }
            Spelling::Program { written, .. } => {
                written.endings.is_empty() && !written.uses_player() && !written.moves_again()
            }
        };
        if !is_impartial || game.is_misere() || game.has_gain() {
            return Ok(None);
        }
        Ok(Some(Self { program: game.to_program(budget)?, explorer: None }))
    }

    /// That of the start with these `inputs`, in the order declared, unless play can go on for ever.
    pub(crate) fn value(&mut self, inputs: &[Value], budget: &Budget) -> Result<Option<UBig>> {
        let (program, meter) = (&self.program, &mut budget.meter());
        let mut inputs = inputs.iter().cloned().map(Value::into_datum);
        let (mut givens, mut variables) = (Vec::new(), vec![None; program.variables.len()]);
        for role in &program.declared {
            match *role {
                Role::State(index) if program.variables[index].start.is_some() => {}
                Role::State(index) => variables[index] = inputs.next(),
                _ => givens.extend(inputs.next()),
            }
        }
        let state = program.start(&givens, variables, meter)?;
        self.explorer.take_if(|(own, _)| *own != givens);
        let (_, explorer) = match &mut self.explorer {
            Some(known) => known,
            empty => empty.insert((givens.clone(), Explorer::new(&program.tightened(), givens, budget)?)),
        };
        Ok(explorer.grundy_or_cycle(&state, meter)?.ok().map(UBig::from))
    }
}
