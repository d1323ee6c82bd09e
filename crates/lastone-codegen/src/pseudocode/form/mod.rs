//! The typed form that all generated code passes through, whatever its language.
//!
//! Generators and facts write it as pseudocode, which [`read`] checks and turns into this tree:
//!
//! ```text
//! # A comment. Blocks are indented.
//! fn first_wins(heaps: [heap]) -> bool
//!     let total: heap = 0
//!     for n in heaps
//!         total ^= n
//!     return total != 0
//! ```
//!
//! | | |
//! |---|---|
//! | types | `bool`, `int`, `heap`, `small`, `text`, `[T]`, `stack<T>`, `map<K, V>` |
//! | instructions | `let`, `=`, `+=` and the like, `if`, `else`, `while`, `for k in a..b`, `for k in b down to a`, `for x in list`, `break`, `continue`, `return`, `fail "why"`, and `signed n`, which makes a parameter of type `heap` an `int` |
//! | `alias x = e` | from here on `x` stands for the expression `e`, which is cheap or is used once |
//! | `keep x = e` | an `alias` if `e` costs nothing, and otherwise a `let` |
//! | `gather x = any` | `x` stands for what the block below it `yield`s, folded by `any`, `sum`, `list` or `best`: see `gather.rs` |
//! | `@inline`, `@cached`, `@method` | a line before a `fn`: see [`Purpose`] and [`Routine::is_cached`] |
//! | operators | those of C, with the bitwise ones above comparisons. `/` and `%` are for numbers that are not negative |
//! | calls | the primitives in `typing.rs`, and the functions in `library.txt` |
//! | `$name` | a name of the user's, which no other name can hide |
//!
//! Only what the public functions reach is printed.

mod expressions;
mod gather;
pub(crate) mod inline;
mod instructions;
pub(crate) mod names;
pub(crate) mod read;
pub(crate) mod tidy;
pub(crate) mod typing;

use dashu_int::IBig;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Nothing,
    Bool,
    /// A signed integer of the file's [`Width`](super::Width).
    Int,
    /// An `int` of the language in a file of wider numbers, such as a parameter of a judge's method.
    Small,
    /// An integer that is never negative: unsigned in Rust, and elsewhere an [`Int`](Self::Int).
    Heap,
    Text,
    /// Constant ASCII letters, which hold a long table.
    Letters,
    List(Box<Type>),
    /// A list that can grow.
    Stack(Box<Type>),
    Map(Box<Type>, Box<Type>),
}

impl Type {
    pub(crate) fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Heap | Self::Small)
    }

    pub(crate) fn is_scalar(&self) -> bool {
        self.is_number() || *self == Self::Bool
    }

    /// What indexing gives.
    pub(crate) fn element(&self) -> Option<&Self> {
        match self {
            Self::List(element) | Self::Stack(element) | Self::Map(_, element) => Some(element),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Expression {
    pub form: Form,
    pub kind: Type,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Number(IBig),
    Truth(bool),
    Text(String),
    /// What `is_lent` belongs to someone else: a parameter, a constant or the item of a loop.
    Name {
        name: String,
        is_lent: bool,
    },
    Not(Box<Expression>),
    Negate(Box<Expression>),
    /// The operator is in C's spelling.
    Binary(&'static str, Box<[Expression; 2]>),
    Items(Vec<Expression>),
    /// What the language has its own spelling for.
    Native(&'static str, Vec<Expression>),
    Call(String, Vec<Expression>),
}

impl Expression {
    pub(crate) fn number(value: impl Into<IBig>) -> Self {
        Self { form: Form::Number(value.into()), kind: Type::Int }
    }

    pub(crate) fn as_number(&self) -> Option<&IBig> {
        if let Form::Number(value) = &self.form { Some(value) } else { None }
    }

    pub(crate) fn parts(&self) -> &[Self] {
        match &self.form {
            Form::Not(inner) | Form::Negate(inner) => std::slice::from_ref(inner),
            Form::Binary(_, sides) => &sides[..],
            Form::Items(parts) | Form::Native(_, parts) | Form::Call(_, parts) => parts,
            _ => &[],
        }
    }

    pub(crate) fn parts_mut(&mut self) -> &mut [Self] {
        match &mut self.form {
            Form::Not(inner) | Form::Negate(inner) => std::slice::from_mut(inner),
            Form::Binary(_, sides) => &mut sides[..],
            Form::Items(parts) | Form::Native(_, parts) | Form::Call(_, parts) => parts,
            _ => &mut [],
        }
    }

    pub(crate) fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// Whether it costs nothing to write twice.
    pub(crate) fn is_plain(&self) -> bool {
        match &self.form {
            Form::Native("len", list) => list[0].is_plain(),
            form => matches!(form, Form::Name { .. } | Form::Number(_)),
        }
    }

    /// How many names, numbers and operations it has.
    pub(crate) fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }

    /// The variable that this is, or is an entry of.
    pub(crate) fn root(&self) -> Option<&str> {
        match &self.form {
            Form::Name { name, .. } => Some(name),
            Form::Native("at" | "stack_at" | "get", parts) => parts[0].root(),
            _ => None,
        }
    }

    /// Whether it is a number whose width only literals decide, which most languages take for 32 bits.
    pub(crate) fn is_narrow(&self) -> bool {
        match &self.form {
            Form::Number(_) => true,
            Form::Native("choose", parts) => parts[1..].iter().all(Self::is_narrow),
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CodeVariable {
    pub name: String,
    pub kind: Type,
    pub is_read: bool,
    /// Whether it is set again as a whole.
    pub is_reassigned: bool,
    /// Whether it or any of its entries is.
    pub is_changed: bool,
}

impl CodeVariable {
    pub(crate) fn new(name: String, kind: Type) -> Self {
        Self { name, kind, is_read: true, is_reassigned: false, is_changed: false }
    }

    pub(crate) fn value(&self) -> Expression {
        Expression { form: Form::Name { name: self.name.clone(), is_lent: false }, kind: self.kind.clone() }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    Comment(String),
    Let(CodeVariable, Expression),
    /// With the operator of a compound assignment, or an empty one.
    Assign(Expression, &'static str, Expression),
    /// A call that changes its first argument, or writes output.
    Do(Expression),
    If(Expression, Vec<Instruction>, Vec<Instruction>),
    While(Expression, Vec<Instruction>),
    /// Both ends are included.
    Count {
        counter: CodeVariable,
        low: Expression,
        high: Expression,
        falls: bool,
        body: Vec<Instruction>,
    },
    Each(CodeVariable, Expression, Vec<Instruction>),
    Break,
    Continue,
    Return(Expression),
    Fail(String),
    /// A cached routine that reads the variables around it.
    Define(Box<Routine>),
}

/// What an instruction declares, evaluates and contains.
type Anatomy<'a> = (Option<&'a mut CodeVariable>, Vec<&'a mut Expression>, Vec<&'a mut Vec<Instruction>>);

impl Instruction {
    pub(crate) fn anatomy(&mut self) -> Anatomy<'_> {
        match self {
            Self::Let(variable, value) => (Some(variable), vec![value], vec![]),
            Self::Assign(place, _, value) => (None, vec![place, value], vec![]),
            Self::Do(value) | Self::Return(value) => (None, vec![value], vec![]),
            Self::If(condition, then, otherwise) => (None, vec![condition], vec![then, otherwise]),
            Self::While(condition, body) => (None, vec![condition], vec![body]),
            Self::Count { counter, low, high, body, .. } => (Some(counter), vec![low, high], vec![body]),
            Self::Each(item, list, body) => (Some(item), vec![list], vec![body]),
            Self::Define(routine) => (None, vec![], vec![&mut routine.body]),
            Self::Comment(_) | Self::Break | Self::Continue | Self::Fail(_) => (None, vec![], vec![]),
        }
    }
}

/// Visits the instructions of `block` and of all blocks within it.
pub(crate) fn walk(block: &mut [Instruction], visit: &mut dyn FnMut(&mut Instruction)) {
    for instruction in block {
        visit(instruction);
        instruction.anatomy().2.into_iter().for_each(|inner| walk(inner, visit));
    }
}

/// Visits every expression in `block`, and every part of one.
pub(crate) fn walk_expressions(block: &mut [Instruction], visit: &mut dyn FnMut(&mut Expression)) {
    fn descend(expression: &mut Expression, visit: &mut dyn FnMut(&mut Expression)) {
        expression.parts_mut().iter_mut().for_each(|part| descend(part, visit));
        visit(expression);
    }
    walk(block, &mut |instruction| instruction.anatomy().1.into_iter().for_each(|whole| descend(whole, visit)));
}

/// Visits the name of every variable that `block` declares.
fn walk_declared(block: &mut [Instruction], visit: &mut dyn FnMut(&mut String)) {
    walk(block, &mut |instruction| match instruction {
        Instruction::Define(routine) => routine.parameters.iter_mut().for_each(|own| visit(&mut own.name)),
        _ => instruction.anatomy().0.into_iter().for_each(|own| visit(&mut own.name)),
    });
}

/// Visits every name of a variable or a routine in `block`.
fn walk_names(block: &mut [Instruction], visit: &mut dyn FnMut(&mut String)) {
    walk_declared(block, visit);
    walk(block, &mut |instruction| {
        if let Instruction::Define(routine) = instruction {
            visit(&mut routine.name);
        }
    });
    walk_expressions(block, &mut |part| {
        if let Form::Name { name, .. } | Form::Call(name, _) = &mut part.form {
            visit(name);
        }
    });
}

/// What a routine is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    /// What a judge calls, declared as LeetCode does.
    Method,
    Main,
    Public,
    Helper,
    /// A helper that is written in the place of its call, where that is possible.
    Inline,
    Library,
}

#[derive(Clone, Debug)]
pub(crate) struct Routine {
    pub comment: Vec<String>,
    pub name: String,
    pub purpose: Purpose,
    /// Whether the language remembers its results. Only for one that [has a cache](super::languages::Spelling::has_cache).
    pub is_cached: bool,
    pub parameters: Vec<CodeVariable>,
    pub result: Type,
    pub body: Vec<Instruction>,
}

/// A whole file. A routine stands after those that it calls.
#[derive(Default)]
pub(crate) struct Unit {
    pub constants: Vec<(String, Expression)>,
    pub routines: Vec<Routine>,
    /// Whether calls may nest deeper than some languages allow at first.
    pub recurses_deeply: bool,
}

impl Unit {
    pub(crate) fn has(&self, purpose: Purpose) -> bool {
        self.routines.iter().any(|routine| routine.purpose == purpose)
    }
}
