//! Standard output, and the layout that all text answers share.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use lastone_core::{Budget, Convention, Game, Observation};
use serde::Serialize;

use crate::failure::Outcome;
use crate::progress;

const WIDTH: usize = 100;
const LABEL: usize = 10;

/// Buffered standard output, with the progress bar out of the way. Flush it, so that a failure is seen.
pub fn stdout() -> BufWriter<StdoutLock<'static>> {
    progress::clear();
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Prints an answer whole: as one line of JSON, or through `describe`.
///
/// Huge numbers take long to write in decimal, so that too is held to `budget`.
pub fn print<T: Serialize>(
    answer: &T,
    json: bool,
    budget: &Budget,
    describe: impl FnOnce(&mut Page) -> io::Result<()>,
) -> Outcome {
    let mut page = Page { bytes: Vec::new(), budget, checked_at: 0 };
    if json {
        page.bytes = (self::json(answer, budget)? + "\n").into_bytes();
    } else {
        describe(&mut page)?;
    }
    let mut out = stdout();
    out.write_all(&page.bytes)?;
    Ok(out.flush()?)
}

/// An answer as JSON, written within `budget`.
pub fn json(answer: &impl Serialize, budget: &Budget) -> lastone_core::Result<String> {
    let mut page = Page { bytes: Vec::new(), budget, checked_at: 0 };
    // Writing to memory fails only when the budget has run out.
    serde_json::to_writer(&mut page, answer).or_else(|_| budget.check())?;
    Ok(String::from_utf8_lossy(&page.bytes).into_owned())
}

/// An answer as it is being written.
pub struct Page<'a> {
    bytes: Vec<u8>,
    budget: &'a Budget,
    checked_at: usize,
}

impl Write for Page<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > self.checked_at + (1 << 20) {
            self.checked_at = self.bytes.len();
            self.budget.check().map_err(io::Error::other)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes `Label:    text`, wrapped under itself. An empty label continues the field before.
pub fn field(out: &mut impl Write, label: &str, text: impl Display) -> io::Result<()> {
    let (head, margin) =
        (format!("{:LABEL$}", if label.is_empty() { String::new() } else { format!("{label}: ") }), " ".repeat(LABEL));
    let options = textwrap::Options::new(WIDTH).initial_indent(&head).subsequent_indent(&margin).break_words(false);
    writeln!(out, "{}", textwrap::fill(&text.to_string(), options.word_splitter(textwrap::WordSplitter::NoHyphenation)))
}

/// The line that text output starts with, since a shell may have changed what was typed.
pub fn rules(out: &mut impl Write, game: &Game, convention: Convention) -> io::Result<()> {
    let text = game.text_with_lets();
    if game.has_gain() {
        return field(out, "Rules", format_args!("{text}  (the larger total wins)"));
    }
    let ending = if convention == Convention::Misere { "wins" } else { "loses" };
    field(out, "Rules", format_args!("{text}  (who cannot move {ending})"))
}

/// The warning that an answer starts with if it rests on a conjecture.
pub fn observation(out: &mut impl Write, observation: Option<&Observation>) -> io::Result<()> {
    let Some(observation) = observation else { return Ok(()) };
    field(out, "Status", format_args!("observed, not proved. {}", observation.sentence))?;
    formula(out, observation.formula.as_deref(), observation.holds_for.as_deref())?;
    field(out, "Checked", &observation.checked)
}

/// A formula is not wrapped, so that it can be copied.
pub fn formula(out: &mut impl Write, formula: Option<&str>, holds_for: Option<&str>) -> io::Result<()> {
    let condition = holds_for.map(|condition| format!("  (for {condition})")).unwrap_or_default();
    formula.map_or(Ok(()), |formula| writeln!(out, "{:LABEL$}{formula}{condition}", "Formula:"))
}

/// Numbers with spaces between them.
pub fn spaced(numbers: impl IntoIterator<Item = impl Display>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}
