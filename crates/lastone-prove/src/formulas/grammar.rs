//! Every term and test up to a size. Of those that agree on all rows only the smallest is kept, and built upon.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use lastone_base::budget::{Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, small};
use lastone_lang::expr::{Expr, Op};

use super::logic::{all_of, negated};
use super::rows::RowSet;
use super::vocabulary::{Binary, UNDEFINED, Unary, Vocabulary};

/// Membership of a family is looked up for numbers below this, and unknown from there on.
const MEMBERS_KNOWN: usize = 1 << 16;
/// The factors of `c` times a power, and what each adds to the size.
const FACTORS: [(i32, usize); 3] = [(3, 2), (5, 3), (7, 4)];

pub(super) struct Grammar<'a> {
    pub vocabulary: &'a Vocabulary,
    rows: usize,
    terms: Vec<GrammarTerm>,
    /// The values of all terms, row by row for one term after another.
    values: Vec<i32>,
    /// Where the terms of each size start, from size 0.
    starts: Vec<usize>,
    /// By rising size.
    pub tests: Vec<Test>,
    seen: HashSet<u64>,
    members: &'a Members,
    lease: Lease,
}

/// For each small number, one bit for each family of a vocabulary.
pub(super) struct Members(Vec<u8>);

enum GrammarTerm {
    Feature(Box<Expr>),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

/// A question about the terms. It holds on the rows `yes`, fails on the rows `no`, and is undefined on the rest.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub yes: RowSet,
    pub no: RowSet,
    pub size: usize,
    term: usize,
    predicate: Predicate,
}

#[derive(Clone, Copy)]
enum Predicate {
    Constant(Op, i32),
    Term(Op, usize),
    /// The factor, and the place of the family in the vocabulary.
    TimesMember(i32, usize),
}

impl Members {
    pub(super) fn of(vocabulary: &Vocabulary, meter: &mut Meter) -> Result<Self> {
        let mut flags = vec![0; MEMBERS_KNOWN];
        for (place, (family, _)) in vocabulary.families.iter().enumerate() {
            let mut from = 1;
            while let Some(member) = small(&family.next(&big(from), meter)?).filter(|&m| m < MEMBERS_KNOWN as u64) {
                flags[member as usize] |= 1 << place;
                from = member + 1;
            }
        }
        Ok(Self(flags))
    }
}

impl<'a> Grammar<'a> {
    pub(super) fn new(vocabulary: &'a Vocabulary, members: &'a Members, rows: usize, lease: Lease) -> Self {
        let (terms, values, tests, seen) = Default::default();
        Self { vocabulary, rows, terms, values, starts: vec![0, 0], tests, seen, members, lease }
    }

    /// The size of the largest terms. Tests go one further.
    pub(super) fn size(&self) -> usize {
        self.starts.len() - 2
    }

    pub(super) fn term_count(&self) -> usize {
        self.terms.len()
    }

    pub(super) fn of_size(&self, size: usize) -> Range<usize> {
        self.starts[size]..self.starts[size + 1]
    }

    pub(super) fn size_of(&self, term: usize) -> usize {
        self.starts.partition_point(|&start| start <= term) - 1
    }

    pub(super) fn values(&self, term: usize) -> &[i32] {
        &self.values[term * self.rows..][..self.rows]
    }

    /// Adds the next size, whose `features` come with their values. It stops adding terms once there are `most`.
    pub(super) fn grow(&mut self, features: Vec<(Expr, Vec<i32>)>, most: usize, meter: &mut Meter) -> Result<()> {
        let size = self.size() + 1;
        let mut out = vec![0; self.rows];
        for (op, cost) in self.vocabulary.binary() {
            for (left, right) in self.pairs(size.saturating_sub(cost), op.commutes()) {
                if self.terms.len() >= most {
                    break;
                } else if self.hides_a_test(op, left, right) {
                    continue;
                }
                op.apply(self.values(left), self.values(right), &mut out);
                self.add_term(GrammarTerm::Binary(op, left, right), &out, meter)?;
            }
        }
        for (op, cost) in self.vocabulary.unary() {
            for term in
                self.of_size(size.saturating_sub(cost)).take(most.saturating_sub(self.terms.len()).max(most / 4))
            {
                let merges = matches!(self.terms[term], GrammarTerm::Unary(inner, _) if op.merges_with(inner));
                if !merges && self.final_modulus(term).is_none() {
                    op.apply(self.values(term), &mut out);
                    self.add_term(GrammarTerm::Unary(op, term), &out, meter)?;
                }
            }
        }
        // They come last, so that `sum(a) % 2` is kept and `xor([x % 2 for x in a])` is not.
        for (expr, values) in features {
            self.add_term(GrammarTerm::Feature(Box::new(expr)), &values, meter)?;
        }
        self.starts.push(self.terms.len());
        self.add_tests(size + 1, meter)
    }

    /// Whether the term would be an `&&` or an `||` in disguise, as `min(a % 2, b % 2)` is.
    fn hides_a_test(&self, op: Binary, left: usize, right: usize) -> bool {
        match op {
            _ if self.final_modulus(left).or(self.final_modulus(right)).is_some() => true,
            Binary::Plain(Op::Add | Op::Sub) => self.is_parity(left) && self.is_parity(right),
            _ => self.is_parity(left) || self.is_parity(right),
        }
    }

    /// The same for a comparison, such as `a % 2 == 2 * (b % 2)`.
    fn comparison_hides_a_test(&self, left: usize, right: usize) -> bool {
        let is_disguised =
            |term: usize| matches!(self.terms[term], GrammarTerm::Unary(_, inner) if self.is_parity(inner));
        is_disguised(left) || is_disguised(right)
    }

    /// The modulus of a term that is a remainder, in a plain grammar, which builds nothing on one.
    pub(super) fn final_modulus(&self, term: usize) -> Option<i32> {
        match self.terms[term] {
            GrammarTerm::Unary(Unary::With(Op::Rem, modulus), _) if self.vocabulary.plain => Some(modulus),
            _ => None,
        }
    }

    fn is_parity(&self, term: usize) -> bool {
        matches!(self.terms[term], GrammarTerm::Unary(Unary::With(Op::Rem, 2), _))
    }

    /// The pairs of different terms whose sizes add up to `total`.
    fn pairs(&self, total: usize, is_unordered: bool) -> impl Iterator<Item = (usize, usize)> + use<> {
        let sides: Vec<_> = (1..total).map(|left| (self.of_size(left), self.of_size(total - left))).collect();
        let pairs = sides.into_iter().flat_map(|(lefts, rights)| itertools::iproduct!(lefts, rights));
        pairs.filter(move |(left, right)| if is_unordered { left < right } else { left != right })
    }

    fn add_term(&mut self, term: GrammarTerm, values: &[i32], meter: &mut Meter) -> Result<()> {
        meter.spend(self.rows as u64)?;
        let mut defined = values.iter().filter(|&&value| value != UNDEFINED);
        let first = defined.next();
        if defined.all(|value| Some(value) == first) || !self.is_new(values)? {
            return Ok(());
        }
        let len = self.values.len() + self.rows;
        self.lease.reserve(&mut self.values, len)?;
        self.values.extend_from_slice(values);
        self.lease.push(&mut self.terms, term)
    }

    /// A collision of hashes only loses a candidate.
    fn is_new(&mut self, behaviour: impl std::hash::Hash) -> Result<bool> {
        let is_new = self.seen.insert(FixedState::default().hash_one(behaviour));
        self.lease.grow(if is_new { 24 } else { 0 }).map(|()| is_new)
    }

    fn add_tests(&mut self, size: usize, meter: &mut Meter) -> Result<()> {
        for op in [Op::Equal, Op::AtMost] {
            for (constant, cost) in self.vocabulary.thresholds() {
                for term in self.of_size(size.saturating_sub(cost)) {
                    self.add_test(size, term, Predicate::Constant(op, constant), meter)?;
                }
            }
        }
        for (place, (family, cost)) in self.vocabulary.families.iter().enumerate() {
            let is_of_powers = matches!(family, lastone_lang::expr::family::Family::PowersOf(_));
            for (factor, more) in [(1, 0)].into_iter().chain(FACTORS.into_iter().filter(|_| is_of_powers)) {
                for term in self.of_size(size.saturating_sub(cost + more)) {
                    if self.final_modulus(term).is_none() {
                        self.add_test(size, term, Predicate::TimesMember(factor, place), meter)?;
                    }
                }
            }
        }
        for op in [Op::Equal, Op::Less] {
            for (left, right) in self.pairs(size - 1, op == Op::Equal) {
                let moduli = [left, right].map(|term| self.final_modulus(term));
                let are_alike = moduli[0] == moduli[1] && (moduli[0].is_none() || op == Op::Equal);
                if are_alike && !self.comparison_hides_a_test(left, right) {
                    self.add_test(size, left, Predicate::Term(op, right), meter)?;
                }
            }
        }
        Ok(())
    }

    fn add_test(&mut self, size: usize, term: usize, predicate: Predicate, meter: &mut Meter) -> Result<()> {
        meter.spend(self.rows as u64 / 4)?;
        let values = self.values(term);
        let each = || values.iter().copied();
        let yes = match predicate {
            Predicate::Constant(Op::Equal, constant) => RowSet::of(each().map(|value| value == constant)),
            Predicate::Constant(_, constant) => RowSet::of(each().map(|value| value <= constant)),
            Predicate::Term(Op::Equal, other) => RowSet::of(each().zip(self.values(other)).map(|(a, &b)| a == b)),
            Predicate::Term(_, other) => RowSet::of(each().zip(self.values(other)).map(|(a, &b)| a < b)),
            Predicate::TimesMember(factor, place) => {
                let is_member =
                    |value: i32| self.members.0.get(value as usize).is_some_and(|in_| in_ >> place & 1 == 1);
                RowSet::of(each().map(|value| match factor {
                    1 => is_member(value),
                    _ => value % factor == 0 && is_member(value / factor),
                }))
            }
        };
        if yes.is_empty() {
            return Ok(());
        }
        let known = match predicate {
            Predicate::Constant(..) => RowSet::of(each().map(|value| value != UNDEFINED)),
            Predicate::Term(_, other) => {
                RowSet::of(each().zip(self.values(other)).map(|(a, &b)| a.min(b) != UNDEFINED))
            }
            Predicate::TimesMember(..) => RowSet::of(each().map(|value| (value as usize) < MEMBERS_KNOWN)),
        };
        let (yes, no) = (yes & known, known - yes);
        if yes.is_empty() || no.is_empty() || !self.is_new((yes.up_to_negation(known), known))? {
            return Ok(());
        }
        self.lease.push(&mut self.tests, Test { yes, no, size, term, predicate })
    }

    pub(super) fn term_expr(&self, term: usize) -> Expr {
        match &self.terms[term] {
            GrammarTerm::Feature(expr) => (**expr).clone(),
            GrammarTerm::Unary(op, inner) => op.expr(self.term_expr(*inner)),
            GrammarTerm::Binary(op, left, right) => op.expr(self.term_expr(*left), self.term_expr(*right)),
        }
    }

    /// The test, or its opposite.
    pub(super) fn test_expr(&self, test: &Test, holds: bool) -> Expr {
        let term = self.term_expr(test.term);
        let with = |op: Op, constant: i32, term: Expr| Expr::binary(op, term, Expr::Number(constant.into()));
        let member =
            |term: Expr, place: usize| Expr::InFamily(Box::new(term), self.vocabulary.families[place].0.clone());
        let expr = match test.predicate {
            Predicate::Constant(op, constant) => with(op, constant, term),
            Predicate::Term(op, other) => Expr::binary(op, term, self.term_expr(other)),
            Predicate::TimesMember(1, place) => member(term, place),
            Predicate::TimesMember(factor, place) => {
                let divides = with(Op::Equal, 0, with(Op::Rem, factor, term.clone()));
                all_of([divides, member(with(Op::Div, factor, term), place)])
            }
        };
        if holds { expr } else { negated(expr) }
    }
}
