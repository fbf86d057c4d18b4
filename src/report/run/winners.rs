//! Who wins, in one sentence.

use itertools::Itertools;

use crate::analysis::{Figure, Results};
use crate::army::MeasureId;
use crate::prose::{capital, in_100, listed, percent};
use crate::report::sides::SideLabels;
use crate::report::wording::parts_of_100;

/// With more than this, the sentence names only the best placed and the worst.
const MOST_NAMED: usize = 8;

/// A side, a team or a pool, with its wins in 100.
struct Taker {
    who: String,
    verb: String,
    times: String,
    /// Players come first, the best placed at their head.
    place: (bool, i64),
}

fn share(wins: &Figure) -> f64 {
    wins.estimate.map_or(0.0, |share| share.value)
}

fn takers(cast: &SideLabels, wins: &[Figure]) -> Vec<Taker> {
    let pool_of = |wins: &Figure| {
        let name = wins.metric.side.as_deref()?;
        wins.metric.pool.clone().or_else(|| cast.pool(name).filter(|pool| pool.has(name)).cloned())
    };
    let mut rounded = parts_of_100(&wins.iter().map(share).collect_vec()).into_iter();
    let is_whole = wins.iter().all(|wins| pool_of(wins).is_none()) && wins.len() <= MOST_NAMED;
    // A few that round alike keep the order of the file.
    let fineness = if wins.len() > MOST_NAMED { 1e9 } else { 100.0 };
    let groups = wins.chunk_by(|a, b| pool_of(a).is_some() && pool_of(a) == pool_of(b));
    let groups = groups.map(|alike| {
        let (first, mean) = (&alike[0], alike.iter().map(share).sum::<f64>() / alike.len() as f64);
        let is_player = pool_of(first).is_some_and(|pool| cast.players().any(|side| side.name == pool.name));
        Taker {
            who: pool_of(first).map_or_else(|| cast.who(&first.metric), |pool| format!("each of {}", pool.all())),
            verb: cast.verb(&first.metric, "win"),
            times: rounded.next().filter(|_| is_whole).or_else(|| range(alike)).unwrap_or_else(|| in_100(mean)),
            place: (!is_player && cast.player(&first.metric).is_none(), -(mean * fineness).round() as i64),
        }
    });
    groups.unique_by(|taker| taker.who.clone()).sorted_by_key(|taker| taker.place).collect()
}

/// `15 to 25`, if the order in which alike players meet each other surely parts them.
fn range(alike: &[Figure]) -> Option<String> {
    let (least, most) = alike.iter().minmax_by(|a, b| share(a).total_cmp(&share(b))).into_option()?;
    let [least, most] = [least.estimate?, most.estimate?].map(|share| share.among(alike.len()));
    (most.low > least.high).then(|| [least, most].map(|share| in_100(share.value)).iter().dedup().join(" to "))
}

/// `Blue wins 52 campaigns in 100 and Red 48`.
pub fn who_wins(cast: &SideLabels, wins: &[Figure]) -> String {
    let takers = takers(cast, wins);
    // `Gang 2 9` would be hard to read.
    let repeats_verb = (cast.side_count > 4 || cast.sides.iter().any(|side| side.group.is_some()))
        && takers.iter().any(|taker| taker.who.ends_with(char::is_numeric));
    let told = |(place, Taker { who, verb, times, .. }): (usize, &Taker)| match (place, &**times) {
        (0, "1" | "under 1") => format!("{who} {verb} {times} campaign in 100"),
        (0, _) => format!("{who} {verb} {times} campaigns in 100"),
        _ if repeats_verb => format!("{who} {verb} {times}"),
        _ => format!("{who} {times}"),
    };
    match takers.iter().rfind(|taker| !taker.place.0).filter(|_| takers.len() > MOST_NAMED) {
        Some(Taker { who, verb, times, .. }) => {
            format!(
                "{}, and so on down to {who}, who {verb} {times}",
                takers.iter().enumerate().take(3).map(told).join(", ")
            )
        }
        None => listed(takers.iter().enumerate().map(told)),
    }
}

/// Who wins, and how often nobody does outright.
pub fn winners(results: &Results) -> String {
    let cast = SideLabels::of(&results.scenario);
    let (told, contestants) = (who_wins(&cast, &results.balance().wins), results.scenario.contestants());
    let outright = contestants.iter().filter_map(|side| results.of(Some(&side.name), &MeasureId::Win));
    match 1.0 - outright.map(|share| share.value).sum::<f64>() {
        ..0.005 if cast.has_teams() || cast.sides.len() < cast.side_count => format!("{}.", capital(&told)),
        ..0.005 => format!("{told}."),
        drawn => format!("With draws ({} of campaigns) split, {told}.", percent(drawn.min(1.0))),
    }
}
