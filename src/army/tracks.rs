//! Tracks and attributes: numbers of the designer's own on a side or a unit.

use std::sync::Arc;

use itertools::Itertools;

use super::roster::LARGEST;
use super::{Field, Lasts, Recruit, SIDE_NAMES, Scale, Side, State, Survey, Topic, UNIT_NAMES, Values, View};
use crate::formula::{Formula, Value};
use crate::program::{Int, report};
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
    }

    /// A track with limits, or with words for values.
    pub struct Track {
        /// Where it starts: a number, or `true` or `false`.
        start: Formula = "0",
        /// It is held at this if it would go lower.
        min: Option<Formula>,
        /// It is held at this if it would go higher.
        max: Option<Formula>,
        /// The words that it can be, in place of a number. It starts as the first.
        options: Option<Vec<String>>,
        /// How long it keeps its value.
        lasts: Keeps = r#""campaign""#,
    }
}

fn declare(
    state: &mut State,
    name: &Spanned<String>,
    track: &Either<Formula, Track>,
    given: Option<i64>,
    lasts: Lasts,
    values: &Values,
) {
    let (start, min, max, options, lasts) = match track {
        Either::Plain(start) => (start, &None, &None, &None, lasts),
        Either::Table(Track { start, min, max, options, lasts: keeps, .. }) => {
            (start, min, max, options, if *keeps == Keeps::Turn { Lasts::Battle } else { lasts })
        }
    };
    let limit = |limit: &Option<Formula>, key, range| limit.as_ref().map(|limit| values.fixed(limit, key, range));
    let low = limit(min, "min", -LARGEST..=LARGEST).unwrap_or(-LARGEST);
    let high = limit(max, "max", low..=LARGEST).unwrap_or(LARGEST);
    let number = given.unwrap_or_else(|| values.fixed(start, name, low..=high));
    let field = match options.as_ref().filter(|options| !options.is_empty()) {
        Some(options) => Field::Word(state.cell(lasts, number, 0..=options.len() as i64 - 1), Arc::from(&options[..])),
        None if matches!(start.value(values), Value::Truth(_)) => Field::Flag(state.flag(lasts, number != 0)),
        None if min.is_some() || max.is_some() => Field::Held(state.cell(lasts, number, low..=high)),
        None => Field::Number(state.cell(lasts, number, low..=high)),
    };
    state.name(name, field);
}

impl Tracks {
    pub fn check(&self, problems: &mut Problems) {
        self.side.iter().chain(self.unit.iter()).for_each(|(name, _)| super::library::check_spelling(name, problems));
    }

    /// Gives a side its tracks, and its units theirs and their attributes. Call it after the rules have named their fields.
    pub fn declare(&self, side: &mut Side, kinds: &[Recruit], survey: &Survey, values: &Values) {
        let attributes = kinds.iter().flat_map(|kind| &kind.attributes).map(|(name, _)| name);
        let attributes =
            attributes.unique_by(|name| &name.value).filter(|name| self.unit.get(name).is_none()).collect_vec();
        let clash = |owner: &str, name: &Spanned<String>, state: &State, is_standard: bool| {
            if is_standard || state.clashes.contains(name) {
                let error = Diagnostic::error(format!("`{owner}.{name}` is already a name in the rules"));
                report(error.at(name.span).mend("choose another name"));
            }
        };
        for (name, track) in self.side.iter() {
            declare(&mut side.state, name, track, None, survey.lasts(name), values);
            clash("side", name, &side.state, SIDE_NAMES.iter().any(|(known, _)| *known == name.value));
        }
        for unit in &mut side.units {
            let given = &side.start.units.get(unit.place).unwrap_or(&kinds[unit.troops]).attributes;
            let start = |name: &str| given.iter().rfind(|(known, _)| known.value == name).map(|(_, start)| *start);
            for (name, track) in self.unit.iter() {
                declare(&mut unit.state, name, track, start(name), Lasts::Campaign, values);
            }
            for name in &attributes {
                let cell = unit.state.cell(Lasts::Campaign, start(name).unwrap_or(0), -LARGEST..=LARGEST);
                unit.state.name(name, Field::Number(cell));
            }
            let own = || self.unit.iter().map(|(name, _)| name).chain(attributes.iter().copied());
            for name in own() {
                clash(
                    "unit",
                    name,
                    &unit.state,
                    name.value == "fielded" || UNIT_NAMES.iter().any(|(known, _)| *known == name.value),
                );
            }
            for (name, _) in given.iter().filter(|(name, _)| !own().any(|known| known.value == name.value)) {
                report(Diagnostic::unknown("attribute", name, own()).at(name.span));
            }
        }
    }

    /// Each track that is a number and lasts from turn to turn, with its value; for units, the side's total.
    pub fn figures(&self, view: View) -> Vec<(super::Label, Int)> {
        let charted = |(_, track): &(_, &Either<Formula, Track>)| !matches!(track, Either::Table(track) if track.options.is_some() || track.lasts == Keeps::Turn);
        let value = |state: &State, name: &str| state.field(name).map_or(Int::ZERO, |field| field.value().number().top);
        let label = |name: &str, words| view.label(format!("track.{name}"), words, Scale::Count, Topic::Track);
        let of_side = self
            .side
            .iter()
            .filter(charted)
            .map(|(name, _)| (label(name, name.replace('_', " ")), value(&view.side.state, name)));
        let of_units = self.unit.iter().filter(charted).map(|(name, _)| {
            let total = view.total(|unit| value(&unit.state, name).only_if(unit.is_alive()));
            (label(&format!("unit.{name}"), format!("{}, all units together", name.replace('_', " "))), total)
        });
        of_side.chain(of_units).collect()
    }
}
