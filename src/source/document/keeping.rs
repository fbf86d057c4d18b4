//! A document as a `run.json` keeps it, with no need of any other file.

use std::sync::Arc;

use itertools::Itertools;

use super::Document;
use crate::source::roster::{self, Rosters};
use crate::source::{Error, Node, NodeTable, NodeValue, StoredQuestion, StoredRival, StoredRun, join_key, stored};

impl Document {
    /// The text of a `run.json`, which [`open`](Self::open) reads back to a tree that plays alike.
    pub fn to_run_json(&self, seed: u64, runs: u64, variant: &str) -> String {
        self.without_sheets(Ok).as_ref().unwrap_or(self).to_run_json_for(
            &StoredQuestion::default(),
            seed,
            runs,
            variant,
        )
    }

    /// The text of a `run.json` that also holds a question. Its variants are written as they stand.
    pub fn to_run_json_for(&self, question: &StoredQuestion, seed: u64, runs: u64, variant: &str) -> String {
        stored::write(&self.root, seed, runs, variant, question)
    }

    /// The seed, runs and variant, if this was opened from a `run.json`.
    pub fn stored(&self) -> Option<&StoredRun> {
        self.stored.as_deref().map(|(stored, _)| stored)
    }

    /// What else that `run.json` holds.
    pub fn question(&self) -> Option<&StoredQuestion> {
        self.stored.as_deref().map(|(_, question)| question)
    }

    /// The rules of one of the rivals in its [`question`](Self::question).
    pub fn of_rival(&self, rival: &StoredRival) -> Document {
        let (root, variants) = (rival.scenario.clone(), vec![rival.label.clone()]);
        Document { root, variants, rosters: Rosters::default(), ..self.layered() }
    }

    /// This with the whole list of units in each variant whose units depend on a sheet. `finish` lays on whatever lies
    /// over a variant when it is played.
    pub fn without_sheets(&self, finish: impl Fn(Document) -> Result<Document, Error>) -> Result<Document, Error> {
        let mut whole = Document { rosters: Rosters::default(), ..self.layered() };
        let variants = self.root.entries_at("variants");
        let has_rosters = self.rosters.sides().next().is_some();
        for (name, variant) in variants.filter(|(_, variant)| has_rosters || roster::names_a_roster(variant)) {
            let varied = Document { sources: whole.sources.clone(), ..self.clone() }.with_variant(&name)?;
            let varied = finish(varied.clone()).unwrap_or(varied);
            varied.check_sheets()?;
            for side in varied.rosters.sides() {
                let key = join_key("sides", side);
                let units = varied.get(&format!("{key}.units"));
                let is_changed = ["roster", "units"].iter().any(|own| variant.at(&format!("{key}.{own}")).is_some());
                if let Some(units) =
                    units.filter(|&units| is_changed || Some(units) != self.get(&format!("{key}.units")))
                {
                    whole.put_units(&["variants", &name, "sides", side], units);
                }
            }
            whole.sources = varied.sources;
        }
        Ok(whole)
    }

    /// Gives the side at this path a list of units in place of its own and its roster.
    fn put_units(&mut self, side: &[&str], units: &Node) {
        let table = side.iter().try_fold(&mut self.root, |node, key| {
            Some(node.as_table_mut()?.get_or_insert(key, units.span, NodeValue::Table(NodeTable::default())))
        });
        if let Some(side) = table.and_then(Node::as_table_mut) {
            side.remove("roster");
            side.insert("units", units.span, units.clone());
        }
    }

    /// The side whose `units` or `roster` a dotted key lies in.
    pub fn side_mustered_by(&self, key: &str) -> Option<&str> {
        let (key, sides) =
            (roster::units_key(key).unwrap_or_else(|| key.to_owned()), self.root.get("sides")?.as_table()?);
        let units = |side: &str| join_key("sides", side) + ".units";
        sides
            .keys()
            .find(|side| key.strip_prefix(&units(side)).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    }

    /// The units that a side has under a setting, if they could not be had again without a sheet.
    pub fn units_from_sheet(&self, key: &str, value: &str) -> Option<Result<Node, Error>> {
        let side = self.side_mustered_by(key)?;
        let units = join_key("sides", side) + ".units";
        let keeps_rostered = key == units && (self.rosters.sides().contains(side) || self.swept(key, value).is_some());
        (keeps_rostered || roster::units_key(key).is_some()).then(|| {
            let set = self.with_setting(key, value)?;
            set.check_sheets()?;
            Ok(set.get(&units).cloned().unwrap_or_else(Node::empty))
        })
    }

    /// This with the swept units of its [`question`](Self::question) standing in for their sheets.
    #[must_use]
    pub fn with_swept_units(&self) -> Document {
        Document { swept_units: self.question().map(|question| Arc::new(question.swept_units.clone())), ..self.clone() }
    }

    fn swept(&self, key: &str, value: &str) -> Option<&Node> {
        self.swept_units.as_ref()?.get(&format!("{key}={value}"))
    }

    /// Lays on a setting from the swept units, and says whether they had it.
    pub(super) fn recall_units(&mut self, key: &str, value: &str) -> bool {
        let recalled =
            self.swept(key, value).cloned().and_then(|it| Some((self.side_mustered_by(key)?.to_owned(), it)));
        recalled.map(|(side, units)| self.put_units(&["sides", &side], &units)).is_some()
    }
}
