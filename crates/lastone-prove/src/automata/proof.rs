//! The proof that an automaton accepts exactly the losing states. Nothing else in this folder is trusted.
//!
//! If all play ends, one set alone has no move inside it and a move into it from everywhere else.

use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::{AFTER, Alteration, Logic, Numeration, Relation, Track};

use super::compile::Compile;
use super::dfa::Dfa;

/// A relation within its domain, in one numeration.
pub(super) struct Compiled<'a> {
    pub relation: &'a Relation,
    /// Each reads the whole state, and the changed numbers after it.
    pub moves: Vec<Dfa>,
    pub may_lose: Dfa,
}

impl<'a> Compiled<'a> {
    pub(super) fn new(relation: &'a Relation, numeration: Numeration, meter: &mut Meter) -> Result<Self> {
        let domain = relation.domain.compile(numeration, meter)?.widened(relation.tracks(), meter)?;
        let may_lose = relation.may_lose.compile(numeration, meter)?.and(&domain, meter)?;
        let compile = |alteration: &Alteration| {
            let after = alteration.changed.iter().map(|track| AFTER + track);
            alteration.joins().compile(numeration, meter)?.and(&domain, meter)?.widened(after, meter)
        };
        Ok(Self { relation, moves: relation.moves.iter().map(compile).collect::<Result<_>>()?, may_lose })
    }

    pub(super) fn numeration(&self) -> Numeration {
        self.may_lose.numeration()
    }

    /// Whether some move makes its `statement` true.
    pub(super) fn some_move(&self, statement: impl Fn(&Alteration) -> Logic, meter: &mut Meter) -> Result<bool> {
        self.some_of(&self.moves, statement, meter)
    }

    pub(super) fn some_of(
        &self,
        moves: &[Dfa],
        statement: impl Fn(&Alteration) -> Logic,
        meter: &mut Meter,
    ) -> Result<bool> {
        for (dfa, alteration) in moves.iter().zip(&self.relation.moves).filter(|(dfa, _)| !dfa.is_empty()) {
            if dfa.meets(&statement(alteration).compile(self.numeration(), meter)?, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `losing`, which reads the whole state, ignores padding and has the two properties.
    pub(super) fn proves(&self, losing: &Dfa, meter: &mut Meter) -> Result<bool> {
        if !losing.ignores_padding() || !losing.without(&self.may_lose, meter)?.is_empty() {
            return Ok(false);
        }
        // Most wrong guesses fail this half, which needs no subsets.
        let mut winning_moves = Vec::new();
        for (dfa, alteration) in self.moves.iter().zip(&self.relation.moves) {
            let winning = dfa.and(&losing.renamed(|track| alteration.after(track), meter)?, meter)?;
            if winning.meets(losing, meter)? {
                return Ok(false);
            }
            winning_moves.push(winning);
        }
        let mut unexplained = self.may_lose.without(losing, meter)?;
        for winning in winning_moves {
            unexplained = unexplained.without(&winning.project(|track: Track| track >= AFTER, meter)?, meter)?;
        }
        Ok(unexplained.is_empty())
    }
}
