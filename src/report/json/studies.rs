//! Sweeps, tuning, sensitivity and policies.

use serde::Serialize;

use super::results::{change, figures};
use super::{each, estimate, measure, number, played};
use crate::analysis::{Seat, Sensitivity, Sweep, Swept, Tournament, Tuning, World};
use crate::report::{policies, sensitivity, sheets, tune};

pub fn sweep(sweep: &Sweep) -> impl Serialize {
    let is_given = |(place, swept): &(usize, &Swept)| sheets::has_row(&swept.metric) || sweep.chosen.contains(place);
    object! {
        #[serde(flatten)] played: played(&sweep.scenario, sweep.runs, sweep.seed),
        keys: each(&sweep.dials, |dial| &dial.key),
        points: sweep.points(),
        measures: each(sweep.measures.iter().enumerate().filter(is_given), |(place, swept)| object! {
            #[serde(flatten)] measure: measure(&swept.metric),
            margin: number(swept.margin),
            is_chosen: sweep.chosen.contains(&place),
            estimates: each(swept.estimates.iter().copied(), estimate),
        }),
    }
}

pub fn tuning(tuning: &Tuning) -> impl Serialize {
    object! {
        target: object! {
            #[serde(flatten)] measure: measure(&tuning.scanned().metric),
            low: number(tuning.target.low),
            high: number(tuning.target.high),
        },
        reach: tune::reach(tuning),
        candidates: each(&tuning.candidates, |candidate| object! {
            value: &candidate.value,
            scanned: estimate(Some(candidate.scanned)),
            confirmed: estimate(candidate.confirmed),
        }),
        sweep: sweep(&tuning.sweep),
    }
}

fn world(world: &World) -> impl Serialize {
    object! {
        settings: each(&world.settings, |(key, value)| object! { key: key, value: value }),
        estimates: each(world.estimates.iter().copied(), estimate),
        differences: each(world.effects.iter().copied(), estimate),
    }
}

pub fn sensitivity(study: &Sensitivity) -> impl Serialize {
    object! {
        #[serde(flatten)] played: played(&study.base.scenario, study.base.runs, study.base.seed),
        against: &study.against,
        measures: each(study.metrics.iter().zip(&study.margins), |(metric, &margin)| object! {
            #[serde(flatten)] measure: measure(metric),
            margin: number(margin),
        }),
        as_written: world(&study.as_written),
        alone: each(&study.swings, |swing| object! {
            key: &swing.factor.key,
            kind: sensitivity::kind(swing),
            worlds: each(&swing.worlds, world),
        }),
        worlds: each(&study.worlds, world),
        worlds_are_listed: study.worlds_are_listed,
        runs_a_world: study.runs_a_world,
        unplayable: each(&study.unplayable, |(settings, why)| object! { settings: settings, errors: why }),
    }
}

pub fn tournament(tournament: &Tournament) -> impl Serialize {
    object! {
        #[serde(flatten)] played: played(&tournament.scenario, tournament.runs, tournament.seed),
        policies: &tournament.policies,
        seats: each(&tournament.seats, |own| seat(own, &tournament.policies)),
    }
}

fn seat(seat: &Seat, names: &[String]) -> impl Serialize {
    let pairings = seat.fields.iter().flat_map(|field| (0..names.len()).map(move |policy| (field, policy)));
    object! {
        side: &seat.side,
        measure: measure(&seat.metric),
        best: &names[seat.best],
        next_best: seat.retest.as_ref().map(|(next, _)| &names[*next]),
        lead: seat.retest.as_ref().map(|(_, lead)| change(lead)),
        pairings: each(pairings, |(field, policy)| object! {
            policy: &names[policy],
            against: field.against.map(|other| &names[other]),
            score: estimate(field.scores[policy]),
            is_best_reply: field.best_reply() == policy,
            figures: figures(policies::figures_of(seat, &field.results[policy])),
        }),
    }
}
