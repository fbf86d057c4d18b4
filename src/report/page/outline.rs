//! What the page says, apart from how it is set. Every string is plain text, in which backticks may mark a key.

use crate::report::chart::{Chart, Colour};
use crate::report::run::verdicts::WordedVerdict;
use crate::report::table::Table;

pub struct Page {
    pub title: String,
    pub about: String,
    /// Each side's name, with the colour that it keeps in every chart.
    pub sides: Vec<(String, Colour)>,
    /// What was played.
    pub byline: String,
    pub answers: [WordedVerdict; 4],
    /// The line above the findings.
    pub tally: String,
    pub cards: Vec<Card>,
    pub sections: Vec<PageSection>,
}

/// One finding.
pub struct Card {
    pub figure: String,
    /// What the figure is.
    pub caption: String,
    pub headline: String,
    pub text: String,
    /// What to do about it: a label, and a sentence.
    pub advice: Option<(&'static str, String)>,
    /// Where the evidence is.
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Winning,
    Organiser,
    Wear,
    Momentum,
    Rules,
    Variants,
    Sweep,
    Policies,
    Settings,
    Conclusions,
    Diary,
    Method,
}

impl Part {
    pub fn title(self) -> &'static str {
        match self {
            Part::Winning => "Who wins",
            Part::Organiser => "For the organiser",
            Part::Wear => "How the armies wear down",
            Part::Momentum => "How soon it is decided",
            Part::Rules => "What each rule does",
            Part::Variants => "Variants side by side",
            Part::Sweep => "Turning one number",
            Part::Policies => "Ways to play",
            Part::Settings => "Which settings matter",
            Part::Conclusions => "What rests on the assumptions",
            Part::Diary => "A typical campaign",
            Part::Method => "Rules and method",
        }
    }
}

pub struct PageSection {
    pub part: Part,
    pub blocks: Vec<Passage>,
}

pub enum Passage {
    Heading(String),
    Text(String),
    /// Small print.
    Note(String),
    List(Vec<String>),
    /// Each term, and what is said of it.
    Terms(Vec<(String, String)>),
    /// A chart, with a name for its files.
    Chart(String, Box<Chart>),
    /// A table under its caption, which may be empty.
    Table(String, Table),
    /// Blocks folded away under a label.
    Fold(String, Vec<Passage>),
    /// A long text: folded away in HTML, and a file of its own beside the Markdown.
    Listing {
        label: String,
        file: &'static str,
        text: String,
    },
    /// A command line that holds nothing of the scenario's.
    Command(String),
}

impl Passage {
    pub fn chart(name: impl Into<String>, chart: Option<Chart>) -> Option<Passage> {
        chart.map(|chart| Passage::Chart(name.into(), chart.into()))
    }

    /// `None` for a table with no rows.
    pub fn table(caption: impl Into<String>, table: Table) -> Option<Passage> {
        (!table.rows.is_empty()).then(|| Passage::Table(caption.into(), table))
    }

    /// `None` when there is nothing to fold.
    pub fn fold(label: impl Into<String>, blocks: impl IntoIterator<Item = Option<Passage>>) -> Option<Passage> {
        let blocks: Vec<Passage> = blocks.into_iter().flatten().collect();
        (!blocks.is_empty()).then(|| Passage::Fold(label.into(), blocks))
    }

    /// A paragraph of those sentences that there are.
    pub fn text(sentences: impl IntoIterator<Item = Option<String>>) -> Option<Passage> {
        let sentences: Vec<String> = sentences.into_iter().flatten().collect();
        (!sentences.is_empty()).then(|| Passage::Text(sentences.join(" ")))
    }
}

impl Page {
    /// Every block that is not folded away. Charts and listings never are.
    pub fn into_blocks(self) -> impl Iterator<Item = Passage> {
        self.sections.into_iter().flat_map(|section| section.blocks)
    }
}

pub enum TextRun<'a> {
    Plain(&'a str),
    Key(&'a str),
}

/// Splits off the keys. Backticks around anything that could not be a key or a setting are ordinary text.
pub fn runs(mut text: &str) -> Vec<TextRun<'_>> {
    let is_key = |key: &str| {
        let is_usual = |letter: char| letter.is_alphanumeric() || " _.-+=%/(),\"".contains(letter);
        !key.is_empty() && key.trim() == key && key.chars().all(is_usual)
    };
    let mut runs = Vec::new();
    while let Some((before, rest)) = text.split_once('`') {
        let key = rest.split_once('`').filter(|(key, _)| is_key(key));
        runs.extend([TextRun::Plain(before), key.map_or(TextRun::Plain("`"), |(key, _)| TextRun::Key(key))]);
        text = key.map_or(rest, |(_, after)| after);
    }
    runs.push(TextRun::Plain(text));
    runs
}
