//! `again`, `score`, `signed` and lists of lists against their definitions, and what a problem prints.

use proptest::prelude::*;

use crate::{Budget, Commas, ExplainOptions, Game, Move, Position, SolveOptions, Solver, TableOptions, Winner};

fn start(text: &str, position: &str) -> crate::Result<Position> {
    text.parse::<Game>().unwrap().start(position, Commas::Auto, &Budget::default())
}

/// Two moves, each with its amount, its step of `x`, and whether it says `again`.
#[derive(Clone, Copy, Debug)]
struct Walk {
    moves: [(i64, i64, bool); 2],
    has_scores: bool,
    is_misere: bool,
}

impl Walk {
    fn text(self) -> String {
        let gain = if self.has_scores { "gain g[n % 2][player - 1]" } else { "" };
        let [first, second] = self.moves.map(|(take, step, again)| {
            format!("move n -= {take}, x += {step}, seen += [x % 2 - 1] {gain} {}", if again { "again" } else { "" })
        });
        let ending = match (self.has_scores, self.is_misere) {
            (true, _) => "score x if x < -3; score sum(seen) if n == 1",
            (false, true) => "lose if x < -3 && player == 1; misere",
            (false, false) => "lose if x < -3 && player == 1",
        };
        format!("given g[][]; state n, signed x, signed seen{{}} = []; {ending}; {first}; {second}")
    }

    /// The lead of the player to move, or 1 for a win and -1 for a loss.
    fn worth(self, n: i64, x: i64, seen: i64, player: usize) -> i64 {
        let sign = if player == 1 { 1 } else { -1 };
        match (self.has_scores, x < -3) {
            (true, true) => return sign * x,
            (true, false) if n == 1 => return sign * seen,
            (false, true) if player == 1 => return -1,
            _ => {}
        }
        let after = |(take, step, again): (i64, i64, bool)| {
            let gain = if self.has_scores { [[3, -1], [0, 2]][n as usize % 2][player - 1] } else { 0 };
            let rest =
                self.worth(n - take, x + step, seen + x.rem_euclid(2) - 1, if again { player } else { 3 - player });
            if again { gain + rest } else { gain - rest }
        };
        let stuck = if self.has_scores { 0 } else { 2 * i64::from(self.is_misere) - 1 };
        self.moves.into_iter().filter(|(take, ..)| *take <= n).map(after).max().unwrap_or(stuck)
    }
}

fn worth(position: &Position) -> i64 {
    let judged = Solver::default().judge(position, &Budget::default()).unwrap();
    judged.lead.map_or(if judged.winner == Winner::First { 1 } else { -1 }, |lead| lead.to_i64().unwrap())
}

fn worth_after(chosen: &Move) -> i64 {
    let gain = chosen.gain.as_ref().map_or(0, |gain| gain.to_i64().unwrap());
    gain + if chosen.again { 1 } else { -1 } * worth(&chosen.after())
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(150))]

    #[test]
    fn the_search_agrees_with_the_definition(
        moves in prop::array::uniform2((1..4i64, -3..3i64, any::<bool>())), has_scores: bool, is_misere: bool,
        n in 0..9i64, x in -4..3i64, player in 1..3usize, is_huge: bool,
    ) {
        let walk = Walk { moves, has_scores, is_misere };
        // A number past 64 bits sends the search to its other evaluator.
        let text = walk.text() + if is_huge { "; state huge = 10^30" } else { "" };
        let position = start(&text, &format!("g = [[3,-1],[0,2]], n = {n}, x = {x}, player = {player}")).unwrap();
        let expected = walk.worth(n, x, 0, player);
        prop_assert_eq!(worth(&position), expected);
        let budget = &Budget::default();
        let answer = Solver::new(SolveOptions::default().with_moves(9)).solve(&position, budget).unwrap();
        let mut best = position.moves(9, budget).unwrap();
        best.retain(|chosen| worth_after(chosen) == expected && (has_scores || expected == 1));
        prop_assert_eq!(answer.all_moves.unwrap().moves, best);
    }
}

#[test]
fn no_shape_or_proof_takes_the_new_words_for_plain_moves() {
    for (text, position, expected) in [
        ("state n; move n -= k again for k in 1..3", "5001", -1),
        ("state n; move n -= 1 again; move n -= 2", "5000", 1),
        ("state signed n; lose if n < 0; move n -= k for k in 1..20", "0", 1),
        ("given a[]; state i = 0; move i += 1 gain a[i] again if i < len(a)", "1 2 3", 6),
        ("given a[]; state i = 0; score 9 if i == 3; move i += 1 gain a[i] if i < len(a)", "1 2 3", 11),
        ("heap n, signed d = 0; move n -= 1, d -= 1 if d > -2", "5 1", 1),
    ] {
        assert_eq!(worth(&start(text, position).unwrap()), expected, "{text}");
        let report = text.parse::<Game>().unwrap().explain(&ExplainOptions::default(), &Budget::default());
        assert!(
            report.is_err() || report.is_ok_and(|report| report.theorem.is_none() && report.losing.is_none()),
            "{text}"
        );
    }
}

#[test]
fn a_winner_who_could_move_again_for_ever_makes_progress() {
    let circle = start("state n; move n = 3 - n again if 0 < n < 3; move n = 0 if n == 1", "1").unwrap();
    let chosen = Solver::default().solve(&circle, &Budget::default()).unwrap().winning_move.unwrap();
    assert_eq!(chosen.text.unwrap(), "n = 0");
}

#[test]
fn a_winner_makes_progress_whatever_was_asked_before() {
    let moves = "move n = 3 if n == 2; move n = x for x in [2, 1] if n == 3";
    for (declared, earlier, position) in [("state", "2", "3"), ("heap", "2 2", "2 3 2")] {
        let (rules, mut solver) = (format!("{declared} n; {moves}"), Solver::default());
        let mut solve = |position| solver.solve(&start(&rules, position).unwrap(), &Budget::default()).unwrap();
        solve(earlier);
        assert_eq!(solve(position).winning_move.unwrap().text.unwrap(), "n = 1", "{rules}");
    }
}

#[test]
fn a_start_keeps_to_require_and_no_range_runs_past_it() {
    let budget = &Budget::default();
    for (text, valid, broken) in [
        ("1..3; require n > 2", "3 4", "3 2"),
        ("nim; require len(n) == 2", "3 4", "3"),
        ("given m; 1..m; require n > m", "2 3", "3 3"),
        ("wythoff; require a <= b", "1 2", "2 1"),
        ("given a[]; state x = a[0]; require len(a) > 0; move x -= 1", "[1]", "[]"),
        ("heap n; require all([x % 2 for x in n]); move n -= 1", "1 3", "1 2"),
    ] {
        assert!(Solver::default().solve(&start(text, valid).unwrap(), budget).is_ok(), "{text}");
        assert!(start(text, broken).unwrap_err().message().contains("breaks `require"), "{text}");
    }
    for text in ["1..3; require n > 2", "state n; require n > 2; move n -= 1"] {
        let game: Game = text.parse().unwrap();
        let report = game.explain(&ExplainOptions::default(), budget).unwrap();
        assert_eq!(report.losing.unwrap().first[0].to_string(), "4", "{text}");
        assert!(game.table(&TableOptions::new(5), budget).is_err());
    }
}

#[test]
fn output_prints_what_it_names() {
    let output = |text: &str, position: &str| Solver::default().output(&start(text, position)?, 4, &Budget::default());
    for (text, position, expected) in [
        ("1..3", "4", "false"),
        ("given M; 1..M; output \"{case}; M={M} # {grundy}\"", "3 6", "4; M=3 # 2"),
        ("grundy; output after(n)", "5", "1 4"),
        ("nim; input m, n[m]; output \"{xor(n)}: {after(n)}\"", "3 4 5", "2: 1 4 5"),
        ("wythoff; output \"{a - after(a)} {b - after(b)}\"", "1 1", "1 1"),
        ("1..3; output (after(n) if wins else -1)", "4", "-1"),
        ("state s[] of \"-+\"; move s[i] = 0 for i in indices(s) if s[i]; output after(s)", "-+++", "--++"),
        ("state n; tie if n == 0; move n -= 1; output \"draw\" if ties; output 1", "1", "draw"),
    ] {
        assert_eq!(output(text, position).unwrap().text, expected, "{text}");
    }
    assert!(output("1..3; output after(n)", "4").unwrap_err().help().unwrap().contains("if wins"));
    assert!(output("1..3; output n", "4 5").unwrap_err().message().contains("one heap"));
    assert!(output("1..3; output 1 if wins", "4").unwrap_err().message().contains("no `output` holds"));
}

#[test]
fn a_move_has_its_words_also_where_a_proof_names_it() {
    let position = start("heap n; move n -= k for k in 1..n as \"take {k}\"; show n", "10^18 1").unwrap();
    let chosen = Solver::default().solve(&position, &Budget::default()).unwrap().winning_move.unwrap();
    assert_eq!(chosen.words(), "take 999999999999999999 on heap 1, leaving 1 1");
    let small = start("state n; move n -= k for k in 1..3 as \"Take {k}\"", "5").unwrap();
    assert_eq!(small.parse_move("take 2", &Budget::default()).unwrap().text.unwrap(), "n -= 2");
}

#[test]
fn a_list_with_an_alphabet_is_a_string_or_numbers() {
    let game = "given k, s[] of \"?=01\" from -2; state x = 0; move x -= 1; function f(k, word = s)";
    for position in ["3 1?0", "k = 3, s = \"1?0\"", "word = '1?0', k=3", "3 [1,-2,0]", "3 1 -2 0"] {
        assert_eq!(start(game, position).unwrap().givens().to_string(), "k = 3, s = \"1?0\"", "{position}");
    }
    assert_eq!(start(game, "3 \"=0\"").unwrap().givens().get("s").unwrap().to_string(), "[-1, 0]");
    for (position, cause) in
        [("3 12", "`2` is not a letter"), ("? 1", "`k` is a number"), ("3 [[1]]", "list of numbers")]
    {
        assert!(start(game, position).unwrap_err().message().contains(cause), "{position}");
    }
}
