//! Which column of a sheet holds what, and which unread ones should not be passed over in silence.

use itertools::Itertools;

use super::settings::{RosterSettings, line};
use super::units::RosterNames;
use crate::source::sheet::{Advice, Listing, WantedColumns, fold};
use crate::source::toml_writing::quote;
use crate::source::{Diagnostic, Problems, Row, Sheet, SheetCell, Spanned, closest};

/// Words in a heading that may well mean one of a unit's numbers: what they suggest, and the columns that they could be.
/// The first that fits counts, so that "Number of bases" is taken for a size.
const DOUBTFUL: [(&str, &[&str], &str); 5] = [
    ("size", &["stands"], "stands stand bases base elements plaquettes socles basen peanas basette"),
    ("strength", &["hits"], "hits hit hp wounds health casualties losses damage"),
    (
        "size",
        &["stands", "hits"],
        "strength str strengths sp sps size figures figs models minis miniatures castings men manpower soldiers \
         effectives steps companies coys squadrons sqns guns stärke figuren effectif effectifs hommes efectivos",
    ),
    ("morale", &["morale"], "morale moral mor quality qual grade class rating leadership ld courage qualität qualité"),
    (
        "number",
        &["count"],
        "count qty quantity number num no nos nr # amount units copies many battalions bns anzahl menge nombre \
         quantité cantidad aantal",
    ),
];

/// The same for a unit's cost, in a scenario that has costs.
const DOUBTFUL_COST: (&str, &[&str], &str) =
    ("cost", &["cost"], "cost costs points pts pt price value pv kosten punkte coût prix puntos coste");

/// Whether a heading may well be that of the units' costs.
pub(super) fn may_be_of_costs(heading: &str) -> bool {
    is_among(heading, DOUBTFUL_COST.2)
}

fn is_among(heading: &str, list: &str) -> bool {
    let words = words_of(heading);
    list.split_whitespace().any(|listed| words.iter().any(|word| word == listed))
}

/// Headings whose column, when its cells differ, may well part one army from another.
const PARTING: [&str; 6] = ["scenario", "faction", "player", "army", "team", "sides"];

/// Headings that do so only in a sheet that several sides take, as one army may well be of several nations.
const PARTING_IF_SHARED: [&str; 7] = ["nation", "nationality", "country", "power", "force", "owner", "allegiance"];

/// Words in a heading that mean the hits which a unit has lost, rather than those which it has.
const LOST: [&str; 3] = ["casualties", "losses", "damage"];

/// Words in the heading of the column that is likeliest to hold the kind of troops.
const KINDS: [&str; 7] = ["type", "troop", "kind", "arm", "branch", "category", "class"];

pub(super) struct Unread {
    pub headings: Vec<String>,
    /// What is wrong with that if another side takes the same sheet.
    pub faults_if_shared: Vec<Diagnostic>,
}

/// The heading that each of a unit's fields, its side and its attributes is read from.
pub(super) struct Columns<'a> {
    pub settings: &'a RosterSettings,
    /// The dotted key of the roster.
    key: &'a str,
    headings: Vec<(&'a str, &'a str)>,
}

impl<'a> Columns<'a> {
    pub fn new(
        settings: &'a RosterSettings,
        key: &'a str,
        names: &'a RosterNames,
        problems: &mut Problems,
    ) -> Option<Self> {
        let fields = ["troops", "side"].into_iter().chain(names.fields());
        let fields = fields.map(|field| field as &str).chain(names.attributes.iter().map(String::as_str));
        let fields = fields.unique().collect_vec();
        for (field, _) in settings.columns.iter().filter(|(field, _)| !fields.contains(&field.as_str())) {
            let error = Diagnostic::unknown("column", field, &fields).at(field.span);
            problems.push(match settings.columns.get(field).filter(|given| fields.contains(&given.as_str())) {
                Some(given) => error.mend(format!("the sheet's heading comes second: {}", line("", given, field))),
                None => error,
            });
        }
        let mapped = || fields.iter().filter(|field| !["troops", "side"].contains(field));
        for (field, _) in settings.cells.iter().filter(|(field, _)| !mapped().contains(&field.as_str())) {
            problems.push(Diagnostic::unknown("column", field, mapped()).at(field.span));
        }
        let taken = settings.columns.iter().map(|(_, heading)| heading).chain(&settings.ignore.0);
        let taken = taken.map(|heading| fold(heading)).collect_vec();
        let heading = |field: &'a str| match settings.columns.get(field) {
            Some(heading) => Some((field, heading.as_str())),
            None => (field == "troops" || !taken.contains(&fold(field))).then_some((field, field)),
        };
        let headings = fields.into_iter().filter_map(heading).collect();
        (!problems.has_errors()).then_some(Columns { settings, key, headings })
    }

    /// The heading that a field is read from, if the sheet has such a column.
    pub fn heading(&self, field: &str) -> Option<&'a str> {
        self.headings.iter().find(|(own, _)| *own == field).map(|(_, heading)| *heading)
    }

    pub fn troops(&self) -> &'a str {
        self.heading("troops").unwrap_or("troops")
    }

    /// The headings that make up a unit.
    pub fn of_units(&self) -> impl Iterator<Item = &'a str> {
        self.headings.iter().filter(|(field, _)| *field != "side").map(|(_, heading)| *heading)
    }

    /// A mend that adds to the roster's settings.
    pub fn add(&self, line: &str) -> String {
        format!("put {line} under [{}]", self.key)
    }

    /// The headings that the settings name, each with the setting that does.
    fn named(&self) -> impl Iterator<Item = (&'static str, &'a Spanned<String>)> + use<'a> {
        let RosterSettings { columns, rows, skip, ditto, .. } = self.settings;
        (columns.iter().map(|(_, heading)| ("columns", heading)))
            .chain(rows.iter().map(|(heading, _)| ("rows", heading)))
            .chain(skip.iter().map(|(heading, _)| ("skip", heading)))
            .chain(ditto.0.iter().map(|heading| ("ditto", heading)))
    }

    pub fn listing(&self, sheet: &Sheet, problems: &mut Problems) -> Option<Listing> {
        let required = [self.troops()].into_iter().chain(self.named().map(|(_, heading)| heading.as_str()));
        let required = required.unique_by(|heading| fold(heading)).collect_vec();
        let optional = self.of_units().filter(|heading| !required.contains(heading)).collect_vec();
        // `size` is no slip for `side`.
        let known = self.settings.ignore.0.iter().map(|heading| heading.as_str()).chain(["side"]).collect_vec();
        sheet.listing(WantedColumns { required: &required, optional: &optional, known: &known, advice: self }, problems)
    }

    /// The headings that nothing reads. One that may well matter is an error, unless the scenario passes it over.
    pub fn unread(&self, headings: &[SheetCell], rows: &[Row], names: &RosterNames, problems: &mut Problems) -> Unread {
        let mut faults_if_shared = Vec::new();
        let read = self.headings.iter().map(|(_, heading)| *heading).chain(self.named().map(|(_, it)| it.as_str()));
        let read = read.map(fold).collect_vec();
        let unread = headings.iter().filter(|heading| !read.contains(&fold(&heading.text))).collect_vec();
        let is_found = |field: &str| {
            self.heading(field).is_some_and(|wanted| headings.iter().any(|heading| fold(&heading.text) == fold(wanted)))
        };
        let is_ignored = |heading: &SheetCell| self.settings.ignore.0.iter().any(|it| fold(it) == fold(&heading.text));
        for heading in unread.iter().filter(|heading| !is_ignored(heading)) {
            let cells = rows.iter().filter_map(|row| row.get(&heading.text)).unique_by(|cell| fold(&cell.text));
            let cells = cells.collect_vec();
            let doubt = doubt_of_number(heading, names, is_found).filter(|_| !cells.is_empty());
            let refusal = |(meaning, setting): (String, String)| {
                let message = format!("the column `{}` may {meaning}, but nothing reads it", heading.text);
                let to_read = if words(heading).iter().any(|word| LOST.contains(&word.as_str())) {
                    "add a column `hits` with the hits that each unit has left".to_owned()
                } else {
                    self.add(&setting)
                };
                let mend = format!("{to_read}, or {} to pass it over", ignoring(&heading.text));
                Diagnostic::error(message).at(heading.span).mend(mend)
            };
            match doubt.or_else(|| doubt_of_army(heading, &cells, names, &PARTING)) {
                Some(doubt) => problems.push(refusal(doubt)),
                None => faults_if_shared.extend(doubt_of_army(heading, &cells, names, &PARTING_IF_SHARED).map(refusal)),
            }
        }
        Unread { headings: unread.into_iter().map(|heading| heading.text.clone()).collect(), faults_if_shared }
    }
}

fn words(heading: &SheetCell) -> Vec<String> {
    words_of(&heading.text)
}

fn words_of(heading: &str) -> Vec<String> {
    heading.split(|c: char| !c.is_alphanumeric() && c != '#').map(str::to_lowercase).collect()
}

/// Which of a unit's numbers a column may hold, and the setting that would read it.
fn doubt_of_number(
    heading: &SheetCell,
    names: &RosterNames,
    is_found: impl Fn(&str) -> bool,
) -> Option<(String, String)> {
    let mut doubtful = DOUBTFUL.into_iter().chain(names.has_costs.then_some(DOUBTFUL_COST));
    let (meaning, fields, _) = doubtful.find(|(.., list)| is_among(&heading.text, list))?;
    let lines = fields.iter().filter(|field| !is_found(field)).map(|field| line("columns", field, &heading.text));
    Some((format!("give a unit's {meaning}"), lines.collect_vec().join(" or "))).filter(|(_, lines)| !lines.is_empty())
}

/// Whether a column with these different cells may hold several armies, and the setting that would part them.
fn doubt_of_army(
    heading: &SheetCell,
    cells: &[&SheetCell],
    names: &RosterNames,
    parting: &[&str],
) -> Option<(String, String)> {
    let [first, _, ..] = cells else { return None };
    let setting = if cells.iter().all(|cell| names.side(&cell.text).is_some()) {
        line("columns", "side", &heading.text)
    } else if parting.contains(&fold(&heading.text).as_str()) {
        line("rows", &heading.text, &first.text)
    } else {
        return None;
    };
    Some(("part one army from another".to_owned(), setting))
}

fn ignoring(heading: &str) -> String {
    format!("`ignore = [{}]`", quote(heading))
}

impl Advice for Columns<'_> {
    fn for_missing(&self, heading: &str, header: &[SheetCell]) -> String {
        if let Some((setting, _)) = self.named().find(|(_, named)| named.as_str() == heading) {
            let near = closest(heading, header.iter().map(|cell| &cell.text));
            let heading = near.map_or("one of these headings".to_owned(), |near| format!("`{near}`"));
            return format!("change it to {heading} in `{}.{setting}`", self.key);
        }
        let likeliest =
            KINDS.iter().find_map(|kind| header.iter().find(|cell| words(cell).iter().any(|it| it == kind)));
        let columns = line("columns", "troops", likeliest.map_or("ITS HEADING", |cell| &cell.text));
        let file = format!("`file = {}`", quote(&self.settings.file));
        format!("say which column has the kind of troops: {}", self.add(&format!("{file} and {columns}")))
    }

    fn for_unwanted(&self, heading: &str) -> String {
        self.add(&ignoring(heading))
    }
}
