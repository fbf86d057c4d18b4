//! Findings in words.

use itertools::Itertools;

use super::claims::{self, claim, points};
use super::outline::{Card, Part};
use crate::analysis::{Concern, Conclusion, Figure, Finding, Metric, Reading, Report};
use crate::report::compare::aims;
use crate::report::run::sentences;
use crate::report::wording::{Cast, capital, count, listed, percent, signed, thousands};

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
    let (scenario, cast) = (&report.results.scenario, Cast::of(&report.results.scenario));
    match finding {
        Finding::Breach { reading, mend } => {
            Card { advice: Some(claims::advice(scenario, reading, mend.as_ref())), ..breach(report, &cast, reading) }
        }
        Finding::OneBestPolicy { policy, sides, lead } => {
            let whatever = if cast.players().count() > 1 { ", whatever the opponents do" } else { "" };
            let sides = listed(sides.iter().map(|side| cast.title(Some(side))));
            let text = format!(
                "For {sides} it beats every other policy in the scenario{whatever}. A player who knows that has no \
                 real choice to make."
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
        Finding::RestsOnAGuess(conclusion) => guess(&cast, conclusion),
        Finding::DefeatPays { side, winner, loser } => {
            let text = format!(
                "{} regains {} of its losses after a defeat, but {} after a win, though the rules print no more for \
                 the loser.",
                cast.title(Some(side)),
                percent(loser.value),
                percent(winner.value)
            );
            let headline = "The loser recovers better than the winner".into();
            new(Part::Wear, [points(loser.value - winner.value), "more regained after a defeat".into(), headline, text])
        }
        Finding::NeverUsed(unused) => never_used(report, unused),
        Finding::NoEffect(rules) => {
            let headline = match &rules[..] {
                [only] => format!("The rule `{only}` makes no difference"),
                _ => "Some rules make no difference".into(),
            };
            let text = format!(
                "With {}{} switched off, {} gave just the same wins and strength as before.",
                if rules.len() > 1 { "any one of " } else { "" },
                some_of(rules.iter().map(|rule| format!("`{rule}`"))),
                count(report.sensitivity.base.runs, "campaign")
            );
            new(Part::Rules, [rules.len().to_string(), counted(rules.len(), "rule", "with no effect"), headline, text])
        }
        Finding::Doomed(units) => doomed(&cast, units),
    }
}

fn counted(number: usize, noun: &str, rest: &str) -> String {
    format!("{noun}{} {rest}", if number == 1 { "" } else { "s" })
}

fn breach(report: &Report, cast: &Cast, reading: &Reading) -> Card {
    let (results, standard, value) = (&report.results, &reading.standard, reading.estimate.value);
    let (key, side) = (standard.metric.side.as_deref(), cast.title(standard.metric.side.as_deref()));
    let mut headline = claim(cast, standard, standard.standing(value));
    let (part, caption, text) = match standard.concern {
        Concern::Fairness => {
            let others = cast
                .players()
                .filter(|other| Some(&*other.name) != key)
                .filter_map(|other| Some((&other.title, results.value(Some(&other.name), "win_share")?)));
            let ends = others.minmax_by(|a, b| a.1.total_cmp(&b.1)).into_option();
            let others = ends.map_or(String::new(), |(least, most)| match [least, most].map(|end| percent(end.1)) {
                [only, _] if least.0 == most.0 => format!("{} takes {only}.", least.0),
                [from, to] => format!("The others take from {from} ({}) to {to} ({}).", least.0, most.0),
            });
            let even = percent(standard.low.midpoint(standard.high));
            let text = format!("With draws split, an equal share would be {even}. {others}");
            (Part::Winning, format!("of the wins go to {side}"), text)
        }
        Concern::Difficulty => {
            let text = "A solo campaign holds its player best when either result can come up.".to_owned();
            (Part::Winning, format!("of the wins go to {side}"), sentences::endings(results).unwrap_or(text))
        }
        Concern::Draws => {
            let text = "Players may want a way to break the tie.".into();
            (Part::Winning, format!("of campaigns end in a draw for {side}"), text)
        }
        Concern::Survival => {
            (Part::Wear, format!("of campaigns see {side} wiped out"), sentences::wear(results).unwrap_or_default())
        }
        Concern::Strength => {
            (Part::Wear, "of its strength is left at the end".into(), sentences::wear(results).unwrap_or_default())
        }
        Concern::Supply => {
            let (store, name) = (claims::store(standard), standard.metric.name.trim_start_matches("need_met."));
            if let Some(turn) = results.value(key, &format!("first_turn_short.{name}")) {
                let about = if turn.fract() == 0.0 { "" } else { "about " };
                headline += &format!(" from {about}{} {}", results.scenario.turn_noun(), turn.round());
            }
            let text = cast.player(&standard.metric).and_then(|side| sentences::shortage(results, side, name));
            (Part::Rules, format!("of the need for {store} is met"), text.unwrap_or_default())
        }
        Concern::Suspense => {
            let baseline = results.value(None, "baseline_comeback_from_halfway");
            let baseline = baseline.map(|share| format!("With no carry-over it would be {}.", percent(share)));
            let text = baseline.into_iter().chain(sentences::no_return(results)).join(" ");
            (Part::Momentum, "of campaigns go to a side behind at halfway".into(), text)
        }
        Concern::Snowball => (Part::Momentum, "added to the first battle's worth by carry-over".into(), driver(report)),
        Concern::Recovery => {
            headline = format!("A printed {} recovery is really {}", claims::printed(standard), percent(value));
            let after = standard.metric.words.trim_start_matches("losses regained ");
            let text = format!(
                "That is what {side} gets back {after}, over all its battles. The difference comes from rounding, or from \
                 losses that other rules keep from coming back."
            );
            (Part::Wear, format!("of losses are regained {after}"), text)
        }
    };
    new(part, [claims::figure(standard, value), caption, headline, text])
}

/// Which rule drives the snowball.
pub fn driver(report: &Report) -> String {
    let tried =
        report.worst_for(Concern::Snowball).map_or(0, |worst| report.without_each_rule(&worst.standard.metric).len());
    match report.snowball_driver() {
        Some((rule, left)) => {
            format!("The rule `{rule}` drives it most: with that switched off, {} are left.", points(left.value))
        }
        None if tried == 0 => "It comes from what carries over into the next battle.".into(),
        None => format!(
            "It comes from what carries over into the next battle: of {} switched off in turn, none clearly \
             lessens it.",
            count(tried as u64, "rule")
        ),
    }
}

fn guess(cast: &Cast, conclusion: &Conclusion) -> Card {
    let [holds, fails] = [conclusion.holds, conclusion.fails].map(|worlds| percent(conclusion.share(worlds)));
    let hinge = conclusion.hinge.iter().map(|key| format!(" The assumption that moves it most is `{key}`.")).join("");
    let claim = claim(cast, &conclusion.reading.standard, conclusion.standing);
    let text = format!(
        "“{claim}” is true as written. With every assumption drawn afresh from its range, it surely holds in {holds} \
         of worlds and fails in {fails}.{hinge}"
    );
    let headline = "An answer rests on a guess".into();
    new(Part::Conclusions, [fails, "of plausible worlds give another answer".into(), headline, text])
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

fn doomed(cast: &Cast, units: &[Figure]) -> Card {
    let name = |unit: &Figure| {
        format!("{} ({})", unit.metric.name.trim_start_matches("survives."), cast.title(unit.metric.side.as_deref()))
    };
    let headline = match units {
        [only] => format!("{} hardly ever survives", capital(&name(only))),
        _ => "Some units hardly ever survive".into(),
    };
    let text = format!("Fewer than 1 campaign in 20 ends with {} still on the roll.", some_of(units.iter().map(name)));
    new(Part::Wear, [units.len().to_string(), counted(units.len(), "unit", "nearly always lost"), headline, text])
}
