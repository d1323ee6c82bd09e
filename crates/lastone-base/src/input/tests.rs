use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::error::ErrorKind;

fn heaps(text: &str, commas: Commas) -> Result<Vec<u64>> {
    let parsed = parse_heaps(text, commas, &Budget::default())?;
    Ok(parsed.numbers.iter().map(|heap| heap.to_u64().unwrap()).collect())
}

#[test]
fn heaps_are_read_as_meant() {
    let cases: &[(&[&str], &[u64])] = &[
        (&["1e6", "10^6", "10^{6}", "10**6", "10⁶", "$10^6$", "1_000_000", "1,000,000", "1,000,000.0"], &[1_000_000]),
        (&["250000.0", "2.5×10^5", "2.5 * 10⁵", "25·10^4", "25 x 10^4", "250\u{a0}000", "(2+3)*(5e4)"], &[250_000]),
        (&["10^9+7", "10^9 + 7", "1e9+7", "n = 10 ^ 9 + 7.", "Input: n = (10^9 +7)*1"], &[1_000_000_007]),
        (
            &["3 4 5", "3,4,5", "[3, 4, 5]", "piles = [3,4,5];", "(3,4,5)", "３，４，５", "3;4;5;", "3\n4\t5"],
            &[3, 4, 5],
        ),
        (&["[100,200,300]", "100, 200, 300", "['100', \"200\", 300,]"], &[100, 200, 300]),
        (&["3,4,500"], &[3, 4, 500]),
        (&["1,000, 2,000"], &[1000, 2000]),
        (&["2^3^2 2^5-1 0 007"], &[512, 31, 0, 7]),
    ];
    for (texts, expected) in cases {
        for text in *texts {
            assert_eq!(heaps(text, Commas::Auto).as_deref(), Ok(*expected), "{text}");
        }
    }
    assert_eq!(heaps("100,200,300", Commas::Heaps).unwrap(), [100, 200, 300]);
    assert_eq!(heaps("100,200,300", Commas::Thousands).unwrap(), [100_200_300]);
}

#[test]
fn errors_name_the_cause_and_the_place() {
    for (text, place, cause) in [
        ("7 100,200,300", "100,200,300", "commas as separators"),
        ("3+4", "3+4", "`7` for one, or `3 4`"),
        ("7-5-1", "7-5-1", "`7 5 1`"),
        ("3 −5", "−5", "negative"),
        ("１ 2.5", "2.5", "not a whole number"),
        ("4^0.5*10^1", "0.5", "not a whole number"),
        ("1.000", "1.000", "`1` or `1000`"),
        ("1 000 000", "1 000", "leave out the spaces"),
        ("[1,000]", "1,000", "leave out the commas"),
        ("10^9 +7", "10^9 +7", "both sides"),
        ("1,23457E+18", "1,23457", "decimal comma"),
        ("5 1O0", "1O0", "not a whole number"),
        ("0x10", "0x10", "base ten"),
        ("2·5", "2·5", "`*`"),
        ("10²3", "10²3", "not a whole number"),
        ("3,,4", ",", "missing"),
        ("n = 4, k = 3", "k", "not a whole number"),
        ("[3, 4", "[3", "pairs"),
        ("10^10^10", "10^10^10", "digits"),
        ("[]", "[]", "no heaps"),
    ] {
        let error = heaps(text, Commas::Auto).unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(&text[error.span().unwrap()], place);
    }
}

#[test]
fn coins_have_signs() {
    let coins = |text| parse_coins(text, Commas::Auto, &Budget::default()).map(|parsed| parsed.numbers);
    assert_eq!(coins("3 -5 +2 −1,000 -2^2 -2^127").unwrap(), [3, -5, 2, -1000, -4, i128::MIN]);
    assert_eq!(coins("(3,4)").unwrap(), [3, 4]);
    for text in ["(12)", "3 (12.0)", "(1,234)"] {
        assert!(coins(text).unwrap_err().message().contains("negative"), "{text}");
    }
    assert_eq!(coins("2^127").unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_natural_is_one_heap() {
    assert_eq!("100,200".parse(), Ok(Natural::from(100_200)));
    for text in ["3 4", "3,4", "[100,200]", ""] {
        assert!(text.parse::<Natural>().is_err(), "{text}");
    }
}

#[test]
fn rounding_is_warned_of_once() {
    let warnings = |text| parse_heaps(text, Commas::Auto, &Budget::default()).unwrap().warnings.len();
    assert_eq!([warnings("1.23457E+18 1E+18"), warnings("1E+18"), warnings("1e18 1.5e3 1.25E+2")], [1, 1, 0]);
}

#[test]
fn limits_and_the_budget_hold() {
    let kind = |text: &str, budget: Budget| parse_heaps(text, Commas::Auto, &budget).unwrap_err().kind();
    for opening in ["(", "1^", "{", "1.0*10^("] {
        assert_eq!(kind(&(opening.repeat(100_000) + "1"), Budget::default()), ErrorKind::Limit);
    }
    assert_eq!(kind("9^99999*0", Budget::default().with_timeout(Duration::ZERO)), ErrorKind::Undecided);
    assert_eq!(kind(&"2^800000 ".repeat(20), Budget::default().with_memory(1 << 20)), ErrorKind::Undecided);
}

proptest! {
    #![proptest_config(crate::seeded::seeded(256))]

    #[test]
    fn printed_lists_read_back(list in prop::collection::vec((any::<u64>(), 0..64u32).prop_map(|(n, by)| n >> by), 1..9)) {
        let words: Vec<String> = list.iter().map(u64::to_string).collect();
        for text in [words.join(" "), words.join(", "), format!("[{}]", words.join(","))] {
            prop_assert_eq!(&heaps(&text, Commas::Auto).unwrap(), &list);
        }
        prop_assert_eq!(heaps(&words.join(","), Commas::Heaps).unwrap(), list);
    }

    #[test]
    fn any_text_gives_numbers_or_a_place_in_it(text in r#"([0-9][-+*^,. e·²x_']?|[-(){}\[\]$\\é１\u{a0}=n;" ]){0,7}"#) {
        match parse_coins(&text, Commas::Auto, &Budget::default()) {
            Ok(parsed) => prop_assert!(!parsed.numbers.is_empty()),
            Err(error) => prop_assert!(text.get(error.span().unwrap()).is_some()),
        }
    }
}
