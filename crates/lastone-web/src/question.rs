//! The body of a question. Its text is read by the command line's parsers.

use std::collections::BTreeMap;
use std::time::Duration;

use lastone_core::limits::REQUEST_BYTES;
use lastone_core::{
    Budget, Commas, Error, ErrorKind, Game, Input, Integer, Move, Natural, Position, Value, Written, parse_heaps,
};
use lastone_plot::Findings;
use serde::Deserialize;

use crate::readings;
use crate::refusal::{Refusal, Reply};

/// The body of any question. Each route reads the fields that it needs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub(crate) rules: String,
    #[serde(default)]
    misere: bool,
    heaps: Option<String>,
    /// The text of each input, by its name.
    inputs: Option<BTreeMap<String, String>>,
    #[serde(default)]
    played: Vec<Played>,
    /// Whether a turn is wanted without its winner and its best move.
    #[serde(default)]
    pub(crate) moves_only: bool,
    /// Whether a best move among very many may be named in full, and not by its number.
    #[serde(default)]
    pub(crate) in_full: bool,
    /// Which of a lesson's starts to work out.
    pub(crate) start: Option<usize>,
    to: Option<String>,
    pub(crate) lang: Option<String>,
    /// What the `formula` of a check says.
    pub(crate) claim: Option<String>,
    pub(crate) formula: Option<String>,
    /// The method of generated code.
    pub(crate) method: Option<String>,
    #[serde(default)]
    pub(crate) judge: bool,
    #[serde(default)]
    pub(crate) conjecture: bool,
    pub(crate) width: Option<u16>,
    /// What `explain` answered, for a plot to show.
    pub(crate) explained: Option<Findings>,
    /// Whether a plot may stop short.
    #[serde(default)]
    pub(crate) partial: bool,
    timeout: Option<f64>,
}

/// A move that was made.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a move is a list of changes, a number or words")]
pub(crate) enum Played {
    Changes(Vec<Leaving>),
    /// Among the moves of a program, from 1.
    Numbered(usize),
    Described(String),
}

/// What a move leaves of one heap.
#[derive(Deserialize)]
pub(crate) struct Leaving {
    heap: usize,
    to: Vec<String>,
}

/// The position after the moves that were played.
pub(crate) struct Reached {
    pub position: Position,
    /// About how its numbers were written.
    pub warnings: Vec<String>,
    pub last: Option<Move>,
    /// Who made each move, and then who is to move: 0 for the player who started, and 1 for the other.
    pub movers: Vec<usize>,
    /// What each move scored, in a game with `gain`.
    pub gains: Vec<Integer>,
}

impl Played {
    fn in_position(&self, position: &Position, budget: &Budget) -> Reply<Move> {
        let refused = |cause: &str| Refusal::in_field("played")(Error::new(ErrorKind::Input, cause));
        match self {
            Self::Numbered(_) if !position.has_state() => {
                Err(refused("a move on heaps says what it leaves, and has no number"))
            }
            Self::Numbered(number) => {
                let found = number.checked_sub(1).map_or(Ok(None), |index| position.move_at(index, budget))?;
                found.ok_or_else(|| refused("one of the moves played is not a move of this program"))
            }
            Self::Described(text) => position.move_described(text, budget).map_err(Refusal::in_field("played")),
            Self::Changes(changes) => {
                let parts = |to: &[String]| to.iter().map(|part| number("played", part, budget)).collect::<Reply<_>>();
                let changes = changes.iter().map(|change| Ok((change.heap, parts(&change.to)?)));
                position.move_leaving(&changes.collect::<Reply<Vec<_>>>()?, budget).map_err(Refusal::in_field("played"))
            }
        }
    }
}

impl Question {
    /// Reads a question from JSON.
    pub fn read(body: &[u8]) -> Result<Self, Refusal> {
        if body.len() > REQUEST_BYTES {
            return Err(Self::too_large());
        }
        serde_json::from_slice(body).map_err(|error| {
            let cause: String = error.to_string().chars().take(200).collect();
            Refusal::malformed(format!("cannot read the request: {cause}"))
        })
    }

    /// The refusal of a body that is too long to be read.
    pub fn too_large() -> Refusal {
        let cause = format!("the request is over the limit of {} KiB", REQUEST_BYTES >> 10);
        Refusal::with_status(413, Error::new(ErrorKind::Limit, cause).with_help("the command line takes longer input"))
    }

    /// How long the asker will wait.
    pub fn timeout(&self) -> Result<Option<Duration>, Refusal> {
        match self.timeout {
            Some(seconds) if seconds <= 0.0 => Err(Refusal::malformed("`timeout` is a number of seconds above 0")),
            seconds => Ok(seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())),
        }
    }

    /// The rules as they are written.
    fn rules(&self, budget: &Budget) -> Reply<Game> {
        let game = Game::parse(&self.rules, budget).map_err(|error| {
            let readings = readings::of_rules(&self.rules, &error, budget);
            Refusal::in_field("rules")(error).offering(readings)
        })?;
        if self.misere { game.switched_to_misere().map_err(Refusal::in_field("misere")) } else { Ok(game) }
    }

    /// The game, with the `given`s that the inputs have.
    pub(crate) fn game(&self, budget: &Budget) -> Reply<Game> {
        let game = self.rules(budget)?;
        if self.inputs.is_none() {
            return Ok(game);
        }
        let values = self.values(game.inputs().into_iter().filter(|input| input.is_given), budget)?;
        game.with_written_givens(values, budget).map_err(Refusal::in_field("inputs"))
    }

    /// The value of each of `declared` that is sent. Only one with a start value may be blank.
    fn values(&self, declared: impl Iterator<Item = Input>, budget: &Budget) -> Reply<Vec<(String, Written)>> {
        let mut values = Vec::new();
        for Input { name, kind, has_start, alphabet, .. } in declared {
            let field = format!("inputs.{name}");
            let text = self.inputs.as_ref().and_then(|inputs| inputs.get(&name));
            let value = match text {
                Some(text) if !text.trim().is_empty() && alphabet.is_some() => Written::of_letters(text, budget),
                Some(text) if !text.trim().is_empty() => Value::parse(text, budget).map(Written::from),
                Some(_) if !has_start => Err(Error::new(ErrorKind::Input, format!("`{name}` needs a value"))),
                _ => continue,
            };
            let value = value.map_err(|error| {
                let readings = readings::of_input(&name, kind, text.map_or("", String::as_str), &error, budget);
                Refusal::in_field(&field)(error).offering(readings)
            })?;
            values.push((name, value));
        }
        Ok(values)
    }

    /// The first position, and the warnings about how it was written.
    fn start(&self, budget: &Budget) -> Reply<(Position, Vec<String>)> {
        let game = self.rules(budget)?;
        if self.inputs.is_some() && !game.takes_bare_heaps() {
            let values = self.values(game.inputs().into_iter(), budget)?;
            let named = values.into_iter().map(|(name, value)| (Some(name), value)).collect();
            return Ok((game.start_from_written(named, budget).map_err(Refusal::in_field("inputs"))?, Vec::new()));
        }
        let text = required("heaps", &self.heaps)?;
        game.start_and_warnings(text, Commas::Auto, budget).map_err(|error| {
            let readings = if error.span().is_some() { readings::of_heaps(text, budget) } else { Vec::new() };
            Refusal::in_field("heaps")(error).offering(readings)
        })
    }

    pub(crate) fn position(&self, budget: &Budget) -> Reply<Reached> {
        let (position, warnings) = self.start(budget)?;
        let mut reached = Reached { position, warnings, last: None, movers: vec![0], gains: Vec::new() };
        let mut mover = 0;
        for played in &self.played {
            budget.check()?;
            let chosen = played.in_position(&reached.position, budget)?;
            reached.position = chosen.after();
            mover = if chosen.again { mover } else { 1 - mover };
            reached.movers.push(mover);
            reached.gains.extend(chosen.gain.clone());
            reached.last = Some(chosen);
        }
        Ok(reached)
    }

    pub(crate) fn to(&self, budget: &Budget) -> Reply<Natural> {
        number("to", required("to", &self.to)?, budget)
    }

    pub(crate) fn to_if_given(&self, budget: &Budget) -> Reply<Option<Natural>> {
        self.to.as_ref().map(|to| number("to", to, budget)).transpose()
    }

    /// `to`, for an answer that is sent whole and so has to be short.
    pub(crate) fn to_within(&self, most: u64, budget: &Budget) -> Reply<u64> {
        let to = self.to(budget)?.to_u64().filter(|to| *to <= most);
        to.ok_or_else(|| Refusal::malformed(format!("`to` is at most {most} here")))
    }
}

pub(crate) fn required<'a>(field: &str, value: &'a Option<String>) -> Reply<&'a str> {
    value.as_deref().ok_or_else(|| Refusal::malformed(format!("the request needs the field `{field}`")))
}

fn number(field: &'static str, text: &str, budget: &Budget) -> Reply<Natural> {
    let numbers = parse_heaps(text, Commas::Thousands, budget).map_err(Refusal::in_field(field))?.numbers;
    let [number] = numbers.try_into().map_err(|_| Refusal::malformed(format!("`{field}` takes one number")))?;
    Ok(number)
}
