//! Small pieces of English.

use std::fmt::Display;

/// `1, 2 and 3`, with `word` before the last.
pub fn listed(items: impl IntoIterator<Item = impl Display>, word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {word} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `1 heap`, `2 heaps`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The known word that is most like `word`, and how alike they are, from 0 to 1.
pub fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<(&'a str, f64)> {
    let word: String = letters(word).chars().take(40).collect();
    let scored = known.map(|known| (known, strsim::normalized_damerau_levenshtein(&word, &letters(known))));
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// A name without its spaces and punctuation.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| !matches!(c, ' ' | '-' | '_' | '\'')).collect()
}
