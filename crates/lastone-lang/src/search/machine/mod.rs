//! A program compiled for the search: its states are packed, and its moves run on machine words.

mod layout;
mod moves;
mod store;

use std::sync::Arc;

use lastone_base::budget::Meter;
use lastone_base::error::Result;
use layout::BitLayout;
use moves::CompiledMove;
use store::StateStore;

use crate::expr::compile::{Compiler, Fault, ListSpan, NumberCode, Registers};
use crate::expr::{Datum, Scope, Sort};
use crate::program::{Program, Verdict};
use crate::search::{Arena, Halt, Listing, Node};

/// After so many new layouts for states of a new shape, states are numbered instead, which suits any shape.
const MOST_SHAPES: u32 = 2;

pub(super) struct Machine {
    program: Arc<Program>,
    givens: Vec<Datum>,
    endings: Vec<(Verdict, NumberCode)>,
    moves: Vec<CompiledMove>,
    depth: usize,
    registers: Registers,
    /// The height of the stack of lists when it holds only constants.
    constants: usize,
    store: StateStore,
    shapes: u32,
    /// The new value of each variable that a move changes, and the heaps of a split.
    changed: Vec<Option<ListSpan>>,
    parts: Vec<Node>,
}

/// A state in words, with a number as a list of one.
pub(super) fn in_words(state: &[Datum]) -> Option<Vec<Vec<i64>>> {
    state.iter().map(|value| value.items().iter().map(|item| item.try_into().ok()).collect()).collect()
}

impl Machine {
    /// Its layout suits `first`.
    pub(super) fn new(program: &Arc<Program>, givens: &[Datum], first: &[Vec<i64>], meter: &mut Meter) -> Result<Self> {
        let sorts: Vec<Sort> = program.variables.iter().map(|variable| variable.name.sort).collect();
        let store =
            StateStore::new(BitLayout::of(program, givens, first), sorts, program.uses_player(), meter.budget());
        let mut compiler = Compiler::new(givens, program.variables.len(), meter)?;
        let endings = program.endings.iter().map(|end| (end.verdict, compiler.number(&end.condition))).collect();
        let moves: Vec<_> = program.moves.iter().map(|rule| CompiledMove::new(program, rule, &mut compiler)).collect();
        Ok(Self {
            program: Arc::clone(program),
            givens: givens.to_vec(),
            endings,
            depth: moves.iter().map(|rule| rule.loops.depth()).max().unwrap_or(0),
            moves,
            constants: compiler.registers.items.len(),
            registers: compiler.registers,
            store,
            shapes: 0,
            changed: vec![None; program.variables.len()],
            parts: Vec::new(),
        })
    }

    /// The node of a state, or [`Halt::Overflow`] if the layout does not hold it.
    pub(super) fn node_of(&mut self, state: &[Vec<i64>], is_second_player: bool) -> Result<Node, Halt> {
        self.store.node_of(is_second_player, |variable, _| &state[variable])?.ok_or(Halt::Overflow)
    }

    /// After an overflow in the search of `root`, changes the layout if that was the cause. All nodes are then new.
    pub(super) fn make_room(&mut self, root: &[Vec<i64>], meter: &Meter) -> bool {
        let (Some((variable, bits)), Some(old)) = (self.store.outgrown.take(), self.store.layout.take()) else {
            return false;
        };
        let keeps_its_shape = |layout: &BitLayout| layout.fields[variable].shape.pack(&root[variable]).is_some();
        let mut layout = old.widened(variable, bits).filter(keeps_its_shape);
        if layout.is_none() && !keeps_its_shape(&old) && self.shapes < MOST_SHAPES {
            self.shapes += 1;
            layout = BitLayout::of(&self.program, &self.givens, root);
        }
        self.store = StateStore::new(layout, self.store.sorts.clone(), self.store.has_player, meter.budget());
        true
    }

    /// The state of a node, and whose turn it is.
    pub(super) fn scope_of(&mut self, node: Node, meter: &mut Meter) -> Result<Scope> {
        let registers = &mut self.registers;
        registers.items.truncate(self.constants);
        self.store.load(node, registers, meter);
        if let Some(Fault::Budget(error)) = registers.fault.take() {
            return Err(error);
        }
        let value = |(variable, sort): (usize, &Sort)| match (sort, Registers::slot_of(variable)) {
            (Sort::Number, slot) => Datum::Number(registers.numbers[slot].into()),
            (_, slot) => {
                Datum::List(registers.items[registers.lists[slot].range()].iter().map(|item| (*item).into()).collect())
            }
        };
        let mut scope = Scope::of(self.givens.clone(), self.store.sorts.iter().enumerate().map(value).collect());
        scope.is_second_player = registers.numbers[Registers::PLAYER] == 2;
        Ok(scope)
    }

    /// What a fault at `node` means. The interpreter meets the same failure first, and words it.
    #[cold]
    fn halt(&mut self, fault: Fault, node: Node, meter: &mut Meter) -> Halt {
        let mut replay = || {
            let scope = self.scope_of(node, meter)?;
            self.program.ending(&scope, meter)?;
            self.program.each_play(&scope, &mut 0, meter, &mut |_, _| Ok(true))
        };
        match fault {
            Fault::Budget(error) => error.into(),
            Fault::Failure => replay().map_or_else(Halt::from, |_| Halt::Overflow),
            Fault::Overflow => Halt::Overflow,
        }
    }
}

impl Arena for Machine {
    type Gain = i64;

    /// The move, and the turn of each of its `for`s.
    fn cursor_len(&self) -> usize {
        1 + self.depth
    }

    fn is_misere(&self) -> bool {
        self.program.misere
    }

    #[inline(always)]
    fn options(
        &mut self,
        node: Node,
        cursor: &mut [u64],
        is_fresh: bool,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Node], &i64) -> bool,
    ) -> Result<Listing, Halt> {
        let Self { endings, moves, registers, store, changed, parts, .. } = self;
        registers.items.truncate(self.constants);
        store.load(node, registers, meter);
        let ending = endings.iter().filter(|_| is_fresh).find(|(_, test)| test.run(registers, meter) != 0);
        let mut listing = ending.map_or(Listing::Finished, |(verdict, _)| Listing::Ended(*verdict));
        let (number, turns) = cursor.split_first_mut().expect("the cursor starts with the move");
        while listing == Listing::Finished
            && let Some(rule) = moves.get(*number as usize)
        {
            let went_on = rule.loops.run(turns, registers, meter, &mut |registers, meter| {
                let (kept, mut next) = (registers.items.len(), [node]);
                let option = match &store.layout {
                    Some(layout) if rule.split.is_none() => {
                        repacked(rule, &mut next[0], layout, &mut store.outgrown, registers, meter).then_some(&next[..])
                    }
                    _ => rebuilt(rule, store, changed, parts, registers, meter).then_some(&parts[..]),
                };
                registers.items.truncate(kept);
                let gain = rule.gain.as_ref().filter(|_| option.is_some()).map_or(0, |gain| gain.run(registers, meter));
                registers.spend(rule.work, meter) && option.is_none_or(|option| visit(option, &gain))
            });
            if went_on { *number += 1 } else { listing = Listing::Stopped }
        }
        if registers.fault.is_none() {
            return Ok(listing);
        }
        let fault = registers.fault.take().expect("it was just seen");
        Err(self.halt(fault, node, meter))
    }
}

/// Makes a move on the packed `node`, and returns whether it is legal.
#[inline(always)]
fn repacked(
    rule: &CompiledMove,
    node: &mut Node,
    layout: &BitLayout,
    outgrown: &mut Option<(usize, u32)>,
    registers: &mut Registers,
    meter: &mut Meter,
) -> bool {
    let (mut is_legal, mut too_wide) = (true, None);
    *node ^= layout.player;
    for update in &rule.updates {
        is_legal &= update.repack(node, layout, &mut too_wide, registers, meter);
    }
    if is_legal && too_wide.is_some() && registers.fault.is_none() {
        *outgrown = too_wide;
        return registers.fail(Fault::Overflow);
    }
    is_legal
}

/// Makes a move on the registers, puts what it leaves in `parts`, and returns whether it is legal.
#[inline(never)]
fn rebuilt(
    rule: &CompiledMove,
    store: &mut StateStore,
    changed: &mut [Option<ListSpan>],
    parts: &mut Vec<Node>,
    registers: &mut Registers,
    meter: &mut Meter,
) -> bool {
    let mut is_legal = true;
    changed.fill(None);
    for update in &rule.updates {
        changed[update.variable] = update.pushed(registers, meter);
        is_legal &= changed[update.variable].is_some();
    }
    let split = rule.split.as_ref().map(|split| split.run(registers, meter));
    if !is_legal
        || registers.fault.is_some()
        || split.is_some_and(|split| registers.items[split.range()].iter().any(|size| *size < 0))
    {
        return false;
    }
    parts.clear();
    if let Err(error) = registers.lease.reserve(parts, split.map_or(1, |split| split.len)) {
        return registers.fail(Fault::Budget(error));
    }
    for part in 0..split.map_or(1, |split| split.len) {
        if let Some(split) = split {
            changed[0] = Some(ListSpan { start: split.start + part, len: 1 });
        }
        let Registers { numbers, lists, items, .. } = &*registers;
        let value = |variable: usize, sort: Sort| match (changed[variable], Registers::slot_of(variable)) {
            (Some(new), _) => &items[new.range()],
            (None, slot) if sort != Sort::Number => &items[lists[slot].range()],
            (None, slot) => &numbers[slot..=slot],
        };
        match store.node_of(numbers[Registers::PLAYER] == 1, value) {
            Ok(Some(node)) => parts.push(node),
            Ok(None) => return registers.fail(Fault::Overflow),
            Err(error) => return registers.fail(Fault::Budget(error)),
        }
    }
    true
}
