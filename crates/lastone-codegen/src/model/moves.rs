//! Writes the loops over the moves of a position.

use itertools::Itertools;
use lastone_lang::expr::build::minus;
use lastone_lang::expr::{Clause, Domain, Expr, Function, Op, Sort};
use lastone_lang::plan::{clipped, new_number};
use lastone_lang::program::{MoveRule, Operation, Program};

use super::translate::{Translator, written};

/// One move, as pseudocode.
pub(super) struct Arrival {
    /// The variables afterwards, and then the player if the program asks for it.
    pub after: Vec<String>,
    /// What takes the place of the first variable, if the heap splits.
    pub parts: Option<Parts>,
    pub gain: String,
    /// How much the first variable falls, if that is all that the rule says of it.
    pub taken: Option<String>,
    pub is_in_a_loop: bool,
}

pub(super) enum Parts {
    Few(Vec<String>),
    /// Parts of one size, whose Grundy values cancel in pairs.
    Equal {
        all: String,
        part: String,
        is_odd: String,
    },
    Listed(String),
}

impl Arrival {
    /// The heap that a `part` is.
    pub(super) fn with(&self, part: &str) -> Vec<String> {
        [part.to_owned()].into_iter().chain(self.after[1..].iter().cloned()).collect()
    }
}

impl Translator<'_> {
    /// Writes the clauses of `rule`, and within them what `visit` does with each legal move.
    pub(super) fn each_move(&mut self, program: &Program, rule: &MoveRule, visit: &mut dyn FnMut(&mut Self, &Arrival)) {
        let rule = &clipped(program, rule, &self.known);
        self.scoped(|own| {
            for clause in &rule.clauses {
                own.enter(clause);
            }
            let variables = 0..program.variables.len();
            let mut after = variables.map(|variable| own.changed(program, rule, variable)).collect_vec();
            after.extend(program.uses_player().then(|| "3 - $player".to_owned()));
            let parts = program.split_of(rule).map(|parts| own.parts(parts));
            let gain = rule.gain.as_ref().map_or("0".to_owned(), |gain| own.value(gain));
            let taken = match new_number(program, rule, 0) {
                Some(Expr::Binary(Op::Sub, _, amount)) => Some(own.value(&amount)),
                _ => None,
            };
            let is_in_a_loop = rule.clauses.iter().any(|clause| matches!(clause, Clause::For(..)));
            visit(own, &Arrival { after, parts, gain, taken, is_in_a_loop });
        });
    }

    /// Goes on only if `value` is not negative.
    fn require_natural(&mut self, value: &Expr) {
        if !self.known.at_least(value, 0) {
            self.enter(&Clause::If(is_natural(value)));
        }
    }

    fn parts(&mut self, parts: &Expr) -> Parts {
        if let Expr::List(parts) = parts {
            parts.iter().for_each(|part| self.require_natural(part));
            return Parts::Few(parts.iter().map(|part| self.value(part)).collect());
        }
        let all = self.value(parts);
        if self.known.floor(parts).is_none() {
            self.code.open(format!("if !any_negative({all})"));
        }
        if let Expr::Call(Function::Repeat, of) = parts
            && let Expr::List(one) = &of[0]
            && let [part] = &one[..]
        {
            let count = self.value(&of[1]);
            let is_positive = if self.known.at_least(&of[1], 0) { "true".to_owned() } else { format!("{count} > 0") };
            let is_odd = format!("({is_positive} && {count} % 2 == 1)");
            return Parts::Equal { all, part: self.value(part), is_odd };
        }
        Parts::Listed(all)
    }

    /// The condition on which `rule` has a move, if that takes no loop.
    pub(super) fn test_for_a_move(&self, program: &Program, rule: &MoveRule) -> Option<Expr> {
        let rule = clipped(program, rule, &self.known);
        let (mut known, mut tests) = (self.known.clone(), Vec::new());
        let mut is_in_a_loop = false;
        for clause in &rule.clauses {
            match clause {
                Clause::If(test) if known.holds(test) => {}
                Clause::If(test) if !is_in_a_loop => tests.push(test.clone()),
                Clause::For(_, Domain::Range(first, last)) if !is_in_a_loop => {
                    let ends = if let Expr::Binary(Op::Min, a, b) = last { vec![&**a, &**b] } else { vec![last] };
                    let open = ends.into_iter().filter(|end| !known.at_most(first, end));
                    tests.extend(open.map(|end| Expr::binary(Op::AtLeast, end.clone(), first.clone())));
                    is_in_a_loop = true;
                }
                _ => return None,
            }
            known.enter(clause);
        }
        for variable in 0..program.variables.len() {
            let new = new_number(program, &rule, variable)?;
            match program.variables[variable].is_signed || known.at_least(&new, 0) {
                true => {}
                false if is_in_a_loop => return None,
                false => tests.push(is_natural(&new)),
            }
        }
        Some(tests.into_iter().reduce(|a, b| Expr::binary(Op::And, a, b)).unwrap_or(Expr::number(1)))
    }

    /// The new value of `variable`, within the blocks that test whether it is allowed.
    fn changed(&mut self, program: &Program, rule: &MoveRule, variable: usize) -> String {
        let name = &program.variables[variable].name;
        let is_signed = program.variables[variable].is_signed;
        if let Some(new) = new_number(program, rule, variable) {
            if is_signed {
                return self.value(&new);
            }
            let makes_a_list = new.any(&|part| part.is_list() && !matches!(part, Expr::Name(_)));
            if makes_a_list && !self.known.at_least(&new, 0) {
                let (once, value) = (format!("new_{}", name.text), self.value(&new));
                self.code.lines(format!("let {once} = {value}"));
                self.code.open(format!("if {once} >= 0"));
                self.known.assume_at_most(&Expr::number(0), &new);
                return once;
            }
            self.require_natural(&new);
            return self.value(&new);
        }
        let changes = rule.assignments.iter().filter(|change| change.variable == variable).collect_vec();
        if changes.is_empty() || !name.is_list() {
            return written(name);
        }
        let (old, new) = (Expr::Name(name.clone()), format!("new_{}", name.text));
        let (mut is_natural, mut is_sorted) = (true, true);
        for (count, change) in changes.iter().enumerate() {
            let (value, before) = (self.value(&change.value), if count == 0 { written(name) } else { new.clone() });
            let target = format!("{}{new}", if count == 0 { "let " } else { "" });
            is_sorted &= change.index.is_none() && change.operation == Operation::Subtract;
            match (&change.index, change.operation) {
                (Some(index), operation) => {
                    let is_as_long = changes[..count].iter().all(|earlier| earlier.index.is_some());
                    let place = if is_as_long {
                        self.index(&old, index)
                    } else {
                        format!("checked({}, len({new}))", self.value(index))
                    };
                    if operation != Operation::Subtract {
                        is_natural &= self.known.at_least(&change.value, 0);
                    } else if changes.len() == 1 && !is_signed {
                        self.require_natural(&minus(
                            &Expr::Call(Function::Item, vec![old.clone(), index.clone()]),
                            &change.value,
                        ));
                    } else {
                        is_natural = false;
                    }
                    let sign = Operation::NAMED.iter().find(|(_, own)| *own == operation).map_or("=", |(sign, _)| sign);
                    self.code.lines(if count == 0 { format!("{target} = copy({before})") } else { String::new() });
                    self.code.lines(format!("{new}[{place}] {sign} {value}"));
                }
                (None, Operation::Subtract) if count == 0 && is_drawn_from(&change.value, &old, &rule.clauses) => {
                    self.code.lines(match name.sort {
                        Sort::Bag => format!("{target} = without_one({before}, {})", &value[1..value.len() - 1]),
                        _ => format!("{target} = without({before}, {value})"),
                    });
                }
                (None, Operation::Subtract) => {
                    self.code.lines(format!(
                        "let size = len({before}) - len({value})\n{target} = without({before}, {value})"
                    ));
                    self.code.open(format!("if len({new}) == size"));
                }
                (None, operation) => {
                    is_natural &= self.known.floor(&change.value).is_some();
                    let is_changed_later = count + 1 < changes.len();
                    let value = match operation {
                        Operation::Add => format!("joined({before}, {value})"),
                        _ if is_changed_later => format!("copy({value})"),
                        _ => value,
                    };
                    self.code.lines(format!("{target} = {value}"));
                }
            }
        }
        if !is_natural && !is_signed {
            self.code.open(format!("if !any_negative({new})"));
        }
        if name.sort == Sort::Bag && !is_sorted { format!("sorted({new})") } else { new }
    }
}

/// The test that `value` is not negative.
fn is_natural(value: &Expr) -> Expr {
    match value {
        Expr::Binary(Op::Sub, old, amount) => Expr::Binary(Op::AtMost, amount.clone(), old.clone()),
        _ => Expr::binary(Op::AtLeast, value.clone(), Expr::number(0)),
    }
}

/// Whether `items` is one number that a clause took from `list`.
fn is_drawn_from(items: &Expr, list: &Expr, clauses: &[Clause]) -> bool {
    let Expr::List(items) = items else { return false };
    let [Expr::Name(item)] = &items[..] else { return false };
    let lists = [list.clone(), Expr::Call(Function::Distinct, vec![list.clone()])];
    lists.into_iter().any(|list| clauses.contains(&Clause::For(item.clone(), Domain::Items(list))))
}
