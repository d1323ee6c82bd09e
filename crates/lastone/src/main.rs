//! The `lastone` command. It parses, calls `lastone-core` and prints, and knows no game theory.

mod commands;
mod context;
mod failure;
mod files;
mod interrupt;
mod play;
mod progress;
mod serve;
mod solution;
mod text;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::context::Context;
use crate::failure::Failure;

const EXAMPLES: &str = "\
Examples:
  lastone solve nim-game 10^18        who wins, what to take and why
  lastone solve 1,3,4 10 20 --misere  any amounts, any number of heaps
  lastone explain kayles              the period, and its proof
  lastone table squares --to 20       outcomes and Grundy values
  lastone games                       the games that have a name";

/// Solves take-away games: type the rules and any position, and get the winner, the move and the proof.
#[derive(Parser)]
#[command(name = "lastone", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) => return failure::report_usage(&usage, std::env::args_os().any(|argument| argument == "--json")),
    };
    interrupt::listen();
    let json = cli.context.json || matches!(&cli.command, Command::Table(table) if table.is_json());
    let outcome = cli.command.run(&cli.context, Cli::command);
    progress::clear();
    let code = outcome.map_or_else(|failure: Failure| failure.report(json), |()| ExitCode::SUCCESS);
    interrupt::pass_on();
    code
}
