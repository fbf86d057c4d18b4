//! What a sound campaign looks like: for each worry of a designer, a measure and the range that it should lie in.

use itertools::Itertools;

use crate::analysis::{Estimate, Metric, Results};
use crate::campaign::SideSummary;

const ANY: f64 = f64::INFINITY;

/// A shorter campaign has no halfway worth the name.
const FEWEST_TURNS_FOR_SUSPENSE: u32 = 4;

/// Something that can be wrong with a campaign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Concern {
    /// Each player's share of the wins should be within 5 points of an equal share.
    Fairness,
    /// A solo player's share of the wins should be from 15% to 85%.
    Difficulty,
    /// No army should be wiped out in more than 10% of campaigns.
    Survival,
    /// An army should get 90% of what it needs of each store.
    Supply,
    /// The side behind at halfway should win 5% of campaigns.
    Suspense,
    /// Carry-over should add no more than 5 points to the worth of the first battle.
    Snowball,
    /// An army should end with 25% of its strength.
    Strength,
    /// No side should draw more than 25% of campaigns.
    Draws,
    /// What is really regained should be within 5 points of the printed share.
    Recovery,
}

/// Where a figure lies against the range of a [`Standard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Under its least.
    Below,
    /// Inside it.
    Within,
    /// Over its greatest.
    Above,
}

/// The range in which one measure is sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Standard {
    /// What is wrong when the measure lies outside.
    pub concern: Concern,
    /// The measure.
    pub metric: Metric,
    /// The least that will do, which may be minus infinity.
    pub low: f64,
    /// The greatest, which may be infinity.
    pub high: f64,
}

impl Standard {
    /// How far a figure lies outside the range, or if negative inside it.
    pub fn excess(&self, value: f64) -> f64 {
        (self.low - value).max(value - self.high)
    }

    /// Where a figure lies.
    pub fn standing(&self, value: f64) -> Standing {
        match value {
            _ if value < self.low => Standing::Below,
            _ if value > self.high => Standing::Above,
            _ => Standing::Within,
        }
    }

    /// Where an estimate surely lies. `None` when its interval crosses an end of the range.
    pub fn sure_standing(&self, estimate: Estimate) -> Option<Standing> {
        let is_known = !estimate.half_width().is_nan();
        [estimate.low, estimate.high]
            .map(|end| self.standing(end))
            .into_iter()
            .all_equal_value()
            .ok()
            .filter(|_| is_known)
    }

    /// Standards with one subject are one question, asked of each side. Each store is a subject of its own.
    pub(super) fn subject(&self) -> (Concern, &str) {
        (self.concern, if self.concern == Concern::Supply { &self.metric.name } else { "" })
    }
}

/// A standard, and the figure that the rules gave for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// What was asked.
    pub standard: Standard,
    /// What was found.
    pub estimate: Estimate,
}

impl Reading {
    /// How far the figure lies outside the standard, or if negative inside it.
    pub fn excess(&self) -> f64 {
        self.standard.excess(self.estimate.value)
    }

    /// Where the figure surely lies, if that is clear.
    pub fn standing(&self) -> Option<Standing> {
        self.standard.sure_standing(self.estimate)
    }

    /// Whether the figure surely lies outside the standard.
    pub fn is_breach(&self) -> bool {
        self.standing().is_some_and(|standing| standing != Standing::Within)
    }
}

/// Every standard that applies to these results, for every player.
pub(super) fn readings(results: &Results) -> Vec<Reading> {
    let players = results.scenario.players();
    let shares = players.iter().filter_map(|side| results.value(Some(&side.name), "win_share"));
    let even = shares.sum::<f64>() / players.len() as f64;
    // Leading on points means nothing to a solo player whose campaign is never decided on them.
    let is_solo_for_endings = players.len() == 1 && results.value(None, "ending.points") == Some(0.0);
    let range = |metric: &Metric| {
        let side = metric.side.as_deref();
        Some(match &*metric.name {
            "win_share" if players.len() == 1 => (Concern::Difficulty, 0.15, 0.85),
            "win_share" => (Concern::Fairness, even - 0.05, even + 0.05),
            "eliminated" => (Concern::Survival, -ANY, 0.1),
            "comeback_from_halfway"
                if results.scenario.turns() >= FEWEST_TURNS_FOR_SUSPENSE && !is_solo_for_endings =>
            {
                (Concern::Suspense, 0.05, ANY)
            }
            "snowball" => (Concern::Snowball, -ANY, 0.05),
            "final_strength" => (Concern::Strength, 0.25, ANY),
            "draw" if players.len() > 1 => (Concern::Draws, -ANY, 0.25),
            name if name.starts_with("need_met.") => (Concern::Supply, 0.9, ANY),
            name => {
                let result = name.strip_prefix("effective_recovery_")?;
                let printed = results.value(side, &format!("printed_recovery_{result}"))?;
                (Concern::Recovery, printed - 0.05, printed + 0.05)
            }
        })
    };
    let is_players = |metric: &Metric| {
        metric.side.as_ref().is_none_or(|name| players.iter().any(|side: &SideSummary| side.name == *name))
    };
    let figures = results.figures.iter().filter(|figure| is_players(&figure.metric));
    let readings = figures.filter_map(|figure| {
        let (concern, low, high) = range(&figure.metric)?;
        let standard = Standard { concern, metric: figure.metric.clone(), low, high };
        Some(Reading { standard, estimate: figure.estimate? })
    });
    readings.collect()
}

/// For each subject, the reading that is furthest from sound. Between two sides that is the favourite's.
pub(super) fn worst_of_each(readings: &[Reading]) -> Vec<Reading> {
    let badness = |reading: &Reading| {
        let is_ahead = reading.estimate.value > reading.standard.low.midpoint(reading.standard.high);
        (reading.is_breach(), reading.excess() + if is_ahead { 1e-9 } else { 0.0 })
    };
    let worse_first = |a: &&Reading, b: &&Reading| {
        let (a, b) = (badness(a), badness(b));
        b.0.cmp(&a.0).then(b.1.total_cmp(&a.1))
    };
    readings.iter().sorted_by(worse_first).unique_by(|reading| reading.standard.subject()).cloned().collect()
}
