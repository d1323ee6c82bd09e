//! How a program with no formula is solved: the recurrence, what an entry means, and the cost.

use itertools::Itertools;
use lastone_base::phrase::{counted, listed};
use lastone_lang::expr::build::{by, minus, replaced};
use lastone_lang::expr::{Clause, Domain, Expr, Function, Op, Role};
use lastone_lang::plan::{Axis, Known, Plan, new_number, top_of};
use lastone_lang::program::{MoveRule, Operation, Program, Variable, Verdict};
use lastone_lang::ruleset::Ruleset;
use serde::Serialize;

/// The definition from which each position of a program is worked out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Recurrence {
    /// What one entry of the table means.
    pub entry: String,
    /// The equation, a line at a time.
    pub equation: Vec<String>,
    /// The entry that answers the question.
    pub answer: String,
    /// How many entries there are, and the work for each.
    pub cost: String,
}

impl Recurrence {
    /// `None` for heaps that add, whose positions are no single states.
    pub(super) fn of(game: &Ruleset) -> Option<Self> {
        let exact = game.program().filter(|program| !program.is_heap)?;
        let (program, definitions) = &game.lets().named_in(&Program { requirements: Vec::new(), ..exact.clone() });
        let plan = Plan::of(exact, Known::default());
        let name = if program.has_gain() { "lead" } else { "result" };
        let entry = |arguments: Vec<String>, player: &str| {
            let player = exact.uses_player().then(|| player.to_owned());
            format!("{name}({})", arguments.into_iter().chain(player).join(", "))
        };
        let own = entry(program.variables.iter().map(|variable| variable.name.text.to_string()).collect(), "player");
        let start =
            |variable: &Variable| variable.start.as_ref().map_or(variable.name.text.to_string(), Expr::to_string);
        let mut equation = Vec::new();
        for ending in &program.endings {
            equation.push(format!("{own} = {} if {}", worth(ending.verdict), ending.condition));
        }
        for score in &program.scores {
            equation.push(format!("{own} = {} if {}", score.for_the_mover(), score.condition));
        }
        let otherwise = if equation.is_empty() { "" } else { "otherwise " };
        equation.push(format!("{otherwise}{own} = the largest of"));
        for rule in &program.moves {
            let (arguments, changes) = arguments_after(program, rule);
            let (sign, next) = if rule.again { ('+', "player") } else { ('-', "3-player") };
            let bare = if rule.again { "" } else { "-" };
            let gain = rule.gain.as_ref().map_or(bare.to_owned(), |gain| format!("{} {sign} ", minus_operand(gain)));
            let clauses: String = rule.clauses.iter().map(|clause| format!(" {clause}")).collect();
            equation.push(format!("  {gain}{}{clauses}{changes}", entry(arguments, next)));
        }
        let stuck = if program.has_gain() { 0 } else { worth(Verdict::of_win(program.misere)) };
        let signed =
            if program.variables.iter().any(|variable| variable.is_signed) { ", unless it is signed" } else { "" };
        equation.push(format!("or {stuck} if there is no move. No move may make a number negative{signed}."));
        equation.extend(definitions.iter().map(|definition| format!("let {definition}")));
        let meaning = match program.has_gain() {
            true => "the points that the player to move gets from there on, less the opponent's, when both play best",
            false => match (plan.never_repeats(), program.endings.iter().any(|it| it.verdict == Verdict::Tie)) {
                (true, false) => "1 if the player to move wins from there, and -1 if they lose",
                (true, true) => "1 if the player to move wins from there, -1 if they lose, and 0 for a tie",
                (false, _) => {
                    "1 if the player to move wins from there, -1 if they lose, and 0 for a tie or endless play"
                }
            },
        };
        let player =
            if exact.uses_player() { " `player` is the one to move, 1 or 2, so the other is 3-player." } else { "" };
        Some(Self {
            entry: format!("{own} is {meaning}.{player}"),
            equation,
            answer: entry(program.variables.iter().map(start).collect(), "1"),
            cost: cost(exact, &plan),
        })
    }
}

fn worth(verdict: Verdict) -> i8 {
    match verdict {
        Verdict::Win => 1,
        Verdict::Lose => -1,
        Verdict::Tie => 0,
    }
}

/// `gain`, in brackets if it could not stand before a minus.
fn minus_operand(gain: &Expr) -> String {
    let text = minus(gain, &Expr::number(1)).to_string();
    text.strip_suffix("-1").unwrap_or(&text).to_owned()
}

/// The state after a move, and a clause on the lists that it changes in place.
fn arguments_after(program: &Program, rule: &MoveRule) -> (Vec<String>, String) {
    let (mut arguments, mut notes) = (Vec::new(), Vec::new());
    for (index, variable) in program.variables.iter().enumerate() {
        let name = &variable.name.text;
        let changes = rule.assignments.iter().filter(|change| change.variable == index).cloned().collect_vec();
        arguments.push(match (new_number(program, rule, index), &changes[..]) {
            (Some(number), _) => number.to_string(),
            (None, []) => name.to_string(),
            (None, [only]) if only.index.is_none() && only.operation == Operation::Set => only.value.to_string(),
            (None, _) => {
                let mut alone = rule.clone();
                (alone.assignments, alone.gain, alone.clauses) = (changes, None, Vec::new());
                notes.push(format!("{name}' is {name} after {}", program.text_of(&alone).trim_start_matches("move ")));
                format!("{name}'")
            }
        });
    }
    let note = if notes.is_empty() { String::new() } else { format!(", where {}", listed(notes, "and")) };
    (arguments, note)
}

/// How many moves a statement makes at most, if its loops have a fixed length.
fn most_moves(rule: &MoveRule) -> Option<u64> {
    let rounds = |clause: &Clause| match clause {
        Clause::For(_, Domain::Items(Expr::List(items))) => Some(items.len() as u64),
        Clause::For(_, Domain::Range(first, last)) => u64::try_from(last.constant()? - first.constant()? + 1u8).ok(),
        Clause::For(..) => None,
        Clause::If(_) => Some(1),
    };
    rule.clauses.iter().try_fold(1, |count: u64, clause| count.checked_mul(rounds(clause)?))
}

fn cost(program: &Program, plan: &Plan) -> String {
    let work = match program.moves.iter().try_fold(0, |count: u64, rule| count.checked_add(most_moves(rule)?)) {
        Some(moves) => format!("Each looks at no more than {}.", counted(moves, "move")),
        None => "Each looks at one move for every value of the `for`s above.".to_owned(),
    };
    let sums_a_stretch = |part: &Expr| {
        matches!(part, Expr::Call(Function::Sum, of) if matches!(&of[0], Expr::Call(Function::Slice, slice)
            if matches!(&slice[0], Expr::Name(list) if matches!(list.role, Role::Given(_)))))
    };
    let has_sums = program.moves.iter().flat_map(MoveRule::exprs).any(|expr| expr.any(&sums_a_stretch));
    let sums = if has_sums { " With prefix sums, the sum of a stretch is one step." } else { "" };
    let Some(grid) = plan.grid().filter(|_| program.is_plain()) else {
        let may_repeat = !plan.never_repeats() && !program.has_gain();
        let circles =
            if may_repeat { " If play can go in circles, entries are settled backwards from its ends." } else { "" };
        return format!(
            "There is an entry for each state that play can reach, which may be very many. {work}{sums}{circles}"
        );
    };
    let order = listed(grid.axes.iter().map(|axis| axis_in_words(program, axis)), "and inside that");
    let mut sizes = Vec::from_iter(program.uses_player().then(|| "2".to_owned()));
    let size = |axis: &Axis| match named(program, &axis.high) {
        Expr::Number(high) => (high + 1u8).to_string(),
        high => format!("({})", by(Op::Add, &high, 1)),
    };
    for (count, size) in grid.axes.iter().map(size).dedup_with_count() {
        sizes.push(if count == 1 { size } else { format!("{size}^{count}") });
    }
    let size = match &sizes[..] {
        [only] => only.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(only).to_owned(),
        _ => sizes.join(" * "),
    };
    format!("The table has at most {size} entries, filled with {order}. {work}{sums}")
}

/// A bound, in which a variable stands for its start.
fn named(program: &Program, bound: &Expr) -> Expr {
    let variable = |part: &Expr| {
        let found = program.variables.iter().find(|variable| *part == Expr::Name(top_of(&variable.name)))?;
        Some(found.start.clone().unwrap_or(Expr::Name(found.name.clone())))
    };
    replaced(bound, &variable).unwrap_or_else(|_| bound.clone())
}

fn axis_in_words(program: &Program, axis: &Axis) -> String {
    let direction = if axis.rises { "falling" } else { "rising" };
    format!("{} {direction}", program.variables[axis.variable].name.text)
}
