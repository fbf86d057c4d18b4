//! The results of many campaigns, as a rule may read them.

use super::{Concern, Judgement};
use crate::army::MeasureId;

/// One of a scenario's sides, or one of its teams.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SideSummary {
    /// Its key in the file.
    pub name: String,
    /// What prose calls it.
    pub title: String,
    /// The name of the policy that plays it.
    pub policy: Option<String>,
    /// False for an enemy that is raised afresh each turn, as in solo play, unless every side is.
    pub is_player: bool,
    /// The key of the side that it is one of the `players` of, if it has no changes of its own.
    pub group: Option<String>,
    /// The name of its team.
    pub team: Option<String>,
}

/// What a measure came to.
#[derive(Clone, Copy)]
pub struct Measured {
    pub value: f64,
    /// Whether it was the same in every campaign.
    pub is_exact: bool,
}

/// The figure that is furthest from sound, of all those that were judged for one concern.
pub struct Worst {
    pub side: SideSummary,
    pub is_surely_sound: bool,
    /// What is said of it, if it is surely at fault.
    pub remark: Option<String>,
}

pub trait Outcome {
    fn sides(&self) -> Vec<SideSummary>;

    /// A measure of one side, or with `None` of the whole campaign.
    fn measured(&self, side: Option<&SideSummary>, id: &MeasureId) -> Option<Measured>;

    /// Every measure that a side has.
    fn measures(&self, side: &SideSummary) -> Vec<&MeasureId>;

    /// The mean at the start and at the end, of a measure that is taken every turn.
    fn ends(&self, side: Option<&SideSummary>, id: &MeasureId) -> Option<(f64, f64)>;

    /// It must not be asked while a figure is being judged.
    fn worst(&self, concern: Concern) -> Option<Worst>;

    /// Whether the setting of a rule that a side plays by, or anything that it rests on, is listed as an assumption.
    fn is_assumed(&self, side: &SideSummary, rule: &str, setting: &str) -> bool;

    /// What the scenario calls a turn.
    fn turn_noun(&self) -> &str;

    /// What it counts strength in.
    fn strength_noun(&self) -> &str;

    /// The named places of its campaign, each with its square.
    fn towns(&self) -> &[(String, i64)];

    /// The sides that somebody plays.
    fn players(&self) -> Vec<SideSummary> {
        self.sides().into_iter().filter(|side| side.is_player).collect()
    }

    fn value(&self, side: &SideSummary, id: &MeasureId) -> Option<f64> {
        Some(self.measured(Some(side), id)?.value)
    }
}

/// One figure of one player, which a rule may judge.
#[derive(Clone, Copy)]
pub struct SideFigure<'a> {
    /// The key of the rule that is asked.
    pub rule: &'static str,
    pub results: &'a dyn Outcome,
    pub side: &'a SideSummary,
    pub id: &'a MeasureId,
    /// What a table calls it.
    pub words: &'a str,
    pub value: f64,
}

impl SideFigure<'_> {
    /// Judges a share to be sound from `low` to `high`. The sentences say what it means when it is, and when it is not.
    pub fn within(self, [low, high]: [f64; 2], if_sound: impl Into<String>, if_not: impl Into<String>) -> Judgement {
        let (if_not, [least, most]) = (if_not.into(), [low, high].map(crate::prose::percent));
        let (sound, ideal, explanation) = match (low > 0.0, high < 1.0) {
            (true, true) => ([low, high], low.midpoint(high), format!("It should be from {least} to {most}.")),
            (true, false) => ([low, f64::INFINITY], 1.0, format!("It should be {least} or more.")),
            (false, _) => ([f64::NEG_INFINITY, high], 0.0, format!("It should be {most} or less.")),
        };
        Judgement {
            rule: self.rule,
            concern: Concern::Rule(self.rule),
            sound,
            ideal,
            is_printed: false,
            gravity: 40.0,
            if_sound: if_sound.into(),
            remark: Some(format!("{if_not}: {} {}.", crate::prose::percent(self.value), self.words)),
            headline: if_not.clone(),
            if_not,
            caption: self.words.into(),
            explanation,
            in_short: format!("`{}` goes past its limits", self.rule),
            as_found: None,
        }
    }
}
