//! What a position must give, and the start that is made of it.

use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::{Commas, parse_heaps};
use lastone_base::limits;
use lastone_base::natural::Natural;
use lastone_base::phrase::{counted, listed};
use lastone_lang::expr::{Datum, Name, Role, Sort};
use lastone_lang::position::{Group, Instance, Origin, Part, Position};
use lastone_lang::problem::{Alphabet, Problem};
use lastone_lang::program::play::{Copies, held_as};
use lastone_lang::program::{Program, Variable};
use lastone_lang::rules::HeapGame;
use lastone_lang::ruleset::{Ruleset, breach_of};
use lastone_lang::value::Value;
use lastone_lang::value::text::{self, Written};
use serde::Serialize;

use super::Game;
use super::placing::{assigned, flattened, place, place_of, quoted};

/// Something that a position gives, or may give.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Input {
    /// Its name. The heaps of one-line rules are called `heaps`.
    pub name: String,
    /// What it holds.
    pub kind: InputKind,
    /// Whether it is a `given`, and so stays as it is.
    pub is_given: bool,
    /// Whether it has a start value. Only a value with its name overrules that.
    pub has_start: bool,
    /// What the game's `function` calls it, where that is another name. A position may use either.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Its letters, if it may be written as a string.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alphabet: Option<Alphabet>,
}

/// What an [`Input`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InputKind {
    /// One number.
    Number,
    /// Numbers in order.
    List,
    /// Numbers in any order.
    Bag,
    /// One number for each heap.
    Heaps,
    /// Lists of numbers, in order.
    Lists,
}

impl Input {
    /// A variable without a start value.
    pub(crate) fn plain(name: String, kind: InputKind) -> Self {
        Self { name, kind, is_given: false, has_start: false, label: None, alphabet: None }
    }

    fn of(name: &Name, is_of_a_heap: bool, has_start: bool, problem: &Problem) -> Self {
        let kind = match name.sort {
            Sort::Number if is_of_a_heap => InputKind::Heaps,
            Sort::Number => InputKind::Number,
            Sort::List => InputKind::List,
            Sort::Bag => InputKind::Bag,
            Sort::Lists => InputKind::Lists,
        };
        Self {
            is_given: matches!(name.role, Role::Given(_)),
            has_start,
            label: problem.label(&name.text).filter(|label| **label != *name.text).map(str::to_owned),
            alphabet: problem.alphabet(&name.text).cloned(),
            ..Self::plain(name.text.to_string(), kind)
        }
    }

    /// The one of `inputs` that `name` means.
    #[cfg(feature = "records")]
    pub(crate) fn named<'a>(name: &str, inputs: &'a [Self]) -> Option<&'a Self> {
        place_of(name, inputs).map(|index| &inputs[index])
    }

    /// Whether its value is one list, and not a number or a number for each heap.
    #[cfg(feature = "records")]
    pub(crate) fn is_list(&self) -> bool {
        matches!(self.kind, InputKind::List | InputKind::Bag | InputKind::Lists)
    }

    pub(super) fn example(&self) -> String {
        let string = self
            .alphabet
            .as_ref()
            .map(|alphabet| format!("\"{}\"", String::from_iter(alphabet.letters.iter().take(3))));
        let value = match (self.kind, string) {
            (InputKind::Number, _) => "5".to_owned(),
            (InputKind::Lists, Some(string)) => format!("[{string}, {string}]"),
            (InputKind::Lists, None) => "[[1,2],[3]]".to_owned(),
            (_, string) => string.unwrap_or("[3,4,5]".to_owned()),
        };
        format!("{} = {value}", self.name)
    }
}

impl Game {
    /// The `given`s without a value and the variables, in the order declared. Plain one-line rules have none.
    pub fn inputs(&self) -> Vec<Input> {
        let problem = self.0.problem();
        let Some(program) = self.0.program() else {
            let heaps = Input::plain("heaps".to_owned(), InputKind::Heaps);
            let givens = self.0.givens().iter().map(|given| Input::of(given, false, false, problem));
            return givens.chain(Some(heaps).filter(|_| !self.0.givens().is_empty())).collect();
        };
        let input = |role: &Role| match role {
            Role::State(index) => {
                Input::of(program.name_of(*role), program.is_heap, program.variables[*index].start.is_some(), problem)
            }
            _ => Input::of(program.name_of(*role), false, false, problem),
        };
        program.declared.iter().map(input).collect()
    }

    /// What a start is made of: the inputs without a start value, with a name for each heap of one-line rules.
    ///
    /// Where those allow any number of heaps, it has one, or three if a move may change several.
    pub(crate) fn open_inputs(&self) -> Vec<Input> {
        let mut inputs = self.inputs();
        inputs.retain(|input| !input.has_start && (input.is_given || self.is_program()));
        let usual = |game: &HeapGame| game.heap_count().unwrap_or(if game.rules().is_coupled() { 3 } else { 1 });
        let heaps = self.0.one_line().map_or(0, usual);
        let is_free = |name: &String| inputs.iter().all(|given| given.name != *name);
        let letters = ('a'..='z').map(String::from).chain((27..).map(|place| format!("heap{place}"))).filter(is_free);
        let names: Vec<String> = if heaps == 1 { vec!["n".to_owned()] } else { letters.take(heaps).collect() };
        let heap = |name| Input::plain(name, InputKind::Heaps);
        inputs.into_iter().chain(names.into_iter().map(heap)).collect()
    }

    /// The start at which the [open inputs](Self::open_inputs) have these `values`.
    pub(crate) fn start_at(&self, inputs: &[Input], values: &[Value], budget: &Budget) -> Result<Position> {
        let name = |input: &Input| (input.is_given || self.is_program()).then(|| input.name.clone());
        self.start_from(inputs.iter().map(name).zip(values.iter().cloned()).collect(), budget)
    }

    /// The game with values for some of its `given`s, written as `m = 3, a = [1,2]`. An error's span is in `text`.
    ///
    /// ```
    /// use lastone_core::{Budget, Game};
    ///
    /// let game: Game = "given m; take 1..m".parse()?;
    /// assert_eq!(game.given("m = 3", &Budget::default())?, "nim-game".parse()?);
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn given(&self, text: &str, budget: &Budget) -> Result<Self> {
        let named = flattened(text::named(text, self.has_strings(), Commas::Auto, budget)?, &self.inputs());
        let with_name = |(name, written): (Option<String>, Written)| {
            let nameless = || Error::input(format!("the value {} has no name", quoted(&written)));
            Ok((name.ok_or_else(|| nameless().with_help("write `m = 3`, or `a = [1,2]`"))?, written))
        };
        self.with_written_givens(named.into_iter().map(with_name).collect::<Result<_>>()?, budget)
    }

    /// The game with these values for some of its `given`s.
    pub fn with_givens(&self, values: Vec<(String, Value)>, budget: &Budget) -> Result<Self> {
        self.with_written_givens(values.into_iter().map(|(name, value)| (name, value.into())).collect(), budget)
    }

    /// As [`with_givens`](Self::with_givens), where a value may have been a string.
    pub fn with_written_givens(&self, values: Vec<(String, Written)>, budget: &Budget) -> Result<Self> {
        let givens: Vec<Input> = self.inputs().into_iter().filter(|input| input.is_given).collect();
        let mut placed = vec![None; givens.len()];
        for (name, value) in values {
            let Some(index) = place_of(&name, &givens) else {
                let names = listed(givens.iter().map(|given| format!("`{}`", given.name)), "and");
                let help = if givens.is_empty() {
                    "it has none without a value".to_owned()
                } else {
                    format!("it has {names}")
                };
                return Err(Error::input(format!("the game has no `given` named `{}`", excerpt(&name))).with_help(help));
            };
            place(value, &givens[index], &mut placed[index])?;
        }
        self.0.with_givens(&placed, budget).map(Self)
    }

    /// The start of one-line rules on `heaps`. Fails if there are none, or not as many as the rules are written for.
    ///
    /// ```
    /// use lastone_core::{Budget, Game};
    ///
    /// let position = "kayles".parse::<Game>()?.position([3, 6])?;
    /// let knock = position.parse_move("2 from 2 leaving 1 3", &Budget::default())?;
    /// assert_eq!(knock.to_string(), "take 2 from heap 2, leaving 1 and 3");
    /// assert_eq!(knock.after().heaps(), [3, 1, 3].map(Into::into));
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn position(&self, heaps: impl IntoIterator<Item = impl Into<Natural>>) -> Result<Position> {
        let game = self.0.require_one_line()?;
        let heaps: Vec<UBig> = heaps.into_iter().take(limits::HEAPS + 1).map(|heap| heap.into().0).collect();
        self.start_on_heaps(game, Vec::new(), heaps, None)
    }

    /// The start of `game`, which is this one with these `givens`.
    fn start_on_heaps(
        &self,
        game: &HeapGame,
        givens: Vec<Datum>,
        heaps: Vec<UBig>,
        budget: Option<&Budget>,
    ) -> Result<Position> {
        require_heap_count(game, heaps.len())?;
        let mut position = Position::start(Part::Heaps(Group::new(game, heaps)));
        let givens = if givens.is_empty() { Default::default() } else { givens.into() };
        position.origin = Origin(Some(Instance { game: self.0.clone(), givens }));
        checked(position, &self.0, budget)
    }

    /// Whether a position is nothing but heaps, with no [`inputs`](Self::inputs) by name.
    pub fn takes_bare_heaps(&self) -> bool {
        !self.is_program() && self.0.givens().is_empty()
    }

    /// Reads a position: heaps, or values by name, as in `m = 10, a = [5,3,1]`, or bare in the order declared.
    ///
    /// A last list takes all numbers that remain. An error's span is in `text`.
    ///
    /// ```
    /// use lastone_core::{Budget, Commas, Game, Solver, Winner};
    ///
    /// let budget = Budget::default();
    /// let game: Game = "given m; state n; move n -= k for k in 1..m".parse()?;
    /// let position = game.start("m = 3, n = 8", Commas::Auto, &budget)?;
    /// assert_eq!(Solver::default().winner(&position, &budget)?, Winner::Second);
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn start(&self, text: &str, commas: Commas, budget: &Budget) -> Result<Position> {
        self.start_and_warnings(text, commas, budget).map(|(position, _)| position)
    }

    /// As [`start`](Self::start), with sentences about numbers that may not be what was meant.
    pub fn start_and_warnings(&self, text: &str, commas: Commas, budget: &Budget) -> Result<(Position, Vec<String>)> {
        if self.takes_bare_heaps() {
            let heaps = parse_heaps(text, commas, budget)?;
            let sizes = heaps.numbers.into_iter().map(|heap| heap.0).collect();
            return Ok((
                self.start_on_heaps(self.0.require_one_line()?, Vec::new(), sizes, Some(budget))?,
                heaps.warnings,
            ));
        }
        let values = flattened(text::named(text, self.has_strings(), commas, budget)?, &self.inputs());
        Ok((self.start_from_written(values, budget)?, Vec::new()))
    }

    /// As [`start`](Self::start), from values with or without a name. A name that is not declared counts as none.
    pub fn start_from(&self, values: Vec<(Option<String>, Value)>, budget: &Budget) -> Result<Position> {
        self.start_from_written(values.into_iter().map(|(name, value)| (name, value.into())).collect(), budget)
    }

    /// As [`start_from`](Self::start_from), where a value may have been a string.
    pub fn start_from_written(&self, mut values: Vec<(Option<String>, Written)>, budget: &Budget) -> Result<Position> {
        self.0.require_a_meaning()?;
        let mut inputs = self.inputs();
        if inputs.is_empty() {
            inputs.push(Input::plain("heaps".to_owned(), InputKind::Heaps));
        }
        let is_player =
            |(name, _): &mut (Option<String>, Written)| self.is_program() && name.as_deref() == Some("player");
        let is_second_player = match values.extract_if(.., is_player).last().map(|(_, written)| written.value) {
            Some(player) if ![1.into(), 2.into()].contains(&player) => return Err(Error::input("`player` is 1 or 2")),
            player => player == Some(2.into()),
        };
        let (mut givens, mut variables) = (Vec::new(), Vec::new());
        for (input, value) in inputs.iter().zip(assigned(values, &inputs)?) {
            if input.is_given { givens.push(value) } else { variables.push(value) }
        }
        self.start_with(givens, variables, is_second_player, budget)
    }

    /// Only a variable with a start value may have none.
    pub(crate) fn start_with(
        &self,
        values: Vec<Option<Datum>>,
        variables: Vec<Option<Datum>>,
        is_second_player: bool,
        budget: &Budget,
    ) -> Result<Position> {
        let givens =
            self.0.givens().iter().zip(values.iter().flatten()).map(|(name, value)| held_as(name, value.clone()));
        let Some(program) = self.0.program() else {
            let heap = |size: &IBig| UBig::try_from(size.clone()).map_err(|_| negative_heap(size));
            let heaps = variables.iter().flatten().flat_map(Datum::items).map(heap).collect::<Result<Vec<_>>>()?;
            let bound = self.0.bound(&values, budget)?;
            return self.start_on_heaps(bound.require_one_line()?, givens.collect(), heaps, Some(budget));
        };
        let instance = Instance { game: self.0.clone(), givens: givens.collect() };
        let rows = first_rows(program, &instance.givens, variables, budget);
        let rows = rows.map_err(|error| broken_by_givens(&instance, budget).unwrap_or(error))?;
        let mut position = Position::start(Part::Program(instance, rows));
        position.turn.is_second_player = is_second_player;
        checked(position, &self.0, Some(budget))
    }
}

/// Refuses a start of `game` that breaks a `require`.
fn checked(position: Position, game: &Ruleset, budget: Option<&Budget>) -> Result<Position> {
    if game.requirements().is_empty() {
        return Ok(position);
    }
    match position.broken_requirement(budget.unwrap_or(&Budget::default()))? {
        Some(requirement) => Err(breach_of(&requirement)),
        None => Ok(position),
    }
}

/// Where the start values fail, a `require` that the `given`s break is the better thing to say.
fn broken_by_givens(instance: &Instance, budget: &Budget) -> Option<Error> {
    let scope = instance.scope(&[], false);
    let mut requirements = instance.game.requirements().iter();
    requirements.find(|requirement| requirement.holds(&scope, &mut budget.meter()) == Ok(false)).map(breach_of)
}

fn require_heap_count(game: &HeapGame, heaps: usize) -> Result<()> {
    if heaps > limits::HEAPS {
        return Err(Error::limit(format!("the position has more than the limit of {} heaps", limits::HEAPS)));
    }
    let rules = || excerpt(&game.to_string());
    match game.heap_count() {
        _ if heaps == 0 => Err(Error::input(format!("no heap is given for `{}`", rules()))),
        Some(count) if count != heaps => {
            let cause = format!("`{}` is played on {count} heaps, not {heaps}", rules());
            let is_a_list = game.rules().main.vectors().len() == 1 && heaps == 1;
            let help =
                if is_a_list { "for a list of amounts, leave out the round brackets" } else { "an empty heap is 0" };
            Err(Error::input(cause).with_help(help))
        }
        _ => Ok(()),
    }
}

fn negative_heap(size: &IBig) -> Error {
    Error::input(format!("`{}` is negative", excerpt(&size.to_string())))
        .with_help("a heap is a whole number from 0 up")
}

/// The first state, or each heap.
fn first_rows(program: &Program, givens: &[Datum], variables: Vec<Option<Datum>>, budget: &Budget) -> Result<Copies> {
    let meter = &mut budget.meter();
    if !program.is_heap {
        return Ok(vec![(program.start(givens, variables, meter)?, UBig::ONE)]);
    }
    let heaps = count_heaps(program, &variables)?;
    let mut lease = budget.lease();
    lease.grow((heaps * (64 + variables.len() * size_of::<Datum>())) as u64)?;
    let mut rows = Vec::with_capacity(heaps);
    for heap in 0..heaps {
        let own = |(variable, value): (&Variable, &Option<Datum>)| match value {
            Some(Datum::List(entries)) if !variable.name.is_list() => Some(Datum::Number(entries[heap].clone())),
            shared => shared.clone(),
        };
        meter.spend(64)?;
        let row = program.start(givens, program.variables.iter().zip(&variables).map(own).collect(), meter)?;
        lease.grow(row.iter().map(Datum::bytes).sum())?;
        rows.push((row, UBig::ONE));
    }
    Ok(rows)
}

/// How many heaps the `values` of a `heap` program's variables stand for.
fn count_heaps(program: &Program, values: &[Option<Datum>]) -> Result<usize> {
    let lists = program.variables.iter().zip(values).filter_map(|(variable, value)| match value {
        Some(Datum::List(items)) => Some((&variable.name, items.len())),
        _ => None,
    });
    let mut lengths = lists.clone().filter(|(name, _)| !name.is_list()).map(|(_, len)| len);
    let heaps = lengths.next().unwrap_or(1);
    if let Some(other) = lengths.find(|other| *other != heaps) {
        let error = Error::input(format!(
            "one variable is given for {}, and another for {other}",
            counted(heaps as u64, "heap")
        ));
        return Err(error.with_help("each number of a `heap` is given as a list, with one entry for every heap"));
    }
    match lists.filter(|_| heaps > 1).find(|(name, len)| name.is_list() && *len > 0) {
        Some((name, _)) => Err(Error::input(format!("it is not clear which heap the list `{}` belongs to", name.text))
            .with_help(
                "give it a start value in the program, or give one heap at a time and add the others as further games",
            )),
        None => Ok(heaps),
    }
}
