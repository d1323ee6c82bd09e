//! What is written rather than answered: code, plots and certificates.

use lastone_core::{Claim, CodeOptions, ExplainOptions, Sequence, Verified, verify_certificate};
use lastone_plot::{Plot, PlotOptions};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::failure::{Failure, Outcome};
use crate::input::Keyword;
use crate::ints;
use crate::job::Limits;
use crate::results::{Object, ToPython, construct, instance, to_python};
use crate::rules::Rules;

/// The keywords of `Game.code`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct CodeKeywords<'py> {
    lang: String,
    returns: Option<String>,
    many: bool,
    end: Option<String>,
    to: Option<Bound<'py, PyAny>>,
    method: String,
    conjecture: bool,
    judge: bool,
    layout: Option<String>,
    words: Option<Vec<String>>,
}

impl CodeKeywords<'_> {
    fn options(&self) -> Outcome<CodeOptions> {
        let mut options = CodeOptions::new(self.lang.parse()?).with_method_named(&self.method)?;
        options =
            self.returns.as_deref().map(str::parse).transpose()?.into_iter().fold(options, CodeOptions::with_returns);
        options = self.end.as_deref().map(str::parse).transpose()?.into_iter().fold(options, CodeOptions::with_end);
        options = self.layout.as_deref().map(str::parse).transpose()?.into_iter().fold(options, CodeOptions::with_main);
        options = if self.many { options.with_many() } else { options };
        options = if self.conjecture { options.with_conjecture() } else { options };
        options = if self.judge { options.with_judge() } else { options };
        match self.words.as_deref() {
            None => Ok(options),
            Some([first, second]) => Ok(options.with_words(first, second, "tie")),
            Some([first, second, tie]) => Ok(options.with_words(first, second, tie)),
            Some(_) => Err(Failure::input("words are not two or three", r#"write words=("Alice", "Bob")"#)),
        }
    }
}

#[pyfunction]
pub fn code(rules: &Rules, keywords: CodeKeywords<'_>, limits: &Bound<'_, Limits>) -> PyResult<String> {
    let (options, to) = (keywords.options()?, Keyword::if_given("to", keywords.to.as_ref())?);
    limits.get().run(limits.py(), |job| {
        let options = to.map(|to| to.read(job)).transpose()?.into_iter().fold(options, CodeOptions::with_to);
        let listing = rules.0.listing(&options, &job.budget)?;
        job.warnings.extend(listing.warning);
        Ok(listing.code)
    })
}

#[pyfunction]
pub fn plot<'py>(
    rules: &Rules,
    to: &Bound<'py, PyAny>,
    pairs: bool,
    width: Option<&Bound<'py, PyAny>>,
    limits: &Bound<'py, Limits>,
) -> Object<'py> {
    let (py, to) = (limits.py(), Keyword::of("to", to)?);
    let width = width.map(|width| ints::small("width", width)).transpose()?;
    let (caption, svg, png) = limits.get().run(py, |job| {
        let options = PlotOptions::new(to.read(job)?).with_pairs(pairs);
        let options =
            width.map(|width| width.try_into().unwrap_or(u16::MAX)).into_iter().fold(options, PlotOptions::with_width);
        let plot = Plot::new(&rules.0, &options, &job.budget)?;
        Ok((plot.caption().to_owned(), plot.svg(), plot.png()))
    })?;
    let fields = PyDict::new(py);
    fields.set_item("caption", caption)?;
    fields.set_item("svg", svg?)?;
    fields.set_item("png", PyBytes::new(py, &png?))?;
    construct("Plot", &fields)
}

#[pyfunction]
pub fn certificate(rules: &Rules, to: Option<&Bound<'_, PyAny>>, limits: &Bound<'_, Limits>) -> PyResult<String> {
    let to = Keyword::if_given("to", to)?;
    limits.get().run(limits.py(), |job| {
        let options =
            to.map(|to| to.read(job)).transpose()?.into_iter().fold(ExplainOptions::default(), ExplainOptions::with_to);
        Ok(rules.0.explain(&options, &job.budget)?.certificate(&job.budget.restarted())?)
    })
}

#[pyfunction]
pub fn verify<'py>(certificate: &[u8], limits: &Bound<'py, Limits>) -> Object<'py> {
    limits.get().run(limits.py(), |job| Ok(verify_certificate(certificate, &job.budget)?))?.to_python(limits.py())
}

to_python! {
    Sequence => |sequence, py| serde_json::to_value(sequence).unwrap_or_default().as_str().unwrap_or_default().to_python(py);
    Claim => |claim, py| instance!(py, "Claim", {
        "of": claim.of,
        "preperiod": claim.preperiod,
        "period": claim.period,
        "saltus": claim.saltus,
    });
    Verified => |verified, py| instance!(py, "Verified", {
        "rules": verified.rules,
        "convention": verified.convention,
        "claim": verified.claim,
        "theorem": verified.theorem,
        "checked_to": verified.checked_to,
    });
}
