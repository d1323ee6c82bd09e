//! Moves that can be said in a few words, such as "take n mod 4".

use itertools::Itertools;
use lastone_base::phrase::listed;
use lastone_lang::expr::build::{by, minus};
use lastone_lang::expr::{Expr, Op};
use lastone_lang::relation::Track;

use crate::formulas::value_words;

const LARGEST_LEFT: i64 = 12;
const LARGEST_OFFSET: i64 = 3;
const LARGEST_MODULUS: i64 = 40;

/// What one number becomes. The earlier ways are the plainer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Same,
    Plus(i64),
    Number(i64),
    Half,
    /// Another number, so many times, and an offset.
    Like {
        other: usize,
        times: i64,
        plus: i64,
    },
    /// Less another number.
    Without(usize),
    /// The largest number up to it that leaves this `rest`.
    Rounded {
        modulus: i64,
        rest: i64,
    },
}

/// A target for each number of the state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Action(pub Vec<Target>);

fn offset(base: Expr, plus: i64) -> Expr {
    if plus == 0 { base } else { by(if plus > 0 { Op::Add } else { Op::Sub }, &base, plus.unsigned_abs()) }
}

impl Target {
    /// All that make `new` of the number on `track`. Only one that changes `alone` is rounded.
    fn all(track: usize, state: &[i64], new: i64, alone: bool) -> Vec<Self> {
        let old = state[track];
        let mut targets = vec![if new == old { Self::Same } else { Self::Plus(new - old) }];
        targets.extend((new <= LARGEST_LEFT).then_some(Self::Number(new)));
        targets.extend((new == old / 2).then_some(Self::Half));
        for other in (0..state.len()).filter(|&other| other != track) {
            for times in [1, 2] {
                let plus = new - times * state[other];
                targets.extend((plus.abs() <= LARGEST_OFFSET).then_some(Self::Like { other, times, plus }));
            }
            targets.extend((new == old - state[other]).then_some(Self::Without(other)));
        }
        if alone && new < old {
            targets.extend(
                (old - new + 1..=LARGEST_MODULUS).map(|modulus| Self::Rounded { modulus, rest: new % modulus }),
            );
        }
        targets
    }

    pub(super) fn expr(self, track: usize, names: &[Expr]) -> Expr {
        let own = &names[track];
        match self {
            Self::Same => own.clone(),
            Self::Plus(plus) => offset(own.clone(), plus),
            Self::Number(number) => Expr::Number(number.into()),
            Self::Half => by(Op::Div, own, 2),
            Self::Like { other, times: 1, plus } => offset(names[other].clone(), plus),
            Self::Like { other, times, plus } => {
                offset(Expr::binary(Op::Mul, Expr::Number(times.into()), names[other].clone()), plus)
            }
            Self::Without(other) => minus(own, &names[other]),
            Self::Rounded { modulus, rest } => minus(own, &by(Op::Rem, &offset(own.clone(), -rest), modulus as u64)),
        }
    }

    /// It names its number unless that is the `only` one that can change.
    fn in_words(self, track: usize, names: &[Expr], only: bool) -> String {
        let name = &names[track];
        let with = |word: &str| if only { String::new() } else { format!(" {word} {name}") };
        match self {
            Self::Plus(plus) if plus < 0 => format!("take {}{}", -plus, with("from")),
            Self::Plus(plus) => format!("add {plus}{}", with("to")),
            Self::Without(other) => format!("take {}{}", names[other], with("from")),
            Self::Rounded { modulus, rest: 0 } => format!("take {name} mod {modulus}{}", with("from")),
            Self::Rounded { modulus, rest } => format!("take ({name} - {rest}) mod {modulus}{}", with("from")),
            Self::Half => format!("halve {name} (rounding down)"),
            _ if only => format!("leave {}", value_words(&self.expr(track, names))),
            _ => format!("leave {name} = {}", value_words(&self.expr(track, names))),
        }
    }
}

impl Action {
    /// All that lead from `state` to `after` by a move that sets the numbers on the `changed` tracks.
    pub(super) fn all(state: &[i64], after: &[i64], changed: &[Track]) -> Vec<Self> {
        let targets = after.iter().enumerate().map(|(track, &new)| match changed.contains(&(track as Track)) {
            true => Target::all(track, state, new, changed.len() == 1),
            false => vec![Target::Same],
        });
        targets.multi_cartesian_product().map(Self).collect()
    }

    pub(super) fn rounds(&self) -> bool {
        self.0.iter().any(|target| matches!(target, Target::Rounded { .. }))
    }

    pub(super) fn in_words(&self, names: &[Expr], has_one_heap: bool) -> String {
        let changes = self.0.iter().enumerate().filter(|(_, target)| **target != Target::Same).collect_vec();
        let is_a_step = |(_, target): &(usize, &Target)| matches!(target, Target::Plus(_));
        if changes.len() > 1 && !changes.iter().all(is_a_step) {
            let mut news = self.0.iter().enumerate().map(|(track, target)| value_words(&target.expr(track, names)));
            return format!("go from ({}) to ({})", names.iter().join(", "), news.join(", "));
        }
        let mut clauses = changes.iter().map(|(track, it)| it.in_words(*track, names, has_one_heap)).collect_vec();
        // `take 1 from a and 4 from b` needs its verb only once.
        if clauses.iter().all(|clause| clause.starts_with("take ")) {
            clauses.iter_mut().skip(1).for_each(|clause| clause.replace_range(.."take ".len(), ""));
        }
        listed(clauses, "and")
    }
}
