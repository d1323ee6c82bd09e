//! The operators and functions: how each is written, and what it takes.

/// An operator on two numbers. `/` rounds down, and `%` has the sign of its divisor. Bits are in two's complement.
///
/// The order of the variants sorts the normal form of one-line rules, which stored files hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    Or,
    And,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    Gcd,
    Xor,
    BitOr,
    BitAnd,
    ShiftLeft,
    ShiftRight,
}

impl Op {
    pub const COMPARISON: u8 = 3;
    pub const RANGE: u8 = 4;
    pub const SIGN: u8 = 10;
    pub const CALL: u8 = 12;

    /// The symbol, and how tightly it binds.
    pub fn syntax(self) -> (&'static str, u8) {
        match self {
            Self::Or => ("||", 1),
            Self::And => ("&&", 2),
            Self::Less => ("<", Self::COMPARISON),
            Self::AtMost => ("<=", Self::COMPARISON),
            Self::Greater => (">", Self::COMPARISON),
            Self::AtLeast => (">=", Self::COMPARISON),
            Self::Equal => ("==", Self::COMPARISON),
            Self::Unequal => ("!=", Self::COMPARISON),
            Self::BitOr => ("|", 5),
            Self::BitAnd => ("&", 6),
            Self::ShiftLeft => ("<<", 7),
            Self::ShiftRight => (">>", 7),
            Self::Add => ("+", 8),
            Self::Sub => ("-", 8),
            Self::Mul => ("*", 9),
            Self::Div => ("/", 9),
            Self::Rem => ("%", 9),
            Self::Pow => ("^", 11),
            Self::Min => ("min", Self::CALL),
            Self::Max => ("max", Self::CALL),
            Self::Gcd => ("gcd", Self::CALL),
            Self::Xor => ("xor", Self::CALL),
        }
    }

    pub fn level(self) -> u8 {
        self.syntax().1
    }
}

/// A function, or an operator that involves a list. Below, `a` and `b` are lists, and other letters are numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Function {
    /// `isqrt(x)`, which fails below 0.
    Isqrt,
    /// `abs(x)`.
    Abs,
    /// `popcount(x)`, which fails below 0.
    Popcount,
    /// `lowbit(x)`, which is `x & -x`.
    Lowbit,
    /// `log2(x)`, rounded down. It fails below 1.
    Log2,
    /// `len(a)`.
    Len,
    /// `sum(a)`.
    Sum,
    /// `min(a)`, which fails on an empty list.
    Least,
    /// `max(a)`, which fails on an empty list.
    Greatest,
    /// `xor(a)`.
    XorAll,
    /// `gcd(a)`, which is 0 for an empty list.
    GcdAll,
    /// `count(a, x)`.
    Count,
    /// `x in a`, with the arguments in that order.
    In,
    /// `a == b`.
    Same,
    /// `a[i]`, which fails unless `0 <= i < len(a)`.
    Item,
    /// `x..y`, with both ends.
    Range,
    /// `a[i:j]`, or with two arguments `a[i:]`. As in Python, an end below 0 counts from the back, and ends are clamped.
    Slice,
    /// `a + b`.
    Join,
    /// `a * x`, which is empty unless `x > 0`.
    Repeat,
    /// `indices(a)`.
    Indices,
    /// `sorted(a)`.
    Sorted,
    /// `reversed(a)`.
    Reversed,
    /// `distinct(a)`: the first of each value, in the order of `a`.
    Distinct,
    /// `digits(x)`, as they are written. It is `[0]` for 0, and fails below.
    Digits,
    /// `divisors(x)`, rising. It is empty for 0, and fails below.
    Divisors,
    /// `g[i]` of a [packed](super::rows) list of lists, which fails unless `0 <= i < len(g)`.
    Row,
}

impl Function {
    /// Those that are called by name, and for each argument whether it is a list.
    pub const NAMED: [(&str, Self, &[bool]); 18] = [
        ("isqrt", Self::Isqrt, &[false]),
        ("abs", Self::Abs, &[false]),
        ("popcount", Self::Popcount, &[false]),
        ("lowbit", Self::Lowbit, &[false]),
        ("log2", Self::Log2, &[false]),
        ("len", Self::Len, &[true]),
        ("sum", Self::Sum, &[true]),
        ("min", Self::Least, &[true]),
        ("max", Self::Greatest, &[true]),
        ("xor", Self::XorAll, &[true]),
        ("gcd", Self::GcdAll, &[true]),
        ("count", Self::Count, &[true, false]),
        ("indices", Self::Indices, &[true]),
        ("sorted", Self::Sorted, &[true]),
        ("reversed", Self::Reversed, &[true]),
        ("distinct", Self::Distinct, &[true]),
        ("digits", Self::Digits, &[false]),
        ("divisors", Self::Divisors, &[false]),
    ];

    /// Its name, unless it is written as an operator.
    pub fn name(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(_, function, _)| *function == self).map(|(name, ..)| *name)
    }

    pub fn makes_a_list(self) -> bool {
        self >= Self::Range
    }
}
