use std::fs;

use super::{json, run, run_in};

const GAME: &str = r#"'1..3; limit n in 1..10^9; input n; output "yes" if wins; output "no"'"#;

#[test]
fn the_verdict_is_the_exit_code() {
    assert_eq!(json("check nim-game --wins 'n % 4 != 0'")["verdict"], "proved");
    let wrong = run("check coins-in-a-line --wins 'n % 4 != 0'");
    assert!(wrong.code == 1 && wrong.stdout.contains("Wrong at n = 3"), "{}", wrong.stdout);
    let unknown = run("check nim-game --wins 'm % 4'");
    assert!(unknown.code == 2 && unknown.stderr.contains("`m`"), "{}", unknown.stderr);
    assert_eq!(run("check '1..3; require n < 0' --wins n --count 5").code, 3);
}

#[test]
fn saved_tests_are_answered_by_the_judge_and_replace_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let save = || run_in(folder.path(), &format!("check {GAME} --save tests --count 12"), b"");
    assert_eq!(save().code, 0);
    let read = |name: String| fs::read_to_string(folder.path().join("tests").join(name)).unwrap();
    for number in 1..=12 {
        let heap: u64 = read(format!("{number:02}.in")).trim().parse().unwrap();
        assert_eq!(read(format!("{number:02}.out")), if heap.is_multiple_of(4) { "no\n" } else { "yes\n" });
    }
    fs::write(folder.path().join("tests/01.in"), "mine").unwrap();
    assert_eq!((save().code, read("01.in".to_owned())), (1, "mine".to_owned()));
}

#[cfg(unix)]
#[test]
fn a_solution_is_run_on_each_test() {
    let check = |command: &str| run(&format!("check {GAME} --count 30 --run '{command}'"));
    let says = |command: &str, code: i32, words: &str| {
        let checked = check(command);
        let printed = format!("{}{}", checked.stdout, checked.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(checked.code == code && printed.contains(words), "{command}: {printed}");
    };
    says("read n; [ $((n % 4)) = 0 ] && echo no || echo yes", 0, "agrees with the game on 30 positions");
    says("read n; [ $n = 4 ] && echo no || echo yes", 1, "Wrong at n = 8");
    says("echo broken >&2; exit 7", 1, "crashed with exit code 7: broken");
    says("./no-such-program", 2, "cannot start");
}

#[cfg(unix)]
#[test]
fn no_process_of_a_solution_is_left() {
    let folder = tempfile::tempdir().unwrap();
    let line = format!("check {GAME} --timeout 1 --run 'mkfifo pipe; sleep 600 3<>pipe & sleep 600'");
    let checked = run_in(folder.path(), &line, b"");
    assert!(checked.code == 1 && checked.stdout.contains("did not end"), "{}", checked.stdout);
    // A pipe that nobody else holds ends as soon as this writer has closed it.
    let path = folder.path().join("pipe");
    let writer = fs::File::options().read(true).write(true).open(&path).unwrap();
    let reader = fs::File::open(&path).unwrap();
    drop(writer);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "");
}
