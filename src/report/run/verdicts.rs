//! The four verdicts in words. Each says what its [`Ruling`] says, and adds only the figures behind it.

use itertools::Itertools;

use super::{sentences, winners};
use crate::analysis::{
    Answer, Balance, Concern, FOREGONE, Figure, Metric, Question, Reading, Results, Ruling, SLIGHT, Standing,
};
use crate::army::MeasureId;
use crate::prose::{in_100, percent};
use crate::report::wording::{SideLabels, whole_points};

/// With an evenness over this, the players are too nearly level for one to be named.
const LEVEL: f64 = 0.96;

/// One verdict, ready to be printed.
pub struct WordedVerdict {
    pub ruling: Ruling,
    pub question: &'static str,
    /// A word or four.
    pub reply: &'static str,
    pub text: String,
}

impl WordedVerdict {
    pub fn paragraph(&self) -> String {
        format!("{} {}. {}", self.question, self.reply, self.text)
    }
}

pub fn told(results: &Results) -> [WordedVerdict; 4] {
    let balance = results.balance();
    balance.verdicts().map(|ruling| {
        let sentences = match ruling.question {
            Question::Fair => vec![Some(winners::winners(results)), fairness(results, &balance, &ruling)],
            Question::Snowballs => snowball(results, &balance),
            Question::DecidedEarly => vec![Some(suspense(results, &balance))],
            Question::ArmiesLast => vec![worn_out(results, &ruling), sentences::wear(results)],
        };
        let text = sentences.into_iter().flatten().join(" ");
        WordedVerdict { question: question(ruling.question), reply: reply(&ruling), text, ruling }
    })
}

pub fn question(question: Question) -> &'static str {
    match question {
        Question::Fair => "Is it fair?",
        Question::Snowballs => "Does it snowball?",
        Question::DecidedEarly => "Is it decided too early?",
        Question::ArmiesLast => "Do the armies last?",
    }
}

/// The answer alone, as it stands within a sentence.
pub fn answer(answer: Answer) -> &'static str {
    match answer {
        Answer::Yes => "yes",
        Answer::No => "no",
        Answer::Borderline => "borderline",
        Answer::NotApplicable => "cannot say",
    }
}

fn reply(ruling: &Ruling) -> &'static str {
    let Some(reading) = &ruling.reading else { return "Cannot say" };
    match (ruling.answer, reading.standard.concern, reading.standing()) {
        (Answer::No, Concern::Difficulty, Some(Standing::Below)) => "No, too hard",
        (Answer::No, Concern::Difficulty, _) => "No, too easy",
        (Answer::No, Concern::Snowball, _) if has_an_edge(reading) => "No, only a little",
        (Answer::No, ..) => "No",
        (Answer::Yes, ..) => "Yes",
        (Answer::Borderline | Answer::NotApplicable, ..) => "Borderline",
    }
}

fn has_an_edge(snowball: &Reading) -> bool {
    snowball.estimate.low > 0.0 && snowball.estimate.value >= SLIGHT
}

fn fairness(results: &Results, balance: &Balance, ruling: &Ruling) -> Option<String> {
    let (cast, reading) = (SideLabels::of(&results.scenario), ruling.reading.as_ref()?);
    if reading.standard.concern == Concern::Difficulty {
        let who = if cast.player_count > 1 { "the players, taken together," } else { "the player" };
        let [least, most] = [reading.standard.low, reading.standard.high].map(in_100);
        let is_even = balance.reading(Concern::Fairness).is_some_and(|even| even.standing() == Some(Standing::Within));
        let even = if is_even && ruling.is_sound() { " Among themselves it is fair too." } else { "" };
        return Some(format!("A fair challenge gives {who} from {least} to {most}.{even}"));
    }
    let [best, worst] = [clear_of_the_rest(balance.players()), clear_of_the_rest(balance.players().rev())];
    let name = |placed: Option<&Figure>, otherwise: &'static str| {
        placed.map_or(otherwise.to_owned(), |wins| cast.who(&wins.metric))
    };
    let (favourite, underdog) = (name(best, "the best placed"), name(worst, "the worst placed"));
    let player = cast.winner_noun("player");
    Some(match ruling.answer {
        Answer::Yes if balance.players().count() == 1 => "They are all alike, so none is favoured.".into(),
        Answer::No => format!("That is over five wins for {favourite} to every four for {underdog}."),
        Answer::Yes if best.is_some() && reading.estimate.high < LEVEL => {
            format!("That leans to {favourite}, but by no more than five wins to four.")
        }
        Answer::Yes => format!("No {player} has over five wins to another's four."),
        _ => format!("These runs cannot tell whether one {player} has over five wins to another's four."),
    })
}

/// The first of some shares of the wins, if luck cannot have parted it from the second.
pub fn clear_of_the_rest<'a>(mut shares: impl Iterator<Item = &'a Figure>) -> Option<&'a Figure> {
    let (first, second) = shares.next_tuple()?;
    let gap = first.estimate?.less(second.estimate?);
    (gap.low > 0.0 || gap.high < 0.0).then_some(first)
}

/// What the first battle does to the later ones.
fn later_battles(results: &Results, snowball: &Reading) -> Option<String> {
    let side = snowball.standard.metric.side.as_deref();
    let [won, lost] =
        [MeasureId::LaterBattlesAfterWin, MeasureId::LaterBattlesAfterLoss].map(|id| results.of(side, &id));
    Some(format!(
        "After winning its first battle {} takes {} of the later ones, and after losing it {}, a draw counting half.",
        SideLabels::of(&results.scenario).who(&snowball.standard.metric),
        percent(won?.value),
        percent(lost?.value)
    ))
}

fn snowball(results: &Results, balance: &Balance) -> Vec<Option<String>> {
    let reading = balance.reading(Concern::Snowball);
    let grade = reading.map_or_else(
        || match balance.reading(Concern::LosingPays) {
            _ if results.scenario.is_cup() => "Every battle is a play-off, and those do not count.".to_owned(),
            Some(_) => "Too few campaigns go on to a second battle for the first to be followed into it.".to_owned(),
            None => "In these runs no player's first battle could be either won or lost by its own dice.".to_owned(),
        },
        |reading| {
            let limit = whole_points(reading.standard.high);
            match reading.standing() {
                Some(Standing::Above) => format!("A gap of over {limit} is a snowball."),
                None => format!("These runs cannot tell whether the gap is over {limit}, which would be a snowball."),
                _ if has_an_edge(reading) => format!("That is an edge, but a snowball is a gap of over {limit}."),
                _ if reading.estimate.high < 0.0 && reading.estimate.value <= -SLIGHT => "The loser catches up.".into(),
                _ if reading.estimate.half_width() > SLIGHT => "These runs show no lasting edge from it.".into(),
                _ => "The first battle gives no lasting edge.".into(),
            }
        },
    );
    let figures = reading.filter(|reading| reading.estimate.value != 0.0).and_then(|own| later_battles(results, own));
    let is_small = reading.is_none_or(|own| own.estimate.high.max(-own.estimate.low) <= own.standard.high);
    let is_settled = balance.reading(Concern::Suspense).is_some_and(Reading::is_breach);
    let elsewhere =
        "Yet little is left to play for at halfway: later battles may feed back, or something else may settle it.";
    let pays = balance.reading(Concern::LosingPays).filter(|worth| worth.is_breach());
    vec![
        figures,
        Some(grade),
        reading.and_then(|_| how_counted(results)),
        (is_small && is_settled).then(|| elsewhere.into()),
        pays.map(|own| losing_pays(results, own)),
    ]
}

/// Which battles a snowball is taken over, where that is not simply all of them as they are played.
pub fn how_counted(results: &Results) -> Option<String> {
    let (scenario, first) = (&results.scenario, results.scenario.first_turn());
    let notes = [
        (first > 1).then(|| format!("Battles are counted from {} {first}, where play starts.", scenario.turn_noun())),
        scenario.is_swiss().then(|| "This is taken with random pairings, as Swiss ones hide a snowball.".into()),
        scenario.seeds().map(|_| "Play-offs are not counted.".into()),
    ];
    notes.into_iter().flatten().reduce(|told, note| format!("{told} {note}"))
}

/// Who takes the wins that go with a player's measure: `Blue`, or `the team of Blue`.
pub fn taker(cast: &SideLabels, metric: &Metric) -> String {
    let is_in_a_team = cast.team(metric.side.as_deref()).is_some();
    if is_in_a_team { format!("the team of {}", cast.who(metric)) } else { cast.who(metric) }
}

/// What a player gains by losing its first battle.
fn losing_pays(results: &Results, worth: &Reading) -> String {
    let (cast, metric) = (SideLabels::of(&results.scenario), &worth.standard.metric);
    let loses = match cast.team(metric.side.as_deref()) {
        Some(_) => "when that player loses its first battle than when it wins it",
        None => "after losing its first battle than after winning it",
    };
    format!(
        "Losing pays: {} takes {} more of the wins {loses}.",
        taker(&cast, metric),
        whole_points(-worth.estimate.value)
    )
}

/// How much is left to play for at halfway, or why that is not asked.
pub fn suspense(results: &Results, balance: &Balance) -> String {
    let noun = results.scenario.turn_noun();
    match (balance.reading(Concern::Suspense), results.halfway) {
        (Some(reading), Some(turn)) => format!(
            "At halfway, after {noun} {turn}, {} of the result is still to play for. Under {} is too early.",
            percent(reading.estimate.value),
            percent(reading.standard.low)
        ),
        _ if !balance.is_contest() => {
            let side = SideLabels::of(&results.scenario).winner_noun("side");
            format!("One {side} wins over {} campaigns in 100, so little was ever in doubt.", in_100(FOREGONE))
        }
        (_, None) => "No battle comes before halfway.".into(),
        (None, Some(_)) => "In these runs every campaign has the same result.".into(),
    }
}

fn worn_out(results: &Results, ruling: &Ruling) -> Option<String> {
    let reading = ruling.reading.as_ref()?;
    if reading.estimate.value == 0.0 {
        return Some("In these runs no player's army ends under a quarter of its strength.".into());
    }
    let cast = SideLabels::of(&results.scenario);
    Some(format!(
        "{} ends under a quarter of its strength in {} of campaigns{}. The limit is a third.",
        cast.opening(&reading.standard.metric),
        percent(reading.estimate.value),
        if cast.players().count() > 1 { ", and no player does so more often" } else { "" }
    ))
}
