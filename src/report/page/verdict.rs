//! The four questions that every designer asks first.

use itertools::Itertools;

use super::outline::{Answer, Mood};
use crate::analysis::{Concern, Reading, Report, Standing};
use crate::report::run::sentences;
use crate::report::wording::{Cast, percent};

/// A lean of this much, though within the standard, is worth a word.
const SLIGHT: f64 = 0.02;

const TOO_CLOSE: (&str, Mood) = ("Borderline", Mood::Open);
const UNKNOWN: (&str, Mood) = ("Cannot say", Mood::Open);

pub fn answers(report: &Report) -> Vec<Answer> {
    vec![fairness(report), snowball(report), suspense(report), lasting(report)]
}

fn answer(question: &'static str, (reply, mood): (&'static str, Mood), text: Vec<Option<String>>) -> Answer {
    Answer { question, reply, mood, text: text.into_iter().flatten().join(" ") }
}

fn fairness(report: &Report) -> Answer {
    let reply = |reading: Reading| {
        let lean = (reading.estimate.value - reading.standard.low.midpoint(reading.standard.high)).abs();
        match (reading.standard.concern, reading.standing()) {
            (_, None) => TOO_CLOSE,
            (Concern::Difficulty, Some(Standing::Below)) => ("Too hard", Mood::Faulty),
            (Concern::Difficulty, Some(Standing::Above)) => ("Too easy", Mood::Faulty),
            (Concern::Difficulty, Some(Standing::Within)) => ("A fair challenge", Mood::Sound),
            (_, Some(Standing::Within)) => (if lean > SLIGHT { "Nearly" } else { "Yes" }, Mood::Sound),
            _ => ("No", Mood::Faulty),
        }
    };
    let reading = report.worst_for(Concern::Fairness).or_else(|| report.worst_for(Concern::Difficulty));
    let text = reading.is_some().then(|| sentences::winners(&report.results));
    answer("Is it fair?", reading.map_or(UNKNOWN, reply), vec![text])
}

fn snowball(report: &Report) -> Answer {
    let (results, reading) = (&report.results, report.worst_for(Concern::Snowball));
    let reply = reading.as_ref().map_or(UNKNOWN, |reading| match reading.standing() {
        Some(Standing::Above) => ("Yes", Mood::Faulty),
        None => TOO_CLOSE,
        _ if reading.estimate.low > 0.0 && (reading.estimate.value * 100.0).round() >= SLIGHT * 100.0 => {
            ("A little", Mood::Sound)
        }
        _ => ("No", Mood::Sound),
    });
    let cast = Cast::of(&results.scenario);
    let side = reading.and_then(|reading| cast.player(&reading.standard.metric));
    let text = side.map_or_else(|| sentences::snowball(results), |side| sentences::snowball_for(results, side));
    let unmeasured = "No side both wins and loses its first battle, so there is nothing to compare.";
    answer("Does it snowball?", reply, vec![text.or(Some(unmeasured.into()))])
}

fn suspense(report: &Report) -> Answer {
    let question = "Is it decided too early?";
    let Some(reading) = report.worst_for(Concern::Suspense) else {
        return answer(
            question,
            UNKNOWN,
            vec![Some("It is too short to have a halfway, or there is no lead on points to judge by.".into())],
        );
    };
    let reply = match reading.standing() {
        Some(Standing::Within) => ("No", Mood::Sound),
        Some(_) => ("Yes", Mood::Faulty),
        None => TOO_CLOSE,
    };
    let halfway = format!("A side behind at halfway goes on to win {} of campaigns.", percent(reading.estimate.value));
    answer(question, reply, vec![Some(halfway), sentences::no_return(&report.results)])
}

fn lasting(report: &Report) -> Answer {
    let standing = |concern| report.worst_for(concern).map(|reading| reading.standing());
    let reply = match [Concern::Survival, Concern::Strength, Concern::Supply].map(standing) {
        [None, ..] => UNKNOWN,
        [Some(Some(Standing::Above)), ..] => ("No", Mood::Faulty),
        [_, Some(Some(Standing::Below)), _] => ("Barely", Mood::Faulty),
        [Some(None), ..] | [_, Some(None), _] => TOO_CLOSE,
        [_, _, Some(Some(Standing::Below))] => ("Yes, but ill supplied", Mood::Open),
        _ => ("Yes", Mood::Sound),
    };
    answer("Do the armies last?", reply, vec![sentences::wear(&report.results)])
}
