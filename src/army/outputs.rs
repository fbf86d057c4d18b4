//! What a campaign's program gives for each run, and what those numbers mean.

use super::{BySide, Description, MeasureId};
use crate::program::{ByPoint, ColumnId};

/// A side, by its place in the file, from 0. In a measure, the named teams follow the sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SideId(pub usize);

/// What a figure is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// How often something happens. Its top and bottom are 1 or 0 in each run, and its top is never the greater.
    Chance,
    /// Any other figure that is shown as a percentage.
    Share,
    /// Hits, or men where the scenario counts men.
    Strength,
    /// A plain number: of battles, turns, officers and the like.
    Count,
}

/// Where a figure belongs in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Who wins, and with what left.
    Outcome,
    /// Snowballing, lead changes and closeness.
    Balance,
    /// The share of campaigns that come to one named ending.
    Ending,
    /// What is regained of the losses in battle, in all and by result, and the printed shares to set beside it.
    Regains,
    /// Strength lost to one cause.
    Losses,
    /// Strength gained from one source.
    Gains,
    /// One unit's chance to survive.
    Fate,
    /// The strength of one arm.
    Arm,
    /// One of the designer's tracks.
    Track,
    /// One of the designer's `[measures]`.
    Own,
    /// How often a house rule, a row of a table or an option of a choice comes into play at all.
    Use,
    /// The figures of one section of rules, such as `supply`.
    Rule(&'static str),
}

/// What a figure is called and what it means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub id: MeasureId,
    /// `None` for a figure of the whole campaign.
    pub side: Option<SideId>,
    /// A few words for a table or an axis: "share of campaigns won". They do not name the side.
    pub words: String,
    pub scale: Scale,
}

/// A figure of whole campaigns: the total of `top` over all runs, divided by `divisor` times the total of `bottom`.
#[derive(Clone, Debug)]
pub struct Measure {
    pub label: Label,
    pub top: ColumnId,
    /// `None` counts 1 for each run, which makes the figure a mean.
    pub bottom: Option<ColumnId>,
    pub divisor: ByPoint<i64>,
    /// Whether the whole distribution of `top` is worth keeping.
    pub spread: bool,
}

/// A figure at the start and at the end of every turn.
#[derive(Clone, Debug)]
pub struct Curve {
    pub label: Label,
    /// The start, then each turn.
    pub columns: Vec<ColumnId>,
    /// Whether percentiles are worth keeping, as well as the mean.
    pub spread: bool,
}

/// Who leads on points as the campaign goes on. Teams are numbered from 1, and 0 is nobody.
#[derive(Clone, Debug)]
pub struct Race {
    /// After each turn: the one side with most points.
    pub leaders: Vec<ColumnId>,
    /// After each turn: 1 if there is such a side.
    pub led: Vec<ColumnId>,
    /// The side that wins the campaign outright.
    pub winner: ColumnId,
}

/// The battles of a campaign, turn by turn.
#[derive(Clone, Debug)]
pub struct BattleRecord {
    /// For each turn, the number of the side's [`BattleResult`](super::BattleResult), or `NONE` with no battle.
    pub results: BySide<Vec<ColumnId>>,
    /// For each turn, the battles that have been played by its end, counting each once for either side.
    pub fought: Vec<ColumnId>,
    /// One side of each team, whose share of the win is the team's.
    pub captains: Vec<SideId>,
    /// Whether the schedule hides feedback, and gives way to random pairings when the luck is switched.
    pub hides_feedback: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Outputs {
    pub measures: Vec<Measure>,
    pub curves: Vec<Curve>,
    pub race: Option<Race>,
    pub record: Option<BattleRecord>,
}

impl Outputs {
    /// What they mean at one point of their program.
    pub fn at(&self, point: usize) -> Outputs {
        let mut outputs = self.clone();
        outputs.measures.iter_mut().for_each(|measure| measure.divisor = ByPoint::Same(measure.divisor.at(point)));
        outputs
    }

    pub fn measure(&self, side: Option<SideId>, id: &MeasureId) -> Option<&Measure> {
        self.measures.iter().find(|measure| measure.label.side == side && measure.label.id == *id)
    }
}

impl Label {
    /// For a figure of the whole campaign. [`View::label`](super::View::label) makes one for a side.
    pub fn new(id: MeasureId) -> Label {
        let Description { words, scale, .. } = id.describe();
        Label { id, side: None, words, scale }
    }

    #[must_use]
    pub fn worded(self, words: impl Into<String>) -> Label {
        Label { words: words.into(), ..self }
    }

    #[must_use]
    pub fn counted_in(self, scale: Scale) -> Label {
        Label { scale, ..self }
    }
}
