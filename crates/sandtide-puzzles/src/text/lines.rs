//! The lines that hold something, and positions for messages.

use memchr::{memchr2, memchr2_iter};

use super::blanks::is_blank;
use crate::Error;

/// A line without the ASCII blanks around it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub offset: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn end(self) -> usize {
        self.offset + self.text.len()
    }
}

/// Skips blank lines. A line ends at LF, CRLF or CR.
#[derive(Clone, Debug)]
pub(super) struct Lines<'a> {
    text: &'a str,
    next: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, next: 0 }
    }

    pub fn peek(&self) -> Option<Line<'a>> {
        self.clone().next()
    }

    pub fn bytes_left(&self) -> usize {
        self.text.len() - self.next
    }

    pub fn error_at(&self, offset: usize, cause: String) -> Error {
        let before = &self.text[..offset];
        let is_crlf = |&at: &usize| self.text[at..].starts_with("\r\n");
        let breaks = memchr2_iter(b'\n', b'\r', before.as_bytes()).filter(|at| !is_crlf(at));
        let (line, start) = breaks.fold((1, 0), |(line, _), at| (line + 1, at + 1));
        Error::Input { line, column: before[start..].chars().count() + 1, cause }
    }

    /// An error just after the last thing in the text.
    pub fn error_at_end(&self, cause: String) -> Error {
        self.error_at(self.text.trim_ascii_end().len(), cause)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        loop {
            let rest = self.text[self.next..].trim_ascii_start();
            let offset = self.text.len() - rest.len();
            let length = memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
            self.next = offset + length;
            let text = rest[..length].trim_ascii_end();
            if text.bytes().next()?.is_ascii_graphic() || !text.chars().all(is_blank) {
                return Some(Line { offset, text });
            }
        }
    }
}
