//! Whether a comma parts two numbers or marks thousands.

use crate::advice::Setting;
use crate::error::{Error, Result, excerpt};
use crate::input::literal::count_digits;

/// What a comma between digits means. One inside brackets, or followed by a space, always separates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Commas {
    /// `3,4,5` is three numbers and `1,000,000` is one, while `100,200,300` is an error.
    #[default]
    Auto,
    /// `100,200,300` is three numbers.
    Heaps,
    /// `100,200,300` is one number.
    Thousands,
}

impl Commas {
    /// Whether the run of digits and commas that starts `text` is one number with thousands.
    pub(super) fn join(self, text: &str, plural: &str) -> Result<bool> {
        if self == Self::Heaps {
            return Ok(false);
        }
        let run = run(text);
        let Some((first, rest)) = run.split_once(',') else { return Ok(false) };
        let refuse = |cause: &str, help: String| {
            Err(Error::input(format!("`{}` {cause}", excerpt(run))).with_help(help).at(0..run.len()))
        };
        let spaced = || excerpt(run).replace(',', " ");
        let well_formed = first.len() <= 3 && !first.starts_with('0') && rest.split(',').all(|group| group.len() == 3);
        let after = &text[run.len()..];
        if first.len() == 1 && !rest.contains(',') && (after.starts_with("E+") || after.starts_with("e+")) {
            return refuse("may have a decimal comma", "write a point for it, or a space after it".into());
        }
        match (self, well_formed) {
            (Self::Thousands, true) => Ok(true),
            (Self::Thousands, false) => refuse(
                "is not one number with thousands",
                "groups after a comma have three digits; spaces separate numbers".into(),
            ),
            (_, false) => Ok(false),
            (_, true) if rest.split(',').any(|group| group.starts_with('0')) => Ok(true),
            (_, true) => {
                let joined = excerpt(run).replace(',', "");
                let wording =
                    format!("write `{joined}` or use {{}} for one; write `{}` or use {{}} for several", spaced());
                Err(Error::input(format!("`{}` may be one number or several {plural}", excerpt(run)))
                    .with_remedy(wording, [Setting::CommasAsThousands, Setting::CommasAsHeaps])
                    .at(0..run.len()))
            }
        }
    }
}

/// The groups of digits, with single commas between them, that start `text`.
fn run(text: &str) -> &str {
    let bytes = text.as_bytes();
    let mut end = count_digits(bytes);
    while bytes.get(end) == Some(&b',') && bytes.get(end + 1).is_some_and(u8::is_ascii_digit) {
        end += 1 + count_digits(&bytes[end + 1..]);
    }
    &text[..end]
}
