//! Conjectures about one-line rules, whose small positions the usual methods decide.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::clamped;
use lastone_lang::expr::{Datum, Name, Role, Scope, Sort};
use lastone_lang::position::Heaps;
use lastone_lang::rules::HeapGame;
use lastone_lang::ruleset::{Ruleset, Spelling};

use super::conjecture::Conjecture;
use super::fit::Sample;
use super::horizon::Horizon;
use super::logic::Labels;
use super::referee::Referee;
use super::tested::{Diligence, Subject, refusal};
use crate::analysis::Analysis;
use crate::analysis::ranges::Ranged;
use crate::table::TableOptions;

const MOST_HEAPS: usize = 4;

/// `n`, or `a`, `b` and so on.
pub(crate) fn heap_names(heaps: usize) -> Vec<Name> {
    let text = |index: usize| if heaps == 1 { "n" } else { &"abcdefghijklmnopqrstuvwxyz"[index % 26..][..1] };
    (0..heaps).map(|index| Name::new(text(index), Role::State(index), Sort::Number)).collect()
}

pub(super) fn scope_of_heaps(heaps: &[UBig]) -> Scope {
    Scope::of(Vec::new(), heaps.iter().map(|heap| Datum::Number(heap.clone().into())).collect())
}

impl Conjecture {
    /// For all starts of `game` and all values of its open `given`s: on Grundy values if `wants_values` or if the game
    /// is a `heap` program, and otherwise on who loses.
    pub(crate) fn of_game(game: &Ruleset, wants_values: bool, budget: &Budget) -> Result<Self> {
        let subject = if wants_values { (Labels::Grundy, 1) } else { (Labels::Losing, game.heap_count().unwrap_or(1)) };
        match game.spelling() {
            Spelling::Program { written: program, .. } => Self::of_program(program, &[], Diligence::FULL, budget),
            Spelling::OneLine(game) => Self::of_rules(game, subject, &[], Diligence::FULL, budget),
        }
    }

    /// A conjecture on the Grundy value of one heap, or on who loses the start of `game` on so many `heaps`.
    pub(crate) fn of_rules(
        game: &HeapGame,
        (labels, heaps): (Labels, usize),
        asked: &[Scope],
        diligence: Diligence,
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
        let (inputs, mut analysis) = (heap_names(heaps), Analysis::default());
        let referee = &Referee::Rules(Box::new(rules.clone()));
        let horizon = Horizon::of_rules(rules);
        let subject = Subject { labels, inputs: &inputs, taken: &inputs, horizon, referee, asked };
        let (mut table, mut lease) = (Vec::<i32>::new(), budget.lease());
        let mut oracle = |values: Vec<Datum>, meter: &mut Meter| {
            meter.spend(64)?;
            let numbers: Vec<UBig> = values.iter().filter_map(|value| value.items()[0].as_ubig().cloned()).collect();
            let label = match &numbers[..] {
                [heap] if !game.rules().is_coupled() => {
                    while table.len() as u64 <= clamped(heap) {
                        let from = table.len() as u64;
                        let options = TableOptions::new(from + from / 8 + 7).with_from(from);
                        let options = if labels == Labels::Losing { options.outcomes_only() } else { options };
                        let mut cursor = options.cursor(&Ranged::Heaps(game.clone()))?;
                        while let Some(rows) = cursor.next_rows(&mut analysis, meter.budget())? {
                            let grundy = rows.grundy.iter().flatten().map(|value| clamped(&value.0) as i32);
                            let losing =
                                rows.losing.iter().filter(|_| labels == Labels::Losing).map(|&loses| loses.into());
                            grundy.chain(losing).try_for_each(|label| lease.push(&mut table, label))?;
                        }
                    }
                    table[clamped(heap) as usize]
                }
                _ => {
                    meter.spend(1 << 10)?;
                    (!analysis.wins(Heaps::start(game, numbers), meter.budget())?).into()
                }
            };
            Ok(Some(Sample { scope: Scope::of(Vec::new(), values), label }))
        };
        Self::of(&subject, Vec::new(), &mut oracle, diligence, budget)
    }
}
