//! What a set of results says, one question at a time. `None` means that there is nothing to say.

use itertools::Itertools;

use crate::analysis::{Figure, Results};
use crate::army::Topic;
use crate::campaign::SideSummary;
use crate::report::wording::{Cast, capital, in_100, listed, percent};

/// Each player's name for prose, with one of its measures.
fn of_players(results: &Results, name: &str) -> Vec<(String, f64)> {
    let cast = Cast::of(&results.scenario);
    cast.players().filter_map(|side| Some((side.title.clone(), results.value(Some(&side.name), name)?))).collect()
}

/// Who wins, and whether that is fair.
pub fn winners(results: &Results) -> String {
    let wins = of_players(results, "win").into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
    let clauses = wins.iter().enumerate().map(|(place, (side, share))| match (place, in_100(*share)) {
        (0, times) => format!(
            "{side} wins {times} campaign{} in 100",
            if times.ends_with(" 1") || times == "1" { "" } else { "s" }
        ),
        (_, times) => format!("{side} {times}"),
    });
    let mut sentence = listed(clauses);
    match of_players(results, "draw")[..] {
        [(_, drawn)] | [(_, drawn), _] if drawn >= 0.005 => sentence += &format!(", with {} drawn", in_100(drawn)),
        [_, _, _, ..] => {
            let drawn = 1.0 - wins.iter().map(|(_, share)| share).sum::<f64>();
            if drawn >= 0.005 {
                sentence += &format!(", with no outright winner in {}", in_100(drawn));
            }
        }
        _ => {}
    }
    format!("{sentence}.{}", fairness(results).map_or(String::new(), |verdict| format!(" {verdict}")))
}

/// Whether the sides have equal chances, judged by their shares of the wins with draws split.
pub fn fairness(results: &Results) -> Option<String> {
    let cast = Cast::of(&results.scenario);
    let shares =
        cast.players().filter_map(|side| Some((side, results.figure(Some(&side.name), "win_share")?.estimate?)));
    let shares = shares.collect_vec();
    let even = shares.iter().map(|(_, share)| share.value).sum::<f64>() / shares.len() as f64;
    let (_, share) = shares.iter().max_by(|a, b| a.1.value.total_cmp(&b.1.value)).filter(|_| shares.len() > 1)?;
    Some(if shares.iter().all(|(_, share)| even - 0.02 <= share.low && share.high <= even + 0.02) {
        "That is an even contest.".to_owned()
    } else if share.low > even {
        let degree = match share.value - even {
            ..0.05 => "slightly",
            ..0.2 => "clearly",
            _ => "heavily",
        };
        // Two shares of one whole move against each other, so their gap is known only to the sum of their intervals.
        let level = shares.iter().filter(|(_, other)| other.low > even && other.high >= share.low);
        format!("The campaign {degree} favours {}.", listed(level.map(|(side, _)| &side.title)))
    } else {
        "These runs show no favourite.".to_owned()
    })
}

/// How the campaigns end, for a scenario that names its endings.
pub fn endings(results: &Results) -> Option<String> {
    results.figures.iter().find(|figure| figure.metric.is_named_ending())?;
    let endings = results.figures.iter().filter(|figure| figure.metric.topic == Topic::Ending);
    let shares = endings.filter_map(|figure| Some((&figure.metric.words, figure.estimate?.value)));
    let commonest = shares.filter(|(_, share)| *share > 0.0).sorted_by(|a, b| b.1.total_cmp(&a.1)).take(3);
    let told =
        commonest.map(|(words, share)| format!("{} ({})", words.trim_end_matches('.'), percent(share))).join("; ");
    Some(format!("The commonest endings: {told}."))
}

/// `9% (Blue) to 16% (Red)`, when there are too many players to name each and their shares differ.
fn range_of_many(results: &Results, name: &str) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let shares = Some(of_players(results, name)).filter(|shares| shares.len() > MOST_NAMED)?;
    let (least, most) = shares.iter().minmax_by(|a, b| a.1.total_cmp(&b.1)).into_option()?;
    let [from, to] = [least, most].map(|(_, share)| percent(*share));
    (from != to).then(|| format!("{from} ({}) to {to} ({})", least.0, most.0))
}

/// What is left of the armies at the end.
pub fn strength_left(results: &Results) -> Option<String> {
    if let Some(range) = range_of_many(results, "final_strength") {
        return Some(format!("On average the armies end with {range} of their starting strength"));
    }
    let left =
        of_players(results, "final_strength").into_iter().map(|(side, share)| (side, percent(share))).collect_vec();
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
    let wiped = of_players(results, "eliminated").into_iter().filter(|(_, share)| *share >= 0.005).enumerate();
    let wiped = listed(wiped.map(|(place, (side, share))| match place {
        0 => format!("{side} is wiped out in {} of campaigns", percent(share)),
        _ => format!("{side} in {}", percent(share)),
    }));
    let range = range_of_many(results, "eliminated").filter(|_| !wiped.is_empty());
    let wiped = range.map_or(wiped, |range| format!("They are wiped out in {range} of campaigns"));
    Some(format!("{}.{}", strength_left(results)?, if wiped.is_empty() { wiped } else { format!(" {wiped}.") }))
}

/// For each store that a side goes short of: how often, from when and how badly.
pub fn hunger(results: &Results) -> Vec<Option<String>> {
    let cast = Cast::of(&results.scenario);
    let tell = |figure: &Figure| {
        let store = figure.metric.name.strip_prefix("goes_short.")?;
        let side = cast.players().find(|side| Some(&side.name) == figure.metric.side.as_ref())?;
        shortage(results, side, store)
    };
    results.figures.iter().map(tell).collect()
}

/// How often, from when and how badly a side goes short of a store.
pub fn shortage(results: &Results, side: &SideSummary, store: &str) -> Option<String> {
    /// With less of its need met than this, a side is said to be starved.
    const STARVED: f64 = 2.0 / 3.0;
    let of = |name: &str| results.value(Some(&side.name), &format!("{name}.{store}"));
    let tenths = |figure: f64| (figure * 10.0).round() / 10.0;
    let (noun, turns) = (results.scenario.turn_noun(), results.scenario.turns());
    let short = of("goes_short").filter(|&share| share >= 0.005)?;
    let (met, first, out) = (of("need_met")?, of("first_turn_short")?, tenths(of("turns_out")?));
    let verdict = if met < STARVED { "is starved of" } else { "runs short of" };
    let how_often = if short < 1.0 { format!("{} of campaigns", percent(short)) } else { "every campaign".into() };
    let about = if (first - first.round()).abs() < 1e-9 { "" } else { "about " };
    let none = if out > 0.0 { format!(", and is out of it in {out} of the {turns} {noun}s") } else { String::new() };
    Some(format!(
        "{} {verdict} {} in {how_often}, from {about}{noun} {}: it gets {} of what it needs{none}.",
        side.title,
        store.replace('_', " "),
        first.round(),
        percent(met)
    ))
}

/// The printed recovery that is furthest from what is really regained, if that is two points or more.
pub fn recovery(results: &Results) -> Option<String> {
    let cast = Cast::of(&results.scenario);
    let shares = cast.players().cartesian_product(["winner", "draw", "loser"]).filter_map(|(side, result)| {
        let share = |kind: &str| results.value(Some(&side.name), &format!("{kind}_recovery_{result}"));
        Some((side, result, share("printed")?, share("effective")?))
    });
    let (side, result, printed, real) = shares.max_by(|a, b| (a.2 - a.3).abs().total_cmp(&(b.2 - b.3).abs()))?;
    let after = match result {
        "winner" => "a win",
        "loser" => "a defeat",
        _ => "a draw",
    };
    ((printed - real).abs() >= 0.02).then(|| {
        format!(
            "After {after} {} really regains {} of its losses, where the rules print {}.",
            side.title,
            percent(real),
            percent(printed)
        )
    })
}

/// Whether the first battle decides the campaign, for the side to which it means most.
pub fn snowball(results: &Results) -> Option<String> {
    let cast = Cast::of(&results.scenario);
    let of = |side: &str, name: &str| results.value(Some(side), name);
    let weight = |side: &str| of(side, "snowball").or(of(side, "first_battle_edge"));
    let sides = cast.players().filter_map(|side| Some((side, weight(&side.name)?.abs())));
    let (side, _) = sides.max_by(|a, b| a.1.total_cmp(&b.1))?;
    snowball_for(results, side)
}

/// Whether the first battle decides the campaign for one side.
pub fn snowball_for(results: &Results, side: &SideSummary) -> Option<String> {
    let chances = |prefix: &str| {
        let chance = |result| results.value(Some(&side.name), &format!("{prefix}win_after_first_{result}"));
        ["win", "loss"].map(|result| chance(result).map(in_100))
    };
    let [won, lost] = chances("");
    let played = format!(
        "{} takes the campaign {} times in 100 after winning its first battle and {} after losing it",
        side.title, won?, lost?
    );
    let snowball = results.figure(Some(&side.name), "snowball").and_then(|figure| figure.estimate);
    let (Some(snowball), [Some(won), Some(lost)]) = (snowball, chances("baseline_")) else {
        return Some(format!("{played}; a comparison with no carry-over is not applicable here."));
    };
    let size = (snowball.value.abs() * 100.0).round();
    let verdict = if snowball.low > 0.0 && size >= 2.0 {
        format!("So the campaign snowballs: carry-over makes that battle count for {size} points more")
    } else if snowball.high < 0.0 && size >= 2.0 {
        format!("So carry-over makes that battle count for {size} points less, not more")
    } else {
        "So little or no snowballing shows".to_owned()
    };
    Some(format!("{played}; with no carry-over it would be {won} and {lost}. {verdict}."))
}

/// From when the side behind has next to no hope.
pub fn no_return(results: &Results) -> Option<String> {
    let scenario = &results.scenario;
    let (noun, last) = (scenario.turn_noun(), scenario.first_turn() + scenario.turns() - 1);
    let turn = results.value(None, "point_of_no_return").filter(|_| scenario.turns() > 1)?;
    let baseline = results.value(None, "baseline_point_of_no_return");
    Some(if turn >= f64::from(last) {
        format!("The side behind has a real chance until the last {noun}.")
    } else {
        let baseline = baseline.map_or(String::new(), |turn| format!(" ({noun} {turn} with no carry-over)"));
        capital(&format!("after {noun} {turn} of {last} the side behind wins less than 1 time in 20{baseline}."))
    })
}
