//! How a campaign goes, in words, tables and charts.

pub mod charts;
pub mod route;
pub mod sentences;
pub mod tables;
pub mod tracks;

use itertools::Itertools;

use super::chart::Chart;
use super::table::Table;
use super::wording::{LUCK_ONLY, played};
use super::{Presentation, sheets};
use crate::analysis::{Metric, Results};
use crate::army::Topic;

impl Presentation for Results {
    fn heading(&self) -> String {
        played(&self.scenario, self.runs, "", self.seed)
    }

    fn answer(&self) -> Vec<String> {
        use sentences::*;
        let paragraphs = [
            vec![Some(winners(self)), endings(self)],
            vec![route::battles_and_rest(self), route::losses_by_cause(self)],
            hunger(self),
            vec![wear(self), recovery(self)],
            vec![snowball(self), no_return(self)],
        ];
        paragraphs
            .map(|sentences| sentences.iter().flatten().join(" "))
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect()
    }

    fn tables(&self) -> Vec<(String, Table)> {
        const ALSO: [&str; 8] = [
            "win",
            "final_hits",
            "battles_fought",
            "battles_won",
            "win_after_first_win",
            "win_after_first_loss",
            "final_gap",
            "baseline_point_of_no_return",
        ];
        // With no [recovery], "0% regained" would hide what other rules give back.
        let recovers = self.scenario.switches().iter().any(|key| key.rsplit('.').next() == Some("recovery"));
        let is_shown = |metric: &Metric| {
            (metric.is_headline() && (recovers || metric.topic != Topic::Recovery))
                || ALSO.contains(&&*metric.name)
                || matches!(metric.topic, Topic::Rule(_) | Topic::Track)
        };
        vec![(String::new(), tables::by_side(self, is_shown)), (String::new(), tables::of_campaign(self, is_shown))]
    }

    fn notes(&self) -> Vec<String> {
        vec![LUCK_ONLY.to_owned()]
    }

    fn charts(&self) -> Vec<(String, Chart)> {
        let charts = [
            ("attrition", charts::attrition(self)),
            ("front", route::front(self)),
            ("final-hits", charts::final_hits(self)),
            ("battles-won", charts::battles_won(self)),
            ("comebacks", charts::comebacks(self)),
            ("recovery", charts::recovery(self)),
            ("endings", charts::endings(self)),
        ];
        let drawn = charts.into_iter().filter_map(|(name, chart)| Some((name.to_owned(), chart?)));
        drawn.chain(tracks::charts(self)).collect()
    }

    fn sheets(&self) -> Vec<(&'static str, String)> {
        sheets::of_results(&[self])
    }
}
