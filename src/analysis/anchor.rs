//! Giving each figure of the rules as written one value.
//!
//! A study plays fewer runs than the rules as written did, and all its trials share the luck of those few. How that
//! luck moved the rules as written is known, so it is taken out of every trial. One that plays just as they do then has
//! their very figure.

use rustc_hash::FxHashMap;

use crate::analysis::compare::judge;
use crate::analysis::{Comparison, Estimate, Figure, Metric, Results, Sensitivity, Sweep, Tournament};
use crate::army::MeasureId;

pub struct Anchor<'a> {
    in_full: &'a Results,
    in_study: &'a Results,
    /// Each measure that both have: its figure in all the runs, and in the study's.
    figures: FxHashMap<(Option<&'a str>, &'a MeasureId), [Option<Estimate>; 2]>,
}

impl<'a> Anchor<'a> {
    /// From the rules as written in all the report's runs, and in those of one study.
    pub fn new(in_full: &'a Results, in_study: &'a Results) -> Self {
        let few: FxHashMap<_, _> = in_study.figures.iter().map(|own| (own.metric.key(), own.estimate)).collect();
        let both = |own: &'a Figure| Some((own.metric.key(), [own.estimate, *few.get(&own.metric.key())?]));
        Anchor { in_full, in_study, figures: in_full.figures.iter().filter_map(both).collect() }
    }

    fn place(&self, metric: &Metric, estimate: &mut Option<Estimate>) {
        let Some(&[full, few]) = self.figures.get(&metric.key()) else { return };
        let is_a_turn = metric.id == MeasureId::PointOfNoReturn;
        match (*estimate, full, few) {
            (seen, _, _) if seen == few => *estimate = full,
            (Some(seen), Some(full), Some(few)) if few.half_width() > 0.0 && !is_a_turn => {
                // A figure that hardly varies owes little to luck.
                let owed = (seen.half_width() / few.half_width()).min(1.0) * f64::from(!is_fixed(seen));
                let shift = owed * (full.value - few.value);
                // Were the trial's luck all its own, this would have added that of the rules as written to it.
                let added = owed * owed * (few.half_width().powi(2) - full.half_width().powi(2)).max(0.0);
                let reach = |end: f64| ((end - seen.value).powi(2) + added).sqrt();
                let (value, (least, most)) = (seen.value + shift, metric.bounds());
                let [value, low, high] = [value, value - reach(seen.low), value + reach(seen.high)]
                    .map(|figure| figure.clamp(least.min(seen.low), most.max(seen.high)));
                *estimate =
                    Some(Estimate { value: value.clamp(least.min(seen.value), most.max(seen.value)), low, high });
            }
            _ => {}
        }
    }

    pub fn results(&self, results: &mut Results) {
        results.figures.iter_mut().for_each(|figure| self.place(&figure.metric, &mut figure.estimate));
    }

    pub fn comparison(&self, comparison: &mut Comparison, margin: f64) {
        let mut contrasts = Vec::new();
        for variant in &mut comparison.variants {
            self.results(&mut variant.results);
            let mut own: Vec<_> = variant.changes.drain(..).map(|change| change.contrast).collect();
            for contrast in &mut own {
                self.place(&contrast.metric, &mut contrast.before);
                self.place(&contrast.metric, &mut contrast.after);
                let ends = contrast.before.zip(contrast.after);
                contrast.difference = ends.zip(contrast.difference).map(|((before, after), paired)| {
                    let value = after.value - before.value;
                    Estimate { value, low: paired.low + value - paired.value, high: paired.high + value - paired.value }
                });
            }
            contrasts.push(own);
        }
        for (variant, changes) in comparison.variants.iter_mut().zip(judge(contrasts, self.in_study, margin)) {
            variant.changes = changes;
        }
        comparison.base = Results { runs: self.in_study.runs, ..self.in_full.clone() };
        comparison.base.figures.retain(|figure| self.figures.contains_key(&figure.metric.key()));
    }

    pub fn tournament(&self, tournament: &mut Tournament) {
        for seat in &mut tournament.seats {
            for field in &mut seat.fields {
                field.results.iter_mut().for_each(|results| self.results(results));
                field.scores.iter_mut().for_each(|score| self.place(&seat.metric, score));
            }
        }
    }

    pub fn sweep(&self, sweep: &mut Sweep) {
        for swept in &mut sweep.measures {
            swept.estimates.iter_mut().for_each(|estimate| self.place(&swept.metric, estimate));
        }
    }

    /// Worlds that were drawn have dice of their own, and are left as they are.
    pub fn sensitivity(&self, study: &mut Sensitivity) {
        let listed = study.worlds.iter_mut().filter(|_| study.worlds_are_listed);
        let alone = study.swings.iter_mut().flat_map(|swing| &mut swing.worlds);
        for world in alone.chain(listed).chain([&mut study.as_written]) {
            study.metrics.iter().zip(&mut world.estimates).for_each(|(metric, estimate)| self.place(metric, estimate));
        }
    }
}

/// Whether a figure came out at nothing, or at everything, in every run.
fn is_fixed(seen: Estimate) -> bool {
    seen.value == 0.0 || (seen.value == 1.0 && seen.high == 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Inquiry, Options, compare, policies, run, sensitivity, sweep};
    use crate::campaign::Scenario;

    const GAME: &str = r#"
        turns = 5
        troops.line = { arm = "infantry", stands = 9 }
        values = { edge = 1, unused = 0 }
        decisions.bold = 0
        sides.blue = { policy = "plain", units = [{ troops = "line" }], battle.roll = "d100 + bold + edge + unused" }
        sides.red = { policy = "plain", units = [{ troops = "line" }] }
        policies = { plain.bold = 0, bold.bold = 5 }
        battle = { roll = "d100", losses = { winner = 0, draw = 0, loser = 1 } }
        variants = { same.values.unused = 0, more.values.edge = 5, sure.values.edge = 200 }
    "#;

    #[test]
    fn the_rules_as_written_have_one_value_in_every_study() {
        let (game, few) = (Scenario::from_text("game.toml", GAME).unwrap(), Options::with_runs(500));
        let [in_full, in_study] = [Options::with_runs(50_000), few].map(|options| run(&game, &options).unwrap());
        let (anchor, written) = (Anchor::new(&in_full, &in_study), in_full.get("blue.win_share"));
        assert_ne!(in_study.get("blue.win_share"), written);

        let variants = ["same", "more", "sure"].map(|name| game.with_variant(name).unwrap());
        let mut comparison = compare(&game, &variants, &few).unwrap();
        let mut swept = sweep(&game, &["values.edge=1..2".parse().unwrap()], &[], &few).unwrap();
        let mut tournament = policies(&game, "win_share", &few).unwrap();
        let mut study = sensitivity(&game, &Inquiry::default(), &few).unwrap();
        anchor.comparison(&mut comparison, few.margin);
        anchor.sweep(&mut swept);
        anchor.tournament(&mut tournament);
        anchor.sensitivity(&mut study);
        let elsewhere = [
            comparison.base.get("blue.win_share"),
            comparison.variants[0].results.get("blue.win_share"),
            swept.get("blue.win_share").unwrap().estimates[0],
            tournament.seats[0].fields[0].scores[0],
            study.as_written.estimates[0],
        ];
        assert_eq!(elsewhere, [written; 5]);

        for contrast in comparison.variants.iter().flat_map(|variant| &variant.changes).map(|change| &change.contrast) {
            if let (Some(before), Some(after), Some(difference)) =
                (contrast.before, contrast.after, contrast.difference)
            {
                assert!((before.value + difference.value - after.value).abs() < 1e-9, "{contrast:?}");
            }
        }
        // What is certain owes nothing to luck.
        assert_eq!(comparison.variants[2].results.get("blue.win_share").unwrap().value, 1.0);
    }
}
