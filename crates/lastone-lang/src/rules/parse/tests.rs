use lastone_base::error::ErrorKind;

use super::*;

fn parse(text: &str) -> Result<Rules> {
    rules(text, &Budget::default())
}

#[test]
fn spellings_reach_one_normal_form() {
    let spellings: &[(&str, &[&str])] = &[
        (
            "take 1..3",
            &["Nim-Game", "nim game", "3,2,1", "0.333", "1-3", "1–3", "1 to 3", "TAKE 1..=3", "{1,2,3}", "[1, 2, 3]"],
        ),
        (
            "take 1..3",
            &["1 or 2 or 3", "take 1, 2, or 3 stones", "any where k<=3", "1..9 where 0<k<4", "１..３", "1..3;"],
        ),
        ("take 1..3", &["take at most 3", "up to 3 stones", "1..3; last stone wins", "1,...,3", "S = {1, …, 3}"]),
        (
            "take 1..3; misere",
            &["take 1..3, last stone loses", "nim-game (the last coin loses).", "1..3; last stone loses"],
        ),
        ("take 1..10", &["{1,2,...,10}", "1, 2, 3, ... 10"]),
        ("take 2,5,8,11", &["2,5,...,11"]),
        ("take any", &["1,2,3,...", "{1,2,...,n}", "at least 1"]),
        ("take 1..5,100", &["1 to 5, 100"]),
        ("take squares", &["Subtract a Square"]),
        ("take 4-last; first move take 1", &[]),
        (
            "take 1,3,4",
            &["S={1,3,4}", "S(1,3,4)", "S({1,3,4})", "1, 3 and 4", "1, 3, and 4", "subtraction set {1,3,4}"],
        ),
        ("take 1,3,4", &["0.3033", "4,1,3,3", "1..4 where k!=2"]),
        ("take 1,4,9", &["squares where k<10"]),
        ("take 1..1000000000", &["1..10⁹", "1..10^{9}", "1..1e9", "1..1_000_000_000"]),
        ("take 1500", &["1.5e3"]),
        (
            "take any",
            &[
                "nim",
                "0.[3]",
                "0.33[33]",
                "1..n",
                "1..n/1",
                "moore 1",
                "odd, even",
                "odd or take any but 1",
                "any, squares",
            ],
        ),
        ("take any but 4,9", &["any but 9, 4", "any where k!=4 && k!=9", "any but {4,9}"]),
        ("take any or split", &["lasker", "Lasker's Nim", "4.[3]", "split or any"]),
        ("take 1,2,4,9 or split", &["4.330300003"]),
        ("split unequal", &["grundy", "Grundy’s game", "4!.0"]),
        ("0.77", &["Kayles", ".77", "0·77", "0.770", "0x0.77"]),
        ("0x0.28", &[]),
        ("0.3F", &["0.3f"]),
        ("0.1[7]", &["0.17[77]"]),
        ("0.0", &["any but any"]),
        ("take 1..3; misere", &["1..3; misère", "1..3; MISÈRE", "misere nim-game"]),
        ("take 1..2*last; first move take 1..n-1", &["fibonacci-nim", "1..2last; first move: 1..n-1"]),
        ("take 1..2*last; first move take any", &["fibonacci-nim; first move any"]),
        ("take (0,k), (k,0), (k,k)", &["wythoff", "take (0,k),(k,k),(k,0)"]),
        ("take (n+1)/2", &["(n+1)/2"]),
        ("take 2 where n%2==0 || !(k>n-(1-n))", &["2 where n mod 2 = 0 || not k > n-(1-n)"]),
        ("take 1, prime powers", &["prime powers or 1"]),
        ("moore 3", &["Moore 3"]),
    ];
    for (normal, others) in spellings {
        for text in others.iter().chain([normal]) {
            assert_eq!(parse(text).map(|rules| rules.to_string()).as_deref(), Ok(*normal), "{text}");
        }
    }
}

#[test]
fn likely_slips_get_a_warning_with_the_fix() {
    for (text, fix) in [
        ("1..1/2*n", "`n/2`"),
        ("1..n*(2/3)", "`2*n/3`"),
        ("1..n^(1/2)", "`isqrt(n)`"),
        ("any where !k%2==0", "`!(k%2==0)`"),
        ("any where k==1 || 3", "`k==3`"),
        ("any where n % 4 == 1 && 2", "`n % 4 == 2`"),
        ("1..1,200", "`1200`"),
        ("2-n/2", "`2..n/2`"),
        ("state n; move n -= k for k in 1..5 if k == 1 || 3", "`k == 3`"),
    ] {
        let warnings = crate::ruleset::Ruleset::warnings(text, &Budget::default());
        assert!(warnings.len() == 1 && warnings[0].ends_with(fix), "{text}: {warnings:?}");
    }
    for text in
        ["1..n/2*3", "1..4/2*n", "any where !(k%2==0)", "any where not k%2==0", "any where !k || k>1", "1..5,100"]
    {
        assert_eq!(crate::ruleset::Ruleset::warnings(text, &Budget::default()), [""; 0], "{text}");
    }
}

#[test]
fn every_name_has_rules() {
    for game in names::named_games() {
        assert_eq!(parse(&game.name.replace('K', "2")).unwrap(), parse(&game.rules.replace('K', "2")).unwrap());
    }
}

#[test]
fn mistakes_are_placed_and_get_a_fix() {
    let mistakes = [
        ("0,1", "0", "start at 1"),
        ("1, 3..1", "3..1", "smaller end first"),
        ("3-1", "3-1", "smaller end first"),
        ("take k^2", "k^2", "squares"),
        ("2 where n%2==0 or n%3==0", "n%3==0", "||"),
        ("any but 1 or 2", "2", "comma"),
        ("1.3", "1.3", "0, 4, 8 or C"),
        ("0.78", "0.78", "0x0.78"),
        ("0.7g", "0.7g", "A to F"),
        ("nim-gmae", "nim-gmae", "nim-game"),
        ("fibonacci-nmi", "fibonacci-nmi", "fibonacci-nim"),
        ("sqares", "sqares", "squares"),
        ("１..３, prmes", "prmes", "primes"),
        ("1..1,000", "000", "1_000_000"),
        ("1 to 1,200", "1 to 1,200", "`1200`"),
        ("1-1,200", "1-1,200", "`1200`"),
        ("at most 2,500,100", "at most 2,500,100", "`2500100`"),
        ("take 1-n/2", "1-n/2", "`1..n/2`"),
        ("1,2,4,...,64", "1,2,4,...,64", "powers of 2"),
        ("2,4,...,9", "2,4,...,9", "even steps"),
        ("1; misere; last stone wins", "last stone wins", "misère"),
        ("1 2 3", "2", "commas"),
        ("1..3 misere", "misere", "`;`"),
        ("1/0", "1/0", "zero"),
        ("moore", "moore", "moore 2"),
        ("(1,0), (1,1,1)", "(1,0), (1,1,1)", "length"),
        ("(1,-1)", "(1,-1)", "never end"),
        ("(n,1)", "(n,1)", "several heaps"),
        ("1; first move 1..last", "first move 1..last", "no move before"),
        ("1..", "", "end where"),
    ];
    for (text, place, advice) in mistakes {
        let error = parse(text).expect_err(text);
        assert_eq!((error.kind(), &text[error.span().expect(text)]), (ErrorKind::Rules, place), "{text}");
        assert!(error.to_string().contains(advice), "{text}: {error}");
    }
    assert_eq!(parse(" ").unwrap_err().kind(), ErrorKind::Rules);
}

#[test]
fn limits_are_refused_briefly() {
    let deep = |open: &str, count| format!("{}n{}", open.repeat(count), ")".repeat(count));
    assert!(parse(&deep("(", limits::NESTING)).is_ok());
    let chains = ["n+".repeat(5000) + "1", "-".repeat(100_000), "n^".repeat(100_000), "1,".repeat(limits::RULES_BYTES)];
    for text in [deep("(", 100_000), deep("isqrt(", 100_000), "10^10^10".to_owned()].into_iter().chain(chains) {
        let error = parse(&text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
        assert!(error.to_string().len() < 300);
    }
}
