//! Findings in words.

use itertools::Itertools;

use super::claims::{self, claim, points};
use super::outline::{Card, Part};
use crate::analysis::{Concern, Conclusion, Figure, Finding, Metric, Origin, Reading, Report};
use crate::army::Topic;
use crate::prose::{capital, count, listed, percent, thousands};
use crate::report::compare::aims;
use crate::report::run::{sentences, verdicts, winners};
use crate::report::wording::{SideLabels, parts_of_100, signed};

/// A sentence lists no more things than this.
const MOST_LISTED: usize = 6;

/// `a, b, c and 4 more`.
pub fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(MOST_LISTED + 1).filter(|&more| more > 0).map(|more| more + 1);
    let shown = if more.is_some() { MOST_LISTED } else { items.len() };
    listed(items.take(shown).chain(more.map(|more| format!("{more} more"))))
}

fn new(part: Part, [figure, caption, headline, text]: [String; 4]) -> Card {
    Card { figure, caption, headline, text, advice: None, part }
}

pub fn card(report: &Report, finding: &Finding) -> Card {
    let (scenario, cast) = (&report.results.scenario, SideLabels::of(&report.results.scenario));
    match finding {
        Finding::Breach { reading, mend } => {
            Card { advice: Some(claims::advice(scenario, reading, mend.as_ref())), ..breach(report, &cast, reading) }
        }
        Finding::OneBestPolicy { policy, sides, lead } => {
            let whatever = if cast.player_count > 1 { ", whatever the opponents do" } else { "" };
            let sides = some_of(sides.iter().map(|side| cast.alone(side)));
            let text = format!(
                "For {sides} it beats every other policy in the scenario{whatever}. A player who knows that has no \
                 real choice among them."
            );
            let headline = format!("One way to play is always best: `{policy}`");
            new(Part::Policies, [points(*lead), "ahead of the next best, at the least".into(), headline, text])
        }
        Finding::MissesItsAim { without, contrast } => {
            let (metric, gain) = (&contrast.metric, contrast.difference.map_or(0.0, |difference| -difference.value));
            let told = report
                .comparison
                .iter()
                .zip(cast.aim(metric))
                .filter_map(|(all, aim)| aims::answer(all, aim))
                .join(" ");
            let caption = format!("in {}, against `{without}`", cast.describe(metric));
            new(Part::Variants, [signed(metric, gain), caption, "A rule does not do what was hoped".into(), told])
        }
        Finding::RestsOnAGuess(conclusion) => guess(report, &cast, conclusion),
        Finding::DefeatPays { side, winner, loser } => {
            let text = format!(
                "{} regains {} of its losses after a defeat, but {} after a win, though the rules print no more for \
                 the loser.",
                sentences::opening(&report.results, &cast.in_prose(side)),
                percent(loser.value),
                percent(winner.value)
            );
            let [winner, loser] = [winner, loser].map(|share| (share.value * 100.0).round() / 100.0);
            let headline = "The loser recovers better than the winner".into();
            new(Part::Wear, [points(loser - winner), "more regained after a defeat".into(), headline, text])
        }
        Finding::NeverUsed(unused) => never_used(report, unused),
        Finding::NoEffect(rules) => {
            let headline = match &rules[..] {
                [only] => format!("The rule `{only}` makes no difference"),
                _ => "Some rules make no difference".into(),
            };
            let text = format!(
                "With {}{} switched off, every measure of every side came out just the same in {}.",
                if rules.len() > 1 { "any one of " } else { "" },
                some_of(rules.iter().map(|rule| format!("`{rule}`"))),
                count(report.results.runs, "campaign")
            );
            new(Part::Rules, [rules.len().to_string(), counted(rules.len(), "rule", "with no effect"), headline, text])
        }
        Finding::Doomed(units) => doomed(&cast, units),
    }
}

fn counted(number: usize, noun: &str, rest: &str) -> String {
    format!("{noun}{} {rest}", if number == 1 { "" } else { "s" })
}

fn breach(report: &Report, cast: &SideLabels, reading: &Reading) -> Card {
    let (results, standard, value) = (&report.results, &reading.standard, reading.estimate.value);
    let (key, side) = (standard.metric.side.as_deref(), &*cast.who(&standard.metric));
    if let Some(judgement) = &standard.of_rule {
        let part = if standard.metric.topic == Topic::Regains { Part::Wear } else { Part::Rules };
        let [caption, headline, text] =
            [&judgement.caption, &judgement.headline, &judgement.explanation].map(String::clone);
        return new(part, [claims::figure(standard, value), caption, headline, text]);
    }
    let balance = results.balance();
    let headline = claim(cast, &balance, standard, standard.standing(value));
    let (part, caption, text) = match standard.concern {
        Concern::Fairness => {
            let text = format!("Under {} is unfair. {}", percent(standard.low), winners::winners(results));
            (
                Part::Winning,
                format!("as many wins go to the worst placed {} as to the best", cast.winner_noun("player")),
                text,
            )
        }
        Concern::Difficulty => {
            let text = "A campaign against the rules holds its players best when either result can come up.".to_owned();
            let who = if key.is_some() { side } else { "the players" };
            (Part::Winning, format!("of the wins go to {who}"), sentences::endings(results).unwrap_or(text))
        }
        Concern::Draws => {
            let text = "Players may want a way to break the tie.".into();
            (Part::Winning, format!("of campaigns end in a draw for {side}"), text)
        }
        Concern::Strength => {
            let caption = format!("of campaigns leave {side} under a quarter of its strength");
            (Part::Wear, caption, sentences::wear(results).unwrap_or_default())
        }
        Concern::Suspense => {
            let text = "Were the second half of its battles played again, it would usually end the same way.".into();
            (Part::Momentum, "of the result is still to play for at halfway".into(), text)
        }
        Concern::Snowball => (
            Part::Momentum,
            format!("to {side} in its later battles, for winning its first"),
            verdicts::how_counted(results)
                .filter(|_| results.scenario.is_swiss())
                .into_iter()
                .chain([driver(report)])
                .join(" "),
        ),
        Concern::LosingPays => {
            let text = "A player who knows that will throw the battle.".into();
            let side = verdicts::taker(cast, &standard.metric);
            (Part::Momentum, format!("of the wins to {side}, for winning its first battle rather than losing it"), text)
        }
        _ => unreachable!("any other standard is a rule's"),
    };
    new(part, [claims::figure(standard, value), caption, headline, text])
}

/// Which rule drives the snowball.
pub fn driver(report: &Report) -> String {
    let tried = report.sensitivity.swings.iter().filter(|swing| swing.factor.origin == Origin::Switch).count();
    match (report.snowball_driver(), report.results.scenario.switches().len()) {
        (Some((rule, left)), _) => {
            format!("The rule `{rule}` drives it: with that switched off, {} are left.", points(left.value))
        }
        (None, 0) => "No one rule drives it: there is none that can be switched off.".into(),
        (None, all) if tried < all => format!(
            "Of the {tried} of its {all} rules that there was time to switch off, none halves it and leaves a contest."
        ),
        (None, _) => "No one rule drives it: none, switched off, halves it and leaves a contest.".into(),
    }
}

fn guess(report: &Report, cast: &SideLabels, conclusion: &Conclusion) -> Card {
    let Conclusion { holds, shrinks, fails, unclear, .. } = *conclusion;
    let shares = parts_of_100(&[holds, shrinks, unclear, fails].map(|worlds| conclusion.share(worlds)));
    let fates = ["surely holds", "only shrinks below its limit", "is too close to call", "is reversed"];
    let fates = fates.iter().zip(&shares).filter(|(_, share)| *share != "0");
    let fates = listed(fates.map(|(fate, share)| format!("{fate} in {share}%")));
    let hinges = conclusion.hinge.iter().chain(&conclusion.lesser_hinges).map(|key| format!("`{key}`")).collect_vec();
    let hinges = match hinges.len() {
        0 => "No one assumption stands out as the cause.".to_owned(),
        _ => format!("It rests on {}.", some_of(hinges.into_iter())),
    };
    let claim = claim(cast, &report.results.balance(), &conclusion.reading.standard, conclusion.standing);
    let text = format!("“{claim}” is true as written. Of the worlds that the assumptions allow, it {fates}. {hinges}");
    let headline = "An answer rests on a guess".into();
    new(Part::Conclusions, [format!("{}%", shares[3]), "of plausible worlds reverse it".into(), headline, text])
}

fn never_used(report: &Report, unused: &[Metric]) -> Card {
    let name = |metric: &Metric| {
        if metric.is_named_ending() { format!("the ending “{}”", metric.words) } else { metric.words.clone() }
    };
    let headline = match unused {
        [only] => capital(&format!("{} never comes into play", name(only))),
        _ => "Parts of the rules never come into play".into(),
    };
    let text = format!(
        "In {} campaigns, with the players following their policies, nothing led to {}.",
        thousands(report.results.runs),
        some_of(unused.iter().map(name))
    );
    new(
        Part::Rules,
        [unused.len().to_string(), counted(unused.len(), "part", "of the rules never used"), headline, text],
    )
}

fn doomed(cast: &SideLabels, units: &[Figure]) -> Card {
    let name = |unit: &Figure| {
        format!("{} ({})", super::charts::unit_of(&unit.metric).unwrap_or_default(), cast.who(&unit.metric))
    };
    let headline = match units {
        [only] => format!("{} hardly ever survives", capital(&name(only))),
        _ => "Some units hardly ever survive".into(),
    };
    let text = format!("Fewer than 1 campaign in 20 ends with {} still on the roll.", some_of(units.iter().map(name)));
    new(Part::Wear, [units.len().to_string(), counted(units.len(), "unit", "nearly always lost"), headline, text])
}
