//! What a plot says of its pattern, all of which comes from `explain`.

use lastone_core::{Budget, ErrorKind, ExplainOptions, Explanation, Game, Natural, Pattern, Result, Status, Table};
use serde::Deserialize;

use crate::Shows;
use crate::axis::grouped;
use crate::cloud::Cloud;

/// Heaps past those drawn may prove a period or break it, so up to this many get a moment's work.
const HEAPS_FOR_A_PROOF: u64 = 100_000;
const MOMENT: u64 = 1 << 28;

/// The part of an [`Explanation`] that a plot shows. It deserialises from the JSON of one.
#[derive(Clone, Debug, Deserialize)]
pub struct Findings {
    status: Status,
    grundy: Option<Pattern>,
    outcome: Option<Pattern>,
    checked_to: Option<Natural>,
    theorem: Option<String>,
}

impl From<Explanation> for Findings {
    fn from(Explanation { status, grundy, outcome, checked_to, theorem, .. }: Explanation) -> Self {
        Self { status, grundy, outcome, checked_to, theorem }
    }
}

impl Findings {
    /// What is known of the heaps up to `last` and some way beyond, unless the budget ran out before anything was.
    ///
    /// The work goes on from what `table` has computed.
    pub(crate) fn of(game: &Game, mut table: Option<Table>, last: u64, budget: &Budget) -> Result<Option<Self>> {
        let mut explain = |to: u64, budget: &Budget| {
            let options = ExplainOptions::default().with_to(to);
            let report =
                table.as_mut().map_or_else(|| game.explain(&options, budget), |table| table.explain(&options, budget));
            report.map(Self::from)
        };
        // Rules that fail at some heap past the plot are no reason to refuse it.
        let further =
            (last < HEAPS_FOR_A_PROOF).then(|| explain(HEAPS_FOR_A_PROOF, &budget.clone().with_effort(MOMENT)));
        let further = further.and_then(Result::ok).filter(|findings| findings.covers(last));
        match further.map_or_else(|| explain(last, budget), Ok) {
            Err(error) if error.kind() == ErrorKind::Undecided => Ok(None),
            findings => findings.map(Some),
        }
    }

    fn checked_to(&self) -> Option<u64> {
        self.checked_to.as_ref()?.to_u64()
    }

    /// What was only seen in fewer heaps than are drawn may be false of the picture itself.
    fn covers(&self, last: u64) -> bool {
        let is_observed = self.grundy.as_ref().is_some_and(|pattern| pattern.status == Status::Observed);
        (self.status == Status::Proved && !is_observed) || self.checked_to().is_none_or(|checked| checked >= last)
    }

    fn theorem(&self) -> Option<&str> {
        self.theorem.as_deref().filter(|_| self.status == Status::Proved)
    }
}

/// The period to mark, and the caption that says how sure it is.
pub(crate) fn of_heaps(findings: Option<Findings>, shows: Shows, last: u64) -> (Option<Pattern>, String) {
    let Some(findings) = findings else {
        return (None, "The budget ran out in the search for a period.".to_owned());
    };
    let checked = grouped(findings.checked_to().unwrap_or(last));
    let pattern = if shows == Shows::Grundy { &findings.grundy } else { &findings.outcome };
    let pattern = pattern.clone().filter(|pattern| pattern.status == Status::Proved || findings.covers(last));
    let caption = match (&pattern, findings.theorem()) {
        (Some(Pattern { status, period, preperiod, saltus, .. }), _) => {
            let rise = if *saltus == 0.into() { String::new() } else { format!(", rising by {saltus} each time") };
            let observed = format!("Observed up to heap {checked}, not proved");
            let certainty = if *status == Status::Proved { "Proved" } else { &observed };
            format!("{certainty}: period {period} from heap {preperiod} on{rise}.")
        }
        (None, Some(theorem)) => format!("Proved by {theorem}, with no period to mark."),
        (None, None) if findings.covers(last) => format!("No period was found up to heap {checked}."),
        (None, None) => format!("No period is marked: the search for one stopped at heap {checked}."),
    };
    (pattern, caption)
}

/// How many pairs lose, and the theorem that says which.
pub(crate) fn of_pairs(findings: Option<Findings>, cloud: &Cloud) -> String {
    let (losing, all) = (grouped(cloud.len()), grouped((cloud.reach.0 + 1).pow(2)));
    let theorem = findings.as_ref().and_then(Findings::theorem);
    let proof = theorem.map(|theorem| format!(" Proved for all sizes by {theorem}.")).unwrap_or_default();
    format!("The player to move loses {losing} of the {all} positions.{proof}")
}
