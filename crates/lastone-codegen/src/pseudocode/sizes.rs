//! What a draft knows of the size of its numbers, and how two drafts become one.

use itertools::Itertools;
use lastone_base::error::Result;

use super::Draft;
use super::form::typing::flaw;

const OVERFLOW: &str = "All numbers, sums too, must fit in 64 bits.";
/// JavaScript works these out in 32 bits.
const BITWISE: [&str; 9] = ["^", " & ", " | ", "|=", "<<", ">>", "xor(", "popcount(", "lowbit("];

impl Draft {
    pub(crate) fn has_big_integers(&self) -> bool {
        self.spelling().has_big_integers
    }

    /// Whether a caller's numbers may be of another type than those of the file.
    pub(crate) fn converts_arguments(&self) -> bool {
        self.has_big_integers() && self.spelling().largest_small > 0.0 && self.width != super::Width::Narrow
    }

    /// The largest size of an input, if the code is for a judge and all inputs have limits.
    pub(crate) fn largest_input(&self) -> Option<f64> {
        self.limits.as_ref().map(|limits| limits.largest).filter(|largest| largest.is_finite())
    }

    pub(crate) fn note_peak(&mut self, peak: f64) {
        self.peak = Some(self.peak.map_or(peak, |known| known.max(peak)));
    }

    /// Notes that no number of the code is larger than its inputs.
    pub(crate) fn note_no_growth(&mut self) {
        self.note_peak(self.largest_input().unwrap_or(f64::INFINITY));
    }

    pub(crate) fn explain_overflow(&mut self) {
        if !self.has_big_integers() && !self.about.iter().any(|paragraph| paragraph == OVERFLOW) {
            self.explain(OVERFLOW);
        }
    }

    pub(crate) fn forget_overflow(&mut self) {
        self.about.retain(|paragraph| paragraph != OVERFLOW);
    }

    /// Whether numbers up to `peak`, and those that the code names, fit in the language's `int`.
    pub(crate) fn fits_in_small_numbers(&self, peak: f64) -> bool {
        let lines = self.text.lines().chain(self.aside.lines());
        let code = lines.filter(|line| !line.trim_start().starts_with('#') && !line.contains('"')).join("\n");
        let has_bits = BITWISE.iter().any(|sign| code.contains(sign));
        let largest = self.spelling().largest_small.min(if has_bits { i32::MAX.into() } else { f64::INFINITY });
        let mut named = code.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<f64>().ok());
        peak <= largest && named.all(|number| number <= largest)
    }

    /// About how many letters its tables take.
    pub fn size_of_tables(&self) -> usize {
        let mut size = 0;
        for (_, table) in &self.constants {
            table.any(&mut |part| {
                size += if let super::form::Form::Text(letters) = &part.form { letters.len() } else { 3 };
                false
            });
        }
        size
    }

    /// Whether it is known to answer within the limits in a fraction of a second.
    pub fn is_quick(&self) -> bool {
        self.steps <= self.spelling().steps_in_seconds / 10.0
    }

    /// Adds the routines of `other`. One that has the name of a different routine here is renamed.
    pub fn absorb(&mut self, other: Self) -> Result<()> {
        let own = routines(&(self.text.clone() + &self.aside));
        let mut added = routines(&(other.text + &other.aside));
        let clashes = |(name, text): &&(String, String)| own.iter().any(|known| known.0 == *name && known.1 != *text);
        while let Some((name, _)) = added.iter().find(clashes).cloned() {
            for routine in &mut added {
                routine.1 = with_calls_renamed(&routine.1, &name, &format!("{name}_for_move"));
                if routine.0 == name {
                    routine.0 += "_for_move";
                }
            }
        }
        self.aside.extend(added.into_iter().filter(|routine| !own.contains(routine)).map(|(_, text)| text));
        for constant in other.constants {
            match self.constants.iter().find(|(name, _)| *name == constant.0) {
                Some(known) if *known != constant => return Err(flaw("two tables have one name")),
                Some(_) => {}
                None => self.constants.push(constant),
            }
        }
        self.recurses_deeply |= other.recurses_deeply;
        self.conjecture = self.conjecture.take().or(other.conjecture);
        self.peak = None;
        Ok(())
    }
}

/// The name and the text of each routine, with the lines before its head.
fn routines(text: &str) -> Vec<(String, String)> {
    let mut found: Vec<(String, String)> = Vec::new();
    let mut was_in_a_body = true;
    for line in text.lines() {
        let is_in_a_body = line.starts_with(' ');
        if was_in_a_body && !is_in_a_body {
            found.push(Default::default());
        }
        was_in_a_body = is_in_a_body;
        let Some((name, text)) = found.last_mut() else { continue };
        if let Some((own, _)) = line.strip_prefix("fn ").and_then(|head| head.split_once('(')) {
            own.clone_into(name);
        }
        *text += &format!("{line}\n");
    }
    found
}

fn with_calls_renamed(text: &str, old: &str, new: &str) -> String {
    let renamed = |piece: &str| match piece.strip_suffix('(') {
        Some(name) if name == old => format!("{new}("),
        _ => piece.to_owned(),
    };
    text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(renamed).collect()
}
