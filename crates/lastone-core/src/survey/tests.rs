use lastone_base::limits::SURVEY_LISTED;
use lastone_prove::fact::Status;
use proptest::prelude::*;

use super::*;

fn findings(survey: &Survey, skip: u64, budget: &Budget) -> Vec<Finding> {
    let mut all = Vec::new();
    let collect = |batch: Vec<Finding>| {
        all.extend(batch);
        Ok::<(), Error>(())
    };
    survey.findings(skip, budget, |batch| batch, collect).unwrap();
    all
}

fn rules(survey: &Survey) -> Vec<String> {
    (0..survey.games()).map(|place| survey.family.rules(survey.shard.index(place), survey.misere)).collect()
}

fn list(games: &[&str]) -> Survey {
    Survey::list(games.iter().map(|rules| rules.parse().unwrap()))
}

/// What `explain` says, but for the quotient, which a survey of subtraction sets leaves out.
fn explained(index: u64, rules: &str, options: &ExplainOptions) -> Finding {
    let game: Game = rules.parse().unwrap();
    let report = game.explain(&options.clone().terse(), &Budget::default()).unwrap();
    Finding { quotient: None, ..Finding::of_report(index, game.to_string(), report) }
}

/// Sets of every width up to `bits`, sparse, even and dense.
fn sets(bits: u32) -> impl Strategy<Value = Vec<u64>> {
    let set = (any::<[u64; 3]>(), 0..5usize, 0..bits).prop_map(|([a, b, c], density, top)| {
        ([a & b & c, a & b, a, a | b | c, u64::MAX][density] | 1 << 63) >> (63 - top)
    });
    prop::collection::vec(set, 1..70)
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(8))]

    #[test]
    #[ignore = "slow unless optimised"]
    fn the_lanes_agree_with_explain(games in prop_oneof![sets(32), sets(64)], misere: bool) {
        let look = |isa| lanes::cycles(&games, misere, 20_000, isa, &Budget::default()).unwrap();
        let found = look(Isa::Portable);
        for isa in Isa::available() {
            prop_assert_eq!(&look(isa), &found);
        }
        for (bits, cycles) in games.iter().zip(found) {
            let amounts: Vec<String> = (1..=64).filter(|k| bits >> (k - 1) & 1 == 1).map(|k| k.to_string()).collect();
            let rules = format!("take {}{}", amounts.join(", "), if misere { "; misere" } else { "" });
            let expected = explained(0, &rules, &ExplainOptions::default().with_to(cycles.map_or(15_000, |_| 20_000)));
            match cycles {
                Some(cycles) => prop_assert_eq!(Finding::of_cycles(0, expected.rules.clone(), cycles), expected),
                None => prop_assert_ne!(expected.status, Status::Proved, "{}", rules),
            }
        }
    }
}

#[test]
fn a_survey_says_what_explain_says() {
    let usual = ExplainOptions::default;
    let of = |largest, size| Survey::subtraction(largest, size).unwrap();
    for (survey, options) in lastone_base::seeded::sampled([
        (of(1, None), usual()),
        (of(11, None), usual()),
        (of(10, None).misere(), usual()),
        (of(9, None).with_to(30), usual().with_to(30)),
        (of(9, None).misere().with_to(22), usual().with_to(22)),
        (of(32, Some(3)), usual()),
        (of(33, Some(32)), usual()),
        (of(64, Some(2)).misere(), usual()),
        (of(64, Some(64)), usual()),
        (of(65, Some(2)), usual()),
    ]) {
        let (found, mut records) = (findings(&survey, 0, &Budget::default()), SurveyRecords::default());
        assert_eq!(found.len() as u64, survey.games());
        for (index, finding) in found.iter().enumerate() {
            assert_eq!(*finding, explained(index as u64, &finding.rules, &options));
            records.add(finding);
        }
        assert_eq!(survey.records(&Budget::default()).unwrap(), records, "{survey}");
    }
}

/// The terms are those of OEIS A389689 and A389690.
#[test]
#[ignore = "slow unless optimised"]
fn the_longest_periods_are_the_published_ones() {
    let outcomes = [2, 4, 6, 8, 10, 12, 22, 25, 28, 45, 54, 61, 76, 94, 168, 168, 204];
    let values = [2, 4, 6, 8, 10, 12, 22, 25, 28, 58, 54, 87, 114, 144, 189, 336, 306];
    for (largest, (outcome, grundy)) in (1..).zip(outcomes.into_iter().zip(values)) {
        let records = Survey::subtraction(largest, None).unwrap().records(&Budget::default()).unwrap();
        assert_eq!((records.games, records.unproved), (1 << (largest - 1), 0));
        assert_eq!(records.outcome_period.unwrap().value, outcome.into());
        assert_eq!(records.grundy_period.unwrap().value, grundy.into());
    }
}

#[test]
fn families_hold_each_game_once() {
    let all = Survey::subtraction(9, None).unwrap();
    for size in 1..=9 {
        let sized = rules(&all).into_iter().zip(0u32..).filter(|(_, index)| index.count_ones() + 1 == size);
        let expected: Vec<String> = sized.map(|(rules, _)| rules).collect();
        assert_eq!(rules(&Survey::subtraction(9, Some(size.into())).unwrap()), expected);
    }
    let wide = Survey::subtraction(1_000_000, Some(4)).unwrap();
    assert_eq!(wide.family.rules(wide.games() - 1, false), "take 999997..1000000");
    let octal = rules(&Survey::octal(2).unwrap());
    assert_eq!((octal.len(), &*octal[0], &*octal[7], &*octal[62]), (63, "0.01", "0.1", "0.77"));
}

#[test]
fn families_that_cannot_be_surveyed_are_refused() {
    let kind = |survey: Result<Survey>| survey.unwrap_err().kind();
    for (largest, size) in [(0, None), (5, Some(0)), (5, Some(6))] {
        assert_eq!(kind(Survey::subtraction(largest, size)), ErrorKind::Input);
    }
    for (largest, size) in [(65, None), (u64::MAX, None), (200, Some(100)), (u64::MAX, Some(u64::MAX))] {
        assert_eq!(kind(Survey::subtraction(largest, size)), ErrorKind::Limit);
    }
    assert_eq!((kind(Survey::octal(0)), kind(Survey::octal(22))), (ErrorKind::Input, ErrorKind::Limit));
    for shard in ["0/4", "5/4", "1/0", "3", "a/b", "-1/2"] {
        assert!(shard.parse::<Shard>().is_err(), "{shard}");
    }
}

#[test]
fn shards_partition_the_family_and_merge_in_any_order() {
    let (whole, budget) = (Survey::subtraction(13, Some(5)).unwrap(), Budget::default());
    for count in [1, 2, 7, 16, 600] {
        let shards: Vec<Survey> =
            (1..=count).map(|n| whole.clone().with_shard(Shard::new(n, count).unwrap())).collect();
        let mut found: Vec<Finding> = shards.iter().flat_map(|shard| findings(shard, 0, &budget)).collect();
        found.sort_by_key(|finding| finding.index);
        assert_eq!(found, findings(&whole, 0, &budget));
        let (mut left, mut right) = (SurveyRecords::default(), SurveyRecords::default());
        for shard in &shards {
            let mut records = shard.records(&budget).unwrap();
            left.merge(records.clone());
            records.merge(right);
            right = records;
        }
        assert_eq!([&left, &right], [&whole.records(&budget).unwrap(); 2]);
    }
}

#[test]
fn shards_share_the_work_evenly() {
    let work = |number| -> u64 {
        let shard = Survey::subtraction(16, None).unwrap().with_shard(Shard::new(number, 8).unwrap());
        let found = shard.quick_look(0..shard.games(), &Budget::default()).unwrap();
        found.into_iter().flat_map(|cycles| cycles.unwrap().lengths()).map(u64::from).sum()
    };
    let shares: Vec<u64> = (1..=8).map(work).collect();
    assert!(shares.iter().max().unwrap() * 10 < shares.iter().min().unwrap() * 11, "{shares:?}");
}

#[test]
#[ignore = "slow unless optimised"]
fn threads_and_pauses_change_nothing() {
    let survey = Survey::subtraction(17, None).unwrap().with_shard(Shard::new(2, 3).unwrap());
    let [one, five] = [1, 5].map(|threads| Budget::default().with_threads(threads));
    assert_eq!(findings(&survey, 0, &one)[777..], findings(&survey, 777, &five));
    let mut records = SurveyRecords::default();
    survey.continue_records(&mut records, &five, |_| Err(Error::input("pause"))).unwrap_err();
    assert!((1..survey.games()).contains(&records.games));
    let mut records = serde_json::from_str(&serde_json::to_string(&records).unwrap()).unwrap();
    survey.continue_records(&mut records, &five, |_| Ok::<(), Error>(())).unwrap();
    assert_eq!(records, survey.records(&one).unwrap());
}

#[test]
fn what_is_not_proved_sets_no_record() {
    let survey = list(&["kayles", "1..3", "1..2*last"]).with_to(160);
    assert_eq!(findings(&survey, 0, &Budget::default())[0].status, Status::Observed);
    let records = survey.records(&Budget::default()).unwrap();
    assert_eq!((records.games, records.unproved, records.errors.len()), (3, 2, 1));
    assert_eq!(records.grundy_period.unwrap().rules, ["take 1..3"]);
}

#[test]
fn each_game_has_its_own_time() {
    let budget = Budget::default().with_threads(1).with_timeout(std::time::Duration::from_millis(400));
    let found = findings(&list(&["officers", "kayles"]), 0, &budget);
    assert!(found[0].stopped.is_some());
    assert_eq!(found[1].status, Status::Proved);
}

#[test]
fn cancelling_stops_games_that_would_never_end() {
    let flag = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let budget = Budget::default().with_cancel_flag(flag.clone()).with_progress(move |progress| {
        assert_eq!((progress.unit, progress.total), ("games", Some(3)));
        flag.store(progress.done == 1, std::sync::atomic::Ordering::Relaxed);
    });
    assert_eq!(list(&["1..3", "officers", "0.06"]).records(&budget).unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn ties_are_counted_but_not_all_listed() {
    let games = (1..=SURVEY_LISTED + 5).rev().map(|amount| amount.to_string().parse().unwrap());
    let tied = Survey::list(games).records(&Budget::default()).unwrap().grundy_preperiod.unwrap();
    assert_eq!(tied.count, SURVEY_LISTED as u64 + 5);
    assert_eq!(tied.rules, (1..=SURVEY_LISTED).map(|amount| format!("take {amount}")).collect::<Vec<_>>());
}
