//! The balance report as one page, in HTML and in Markdown.

mod cards;
mod charts;
mod claims;
mod course;
mod html;
mod markdown;
mod method;
mod organiser;
mod outline;
mod rules;
mod studies;

use itertools::Itertools;

use super::chart::Chart;
use super::run::{self, verdicts};
use super::table::Table;
use super::wording::{SideLabels, named, played};
use super::{Presentation, sheets};
use crate::analysis::{Answer, Omission, Report};
use crate::campaign::SideSummary;
use crate::prose::{capital, count};
use crate::source::Error;
use outline::{Card, Page, PageSection, Part, Passage};

type Author = fn(&Report) -> Vec<Option<Passage>>;

const SECTIONS: [(Part, Author); 12] = [
    (Part::Winning, course::winning),
    (Part::Organiser, organiser::blocks),
    (Part::Wear, course::wear),
    (Part::Momentum, course::momentum),
    (Part::Rules, rules::blocks),
    (Part::Variants, studies::variants),
    (Part::Sweep, studies::sweep),
    (Part::Policies, studies::policies),
    (Part::Settings, studies::settings),
    (Part::Conclusions, studies::conclusions),
    (Part::Diary, method::diary),
    (Part::Method, method::blocks),
];

fn part_of(omission: &Omission) -> Part {
    match omission {
        Omission::Variants(_) => Part::Variants,
        Omission::Seats(_) | Omission::Policies(_) => Part::Policies,
        Omission::Settings(_) => Part::Settings,
        Omission::Worlds => Part::Conclusions,
        Omission::Sweep(_) => Part::Sweep,
    }
}

/// A side or a pool, with its team.
fn in_masthead(cast: &SideLabels, name: String, side: &SideSummary) -> String {
    let name = if name == side.title { name } else { capital(&name) };
    cast.team(Some(&side.name)).map_or(name.clone(), |team| format!("{name} ({})", team.title))
}

impl Report {
    /// One self-contained page, with its charts inline.
    pub fn to_html(&self) -> Result<String, Error> {
        html::write(&self.page())
    }

    /// The same page as Markdown. It links to the pictures and texts among [`Presentation::files`].
    pub fn to_markdown(&self) -> String {
        markdown::write(&self.page())
    }

    fn page(&self) -> Page {
        let (scenario, cast) = (&self.results.scenario, SideLabels::of(&self.results.scenario));
        let section = |(part, author): (Part, Author)| {
            let omissions = self.omissions.iter().filter(|omission| part_of(omission) == part);
            let notes = omissions.map(|omission| Passage::Note(studies::omission(self, omission)));
            let blocks = author(self).into_iter().flatten().chain(notes).collect_vec();
            (!blocks.is_empty()).then_some(PageSection { part, blocks })
        };
        let (runs, turns) = (count(self.results.runs, "campaign"), scenario.length_in_words());
        Page {
            title: named(scenario),
            about: scenario.about().to_owned(),
            sides: cast
                .roll_call()
                .map(|(name, side)| (in_masthead(&cast, name, side), cast.colour(Some(&side.name))))
                .collect(),
            byline: format!("From {runs} of {turns}, played by musterroll with scripted players."),
            answers: verdicts::told(&self.results),
            tally: self.tally(),
            cards: self.cards().collect(),
            sections: SECTIONS.into_iter().filter_map(section).collect(),
        }
    }

    pub(super) fn cards(&self) -> impl Iterator<Item = Card> {
        self.findings.iter().map(|finding| cards::card(self, finding))
    }

    fn tally(&self) -> String {
        let open = self.results.verdicts().iter().filter(|ruling| ruling.answer == Answer::Borderline).count();
        let open = match open {
            0 => None,
            1 => Some("one verdict is borderline, and more runs may settle it".to_owned()),
            many => Some(format!("{many} verdicts are borderline, and more runs may settle them")),
        };
        let found = match (self.findings.len(), &open) {
            (0, None) => return "Nothing was found wrong in these runs.".into(),
            (0, Some(open)) => return format!("No fault is sure, but {open}."),
            (1, _) => "One thing is worth a look".to_owned(),
            (many, _) => format!("{many} things are worth a look, the most important first"),
        };
        open.map_or(format!("{found}."), |open| format!("{found}. Besides, {open}."))
    }
}

impl Presentation for Report {
    fn heading(&self) -> String {
        played(&self.results.scenario, self.results.runs, " as written", self.results.seed)
    }

    fn answer(&self) -> Vec<String> {
        let finding = |(Card { figure, caption, headline, text, advice, .. }, number): (Card, u32)| {
            let advice = advice.map_or(String::new(), |(label, advice)| format!(" {label} {advice}"));
            format!("{number}. {headline}: {figure} {caption}. {text}{advice}")
        };
        let answers = verdicts::told(&self.results).into_iter().map(|told| told.paragraph());
        answers
            .chain(run::organiser::paragraphs(&self.results))
            .chain([self.tally()])
            .chain(self.cards().zip(1..).map(finding))
            .collect()
    }

    fn tables(&self) -> Vec<(String, Table)> {
        Vec::new()
    }

    fn notes(&self) -> Vec<String> {
        self.omissions.iter().map(|omission| studies::omission(self, omission)).collect()
    }

    fn charts(&self) -> Vec<(String, Chart)> {
        let chart = |block| if let Passage::Chart(name, chart) = block { Some((name, *chart)) } else { None };
        self.page().into_blocks().filter_map(chart).collect()
    }

    fn sheets(&self) -> Vec<(&'static str, String)> {
        let variants =
            self.comparison.iter().flat_map(|comparison| &comparison.variants).map(|variant| &variant.results);
        let results = sheets::of_results(&[&self.results].into_iter().chain(variants).collect_vec());
        let differences = self.comparison.iter().flat_map(Presentation::sheets);
        let others = (differences.chain(self.sweep.iter().flat_map(Presentation::sheets)))
            .chain(self.tournament.iter().flat_map(Presentation::sheets))
            .chain(self.sensitivity.sheets());
        results.into_iter().chain(others).unique_by(|(name, _)| *name).collect()
    }

    fn texts(&self) -> Result<Vec<(&'static str, String)>, Error> {
        let page = self.page();
        let pages = [("report.html", html::write(&page)?), ("report.md", markdown::write(&page))];
        let listing = |block| if let Passage::Listing { file, text, .. } = block { Some((file, text)) } else { None };
        Ok(pages.into_iter().chain(page.into_blocks().filter_map(listing)).collect())
    }
}
