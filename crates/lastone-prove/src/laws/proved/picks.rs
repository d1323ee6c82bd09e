//! Each move takes any one item, for a gain that depends on the item and the player alone.
//!
//! Pay the second player for every item beforehand. An item that the first player takes then moves the lead by both
//! gains, and one that the second takes by nothing. The number of each player's turns is fixed, so both do best to take
//! the item with the largest sum.

use std::cmp::Reverse;

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::build::plus;
use lastone_lang::expr::exact::{Context, Local};
use lastone_lang::expr::{Clause, Datum, Domain, Expr, Name, Role, Scope, Sort};
use lastone_lang::program::{MoveRule, Operation, Program, Verdict};

use crate::laws::moves::without_distinct;
use crate::laws::{Recipe, Ruling};

pub struct Picks {
    program: Program,
    item: Name,
    /// The statement of each player, and its gain.
    turns: [(usize, Expr); 2],
}

/// The item of `pool -= [item] for item in pool`, if `rule` is that and no condition reads more than the player.
fn item_of<'a>(rule: &'a MoveRule, pool: &Name) -> Option<&'a Name> {
    let is_of_the_player =
        |clause: &&Clause| matches!(clause, Clause::If(it) if it.depends_only_on(&|name| name.role == Role::Player));
    let Ok(Clause::For(item, Domain::Items(list))) =
        rule.clauses.iter().filter(|it| !is_of_the_player(it)).exactly_one()
    else {
        return None;
    };
    let taken = Expr::List(vec![Expr::Name(item.clone())]);
    let takes = matches!(&rule.assignments[..], [to] if to.operation == Operation::Subtract && to.value == taken);
    let reads_the_pool = rule.gain.as_ref().is_some_and(|gain| gain.names(&|name| name == pool));
    (takes && !reads_the_pool && *without_distinct(list) == Expr::Name(pool.clone())).then_some(item)
}

impl Picks {
    pub(super) fn of(program: &Program, meter: &mut Meter) -> Result<Option<Self>> {
        let pool = &program.variables[0].name;
        let items: Option<Vec<&Name>> = program.moves.iter().map(|rule| item_of(rule, pool)).collect();
        let Some(items) = items.filter(|_| !program.misere) else { return Ok(None) };
        let item = items[0].clone();
        let mut turns = Vec::new();
        for player in [1, 2] {
            let mut own = Vec::new();
            for (index, rule) in program.moves.iter().enumerate() {
                let meaning = |part: &Expr| match part {
                    Expr::Name(name) if name.role == Role::Player => Some(Expr::number(player)),
                    Expr::Name(name) if name == items[index] => Some(Expr::Name(item.clone())),
                    _ => None,
                };
                let gain = rule.gain.clone().unwrap_or(Expr::number(0));
                let mut is_own = true;
                for clause in &rule.clauses {
                    let Clause::If(test) = clause else { continue };
                    let Some(holds) = test.substituted(&meaning, meter)?.constant().cloned() else { return Ok(None) };
                    is_own &= !holds.is_zero();
                }
                // A `for` inside the gain may have the name that the item is given.
                if *items[index] != item && gain.names(&|name| *name == item) {
                    return Ok(None);
                } else if is_own {
                    own.push((index, gain.substituted(&meaning, meter)?));
                }
            }
            let Ok(only) = own.into_iter().exactly_one() else { return Ok(None) };
            turns.push(only);
        }
        Ok(turns.try_into().ok().map(|turns| Self { program: program.clone(), item, turns }))
    }

    pub fn decide(&self, scope: &Scope, wants_move: bool, meter: &mut Meter) -> Result<Ruling> {
        let pool = scope.state[0].items();
        let mover = usize::from(scope.is_second_player);
        let mut lease = meter.budget().lease();
        lease.grow(size_of::<(IBig, usize)>() as u64 * pool.len() as u64)?;
        let (mut keys, mut lead) = (Vec::with_capacity(pool.len()), IBig::ZERO);
        for (index, item) in pool.iter().enumerate() {
            meter.spend(96)?;
            let local = Local { name: &self.item, value: Datum::Number(item.clone()), outer: None };
            let context = Context { scope, locals: Some(&local) };
            let (own, other) =
                (context.number(&self.turns[mover].1, meter)?, context.number(&self.turns[1 - mover].1, meter)?);
            lead -= &other;
            keys.push((Reverse(own + other), index));
        }
        keys.sort_unstable();
        lead += keys.iter().step_by(2).map(|(Reverse(key), _)| key).sum::<IBig>();
        let mut play = None;
        if let Some((_, best)) = keys.first().filter(|_| wants_move) {
            let rule = self.turns[mover].0;
            let name = item_of(&self.program.moves[rule], &self.program.variables[0].name).expect("it picks an item");
            let local = Local { name, value: Datum::Number(pool[*best].clone()), outer: None };
            play = self.program.play(rule, Context { scope, locals: Some(&local) }, meter)?;
        }
        Ok(Ruling { verdict: Verdict::of_lead(&lead), lead: Some(lead), play })
    }

    pub fn sentence(&self) -> String {
        let [(_, first), (_, second)] = &self.turns;
        let (item, pool) = (&self.item.text, &self.program.variables[0].name.text);
        match first {
            Expr::Name(name) if first == second && name.sort == Sort::Number && *name == self.item => {
                format!(
                    "Each player takes the largest number that is left in {pool}. So sort, and deal them out in turn."
                )
            }
            _ => format!(
                "Taking an item also keeps it from the opponent, so each player takes the {item} with the largest `{}`. \
                 Sort by that, and deal the items out in turn.",
                if first == second { first.clone() } else { plus(first, second) }
            ),
        }
    }

    pub fn recipe(&self) -> Recipe {
        let gains = self.turns.clone().map(|(_, gain)| gain);
        Recipe::Picks { pool: self.program.variables[0].name.clone(), item: self.item.clone(), gains }
    }
}
