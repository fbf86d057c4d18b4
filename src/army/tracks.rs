//! Tracks and attributes: numbers of the designer's own on a side, a unit or the campaign.

use std::sync::Arc;

use itertools::Itertools;

use super::roster::{Attribute, LARGEST};
use super::{Label, Lasts, MeasureId, Recruit, Side, State, StateField, UNIT_NAMES, Values, View};
use crate::formula::{Formula, Scope, Value};
use crate::program::{Flag, Int, exhausted, report};
use crate::source::{Diagnostic, Either, Named, Problems, Spanned, keywords, settings};

keywords! {
    /// How long a track keeps its value.
    pub enum Keeps {
        /// From turn to turn.
        Campaign = "campaign",
        /// It goes back to its start at the beginning of every turn.
        Turn = "turn",
    }
}

settings! {
    /// Numbers of your own that house rules change and formulas read. Each is its start, or a table.
    pub struct Tracks {
        /// One for each side, read as `side.NAME`.
        side: Named<Either<Formula, Track>> = "{}",
        /// One for each unit, read as `unit.NAME`.
        unit: Named<Either<Formula, Track>> = "{}",
        /// One for the whole campaign, read as `campaign.NAME`.
        campaign: Named<Either<Formula, Track>> = "{}",
    }

    /// A track with limits, or with words for values.
    pub struct Track {
        /// Where it starts: a number, `true` or `false`, or one of its `options`. Left out, as near to 0 as it can be.
        start: Option<Formula>,
        /// It is held at this if it would go lower.
        min: Option<Formula>,
        /// It is held at this if it would go higher.
        max: Option<Formula>,
        /// The words that it can be, in place of a number. It starts as the first, unless `start` says otherwise.
        options: Option<Vec<String>>,
        /// How long it keeps its value.
        lasts: Keeps = r#""campaign""#,
    }
}

impl Track {
    fn of(written: &Either<Formula, Track>) -> Track {
        match written {
            Either::Table(track) => track.clone(),
            Either::Plain(start) => Track {
                start: Some(start.clone()),
                min: None,
                max: None,
                options: None,
                lasts: Keeps::Campaign,
                span: start.span,
            },
        }
    }

    fn check(&self, problems: &mut Problems) {
        let Some(options) = &self.options else { return };
        if let Some(limit) = self.min.as_ref().or(self.max.as_ref()) {
            let error = Diagnostic::error("a track with `options` has no `min` or `max`").at(limit.span);
            problems.push(error.mend("take it out: the first and last options are its limits"));
        }
        if options.is_empty() || !options.iter().all_unique() {
            let error = Diagnostic::error("`options` must be a list of different words").at(self.span);
            problems.push(error.mend(r#"write them in order, as in ["raw", "trained", "veteran"]"#));
        }
    }

    /// Makes its cell. `given` is where one unit starts, if that unit's attributes say.
    fn field(&self, state: &mut State, given: Option<&Attribute>, values: &Values) -> StateField {
        let lasts = if self.lasts == Keeps::Turn { Lasts::Battle } else { Lasts::Campaign };
        let options = self.options.as_deref().filter(|options| !options.is_empty());
        let limit = |limit: &Option<Formula>, key, range| values.try_fixed(limit.as_ref()?, key, range);
        let low = limit(&self.min, "min", -LARGEST..=LARGEST).unwrap_or(-LARGEST);
        let high = limit(&self.max, "max", low..=LARGEST).unwrap_or(LARGEST);
        let is_word = |start: &Formula| start.expr.word().is_some_and(|word| values.get(word).is_none());
        let is_truth = |start: &Formula| matches!(start.value(values), Value::Truth(_));
        let is_flag = values.mistakes().unless_met(|| options.is_none() && self.start.as_ref().is_some_and(is_truth));
        let Some(is_flag) = is_flag else { return StateField::Mistaken };
        let (low, high) = match options {
            Some(options) => (0, options.len() as i64 - 1),
            None if is_flag => (0, 1),
            None => (low, high),
        };
        let mut start = match (&self.start, options) {
            (Some(start), Some(options)) if is_word(start) => start.option(values, options).constant().unwrap_or(0),
            (Some(start), _) => values.fixed(start, "start", low..=high),
            (None, _) => 0.clamp(low, high),
        };
        match given {
            Some((_, number)) if (low..=high).contains(number) => start = *number,
            Some((name, number)) => report(
                Diagnostic::error(format!("`{name}` cannot be {number}"))
                    .at(name.span)
                    .mend(format!("its track runs from {low} to {high}")),
            ),
            None => {}
        }
        let cell = state.cell(lasts, start, low..=high);
        match options {
            Some(options) => StateField::Word(cell, Arc::from(options)),
            None if is_flag => StateField::Flag(Flag(cell)),
            None if self.min.is_some() || self.max.is_some() => StateField::Held(cell),
            None => StateField::Number(cell),
        }
    }
}

type Written<'a> = (&'a Spanned<String>, &'a Either<Formula, Track>);

fn is_charted((_, track): &Written) -> bool {
    matches!(Track::of(track), Track { options: None, lasts: Keeps::Campaign, .. })
}

fn value(state: &State, name: &str) -> Int {
    state.field(name).map_or(Int::ZERO, |field| field.value().number().top)
}

impl Tracks {
    fn all(&self) -> impl Iterator<Item = Written<'_>> {
        self.side.iter().chain(self.unit.iter()).chain(self.campaign.iter())
    }

    pub fn check(&self, problems: &mut Problems) {
        for (name, track) in self.all() {
            super::library::check_spelling(name, problems);
            Track::of(track).check(problems);
        }
    }

    /// Each track's start and limits.
    pub fn formulas(&self) -> impl Iterator<Item = Formula> {
        let tracks = self.all().map(|(_, track)| Track::of(track));
        tracks.flat_map(|track| [track.start, track.min, track.max]).flatten()
    }

    /// The `max` of the track that formulas read as `OWNER.NAME`, if it has one.
    pub fn max_of(&self, owner: &str, name: &str) -> Option<Formula> {
        let tracks = match owner {
            "unit" | "target" => &self.unit,
            "campaign" if !self.campaign.is_empty() => &self.campaign,
            _ => &self.side,
        };
        Track::of(tracks.get(name)?).max
    }

    pub fn declare_campaign(&self, state: &mut State, values: &Values) {
        for (name, track) in self.campaign.iter() {
            let field = Track::of(track).field(state, None, values);
            state.name(name, field);
        }
    }

    /// Each of the campaign's tracks that is a number and lasts from turn to turn, with its value.
    pub fn campaign_figures(&self, state: &State) -> Vec<(Label, Int)> {
        let figure = |(name, _): Written| (Label::new(MeasureId::CampaignTrack(name.to_string())), value(state, name));
        self.campaign.iter().filter(is_charted).map(figure).collect()
    }

    /// Gives a side its tracks, and its units theirs and their attributes. Call it after the rules have named their
    /// fields.
    pub fn declare(&self, side: &mut Side, kinds: &[Recruit], values: &Values) {
        for (name, track) in self.side.iter() {
            let field = Track::of(track).field(&mut side.state, None, values);
            side.name_own(name, field);
        }
        let attributes = kinds.iter().flat_map(|kind| &kind.attributes).map(|(name, _)| (name, None));
        let tracks = self.unit.iter().map(|(name, track)| (name, Some(Track::of(track))));
        let own = tracks.chain(attributes).unique_by(|(name, _)| &name.value).collect_vec();
        for unit in side.units.iter_mut().chain(&mut side.samples).take_while(|_| !exhausted()) {
            let given = &side.start.units.get(unit.place).unwrap_or(&kinds[unit.troops]).attributes;
            for (name, track) in &own {
                let given = given.iter().rfind(|(known, _)| known.value == name.value);
                let field = match track {
                    Some(track) => track.field(&mut unit.state, given, values),
                    None => {
                        let start = given.map_or(0, |(_, start)| *start);
                        StateField::Number(unit.state.cell(Lasts::Campaign, start, -LARGEST..=LARGEST))
                    }
                };
                let is_standard = name.value == "fielded" || UNIT_NAMES.iter().any(|(known, _)| *known == name.value);
                if is_standard || unit.state.field(name).is_some() {
                    let error = Diagnostic::error(format!("`unit.{name}` is already a name in the rules"));
                    report(error.at(name.span).mend("choose another name"));
                }
                unit.state.name(name, field);
            }
            for (name, _) in given.iter().filter(|(name, _)| own.iter().all(|(known, _)| known.value != name.value)) {
                report(Diagnostic::unknown("attribute", name, own.iter().map(|(known, _)| known)).at(name.span));
            }
        }
    }

    /// Each track that is a number and lasts from turn to turn, with its value; for units, the side's total.
    pub fn figures(&self, view: View) -> Vec<(Label, Int)> {
        let of_side = self
            .side
            .iter()
            .filter(is_charted)
            .map(|(name, _)| (view.label(MeasureId::SideTrack(name.to_string())), value(&view.side.state, name)));
        let of_units = self.unit.iter().filter(is_charted).map(|(name, _)| {
            let total = view.total(|unit| value(&unit.state, name).only_if(unit.is_alive()));
            (view.label(MeasureId::UnitTrack(name.to_string())), total)
        });
        of_side.chain(of_units).collect()
    }
}
