//! A sheet of played games: two rows to a game, one for each side.

use std::cmp::Ordering;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::army::BattleResult;
use crate::campaign::SideSummary;
use crate::source::{Diagnostic, Error, Problems, Row, Sheet, SheetCell, closest, fold_name};

const COLUMNS: [&str; 5] = ["game", "side", "result", "strength", "lost"];

const RESULTS: [(BattleResult, &[&str]); 3] = [
    (BattleResult::Winner, &["win", "won", "winner", "victory", "w"]),
    (BattleResult::Draw, &["draw", "drew", "drawn", "tie", "d"]),
    (BattleResult::Loser, &["loss", "lost", "lose", "loser", "defeat", "l"]),
];

/// One side's part in a game.
#[derive(Clone, Copy, Debug)]
pub struct PlayedArmy {
    /// Its place among the scenario's sides, if it is one of them.
    pub side: Option<usize>,
    pub result: BattleResult,
    pub strength: f64,
    /// The share of its strength that it lost, if that was written down.
    pub lost: Option<f64>,
}

/// The stronger army comes first. Between equals, the winner does, so that the order of the rows changes nothing.
#[derive(Clone, Copy, Debug)]
pub struct PlayedGame(pub [PlayedArmy; 2]);

impl PlayedGame {
    fn between(mut armies: [PlayedArmy; 2]) -> PlayedGame {
        let rank = |army: &PlayedArmy| (-army.strength, army.result, army.side);
        armies.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal));
        PlayedGame(armies)
    }

    /// The stronger army's strength over the weaker's.
    pub fn ratio(&self) -> f64 {
        self.0[0].strength / self.0[1].strength
    }
}

/// All that a sheet holds.
pub struct PlayedGames {
    pub games: Vec<PlayedGame>,
    /// The sides in it that the scenario does not have, as typed.
    pub strangers: Vec<String>,
}

/// The games of a sheet that has been [`read`], as rows from which [`Sheet::of_rows`] gives the same ones again.
pub fn games_as_rows(sheet: &Sheet) -> Vec<Vec<String>> {
    let plain = |row: &Row, column| {
        let cell = row.get(column)?;
        Some(match (column, cell.percentage()) {
            ("lost", Some(percent)) => format!("{}%", percent.ok()?),
            ("lost" | "strength", _) => cell.amount().ok()?.to_string(),
            _ => cell.text.clone(),
        })
    };
    let rows = sheet.rows(&COLUMNS, &mut Problems::default()).unwrap_or_default();
    let rows = rows.iter().map(|row| COLUMNS.map(|column| plain(row, column).unwrap_or_default()).into());
    [COLUMNS.map(String::from).into()].into_iter().chain(rows).collect()
}

pub fn read(sheet: &Sheet, sides: &[SideSummary]) -> Result<PlayedGames, Error> {
    let mut problems = Problems::default();
    let rows = sheet.rows(&COLUMNS, &mut problems).unwrap_or_default();
    let mut by_game: IndexMap<String, Vec<(&Row, Option<PlayedArmy>)>> = IndexMap::new();
    for row in &rows {
        let army = read_army(row, sides, &mut problems);
        if let Some(game) = problems.keep(row.require("game").and_then(SheetCell::label)) {
            by_game.entry(game.to_lowercase()).or_default().push((row, army));
        }
    }
    let games = by_game.values().filter_map(|rows| problems.keep(pair(rows)).flatten()).collect_vec();
    let strangers = strangers(&rows, sides, &mut problems);
    problems.finish(&sheet.sources)?;

    if games.iter().flat_map(|game| &game.0).all(|army| army.lost.is_none()) {
        let missing = if games.is_empty() { "lists no games" } else { "gives no losses" };
        let error = Diagnostic::error(format!("`{}` {missing}", sheet.name()));
        return Err(error.mend("give each game two rows, such as `1,blue,win,120,30` and `1,red,loss,110,55`").into());
    }
    Ok(PlayedGames { games, strangers })
}

fn read_army(row: &Row, sides: &[SideSummary], problems: &mut Problems) -> Option<PlayedArmy> {
    let side = problems.keep(row.require("side").and_then(SheetCell::words)).map(|typed| side_named(typed, sides));
    let result = problems.keep(row.require("result").and_then(read_result));
    let strength = problems.keep(row.require("strength").and_then(read_strength));
    let lost = problems.keep(row.get("lost").map(|cell| read_loss(cell, strength.unwrap_or(f64::MAX))).transpose());
    Some(PlayedArmy { side: side?, result: result?, strength: strength?, lost: lost? })
}

fn side_named(typed: &str, sides: &[SideSummary]) -> Option<usize> {
    let by = |name: fn(&SideSummary) -> &str| sides.iter().position(|side| fold_name(name(side)) == fold_name(typed));
    by(|side| &side.name).or_else(|| by(|side| &side.title))
}

fn read_result(cell: &SheetCell) -> Result<BattleResult, Diagnostic> {
    let typed = cell.words()?.to_lowercase();
    let known = RESULTS.iter().find(|(_, words)| words.contains(&typed.as_str()));
    known.map(|(result, _)| *result).ok_or_else(|| cell.error("is not a result", "write `win`, `draw` or `loss`"))
}

fn read_strength(cell: &SheetCell) -> Result<f64, Diagnostic> {
    if cell.percentage().is_some() {
        return Err(
            cell.error("is a percentage, not a strength", "give what the side brought: hits, figures or points")
        );
    }
    let strength = cell.amount()?;
    let none = || cell.error("is no strength to fight with", "give what the side brought: hits, figures or points");
    (strength > 0.0).then_some(strength).ok_or_else(none)
}

/// A number lost or a percentage, as a share.
fn read_loss(cell: &SheetCell, strength: f64) -> Result<f64, Diagnostic> {
    let share = match cell.percentage() {
        Some(percent) => percent? / 100.0,
        None => match cell.amount()? {
            lost if lost > 0.0 && lost < 1.0 => {
                return Err(cell.error("looks like a share", "give the number lost, or a percentage with its `%`"));
            }
            lost => lost / strength,
        },
    };
    let impossible = || cell.error("cannot have been lost", "give from 0 up to `strength`, counted in the same way");
    (0.0..=1.0).contains(&share).then_some(share).ok_or_else(impossible)
}

/// The game that some rows make; none if either row has a mistake of its own.
fn pair(rows: &[(&Row, Option<PlayedArmy>)]) -> Result<Option<PlayedGame>, Diagnostic> {
    let (last, _) = rows[rows.len() - 1];
    let name = last.get("game").map_or("", |game| &game.text);
    let refuse = |fault: &str, mend| Err(Diagnostic::error(format!("game `{name}` {fault}")).at(last.span).mend(mend));
    let [(first, own), (_, other)] = rows else {
        return match rows.len() {
            1 => refuse("has only one row", "add a row for the other side"),
            more => refuse(&format!("has {more} rows"), "give each game a name of its own, and add allies together"),
        };
    };
    let (Some(own), Some(other)) = (*own, *other) else { return Ok(None) };
    let side = |row: &Row| row.get("side").map(|side| fold_name(&side.text));
    if side(first) == side(last) || own.side.is_some_and(|side| other.side == Some(side)) {
        return refuse("has the same side twice", "name the other side");
    }
    match (own.result.min(other.result), own.result.max(other.result)) {
        (BattleResult::Winner, BattleResult::Loser) | (BattleResult::Draw, BattleResult::Draw) => {
            Ok(Some(PlayedGame::between([own, other])))
        }
        _ => refuse("has results that do not agree", "give it a `win` and a `loss`, or `draw` twice"),
    }
}

/// In a sheet that uses the scenario's names, one that is nearly such a name is a slip.
fn strangers(rows: &[Row], sides: &[SideSummary], problems: &mut Problems) -> Vec<String> {
    let names = rows.iter().filter_map(|row| row.get("side")).unique_by(|cell| fold_name(&cell.text));
    let (known, strange): (Vec<_>, Vec<_>) = names.partition(|cell| side_named(&cell.text, sides).is_some());
    for cell in strange.iter().filter(|_| !known.is_empty()) {
        if let Some(meant) = closest(&cell.text, sides.iter().map(|side| &side.name)) {
            let mend = format!("did you mean `{meant}`? If not, give it a name less like that");
            problems.push(cell.error("is not a side of the scenario", &mend));
        }
    }
    strange.into_iter().map(|cell| cell.text.clone()).collect()
}
