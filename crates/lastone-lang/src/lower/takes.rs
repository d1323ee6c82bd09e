//! Puts the moves that one-line rules allow on one heap as the clauses of a program.

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped, small};
use lastone_kernels::code::Digit;

use super::Lowering;
use crate::expr::build::{by, call, minus};
use crate::expr::family::Family;
use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Sort, Var};
use crate::rules::Moves;
use crate::rules::amounts::{Formula, Term};

/// A move on the heap `n`, in the variables of one-line rules.
#[derive(Clone)]
pub(super) struct Take {
    pub clauses: Vec<Clause>,
    pub amount: Expr,
    /// The heaps that are left, if they are several.
    pub parts: Option<Vec<Expr>>,
}

pub(super) const HEAP: Expr = Expr::Var(Var::Heap);

fn number(value: u64) -> Expr {
    Expr::number(value)
}

pub(super) fn test(op: Op, left: &Expr, right: &Expr) -> Clause {
    Clause::If(Expr::binary(op, left.clone(), right.clone()))
}

impl Lowering<'_> {
    /// `text`, or a name like it that the rules do not have.
    pub(super) fn fresh(&self, text: &str) -> String {
        let is_taken = |own: &str| {
            let terms = self.rules.all_moves().flat_map(|moves| &moves.amounts.terms);
            self.givens.iter().any(|given| &*given.text == own)
                || terms.into_iter().any(|term| term.to_string().contains(&format!("for {own} ")))
        };
        (0..).map(|count| format!("{text}{}", "_".repeat(count))).find(|own| !is_taken(own)).unwrap_or_default()
    }

    /// A loop, and its variable.
    pub(super) fn each(&self, text: &str, domain: Domain) -> (Clause, Expr) {
        let name = Name::new(&self.fresh(text), Role::Local, Sort::Number);
        (Clause::For(name.clone(), domain), Expr::Name(name))
    }

    fn take_each(&self, domain: Domain) -> Take {
        let (clause, amount) = self.each("k", domain);
        Take { clauses: vec![clause], amount, parts: None }
    }

    pub(super) fn takes(&mut self, moves: &Moves) -> Result<Vec<Take>> {
        let mut takes: Vec<Take> =
            moves.amounts.terms.iter().map(|term| self.of_term(term)).flatten_ok().try_collect()?;
        let (leading, repeating) = (moves.code.leading(), moves.code.repeating());
        for digit in leading.iter().chain(repeating).copied().filter(|digit| digit.bits != 0).unique() {
            let listed = leading.iter().positions(|other| *other == digit).map(|place| place as u64).collect_vec();
            let repeated = repeating.iter().positions(|other| *other == digit).map(|offset| {
                let mut take = self.take_each(Domain::Range(number(leading.len() as u64), HEAP));
                let remainder = by(Op::Rem, &take.amount, repeating.len() as u64);
                take.clauses.push(test(
                    Op::Equal,
                    &remainder,
                    &number(((leading.len() + offset) % repeating.len()) as u64),
                ));
                take
            });
            takes.extend(self.of_list(&listed).into_iter().chain(repeated).flat_map(|take| self.leaving(digit, &take)));
        }
        Ok(takes)
    }

    fn of_list(&self, amounts: &[u64]) -> Option<Take> {
        match amounts {
            [] => None,
            [only] => Some(Take { clauses: Vec::new(), amount: number(*only), parts: None }),
            [first, .., last] if last - first < amounts.len() as u64 => {
                Some(self.take_each(Domain::Range(number(*first), number(*last))))
            }
            _ => Some(self.take_each(Domain::Items(Expr::List(amounts.iter().copied().map(number).collect())))),
        }
    }

    /// The ways in which `digit` lets the stones lie that `take` leaves.
    fn leaving(&self, digit: Digit, take: &Take) -> Vec<Take> {
        let (rest, gap) = (minus(&HEAP, &take.amount), u64::from(digit.unequal));
        let with = |clauses: Vec<Clause>, parts| Take {
            clauses: [take.clauses.clone(), clauses].concat(),
            parts,
            ..take.clone()
        };
        let up_to = |rest: &Expr, gap, parts| {
            let most = by(Op::Div, &by(Op::Sub, rest, gap), parts);
            self.largest_part.map_or(most.clone(), |largest| by(Op::Min, &most, largest))
        };
        let fits = test(Op::Less, &take.amount, &HEAP);
        let mut ways = match (digit.leaves(0), digit.leaves(1)) {
            (true, true) => vec![take.clone()],
            (true, false) => vec![with(vec![test(Op::Equal, &take.amount, &HEAP)], None)],
            (false, true) => vec![with(vec![fits.clone()], None)],
            (false, false) => vec![],
        };
        if digit.leaves(2) {
            let (each, a) = self.each("a", Domain::Range(number(1), up_to(&rest, gap, 2)));
            ways.push(with(vec![fits.clone(), each], Some(vec![a.clone(), minus(&rest, &a)])));
        }
        if digit.leaves(3) {
            let (outer, a) = self.each("a", Domain::Range(number(1), up_to(&rest, 0, 3)));
            let (inner, b) = self.each("b", Domain::Range(by(Op::Add, &a, gap), up_to(&minus(&rest, &a), gap, 2)));
            ways.push(with(vec![fits, outer, inner], Some(vec![a.clone(), b.clone(), minus(&minus(&rest, &a), &b)])));
        }
        ways
    }

    fn of_term(&mut self, term: &Term) -> Result<Vec<Take>> {
        let mut takes = if term.excluded { vec![self.all_but(term)] } else { self.listed(term)? };
        let may_fail = term.condition.is_some() || !term.formulas.is_empty();
        for take in &mut takes {
            let Some(condition) = &term.condition else { continue };
            if condition.uses(Var::Amount) {
                if self.largest.is_none() && take.clauses.is_empty() {
                    *take = self.take_each(Domain::Items(Expr::List(vec![take.amount.clone()])));
                }
                let amount = |part: &Expr| (*part == Expr::Var(Var::Amount)).then(|| take.amount.clone());
                let condition = Clause::If(condition.substituted(&amount, &mut self.meter)?);
                if let [Clause::For(_, Domain::Range(_, last))] = &mut take.clauses[..]
                    && matches!(take.amount, Expr::Name(_))
                    && *last != HEAP
                {
                    *last = Expr::binary(Op::Min, last.clone(), HEAP);
                }
                take.clauses.extend([test(Op::AtMost, &take.amount, &HEAP), condition]);
            } else {
                take.clauses.insert(0, Clause::If(condition.clone()));
            }
        }
        // No formula is worked out for an empty heap.
        takes
            .iter_mut()
            .filter(|_| may_fail)
            .for_each(|take| take.clauses.insert(0, test(Op::Greater, &HEAP, &number(0))));
        Ok(takes)
    }

    /// The constant amounts that a heap can allow: those of the short runs, and the ends of the others.
    fn runs(&self, term: &Term) -> (Vec<u64>, Vec<(Expr, Expr)>) {
        let largest = self.largest.map(big);
        let runs = term.constants.runs().iter().map(|(first, last)| (first, Some(last)));
        let runs = runs.chain(term.constants.tail().map(|first| (first, None)));
        let (mut listed, mut long) = (Vec::new(), Vec::new());
        let end = |amount: &UBig| Expr::Number(amount.clone().into());
        for (first, last) in runs.filter(|(first, _)| largest.as_ref().is_none_or(|largest| *first <= largest)) {
            let last = last.filter(|last| largest.as_ref().is_none_or(|largest| *last < largest));
            match last.and_then(small) {
                Some(last) if last - clamped(first) < 4 => listed.extend(clamped(first)..=last),
                _ => long.push((end(first), last.map_or(HEAP, end))),
            }
        }
        (listed, long)
    }

    fn all_but(&self, term: &Term) -> Take {
        let mut take = self.take_each(Domain::Range(number(1), HEAP));
        let k = &take.amount;
        let among = |list: Expr| Expr::Call(Function::In, vec![k.clone(), list]);
        let between = |first: &Expr, last: &Expr| among(Expr::Call(Function::Range, vec![first.clone(), last.clone()]));
        let (listed, long) = self.runs(term);
        let listed = listed.into_iter().map(number).collect_vec();
        let divides = Expr::binary(Op::Equal, Expr::binary(Op::Rem, HEAP, k.clone()), number(0));
        let formulas = term.formulas.iter().map(|formula| match formula {
            Formula::One(amounts) if amounts.is_list() => among(amounts.clone()),
            Formula::One(amount) => Expr::binary(Op::Equal, k.clone(), amount.clone()),
            Formula::Range(first, last) => between(first, last),
            Formula::Divisors => divides.clone(),
            Formula::ProperDivisors => Expr::binary(Op::And, divides.clone(), Expr::binary(Op::Less, k.clone(), HEAP)),
        });
        let barred = (!listed.is_empty()).then(|| among(Expr::List(listed))).into_iter();
        let barred = barred.chain(long.iter().map(|(first, last)| between(first, last))).chain(formulas);
        let barred =
            barred.chain(term.families.iter().map(|family| Expr::InFamily(Box::new(k.clone()), family.clone())));
        let any = barred.tree_reduce(|a, b| Expr::binary(Op::Or, a, b));
        take.clauses.extend(any.map(|any| Clause::If(Expr::Not(Box::new(any)))));
        take
    }

    /// Each of these has its amounts in rising order.
    fn listed(&mut self, term: &Term) -> Result<Vec<Take>> {
        self.meter.spend(32 * term.constants.runs().len() as u64)?;
        let (mut listed, long) = self.runs(term);
        let mut takes = long.into_iter().map(|(first, last)| self.take_each(Domain::Range(first, last))).collect_vec();
        for family in &term.families {
            let sequence = |last: Expr, amount: &dyn Fn(&Expr) -> Expr| {
                let (each, j) = self.each("j", Domain::Range(number(1), last));
                Take { clauses: vec![each], amount: amount(&j), parts: None }
            };
            let (times, root) =
                (|a: &Expr, b: &Expr| Expr::binary(Op::Mul, a.clone(), b.clone()), call(Function::Isqrt, &HEAP));
            let members_from = |first| {
                let mut take = self.take_each(Domain::Range(number(first), HEAP));
                take.clauses.push(Clause::If(Expr::InFamily(Box::new(take.amount.clone()), family.clone())));
                take
            };
            takes.push(match family {
                Family::Odd => {
                    sequence(by(Op::Div, &by(Op::Add, &HEAP, 1), 2), &|j| by(Op::Sub, &times(&number(2), j), 1))
                }
                Family::Even => sequence(by(Op::Div, &HEAP, 2), &|j| times(&number(2), j)),
                Family::Squares => sequence(root, &|j| times(j, j)),
                Family::Cubes => sequence(root, &|j| times(&times(j, j), j)),
                Family::Triangular => {
                    sequence(times(&number(2), &root), &|j| by(Op::Div, &times(j, &by(Op::Add, j, 1)), 2))
                }
                Family::Primes | Family::PrimePowers => members_from(2),
                Family::Fibonacci | Family::Factorials | Family::PowersOf(_) => {
                    let Some(largest) = self.largest else {
                        takes.push(members_from(1));
                        continue;
                    };
                    let mut member = family.next(&UBig::ONE, &mut self.meter)?;
                    while member <= big(largest) {
                        listed.push(clamped(&member));
                        member = family.next(&(member + 1u8), &mut self.meter)?;
                    }
                    continue;
                }
            });
        }
        for formula in &term.formulas {
            let divisors = || self.take_each(Domain::Items(call(Function::Divisors, &HEAP)));
            takes.push(match formula {
                // With a name for the amount, the clauses and `last` read as the rules do.
                Formula::One(amount) if amount.is_list() || self.largest.is_none() => {
                    let amounts = if amount.is_list() { amount.clone() } else { Expr::List(vec![amount.clone()]) };
                    let mut take = self.take_each(Domain::Items(amounts));
                    take.clauses.push(test(Op::AtLeast, &take.amount, &number(1)));
                    take
                }
                Formula::One(amount) => {
                    Take { clauses: vec![test(Op::AtLeast, amount, &number(1))], amount: amount.clone(), parts: None }
                }
                Formula::Range(first, last) => {
                    let is_positive = first.constant().is_some_and(|first| *first > 0.into());
                    self.take_each(Domain::Range(
                        if is_positive { first.clone() } else { by(Op::Max, first, 1) },
                        last.clone(),
                    ))
                }
                Formula::Divisors => divisors(),
                Formula::ProperDivisors => {
                    let mut take = divisors();
                    take.clauses.push(test(Op::Less, &take.amount, &HEAP));
                    take
                }
            });
        }
        Ok(self.of_list(&listed.into_iter().sorted().dedup().collect_vec()).into_iter().chain(takes).collect())
    }
}
