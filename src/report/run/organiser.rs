//! The organiser's questions in words, and the chart of who stays in the running.

use itertools::Itertools;

use super::charts::{by_turn, chart, course_series, some_of_all};
use crate::analysis::{Course, Grade, OpeningLuck, Results, ScheduleLuck, Sway, UNFAIR, Underdog};
use crate::army::LeagueMeasure::{self, *};
use crate::campaign::SideSummary;
use crate::prose::{capital, count, in_100, listed, percent};
use crate::report::chart::{Axis, AxisUnit, Chart, CurvePanel, Plot};
use crate::report::sides::{MOST_ABREAST, SideLabels, a_spread_of, team_in_prose};
use crate::report::wording::{amount, gap};

/// One question with its answer.
pub struct OrganisersAnswer {
    pub question: &'static str,
    /// A few words.
    pub reply: String,
    /// The figure behind it, in a sentence or two.
    pub text: String,
    /// Any more figures, for the page.
    pub more: Option<String>,
    /// How they were measured, for the page.
    pub method: &'static str,
}

pub const UNDERDOG: &str = "Does the underdog get enough help, or too much?";

/// Each question that applies.
pub fn answers(results: &Results) -> Vec<OrganisersAnswer> {
    let cast = SideLabels::of(&results.scenario);
    if cast.player_count < 3 {
        return Vec::new();
    }
    let grades = results.grades();
    let are_allies = grades.as_ref().is_some_and(|grades| {
        let teams = grades.iter().flat_map(|grade| &grade.players).map(|side| &side.team);
        { teams }.all_equal_value().is_ok_and(Option::is_some)
    });
    let answers = [
        grades.as_ref().and_then(|[best, _]| best_player(results, &cast, best, are_allies)),
        running(results, &cast, grades.as_ref().filter(|_| !are_allies).map(|[_, weakest]| weakest)),
        byes(results, &cast),
        schedule(results, &cast),
        seeding(results),
        challenges(results, &cast),
        underdog(results),
    ];
    answers.into_iter().flatten().collect()
}

pub fn paragraphs(results: &Results) -> impl Iterator<Item = String> {
    answers(results).into_iter().map(|own| format!("{} {}. {}", own.question, own.reply, own.text))
}

/// `Anna`, `the 3 veterans` or `Anna, Bob and 7 others`.
fn named(cast: &SideLabels, grade: &Grade) -> String {
    let names = grade.records.iter().map(|own| own.pool.as_ref().map_or_else(|| cast.who(own), |pool| pool.all()));
    if grade.records.len() <= MOST_ABREAST {
        return listed(names);
    }
    let others = grade.players.iter().filter(|side| !grade.records[..2].iter().any(|own| own.covers(&side.name)));
    listed(names.take(2).chain([count(others.count() as u64, "other")]))
}

/// `They have the best record, taking 63% of their battles.`
fn record(results: &Results, grade: &Grade, which: &str) -> Option<String> {
    let (they_have, their) =
        if grade.players.len() == 1 { ("That player has", "its") } else { ("Those players have", "their") };
    let score = percent(results.mean_of(&grade.players, BattleScore)?);
    Some(format!("{they_have} the {which} record, taking {score} of {their} battles."))
}

/// `The 3 veterans together win 57 campaigns in 100, where even chances would give 25.`
fn chances(cast: &SideLabels, grade: &Grade) -> String {
    let (who, teams) = (named(cast, grade), grade.players.iter().map(|side| &side.team).unique().collect_vec());
    let wins = match (grade.players.len(), &teams[..]) {
        (1, [None]) => format!("{who} wins"),
        (_, [None]) => format!("{who} together win"),
        (_, [Some(_)]) => format!("the team of {who} wins"),
        _ => format!("the teams of {who} together win"),
    };
    let (times, even) = (in_100(grade.wins.min(1.0)), in_100(grade.even));
    let noun = if matches!(&*times, "1" | "under 1") { "campaign" } else { "campaigns" };
    format!("{} {times} {noun} in 100, where even chances would give {even}.", capital(&wins))
}

fn best_player(results: &Results, cast: &SideLabels, best: &Grade, are_allies: bool) -> Option<OrganisersAnswer> {
    let reply = match best.wins {
        _ if best.even >= 1.0 => return None,
        _ if are_allies => "Just as often as the weakest, as they are allies",
        wins if wins < best.even + 0.01 => "No more often than any other",
        wins if wins < best.even * UNFAIR => "Only a little more often than by chance",
        0.55.. => "Usually",
        0.45.. => "About half the time",
        _ => "More often than others, but usually not",
    };
    Some(OrganisersAnswer {
        question: "Does the best player win?",
        reply: reply.into(),
        text: chances(cast, best),
        more: record(results, best, "best"),
        method: "Players are judged by the share of their battles that they take, a draw counting half.",
    })
}

fn prize(results: &Results) -> &'static str {
    if results.scenario.seeds().is_some() { "a place in the play-offs" } else { "the top of the table" }
}

fn running(results: &Results, cast: &SideLabels, weakest: Option<&Grade>) -> Option<OrganisersAnswer> {
    let players: Vec<SideSummary> = weakest.map_or_else(|| results.scenario.players(), |grade| grade.players.clone());
    let turns = results.of(None, &Turns.id())?.value;
    let in_reach = results.mean_of(&players, TurnsInReach)?;
    let tenths = |number: f64| (number * 10.0).round() / 10.0;
    let who = match (players.len(), players.iter().any(|side| side.team.is_some())) {
        (1, false) => "it",
        (1, true) => "its team",
        (_, false) if weakest.is_some() => "each",
        (_, false) => "a player",
        (_, true) => "each one's team",
    };
    let who = if weakest.is_none() && cast.has_teams() { "a player's team" } else { who };
    let lasts = format!(
        "On average {who} begins {} of the {} {}s with {} still in reach.",
        tenths(in_reach),
        tenths(turns),
        results.scenario.turn_noun(),
        prize(results)
    );
    let how_long = match in_reach / turns {
        0.9.. => "to the end, or nearly",
        0.6.. => "for most of the way",
        0.4.. => "for about half of the way",
        _ => "only at the start",
    };
    let method = "A place is in reach while the most that anyone has yet gained on a rival in one turn, gained in every \
        turn that is left, would be enough. That says what is possible, and not what is likely.";
    let Some(weakest) = weakest else {
        let question = "How long does a player stay in the running?";
        return Some(OrganisersAnswer { question, reply: capital(how_long), text: lasts, more: None, method });
    };
    let reply = match weakest.wins / weakest.even {
        0.5.. => format!("Yes, {how_long}"),
        0.1.. => format!("An outside chance, {how_long}"),
        _ => "Hardly".into(),
    };
    let qualifies = results.mean_of(&players, ReachesPlayoffs).map_or(String::new(), |chance| {
        format!(" {} reaches the play-offs in {} of campaigns.", capital(who), percent(chance))
    });
    Some(OrganisersAnswer {
        question: "Does the weakest have anything to play for?",
        text: format!("{} {lasts}", chances(cast, weakest)),
        more: record(results, weakest, "worst").map(|record| record + &qualifies),
        reply,
        method,
    })
}

fn reply(sway: Sway) -> String {
    match sway {
        Sway::No => "No",
        Sway::Unclear => "These runs cannot tell",
        Sway::Little => "A little",
        Sway::Much => "Yes",
    }
    .into()
}

/// `Each gang takes 9.1% of the wins after X, and 14.2% after Y.`
fn both_ways(
    cast: &SideLabels,
    OpeningLuck { metric, shares, .. }: &OpeningLuck,
    [with, without]: [&str; 2],
) -> String {
    let [first, second] = shares.map(|share| amount(metric, share));
    let is_in_a_team = cast.player(metric).is_some_and(|side| side.team.is_some());
    let takes = if is_in_a_team { "sees its team take" } else { "takes" };
    format!("{} {takes} {first} of the wins {with}, and {second} {without}.", cast.opening(metric))
}

fn is_measured(results: &Results, measure: LeagueMeasure) -> bool {
    results.figures.iter().any(|figure| figure.metric.id == measure.id() && figure.estimate.is_some())
}

fn byes(results: &Results, cast: &SideLabels) -> Option<OrganisersAnswer> {
    let (noun, luck) = (results.scenario.turn_noun(), results.opening_luck(ByeWorth));
    let fixed = "The same players always have the first byes, so what a bye does cannot be told from who they are.";
    is_measured(results, AfterBye).then(|| OrganisersAnswer {
        question: "Do byes sway it?", more: None,
        reply: luck.as_ref().map_or("Cannot say".into(), |luck| reply(luck.sway)),
        text: luck.map_or(fixed.into(), |luck| both_ways(cast, &luck, [&format!("after a bye in the first {noun}"), "otherwise"])),
        method: "Later byes may go to whoever is doing badly, so only the first is counted, each player against itself. \
            The figures are for the player whom it sways most.",
    })
}

fn schedule(results: &Results, cast: &SideLabels) -> Option<OrganisersAnswer> {
    let ScheduleLuck { pool, ends, sway } = results.schedule_luck()?;
    let [least, most] = ends.map(|wins| {
        let share = amount(&wins.metric, wins.estimate.map_or(0.0, |share| share.value));
        if sway >= Sway::Little { format!("{share} ({})", cast.who(&wins.metric)) } else { share }
    });
    Some(OrganisersAnswer {
        question: "Does the schedule sway it?",
        more: None,
        reply: reply(sway),
        text: format!(
            "{} differ only in their places in it, and take from {least} to {most} of the wins.",
            capital(&pool.all())
        ),
        method: "A place in the schedule is a player's opponents, their order, and its byes.",
    })
}

fn seeding(results: &Results) -> Option<OrganisersAnswer> {
    let top = results.of(None, &TopSeedWins.id())?.value;
    let metric = &results.figures.iter().find(|figure| figure.metric.id == SeedWorth.id())?.metric;
    let (reply, worth) = match results.seed_luck() {
        None => (
            "Cannot say".into(),
            "Sides are seldom or never level at the top, so a seed cannot be told from its holder.".into(),
        ),
        Some((worth, sway)) => {
            let way = if worth.value < 0.0 { "less" } else { "more" };
            let gain = match sway {
                Sway::No | Sway::Unclear => "is not seen to win noticeably more often than".into(),
                _ => format!("takes {} {way} of the titles than", gap(metric, worth.value)),
            };
            (
                reply(sway),
                format!("Where sides are level at the top and seeded by lot, the first seed {gain} the last of them."),
            )
        }
    };
    Some(OrganisersAnswer {
        question: "Does seeding sway it?",
        text: worth,
        more: Some(format!("In all, for whatever reason, the top seed wins {} of the play-offs.", percent(top))),
        reply,
        method: "The top seed is often the best player anyway. Only a seed that was diced for shows what the seed does.",
    })
}

fn challenges(results: &Results, cast: &SideLabels) -> Option<OrganisersAnswer> {
    let (score, luck) = (results.of(None, &ChallengerScore.id())?.value, results.opening_luck(ChallengeWorth));
    let picking = format!("when it picks its opponent in the first {}", results.scenario.turn_noun());
    let fixed = "The same players always make the first challenges, so the order cannot be told from who they are.";
    let opening = luck.as_ref().map_or(fixed.into(), |luck| both_ways(cast, luck, [&picking, "when it is picked"]));
    Some(OrganisersAnswer {
        question: "Does the order of challenges sway it?",
        reply: luck.map_or("Cannot say".into(), |luck| reply(luck.sway)),
        text: opening,
        more: Some(format!("Challengers take {} of all battles.", percent(score))),
        method: "Later challenges may go by the table, so only the first is counted, each player against itself. The \
            figures are for the player whom it sways most.",
    })
}

fn underdog(results: &Results) -> Option<OrganisersAnswer> {
    let (fate, score) = results.underdog()?;
    let (reply, why) = match fate {
        Underdog::LosingPays => ("Too much", "it pays to lose the first one"),
        Underdog::Favourite => ("Too much", "so is the favourite"),
        Underdog::CatchesUp => ("Enough", "the loser of a first battle catches up"),
        Underdog::HoldsOn => ("No more is needed", "no lasting harm is seen from losing the first"),
        Underdog::FallsBack => ("Not enough to undo a defeat", "losing the first makes later ones harder"),
    };
    Some(OrganisersAnswer {
        question: UNDERDOG,
        more: None,
        reply: reply.into(),
        text: format!(
            "The side that comes to a battle behind on points takes {} of such battles, and {why}.",
            percent(score.value)
        ),
        method: "The side behind is often the weaker player, so a share under half is no fault by itself. What a defeat \
            does is the snowball.",
    })
}

/// How often each player is still in the running after each turn.
pub fn in_reach(results: &Results) -> Option<Chart> {
    let cast = SideLabels::of(&results.scenario);
    let speakers = cast.players().unique_by(|side| side.team.as_ref().unwrap_or(&side.name));
    let courses =
        speakers.filter_map(|side| Some((side, results.course_of(Some(&side.name), &InReach.id())?))).collect_vec();
    let total = |course: &Course| course.points.iter().map(|point| point.mean.value).sum::<f64>();
    let (all, courses) = (courses.len(), a_spread_of(courses, |(_, course)| total(course)));
    let team = |side: &SideSummary| cast.contestants.iter().find(|team| side.team.as_ref() == Some(&team.name));
    // Nothing changes once the play-offs begin.
    let shown = 1 + (results.scenario.turns() - results.scenario.seeds().map_or(0, u64::ilog2)) as usize;
    let series = courses.iter().map(|(side, course)| {
        let mut series = course_series(course, &team(side).unwrap_or(side).title, cast.colour(Some(&side.name)));
        series.values.truncate(shown);
        series
    });
    let y = Axis::new("Campaigns in which it is still in the running", AxisUnit::Percent).including(0.0).including(1.0);
    let (side, least) = courses.iter().min_by(|a, b| total(a.1).total_cmp(&total(b.1)))?;
    let (point, noun) =
        (least.points.get(shown.checked_sub(2).filter(|&last| last > 0)?)?, results.scenario.turn_noun());
    let who = team(side).map_or_else(|| cast.in_prose(&side.name), team_in_prose);
    let title = format!(
        "After {noun} {}, {} is in reach for {who} in {} of campaigns",
        point.turn,
        prize(results),
        percent(point.mean.value)
    );
    let panel = CurvePanel { y, series: series.collect(), ..CurvePanel::default() };
    let plot = by_turn(results, least.points.iter().take(shown).map(|point| point.turn), vec![panel]);
    let shows = format!("After each {noun}{}; a finished campaign keeps its last", some_of_all(courses.len(), all));
    Some(chart(results, &title, &shows, Plot::Curves(plot)))
}
