//! A game, and the questions that it answers.

use lastone_core::{Commas, CountOptions, End, ExplainOptions, Game, Natural, Position, SolveOptions, Solver, limits};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::failure::{Failure, Outcome};
use crate::input::{self, Keyword, Number, Numbers};
use crate::ints;
use crate::job::Limits;
use crate::programs::{Argument, Arguments};
use crate::results::{Object, ToPython};
use crate::table::Range;

#[pyclass(frozen, eq, hash, module = "lastone._native")]
#[derive(PartialEq, Hash)]
pub struct Rules(pub Game);

#[pymethods]
impl Rules {
    #[new]
    fn new(text: &Bound<'_, PyString>) -> PyResult<Self> {
        let (py, text) = (text.py(), text.to_string_lossy());
        Limits::default().run(py, |job| {
            let game = Game::parse(&text, &job.budget).map_err(|error| Failure::in_text(error, &text))?;
            job.warnings = Game::warnings(&text, &job.budget);
            Ok(Self(game))
        })
    }

    /// The subtraction game of these amounts.
    #[staticmethod]
    fn of_amounts(amounts: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (py, mut text) = (amounts.py(), String::new());
        for (index, amount) in amounts.try_iter()?.enumerate() {
            let amount = Number::<Natural>::of("an amount", &amount?)?;
            let amount = match amount {
                Number::Ready(amount) => amount,
                Number::Text(_) => Limits::default().run(py, |job| amount.read("an amount", Commas::Auto, job))?,
            };
            text += &format!("{} {amount}", if index == 0 { "take" } else { "," });
            if text.len() > limits::RULES_BYTES {
                break;
            }
        }
        Self::new(&PyString::new(py, &text))
    }

    #[getter]
    fn text(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn text_with_problem(&self) -> String {
        self.0.text_with_problem()
    }

    #[getter]
    fn convention<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.0.convention().to_python(py)
    }

    #[getter]
    fn is_program(&self) -> bool {
        self.0.is_program()
    }

    #[getter]
    fn inputs<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.0.inputs().to_python(py)
    }

    fn given(&self, py: Python<'_>, values: Vec<(String, Bound<'_, PyAny>)>) -> PyResult<Self> {
        let values =
            values.into_iter().map(|(name, value)| Argument::of(&self.0, &name, &value).map(|value| (name, value)));
        let values: Vec<_> = values.collect::<PyResult<_>>()?;
        Limits::default().run(py, |job| {
            let values =
                values.into_iter().map(|(name, value)| Ok((name, value.read(job)?))).collect::<Outcome<_>>()?;
            Ok(Self(self.0.with_written_givens(values, &job.budget)?))
        })
    }

    fn misere(&self) -> PyResult<Self> {
        Ok(Self(self.0.switched_to_misere().map_err(Failure::from)?))
    }

    /// Solves the sum of `groups`. `limit` is how many winning moves to list, if any are wanted.
    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "they are the keywords of the Python method")]
    fn solve<'py>(
        groups: Vec<(Bound<'py, Self>, Bound<'py, PyAny>)>,
        method: &str,
        limit: Option<&Bound<'py, PyAny>>,
        length: bool,
        conjecture: bool,
        last: Option<&Bound<'py, PyAny>>,
        commas: Option<&str>,
        limits: &Bound<'py, Limits>,
    ) -> Object<'py> {
        let mut options = SolveOptions::default().with_method(method.parse().map_err(Failure::from)?).with_replies();
        if let Some(limit) = limit {
            options = options.with_moves(ints::small("limit", limit)?.try_into().unwrap_or(usize::MAX));
        }
        let options = if conjecture { options.with_conjecture() } else { options };
        let options = if length { options.with_length() } else { options };
        let groups = groups.iter().map(|(rules, heaps)| Ok((&rules.get().0, Arguments::of(&rules.get().0, heaps)?)));
        let groups: Vec<_> = groups.collect::<PyResult<_>>()?;
        let (last, commas) = (Keyword::if_given("last", last)?, input::commas(commas)?);
        let answer = limits.get().run(limits.py(), |job| {
            let mut sum: Option<Position> = None;
            for (game, position) in groups {
                let start = position.start(game, commas, job)?;
                sum = Some(if let Some(sum) = sum { sum.and(start)? } else { start });
            }
            let mut position = sum.ok_or_else(|| Failure::input("no game is given", "give rules and heaps"))?;
            if let Some(last) = last {
                position = position.with_last(last.read(job)?).map_err(|error| error.about("`last`"))?;
            }
            Ok(Solver::new(options).solve(&position, &job.budget)?)
        })?;
        answer.to_python(limits.py())
    }

    /// The `output` of each position in a judge's `input`, or of one `position`.
    fn judge(
        &self,
        input: Option<String>,
        position: Option<&Bound<'_, PyAny>>,
        limits: &Bound<'_, Limits>,
    ) -> PyResult<Vec<String>> {
        let position = position.map(|position| Arguments::of(&self.0, position)).transpose()?;
        limits.get().run(limits.py(), |job| {
            let start = position.map(|position| position.start(&self.0, Commas::Auto, job)).transpose()?;
            let (mut solver, mut lines) = (Solver::default(), Vec::new());
            let mut answer = |start: Position, case: u64| {
                lines.push(solver.output(&start, case, &job.budget.restarted())?.text);
                Ok(())
            };
            match start {
                Some(start) => answer(start, 1)?,
                None => self.0.read_input(&input.unwrap_or_default(), &job.budget, &mut answer)?,
            }
            Ok(lines)
        })
    }

    fn explain<'py>(&self, to: Option<&Bound<'py, PyAny>>, limits: &Bound<'py, Limits>) -> Object<'py> {
        let to = Keyword::if_given("to", to)?;
        let report = limits.get().run(limits.py(), |job| {
            let to = to.map(|to| to.read(job)).transpose()?;
            Ok(self.0.explain(&to.into_iter().fold(ExplainOptions::default(), ExplainOptions::with_to), &job.budget)?)
        })?;
        report.to_python(limits.py())
    }

    #[expect(clippy::too_many_arguments, reason = "they are the keywords of the Python method")]
    fn table<'py>(
        &self,
        from_: &Bound<'py, PyAny>,
        to: &Bound<'py, PyAny>,
        losing: bool,
        summary: bool,
        genus: bool,
        conjecture: bool,
        limits: &Bound<'py, Limits>,
    ) -> Object<'py> {
        if summary && genus {
            return Err(Failure::input("a summary has no rows, and so no genus", "leave out one of the two").into());
        }
        let range = Range::new(&self.0, from_, to, losing, genus, conjecture)?;
        if self.0.has_two_numbers() && summary {
            let help = "`count` counts the pairs that lose";
            return Err(Failure::input("a table of two numbers has no summary", help).into());
        } else if self.0.has_two_numbers() {
            return range.grid(limits);
        }
        if summary { range.summary(limits) } else { range.table(limits) }
    }

    #[expect(clippy::too_many_arguments, reason = "they are the keywords of the Python method")]
    fn count<'py>(
        &self,
        from_: &Bound<'py, PyAny>,
        to: &Bound<'py, PyAny>,
        heaps: Option<&Bound<'py, PyAny>>,
        unordered: bool,
        modulus: Option<&Bound<'py, PyAny>>,
        conjecture: bool,
        sum: bool,
        total: Option<&Bound<'py, PyAny>>,
        limits: &Bound<'py, Limits>,
    ) -> Object<'py> {
        let (from, to) = (Keyword::of("from_", from_)?, Keyword::of("to", to)?);
        let heaps = heaps.map(|heaps| ints::small("heaps", heaps)).transpose()?;
        let (modulus, total) = (Keyword::if_given("mod", modulus)?, Keyword::if_given("total", total)?);
        let count = limits.get().run(limits.py(), |job| {
            let range = CountOptions::new(to.read(job)?).with_from(from.read(job)?);
            let mut options = heaps.into_iter().fold(range, CountOptions::with_heaps);
            if let Some(modulus) = modulus {
                options = options.with_modulus(modulus.read(job)?);
            }
            if let Some(total) = total {
                options = options.with_total(total.read(job)?);
            }
            let options = if conjecture { options.with_conjecture() } else { options };
            let options = if sum { options.with_sum() } else { options };
            Ok(self.0.count(&if unordered { options.unordered() } else { options }, &job.budget)?)
        })?;
        count.to_python(limits.py())
    }

    fn score<'py>(
        &self,
        values: Option<&Bound<'py, PyAny>>,
        stones: Option<&Bound<'py, PyAny>>,
        end: &str,
        commas: Option<&str>,
        limits: &Bound<'py, Limits>,
    ) -> Object<'py> {
        let (end, commas) = (end.parse::<End>().map_err(Failure::from)?, input::commas(commas)?);
        let values = values.map(Numbers::<i128>::of).transpose()?;
        let stones = stones.map(|stones| ints::small("stones", stones)).transpose()?;
        let memory = limits.get().memory;
        let score = limits.get().run(limits.py(), |job| {
            let coins = match (values, stones) {
                (Some(values), None) => values.read(commas, job)?,
                (None, Some(stones)) => ones(stones, memory)?,
                _ => return Err(Failure::input("a row is either values or stones", "give exactly one of them")),
            };
            Ok(self.0.score(&coins, end, &job.budget)?)
        })?;
        score.to_python(limits.py())
    }
}

fn ones(count: u64, memory: u64) -> Outcome<Vec<i128>> {
    if count > limits::HEAPS as u64 {
        Err(Failure::limit(format!("stones is above the limit of {} coins", limits::HEAPS)))
    } else if count * size_of::<i128>() as u64 > memory {
        Err(Failure::out_of_memory("the row"))
    } else {
        Ok(vec![1; count as usize])
    }
}
