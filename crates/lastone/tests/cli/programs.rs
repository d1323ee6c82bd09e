//! Programs on the command line: the shelf, files, batches and play.

use std::fs;
use std::path::Path;

use lastone_core::{Budget, Game, Position, shelf};
use serde_json::{Value, json};

use crate::{json, run, run_in};

#[test]
fn every_sample_of_the_shelf_holds() {
    let (budget, folder) = (&Budget::default(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../lastone-lang/games"));
    for shelved in shelf() {
        let (name, game) = (shelved.name, shelved.text.parse::<Game>().unwrap());
        let states = |word: &str| shelved.text.contains(&format!("\n{word} "));
        assert!(!shelved.source().is_empty() && shelved.samples().count() > 0, "{name}");
        assert!(states("limit") && states("show") && shelved.text.contains(" as \""), "{name}");
        assert_eq!(game.text_with_problem().parse::<Game>().unwrap().text_with_problem(), game.text_with_problem());
        for (sample, output) in shelved.samples() {
            let starts = game.sample_starts(sample, budget).unwrap_or_else(|error| panic!("{name}: {error}"));
            let input = if states("input") {
                sample.replace(" / ", "\n")
            } else {
                game.write_input(&starts[0], budget).unwrap()
            };
            for rules in [name.to_owned(), format!("{name}.game")] {
                let judged = run_in(&folder, &format!("solve {rules} --judge"), input.as_bytes());
                assert_eq!(judged.stdout, output.replace(" / ", "\n") + "\n", "{rules}: {sample}: {}", judged.stderr);
            }
            for start in starts {
                assert!(game.is_within_limits(&start, budget).unwrap(), "{name}: {sample}");
                play_to_the_end(start, name);
            }
        }
    }
}

/// Each position on the way is shown, and each move has its words.
fn play_to_the_end(mut position: Position, name: &str) {
    const MOST_MOVES: usize = 12;
    for _ in 0..MOST_MOVES {
        assert!(position.shown(&Budget::default()).unwrap().is_some(), "{name}");
        let Some(chosen) = position.moves(3, &Budget::default()).unwrap().pop() else { return };
        assert!(chosen.words.is_some(), "{name}");
        position = chosen.after();
    }
}

#[test]
fn play_lets_a_player_move_again_and_counts_a_score() {
    let game = "'state n; score 5 if n == 0; move n -= 1 gain -1 again as \"step\"; show \"{n} to go\"' 2";
    let played = run_in(&std::env::temp_dir(), &format!("play {game}"), b"step\n1\n").stdout;
    assert!(["Position: 1 to go", "-2 for you", "you win"].iter().all(|piece| played.contains(piece)), "{played}");
    assert_eq!(json(&format!("solve {game}"))["move"]["words"], "step");
}

#[test]
fn every_file_of_the_shelf_is_built_in_and_printed() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../lastone-lang/games")).unwrap();
    for path in files.map(|entry| entry.unwrap().path()) {
        let printed = run(&format!("games {}", path.file_stem().unwrap().display()));
        assert_eq!(printed.stdout, fs::read_to_string(&path).unwrap(), "{}", path.display());
    }
    assert!(run("games kayles").stdout.ends_with("\n0.77\n"));
    assert!(run("games stone-game-viii2").code == 2 && run("games can-i-wn").stderr.contains("`can-i-win`"));
}

#[test]
fn version_1_still_opens_and_a_later_one_is_refused() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let run_on = |position: &str| run_in(&folder, "solve program-v1.game --batch -", position.as_bytes());
    assert_eq!(run_on("2 1 2\n3 1 2\n99 1 2 3").stdout, "first\nsecond\ntie\n");
    let later = run("solve '# lastone game 2\nstate n; move n -= 1' 3");
    assert!(later.code == 2 && later.stderr.contains("version 2"), "{}", later.stderr);
}

#[test]
fn a_file_is_read_as_saved_and_a_mistake_shown_in_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\u{feff}# Größe\r\nstate stones\r\n\tmove stones -= k for k in 1..3\r\n";
    fs::write(folder.path().join("wide.GAME"), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    fs::write(folder.path().join("bad.game"), text.replace("1..3", "1..stnoes")).unwrap();
    assert_eq!(run_in(folder.path(), "solve wide.GAME --batch -", b"4\n5").stdout, "second\nfirst\n");
    let shown = run_in(folder.path(), "solve bad.game 4", b"").stderr;
    let pieces = ["bad.game", "3 |  move stones -= k for k in 1..stnoes\n", "^^^^^^", "`stones`"];
    assert!(pieces.iter().all(|piece| shown.contains(piece)), "{shown}");
    let missing = run_in(folder.path(), "solve games/can-i-win.game 1 1", b"");
    assert!(missing.code == 1 && missing.stderr.contains("built in"), "{}", missing.stderr);
}

#[test]
fn a_batch_takes_names_columns_and_layouts() {
    let batch =
        |line: &str, file: &str| run_in(&std::env::temp_dir(), &format!("solve {line} --batch -"), file.as_bytes());
    let bash = "'given m; state n; move n -= k for k in 1..m'";
    assert_eq!(batch(bash, "3 4\nn=4, m=4\nq=1\n").stdout, "second\nfirst\nerror\n");
    assert_eq!(batch(bash, "case,n,m\n#1,4,3\n").stdout, "second\n");
    assert_eq!(batch(&format!("{bash} --given m=2 --and nim 1"), "4\n").code, 2);
    assert_eq!(batch("'given m; 1..m' --given m=2 --and nim 1", "4\n").stdout, "second\n");
    assert_eq!(batch("'given m; 1..m'", "3 4\n4 4\n").stdout, "second\nfirst\n");
    assert_eq!(batch("colored-pieces", "colors\nAAAB\nAB\n").stdout, "first\nsecond\n");
    assert_eq!(batch("sum-game", "25??\n3618\n").stdout, "first\nsecond\n");
    let judged =
        batch("stone-game-iii --layout sized --words Alice,Bob,Tie", "3\n4\n1 2 3 7\n4\n1 2 3 -9\n4\n1 2 3 6\n");
    assert_eq!(judged.stdout, "Bob\nAlice\nTie\n");
}

#[test]
fn play_numbers_the_moves_and_keeps_the_totals() {
    let events = |line: &str, typed: &str| -> Vec<Value> {
        let played = run_in(&std::env::temp_dir(), &format!("play {line} --json"), typed.as_bytes());
        played.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let last = |events: &[Value], name: &str| events.iter().rfind(|event| event["event"] == name).unwrap().clone();
    let lost = events("predict-the-winner 1 5 233 7", "9\n2\n2\n");
    assert_eq!(last(&lost, "illegal")["message"], "there is no such move");
    assert_eq!(last(&lost, "position")["totals"], json!({"you": "12", "computer": "234"}));
    assert_eq!(last(&lost, "over")["winner"], "computer");
    assert_eq!(last(&lost, "review")["mistake"]["state"], json!({"i": "0", "j": "4"}));
    assert_eq!(last(&events("can-i-win 3 3", "3\n"), "over")["winner"], "you");
    assert_eq!(last(&events("predict-the-winner 2 2", "1\n"), "over")["winner"], "tie");
}

#[test]
fn the_computer_ends_a_won_game_that_could_go_on_for_ever() {
    let circle = "'state n; move n = 3 - n if 0 < n < 3; move n = 0 if n == 1' 1 --first computer";
    assert!(run_in(&std::env::temp_dir(), &format!("play {circle}"), b"").stdout.contains("the computer wins"));
}
