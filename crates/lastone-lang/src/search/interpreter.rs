//! A program as an arena on numbers of any size, for the searches that overflow the [`machine`](super::machine).

use std::sync::Arc;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;

use crate::expr::{Datum, Scope};
use crate::program::{Program, Variable};
use crate::search::interner::{Interner, read_number, read_word, write_number, write_word};
use crate::search::{Arena, Halt, Listing, Node};

pub(super) struct Interpreter {
    program: Arc<Program>,
    has_player: bool,
    scope: Scope,
    interner: Interner,
}

pub fn write_state(state: &[Datum], key: &mut Vec<u8>) {
    for value in state {
        if let Datum::List(items) = value {
            write_word(items.len() as u64, key);
        }
        value.items().iter().for_each(|item| write_signed(item, key));
    }
}

/// The sign is the lowest bit.
fn write_signed(number: &IBig, key: &mut Vec<u8>) {
    write_number(&((number.unsigned_abs() << 1) | u8::from(*number < IBig::ZERO)), key);
}

fn read_signed(key: &mut &[u8]) -> IBig {
    let written = read_number(key);
    if written.bit(0) { -IBig::from(written >> 1) } else { (written >> 1).into() }
}

pub fn read_state(program: &Program, key: &mut &[u8]) -> Vec<Datum> {
    let read = |variable: &Variable| match variable.name.is_list() {
        true => Datum::List((0..read_word(key)).map(|_| read_signed(key)).collect()),
        false => Datum::Number(read_signed(key)),
    };
    program.variables.iter().map(read).collect()
}

fn intern(interner: &mut Interner, state: &[Datum], is_second_player: bool) -> Result<Node> {
    let mut key = vec![is_second_player.into()];
    write_state(state, &mut key);
    interner.node_of(&key)
}

impl Interpreter {
    pub(super) fn new(program: &Arc<Program>, givens: &[Datum], budget: &Budget) -> Self {
        let scope = Scope::of(givens.to_vec(), Vec::new());
        Self { program: Arc::clone(program), has_player: program.uses_player(), scope, interner: Interner::new(budget) }
    }

    pub(super) fn node_of(&mut self, state: &[Datum], is_second_player: bool) -> Result<Node> {
        intern(&mut self.interner, state, is_second_player && self.has_player)
    }

    pub(super) fn state_of(&self, node: Node) -> Vec<Datum> {
        read_state(&self.program, &mut &self.interner.bytes_of(node)[1..])
    }
}

impl Arena for Interpreter {
    type Gain = IBig;

    fn cursor_len(&self) -> usize {
        1
    }

    fn is_misere(&self) -> bool {
        self.program.misere
    }

    fn options(
        &mut self,
        node: Node,
        cursor: &mut [u64],
        is_fresh: bool,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Node], &IBig) -> bool,
    ) -> Result<Listing, Halt> {
        self.scope.state = self.state_of(node);
        self.scope.is_second_player = self.interner.bytes_of(node)[0] == 1;
        let Self { program, has_player, scope, interner } = self;
        if is_fresh && let Some(verdict) = program.ending(scope, meter)? {
            return Ok(Listing::Ended(verdict));
        }
        let is_finished = program.each_play(scope, &mut cursor[0], meter, &mut |play, meter| {
            let mut option = Vec::new();
            for (row, copies) in play.rows() {
                let node = intern(interner, &row, *has_player && !scope.is_second_player)?;
                meter.spend(64 + interner.bytes_of(node).len() as u64)?;
                option.extend(std::iter::repeat_n(node, if copies.bit(0) { 1 } else { 2 }));
            }
            Ok(visit(&option, &play.gain))
        })?;
        Ok(if is_finished { Listing::Finished } else { Listing::Stopped })
    }
}
