use std::collections::HashMap;

use itertools::Itertools;
use lastone_base::advice::Shortage;
use lastone_base::budget::Budget;
use lastone_kernels::code::{Code, Digit};
use lastone_prove::quotient::{Decider, Grower, QuotientStatus, as_code};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::{CountOptions, ExplainOptions, Game, Method, Natural, SolveOptions, Solver, TableOptions, Winner};

struct Dice(TestRng);

impl Dice {
    fn seeded(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    /// Now and then with three parts, unequal parts, a split that takes nothing, or digits that repeat.
    fn code(&mut self) -> Code {
        let (base, unequal) = (if self.below(5) == 0 { 16 } else { 8 }, self.below(8) == 0);
        let first = Digit::new(if self.below(6) == 0 { 4 } else { 0 }, unequal);
        let mut digits: Vec<Digit> = (0..=self.below(4)).map(|_| Digit::new(self.below(base) as u8, unequal)).collect();
        let repeating = digits.split_off(digits.len() - usize::from(self.below(8) == 0));
        Code::new([first].into_iter().chain(digits).collect(), repeating)
    }

    fn heaps(&mut self, largest: usize, mut stones: usize) -> Vec<usize> {
        let heaps = (0..=self.below(5)).map(|_| {
            let heap = self.below(largest.min(stones) + 1);
            stones -= heap;
            heap
        });
        heaps.collect()
    }
}

/// Play by the definition. A heap is the place of its code, and its size.
struct Exact {
    codes: Vec<Code>,
    values: HashMap<Vec<(usize, usize)>, u32>,
}

impl Exact {
    fn of(codes: &[&Code]) -> Self {
        Self { codes: codes.iter().copied().cloned().collect(), values: HashMap::new() }
    }

    /// The misère Grundy value, which is 0 where the player to move loses.
    fn value(&mut self, mut heaps: Vec<(usize, usize)>) -> u32 {
        heaps.retain(|&(_, size)| size > 0);
        heaps.sort_unstable();
        if let Some(&value) = self.values.get(&heaps) {
            return value;
        }
        let mut reached = Vec::new();
        for (place, &(game, size)) in heaps.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
            for parts in options(&self.codes[game], size) {
                let mut option = heaps.clone();
                option.splice(place..=place, parts.into_iter().map(|part| (game, part)));
                reached.push(self.value(option));
            }
        }
        let value = if reached.is_empty() { 1 } else { (0..).find(|value| !reached.contains(value)).unwrap() };
        self.values.insert(heaps, value);
        value
    }

    fn loses(&mut self, heaps: &[usize]) -> bool {
        self.value(heaps.iter().map(|&size| (0, size)).collect()) == 0
    }
}

fn options(code: &Code, heap: usize) -> Vec<Vec<usize>> {
    let mut options = Vec::new();
    let visit = |_, parts: &[u64]| {
        options.push(parts.iter().map(|&part| part as usize).collect());
        Ok::<(), ()>(())
    };
    code.for_each_move(heap as u64, visit).unwrap();
    options
}

fn misere(rules: impl ToString) -> Game {
    rules.to_string().parse::<Game>().unwrap().misere()
}

fn code(rules: &str) -> Code {
    as_code(&misere(rules).0.one_line().unwrap().rules().main).unwrap()
}

fn naturals(heaps: &[usize]) -> Vec<Natural> {
    heaps.iter().map(|&heap| (heap as u64).into()).collect()
}

#[test]
fn published_quotients_are_found() {
    let report = |rules: &str, to: u64| {
        misere(rules).explain(&ExplainOptions::default().with_to(to), &Budget::default()).unwrap().quotient.unwrap()
    };
    for (rules, to, figures) in [
        ("0.75", 999, "order 8, of which 2 losing; period 2, preperiod 8 (proved)"),
        ("0.123", 999, "order 20, of which 5 losing; period 5, preperiod 5 (proved)"),
        ("0.15", 999, "order 42, of which 12 losing; period 10, preperiod 66 (proved)"),
        ("kayles", 167, "order 40, of which 9 losing; period 12, preperiod 71 (proved)"),
        ("kayles", 166, "order 40, of which 9 losing (partial: for heaps up to 166)"),
        ("0.264", 13, "order 176, of which 28 losing (partial: for heaps up to 13)"),
        ("nim", 8, "order 18, of which 2 losing (partial: for heaps up to 8)"),
    ] {
        assert_eq!(report(rules, to).summary.to_string(), figures, "{rules}");
    }
    let nim = report("nim", 4);
    assert_eq!(nim.presentation.to_string(), "<a, b, c | a^2=1, b^3=b, b^2c=c, c^2=b^2>");
    assert_eq!((nim.losing.join(" "), nim.values.join(" ")), ("a b^2".to_owned(), "1 a b ab c".to_owned()));
}

#[test]
fn quotients_and_the_search_past_them_agree_with_exact_play() {
    let (mut dice, budget, mut searched) = (Dice::seeded(1), Budget::default(), 0);
    for _ in 0..120 {
        let (code, mut grower) = (dice.code(), Grower::new(&budget));
        let _ = grower.grow(&code, Some(40), &mut budget.clone().with_effort(1 << 20).meter());
        // So little memory stops the growth early, and leaves the rest to the search.
        let (quotient, mut decider) = (grower.quotient(), Decider::new(&budget));
        let _ = decider.grow(&code, Some(40), &Budget::default().with_memory(600));
        let (mut exact, largest) =
            (Exact::of(&[&code]), if quotient.cycle().is_some() { 18 } else { quotient.last_heap() });
        for _ in 0..30 {
            let heaps = dice.heaps(largest, 18);
            assert_eq!(quotient.loses(heaps.iter().copied()), exact.loses(&heaps), "{code} {heaps:?}");
            assert_eq!(decider.loses(&heaps, &code, &budget), Ok(exact.loses(&heaps)), "{code} {heaps:?}");
        }
        searched += usize::from(decider.basis().contains("search"));
    }
    assert!(searched > 40, "{searched}");
}

/// Sibert and Conway (1992): misère Kayles has the outcomes of normal Kayles, except in these families.
fn is_exceptional_in_kayles(heaps: &[usize]) -> bool {
    const EVEN: Option<usize> = Some(0);
    const ODD: Option<usize> = Some(1);
    const ONE: Option<usize> = None;
    let families: [&[(Option<usize>, &[usize])]; 9] = [
        &[(EVEN, &[5]), (EVEN, &[4, 1])],
        &[(EVEN, &[17, 12, 9]), (EVEN, &[20, 4, 1])],
        &[(ONE, &[25]), (EVEN, &[17, 12, 9]), (ODD, &[20, 4, 1])],
        &[(ODD, &[5]), (ODD, &[4, 1])],
        &[(EVEN, &[5]), (ODD, &[4, 1])],
        &[(ODD, &[9]), (EVEN, &[4, 1])],
        &[(ONE, &[12]), (EVEN, &[4, 1])],
        &[(EVEN, &[17, 12, 9]), (ODD, &[20, 4, 1])],
        &[(ONE, &[25]), (ODD, &[9]), (ODD, &[4, 1])],
    ];
    let count = |sizes: &[usize]| heaps.iter().filter(|heap| sizes.contains(heap)).count();
    families.iter().any(|family| {
        family.iter().map(|(_, sizes)| count(sizes)).sum::<usize>() == heaps.len()
            && family
                .iter()
                .all(|(parity, sizes)| parity.map_or(count(sizes) == 1, |parity| count(sizes) % 2 == parity))
    })
}

#[test]
fn kayles_is_as_sibert_and_conway_solved_it() {
    let (mut dice, mut solver, budget) = (Dice::seeded(2), Solver::default(), Budget::default());
    let games = ["kayles".parse().unwrap(), misere("kayles")];
    let special =
        (1..=5).flat_map(|count| [1, 4, 5, 9, 12, 17, 20, 25].into_iter().combinations_with_replacement(count));
    let mut heap = |largest: usize| 1 + dice.below(largest);
    let random = (0..2000).map(|round| (0..=round % 6).map(|_| heap([30, 200, 1 << 31][round / 6 % 3])).collect());
    for heaps in special.chain(random) {
        let [normal, misere] =
            games.each_ref().map(|game| solver.winner(&game.position(naturals(&heaps)).unwrap(), &budget).unwrap());
        assert_eq!(normal != misere, is_exceptional_in_kayles(&heaps), "{heaps:?}");
    }
}

#[test]
fn sums_of_different_games_agree_with_exact_play() {
    let (mut dice, budget) = (Dice::seeded(3), Budget::default());
    for _ in 0..40 {
        let (codes, mut solver) = ([dice.code(), dice.code()], Solver::default());
        let mut exact = Exact::of(&[&codes[0], &codes[1]]);
        for _ in 0..6 {
            let heaps = [dice.heaps(7, 8), dice.heaps(7, 8)];
            let first = codes[0].to_string().parse::<Game>().unwrap().position(naturals(&heaps[0])).unwrap();
            let winner = solver
                .winner(&first.and(misere(&codes[1]).position(naturals(&heaps[1])).unwrap()).unwrap(), &budget)
                .unwrap();
            let both = (0..2).flat_map(|game| heaps[game].iter().map(move |&size| (game, size))).collect();
            assert_eq!(winner == Winner::Second, exact.value(both) == 0, "{} {} {heaps:?}", codes[0], codes[1]);
        }
    }
}

#[test]
fn winning_moves_are_counted_lap_by_lap() {
    let (mut dice, budget) = (Dice::seeded(4), Budget::default());
    for rules in ["0.75", "kayles", "0.123", "0.F1", "0.F5"] {
        let (code, game) = (code(rules), misere(rules));
        let mut grower = Grower::new(&budget);
        grower.grow(&code, Some(250), &mut budget.clone().with_effort(1 << 25).meter()).expect(rules);
        let mut solver = Solver::new(SolveOptions::default().with_moves(50));
        for _ in 0..6 {
            let heaps = [80 + dice.below(100), dice.below(30)];
            let wins = |place: usize| {
                let loses =
                    |parts: &Vec<usize>| grower.quotient().loses(parts.iter().copied().chain([heaps[1 - place]]));
                options(&code, heaps[place]).into_iter().filter(loses).collect_vec()
            };
            let answer = solver.solve(&game.position(naturals(&heaps)).unwrap(), &budget).unwrap();
            let (all, expected) = (answer.all_moves.unwrap(), [wins(0), wins(1)].concat());
            assert_eq!(all.move_count, Some((expected.len() as u64).into()), "{rules} {heaps:?}");
            let listed =
                all.moves.iter().map(|chosen| chosen.taking.as_ref().unwrap().changes[0].to.clone()).collect_vec();
            assert_eq!(
                listed,
                expected.iter().take(50).map(|parts| naturals(parts)).collect_vec(),
                "{rules} {heaps:?}"
            );
        }
    }
}

#[test]
fn counts_agree_with_a_look_at_each_position() {
    let budget = Budget::default();
    for (rules, from, to, heaps) in
        [("0.75", 3, 40, 3), ("kayles", 60, 190, 2), ("0.123", 0, 14, 4), ("0.07", 2, 20, 3)]
    {
        let mut grower = Grower::new(&budget);
        grower.grow(&code(rules), Some(to), &mut budget.meter()).unwrap();
        let lists = (0..heaps).map(|_| from..=to).multi_cartesian_product();
        let losers = lists.filter(|list| grower.quotient().loses(list.iter().copied())).collect_vec();
        for (unordered, modulus) in [(false, u64::MAX), (false, 12), (true, u64::MAX), (true, 12)] {
            let losers = losers.iter().filter(|list| !unordered || list.is_sorted());
            let expected =
                [losers.clone().count(), losers.flatten().sum()].map(|total| (total as u64 % modulus).into());
            let options = CountOptions::new(to as u64).with_from(from as u64).with_heaps(heaps).with_sum();
            let options = if unordered { options.unordered() } else { options };
            let options = if modulus == u64::MAX { options } else { options.with_modulus(modulus) };
            let count = misere(rules).count(&options, &budget).unwrap();
            assert_eq!([count.losing, count.losing_sum.unwrap()], expected, "{rules} {unordered} {modulus}");
        }
    }
}

#[test]
fn a_genus_is_the_values_beside_heaps_of_two() {
    let (mut dice, budget, nim) = (Dice::seeded(5), Budget::default(), code("nim"));
    for code in (0..25).map(|_| dice.code()) {
        let (mut exact, game) = (Exact::of(&[&code, &nim]), code.to_string().parse::<Game>().unwrap());
        let mut table = game.table(&TableOptions::new(11).with_genus(), &budget).unwrap();
        let blocks = std::iter::from_fn(|| table.next_rows(&budget).unwrap());
        let rows = blocks.flat_map(|rows| rows.genus.unwrap().into_iter().zip_eq(rows.grundy.unwrap())).collect_vec();
        for (heap, (genus, grundy)) in (0..=11).zip_eq(rows) {
            let mut values =
                (0..7).map(|twos| exact.value([vec![(0, heap)], vec![(1, 2); twos]].concat())).collect_vec();
            while values.len() > 2 && values[values.len() - 1] == values[values.len() - 3] {
                values.pop();
            }
            assert_eq!((genus.misere, Natural::from(u64::from(genus.grundy))), (values, grundy), "{code} {heap}");
        }
    }
}

#[test]
fn growth_goes_on_from_any_stop() {
    let code = code("0.07");
    let grown = |budget: &Budget, grower: &mut Grower| grower.grow(&code, Some(14), &mut budget.meter());
    let (whole, mut unstopped) = (Budget::default(), Grower::new(&Budget::default()));
    grown(&whole, &mut unstopped).unwrap();
    for failing in (1..whole.trials().steps.load(std::sync::atomic::Ordering::Relaxed)).step_by(11) {
        let (budget, mut grower) = (Budget::default(), Grower::new(&whole));
        budget.trials().failing.store(failing, std::sync::atomic::Ordering::Relaxed);
        let _ = grown(&budget, &mut grower);
        grown(&budget, &mut grower).unwrap();
        assert_eq!(grower.quotient().report(true), unstopped.quotient().report(true), "{failing}");
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn an_open_game_keeps_to_what_was_verified() {
    let game = misere("dawsons-kayles");
    for (budget, shortage) in [
        (Budget::default().with_effort(1 << 22), Shortage::Time),
        (Budget::default().with_memory(1 << 16), Shortage::Memory),
    ] {
        let report = game.explain(&ExplainOptions::default(), &budget.restarted()).unwrap();
        let summary = report.quotient.unwrap().summary;
        assert_eq!((summary.status, summary.period), (QuotientStatus::Partial, None));
        assert!(report.stopped.is_some() && summary.checked_to >= 24.into() && summary.checked_to < 33.into());
        let error = game.solve([Natural::from(u64::MAX)], &budget.restarted()).unwrap_err();
        assert!(error.shortage() == Some(shortage) && error.message().contains("was verified has order"), "{error}");
    }
}

#[test]
fn heap_programs_agree_with_the_plain_search() {
    let budget = Budget::default();
    let judged = |rules: &str, heaps: &str, method: Method| {
        let state = misere(rules).start(heaps, Default::default(), &budget).unwrap();
        Solver::new(SolveOptions::default().with_method(method)).solve(&state, &budget).unwrap()
    };
    for (rules, has_quotient) in [
        ("heap n; move n = [n/k] * k for k in 2..n", true),
        ("heap n; move n = [d, n - d] for d in divisors(n) if d < n; move n -= 3", true),
        ("heap n; move n = [1, 1, n - 3]; move n = n / 2 if n > 0", true),
        // Play may go in circles.
        ("heap n; move n += 1 if n == 2; move n -= 1; move n = [1, n - 2] if n > 5", false),
    ] {
        for heaps in ["3 4", "7", "12", "9 5 5", "2 6 8", "10 4"] {
            let [ours, plain] = [Method::Auto, Method::Search].map(|method| judged(rules, heaps, method));
            assert_eq!(ours.winner, plain.winner, "{rules} on {heaps}");
            assert_eq!(ours.reason.contains("misère quotient"), has_quotient, "{rules} on {heaps}: {}", ours.reason);
        }
    }
}

#[test]
fn any_number_of_heaps_is_counted_modulo_a_number() {
    // Only the parity of the number of odd heaps matters under 0.7, so half of all positions lose.
    let options = CountOptions::new(9).with_heaps(10u64.pow(18)).with_modulus(7);
    assert_eq!(misere("0.7").count(&options, &Budget::default()).unwrap().losing, 2.into());
}
