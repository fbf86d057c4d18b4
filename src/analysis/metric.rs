//! What is measured, and how a designer names it.

use std::sync::Arc;

use itertools::Itertools;

use super::interval::Estimate;
use crate::army::{Label, LeagueMeasure, MeasureId, Scale, Topic};
use crate::campaign::{PlayerPool, SideSummary};
use crate::source::{Diagnostic, Error};

/// Stands where a side's name would, for a measure of the whole campaign.
pub const NO_SIDE: &str = "all";

/// One measure of one side, or of the whole campaign.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Metric {
    /// The side's name, or `None` for a measure of the whole campaign.
    pub side: Option<String>,
    /// Which measure it is.
    pub id: MeasureId,
    /// Its name in CSV files and targets: `win_share`.
    pub name: String,
    /// A few words for a table or an axis, which do not name the side.
    pub words: String,
    /// What it is counted in.
    pub scale: Scale,
    /// Where it belongs in a report.
    pub topic: Topic,
    /// For the mean of several alike players, who they are. `side` is then the key that has their `players`.
    pub pool: Option<Arc<PlayerPool>>,
    /// Whether words and charts leave it out unless it is asked for, as a pool's or a team's measure speaks for it.
    pub is_detail: bool,
}

impl Metric {
    pub(super) fn of(label: &Label, sides: &[SideSummary], turn_noun: &str) -> Metric {
        let (Label { id, side, words, scale }, usual) = (label.clone(), label.id.describe());
        let words = if usual.topic == Topic::Balance { words.replace("{turn}", turn_noun) } else { words };
        Metric {
            side: side.map(|side| sides[side.0].name.clone()),
            id,
            name: usual.name,
            words,
            scale,
            topic: usual.topic,
            pool: None,
            is_detail: false,
        }
    }

    /// Whether it says who wins, which allies do together.
    pub fn is_of_winning(&self) -> bool {
        matches!(self.id, MeasureId::Win | MeasureId::Draw | MeasureId::WinShare)
    }

    /// Whether it is of the side with this name, alone or in a pool.
    pub fn covers(&self, side: &str) -> bool {
        self.pool.as_ref().map_or(self.side.as_deref() == Some(side), |pool| pool.has(side))
    }

    /// As it is told of two sets of rules, either of which may pool fewer players.
    pub(super) fn beside(&self, other: &Metric) -> Metric {
        let is_detail =
            if self.pool.is_some() { self.is_detail || other.is_detail } else { self.is_detail && other.is_detail };
        let pool = other.pool.clone().filter(|pool| pool.has_others).or(self.pool.clone());
        Metric { is_detail, pool, ..self.clone() }
    }

    /// `blue.win_share`, or just the name for a measure of the whole campaign.
    pub fn full_name(&self) -> String {
        self.side.iter().chain([&self.name]).join(".")
    }

    /// Whether it is this measure of this side.
    pub fn is(&self, side: Option<&str>, name: &str) -> bool {
        self.name == name && self.side.as_deref() == side
    }

    /// Whether it is shown as a percentage.
    pub fn is_share(&self) -> bool {
        matches!(self.scale, Scale::Chance | Scale::Share)
    }

    /// Whether it only repeats what the rules say, and so changes even when play does not.
    pub fn is_printed(&self) -> bool {
        self.id.is_printed()
    }

    /// Whether it is among the few measures that sum a campaign up.
    pub fn is_headline(&self) -> bool {
        self.id.headline().is_some()
    }

    /// Whether it is one of the designer's `[endings]`, rather than an ending that every campaign has.
    pub fn is_named_ending(&self) -> bool {
        matches!(self.id, MeasureId::NamedEnding(_))
    }

    /// Whether `--precision` holds it to a width.
    pub(super) fn sets_precision(&self) -> bool {
        self.is_share() && matches!(self.topic, Topic::Outcome | Topic::Ending | Topic::Own)
    }

    /// The least and the greatest that it can be.
    pub(super) fn bounds(&self) -> (f64, f64) {
        use MeasureId::*;
        match self.id {
            Snowball | SnowballIn(_) | FirstBattleWorth | FirstBattleEdge => (-1.0, 1.0),
            League(LeagueMeasure::ByeWorth | LeagueMeasure::ChallengeWorth | LeagueMeasure::SeedWorth) => (-1.0, 1.0),
            FinalStrength => (0.0, f64::INFINITY),
            _ if self.is_share() => (0.0, 1.0),
            _ if self.scale == Scale::Strength => (0.0, f64::INFINITY),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    /// What tells it from every other measure, whatever their names.
    pub(super) fn key(&self) -> (Option<&str>, &MeasureId) {
        (self.side.as_deref(), &self.id)
    }
}

/// A measure and what it came to.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// What was measured.
    pub metric: Metric,
    /// `None` when no run had anything to measure, as for the share regained where nothing is lost.
    pub estimate: Option<Estimate>,
}

/// The measures that a name means: `blue.win_share` is one, and `win_share` is that of every side, pool
/// or team that words speak of.
pub(super) fn select<'a>(metrics: &'a [Metric], typed: &str) -> Result<Vec<&'a Metric>, Error> {
    let mut found = select_in_detail(metrics, typed)?;
    if found.iter().any(|metric| !metric.is_detail) {
        found.retain(|metric| !metric.is_detail);
    }
    Ok(found)
}

/// Measures that were asked for, and after them, as details, those of each player that they speak for.
pub(super) fn with_details(asked: impl IntoIterator<Item = Metric>, known: &[Metric]) -> Vec<Metric> {
    let asked = asked.into_iter().map(|metric| Metric { is_detail: false, ..metric }).collect_vec();
    let is_wanted =
        |metric: &&Metric| metric.is_detail && metric.pool.is_none() && asked.iter().any(|own| own.id == metric.id);
    asked.iter().chain(known.iter().filter(is_wanted)).unique_by(|metric| metric.full_name()).cloned().collect()
}

/// [`select`], with each player's own measure too.
pub(super) fn select_in_detail<'a>(metrics: &'a [Metric], typed: &str) -> Result<Vec<&'a Metric>, Error> {
    let typed = typed.trim();
    let bare = typed.strip_prefix(NO_SIDE).and_then(|rest| rest.strip_prefix('.'));
    let is_exact = |metric: &&Metric| metric.full_name() == typed || bare.is_some_and(|name| metric.is(None, name));
    let found = match metrics.iter().filter(is_exact).at_most_one() {
        Ok(Some(only)) => vec![only],
        Ok(None) => metrics.iter().filter(|metric| metric.name == typed).collect(),
        Err(_) => {
            let error = Diagnostic::error(format!("`{typed}` could mean two measures"));
            return Err(error.mend("give the side or your own measure another name").into());
        }
    };
    if found.is_empty() {
        let known = metrics.iter().map(Metric::full_name).chain(metrics.iter().map(|metric| metric.name.clone()));
        return Err(Diagnostic::unknown("measure", typed, known.unique()).into());
    }
    Ok(found)
}

/// The one measure that a name means. In solo play a side left unsaid is the player's.
pub(super) fn select_one<'a>(metrics: &'a [Metric], typed: &str, sides: &[SideSummary]) -> Result<&'a Metric, Error> {
    let found = select(metrics, typed)?;
    let is_played =
        |metric: &&Metric| sides.iter().any(|side| side.is_player && Some(&side.name) == metric.side.as_ref());
    found.iter().copied().exactly_one().ok().or(found.iter().copied().filter(is_played).exactly_one().ok()).ok_or_else(
        || {
            let error = Diagnostic::error(format!("each side has its own `{typed}`"));
            error.mend(format!("say whose, as in `{}`", found[0].full_name())).into()
        },
    )
}
