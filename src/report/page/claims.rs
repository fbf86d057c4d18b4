//! Standards and mends in words.

use itertools::Itertools;

use crate::analysis::{Balance, Concern, Figure, Mend, Question, Reading, Remedy, Standard, Standing};
use crate::campaign::Scenario;
use crate::prose::{listed, percent};
use crate::report::run::verdicts::{self, clear_of_the_rest};
use crate::report::run::winners::who_wins;
use crate::report::wording::{SideLabels, noun};

/// What it means for a measure to lie where it does in `balance`, as a sentence with no full stop.
pub fn claim(cast: &SideLabels, balance: &Balance, standard: &Standard, standing: Standing) -> String {
    let side = standard.metric.side.as_ref().map_or("The players".into(), |_| cast.opening(&standard.metric));
    if let Some(judgement) = &standard.of_rule {
        return if standing == Standing::Within { &judgement.if_sound } else { &judgement.if_not }.clone();
    }
    let named = |wins: &Figure| wins.metric.pool.as_ref().map_or_else(|| cast.who(&wins.metric), |pool| pool.all());
    let player = cast.winner_noun("player");
    match (standard.concern, standing) {
        (Concern::Fairness, Standing::Within) => format!("The {player}s' chances are fair"),
        (Concern::Fairness, _) => {
            match [clear_of_the_rest(balance.players()), clear_of_the_rest(balance.players().rev())] {
                [Some(best), _] => format!("The campaign favours {}", named(best)),
                [None, Some(worst)] => format!("The campaign is hard on {}", named(worst)),
                [None, None] => format!("The {player}s' chances are unequal"),
            }
        }
        (Concern::Difficulty, Standing::Above) => format!("{side} can hardly lose"),
        (Concern::Difficulty, Standing::Below) => format!("{side} can hardly win"),
        (Concern::Difficulty, Standing::Within) => "The enemy is a fair challenge".into(),
        (Concern::Suspense, Standing::Within) => "The campaign is still open at halfway".into(),
        (Concern::Suspense, _) => "The campaign is decided too early".into(),
        (Concern::Snowball, Standing::Within) => "The campaign does not snowball".into(),
        (Concern::Snowball, _) => "The campaign snowballs".into(),
        (Concern::LosingPays, Standing::Within) => "Losing the first battle does not pay".into(),
        (Concern::LosingPays, _) => "Losing the first battle pays".into(),
        (Concern::Strength, Standing::Within) => "The armies last".into(),
        (Concern::Strength, _) => format!("{side} is often worn to a remnant"),
        (Concern::Draws, Standing::Within) => "Few campaigns are drawn".into(),
        (Concern::Draws, _) => "Many campaigns are drawn".into(),
        _ => unreachable!("any other standard is a rule's"),
    }
}

/// A figure of a standard's measure: `41%`, or for a gap between two shares `12 pts`.
pub fn figure(standard: &Standard, value: f64) -> String {
    if matches!(standard.concern, Concern::Snowball | Concern::LosingPays) { points(value) } else { percent(value) }
}

/// A gap between shares, in points and tenths, as two shares that are each rounded may be a whole point from it.
pub fn points(gap: f64) -> String {
    let points = (gap * 1000.0).round() / 10.0 + 0.0;
    format!("{points} pt{}", if points.abs() == 1.0 { "" } else { "s" }).replace('-', "−")
}

fn fault(standard: &Standard) -> &str {
    match standard.concern {
        Concern::Fairness => "the campaign is unfair",
        Concern::Difficulty => "it is too hard or too easy",
        Concern::Suspense => "it is decided too early",
        Concern::Snowball => "it snowballs",
        Concern::LosingPays => "losing the first battle pays",
        Concern::Strength => "an army is worn to a remnant",
        Concern::Draws => "many campaigns are drawn",
        _ => standard.of_rule.as_ref().map_or("", |judgement| &judgement.in_short),
    }
}

fn short(question: Question) -> &'static str {
    match question {
        Question::Fair => "Fair:",
        Question::Snowballs => "Snowballs:",
        Question::DecidedEarly => "Decided too early:",
        Question::ArmiesLast => "Armies last:",
    }
}

/// A label, and what to change with what came of it.
pub fn advice(scenario: &Scenario, reading: &Reading, mend: Option<&Mend>) -> (&'static str, String) {
    let Some(Mend { remedy, after, cures, brings, balance }) = mend else {
        return (
            "No mend found.",
            "No single change that was tried comes near to mending it and leaves the other verdicts no worse.".into(),
        );
    };
    let change = match remedy {
        Remedy::Set { key, value } => {
            let before = remedy.replaces(scenario).map_or(String::new(), |before| format!(" from {before}"));
            let words = scenario.rule_at(key).and_then(|(rule, setting)| rule.in_words(setting));
            format!("Change `{key}`{before} to {value}{}", words.map_or(String::new(), |words| format!(" ({words})")))
        }
        Remedy::Variant(name) => format!("Play the variant `{name}`"),
        Remedy::SwitchOff(rule) => format!("Switch off `{rule}`"),
    };
    let (cast, after) = (SideLabels::of(scenario), figure(&reading.standard, after.value));
    let of_all = if cast.players().count() > 1 && reading.standard.metric.side.is_some() { " at worst" } else { "" };
    let of_rule =
        balance.reading_like(&reading.standard).and_then(|mended| mended.standard.of_rule.as_ref()?.as_found.clone());
    let result = of_rule.unwrap_or_else(|| format!("the {} is {after}{of_all}", noun(&reading.standard.metric)));
    let mut verdicts = balance
        .verdicts()
        .into_iter()
        .map(|ruling| format!("{} {}.", short(ruling.question), verdicts::answer(ruling.answer)));
    let mut text = format!(
        "{change}. Played so on fresh dice, {result}; {}. {}",
        who_wins(&cast, &balance.wins),
        verdicts.join(" ")
    );
    if !brings.is_empty() {
        text += &format!(
            " But it brings or worsens a fault: {}.",
            listed(brings.iter().filter_map(|&concern| Some(fault(&balance.reading(concern)?.standard))))
        );
    }
    if remedy.changes_an_assumption(scenario) {
        text += " That setting is one of the scenario's assumptions.";
    }
    (if *cures { "To mend it:" } else { "To ease it:" }, text)
}
