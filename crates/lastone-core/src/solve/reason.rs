//! The reason for an answer, in a sentence or two.

use lastone_base::budget::Budget;
use lastone_base::method::Method;
use lastone_base::natural::brief;
use lastone_base::phrase::{counted, listed};
use lastone_lang::position::{Heaps, Position, Winner};
use lastone_lang::program::Verdict;
use lastone_lang::rules::HeapKind;
use lastone_prove::extent::Extent;
use lastone_prove::fact::Ground;
use lastone_prove::pattern::words;

use crate::analysis::Analysis;
use crate::analysis::algebra::Algebra;
use crate::analysis::decision::{Basis, Decision};
use crate::analysis::sum::Sum;

/// The values of more heaps than this are not spelled out.
const MOST_SHOWN: usize = 8;

pub(super) fn of(decision: &Decision, position: &Position, analysis: &mut Analysis, budget: &Budget) -> String {
    let has_move = !decision.best.choices.is_empty();
    if let Some(ending) = (!has_move).then(|| of_an_ending(position, budget)).flatten() {
        return ending;
    }
    let finding = finding_with_again(decision, position).unwrap_or_else(|| finding(decision));
    let reason = match (&decision.basis, &decision.heaps) {
        (Basis::Sum(sum), Some(heaps)) => of_a_sum(sum, decision, heaps, analysis, budget),
        (Basis::Fact(fact), Some(heaps)) => {
            let mut theorem = fact.theorem();
            if let (Ground::Quotient(quotient), Some(_)) = (&fact.ground, heaps.lone_heap())
                && let Some(lone) = quotient.lone_sentence(&mut budget.meter())
            {
                theorem.statement = Extent { heaps: Some(1), ..Extent::default() }.qualify(&lone);
            }
            let working = fact.working_on_heaps(&heaps.all_heaps(), &mut budget.meter());
            let working = working.map(|sentence| sentence + " ").unwrap_or_default();
            format!("{working}{finding}, by {}. {}", theorem.name, theorem.statement)
        }
        (Basis::Sum(_), None) => unreachable!("a sum is of heaps"),
        (Basis::Fact(fact), None) => {
            let working = position.lone_row().and_then(|(_, row)| fact.working_on_state(row, &mut budget.meter()));
            let working = working.map(|sentence| format!(" {sentence}")).unwrap_or_default();
            format!("{finding}. {}{working}", fact.theorem().statement)
        }
        (Basis::Law(law), _) => format!("{finding}. {law}"),
        (Basis::Quotient(words), _) => format!("{finding}, by {words}."),
        (Basis::Turns(Some(period)), _) => format!(
            "{finding}. The outcomes at every state of the turn repeat with period {period}, proved by a repeated window."
        ),
        (Basis::Turns(None), _) => format!("{finding}, by a table of every smaller heap at every state of the turn."),
        (Basis::Grid, _) => format!("{finding}, by a table of every smaller position."),
        (Basis::Coins { is_fused: false }, _) => format!("{finding}, by a table of every shorter row of coins."),
        (Basis::Coins { is_fused: true }, _) => format!("{finding}, by Idziaszek's algorithm for a row of coins."),
        (Basis::Sweep, _) => format!("{finding}, by a table of the states, filled from the end of the game back."),
        (Basis::Opening, _) => format!("{finding} under the main rules: the opening moves were tried in turn."),
        (Basis::Glance, _) => "The move decides the game at once. Other moves may win too.".to_owned(),
        (Basis::Search { positions, .. }, _) => {
            format!("{finding}, by an exact search of {}.", counted(*positions, "position"))
        }
        (Basis::Conjecture(_), _) => {
            let no_move = if decision.verdict == Verdict::Win && !has_move { " It shows no winning move." } else { "" };
            return format!(
                "No proof reaches this position. The answer follows from a pattern that is only observed.{no_move}"
            );
        }
    };
    match &decision.best.gap {
        Some(gap) if !has_move => format!("{reason} The move itself is {}.", gap.message()),
        _ => reason,
    }
}

fn of_an_ending(position: &Position, budget: &Budget) -> Option<String> {
    let winner = position.ending(budget).ok()??;
    let sentence = match winner {
        _ if position.stated_ending(budget).ok()?.is_some() => "The game is over: an ending holds.",
        Winner::First => "The player to move has no move, and so wins in misère play.",
        Winner::Second => "The player to move has no move, and so loses.",
        Winner::Tie => "The game is over: no move is left.",
    };
    Some(sentence.to_owned())
}

/// Where the same player may move next, a position that a move leaves is not always the opponent's.
fn finding_with_again(decision: &Decision, position: &Position) -> Option<String> {
    position.lone_row().filter(|(instance, _)| instance.program().moves_again() && decision.lead.is_none())?;
    match decision.verdict {
        Verdict::Win => Some("After the move, the opponent loses against best play".to_owned()),
        Verdict::Lose => Some("After every move, the opponent wins with best play".to_owned()),
        Verdict::Tie => None,
    }
}

/// What was decided, as a clause.
fn finding(decision: &Decision) -> String {
    let grundy = decision.grundy.as_ref().filter(|_| decision.heaps.is_none());
    match (decision.verdict, &decision.lead, grundy) {
        (_, Some(lead), _) => format!("With best play by both, the player to move ends with a lead of {lead}"),
        (Verdict::Win, _, Some(grundy)) => {
            format!("The Grundy values of the heaps xor to {}, and the move makes that 0", brief(grundy))
        }
        (_, _, Some(_)) => "The Grundy values of the heaps xor to 0, and every move changes that".to_owned(),
        (Verdict::Win, ..) => "The move leaves a lost position".to_owned(),
        (Verdict::Lose, ..) => "Every move leaves a won position".to_owned(),
        (Verdict::Tie, ..) => "Neither player can force a win".to_owned(),
    }
}

fn of_a_sum(sum: &Sum, decision: &Decision, position: &Heaps, analysis: &mut Analysis, budget: &Budget) -> String {
    let first_wins = decision.verdict == Verdict::Win;
    let this = match first_wins {
        true => "heap is not one, and the move leaves one",
        false => "heap is one, and no move leaves another",
    };
    let game = &position.groups[0].game;
    if position.lone_heap().is_some()
        && sum.method == Method::Pattern
        && let Some(pairing) = words::pairing(game.rules())
    {
        return format!("{pairing} This {this}.");
    }
    let verdict = match losing_heaps(sum, position, analysis, budget) {
        _ if position.is_at_opening() => None,
        Some(losing) => Some(format!("The player to move loses exactly on {losing}: this {this}.")),
        None => of_values(sum, first_wins),
    };
    let verdict = verdict.unwrap_or_else(|| finding(decision) + ".");
    let basis = match &position.groups[..] {
        [_] => analysis.known_values(game, sum.total.algebra.scale()).map(|values| values.basis()),
        _ => None,
    };
    let of_several = "Each game's values come from a theorem, a proved period or a full computation.";
    format!("{verdict} {}", basis.as_deref().unwrap_or(of_several))
}

/// A noun phrase for the lone heaps that lose, where there is a short one that is true of all heaps.
fn losing_heaps(sum: &Sum, position: &Heaps, analysis: &mut Analysis, budget: &Budget) -> Option<String> {
    let game = &position.groups[0].game;
    position.lone_heap().filter(|_| game.kind() == HeapKind::Takes)?;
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
