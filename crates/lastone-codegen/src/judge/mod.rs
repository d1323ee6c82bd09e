//! Writes what stands around the function for a judge: a method to call, or a program that reads and prints.
//!
//! | File | Job |
//! |---|---|
//! | `options` | the options that the problem settles |
//! | `input` | the one reader of `input` |
//! | `output` | the one writer of `output` |
//! | `method` | the method of `function` |
//! | `layouts` | `--layout` and `--words` as an `input` and an `output` |

mod input;
pub(crate) mod layouts;
mod method;
mod options;
mod output;

use itertools::Itertools;
use lastone_base::error::{Error, Result};
use lastone_lang::expr::{Name, Role};
use lastone_lang::problem::{Item, OutputWord, Problem};
use lastone_lang::ruleset::Ruleset;

use crate::options::Returns;
use crate::pseudocode::form::typing::flaw;
use crate::pseudocode::{Draft, Width};

/// The largest input that leaves room in 128 bits for a few sums.
const LARGEST_HUGE: f64 = 1e37;

/// The function that answers a position.
pub(crate) struct Callee {
    name: &'static str,
    /// The name and the type of each parameter that is a part of the position.
    parameters: Vec<(String, String)>,
    /// The name and the type of a table that it is handed first.
    table: Option<(String, String)>,
    result: String,
}

impl Callee {
    pub(crate) fn of(code: &Draft, returns: Returns) -> Result<Self> {
        let signed = ["outcome", "lead"].into_iter().find(|name| code.head(name).is_some());
        let name = signed.filter(|_| returns == Returns::Winner).unwrap_or(returns.function().0);
        let head = code.head(name).and_then(|head| head.split_once(") -> "));
        let (parameters, result) = head.ok_or_else(|| flaw("no function to call"))?;
        let parameters = parameters.split(", ").filter_map(|parameter| parameter.split_once(": "));
        let mut parameters = parameters.map(|(name, kind)| (name.to_owned(), kind.to_owned())).collect_vec();
        let has_table = parameters.first().is_some_and(|(name, _)| ["wins", "leads", "values"].contains(&&**name));
        let table = has_table.then(|| parameters.remove(0));
        Ok(Self { name, parameters, table, result: result.to_owned() })
    }
}

/// A problem, and the functions that answer it.
pub(crate) struct Judge<'a> {
    game: &'a Ruleset,
    problem: &'a Problem,
    callee: Callee,
    /// What the callee is given for each of its parameters.
    arguments: Vec<Name>,
    /// Tests of pseudocode that a position must not meet, each with what is wrong then.
    refusals: Vec<(String, String)>,
    /// Where the period starts and how long it is, if numbers are too long to hold and are reduced as they are read.
    period: Option<(u64, u64)>,
}

/// Whether `test` holds for a name in the outputs.
fn reads(problem: &Problem, test: &dyn Fn(&Name) -> bool) -> bool {
    problem.outputs().iter().any(|output| output.text.exprs().chain(&output.condition).any(|expr| expr.names(test)))
}

/// What the function has to give for the outputs of `problem`.
pub(crate) fn returns_for(problem: &Problem) -> Returns {
    match problem.cast.has_gain {
        true => Returns::Lead,
        false if reads(problem, &|name| *name == OutputWord::Grundy.name()) => Returns::Grundy,
        false => Returns::Winner,
    }
}

/// Whether `problem` is a program that answers many positions.
pub(crate) fn has_cases(problem: &Problem) -> bool {
    problem.function.is_none() && matches!(problem.format().last(), Some(Item::Cases(_)))
}

/// Writes the method or the program that the judge of `game` takes, and returns a sentence on it.
pub(crate) fn write(code: &mut Draft, game: &Ruleset, returns: Returns) -> Result<Option<String>> {
    let problem = game.problem();
    let arguments =
        problem.inputs().into_iter().sorted_by_key(|name| !matches!(name.role, Role::Given(_))).collect_vec();
    let callee = Callee::of(code, returns)?;
    if callee.parameters.len() != arguments.len() {
        return Err(flaw("the function does not take the problem's inputs"));
    }
    let mut judge = Judge { game, problem, callee, arguments, refusals: Vec::new(), period: None };
    judge.choose_width(code)?;
    let Some(signature) = &problem.function else {
        judge.write_main(code, &problem.format(), false)?;
        return Ok(Some(format!("It reads `{}`.", problem.format().iter().join(", "))));
    };
    judge.write_method(code, signature)?;
    let renamed = signature.arguments.iter().filter(|(label, input)| **label != *input.text);
    let renamed = renamed.map(|(label, input)| format!("{} is called {label}", input.text)).join(", and ");
    Ok((!renamed.is_empty()).then(|| format!("In the method, {renamed}.")))
}

impl Judge<'_> {
    fn choose_width(&mut self, code: &mut Draft) -> Result<()> {
        let Some(largest) = code.largest_input() else { return Ok(()) };
        let peak = code.peak.map_or(f64::INFINITY, |peak| peak.max(self.peak_of_outputs(code))).max(largest);
        let is_past_64_bits = |size: f64| size > i64::MAX as f64 && !code.has_big_integers();
        let asks_only_who_wins = self.problem.function.is_none()
            && self.arguments.len() == 1
            && !reads(self.problem, &|name| OutputWord::of(name).is_none());
        if code.fits_in_small_numbers(peak) {
            code.width = Width::Narrow;
        } else if is_past_64_bits(largest) && asks_only_who_wins && code.period.is_some() {
            self.period = code.period;
        } else if code.spelling().has_128_bits
            && self.problem.function.is_none()
            && is_past_64_bits(largest)
            && largest < LARGEST_HUGE
        {
            code.width = Width::Huge;
        } else if is_past_64_bits(largest) {
            return Err(Error::limit("the limits pass the numbers of this language, and no period shortens them")
                .with_help("Python and JavaScript have no such limit, and programs in C++ and Rust reach 10^37"));
        }
        let room = if code.width == Width::Huge { LARGEST_HUGE } else { i64::MAX as f64 };
        if peak <= room || self.period.is_some() {
            code.forget_overflow();
        }
        Ok(())
    }
}
