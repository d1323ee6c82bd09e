//! The reason for an answer, in a sentence or two.

use lastone_base::budget::Budget;
use lastone_base::method::Method;
use lastone_base::natural::brief;
use lastone_base::phrase::{counted, listed};

use crate::analysis::Analysis;
use crate::analysis::algebra::Algebra;
use crate::analysis::plan::{Decision, Plan};
use crate::analysis::shape::Shape;
use crate::analysis::sum::Sum;
use crate::game::Position;
use crate::pattern::words;

/// The values of more heaps than this are not spelled out.
const MOST_SHOWN: usize = 8;

pub(super) fn of(decision: &Decision, position: &Position, analysis: &mut Analysis, budget: &Budget) -> String {
    let Decision { plan, first_wins, moves, .. } = decision;
    if moves.is_empty() && (*first_wins || position.moves(1, budget).is_ok_and(|moves| moves.is_empty())) {
        let fate = if *first_wins { "wins in misère play" } else { "loses" };
        return format!("The player to move has no move, and so {fate}.");
    }
    let verdict = if *first_wins { "The move leaves a lost position" } else { "Every move leaves a won position" };
    match plan {
        Plan::Sum(sum) => {
            let this = match first_wins {
                true => "heap is not one, and the move leaves one",
                false => "heap is one, and no move leaves another",
            };
            let game = &position.groups[0].game;
            if let Some(pairing) =
                words::pairing(game.rules()).filter(|_| position.lone_heap().is_some() && sum.method == Method::Pattern)
            {
                return format!("{pairing} This {this}.");
            }
            let verdict = match losing_heaps(sum, position, analysis, budget) {
                _ if position.is_at_opening() => None,
                Some(losing) => Some(format!("The player to move loses exactly on {losing}: this {this}.")),
                None => of_values(sum, *first_wins),
            }
            .unwrap_or(format!("{verdict}."));
            let basis = match &position.groups[..] {
                [_] => analysis.known_values(game, sum.total.algebra.scale()).map(|values| values.basis()),
                _ => None,
            };
            let of_several = "Each game's values come from a theorem, a proved period or a full computation.";
            format!("{verdict} {}", basis.as_deref().unwrap_or(of_several))
        }
        Plan::Strategy(strategy) => {
            let theorem = strategy.theorem();
            let working = strategy.working(&position.all_heaps(), &mut budget.meter());
            let working = working.map(|sentence| sentence + " ").unwrap_or_default();
            format!("{working}{verdict}, by {}. {}", theorem.name, theorem.statement)
        }
        Plan::Quotient => format!("{verdict}, by {}.", analysis.quotient_basis(position).unwrap_or_default()),
        Plan::Turns(Some(period)) => format!(
            "{verdict}. The outcomes at every state of the turn repeat with period {period}, proved by a repeated window."
        ),
        Plan::Turns(None) => format!("{verdict}, by a table of every smaller heap at every state of the turn."),
        Plan::Grid => format!("{verdict}, by a table of every smaller position."),
        Plan::Opening => format!("{verdict} under the main rules: the opening moves were tried in turn."),
        Plan::Glance => "The move decides the game at once. Other moves may win too.".to_owned(),
        Plan::Search => {
            let positions = analysis.search(position, budget).positions();
            format!("{verdict}, by an exact search of {}.", counted(positions, "position"))
        }
    }
}

/// A noun phrase for the lone heaps that lose, where there is a short one that is true of all heaps.
fn losing_heaps(sum: &Sum, position: &Position, analysis: &mut Analysis, budget: &Budget) -> Option<String> {
    let game = &position.groups[0].game;
    position.lone_heap().filter(|_| analysis.shape(game) == Shape::Takes)?;
    let values = analysis.heap_values(game, sum.total.algebra.scale(), budget).ok()?;
    let is_short = values.fact().is_some() || values.level_cycle().is_some_and(|cycle| cycle.end() < 1 << 16);
    values.is_proved_for_all().then_some(()).filter(|()| is_short)?;
    let words = values.find_losing(position.is_misere(), &mut budget.meter()).ok()??.words.clone();
    words.filter(|words| words.len() < 80 && !words.contains("one of"))
}

fn of_values(sum: &Sum, first_wins: bool) -> Option<String> {
    let (total, values) = (brief(&sum.total.xor), sum.values.iter().flatten());
    let state = match values.clone().count() {
        1 => format!("The Grundy value is {total}"),
        ..=MOST_SHOWN => format!("The Grundy values {} xor to {total}", listed(values.map(brief), "and")),
        count => format!("The {count} Grundy values xor to {total}"),
    };
    let ferguson = "in misère play a position loses with an xor of 1 if no value is above 1, and of 0 otherwise";
    Some(match (sum.total.algebra, first_wins) {
        (Algebra::Alone { .. }, _) => return None,
        (Algebra::Xor, true) => format!("{state}, and the move makes that 0, which loses for the opponent."),
        (Algebra::Xor, false) => {
            format!("{state}, which loses: every move changes that, and the opponent can restore it.")
        }
        (Algebra::Ferguson, true) => format!("{state}; {ferguson}, and the move leaves such a one."),
        (Algebra::Ferguson, false) => format!("{state}; {ferguson}."),
    })
}
