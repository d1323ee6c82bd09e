//! A rule picks the move: each player takes the item with the largest key, which is a small sum of its entries.
//!
//! The value is then that of one game, played out by the rules.

use std::cmp::Reverse;
use std::sync::Arc;

use dashu_int::IBig;
use fastrand::Rng;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_lang::expr::build::{by, call, replaced};
use lastone_lang::expr::exact::{Context, Local, place_in};
use lastone_lang::expr::{Clause, Datum, Domain, Expr, Function, Name, Op, Role, Scope, Sort};
use lastone_lang::program::play::Play;
use lastone_lang::program::{Assignment, MoveRule, Operation, Program};

use super::board::{Board, datum, word, words};
use super::draw::unless_refuted;
use super::law::{Law, Step, Valued, Worth};
use super::moves::{each_among, each_way, without_distinct};
use super::recipe::{KeyedItems, KeyedPlay, Recipe};
use super::term::variable;
use super::trial::{Passed, Trial};
use crate::formulas::refusal;

/// How many keys that fit the samples get a whole trial.
const MOST_TRIED: usize = 2;
const DEVIATIONS: usize = 6;

/// The weight of each list.
type Weights = Vec<i64>;

/// Variables, each with a place in it and the new number there.
type Changes = Vec<(usize, usize, IBig)>;

/// How the rules name an item, and use it up.
#[derive(Clone)]
struct Items {
    /// The rules, in which one more variable stands for the length of the pool.
    program: Arc<Program>,
    /// The variable that the item is taken out of. Otherwise it is marked in some list.
    pool: Option<usize>,
    /// Whether a move names the entry itself, and not its place.
    is_by_value: bool,
}

struct Key {
    items: Items,
    weights: [Weights; 2],
    /// Whether the rules have always allowed the item that a player wanted, as code takes for granted.
    is_unhindered: bool,
}

/// One game, whose pool is brought up to date only when the rules read it.
struct Playout<'a> {
    items: &'a Items,
    scope: Scope,
    /// What a move calls each item.
    names: Vec<i64>,
    is_taken: Vec<bool>,
    is_stale: bool,
    /// Whether an item was refused, or a statement was because a number would fall below 0.
    was_hindered: bool,
}

pub(super) fn find(trial: &mut Trial, _asked: Option<&[Vec<i64>]>) -> Result<Option<Passed>> {
    let Some(items) = Items::of(&trial.board).filter(|_| !trial.board.horizon.is_irregular()) else { return Ok(None) };
    let mut samples = trial.samples(Worth::of(&trial.board.program))?;
    // Long lists refute a key soonest.
    samples.reverse();
    let keys = keys(trial.board.lists.len());
    let pairs = keys.iter().cartesian_product(&keys).sorted_by_key(|(first, second)| first != second);
    let (meter, mut tried) = (&mut trial.budget.meter(), 0);
    for (first, second) in pairs {
        let mut law = Key { items: items.clone(), weights: [first.clone(), second.clone()], is_unhindered: true };
        let mut fits =
            |(columns, value): &(_, i64)| law.value(&trial.board, Vec::as_slice(columns), meter) == Ok(*value);
        if samples.iter().all(&mut fits) {
            tried += 1;
            if let Some(passed) = unless_refuted(trial.hold(Box::new(law)), trial.budget)? {
                return Ok(Some(passed));
            } else if tried == MOST_TRIED {
                break;
            }
        }
        trial.budget.check()?;
    }
    Ok(None)
}

/// The weights that order items differently, the simplest first.
fn keys(lists: usize) -> Vec<Weights> {
    let weights: &[i64] = match lists {
        1 | 2 => &[1, 0, -1, 2, -2],
        3 => &[1, 0, -1],
        _ => &[],
    };
    let all = (0..lists).map(|_| weights.iter().copied()).multi_cartesian_product();
    let different = all.filter(|key| key.iter().any(|weight| weight % 2 != 0));
    different.sorted_by_key(|key| key.iter().map(|weight| weight.abs()).sum::<i64>()).collect()
}

/// The one `for` of a statement.
fn only_for(rule: &MoveRule) -> Option<(&Name, &Domain)> {
    let fors = rule.clauses.iter().filter_map(|clause| match clause {
        Clause::For(name, domain) => Some((name, domain)),
        Clause::If(_) => None,
    });
    fors.exactly_one().ok()
}

impl Items {
    /// `None` unless each move names one item, and changes little else.
    fn of(board: &Board) -> Option<Self> {
        let program = &board.program;
        let (_, domain) = only_for(program.moves.first()?)?;
        let pool = match domain {
            Domain::Items(list) => match without_distinct(list) {
                Expr::Name(Name { role: Role::State(pool), .. }) => Some(*pool),
                _ => return None,
            },
            Domain::Range(..) => None,
            _ => return None,
        };
        for rule in &program.moves {
            let (item, _) = only_for(rule).filter(|(_, own)| *own == domain)?;
            let taken = Expr::List(vec![Expr::Name(item.clone())]);
            let (of_pool, others): (Vec<_>, Vec<_>) = rule.assignments.iter().partition(|to| Some(to.variable) == pool);
            let takes = matches!(of_pool[..], [to] if to.operation == Operation::Subtract && to.value == taken);
            let is_small = |to: &&Assignment| {
                !to.value.is_list() && (to.index.is_none() || program.variables[to.variable].name.sort == Sort::List)
            };
            if takes != pool.is_some() || !others.iter().all(is_small) {
                return None;
            }
        }
        let Some(pool) = pool else {
            return Some(Self { program: Arc::new(program.clone()), pool, is_by_value: false });
        };
        let held = &program.variables[pool];
        let is_by_value =
            matches!(&board.lists[..], [list] if *list == held.name || held.start == Some(Expr::Name(list.clone())));
        let len = call(Function::Len, &Expr::Name(held.name.clone()));
        let count = Expr::Name(variable("count", program.variables.len()));
        let counted = program.map(&mut |expr| replaced(expr, &|part| (*part == len).then(|| count.clone()))).ok()?;
        Some(Self { program: Arc::new(counted), pool: Some(pool), is_by_value })
    }
}

impl<'a> Playout<'a> {
    fn new(items: &'a Items, start: &Scope, meter: &mut Meter) -> Result<Self> {
        let (_, domain) = only_for(&items.program.moves[0]).expect("each move names one item");
        let names = match (items.pool, domain) {
            (Some(pool), _) => words(&start.state[pool], meter)?,
            (None, Domain::Range(first, last)) => {
                let (first, last) = (word(&first.evaluate(start, meter)?)?, word(&last.evaluate(start, meter)?)?);
                let longest = start.state.iter().map(|value| value.items().len()).max().unwrap_or(0);
                if first != 0 || last >= longest as i64 {
                    return Err(no_items());
                }
                (first..=last).collect()
            }
            _ => return Err(no_items()),
        };
        let mut scope = start.clone();
        scope.state.push(Datum::Number(names.len().into()));
        Ok(Self { items, scope, is_taken: vec![false; names.len()], names, is_stale: false, was_hindered: false })
    }

    fn refresh(&mut self, meter: &mut Meter) -> Result<()> {
        if let Some(pool) = self.items.pool.filter(|_| std::mem::take(&mut self.is_stale)) {
            meter.spend(8 * self.names.len() as u64)?;
            let left = self.names.iter().zip(&self.is_taken).filter(|(_, is_taken)| !**is_taken);
            self.scope.state[pool] = datum(&left.map(|(name, _)| *name).collect_vec());
        }
        Ok(())
    }

    fn number(&mut self, expr: &Expr, item: Option<&Local>, meter: &mut Meter) -> Result<i64> {
        meter.spend(48)?;
        if self.is_stale && expr.names(&|name| Some(name.role) == self.items.pool.map(Role::State)) {
            self.refresh(meter)?;
        }
        word(&Context { scope: &self.scope, locals: item }.number(expr, meter)?)
    }

    /// The value to the player to move, if an ending holds.
    fn ending(&mut self, meter: &mut Meter) -> Result<Option<i64>> {
        let program = &*self.items.program;
        let conditions =
            program.scores.iter().map(|it| &it.condition).chain(program.endings.iter().map(|it| &it.condition));
        for condition in conditions {
            if self.number(condition, None, meter)? != 0 {
                self.refresh(meter)?;
                return super::law::ending(program, &self.scope, meter);
            }
        }
        Ok(None)
    }

    /// Takes an item if the rules allow it, and returns the gain. It fails if they allow it in two ways.
    fn take(&mut self, item: usize, meter: &mut Meter) -> Result<Option<i64>> {
        let items = self.items;
        let mut allowed = None;
        for rule in &items.program.moves {
            if let Some(taking) = self.taking(rule, item, meter)?
                && allowed.replace(taking).is_some()
            {
                return Err(no_items());
            }
        }
        self.was_hindered |= allowed.is_none();
        let Some((gain, changes)) = allowed else { return Ok(None) };
        for (variable, place, new) in changes {
            match &mut self.scope.state[variable] {
                Datum::Number(number) => *number = new,
                Datum::List(list) => Arc::make_mut(list)[place] = new,
            }
        }
        self.is_taken[item] = true;
        self.is_stale = true;
        self.scope.is_second_player ^= true;
        let count = self.scope.state.last_mut().expect("it counts the pool");
        *count = Datum::Number(&count.items()[0] - 1u8);
        Ok(Some(gain))
    }

    /// The gain and the changes of taking an item by `rule`, if that is legal.
    fn taking(&mut self, rule: &MoveRule, item: usize, meter: &mut Meter) -> Result<Option<(i64, Changes)>> {
        let (name, _) = only_for(rule).expect("each move names one item");
        let local = Some(&Local { name, value: Datum::Number(self.names[item].into()), outer: None });
        for clause in &rule.clauses {
            if let Clause::If(test) = clause
                && self.number(test, local, meter)? == 0
            {
                return Ok(None);
            }
        }
        let mut changes = Changes::new();
        for to in rule.assignments.iter().filter(|to| Some(to.variable) != self.items.pool) {
            let index = to.index.as_ref().map_or(Ok(0), |index| self.number(index, local, meter))?;
            let value = self.number(&to.value, local, meter)?;
            let held = self.scope.state[to.variable].items();
            let place = place_in(&index.into(), held.len(), &"the list")?;
            let earlier = changes.iter().rfind(|(variable, own, _)| (*variable, *own) == (to.variable, place));
            let old = earlier.map_or(&held[place], |(.., value)| value);
            let new = match to.operation {
                Operation::Set => value.into(),
                Operation::Add => old + value,
                Operation::Subtract => old - value,
            };
            changes.push((to.variable, place, new));
        }
        let variables = &self.items.program.variables;
        if changes.iter().any(|(variable, _, new)| *new < IBig::ZERO && !variables[*variable].is_signed) {
            self.was_hindered = true;
            return Ok(None);
        }
        let gain = rule.gain.as_ref().map_or(Ok(0), |gain| self.number(gain, local, meter))?;
        Ok(Some((gain, changes)))
    }
}

fn no_items() -> Error {
    refusal("the moves do not each use up one item")
}

impl Key {
    /// The items in the order in which a player wants them.
    fn order(&self, player: usize, names: &[i64], columns: &[Vec<i64>], meter: &mut Meter) -> Result<Vec<usize>> {
        meter.spend(64 + 24 * names.len() as u64)?;
        let weights = &self.weights[player];
        let key = |&name: &i64| match self.items.is_by_value {
            true => Ok(i128::from(name * weights[0])),
            false if !(0..columns[0].len() as i64).contains(&name) => Err(no_items()),
            false => Ok(columns.iter().zip(weights).map(|(it, weight)| i128::from(it[name as usize] * weight)).sum()),
        };
        let keys: Vec<i128> = names.iter().map(key).try_collect()?;
        Ok(keys.into_iter().map(Reverse).zip(0..).sorted_unstable().map(|(_, item)| item).collect())
    }

    /// The value of the game in which both keep to their keys, but for one `deviation`: a turn and an item.
    ///
    /// `None` means that the deviation is no move.
    fn play_out(
        &mut self,
        board: &Board,
        start: &Scope,
        columns: &[Vec<i64>],
        deviation: Option<(usize, usize)>,
        meter: &mut Meter,
    ) -> Result<Option<i64>> {
        let mut game = Playout::new(&self.items, start, meter)?;
        let orders = [self.order(0, &game.names, columns, meter)?, self.order(1, &game.names, columns, meter)?];
        let (mut passed, mut lead, mut turn) = ([0, 0], 0i128, 0);
        let last = loop {
            let player = turn % 2;
            if let Some(value) = game.ending(meter)? {
                break value;
            }
            passed[player] += orders[player][passed[player]..].iter().take_while(|&&it| game.is_taken[it]).count();
            let forced = deviation.filter(|(own, _)| *own == turn).map(|(_, item)| [item]);
            let mut gain = None;
            for &item in forced.as_ref().map_or(&orders[player][passed[player]..], |item| item) {
                meter.spend(4)?;
                gain = if game.is_taken[item] { None } else { game.take(item, meter)? };
                if gain.is_some() {
                    break;
                }
            }
            match gain {
                Some(gain) => lead += i128::from(if player == 0 { gain } else { -gain }),
                None if forced.is_some() => return Ok(None),
                None => break stuck(board, &mut game, meter)?,
            }
            turn += 1;
        };
        self.is_unhindered &= deviation.is_some() || !game.was_hindered;
        Ok(Some(match (self.worth(), turn % 2) {
            (Worth::Lead, player) => word(&(lead + i128::from(if player == 0 { last } else { -last })).into())?,
            (_, player) => last ^ player as i64,
        }))
    }
}

/// The value once no item can be taken. It fails if the rules still have a move.
fn stuck(board: &Board, game: &mut Playout, meter: &mut Meter) -> Result<i64> {
    game.refresh(meter)?;
    let mut scope = game.scope.clone();
    scope.state.pop();
    let has_no_move = each_way(&board.program, &scope, meter, &mut |way, meter| Ok(way.play(meter)?.is_none()))?;
    if has_no_move { Ok(Worth::of(&board.program).when_stuck(&board.program)) } else { Err(no_items()) }
}

impl Law for Key {
    fn worth(&self) -> Worth {
        Worth::of(&self.items.program)
    }

    fn value(&mut self, board: &Board, columns: &[Vec<i64>], meter: &mut Meter) -> Result<i64> {
        let start = board.start(columns, meter)?;
        self.play_out(board, &start, columns, None, meter)?.ok_or_else(no_items)
    }

    fn own_move(&mut self, board: &Board, at: &Valued, meter: &mut Meter) -> Result<Option<Play>> {
        let names = Playout::new(&self.items, &at.scope, meter)?.names;
        let mut found = None;
        for item in self.order(0, &names, &at.columns, meter)? {
            let is_illegal = each_among(&board.program, &at.scope, &[&[names[item]]], meter, &mut |way, meter| {
                found = way.play(meter)?;
                Ok(found.is_none())
            })?;
            if !is_illegal {
                break;
            }
        }
        Ok(found)
    }

    /// No player may gain by leaving the rule once.
    fn own_step(&mut self, board: &Board, at: &Valued, meter: &mut Meter) -> Result<Option<Step>> {
        let len = at.columns[0].len() as u64;
        let mut random = Rng::with_seed(at.value as u64 ^ len);
        for _ in 0..DEVIATIONS * usize::from(len > 0) {
            // Early turns have the most items to choose from.
            let turn = random.u64(..len).min(random.u64(..len)) as usize;
            let items = Playout::new(&self.items, &at.scope, meter)?.names.len().max(1) as u64;
            let deviation = Some((turn, random.u64(..items) as usize));
            let Some(value) = self.play_out(board, &at.scope, &at.columns, deviation, meter)? else { continue };
            if if turn.is_multiple_of(2) { value > at.value } else { value < at.value } {
                return Ok(Some(Step::Fails));
            }
        }
        Ok(Some(Step::Follows))
    }

    fn sentence(&self, board: &Board) -> String {
        let [first, second] = self.weights.each_ref().map(|weights| wish(board, weights, self.items.is_by_value));
        let rule = match first == second {
            true => format!("Each player takes {first}"),
            false => format!("The first player takes {first}, and the second {second}"),
        };
        format!("{rule}, of those that the rules allow. So sort, and play the game out.")
    }

    fn recipe(&self, board: &Board) -> Option<Recipe> {
        let (Items { program, pool, is_by_value }, [weights, other]) = (&self.items, &self.weights);
        let mut program = (**program).clone();
        let start = pool.and_then(|pool| program.variables[pool].start.as_ref());
        let places = |last: Expr| KeyedItems::Places {
            last,
            weights: board.lists.iter().cloned().zip(weights.clone()).collect(),
        };
        let items = match (only_for(&program.moves[0])?.1, start) {
            _ if *is_by_value => KeyedItems::Values { is_largest_first: weights[0] > 0 },
            (Domain::Range(_, last), _) => places(last.clone()),
            (_, Some(Expr::Call(Function::Indices, list))) => places(by(Op::Sub, &call(Function::Len, &list[0]), 1)),
            _ => return None,
        };
        program.moves.iter_mut().for_each(|rule| rule.assignments.retain(|to| Some(to.variable) != *pool));
        let of_moves = program.moves.iter().flat_map(|rule| {
            let tests = rule.clauses.iter().filter(|clause| matches!(clause, Clause::If(_))).flat_map(Clause::exprs);
            tests.chain(&rule.gain).chain(rule.assignments.iter().flat_map(|to| to.index.iter().chain([&to.value])))
        });
        let of_scores = program.scores.iter().flat_map(|score| [&score.condition, &score.lead]);
        let mut exprs = of_moves.chain(of_scores).chain(program.endings.iter().map(|ending| &ending.condition));
        let reads_the_pool = exprs.any(|expr| expr.names(&|name| Some(name.role) == pool.map(Role::State)));
        drop(exprs);
        (self.is_unhindered && weights == other && !reads_the_pool)
            .then(|| Recipe::Key(Box::new(KeyedPlay { program, pool: *pool, items })))
    }
}

/// `the item with the largest a[i] + b[i]`.
fn wish(board: &Board, weights: &[i64], is_by_value: bool) -> String {
    let is_least = weights.iter().all(|weight| *weight <= 0);
    let extreme = if is_least { "smallest" } else { "largest" };
    let weights = weights.iter().map(|weight| if is_least { -weight } else { *weight });
    let terms = weights.zip(&board.lists).filter(|(weight, _)| *weight != 0).sorted_by_key(|(weight, _)| *weight < 0);
    let term = |(weight, list): (i64, &Name)| {
        let factor = if weight.abs() == 1 { String::new() } else { format!("{}*", weight.abs()) };
        format!("{} {factor}{}[i]", if weight < 0 { "-" } else { "+" }, list.text)
    };
    match is_by_value {
        true => format!("the {extreme} number"),
        false => format!("the item i with the {extreme} {}", &terms.map(term).join(" ")[2..]),
    }
}
