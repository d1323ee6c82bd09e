//! Holds the sweep to a table of every position.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastone_base::natural::big;
use lastone_lang::rules::parse;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

/// Takes `k * factor + constant` from each heap, for each `k` that `every` divides.
#[derive(Clone, Debug)]
struct Model {
    parts: Vec<(u64, u64)>,
    every: u64,
}

impl Model {
    fn text(&self) -> String {
        let part = |part: &(u64, u64)| match *part {
            (0, constant) => constant.to_string(),
            (factor, 0) => format!("{factor}*k"),
            (factor, constant) => format!("{factor}*k+{constant}"),
        };
        let condition = if self.every > 1 { format!(" where k%{}==0", self.every) } else { String::new() };
        format!("({}){condition}", self.parts.iter().map(part).join(","))
    }

    fn options<'a>(&'a self, heaps: &'a [u64]) -> impl Iterator<Item = Vec<u64>> + 'a {
        let after = |k: u64| heaps.iter().zip(&self.parts).map(|(heap, (a, b))| heap.checked_sub(k * a + b)).collect();
        (1..=heaps.iter().sum()).filter(|k| k % self.every == 0).map_while(after)
    }
}

fn sweep(rules: &str, misere: bool, corner: &[u64], most: u64) -> BTreeSet<Vec<u64>> {
    let (budget, mut losers) = (Budget::default(), BTreeSet::new());
    let (moves, corner) = (parse::rules(rules, &budget).unwrap().main, corner.iter().copied().map(big).collect_vec());
    let keep = |heaps: &[u64]| {
        assert!(losers.insert(heaps.to_vec()));
        Ok(())
    };
    Sweep::new(moves.vectors(), misere, &corner, &budget).unwrap().for_each_loser(most, &budget, keep).unwrap();
    losers
}

fn games(corner: impl Strategy<Value = Vec<u64>>) -> impl Strategy<Value = (Vec<u64>, Vec<Model>)> {
    corner.prop_flat_map(|corner| {
        let part = (prop_oneof![3 => 0..2u64, 1 => 2..4u64], prop_oneof![9 => Just(0), 1 => 1..3u64]);
        let model = (vec(part, corner.len()), prop_oneof![7 => Just(1), 1 => 2..4u64])
            .prop_map(|(parts, every)| Model { parts, every })
            .prop_filter("it takes nothing", |model| model.parts.iter().any(|part| *part != (0, 0)));
        (Just(corner), vec(model, 1..6))
    })
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(30))]

    #[test]
    fn any_vectors_match_a_plain_table(
        (corner, models) in games(prop_oneof![vec(0..20u64, 2), vec(0..7u64, 3), vec(0..4u64, 4), Just(vec![3, 140])]),
        misere: bool,
        most in 0..30u64,
    ) {
        let (rules, budget) = (models.iter().map(Model::text).join(" or "), Budget::default());
        let bigs = |heaps: &[u64]| heaps.iter().copied().map(big).collect_vec();
        let moves = parse::rules(&rules, &budget).unwrap().main;
        let (grid, mut losers) = (Grid::new(moves.vectors(), misere, &bigs(&corner), &budget).unwrap(), BTreeSet::new());
        for heaps in corner.iter().map(|&largest| 0..=largest).multi_cartesian_product() {
            let options = || models.iter().flat_map(|model| model.options(&heaps));
            let wins = options().any(|option| losers.contains(&option)) || (misere && options().next().is_none());
            prop_assert_eq!(grid.first_wins(&bigs(&heaps)), Some(wins), "{} at {:?}", rules, heaps);
            losers.extend((!wins).then_some(heaps));
        }
        losers.retain(|heaps| heaps.iter().sum::<u64>() <= most);
        prop_assert_eq!(sweep(&rules, misere, &corner, most), losers, "{}", rules);
    }
}

#[test]
fn long_runs_of_marks_are_leapt_in_wythoffs_game() {
    let pairs = (0..).map(|k: u64| (k + (5 * k * k).isqrt()) / 2).zip(0..).map(|(low, k)| [low, low + k]);
    let expected =
        pairs.take_while(|[_, high]| *high <= 20_000).flat_map(|[low, high]| [vec![low, high], vec![high, low]]);
    assert_eq!(sweep("(k,0), (0,k), (k,k)", false, &[20_000; 2], u64::MAX), expected.collect());
}

/// The figures are those that Project Euler gives in its problems 260 and 665.
#[test]
fn published_sums_of_losing_positions() {
    let sum = |losers: BTreeSet<Vec<u64>>| losers.iter().filter(|heaps| heaps.is_sorted()).flatten().sum::<u64>();
    let subsets = "(k,0,0), (0,k,0), (0,0,k), (k,k,0), (k,0,k), (0,k,k), (k,k,k)";
    assert_eq!(sum(sweep(subsets, false, &[100; 3], u64::MAX)), 173_895);
    assert_eq!(sum(sweep("(k,0), (0,k), (k,k), (k,2*k), (2*k,k)", false, &[1000; 2], 1000)), 117_002);
}
