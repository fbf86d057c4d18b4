//! Errors and warnings as they are found: what is wrong, where, and how to mend it.

use itertools::Itertools;

use super::error::MOST_PROBLEMS;
use super::{Error, LocatedDiagnostic, Severity, Sources, Span};

const MOST_NAMES_LISTED: usize = 12;

/// One error or warning, whose place is still a span. [`Sources::locate`] finds its file and line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// Whether it stops the scenario from being played.
    pub is_error: bool,
    /// Whether the rules could be played as written, though not as meant. A stored run that has it still plays.
    pub is_slip: bool,
    /// Which of the few that are explained further it is, if any.
    pub kind: Option<DiagnosticKind>,
    /// What is wrong.
    pub message: String,
    /// The offending text.
    pub span: Span,
    /// What to write instead.
    pub mend: Option<String>,
}

/// A problem whose cause is known only to a layer above the one that finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DiagnosticKind {
    /// A name that is not among those known.
    Unknown,
    /// Rules that take too much work to compile.
    TooLarge,
}

impl Diagnostic {
    /// Something that stops the scenario from being played.
    pub fn error(message: impl Into<String>) -> Self {
        Self { is_error: true, is_slip: false, kind: None, message: message.into(), span: Span::default(), mend: None }
    }

    /// An error for something that could be played, but is surely not what was meant.
    pub fn slip(message: impl Into<String>) -> Self {
        Self { is_slip: true, ..Self::error(message) }
    }

    /// Something that is allowed but probably not meant.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    /// An error for a name that is not among `known`, which suggests the nearest or else lists them.
    pub fn unknown(what: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let known = known.into_iter().collect_vec();
        let error = Self { kind: Some(DiagnosticKind::Unknown), ..Self::error(format!("unknown {what} `{name}`")) };
        if let Some(near) = closest(name, &known) {
            return error.mend(format!("did you mean `{}`?", near.as_ref()));
        }
        let listed = known.iter().take(MOST_NAMES_LISTED).map(|name| format!("`{}`", name.as_ref())).join(", ");
        error.mend(match known.len() {
            0 => "there are none to choose from".to_owned(),
            1 => format!("the only one is {listed}"),
            2..=MOST_NAMES_LISTED => format!("choose from {listed}"),
            all => format!("choose from {listed} and {} more", all - MOST_NAMES_LISTED),
        })
    }

    /// Points at the offending text.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    /// Says what to write instead: under the carets, or as a line of help when there is no place.
    #[must_use]
    pub fn mend(self, text: impl Into<String>) -> Self {
        Self { mend: Some(text.into()), ..self }
    }
}

/// A name with the differences that people overlook taken out: letter case, and a space or hyphen for `_`.
pub(crate) fn fold_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}

/// The known name that `name` is most likely a slip for, if any is near enough.
pub fn closest<T: AsRef<str>>(name: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    // Comparing takes the product of the lengths, so only the start of a very long name counts.
    let fold = |name: &str| fold_name(&name.chars().take(64).collect::<String>());
    let name = fold(name);
    let near = known.into_iter().filter_map(|candidate| {
        let other = fold(candidate.as_ref());
        let slips = strsim::osa_distance(&name, &other);
        let (shorter, longer) = (name.len().min(other.len()), name.len().max(other.len()));
        let shares_start = shorter >= 4 && (name.starts_with(&other) || other.starts_with(&name));
        (slips <= longer / 3 || shares_start).then_some((slips, candidate))
    });
    near.min_by_key(|(slips, _)| *slips).map(|(_, candidate)| candidate)
}

/// Collects diagnostics, so that a file's faults are all reported in one go.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    kept: Vec<Diagnostic>,
    overflowed: bool,
}

impl Problems {
    /// Adds a diagnostic unless it is already there. Of the first fifty, warnings give way to errors.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.kept.contains(&diagnostic) {
            return;
        }
        if self.is_full() {
            self.overflowed = true;
            match self.kept.iter().rposition(|kept| !kept.is_error) {
                Some(warning) if diagnostic.is_error => self.kept.remove(warning),
                _ => return,
            };
        }
        self.kept.push(diagnostic);
    }

    /// The value of a step that worked; the diagnostic of one that did not is kept.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// Changes each diagnostic that has been kept so far.
    pub fn amend(&mut self, change: impl FnMut(&mut Diagnostic)) {
        self.kept.iter_mut().for_each(change);
    }

    /// Whether anything worse than a warning has been found.
    pub fn has_errors(&self) -> bool {
        self.kept.iter().any(|kept| kept.is_error)
    }

    fn is_full(&self) -> bool {
        self.kept.len() == MOST_PROBLEMS
    }

    /// Whether looking for more errors is pointless, as none would be shown.
    pub fn has_enough(&self) -> bool {
        self.overflowed && self.kept.iter().all(|kept| kept.is_error)
    }

    /// The warnings; or, if there was any error, everything found. Both are in the order of the files.
    pub fn finish(mut self, sources: &Sources) -> Result<Vec<LocatedDiagnostic>, Error> {
        self.kept.sort_by_key(|kept| (!kept.span.is_placed(), kept.span.start));
        let mut located = self.kept.iter().map(|kept| sources.locate(kept)).collect_vec();
        if self.overflowed {
            let more = format!("there are more problems than these {MOST_PROBLEMS}");
            located.push(LocatedDiagnostic::new(Severity::Note, more));
        }
        if self.has_errors() { Err(Error::of(located)) } else { Ok(located) }
    }
}

impl IntoIterator for Problems {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.kept.into_iter()
    }
}

/// Drops the place; [`Sources::error`] keeps it.
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Sources::default().error(&diagnostic)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_name_gets_the_nearest_known_one_or_else_a_list() {
        let mend = |name| Diagnostic::unknown("key", name, ["winner", "loser", "hits_per_stand"]).mend.unwrap();
        assert_eq!(mend("looser"), "did you mean `loser`?");
        assert_eq!(mend("WINNER"), "did you mean `winner`?");
        assert_eq!(mend("hits per"), "did you mean `hits_per_stand`?");
        assert_eq!(mend("x"), "choose from `winner`, `loser`, `hits_per_stand`");
    }

    #[test]
    fn a_long_list_of_names_is_shortened() {
        let mend = Diagnostic::unknown("side", "prussia", (0..20).map(|n| n.to_string())).mend.unwrap();
        assert!(mend.ends_with("`11` and 8 more"), "{mend}");
    }

    #[test]
    fn a_repeated_problem_is_reported_once() {
        let mut problems = Problems::default();
        problems.push(Diagnostic::warning("odd"));
        problems.push(Diagnostic::warning("odd"));
        assert_eq!(problems.finish(&Sources::default()).unwrap().iter().join(""), "warning: odd");
    }

    #[test]
    fn a_flood_of_warnings_does_not_hide_an_error() {
        let mut problems = Problems::default();
        (0..200).for_each(|n| problems.push(Diagnostic::warning(format!("odd {n}"))));
        problems.push(Diagnostic::error("wrong"));
        let text = problems.finish(&Sources::default()).unwrap_err().to_string();
        assert_eq!(text.matches("warning:").count(), 49);
        assert!(text.contains("error: wrong") && text.ends_with("more problems than these 50"), "{text}");
    }
}
