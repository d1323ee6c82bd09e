//! `lastone games`

use std::io::Write;

use clap::Args;
use lastone_core::{Budget, Game, ShelfGame, named_games, shelf};
use serde_json::{Value, json};

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::text;

#[derive(Args)]
pub struct Games {
    /// Print this game, to copy and change
    name: Option<String>,
}

impl Games {
    pub fn run(self, context: &Context) -> Outcome {
        let Some(name) = self.name else { return list(context) };
        let budget = context.budget();
        if let Some(game) = ShelfGame::named(&name) {
            let mut printed = program_json(game);
            printed["samples"] = if context.json { samples(game, &budget)? } else { Value::Null };
            return text::print(&printed, context.json, &budget, |page| write!(page, "{}", game.text));
        }
        let game = Game::parse(&name, &budget).map_err(|error| Failure::in_text(error, &name))?;
        let named =
            game.named().ok_or_else(|| Failure::input("those rules have no name; `lastone games` lists the names"))?;
        text::print(named, context.json, &budget, |page| {
            writeln!(page, "# {}\n# {}\n{game}", named.title, named.description)
        })
    }
}

fn program_json(game: &ShelfGame) -> Value {
    json!({"name": game.name, "title": game.title(), "description": game.description(), "source": game.source(), "rules": game.text})
}

/// Each sample as the judge prints it, with the inputs of its positions by name.
fn samples(shelved: &ShelfGame, budget: &Budget) -> Outcome<Value> {
    let (game, mut samples) = (Game::parse(shelved.text, budget)?, Vec::new());
    for (input, output) in shelved.samples() {
        let starts = game.sample_starts(input, budget)?;
        let positions = starts.iter().map(|start| start.named_inputs(budget)).collect::<Result<Vec<_>, _>>()?;
        samples.push(
            json!({"input": input.replace(" / ", "\n"), "output": output.replace(" / ", "\n"), "positions": positions}),
        );
    }
    Ok(samples.into())
}

fn list(context: &Context) -> Outcome {
    let all = json!({"games": named_games(), "programs": shelf().iter().map(program_json).collect::<Vec<_>>()});
    text::print(&all, context.json, &context.budget(), |page| {
        for game in named_games() {
            let rules = if game.rules == game.name { "" } else { game.rules };
            writeln!(page, "{:17} {rules:34} {}", game.name, game.description)?;
        }
        writeln!(page, "\nPrograms, which `lastone games NAME` prints:")?;
        shelf().iter().try_for_each(|game| writeln!(page, "{:20} {}", game.name, game.description()))
    })
}
