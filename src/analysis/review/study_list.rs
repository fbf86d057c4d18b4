//! What a report is to study: the choices under `[report]`, and the scenario's own for the rest.

use itertools::Itertools;

use crate::analysis::factors::{Factor, Origin, factors};
use crate::analysis::metric::select;
use crate::analysis::sensitivity::usual_measures;
use crate::analysis::{Dial, Metric};
use crate::campaign::Scenario;
use crate::source::{Diagnostic, Error, Problems, Spanned};

/// Unless more are asked for, no more measures than this get a tornado.
const MOST_FEATURED: usize = 4;

pub struct StudyList {
    pub variants: Vec<String>,
    /// The sweep that the designer asked for.
    pub sweep: Option<Dial>,
    /// The measures that get a tornado.
    pub featured: Vec<Metric>,
    /// The settings to vary, the most wanted first.
    pub factors: Vec<Factor>,
    pub plays_policies: bool,
}

impl StudyList {
    /// Refuses a `[report]` that names what the scenario does not have. `known` is all its measures.
    pub fn of(scenario: &Scenario, known: &[Metric]) -> Result<StudyList, Error> {
        let (choices, document, mut problems) = (scenario.report_choices(), scenario.document(), Problems::default());
        let mut unknown = |what: &str, name: &Spanned<String>, known: Vec<String>| {
            problems.push(Diagnostic::unknown(what, name, known).at(name.span));
        };

        let variants = scenario.variants().into_iter().map(|(name, _)| name).collect_vec();
        for name in choices.variants.iter().flatten().filter(|name| !variants.contains(&name.value)) {
            unknown("variant", name, variants.clone());
        }
        for name in choices.measures.iter().flatten().filter(|name| select(known, name).is_err()) {
            unknown("measure", name, known.iter().map(Metric::full_name).collect());
        }
        let factors = factors(scenario, &[]);
        for key in choices.first.iter().filter(|key| factors.iter().all(|factor| factor.name() != key.value)) {
            unknown("rule or assumption", key, factors.iter().map(|factor| factor.name().to_owned()).collect());
        }
        let sweep = choices.sweep.as_ref();
        if let Some(sweep) = sweep.filter(|sweep| document.get(&sweep.key).is_none())
            && scenario.with_settings(&[(&sweep.key.value, &sweep.range.values()[0])]).is_err()
        {
            unknown("setting", &sweep.key, document.root.leaves().into_iter().map(|(key, _)| key).collect());
        }
        problems.finish(&document.sources)?;

        let typed = |names: &Vec<Spanned<String>>| names.iter().map(|name| name.value.clone()).collect_vec();
        let variants = choices.variants.as_ref().map_or(variants, typed);
        let named = |names: Vec<String>| names.iter().flat_map(|name| select(known, name)).flatten().collect_vec();
        let aims = scenario.aims();
        let aimed_at = aims.iter().filter_map(|aim| known.iter().find(|metric| metric.speaks_for(aim)));
        let usual = named(usual_measures(scenario)).into_iter().chain(aimed_at).take(MOST_FEATURED).collect();
        let featured = choices.measures.as_ref().map_or(usual, |asked| named(typed(asked))).into_iter();
        Ok(StudyList {
            variants: variants.into_iter().unique().filter(|name| name != scenario.variant()).collect(),
            sweep: sweep.map(|sweep| Dial { key: sweep.key.value.clone(), steps: sweep.range.clone() }),
            featured: featured.unique_by(|metric| metric.full_name()).cloned().collect(),
            factors: most_wanted_first(factors, &typed(&choices.first)),
            plays_policies: choices.policies && !scenario.policies().is_empty(),
        })
    }
}

/// Those that were asked for, whole sections, and then assumptions, house rules and other numbers by turns.
fn most_wanted_first(factors: Vec<Factor>, asked: &[String]) -> Vec<Factor> {
    let mut seen = [0; 4];
    let mut place = |factor: &Factor| {
        let is_section = factor.origin == Origin::Switch && !factor.key.contains("house_rules.");
        let turn = &mut seen[factor.origin as usize];
        *turn += if factor.origin == Origin::Assumption { 1 } else { 2 };
        (asked.iter().position(|key| key == factor.name()).unwrap_or(usize::MAX), !is_section, *turn)
    };
    let placed = factors.into_iter().map(|factor| (place(&factor), factor));
    placed.sorted_by_key(|(place, _)| *place).map(|(_, factor)| factor).collect()
}
