//! Merges the elements that no context tells apart.

use foldhash::HashMap;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

const NONE: u32 = u32::MAX;

/// The class of each element.
pub(super) struct Partition {
    class_of: Vec<u32>,
    classes: usize,
}

impl Partition {
    /// What an element costs at most, with the lists that refining makes.
    pub(super) const BYTES_EACH: u64 = 48;

    /// Both labels must occur.
    pub(super) fn by(labels: impl Iterator<Item = bool>) -> Self {
        Self { class_of: labels.map(u32::from).collect(), classes: 2 }
    }

    pub(super) fn classes(&self) -> usize {
        self.classes
    }

    /// Splits classes until the `successors` of each lie in one class.
    ///
    /// Generators commute, so this keeps what it did for earlier ones, and one call for each is enough.
    pub(super) fn refine(&mut self, successors: &[u32], meter: &mut Meter) -> Result<()> {
        loop {
            meter.spend(4 * successors.len() as u64)?;
            let before = self.classes;
            let mut first_target = vec![NONE; before];
            let mut split_off = HashMap::default();
            let refined = |(&class, &successor): (&u32, &u32)| {
                let (target, first) = (self.class_of[successor as usize], &mut first_target[class as usize]);
                if *first == NONE {
                    *first = target;
                }
                if *first == target {
                    return class;
                }
                let fresh = (before + split_off.len()) as u32;
                *split_off.entry(u64::from(class) << 32 | u64::from(target)).or_insert(fresh)
            };
            self.class_of = self.class_of.iter().zip(successors).map(refined).collect();
            self.classes += split_off.len();
            if self.classes == before {
                return Ok(());
            }
        }
    }

    /// Each element's class, numbered as they first appear, and the first element of each.
    pub(super) fn in_order_of_appearance(mut self) -> (Vec<u32>, Vec<usize>) {
        let (mut numbers, mut firsts) = (vec![NONE; self.classes], Vec::new());
        for (element, class) in self.class_of.iter_mut().enumerate() {
            let number = &mut numbers[*class as usize];
            if *number == NONE {
                *number = firsts.len() as u32;
                firsts.push(element);
            }
            *class = *number;
        }
        (self.class_of, firsts)
    }
}
