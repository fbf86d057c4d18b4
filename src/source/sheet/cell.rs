//! One cell, and the numbers that people type into it.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::source::toml_text::plain_decimal;
use crate::source::{Diagnostic, Span};

/// The marks that only ever part thousands.
const GROUPING: [char; 3] = [' ', '\'', '’'];

const FOOTNOTES: [char; 3] = ['*', '†', '‡'];

/// Characters of no width, which come along with text that is copied from a web page.
const UNSEEN: [char; 4] = ['\u{200b}', '\u{2060}', '\u{feff}', '\u{ad}'];

/// What the file says of its decimal mark. Spreadsheets part cells with `;` where the comma marks decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NumberNotation {
    DecimalPoint,
    DecimalComma,
    Unknown,
}

/// Why a cell does not hold what its author meant, or may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    Date,
    Error,
    UnsavedFormula,
    /// It lies under a merged cell that starts further left.
    MergedAcross,
}

/// The text of a cell and its place.
#[derive(Clone, Debug)]
pub struct SheetCell {
    /// What it holds, with stray spaces and line breaks taken out.
    pub text: String,
    /// Its file, row and column.
    pub span: Span,
    pub(super) notation: NumberNotation,
    pub(super) flaw: Option<Flaw>,
    /// Whether it lies under a merged cell that starts further up.
    pub(super) is_merged_down: bool,
}

impl SheetCell {
    pub(super) fn new(text: &str, notation: NumberNotation) -> Self {
        let text: String = text.replace(UNSEEN, "").split_whitespace().join(" ").nfc().collect();
        let flaw = is_error_code(&text).then_some(Flaw::Error);
        Self { text, span: Span::default(), notation, flaw, is_merged_down: false }
    }

    pub(super) fn flawed(text: &str, flaw: Flaw) -> Self {
        Self { flaw: Some(flaw), ..Self::new(text, NumberNotation::Unknown) }
    }

    /// What it holds, unless the spreadsheet has spoilt that.
    pub fn words(&self) -> Result<&str, Diagnostic> {
        let (fault, mend) = match self.flaw {
            None => return Ok(&self.text),
            Some(Flaw::Date) => (
                "is a date or a time: the spreadsheet made one of what was typed",
                "format the cell as text or as a number, and type it again",
            ),
            Some(Flaw::Error) => ("is a spreadsheet's error", "mend the cell's formula, or type the value itself"),
            Some(Flaw::UnsavedFormula) => (
                "is a formula whose result was not saved",
                "open the file in a spreadsheet, recalculate and save it, or type the value itself",
            ),
            Some(Flaw::MergedAcross) => {
                ("is in a cell that is merged across columns", "unmerge it, and give each column its own value")
            }
        };
        Err(self.error(fault, mend))
    }

    /// The same, for a cell that only tells rows apart, as a date can.
    pub fn label(&self) -> Result<&str, Diagnostic> {
        if self.flaw == Some(Flaw::Date) { Ok(&self.text) } else { self.words() }
    }

    /// Whether something was written in this very cell.
    pub(super) fn is_own(&self) -> bool {
        !self.text.is_empty() && !self.is_merged_down && self.flaw != Some(Flaw::MergedAcross)
    }

    /// This without the marks that lead from a number to a footnote, as in `12*`.
    pub fn without_footnote(&self) -> SheetCell {
        let bare = SheetCell { text: self.text.trim_end_matches(FOOTNOTES).trim_end().to_owned(), ..*self };
        if bare.is_numeric() { bare } else { self.clone() }
    }

    /// Whether it holds only what numbers are made of, and so is no name or formula.
    pub fn is_numeric(&self) -> bool {
        let digits = self.unsigned().1;
        let is_part = |c: char| c.is_ascii_digit() || c == '.' || c == ',' || GROUPING.contains(&c);
        self.scientific().is_some() || (digits.contains(|c: char| c.is_ascii_digit()) && digits.chars().all(is_part))
    }

    /// The like of `1.2E+03`, as plain decimal text.
    fn scientific(&self) -> Option<String> {
        self.text.contains(['e', 'E']).then(|| plain_decimal(&self.text.replace(',', ".")))?
    }

    /// The whole number that it holds: `4000`, `4,000`, `4 000` or `4000.0`.
    pub fn whole(&self) -> Result<i64, Diagnostic> {
        let decimal_mark = if self.notation == NumberNotation::DecimalComma { ',' } else { '.' };
        let digits = self.digits(|mark| (mark != decimal_mark).then_some(false))?;
        digits.parse().map_err(|_| match digits.contains('.') {
            true => self.error("is not a whole number", "round it"),
            false => self.error("is too large", "the limit is 18 digits"),
        })
    }

    /// The number that it holds, as plain decimal text: `1.234,5` gives `1234.5`.
    pub fn decimal(&self) -> Result<String, Diagnostic> {
        self.digits(|mark| (self.notation == NumberNotation::DecimalPoint).then_some(mark == '.'))
    }

    /// A quantity that is usually whole, so that `4,000` is thousands wherever it is for [`whole`](Self::whole).
    pub fn amount(&self) -> Result<f64, Diagnostic> {
        let number = self.whole().map(|whole| whole as f64).or_else(|_| self.real())?;
        (number.abs() < 1e18).then_some(number).ok_or_else(|| self.error("is too large", "the limit is 18 digits"))
    }

    /// The number before its `%`, if it ends in one.
    pub fn percentage(&self) -> Option<Result<f64, Diagnostic>> {
        Some(SheetCell { text: self.text.strip_suffix('%')?.trim_end().to_owned(), ..*self }.real())
    }

    fn real(&self) -> Result<f64, Diagnostic> {
        Ok(self.decimal()?.parse().expect("plain decimal text is a number"))
    }

    /// The yes or no that it holds.
    pub fn truth(&self) -> Result<bool, Diagnostic> {
        match self.words()?.to_lowercase().as_str() {
            "yes" | "y" | "true" | "x" | "1" => Ok(true),
            "no" | "n" | "false" | "0" => Ok(false),
            _ => Err(self.error("is neither yes nor no", "write `yes` or `no`")),
        }
    }

    /// An error that quotes it.
    pub fn error(&self, fault: &str, mend: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` {fault}", self.text)).at(self.span).mend(mend)
    }

    /// Whether it is negative, and what follows the sign.
    fn unsigned(&self) -> (bool, &str) {
        match self.text.strip_prefix(['-', '−', '–']) {
            Some(digits) => (true, digits.trim_start()),
            None => (false, self.text.strip_prefix('+').unwrap_or(&self.text)),
        }
    }

    /// Plain decimal text. `is_decimal` settles, if it can, what the lone mark in the like of `4,000` means.
    fn digits(&self, is_decimal: impl Fn(char) -> Option<bool>) -> Result<String, Diagnostic> {
        let not_a_number = || self.error("is not a number", "write plain digits, such as `4000` or `0.5`");
        self.words()?;
        if !self.is_numeric() {
            return Err(not_a_number());
        }
        if let Some(plain) = self.scientific() {
            return Ok(plain);
        }
        let (is_negative, typed) = self.unsigned();
        let (whole, fraction) = match typed.rfind(['.', ',']).map(|at| (at, char::from(typed.as_bytes()[at]))) {
            Some((at, mark)) if typed.matches(mark).count() == 1 => {
                let (whole, fraction) = (&typed[..at], &typed[at + 1..]);
                let could_be_thousands = thousands(typed).is_some();
                let ambiguous = || {
                    let mend = format!("write `{whole}{fraction}` for thousands, or `{typed}0` for a decimal");
                    self.error("could be thousands or a decimal", &mend)
                };
                if could_be_thousands && !is_decimal(mark).ok_or_else(ambiguous)? {
                    (typed, "")
                } else {
                    (whole, fraction)
                }
            }
            _ => (typed, ""),
        };
        let whole = if is_plain(whole) { whole.to_owned() } else { thousands(whole).ok_or_else(not_a_number)? };
        if !is_plain(fraction) {
            return Err(not_a_number());
        }
        let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
        let sign = if is_negative { "-" } else { "" };
        Ok(format!("{sign}{whole:0>1}.{fraction}").trim_end_matches('.').to_owned())
    }
}

/// Whether this is what a spreadsheet shows for a formula that failed, in any language: `#REF!`, `#WERT!`, `Err:502`.
fn is_error_code(text: &str) -> bool {
    match text.strip_prefix('#') {
        Some(code) if code.ends_with(['!', '?']) => !code.contains(|c: char| c == ' ' || c.is_lowercase()),
        Some(code) => ["N/A", "NV", "N/D", "N/B"].contains(&code) || code.starts_with("##"),
        None => text.strip_prefix("Err:").is_some_and(is_plain),
    }
}

fn is_plain(digits: &str) -> bool {
    digits.bytes().all(|digit| digit.is_ascii_digit())
}

/// The digits of a number that is written in groups of three with one kind of mark.
pub(super) fn thousands(typed: &str) -> Option<String> {
    let mark = typed.chars().find(|c| !c.is_ascii_digit())?;
    let (first, rest) = typed.split_once(mark)?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3 && is_plain(group));
    is_grouped.then(|| typed.replace(mark, ""))
}

#[cfg(test)]
mod tests {
    use super::NumberNotation::{DecimalComma, DecimalPoint, Unknown};
    use super::*;

    #[test]
    fn a_number_that_can_mean_one_thing_reads_alike_in_any_file() {
        for (typed, plain) in [
            ("0,5", "0.5"),
            (".5", "0.5"),
            ("0,125", "0.125"),
            ("1.234,5", "1234.5"),
            ("1,234.567", "1234.567"),
            ("1,234,567", "1234567"),
            ("4\u{202f}000", "4000"),
            ("4'000", "4000"),
            ("1234,567", "1234.567"),
            (" −2 ", "-2"),
            ("1,2E+03", "1200"),
            ("+007", "7"),
            ("60.00", "60"),
            ("0", "0"),
        ] {
            for notation in [DecimalPoint, DecimalComma, Unknown] {
                assert_eq!(SheetCell::new(typed, notation).decimal().unwrap(), plain);
            }
        }
    }

    #[test]
    fn a_lone_mark_before_three_digits_is_thousands_only_where_it_cannot_be_the_decimal_mark() {
        assert_eq!(SheetCell::new("4,000", DecimalPoint).whole(), Ok(4000));
        assert_eq!(SheetCell::new("4,000", Unknown).whole(), Ok(4000));
        assert_eq!(SheetCell::new("4.000", DecimalComma).whole(), Ok(4000));
        assert_eq!(SheetCell::new("1.125", DecimalPoint).decimal().unwrap(), "1.125");
        for error in [
            SheetCell::new("4,000", DecimalComma).whole().unwrap_err(),
            SheetCell::new("4.000", DecimalPoint).whole().unwrap_err(),
            SheetCell::new("1,125", Unknown).decimal().unwrap_err(),
        ] {
            assert!(error.message.ends_with("could be thousands or a decimal"), "{error:?}");
        }
    }

    #[test]
    fn what_is_not_a_whole_number_is_refused() {
        for typed in ["", "six", "1,23,4", "1.2.3", "4 00", "1,5 0", "2,5", "-", "99999999999999999999"] {
            assert!(SheetCell::new(typed, DecimalPoint).whole().is_err(), "{typed}");
        }
    }
}
