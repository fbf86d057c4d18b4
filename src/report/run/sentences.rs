//! What a set of results says, one question at a time. `None` means that there is nothing to say.

use itertools::Itertools;

use crate::analysis::{Reading, Results};
use crate::army::{MeasureId, Topic};
use crate::prose::{capital, listed, percent};
use crate::report::sides::MOST_ABREAST;
use crate::report::wording::{SideLabels, parts_of_100};
use crate::rulebook::Rule;

/// Each player's name for prose, with one of its measures.
fn of_players(results: &Results, id: &MeasureId) -> Vec<(String, f64)> {
    let cast = SideLabels::of(&results.scenario);
    cast.players()
        .filter_map(|side| Some((cast.in_prose(&side.name), results.of(Some(&side.name), id)?.value)))
        .collect()
}

/// Text that may open with a pool, such as `each regular`, as the start of a sentence.
pub fn opening(results: &Results, text: &str) -> String {
    if results.scenario.pools().is_empty() { text.to_owned() } else { capital(text) }
}

/// How the campaigns end, for a scenario that names its endings.
pub fn endings(results: &Results) -> Option<String> {
    results.figures.iter().find(|figure| figure.metric.is_named_ending())?;
    let endings = results.figures.iter().filter(|figure| figure.metric.topic == Topic::Ending);
    let shares = endings.filter_map(|figure| Some((&figure.metric.words, figure.estimate?.value)));
    let commonest = shares.filter(|(_, share)| *share > 0.0).sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
    let shares = parts_of_100(&commonest.iter().map(|(_, share)| *share).collect_vec());
    let told = commonest.iter().zip(shares).take(3);
    let mut told = told.map(|((words, _), share)| format!("{} ({share}%)", words.trim_end_matches('.')));
    Some(format!("The commonest endings: {}.", told.join("; ")))
}

/// `9% (Blue) to 16% (Red)`, when there are too many players to name each and their shares differ.
fn range_of_many(results: &Results, id: &MeasureId) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let shares = Some(of_players(results, id)).filter(|shares| shares.len() > MOST_NAMED)?;
    let (least, most) = shares.iter().minmax_by(|a, b| a.1.total_cmp(&b.1)).into_option()?;
    let [from, to] = [least, most].map(|(_, share)| percent(*share));
    (from != to).then(|| format!("{from} ({}) to {to} ({})", least.0, most.0))
}

/// What is left of the armies at the end.
pub fn strength_left(results: &Results) -> Option<String> {
    if let Some(range) = range_of_many(results, &MeasureId::FinalStrength) {
        return Some(format!("On average the armies end with {range} of their starting strength"));
    }
    let left = of_players(results, &MeasureId::FinalStrength).into_iter().map(|(side, share)| (side, percent(share)));
    let left = left.collect_vec();
    let ((first, share), others) = left.split_first()?;
    Some(if !others.is_empty() && others.iter().all(|(_, other)| other == share) {
        format!("Each army ends with {share} of its starting strength, on average")
    } else {
        let others = others.iter().map(|(side, share)| format!("{side} with {share}"));
        listed([format!("On average {first} ends with {share} of its starting strength")].into_iter().chain(others))
    })
}

/// How the armies wear down, and how often one is wiped out.
pub fn wear(results: &Results) -> Option<String> {
    let wiped = of_players(results, &MeasureId::Eliminated).into_iter().filter(|(_, share)| *share >= 0.005);
    let wiped = listed(wiped.enumerate().map(|(place, (side, share))| match place {
        0 => format!("{} is wiped out in {} of campaigns", opening(results, &side), percent(share)),
        _ => format!("{side} in {}", percent(share)),
    }));
    let each = of_players(results, &MeasureId::Eliminated).into_iter().map(|(_, share)| percent(share)).collect_vec();
    let alike = each.iter().all_equal_value().ok().filter(|_| each.len() > MOST_ABREAST).cloned();
    let range = range_of_many(results, &MeasureId::Eliminated).or(alike).filter(|_| !wiped.is_empty());
    let wiped = range.map_or(wiped, |range| format!("They are wiped out in {range} of campaigns"));
    Some(format!("{}.{}", strength_left(results)?, if wiped.is_empty() { wiped } else { format!(" {wiped}.") }))
}

/// What the rules say of the figures that lie outside their limits: every rule, or only the one with this key.
pub fn strays(results: &Results, rule: Option<&str>) -> Vec<Option<String>> {
    let is_asked = |reading: &&Reading| {
        reading.standard.of_rule.as_ref().is_some_and(|own| rule.is_none_or(|key| key == own.rule))
    };
    results.balance().readings.iter().filter(is_asked).map(Reading::remark).collect()
}

/// What one rule has to say of what it did.
pub fn remarks(results: &Results, rule: &dyn Rule) -> Vec<Option<String>> {
    let remarks = rule.remarks(results);
    // A rule may have something to say of each of many sides.
    let more = (results.scenario.sides().len() > MOST_ABREAST && remarks.len() > MOST_ABREAST)
        .then(|| "The tables have the rest.".to_owned());
    let told = remarks.iter().take(if more.is_some() { MOST_ABREAST } else { usize::MAX });
    told.map(|remark| Some(opening(results, remark))).chain([more]).collect()
}
