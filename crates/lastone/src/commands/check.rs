//! `lastone check`

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use lastone_core::{CheckOptions, CheckVerdict, Error, ErrorKind, Game, Quantity};
use serde_json::json;

use crate::context::{Context, DEFAULT_TIMEOUT};
use crate::failure::{Failure, Outcome};
use crate::solution::Solution;
use crate::text::{self, field};
use crate::{files, interrupt};

const LINES_SHOWN: usize = 12;
const LONGEST_LINE: usize = 400;

#[derive(Args)]
#[command(group(ArgGroup::new("task").required(true).args(["wins", "loses", "lead", "grundy", "run", "save"])))]
pub struct Check {
    /// Amounts (1..3, "1,3,4"), a code (0.77), a name (kayles), a program or a .game file; quote what has spaces
    rules: String,
    /// A formula that is true where the first player wins, such as "n % 4 != 0"
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    wins: Option<String>,
    /// A formula that is true where the first player loses
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    loses: Option<String>,
    /// A formula for the first player's lead
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    lead: Option<String>,
    /// A formula for the Grundy value
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    grundy: Option<String>,
    /// A shell command that reads the game's `input` and prints its `output`; --timeout is for each test
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// Write tests into this folder, as 01.in and 01.out
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// At most so many tests [default: 2000 for a formula, 100 for --run, 30 for --save]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: Option<u32>,
    /// Picks the random tests
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
}

impl Check {
    pub fn run(self, context: &Context) -> Outcome {
        let budget = context.budget();
        let game = context.game(&self.rules, &budget)?;
        let mut options = CheckOptions::default().with_seed(self.seed);
        if let Some(count) = self.count {
            options = options.with_count(count as usize);
        }
        let check = if let Some(folder) = &self.save {
            return save(&game, &options, folder, context);
        } else if let Some(command) = &self.run {
            let mut solution = Solution::new(command, context.timeout().unwrap_or(DEFAULT_TIMEOUT));
            let program = &mut |test: &lastone_core::Test| solution.answer(test.input.as_deref().unwrap_or_default());
            game.check_program(Quantity::Output, program, &options, &budget)?
        } else {
            let (quantity, formula) = self.formula();
            game.check(quantity, formula, &options, &budget).map_err(|error| Failure::in_text(error, formula))?
        };
        text::print(&check, context.json, &budget.restarted(), |page| describe(page, &check))?;
        match check.verdict {
            CheckVerdict::Wrong => Err(Failure::Wrong),
            CheckVerdict::Undecided => Err(Failure::Reported(ErrorKind::Undecided)),
            _ => Ok(()),
        }
    }

    fn formula(&self) -> (Quantity, &str) {
        let formulas = [
            (Quantity::Wins, &self.wins),
            (Quantity::Loses, &self.loses),
            (Quantity::Lead, &self.lead),
            (Quantity::Grundy, &self.grundy),
        ];
        let given = formulas.into_iter().find_map(|(quantity, formula)| Some((quantity, formula.as_deref()?)));
        given.expect("the parser requires one task")
    }
}

fn describe(page: &mut impl Write, check: &lastone_core::Check) -> std::io::Result<()> {
    text::rules(page, &check.rules, check.convention)?;
    let proved = if check.verdict == CheckVerdict::Proved { "Proved. " } else { "" };
    field(page, "Verdict", format_args!("{proved}{}", check.sentence))?;
    let Some(counterexample) = &check.counterexample else { return Ok(()) };
    field(page, "Truth", &counterexample.truth)?;
    let Some(input) = &counterexample.input else { return Ok(()) };
    // The lines stand alone, so that they can be copied.
    writeln!(page, "Input:")?;
    if input.lines().count() > LINES_SHOWN || input.lines().any(|line| line.len() > LONGEST_LINE) {
        return field(page, "", format_args!("{} bytes, which --json prints whole", input.len()));
    }
    page.write_all(input.as_bytes())
}

fn save(game: &Game, options: &CheckOptions, folder: &Path, context: &Context) -> Outcome {
    let budget = context.budget();
    let (tests, coverage) = game.tests(options, &budget)?;
    let digits = tests.len().to_string().len().max(2);
    let mut contents = Vec::new();
    for (test, number) in tests.into_iter().zip(1..) {
        contents.push((folder.join(format!("{number:0digits$}.in")), test.input.unwrap_or_default()));
        contents.push((folder.join(format!("{number:0digits$}.out")), test.expected + "\n"));
    }
    if let Some((path, _)) = contents.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let error =
            Error::new(ErrorKind::File, format!("{} is there already, so no test was written", files::name(path)));
        return Err(error.with_help("name a new folder").into());
    }
    let _writing = interrupt::Grace::begin();
    fs::create_dir_all(folder).map_err(|error| files::failed("create", folder, &error))?;
    for (path, content) in &contents {
        let written = File::create_new(path).and_then(|mut file| file.write_all(content.as_bytes()));
        written.map_err(|error| files::failed("write", path, &error))?;
    }
    let names: Vec<String> = contents.iter().map(|(path, _)| path.display().to_string()).collect();
    let saved = json!({"rules": game, "convention": game.convention(), "checked": coverage, "files": names});
    text::print(&saved, context.json, &budget.restarted(), |page| {
        text::rules(page, game, game.convention())?;
        field(page, "Saved", format_args!("{}, in {}", coverage.in_words(), files::name(folder)))?;
        match coverage.skipped.to_u64() {
            Some(0) => Ok(()),
            _ => field(page, "Skipped", format_args!("{} more, which lastone could not answer", coverage.skipped)),
        }
    })
}
