//! One-line rules as a relation.

use dashu_int::UBig;

use super::translate::{Translator, in_family};
use super::{AFTER, Alteration, Dimension, MOST_NUMBERS, Provenance, Relation};
use crate::expr::{Expr, Name, Role, Sort, Var};
use crate::relation::{Affine, Logic, Track};
use crate::rules::amounts::{Formula, Term};
use crate::rules::vectors::Vector;
use crate::rules::{Coupling, Moves, Rules, Turn};

const MOST_RUNS: usize = 64;

/// What one-line rules can remember. In a state they follow the givens and the heaps, in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Remembered {
    Last,
    Most,
    IsSecondPlayer,
    IsOpening,
}

struct RulesTranslation {
    translator: Translator,
    heaps: Vec<Track>,
    recalled: Vec<(Remembered, Track)>,
}

fn recalled(rules: &Rules) -> impl Iterator<Item = Remembered> {
    let all = [
        (Remembered::Last, rules.uses(Var::Last)),
        (Remembered::Most, rules.uses(Var::Most)),
        (Remembered::IsSecondPlayer, rules.second.is_some()),
        (Remembered::IsOpening, rules.opening.is_some()),
    ];
    all.into_iter().filter_map(|(recall, is_used)| is_used.then_some(recall))
}

/// The state of `heaps` at `turn`, under rules whose givens have values.
pub fn state_of(rules: &Rules, heaps: &[UBig], turn: &Turn) -> Vec<UBig> {
    let value = |recall| match recall {
        Remembered::Last => turn.last.clone(),
        Remembered::Most => turn.most.clone(),
        Remembered::IsSecondPlayer => u8::from(turn.is_second_player).into(),
        Remembered::IsOpening => u8::from(turn.is_opening).into(),
    };
    heaps.iter().cloned().chain(recalled(rules).map(value)).collect()
}

impl Relation {
    /// The game on so many `heaps`, if its moves are linear.
    pub fn of_rules(rules: &Rules, heaps: usize) -> Option<Self> {
        let is_linear =
            |moves: &Moves| moves.code.is_empty() && matches!(moves.coupling, None | Some(Coupling::Vectors(_)));
        let size = rules.givens.len() + heaps + recalled(rules).count();
        let fits = heaps > 0 && size <= MOST_NUMBERS && rules.heap_count().is_none_or(|count| count == heaps);
        if !fits || !rules.all_moves().all(is_linear) {
            return None;
        }
        let mut relation = Self::with_givens(&rules.givens);
        let letters = ('a'..='z').map(String::from).filter(|text| rules.givens.iter().all(|it| *it.text != **text));
        let names = letters.zip(0..heaps).map(|(text, index)| match heaps {
            1 => Expr::Var(Var::Heap),
            _ => Expr::Name(Name::new(&text, Role::State(index), Sort::Number)),
        });
        let heaps: Vec<Track> = names.map(|name| relation.add(Dimension::new(name, Provenance::Heap))).collect();
        let recalled = recalled(rules).map(|recall| (recall, relation.remember(recall, rules))).collect();
        let mut lowering = RulesTranslation { translator: relation.translator(), heaps, recalled };
        let turns = lowering.turns(rules);
        for heap in lowering.heaps.clone() {
            relation.moves.push(lowering.takes(heap, &turns)?);
        }
        for (is_its_turn, moves) in &turns {
            for vector in moves.vectors() {
                relation.moves.extend(lowering.vector(vector, is_its_turn)?);
            }
        }
        relation.moves.retain(|alteration| alteration.is_legal != Logic::FALSE);
        if rules.misere {
            relation.may_lose = relation.has_a_move();
        }
        Some(relation)
    }

    fn remember(&mut self, recall: Remembered, rules: &Rules) -> Track {
        // With no opening, the previous take is part of the question.
        let amount = |var| {
            Dimension::new(Expr::Var(var), if rules.opening.is_some() { Provenance::Memory } else { Provenance::Heap })
        };
        let track = self.add(match recall {
            Remembered::Last => amount(Var::Last),
            Remembered::Most => amount(Var::Most),
            Remembered::IsSecondPlayer => Dimension::called("second", Provenance::Memory),
            Remembered::IsOpening => Dimension::called("opening", Provenance::Memory),
        });
        if matches!(recall, Remembered::IsSecondPlayer | Remembered::IsOpening) {
            self.narrow(track, 2);
        }
        if self.dimensions[track as usize].origin == Provenance::Memory {
            self.start =
                self.start.clone() & Logic::equal(Affine::track(track), i64::from(recall == Remembered::IsOpening));
        }
        track
    }
}

impl RulesTranslation {
    /// Each list of moves, and when it is in force.
    fn turns<'a>(&self, rules: &'a Rules) -> Vec<(Logic, &'a Moves)> {
        let (mut turns, mut otherwise) = (Vec::new(), Logic::TRUE);
        for (recall, moves) in [(Remembered::IsOpening, &rules.opening), (Remembered::IsSecondPlayer, &rules.second)] {
            if let Some((moves, &(_, flag))) = moves.as_ref().zip(self.recalled.iter().find(|it| it.0 == recall)) {
                turns.push((otherwise.clone() & Logic::equal(Affine::track(flag), 1), moves));
                otherwise = otherwise & Logic::equal(Affine::track(flag), 0);
            }
        }
        turns.push((otherwise, &rules.main));
        turns
    }

    fn takes(&mut self, heap: Track, turns: &[(Logic, &Moves)]) -> Option<Alteration> {
        let (choice, size) = (self.translator.fresh(), Affine::track(heap));
        let take = Affine::track(choice) + 1;
        let mut allowed = Vec::new();
        for (is_its_turn, term) in
            turns.iter().flat_map(|(when, moves)| moves.amounts.terms.iter().map(move |it| (when, it)))
        {
            let allows = self.translator.with(Expr::Var(Var::Heap), size.clone(), |translator| {
                translator.with(Expr::Var(Var::Amount), take.clone(), |translator| allows(term, &take, translator))
            });
            allowed.push(is_its_turn.clone() & allows?);
        }
        let is_legal = Logic::equal(Affine::track(AFTER + heap), size - &take) & Logic::any(allowed);
        Some(self.remembering(Alteration { changed: vec![heap], choices: vec![choice], is_legal }))
    }

    /// The move, and beside it a loop wherever it is an error for not lowering the total, so that no proof is found.
    fn vector(&mut self, vector: &Vector, is_its_turn: &Logic) -> Option<[Alteration; 2]> {
        let choices: Vec<Track> = vector.uses(Var::Amount).then(|| self.translator.fresh()).into_iter().collect();
        let k = choices.iter().copied().map(Affine::track).sum::<Affine>() + 1;
        let moved = self.heaps.iter().zip(&vector.parts).filter(|(_, part)| **part != Expr::number(0));
        let changed: Vec<Track> = moved.clone().map(|(&heap, _)| heap).collect();
        let mut parts = vec![
            is_its_turn.clone(),
            Logic::at_most(&k, self.heaps.iter().copied().map(Affine::track).sum::<Affine>()),
        ];
        self.translator.with(Expr::Var(Var::Amount), k, |translator| {
            for (&heap, part) in moved {
                parts.push(translator.equals(part, &(Affine::track(heap) - Affine::track(AFTER + heap)))?);
            }
            vector.condition.iter().try_for_each(|condition| translator.truth(condition).map(|it| parts.push(it)))
        })?;
        let alteration = Alteration { changed, choices, is_legal: Logic::all(parts) };
        let is_idle = alteration.is_legal.clone() & Logic::at_most(self.take_of(&alteration), 0);
        let is_legal = Alteration { is_legal: is_idle, ..alteration.clone() }.is_open();
        Some([self.remembering(alteration), Alteration { changed: Vec::new(), choices: Vec::new(), is_legal }])
    }

    fn take_of(&self, alteration: &Alteration) -> Affine {
        let total: Affine = self.heaps.iter().copied().map(Affine::track).sum();
        -alteration.sum_after(&total) + total
    }

    fn remembering(&self, mut alteration: Alteration) -> Alteration {
        let take = self.take_of(&alteration);
        for &(recall, track) in &self.recalled {
            let (old, new) = (Affine::track(track), Affine::track(AFTER + track));
            let update = match recall {
                Remembered::Last => Logic::equal(new, &take),
                Remembered::Most => {
                    Logic::at_most(&old, &take) & Logic::equal(&new, &take)
                        | Logic::less(&take, &old) & Logic::equal(new, old)
                }
                Remembered::IsSecondPlayer => Logic::equal(new + old, 1),
                Remembered::IsOpening => Logic::equal(new, 0),
            };
            alteration.changed.push(track);
            alteration.is_legal = alteration.is_legal & update;
        }
        alteration
    }
}

fn allows(term: &Term, take: &Affine, translator: &mut Translator) -> Option<Logic> {
    let number = |amount: &UBig| Affine::number(amount.clone());
    let runs = Some(term.constants.runs()).filter(|runs| runs.len() <= MOST_RUNS)?;
    let run = |(first, last): &(UBig, UBig)| match first == last {
        true => Logic::equal(take, number(first)),
        false => Logic::at_most(number(first), take) & Logic::at_most(take, number(last)),
    };
    let mut listed: Vec<Logic> = runs.iter().map(run).collect();
    listed.extend(term.constants.tail().map(|first| Logic::at_most(number(first), take)));
    for family in &term.families {
        listed.push(in_family(take.clone(), family)?);
    }
    for formula in &term.formulas {
        listed.push(match formula {
            Formula::One(amount) => translator.equals(amount, take)?,
            Formula::Range(first, last) => translator.between(take, first, last)?,
            Formula::Divisors | Formula::ProperDivisors => return None,
        });
    }
    let listed = if term.excluded { !Logic::any(listed) } else { Logic::any(listed) };
    Some(listed & term.condition.as_ref().map_or(Some(Logic::TRUE), |condition| translator.truth(condition))?)
}
