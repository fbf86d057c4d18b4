//! Reading a file, in whatever encoding it was saved.

use std::io::ErrorKind;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::UnicodeNormalization;

use super::{Diagnostic, FileSystem, foreign};

const MOST_MEGABYTES: u64 = 4;
/// A `run.json` spells out every unit, game and compared file, so it can be larger than any of its sources.
const MOST_MEGABYTES_OF_JSON: u64 = 64;

/// Where a short text could be in several code pages, the one of Western Europe and the Americas is likeliest.
const WESTERN: &[u8] = b"uk";

/// The bytes of an ordinary file. Anything else is refused unopened.
pub(super) fn read_bytes(files: &dyn FileSystem, path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let name = path.display();
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => Diagnostic::error(format!("there is no file `{name}`")),
        ErrorKind::IsADirectory => Diagnostic::error(format!("`{name}` is a folder")).mend("name a file inside it"),
        ErrorKind::Unsupported => {
            Diagnostic::error(format!("`{name}` is not an ordinary file")).mend("save it to a file first")
        }
        _ => Diagnostic::error(format!("cannot read `{name}`: {error}")),
    };
    let most = if has_extension(path, &["json"]) { MOST_MEGABYTES_OF_JSON } else { MOST_MEGABYTES };
    if files.size(path).map_err(unreadable)? > most << 20 {
        return Err(Diagnostic::error(format!("`{name}` is too large")).mend(format!("the limit is {most} MB")));
    }
    files.read(path).map_err(unreadable)
}

/// The text of a file, with every line ending in `\n` and every accent joined to its letter.
pub(super) fn read_text(files: &dyn FileSystem, path: &Path) -> Result<String, Diagnostic> {
    let bytes = read_bytes(files, path)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // `decode` lets a byte-order mark overrule the guess, and drops the mark.
    let (text, ..) = detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(&bytes);
    foreign::refuse(path, &text)?;
    if text.contains('\0') {
        let message = format!("`{}` is not plain text, or is UTF-16 with no byte-order mark", path.display());
        return Err(Diagnostic::error(message).mend("save it as plain text in UTF-8"));
    }
    Ok(unify_line_ends(&text).nfc().collect())
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|end| extensions.iter().any(|known| end.eq_ignore_ascii_case(known)))
}

pub(super) fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
