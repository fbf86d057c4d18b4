//! Which of a report's answers hold whatever the assumptions, and what each rule does to them.

use itertools::Itertools;

use super::Report;
use super::standards::{Concern, Reading, Standing};
use crate::analysis::{Estimate, Metric, Origin, Swing};

/// One answer of the report, tested in every plausible world.
#[derive(Clone, Debug, PartialEq)]
pub struct Conclusion {
    /// The figure as written, and its standard.
    pub reading: Reading,
    /// Where that figure lies.
    pub standing: Standing,
    /// The worlds in which it surely lies there too.
    pub holds: usize,
    /// Those in which it surely does not.
    pub fails: usize,
    /// The rest.
    pub unclear: usize,
    /// The assumption that moves it furthest.
    pub hinge: Option<String>,
}

impl Conclusion {
    /// A number of worlds as a share of them all.
    pub fn share(&self, worlds: usize) -> f64 {
        worlds as f64 / (self.holds + self.fails + self.unclear) as f64
    }
}

impl Report {
    /// The place of a measure among those that were followed as the settings varied.
    pub(super) fn followed(&self, metric: &Metric) -> Option<usize> {
        self.sensitivity.metrics.iter().position(|followed| followed.key() == metric.key())
    }

    /// Each answer with the worlds in which it holds. There is none for a scenario that lists no assumptions.
    pub fn conclusions(&self) -> Vec<Conclusion> {
        let study = &self.sensitivity;
        let conclude = |reading: Reading| {
            let (standard, measure) = (&reading.standard, self.followed(&reading.standard.metric)?);
            let standing = standard.standing(reading.estimate.value);
            let standings = study.worlds.iter().filter_map(|world| standard.sure_standing(world.estimates[measure]?));
            let standings = standings.collect_vec();
            let holds = standings.iter().filter(|&&other| other == standing).count();
            let mut ranked = study.ranked(measure).into_iter().map(|(swing, _)| &swing.factor);
            Some(Conclusion {
                standing,
                holds,
                fails: standings.len() - holds,
                unclear: study.worlds.len() - standings.len(),
                hinge: ranked.find(|factor| factor.origin == Origin::Assumption).map(|factor| factor.key.clone()),
                reading,
            })
        };
        self.worst().into_iter().filter(|_| !study.worlds.is_empty()).filter_map(conclude).collect()
    }

    /// A measure with each rule switched off in turn, by the rule's key. It is empty for a measure that was not
    /// followed.
    pub fn without_each_rule(&self, metric: &Metric) -> Vec<(&str, Estimate)> {
        let Some(measure) = self.followed(metric) else { return Vec::new() };
        let off = self.switched_off();
        off.filter_map(|(swing, estimates)| Some((swing.factor.name(), estimates[measure]?))).collect()
    }

    /// Each rule that was switched off, with the followed measures.
    pub(super) fn switched_off(&self) -> impl Iterator<Item = (&Swing, &Vec<Option<Estimate>>)> {
        let switches = self.sensitivity.swings.iter().filter(|swing| swing.factor.origin == Origin::Switch);
        switches.filter_map(|swing| {
            Some((swing, &swing.worlds.iter().find(|world| world.settings[0].1 == "false")?.estimates))
        })
    }

    /// The rule without which the snowball is surely smaller, and smallest, with the snowball that is then left.
    pub fn snowball_driver(&self) -> Option<(&str, Estimate)> {
        let snowball = self.worst_for(Concern::Snowball)?;
        let without = self.without_each_rule(&snowball.standard.metric).into_iter();
        without.filter(|(_, left)| left.high < snowball.estimate.low).min_by(|a, b| a.1.value.total_cmp(&b.1.value))
    }
}
