//! Items are alike: only the class of an entry matters, such as its remainder, or whether it is above 1.
//!
//! What is left is the game on the least entry of each class, which a search gets much further in. Where order is
//! nothing too, it is a game on a few counts, and a formula in those reaches any length.

use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_base::phrase::listed;
use lastone_lang::expr::build::{by, call, plus, replaced};
use lastone_lang::expr::{Clause, Datum, Domain, Expr, Function, Name, Op, Role, Sort};
use lastone_lang::program::play::{Play, held_as};

use super::board::{Board, Columns, datum, words};
use super::draw::{unless_refuted, within_reach};
use super::law::{Law, Valued, Worth, after};
use super::moves::{Hints, each_among};
use super::oracle::Oracle;
use super::order;
use super::places::unused;
use super::recipe::Recipe;
use super::term::{FEW_TERMS, Term, fitted, variable};
use super::trial::{Passed, Trial};
use crate::formulas::{Labels, refusal};

const MOST_CLASSES: i64 = 6;
const MOST_COUNTED: usize = 4;
/// The grammars that a formula in the counts is sought in.
const TERMS: [usize; 2] = [FEW_TERMS, 10 * FEW_TERMS];
/// A formula is fitted to counts with this total at most, and tested on larger ones.
const FITTED_TOTAL: i64 = 14;
const LARGEST_TESTED: i64 = 24;
const TESTS: usize = 200;
const FEWEST_TESTS: usize = 40;
const COUNT_NAMES: [&str; MOST_COUNTED] = ["p", "q", "r", "s"];

/// Each entry from `least` and below `start` is a class, and from there on each remainder by `period`.
#[derive(Clone, Copy)]
struct Classes {
    least: i64,
    start: i64,
    period: i64,
}

struct Alike {
    classes: Classes,
    oracle: Oracle,
    /// True of the counts of the classes where the player to move loses.
    losing: Option<Term>,
    /// For each class, true of the counts where no move with such an item wins.
    useless: Vec<Option<Term>>,
}

pub(super) fn find(trial: &mut Trial, asked: Option<&[Vec<i64>]>) -> Result<Option<Passed>> {
    let (board, budget) = (&trial.board, trial.budget);
    if board.lists.len() > 1 || board.program.has_gain() || board.horizon.is_irregular() || board.ranges[0].0 < 0 {
        return Ok(None);
    }
    let least = board.ranges[0].0;
    let samples = trial.samples(Worth::Wins)?;
    let sizes =
        (0..MOST_CLASSES).cartesian_product(1..=MOST_CLASSES).filter(|(own, period)| own + period <= MOST_CLASSES);
    for (own, period) in sizes.sorted_by_key(|(own, period)| own + period) {
        let classes = Classes { least, start: least + own, period };
        let mut law = Alike { classes, oracle: Oracle::default(), losing: None, useless: Vec::new() };
        let allowance = budget.clone().with_effort(efforts::FORMULA_OF_A_LAW);
        let meter = &mut allowance.meter();
        let mut fits = |(columns, value): &(Columns, i64)| {
            trial.oracle.value(&trial.board, Worth::Wins, &[classes.reduced(&columns[0])], meter) == Ok(Some(*value))
        };
        if !samples.iter().all(&mut fits) || !classes.are_tested_by(&samples, &trial.board) {
            budget.check()?;
            continue;
        }
        let allowance = budget.clone().with_effort(efforts::SEARCH_OF_A_LAW);
        let searched = asked.map(|asked| law.value(&trial.board, asked, &mut allowance.meter()));
        if searched.map(|value| within_reach(value, budget)).transpose()?.flatten().is_none() {
            law.oracle = Oracle::default();
            if classes.count() > MOST_COUNTED || !order::is_nothing(trial, Worth::Wins, &samples)? {
                return Ok(None);
            }
            let Some(losing) = law.formula(&trial.board, None, budget)? else { return Ok(None) };
            law.losing = Some(law.with_the_empty_list(&trial.board, losing, &mut budget.meter())?);
        }
        return unless_refuted(trial.hold(Box::new(law)), budget);
    }
    Ok(None)
}

impl Classes {
    fn count(self) -> usize {
        (self.start - self.least + self.period) as usize
    }

    /// The least entry of the same class.
    fn least_like(self, entry: i64) -> i64 {
        if entry < self.start { entry } else { self.start + (entry - self.start) % self.period }
    }

    fn reduced(self, list: &[i64]) -> Vec<i64> {
        list.iter().map(|&entry| self.least_like(entry)).collect()
    }

    fn counts(self, list: &[i64]) -> Vec<i64> {
        let mut counts = vec![0; self.count()];
        list.iter().for_each(|&entry| counts[(self.least_like(entry) - self.least) as usize] += 1);
        counts
    }

    fn list(self, counts: &[i64]) -> Vec<i64> {
        counts.iter().zip(self.least..).flat_map(|(&count, entry)| vec![entry; count as usize]).collect()
    }

    /// Whether the samples hold each class several times over, or all the entries that there are.
    fn are_tested_by(self, samples: &[(Columns, i64)], board: &Board) -> bool {
        let longer = samples.iter().map(|(columns, _)| &columns[0]).filter(|list| list.len() > 2);
        longer.flatten().any(|&entry| entry >= (self.start + 3 * self.period).min(board.ranges[0].1))
    }

    /// The test that `entry` is in the class of `least`.
    fn test(self, entry: &Expr, least: i64) -> Expr {
        let is_late = by(Op::AtLeast, entry, self.start as u64);
        let has_remainder = by(Op::Equal, &by(Op::Rem, entry, self.period as u64), (least % self.period) as u64);
        match self.period {
            _ if least < self.start => by(Op::Equal, entry, least as u64),
            1 => is_late,
            _ if least - self.period < self.least => has_remainder,
            _ => Expr::binary(Op::And, is_late, has_remainder),
        }
    }
}

impl Alike {
    /// Whether the player to move loses on these counts, or with a `class` has no winning move with an item of it.
    fn label(&mut self, board: &Board, counts: &[i64], class: Option<usize>, meter: &mut Meter) -> Result<Option<i64>> {
        let columns = vec![self.classes.list(counts)];
        let Some(wins) = self.oracle.value(board, Worth::Wins, &columns, meter)? else { return Ok(None) };
        let Some(class) = class else { return Ok(Some(1 - wins)) };
        let at = Valued { scope: board.start(&columns, meter)?, columns, value: wins };
        let is_over = board.program.ending(&at.scope, meter)?.is_some();
        Ok(Some(i64::from(is_over || self.winning_with(board, &at, class, meter)?.is_none())))
    }

    /// A formula for the [`label`](Self::label), which has been tested on larger counts.
    fn formula(&mut self, board: &Board, class: Option<usize>, budget: &Budget) -> Result<Option<Term>> {
        let allowance = budget.clone().with_effort(efforts::SEARCH_OF_A_LAW);
        let meter = &mut allowance.meter();
        let classes = self.classes.count();
        let total = |counts: &Vec<i64>| counts.iter().sum::<i64>();
        let small = (0..classes).map(|_| 0..=FITTED_TOTAL).multi_cartesian_product();
        let small =
            small.filter(|counts| (1..=FITTED_TOTAL).contains(&total(counts))).sorted_by_key(total).collect_vec();
        let mut random = fastrand::Rng::with_seed(0);
        let mut larger = || (0..classes).map(|_| random.i64(0..=LARGEST_TESTED) >> random.u8(..3)).collect_vec();
        let larger = (0..TESTS).map(|_| larger()).sorted_by_key(total).collect_vec();
        let mut rows = [Vec::new(), Vec::new()];
        for (rows, all) in rows.iter_mut().zip([small, larger]) {
            for counts in all {
                let Some(label) = within_reach(self.label(board, &counts, class, meter), budget)? else { break };
                rows.extend(label.map(|label| (counts, label)));
            }
        }
        let names = (0..classes).map(|class| variable(COUNT_NAMES[class], class)).collect_vec();
        let meter = &mut budget.meter();
        for terms in TERMS.into_iter().filter(|_| rows[1].len() >= FEWEST_TESTS) {
            let Some(found) = fitted(Labels::Losing, &names, &rows[0], &board.horizon.hints, terms, budget)? else {
                continue;
            };
            let mut term = Term::new(found, classes, meter)?;
            if rows[1].iter().all(|(counts, label)| term.at(counts, meter) == Ok(*label)) {
                return Ok(Some(term));
            }
        }
        Ok(None)
    }

    /// `losing`, made true to the rules on the empty list. That is often unlike all others, and so is left out of the fit.
    fn with_the_empty_list(&mut self, board: &Board, mut losing: Term, meter: &mut Meter) -> Result<Term> {
        let none = vec![0; self.classes.count()];
        let label = self.label(board, &none, None, meter)?;
        let Some(label) = label.filter(|label| losing.at(&none, meter) != Ok(*label)) else { return Ok(losing) };
        let counts = (0..none.len()).map(|class| Expr::Name(variable(COUNT_NAMES[class], class)));
        let total = counts.reduce(|all, count| plus(&all, &count)).expect("there is a class");
        let (test, joint) = if label == 1 { (Op::Equal, Op::Or) } else { (Op::Greater, Op::And) };
        Term::new(Expr::binary(joint, by(test, &total, 0), losing.expr), none.len(), meter)
    }

    /// Where a move can name the first item of a class.
    fn naming(&self, list: &[i64], class: usize) -> Vec<i64> {
        let place = list.iter().position(|&entry| self.classes.least_like(entry) == self.classes.least + class as i64);
        place.map_or(Vec::new(), |place| vec![list[place], place as i64])
    }

    /// A move with an item of `class` that leaves a lost position, once each entry is put for its class.
    fn winning_with(&mut self, board: &Board, at: &Valued, class: usize, meter: &mut Meter) -> Result<Option<Play>> {
        let Role::State(variable) = board.lists[0].role else { return Ok(None) };
        let mut found = None;
        each_among(&board.program, &at.scope, &[&self.naming(&at.columns[0], class)], meter, &mut |way, meter| {
            let Some(play) = way.play(meter)? else { return Ok(true) };
            let mut left = after(&at.scope, &play);
            let reduced: Datum = datum(&self.classes.reduced(&words(&left.state[variable], meter)?));
            left.state[variable] = held_as(&board.lists[0], reduced);
            let is_lost = self.oracle.of_state(&board.program, Worth::Wins, &left, meter)? == 0;
            found = is_lost.then_some(play);
            Ok(!is_lost)
        })?;
        Ok(found)
    }

    /// The only move with an item of a class for which a formula promises a win.
    fn move_by_formula(&mut self, board: &Board, at: &Valued, meter: &mut Meter) -> Result<Option<Play>> {
        let counts = self.classes.counts(&at.columns[0]);
        for class in 0..counts.len() {
            if self.useless.len() == class {
                let formula = self.formula(board, Some(class), meter.budget())?;
                self.useless.push(formula);
            }
            if self.useless[class].as_mut().map(|useless| useless.at(&counts, meter)).transpose()? == Some(0) {
                let (mut plays, naming) = (Vec::new(), self.naming(&at.columns[0], class));
                // A bag names its items by value, and a list by place.
                let naming = naming.chunks(1).nth(usize::from(board.lists[0].sort == Sort::List)).unwrap_or_default();
                each_among(&board.program, &at.scope, &[naming], meter, &mut |way, meter| {
                    plays.extend(way.play(meter)?);
                    Ok(plays.len() < 2)
                })?;
                return Ok(plays.into_iter().exactly_one().ok());
            }
        }
        Ok(None)
    }
}

impl Law for Alike {
    fn worth(&self) -> Worth {
        Worth::Wins
    }

    fn value(&mut self, board: &Board, columns: &[Vec<i64>], meter: &mut Meter) -> Result<i64> {
        meter.spend(16 + 8 * columns[0].len() as u64)?;
        match &mut self.losing {
            Some(losing) => Ok(i64::from(losing.at(&self.classes.counts(&columns[0]), meter)? == 0)),
            None => {
                let value = self.oracle.value(board, Worth::Wins, &[self.classes.reduced(&columns[0])], meter)?;
                value.ok_or_else(|| refusal("the rules fail on the least entries of the classes"))
            }
        }
    }

    fn hints(&mut self, _: &Board, at: &Valued, _: &mut Meter) -> Result<Hints> {
        let first = (0..self.classes.count()).flat_map(|class| self.naming(&at.columns[0], class)).collect();
        Ok(Hints { first, inner: Vec::new() })
    }

    /// Where moves leave a start, the values name the move.
    fn own_move(&mut self, board: &Board, at: &Valued, meter: &mut Meter) -> Result<Option<Play>> {
        if board.is_bare && !board.program.uses_player() {
            return Ok(None);
        } else if self.losing.is_some() && at.columns[0].len() > (MOST_COUNTED as i64 * LARGEST_TESTED) as usize {
            return self.move_by_formula(board, at, meter);
        }
        for class in 0..self.classes.count() {
            if let Some(play) = self.winning_with(board, at, class, meter)? {
                return Ok(Some(play));
            }
        }
        Ok(None)
    }

    fn sentence(&self, board: &Board) -> String {
        let Classes { least, start, period } = self.classes;
        let kept = match period {
            1 => format!(
                "whether it is {}",
                listed((least..start).map(|it| it.to_string()).chain(["larger".into()]), "or")
            ),
            _ if start == least => format!("its remainder by {period}"),
            _ => format!("its remainder by {period}, once it is {start} or more"),
        };
        let law = format!("Of an entry of {}, all that matters is {kept}.", board.name());
        let Some(losing) = &self.losing else {
            return format!("{law} So put the least entry of its kind for each, and search that game.");
        };
        let x = Expr::Name(variable("x", 0));
        let count = |(name, least): (&&str, i64)| format!("{name} those with `{}`", self.classes.test(&x, least));
        let counts = listed(COUNT_NAMES.iter().zip(least..).take(self.classes.count()).map(count), "and");
        format!("{law} Count the entries x: {counts}. The player to move loses when `{}`, and only then.", losing.expr)
    }

    fn losing(&self, board: &Board) -> Option<Expr> {
        let Recipe::Counts { each, counts, losing } = self.recipe(board)? else { return None };
        let Clause::For(entry, _) = &each else { return None };
        let meaning = |part: &Expr| {
            let (_, test) = counts.iter().find(|(name, _)| matches!(part, Expr::Name(own) if own == name))?;
            let clauses = vec![each.clone(), Clause::If(test.clone())];
            Some(call(Function::Len, &Expr::Comprehension(Box::new(Expr::Name(entry.clone())), clauses)))
        };
        replaced(&losing, &meaning).ok()
    }

    fn recipe(&self, board: &Board) -> Option<Recipe> {
        let local = |text: &str| Name::new(&unused(text, board), Role::Local, Sort::Number);
        let entry = local("x");
        let count = |(name, least): (&str, i64)| (local(name), self.classes.test(&Expr::Name(entry.clone()), least));
        let counts = COUNT_NAMES.into_iter().zip(self.classes.least..).take(self.classes.count());
        let counts = counts.map(count).collect_vec();
        let meaning = |part: &Expr| match part {
            Expr::Name(Name { role: Role::State(class), .. }) => Some(Expr::Name(counts[*class].0.clone())),
            _ => None,
        };
        let losing = replaced(&self.losing.as_ref()?.expr, &meaning).ok()?;
        let each = Clause::For(entry, Domain::Items(Expr::Name(board.lists[0].clone())));
        Some(Recipe::Counts { each, counts, losing })
    }
}
