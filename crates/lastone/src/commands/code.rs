//! `lastone code`

use std::io::Write;

use clap::Args;
use lastone_core::{CodeOptions, End, Language, Layout, Returns};

use crate::context::{self, Context};
use crate::failure::{Outcome, note};
use crate::text;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Code {
    /// Amounts (1..3, "1,3,4"), a code (0.77), a name (kayles), a program or a .game file; quote what has spaces
    rules: String,
    /// rust, python, java, cpp, javascript or go
    #[arg(long, alias = "language", value_name = "LANGUAGE")]
    lang: Language,
    /// What the function gives: winner, lead, grundy or move [default: lead with `gain`, else winner]
    #[arg(long, value_name = "WHAT")]
    returns: Option<Returns>,
    /// Make one-line rules take a list of heaps
    #[arg(long)]
    many: bool,
    /// Make one-line rules take a row of coins from this end: left, right or either
    #[arg(long, conflicts_with = "many")]
    end: Option<End>,
    /// Where no pattern is proved, print a loop that is valid up to the heap N
    #[arg(long, value_name = "N")]
    to: Option<String>,
    /// memo, table, rolling or search prints that textbook method; pattern never prints a loop
    #[arg(long, default_value = "auto")]
    method: String,
    /// Where nothing is proved, allow a formula that is only observed
    #[arg(long)]
    conjecture: bool,
    /// Print what the game's judge takes: the method of its `function`, or a program for its `input` and `output`
    #[arg(long, conflicts_with_all = ["main", "returns", "many", "end"], help_heading = "Whole programs")]
    judge: bool,
    /// Print a whole program, which answers the positions on standard input
    #[arg(long, help_heading = "Whole programs")]
    main: bool,
    /// Which counts the input has: lines, counted, sized, single or ended
    #[arg(long, default_value = "lines", requires = "main", help_heading = "Whole programs")]
    layout: Layout,
    /// The words for a win of the first player, for one of the second, and for a tie
    #[arg(long, value_name = "FIRST,SECOND[,TIE]", value_parser = words, requires = "main", help_heading = "Whole programs")]
    words: Option<[String; 3]>,
}

fn words(text: &str) -> Result<[String; 3], String> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        ref words if words.contains(&"") => None,
        [first, second] => Some([first, second, "tie"].map(str::to_owned)),
        [first, second, tie] => Some([first, second, tie].map(str::to_owned)),
        _ => None,
    }
    .ok_or_else(|| "give two or three words with commas between them, such as Alice,Bob,Tie".to_owned())
}

impl Code {
    pub fn run(self, context: &Context) -> Outcome {
        let budget = context.budget();
        let game = context.game(&self.rules, &budget)?;
        let mut options = CodeOptions::new(self.lang).with_method_named(&self.method)?;
        options = self.returns.into_iter().fold(options, CodeOptions::with_returns);
        options = self.end.into_iter().fold(options, CodeOptions::with_end);
        options = self.main.then_some(self.layout).into_iter().fold(options, CodeOptions::with_main);
        if let Some(to) = &self.to {
            options = options.with_to(context::number("--to", to, &budget)?);
        }
        if let Some([first, second, tie]) = &self.words {
            options = options.with_words(first, second, tie);
        }
        if self.many {
            options = options.with_many();
        }
        if self.judge {
            options = options.with_judge();
        }
        if self.conjecture {
            options = options.with_conjecture();
        }
        let listing = game.listing(&options, &budget)?;
        listing.warning.iter().for_each(note);
        text::print(&listing, context.json, &budget.restarted(), |page| page.write_all(listing.code.as_bytes()))
    }
}
