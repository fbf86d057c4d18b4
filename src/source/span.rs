//! Places in the designer's text.

use std::fmt;
use std::ops::{Deref, Range};

/// A stretch of bytes in the one offset space that [`Sources`](super::Sources) lays over every text.
///
/// The default is no place at all: texts start at offset 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Span {
    /// Whether this points at any text.
    pub fn is_placed(self) -> bool {
        self.start > 0
    }

    /// The place of `text[range]`, where `self` is the place of `text`.
    ///
    /// When the text was not written letter for letter (it had escapes, say), this is the whole of `self`.
    pub fn within(self, text: &str, range: Range<usize>) -> Span {
        if self.end - self.start == text.len() { self.part(range) } else { self }
    }

    /// The bytes at `range`, counted from the start of this span.
    pub(super) fn part(self, range: Range<usize>) -> Span {
        if self.is_placed() { Span { start: self.start + range.start, end: self.start + range.end } } else { self }
    }

    /// The place of `slice`, which is borrowed from `text`, where `self` is the place of `text`.
    pub(super) fn of_slice(self, text: &str, slice: &str) -> Span {
        match slice.as_ptr().addr().checked_sub(text.as_ptr().addr()) {
            Some(start) if start <= text.len() => self.part(start..start + slice.len()),
            _ => self,
        }
    }

    pub(super) fn shifted(self, by: usize) -> Span {
        self.part(by..by + self.end - self.start)
    }
}

/// A value and the place where it was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spanned<T> {
    /// What was written.
    pub value: T,
    /// Where.
    pub span: Span,
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl AsRef<str> for Spanned<String> {
    fn as_ref(&self) -> &str {
        &self.value
    }
}

impl<T: fmt::Display> fmt::Display for Spanned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
