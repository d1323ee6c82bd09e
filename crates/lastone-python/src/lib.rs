//! The module `lastone._native`. It reads Python's values, calls `lastone-core` without the GIL, and fills in the
//! classes of `lastone._results`. The names, defaults and documentation that users see are in `python/lastone`.

mod check;
mod documents;
mod failure;
mod input;
mod ints;
mod job;
mod programs;
mod results;
mod rules;
mod survey;
mod table;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::check::check;
    #[pymodule_export]
    use crate::documents::{certificate, code, plot, verify};
    use crate::input::Keyword;
    #[pymodule_export]
    use crate::job::Limits;
    use crate::results::ToPython;
    #[pymodule_export]
    use crate::rules::Rules;
    #[pymodule_export]
    use crate::survey::Survey;
    #[pymodule_export]
    use crate::table::Column;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn number<'py>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        Keyword::of(name, value)?.read_now(value.py())?.to_python(value.py())
    }

    #[pyfunction]
    fn can_win_nim(n: u64) -> bool {
        lastone_core::can_win_nim(n)
    }

    #[pyfunction]
    fn first_will_win(n: u64) -> bool {
        lastone_core::first_will_win(n)
    }

    #[pyfunction]
    fn shelf(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        lastone_core::shelf().to_python(py)
    }

    #[pyfunction]
    fn games(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        lastone_core::named_games().to_python(py)
    }
}
