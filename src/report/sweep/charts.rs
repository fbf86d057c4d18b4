//! Charts of a sweep.

use itertools::Itertools;

use super::{featured_by_name, liveliest, sentence};
use crate::analysis::{Sweep, Swept, read_figure};
use crate::army::MeasureId;
use crate::report::Presentation;
use crate::report::chart::{AxisUnit, Chart, CurvePanel, Curves, HeatMap, PanelSize, Plot, Reference, XValues};
use crate::report::run::charts::estimate_series;
use crate::report::wording::{SideLabels, axis};

/// The featured measures of a sweep of one dial, a panel for each, with a level to judge them by.
pub fn curves(sweep: &Sweep, reference: Option<Reference>) -> Chart {
    let (cast, groups) = (SideLabels::of(&sweep.scenario), featured_by_name(sweep));
    let panel = |group: &Vec<&Swept>| {
        let line = |swept: &&Swept| {
            let side = swept.metric.side.as_deref();
            estimate_series(&swept.estimates, &cast.label(&swept.metric), cast.colour(side))
        };
        // A measure that hardly moves must look flat, not fill its panel with noise.
        let swept = liveliest(group);
        let middle = swept.extremes().map(|[least, most]| (least.1.value + most.1.value) / 2.0);
        let room = middle.into_iter().flat_map(|middle| [-5.0, 5.0].map(|margins| middle + margins * swept.margin));
        let is_share = |level: &f64| !swept.metric.is_share() || (0.0..=1.0).contains(level);
        CurvePanel {
            y: room
                .filter(|level| *level >= 0.0 && is_share(level))
                .fold(axis(&swept.metric), |axis, level| axis.including(level)),
            series: group.iter().map(line).collect(),
            reference: reference.clone(),
            size: if groups.len() == 1 { PanelSize::Full } else { PanelSize::Low },
            title: String::new(),
        }
    };
    let plot = Curves {
        x_label: sweep.dials[0].key.clone(),
        x: positions(sweep.dials[0].steps.values()),
        panels: groups.iter().map(panel).collect(),
        inner_band: "95% interval".into(),
        ..Curves::default()
    };
    let leader = groups.iter().map(|group| liveliest(group)).find_or_first(|swept| swept.movement() >= 1.0);
    let title = leader.map_or(String::new(), |swept| sentence(sweep, swept));
    Chart::new(title.trim_end_matches('.'), sweep.heading(), Plot::Curves(plot))
}

/// Rising numbers keep their spacing; anything else is spaced evenly.
fn positions(values: &[String]) -> XValues {
    let numbers: Option<Vec<f64>> = values.iter().map(|value| read_figure(value)).collect();
    match numbers.filter(|numbers| numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b)) {
        Some(numbers) => {
            XValues::Numbers(numbers, if values[1].ends_with('%') { AxisUnit::Percent } else { AxisUnit::Plain })
        }
        None => XValues::Labels(values.to_vec()),
    }
}

/// One measure over a sweep of two dials.
pub fn heat_map(sweep: &Sweep, swept: &Swept) -> Chart {
    let (cast, [down, across]) = (SideLabels::of(&sweep.scenario), [0, 1].map(|dial| &sweep.dials[dial]));
    let figures = swept.estimates.iter().map(|seen| seen.map_or(f64::NAN, |seen| seen.value)).collect_vec();
    let even = (swept.metric.id == MeasureId::WinShare).then(|| 1.0 / cast.contestant_count as f64);
    let plot = HeatMap {
        x_label: across.key.clone(),
        y_label: down.key.clone(),
        columns: across.steps.values().to_vec(),
        rows: down.steps.values().to_vec(),
        values: figures.chunks(across.steps.values().len()).map(<[f64]>::to_vec).collect(),
        value: even.iter().fold(axis(&swept.metric), |axis, even| axis.including(even + 5.0 * swept.margin)),
        centre: even,
    };
    Chart::new(sentence(sweep, swept).trim_end_matches('.'), sweep.heading(), Plot::HeatMap(plot))
}
