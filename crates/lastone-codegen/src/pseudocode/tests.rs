use super::languages::comment_lines;
use super::{Draft, Language};

#[test]
fn no_string_passes_what_compilers_allow() {
    let mut draft = Draft::new(Language::Cpp);
    let entry = draft.look_up("VALUES", &vec![30; 100_000], "n");
    draft.lines(format!("fn grundy(n: heap) -> heap\n  return {entry}"));
    let code = draft.finish(&[], &["grundy"]).unwrap();
    assert_eq!(code.matches("be").count() - code.matches("ber").count(), 100_000);
    assert!(code.split(",\n").all(|literal| literal.matches("be").count() <= 65_535 / 2));
}

#[test]
fn text_cannot_leave_a_comment() {
    assert_eq!(comment_lines("a */ b \\u000a c\nd\u{2028}e\\"), ["a * / b u000a c d e"]);
}
