//! `lastone plot`

use std::fs;
use std::io::Cursor;

use serde_json::{Value, json};

use crate::run_in;

/// The picture that `plot` writes to `name`, and its JSON.
fn plot(arguments: &str, name: &str) -> (Vec<u8>, Value) {
    let folder = tempfile::tempdir().unwrap();
    let run = run_in(folder.path(), &format!("plot {arguments} -o {name} --json"), b"");
    assert_eq!(run.code, 0, "{arguments}: {}", run.stderr);
    (fs::read(folder.path().join(name)).unwrap(), serde_json::from_str(&run.stdout).unwrap())
}

fn svg(arguments: &str) -> (String, Value) {
    let (picture, report) = plot(arguments, "plot.svg");
    (String::from_utf8(picture).unwrap(), report)
}

fn attribute(element: &str, name: &str) -> f64 {
    element.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
}

fn dots(svg: &str) -> Vec<(f64, f64)> {
    svg.split("<circle").skip(1).map(|dot| (attribute(dot, "cx"), attribute(dot, "cy"))).collect()
}

/// Reads the dots back as numbers, given that the first is (0, 0) and what the last is.
fn points(svg: &str, last: (u64, u64)) -> Vec<(u64, u64)> {
    let dots = dots(svg);
    let (origin, end) = (dots[0], dots[dots.len() - 1]);
    let read =
        |at: f64, origin: f64, end: f64, last: u64| ((at - origin) / (end - origin) * last as f64).round() as u64;
    dots.iter().map(|dot| (read(dot.0, origin.0, end.0, last.0), read(dot.1, origin.1, end.1, last.1))).collect()
}

#[test]
fn dots_stand_at_the_grundy_values_between_labelled_axes() {
    let (picture, report) = svg("kayles --to 11");
    assert_eq!(points(&picture, (11, 6)), (0..).zip([0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]).collect::<Vec<_>>());
    assert!(picture.contains(">heap size<") && picture.contains(">Grundy value<"));
    assert_eq!((&report["shows"], &report["file"]), (&json!("grundy"), &json!("plot.svg")));
}

#[test]
fn a_period_is_marked_as_proved_or_as_observed() {
    let (picture, report) = svg("kayles --to 100");
    assert_eq!(report["pattern"], json!({"status": "proved", "preperiod": "71", "period": "12", "saltus": "0"}));
    assert!(picture.contains(">preperiod 71<") && picture.contains(">period 12 (proved)<"));

    let (picture, report) = svg("'1, n*n+2' --to 100");
    assert_eq!(report["pattern"]["status"], "observed");
    assert!(picture.contains(">period 2 (observed)<") && picture.contains("not proved"));

    let (picture, report) = svg("squares --to 100");
    assert!(report["pattern"].is_null() && picture.contains("No period was found"));
}

#[test]
fn the_caption_agrees_with_explain() {
    assert!(svg("factorials --to 120").1["pattern"].is_null());
    assert_eq!(svg("2..7,20000 --to 120").1["pattern"], crate::json("explain 2..7,20000")["grundy"]);
    assert!(svg("wythoff --to 9").0.contains("Proved for all sizes by Wythoff's theorem"));
}

#[test]
fn games_are_called_by_their_names() {
    assert!(svg("0.77 --to 9").0.contains(">Grundy values of Kayles<"));
    assert!(svg("1,2,3 --misere --to 9").0.contains(">Outcomes of Nim Game, where the last move loses<"));
    assert!(svg("1,3,4 --to 9").0.contains(">Grundy values of take 1,3,4<"));
}

#[test]
fn games_without_grundy_values_show_outcomes() {
    let (picture, report) = svg("1..3 --misere --to 7");
    assert_eq!(report["shows"], "outcomes");
    let heights: Vec<f64> = dots(&picture).iter().map(|dot| dot.1).collect();
    assert_eq!((0..8).filter(|&heap| heights[heap] > heights[0]).collect::<Vec<_>>(), [1, 5]);
}

#[test]
fn two_heaps_show_the_losing_pairs() {
    let (picture, report) = svg("wythoff --to 7");
    assert_eq!(report["shows"], "grid");
    assert_eq!(points(&picture, (7, 4)), [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3), (4, 7), (7, 4)]);
    assert_eq!(points(&svg("nim --heaps 2 --to 3").0, (3, 3)), [(0, 0), (1, 1), (2, 2), (3, 3)]);
}

#[test]
fn a_program_is_drawn_over_its_own_variables() {
    let (picture, _) = svg("'given m; state left; tie if left == 5; move left -= m' --given m=2 --to 8");
    let heights: Vec<f64> = dots(&picture).iter().map(|dot| dot.1).collect();
    assert_eq!((0..9).filter(|&heap| heights[heap] < heights[2]).collect::<Vec<_>>(), [5, 7]);
    assert!(picture.contains(">ties<") && picture.contains(">left<"));

    let (picture, report) = svg("'state x, y; move x -= k for k in 1..x; move y -= k for k in 1..y' --to 2");
    assert_eq!((points(&picture, (2, 2)), &report["shows"]), (vec![(0, 0), (1, 1), (2, 2)], &json!("grid")));
    assert!(svg("divisor-game --to 9").0.contains(" of Divisor Game<"));
}

#[test]
fn a_game_that_fits_no_picture_says_why() {
    let folder = tempfile::tempdir().unwrap();
    for (rules, cause) in [("colored-pieces", "the list `a`"), ("(1,1,1),(2,0,1)", "this game has 3")] {
        let run = run_in(folder.path(), &format!("plot '{rules}' --to 5 -o plot.svg"), b"");
        assert!(run.code != 0 && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert!(svg("colored-pieces --to 5 --heaps 2").0.contains("a[1]"));
}

#[test]
fn the_png_has_the_dots_and_the_labels_of_the_svg() {
    let (drawing, _) = svg("kayles --to 30");
    let mut reader = png::Decoder::new(Cursor::new(plot("kayles --to 30", "plot.PNG").0)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    assert_eq!(width as f64, 2.0 * attribute(&drawing, "width"));
    let is_dark = |x: f64, y: f64| pixels[3 * ((2.0 * y) as usize * width + (2.0 * x) as usize)] < 128;

    assert!(dots(&drawing).iter().all(|&(x, y)| is_dark(x, y) && !is_dark(x, y - 12.0)));
    let label = drawing.lines().find(|line| line.contains(">heap size<")).unwrap();
    let (x, y) = (attribute(label, "x"), attribute(label, "y"));
    assert!((-30..30).filter(|&along| is_dark(x + f64::from(along), y - 4.0)).count() > 8);
}

#[test]
#[ignore = "slow unless optimised"]
fn a_million_points_make_a_small_density() {
    let (picture, _) = svg("nim --to 10^6");
    assert!(picture.contains("<image") && picture.contains("heaps a cell") && !picture.contains("<circle"));
    assert!(picture.len() < 100_000 && plot("nim --to 10^6", "plot.png").0.len() < 200_000);
}

#[test]
fn rules_stay_text() {
    let (picture, _) = svg("'take any where k<3 && n>k' --to 9");
    let title = picture.lines().find_map(|line| line.strip_prefix("<title>")?.strip_suffix("</title>")).unwrap();
    assert!(title.contains("&lt;") && title.contains("&amp;&amp;") && !title.contains(['<', '>']), "{title}");
}

#[test]
fn a_failure_names_its_cause_and_keeps_the_old_picture() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.svg"), "old").unwrap();
    for (arguments, code, cause) in [
        ("nim --to 9 -o old.jpg", 2, ".png or .svg"),
        ("nim --to 10^18 -o old.svg", 2, "10,000,000,000"),
        ("wythoff --to 10^6 -o old.svg", 2, "100,000"),
        ("wythoff --heaps 1 --to 9 -o old.svg", 2, "several heaps"),
        ("'(1,1,1)' --to 9 -o old.svg", 2, "this game has 3"),
        ("wythoff --to 10^5 --timeout 0.05 -o old.svg", 3, "--timeout"),
        ("nim --to 9 -o missing/new.svg", 1, "cannot write"),
    ] {
        let run = run_in(folder.path(), &format!("plot {arguments}"), b"");
        assert!(run.code == code && run.stderr.contains(cause), "{arguments}: {} {}", run.code, run.stderr);
    }
    assert_eq!(fs::read_to_string(folder.path().join("old.svg")).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
