//! Charts of tracks, stores and commanders, turn by turn.

use itertools::Itertools;

use super::charts::{by_turn, chart, course_series, some_of_all};
use crate::analysis::{Course, Metric, Results};
use crate::army::Topic;
use crate::prose::capital;
use crate::report::chart::{Axis, AxisUnit, Chart, CurvePanel, PanelSize, Plot};
use crate::report::sides::{MOST_ABREAST, a_spread_of};
use crate::report::wording::{SideLabels, amount};

const PANELS_IN_A_CHART: usize = 4;

/// A panel for each track that ever changes, and as many charts as they need, each with the name of its file.
pub fn charts(results: &Results) -> Vec<(String, Chart)> {
    chosen(results, "tracks", |_| true)
}

/// The same for some of the tracks, in files whose names start with `stem`.
pub fn chosen(results: &Results, stem: &str, is_chosen: impl Fn(&Metric) -> bool) -> Vec<(String, Chart)> {
    let changes =
        |course: &&Course| !course.points.iter().map(|point| (point.mean.value, point.percentiles)).all_equal();
    let courses = results
        .courses
        .iter()
        .filter(|course| matches!(course.metric.topic, Topic::Track | Topic::Rule(_)))
        .filter(changes);
    let courses = courses.filter(|course| is_chosen(&course.metric) && !course.metric.is_detail);
    let of_every_side = |id| courses.clone().filter(|course| &course.metric.id == id).collect_vec();
    let tracks = courses.clone().map(|course| &course.metric.id).unique().map(of_every_side).collect_vec();
    let file = |number| if number == 1 { stem.into() } else { format!("{stem}-{number}") };
    let charts = tracks.chunks(PANELS_IN_A_CHART).map(|tracks| draw(results, tracks));
    (1..).map(file).zip(charts).collect()
}

fn draw(results: &Results, tracks: &[Vec<&Course>]) -> Chart {
    let (cast, turn) = (SideLabels::of(&results.scenario), results.scenario.turn_noun());
    let series = |course: &&Course| {
        let side = course.metric.side.as_deref();
        course_series(course, cast.title(side), cast.colour(side))
    };
    let panel = |courses: &Vec<&Course>| CurvePanel {
        y: Axis::new(capital(&courses[0].metric.words), AxisUnit::Thousands).including(0.0).including(1.0),
        series: a_spread_of(courses.clone(), |course| course.ends().map_or(0.0, |(_, end)| end))
            .iter()
            .map(series)
            .collect(),
        size: if tracks.len() == 1 { PanelSize::Full } else { PanelSize::Half },
        ..CurvePanel::default()
    };
    let plot = by_turn(results, tracks[0][0].points.iter().map(|point| point.turn), tracks.iter().map(panel).collect());
    let title = greatest_change(&cast, &tracks.concat()).unwrap_or_default();
    let most = tracks.iter().map(Vec::len).max().unwrap_or(0);
    let shows = format!(
        "Mean after each {turn}{}; a finished campaign keeps its last",
        some_of_all(most.min(MOST_ABREAST), most)
    );
    chart(results, &title, &shows, Plot::Curves(plot))
}

/// The track that moves furthest, a player's if there is one.
fn greatest_change(cast: &SideLabels, courses: &[&Course]) -> Option<String> {
    let ends = courses.iter().filter_map(|course| Some((&course.metric, course.ends()?)));
    let rank = |(metric, (start, end)): &(&Metric, (f64, f64))| (cast.player(metric).is_some(), (end - start).abs());
    let (metric, (start, end)) = ends.max_by(|a, b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)))?;
    let (track, side) = (capital(metric.words.split(',').next()?), cast.who(metric));
    let side = if side.is_empty() { "it" } else { &side };
    Some(format!("{track}: on average {side} goes from {} to {}", amount(metric, start), amount(metric, end)))
}
