//! The options that every command takes, and the readers for the arguments that they share.

use std::time::Duration;

use clap::{Args, ValueEnum};
use lastone_core::{Budget, Commas, Game, Natural, Position, parse_heaps};

use crate::failure::{Failure, Outcome, note, tell};
use crate::{files, interrupt, progress};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Args, Clone)]
#[command(next_help_heading = "Options for every command")]
pub struct Context {
    /// Print JSON, in which every game quantity is a decimal string
    #[arg(long, global = true)]
    pub json: bool,
    /// The player who cannot move wins
    #[arg(long, global = true, alias = "misère")]
    pub misere: bool,
    /// The values of the game's `given`s, such as m=3 or "a=[1,2]"
    #[arg(long, global = true, value_name = "NAME=VALUE")]
    given: Vec<String>,
    /// Use at most this many threads [default: all]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Keep tables within this size, such as 500M or 8GiB
    #[arg(long, global = true, value_name = "SIZE", default_value = "2GiB", value_parser = memory_size)]
    memory: u64,
    /// Give each question this long, or `none` [default: 30; none for table, count and with --checkpoint]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// Show no progress bar
    #[arg(long, short, global = true)]
    quiet: bool,
}

/// What a comma between digits means, where it could be either.
#[derive(Clone, Copy, ValueEnum)]
pub enum CommaChoice {
    /// 100,200 is two numbers
    Heaps,
    /// 100,200 is one number
    Thousands,
}

impl CommaChoice {
    pub fn or_auto(choice: Option<Self>) -> Commas {
        match choice {
            None => Commas::Auto,
            Some(Self::Heaps) => Commas::Heaps,
            Some(Self::Thousands) => Commas::Thousands,
        }
    }
}

impl Context {
    /// The budget for one question, counted from now.
    pub fn budget(&self) -> Budget {
        self.open_ended_budget().with_timeout(self.timeout.unwrap_or(DEFAULT_TIMEOUT))
    }

    /// The budget for work whose length the user chose: it has a timeout only if one was given.
    pub fn open_ended_budget(&self) -> Budget {
        let mut budget = Budget::default().with_memory(self.memory()).with_cancel_flag(interrupt::flag());
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
        }
        if let Some(threads) = self.threads {
            budget = budget.with_threads(threads.into());
        }
        if std::env::var_os("LASTONE_TRACE").is_some() {
            budget = budget.with_trace(|line| tell(format_args!("trace: {line}")));
        }
        if self.quiet { budget } else { progress::attach(budget) }
    }

    /// `--timeout`, if it was given.
    pub fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    /// `--memory`, lowered to what `ulimit -v` leaves once the program and its threads have their share.
    pub fn memory(&self) -> u64 {
        #[cfg(unix)]
        if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::As).current {
            return self.memory.min(limit.saturating_sub(32 << 20) / 3);
        }
        self.memory
    }

    /// Reads rules, and applies `--given` and `--misere`.
    pub fn game(&self, rules: &str, budget: &Budget) -> Outcome<Game> {
        let game = self.other_game(rules, budget)?;
        if self.given.is_empty() {
            return Ok(game);
        }
        let given = self.given.join(", ");
        game.given(&given, budget).map_err(|error| Failure::in_text(error, &given).about("--given"))
    }

    /// Reads rules, which may be the name of a `.game` file, and applies `--misere`.
    pub fn other_game(&self, rules: &str, budget: &Budget) -> Outcome<Game> {
        let file = files::read_game(rules)?;
        let text = file.as_deref().unwrap_or(rules);
        let game = Game::parse(text, budget).map_err(|error| match file {
            Some(_) => Failure::in_text(error, text).about(files::name(rules.as_ref())),
            None => Failure::in_text(error, text),
        })?;
        Game::warnings(text, budget).iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        Ok(if self.misere { game.switched_to_misere()? } else { game })
    }
}

/// Reads a position of `game`: heaps, or the values of its inputs.
pub fn start(game: &Game, arguments: &[String], commas: Option<CommaChoice>, budget: &Budget) -> Outcome<Position> {
    let text = arguments.join(" ");
    let read = game.start_and_warnings(&text, CommaChoice::or_auto(commas), budget);
    let (position, warnings) = read.map_err(|error| Failure::in_text(error, &text))?;
    warnings.iter().for_each(note);
    Ok(position)
}

/// Applies `--last`.
pub fn with_last(position: Position, last: Option<&Natural>) -> lastone_core::Result<Position> {
    match last {
        Some(last) => position.with_last(last.clone()).map_err(|error| error.about("--last")),
        None => Ok(position),
    }
}

/// Reads the value of an option that is one whole number, written like a heap.
pub fn number(option: &str, text: &str, budget: &Budget) -> Outcome<Natural> {
    let one =
        <[Natural; 1]>::try_from(read_heaps(text, Commas::Thousands, budget).map_err(|failure| failure.about(option))?);
    one.map(|[number]| number).map_err(|_| Failure::input(format!("{option} takes one number")))
}

fn read_heaps(text: &str, commas: Commas, budget: &Budget) -> Outcome<Vec<Natural>> {
    let parsed = parse_heaps(text, commas, budget).map_err(|error| Failure::in_text(error, text))?;
    parsed.warnings.iter().for_each(note);
    Ok(parsed.numbers)
}

fn memory_size(text: &str) -> Result<u64, String> {
    let size = text.parse::<bytesize::ByteSize>().map_err(|_| "write a size such as 500M or 8GiB")?.as_u64();
    if size >= 1 << 16 {
        Ok(size)
    } else {
        Err("that is less than 64 KiB; a bare number counts bytes, so add a unit: 500M".to_owned())
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let number = if text == "none" { Ok(f64::INFINITY) } else { text.strip_suffix('s').unwrap_or(text).parse::<f64>() };
    match number {
        Ok(seconds) if seconds > 0.0 => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err("write a number of seconds above 0, or `none` for no limit".to_owned()),
    }
}
