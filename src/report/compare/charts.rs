//! Charts of variants against their base.

use itertools::Itertools;

use super::{headlines, leading};
use crate::analysis::{Change, Compared, Comparison, Results, Verdict};
use crate::army::MeasureId;
use crate::prose::percent;
use crate::report::Presentation;
use crate::report::chart::{Chart, Colour, CurvePanel, IntervalPanel, IntervalRow, Intervals, PanelSize, Plot, Series};
use crate::report::run::charts::{by_turn, course_series, still_fighting, strength_axis};
use crate::report::wording::{self, SideLabels, change_axis, gap};

/// The chart of differences has no more panels than this.
const MOST_PANELS: usize = 4;

/// Each side's mean strength under every set of rules.
pub fn attrition(comparison: &Comparison) -> Option<Chart> {
    let (base, all) = (&comparison.base, comparison.all_results());
    let cast = SideLabels::of(&base.scenario);
    let points = all.iter().flat_map(|results| &results.courses).flat_map(|course| &course.points);
    let (first, last) = points.map(|point| point.turn).minmax().into_option()?;
    let lines = |side: Option<&str>, id: &MeasureId| {
        let line = |(place, results): (usize, &&Results)| {
            let course = results.course_of(side, id)?;
            let colour = place.checked_sub(1).map_or(Colour::Baseline, Colour::Category);
            let late_start = (first..course.points.first()?.turn).map(|_| f64::NAN);
            let means = late_start
                .chain(course_series(course, "", colour).values)
                .pad_using((last - first + 1) as usize, |_| f64::NAN);
            Some(Series { dashed: place == 0, ..Series::new(results.scenario.variant(), colour, means.collect()) })
        };
        all.iter().enumerate().filter_map(line).collect_vec()
    };
    let size = if cast.players().count() == 1 { PanelSize::Full } else { PanelSize::Half };
    let panels = cast.players().map(|side| CurvePanel {
        title: side.title.clone(),
        y: strength_axis(base),
        series: lines(Some(&side.name), &MeasureId::Hits),
        size,
        reference: None,
    });
    let plot =
        by_turn(base, first..=last, panels.chain(still_fighting(lines(None, &MeasureId::StillFighting))).collect());

    let side = cast.players().next()?;
    let ends = all.iter().filter_map(|results| {
        Some((results.scenario.variant(), results.of(Some(&side.name), &MeasureId::FinalStrength)?.value))
    });
    let title = match ends.minmax_by(|a, b| a.1.total_cmp(&b.1)).into_option()? {
        ((_, least), (_, most)) if percent(least) == percent(most) => {
            format!("{} ends with {} of its strength under any of these rules", side.title, percent(most))
        }
        ((worst, least), (best, most)) => {
            format!(
                "{} ends with {} of its strength under {best}, and {} under {worst}",
                side.title,
                percent(most),
                percent(least)
            )
        }
    };
    Some(Chart::new(title, format!("Mean strength. {}", comparison.heading()), Plot::Curves(plot)))
}

/// The differences in who wins, and in the measures that moved most.
pub fn differences(comparison: &Comparison) -> Chart {
    let cast = SideLabels::of(&comparison.base.scenario);
    let moved = comparison
        .variants
        .iter()
        .flat_map(|variant| leading(&cast, variant).into_iter().map(move |change| (variant, change)));
    let moved = moved.filter(|(_, change)| change.contrast.metric.id != MeasureId::Regained);
    let is_a_detail = |change: &Change| !cast.leads_with(&change.contrast.metric);
    let moved =
        moved.sorted_by(|a, b| is_a_detail(a.1).cmp(&is_a_detail(b.1)).then(b.1.weight().total_cmp(&a.1.weight())));
    let moved = moved.collect_vec();
    let ids = [&MeasureId::WinShare].into_iter().chain(moved.iter().map(|(_, change)| &change.contrast.metric.id));
    let ids = ids.chain([&MeasureId::FinalStrength, &MeasureId::Snowball]).unique().take(MOST_PANELS);
    let panels = ids.filter_map(|id| panel(comparison, &cast, id)).collect();
    let title = match moved.first() {
        Some((variant, Change { contrast, .. })) => {
            let size = contrast.difference.map_or(0.0, |difference| difference.value);
            let (name, way) = (variant.results.scenario.variant(), if size > 0.0 { "raises" } else { "lowers" });
            format!(
                "The main change: {name} {way} {} by {}",
                cast.describe(&contrast.metric),
                gap(&contrast.metric, size)
            )
        }
        None => "None of these changes is sure to be noticed by a player".to_owned(),
    };
    let subtitle = format!("Each variant less {}. {}", comparison.base.scenario.variant(), comparison.heading());
    Chart::new(title, subtitle, Plot::Intervals(Intervals { panels }))
}

fn panel(comparison: &Comparison, cast: &SideLabels, id: &MeasureId) -> Option<IntervalPanel> {
    let of_variant = |variant| headlines(cast, variant).into_iter().map(move |change| (variant, change));
    let changes =
        comparison.variants.iter().flat_map(of_variant).filter(|(_, change)| change.contrast.metric.id == *id);
    let changes: Vec<(&Compared, &Change)> = changes.collect();
    let rows = changes.iter().filter_map(|(variant, Change { contrast, verdict, .. })| {
        let side = contrast.metric.side.as_deref();
        Some(IntervalRow {
            label: [variant.results.scenario.variant(), &cast.label(&contrast.metric)]
                .iter()
                .filter(|part| !part.is_empty())
                .join(", "),
            colour: cast.colour(side),
            estimate: contrast.difference?,
            note: verdict
                .filter(|verdict| matches!(verdict, Verdict::Undecided { .. }))
                .map(wording::verdict)
                .unwrap_or_default(),
        })
    });
    let (_, Change { contrast, margin, .. }) = changes.first()?;
    Some(IntervalPanel {
        title: wording::label(&contrast.metric),
        axis: change_axis(&contrast.metric),
        margin: *margin,
        rows: rows.collect(),
    })
}
