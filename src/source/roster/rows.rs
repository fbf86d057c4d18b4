//! Which rows of a sheet are one side's units.

use itertools::Itertools;

use super::columns::Columns;
use super::settings::line;
use super::units::RosterNames;
use crate::source::sheet::fold;
use crate::source::{Diagnostic, Problems, Row, SheetCell, Spanned, closest};

/// The rows that the settings and the `side` column leave to this side.
pub(super) fn pick(
    mut rows: Vec<Row>,
    columns: &Columns,
    side: &str,
    names: &RosterNames,
    problems: &mut Problems,
) -> Vec<Row> {
    let settings = columns.settings;
    rows.iter_mut().fold(vec![None; settings.ditto.0.len()], |above, row| ditto(row, columns, above));
    rows.retain(|row| row.is_banner() || !is_blank(row, columns));
    for (is_needed, filters) in [(true, &settings.rows), (false, &settings.skip)] {
        for (heading, texts) in filters.iter() {
            texts
                .0
                .iter()
                .filter_map(|text| slip(text, heading, &rows, is_needed))
                .for_each(|slip| problems.push(slip));
        }
    }
    rows.retain(|row| !settings.skip.iter().any(|(heading, texts)| holds(row, heading, &texts.0)));
    rows.retain(|row| problems.keep(is_picked(row, columns)).unwrap_or(false));
    let is_picked_by = |heading: &str| settings.rows.names().any(|named| fold(named) == fold(heading));
    if let Some(heading) = columns.heading("side").filter(|heading| !is_picked_by(heading)) {
        keep_own(&mut rows, heading, side, columns, names, problems);
    }
    rows.retain(|row| problems.keep(is_one_unit(row, columns)).is_some());
    rows
}

fn is_blank(row: &Row, columns: &Columns) -> bool {
    columns.of_units().all(|heading| row.get(heading).is_none())
}

/// Fills a row's blanks from the last cells `above` it, and gives those for the next row.
fn ditto(row: &mut Row, columns: &Columns, above: Vec<Option<SheetCell>>) -> Vec<Option<SheetCell>> {
    let is_unit = !is_blank(row, columns) && !row.is_banner();
    let carry = |(heading, above): (&Spanned<String>, Option<SheetCell>)| {
        let own = row.get(heading).filter(|cell| cell.text != "\"" && (is_unit || cell.label().is_ok()));
        let cell = own.cloned().or(above)?;
        if is_unit {
            row.put(heading, cell.clone());
        }
        Some(cell)
    };
    columns.settings.ditto.0.iter().zip(above).map(carry).collect()
}

/// Whether a row has any of these texts under a heading. A banner is blank under every heading.
fn holds(row: &Row, heading: &str, texts: &[Spanned<String>]) -> bool {
    let cell = row.get(heading).map(|cell| fold(&cell.text));
    texts.iter().any(|text| if text.is_empty() { cell.is_none() || row.is_banner() } else { cell == Some(fold(text)) })
}

/// The error for a text that no row has. One that is not needed is a slip only if some row has nearly that.
fn slip(text: &Spanned<String>, heading: &str, rows: &[Row], is_needed: bool) -> Option<Diagnostic> {
    let held = rows.iter().filter_map(|row| row.get(heading)).map(|cell| cell.text.as_str()).unique().collect_vec();
    let is_absent = !text.is_empty() && held.iter().all(|held| fold(held) != fold(text));
    (is_absent && (is_needed || closest(text, &held).is_some())).then(|| Diagnostic {
        message: format!("no row has `{text}` under `{heading}`"),
        ..Diagnostic::unknown("text", text, held).at(text.span)
    })
}

/// Whether a row meets `rows`. A cell that does not say is an error, unless another cell rules the row out.
fn is_picked(row: &Row, columns: &Columns) -> Result<bool, Diagnostic> {
    let answer = |heading: &str, texts: &[Spanned<String>]| match holds(row, heading, texts) {
        true => Ok(true),
        false => label(row, heading, columns).map(|_| false),
    };
    let answers = columns.settings.rows.iter().map(|(heading, texts)| answer(heading, &texts.0)).collect_vec();
    if answers.contains(&Ok(false)) { Ok(false) } else { answers.into_iter().try_fold(true, |_, answer| answer) }
}

/// The cell that says which scenario or side a row belongs to.
fn label<'r>(row: &'r Row, heading: &str, columns: &Columns) -> Result<&'r SheetCell, Diagnostic> {
    is_no_banner(row, columns)?;
    let cell = row.require(heading).map_err(|error| {
        let (ditto, skip) = (line("", "ditto", heading), line("skip", heading, ""));
        error.mend(format!(
            "if a blank means the same as above, {}; to leave such rows out, {skip}",
            columns.add(&ditto)
        ))
    })?;
    cell.label().map(|_| cell)
}

/// Leaves the rows of this side, where the sheet says whose each is.
fn keep_own(
    rows: &mut Vec<Row>,
    heading: &str,
    side: &str,
    columns: &Columns,
    names: &RosterNames,
    problems: &mut Problems,
) {
    let cells = rows.iter().filter(|row| !row.is_banner()).filter_map(|row| row.get(heading));
    let cells = cells.unique_by(|cell| fold(&cell.text)).collect_vec();
    let choose = |cell: &SheetCell| columns.add(&line("rows", heading, &cell.text));
    let Some(first) = cells.first() else { return };
    if cells.len() == 1 && names.side(&first.text).is_none() {
        // The sheet holds one army, whatever it calls it.
        return;
    }
    let Some(own) = cells.iter().find(|cell| names.side(&cell.text) == Some(side)) else {
        let error = Diagnostic::error(format!("no row has `{side}` under `{heading}`")).at(first.span);
        problems.push(error.mend(format!("say which rows are this side's: {}", choose(first))));
        return rows.clear();
    };
    for cell in cells.iter().filter(|cell| names.side(&cell.text).is_none() && cell.label().is_ok()) {
        let mend = format!("correct it, or say which rows are this side's: {}", choose(own));
        problems.push(cell.error("is not a side of the scenario", &mend));
    }
    rows.retain(|row| problems.keep(label(row, heading, columns)).is_some_and(|it| names.side(&it.text) == Some(side)));
}

fn leave_out(columns: &Columns) -> String {
    format!("to leave out rows with no troops, {}", columns.add(&line("skip", columns.troops(), "")))
}

fn is_no_banner(row: &Row, columns: &Columns) -> Result<(), Diagnostic> {
    let error = || Diagnostic::error("this row is one cell merged across columns, and no unit");
    if row.is_banner() { Err(error().at(row.span).mend(leave_out(columns))) } else { Ok(()) }
}

fn is_one_unit(row: &Row, columns: &Columns) -> Result<(), Diagnostic> {
    is_no_banner(row, columns)?;
    row.require(columns.troops()).map_err(|error| error.mend(format!("fill it in; or, {}", leave_out(columns))))?;
    if row.only_continues(columns.of_units()) {
        let error = Diagnostic::error("merged cells join this row to the one above, so it may or may not be a unit");

        return Err(error
            .at(row.span)
            .mend("unmerge them; or, if a column tells the units apart, make it `columns.name`"));
    }
    Ok(())
}
