//! The inputs of programs on their way in, and their values on the way out.

use lastone_core::{
    Bindings, Commas, Game, Input, InputKind, Integer, Natural, Position, ShelfGame, Value, Winner, Written,
};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyString};

use crate::failure::{Failure, Outcome};
use crate::input::{self, Numbers};
use crate::ints;
use crate::job::Job;
use crate::results::{ToPython, instance, to_python};

/// A position as Python holds it.
pub enum Arguments {
    Heaps(Numbers<Natural>),
    Text(String),
    /// Values, each with its name if it has one.
    Values(Vec<(Option<String>, Argument)>),
}

pub enum Argument {
    Ready(Value),
    Text(String),
    /// Text, or several, in a game that has strings.
    Letters(String),
    Rows(Vec<String>),
}

impl Arguments {
    /// For a game with inputs, `position` is text or pairs of a name and a value.
    pub fn of(game: &Game, position: &Bound<'_, PyAny>) -> PyResult<Self> {
        if game.takes_bare_heaps() {
            return Numbers::of(position).map(Self::Heaps);
        } else if let Ok(text) = position.cast::<PyString>() {
            return Ok(Self::Text(text.to_string_lossy().into_owned()));
        }
        let pairs: Vec<(Option<String>, Bound<'_, PyAny>)> = position.extract()?;
        let read = |(name, value): (Option<String>, _)| {
            Argument::of(game, name.as_deref().unwrap_or("a value"), &value).map(|value| (name, value))
        };
        pairs.into_iter().map(read).collect::<PyResult<_>>().map(Self::Values)
    }

    pub fn start(self, game: &Game, commas: Commas, job: &mut Job) -> Outcome<Position> {
        Ok(match self {
            Self::Heaps(heaps) => game.position(heaps.read(commas, job)?)?,
            Self::Text(text) => {
                game.start(&text, commas, &job.budget).map_err(|error| Failure::in_text(error, &text))?
            }
            Self::Values(values) => {
                let values = values.into_iter().map(|(name, value)| Ok((name, value.read(job)?)));
                game.start_from_written(values.collect::<Outcome<_>>()?, &job.budget)?
            }
        })
    }
}

impl Argument {
    pub fn of(game: &Game, name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = value.cast::<PyString>() {
            let text = text.to_string_lossy().into_owned();
            return Ok(if game.has_strings() { Self::Letters(text) } else { Self::Text(text) });
        } else if game.inputs().iter().any(|input| input.kind == InputKind::Lists)
            && let Some(rows) = Self::of_rows(game, name, value)?
        {
            return Ok(rows);
        }
        let items = input::each_item(value, |item| integer(&format!("an item of {name}"), item))?;
        Ok(Self::Ready(items.map_or_else(|| integer(name, value).map(Value::Number), |items| Ok(Value::List(items)))?))
    }

    /// A sequence of strings or of sequences, if `value` is one.
    fn of_rows(game: &Game, name: &str, value: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        let Ok(first) = value.get_item(0) else { return Ok(None) };
        if first.is_instance_of::<PyString>() && game.has_strings() {
            return Ok(input::each_item(value, |row| row.extract())?.map(Self::Rows));
        } else if first.is_instance_of::<PyString>() || first.len().is_err() {
            return Ok(None);
        }
        let rows = input::each_item(value, |row| {
            let entries = input::each_item(row, |item| integer(&format!("an item of {name}"), item))?;
            Ok(entries.ok_or_else(|| Failure::input(format!("a row of {name} is no list"), "give a list of lists"))?)
        })?;
        Ok(rows.map(Value::Lists).map(Self::Ready))
    }

    pub fn read(self, job: &mut Job) -> Outcome<Written> {
        match self {
            Self::Ready(value) => Ok(value.into()),
            Self::Rows(rows) => Ok(Written::of_rows(rows)),
            Self::Letters(text) => {
                Written::of_letters(&text, &job.budget).map_err(|error| Failure::in_text(error, &text))
            }
            Self::Text(text) => Written::of_string(&text, &job.budget).map_err(|error| Failure::in_text(error, &text)),
        }
    }
}

fn integer(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Integer> {
    if let Ok(text) = value.cast::<PyString>() {
        let text = text.to_string_lossy();
        return Ok(text.parse().map_err(|error| Failure::in_text(error, &text))?);
    }
    let int = if value.is_exact_instance_of::<PyInt>() { value.clone() } else { ints::as_int(name, value)? };
    if let Ok(small) = int.extract::<i64>() {
        return Ok(small.into());
    }
    let bytes =
        int.call_method("to_bytes", (input::bits_of(name, &int)? / 8 + 1, "little"), Some(&signed(int.py())?))?;
    Ok(Integer::from_le_bytes(bytes.cast::<PyBytes>()?.as_bytes()))
}

fn signed(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    let keywords = PyDict::new(py);
    keywords.set_item("signed", true).map(|()| keywords)
}

to_python! {
    Winner, InputKind => |variant, py| serde_json::to_value(variant).unwrap_or_default().as_str().to_python(py);
    Integer => |number, py| match number.to_i64() {
        Some(small) => i128::from(small).to_python(py),
        None => {
            let bytes = (PyBytes::new(py, &number.to_le_bytes()), "little");
            py.get_type::<PyInt>().call_method("from_bytes", bytes, Some(&signed(py)?))
        }
    };
    Value => |value, py| match value {
        Value::Number(number) => number.to_python(py),
        Value::List(items) => items.to_python(py),
        Value::Lists(rows) => rows.to_python(py),
    };
    Bindings => |bindings, py| {
        let values = PyDict::new(py);
        bindings.iter().try_for_each(|(name, value)| values.set_item(name, value.to_python(py)?))?;
        Ok(values.into_any())
    };
    Input => |input, py| instance!(py, "Input", {
        "name": input.name,
        "kind": input.kind,
        "is_given": input.is_given,
        "has_start": input.has_start,
        "label": input.label,
    });
    ShelfGame => |game, py| {
        instance!(py, "NamedGame", {
            "name": game.name,
            "title": game.title(),
            "rules": game.text,
            "description": game.description(),
        })
    };
}
