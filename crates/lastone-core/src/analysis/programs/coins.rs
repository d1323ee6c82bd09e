//! The attempt on a program whose shape is a row of coins.

use std::ops::Range;

use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::limits;
use lastone_base::natural::big;
use lastone_lang::expr::{Datum, Name};
use lastone_lang::position::choices::{Action, Choice};
use lastone_lang::position::{Instance, Part, Position};
use lastone_lang::program::Verdict;
use lastone_lang::rules::coins::Pick;
use lastone_lang::shape::CoinProgram;
use lastone_prove::coins::magnitude;

use super::Row;
use crate::analysis::Analysis;
use crate::analysis::coins::{SolvedRow, has_a_large_table};
use crate::analysis::decision::{Basis, Decision};

pub(super) struct OfCoins {
    shape: CoinProgram,
    /// The program without its gains, whose moves are listed without adding up their coins.
    unscored: Instance,
    /// The latest row. It follows each best move that is found, so that a whole line of play needs one table.
    latest: Option<Followed>,
}

struct Followed {
    solved: SolvedRow,
    /// That of the list, when it was solved.
    len: usize,
    state: Vec<Datum>,
    is_second_player: bool,
}

impl OfCoins {
    /// `None` unless the program has that shape.
    pub(super) fn new(instance: &Instance, budget: &Budget) -> Result<Option<Self>> {
        let program = instance.program();
        let is_scored = |name: &Name| {
            let mut gains = program.moves.iter().filter_map(|rule| rule.gain.as_ref());
            name.is_list() && gains.any(|gain| gain.names(&|other| other == name))
        };
        let put_in = |(name, given): (&Name, &Datum)| {
            let is_short = given.items().len() <= super::LONGEST_PUT_IN;
            (is_short && program.plays_with(name) && !is_scored(name)).then(|| given.clone())
        };
        let givens: Vec<_> = program.givens.iter().zip(&*instance.givens).map(put_in).collect();
        let Some(shape) = instance.game.bound(&givens, budget)?.shape(budget)?.coins().cloned() else {
            return Ok(None);
        };
        let mut unscored = program.clone();
        unscored.moves.iter_mut().for_each(|rule| rule.gain = None);
        let unscored = Instance { game: unscored.into(), givens: instance.givens.clone() };
        Ok(Some(Self { shape, unscored, latest: None }))
    }

    /// The list of the coins, and where those that are left lie in it.
    fn coins(&self, state: &[Datum]) -> Option<(Datum, Range<usize>)> {
        let given = |name: &Name| {
            let index = self.unscored.program().givens.iter().position(|own| own.text == name.text);
            self.unscored.givens[index.expect("the shape is of this program")].clone()
        };
        let list = self.shape.list(given, state);
        let stretch = self.shape.stretch(state, list.items().len())?;
        Some((list, stretch))
    }

    fn is_at(&self, row: Row) -> bool {
        self.latest.as_ref().is_some_and(|it| it.state == row.state && it.is_second_player == row.is_second_player)
    }

    /// `None` if the state is no row of coins, or its numbers are too large for the tables.
    fn solved(&mut self, row: Row, budget: &Budget) -> Result<Option<&SolvedRow>> {
        if !self.is_at(row) {
            self.latest = None;
            let Some((list, stretch)) = self.coins(row.state) else { return Ok(None) };
            let coins: Option<Vec<i128>> = list.items()[stretch].iter().map(|coin| coin.try_into().ok()).collect();
            let turn = self.shape.turn(row.state, row.is_second_player);
            let remembers_little = *(&turn.last).max(&turn.most) <= big(limits::HEAPS as u64);
            let Some(coins) = coins.filter(|coins| remembers_little && magnitude(coins).is_ok()) else {
                return Ok(None);
            };
            let solved = SolvedRow::new(&self.shape.game, coins, &turn, budget)?;
            self.latest = Some(Followed {
                solved,
                len: list.items().len(),
                state: row.state.to_vec(),
                is_second_player: row.is_second_player,
            });
        }
        Ok(self.latest.as_ref().map(|latest| &latest.solved))
    }

    /// Visits the best moves of `position` in the order written, until `visit` returns false.
    pub(super) fn each_best(
        &mut self,
        position: &Position,
        one_will_do: bool,
        budget: &Budget,
        visit: &mut dyn FnMut(Choice) -> Result<bool>,
    ) -> Result<()> {
        let row = Row::lone(position).expect("a row of coins is one state");
        self.solved(row, budget)?;
        let Followed { mut solved, len, .. } = self.latest.take().expect("the position was solved as a row of coins");
        let rows = vec![(row.state.to_vec(), big(1))];
        let unscored = Position { parts: [Part::Program(self.unscored.clone(), rows)].into(), ..position.clone() };
        let mut first = None;
        unscored.each_choice(&mut budget.meter(), &mut |mut choice: Choice, meter: &mut Meter| {
            let Action::Play { left, gain, operands: Some(operands), .. } = &mut choice.action else {
                unreachable!("the move is one of a program")
            };
            let state = &left[0].0;
            let rest = self.shape.stretch(state, len).expect("a move leaves a row");
            let pick = Pick::new(solved.coins_left() - rest.len(), self.shape.ends[operands.rule]);
            meter.spend(64)?;
            if !solved.is_best(pick, one_will_do, budget)? {
                return Ok(true);
            }
            *gain = solved.gain(pick).into();
            first.get_or_insert_with(|| (pick, state.clone()));
            visit(choice)
        })?;
        if let Some((pick, state)) = first {
            solved.play(pick, budget)?;
            self.latest = Some(Followed { solved, len, state, is_second_player: !row.is_second_player });
        }
        Ok(())
    }
}

impl Analysis {
    pub(super) fn of_coins(&mut self, position: &Position, budget: &Budget) -> Result<Option<&mut OfCoins>> {
        match position.lone_row() {
            Some((instance, _)) if position.has_gain() => Ok(self.of_program(instance, budget)?.coins.as_mut()),
            _ => Ok(None),
        }
    }

    pub(in crate::analysis) fn by_coins(&mut self, position: &Position, budget: &Budget) -> Result<Option<Decision>> {
        let (Some(known), Some(row)) = (self.of_coins(position, budget)?, Row::lone(position)) else { return Ok(None) };
        let Some(solved) = known.solved(row, budget)? else { return Ok(None) };
        let lead = solved.lead.into();
        let decision = Decision::new(Verdict::of_lead(&lead), Basis::Coins { is_fused: solved.is_fused() });
        Ok(Some(Decision { lead: Some(lead), ..decision }))
    }

    /// Whether the position is a row of coins whose table is large, and still to be made.
    pub(in crate::analysis) fn needs_many_stretches(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        let (Some(known), Some(row)) = (self.of_coins(position, budget)?, Row::lone(position)) else {
            return Ok(false);
        };
        let is_large = |(_, stretch): (Datum, Range<usize>)| has_a_large_table(&known.shape.game, stretch.len());
        Ok(!known.is_at(row) && known.coins(row.state).is_some_and(is_large))
    }
}
