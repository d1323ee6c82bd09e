//! Uses the public items as a client of the library would.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use lastone_core::records::{self, Item, Layout, Positions, RulesFile};
use lastone_core::*;

fn game(rules: &str) -> Game {
    rules.parse().unwrap()
}

fn budget() -> Budget {
    let on_progress =
        |Progress { unit, done, total, .. }| assert!(!unit.is_empty() && (total.is_some() || done < u64::MAX));
    let budget = Budget::default().with_timeout(Duration::from_secs(3600)).with_memory(1 << 30).with_threads(1);
    budget.with_cancel_flag(Arc::new(AtomicBool::new(false))).with_progress(on_progress).restarted()
}

#[test]
fn types_keep_their_traits() {
    fn shared<T: Send + Sync>() {}
    fn plain<T: Send + Sync + Clone + std::fmt::Debug + serde::Serialize>() {}
    fn key<T: Clone + Eq + std::hash::Hash + std::fmt::Display + std::str::FromStr<Err = Error>>() {}
    fn comparable<T: Clone + Eq + std::fmt::Debug>() {}
    fn copied<T: Copy>() {}
    fn stored<T: serde::de::DeserializeOwned>() {}
    let checks = [
        [shared::<Solver>, shared::<Table>, shared::<Explainer>, shared::<Budget>, shared::<Survey>, shared::<Error>],
        [plain::<Answer>, plain::<Explanation>, plain::<Count>, plain::<Summary>, plain::<Score>, plain::<Verified>],
        [key::<Game>, key::<Natural>, key::<Method>, key::<Shard>, comparable::<Position>, comparable::<Move>],
        [
            comparable::<Explanation>,
            comparable::<Count>,
            comparable::<Error>,
            comparable::<Claim>,
            copied::<Language>,
            copied::<End>,
        ],
        [
            copied::<SolveOptions>,
            copied::<Commas>,
            copied::<records::Options>,
            stored::<Finding>,
            stored::<SurveyRecords>,
            stored::<Pattern>,
        ],
    ];
    checks.concat().iter().for_each(|check| check());
}

#[test]
fn positions_are_solved_and_played() -> Result<()> {
    let (nim, budget) = (Game::parse("nim-game", &budget())?, budget());
    assert!(can_win_nim(5) && !first_will_win(3) && nim.heap_count().is_none());
    assert!(matches!([nim.convention(), nim.misere().convention()], [Convention::Normal, Convention::Misere]));
    let position = game("kayles").position([3])?.and(nim.position([6])?)?;
    let options = SolveOptions::default().with_method(Method::Auto).with_moves(10).with_replies();
    let Answer { rules, convention, winner, grundy, winning_move, method, reason, groups, all_moves, replies, .. } =
        Solver::new(options).solve(&position, &budget)?;

    assert_eq!(
        (rules, convention, winner, grundy, method),
        (game("0.77"), position.convention(), Winner::First, Some(1.into()), Method::Pattern)
    );
    let (GroupOfHeaps { rules, heaps, .. }, AllMoves { moves, move_count, .. }) = (&groups[1], all_moves.unwrap());
    assert_eq!((rules, &heaps[..], move_count), (&nim, &[6.into()][..], Some(2.into())));
    assert!(!reason.is_empty() && replies.is_none() && winning_move.as_ref() == moves.first());
    let Taking { take, changes, .. } = moves[0].taking.as_ref().unwrap();
    let Change { heap, from, to, .. } = &changes[0];
    assert_eq!((take, *heap, from), (&1.into(), 1, &3.into()));
    assert_eq!(position.move_leaving(&[(1, to.clone())], &budget)?, moves[0]);
    assert_eq!(moves[0].after().heaps(), [2.into(), 6.into()]);

    let lost = nim.position([4])?;
    let Reply { attempt, reply, .. } = Solver::new(options).solve(&lost, &budget)?.replies.unwrap().remove(0);
    assert_eq!((attempt, reply.unwrap().taking.unwrap().take), (lost.parse_move("1", &budget)?, 3.into()));
    assert_eq!(lost.moves(9, &budget)?.len(), 3);
    let continued = game("1..2*last").position([3])?.with_last(1)?;
    assert_eq!(Solver::default().winner(&continued, &budget)?, Winner::Second);
    assert_eq!(
        Solver::default().winner_of_heap(&nim, 8, &budget)?,
        nim.solve(["10^18".parse::<Natural>()?], &budget)?.winner
    );
    Ok(())
}

#[test]
fn games_are_explained_and_certified() -> Result<()> {
    let (kayles, budget, mut checkpoint) = (game("kayles"), budget(), Vec::new());
    let mut first = Explainer::new(&kayles, &ExplainOptions::default().with_to(50), &budget)?;
    first.run(&budget)?;
    first.save(&mut checkpoint)?;
    let mut second = Explainer::resume(&kayles, &ExplainOptions::default(), &checkpoint[..], &budget)?;
    assert_eq!(second.heaps_computed(), 51);
    second.run(&budget)?;
    let report = second.report(None, &budget)?;
    assert_eq!(report, kayles.explain(&ExplainOptions::default(), &budget)?);
    assert_eq!(second.certificate(&report, &budget)?, report.certificate(&budget)?);
    let Verified { rules, convention, claim, theorem, checked_to, .. } =
        verify_certificate(report.certificate(&budget)?.as_bytes(), &budget)?;
    assert_eq!((rules, convention, checked_to), (report.rules, report.convention, report.checked_to));
    let Pattern { status, preperiod, period, saltus, .. } = report.grundy.unwrap();
    assert_eq!((claim.of, claim.preperiod, claim.period, claim.saltus), (Sequence::Grundy, preperiod, period, saltus));
    assert!(
        status == Status::Proved
            && ![Status::Observed, Status::Open].contains(&report.status)
            && claim.of != Sequence::Outcome
    );
    assert!(report.outcome.is_some() && report.stopped.is_none() && !(theorem + &report.statement).is_empty());
    assert!([report.theorem, report.strategy, report.proof].iter().all(Option::is_some));
    let Record { max, max_at, rare, .. } = report.record.unwrap();
    assert_eq!((max, max_at), (8.into(), 27.into()));
    let RareHeaps { mask, uses_parity, count, last, .. } = rare.unwrap();
    assert!((uses_parity || mask > 0.into()) && count > 0.into() && last.is_some());
    Ok(())
}

#[test]
fn ranges_are_tabulated_counted_scored_and_coded() -> Result<()> {
    let (nim, budget) = (game("nim-game"), budget());
    let mut table = nim.table(&TableOptions::new(7).with_from(3), &budget)?;
    assert!(table.has_grundy());
    let rows: Rows = table.next_rows(&budget)?.unwrap();
    assert_eq!((rows.heap(1), rows.first, rows.losing[1], rows.grundy.unwrap().len()), (4.into(), 3.into(), true, 5));
    table.skip_winning(&budget)?;
    let Summary { losing_count, max, sum, last, .. } =
        nim.table(&TableOptions::new(7).outcomes_only(), &budget)?.summary(&budget)?;
    assert_eq!((losing_count, max, sum, last), (2.into(), None, None, None));

    let options = CountOptions::new(4).with_from(1).with_heaps(2).unordered().with_modulus(5);
    let Count { rules, losing, winning, modulus, .. } = nim.count(&options, &budget)?;
    assert_eq!((rules, losing, winning, modulus), (nim.clone(), 4.into(), 1.into(), Some(5.into())));

    let Parsed { numbers: coins, warnings, .. } = parse_coins("1 2 2", Commas::Auto, &budget)?;
    let Score { rules, first, second, winner, best_move, line, .. } =
        game("1,2").score(&coins, "left".parse()?, &budget)?;
    assert_eq!((rules, first, second, winner, warnings.len()), (game("1..2"), 3, 2, Winner::First, 0));
    assert!(
        matches!(best_move, Some(Pick { take: 2, end: End::Left, .. })) && line.len() == 2 && End::Right != End::Either
    );

    for language in [Language::Rust, Language::Python, Language::Java, Language::Cpp] {
        let options = CodeOptions::new(language.to_string().parse()?);
        assert!(nim.code(&options, &budget)?.contains("n % 4 != 0"));
        for method in [Method::Search, Method::Table, Method::Rolling] {
            assert!(nim.code(&options.clone().with_method(method).with_to(100), &budget)?.contains("100"));
        }
    }
    Ok(())
}

#[test]
fn families_are_surveyed() -> Result<()> {
    let (shard, budget, mut findings) = (Shard::new(1, 1)?, budget(), Vec::new());
    assert_eq!((shard, shard.number(), shard.count(), shard.index(2), shard.games(5)), (Shard::default(), 1, 1, 2, 5));
    let survey = Survey::subtraction(3, None)?.with_to(1000).with_shard(shard);
    survey.findings(
        0,
        &budget,
        |batch| batch,
        |batch: Vec<Finding>| {
            findings.extend(batch);
            Ok::<(), Error>(())
        },
    )?;
    let (mut added, mut continued) = (SurveyRecords::default(), SurveyRecords::default());
    findings.iter().for_each(|finding| added.add(finding));
    added.merge(SurveyRecords::default());
    survey.continue_records(&mut continued, &budget, |_| Ok::<(), Error>(()))?;
    assert_eq!((added.games, continued.games, survey.shard()), (survey.games(), survey.games(), shard));
    let Finding { index, rules, status, grundy, outcome, stopped, error, .. } = findings.remove(0);
    assert!(index == 0 && !rules.is_empty() && status == Status::Proved && grundy == outcome && stopped == error);
    let found = survey.records(&budget)?;
    let Longest { value, count, rules, .. } = found.grundy_period.unwrap();
    assert!(
        value == 6.into() && count == rules.len() as u64 && found.unproved == 0 && found.unproved_rules == found.errors
    );
    assert!([found.outcome_period, found.outcome_preperiod, found.grundy_preperiod].iter().all(Option::is_some));
    assert!(Survey::octal(1)?.misere().games() > Survey::list([game("nim")]).games() && !survey.to_string().is_empty());
    Ok(())
}

#[test]
fn text_and_files_are_read() -> Result<()> {
    let (budget, mut options) = (budget(), records::Options::default());
    assert_eq!(parse_heaps("100,200", Commas::Heaps, &budget)?.numbers, [100.into(), 200.into()]);
    assert_eq!(Natural::from_le_bytes(&Natural::from(300).to_le_bytes()).to_u64(), Some(300));
    assert!(
        named_games()
            .iter()
            .all(|NamedGame { name, rules, description, .. }| ![name, rules, description].contains(&&""))
    );
    (options.commas, options.csv) = (Commas::Thousands, false);
    assert_eq!(records::read_coins(&b"1,000 2"[..], options, &budget)?.numbers, [1000, 2]);
    for (layout, text) in [(Layout::Lines, "3 4\n"), (Layout::Counted, "1\n3 4\n"), (Layout::Sized, "1\n2\n3 4\n")] {
        options.layout = layout;
        let (mut positions, mut seen) = (Positions::new(text.as_bytes(), options), Vec::new());
        while let Some(item) = positions.next(&budget)? {
            match item {
                Item::Heap { line: _, heap } => seen.push(heap.into()),
                Item::Heaps { line: _, heaps } => seen.extend_from_slice(heaps),
                Item::Bad { line: _, error } => return Err(error),
                Item::Note { line: _, text: _ } | Item::Waiting => {}
            }
        }
        assert_eq!(seen, [3.into(), 4.into()]);
    }
    let RulesFile { rules, notes, .. } = records::read_rules(&b"1..3\n"[..], &|_| true, &budget)?;
    assert_eq!((rules, notes.len()), (vec![(1, "1..3".to_owned())], 0));
    Ok(())
}

#[test]
fn errors_and_limits_keep_their_shape() {
    let error = Error::new(ErrorKind::Input, "cause").with_help("fix").about("file");
    assert_eq!(
        (error.kind().name(), error.message(), error.help(), error.span()),
        ("input", "file: cause", Some("fix"), None)
    );
    let kinds = [
        ErrorKind::Rules,
        ErrorKind::Limit,
        ErrorKind::Unsupported,
        ErrorKind::Undecided,
        ErrorKind::Interrupted,
        ErrorKind::File,
        ErrorKind::Certificate,
    ];
    assert_eq!(kinds.map(ErrorKind::name).join(" "), "rules limit unsupported undecided interrupted file certificate");
    assert_eq!(budget().check().and(budget().report("heaps", 1, Some(2))), Ok(()));
    use limits::*;
    let sizes =
        [DIGITS, RULES_BYTES, NESTING, OPERATORS, LINE_BYTES, HEAPS, SURVEY_LISTED, REQUEST_BYTES, CERTIFICATE_BYTES];
    let released = [2_000_000, 4 << 20, 100, 1000, 256 << 20, 20_000_000, 1000, 256 << 10, 256 << 20];
    assert!(sizes.iter().zip(released).all(|(now, then)| *now >= then));
    let counts = [SURVEY_GAMES.into(), SURVEY_SET_SIZE.into(), PLOT_HEAP.into(), CHECKPOINT_VALUES.into(), COIN_SUM];
    assert!(
        counts.iter().zip([1 << 63, 10_000, 10u128.pow(10), 1 << 44, 10u128.pow(37)]).all(|(now, then)| *now >= then)
    );
}
