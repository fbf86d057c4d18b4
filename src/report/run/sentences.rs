//! What a set of results says, one question at a time. `None` means that there is nothing to say.

use itertools::Itertools;

use crate::analysis::{Figure, Reading, Results};
use crate::army::{MeasureId, Topic};
use crate::prose::{listed, percent};
use crate::report::wording::{SideLabels, parts_of_100};
use crate::rulebook::Rule;

/// Each player's name for prose, with one of its measures.
fn of_players(results: &Results, id: &MeasureId) -> Vec<(String, f64)> {
    let cast = SideLabels::of(&results.scenario);
    cast.players().filter_map(|side| Some((side.title.clone(), results.of(Some(&side.name), id)?.value))).collect()
}

/// Each side's name for prose, with its wins in 100. The players come first, the best placed at their head.
fn wins_in_100(cast: &SideLabels, wins: &[Figure]) -> Vec<(String, String)> {
    let share = |wins: &Figure| wins.estimate.map_or(0.0, |share| share.value);
    let sides = wins.iter().zip(parts_of_100(&wins.iter().map(share).collect_vec()));
    let place =
        |(wins, _): &(&Figure, String)| (cast.player(&wins.metric).is_none(), -(share(wins) * 100.0).round() as i64);
    sides
        .sorted_by_key(place)
        .map(|(wins, times)| (cast.title(wins.metric.side.as_deref()).to_owned(), times))
        .collect()
}

/// `Blue wins 52 campaigns in 100 and Red 48`.
pub fn who_wins(cast: &SideLabels, wins: &[Figure]) -> String {
    listed(wins_in_100(cast, wins).into_iter().enumerate().map(|(place, (side, times))| match (place, &*times) {
        (0, "1" | "under 1") => format!("{side} wins {times} campaign in 100"),
        (0, _) => format!("{side} wins {times} campaigns in 100"),
        _ => format!("{side} {times}"),
    }))
}

/// Who wins, and how often nobody does outright.
pub fn winners(results: &Results) -> String {
    let (cast, wins) = (SideLabels::of(&results.scenario), results.balance().wins);
    let outright = cast.sides.iter().filter_map(|side| results.of(Some(&side.name), &MeasureId::Win));
    match 1.0 - outright.map(|share| share.value).sum::<f64>() {
        ..0.005 => format!("{}.", who_wins(&cast, &wins)),
        drawn => format!("With draws ({} of campaigns) split, {}.", percent(drawn.min(1.0)), who_wins(&cast, &wins)),
    }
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
        0 => format!("{side} is wiped out in {} of campaigns", percent(share)),
        _ => format!("{side} in {}", percent(share)),
    }));
    let range = range_of_many(results, &MeasureId::Eliminated).filter(|_| !wiped.is_empty());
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
    rule.remarks(results).into_iter().map(Some).collect()
}
