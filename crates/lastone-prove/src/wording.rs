//! How a proof is told.

/// A theorem in words.
#[derive(Clone)]
pub struct Theorem {
    pub name: &'static str,
    /// What it claims, as a sentence.
    pub statement: String,
    /// Why it is true, in brief.
    pub argument: String,
    /// A noun phrase for the positions that lose, where one says it: `a multiple of 4`.
    pub losing: Option<String>,
}

impl Theorem {
    /// How to win, as a sentence.
    pub fn strategy(&self) -> String {
        self.losing.as_ref().map_or(self.statement.clone(), |losing| format!("Leave {losing}."))
    }
}
