//! The terms that a grammar starts from: the inputs, and the numbers that sum up a list or the digits of a number.

use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::expr::check::Checker;
use lastone_lang::expr::cursor::Cursor;
use lastone_lang::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Sort, syntax};

use super::grammar::{Grammar, Members};
use super::rows::MOST_ROWS;
use super::vocabulary::Vocabulary;

/// A size, an expression and its words. `A` stands for the input, and `X`, `I` and `J` for names that are free.
type Template = (usize, &'static str, &'static str);

const OF_A_NUMBER: [Template; 11] = [
    (3, "log2(A)+1", "the number of binary digits of A"),
    (4, "2^log2(A)", "the highest bit of A"),
    (4, "sum(digits(A))", "the sum of the digits of A"),
    (4, "len(digits(A))", "the number of digits of A"),
    (4, "len(divisors(A))", "the number of divisors of A"),
    (4, "len([X for X in divisors(A) if X in prime powers])", "the number of prime factors of A (with repeats)"),
    (4, "len([X for X in divisors(A) if X in primes])", "the number of different prime factors of A"),
    (
        5,
        "len([X for X in divisors(A) if X%2==1 && X in prime powers])",
        "the number of odd prime factors of A (with repeats)",
    ),
    (
        6,
        "len([X for X in 1..divisors(A)[1] if X in primes])",
        "the place among the primes of the least prime factor of A",
    ),
    (5, "divisors(A)[1]", "the least prime factor of A"),
    (5, "isqrt(A)", "the whole part of the square root of A"),
];

const OF_A_LIST: [Template; 20] = [
    (2, "len(A)", "the length of A"),
    (2, "sum(A)", "the sum of A"),
    (2, "xor(A)", "the xor of A"),
    (2, "max(A)", "the largest number in A"),
    (2, "min(A)", "the smallest number in A"),
    (2, "count(A, 1)", "the number of 1s in A"),
    (3, "count(A, 0)", "the number of 0s in A"),
    (3, "A[0]", "the first number in A"),
    (3, "A[len(A)-1]", "the last number in A"),
    (3, "count(A, min(A))", "the number of times that the smallest number occurs in A"),
    (3, "count(A, max(A))", "the number of times that the largest number occurs in A"),
    (3, "len(distinct(A))", "the number of different numbers in A"),
    (4, "A[1]", "the second number in A"),
    (4, "sorted(A)[len(A)-2]", "the second largest number in A"),
    (4, "sorted(A)[len(A)/2]", "the upper median of A"),
    (4, "sum([I*A[I] for I in indices(A)])", "the sum of each number in A times its index"),
    (4, "min([I for X in [min(A)] for I in indices(A) if A[I]==X])", "the index of the first smallest number in A"),
    (4, "min([I for X in [max(A)] for I in indices(A) if A[I]==X])", "the index of the first largest number in A"),
    (5, "len([I for I in indices(A) for J in 0..I if A[J]>A[I]])", "the number of inversions in A"),
    (3, "gcd(A)", "the greatest common divisor of A"),
];

/// Lists made from a list, which are then summed up. The size is that of their `sum`.
const PARTS_OF_A_LIST: [Template; 4] = [
    (3, "[A[I] for I in indices(A) if I%2==0]", "the numbers at even indices in A"),
    (3, "[A[I] for I in indices(A) if I%2==1]", "the numbers at odd indices in A"),
    (4, "[A[I] for I in indices(A) if (len(A)-I)%2==1]", "every other number in A, from the last"),
    (4, "[A[I] for I in indices(A) if (len(A)-I)%2==0]", "every other number in A, from the last but one"),
];

/// The largest term or test that is applied to each number of a list.
const LARGEST_FOR_EACH: usize = 4;

pub(crate) struct Feature {
    pub size: usize,
    pub expr: Expr,
    pub words: String,
}

/// Reads an expression that is written in the source.
fn read(text: &str, name: &Name) -> Expr {
    let budget = Budget::default();
    let syntax = syntax::expression(&mut Cursor::new(text, &budget));
    let checked = syntax.and_then(|syntax| Checker::new(vec![("A", Expr::Name(name.clone()))], &budget).check(&syntax));
    checked.expect("templates are valid")
}

/// `wanted`, made longer until it differs from each of `taken`.
pub(crate) fn unused(wanted: &str, taken: &[Name]) -> String {
    let mut text = wanted.to_owned();
    while taken.iter().any(|name| *name.text == text) {
        text.push('_');
    }
    text
}

/// The features of `name` that have words of their own. Their `for`s hide none of `taken`.
pub(crate) fn named_features(name: &Name, taken: &[Name]) -> Vec<Feature> {
    let feature = |size: usize, text: &str, words: &str| {
        let text = ["X", "I", "J"]
            .iter()
            .fold(text.to_owned(), |text, it| text.replace(it, &unused(&it.to_lowercase(), taken)));
        Feature { size, expr: read(&text, name), words: words.replace('A', &name.text) }
    };
    let plain = |(size, text, words): Template| feature(size, text, words);
    if !name.is_list() {
        return OF_A_NUMBER.map(plain).into();
    }
    let sum = |(size, text, words): Template| feature(size, &format!("sum({text})"), &format!("the sum of {words}"));
    OF_A_LIST.map(plain).into_iter().chain(PARTS_OF_A_LIST.map(sum)).collect()
}

/// Every feature of `inputs`, with its size. `taken` holds all the names of the rules.
pub(super) fn features(
    inputs: &[Name],
    taken: &[Name],
    (vocabulary, members): (&Vocabulary, &Members),
    meter: &mut Meter,
) -> Result<Vec<(usize, Expr)>> {
    let (lists, numbers): (Vec<&Name>, Vec<&Name>) = inputs.iter().partition(|name| name.is_list());
    let mut features: Vec<_> = numbers.iter().map(|&name| (1, Expr::Name(name.clone()))).collect();
    let heaps: Vec<_> = numbers.iter().filter(|name| matches!(name.role, Role::State(_))).collect();
    if heaps.len() > 2 {
        let ops = [Op::Add, Op::Min, Op::Max].into_iter().chain(vocabulary.binary.then_some(Op::Xor));
        let heaps = || heaps.iter().map(|&&name| Expr::Name(name.clone()));
        features
            .extend(ops.filter_map(|op| heaps().reduce(|all, heap| Expr::binary(op, all, heap))).map(|all| (2, all)));
    }
    if vocabulary.nonlinear {
        let named = inputs.iter().flat_map(|name| named_features(name, taken));
        features.extend(named.map(|feature| (feature.size, feature.expr)));
    }
    if lists.is_empty() {
        return Ok(features);
    }
    let item = Name::new(&unused("x", taken), Role::Local, Sort::Number);
    let for_each = grammar_of_an_item(&item, &numbers, (vocabulary, members), meter)?;
    for list in lists {
        let each = Clause::For(item.clone(), Domain::Items(Expr::Name(list.clone())));
        let total = |function: Function, value: Expr, test: Option<Expr>| {
            let clauses = [each.clone()].into_iter().chain(test.map(Clause::If)).collect();
            Expr::Call(function, vec![Expr::Comprehension(Box::new(value), clauses)])
        };
        let count = |test: Expr| total(Function::Len, Expr::Name(item.clone()), Some(test));
        // Counts by a remainder that the rules mention are often compared with each other, and so are cheap.
        for modulus in vocabulary.hints.iter().copied().chain([2]).filter(|&modulus| modulus <= 4) {
            let residue = Expr::binary(Op::Rem, Expr::Name(item.clone()), Expr::Number(modulus.into()));
            let is = |value: i32| Expr::binary(Op::Equal, residue.clone(), Expr::Number(value.into()));
            features.extend((0..modulus).map(|value| (2, count(is(value)))));
        }
        let is_of_the_item = |expr: &Expr| expr.names(&|name| *name == item);
        for term in 1..for_each.term_count() {
            let (size, value) = (for_each.size_of(term), for_each.term_expr(term));
            if is_of_the_item(&value) {
                features.push((size + 1, total(Function::XorAll, value.clone(), None)));
                features.extend((size < LARGEST_FOR_EACH).then(|| (size + 2, total(Function::Sum, value, None))));
            }
        }
        for test in for_each.tests.iter().take_while(|test| test.size < LARGEST_FOR_EACH) {
            let tests = [true, false].map(|holds| for_each.test_expr(test, holds));
            features.extend(tests.into_iter().filter(is_of_the_item).map(|expr| (test.size + 1, count(expr))));
        }
    }
    Ok(features)
}

/// The grammar over one number of a list, and the inputs that are numbers.
fn grammar_of_an_item<'a>(
    item: &Name,
    numbers: &[&Name],
    (vocabulary, members): (&'a Vocabulary, &'a Members),
    meter: &mut Meter,
) -> Result<Grammar<'a>> {
    let mut grammar = Grammar::new(vocabulary, members, MOST_ROWS, meter.budget().lease());
    let mut random = super::draw::seeded();
    let items = (Expr::Name(item.clone()), (0..MOST_ROWS as i32).map(|row| row % 64).collect());
    let others = numbers
        .iter()
        .map(|&name| (Expr::Name(name.clone()), (0..MOST_ROWS).map(|_| random.u64(1..=12) as i32).collect()));
    grammar.grow([items].into_iter().chain(others).collect(), usize::MAX, meter)?;
    while grammar.size() < LARGEST_FOR_EACH {
        grammar.grow(Vec::new(), 1000, meter)?;
    }
    Ok(grammar)
}
