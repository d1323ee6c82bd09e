//! Numbered records of text. A record is a line, or several where a quoted cell holds a line break.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};
use lastone_base::budget::{Budget, Lease};
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::limits::LINE_BYTES;

use super::{cells, plain};

const CHUNK: usize = 128 << 10;
/// Both buffers start a page, and AMD processors copy 19 times as slowly to just past the same place in another page.
const SKEW: usize = 2 << 10;

pub(super) struct Lines<R> {
    /// `None` once it has ended.
    reader: Option<R>,
    decoder: Decoder,
    bytes: Vec<u8>,
    text: String,
    lease: Option<Lease>,
    /// Where the unread text starts and, counted from there, its last line and the search for that line's end.
    start: usize,
    line_start: usize,
    searched: usize,
    number: u64,
    /// The last character was a CR, so an LF may still belong to it.
    after_cr: bool,
    /// The rest of a line that was too long is being dropped.
    dropping: bool,
    has_stray_quote: bool,
    has_waited: bool,
}

pub(super) enum LineStep<'a> {
    /// The number of a record's first line, and its trimmed text.
    Record(u64, Result<&'a str>),
    /// The next step reads, and so may block.
    Waiting,
    End,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(reader: R) -> Self {
        Self {
            reader: Some(reader),
            decoder: UTF_8.new_decoder(),
            bytes: vec![0; SKEW + CHUNK],
            text: String::new(),
            lease: None,
            start: 0,
            line_start: 0,
            searched: 0,
            number: 0,
            after_cr: false,
            dropping: false,
            has_stray_quote: false,
            has_waited: true,
        }
    }

    /// The next line's number and value, if it has arrived and is just digits, but not 0. Not to be called after `Waiting`.
    #[inline(always)]
    pub(super) fn next_plain(&mut self) -> Option<(u64, u64)> {
        let (value, len) =
            plain::line(self.text.as_bytes().get(self.start..)?.first_chunk()?).filter(|(value, _)| *value > 0)?;
        self.start += len;
        self.number += 1;
        Some((self.number, value))
    }

    pub(super) fn next(&mut self, separator: Option<char>, budget: &Budget) -> Result<LineStep<'_>> {
        loop {
            if self.start < self.text.len() && std::mem::take(&mut self.after_cr) {
                self.start += usize::from(self.text[self.start..].starts_with('\n'));
            }
            let unread = &self.text[self.start..];
            let found = memchr::memchr2(b'\n', b'\r', &unread.as_bytes()[self.searched..]).map(|at| self.searched + at);
            if let Some(mut end) = found.or((self.reader.is_none() && !unread.is_empty()).then_some(unread.len())) {
                let is_open = match (self.line_start, &unread[self.line_start..end]) {
                    (0, line) => !self.dropping && !self.has_stray_quote && cells::ends_in_quotes(line, separator),
                    (_, line) => cells::ends_in_quotes(&format!("\"{line}"), separator),
                };
                if is_open && found.is_some() {
                    (self.line_start, self.searched) = (end + 1, end + 1);
                    continue;
                } else if is_open {
                    // The quote is never closed, so it spoils only its own line.
                    (end, self.has_stray_quote) = (unread.find(['\n', '\r']).unwrap_or(end), true);
                }
                let (record, line, spans_lines) = (self.start..self.start + end, self.number + 1, self.line_start > 0);
                let ending = if unread[end..].starts_with("\r\n") { 2 } else { usize::from(end < unread.len()) };
                self.after_cr = &unread[end..] == "\r";
                (self.start, self.line_start, self.searched) = (record.end + ending, 0, 0);
                if !std::mem::take(&mut self.dropping) {
                    let record = &self.text[record];
                    let count = |ending| if spans_lines { record.matches(ending).count() as u64 } else { 0 };
                    self.number += 1 + count('\n').max(count('\r'));
                    if line == 1 && record.contains('\0') {
                        return Err(
                            Error::input("the file is not text").with_help("save it as CSV or plain text, in UTF-8")
                        );
                    }
                    return Ok(LineStep::Record(line, Ok(content(record))));
                }
            } else if self.reader.is_none() {
                return Ok(LineStep::End);
            } else if !std::mem::replace(&mut self.has_waited, true) {
                return Ok(LineStep::Waiting);
            } else if let Err(error) = self.make_room(budget) {
                (self.dropping, self.has_waited, self.number) = (true, false, self.number + 1);
                (self.start, self.line_start, self.searched) = (self.text.len(), 0, 0);
                return Ok(LineStep::Record(self.number, Err(error)));
            } else {
                self.fill(budget)?;
            }
        }
    }

    fn make_room(&mut self, budget: &Budget) -> Result<()> {
        self.text.drain(..if self.dropping { self.text.len() } else { self.start });
        (self.start, self.searched) = (0, self.text.len());
        if self.text.len() > LINE_BYTES {
            return Err(Error::limit(format!("the line is too long: the limit is {LINE_BYTES} bytes")));
        } else if self.text.len() > CHUNK {
            return self.lease.get_or_insert_with(|| budget.lease()).resize(2 * self.text.len() as u64);
        } else if self.lease.take().is_some() {
            self.text.shrink_to_fit();
        }
        Ok(())
    }

    fn fill(&mut self, budget: &Budget) -> Result<()> {
        // Waiting for input is not work, so only cancellation stops it.
        budget.check().or_else(|error| if error.is_undecided() { Ok(()) } else { Err(error) })?;
        let len = match self.reader.as_mut().map_or(Ok(0), |reader| reader.read(&mut self.bytes[SKEW..])) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            read => read.map_err(|error| Error::new(ErrorKind::File, format!("the file cannot be read: {error}")))?,
        };
        self.text.reserve(self.decoder.max_utf8_buffer_length(len).unwrap_or(0));
        let _ = self.decoder.decode_to_string(&self.bytes[SKEW..][..len], &mut self.text, len == 0);
        self.reader.take_if(|_| len == 0);
        self.has_waited = false;
        Ok(())
    }
}

/// The record without its padding. Leading tabs stay, since they stand for empty cells.
fn content(record: &str) -> &str {
    const END_OF_FILE_MARK: char = '\u{1a}';
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | END_OF_FILE_MARK);
    let record =
        record.trim_end_matches(|c| c != '\t' && is_padding(c)).trim_start_matches(|c| c != '\t' && is_padding(c));
    if record.starts_with("```") { "" } else { record }
}
