//! Surveys. A shard's records travel between processes as the library's JSON.

use lastone_core::{Error, ErrorKind, Shard, SurveyRecords};
use pyo3::prelude::*;

use crate::failure::Failure;
use crate::input::Keyword;
use crate::ints;
use crate::job::Limits;
use crate::results::{Object, ToPython};
use crate::rules::Rules;

#[pyclass(frozen, module = "lastone._native")]
pub struct Survey(lastone_core::Survey);

#[pymethods]
impl Survey {
    #[new]
    fn new(
        games: Option<Vec<Bound<'_, Rules>>>,
        largest: Option<&Bound<'_, PyAny>>,
        size: Option<&Bound<'_, PyAny>>,
        octal_digits: Option<&Bound<'_, PyAny>>,
        to: Option<&Bound<'_, PyAny>>,
        effort: Option<&Bound<'_, PyAny>>,
        misere: bool,
    ) -> PyResult<Self> {
        let small = |name, value: Option<_>| value.map(|value| ints::small(name, value)).transpose();
        let family = (games, small("largest", largest)?, small("size", size)?, small("octal_digits", octal_digits)?);
        let mut survey = match family {
            (Some(games), None, None, None) => {
                lastone_core::Survey::list(games.iter().map(|rules| rules.get().0.clone()))
            }
            (None, Some(largest), size, None) => {
                lastone_core::Survey::subtraction(largest, size).map_err(Failure::from)?
            }
            (None, None, None, Some(digits)) => lastone_core::Survey::octal(digits).map_err(Failure::from)?,
            _ => {
                let help = "give a list of games, or largest (with or without size), or octal_digits";
                return Err(Failure::input("a survey is of exactly one family", help).into());
            }
        };
        if let Some(to) = to {
            survey = survey.with_to(Keyword::of("to", to)?.read_now(to.py())?);
        }
        if let Some(steps) = small("effort", effort)? {
            survey = survey.with_effort(steps);
        }
        Ok(Self(if misere { survey.misere() } else { survey }))
    }

    #[getter]
    fn games(&self) -> u64 {
        self.0.games()
    }

    fn shard_records(&self, number: u64, count: u64, limits: &Bound<'_, Limits>) -> PyResult<String> {
        limits.get().run(limits.py(), |job| {
            let records = self.0.clone().with_shard(Shard::new(number, count)?).records(&job.budget)?;
            serde_json::to_string(&records).map_err(garbled)
        })
    }

    #[staticmethod]
    fn merge<'py>(shards: &Bound<'py, PyAny>) -> Object<'py> {
        let mut records = SurveyRecords::default();
        for shard in shards.try_iter()? {
            records.merge(serde_json::from_str(shard?.extract()?).map_err(garbled)?);
        }
        records.to_python(shards.py())
    }
}

fn garbled(error: serde_json::Error) -> Failure {
    Error::new(ErrorKind::Input, format!("the records of a shard are garbled: {error}")).into()
}
