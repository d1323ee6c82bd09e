//! The library's answers as the classes of `lastone._results`, whose fields are those of the JSON.

use std::collections::HashMap;

use lastone_core::{
    Answer, Arrow, Change, Checked, Convention, Count, Diagram, End, Explanation, Game, GroupOfHeaps, Longest,
    LosingPositions, Method, MisereQuotient, Move, NamedGame, Natural, Observation, Obstacle, Pattern, Pick,
    Presentation, QuotientStatus, RareHeaps, Record, Recurrence, Reply, Score, Start, Status, SurveyRecords,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList};

/// A move in a larger heap is not put in words, which would take longer than finding it.
const LARGEST_IN_WORDS: usize = 512;

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

pub trait ToPython {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py>;
}

/// An instance of a class of `lastone._results`, with these fields and those of an observation.
macro_rules! instance {
    ($py:expr, $class:literal, { $($field:literal: $value:expr),* $(,)? } $(, $observation:expr)?) => {{
        let fields = pyo3::types::PyDict::new($py);
        $($crate::results::add_observation(&fields, $observation)?;)?
        $(fields.set_item(pyo3::intern!($py, $field), $value.to_python($py)?)?;)*
        $crate::results::construct($class, &fields)
    }};
}
pub(crate) use instance;

pub fn add_observation(fields: &Bound<'_, PyDict>, observation: Option<&Observation>) -> PyResult<()> {
    let (py, Some(observation)) = (fields.py(), observation) else { return Ok(()) };
    fields.set_item("status", Status::Observed.to_python(py)?)?;
    fields.set_item("formula", &observation.formula)?;
    fields.set_item("holds_for", &observation.holds_for)?;
    fields.set_item("sentence", &observation.sentence)?;
    fields.set_item("checked", observation.checked.to_python(py)?)
}

pub fn construct<'py>(class: &str, fields: &Bound<'py, PyDict>) -> Object<'py> {
    fields.py().import("lastone._results")?.getattr(class)?.call((), Some(fields))
}

macro_rules! to_python {
    ($($($type:ty),+ => |$this:ident, $py:ident| $body:expr;)*) => {
        $($(impl ToPython for $type {
            fn to_python<'py>(&self, $py: Python<'py>) -> $crate::results::Object<'py> {
                let $this = self;
                $body
            }
        })+)*
    };
}
pub(crate) use to_python;

to_python! {
    bool, u8, usize, u64, i128, str, String => |plain, py| plain.into_bound_py_any(py);
    Game => |game, py| game.to_string().to_python(py);
    Convention, End, Method, QuotientStatus, Status => |variant, py| {
        serde_json::to_value(variant).unwrap_or_default().as_str().into_bound_py_any(py)
    };
    // Bytes, since Python refuses to read a long integer from decimal.
    Natural => |number, py| match number.to_u64() {
        Some(small) => small.to_python(py),
        None => py.get_type::<PyInt>().call_method1("from_bytes", (PyBytes::new(py, &number.to_le_bytes()), "little")),
    };
    NamedGame => |game, py| {
        instance!(py, "NamedGame", {
            "name": game.name,
            "title": game.title,
            "rules": game.rules,
            "description": game.description,
        })
    };
    Change => |change, py| instance!(py, "Change", { "heap": change.heap, "from_": change.from, "to": change.to });
    Move => |chosen, py| match &chosen.taking {
        Some(taking) => {
            let is_short = taking.changes.iter().all(|change| change.from.to_le_bytes().len() <= LARGEST_IN_WORDS);
            instance!(py, "Move", {
                "take": taking.take, "changes": taking.changes, "_words": is_short.then(|| chosen.to_string()),
            })
        }
        None => instance!(py, "StateMove", {
            "text": chosen.text, "gain": chosen.gain, "game": chosen.game, "heap": chosen.heap, "state": chosen.state,
            "words": chosen.words, "again": chosen.again, "_words": chosen.words(),
        }),
    };
    Reply => |reply, py| instance!(py, "Reply", { "move": reply.attempt, "reply": reply.reply });
    GroupOfHeaps => |group, py| instance!(py, "Group", { "rules": group.rules, "heaps": group.heaps });
    Answer => |answer, py| instance!(py, "Answer", {
        "rules": answer.rules,
        "convention": answer.convention,
        "winner": answer.winner,
        "grundy": answer.grundy,
        "move": answer.winning_move,
        "method": answer.method,
        "reason": answer.reason,

        "groups": answer.groups, "given": answer.given, "state": answer.state,
        "lead": answer.lead, "line": answer.line, "line_is_cut": answer.line_is_cut.then_some(true),
        "moves": answer.all_moves.as_ref().map(|all| &all.moves),
        "move_count": answer.all_moves.as_ref().map(|all| &all.move_count),
        "replies": answer.replies,
        "length": answer.length,
    }, answer.observation.as_ref());
    Pattern => |pattern, py| instance!(py, "Pattern", {
        "status": pattern.status,
        "preperiod": pattern.preperiod,
        "period": pattern.period,
        "saltus": pattern.saltus,
    });
    RareHeaps => |rare, py| instance!(py, "RareHeaps", {
        "mask": rare.mask,
        "uses_parity": rare.uses_parity,
        "count": rare.count,
        "last": rare.last,
    });
    Record => |record, py| instance!(py, "Record", { "max": record.max, "max_at": record.max_at, "rare": record.rare });
    Presentation => |monoid, py| instance!(py, "Presentation", {
        "generators": monoid.generators,
        "relations": monoid.relations,
        "_words": monoid.to_string(),
    });
    MisereQuotient => |quotient, py| instance!(py, "Quotient", {
        "status": quotient.summary.status,
        "order": quotient.summary.order,
        "losing_order": quotient.summary.losing_order,
        "period": quotient.summary.period,
        "preperiod": quotient.summary.preperiod,
        "checked_to": quotient.summary.checked_to,
        "presentation": quotient.presentation,
        "losing": quotient.losing,
        "values": quotient.values,
    });
    Checked => |checked, py| {
        instance!(py, "Checked", { "fitted": checked.fitted, "tested": checked.tested, "cases": checked.cases })
    };
    LosingPositions => |losing, py| instance!(py, "LosingPositions", {
        "status": losing.status,
        "formula": losing.formula,
        "holds_for": losing.holds_for,
        "scope": losing.scope,
        "sentence": losing.sentence,
        "checked": losing.checked,
        "names": losing.names,
        "legend": losing.legend,
        "first": losing.first,
    });
    Start => |start, py| match &start.0[..] {
        [only] => only.to_python(py),
        several => several.to_python(py),
    };
    Obstacle => |obstacle, py| {
        instance!(py, "Obstacle", { "sentence": obstacle.sentence, "span": obstacle.span.map(Vec::from) })
    };
    Recurrence => |recurrence, py| instance!(py, "Recurrence", {
        "entry": recurrence.entry,
        "equation": recurrence.equation,
        "answer": recurrence.answer,
        "cost": recurrence.cost,
    });
    Arrow => |arrow, py| instance!(py, "Arrow", { "digits": arrow.digits, "to": arrow.to });
    Diagram => |automaton, py| instance!(py, "Automaton", {
        "numeration": automaton.numeration,
        "places": automaton.places,
        "reads": automaton.reads,
        "accepting": automaton.accepting,
        "states": automaton.states,
    });
    Explanation => |report, py| instance!(py, "Explanation", {
        "rules": report.rules,
        "convention": report.convention,
        "status": report.status,
        "grundy": report.grundy,
        "values": report.values,
        "outcome": report.outcome,
        "checked_to": report.checked_to,
        "theorem": report.theorem,
        "statement": report.statement,
        "strategy": report.strategy,
        "proof": report.proof,
        "record": report.record,
        "quotient": report.quotient,
        "losing": report.losing,
        "automaton": report.automaton,
        "left_automaton": report.left_automaton,
        "obstacle": report.obstacle,
        "recurrence": report.recurrence,
        "stopped": report.stopped,
    });
    Count => |count, py| instance!(py, "Count", {
        "rules": count.rules,
        "losing": count.losing,
        "winning": count.winning,
        "ties": count.ties,
        "modulus": count.modulus,
        "losing_sum": count.losing_sum,
    }, count.observation.as_ref());
    Pick => |pick, py| instance!(py, "Pick", { "take": pick.take, "end": pick.end });
    Score => |score, py| instance!(py, "Score", {
        "rules": score.rules,
        "first": score.first,
        "second": score.second,
        "winner": score.winner,
        "move": score.best_move,
        "line": line(py, &score.line)?,
    });
    Longest => |record, py| {
        instance!(py, "Longest", { "value": record.value, "count": record.count, "rules": record.rules })
    };
    SurveyRecords => |records, py| instance!(py, "SurveyRecords", {
        "games": records.games,
        "unproved": records.unproved,
        "outcome_period": records.outcome_period,
        "outcome_preperiod": records.outcome_preperiod,
        "grundy_period": records.grundy_period,
        "grundy_preperiod": records.grundy_preperiod,
        "quotients": records.quotients,
        "quotient_order": records.quotient_order,
        "quotient_period": records.quotient_period,
        "unproved_rules": records.unproved_rules,
        "errors": records.errors,
    });
}

/// A line of a million moves has few different ones, so equal moves are one object.
fn line<'py>(py: Python<'py>, picks: &[Pick]) -> Object<'py> {
    let (list, mut made) = (PyList::empty(py), HashMap::new());
    for pick in picks {
        let key = (pick.take, pick.end == End::Left);
        if !made.contains_key(&key) {
            made.extend([(key, pick.to_python(py)?)]);
        }
        list.append(&made[&key])?;
    }
    Ok(list.into_any())
}

impl ToPython for Bound<'_, PyAny> {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        Ok(self.as_unbound().bind(py).clone())
    }
}

impl<T: ToPython + ?Sized> ToPython for &T {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        T::to_python(self, py)
    }
}

impl<T: ToPython> ToPython for Option<T> {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.as_ref().map_or_else(|| Ok(py.None().into_bound(py)), |value| value.to_python(py))
    }
}

impl<T: ToPython> ToPython for [T] {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let list = PyList::empty(py);
        self.iter().try_for_each(|item| list.append(item.to_python(py)?))?;
        Ok(list.into_any())
    }
}

impl<T: ToPython> ToPython for Vec<T> {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        self[..].to_python(py)
    }
}
