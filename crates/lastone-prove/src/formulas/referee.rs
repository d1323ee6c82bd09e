//! The starts of a game and the moves from them, for one-line rules and programs alike.

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Datum, Expr, Scope};
use lastone_lang::program::{MoveRule, Program, Verdict};
use lastone_lang::rules::{Rules, Turn};

use super::of_rules::scope_of_heaps;

/// Takes the independent parts that a move leaves, each with its number of copies. Returns whether to go on.
pub(super) type VisitParts<'a> = dyn FnMut(Vec<(Scope, UBig)>, &mut Meter) -> Result<bool> + 'a;

#[derive(Clone, Debug)]
pub(super) enum Referee {
    Rules(Box<Rules>),
    Program {
        program: Box<Program>,
        /// The value of each `given` that is no input.
        fixed: Vec<Option<Datum>>,
        /// The program with one `move` statement at a time.
        statements: Vec<Program>,
    },
}

impl Referee {
    pub(super) fn of_program(program: &Program, fixed: &[Option<Datum>]) -> Self {
        let mut bare = program.tightened();
        let moves = std::mem::take(&mut bare.moves);
        let statements = moves.into_iter().map(|rule| Program { moves: vec![rule], ..bare.clone() }).collect();
        Self::Program { program: Box::new(program.clone()), fixed: fixed.to_vec(), statements }
    }

    /// The start with these `values` of the inputs.
    pub(super) fn start(&self, values: Vec<Datum>, meter: &mut Meter) -> Result<Scope> {
        let Self::Program { program, fixed, .. } = self else { return Ok(Scope::of(Vec::new(), values)) };
        let mut values = values.into_iter();
        let givens = fixed.iter().filter_map(|fixed| fixed.clone().or_else(|| values.next())).collect_vec();
        let free = program.variables.iter().map(|variable| if variable.start.is_none() { values.next() } else { None });
        let state = program.start(&givens, free.collect(), meter)?;
        Ok(Scope::of(givens, state))
    }

    /// Whether a position that a move has left could also be the start of a game.
    pub(super) fn is_a_start(&self, scope: &Scope, meter: &mut Meter) -> Result<bool> {
        match self {
            Self::Rules(rules) => Ok(!scope.is_second_player && rules.opening.is_none() && !rules.has_memory()),
            Self::Program { program, .. } => program.is_a_start(scope, meter),
        }
    }

    pub(super) fn is_misere(&self) -> bool {
        match self {
            Self::Rules(rules) => rules.misere,
            Self::Program { program, .. } => program.misere,
        }
    }

    pub(super) fn ending(&self, scope: &Scope, meter: &mut Meter) -> Result<Option<Verdict>> {
        match self {
            Self::Rules(_) => Ok(None),
            Self::Program { program, .. } => program.ending(scope, meter),
        }
    }

    /// The named sets of numbers that the rules mention.
    pub(super) fn families(&self) -> Vec<Family> {
        let mut families = Vec::new();
        let mut exprs = Vec::new();
        match self {
            Self::Program { program, .. } => {
                exprs.extend(program.endings.iter().map(|ending| &ending.condition));
                exprs.extend(program.moves.iter().flat_map(MoveRule::exprs));
            }
            Self::Rules(rules) => {
                for moves in rules.all_moves() {
                    exprs.extend(moves.vectors().iter().flat_map(|vector| &vector.condition));
                    for term in &moves.amounts.terms {
                        families.extend(term.families.iter().cloned());
                        exprs.extend(&term.condition);
                    }
                }
            }
        }
        for part in exprs.into_iter().flat_map(Expr::parts) {
            if let Expr::InFamily(_, family) = part {
                families.push(family.clone());
            }
        }
        families.into_iter().unique().collect()
    }

    /// Visits the first `most` moves of each `move` statement, and returns whether that was all of them.
    ///
    /// The heaps of one-line rules are separate parts if they `add`. The second player is to move only where it matters.
    pub(super) fn each_move(
        &self,
        scope: &Scope,
        add: bool,
        most: usize,
        meter: &mut Meter,
        visit: &mut VisitParts,
    ) -> Result<bool> {
        match self {
            Self::Rules(rules) => each_of_rules(rules, scope, add, most, meter, visit),
            Self::Program { program, statements, .. } => {
                let is_second_player = program.uses_player() && !scope.is_second_player;
                let part = |(state, copies)| {
                    let mut after = Scope::of(scope.givens.clone(), state);
                    after.is_second_player = is_second_player;
                    (after, copies)
                };
                let mut saw_all = true;
                for statement in statements {
                    let mut count = 0;
                    let mut goes_on = true;
                    saw_all &= statement.each_play(scope, &mut 0, meter, &mut |play, meter| {
                        count += 1;
                        goes_on = visit(play.rows().into_iter().map(part).collect(), meter)?;
                        Ok(goes_on && count < most)
                    })?;
                    if !goes_on {
                        break;
                    }
                }
                Ok(saw_all)
            }
        }
    }
}

fn each_of_rules(
    rules: &Rules,
    scope: &Scope,
    add: bool,
    most: usize,
    meter: &mut Meter,
    visit: &mut VisitParts,
) -> Result<bool> {
    // A scope has no room for what such rules remember.
    if rules.opening.is_some() || rules.has_memory() {
        return Ok(false);
    }
    let heaps = scope.state.iter().filter_map(|heap| heap.items()[0].as_ubig().cloned()).collect_vec();
    let turn = Turn { is_second_player: scope.is_second_player, ..Turn::default() };
    let part = |heaps: &[UBig]| {
        let mut after = scope_of_heaps(heaps);
        after.is_second_player = rules.second.is_some() && !scope.is_second_player;
        (after, UBig::ONE)
    };
    let inner = &mut meter.budget().meter();
    let mut count = 0;
    rules.moves(&turn).for_each(&heaps, &turn, meter, &mut |step| {
        count += 1;
        let after = step.apply(&heaps);
        let parts = after.chunks(if add { 1 } else { heaps.len() }).map(part).collect();
        Ok(visit(parts, inner)? && count < most)
    })
}
