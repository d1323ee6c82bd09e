//! `lastone explain`

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use lastone_core::{
    Budget, ErrorKind, ExplainOptions, Explainer, Explanation, Game, LosingPositions, MisereQuotient, Natural, Pattern,
    Record, Status,
};
use serde::Serialize;

use crate::context::{self, Context};
use crate::failure::{Failure, Outcome, error_json, note};
use crate::text::{self, field};
use crate::{files, interrupt};

/// A checkpoint is saved this often, or less often where saving would take more than a twentieth of the time.
const SAVE_EVERY: Duration = Duration::from_secs(1);

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Explain {
    /// Amounts (1..3, "1,3,4"), a code (0.77), a name (kayles) or more; quote what has spaces
    rules: String,
    /// Compute no heap past N
    #[arg(long, value_name = "N")]
    to: Option<String>,
    /// Save the values to FILE as they come, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Write a proof of the period to FILE, which `verify` checks
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
}

/// The report, which stands even where its certificate fails.
#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    report: &'a Explanation,
    #[serde(flatten)]
    failure: Option<serde_json::Value>,
}

impl Explain {
    pub fn run(self, context: &Context) -> Outcome {
        let budget = context.budget();
        let game = context.game(&self.rules, &budget)?;
        let to = self.to.map(|to| context::number("--to", &to, &budget)).transpose()?;
        let options = to.into_iter().fold(ExplainOptions::default(), ExplainOptions::with_to);
        if self.checkpoint.as_ref().zip(self.certificate.as_ref()).is_some_and(|(a, b)| place_of(a) == place_of(b)) {
            return Err(Failure::input("the certificate would replace the checkpoint; give them different files"));
        }
        let (report, explainer) = match &self.checkpoint {
            Some(path) => with_checkpoint(&game, &options, path, context).map(|(report, work)| (report, Some(work)))?,
            None => (game.explain(&options, &budget)?, None),
        };
        let failure = match self.certificate.as_ref().map(|path| certify(&report, explainer, path, context)) {
            Some(Err(Failure::Error(error, _))) => Some(error),
            written => written.transpose().map(|_| None)?,
        };
        let printed = Printed { report: &report, failure: failure.as_ref().map(error_json) };
        text::print(&printed, context.json, &budget.restarted(), |page| describe(page, &report))?;
        failure.map_or(Ok(()), |error| {
            let kind = error.kind();
            Failure::from(error).report(false);
            Err(Failure::Reported(kind))
        })
    }
}

/// The same for all names of one file, whether or not it exists yet.
fn place_of(path: &Path) -> PathBuf {
    let in_folder = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

fn certify(report: &Explanation, explainer: Option<Explainer>, path: &Path, context: &Context) -> Outcome {
    let certificate = match explainer {
        Some(explainer) => explainer.certificate(report, &context.open_ended_budget())?,
        None => report.certificate(&context.budget())?,
    };
    files::write_whole(path, |file| Ok(file.write_all(certificate.as_bytes())?))
}

fn with_checkpoint(
    game: &Game,
    options: &ExplainOptions,
    path: &Path,
    context: &Context,
) -> Outcome<(Explanation, Explainer)> {
    if files::is_stream(path) {
        let cause = format!("{} cannot hold a checkpoint, which needs a file of its own", files::name(path));
        return Err(lastone_core::Error::new(ErrorKind::File, cause).into());
    }
    let (budget, started) = (context.open_ended_budget(), Instant::now());
    let _saving = interrupt::Grace::begin();
    let save = |explainer: &Explainer| files::write_whole(path, |file| Ok(explainer.save(file)?));
    let mut explainer = match File::open(path) {
        Ok(file) => resume(game, options, file, &budget).map_err(|failure| failure.about(files::name(path)))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            // A file that cannot be written should show now, and not after hours.
            let fresh = Explainer::new(game, options, &budget)?;
            save(&fresh).map(|()| fresh)?
        }
        Err(error) => return Err(files::failed("read", path, &error)),
    };
    let mut interval = SAVE_EVERY;
    loop {
        let (saved, time_left) =
            (explainer.heaps_computed(), context.timeout().map(|timeout| timeout.saturating_sub(started.elapsed())));
        let stint = budget.clone().with_timeout(time_left.map_or(interval, |left| left.min(interval)));
        let stopped = explainer.run(&stint).err();
        let (is_pause, saving_since) = (
            stopped.as_ref().is_some_and(|error| error.kind() == ErrorKind::Undecided) && stint.check().is_err(),
            Instant::now(),
        );
        if explainer.heaps_computed() > saved {
            save(&explainer)?;
            interval = SAVE_EVERY.max(20 * saving_since.elapsed());
        } else {
            // Some step, such as the look for a period, needs a longer stint.
            interval *= 2;
        }
        let stopped = if is_pause { budget.check().err() } else { stopped };
        if stopped.as_ref().is_some_and(|error| error.kind() == ErrorKind::Interrupted) {
            note(format_args!(
                "{} heaps are saved in {}; the same command goes on from there",
                explainer.heaps_computed(),
                files::name(path)
            ));
        }
        if !is_pause || stopped.is_some() {
            return Ok((explainer.report(stopped, &budget)?, explainer));
        }
    }
}

fn resume(game: &Game, options: &ExplainOptions, file: File, budget: &Budget) -> Result<Explainer, Failure> {
    let explainer = Explainer::resume(game, options, BufReader::new(file), budget)?;
    note(format_args!("going on from {} saved heaps", explainer.heaps_computed()));
    Ok(explainer)
}

fn describe(page: &mut impl Write, report: &Explanation) -> io::Result<()> {
    text::rules(page, &report.rules, report.convention)?;
    field(page, "Status", status_of(report))?;
    field(page, "Finding", &report.statement)?;
    report.grundy.iter().try_for_each(|pattern| field(page, "Grundy", in_figures(pattern)))?;
    report.outcome.iter().try_for_each(|pattern| field(page, "Outcomes", in_figures(pattern)))?;
    report.losing.iter().try_for_each(|losing| describe_losing(page, losing, report))?;
    report
        .strategy
        .iter()
        .filter(|strategy| **strategy != report.statement)
        .try_for_each(|strategy| field(page, "Strategy", strategy))?;
    report.proof.iter().try_for_each(|proof| field(page, "Proof", proof))?;
    if let Some(diagram) = &report.automaton {
        let text = diagram.to_string();
        let (summary, table) = text.split_once('\n').unwrap_or((&text, ""));
        field(page, "Machine", summary)?;
        table.lines().try_for_each(|row| writeln!(page, "{:10}{row}", ""))?;
    }
    report.quotient.iter().try_for_each(|quotient| describe_quotient(page, quotient))?;
    report.record.iter().try_for_each(|record| describe_record(page, record))?;
    report.stopped.iter().try_for_each(|cause| field(page, "Stopped", cause))
}

fn describe_quotient(page: &mut impl Write, quotient: &MisereQuotient) -> io::Result<()> {
    const MOST_IN_A_ROW: usize = 12;
    field(page, "Quotient", &quotient.summary)?;
    if !quotient.is_needed {
        return Ok(());
    }
    field(page, "", &quotient.presentation)?;
    field(page, "P-set", format_args!("{{{}}}", quotient.losing.join(", ")))?;
    // A short period is a row, so that each column settles.
    let period = quotient.summary.period.as_ref().and_then(Natural::to_u64).map(|period| period as usize);
    let widest = quotient.values.iter().map(String::len).max().unwrap_or(1);
    let (margin, room) = (quotient.values.len().to_string().len(), (84 / (widest + 1)).clamp(1, MOST_IN_A_ROW));
    let in_a_row = period.filter(|period| *period <= room).map_or(room.min(10), |period| room / period * period);
    for (row, values) in quotient.values.chunks(in_a_row).enumerate() {
        let values = text::spaced(values.iter().map(|value| format!("{value:widest$}")));
        let label = if row == 0 { "Values:" } else { "" };
        writeln!(page, "{label:10}{:margin$}+  {}", row * in_a_row, values.trim_end())?;
    }
    period.iter().try_for_each(|period| field(page, "", format_args!("and then the last {period} again and again")))
}

fn describe_losing(page: &mut impl Write, losing: &LosingPositions, report: &Explanation) -> io::Result<()> {
    match &losing.checked {
        Some(checked) => field(page, "Observed", format_args!("{} That is not proved. {checked}", losing.sentence))?,
        // The strategy or the finding says it already.
        None if report.strategy.is_some() || report.statement.contains(&losing.sentence) => {}
        None => field(page, "Losing", &losing.sentence)?,
    }
    text::formula(page, losing.formula.as_deref(), Some(&losing.scope))
}

fn describe_record(page: &mut impl Write, record: &Record) -> io::Result<()> {
    field(page, "Largest", format_args!("Grundy value {}, first at heap {}", record.max, record.max_at))?;
    let Some(rare) = &record.rare else { return Ok(()) };
    let parity = if rare.uses_parity { " with the heap's parity" } else { "" };
    let last = rare.last.as_ref().map(|last| format!(", the last at {last}")).unwrap_or_default();
    field(
        page,
        "Rare",
        format_args!("{} heaps under mask {:#X}{parity}{last}", rare.count, rare.mask.to_u64().unwrap_or(0)),
    )
}

fn status_of(report: &Explanation) -> String {
    let status = in_a_word(report.status);
    match (report.status, &report.theorem, &report.losing) {
        (Status::Proved, Some(theorem), _) => format!("{status}, by {theorem}"),
        (Status::Proved, ..) => status.to_owned(),
        (.., Some(losing)) if losing.status == Status::Proved => {
            format!("who loses is proved, and the Grundy values are {status}")
        }
        _ => status.to_owned(),
    }
}

fn in_a_word(status: Status) -> &'static str {
    match status {
        Status::Proved => "proved",
        Status::Observed => "observed, not proved",
        _ => "open",
    }
}

fn in_figures(pattern: &Pattern) -> String {
    let saltus = if pattern.saltus == 0.into() { String::new() } else { format!(", saltus {}", pattern.saltus) };
    format!("period {}, preperiod {}{saltus} ({})", pattern.period, pattern.preperiod, in_a_word(pattern.status))
}
