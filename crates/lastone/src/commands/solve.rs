//! `lastone solve`

use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};
use lastone_core::{Answer, Budget, Game, Method, Move, Natural, Position, Reply, SolveOptions, Solver, Winner};

use super::batch::Batch;
use crate::context::{self, CommaChoice, Context};
use crate::failure::{Failure, Outcome};
use crate::text::{self, field};

/// Text shows this many moves of a best line.
const LINE_SHOWN: usize = 20;
const FIRST_WINS: &str = "the first player, who is about to move";
const SECOND_WINS: &str = "the second player, whatever the first one does";

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Solve {
    /// Amounts (1..3, "1,3,4"), a code (0.77), a name (nim-game), a program or a .game file; quote what has spaces
    rules: String,
    /// The heaps, of any size (3 4 5, 10^18, 1e9), or a program's inputs (m=3 n=10)
    #[arg(value_name = "HEAP", conflicts_with = "file")]
    heaps: Vec<String>,
    /// Print only the game's `output`; without a position, read standard input by the game's `input`
    #[arg(long, conflicts_with_all = ["file", "moves", "length"])]
    judge: bool,
    /// List the winning moves, and count them
    #[arg(long)]
    moves: bool,
    /// List at most this many with --moves
    #[arg(long, value_name = "N", default_value_t = 100, requires = "moves")]
    limit: usize,
    /// Give the number of moves when the winner hurries and the loser stalls
    #[arg(long)]
    length: bool,
    /// Where nothing else answers in half the timeout, use a pattern that is observed and not proved
    #[arg(long)]
    conjecture: bool,
    /// Memoised search, full table, sliding window or proved pattern; auto picks the cheapest
    #[arg(long, default_value = "auto", value_parser = methods())]
    method: Method,
    /// Continue a game whose previous move took K
    #[arg(long, value_name = "K")]
    last: Option<String>,
    #[command(flatten)]
    others: OtherGames,
    /// What the commas in 100,200,300 mean
    #[arg(long)]
    commas: Option<CommaChoice>,
    #[command(flatten)]
    batch: Batch,
}

fn methods() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(["auto", "search", "table", "rolling", "pattern"]).try_map(|name| name.parse::<Method>())
}

/// Each `--and RULES HEAP...`. The derive macro cannot keep the values of repeated options apart.
struct OtherGames(Vec<Vec<String>>);

impl Args for OtherGames {
    fn augment_args(command: clap::Command) -> clap::Command {
        let and = Arg::new("and").long("and").value_names(["RULES", "HEAP"]).num_args(2..).action(ArgAction::Append);
        command.arg(and.allow_negative_numbers(true).help("Add heaps under other rules to the same game"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OtherGames {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            matches
                .get_occurrences::<String>("and")
                .into_iter()
                .flatten()
                .map(|values| values.cloned().collect())
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|fresh| *self = fresh)
    }
}

/// All of a position but the heaps of its first group.
pub struct Setting {
    pub game: Game,
    others: Vec<Position>,
    last: Option<Natural>,
    pub may_conjecture: bool,
}

impl Setting {
    /// The whole position, given the first group's part.
    pub fn around(&self, start: Position) -> lastone_core::Result<Position> {
        context::with_last(self.others.iter().cloned().try_fold(start, Position::and)?, self.last.as_ref())
    }

    /// Whether a position is nothing but its heaps.
    pub fn is_plain(&self) -> bool {
        self.others.is_empty() && self.last.is_none()
    }
}

impl Solve {
    pub fn run(self, context: &Context) -> Outcome {
        let budget = context.budget();
        let setting = self.setting(context, &budget)?;
        let options = SolveOptions::default().with_method(self.method);
        let options = if self.moves { options.with_moves(self.limit) } else { options };
        let options = if self.length { options.with_length() } else { options };
        let options = if self.conjecture { options.with_conjecture() } else { options };
        if self.judge {
            let start = || context::start(&setting.game, &self.heaps, self.commas, &budget);
            let start = (!self.heaps.is_empty()).then(start).transpose()?;
            return super::judge::run(&setting, start, Solver::new(options), context);
        } else if self.batch.is_given() {
            if (self.moves || self.length) && !context.json {
                return Err(Failure::input("--batch prints one word a line, so --moves and --length need --json"));
            }
            return self.batch.run(&setting, Solver::new(options), self.commas, context);
        }
        let mut solver = Solver::new(options.with_replies());
        let position = setting.around(context::start(&setting.game, &self.heaps, self.commas, &budget)?)?;
        let answer = solver.solve(&position, &budget)?;
        let shown = if context.json { None } else { position.shown(&budget.restarted())? };
        text::print(&answer, context.json, &budget.restarted(), |page| {
            describe_position(page, &answer, &position, setting.last.as_ref())?;
            shown.iter().try_for_each(|shown| field(page, "Position", format_args!("{shown:#}")))?;
            describe_result(page, &answer)
        })
    }

    fn setting(&self, context: &Context, budget: &Budget) -> Outcome<Setting> {
        let other = |words: &Vec<String>| {
            context::start(&context.other_game(&words[0], budget)?, &words[1..], self.commas, budget)
        };
        Ok(Setting {
            game: context.game(&self.rules, budget)?,
            others: self.others.0.iter().map(other).collect::<Outcome<_>>()?,
            last: self.last.as_ref().map(|last| context::number("--last", last, budget)).transpose()?,
            may_conjecture: self.conjecture,
        })
    }
}

fn describe_position(
    page: &mut impl Write,
    answer: &Answer,
    position: &Position,
    last: Option<&Natural>,
) -> io::Result<()> {
    text::observation(page, answer.observation.as_ref())?;
    for group in &answer.groups {
        text::rules(page, &group.rules, answer.convention)?;
        field(page, if group.heaps.len() == 1 { "Heap" } else { "Heaps" }, text::spaced(&group.heaps))?;
    }
    if let Some(given) = &answer.given {
        text::rules(page, &answer.rules, answer.convention)?;
        if !given.is_empty() {
            field(page, "Given", format_args!("{given:#}"))?;
        }
        field(page, "State", format_args!("{position:#}"))?;
    }
    last.map_or(Ok(()), |last| field(page, "Last move", last))
}

fn describe_result(page: &mut impl Write, answer: &Answer) -> io::Result<()> {
    let lead = answer.lead.as_ref().map(|lead| lead.to_string().replace('-', ""));
    let winner = match (answer.winner, &lead) {
        (Winner::Tie, _) => "neither: it is a tie".to_owned(),
        (winner, Some(lead)) => format!("the {winner} player, by {lead}"),
        (Winner::First, None) => FIRST_WINS.to_owned(),
        (Winner::Second, None) => SECOND_WINS.to_owned(),
    };
    field(page, "Winner", winner)?;
    if let Some(length) = &answer.length {
        describe_length(page, length)?;
    }
    if let Some(chosen) = &answer.winning_move {
        field(page, "Move", chosen.words())?;
    }
    describe_replies(page, answer.replies.as_deref().unwrap_or_default())?;
    describe_line(page, answer.line.as_deref().unwrap_or_default(), answer.line_is_cut)?;
    field(page, "Why", &answer.reason)?;

    let Some(all) = &answer.all_moves else { return Ok(()) };
    let kind = if lead.is_some() || answer.winner == Winner::Tie { "best" } else { "winning" };
    describe_count(page, kind, all.move_count.as_ref(), all.moves.len())?;
    all.moves.iter().try_for_each(|chosen| field(page, "", chosen.words()))
}

fn describe_replies(page: &mut impl Write, replies: &[Reply]) -> io::Result<()> {
    for (index, Reply { attempt, reply, .. }) in replies.iter().enumerate() {
        let label = if index == 0 { "Replies" } else { "" };
        // Assignments need a verb before them.
        let verb = |chosen: &Move| if chosen.text.is_some() && chosen.words.is_none() { "play " } else { "" };
        let response = match reply {
            Some(reply) => format!("then {}{}", verb(reply), reply.words()),
            None => "that ends the game".to_owned(),
        };
        field(page, label, format_args!("if they {}{}, {response}", verb(attempt), attempt.words()))?;
    }
    Ok(())
}

fn describe_line(page: &mut impl Write, line: &[Move], is_cut: bool) -> io::Result<()> {
    let mut is_first = true;
    for (turn, chosen) in line.iter().take(LINE_SHOWN).enumerate() {
        let label = if turn == 0 { "Line" } else { "" };
        let player = if is_first { "first: " } else { "second:" };
        is_first ^= !chosen.again;
        field(page, label, format_args!("{player} {}", chosen.words()))?;
    }
    if line.len() > LINE_SHOWN {
        let which = if is_cut { "the first" } else { "all" };
        field(page, "", format_args!("… --json lists {which} {} moves", line.len()))?;
    } else if is_cut {
        field(page, "", "… and more")?;
    }
    Ok(())
}

fn describe_length(page: &mut impl Write, length: &Natural) -> io::Result<()> {
    let moves = if length.to_u64() == Some(1) { "move" } else { "moves" };
    field(page, "Length", format_args!("{length} {moves}, when the winner hurries and the loser stalls"))
}

fn describe_count(page: &mut impl Write, kind: &str, count: Option<&Natural>, listed: usize) -> io::Result<()> {
    let count = match count {
        Some(count) if *count == Natural::from(listed as u64) => format!("{count} {kind}"),
        Some(count) => format!("{count} {kind}, of which {listed} follow; --limit lists more"),
        None => format!("the {kind} moves cannot be counted at this size; {listed} follow"),
    };
    field(page, "Moves", count)
}
