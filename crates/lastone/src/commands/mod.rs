//! The commands, one a file.

mod batch;
mod check;
mod code;
mod completions;
mod count;
mod explain;
mod games;
mod judge;
mod manual;
mod play;
mod plot;
mod reading;
mod score;
mod serve;
mod solve;
mod survey;
mod table;
mod verify;

use clap::Subcommand;

use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Who wins a position, with which move, and why
    Solve(solve::Solve),
    /// The pattern of a game, its strategy and the proof
    Explain(explain::Explain),
    /// Prove or refute your formula, test your solution, or save tests
    Check(check::Check),
    /// Check a certificate that explain wrote
    Verify(verify::Verify),
    /// Outcomes and Grundy values of single heaps
    Table(table::Table),
    /// How many positions in a range lose, and how many win
    Count(count::Count),
    /// Best play for a row of coins with values
    Score(score::Score),
    /// Print code that answers a game, in Rust, Python, Java, C++, JavaScript or Go
    Code(code::Code),
    /// Explain a whole family of games, or find its longest periods
    Survey(survey::Survey),
    /// Draw Grundy values, or the losing pairs of heaps, as PNG or SVG
    Plot(plot::Plot),
    /// Serve the web page on this computer
    Serve(serve::Serve),
    /// Play against the computer, with hints and undo
    Play(play::Play),
    /// List the games that have a name, or print one
    Games(games::Games),
    /// Print the script that lets a shell complete these commands
    Completions(completions::Completions),
    /// Print the manual page, for man
    Manual,
}

impl Command {
    /// `program` describes the whole command line.
    pub fn run(self, context: &Context, program: fn() -> clap::Command) -> Outcome {
        match self {
            Self::Solve(solve) => solve.run(context),
            Self::Explain(explain) => explain.run(context),
            Self::Check(check) => check.run(context),
            Self::Verify(verify) => verify.run(context),
            Self::Table(table) => table.run(context),
            Self::Count(count) => count.run(context),
            Self::Score(score) => score.run(context),
            Self::Code(code) => code.run(context),
            Self::Survey(survey) => survey.run(context),
            Self::Plot(plot) => plot.run(context),
            Self::Serve(serve) => serve.run(context),
            Self::Play(play) => play.run(context),
            Self::Games(games) => games.run(context),
            Self::Completions(completions) => completions.run(program()),
            Self::Manual => manual::run(program()),
        }
    }
}
