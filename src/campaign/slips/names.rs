//! A name that was meant to be an existing one. It makes something new, and leaves the other as it was.

use itertools::Itertools;

use super::mentions::Mentions;
use crate::army::Troops;
use crate::campaign::file::player_of;
use crate::rules::Rulebook;
use crate::source::{Diagnostic, Document, Node, Spanned, closest, fold_name, join_key};

/// The most names of one kind that are compared with all the others, which keeps a huge file quick.
const MOST_SUSPECTS: usize = 200;

/// How things of one kind come into play.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Comes {
    /// Formulas use it by name.
    ByName,
    /// Formulas use it as `unit.NAME`, and every unit has it.
    AsAttribute,
    /// Formulas use it as `side.NAME` or `campaign.NAME`.
    AsSideTrack,
    /// A side may have it, and it is no slip if none does.
    ByChoice,
    /// It fights whether or not anything names it.
    AsSide,
    /// It is played, or shown, whether or not anything names it.
    Anyway,
}

/// The sections that share one set of names. `*` is any key.
const KINDS: [(&[&str], Comes); 12] = [
    (&["values", "terms", "decisions", "tables", "choices"], Comes::ByName),
    (&["troops.*.attributes", "tracks.unit", "sides.*.tracks.unit"], Comes::AsAttribute),
    (&["tracks.side", "sides.*.tracks.side"], Comes::AsSideTrack),
    (&["tracks.campaign"], Comes::AsSideTrack),
    (&["troops"], Comes::ByChoice),
    (&["policies"], Comes::ByChoice),
    (&["sides"], Comes::AsSide),
    (&["house_rules", "sides.*.house_rules"], Comes::Anyway),
    (&["battles"], Comes::Anyway),
    (&["endings"], Comes::Anyway),
    (&["measures"], Comes::Anyway),
    (&["variants"], Comes::Anyway),
];

struct Name<'a> {
    name: Spanned<&'a str>,
    section: String,
    /// Greater for a name that is laid over another: by a later layer, by a variant, or by one side.
    height: (Option<usize>, bool, bool),
}

pub fn find(document: &Document, mentions: &Mentions) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let usual =
        KINDS.map(|(sections, comes)| (sections.iter().map(|&section| section.to_owned()).collect_vec(), comes));
    let of_rules = Rulebook::named_tables()
        .into_iter()
        .map(|table| (vec![table.clone(), format!("sides.*.{table}")], Comes::Anyway));
    for (sections, comes) in usual.into_iter().chain(of_rules) {
        let names = sections.iter().flat_map(|section| names_in(document, section));
        let is_a_player =
            |name: &Name| document.root.get("sides").is_some_and(|sides| player_of(sides, &name.name).is_some());
        let names = names.filter(|name| comes != Comes::AsSide || !is_a_player(name));
        let names = names.sorted_by_key(|name| name.height).unique_by(|name| name.name.value).collect_vec();
        let is_used = |name: &str| match comes {
            Comes::AsAttribute | Comes::AsSideTrack => mentions.has_field(name),
            Comes::Anyway => false,
            _ => mentions.has(name),
        };
        let suspects = names.iter().enumerate().rev().filter(|(_, new)| comes == Comes::AsSide || !is_used(&new.name));
        for (place, new) in suspects.take(MOST_SUSPECTS) {
            let rivals = names.iter().enumerate().filter(|&(other, old)| other != place && old.height <= new.height);
            let mut slips = rivals.filter_map(|(other, old)| {
                let (likeness, is_over) = (likeness(&new.name, &old.name, comes)?, old.height < new.height);
                let is_sure = match (comes, likeness) {
                    (Comes::AsSide | Comes::Anyway, Likeness::Same) => (other < place).then_some(true)?,
                    (Comes::AsSide, _) => (is_over && !is_used(&new.name)).then_some(true)?,
                    (Comes::Anyway, _) => is_over.then_some(false)?,
                    (_, Likeness::Same) if other < place => true,
                    _ => (is_over || is_used(&old.name)).then_some(true)?,
                };
                Some((old.name.value, is_sure))
            });
            // A designer's own `cost` is common, and one that nothing uses is only warned of.
            let of_troops =
                Troops::FIELDS.iter().filter(|key| comes == Comes::AsAttribute && !["cost", "lives_on"].contains(key));
            found.extend(match (slips.next(), { of_troops }.find(|key| likeness(&new.name, key, comes).is_some())) {
                (Some((old, is_sure)), _) => Some(Diagnostic { is_error: is_sure, ..mistyped(new, old, comes) }),
                (None, Some(key)) => Some(no_attribute(new, key)),
                (None, None) => unread(document, new, &names, comes),
            });
        }
    }
    found
}

fn names_in<'a>(document: &'a Document, sections: &str) -> Vec<Name<'a>> {
    let entries = |node: &'a Node| node.as_table().into_iter().flat_map(|table| table.iter());
    let tables = sections.split('.').fold(vec![(String::new(), &document.root)], |tables, part| {
        let inner = tables.iter().flat_map(|(path, table)| entries(table).map(move |entry| (path, entry)));
        let inner = inner.filter(|(_, (key, _))| part == "*" || part == key.value);
        inner.map(|(path, (key, node))| (join_key(path, &key), node)).collect()
    });
    let name = |section: &String, (name, node): (Spanned<&'a str>, &Node)| {
        let key = join_key(section, &name);
        let is_added = |(leaf, _): &(String, _)| {
            let leaf = format!("{key}.{leaf}.");
            document.added().iter().any(|added| leaf.strip_prefix(added).is_some_and(|rest| rest.starts_with('.')))
        };
        let is_new = !document.added().is_empty() && node.leaves().iter().all(is_added);
        let height = (document.sources.layer(name.span), is_new, section.starts_with("sides."));
        Name { name, section: section.clone(), height }
    };
    tables.iter().flat_map(|(section, table)| entries(table).map(|entry| name(section, entry))).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Likeness {
    /// But for capitals, or a space or hyphen for `_`.
    Same,
    /// A letter is added, dropped or changed, or two are swapped.
    OneSlip,
}

fn likeness(one: &str, other: &str, comes: Comes) -> Option<Likeness> {
    const LENGTHS: std::ops::RangeInclusive<usize> = 3..=64;
    let (a, b) = (fold_name(one), fold_name(other));
    if a == b {
        return Some(Likeness::Same);
    }
    if !LENGTHS.contains(&a.chars().count().max(b.chars().count())) || strsim::osa_distance(&a, &b) > 1 {
        return None;
    }
    // Prussia and Russia, `bold` and `hold`, `food` and `wood`: such things are told apart by their first letters.
    let is_proper = matches!(comes, Comes::ByChoice | Comes::AsSide | Comes::Anyway);
    let tails = |name: &str| [name.to_owned(), name.chars().skip(1).collect()];
    let starts_apart = a.chars().next() != b.chars().next() && tails(&a).iter().any(|tail| tails(&b).contains(tail));
    (!(is_proper && starts_apart) && unnumbered(one) != unnumbered(other)).then_some(Likeness::OneSlip)
}

/// A name without what marks it as one of a series: `red2`, `line_b`, `wingB`, `iv_corps`.
fn unnumbered(name: &str) -> String {
    let is_mark = |word: &&str| word.chars().count() == 1 || word.chars().all(|letter| "ivx".contains(letter));
    let name = fold_name(name.strip_suffix(char::is_uppercase).unwrap_or(name)).replace(char::is_numeric, "");
    name.split('_').filter(|word| !is_mark(word)).join("_")
}

fn mistyped(Name { name, section, .. }: &Name, old: &str, comes: Comes) -> Diagnostic {
    let message = match comes {
        Comes::AsSide => format!("`{name}` would be one more side, beside `{old}`"),
        Comes::Anyway => format!("`{name}` would be one more in [{section}], beside `{old}`"),
        _ => format!("nothing uses `{name}` in [{section}], and it leaves `{old}` as it was"),
    };
    Diagnostic::slip(message).at(name.span).mend(format!("did you mean `{old}`? If not, choose a name less like it"))
}

fn no_attribute(Name { name, .. }: &Name, key: &str) -> Diagnostic {
    let slip = Diagnostic::slip(format!("nothing uses `{name}`, which here is a number of your own")).at(name.span);
    slip.mend(format!("did you mean `{key}`? That goes straight under [troops.NAME]"))
}

/// A built-in part may offer more than is wanted, and a stored run has lost the formulas that its layers replaced.
fn unread(document: &Document, Name { name, section, .. }: &Name, all: &[Name], comes: Comes) -> Option<Diagnostic> {
    let is_only_for_reading = comes == Comes::ByName || section.ends_with("attributes");
    let is_own = !document.sources.is_stored(name.span) && !document.sources.is_built_in(name.span);
    (is_only_for_reading && is_own).then(|| {
        let others = all.iter().map(|other| other.name.value).filter(|other| *other != name.value);
        let mend = match closest(name, others) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "use it in a rule; if it is a rule's own key, move it under that rule's heading".into(),
        };
        let message = format!("nothing uses `{name}` in [{section}], so it has no effect");
        Diagnostic::warning(message).at(name.span).mend(mend)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_of_the_finger_is_told_from_another_name() {
        let alike = |a, b| likeness(a, b, Comes::AsSide);
        for (a, b) in [("Blue", "blue"), ("light horse", "light_horse"), ("RED", "red")] {
            assert_eq!(alike(a, b), Some(Likeness::Same), "{a}");
        }
        for (a, b) in [("bleu", "blue"), ("lbue", "blue"), ("reds", "red"), ("frnce", "france"), ("l1ne", "line")] {
            assert_eq!(alike(a, b), Some(Likeness::OneSlip), "{a}");
        }
        let series =
            [("red1", "red2"), ("red", "red2"), ("line_a", "line_b"), ("wingA", "wingB"), ("ii_corps", "iii_corps")];
        for (a, b) in
            series.into_iter().chain([("prussia", "russia"), ("bold", "hold"), ("uk", "us"), ("north", "south")])
        {
            assert_eq!(alike(a, b), None, "{a}");
        }
    }
}
