//! Which assumptions really move a figure across the plausible worlds, where all of them vary together.

use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::analysis::{Estimate, Sensitivity, World};

/// Worlds that were drawn are sorted into no more classes than this by the value of one assumption.
const MOST_CLASSES: usize = 4;

/// The chance of naming any assumption that does nothing.
const RISK: f64 = 0.005;

/// The keys of the assumptions that move a figure by more than luck and than `margin`, the strongest first.
pub fn hinges(study: &Sensitivity, figure: impl Fn(&World) -> Option<Estimate>, margin: f64) -> Vec<String> {
    let seen = study.worlds.iter().filter_map(|world| Some((world, figure(world)?))).collect_vec();
    let assumptions = study.base.scenario.assumptions();
    let effects = assumptions.iter().filter_map(|guess| {
        let place = seen.first()?.0.settings.iter().position(|(key, _)| *key == guess.key)?;
        let effect = if study.worlds_are_listed {
            with_the_rest_held(&seen, place)
        } else {
            let values = guess.range.values();
            let class = |world: &World| {
                let rank = values.iter().position(|value| *value == world.settings[place].1).unwrap_or(0);
                // Words have no order, so no two of them are neighbours.
                let is_ordered = values.iter().all(|value| crate::analysis::read_figure(value).is_some());
                if is_ordered { rank * MOST_CLASSES.min(values.len()) / values.len() } else { rank }
            };
            between_classes(
                seen.iter().map(|(world, seen)| (class(world), seen.value)),
                RISK / assumptions.len() as f64,
            )?
        };
        (effect > margin).then(|| (guess.key.clone(), effect))
    });
    effects.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(key, _)| key).collect()
}

/// How far the figure surely moves between worlds that differ in this one setting only, on average.
fn with_the_rest_held(seen: &[(&World, Estimate)], place: usize) -> f64 {
    let rest = |world: &'_ World| {
        world.settings.iter().enumerate().filter(|(at, _)| *at != place).map(|(_, own)| own.1.clone()).collect_vec()
    };
    let sorted = seen.iter().map(|(world, seen)| (rest(world), *seen)).sorted_by(|a, b| a.0.cmp(&b.0)).collect_vec();
    let moves = sorted.chunk_by(|a, b| a.0 == b.0).map(|alike| {
        let highest = alike.iter().map(|(_, seen)| seen.low).fold(f64::MIN, f64::max);
        (highest - alike.iter().map(|(_, seen)| seen.high).fold(f64::MAX, f64::min)).max(0.0)
    });
    let moves = moves.collect_vec();
    moves.iter().sum::<f64>() / moves.len() as f64
}

/// The gap between the means of the highest class and the lowest, unless the spread within the classes explains it.
fn between_classes(figures: impl Iterator<Item = (usize, f64)>, risk: f64) -> Option<f64> {
    let sorted = figures.sorted_by_key(|(class, _)| *class).collect_vec();
    let mean = |figures: &[(usize, f64)]| figures.iter().map(|(_, figure)| figure).sum::<f64>() / figures.len() as f64;
    let squares = |figures: &[(usize, f64)]| {
        let mean = mean(figures);
        figures.iter().map(|(_, figure)| (figure - mean).powi(2)).sum::<f64>()
    };
    let classes = sorted.chunk_by(|a, b| a.0 == b.0).collect_vec();
    let within: f64 = classes.iter().map(|class| squares(class)).sum();
    let freedoms = [classes.len() - 1, sorted.len() - classes.len()].map(|freedom| freedom as f64);
    let ratio = (squares(&sorted) - within) / freedoms[0] / (within / freedoms[1]).max(1e-18);
    let by_luck = FisherSnedecor::new(freedoms[0], freedoms[1]).ok()?.sf(ratio.max(0.0));
    let (least, most) = classes.iter().map(|class| mean(class)).minmax().into_option()?;
    (by_luck < risk).then_some(most - least)
}
