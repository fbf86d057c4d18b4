//! The fitted battle beside the played games, in words, tables and charts.

mod sentences;

use itertools::Itertools;

use super::chart::{
    Arrangement, Axis, AxisUnit, BarRow, Bars, Chart, Colour, LegendEntry, Plot, QuantileRow, Quantiles,
};
use super::table::{Table, TableCell};
use super::wording::{SideLabels, played};
use super::{Presentation, sheets};
use crate::analysis::{Cost, Fit, Frequency, Happening, NO_SIDE};
use crate::army::BattleResult;
use crate::prose::{count, listed, percent, thousands};

const RESULTS: [&str; 3] = ["Winner", "Draw", "Loser"];

impl Fit {
    fn cast(&self) -> SideLabels {
        SideLabels::of(&self.before.scenario)
    }

    fn describe(&self, happening: &Happening) -> String {
        let more = |ratio: f64| ((ratio - 1.0) * 100.0).round();
        match *happening {
            Happening::SideWins(ref side) => format!("{} wins", self.cast().title(Some(side))),
            Happening::Draw => "Drawn".to_owned(),
            Happening::StrongerWins { above, up_to } => match (more(above), more(up_to)) {
                (0.0, most) => format!("Up to {most}% stronger wins"),
                (least, f64::INFINITY) => format!("Over {least}% stronger wins"),
                (least, most) => format!("{least}–{most}% stronger wins"),
            },
        }
    }

    fn table_of_losses(&self) -> Table {
        let mut table = Table::new(["Share of the army lost", "Armies", "Mean", "True mean", "Played", "Fitted"]);
        let quartiles = |all: [f64; 5]| all[1..4].iter().map(|share| format!("{:.1}", share * 100.0)).join(" / ") + "%";
        for (name, cost) in RESULTS.into_iter().zip(&self.costs) {
            table.push([
                name.into(),
                thousands(cost.armies).into(),
                TableCell::Share(cost.mean.value),
                sentences::range(cost.mean).into(),
                cost.played.map_or("–".to_owned(), quartiles).into(),
                quartiles(cost.fitted).into(),
            ]);
        }
        table
    }

    fn table_of_odds(&self) -> Table {
        let mut table = Table::new(["Result", "Games", "Played", "True rate", "Fitted"]);
        for seen in &self.frequencies {
            let figures = [percent(seen.played.value), sentences::range(seen.played), percent(seen.fitted)];
            let names = [self.describe(&seen.happening), thousands(seen.games)];
            table.push(names.into_iter().chain(figures).map(TableCell::from));
        }
        table
    }

    fn chart_of_losses(&self) -> Chart {
        let row = |(name, cost): (&str, &Cost)| QuantileRow {
            label: format!("{name} ({})", thousands(cost.armies)),
            percentiles: vec![cost.played.unwrap_or([f64::NAN; 5]), cost.fitted],
        };
        let plot = Quantiles {
            axis: Axis::new("Share of the army lost in one battle", AxisUnit::Percent).including(0.0),
            series: series(),
            rows: RESULTS.into_iter().zip(&self.costs).map(row).collect(),
        };
        let [winner, _, loser] = self.costs.each_ref().map(|cost| percent(cost.mean.value));
        let title = format!("On average the winner loses {winner}, and the loser {loser}");
        let subtitle = "Losses as played and as fitted. In brackets, how many armies had that result.";
        Chart::new(title, subtitle, Plot::Quantiles(plot))
    }

    fn chart_of_odds(&self) -> Chart {
        let row = |seen: &Frequency| BarRow {
            label: format!("{} ({})", self.describe(&seen.happening), thousands(seen.games)),
            values: vec![seen.played.value, seen.fitted],
            colour: None,
        };
        let plot = Bars {
            axis: Axis::new("Share of games", AxisUnit::Percent),
            arrangement: Arrangement::Grouped,
            series: series(),
            rows: self.frequencies.iter().map(row).collect(),
        };
        let wins = self.fifth_stronger;
        let title = format!("An army a fifth stronger wins {} of decided battles", sentences::range(wins));
        let subtitle = "Results as played and as fitted. In brackets, how many games.";
        Chart::new(title, subtitle, Plot::Bars(plot))
    }

    fn sheet_of_odds(&self) -> Table {
        let columns = ["event", "side", "ratio_above", "ratio_up_to", "games", "played", "low", "high", "fitted"];
        let mut table = Table::new(columns);
        for seen in &self.frequencies {
            let (event, side, ratios) = event(&seen.happening);
            let what = [event.into(), side.unwrap_or(NO_SIDE).into()].into_iter().chain(ratios.map(TableCell::Number));
            let played = [TableCell::Whole(seen.games as i64)].into_iter().chain(sheets::interval(Some(seen.played)));
            table.push(what.chain(played).chain([TableCell::Number(seen.fitted)]));
        }
        table
    }

    fn sheet_of_losses(&self) -> Table {
        let columns = ["result", "armies", "mean", "low", "high", "source", "p05", "p25", "p50", "p75", "p95"];
        let mut table = Table::new(columns);
        for (result, cost) in BattleResult::ALL.iter().zip(&self.costs) {
            for (source, percentiles) in [("played", cost.played), ("fitted", Some(cost.fitted))] {
                let what = [result.name().into(), TableCell::Whole(cost.armies as i64)];
                let spread =
                    [source.into()].into_iter().chain(percentiles.into_iter().flatten().map(TableCell::Number));
                table.push(what.into_iter().chain(sheets::interval(Some(cost.mean))).chain(spread));
            }
        }
        table
    }
}

/// What CSV and JSON call a happening, its side, and its ratios of strength, which are NaN where it has none.
pub fn event(happening: &Happening) -> (&'static str, Option<&str>, [f64; 2]) {
    match *happening {
        Happening::SideWins(ref side) => ("win", Some(side), [f64::NAN; 2]),
        Happening::Draw => ("draw", None, [f64::NAN; 2]),
        Happening::StrongerWins { above, up_to } => ("stronger_wins", None, [above, up_to]),
    }
}

fn series() -> Vec<LegendEntry> {
    vec![LegendEntry::new("Played", Colour::Baseline), LegendEntry::new("Fitted", Colour::Category(0))]
}

impl Presentation for Fit {
    fn heading(&self) -> String {
        let each = format!(" before and after fitting to {}", count(self.games, "game"));
        played(&self.before.scenario, self.after.runs, &each, self.after.seed)
    }

    fn answer(&self) -> Vec<String> {
        let cast = self.cast();
        let shown = [sentences::losses(self), sentences::numbers(self)];
        shown.into_iter().chain(sentences::sides(self, &cast)).chain([sentences::campaign(self, &cast)]).collect()
    }

    fn tables(&self) -> Vec<(String, Table)> {
        let quartiles = "Played and fitted losses are the lower quartile, the median and the upper quartile.";
        vec![(quartiles.to_owned(), self.table_of_losses()), (String::new(), self.table_of_odds())]
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = vec!["Each range is a 95% interval: what so many games can tell, and no more.".to_owned()];
        if !self.unfitted.is_empty() {
            notes.push(format!("Not fitted, as they have a roll or losses of their own: {}.", listed(&self.unfitted)));
        }
        let leaves = self.before.scenario.document().root.leaves();
        let reads_margin =
            leaves.iter().filter(|(_, node)| node.as_text().is_some_and(|text| text.contains("battle.margin")));
        for (key, _) in reads_margin {
            notes.push(format!("{key} reads battle.margin, which now runs to 100 and more: scale it to suit."));
        }
        notes
    }

    fn charts(&self) -> Vec<(String, Chart)> {
        vec![("fit-losses".to_owned(), self.chart_of_losses()), ("fit-odds".to_owned(), self.chart_of_odds())]
    }

    fn sheets(&self) -> Vec<(&'static str, String)> {
        vec![("fit-losses.csv", self.sheet_of_losses().to_csv()), ("fit-odds.csv", self.sheet_of_odds().to_csv())]
    }
}
