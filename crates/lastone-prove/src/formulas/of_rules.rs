//! Conjectures about one-line rules.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::expr::{Datum, Name, Role, Scope, Sort};
use lastone_lang::rules::HeapGame;
use lastone_lang::ruleset::{Ruleset, Spelling};

use super::conjecture::Conjecture;
use super::fit::Sample;
use super::horizon::Horizon;
use super::logic::Labels;
use super::referee::Referee;
use super::tested::{Diligence, Subject, refusal};

const MOST_HEAPS: usize = 4;

/// Gives the label of the start on some small heaps.
pub type Judge = Box<dyn FnMut(Vec<UBig>, &mut Meter) -> Result<i32>>;

/// Makes the judge for a game, from whatever decides small positions the quickest.
pub type Judges = fn(&HeapGame, Labels, &Budget) -> Judge;

/// `n`, or `a`, `b` and so on.
pub fn heap_names(heaps: usize) -> Vec<Name> {
    let text = |index: usize| if heaps == 1 { "n" } else { &"abcdefghijklmnopqrstuvwxyz"[index % 26..][..1] };
    (0..heaps).map(|index| Name::new(text(index), Role::State(index), Sort::Number)).collect()
}

pub fn scope_of_heaps(heaps: &[UBig]) -> Scope {
    Scope::of(Vec::new(), heaps.iter().map(|heap| Datum::Number(heap.clone().into())).collect())
}

impl Conjecture {
    /// For all starts of `game` and all values of its open `given`s: on Grundy values if `wants_values` or if the game
    /// is a `heap` program, and otherwise on who loses.
    pub fn of_game(
        game: &Ruleset,
        wants_values: bool,
        diligence: Diligence,
        judges: Judges,
        budget: &Budget,
    ) -> Result<Self> {
        let subject = if wants_values { (Labels::Grundy, 1) } else { (Labels::Losing, game.heap_count().unwrap_or(1)) };
        match game.spelling() {
            Spelling::Program { written: program, .. } => Self::of_program(program, &[], diligence, budget),
            Spelling::OneLine(game) => Self::of_rules(game, subject, &[], diligence, judges, budget),
        }
    }

    /// A conjecture on the Grundy value of one heap, or on who loses the start of `game` on so many `heaps`.
    pub fn of_rules(
        game: &HeapGame,
        (labels, heaps): (Labels, usize),
        asked: &[Scope],
        diligence: Diligence,
        judges: Judges,
        budget: &Budget,
    ) -> Result<Self> {
        let rules = game.rules();
        if !rules.givens.is_empty() {
            return Err(refusal("one-line rules need a value for each `given`; a program does not"));
        } else if labels == Labels::Grundy && (!rules.heaps_add() || rules.is_coupled() || rules.misere) {
            return Err(refusal("these heaps have no Grundy values"));
        } else if heaps > MOST_HEAPS {
            return Err(refusal(format!("these heaps do not add, and a formula is sought for at most {MOST_HEAPS}")));
        }
        let inputs = heap_names(heaps);
        let referee = &Referee::Rules(Box::new(rules.clone()));
        let horizon = Horizon::of_rules(rules);
        let subject = Subject { labels, inputs: &inputs, taken: &inputs, horizon, referee, asked };
        let mut judge = judges(game, labels, budget);
        let mut oracle = |values: Vec<Datum>, meter: &mut Meter| {
            meter.spend(64)?;
            let numbers: Vec<UBig> = values.iter().filter_map(|value| value.items()[0].as_ubig().cloned()).collect();
            let label = judge(numbers, meter)?;
            Ok(Some(Sample { scope: Scope::of(Vec::new(), values), label }))
        };
        Self::of(&subject, Vec::new(), &mut oracle, diligence, budget)
    }
}
