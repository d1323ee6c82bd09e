//! `lastone explain`

mod page;

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use lastone_core::{Budget, ErrorKind, ExplainOptions, Explainer, Explanation, Game};
use serde::Serialize;

use crate::context::{self, Context};
use crate::failure::{Failure, Outcome, error_json, note};
use crate::{files, interrupt, text};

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
    /// Write the proof to FILE, which `verify` checks
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Add the figures for research: every period, and the rare heaps
    #[arg(long)]
    details: bool,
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
        text::print(&printed, context.json, &budget.restarted(), |out| {
            page::describe(out, &report, self.details, self.certificate.is_none())
        })?;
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
