//! Restates one `move` on a row of coins as a move on a heap, whose size `n` is the number of coins that are left.

use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::linear::{are_equal, difference, gathered, is_at_most};
use super::{Layout, Meaning};
use crate::expr::build::{by, call, minus, plus, replaced};
use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Sort, Var};
use crate::program::{Assignment, MoveRule, Operation, Program};
use crate::rules::coins::End;

const N: Expr = Expr::Var(Var::Heap);

pub(super) struct Take {
    pub end: End,
    /// There is none if the move belongs to the other player.
    pub on_heap: Option<MoveRule>,
}

pub(super) struct Reader<'a> {
    layout: &'a Layout,
    player: u64,
    /// What stands for the list, which may be long.
    row: Expr,
    len: Expr,
    /// The index after the last coin.
    stop: Expr,
    /// What stands for each variable.
    variables: Vec<Expr>,
}

pub(super) fn heap() -> Name {
    Name::new("n", Role::State(0), Sort::Number)
}

impl<'a> Reader<'a> {
    pub(super) fn new(program: &Program, layout: &'a Layout, player: u64) -> Self {
        let row = Expr::Name(Name::new("the row", Role::Given(0), Sort::List));
        let len = match &layout.list {
            _ if layout.has(Meaning::Rest) => N,
            Expr::List(items) => Expr::number(items.len() as u64),
            _ => call(Function::Len, &row),
        };
        let named = |index: usize| Expr::Name(program.variables[index].name.clone());
        let has_start = layout.has(Meaning::Start);
        let stop = match layout.meanings.iter().enumerate().find(|(_, meaning)| meaning.marks_the_right_end()) {
            _ if !has_start => N,
            Some((index, Meaning::Stop)) => named(index),
            Some((index, Meaning::LastCoin)) => by(Op::Add, &named(index), 1),
            Some((index, _)) => minus(&len, &named(index)),
            None => len.clone(),
        };
        let restated = |meaning: &Meaning| match meaning {
            Meaning::Row | Meaning::Rest => row.clone(),
            Meaning::Start => minus(&stop, &N),
            Meaning::Stop => stop.clone(),
            Meaning::LastCoin => by(Op::Sub, &stop, 1),
            Meaning::GoneFromRight => minus(&len, &stop),
            Meaning::Last => Expr::Var(Var::Last),
            Meaning::Most => Expr::Var(Var::Most),
        };
        let variables = layout.meanings.iter().map(restated).collect();
        Self { layout, player, row, len, stop, variables }
    }

    /// `None` unless `rule` takes coins that are there from one end, gains just those, and keeps the memory right.
    pub(super) fn take(&self, rule: &MoveRule, meter: &mut Meter) -> Result<Option<Take>> {
        let alone = Program { moves: vec![rule.clone()], ..Program::default() };
        let rule = alone.map(&mut |expr| self.restated(expr, meter))?.moves.remove(0);
        let Some((end, amount)) = self.end_and_amount(&rule.assignments) else { return Ok(None) };
        let mut clauses = Vec::new();
        rule.clauses.into_iter().for_each(|clause| split_conditions(clause, &mut clauses));
        if clauses.contains(&Clause::If(Expr::number(0))) {
            return Ok(Some(Take { end, on_heap: None }));
        }
        // A move that would make an index negative is no move.
        let stops_by_itself = self.layout.has(Meaning::Stop) && !self.layout.has(Meaning::Start);
        let is_guarded = stops_by_itself || clauses.iter().any(|clause| self.guards(clause, &amount));
        if !is_guarded || !rule.gain.is_some_and(|gain| self.is_sum_taken(&gain, end, &amount)) {
            return Ok(None);
        }
        clauses.retain(|clause| !self.holds_on_a_heap(clause, &amount));
        let taking = Assignment { variable: 0, index: None, operation: Operation::Subtract, value: amount };
        let rule = MoveRule { assignments: vec![taking], gain: None, again: false, clauses };
        if rule.exprs().any(|expr| expr.names(&|name| name.role != Role::Local)) {
            return Ok(None);
        }
        let named = &mut |expr: &Expr| replaced(expr, &|part| (*part == N).then(|| Expr::Name(heap())));
        let on_heap = Program { moves: vec![rule], ..Program::default() }.map(named)?.moves.pop();
        Ok(Some(Take { end, on_heap }))
    }

    fn restated(&self, expr: &Expr, meter: &mut Meter) -> Result<Expr> {
        let replacement = |part: &Expr| match part {
            Expr::Call(Function::Len, of) if of[0] == self.layout.list => Some(self.len.clone()),
            _ if *part == self.layout.list => Some(self.row.clone()),
            Expr::Name(Name { role: Role::State(index), .. }) => Some(self.variables[*index].clone()),
            Expr::Name(Name { role: Role::Player, .. }) => Some(Expr::number(self.player)),
            _ => None,
        };
        expr.substituted(&replacement, meter).map(|expr| gathered(&expr))
    }

    fn end_and_amount(&self, assignments: &[Assignment]) -> Option<(End, Expr)> {
        let is_memory = |meaning: &Meaning| matches!(meaning, Meaning::Last | Meaning::Most);
        let (memories, cuts): (Vec<_>, Vec<_>) =
            assignments.iter().partition(|change| is_memory(&self.layout.meanings[change.variable]));
        let [cut] = cuts[..] else { return None };
        let (end, amount) = self.cut(cut)?;
        let is_kept_right = |(index, meaning): (usize, &Meaning)| {
            let mut own = memories.iter().filter(|change| change.variable == index);
            let (Some(change), None) = (own.next(), own.next()) else { return false };
            let most = Expr::Var(Var::Most);
            match (meaning, self.new_value(change)) {
                (Meaning::Last, value) => value == amount,
                (_, Expr::Binary(Op::Max, a, b)) => (*a == most && *b == amount) || (*a == amount && *b == most),
                _ => false,
            }
        };
        let all_are_kept = self.layout.meanings.iter().enumerate().filter(|(_, it)| is_memory(it)).all(is_kept_right);
        all_are_kept.then_some((end, amount))
    }

    fn new_value(&self, change: &Assignment) -> Expr {
        let old = &self.variables[change.variable];
        match change.operation {
            Operation::Set => change.value.clone(),
            Operation::Add => gathered(&plus(old, &change.value)),
            Operation::Subtract => difference(old, &change.value),
        }
    }

    /// The end that `change` moves, and by how much. Whether that is at least 1 is left to the rules of the heap.
    fn cut(&self, change: &Assignment) -> Option<(End, Expr)> {
        let old = &self.variables[change.variable];
        match self.layout.meanings[change.variable] {
            Meaning::Start => Some((End::Left, difference(&self.new_value(change), old))),
            Meaning::GoneFromRight => Some((End::Right, difference(&self.new_value(change), old))),
            Meaning::Stop | Meaning::LastCoin => Some((End::Right, difference(old, &self.new_value(change)))),
            Meaning::Rest if change.operation == Operation::Set => match self.slice(&change.value)? {
                (from, to) if *to == N => Some((End::Left, from.clone())),
                (from, _) if *from != Expr::number(0) => None,
                (_, to) if to.uses(Var::Heap) => Some((End::Right, difference(&N, to))),
                (from, from_the_back) => Some((End::Right, difference(from, from_the_back))),
            },
            _ => None,
        }
    }

    /// The ends of a slice of the row.
    fn slice<'e>(&'e self, expr: &'e Expr) -> Option<(&'e Expr, &'e Expr)> {
        let Expr::Call(Function::Slice, arguments) = expr else { return None };
        (arguments[0] == self.row).then(|| (&arguments[1], arguments.get(2).unwrap_or(&self.len)))
    }

    fn index<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let Expr::Call(Function::Item, arguments) = expr else { return None };
        (arguments[0] == self.row).then(|| &arguments[1])
    }

    fn is_sum_taken(&self, gain: &Expr, end: End, amount: &Expr) -> bool {
        let first = minus(&self.stop, if end == End::Left { &N } else { amount });
        let stop = plus(&first, amount);
        let Expr::Call(Function::Sum, summed) = gain else { return self.adds_each_coin(gain, &first, amount) };
        if let Expr::Comprehension(item, clauses) = &summed[0]
            && let [Clause::For(name, Domain::Range(from, to))] = &clauses[..]
        {
            let is_each = self.index(item) == Some(&Expr::Name(name.clone()));
            return is_each && are_equal(from, &first) && are_equal(&by(Op::Add, to, 1), &stop);
        }
        let counts_from_the_back =
            |from: &Expr| are_equal(&plus(from, amount), &Expr::number(0)) && are_equal(&plus(&self.len, from), &first);
        self.slice(&summed[0])
            .is_some_and(|(from, to)| (are_equal(from, &first) || counts_from_the_back(from)) && are_equal(to, &stop))
    }

    /// Whether `gain` reads like `a[i] + a[i+1]`.
    fn adds_each_coin(&self, gain: &Expr, first: &Expr, amount: &Expr) -> bool {
        let count = gain.parts().filter_map(|part| self.index(part)).count() as u64;
        let coin = |offset| Expr::Call(Function::Item, vec![self.row.clone(), by(Op::Add, first, offset)]);
        let sum = (0..count).map(coin).reduce(|sum, coin| Expr::binary(Op::Add, sum, coin));
        *amount == Expr::number(count) && sum.is_some_and(|sum| are_equal(gain, &sum))
    }

    /// Whether `clause` makes sure that `amount` coins are there.
    fn guards(&self, clause: &Clause, amount: &Expr) -> bool {
        match clause {
            Clause::If(condition) => self.slack(condition).is_some_and(|slack| is_at_most(&slack, &minus(&N, amount))),
            Clause::For(name, _) if Expr::Name(name.clone()) != *amount => false,
            Clause::For(_, Domain::Range(_, last)) => is_within_the_row(last),
            Clause::For(_, domain) => *domain == Domain::Items(call(Function::Divisors, &N)),
        }
    }

    /// Whether `clause` says no more than that `amount` coins are there.
    fn holds_on_a_heap(&self, clause: &Clause, amount: &Expr) -> bool {
        let Clause::If(condition) = clause else { return false };
        let follows = |slack: Expr| is_at_most(&minus(&N, amount), &slack) || is_at_most(&by(Op::Sub, &N, 1), &slack);
        condition.constant().is_some() || self.slack(condition).is_some_and(follows)
    }

    /// A number that is at least 0 exactly where `condition` holds.
    fn slack(&self, condition: &Expr) -> Option<Expr> {
        let has_coins = by(Op::Sub, &N, 1);
        let is_empty = Expr::Call(Function::Same, vec![self.row.clone(), Expr::List(Vec::new())]);
        match condition {
            Expr::Binary(Op::AtMost, low, high) | Expr::Binary(Op::AtLeast, high, low) => Some(minus(high, low)),
            Expr::Binary(Op::Less, low, high) | Expr::Binary(Op::Greater, high, low) => {
                Some(by(Op::Sub, &minus(high, low), 1))
            }
            Expr::Binary(Op::Unequal, a, b) if difference(a, b) == N || difference(b, a) == N => Some(has_coins),
            Expr::Not(inner) if **inner == is_empty && self.len == N => Some(has_coins),
            _ => (*condition == N).then_some(has_coins),
        }
    }
}

fn is_within_the_row(amount: &Expr) -> bool {
    match amount {
        Expr::Binary(Op::Min, a, b) => is_within_the_row(a) || is_within_the_row(b),
        Expr::Binary(Op::Div, whole, parts) => {
            is_within_the_row(whole) && parts.constant().is_some_and(|parts| *parts > 0.into())
        }
        _ => is_at_most(amount, &N),
    }
}

/// Adds `clause`, as one `if` for each side of an `&&`.
fn split_conditions(clause: Clause, clauses: &mut Vec<Clause>) {
    match clause {
        Clause::If(Expr::Binary(Op::And, left, right)) => {
            split_conditions(Clause::If(*left), clauses);
            split_conditions(Clause::If(*right), clauses);
        }
        clause => clauses.push(clause),
    }
}
