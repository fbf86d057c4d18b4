//! What the games show, and what they leave open.

use itertools::Itertools;

use crate::analysis::{Estimate, Fit, Frequency, Happening, Results};
use crate::army::MeasureId;
use crate::campaign::SideSummary;
use crate::prose::{count, in_100, listed, percent, thousands};
use crate::report::sides::{MOST_ABREAST, a_spread_of};
use crate::report::wording::SideLabels;

/// A share known to within this, either way, counts as settled, unless it may be no help at all.
const SETTLED: f64 = 0.05;

const MOST_STRANGERS_NAMED: usize = 6;

/// `39–78%`.
pub fn range(share: Estimate) -> String {
    format!("{:.0}–{:.0}%", share.low * 100.0, share.high * 100.0)
}

pub fn losses(fit: &Fit) -> String {
    let parts = ["the winner", "a side that drew", "the loser"].into_iter().zip(&fit.costs);
    let seen = parts.filter(|(_, cost)| cost.armies > 0).enumerate().map(|(place, (who, cost))| match place {
        0 => format!("{who} lost {} of its strength on average", percent(cost.mean.value)),
        _ => format!("{who} {}", percent(cost.mean.value)),
    });
    let drawn = fit.frequencies.iter().find(|seen| seen.happening == Happening::Draw).map_or(0, |seen| seen.times);
    let draws = match drawn {
        0 => "None was drawn, so what a draw costs is a guess.".to_owned(),
        _ if drawn == fit.games => "None was decided, so what a win or a defeat costs is a guess.".to_owned(),
        1 => "One was drawn.".to_owned(),
        more => format!("{} were drawn.", thousands(more)),
    };
    format!("In your {} {}. {draws}", count(fit.games, "game"), listed(seen))
}

pub fn numbers(fit: &Fit) -> String {
    let wins = fit.fifth_stronger;
    let effect = format!("an army a fifth stronger wins {} decided battles in 100", in_100(wins.value));
    let open = format!("anything from {:.0} to {:.0} is plausible", wins.low * 100.0, wins.high * 100.0);
    let matters = "Snowballing depends on exactly this, so it is an assumption with that range.";
    if fit.uneven_games == 0 {
        format!(
            "The armies were always even, so the games cannot show how much numbers help. The fit supposes that \
             {effect}, but {open}. {matters}"
        )
    } else if wins.half_width() > SETTLED || wins.low <= 0.5 {
        format!("The games do not settle how much numbers help. At the best guess {effect}, but {open}. {matters}")
    } else {
        format!("The games show how much numbers help: {effect}, and {open}.")
    }
}

pub fn sides(fit: &Fit, cast: &SideLabels) -> Option<String> {
    let edge = |(side, edge): &(String, Estimate)| {
        let record = fit.frequencies.iter().find(|seen| seen.happening == Happening::SideWins(side.clone()));
        let Frequency { times, games, played, .. } = record?;
        let verdict = match (edge.low > 0.5, edge.high < 0.5) {
            (true, _) => "it has a real edge",
            (_, true) => "it is at a real disadvantage",
            _ => "the games show no sure edge either way, so it is given none, and the range is an assumption",
        };
        Some(format!(
            "{} won {} of {}, which could mean a true rate of {}. Allowing for numbers, {verdict}.",
            cast.title(Some(side)),
            thousands(*times),
            count(*games, "game"),
            range(*played)
        ))
    };
    let strangers = (!fit.strangers.is_empty()).then(|| {
        let named = fit.strangers.iter().take(MOST_STRANGERS_NAMED).cloned();
        let rest = fit.strangers.len().saturating_sub(MOST_STRANGERS_NAMED);
        let names = listed(named.chain((rest > 0).then(|| count(rest as u64, "other"))));
        let names_of = |side: &SideSummary| match cast.pool(&side.name).map(|pool| &pool.names[..]) {
            Some([first, .., last]) => format!("{first} to {last}"),
            _ => side.name.clone(),
        };
        let own = listed(cast.sides.iter().map(names_of));
        format!("No edge is fitted for {names}, as the scenario's sides are {own}.")
    });
    // Of many sides, only those with a sure edge are told one by one.
    let is_told =
        |(_, edge): &&(String, Estimate)| fit.edges.len() <= MOST_ABREAST || edge.low > 0.5 || edge.high < 0.5;
    let (told, rest): (Vec<_>, Vec<_>) = fit.edges.iter().partition(is_told);
    let rest = (!rest.is_empty()).then(|| format!("Allowing for numbers, the games show no sure edge either way for {}, so none is given, and each range is an assumption.", count(rest.len() as u64, if told.is_empty() { "side" } else { "other side" })));
    Some(told.into_iter().filter_map(edge).chain(rest).chain(strangers).join(" ")).filter(|text| !text.is_empty())
}

pub fn campaign(fit: &Fit, cast: &SideLabels) -> String {
    // Fitted edges may part players who were alike, so a pool's figure is the mean of its members'.
    let figure = |results: &Results, side: &SideSummary, id: &MeasureId| {
        let names = cast.pool(&side.name).map_or(std::slice::from_ref(&side.name), |pool| &pool.names);
        let each = names.iter().map(|name| Some(results.of(Some(name), id)?.value));
        Some(each.sum::<Option<f64>>()? / names.len() as f64)
    };
    let players = cast.players().collect_vec();
    let (all, shown) =
        (players.len(), a_spread_of(players, |side| figure(&fit.after, side, &MeasureId::WinShare).unwrap_or(0.0)));
    let mut sides = shown.iter().map(|side| {
        let [wins, left] = [MeasureId::WinShare, MeasureId::FinalStrength].map(|id| {
            let [after, before] =
                [&fit.after, &fit.before].map(|results| figure(results, side, &id).map_or("–".into(), percent));
            format!("{after} (was {before})")
        });
        let who = cast.pool(&side.name).map_or(side.title.clone(), |pool| format!("on average each of {}", pool.all()));
        let takes = if side.team.is_some() { "sees its team take" } else { "takes" };
        format!("{who} {takes} {wins} of the wins and ends with {left} of its strength")
    });
    let rest = if shown.len() < all {
        format!(" The wins of the other {} lie between those.", all - shown.len())
    } else {
        String::new()
    };
    format!("Over a campaign of the fitted battles, {}.{rest}", sides.join("; "))
}
