//! `lastone score`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args};
use lastone_core::records::read_coin_file;
use lastone_core::{Budget, End, Error, ErrorKind, Winner, limits, parse_coins};

use super::reading::{Reading, tell_doubt};
use crate::context::{self, CommaChoice, Context};
use crate::failure::{Failure, Outcome, note};
use crate::files;
use crate::text::{self, field};

/// Text shows this many coins of a row, and this many moves of the line.
const SHOWN: usize = 20;

#[derive(Args)]
#[command(allow_negative_numbers = true, group = ArgGroup::new("row").required(true))]
#[command(override_usage = "lastone score [OPTIONS] <RULES> <VALUE...|--stones <N>|--file <FILE>>")]
pub struct Score {
    /// How many coins a player may take: 1..3, any, "1..2*most; first move 1..2"
    rules: String,
    /// The values of the coins from left to right, which may be negative
    #[arg(value_name = "VALUE", group = "row")]
    values: Vec<String>,
    /// The end of the row that coins are taken from
    #[arg(long, default_value = "left", value_parser = ends())]
    end: End,
    /// Play on a row of N coins worth 1
    #[arg(long, value_name = "N", group = "row")]
    stones: Option<String>,
    /// Read the values from FILE, or from standard input for -
    #[arg(long, group = "row")]
    file: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// What the commas in 100,200,300 mean
    #[arg(long)]
    commas: Option<CommaChoice>,
}

fn ends() -> impl TypedValueParser<Value = End> {
    PossibleValuesParser::new(["left", "right", "either"]).try_map(|name| name.parse::<End>())
}

impl Score {
    pub fn run(self, context: &Context) -> Outcome {
        let game = context.game(&self.rules, &context.budget())?;
        // The time that a pipe takes to fill is not the question's.
        let rows = self.rows(context, &context.open_ended_budget())?;
        for coins in &rows {
            let budget = context.budget();
            let score = game.score(coins, self.end, &budget)?;
            text::print(&score, context.json, &budget.restarted(), |page| match self.reading.has_many_rows() {
                true => writeln!(page, "{} {} {}", score.winner, score.first, score.second),
                false => describe(page, &score, coins, self.end),
            })?;
        }
        Ok(())
    }

    fn rows(&self, context: &Context, budget: &Budget) -> Outcome<Vec<Vec<i128>>> {
        if let Some(stones) = &self.stones {
            return Ok(vec![ones(context::number("--stones", stones, budget)?.to_u64(), context.memory())?]);
        } else if let Some(path) = &self.file {
            let options = self.reading.options(path, self.commas);
            let file = read_coin_file(files::open(path)?, options, &self.reading.columns, budget)
                .map_err(|error| Failure::from(error).about(files::name(path)))?;
            file.notes.iter().for_each(note);
            tell_doubt(file.doubt);
            return Ok(file.rows);
        }
        let (text, commas) = (self.values.join(" "), CommaChoice::or_auto(self.commas));
        let parsed = parse_coins(&text, commas, &context.budget()).map_err(|error| Failure::in_text(error, &text))?;
        parsed.warnings.iter().for_each(note);
        Ok(vec![parsed.numbers])
    }
}

fn ones(count: Option<u64>, memory: u64) -> Outcome<Vec<i128>> {
    let error = match count.filter(|count| *count <= limits::HEAPS as u64) {
        Some(count) if count * size_of::<i128>() as u64 <= memory => return Ok(vec![1; count as usize]),
        Some(_) => Error::new(ErrorKind::Undecided, "undecided: the row does not fit in memory")
            .with_help("a larger --memory goes further"),
        None => Error::new(ErrorKind::Limit, format!("--stones is above the limit of {} coins", limits::HEAPS)),
    };
    Err(error.into())
}

fn describe(page: &mut impl Write, score: &lastone_core::Score, coins: &[i128], end: End) -> io::Result<()> {
    let from = if end == End::Either { "either end".to_owned() } else { format!("the {end}") };
    field(page, "Rules", format_args!("{}  (from {from}; the larger total wins)", score.rules))?;
    field(page, "Coins", abridged(coins))?;
    let lead = score.first.abs_diff(score.second);
    let winner = match score.winner {
        Winner::Tie => "neither: it is a tie".to_owned(),
        winner => format!("the {winner} player, by {lead}"),
    };
    field(page, "Winner", winner)?;
    field(page, "Totals", format_args!("{} for the first player, {} for the second", score.first, score.second))?;
    field(page, "Move", score.best_move.map_or("there is none".to_owned(), |pick| pick.to_string()))?;
    let mut rest = coins;
    for (turn, pick) in score.line.iter().enumerate() {
        let taken =
            if pick.end == End::Left { rest.split_off(..pick.take) } else { rest.split_off(rest.len() - pick.take..) };
        if turn < SHOWN {
            let (label, player) = (if turn == 0 { "Line" } else { "" }, ["first ", "second"][turn % 2]);
            let taken = abridged(taken.unwrap_or_default());
            field(page, label, format_args!("{player} takes {} from the {}: {taken}", pick.take, pick.end))?;
        }
    }
    if score.line.len() > SHOWN {
        field(page, "", format_args!("… --json lists all {} moves", score.line.len()))?;
    }
    if rest.is_empty() { Ok(()) } else { field(page, "Untaken", abridged(rest)) }
}

fn abridged(coins: &[i128]) -> String {
    match coins.len() {
        0 => "none".to_owned(),
        1..=SHOWN => text::spaced(coins),
        len => format!(
            "{} … {}  ({len} coins)",
            text::spaced(&coins[..SHOWN / 2]),
            text::spaced(&coins[len - SHOWN / 2..])
        ),
    }
}
