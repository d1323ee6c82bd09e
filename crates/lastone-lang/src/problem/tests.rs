use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{ErrorKind, Result};
use proptest::prelude::*;

use super::Values;
use crate::expr::{Datum, Role, Sort, rows};
use crate::ruleset::Ruleset;

/// Games with an input for each, and its positions.
const FORMATS: [(&str, &str, &str); 14] = [
    ("1..3", "7\n", "n=7"),
    ("nim; input t, t cases (m, extra, n[m])", "2\n2 9\n4 4\n1 9\n7\n", "n=[4, 4] | n=[7]"),
    ("nim; input cases (n[])", "1 2\n\n3\n", "n=[1, 2] | n=[3]"),
    ("nim; input m, m times (n, _)", "2 5 0 6 0", "n=[5, 6]"),
    ("wythoff; input cases (b, a) until 0", "1 2\n0 3\n0 0\n", "b=1 a=2 | b=0 a=3"),
    ("given a; (k,0), (0,a); input a_, b, a", "1 2 3", "a_=1 b=2 a=3"),
    (
        "given s[]; heap n; move n -= k for k in s; input cases (k, s[k], m, m cases (l, n[l])) until 0",
        "1 2\n2\n1 4\n2 5 6\n0",
        "s=[2] n=[4] | s=[2] n=[5, 6]",
    ),
    ("given u[], v[]; state x; move x -= 1; input n, x, n - 1 times (u, v)", "3 9 1 2 3 -4", "x=9 u=[1, 3] v=[2, -4]"),
    ("given g[][]; state x; move x -= 1", "2  2 7 8  0  5", "g=[[7, 8], []] x=5"),
    ("given g[][]; state x; move x -= 1; input r, c, g[r][c], x", "2 1 7 8 5", "g=[[7], [8]] x=5"),
    ("given g[][]; state x; move x -= 1; input x, r, g[r][]", "5 3\r\n1 2\r\n\r\n3\r\n", "x=5 g=[[1, 2], [], [3]]"),
    ("given g[][] of \".#\"; state x = 0; move x -= 1; input r, _, g[r]", "2 2\n.#\n##\n", "g=[[0, 1], [1, 1]]"),
    ("given s[] of \"?01\" from -1; state x; move x -= 1", "1?0 4", "s=[1, -1, 0] x=4"),
    ("heap n of \"-+\"; move n -= 1", "++-+--+++", "n=[2, 1, 3]"),
];

const WHOLE: &str = r##"given a[], g[][] of "ab;#{{" from -1, m
state signed x, s[] of "-+", i = 0
require m < 9 && len(a) > 0
score x if i == len(a) # a "comment
move i += 1, x -= k gain a[i] again for k in 1..m if any(g[0]) as "take {k}; \"#{a[i:]}\" }} \\ é$"
show "{s}\n{x > 0}"
limit len(a) in 1..m, a in -5..5, len(g[]) in 1..2*m, k in 1..3
input t, t cases (m, k, a[k], r, g[r], x, s)
function Solve(first = a, g, in = m, x, s)
output "{case}: {after(x + m)} {after(s)}" if wins && m > 1
output m == 2"##;

fn game(text: &str) -> Ruleset {
    Ruleset::parse(text, &Budget::default()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn positions(game: &Ruleset, input: &str, budget: &Budget) -> Result<Vec<Values>> {
    let mut all = Vec::new();
    game.problem().read(input, budget, &mut |values, _| {
        all.push(Values(values.0.iter().filter(|(name, _)| name.role != Role::Local).cloned().collect()));
        Ok(())
    })?;
    Ok(all)
}

fn described(values: &Values) -> String {
    let text = |sort: Sort, value: &Datum| match sort {
        Sort::Lists => format!("{:?}", rows::each(value.items()).collect_vec()),
        _ => value.to_string(),
    };
    values.0.iter().map(|(name, value)| format!("{}={}", name.text, text(name.sort, value))).join(" ")
}

#[test]
fn an_input_is_read_by_its_format_and_written_back() {
    let budget = &Budget::default();
    for (text, input, expected) in FORMATS {
        let game = game(text);
        let read = positions(&game, input, budget).unwrap();
        assert_eq!(read.iter().map(described).join(" | "), expected, "{text}");
        for values in read {
            let written = game.problem().write(&values, budget).unwrap();
            assert_eq!(positions(&game, &written, budget).unwrap(), [values], "{text}: {written}");
        }
    }
}

#[test]
fn the_writer_starts_lines_and_refuses_what_the_format_cannot_hold() {
    let budget = &Budget::default();
    let blocks = game("nim; limit extra in 7..9; input t, t cases (m, extra, n[m])");
    let values = &positions(&blocks, "1 2 0 4 5", budget).unwrap()[0];
    assert_eq!(blocks.problem().write(values, budget).unwrap(), "1\n2 7\n4 5\n");
    assert_eq!(game("nim; input n[3]").problem().write(values, budget).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn input_that_does_not_fit_gets_its_line_and_its_item() {
    let small = &Budget::default().with_memory(1 << 20);
    for (format, input, expected) in [
        ("m, n[m]", "3\n1 2\n", "line 2: the input ends where `n[m]` needs number 3 of 3"),
        ("m, n[m]", "1\n1\n\n2", "line 4: `2` is left over after `n[m]`"),
        ("m, n[m]", "2\n1 2,", "line 2: `2,` is not a number, as `n[m]` needs"),
        ("m, n[m]", "-1", "line 1: the count of `n[m]` is -1"),
        ("m, n[m]", "99999999999999999999999 1", "needs number 2 of"),
        ("m, m times (n)", "19000000 1", "the input ends where `n` needs a number"),
        ("t, t cases (n)", "2 1", "needs case 2 of 2"),
        ("cases (n) until 0", "2 1", "needs the line of zeros"),
        ("n, cases (_[0])", "1 1", "reads nothing"),
        ("m, n[6 / m]", "0", "division by zero, in `n[6/m]`"),
    ] {
        let error = positions(&game(&format!("nim; input {format}")), input, small).unwrap_err();
        assert!(error.message().contains(expected) && error.help().is_some(), "{format}: {error}");
    }
}

#[test]
fn a_mistake_in_a_statement_is_placed_and_has_a_fix() {
    for (statements, place, expected) in [
        ("input n, a[n]", "a", "`input m, n[m]`"),
        ("input m, m times (a)", "a", "no list `a`"),
        ("input n, n[n]", "n", "cannot be read so"),
        ("input m", "input", "does not read `n`"),
        ("input m n[m]", "n", "commas"),
        ("input cases (n), m", "cases", "nothing may follow"),
        ("input n; input n", "input", "twice"),
        ("limit q in 1..2", "q", "no input `q`"),
        ("limit n in 2..1", "2..1", "empty"),
        ("function f()", "f", "no argument for `n`"),
        ("output \"a", "\"", "no closing quote"),
        ("output \"a\\b\"", "\"a\\b\"", "escapes"),
        ("output 1; output 2", "2", "never printed"),
        ("output lead", "lead", "unknown word"),
        ("output 1 if wins else 2", "else", "a statement for each"),
        ("score 1 if n == 0", "score", "needs a program"),
    ] {
        let text = format!("nim; {statements}");
        let error = Ruleset::parse(&text, &Budget::default()).unwrap_err();
        assert!(error.to_string().contains(expected) && error.help().is_some(), "{text}: {error}");
        assert_eq!(&text[error.span().unwrap()], place, "{text}");
    }
    let deep = format!("nim; input {}n{}", "cases (".repeat(200), ")".repeat(200));
    assert_eq!(Ruleset::parse(&deep, &Budget::default()).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_name_of_the_game_wins_over_a_new_word() {
    for (text, normal) in [
        ("given limit; 1,\nlimit", "given limit; take 1, limit"),
        ("given show; show; show n", "given show; take show"),
        (
            "state signed, of, as\nmove signed -= as\nmove of -= 1",
            "state signed, of, as; move signed -= as; move of -= 1",
        ),
        ("state again; let all(x) = x; move again -= all(1) gain again", "state again; move again -= 1 gain again"),
    ] {
        assert_eq!(game(text), game(normal));
    }
    let own = game("state wins; move wins -= 1; output wins");
    assert_eq!(own.problem().output[0].text.exprs().filter(|expr| own.problem().is_a_test(expr)).count(), 0);
}

fn assert_reads_back(game: &Ruleset) {
    let again = self::game(&game.text_with_problem());
    assert_eq!((&again, again.problem()), (game, game.problem()));
    assert_eq!(&self::game(&game.to_string()), game);
}

#[test]
fn a_problem_survives_its_text_misere_and_values_for_its_givens() {
    let (whole, budget) = (game(WHOLE), &Budget::default());
    assert!(!whole.to_string().contains('"') && whole.to_string().contains("require m<9"));
    let three = Some(Datum::Number(3.into()));
    let lists = [Some(Datum::List([1.into()].into())), Some(rows::packed(vec![vec![1.into()], vec![]])), None];
    let rules = game("given a; (k,0), (0,a); require a_ < b + a; input a, a_, b; output after(a_) + a");
    let bound = [
        whole.with_givens(&[None, None, three.clone()], budget),
        whole.with_givens(&lists, budget),
        rules.with_givens(&[three], budget),
    ];
    for game in bound.into_iter().map(Result::unwrap).chain([whole.clone(), rules.misere()]) {
        let again = self::game(&game.text_with_problem());
        assert_eq!(again.problem().inputs(), game.problem().inputs());
        assert!(!again.problem().output.is_empty());
        assert_reads_back(&again);
    }
    assert_reads_back(&whole);
    FORMATS.iter().for_each(|(text, ..)| assert_reads_back(&game(text)));
    let error = whole.with_givens(&[Some(Datum::List([].into())), None, Some(Datum::Number(9.into()))], budget);
    assert!(error.unwrap_err().message().contains("breaks `require"));
}

#[test]
fn limits_on_counts_become_limits_on_inputs() {
    let game = game("given u[], v[]; state x; move x -= 1; limit n in 2..9, x in 1..n; input n, x, n times (u, v)");
    let ranges = game.problem().ranges().iter().join("; ");
    assert_eq!(ranges, "x in 1..(len(u)); len(u) in 2..9; len(v) in (len(u))..(len(u))");
    let budget = &Budget::default();
    let keeps = |input| game.problem().keeps_to_limits(&positions(&game, input, budget)?[0], &mut budget.meter());
    assert_eq!(["2 2 0 0 0 0", "2 3 0 0 0 0", "1 1 0 0"].map(keeps), [Ok(true), Ok(false), Ok(false)]);
}

fn mutated(text: &str, edits: &[(usize, usize, &str)]) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for (place, len, piece) in edits {
        let start = place % (letters.len() + 1);
        letters.splice(start..letters.len().min(start + len), piece.chars());
    }
    letters.into_iter().collect()
}

fn edits() -> impl Strategy<Value = Vec<(usize, usize, &'static str)>> {
    let pieces = "|\"|{|}|\\|#|;|\n|(|)|[|]|[]|,| |é|“|$|-|0|7|n|_| times | cases |len(|..|99999999999";
    prop::collection::vec((0..1000usize, 0..3usize, prop::sample::select(pieces.split('|').collect_vec())), 0..3)
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(1500))]

    #[test]
    fn damaged_statements_and_inputs_are_read_or_refused(which in 0..20usize, in_text in edits(), in_input in edits()) {
        let (text, input, _) = FORMATS.get(which).copied().unwrap_or((WHOLE, "1 2 1 5 1 ab 0 +-", ""));
        let (text, budget) = (mutated(text, &in_text), &Budget::default().with_effort(1 << 20).with_memory(1 << 22));
        match Ruleset::parse(&text, budget) {
            Err(error) => prop_assert!(error.span().is_none_or(|span| text.get(span).is_some()), "{text}"),
            Ok(game) => {
                assert_reads_back(&self::game(&game.text_with_problem()));
                game.problem().ranges();
                for values in positions(&game, &mutated(input, &in_input), budget).unwrap_or_default() {
                    if let Ok(written) = game.problem().write(&values, budget) {
                        prop_assert_eq!(positions(&game, &written, budget).unwrap(), [values]);
                    }
                }
            }
        }
    }
}
