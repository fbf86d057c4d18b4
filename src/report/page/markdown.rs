//! The page as Markdown, for a blog or a repository. Its charts and long texts are files beside it.

use itertools::Itertools;

use super::outline::{Card, Page, Passage, TextRun, runs};
use crate::report::run::verdicts::WordedVerdict;
use crate::report::table::{inert_in_markdown, one_line};
use crate::report::wording::slug;

pub fn write(page: &Page) -> String {
    let mut parts = vec![format!("# {}: balance report", prose(&page.title)), line(&page.about), line(&page.byline)];
    parts.push("## The verdict".into());
    parts.extend(page.answers.iter().map(answer));
    parts.extend(["## Findings".into(), line(&page.tally)]);
    parts.extend(page.cards.iter().zip(1..).map(finding));
    for section in &page.sections {
        parts.push(format!("## {}", section.part.title()));
        parts.extend(section.blocks.iter().map(block));
    }
    parts.iter().filter(|part| !part.is_empty()).join("\n\n") + "\n"
}

fn answer(WordedVerdict { question, reply, text, .. }: &WordedVerdict) -> String {
    format!("**{question} {reply}.** {}", prose(text))
}

fn finding((card, number): (&Card, u32)) -> String {
    let advice = card.advice.iter().map(|(label, advice)| format!("> **{label}** {}\n\n", prose(advice))).join("");
    format!(
        "### {number}. {}\n\n**{}** {}. {}\n\n{advice}See [{}](#{}).",
        prose(&card.headline),
        prose(&card.figure),
        prose(&card.caption),
        prose(&card.text),
        card.part.title(),
        slug(card.part.title())
    )
}

fn block(one: &Passage) -> String {
    let captioned = |caption: &str, body: String| format!("{}\n\n{body}", line(caption)).trim().to_owned();
    match one {
        Passage::Heading(text) => format!("### {}", prose(text)),
        Passage::Text(text) | Passage::Note(text) => line(text),
        Passage::List(items) => items.iter().map(|item| format!("- {}", line(item))).join("\n"),
        Passage::Terms(terms) => {
            terms.iter().map(|(term, text)| format!("- **{}**: {}", prose(term), prose(text))).join("\n")
        }
        Passage::Chart(name, chart) => {
            let extension = if cfg!(feature = "png") { "png" } else { "svg" };
            format!("![{}]({name}.{extension})", inert_in_markdown(&chart.title))
        }
        Passage::Table(caption, table) => captioned(caption, table.to_markdown()),
        Passage::Fold(label, inner) => format!("#### {}\n\n{}", prose(label), inner.iter().map(block).join("\n\n")),
        Passage::Listing { label, file, .. } => format!("[{}]({file})", prose(label)),
        Passage::Command(command) => format!("```sh\n{command}\n```"),
    }
}

fn prose(text: &str) -> String {
    let set = |run| match run {
        TextRun::Plain(text) => inert_in_markdown(text),
        TextRun::Key(key) => format!("`{key}`"),
    };
    runs(one_line(text).trim()).into_iter().map(set).collect()
}

/// Text that starts a line, where a name such as `1. Korps` or `- - -` would start a list or draw a rule.
fn line(text: &str) -> String {
    let mut text = prose(text);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let marks: &[char] = if digits > 0 { &['.', ')'] } else { &['-', '+', '='] };
    if text[digits..].starts_with(marks) {
        text.insert(digits, '\\');
    }
    text
}
