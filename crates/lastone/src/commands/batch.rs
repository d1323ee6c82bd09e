//! `lastone solve --batch`

use std::io::{BufWriter, Read, StdoutLock, Write};
use std::path::PathBuf;

use clap::Args;
use lastone_core::records::{Item, PositionTexts, Positions, TextItem};
use lastone_core::{Budget, Commas, ErrorKind, Natural, Observation, Position, Solver, Winner};

use super::reading::{Reading, tell_doubt};
use super::solve::Setting;
use crate::context::{CommaChoice, Context};
use crate::failure::{self, Failure, Outcome, error_json, note, tell};
use crate::{files, progress, text};

#[derive(Args)]
#[command(next_help_heading = "Many positions")]
pub struct Batch {
    /// Answer one position a line from FILE, or from standard input for -
    #[arg(long = "batch", value_name = "FILE")]
    file: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// The words for a win of the first player, of the second, and for a tie
    #[arg(long, value_name = "FIRST,SECOND[,TIE]", default_value = "first,second", value_parser = words, requires = "file")]
    words: [String; 3],
}

/// The three words, each with its line end.
fn words(text: &str) -> Result<[String; 3], String> {
    match text.split(',').map(str::trim).chain(["tie"]).collect::<Vec<_>>()[..] {
        ref words @ ([first, second, tie] | [first, second, tie, _]) if !words.contains(&"") => {
            Ok([first, second, tie].map(|word| format!("{word}\n")))
        }
        _ => Err("give two or three words with commas between them, such as Alice,Bob".to_owned()),
    }
}

impl Batch {
    pub fn is_given(&self) -> bool {
        self.file.is_some()
    }

    pub fn run(&self, setting: &Setting, solver: Solver, commas: Option<CommaChoice>, context: &Context) -> Outcome {
        let path = self.file.clone().unwrap_or_default();
        let (file, options, columns) =
            (files::open(&path)?, self.reading.options(&path, commas), &self.reading.columns);
        let (out, budget) = (text::stdout(), context.budget());
        let mut answers = Answers {
            setting,
            solver,
            budget,
            json: context.json,
            words: &self.words,
            out,
            worst: None,
            observation: None,
        };
        let (read, doubt) = if setting.game.takes_bare_heaps() {
            let mut positions = Positions::new(file, options).with_columns(columns);
            (answers.of_heaps(&mut positions), positions.doubt())
        } else {
            let mut positions = PositionTexts::of_game(file, options, columns, &setting.game);
            (answers.of_texts(&mut positions, options.commas), positions.doubt())
        };
        answers.out.flush()?;
        tell_doubt(doubt);
        read?.map_err(|error| Failure::from(error).about(files::name(&path)))?;
        answers.worst.map_or(Ok(()), |kind| Err(Failure::Reported(kind)))
    }
}

/// How the reading of a file ended, if its answers could be written.
type Ending = Outcome<lastone_core::Result<()>>;

struct Answers<'a> {
    setting: &'a Setting,
    solver: Solver,
    budget: Budget,
    json: bool,
    words: &'a [String; 3],
    out: BufWriter<StdoutLock<'static>>,
    worst: Option<ErrorKind>,
    /// The conjecture that the user was last told of.
    observation: Option<Observation>,
}

impl Answers<'_> {
    fn of_heaps(&mut self, positions: &mut Positions<impl Read>) -> Ending {
        let (game, wants_bare_winners) =
            (&self.setting.game, self.setting.is_plain() && !self.json && !self.setting.may_conjecture);
        loop {
            match positions.next(&self.budget) {
                Ok(Some(Item::Heap { line, heap })) if wants_bare_winners => {
                    match self.solver.winner_of_heap(game, heap, &self.budget) {
                        Ok(winner) => {
                            self.out.write_all(self.words[usize::from(winner == Winner::Second)].as_bytes())?
                        }
                        Err(error) => self.answer(line, Err(error))?,
                    }
                }
                Ok(Some(Item::Heap { line, heap })) => self.answer(line, game.position([heap]))?,
                Ok(Some(Item::Heaps { line, heaps })) => {
                    // A position of no heaps is that of an empty one.
                    let heaps = heaps.iter().cloned().chain(heaps.is_empty().then(Natural::default));
                    self.answer(line, game.position(heaps))?;
                }
                Ok(Some(Item::Bad { line, error })) => self.answer(line, Err(error))?,
                Ok(Some(Item::Note { line, text })) => note(format_args!("line {line}: {text}")),
                Ok(Some(Item::Waiting)) => self.flush()?,
                ended => return Ok(ended.map(drop)),
            }
        }
    }

    fn of_texts(&mut self, positions: &mut PositionTexts<impl Read>, commas: Commas) -> Ending {
        loop {
            match positions.next(&self.budget) {
                Ok(Some(TextItem::Position(line, text))) => {
                    let start = text.and_then(|text| self.setting.game.start(&text, commas, &self.budget.restarted()));
                    self.answer(line, start)?;
                }
                Ok(Some(TextItem::Note(line, text))) => note(format_args!("line {line}: {text}")),
                Ok(Some(_)) => self.flush()?,
                ended => return Ok(ended.map(drop)),
            }
        }
    }

    fn flush(&mut self) -> Outcome {
        progress::clear();
        Ok(self.out.flush()?)
    }

    fn answer(&mut self, line: u64, start: lastone_core::Result<Position>) -> Outcome {
        let error = match start.and_then(|start| self.solved(line, start)) {
            Ok(answer) => return Ok(self.out.write_all(answer.as_bytes())?),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error.into()),
            Err(error) => error.about(format_args!("line {line}")),
        };
        // Bad input outranks an undecided position.
        self.worst = self.worst.filter(|kind| *kind != ErrorKind::Undecided).or(Some(error.kind()));
        let help = failure::help(&error).map(|help| format!(" ({help})")).unwrap_or_default();
        tell(format_args!("error: {}{help}", error.message()));
        Ok(if self.json { writeln!(self.out, "{}", error_json(&error)) } else { writeln!(self.out, "error") }?)
    }

    /// The answer, with its line end.
    fn solved(&mut self, line: u64, start: Position) -> lastone_core::Result<String> {
        let (solver, budget) = (&mut self.solver, &self.budget.restarted());
        let position = self.setting.around(start)?;
        if self.json {
            return Ok(text::json(&solver.solve(&position, budget)?, &budget.restarted())? + "\n");
        }
        let judgement = solver.judge(&position, budget)?;
        if let Some(observation) = judgement.observation.filter(|new| self.observation.as_ref() != Some(new)) {
            note(format_args!("from line {line} on, answers may rest on a conjecture.\n{observation}"));
            self.observation = Some(observation);
        }
        Ok(match judgement.winner {
            Winner::First => self.words[0].clone(),
            Winner::Second => self.words[1].clone(),
            Winner::Tie => self.words[2].clone(),
        })
    }
}
