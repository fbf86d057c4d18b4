//! What every result can be shown as.

use itertools::Itertools;
use rayon::prelude::*;

use super::chart::Chart;
use super::folder::Files;
use super::table::{Table, one_line};
use crate::source::Error;

/// A result in words, tables and pictures. Each part can be had alone.
pub trait Presentation {
    /// One line that says what was played.
    fn heading(&self) -> String;

    /// The answer in a wargamer's words, a paragraph at a time.
    fn answer(&self) -> Vec<String>;

    /// The main figures for a reader, each table with its caption.
    fn tables(&self) -> Vec<(String, Table)>;

    /// The small print.
    fn notes(&self) -> Vec<String>;

    /// Each chart, with a name for its files.
    fn charts(&self) -> Vec<(String, Chart)> {
        Vec::new()
    }

    /// Every figure as tidy CSV: each file's name and text.
    fn sheets(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Any pages and other texts to be written beside them: each file's name and text.
    fn texts(&self) -> Result<Vec<(&'static str, String)>, Error> {
        Ok(Vec::new())
    }

    /// The answer, tables and notes for a terminal, with paragraphs wrapped at `width` if one is given.
    fn to_text(&self, width: Option<usize>) -> String {
        let wrap = |text: &String| width.map_or_else(|| one_line(text), |width| textwrap::fill(&one_line(text), width));
        let tables = self.tables().into_iter().filter(|(_, table)| !table.rows.is_empty());
        let tables = tables.map(|(caption, table)| {
            format!("{}\n{}", wrap(&caption), table.to_terminal()).trim_start_matches('\n').to_owned()
        });
        let small_print = [self.heading()].iter().chain(&self.notes()).map(wrap).join("\n");
        self.answer().iter().map(wrap).chain(tables).chain([small_print]).join("\n\n") + "\n"
    }

    /// The sheets and texts, and each chart as SVG and (with the feature `png`) as PNG, ready to be written to a folder.
    fn files(&self) -> Result<Files, Error> {
        let mut files = Files::default();
        self.sheets().into_iter().chain(self.texts()?).for_each(|(name, text)| files.add(name, text));
        let charts = self.charts();
        let drawn: Vec<_> = charts.par_iter().map(|(_, chart)| chart.pictures()).collect();
        for ((name, _), pictures) in charts.iter().zip(drawn) {
            pictures?.into_iter().for_each(|(extension, picture)| files.add(format!("{name}.{extension}"), picture));
        }
        Ok(files)
    }
}
