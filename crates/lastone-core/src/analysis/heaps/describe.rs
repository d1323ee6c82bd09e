//! Says where the values come from.

use lastone_base::natural::brief;
use lastone_prove::pattern::Cycle;
use lastone_prove::pattern::proof::Proof;
use lastone_prove::values::Scale;
use lastone_prove::wording::Theorem;

use super::{HeapValues, WayToValues};

impl HeapValues {
    /// The theorem that proves a computed period, and the cycle that it was applied to.
    pub(crate) fn induction(&self) -> Option<(Proof, Cycle)> {
        match self.state.as_ref()? {
            WayToValues::Periodic(_, proof, proved) => Some((*proof, *proved)),
            WayToValues::Windows(windows) => self.proof().zip(windows.cycle()),
            _ => None,
        }
    }

    /// What proves the values, if anything does.
    pub(crate) fn theorem(&self, misere: bool) -> Option<Theorem> {
        if let Some(fact) = self.fact() {
            return Some(fact.theorem_of_values(misere));
        }
        let period = self.period()?;
        let from =
            if period.start.is_zero() { String::new() } else { format!(" from heap {} on", brief(&period.start)) };
        let rise =
            if period.saltus.is_zero() { String::new() } else { format!(", rising by {} each time", period.saltus) };
        let of_stretches = "The losing heaps were computed until they had repeated over as many heaps as a move can take, so \
                            all that follows repeats too.";
        Some(Theorem {
            name: self.induction().map_or(Proof::Window(1), |(proof, _)| proof).name(),
            statement: format!("The {} repeat with period {}{from}{rise}.", self.subject(), brief(&period.length)),
            argument: self.induction().map_or(of_stretches.to_owned(), |(proof, cycle)| proof.argument(cycle)),
            losing: self.losing(misere).and_then(|losing| losing.words.clone()),
        })
    }

    /// A sentence on how the values are known.
    pub(crate) fn basis(&self) -> String {
        let values = self.subject();
        let basis = match (self.theorem(false), &self.state) {
            (Some(Theorem { name, statement, .. }), _) => {
                let by = if self.fact().is_some() { "by" } else { "proved by" };
                let bound = self.valid_below.as_ref().map(|limit| format!(", for heaps below {}", brief(limit)));
                format!("{}, {by} {name}{}", statement.trim_end_matches('.'), bound.unwrap_or_default())
            }
            (_, Some(WayToValues::Stretches(_))) => {
                "The outcomes were computed from heap 0 up, a stretch of losing heaps at a time".to_owned()
            }
            (_, Some(WayToValues::Windows(_))) => {
                format!("The {values} were computed from heap 0 up, keeping only those that a move can reach")
            }
            (_, Some(WayToValues::Search(_))) => {
                format!("The {values} come from a search of every size that play can reach")
            }
            _ => format!("The {values} were computed from heap 0 up"),
        };
        basis + "."
    }

    fn subject(&self) -> &'static str {
        if self.scale == Scale::Grundy { "Grundy values" } else { "outcomes" }
    }
}
