//! Models of the programs that one-line rules mean.

use itertools::Itertools;
use lastone_base::error::{Error, Result};
use lastone_base::natural::clamped;
use lastone_lang::expr::build::replaced;
use lastone_lang::expr::{Clause, Domain, Expr, Name, Role, Sort};
use lastone_lang::lower::{Lowering, add_variable, change, mapped};
use lastone_lang::plan::{Axis, Known, Plan, new_number, top_of};
use lastone_lang::program::{MoveRule, Operation, Program, Variable};

use super::Model;

impl Model {
    /// Of a program on heaps that one-line rules were written out as.
    pub(crate) fn of_rules(program: Program) -> Self {
        let takes_heaps = program.givens.is_empty();
        Self { program, always_ends: true, is_of_rules: true, takes_heaps, ..Self::default() }
    }

    pub(crate) fn of_coins(program: Program) -> Self {
        Self { program, always_ends: true, ..Self::default() }
    }

    /// As [`Lowering::one_heap`], with the table that the rules show.
    pub(crate) fn of_one_heap(lowering: Lowering, by_values: bool, opening_stands_apart: bool) -> Result<Self> {
        let Lowering { rules, largest, .. } = lowering;
        let (program, opening) = lowering.one_heap(by_values, opening_stands_apart)?;
        let mut bounds = rules.all_moves().map(|moves| {
            let by_code =
                moves.code.repeating().is_empty().then(|| moves.code.leading().len().saturating_sub(1) as u64);
            Some(clamped(&moves.amounts.bound()?).max(by_code?))
        });
        let bound = bounds.fold_options(0, u64::max).map(|bound| bound.min(largest.unwrap_or(u64::MAX)));
        let top = Expr::Name(top_of(&program.variables[0].name));
        let axis = |variable: usize| match bound.filter(|_| variable > 0) {
            Some(bound) => Axis { variable, low: Expr::number(1), high: Expr::number(bound), rises: false },
            None => Axis { variable, low: Expr::number(variable.min(1) as u64), high: top.clone(), rises: false },
        };
        let axes = (0..program.variables.len()).map(axis).collect();
        Ok(Model {
            opening,
            axes: Some(axes),
            reach: bound.filter(|bound| !rules.splits() && *bound < 1_000_000_000),
            is_of_one_heap: true,
            is_tame_misere: by_values && rules.misere,
            ..Self::of_rules(program)
        })
    }
}

/// The variable that says whether a player must pass, or the game is over.
pub(super) const PHASE: &str = "phase__";

/// `program` with players who take turns. Its `signed` variables have the role of a loop's, of which nothing is assumed.
pub(super) fn in_turns(program: &Program) -> Result<Program> {
    let declared = program.variables.len();
    let mut program = program.clone().alternating();
    let mut renamed = Vec::new();
    for (index, variable) in program.variables.iter_mut().enumerate() {
        let old = variable.name.clone();
        if index >= declared {
            variable.name.text = PHASE.into();
        } else if variable.is_signed {
            variable.name.role = Role::Local;
        }
        renamed.push((Expr::Name(old), Expr::Name(variable.name.clone())));
    }
    let new_name = |part: &Expr| renamed.iter().find(|(old, _)| old == part).map(|(_, new)| new.clone());
    program.map(&mut |expr| replaced(expr, &new_name))
}

/// A `heap` program in misère play, where heaps do not add, as a program on the bag of all heaps.
pub(super) fn as_bag(of_heap: &Program) -> Result<Model> {
    let [Variable { name, start: None, .. }] = &of_heap.variables[..] else {
        return Err(Error::unsupported("in misère play, code is written only for heaps that are one number"));
    };
    let mut program = Program { is_heap: false, variables: Vec::new(), moves: Vec::new(), ..of_heap.clone() };
    let heaps = add_variable(&mut program, &name.text, Sort::Bag, None);
    let one = Name::new(&format!("{}__each", name.text), Role::Local, Sort::Number);
    for rule in &of_heap.moves {
        let left = of_heap
            .split_of(rule)
            .cloned()
            .unwrap_or_else(|| Expr::List(new_number(of_heap, rule, 0).into_iter().collect()));
        let assignments = vec![
            change(0, Operation::Subtract, Expr::List(vec![Expr::Name(name.clone())])),
            change(0, Operation::Add, left),
        ];
        let each = |part: &Expr| matches!(part, Expr::Name(own) if own == name).then(|| Expr::Name(one.clone()));
        let mut rule = mapped(MoveRule { assignments, ..rule.clone() }, &mut |expr| replaced(expr, &each))?;
        rule.clauses.insert(0, Clause::For(one.clone(), Domain::Items(heaps.clone())));
        program.moves.push(rule);
    }
    let always_ends = Plan::of(of_heap, Known::default()).never_repeats();
    Ok(Model { program, always_ends, ..Model::default() })
}
