use std::io::{self, Read};

use proptest::prelude::*;

use super::*;
use crate::{Budget, Commas, ErrorKind, Game};

const PLAIN: Options = Options { layout: Layout::Lines, commas: Commas::Auto, csv: false };
const CSV: Options = Options { csv: true, ..PLAIN };
const COUNTED: Options = Options { layout: Layout::Counted, ..PLAIN };
const SINGLE: Options = Options { layout: Layout::Single, ..PLAIN };
const ENDED: Options = Options { layout: Layout::Ended, ..PLAIN };
const SIZED: Options = Options { layout: Layout::Sized, ..PLAIN };

/// Gives at most so many bytes a read.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = out.len().min(self.1);
        self.0.read(&mut out[..len])
    }
}

/// Each item's line, and its heaps or its sort and message.
fn items(reader: impl Read, options: Options, budget: &Budget) -> Vec<(u64, String)> {
    items_of(Positions::new(reader, options), budget)
}

fn items_of(mut positions: Positions<impl Read>, budget: &Budget) -> Vec<(u64, String)> {
    let mut items = Vec::new();
    loop {
        items.push(match positions.next(budget) {
            Ok(Some(Item::Heap { line, heap })) => (line, heap.to_string()),
            Ok(Some(Item::Heaps { line, heaps })) => (line, format!("{heaps:?}").replace(['[', ']', ','], "")),
            Ok(Some(Item::Bad { line, error })) => (line, format!("bad: {error}")),
            Ok(Some(Item::Note { line, text })) => (line, format!("note: {text}")),
            Ok(Some(Item::Waiting)) => continue,
            Ok(None) => return items,
            Err(error) => (0, format!("fatal: {error}")),
        });
    }
}

fn summary(file: impl AsRef<[u8]>, options: Options) -> String {
    let items = items(file.as_ref(), options, &Budget::default());
    items.iter().filter_map(|(_, item)| item.split(':').next()).collect::<Vec<_>>().join("|")
}

fn assert_summaries(options: Options, cases: &[(&str, &str)]) {
    for (file, expected) in cases {
        assert_eq!(summary(file, options), *expected, "{file:?}");
    }
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn text_files_are_read_as_saved() {
    assert_summaries(
        PLAIN,
        &[
            ("\u{feff}4\r\n\r\n5\r\n\u{1a}", "4|5"),
            ("# a\r4 # b\r  \r3,4,,\r[1, 2];\rn = 10⁹", "4|3 4|1 2|1000000000"),
            ("```\n\t3\t\t4 5\n```", "3 4 5"),
            ("4\n-1\n100,200\n#N/A\n#DIV/0!\nfive\n[]\n5", "4|bad|bad|bad|bad|bad|bad|5"),
            ("1.23457E+18\n1E+18", "1234570000000000000|note|1000000000000000000"),
            ("\"1,234\"\n\"3\" \"4\"", "1234|3 4"),
            ("", ""),
            ("PK\u{3}\u{4}\u{14}\0", "fatal"),
        ],
    );
    assert_eq!(summary(b"Gr\xf6\xdfe\n1\xa0000\n2 # \xe9", PLAIN), "note|bad|2");
}

#[test]
fn spreadsheets_have_one_separator() {
    assert_summaries(
        CSV,
        &[
            ("100,200,300\n\"1,234\",\"12,0\",\"\"\n,,\n3 4,,", "100 200 300|1234 12|3 4"),
            ("12,0;1.234,0;\n3,0\n1,000;2\n2,5;1\n1 234;5", "12 1234|3|bad|bad|bad"),
            ("sep=;\n12,0\n1,5E+3", "12|1500|note"),
            ("12,0\t1,000", "12 1000"),
            ("3,4\n3,,5\n,4\n\"3,4,5\"\n\"3 4\"\n\"3", "3 4|bad|bad|bad|bad|bad"),
            (",3,4\n,5,6", "3 4|note|5 6"),
            ("ID,a,b,Notes\n1,3,4,n = 2\n2,5,,ok\n3,,,ok", "note|3 4|note|5|bad"),
            ("1,000,000", "1 0 0|note"),
            (",a,b\n0,3,4\n1,5,6\n2", "note|3 4|note|5 6|bad"),
        ],
    );
    assert_eq!(summary("1,234;5", Options { commas: Commas::Thousands, ..CSV }), "1234 5");
    assert_eq!(summary("a,b\n100,200", PLAIN), "note|100 200|note");
}

#[test]
fn headers_are_skipped_and_slips_are_not() {
    for header in
        ["stones", "n", "Heap 1,Heap 2", "h1;h2", "x1", "Heap 1", "1st heap", "\"size, in stones\"", "石", "n\n----"]
    {
        assert!(summary(format!("{header}\n5"), PLAIN).starts_with("note|5"), "{header}");
    }
    assert_eq!(summary("Week 3 report,,\n,,\na,b,c\n,(kg),(kg)\n1,2,3", PLAIN), "note|note|note|1 2 3|note");
    for slip in [
        "1O0", "l00", "O", "q100", "about 4", "3 4 x", "x 4 5", "x,4", "n = 1O", "-x1O", "NaN", "#REF!", "?",
        "3 stones",
    ] {
        assert_eq!(summary(format!("{slip}\n5"), PLAIN), "bad|5", "{slip}");
    }
}

/// The positions alone, from the `columns`.
fn chosen(file: &str, columns: &[&str]) -> String {
    let columns: Vec<String> = columns.iter().map(|&name| name.to_owned()).collect();
    let items = items_of(Positions::new(file.as_bytes(), PLAIN).with_columns(&columns), &Budget::default());
    let sorts = items.iter().filter_map(|(_, item)| item.split(':').next());
    sorts.filter(|sort| *sort != "note").collect::<Vec<_>>().join("|")
}

#[test]
fn labels_hold_any_text() {
    for (file, expected) in [
        ("a,note,b\n3,\"case #1\",4\n5, \"x, y\" ,6 # z", "3 4|5 6"),
        ("name,a,b\nGame #1,3,4\n#2,5,6\n# a comment,,\n# a, b, c\n#7,8\n#3,,", "3 4|5 6|bad"),
        ("#,a,b\n1,3,4\n#2,5,6", "3 4|5 6"),
        ("heap #1,heap #2\n3,4\n#5,6", "3 4"),
        ("name,a,b\nx; y,3,4\nx\ty,5,6", "3 4|5 6"),
        ("name,a (x; y),b\nx,3,4", "3 4"),
        ("name\ta\tnote\n#1\t3\t\nb #2\t4\tx", "3|4"),
        ("name,value\n\"old\r\n7,8\n\"\"penny\"\"\",2\nb,9", "2|9"),
        ("name,value\n\"stray,2\nb,9\n", "bad|9"),
        ("name,value\n5\" nail,2\nb,9", "2|9"),
        ("name,value\na,\nb,9", "bad|9"),
        ("name,value\na,two\nb,9", "bad|9"),
        ("a,b\nx,\n3,4", "bad|3 4"),
        ("name,value\n,(kg)\na,2\nTotal:,2", "2"),
        ("name,a,b\n,-,%\nx\0y,2,3", "2 3"),
        ("a,b,note\n3,4,sum", "3 4"),
        ("#\ta comment\n3 4", "3 4"),
        ("No.,value\n1,2\n2,9", "2|9"),
        ("row,a,b\n1,3,4", "3 4"),
        ("row,col\n1,2", "1 2"),
        ("\"# a, quoted comment\",,\n3", "3"),
    ] {
        assert_eq!(chosen(file, &[]), expected, "{file:?}");
    }
    let lines = items(&b"name,a\n\"x\r\ny\",1\nz,2"[..], PLAIN, &Budget::default());
    assert_eq!(lines.last(), Some(&(4, "2".into())));
}

#[test]
fn columns_are_chosen_by_name_or_number() {
    let file = "Report\nwho,2024,Worth\n#1,3,4\n\"a, b\",5,6\na, b,5,6\nTotal,8,10";
    assert_eq!(chosen(file, &["worth", "2024"]), "4 3|6 5|bad");
    assert_eq!(chosen("a,b\n1,2\n3", &["2"]), "2|bad");
    assert_eq!(chosen("1;2;3\n4;5;6", &["3", "1"]), "3 1|6 4");
    assert_eq!(chosen("year  worth\n1990  2", &["worth"]), "2");
    assert_eq!(chosen("a,b\n1,2", &["c"]), "fatal");
}

#[test]
fn another_layout_is_noticed() {
    for (file, options, expected) in [
        ("3\n1 2 3", PLAIN, Some(Doubt::Layout(Layout::Single))),
        ("2\n1 2 3\n4 5", PLAIN, Some(Doubt::Layout(Layout::Counted))),
        ("2\n3\n1 2 3\n2\n4 5", PLAIN, Some(Doubt::Layout(Layout::Sized))),
        ("2\n3 1 2 3\n2 4 5", COUNTED, Some(Doubt::Layout(Layout::Sized))),
        ("9 4\n15 24\n0 0", PLAIN, Some(Doubt::Layout(Layout::Ended))),
        ("x,a\n1,5\n2,7\n3,2", PLAIN, Some(Doubt::RowNumbers)),
        ("4\n5\n6", PLAIN, None),
        ("", PLAIN, None),
    ] {
        let mut positions = Positions::new(file.as_bytes(), options);
        while positions.next(&Budget::default()).unwrap().is_some() {}
        assert_eq!(positions.doubt(), expected, "{file:?}");
    }
}

#[test]
fn positions_of_programs_are_text() {
    for (file, options, expected) in [
        ("3 -4\nm=2, a = [1, 2] # c\n[1] [2]", PLAIN, "3 -4|m=2, a = [1, 2]|[1] [2]"),
        ("id,N,m\n1,9,2", PLAIN, "n = 9, m = 2"),
        ("n m\n9 2", PLAIN, "n = 9, m = 2"),
        ("x,y\n9,2", PLAIN, "9 2"),
        ("1\n2\n5 -6", SIZED, "5 -6"),
    ] {
        let mut reader = PositionTexts::new(file.as_bytes(), options, &[], vec!["m".into(), "n".into()]);
        let items = std::iter::from_fn(|| reader.next(&Budget::default()).unwrap());
        let texts =
            items.filter_map(|item| if let TextItem::Position(_, text) = item { Some(text.unwrap()) } else { None });
        assert_eq!(texts.collect::<Vec<_>>().join("|"), expected);
    }
}

/// Each position of a program in a file, as its givens and its state.
fn states(game: &str, file: &str, options: Options) -> String {
    let (game, budget) = (game.parse::<Game>().unwrap(), Budget::default());
    let mut reader = PositionTexts::of_game(file.as_bytes(), options, &[], &game);
    let mut states = Vec::new();
    while let Some(item) = reader.next(&budget).unwrap() {
        let TextItem::Position(_, text) = item else { continue };
        states.push(match text.and_then(|text| game.start(&text, options.commas, &budget)) {
            Ok(state) => format!("{} {state}", state.givens()).trim().replace(" = ", "="),
            _ => "bad".to_owned(),
        });
    }
    states.join("|")
}

#[test]
fn each_column_goes_to_the_input_that_it_names() {
    let game = "given m; state n; move n -= m";
    for file in [
        "stones,m\n8,3",
        "n,limit\n8,3",
        "stones (n);max m\n8;3",
        "stones m\n8 3",
        "n m\n8\t3",
        "test id,n,m\n1,8,3",
        "\"n = 8, m = 3\"",
        "id,position\n1,\"n = 8, m = 3\"",
        "x,y\n3,8",
    ] {
        assert_eq!(states(game, file, PLAIN), "m=3 n=8", "{file:?}");
    }
    assert_eq!(states(game, "n,m\n8\n8,3,1\n\"1,234\",3", PLAIN), "bad|bad|m=3 n=1234");
    assert_eq!(states("given index; state n; move n -= index", "id,index,n\n1,2,4", PLAIN), "index=2 n=4");
    assert_eq!(states("state n, row; move n -= row", "row,n\n1,4", PLAIN), "n=4, row=1");
}

#[test]
fn a_list_in_a_file_stays_whole() {
    let game = "given m; state a[]; move a[i] -= m for i in indices(a)";
    for file in [
        "id,a,m\n1,\"[3,0]\",2",
        "a,note,m\n[3,0],x,2",
        "a,m\n[3, 0],2",
        "a;m\n3,0;2",
        "a,m\n\"3 0\",2",
        "k,piles\n2,\"3,0\"",
        "m,a\n2,3,0",
        "a[0],a[1],m\n3,0,2",
        "a m\n[3,0] 2",
        "2,\"[3,0]\"",
    ] {
        assert_eq!(states(game, file, PLAIN), "m=2 a=[3, 0]", "{file:?}");
    }
    let game = "state a[]; move a[i] -= 1 for i in indices(a)";
    assert_eq!(states(game, "a = []\n[]\nlist = [1]", PLAIN), "a=[]|a=[]|a=[1]");
    assert_eq!(states(game, "list = []\n1", PLAIN), "a=[]|a=[1]");
    assert_eq!(states(game, "2\n0\n1 1", SIZED), "a=[]|a=[1]");
    assert_eq!(states(game, "0100\n\"3618\"\n3618", PLAIN), "bad|bad|a=[3618]");
    assert_eq!(states(game, "id,a\n1,0100\n2,\"3618\"\n3,3618", PLAIN), "bad|bad|a=[3618]");
    assert_eq!(states(game, "1 2\n0 0\n5", ENDED), "a=[1, 2]");
    assert_eq!(chosen("id,heaps\n1,\"[3,0]\"\n2,[4,5]\n3,\"(3,0)\"", &[]), "3 0|4 5|3 0");
    assert_eq!(chosen("id,a,b\n1,\"[3,0]\",2", &[]), "bad");
}

#[test]
fn rows_of_coins_have_layouts_too() {
    let rows =
        |file: &str, options| read_coin_file(file.as_bytes(), options, &[], &Budget::default()).map(|it| it.rows);
    assert_eq!(rows("3\n2\n-9\n4", SINGLE).unwrap(), [[2, -9, 4]]);
    assert_eq!(rows("2\n2\n1 -2\n2 3 4", SIZED).unwrap(), [[1, -2], [3, 4]]);
    assert!(rows("x,value\n1,2\n2,9\n3,4", PLAIN).unwrap_err().message().contains("counts the rows"));
}

#[test]
fn counts_must_agree_with_the_file() {
    assert_summaries(
        COUNTED,
        &[("2\n3\n4 5", "3|4 5"), ("2\n3", "3|fatal"), ("1\n3\n4", "3|4|fatal"), ("1 2\n3", "fatal"), ("", "fatal")],
    );
    assert_summaries(
        SINGLE,
        &[("3\n1 2\n3", "1 2 3"), ("2 4 5", "4 5"), ("0", ""), ("3\n1 2", "fatal"), ("", "fatal")],
    );
    assert_summaries(
        ENDED,
        &[("9 4\n0 1\n0 0\nx", "9 4|0 1"), ("4\n5", "4|5|note"), (&format!("4\n0\n{}", "5\n".repeat(20)), "4")],
    );
    assert_summaries(
        SIZED,
        &[
            ("4\n3\n1 2 3\n2 4 7\n0\n\n1\n9", "1 2 3|4 7||9"),
            ("2\n3\n1 2\n1\n5", "bad|5"),
            ("2\n3 1 2\n1 5", "bad|5"),
            ("2\n3x\n2 4 7\n1\n5", "bad|5"),
            ("2\n1e9\n1\n1\n5", "bad|5"),
            ("2\n3", "bad|fatal"),
        ],
    );
}

#[test]
fn a_line_is_answered_before_more_is_read() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("broken"))
        }
    }
    let budget = Budget::default();
    for start in ["4\n", "4\r", "4\n\n# more to come\n12"] {
        let mut positions = Positions::new(start.as_bytes().chain(Broken), PLAIN);
        assert_eq!(positions.next(&budget), Ok(Some(Item::Heap { line: 1, heap: 4 })));
        assert_eq!(positions.next(&budget), Ok(Some(Item::Waiting)));
        assert_eq!(positions.next(&budget).unwrap_err().kind(), ErrorKind::File);
        assert_eq!(positions.next(&budget), Ok(None));
    }
}

#[test]
fn a_line_past_the_memory_is_one_bad_line() {
    let file = b"4\n".chain(io::repeat(b'7').take(4 << 20)).chain(&b"\r\n5\n"[..]);
    let items = items(file, PLAIN, &Budget::default().with_memory(1 << 20));
    assert_eq!([&items[0], &items[2]], [&(1, "4".into()), &(3, "5".into())]);
    assert!(items.len() == 3 && items[1].1.contains("memory"));
}

#[test]
fn coins_come_in_a_row_a_column_or_a_list() {
    let coins = |file: &str| read_coins(file.as_bytes(), PLAIN, &Budget::default());
    assert_eq!(coins("5\n\"\"\n3\n").unwrap().warnings, ["line 2: an empty cell is skipped"]);
    for file in ["1 −2 4", "value\r1\r-2\r4", "1,0;-2,0\n4;", "[1,-2,4]", "coins = [\n 1,\n -2,4\n];"] {
        assert_eq!(coins(file).unwrap().numbers, [1, -2, 4], "{file}");
    }
    assert!(coins("3\n1 2 4").unwrap().warnings[0].contains("number of coins"));
    for (file, cause) in [("1\n\n2.5", "line 3: `2.5`"), ("[1,\n2", "never closed"), ("value", "no coins")] {
        assert!(coins(file).unwrap_err().message().contains(cause), "{file}");
    }
}

#[test]
fn rules_survive_a_spreadsheet() {
    let is_rules = |text: &str| {
        let moves = text.strip_suffix("misere").and_then(|moves| moves.trim().strip_suffix(';')).unwrap_or(text);
        moves == "kayles" || moves.split(',').all(|amount| amount.parse::<u8>().is_ok())
    };
    for (file, expected, notes) in [
        ("1,3,4,,\n1;3;4\n1\t3\t4\n\"1\",\"3\",\"4\"\n\"1,3,4\";;", "1,3,4|1,3,4|1,3,4|1,3,4|1,3,4", 0),
        ("kayles; misere\n\"1,3\",misere\n\"1,3\",4", "kayles; misere|1,3; misere|\"1,3\",4", 0),
        ("Week 3\n\nRules\nkayles", "kayles", 2),
        ("a;b;c\n1;3;4", "1,3,4", 1),
        ("name,rules,period\nfirst,\"1,3\",2\nsecond,kayles,12", "1,3|kayles", 2),
        ("#,name,rules\n#1,Game #1,kayles\n2,\"a\nb; c\",\"1,3\"\n# done", "kayles|1,3", 2),
        ("id,first,second\n1,2,6\n2,3,4,5", "2,6|3,4,5", 2),
        ("row;a;b;period\n1;2;6;4", "2,6", 2),
        ("id,a,b\n1,2,6\nTotal,2,6", "2,6", 3),
        ("id,rules\n1,2,6", "2,6", 2),
        ("kaylse\nkaylse; misere\nkayles", "kaylse|kaylse; misere|kayles", 0),
    ] {
        let read = read_rules(file.as_bytes(), &is_rules, &Budget::default()).unwrap();
        let rules: Vec<&str> = read.rules.iter().map(|(_, rules)| rules.as_str()).collect();
        assert_eq!((rules.join("|").as_str(), read.notes.len()), (expected, notes), "{file}");
    }
    let too_wide = read_rules("rules,period\n2,6,4".as_bytes(), &is_rules, &Budget::default());
    assert!(too_wide.unwrap_err().message().starts_with("line 2: the row has more cells"));
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(256))]

    #[test]
    fn the_fast_path_agrees_with_plain_parsing(digits in "[0-9]{0,24}", next in prop_oneof![Just(b'\n'), any::<u8>()]) {
        prop_assume!(!next.is_ascii_digit());
        let bytes = [digits.as_bytes(), &[next], &[b'7'; plain::WINDOW]].concat();
        let expected = digits.parse().ok().filter(|_| digits.len() <= 19 && b"\r\n".contains(&next));
        prop_assert_eq!(plain::line(bytes.first_chunk().unwrap()), expected.map(|value| (value, digits.len() + 1)));
    }

    #[test]
    fn encoding_line_ends_and_read_sizes_change_nothing(
        rows in prop::collection::vec("[1-9][0-9]{0,21}( [1-9])?", 1..30),
        line_end in "\n|\r|\r\n",
        encoding in 0..4usize,
        step in 1..200usize,
    ) {
        let text = "\u{feff}".to_owned() + &rows.join(&line_end);
        let bytes = [text[3..].into(), text.clone().into_bytes(), utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes)];
        let expected: Vec<_> = (1..).zip(rows).collect();
        prop_assert_eq!(items(Trickle(&bytes[encoding], step), PLAIN, &Budget::default()), expected);
    }

    #[test]
    fn a_comment_starts_only_after_the_quotes(inside in "([é€a,#]| #|\"\"){0,6}") {
        let row = format!("3,\"{inside}\"");
        let commented = format!("{row} # a note");
        prop_assert_eq!(super::cells::uncommented(&commented, ',', 0, |_| false), row);
    }

    #[test]
    fn any_file_reads_the_same_in_pieces(
        file in "([0-9][,;\t .]?|[\r\n]|[-\"#=\\[\\]aé,;\t]|sep=){0,30}",
        options in prop::sample::select(vec![PLAIN, CSV, COUNTED, SIZED, SINGLE, ENDED]),
    ) {
        let (bytes, budget) = (file.as_bytes(), Budget::default());
        prop_assert_eq!(items(bytes, options, &budget), items(Trickle(bytes, 1), options, &budget));
        prop_assert_eq!(read_coins(bytes, options, &budget), read_coins(Trickle(bytes, 1), options, &budget));
        let is_rules = |text: &str| text.len().is_multiple_of(2);
        prop_assert_eq!(read_rules(bytes, &is_rules, &budget), read_rules(Trickle(bytes, 1), &is_rules, &budget));
    }
}
