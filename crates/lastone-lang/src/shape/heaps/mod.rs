//! Finds the one-line rules that a program really is, so that it reaches their theorems and kernels.
//!
//! Only moves that are sure to take something are recognised, since one-line rules have no others. Each step reads the
//! form of the program, and gives up on whatever it cannot account for: nothing is guessed from sample positions.

mod algebra;
mod codes;
mod coupled;
mod layout;
mod outline;
mod takes;
mod vectors;

use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
pub use layout::Layout;

use self::algebra::{inequality, operands};
use self::layout::{Stage, variable_of};
use self::outline::{Change, all_indices, ends, unroll};
use crate::expr::build::call;
use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Var};
use crate::program::{MoveRule, Program, Verdict};
use crate::rules::amounts::Term;
use crate::rules::{Coupling, Moves, Rules};

/// How many values of constant `for`s are written out, in a program with one variable for its heaps.
const MOST_UNROLLED: usize = 1 << 16;
/// The same with several, where each value may become a vector.
const MOST_UNROLLED_VECTORS: usize = 1 << 8;

/// A move on one heap, with the clauses that lead to it.
struct LoneMove {
    change: Change,
    clauses: Vec<Clause>,
}

struct Reader<'a> {
    program: &'a Program,
    layout: &'a Layout,
    /// Those of two heaps that end the game when they are empty.
    ending_heaps: Vec<&'a Name>,
}

impl Program {
    /// The one-line rules with the same moves, if they can be seen. The program has no `given` without a value.
    pub(super) fn as_heap_rules(&self, meter: &mut Meter) -> Result<Option<(Rules, Layout)>> {
        if self.has_gain() || (self.is_heap && self.variables.len() > 1) {
            return Ok(None);
        }
        let Some(layout) = Layout::of(self) else { return Ok(None) };
        let Some(ending_heaps) = self.ending_heaps(&layout.heaps) else { return Ok(None) };
        let reader = Reader { program: self, layout: &layout, ending_heaps };
        let Some(main) = reader.moves_at(Stage::FirstPlayer, meter)? else { return Ok(None) };
        let mut rules = Rules { main, misere: self.misere, ..Rules::default() };
        for (stage, is_needed, clause) in [
            (Stage::Opening, layout.has_memories() && layout.starts_from_heaps(), &mut rules.opening),
            (Stage::SecondPlayer, layout.has_sides, &mut rules.second),
        ] {
            if is_needed {
                let Some(moves) = reader.moves_at(stage, meter)? else { return Ok(None) };
                *clause = (moves != rules.main).then_some(moves);
            }
        }
        Ok(Some((rules, layout)))
    }

    /// `None` unless each ending says that who cannot move has lost, or in misère play won, once some heaps are empty.
    /// They are all the heaps, or else the one that is returned.
    fn ending_heaps<'a>(&self, heaps: &'a [Name]) -> Option<Vec<&'a Name>> {
        let mut lone = Vec::new();
        for ending in &self.endings {
            (ending.verdict == Verdict::of_win(self.misere)).then_some(())?;
            for case in operands(Op::Or, &ending.condition) {
                let totals: Vec<&Expr> =
                    operands(Op::And, case).into_iter().map(said_to_be_zero).collect::<Option<_>>()?;
                let sizes = totals.into_iter().flat_map(|total| operands(Op::Add, total));
                let empty = sizes.map(|size| heaps.iter().find(|heap| total_of(heap) == *size));
                match empty.unique().collect::<Option<Vec<_>>>()?[..] {
                    ref all if all.len() == heaps.len() => {}
                    [one] => lone.push(one),
                    _ => return None,
                }
            }
        }
        Some(lone)
    }
}

fn total_of(heaps: &Name) -> Expr {
    let name = Expr::Name(heaps.clone());
    if heaps.is_list() { call(Function::Sum, &name) } else { name }
}

/// The number, never negative, of which `condition` says that it is 0.
fn said_to_be_zero(condition: &Expr) -> Option<&Expr> {
    match condition {
        Expr::Not(value) => Some(value),
        Expr::Binary(Op::Equal, value, zero) | Expr::Binary(Op::Equal, zero, value) if **zero == Expr::number(0) => {
            Some(value)
        }
        _ => inequality(condition).filter(|(_, high, gap)| **high == Expr::number((*gap).into())).map(|(low, ..)| low),
    }
}

impl Reader<'_> {
    fn moves_at(&self, stage: Stage, meter: &mut Meter) -> Result<Option<Moves>> {
        let (program, heaps) = (self.program, &self.layout.heaps[..]);
        let Some(written) = self.layout.rules_at(stage, program, meter)? else { return Ok(None) };
        let coupling = match heaps {
            [list] if list.is_list() => coupled::on_a_list(&written, list, program),
            [_, _] if coupled::is_euclid(&written, heaps, &self.ending_heaps, program) => Some(Coupling::Euclid),
            _ => None,
        };
        if coupling.is_some() || !self.ending_heaps.is_empty() {
            return Ok(coupling.map(|coupling| Moves { coupling: Some(coupling), ..Moves::default() }));
        }
        let mut room = if heaps.len() == 1 { MOST_UNROLLED } else { MOST_UNROLLED_VECTORS };
        let mut rules = Vec::new();
        for rule in written {
            unroll(rule, program, &mut room, &mut rules, meter)?;
        }
        // Beside turns, plain takes have the faster methods.
        let prefers_a_code = !self.layout.has_memories() && !self.layout.has_sides;
        match self.alike_on_each_heap(&rules, prefers_a_code, meter)? {
            None if heaps.len() > 1 => self.with_vectors(rules, meter),
            moves => Ok(moves),
        }
    }

    /// Vectors alone, or else vectors beside the moves that change one heap.
    fn with_vectors(&self, rules: Vec<MoveRule>, meter: &mut Meter) -> Result<Option<Moves>> {
        let heaps = &self.layout.heaps;
        if let Some(coupling) = vectors::coupling(&rules, heaps, self.program, meter)? {
            return Ok(Some(Moves { coupling: Some(coupling), ..Moves::default() }));
        }
        let (lone, others): (Vec<_>, Vec<_>) = rules.into_iter().partition(|rule| rule.assignments.len() == 1);
        let Some(coupling) = vectors::coupling(&others, heaps, self.program, meter)? else { return Ok(None) };
        Ok(self.alike_on_each_heap(&lone, false, meter)?.map(|moves| Moves { coupling: Some(coupling), ..moves }))
    }

    /// The moves on one heap, if every heap has those and there are no others.
    fn alike_on_each_heap(&self, rules: &[MoveRule], prefers_a_code: bool, meter: &mut Meter) -> Result<Option<Moves>> {
        let mut all = Vec::new();
        for heap in &self.layout.heaps {
            let own = rules.iter().filter(|rule| rule.assignments[0].variable == variable_of(heap));
            let Some(own) = own.map(|rule| self.lone_move(rule, heap)).collect::<Option<Vec<_>>>() else {
                return Ok(None);
            };
            all.push(on_one_heap(own, prefers_a_code, meter)?);
        }
        Ok(all.into_iter().all_equal_value().ok().flatten())
    }

    /// In a list or a bag, a move must run through all the heaps. That `for` is left out.
    fn lone_move(&self, rule: &MoveRule, heaps: &Name) -> Option<LoneMove> {
        let change = Change::lone(&rule.assignments, self.program)?;
        let mut clauses = rule.clauses.clone();
        if heaps.is_list() {
            let list = Expr::Name(heaps.clone());
            let runs_through = |clause: &Clause| match (clause, &rule.assignments[0].index) {
                (Clause::For(name, domain), Some(Expr::Name(index))) => {
                    name == index && ends(domain) == Some(all_indices(&list))
                }
                (Clause::For(name, Domain::Items(items)), None) => {
                    change.heap == Expr::Name(name.clone())
                        && (*items == list || *items == call(Function::Distinct, &list))
                }
                _ => false,
            };
            clauses.remove(rule.clauses.iter().position(runs_through)?);
        }
        Some(LoneMove { change, clauses })
    }
}

fn on_one_heap(moves: Vec<LoneMove>, prefers_a_code: bool, meter: &mut Meter) -> Result<Option<Moves>> {
    let (splits, takes): (Vec<_>, Vec<_>) = moves.iter().partition(|own| own.change.left.is_list());
    let split = codes::moves(&splits, meter)?.filter(is_at_most_a_split);
    let amounts = if split.is_some() { takes::amounts(&takes, meter)? } else { None };
    let plain = split.zip(amounts).map(|(split, amounts)| Moves { amounts, ..split });
    // Constants under a condition on the heap, as in `n -= 2 if n > 2`, may be digits.
    let may_be_digits = |Moves { amounts, .. }: &Moves| {
        prefers_a_code && amounts.uses(Var::Heap) && amounts.terms.iter().all(Term::lists_only_constants)
    };
    if plain.as_ref().is_none_or(may_be_digits) {
        return Ok(codes::moves(&moves.iter().collect_vec(), meter)?.or(plain));
    }
    Ok(plain)
}

/// Whether they are no moves, or only break a heap in two. No other code can stand beside amounts.
fn is_at_most_a_split(Moves { amounts, code, .. }: &Moves) -> bool {
    amounts.is_empty() && code.leading().len() <= 1 && code.repeating().is_empty() && code.most_parts() <= 2
}
