//! Which of a report's answers hold whatever the assumptions, and what each rule does to them.

use itertools::Itertools;

use super::Report;
use super::hinges::hinges;
use crate::analysis::{Balance, Concern, Estimate, Metric, Origin, Reading, Standing, World};

/// One answer of the report, tested in every plausible world.
#[derive(Clone, Debug, PartialEq)]
pub struct Conclusion {
    /// The figure as written, and its standard.
    pub reading: Reading,
    /// Where that figure surely lies.
    pub standing: Standing,
    /// The worlds in which it surely lies there too.
    pub holds: usize,
    /// Those in which a fault is within its limit, but surely still there.
    pub shrinks: usize,
    /// Those in which a fault is gone or turned round, or what was sound is surely at fault.
    pub fails: usize,
    /// The rest.
    pub unclear: usize,
    /// The assumption that moves it furthest across the worlds, if any surely does.
    pub hinge: Option<String>,
    /// The others that surely move it.
    pub lesser_hinges: Vec<String>,
}

impl Conclusion {
    /// A number of worlds as a share of them all.
    pub fn share(&self, worlds: usize) -> f64 {
        worlds as f64 / (self.holds + self.shrinks + self.fails + self.unclear) as f64
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Holds,
    Shrinks,
    Fails,
}

impl Report {
    /// The place of a measure among those that were followed as the settings varied.
    pub(super) fn followed(&self, metric: &Metric) -> Option<usize> {
        self.sensitivity.metrics.iter().position(|followed| followed.key() == metric.key())
    }

    /// Each sure answer with the worlds in which it holds. There is none for a scenario that lists no assumptions.
    pub fn conclusions(&self) -> Vec<Conclusion> {
        let (study, written) = (&self.sensitivity, self.results.balance());
        let conclude = |reading: &Reading| {
            let standing = reading.standing()?;
            let fates = study.worlds.iter().map(|world| self.fate(&written, reading, &world.balance)).collect_vec();
            let count = |fate: Option<Fate>| fates.iter().filter(|&&own| own == fate).count();
            // The sides' shares may cross as an assumption goes through its range, and still it moves them.
            let figure = |world: &World| world.balance.lean(&written, reading);
            let mut hinges = hinges(study, figure, self.margin).into_iter();
            Some(Conclusion {
                reading: reading.clone(),
                standing,
                holds: count(Some(Fate::Holds)),
                shrinks: count(Some(Fate::Shrinks)),
                fails: count(Some(Fate::Fails)),
                unclear: count(None),
                hinge: hinges.next(),
                lesser_hinges: hinges.collect(),
            })
        };
        let told = written.readings.iter().filter(|reading| reading.is_worth_following() && !study.worlds.is_empty());
        told.filter_map(conclude).collect()
    }

    /// What becomes of an answer in another world, if that is clear.
    fn fate(&self, written: &Balance, answer: &Reading, world: &Balance) -> Option<Fate> {
        let is_sound_there = world.reading_like(&answer.standard)?.standing()? == Standing::Within;
        if !answer.is_breach() {
            return Some(if is_sound_there { Fate::Holds } else { Fate::Fails });
        }
        let lean = world.lean(written, answer)?;
        match is_sound_there {
            _ if lean.value < self.margin => Some(Fate::Fails),
            _ if lean.low <= 0.0 => None,
            true => Some(Fate::Shrinks),
            false => Some(Fate::Holds),
        }
    }

    /// A measure with each rule switched off in turn, by the rule's key. It is empty for a measure that was not
    /// followed.
    pub fn without_each_rule(&self, metric: &Metric) -> Vec<(&str, Estimate)> {
        let Some(measure) = self.followed(metric) else { return Vec::new() };
        self.switched_off().filter_map(|(rule, world)| Some((rule, world.estimates[measure]?))).collect()
    }

    /// The key of each rule that was switched off, with what came of it.
    pub(in crate::analysis) fn switched_off(&self) -> impl Iterator<Item = (&str, &World)> {
        let switches = self.sensitivity.swings.iter().filter(|swing| swing.factor.origin == Origin::Switch);
        switches.filter_map(|swing| {
            Some((swing.factor.name(), swing.worlds.iter().find(|world| world.settings[0].1 == "false")?))
        })
    }

    /// The rule whose switching off removes at least half of the snowball and leaves a contest, with the snowball that
    /// is then left. Of several, it is the one that leaves least.
    pub fn snowball_driver(&self) -> Option<(&str, Estimate)> {
        let snowball = self.worst_for(Concern::Snowball)?;
        let (measure, written) = (self.followed(&snowball.standard.metric)?, snowball.estimate);
        let contests = self.switched_off().filter(|(_, world)| world.balance.is_contest());
        let left = contests.filter_map(|(rule, world)| Some((rule, world.estimates[measure]?)));
        let halved = left.filter(|(_, left)| left.value <= written.value / 2.0 && left.high < written.low);
        halved.min_by(|a, b| a.1.value.total_cmp(&b.1.value))
    }
}
