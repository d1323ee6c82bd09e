//! Tables, in memory that NumPy reads in place.

use lastone_core::{Budget, Game, Integer, Natural, Observation, TableOptions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{Failure, Outcome};
use crate::input::Keyword;
use crate::job::Limits;
use crate::results::{Object, ToPython, instance};

/// What a number of any size costs beside its digits, here and then in Python.
const BYTES_PER_OBJECT: u64 = 96;

/// The owner of an array's memory. It never changes, and NumPy keeps it alive for as long as the array.
#[pyclass(frozen, module = "lastone._native")]
pub struct Column(Cells);

enum Cells {
    Flags(Vec<bool>),
    /// Signed and wide, so that the user's sums and differences do not wrap around.
    Values(Vec<i64>),
}

#[pymethods]
impl Column {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (address, len, dtype) = match &self.0 {
            Cells::Flags(flags) => (flags.as_ptr().expose_provenance(), flags.len(), "|b1"),
            Cells::Values(values) => (values.as_ptr().expose_provenance(), values.len(), "=i8"),
        };
        let (interface, is_read_only) = (PyDict::new(py), true);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (len,))?;
        interface.set_item("typestr", dtype)?;
        interface.set_item("data", (address, is_read_only))?;
        Ok(interface)
    }
}

/// The heaps that a table is asked for.
pub struct Range<'a> {
    game: &'a Game,
    from: Natural,
    to: Natural,
    options: TableOptions,
    conjecture: bool,
}

/// All rows. The Grundy values are `small` until one is too large, and `large` from there on.
#[derive(Default)]
struct Rows {
    loses: Vec<bool>,
    ties: Vec<usize>,
    small: Vec<i64>,
    large: Vec<Natural>,
    has_grundy: bool,
    genus: Option<Vec<String>>,
    leads: Option<Vec<Integer>>,
    observation: Option<Observation>,
}

impl<'a> Range<'a> {
    pub fn new(
        game: &'a Game,
        from: &Bound<'_, PyAny>,
        to: &Bound<'_, PyAny>,
        outcomes_only: bool,
        genus: bool,
        conjecture: bool,
    ) -> PyResult<Self> {
        let py = to.py();
        let (from, to) = (Keyword::of("from_", from)?.read_now(py)?, Keyword::of("to", to)?.read_now(py)?);
        let options = TableOptions::new(to.clone()).with_from(from.clone());
        let options = if genus { options.with_genus() } else { options };
        Ok(Self { game, from, to, options: if outcomes_only { options.outcomes_only() } else { options }, conjecture })
    }

    fn start(&self, budget: &Budget) -> lastone_core::Result<lastone_core::Table> {
        let options = self.options.clone();
        self.game.table(&if self.conjecture { options.with_conjecture() } else { options }, budget)
    }

    pub fn summary<'py>(&self, limits: &Bound<'py, Limits>) -> Object<'py> {
        let py = limits.py();
        let (observation, totals) = limits.get().run(py, |job| {
            let table = self.start(&job.budget)?;
            Ok((table.observation().cloned(), table.summary(&job.budget)?))
        })?;
        instance!(py, "Summary", {
            "rules": self.game,
            "convention": self.game.convention(),
            "from_": self.from,
            "to": self.to,
            "losing_count": totals.losing_count,
            "max": totals.max,
            "sum": totals.sum,
            "last": totals.last,
        }, observation.as_ref())
    }

    pub fn grid<'py>(&self, limits: &Bound<'py, Limits>) -> Object<'py> {
        let py = limits.py();
        let grid = limits.get().run(py, |job| Ok(self.game.grid(&self.options, &job.budget)?))?;
        instance!(py, "Grid", {
            "rules": grid.rules,
            "convention": grid.convention,
            "from_": grid.from,
            "to": grid.to,
            "names": grid.names[..],
            "starts": grid.starts[..],
            "outcomes": grid.outcomes,
            "grundy": grid.grundy,
            "leads": grid.leads,
        })
    }

    pub fn table<'py>(&self, limits: &Bound<'py, Limits>) -> Object<'py> {
        let (py, memory) = (limits.py(), limits.get().memory);
        let numpy = py.import("numpy")?;
        let len = self.to.to_python(py)?.sub(self.from.to_python(py)?)?.add(1)?.extract().unwrap_or(usize::MAX);
        let rows = limits.get().run(py, |job| self.rows(len, memory, &job.budget))?;
        let array = |cells: Cells| numpy.call_method1("asarray", (Column(cells),));
        let mut grundy = array(Cells::Values(rows.small))?;
        if !rows.large.is_empty() {
            let large = numpy.call_method1("array", (rows.large.to_python(py)?, "object"))?;
            grundy = numpy.call_method1("concatenate", ([grundy, large],))?;
        }
        instance!(py, "Table", {
            "rules": self.game,
            "convention": self.game.convention(),
            "from_": self.from,
            "to": self.to,
            "loses": array(Cells::Flags(rows.loses))?,
            "grundy": rows.has_grundy.then_some(grundy),
            "genus": rows.genus,
            "leads": rows.leads,
            "_ties": rows.ties,
        }, rows.observation.as_ref())
    }

    /// The rows take their share of `memory` first, and the library works within the rest.
    fn rows(&self, len: usize, memory: u64, budget: &Budget) -> Outcome<Rows> {
        let too_large = || Failure::out_of_memory("the table");
        let mut rows = Rows { has_grundy: self.game.table(&self.options, budget)?.has_grundy(), ..Rows::default() };
        let values = if rows.has_grundy { len } else { 0 };
        let bytes = (values as u64).saturating_mul(size_of::<i64>() as u64).saturating_add(len as u64);
        let mut spare = memory.checked_sub(bytes).ok_or_else(too_large)?;
        rows.loses.try_reserve_exact(len).and(rows.small.try_reserve_exact(values)).map_err(|_| too_large())?;
        let budget = budget.clone().with_memory(spare);
        let mut table = self.start(&budget)?;
        rows.observation = table.observation().cloned();
        while let Some(block) = table.next_rows(&budget)? {
            spare = spare.checked_sub(BYTES_PER_OBJECT * block.ties.len() as u64).ok_or_else(too_large)?;
            rows.ties.extend(block.ties.iter().map(|index| rows.loses.len() + index));
            rows.loses.extend(block.losing);
            if let Some(genus) = block.genus {
                spare = spare.checked_sub(BYTES_PER_OBJECT * genus.len() as u64).ok_or_else(too_large)?;
                rows.genus.get_or_insert_default().extend(genus.iter().map(ToString::to_string));
            }
            if let Some(leads) = block.leads {
                spare = spare.checked_sub(BYTES_PER_OBJECT * leads.len() as u64).ok_or_else(too_large)?;
                rows.leads.get_or_insert_default().extend(leads);
            }
            for value in block.grundy.into_iter().flatten() {
                match value.to_u64().map(i64::try_from) {
                    Some(Ok(small)) if rows.large.is_empty() => rows.small.push(small),
                    _ => {
                        let bytes = BYTES_PER_OBJECT + 2 * value.to_le_bytes().len() as u64;
                        spare = spare.checked_sub(bytes).ok_or_else(too_large)?;
                        rows.large.push(value);
                    }
                }
            }
        }
        Ok(rows)
    }
}
