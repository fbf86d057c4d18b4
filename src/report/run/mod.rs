//! How a campaign goes, in words, tables and charts.

pub mod charts;
pub mod exhibits;
pub mod organiser;
pub mod sentences;
pub mod tables;
pub mod tracks;
pub mod twins;
pub mod verdicts;
pub mod winners;

use itertools::Itertools;

use super::chart::Chart;
use super::table::Table;
use super::wording::{LUCK_ONLY, played};
use super::{Presentation, sheets};
use crate::analysis::{Metric, Results};
use crate::army::{MeasureId, Topic};

impl Presentation for Results {
    fn heading(&self) -> String {
        played(&self.scenario, self.runs, "", self.seed)
    }

    fn answer(&self) -> Vec<String> {
        let [fair, snowballs, decided_early, armies_last] = verdicts::told(self).map(|told| Some(told.paragraph()));
        let paragraphs = [
            vec![fair, sentences::endings(self)],
            vec![snowballs],
            vec![decided_early],
            [vec![armies_last], sentences::strays(self, None)].concat(),
        ];
        let of_rules = self.scenario.rules(None).into_iter().map(|(_, rule)| sentences::remarks(self, rule));
        (paragraphs.into_iter().chain(organiser::paragraphs(self).map(|answer| vec![Some(answer)])).chain(of_rules))
            .map(|sentences| sentences.iter().flatten().join(" "))
            .filter(|text| !text.is_empty())
            .collect()
    }

    fn tables(&self) -> Vec<(String, Table)> {
        use MeasureId::*;
        let is_shown = |metric: &Metric| match metric.id {
            Win | FinalHits | BattlesFought | BattlesWon | FirstBattleWorth | FinalGap => true,
            // Where nothing is regained, "0%" would hide that fresh troops may make the losses good.
            Regained => self
                .figures
                .iter()
                .any(|own| own.metric.id == Regained && own.estimate.is_some_and(|seen| seen.value > 0.0)),
            _ => metric.is_headline() || matches!(metric.topic, Topic::Rule(_) | Topic::Track),
        };
        tables::all(self, is_shown).into_iter().map(|table| (String::new(), table)).collect()
    }

    fn notes(&self) -> Vec<String> {
        vec![LUCK_ONLY.to_owned()]
    }

    fn charts(&self) -> Vec<(String, Chart)> {
        let charts = [
            ("attrition", charts::attrition(self)),
            ("final-hits", charts::final_hits(self)),
            ("battles-won", charts::battles_won(self)),
            ("edge", twins::edge(self)),
            ("to-play-for", twins::to_play_for(self)),
            ("comebacks", charts::comebacks(self)),
            ("endings", charts::endings(self)),
            ("in-reach", organiser::in_reach(self)),
        ];
        let drawn = charts
            .into_iter()
            .chain(exhibits::charts(self, |_| true))
            .filter_map(|(name, chart)| Some((name.to_owned(), chart?)));
        drawn.chain(tracks::charts(self)).collect()
    }

    fn sheets(&self) -> Vec<(&'static str, String)> {
        sheets::of_results(&[self])
    }
}
