use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::natural::big;
use proptest::prelude::*;

use super::histogram;
use super::spectrum::{Bar, Spectrum};
use super::tuples::Tuples;
use crate::values::Band;

/// Every choice of `heaps` of the `items`.
fn choices(items: &[u64], heaps: u64, unordered: bool) -> Vec<Vec<u64>> {
    if heaps == 0 {
        return vec![Vec::new()];
    }
    let starting_at = |place: usize| {
        let rests = choices(&items[if unordered { place } else { 0 }..], heaps - 1, unordered);
        rests.into_iter().map(move |rest| [&[items[place]], &rest[..]].concat())
    };
    (0..items.len()).flat_map(starting_at).collect()
}

/// Bars from the gap before each, its width and its count.
fn bars(shapes: &[(u64, u64, u64)]) -> Vec<Bar> {
    let mut next = 0;
    let bar = |&(gap, width, count): &(u64, u64, u64)| {
        next += gap + width;
        Bar { first: big(next - width), last: big(next - 1), count: big(count) }
    };
    shapes.iter().map(bar).collect()
}

fn values(bars: &[Bar]) -> Vec<u64> {
    let small = lastone_base::natural::clamped;
    let of_bar =
        |bar: &Bar| (small(&bar.first)..=small(&bar.last)).collect::<Vec<_>>().repeat(small(&bar.count) as usize);
    bars.iter().flat_map(of_bar).collect()
}

fn bands(bars: &[Bar]) -> Vec<Band> {
    bars.iter()
        .map(|bar| Band { first: bar.first.clone(), step: big(1), len: bar.width(), count: bar.count.clone() })
        .collect()
}

fn any_modulus() -> impl Strategy<Value = UBig> {
    prop_oneof![
        (1..40u64).prop_map(big),
        any::<u32>().prop_map(|m| big(m.into()) + 1u8),
        (1..60usize).prop_map(|power| big(6).pow(power))
    ]
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(75))]

    #[test]
    fn the_transform_follows_its_definition(shapes in prop::collection::vec((0..150u64, 1..70u64, 1..3u64), 1..5), scale in 0..2usize) {
        let (mut bars, scale) = (bars(&shapes), UBig::ONE << (80 * scale));
        let values = values(&bars);
        bars.iter_mut().for_each(|bar| bar.count *= &scale);
        let spectrum = Spectrum::of(&bars, &Budget::default()).unwrap();
        let mut expected = std::collections::BTreeMap::<IBig, UBig>::new();
        for character in 0..1 << spectrum.bits {
            let result: i64 = values.iter().map(|value| 1 - 2 * i64::from((value & character).count_ones() % 2)).sum();
            *expected.entry(IBig::from(result) * &scale).or_default() += 1u8;
        }
        prop_assert_eq!(spectrum.classes, expected);
    }

    #[test]
    fn counts_agree_with_enumeration(
        shapes in prop::collection::vec((prop_oneof![4 => 0..3u64, 1 => 0..1u64 << 50], 1..3u64, 1..3u64), 1..4),
        heaps in 1..5u64,
        unordered: bool,
    ) {
        let (bars, tuples, budget) = (bars(&shapes), Tuples { heaps, unordered, modulus: None }, Budget::default());
        let all = choices(&values(&bars), heaps, unordered);
        let balanced = all.iter().filter(|values| values.iter().fold(0, |sum, value| sum ^ value) == 0).count();
        prop_assert_eq!(tuples.balanced(&bands(&bars), &budget).unwrap(), balanced.into());
        prop_assert_eq!(tuples.total(&values(&bars).len().into(), &budget).unwrap(), all.len().into());
    }

    #[test]
    fn a_modular_count_is_the_remainder_of_the_exact_one(
        shapes in prop::collection::vec((0..40u64, 1..40u64, prop_oneof![1..3u64, 1..u64::MAX]), 1..4),
        heaps in 1..60u64,
        unordered: bool,
        modulus in any_modulus(),
    ) {
        let exact = Tuples { heaps, unordered, modulus: None };
        let count = |tuples: Tuples| tuples.reduced(tuples.balanced(&bands(&bars(&shapes)), &Budget::default()).unwrap());
        prop_assert_eq!(count(Tuples { modulus: Some(&modulus), ..exact }), count(exact) % &modulus);
    }

    #[test]
    fn overlapping_bands_add_up(shapes in prop::collection::vec((0..20u64, 1..4u64, 1..12u64, 1..3u64), 1..6)) {
        let band = |&(first, step, len, count)| Band { first: big(first), step: big(step), len: big(len), count: big(count) };
        let (bands, budget) = (shapes.iter().map(band).collect::<Vec<_>>(), Budget::default());
        let listed = |&(first, step, len, count): &(u64, u64, u64, u64)| (0..len * count).map(move |i| first + i % len * step);
        let mut expected: Vec<u64> = shapes.iter().flat_map(listed).collect();
        let mut found = values(&histogram::bars(&bands, &mut budget.lease(), &budget).unwrap());
        expected.sort_unstable();
        found.sort_unstable();
        prop_assert_eq!(&found, &expected);
        prop_assert_eq!(histogram::count_of(&bands, &big(15)), expected.iter().filter(|value| **value == 15).count().into());
        let equal_pairs: usize = expected.chunk_by(u64::eq).map(|equal| equal.len().pow(2)).sum();
        prop_assert_eq!(Tuples { heaps: 2, unordered: false, modulus: None }.balanced(&bands, &budget).unwrap(), equal_pairs.into());
    }
}
