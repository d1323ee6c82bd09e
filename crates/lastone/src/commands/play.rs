//! `lastone play`

use clap::Args;

use crate::context::{self, CommaChoice, Context};
use crate::failure::Outcome;
use crate::play::{Console, Event, Opponent, Session, Side, Standing};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Play {
    /// Amounts (1..3, "1,3,4"), a code (0.77), a name (nim-game) or more; quote what has spaces
    rules: String,
    /// The heaps, of any size (3 4 5, 10^18, 1e9), or a program's inputs (m=3 n=10)
    #[arg(value_name = "HEAP")]
    heaps: Vec<String>,
    /// Who starts [default: a terminal asks, and otherwise you]
    #[arg(long, value_name = "WHO")]
    first: Option<Side>,
    /// How many of 100 moves the computer thinks about; it makes the others at random
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = clap::value_parser!(u8).range(0..=100))]
    strength: u8,
    /// Make the computer's random choices repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Continue a game whose previous move took K
    #[arg(long, value_name = "K")]
    last: Option<String>,
    /// What the commas in 100,200,300 mean
    #[arg(long)]
    commas: Option<CommaChoice>,
}

impl Play {
    pub fn run(self, context: &Context) -> Outcome {
        let budget = context.budget();
        let game = context.game(&self.rules, &budget)?;
        let start = context::start(&game, &self.heaps, self.commas, &budget)?;
        let last = self.last.map(|last| context::number("--last", &last, &budget)).transpose()?;
        let standing = Standing::new(context::with_last(start, last.as_ref())?);
        // Rules that cannot start are refused before anything is asked.
        standing.position.moves(1, &budget)?;

        let (console, seed) = (Console::new(context), self.seed.unwrap_or_else(|| fastrand::u64(..)));
        let (convention, view, strength) = (game.convention(), standing.view(), self.strength);
        console.show(&Event::Start { rules: game, convention, view, strength, seed: seed.to_string() })?;
        let Some(first) = self.first.map_or_else(|| console.ask_who_starts(), |first| Ok(Some(first)))? else {
            return Ok(());
        };
        Session::new(standing, first, Opponent::new(strength, seed), console, context).run()
    }
}
