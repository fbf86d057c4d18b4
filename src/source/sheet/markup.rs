//! What a workbook's XML says of its cells and calamine does not pass on.

use std::collections::HashMap;
use std::error::Error;
use std::io::{BufReader, Cursor};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

/// The areas of one tab of an ods file that are not plain values.
#[derive(Default)]
pub(super) struct CellMarkup {
    pub merged: Vec<Dimensions>,
    pub percentages: Vec<Dimensions>,
    /// Formulas with no result.
    pub unsaved: Vec<(Dimensions, String)>,
}

/// The marks of each tab, by its name.
pub(super) fn of_ods(bytes: &[u8]) -> Result<HashMap<String, CellMarkup>, Box<dyn Error>> {
    let mut tabs: Vec<(String, CellMarkup)> = Vec::new();
    let (mut row, mut rows, mut column) = (0_u32, 0, 0_u32);
    visit_elements(bytes, "content.xml", |element, is_empty| {
        let times = |name| attribute(element, name).and_then(|times| times.parse().ok()).unwrap_or(1_u32).max(1);
        match (element.name().as_ref(), tabs.last_mut()) {
            ("table:table", _) => {
                tabs.push((attribute(element, "table:name").unwrap_or_default(), CellMarkup::default()));
                (row, rows) = (0, 0);
            }
            ("table:table-row", _) => {
                (row, rows, column) = (row.saturating_add(rows), times("table:number-rows-repeated"), 0);
            }
            ("table:table-cell" | "table:covered-table-cell", Some((_, marks))) if rows > 0 => {
                let area = |rows: u32, columns: u32| Dimensions {
                    start: (row, column),
                    end: (row.saturating_add(rows - 1), column.saturating_add(columns - 1)),
                };
                let columns = times("table:number-columns-repeated");
                let merged = area(times("table:number-rows-spanned"), times("table:number-columns-spanned"));
                if merged.start != merged.end {
                    // LibreOffice writes alike rows once, even where each has cells that are merged across it.
                    let height = if merged.start.0 == merged.end.0 { rows.min(MOST_ALIKE_ROWS) } else { 1 };
                    marks.merged.extend((0..height).map(|down| Dimensions {
                        start: (row.saturating_add(down), column),
                        end: (merged.end.0.saturating_add(down), merged.end.1),
                    }));
                }
                match (attribute(element, "office:value-type").as_deref(), attribute(element, "table:formula")) {
                    (Some("percentage"), _) => marks.percentages.push(area(rows, columns)),
                    // A formula whose result is empty text has no type either, but does have a paragraph.
                    (None, Some(formula)) if is_empty => {
                        marks.unsaved.push((area(rows, columns), formula.trim_start_matches("of:").to_owned()));
                    }
                    _ => {}
                }
                column = column.saturating_add(columns);
            }
            _ => {}
        }
    })?;
    Ok(tabs.into_iter().collect())
}

/// No side has more units than this, so further rows that are all alike are the blank rest of a tab.
const MOST_ALIKE_ROWS: u32 = 500;

/// Whether an xlsx file asks to have every formula worked out when it is next opened.
pub(super) fn xlsx_awaits_recalculation(bytes: &[u8]) -> bool {
    let mut awaits = false;
    let visited = visit_elements(bytes, "xl/workbook.xml", |element, _| {
        awaits |= matches!(attribute(element, "fullCalcOnLoad").as_deref(), Some("1" | "true"));
    });
    visited.is_ok() && awaits
}

/// Calls `visit` with each element of one part of a zip file, and with whether that element is empty.
fn visit_elements(bytes: &[u8], part: &str, mut visit: impl FnMut(&BytesStart, bool)) -> Result<(), Box<dyn Error>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut reader = Reader::from_reader(BufReader::new(archive.by_name(part)?));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut open) = (Vec::new(), None);
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer)?;
        if let Some(element) = open.take() {
            visit(&element, matches!(event, Event::End(_)));
        }
        match event {
            Event::Start(element) => open = Some(element.into_owned()),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
