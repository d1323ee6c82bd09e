//! Draws positions to label: all the small ones, and then lines through ever larger boxes.
//!
//! A line runs one number through its whole range, and so meets the rare losing positions that scattered points miss.

use dashu_int::IBig;
use fastrand::Rng;
use itertools::Itertools;
use lastone_lang::expr::{Datum, Name, Role, Sort};

/// A lone number is drawn without gaps, and a line is at most this long.
const LONGEST_LINE: u64 = 256;

/// The same rules always get the same formula. Draw no `usize` from it, since that differs in a browser.
pub(super) fn seeded() -> Rng {
    Rng::with_seed(0)
}

/// The positions whose lists have `len` numbers, and whose numbers go up to `top`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SampleSize {
    pub len: usize,
    pub top: u64,
}

/// A position as plain numbers: one list for each input.
pub(super) type Point = Vec<Vec<u64>>;

pub(super) fn data(inputs: &[Name], point: &Point) -> Vec<Datum> {
    let datum = |(name, numbers): (&Name, &Vec<u64>)| match name.sort {
        Sort::Number => Datum::Number(numbers[0].into()),
        _ => Datum::List(numbers.iter().map(|&number| IBig::from(number)).collect()),
    };
    inputs.iter().zip(point).map(datum).collect()
}

/// A `given` is a parameter from 1 up.
fn least(name: &Name) -> u64 {
    matches!(name.role, Role::Given(_)).into()
}

impl SampleSize {
    /// The input that each number of a position belongs to.
    fn owners(self, inputs: &[Name]) -> Vec<usize> {
        let places = |(index, name): (usize, &Name)| vec![index; if name.is_list() { self.len } else { 1 }];
        inputs.iter().enumerate().flat_map(places).collect()
    }

    /// All its positions if they are few, and otherwise about `count`.
    pub(super) fn points(self, inputs: &[Name], count: usize, random: &mut Rng) -> Vec<Point> {
        let owners = self.owners(inputs);
        let point = |numbers: &[u64]| {
            let mut point = vec![Vec::new(); inputs.len()];
            owners
                .iter()
                .zip(numbers)
                .for_each(|(&owner, &number)| point[owner].push(number.max(least(&inputs[owner]))));
            point
                .iter_mut()
                .zip(inputs)
                .filter(|(_, name)| name.sort == Sort::Bag)
                .for_each(|(bag, _)| bag.sort_unstable());
            point
        };
        let all = (self.top + 1).checked_pow(owners.len() as u32).unwrap_or(u64::MAX);
        if all <= 2 * count as u64 || (owners.len() == 1 && self.top <= 1 << 14) {
            return owners
                .iter()
                .map(|_| 0..=self.top)
                .multi_cartesian_product()
                .map(|numbers| point(&numbers))
                .collect();
        }
        let mut points = Vec::new();
        while points.len() < count {
            let mut numbers = self.numbers(owners.len(), random);
            points.push(point(&numbers));
            let moving = random.u64(0..owners.len() as u64) as usize;
            let length = if owners.len() > 2 { LONGEST_LINE / 8 } else { LONGEST_LINE };
            let first = numbers[moving].saturating_sub(length / 2).min(self.top.saturating_sub(length));
            for number in first..=self.top.min(first + length) {
                numbers[moving] = number;
                points.push(point(&numbers));
            }
        }
        points
    }

    /// Numbers in one of several styles, since even ones alone, repeats and round ones are rare by chance.
    fn numbers(self, count: usize, random: &mut Rng) -> Vec<u64> {
        let (top, low) = (self.top, random.u64(0..=2).min(1));
        let any = |random: &mut Rng| random.u64(low..=top);
        let of_any_scale = |random: &mut Rng| (any(random) >> random.u64(0..=top.ilog2().into())).max(low);
        let few: Vec<u64> = [1, of_any_scale(random), any(random)].into();
        let (style, modulus) = (random.u64(0..=6), [2, 2, 3, 4][random.u64(0..=3) as usize]);
        let (residue, unit) = (random.u64(0..=2 * modulus) % modulus, of_any_scale(random).max(1));
        let draw = |_| match style {
            0 => of_any_scale(random),
            1 => few[random.u64(0..=2) as usize],
            2 => any(random) / modulus * modulus + residue,
            3 => any(random) / unit * unit,
            4 => random.u64(1..=3) << random.u64(0..top.ilog2() as u64),
            _ => any(random),
        };
        (0..count)
            .map(draw)
            .map(|number| if number > top { number.saturating_sub(modulus).min(top) } else { number })
            .collect()
    }
}
