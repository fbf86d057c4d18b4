//! Numbers and lists as a sentence has them.

use itertools::Itertools;

/// `100,000`.
pub fn thousands(number: u64) -> String {
    let digits = number.to_string().chars().collect_vec();
    digits.rchunks(3).rev().map(String::from_iter).join(",")
}

/// `1 campaign` or `2,000 campaigns`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// A share as times in 100. A rare event is not called impossible, nor a likely one certain.
pub fn in_100(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "under 1".to_owned(),
        100.0 if share < 1.0 => "over 99".to_owned(),
        times => times.to_string(),
    }
}

/// `41%`.
pub fn percent(share: f64) -> String {
    format!("{}%", in_100(share))
}

/// `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items = items.into_iter().map(|item| item.to_string()).collect_vec();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// With a capital first letter.
pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A key as a heading: `Old guard` for `old_guard`.
pub fn title_of(key: &str) -> String {
    capital(key).replace('_', " ")
}
