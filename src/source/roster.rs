//! `roster = "austria.csv"`: a side's units from a spreadsheet.
//!
//! The key is replaced by entries at the end of the side's `units`, so nothing above this layer knows of rosters.
//! Across layers the two still behave as two keys: a later `roster` replaces only the units that came from a sheet,
//! and a later `units` only those that did not. A sheet's faults wait until the last layer, which may mend or drop it.

mod columns;
mod rows;
mod settings;
mod units;

use indexmap::IndexMap;
use itertools::Itertools;

pub use settings::RosterSettings;

use self::columns::{Columns, Unread, may_be_of_costs};
use self::units::RosterNames;
use super::key::split_key;
use super::sheet::{SheetCache, fold};
use super::{Diagnostic, Node, NodeTable, NodeValue, Problems, Sources, Span, join_key};

/// The columns of a roster that play no part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct UnreadColumns {
    /// The sheet, as the scenario names it.
    pub file: String,
    /// Their headings.
    pub headings: Vec<String>,
}

/// The rosters of a scenario, by side.
#[derive(Clone, Debug, Default)]
pub(super) struct Rosters {
    sides: IndexMap<String, Roster>,
    shelf: SheetCache,
}

#[derive(Clone, Debug)]
struct Roster {
    /// The `roster` key, with every layer so far laid on.
    written: Node,
    faults: Problems,
    faults_if_shared: Vec<Diagnostic>,
    unread: UnreadColumns,
}

impl Rosters {
    /// Expands the rosters of the sides in `root`, which is `before` with one more layer on it.
    pub fn expand(&mut self, root: &mut Node, before: &Node, sources: &mut Sources) {
        if self.sides.is_empty() && !names_a_roster(root) {
            return;
        }
        let names = RosterNames::of(root);
        for (name, side) in sections(root, "sides") {
            let (layer, before) = (side.remove("roster"), before.get("sides").and_then(|sides| sides.get(name)));
            let span = side.get("units").or(layer.as_ref()).map_or_else(Span::default, |node| node.span);
            let is_rostered = |unit: &Node| sources.is_in_sheet(unit.span);
            let (mut rostered, listed): (Vec<_>, Vec<_>) = units_of(side.get("units")).partition(is_rostered);
            if let Some(layer) = &layer {
                rostered.clear();
                self.lay(name, layer);
            } else if rostered.is_empty() {
                rostered.extend(units_of(before.and_then(|side| side.get("units"))).filter(is_rostered));
            }
            let Some(roster) = self.sides.get_mut(name) else { continue };
            if layer.is_some() || roster.is_outdated(&names) {
                let mut fresh = roster.read(name, &names, &self.shelf, sources).unwrap_or_default();
                // What `--set` has changed in the units stays.
                fresh.iter_mut().zip(&rostered).for_each(|(fresh, earlier)| fresh.merge(earlier));
                rostered = fresh;
            }
            // A `units` that is not a list is left for the reader of the side to refuse.
            if let NodeValue::Array(units) = &mut side.get_or_insert("units", span, NodeValue::Array(Vec::new())).value
            {
                *units = listed.into_iter().chain(rostered).collect();
            }
        }
    }

    fn lay(&mut self, side: &str, layer: &Node) {
        let unwritten = || Roster {
            written: layer.clone(),
            faults: Problems::default(),
            faults_if_shared: Vec::new(),
            unread: Default::default(),
        };
        let written = &mut self.sides.entry(side.to_owned()).or_insert_with(unwritten).written;
        widen(written, layer);
        written.merge(layer);
    }

    /// The sides that have had a roster.
    pub fn sides(&self) -> impl Iterator<Item = &str> {
        self.sides.keys().map(String::as_str)
    }

    pub fn faults(&self) -> Problems {
        let mut all = Problems::default();
        for roster in self.sides.values() {
            let is_shared = self.sides.values().filter(|other| other.unread.file == roster.unread.file).count() > 1;
            let more = roster.faults_if_shared.iter().filter(|_| is_shared).cloned();
            roster.faults.clone().into_iter().chain(more).for_each(|fault| all.push(fault));
        }
        all
    }

    pub fn unread(&self) -> impl Iterator<Item = &UnreadColumns> {
        self.sides.values().map(|roster| &roster.unread).filter(|unread| !unread.headings.is_empty())
    }
}

impl Roster {
    /// Whether the scenario may now have what the sheet lacked, such as its troops, or an attribute for a column.
    fn is_outdated(&self, names: &RosterNames) -> bool {
        let is_attribute = |heading: &String| names.attributes.iter().any(|name| fold(name) == fold(heading));
        let is_of_costs = |heading: &String| names.has_costs && may_be_of_costs(heading);
        self.faults.has_errors()
            || self.unread.headings.iter().any(|heading| is_attribute(heading) || is_of_costs(heading))
    }

    fn read(
        &mut self,
        side: &str,
        names: &RosterNames,
        shelf: &SheetCache,
        sources: &mut Sources,
    ) -> Option<Vec<Node>> {
        (self.faults, self.faults_if_shared, self.unread) = Default::default();
        let (key, problems) = (join_key("sides", side) + ".roster", &mut self.faults);
        let settings = RosterSettings::of(&self.written, &key, problems).filter(|_| !problems.has_errors())?;
        let file = Some(&settings.file).filter(|file| !file.is_empty())?;
        let sheet = shelf.open(&sources.resolve(file, file.span), sources.clone());
        let sheet = problems.keep(sheet.map_err(|problem| problem.at(file.span)))?;
        sources.clone_from(&sheet.sources);

        let columns = Columns::new(&settings, &key, names, problems)?;
        let listing = columns.listing(&sheet, problems)?;
        let rows = rows::pick(listing.rows, &columns, side, names, problems);
        let Unread { headings, faults_if_shared } = columns.unread(&listing.headings, &rows, names, problems);
        self.faults_if_shared = faults_if_shared;
        self.unread = UnreadColumns { file: file.value.clone(), headings };
        if rows.is_empty() && !problems.has_errors() {
            let error = Diagnostic::error(format!("`{file}` lists no units for `{side}`")).at(file.span);
            problems.push(error.mend("put a row for each unit under its header, and check any `rows` and `skip`"));
        }
        let units = units::read(&rows, &columns, names, problems);
        (!problems.has_errors()).then_some(units)
    }
}

/// Before a table is laid on it, turns `roster = "a.csv"` into `roster.file = "a.csv"`, which a merge keeps.
fn widen(roster: &mut Node, layer: &Node) {
    if layer.as_table().is_some() && roster.as_text().is_some() {
        *roster = settings::as_table(roster);
    }
}

/// Readies the rosters of a tree and its variants to have `layer` merged over them.
pub(super) fn make_way(root: &mut Node, layer: &Node) {
    let in_layer = |section, name: &str| layer.get(section)?.get(name);
    for (name, side) in sections(root, "sides") {
        if let Some((roster, over)) =
            side.get_mut("roster").zip(in_layer("sides", name).and_then(|it| it.get("roster")))
        {
            widen(roster, over);
        }
    }
    let variants = root.as_table_mut().and_then(|root| root.get_mut("variants")?.as_table_mut());
    for (name, variant) in variants.into_iter().flat_map(NodeTable::iter_mut) {
        in_layer("variants", name).inspect(|over| make_way(variant, over));
    }
}

/// Whether any side of a scenario or variant has a `roster` key.
pub(super) fn names_a_roster(root: &Node) -> bool {
    root.entries_at("sides").any(|(_, side)| side.get("roster").is_some())
}

/// For a dotted key in a side's `roster`, the key of the `units` that it changes.
pub(super) fn units_key(key: &str) -> Option<String> {
    let parts = split_key(key, Span::default()).ok()?;
    let parts = parts.iter().map(|part| part.as_str()).collect_vec();
    let side = match parts[..] {
        ["sides", _, "roster", ..] => &parts[..2],
        ["variants", _, "sides", _, "roster", ..] => &parts[..4],
        _ => return None,
    };
    Some(side.iter().chain(&["units"]).fold(String::new(), |path, part| join_key(&path, part)))
}

/// The tables `[KEY.NAME]`, each with its name.
fn sections<'a>(root: &'a mut Node, key: &str) -> impl Iterator<Item = (&'a str, &'a mut NodeTable)> + use<'a> {
    let named = root.as_table_mut().and_then(|root| root.get_mut(key)?.as_table_mut());
    named.into_iter().flat_map(NodeTable::iter_mut).filter_map(|(name, node)| Some((name, node.as_table_mut()?)))
}

fn units_of(units: Option<&Node>) -> impl Iterator<Item = Node> {
    if let Some(Node { value: NodeValue::Array(units), .. }) = units { &units[..] } else { &[] }.iter().cloned()
}
