//! Checks a formula or a function against a game.

use lastone_core::{Check, CheckOptions, CheckVerdict, Counterexample, Coverage, Error, ErrorKind, Response, Test};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::failure::Failure;
use crate::ints;
use crate::job::Limits;
use crate::results::{Object, ToPython, instance, to_python};
use crate::rules::Rules;

/// `candidate` is a formula, or a function of a start's values that returns whether it answered, and its words.
#[pyfunction]
pub fn check<'py>(
    rules: &Rules,
    quantity: &str,
    candidate: &Bound<'py, PyAny>,
    count: Option<&Bound<'py, PyAny>>,
    seed: &Bound<'py, PyAny>,
    limits: &Bound<'py, Limits>,
) -> Object<'py> {
    let (py, quantity) = (limits.py(), quantity.parse().map_err(Failure::from)?);
    let mut options = CheckOptions::default().with_seed(ints::small("seed", seed)?);
    if let Some(count) = count {
        options = options.with_count(ints::small("count", count)?.max(1).try_into().unwrap_or(usize::MAX));
    }
    if let Ok(formula) = candidate.extract::<String>() {
        let check = limits.get().run(py, |job| {
            rules.0.check(quantity, &formula, &options, &job.budget).map_err(|error| Failure::in_text(error, &formula))
        });
        return check?.to_python(py);
    }
    // The function runs on the caller's thread, where Ctrl-C reaches it. The work between its calls is short.
    let mut raised = None;
    let mut program = |test: &Test| {
        ask(candidate, test).map_err(|error| {
            raised = Some(error);
            Error::new(ErrorKind::Interrupted, "interrupted")
        })
    };
    let check = rules.0.check_program(quantity, &mut program, &options, &limits.get().budget());
    match raised {
        Some(error) => Err(error),
        None => check.map_err(Failure::from)?.to_python(py),
    }
}

fn ask(candidate: &Bound<'_, PyAny>, test: &Test) -> PyResult<Response> {
    let py = candidate.py();
    let mut arguments = Vec::new();
    for (name, value) in test.position.iter() {
        arguments.push(match (test.position.strings(name), value) {
            (Some([string]), lastone_core::Value::List(_)) => string.to_python(py)?,
            (Some(rows), _) => rows.to_python(py)?,
            (None, value) => value.to_python(py)?,
        });
    }
    let (has_answered, words): (bool, String) = candidate.call1(PyTuple::new(py, arguments)?)?.extract()?;
    Ok(if has_answered { Response::Said(words) } else { Response::Failed(words) })
}

to_python! {
    CheckVerdict => |verdict, py| serde_json::to_value(verdict).unwrap_or_default().as_str().to_python(py);
    Coverage => |coverage, py| instance!(py, "Coverage", {
        "positions": coverage.positions,
        "range": coverage.range,
        "skipped": coverage.skipped,
    });
    Counterexample => |found, py| instance!(py, "Counterexample", {
        "position": found.position,
        "input": found.input,
        "expected": found.expected,
        "got": found.got,
        "truth": found.truth,
    });
    Check => |check, py| instance!(py, "Check", {
        "rules": check.rules,
        "convention": check.convention,
        "verdict": check.verdict,
        "sentence": check.sentence,
        "checked": check.checked,
        "counterexample": check.counterexample,
    });
}
