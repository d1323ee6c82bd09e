//! How a command ends badly: the message, its JSON and the exit code.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use lastone_core::{Error, ErrorKind, Setting};
use serde_json::{Value, json};

use crate::progress;

/// Bytes of the user's text shown on each side of a mistake, and of the mistake itself.
const CONTEXT: usize = 36;
/// A line of up to so many bytes is shown whole.
const LONGEST_LINE: usize = 120;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// An error, with the text that its span points into.
    Error(Error, Option<String>),
    /// The reader has closed the pipe, which is no fault.
    ClosedPipe,
    /// Errors of this kind were reported on the way.
    Reported(ErrorKind),
    /// What was checked is wrong, and that has been printed.
    Wrong,
}

impl Failure {
    pub fn input(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::Input, message).into()
    }

    /// An error whose span points into `text`.
    pub fn in_text(error: Error, text: &str) -> Self {
        Self::Error(error, (!text.is_empty()).then(|| text.to_owned()))
    }

    /// Says which option or file the failure is about.
    pub fn about(self, subject: impl Display) -> Self {
        match self {
            Self::Error(error, text) => Self::Error(error.about(subject), text),
            other => other,
        }
    }

    pub fn report(self, json: bool) -> ExitCode {
        let kind = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Wrong => return ExitCode::FAILURE,
            Self::Reported(kind) => kind,
            Self::Error(error, text) => {
                tell(render(&error, text.as_deref()));
                if json {
                    let _ = writeln!(io::stdout(), "{}", error_json(&error));
                }
                error.kind()
            }
        };
        ExitCode::from(exit_code(kind))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error, None)
    }
}

/// A bare I/O error is one of standard output: [`files`](crate::files) names the file in all others.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Error>() {
            Ok(error) => error.into(),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            Err(error) => Error::new(ErrorKind::File, format!("cannot write the output: {error}")).into(),
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        io::Error::from(error).into()
    }
}

pub fn exit_code(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::File | ErrorKind::Certificate => 1,
        ErrorKind::Undecided => 3,
        ErrorKind::Interrupted => 130,
        _ => 2,
    }
}

/// `{"error":{"kind":…,"message":…}}`, with the fix as `help`.
pub fn error_json(error: &Error) -> Value {
    json!({"error": {"kind": error.kind().name(), "message": error.message(), "help": help(error)}})
}

/// The error's fix, with its settings written as flags.
pub fn help(error: &Error) -> Option<String> {
    let value = |setting: Setting| setting.value().map(|value| format!(" {value}")).unwrap_or_default();
    error.help_naming(|setting| format!("--{}{}", setting.name(), value(setting)))
}

/// Tells the user something that is not a failure.
pub fn note(text: impl Display) {
    tell(format_args!("note: {text}"));
}

/// Writes a line to standard error, which may itself be closed or full.
pub fn tell(text: impl Display) {
    progress::clear();
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn report_usage(usage: &clap::Error, json: bool) -> ExitCode {
    let message = usage.to_string();
    if !usage.use_stderr() {
        return usage.print().map_or_else(|error| Failure::from(error).report(false), |()| ExitCode::SUCCESS);
    }
    // The parser quotes a bad argument whole, however long it is.
    let short_lines: Vec<String> = message.lines().map(|line| line.chars().take(200).collect()).collect();
    tell(short_lines.join("\n"));
    if json {
        let cause: Vec<&str> = short_lines.iter().map(|line| line.trim()).take_while(|line| !line.is_empty()).collect();
        let error = Error::new(ErrorKind::Input, cause.join(" ").trim_start_matches("error: "));
        let _ = writeln!(io::stdout(), "{}", error_json(&error));
    }
    ExitCode::from(2)
}

fn render(error: &Error, text: Option<&str>) -> String {
    let place = text.zip(error.span()).map(|(text, span)| piece_around(text, span));
    let Some((line, piece, span)) = place else {
        return format!(
            "error: {}{}",
            error.message(),
            help(error).map(|help| format!("\n  help: {help}")).unwrap_or_default()
        );
    };
    let snippet = Snippet::source(&piece).line_start(line).annotation(AnnotationKind::Primary.span(span));
    let group = Group::with_title(Level::ERROR.primary_title(error.message())).element(snippet);
    let is_colourful = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let renderer = if is_colourful { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group.elements(help(error).map(|help| Level::HELP.message(help)))])
}

/// The number of the line of `text` that `span` starts in, a short piece of that line, and where the span lies in it.
fn piece_around(text: &str, span: Range<usize>) -> (usize, String, Range<usize>) {
    let boundary = |at: usize| (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let start = boundary(span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[start..].find(['\n', '\r']).map_or(text.len(), |at| start + at);
    let context = if line_end - line_start <= LONGEST_LINE { LONGEST_LINE } else { CONTEXT };
    let end = boundary(span.end.clamp(start, start + context).min(line_end));
    let (from, to) = (boundary(start.saturating_sub(context).max(line_start)), boundary(line_end.min(end + context)));
    let (before, after) = (if from > line_start { "…" } else { "" }, if to < line_end { "…" } else { "" });
    let piece = format!("{before}{}{after}", text[from..to].replace(['\r', '\t'], " "));
    (1 + text[..start].matches('\n').count(), piece, before.len() + start - from..before.len() + end - from)
}
