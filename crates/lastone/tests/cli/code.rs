use crate::{json, run};

#[test]
fn each_language_gets_its_signature() {
    for (language, signature) in [
        ("rust", "pub fn first_wins(n: u64) -> bool {\n    n % 4 != 0\n}\n"),
        ("python", "def first_wins(n: int) -> bool:\n    return n % 4 != 0\n"),
        ("java", "    static boolean firstWins(long n) {\n        return n % 4 != 0;\n    }\n}\n"),
        ("cpp", "bool first_wins(long long n) {\n    return n % 4 != 0;\n}\n"),
        ("javascript", "function firstWins(n) {\n    return exact(n) % 4n !== 0n;\n}\n"),
        ("go", "func firstWins(n int64) bool {\n\treturn n % 4 != 0\n}\n"),
    ] {
        let line = format!("code nim-game --lang {language}");
        let (text, listing) = (run(&line).stdout, json(&line));
        assert!(text.ends_with(signature), "{text}");
        assert_eq!((&listing["code"], &listing["language"]), (&text.into(), &language.into()));
    }
}

#[test]
fn the_help_names_every_language() {
    let help = run("code --help").stdout.to_lowercase().replace("c++", "cpp");
    let summary = help.split("usage:").next().unwrap();
    for language in lastone_core::Language::ALL {
        assert!(summary.contains(&language.to_string()), "{summary}");
    }
}

#[test]
fn a_formula_for_grundy_values_serves_several_heaps() {
    let code = run("code 1..(n+1)/2 --many --lang python").stdout;
    assert!(code.contains("return (n + 2) // lowbit(n + 2) // 2") && code.contains("total ^= heap_value(n)"), "{code}");
}

#[test]
fn options_reach_the_code() {
    assert!(run("code nim-game --lang rust --misere").stdout.contains("n % 4 != 1"));
    assert!(run("code nim-game --lang python --method rolling").stdout.contains("wins[n % 4]"));
    assert!(run("code squares --lang cpp --to 1e4").stdout.contains("> 10000"));
    assert!(
        run("code 1..2 --lang cpp --returns lead --end either").stdout.contains("long long lead(const List& coins)")
    );
    assert!(run("code nim --lang rust --many --returns grundy").stdout.contains("fn grundy(heaps: &[u64]) -> u64"));
    assert!(run("code nim --lang go --main --layout ended --words Ann,Bo").stdout.contains("\"Bo\""));
}

#[test]
fn a_refusal_prints_no_code() {
    for (line, code) in
        [("factorials --lang rust", 3), ("nim --lang rust --misere --returns grundy", 2), ("nim --lang cobol", 2)]
    {
        let run = run(&format!("code {line}"));
        assert_eq!((run.code, run.stdout.as_str()), (code, ""), "{line}");
    }
}
