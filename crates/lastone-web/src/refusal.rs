//! A question that gets no answer: its status, and the JSON that says why.

use itertools::Itertools;
use lastone_core::{Error, ErrorKind, Setting, Shortage};
use serde_json::json;

use crate::readings::Reading;

pub(crate) type Reply<T = String> = Result<T, Refusal>;

/// Why a question has no answer.
#[derive(Debug)]
pub struct Refusal {
    status: u16,
    error: Error,
    /// The field of the question that is at fault, which the error's span points into.
    field: Option<String>,
    readings: Vec<Reading>,
}

impl Refusal {
    /// A request that is at fault, with its HTTP status.
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self::with_status(status, Error::new(ErrorKind::Input, message))
    }

    /// Any error, with its HTTP status.
    pub fn with_status(status: u16, error: Error) -> Self {
        Self { status, error, field: None, readings: Vec::new() }
    }

    /// The HTTP status.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// The command line's error object, with what a page needs to point at the mistake and to offer a way out.
    pub fn json(&self) -> String {
        let Self { error, field, readings, .. } = self;
        let shortage = error.shortage().map(|shortage| match shortage {
            Shortage::Time => "time",
            Shortage::Memory => "memory",
            _ => "theory",
        });
        let error = json!({
            "kind": error.kind().name(),
            "message": error.message(),
            "help": error.help(),
            "advice": advice(error),
            "field": field,
            "span": field.as_ref().and(error.span()).map(|span| [span.start, span.end]),
            "shortage": shortage,
            "settings": error.settings().iter().map(|setting| setting.name()).collect::<Vec<_>>(),
            "readings": readings,
        });
        json!({ "error": error }).to_string()
    }

    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::new(400, message)
    }

    pub(crate) fn in_field(field: &str) -> impl Fn(Error) -> Self {
        move |error| Self { field: Some(field.to_owned()), ..error.into() }
    }

    pub(crate) fn offering(self, readings: Vec<Reading>) -> Self {
        Self { readings, ..self }
    }
}

/// The clauses of the help that need no option, or only one that the page has.
fn advice(error: &Error) -> Option<String> {
    /// Stands for an option that the page lacks. Users' text in a message has no control characters.
    const LACKING: &str = "\0";
    let name = |setting| match setting {
        Setting::Method(_) | Setting::Conjecture => setting.to_string(),
        _ => LACKING.to_owned(),
    };
    let help = error.help_naming(name)?;
    let is_outside_code = |place: &usize| help[..*place].matches('`').count() % 2 == 0;
    let joints = ["; ", ", or ", ", and "];
    let places = joints.into_iter().flat_map(|joint| help.match_indices(joint)).map(|(place, _)| place);
    let starts = places.filter(is_outside_code).chain([0, help.len()]).sorted();
    let clauses = starts.tuple_windows().map(|(start, end)| &help[start..end]);
    let kept: String = clauses.filter(|clause| !clause.contains(LACKING)).collect();
    let kept = joints.into_iter().find_map(|joint| kept.strip_prefix(joint)).unwrap_or(&kept);
    (!kept.is_empty()).then(|| kept.to_owned())
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::with_status(422, error)
    }
}

#[cfg(test)]
mod tests {
    use lastone_core::Method;

    use super::*;

    #[test]
    fn advice_leaves_out_only_what_the_page_cannot_follow() {
        for (help, setting, expected) in [
            ("add `; first move 1`, or give it with {}", Setting::Last, Some("add `; first move 1`")),
            ("no {} is enough; try less, and see", Setting::Timeout, Some("try less, and see")),
            ("a larger {} goes further", Setting::Timeout, None),
            ("use {}", Setting::Method(Method::Table), Some("use the table method")),
        ] {
            let error = Error::new(ErrorKind::Input, "cause").with_remedy(help, [setting]);
            assert_eq!(advice(&error).as_deref(), expected);
        }
    }
}
