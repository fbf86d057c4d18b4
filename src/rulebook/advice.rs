//! What a rule tells a report: what can be wrong, what may mend it, and what to draw.

use crate::army::MeasureId;

/// Something that can be wrong with a campaign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Concern {
    /// The best placed player should take no more than 1.25 times the wins of the worst placed: an evenness of 80%.
    Fairness,
    /// Players against an enemy that is raised afresh should together take from 15% to 85% of the wins.
    Difficulty,
    /// An army should get 90% of what it needs of each store.
    Supply,
    /// At halfway, 30% of the result should still be to play for.
    Suspense,
    /// Winning the first battle should be worth no more than 10 points in the later ones.
    Snowball,
    /// Winning the first battle should never be worse for a player than losing it.
    LosingPays,
    /// An army should end under a quarter of its strength in no more than a third of campaigns.
    Strength,
    /// No side should draw more than 25% of campaigns.
    Draws,
    /// What is really regained should be within 5 points of the printed share.
    Recovery,
    /// A figure should lie within the limits that the rule with this key sets for it.
    Rule(&'static str),
}

impl Concern {
    /// Whether it comes of how hard battles wear the armies down, so that any rule which does that bears on it.
    pub fn is_about_wear(self) -> bool {
        matches!(self, Concern::Snowball | Concern::Suspense | Concern::LosingPays | Concern::Strength)
    }
}

/// The limits that a rule sets for a figure, and the words for how it came out. Sentences have no full stop unless
/// they say so. [`SideFigure::within`](super::SideFigure::within) makes one.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The key of the rule.
    pub rule: &'static str,
    pub concern: Concern,
    /// The least and the greatest that will do.
    pub sound: [f64; 2],
    /// The figure of a campaign that has nothing at all of this fault.
    pub ideal: f64,
    /// Whether the limits follow from what the rule prints. Then only its own levers mend it, as another setting could
    /// move the limits along with the figure.
    pub is_printed: bool,
    /// Findings are told in falling order of this, plus 1 for each point by which they miss. Unfairness has 60.
    pub gravity: f64,
    /// `There is enough food`.
    pub if_sound: String,
    /// `Blue runs short of food`.
    pub if_not: String,
    /// The heading of its finding.
    pub headline: String,
    /// What follows the figure in its finding: `of the need for food is met`.
    pub caption: String,
    /// The rest of its finding, in whole sentences.
    pub explanation: String,
    /// The fault for any side, within a sentence: `stores run short`.
    pub in_short: String,
    /// The figure within a sentence, if its name would not do: `91% of the need is met`.
    pub as_found: Option<String>,
    /// A whole sentence for `run` to say when this is the worst figure of its kind, and is at fault.
    pub remark: Option<String>,
}

/// A setting, and values that lead away from the written one in one direction, the nearest first.
#[derive(Clone, Debug)]
pub struct Lever {
    pub key: String,
    /// None stands for a number that is to be moved both ways.
    pub values: Vec<String>,
}

impl Lever {
    /// A whole number or a percentage, or the `[values]` behind one.
    pub fn number(key: impl Into<String>) -> Lever {
        Lever { key: key.into(), values: Vec::new() }
    }

    pub fn to(key: impl Into<String>, values: impl IntoIterator<Item = impl Into<String>>) -> Lever {
        Lever { key: key.into(), values: values.into_iter().map(Into::into).collect() }
    }
}

/// A chart that a rule asks for.
pub struct Exhibit {
    /// The name of its file.
    pub name: &'static str,
    /// What it tells, as a sentence with no full stop.
    pub title: String,
    /// What is drawn.
    pub shows: String,
    pub axis: &'static str,
    pub shown: Shown,
}

pub enum Shown {
    /// Rows of two shares: what was to be expected, and what was found.
    Shares { series: [&'static str; 2], rows: Vec<SharesRow> },
    /// A measure of the whole campaign turn by turn, with names along its axis.
    Course { measure: MeasureId, series: &'static str, marks: Vec<(f64, String)> },
}

pub struct SharesRow {
    pub label: String,
    pub shares: [f64; 2],
}
