//! A game program as a relation.

use itertools::Itertools;

use super::translate::Translator;
use super::{AFTER, Alteration, Dimension, MOST_NUMBERS, Provenance, Relation};
use crate::expr::{Clause, Domain, Expr, Name, Op, Role, Sort};
use crate::program::{MoveRule, Operation, Program, Verdict};
use crate::relation::{Affine, Logic, Track};

/// A constant range this short may be written out, where its variable is not used linearly.
const MOST_UNROLLED: i64 = 32;

/// A `require` with a larger bound leaves too many cases.
const LARGEST_BOUND: u64 = 64;

struct MoveTranslation<'a> {
    program: &'a Program,
    rule: &'a MoveRule,
}

impl Relation {
    /// The game, if it has a few numbers and linear moves, and ends in a win or a loss. A state holds the givens, the
    /// variables, and then `player - 1` if that is used.
    pub fn of_program(program: &Program) -> Option<Self> {
        let mut names = program.givens.iter().chain(program.variables.iter().map(|variable| &variable.name));
        let size = names.clone().count() + usize::from(program.uses_player());
        if size > MOST_NUMBERS || names.any(Name::is_list) || program.has_gain() || !program.is_plain() {
            return None;
        }
        let mut relation = Self::with_givens(&program.givens);
        for variable in &program.variables {
            let origin = if variable.start.is_some() { Provenance::Memory } else { Provenance::Heap };
            relation.add(Dimension::new(Expr::Name(variable.name.clone()), origin));
        }
        relation.bound_as_required(program);
        let mut translator = relation.translator();
        let side = program.uses_player().then(|| relation.add(Dimension::called("second", Provenance::Memory)));
        if let Some(side) = side {
            relation.narrow(side, 2);
            relation.start = Logic::equal(Affine::track(side), 0);
        }
        let player = Expr::Name(Name::new("player", Role::Player, Sort::Number));
        let value = side.map(Affine::track).unwrap_or_default() + 1;
        translator.with(player, value, |translator| relation.play(program, side, translator))?;
        Some(relation)
    }

    /// Beside another heap, one that a `require` keeps small and that moves only take from is a few cases.
    fn bound_as_required(&mut self, program: &Program) {
        let mut tests: Vec<&Expr> = program.requirements.iter().collect();
        while let Some(test) = tests.pop() {
            let Expr::Binary(op, left, right) = test else { continue };
            let (name, limit) = match op {
                Op::Less | Op::AtMost => (left, right),
                Op::Greater | Op::AtLeast => (right, left),
                Op::And => {
                    tests.extend([&**left, &**right]);
                    continue;
                }
                _ => continue,
            };
            let Expr::Name(Name { role: Role::State(variable), .. }) = **name else { continue };
            let Some(limit) = limit.constant().and_then(|limit| u8::try_from(limit).ok()) else { continue };
            let end = u64::from(limit) + u64::from(matches!(op, Op::AtMost | Op::AtLeast));
            let mut changes =
                program.moves.iter().flat_map(|rule| &rule.assignments).filter(|it| it.variable == variable);
            let large = self.tracks_where(|it| it.origin == Provenance::Heap && it.below.is_none());
            let track = (program.givens.len() + variable) as Track;
            let is_beside_another = large.len() > 1 && large.contains(&track) && !program.is_heap;
            if is_beside_another && end <= LARGEST_BOUND && changes.all(|it| it.operation == Operation::Subtract) {
                self.narrow(track, end.next_power_of_two().max(2));
            }
        }
    }

    fn play(&mut self, program: &Program, side: Option<Track>, translator: &mut Translator) -> Option<()> {
        for (track, variable) in (program.givens.len() as Track..).zip(&program.variables) {
            if let Some(start) = &variable.start {
                let first_turn = |other| (Some(other) == side).then(Affine::default);
                self.start =
                    self.start.clone() & translator.equals(start, &Affine::track(track))?.substituted(&first_turn);
            }
        }
        let (mut goes_on, mut is_lost) = (Logic::TRUE, Logic::FALSE);
        for ending in &program.endings {
            match ending.verdict {
                Verdict::Lose => is_lost = is_lost | goes_on.clone() & translator.truth(&ending.condition)?,
                Verdict::Win => {}
                Verdict::Tie => return None,
            }
            goes_on = goes_on & !translator.truth(&ending.condition)?;
        }
        for rule in &program.moves {
            let lowering = MoveTranslation { program, rule };
            let loops = rule.clauses.iter().filter(|clause| matches!(clause, Clause::For(..)));
            let choices: Vec<Track> = loops.map(|_| translator.fresh()).collect();
            let flip = side.map(|side| Logic::equal(Affine::track(side) + Affine::track(AFTER + side), 1));
            let is_legal = goes_on.clone() & lowering.clauses(&rule.clauses, &choices, translator)? & Logic::all(flip);
            let changed = lowering.assigned().map(|variable| lowering.track(variable)).chain(side).collect();
            self.moves.push(Alteration { changed, choices, is_legal });
        }
        self.may_lose = is_lost | if program.misere { self.has_a_move() } else { goes_on };
        Some(())
    }
}

impl MoveTranslation<'_> {
    fn track(&self, variable: usize) -> Track {
        (self.program.givens.len() + variable) as Track
    }

    fn assigned(&self) -> impl Iterator<Item = usize> {
        self.rule.assignments.iter().map(|assignment| assignment.variable).sorted().dedup()
    }

    /// The choice of a `for` counts its rounds from 0.
    fn clauses(&self, clauses: &[Clause], choices: &[Track], translator: &mut Translator) -> Option<Logic> {
        let (name, domain, later) = match clauses {
            [] => return self.assignments(translator),
            [Clause::If(condition), later @ ..] => {
                return Some(translator.truth(condition)? & self.clauses(later, choices, translator)?);
            }
            [Clause::For(name, domain), later @ ..] => (Expr::Name(name.clone()), domain, later),
        };
        let round = Affine::track(choices[0]);
        let rest = |translator: &mut Translator, value: Affine| {
            translator.with(name.clone(), value, |translator| self.clauses(later, &choices[1..], translator))
        };
        let listed = |translator: &mut Translator, items: &[Expr]| {
            let case = |(index, item)| Some(Logic::equal(&round, index) & translator.about(item, rest)?);
            (0i64..).zip(items).map(case).collect::<Option<Vec<_>>>().map(Logic::any)
        };
        match domain {
            Domain::Items(Expr::List(items)) => listed(translator, items),
            Domain::Range(first, last) => {
                let in_range = translator.about(first, |translator, first| {
                    let value = first + &round;
                    Some(
                        translator.about(last, |_, last| Some(Logic::at_most(&value, last)))?
                            & rest(translator, value)?,
                    )
                });
                in_range.or_else(|| {
                    let [first, last] = [first, last].map(|end| i32::try_from(end.constant()?).ok().map(i64::from));
                    let items = Some(first?..=last?).filter(|range| range.end() - range.start() < MOST_UNROLLED)?;
                    listed(translator, &items.map(|item| Expr::Number(item.into())).collect::<Vec<_>>())
                })
            }
            _ => None,
        }
    }

    /// No track holds a negative number, so a move to one is no move.
    fn assignments(&self, translator: &mut Translator) -> Option<Logic> {
        let result = |variable: usize| {
            let old = Expr::Name(self.program.variables[variable].name.clone());
            let own = self.rule.assignments.iter().filter(|assignment| assignment.variable == variable);
            let new = own.fold(old, |value, assignment| match assignment.operation {
                Operation::Set => assignment.value.clone(),
                Operation::Add => Expr::binary(Op::Add, value, assignment.value.clone()),
                Operation::Subtract => Expr::binary(Op::Sub, value, assignment.value.clone()),
            });
            translator.equals(&new, &Affine::track(AFTER + self.track(variable)))
        };
        let results = self.assigned().map(result).collect::<Option<Vec<_>>>()?;
        // A value that a later one replaces is still worked out, and may fail.
        self.rule.assignments.iter().try_for_each(|assignment| translator.truth(&assignment.value).map(drop))?;
        Some(Logic::all(results))
    }
}
