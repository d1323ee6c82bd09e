//! The shape of the code. `.ci/codegen` compiles it and runs it against the solver.

use lastone_base::advice::Setting;
use lastone_base::error::ErrorKind;
use lastone_base::method::Method;

use super::*;
use crate::{Language, Returns};

fn listing(rules: &str, options: CodeOptions) -> Result<Listing> {
    rules.parse::<Game>()?.listing(&options, &Budget::default())
}

fn code(rules: &str, options: CodeOptions) -> String {
    listing(rules, options).unwrap().code
}

fn body(rules: &str, language: Language) -> String {
    let code = code(rules, CodeOptions::new(language));
    let statements = code.lines().filter(|line| line.starts_with("    ") && !line.trim().starts_with("//"));
    statements.map(str::trim).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_table_is_written_only_where_play_needs_most_of_it() {
    let has_table = |rules| code(rules, CodeOptions::new(Language::Rust)).contains("let mut leads = vec![");
    let two_rows = "given top[], bottom[]; state down = 0, robots = 2; move down = i, robots = 1 if robots == 2 for i in indices(top)
        move robots = 0 gain sum(top[down+1:]) if robots == 1; move robots = 0 gain sum(bottom[:down]) if robots == 1";
    assert!(has_table("guess-the-number") && has_table("stone-game-viii"));
    assert!(!has_table(two_rows) && code("multiplication-game", CodeOptions::new(Language::Rust)).contains("memo"));
}

#[test]
fn a_move_makes_its_lists_once() {
    assert_eq!(body("cow-digits", Language::Rust).matches("greatest(").count(), 1);
}

#[test]
fn patterns_read_as_if_written_by_hand() {
    for (rules, expected) in [
        ("nim-game", "n % 4 != 0"),
        ("nim-game; misere", "n % 4 != 1"),
        ("nim", "n != 0"),
        ("kayles", "n != 0"),
        ("1..10^18", "n % 1000000000000000001 != 0"),
        ("1..10^30", "n != 0"),
        ("10^9..10^12", "n % 1001000000000 > 999999999"),
        ("1,3,4", "let r = n % 7; r != 0 && r != 2"),
        ("powers of 2", "n % 3 != 0"),
        ("proper divisors", "if n < 1 { return false; } n % 2 != 1"),
        ("state stones; move stones -= k for k in 1..2", "stones % 3 != 0"),
        ("given m; take 1..m", "if m < 1 { panic!(\"this holds only where m>=1\"); } n % (m + 1) != 0"),
    ] {
        assert_eq!(body(rules, Language::Rust), expected, "{rules}");
    }
    assert!(body("1..10^18", Language::Java).contains("return n % 1000000000000000001L != 0;"));
    assert!(body("1..10^30", Language::Python).contains("raise ValueError"));
}

#[test]
fn a_proof_serves_however_the_start_is_declared() {
    let takes = "move x -= k for k in 1..3; move y -= k for k in 1..3";
    for state in ["state x, y", "state x, y = 5", "state x = 100, y = 2*x", "given a[]; state x = sum(a), y = len(a)"] {
        for returns in [Returns::Winner, Returns::Move] {
            let options = CodeOptions::new(Language::Python).with_method(Method::Pattern).with_returns(returns);
            assert!(code(&format!("{state}; {takes}"), options).contains("total ^= n % 4"), "{state}");
        }
    }
}

#[test]
fn a_scan_for_the_move_is_part_of_the_cost() {
    let options = CodeOptions::new(Language::Cpp).with_returns(Returns::Move);
    assert!(listing("state n; move n -= k for k in 1..n", options).unwrap().cost.ends_with("by O(n)."));
}

#[test]
#[ignore = "slow unless optimised"]
fn an_observed_pattern_is_printed_only_on_request() {
    let (rules, options) = ("1..3 where gcd(n, 100003) == 1 || isqrt(n) < 0", CodeOptions::new(Language::Rust));
    let refusal = listing(rules, options.clone()).unwrap_err();
    assert!(refusal.is_undecided() && refusal.settings() == [Setting::To]);
    assert!(code(rules, options.clone().with_to(100)).contains("> 100 {\n        panic!"));
    assert!(listing(rules, options.clone().with_to(100).with_method(Method::Pattern)).is_err());
    let observed = listing("chalkboard-xor", options.with_conjecture()).unwrap();
    assert!(observed.status == Status::Observed && observed.code.starts_with("// CONJECTURE"));
}

#[test]
fn a_table_is_used_only_where_every_entry_is_safe() {
    let is_a_table = |rules| code(rules, CodeOptions::new(Language::Python)).contains("    leads = [");
    for rules in ["coins-in-a-line-ii", "stone-game-ii", "stone-game-v", "stone-game-vii"] {
        assert!(is_a_table(rules), "{rules}");
    }
    for rules in
        ["given a[]; state i, j; move i -= 1 gain a[j]", "state n; move n -= 2 gain 6 / (n - 3)", "number-game"]
    {
        assert!(!is_a_table(rules), "{rules}");
    }
}

fn python(rules: &str) -> String {
    code(rules, CodeOptions::new(Language::Python))
}

#[test]
fn a_pass_reads_only_entries_that_are_filled() {
    let with_pass = |pass: &str| python(&format!("state n; move n -= 1 gain n; move n += 0 {pass}"));
    assert!(with_pass("if player == 1").contains("for player in range(2, 0, -1)"));
    assert!(with_pass("if player == 2").contains("for player in range(1, 3)"));
    assert!(with_pass("if n == 7").contains("the moves form a cycle"));
    assert!(with_pass("if player == 1 || n == 7").contains("the moves form a cycle"));
}

#[test]
fn a_given_bag_is_sorted_before_anything_reads_it() {
    let code = python("given g{}; state i = g[0]; move i += 1 gain sum(g[:i]) if i < len(g)");
    assert!(code.contains("def lead(g: list[int]) -> int:\n    g2 = sorted(g)\n"), "{code}");
}

#[test]
fn a_formula_answers_only_where_it_is_proved() {
    let rules = "given m; state n; move n -= k for k in 1..m";
    assert!(python(rules).contains("    if m >= 1:\n        return wins_by_formula(m, n)\n    wins = search(m, n)"));
    let alone = code(rules, CodeOptions::new(Language::Python).with_method(Method::Pattern));
    assert!(alone.contains("    if m < 1:\n        raise") && !alone.contains("search"));
}

#[test]
fn a_table_asks_of_a_given_only_what_it_needs() {
    let code = python("given f, w[]; state n; move n -= x gain x for x in w if f == 1");
    assert!(code.contains("w must be at least 1") && !code.contains("f must be"), "{code}");
}

#[test]
fn a_table_reaches_no_further_than_an_array_of_the_language() {
    let table =
        |language| listing("squares", CodeOptions::new(language).with_method(Method::Table).with_to(1u64 << 29));
    assert!(table(Language::Cpp).is_ok());
    assert!(table(Language::JavaScript).unwrap_err().message().contains("reaches heap 30000000"));
}

#[test]
fn the_cost_is_stated_and_a_slow_loop_warns() {
    let table = |rules, to: u64| {
        listing(rules, CodeOptions::new(Language::Cpp).with_method(Method::Table).with_to(to)).unwrap()
    };
    for (rules, time) in [("1,3,4", "O(n)"), ("squares", "O(n^1.5)"), ("1..n/2,7", "O(n^2)"), ("0.F", "O(n^3)")] {
        assert!(table(rules, 100).cost.starts_with(&format!("Time {time}, memory O(n)")), "{rules}");
    }
    assert_eq!(table("1..n/2,7", 10_000).warning, None);
    assert!(table("1..n/2,7", 1_000_000_000).warning.unwrap().contains("above about 6*10^4"));
}

#[test]
fn what_cannot_be_printed_says_why() {
    let many_amounts = (1..9000).map(|amount| (2 * amount).to_string()).collect::<Vec<_>>().join(",");
    for (rules, method, to, kind, cause) in [
        ("squares", Method::Rolling, 10, ErrorKind::Unsupported, "window"),
        ("can-i-win", Method::Table, 10, ErrorKind::Unsupported, "every position"),
        ("squares", Method::Table, 1 << 40, ErrorKind::Limit, "reaches heap 1000000000"),
        ("any where 2^k % 7 == 1", Method::Table, 100, ErrorKind::Limit, "overflow"),
        ("state n; move n -= 10^30", Method::Search, 100, ErrorKind::Limit, "64 bits"),
        (&many_amounts, Method::Table, 100_000, ErrorKind::Limit, "Java method"),
    ] {
        let error = listing(rules, CodeOptions::new(Language::Java).with_method(method).with_to(to)).unwrap_err();
        assert!(error.kind() == kind && error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_keyword_is_renamed_and_other_names_stay() {
    let options = CodeOptions::new(Language::Python).with_method(Method::Search);
    let code = code("given class, wins; state pending; move pending -= class if wins > 0", options);
    assert!(code.contains("def first_wins(class_: int, wins: int, pending: int)"), "{code}");
}

#[test]
fn with_any_reach_a_game_without_a_pattern_gets_a_loop() {
    let options = CodeOptions::new(Language::Python);
    let chosen = code("squares", options.clone().with_any_reach());
    assert_eq!(chosen, code("squares", options.with_to(100_000)));
    let proved = code("nim-game", CodeOptions::new(Language::Python).with_any_reach());
    assert!(proved.ends_with("    return n % 4 != 0\n"));
}

fn for_a_judge(rules: &str, language: Language) -> String {
    code(rules, CodeOptions::new(language).with_judge())
}

#[test]
fn the_textbook_methods_take_a_few_lines() {
    let python = CodeOptions::new(Language::Python);
    for method in ["memo", "table", "rolling"] {
        let code = code("coins-in-a-line", python.clone().with_method_named(method).unwrap());
        let lines = code.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        assert!(lines.count() < 10 && code.matches("def ").count() == 1 && code.contains("any(not "), "{code}");
    }
}

#[test]
fn a_recursion_is_chosen_only_where_its_depth_is_bounded() {
    let has_own_stack = |code: String| code.contains("pending");
    let halves = "given m; state n; move n = n / k gain m if n > 0 for k in 2..3";
    let steps = "given m; state n; move n -= 1 + n % 2 gain m";
    assert!(!has_own_stack(python(halves)) && has_own_stack(python(steps)));
    assert!(!has_own_stack(for_a_judge(&format!("{steps}; limit n in 1..500"), Language::Go)));
    assert!(has_own_stack(for_a_judge(&format!("{steps}; limit n in 1..10^6"), Language::Go)));
}

#[test]
fn a_method_is_declared_as_its_judge_does() {
    for (rules, language, head) in [
        ("nim-game", Language::Java, "    public boolean canWinNim(int n) {\n        return n % 4 != 0;\n    }\n}\n"),
        ("nim-game", Language::JavaScript, "var canWinNim = function(n) {\n    return n % 4 !== 0;\n};\n"),
        ("stone-game-ii", Language::Cpp, "public:\n    int stoneGameII(vector<int>& piles) {"),
        ("stone-game-viii", Language::Java, "public int stoneGameVIII(int[] stones)"),
        ("grid-game", Language::Rust, "impl Solution {\n    pub fn grid_game(grid: Vec<Vec<i32>>) -> i64"),
        ("stone-game-iii", Language::Go, "func stoneGameIII(stoneValue []int) string"),
    ] {
        let code = for_a_judge(rules, language);
        assert!(code.contains(head), "{code}");
    }
}

#[test]
fn a_listing_has_no_step_that_a_person_would_leave_out() {
    let two_rows = for_a_judge("grid-game", Language::Python);
    assert_eq!(two_rows.matches("if robots == 1:").count(), 1, "{two_rows}");
    assert!(two_rows.ends_with("return -lead_from(0, 2)\n"), "{two_rows}");
    assert!(for_a_judge("sequential-nim", Language::Python).contains("range(a[i] - 1, taken, -1)"));
}

#[test]
fn a_search_warns_where_the_limits_allow_too_many_positions() {
    let options = CodeOptions::new(Language::Cpp).with_judge().with_method(Method::Search);
    let warns = |rules| listing(rules, options.clone()).unwrap().warning.is_some();
    assert_eq!(["sequential-nim", "sum-game", "cat-and-mouse-ii"].map(warns), [true, true, false]);
}

#[test]
fn a_pattern_never_falls_back_on_a_loop() {
    let options = CodeOptions::new(Language::Python).with_method(Method::Pattern);
    assert!(listing("wording-game", options).unwrap_err().is_undecided());
}

#[test]
fn limits_past_64_bits_are_met_or_refused() {
    assert!(for_a_judge("1..3; limit n in 1..10^250", Language::Java).contains("reduced(readWord(), 0, 4)"));
    let halves = "state n; move n = n / 2 gain 1 if n > 0; limit n in 1..2^64";
    assert!(for_a_judge(halves, Language::Cpp).contains("__int128"));
    assert_eq!(listing(halves, CodeOptions::new(Language::Go).with_judge()).unwrap_err().kind(), ErrorKind::Limit);
}
