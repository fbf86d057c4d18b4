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

/// Whether a name takes a plural verb, as `Rebels` does and `Axis` does not.
pub fn is_plural(name: &str) -> bool {
    let head = name.split(" of ").next().unwrap_or(name).to_lowercase();
    let is_singular = ["ss", "us", "is", "os"].iter().any(|ending| head.ends_with(ending));
    (head.len() > 2 && head.ends_with('s') && !is_singular) || head.ends_with("men")
}

/// `regulars` for `regular`. `None` for a name that is unlikely to be a noun with a regular plural.
pub fn plural(name: &str) -> Option<String> {
    const ADJECTIVES: [&str; 16] = [
        "strong", "weak", "good", "bad", "poor", "rich", "new", "old", "average", "best", "worst", "big", "small",
        "north", "south", "evil",
    ];
    let word = name.rsplit(' ').next().unwrap_or(name).to_lowercase();
    let is_odd =
        ["s", "x", "z", "ch", "sh", "ese", "ed", "f", "est", "ast", "ful"].iter().any(|ending| word.ends_with(ending));
    if word.len() < 3 || is_odd || !word.chars().all(|letter| letter.is_ascii_alphabetic()) {
        return None;
    }
    match (name.strip_suffix('y'), name.strip_suffix("man")) {
        _ if ADJECTIVES.contains(&&*word) || name.contains(" of ") => None,
        (Some(stem), _) if !stem.ends_with(['a', 'e', 'o', 'u']) => Some(format!("{stem}ies")),
        (_, Some(stem)) if stem.ends_with(['s', 'e', 'w']) => Some(format!("{stem}men")),
        _ => Some(format!("{name}s")),
    }
}
