//! The last sections: a typical campaign, the rules as played, what the words mean, and how to repeat it all.

use itertools::Itertools;

use super::outline::Passage;
use crate::analysis::{Options, Report};
use crate::prose::capital;
use crate::report::trace;
use crate::report::wording::{LUCK_ONLY, SideLabels};

/// Sections that are about the rules rather than part of them.
const NOT_PLAYED: [&str; 4] = ["variants", "examples", "assumptions", "report"];

const MEANINGS: [(&str, &str); 9] = [
    (
        "Share of the wins",
        "Campaigns won, with each draw split among its sides. A campaign is unfair when the best placed player has over \
         five wins to every four of the worst placed. Against an enemy raised afresh, 15% to 85% for the players \
         together is a fair challenge. More than 25% drawn is a finding.",
    ),
    (
        "Worn out",
        "An army that ends under a quarter of the strength that it began with. The armies do not last when that befalls \
         some player in over a third of campaigns.",
    ),
    ("Twin", "The same campaign with some of its dice rolled afresh, and the rest as they fell."),
    (
        "Snowball",
        "Among twins in which a side won its first battle in one and lost it in the other: how many more of its later \
         battles it takes after winning, a draw counting half. Only the later half of its battles count. Over 10 points \
         is a snowball.",
    ),
    (
        "Worth of the first battle",
        "Among the same twins, its share of the wins after winning less that after losing. Below 0, losing pays.",
    ),
    (
        "Still to play for",
        "How far twins that part after some turn end from each other, against how far unrelated campaigns do. Halfway is \
         the last turn by which at most half of the battles have been fought. Under 30% there is too early.",
    ),
    ("Points (pts)", "The gap between two percentages: from 40% to 45% is 5 points."),
    (
        "Mend",
        "One change that brings a figure back within these limits and makes no verdict worse. It is picked from the \
         variants and from sweeps of the likeliest settings, and its figures come from playing it again on fresh dice.",
    ),
    (
        "Studies of fewer runs",
        "Their trials share one set of dice with the rules as written. What the luck of those dice did to the rules as \
         written is known, and is taken out of each trial.",
    ),
];

pub fn diary(report: &Report) -> Vec<Option<Passage>> {
    let cast = SideLabels::of(&report.results.scenario);
    let followed = report.diary.followed.as_ref().map(|side| {
        format!(" The diary follows {}; `musterroll trace` tells it for any side, or for all.", cast.in_prose(side))
    });
    let told = format!(
        "This is run {} of seed {}. It has the commonest result, and its battles won and final strengths are near \
         the middle.{}",
        report.diary.run,
        report.diary.seed,
        followed.unwrap_or_default()
    );
    let text = trace::diary(&report.diary.story.entries, 0).trim_start().to_owned();
    vec![
        Some(Passage::Text(told)),
        Some(Passage::Listing { label: "The diary, roll by roll".into(), file: "diary.txt", text }),
    ]
}

pub fn blocks(report: &Report) -> Vec<Option<Passage>> {
    let (results, scenario) = (&report.results, &report.results.scenario);
    let assumptions = scenario.assumptions().into_iter().map(|guess| {
        let written = scenario
            .document()
            .get(&guess.key)
            .map(|node| node.as_text().map_or_else(|| node.to_toml(), str::to_owned));
        let text = format!("{} Played as {}; plausibly {}.", guess.why, written.unwrap_or_default(), guess.range);
        (format!("`{}`", guess.key), text)
    });
    let assumptions = Some(assumptions.collect_vec()).filter(|assumptions| !assumptions.is_empty());
    let rules = scenario.document().root.split(&NOT_PLAYED).1.to_toml_file();
    let of_rules = scenario.rules(None).into_iter().flat_map(|(_, rule)| rule.glossary());
    let meanings = MEANINGS.iter().chain(of_rules).map(|&(term, text)| (term.to_owned(), text.to_owned())).collect();
    let margin = (report.margin != Options::default().margin).then(|| format!(" --margin {}", report.margin));
    let repeat = format!(
        "The file `run.json`, written beside this report, holds the whole scenario. With musterroll {}, this command \
         gives the same figures on any machine. It also writes every figure, with its interval, as CSV.",
        env!("CARGO_PKG_VERSION")
    );
    let order = scenario.turn_order().iter().map(|step| capital(step)).collect();
    vec![
        Passage::fold(format!("The order of each {}", scenario.turn_noun()), [Some(Passage::List(order))]),
        Some(Passage::Listing {
            label: "The rules as played".into(),
            file: "rules.toml",
            text: rules.trim_start().into(),
        }),
        Passage::fold("The assumptions", [assumptions.map(Passage::Terms)]),
        Passage::fold("What each measure means", [Some(Passage::Terms(meanings))]),
        Some(Passage::Heading("To repeat this report".into())),
        Some(Passage::Text(repeat)),
        Some(Passage::Command(format!(
            "musterroll report run.json --seed {} --runs {}{}",
            results.seed,
            results.runs,
            margin.unwrap_or_default()
        ))),
        Some(Passage::Note(LUCK_ONLY.into())),
    ]
}
