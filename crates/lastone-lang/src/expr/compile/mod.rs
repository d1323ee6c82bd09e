//! Compiles expressions to closures on machine words, which allocate nothing once their buffers have grown.
//!
//! Compiled code words no error. It notes a [`Fault`] and goes on with zeros, and its caller then turns to
//! [`exact`](super::exact), whose values it otherwise shares.

mod lists;
mod loops;
mod numbers;
mod warm;

use std::ops::Range;
use std::sync::Arc;

use dashu_int::IBig;
use lastone_base::budget::{Lease, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::limits;
pub use loops::Loops;
pub use numbers::{floor_div_rem, gcd as gcd_of_words};
pub use warm::Warming;

use super::{Datum, Expr, Name, Role, Var};

/// Why compiled code has no value.
#[derive(Debug)]
pub enum Fault {
    /// A number needs more than a word.
    Overflow,
    /// The expression fails, as by a division by zero.
    Failure,
    Budget(Error),
}

/// A list, as a stretch of [`Registers::items`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ListSpan {
    pub start: usize,
    pub len: usize,
}

/// What compiled code reads and writes.
pub struct Registers {
    /// The variables of one-line rules, `player`, the state, and then constants and the names of `for`s.
    pub numbers: Vec<i64>,
    /// The state's lists by the same slots, and then those of `for`s.
    pub lists: Vec<ListSpan>,
    /// A stack of lists: constants, the state's, and then those being worked with. Who reads a list pops it.
    pub items: Vec<i64>,
    /// The items of comprehensions that are not finished.
    gathered: Vec<i64>,
    /// The first thing that went wrong.
    pub fault: Option<Fault>,
    pub lease: Lease,
}

type Closure<T> = Box<dyn Fn(&mut Registers, &mut Meter) -> T + Send + Sync>;

/// Code for a number.
pub enum NumberCode {
    Slot(usize),
    Run(Closure<i64>),
}

/// Code for a list.
pub enum ListCode {
    Constant(ListSpan),
    Slot(usize),
    Run(Closure<ListSpan>),
}

/// A `given`, once it is in the registers.
#[derive(Clone, Copy)]
enum Constant {
    Number(usize),
    List(ListSpan),
    TooLarge,
}

pub struct Compiler<'m, 'b> {
    pub registers: Registers,
    givens: Vec<Constant>,
    locals: Vec<(Arc<str>, usize)>,
    /// Whether the code being made is run at once, for its constant value.
    is_folding: bool,
    meter: &'m mut Meter<'b>,
}

impl ListSpan {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

impl Registers {
    pub const PLAYER: usize = Var::ALL.len();

    /// The slot of a variable of the state.
    #[inline]
    pub fn slot_of(variable: usize) -> usize {
        Self::PLAYER + 1 + variable
    }

    #[cold]
    pub fn fail<T: Default>(&mut self, fault: Fault) -> T {
        self.fault.get_or_insert(fault);
        T::default()
    }

    #[inline(always)]
    pub fn or_overflow(&mut self, number: Option<i64>) -> i64 {
        number.unwrap_or_else(|| self.fail(Fault::Overflow))
    }

    #[inline(always)]
    pub fn within_budget<T: Default>(&mut self, result: Result<T>) -> T {
        result.unwrap_or_else(|error| self.fail(Fault::Budget(error)))
    }

    /// Whether to go on, after `work` more steps.
    #[inline(always)]
    pub fn spend(&mut self, work: usize, meter: &mut Meter) -> bool {
        self.within_budget(meter.spend(work as u64));
        self.fault.is_none()
    }

    /// Whether a list of `len` items can be pushed. It is then paid for.
    #[inline]
    pub fn make_room(&mut self, len: usize, meter: &mut Meter) -> bool {
        if len > limits::LIST_ITEMS {
            return self.fail(Fault::Failure);
        }
        let reserved = self.reserve(len);
        self.within_budget(reserved);
        self.spend(len, meter)
    }

    /// Claims the memory for `len` more items.
    #[inline]
    fn reserve(&mut self, len: usize) -> Result<()> {
        // A packed state and a move's new numbers are pushed unasked, and must not make a long stack double.
        let spare = u64::BITS as usize + self.numbers.len();
        let total = self.items.len() + len + spare;
        self.lease.reserve(&mut self.items, total)
    }

    /// The list of everything that was pushed from `start` on.
    #[inline]
    pub fn since(&self, start: usize) -> ListSpan {
        ListSpan { start, len: self.items.len() - start }
    }

    /// Pushes a copy of `list`.
    #[inline]
    pub fn copy(&mut self, list: ListSpan, meter: &mut Meter) -> ListSpan {
        let start = self.items.len();
        if self.make_room(list.len, meter) {
            self.items.extend_from_within(list.range());
        }
        self.since(start)
    }
}

impl NumberCode {
    fn of(run: impl Fn(&mut Registers, &mut Meter) -> i64 + Send + Sync + 'static) -> Self {
        Self::Run(Box::new(run))
    }

    #[inline(always)]
    pub fn run(&self, registers: &mut Registers, meter: &mut Meter) -> i64 {
        match self {
            Self::Slot(slot) => registers.numbers[*slot],
            Self::Run(run) => run(registers, meter),
        }
    }
}

impl ListCode {
    fn of(run: impl Fn(&mut Registers, &mut Meter) -> ListSpan + Send + Sync + 'static) -> Self {
        Self::Run(Box::new(run))
    }

    /// The list, which may be left on the stack.
    #[inline(always)]
    pub fn run(&self, registers: &mut Registers, meter: &mut Meter) -> ListSpan {
        match self {
            Self::Constant(list) => *list,
            Self::Slot(slot) => registers.lists[*slot],
            Self::Run(run) => run(registers, meter),
        }
    }
}

impl<'m, 'b> Compiler<'m, 'b> {
    /// For expressions over these `givens`, and a state of so many `variables`.
    pub fn new(givens: &[Datum], variables: usize, meter: &'m mut Meter<'b>) -> Result<Self> {
        let slots = Registers::slot_of(variables);
        let registers = Registers {
            numbers: vec![0; slots],
            lists: vec![ListSpan::default(); slots],
            items: Vec::new(),
            gathered: Vec::new(),
            fault: None,
            lease: meter.budget().lease(),
        };
        let mut compiler = Self { registers, givens: Vec::new(), locals: Vec::new(), is_folding: false, meter };
        for given in givens {
            let constant = match given {
                Datum::Number(number) => compiler.word(number),
                Datum::List(items) => compiler.words(items.iter())?,
            };
            compiler.givens.push(constant);
        }
        Ok(compiler)
    }

    pub fn number(&mut self, expr: &Expr) -> NumberCode {
        let constant = match expr {
            Expr::Number(number) => self.word(number),
            Expr::Var(var) => return NumberCode::Slot(*var as usize),
            Expr::Name(name) => match name.role {
                Role::Given(index) => self.givens[index],
                _ => return NumberCode::Slot(self.slot_of(name)),
            },
            _ => match self.folded(expr, Self::operation, NumberCode::run) {
                Ok(word) => Constant::Number(self.new_slot(word)),
                Err(code) => return code,
            },
        };
        match constant {
            Constant::Number(slot) => NumberCode::Slot(slot),
            _ => NumberCode::of(|registers, _| registers.fail(Fault::Overflow)),
        }
    }

    pub fn list(&mut self, expr: &Expr) -> ListCode {
        let constant = match expr {
            Expr::Name(name) => match name.role {
                Role::Given(index) => self.givens[index],
                _ => return ListCode::Slot(self.slot_of(name)),
            },
            _ => match self.folded(expr, Self::list_operation, ListCode::run) {
                Ok(list) => Constant::List(list),
                Err(code) => return code,
            },
        };
        match constant {
            Constant::List(list) => ListCode::Constant(list),
            _ => ListCode::of(|registers, _| registers.fail(Fault::Overflow)),
        }
    }

    /// The value of `expr` if the `given`s fix it, and otherwise its code.
    fn folded<Code, T>(
        &mut self,
        expr: &Expr,
        compile: fn(&mut Self, &Expr) -> Code,
        run: fn(&Code, &mut Registers, &mut Meter) -> T,
    ) -> Result<T, Code> {
        if self.is_folding || !expr.depends_only_on(&|name| matches!(name.role, Role::Given(_))) {
            return Err(compile(self, expr));
        }
        self.is_folding = true;
        let code = compile(self, expr);
        self.is_folding = false;
        let kept = self.registers.items.len();
        let value = run(&code, &mut self.registers, self.meter);
        // Play may never get to what fails here.
        if self.registers.fault.take().is_some() {
            self.registers.items.truncate(kept);
            return Err(code);
        }
        Ok(value)
    }

    fn word(&mut self, number: &IBig) -> Constant {
        i64::try_from(number).map_or(Constant::TooLarge, |word| Constant::Number(self.new_slot(word)))
    }

    fn words<'n>(&mut self, numbers: impl ExactSizeIterator<Item = &'n IBig>) -> Result<Constant> {
        self.registers.reserve(numbers.len())?;
        let items = &mut self.registers.items;
        let (start, len) = (items.len(), numbers.len());
        items.extend(numbers.map_while(|number| i64::try_from(number).ok()));
        Ok(if items.len() == start + len { Constant::List(ListSpan { start, len }) } else { Constant::TooLarge })
    }

    fn new_slot(&mut self, value: i64) -> usize {
        self.registers.numbers.push(value);
        self.registers.lists.push(ListSpan::default());
        self.registers.numbers.len() - 1
    }

    fn slot_of(&self, name: &Name) -> usize {
        match name.role {
            Role::State(variable) => Registers::slot_of(variable),
            Role::Player => Registers::PLAYER,
            _ => self.locals.iter().rfind(|(text, _)| *text == name.text).expect("the names were checked").1,
        }
    }
}
