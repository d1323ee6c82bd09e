//! Puts one-line rules as a program: on one heap, on a few, on any number, or on a row of coins.

mod list;
mod takes;

use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, Result};

use self::takes::{HEAP, Take, test};
use crate::expr::build::{call, minus, plus, replaced};
use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Sort, Var};
use crate::program::{Assignment, MoveRule, Operation, Program, Variable};
use crate::rules::coins::End;
use crate::rules::{Coupling, Moves, Rules, Turn};

pub struct Lowering<'a> {
    pub rules: &'a Rules,
    pub givens: Vec<Name>,
    /// No heap is larger. Without a limit, the program has the moves of the rules from heaps of any size.
    pub largest: Option<u64>,
    /// The smaller parts of a split need be no larger.
    pub largest_part: Option<u64>,
    pub meter: Meter<'a>,
}

/// A rule in the variables of one-line rules, what its `n` stands for, and how much it takes.
struct RawRule {
    rule: MoveRule,
    heap: Expr,
    amount: Expr,
}

pub fn change(variable: usize, operation: Operation, value: Expr) -> Assignment {
    Assignment { variable, index: None, operation, value }
}

pub fn add_variable(program: &mut Program, text: &str, sort: Sort, start: Option<Expr>) -> Expr {
    let name = Name::new(text, Role::State(program.variables.len()), sort);
    program.variables.push(Variable { name: name.clone(), start, is_signed: false });
    Expr::Name(name)
}

fn raw(clauses: Vec<Clause>, assignments: Vec<Assignment>, heap: &Expr, amount: &Expr) -> RawRule {
    RawRule {
        rule: MoveRule { assignments, gain: None, again: false, clauses },
        heap: heap.clone(),
        amount: amount.clone(),
    }
}

/// `rule`, with each whole expression passed through `change`.
pub fn mapped(rule: MoveRule, change: &mut dyn FnMut(&Expr) -> Result<Expr>) -> Result<MoveRule> {
    Ok(Program { moves: vec![rule], ..Program::default() }.map(change)?.moves.remove(0))
}

/// One-line `rules` as a program, which is exact for heaps of any size.
pub(crate) fn whole_program(rules: &Rules, budget: &Budget) -> Result<Program> {
    Lowering { rules, givens: rules.givens.clone(), largest: None, largest_part: None, meter: budget.meter() }.whole()
}

impl Lowering<'_> {
    /// The program that the rules mean, on as many heaps as they allow.
    pub fn whole(self) -> Result<Program> {
        let rules = self.rules;
        let program = match rules.heap_count() {
            Some(count) if !rules.splits() => self.few_heaps(count, false)?,
            _ if rules.heaps_add() && !rules.is_coupled() => self.one_heap(true, false)?.0,
            _ if rules.splits() => self.all_heaps(false)?,
            _ => self.listed_heaps()?,
        };
        let givens = (0..program.givens.len()).map(Role::Given);
        let declared = givens.chain((0..program.variables.len()).map(Role::State)).collect();
        Ok(Program { declared, misere: rules.misere, ..program })
    }

    fn program(&self) -> Program {
        Program { givens: self.givens.clone(), misere: self.rules.misere, ..Program::default() }
    }

    /// Adds what the rules remember to the state, and the moves of every turn. Returns those of the opening, if they are
    /// to `stand_apart`.
    fn add_turns(
        &mut self,
        program: &mut Program,
        stand_apart: bool,
        rules_of: &mut dyn FnMut(&mut Self, &Moves) -> Result<Vec<RawRule>>,
    ) -> Result<Option<Vec<MoveRule>>> {
        let (rules, zero, one) = (self.rules, Expr::number(0), Expr::number(1));
        let mut remembered = Vec::new();
        for var in [Var::Last, Var::Most].into_iter().filter(|var| rules.uses(*var)) {
            remembered.push((
                var,
                program.variables.len(),
                add_variable(program, var.name(), Sort::Number, Some(zero.clone())),
            ));
        }
        let is_first = (rules.opening.is_some() && !stand_apart).then(|| {
            (program.variables.len(), add_variable(program, &self.fresh("opening"), Sort::Number, Some(one.clone())))
        });
        let player = Expr::Name(Name::new("player", Role::Player, Sort::Number));
        let mut turn = |moves: &Moves, is_opening: bool, side: Option<u64>| -> Result<Vec<MoveRule>> {
            let finish = |RawRule { mut rule, heap, amount }| {
                for (var, index, old) in &remembered {
                    let is_largest = *var == Var::Most && !is_opening;
                    let new =
                        if is_largest { Expr::binary(Op::Max, old.clone(), amount.clone()) } else { amount.clone() };
                    rule.assignments.push(change(*index, Operation::Set, new));
                }
                rule.assignments.extend(
                    is_first
                        .iter()
                        .filter(|_| is_opening)
                        .map(|(index, _)| change(*index, Operation::Set, zero.clone())),
                );
                let is_due = is_first.iter().map(|(_, flag)| test(Op::Equal, flag, &Expr::number(is_opening.into())));
                rule.clauses.splice(..0, is_due.chain(side.map(|side| test(Op::Equal, &player, &Expr::number(side)))));
                let meaning = |part: &Expr| match part {
                    Expr::Var(Var::Heap) => Some(heap.clone()),
                    Expr::Var(var) => remembered.iter().find(|(own, ..)| own == var).map(|(.., value)| value.clone()),
                    _ => None,
                };
                mapped(rule, &mut |expr| replaced(expr, &meaning))
            };
            rules_of(self, moves)?.into_iter().map(finish).collect()
        };
        program.moves = turn(&rules.main, false, rules.second.as_ref().map(|_| 1))?;
        if let Some(second) = &rules.second {
            program.moves.extend(turn(second, false, Some(2))?);
        }
        let has_opening = rules.opening.is_some() || stand_apart && !remembered.is_empty();
        let opening = has_opening.then(|| turn(rules.moves(&Turn::opening()), true, None)).transpose()?;
        if stand_apart {
            return Ok(opening);
        }
        program.moves.extend(opening.into_iter().flatten());
        Ok(None)
    }

    /// One heap `n`. With `by_values` it has Grundy values, and then there may be many.
    ///
    /// If the opening stands apart, its moves are returned beside the program.
    pub fn one_heap(mut self, by_values: bool, opening_stands_apart: bool) -> Result<(Program, Option<Vec<MoveRule>>)> {
        let mut program = Program { is_heap: by_values, misere: self.rules.misere && !by_values, ..self.program() };
        let heap = add_variable(&mut program, "n", Sort::Number, None);
        let rule = |Take { clauses, amount, parts }| {
            let taking = parts.map_or(change(0, Operation::Subtract, amount.clone()), |parts| {
                change(0, Operation::Set, Expr::List(parts))
            });
            raw(clauses, vec![taking], &heap, &amount)
        };
        let opening = self.add_turns(&mut program, opening_stands_apart, &mut |own, moves| {
            Ok(own.takes(moves)?.into_iter().map(rule).collect())
        })?;
        Ok((program, opening))
    }

    /// Any number of heaps that do not add, as a bag or, where their order counts, as a list. With `is_lone` it starts as `n`.
    pub fn all_heaps(mut self, is_lone: bool) -> Result<Program> {
        let mut program = self.program();
        let lone = is_lone.then(|| add_variable(&mut program, "n", Sort::Number, None));
        let (is_ordered, index) = (self.rules.is_coupled(), program.variables.len());
        let start = lone.iter().map(|heap| Expr::List(vec![heap.clone()])).next();
        let heaps =
            add_variable(&mut program, &self.fresh("heaps"), if is_ordered { Sort::List } else { Sort::Bag }, start);
        self.add_turns(&mut program, false, &mut |own, moves| own.on_any_heap(moves, index, &heaps))?;
        Ok(program)
    }

    fn on_any_heap(&mut self, moves: &Moves, variable: usize, heaps: &Expr) -> Result<Vec<RawRule>> {
        if self.rules.is_coupled() {
            return match moves.coupling {
                Some(Coupling::Staircase) => Ok(vec![self.step_down(variable, heaps)]),
                _ => Err(Error::unsupported(
                    "for these moves on several heaps, lastone writes only the winner and the move of its theorem",
                )),
            };
        }
        let (each, heap) = self.each("size", Domain::Items(heaps.clone()));
        let rules = |Take { clauses, amount, parts }| {
            let ways = match parts {
                Some(parts) => vec![(None, parts)],
                None => vec![(Some(Op::Less), vec![minus(&HEAP, &amount)]), (Some(Op::Equal), vec![])],
            };
            let rule = |(op, parts): (Option<Op>, Vec<Expr>)| {
                let clauses =
                    [each.clone()].into_iter().chain(clauses.clone()).chain(op.map(|op| test(op, &amount, &HEAP)));
                let added = (!parts.is_empty()).then(|| change(variable, Operation::Add, Expr::List(parts)));
                let changes = [change(variable, Operation::Subtract, Expr::List(vec![HEAP]))].into_iter().chain(added);
                raw(clauses.collect(), changes.collect(), &heap, &amount)
            };
            ways.into_iter().map(rule).collect_vec()
        };
        Ok(self.takes(moves)?.into_iter().flat_map(rules).collect())
    }

    /// The heaps `a`, `b` and so on, of rules that fix their `count`.
    pub fn few_heaps(mut self, count: usize, by_values: bool) -> Result<Program> {
        let mut program = Program { is_heap: by_values, ..self.program() };
        let name = |index: usize| {
            if count <= 8 { char::from(b'a' + index as u8).to_string() } else { format!("heap{}", index + 1) }
        };
        let heaps = (0..count)
            .map(|index| add_variable(&mut program, &self.fresh(&name(index)), Sort::Number, None))
            .collect_vec();
        self.add_turns(&mut program, false, &mut |own, moves| own.on_few_heaps(moves, &heaps))?;
        Ok(program)
    }

    fn on_few_heaps(&mut self, moves: &Moves, heaps: &[Expr]) -> Result<Vec<RawRule>> {
        if matches!(moves.coupling, Some(Coupling::Moore(_) | Coupling::Staircase)) {
            return Err(Error::unsupported(
                "lastone writes no program for `moore` or `staircase` beside vectors or `euclid`",
            ));
        }
        let (one, mut rules) = (Expr::number(1), Vec::new());
        let sum = |values: &[Expr]| values.iter().cloned().reduce(|a, b| plus(&a, &b)).unwrap_or(HEAP);
        for ((index, heap), take) in heaps.iter().enumerate().cartesian_product(self.takes(moves)?) {
            rules.push(raw(
                take.clauses,
                vec![change(index, Operation::Subtract, take.amount.clone())],
                heap,
                &take.amount,
            ));
        }
        for (index, other) in [(0, 1), (1, 0)].into_iter().filter(|_| moves.coupling == Some(Coupling::Euclid)) {
            let (each, k) = self.each(
                "k",
                Domain::Range(one.clone(), Expr::binary(Op::Div, heaps[index].clone(), heaps[other].clone())),
            );
            let amount = Expr::binary(Op::Mul, k, heaps[other].clone());
            let clauses = vec![test(Op::AtLeast, &heaps[other], &one), each];
            rules.push(raw(clauses, vec![change(index, Operation::Subtract, amount.clone())], &HEAP, &amount));
        }
        for vector in moves.vectors() {
            let (each, k) = self.each("k", Domain::Range(one.clone(), sum(heaps)));
            let with_k = |expr: &Expr| replaced(expr, &|part| (*part == Expr::Var(Var::Amount)).then(|| k.clone()));
            let parts: Vec<Expr> = vector.parts.iter().map(with_k).try_collect()?;
            let mut clauses = vec![if vector.uses(Var::Amount) { each } else { test(Op::AtLeast, &sum(heaps), &one) }];
            clauses.extend(vector.condition.as_ref().map(with_k).transpose()?.map(Clause::If));
            let changes = parts.iter().enumerate().filter(|(_, part)| **part != Expr::number(0));
            let changes = changes.map(|(index, part)| change(index, Operation::Subtract, part.clone())).collect();
            rules.push(raw(clauses, changes, &HEAP, &sum(&parts)));
        }
        Ok(rules)
    }

    /// A row of `coins`, of which those from `i` to before `j` are left.
    pub fn coins(mut self, end: End) -> Result<Program> {
        let mut program = self.program();
        let coins = Name::new(&self.fresh("coins"), Role::Given(program.givens.len()), Sort::List);
        program.givens.push(coins.clone());
        let (coins, zero) = (Expr::Name(coins), Expr::number(0));
        let size = call(Function::Len, &coins);
        let i = if end == End::Right {
            zero
        } else {
            add_variable(&mut program, &self.fresh("left"), Sort::Number, Some(zero))
        };
        let j = if end == End::Left {
            size
        } else {
            add_variable(&mut program, &self.fresh("right"), Sort::Number, Some(size))
        };
        let (heap, last) = (minus(&j, &i), program.variables.len() - 1);
        let rule = |(Take { mut clauses, amount, .. }, from): (Take, End)| {
            match &mut clauses[..] {
                [.., Clause::For(k, Domain::Range(_, last))] if Expr::Name(k.clone()) == amount && *last != HEAP => {
                    *last = Expr::binary(Op::Min, last.clone(), HEAP);
                }
                _ => clauses.push(test(Op::AtMost, &amount, &HEAP)),
            }
            let (taking, first, past) = match from {
                End::Left => (change(0, Operation::Add, amount.clone()), i.clone(), plus(&i, &amount)),
                _ => (change(last, Operation::Subtract, amount.clone()), minus(&j, &amount), j.clone()),
            };
            let mut rule = raw(clauses, vec![taking], &heap, &amount);
            rule.rule.gain = Some(match amount == Expr::number(1) {
                true => Expr::Call(Function::Item, vec![coins.clone(), first]),
                false => call(Function::Sum, &Expr::Call(Function::Slice, vec![coins.clone(), first, past])),
            });
            rule
        };
        let ends = [End::Left, End::Right].into_iter().filter(|own| end == *own || end == End::Either);
        self.add_turns(&mut program, false, &mut |own, moves| {
            Ok(own.takes(moves)?.into_iter().cartesian_product(ends.clone()).map(rule).collect())
        })?;
        Ok(program)
    }
}
