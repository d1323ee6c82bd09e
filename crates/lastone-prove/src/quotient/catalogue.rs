//! Numbers the heaps that play can reach, whatever names them: a game and a size, or the state of a program.

use std::hash::Hash;

use foldhash::HashMap;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, Result};

use super::heaps::HeapMoves;

/// Takes the heaps that one move leaves.
pub type VisitOption<'a, Name> = dyn FnMut(&[Name]) -> Result<()> + 'a;

/// Heaps with all their options. A heap keeps its number when more are added.
pub struct Catalogue<Name> {
    numbers: HashMap<Name, usize>,
    /// For each heap its options, each as the numbers of its heaps and then [`END`].
    options: Vec<Box<[u32]>>,
    memory: Lease,
}

const END: u32 = u32::MAX;
/// A guess at what a name holds outside itself, with what is kept of each heap while it is numbered.
const BYTES_A_HEAP: u64 = 160;

impl<Name: Clone + Hash + Ord + Send + Sync> Catalogue<Name> {
    pub fn new(budget: &Budget) -> Self {
        Self { numbers: HashMap::default(), options: vec![Box::default()], memory: budget.lease() }
    }

    /// The numbers of `heaps`, after adding them and all that they lead to.
    pub fn numbers(
        &mut self,
        heaps: &[Name],
        mut options_of: impl FnMut(&Name, &mut Meter, &mut VisitOption<Name>) -> Result<()>,
        meter: &mut Meter,
    ) -> Result<Vec<usize>> {
        // New heaps are numbered as they are met, and again when all are known.
        let (first, mut memory) = (self.options.len(), meter.budget().lease());
        let (mut met, mut places, mut options) = (Vec::new(), HashMap::default(), Vec::new());
        let mut meet = |name: &Name, met: &mut Vec<Name>, memory: &mut Lease| {
            if let Some(&number) = self.numbers.get(name).or_else(|| places.get(name)) {
                return Ok(number as u32);
            }
            let number = u32::try_from(first + met.len()).ok().filter(|&number| number < END);
            let number = number.ok_or_else(|| Error::undecided("undecided: play reaches too many different heaps"))?;
            memory.grow(BYTES_A_HEAP)?;
            memory.insert(&mut places, name.clone(), number as usize)?;
            memory.push(met, name.clone()).map(|()| number)
        };
        heaps.iter().try_for_each(|name| meet(name, &mut met, &mut memory).map(drop))?;
        let own_meter = &mut meter.budget().meter();
        while let Some(name) = met.get(options.len()).cloned() {
            let mut listed = Vec::new();
            options_of(&name, meter, &mut |option| {
                own_meter.spend(16 + 16 * option.len() as u64)?;
                for part in option {
                    let number = meet(part, &mut met, &mut memory)?;
                    memory.push(&mut listed, number)?;
                }
                memory.push(&mut listed, END)
            })?;
            memory.push(&mut options, listed.into_boxed_slice())?;
        }
        let heights = heights(&options, first, meter)?;
        // Short games come first, since a quotient is likeliest to stay small on them.
        let mut order = Vec::from_iter(0..met.len());
        order.sort_unstable_by_key(|&place| (heights[place], &met[place]));
        let mut renumbered = vec![0; met.len()];
        (first as u32..).zip(&order).for_each(|(number, &place)| renumbered[place] = number);
        drop((memory, places));
        for place in order {
            let mut listed = std::mem::take(&mut options[place]);
            for part in listed.iter_mut().filter(|part| **part != END && **part as usize >= first) {
                *part = renumbered[*part as usize - first];
            }
            self.memory.grow(BYTES_A_HEAP + size_of_val(&*listed) as u64)?;
            self.memory.push(&mut self.options, listed)?;
            self.memory.insert(&mut self.numbers, met[place].clone(), self.options.len() - 1)?;
        }
        Ok(heaps.iter().map(|name| self.numbers[name]).collect())
    }
}

/// For each heap from the number `first` on, the longest chain of such heaps that moves lead through.
fn heights(options: &[Box<[u32]>], first: usize, meter: &mut Meter) -> Result<Vec<usize>> {
    const UNSEEN: usize = 0;
    const ON_THE_WAY: usize = usize::MAX;
    let mut heights = vec![UNSEEN; options.len()];
    let new_parts = |place: usize| {
        options[place].iter().filter(|&&part| part != END).filter_map(move |&part| (part as usize).checked_sub(first))
    };
    for root in 0..options.len() {
        let mut way = Vec::from_iter((heights[root] == UNSEEN).then(|| (root, new_parts(root))));
        while let Some((place, parts)) = way.last_mut() {
            let place = *place;
            heights[place] = ON_THE_WAY;
            match parts.find(|&part| matches!(heights[part], UNSEEN | ON_THE_WAY)) {
                Some(part) if heights[part] == UNSEEN => way.push((part, new_parts(part))),
                Some(_) => return Err(Error::rules("a heap can come back in play, so that the game may never end")),
                None => {
                    meter.spend(8 + options[place].len() as u64)?;
                    heights[place] = 1 + new_parts(place).map(|part| heights[part]).max().unwrap_or(0);
                    way.pop();
                }
            }
        }
    }
    Ok(heights)
}

impl<Name: Send + Sync> HeapMoves for Catalogue<Name> {
    fn for_each_option(&self, heap: usize, meter: &mut Meter, visit: &mut dyn FnMut(&[usize])) -> Result<()> {
        let mut option = smallvec::SmallVec::<[usize; 4]>::new();
        for &part in &self.options[heap] {
            if part == END {
                visit(&option);
                option.clear();
            } else {
                option.push(part as usize);
            }
        }
        meter.spend(4 + 2 * self.options[heap].len() as u64)
    }
}
