//! Whole numbers as Python holds them.

use lastone_core::Natural;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyString};

use crate::failure::Failure;

/// From here on, a float may be a rounded integer.
const EXACT_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A count or a size, given as an integer or as text.
pub fn small(name: &str, value: &Bound<'_, PyAny>) -> PyResult<u64> {
    let number = match value.cast::<PyString>() {
        Ok(text) => {
            let text = text.to_string_lossy();
            text.parse::<Natural>().map_err(|error| Failure::in_text(error, &text))?.to_u64()
        }
        Err(_) => {
            let int = as_int(name, value)?;
            if int.lt(0)? {
                return Err(Failure::input(format!("{name} is negative"), "give a whole number from 0 up").into());
            }
            int.extract().ok()
        }
    };
    Ok(number.ok_or_else(|| Failure::limit(format!("{name} is past the limit of 2^64-1")))?)
}

/// Whether `value` is Python's or NumPy's truth value, both of which pass for numbers.
pub fn is_bool(value: &Bound<'_, PyAny>) -> bool {
    value.is_instance_of::<PyBool>() || value.get_type().name().is_ok_and(|name| name == "bool" || name == "bool_")
}

pub fn as_int<'py>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = value.py();
    if let Ok(float) = value.cast::<PyFloat>().map(PyFloatMethods::value) {
        return if float.fract() != 0.0 {
            Err(Failure::input(format!("{name} is {float:?}, which is not whole"), "give a whole number").into())
        } else if float.abs() >= EXACT_FLOATS {
            let help = r#"give an integer such as 10**18, or text such as "1e18""#;
            Err(Failure::input(format!("{name} is the float {float:e}, which may have been rounded"), help).into())
        } else {
            Ok(PyInt::new(py, float as i64).into_any())
        };
    }
    if !is_bool(value)
        && let Ok(int) = py.import("operator")?.call_method1("index", (value,))
    {
        return Ok(int);
    }
    let cause = format!("{name} cannot be of type {}", value.get_type().name()?);
    Err(Failure::input(cause, "give an integer, or text that holds one").into())
}
