//! The page as one HTML file, which needs no script and fetches nothing.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::outline::{Card, Page, Part, Passage, TextRun, runs};
use crate::report::chart::{Chart, ChartWidth};
use crate::report::run::verdicts::WordedVerdict;
use crate::report::table::{Table, one_line};
use crate::report::wording::slug;
use crate::source::Error;

const STYLE: &str = include_str!("style.css");

/// Even a name that slipped through as markup could then run nothing and fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub fn write(page: &Page) -> Result<String, Error> {
    let sections: Vec<Markup> = page.sections.iter().map(|section| blocks(page, &section.blocks)).try_collect()?;
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (one_line(&page.title)) ": balance report" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                (masthead(page))
                main {
                    section.wide #verdict {
                        h2 { "The verdict" }
                        div.answers { @for answer in &page.answers { (tile(answer)) } }
                    }
                    section.wide #findings {
                        h2 { "Findings" }
                        p.tally { (page.tally) }
                        ol.cards { @for card in &page.cards { (finding(card)) } }
                    }
                    div.evidence {
                        nav aria-label="Contents" {
                            p { "The evidence" }
                            ol { @for section in &page.sections { li { (link(section.part)) } } }
                        }
                        div { @for (section, body) in page.sections.iter().zip(sections) {
                            "\n" section id=(slug(section.part.title())) { h2 { (section.part.title()) } (body) }
                        } }
                    }
                }
            }
        }
    };
    Ok(markup.into_string() + "\n")
}

fn masthead(page: &Page) -> Markup {
    html! {
        header {
            p.kicker { "Balance report" }
            h1 { (one_line(&page.title)) }
            @if !page.about.is_empty() { p.standfirst { (one_line(&page.about)) } }
            ul.sides { @for (name, colour) in &page.sides {
                li { span style={ "background:" (colour.to_css()) } {} (one_line(name)) }
            } }
            p.note { (prose(&page.byline)) }
        }
    }
}

fn tile(answer: &WordedVerdict) -> Markup {
    let mood = match &answer.ruling {
        ruling if ruling.is_sound() => "sound",
        ruling if ruling.is_fault() => "faulty",
        _ => "open",
    };
    html! { div class=(mood) { h3 { (answer.question) } p.reply { (answer.reply) } p { (prose(&answer.text)) } } }
}

fn finding(card: &Card) -> Markup {
    html! {
        "\n" li {
            p.figure { strong { (card.figure) } " " span { (prose(&card.caption)) } }
            div {
                h3 { (prose(&card.headline)) }
                p { (prose(&card.text)) }
                @if let Some((label, advice)) = &card.advice { p.advice { strong { (label) } " " (prose(advice)) } }
                p.see { "See " (link(card.part)) }
            }
        }
    }
}

fn link(part: Part) -> Markup {
    html! { a href={ "#" (slug(part.title())) } { (part.title()) } }
}

fn prose(text: &str) -> Markup {
    html! {
        @for run in runs(&one_line(text)) {
            @match run {
                TextRun::Plain(text) => (text),
                TextRun::Key(key) => code { (key) },
            }
        }
    }
}

fn blocks(page: &Page, blocks: &[Passage]) -> Result<Markup, Error> {
    Ok(html! { @for one in blocks { "\n" (block(page, one)?) } })
}

fn block(page: &Page, block: &Passage) -> Result<Markup, Error> {
    Ok(html! {
        @match block {
            Passage::Heading(text) => h3 { (prose(text)) },
            Passage::Text(text) => p { (prose(text)) },
            Passage::Note(text) => p.note { (prose(text)) },
            Passage::List(items) => ul { @for item in items { li { (prose(item)) } } },
            Passage::Terms(terms) => dl { @for (term, text) in terms { dt { (prose(term)) } dd { (prose(text)) } } },
            Passage::Chart(_, chart) => (figure(page, chart)?),
            Passage::Table(caption, table) => {
                @if !caption.is_empty() { p.caption { (prose(caption)) } }
                (scrolling(table))
            },
            Passage::Fold(label, inner) => details.fold { summary { (prose(label)) } (blocks(page, inner)?) },
            Passage::Listing { label, text, .. } => details.listing { summary { (prose(label)) } pre { (text) } },
            Passage::Command(line) => pre.command { (line) },
        }
    })
}

/// A chart that merely shrank would be unreadable on a phone, so it is laid out twice and the style sheet picks one.
fn figure(page: &Page, chart: &Chart) -> Result<Markup, Error> {
    // A picture that travels alone names its scenario, which here the reader already knows.
    let subtitle = [':', ','].iter().fold(chart.subtitle.clone(), |text, mark| {
        let name = format!("{}{mark} ", page.title);
        text.strip_prefix(&name).unwrap_or(&text).replace(&format!(". {name}"), ". ")
    });
    Ok(html! {
        figure {
            figcaption { strong { (prose(&chart.title)) } " " span { (prose(&subtitle)) } }
            div.broad { (PreEscaped(chart.to_untitled_svg(ChartWidth::Wide)?)) }
            div.narrow { (PreEscaped(chart.to_untitled_svg(ChartWidth::Narrow)?)) }
            details.numbers { summary { "The numbers" } (scrolling(&chart.table())) }
        }
    })
}

fn scrolling(table: &Table) -> Markup {
    html! { div.table tabindex="0" { (table.to_html()) } }
}
