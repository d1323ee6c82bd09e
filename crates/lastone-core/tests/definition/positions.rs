//! Winners, moves and their counts.

use lastone_core::{Answer, Budget, ErrorKind, Method, Position, SolveOptions, Solver, Winner};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::brute::{Search, grundy_values, value_left};
use crate::model::{self, Action, Expr, Item, Move, Rules, Turn};
use crate::{game_of, number, random, scaled, seeded};

const METHODS: [Method; 5] = [Method::Auto, Method::Search, Method::Table, Method::Rolling, Method::Pattern];

fn plain(chosen: &lastone_core::Move) -> Move {
    let change =
        |change: &lastone_core::Change| (change.heap - 1, change.to.iter().map(|part| number(part) as i64).collect());
    let taking = chosen.taking.as_ref().unwrap();
    (number(&taking.take) as i64, taking.changes.iter().map(change).collect())
}

fn sorted(moves: &[lastone_core::Move]) -> Vec<Move> {
    let mut moves: Vec<Move> = moves.iter().map(plain).collect();
    assert!(moves.is_sorted_by_key(|(take, changes)| (changes[0].0, *take)), "{moves:?}");
    model::sort(&mut moves);
    moves
}

fn position_of(games: &[Rules], groups: &[Vec<i64>]) -> Position {
    let heaps = |index: usize| groups[index].iter().map(|&heap| heap as u64);
    let first = game_of(&games[0]).position(heaps(0)).unwrap();
    (1..games.len())
        .fold(first, |position, index| position.and(game_of(&games[index]).position(heaps(index)).unwrap()).unwrap())
}

/// The methods that the manual says reach a start of `games`.
fn must_reach(games: &[Rules], heaps: usize) -> Vec<Method> {
    let texts: Vec<String> = games.iter().map(|rules| game_of(rules).to_string()).collect();
    let has = |words: &[&str]| texts.iter().any(|text| words.iter().any(|word| text.contains(word)));
    let actions = || games.iter().flat_map(|rules| [&rules.main, &rules.opening, &rules.second]).flatten();
    let takes = actions().all(|action| matches!(action, Action::Take { .. }));
    let on_one_heap =
        actions().all(|action| matches!(action, Action::Take { .. } | Action::Split { .. } | Action::Code { .. }));
    let is_constant = |item: &Item| {
        matches!(item, Item::One(Expr::Number(..=20)) | Item::Range(Expr::Number(_), Expr::Number(..=20)))
    };
    let are_constants = actions().all(|action| matches!(action, Action::Take { any_but: false, items, condition: None } if items.iter().all(is_constant)));
    let (is_impartial, is_normal) = (!has(&["last", "most", "second player"]), !has(&["misere"]));
    let adds = is_impartial && (is_normal || heaps == 1 || are_constants);
    [
        (Method::Auto, true),
        (Method::Search, true),
        (Method::Table, (takes && (adds || heaps == 1)) || (on_one_heap && is_impartial && is_normal)),
        (Method::Rolling, takes && adds),
        (Method::Pattern, are_constants && adds),
    ]
    .into_iter()
    .filter_map(|(method, reaches)| reaches.then_some(method))
    .collect()
}

/// The answer, or `None` where a method that was forced need not reach the position.
fn answer(position: &Position, options: SolveOptions, method: Method, reaching: &[Method]) -> Option<Answer> {
    // The hunt for a proof that is far away is stopped by its work, so that no test depends on the clock.
    let budget =
        Budget::default().with_threads(1).with_effort(if reaching.contains(&method) { 1 << 32 } else { 1 << 17 });
    match Solver::new(options.with_method(method)).solve(position, &budget) {
        Err(error) if error.kind() == ErrorKind::Undecided && !reaching.contains(&method) => None,
        answer => Some(answer.unwrap_or_else(|error| panic!("{method} on {position:?}: {error}"))),
    }
}

fn check(
    games: &[Rules],
    position: &Position,
    first_wins: bool,
    winning: &[Move],
    grundy: Option<u64>,
    methods: &[Method],
) {
    let reaching = must_reach(games, position.heaps().len());
    let takes_alone = position
        .moves(usize::MAX, &Budget::default())
        .unwrap()
        .iter()
        .all(|chosen| matches!(&chosen.taking.as_ref().unwrap().changes[..], [change] if change.to.len() < 2));
    for (&method, limit) in
        methods.iter().flat_map(|method| [(method, None), (method, Some(2)), (method, Some(usize::MAX))])
    {
        let options =
            limit.map_or(SolveOptions::default().with_replies(), |limit| SolveOptions::default().with_moves(limit));
        let Some(answer) = answer(position, options, method, &reaching) else { continue };
        let context = format!("{method}, limit {limit:?}, on {position:?}");
        assert_eq!(answer.winner == Winner::First, first_wins, "{context}");
        assert!(grundy.is_none() || answer.grundy.as_ref().map(number) == grundy, "{context}");
        let chosen = answer.winning_move.as_ref().map(plain);
        assert!(chosen.as_ref().map_or(winning.is_empty(), |chosen| winning.contains(chosen)), "{context}: {chosen:?}");
        if takes_alone && !["moore", "(0", "(k", ",k", ",0"].iter().any(|coupled| context.contains(coupled)) {
            assert_eq!(chosen.as_ref(), winning.first(), "{context}");
        }
        assert!(
            answer
                .replies
                .iter()
                .flatten()
                .all(|reply| reply.reply.is_some() || position.convention() == lastone_core::Convention::Misere)
        );
        if let Some((all, limit)) = answer.all_moves.zip(limit) {
            assert_eq!(all.move_count.as_ref().map(number), Some(winning.len() as u64), "{context}");
            let listed = sorted(&all.moves);
            assert!(
                listed.len() == limit.min(winning.len()) && listed.iter().all(|chosen| winning.contains(chosen)),
                "{context}: {listed:?}"
            );
            assert!(limit < winning.len() || listed == winning, "{context}");
        }
    }
}

fn check_by_search(games: &[Rules], groups: &[Vec<i64>], last: Option<i64>) {
    let position =
        last.into_iter().fold(position_of(games, groups), |position, last| position.with_last(last as u64).unwrap());
    let turn = last.map_or(Turn::default(), |last| Turn { has_begun: true, is_second: false, last, most: last });
    let mut search = Search::new(games);
    let judged = search.judged_moves(groups, turn);
    let (legal, budget) = (position.moves(usize::MAX, &Budget::default()).unwrap(), Budget::default());
    assert_eq!(sorted(&legal), judged.iter().map(|(chosen, _)| chosen.clone()).collect::<Vec<_>>(), "{position:?}");
    // One solver goes on through the options, as in a game that is played.
    let mut solver = Solver::default();
    for chosen in legal.iter().rev().take(6) {
        let wins = solver.winner(&chosen.after(), &budget).unwrap() == Winner::Second;
        assert!(judged.contains(&(plain(chosen), wins)), "{chosen} from {position:?}");
    }
    for left in 0..=groups[0][0] as u64 {
        let is_listed = legal.iter().any(|chosen| matches!(&plain(chosen).1[..], [(0, parts)] if parts.len() < 2 && parts.iter().sum::<i64>() == left as i64));
        assert_eq!(
            position.move_leaving(&[(1, vec![left.into()])], &budget).is_ok(),
            is_listed,
            "{left} from {position:?}"
        );
    }
    let winning: Vec<Move> = judged.into_iter().filter_map(|(chosen, wins)| wins.then_some(chosen)).collect();
    check(games, &position, search.first_wins(groups, turn), &winning, None, &METHODS);
}

/// For heaps that are large enough to be read off a period.
fn check_by_values(rules: &Rules, heaps: &[i64], methods: &[Method]) {
    let values = grundy_values(rules, heaps.iter().max().unwrap() + 1);
    let total = heaps.iter().fold(0, |total, &heap| total ^ values[heap as usize]);
    let mut winning = rules.moves(heaps, Turn::default());
    winning.retain(|chosen| value_left(&values, chosen) == total ^ values[heaps[chosen.1[0].0] as usize]);
    let grundy = rules.opening.is_empty().then_some(total);
    let games = std::slice::from_ref(rules);
    check(games, &position_of(games, &[heaps.to_vec()]), !winning.is_empty(), &winning, grundy, methods);
}

fn normal(main: Vec<Action>) -> Rules {
    Rules { main, ..Rules::default() }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn impartial_games(rules in random::impartial(prop_oneof![8 => random::heap_moves(), 1 => random::codes(15)]), heaps in prop_oneof![vec(0..14i64, 1), vec(0..7i64, 2..4)]) {
        check_by_search(&[rules], &[heaps], None);
    }

    #[test]
    fn memory_openings_and_two_sides(rules in random::with_turns(), heaps in prop_oneof![3 => vec(0..16i64, 1), 1 => vec(0..7i64, 2)], last in proptest::option::weighted(0.2, 1..9i64)) {
        check_by_search(&[rules], &[heaps], last);
    }

    #[test]
    fn coupled_heaps((rules, heaps) in random::coupled()) {
        check_by_search(&[rules], &[heaps], None);
    }

    #[test]
    fn sums_of_different_games(
        first in prop_oneof![5 => (random::impartial(random::heap_moves()), vec(0..8i64, 1)), 1 => (random::with_turns(), vec(0..7i64, 1)), 1 => random::coupled()],
        second in random::heap_moves(),
        heap in 0..7i64,
    ) {
        check_by_search(&[first.0, normal(second)], &[first.1, vec![heap]], None);
    }

    #[test]
    fn larger_heaps(main in random::heap_moves(), opening in proptest::option::weighted(0.2, random::heap_moves()), heaps in vec(0..300i64, 1..4)) {
        check_by_values(&Rules { opening: opening.unwrap_or_default(), ..normal(main) }, &heaps, &[Method::Auto, Method::Table, Method::Rolling]);
    }
}

#[test]
fn splits_in_three_are_counted_from_a_period() {
    for digits in [[8, 0], [12, 0], [0, 8], [0, 10], [0, 15], [8, 1]] {
        let main = vec![Action::Code { digits: digits.map(|digit| (digit, false)).to_vec(), repeating: 0 }];
        for (unequal, heap) in [(false, 43), (false, 54), (true, 50)] {
            let opening =
                vec![Action::Code { digits: vec![(8, true), (0, false)], repeating: 0 }; usize::from(unequal)];
            (0..4).for_each(|other| {
                check_by_values(
                    &Rules { opening: opening.clone(), ..normal(main.clone()) },
                    &[heap, other],
                    &[Method::Auto],
                )
            });
        }
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn schwenks_theorem_holds_on_larger_heaps() {
    for (factor, misere) in (1..=7).flat_map(|factor| [(factor, false), (factor, true)]) {
        let limit = random::binary("*", Expr::Number(factor), Expr::Var("last"));
        let main = random::take(vec![Item::Range(Expr::Number(1), limit)]);
        let games = [Rules { opening: random::take(vec![Item::Family("any")]), misere, ..normal(main) }];
        let mut search = Search::new(&games);
        for heap in 1..30 + scaled(8) as i64 {
            let winning: Vec<Move> = search
                .judged_moves(&[vec![heap]], Turn::default())
                .into_iter()
                .filter_map(|(chosen, wins)| wins.then_some(chosen))
                .collect();
            check(
                &games,
                &position_of(&games, &[vec![heap]]),
                !winning.is_empty(),
                &winning,
                None,
                &[Method::Pattern, Method::Table],
            );
        }
    }
}
