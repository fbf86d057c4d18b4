//! The fitted battle as TOML, to be laid on the scenario.

use toml_edit::{DocumentMut, InlineTable, Key, Value, table as table_item};

use super::losses::{FACES, FittedLosses};
use super::odds::{DICE, FittedOdds};
use crate::analysis::interval::Estimate;
use crate::army::BattleResult;
use crate::campaign::Scenario;
use crate::source::{Node, join_key};

/// A file being written a paragraph at a time. Every key is dotted in full, so that any paragraph may set any.
#[derive(Clone, Default)]
pub struct Overlay {
    earlier: String,
    /// A comment that is written only if a setting follows it.
    heading: Option<&'static str>,
    paragraph: DocumentMut,
}

impl Overlay {
    pub fn heading(&mut self, comment: &'static str) {
        *self = Overlay { earlier: self.text(), heading: Some(comment), paragraph: DocumentMut::new() };
    }

    /// `key` is dotted, and its parts are quoted where they need it.
    pub fn set(&mut self, key: impl AsRef<str>, value: impl Into<Value>) {
        let mut parts = Key::parse(key.as_ref()).expect("names are quoted as they are joined");
        let (last, mut table) = (parts.pop().expect("a key has a part"), self.paragraph.as_table_mut());
        for part in &parts {
            table = table.entry_format(part).or_insert_with(table_item).as_table_mut().expect("no key is set twice");
            table.set_dotted(true);
        }
        table.insert_formatted(&last, value.into().into());
    }

    pub fn text(&self) -> String {
        let heading = self.heading.filter(|_| !self.paragraph.is_empty()).map(|comment| format!("\n# {comment}\n"));
        format!("{}{}{}", self.earlier, heading.unwrap_or_default(), self.paragraph)
    }

    /// The roll, as the keys of the table `battle`.
    pub fn roll(&mut self, battle: &str, odds: &FittedOdds, scenario: &Scenario) {
        let strength = scenario.strength_field();
        let (own, other) = (format!("side.{strength}"), format!("enemy.{strength}"));
        let mut roll = format!("{DICE} + round(fitted_numbers * ({own} - {other}) / max(1, {own} + {other}))");
        for Edge { side, value, .. } in edges(odds, scenario) {
            let mark = if side.contains('\'') { '"' } else { '\'' };
            roll += &format!(" + (if side.name == {mark}{side}{mark} then {value} else 0)");
        }
        self.set(format!("{battle}.model"), "quick");
        self.set(format!("{battle}.roll"), roll);
        self.set(format!("{battle}.draw_within"), "fitted_draw_within");
    }

    /// The numbers that the roll uses.
    pub fn odds(&mut self, odds: &FittedOdds, scenario: &Scenario) {
        self.set("values.fitted_numbers", number(odds.numbers.value));
        self.set("values.fitted_draw_within", number(odds.draw_within.value));
        edges(odds, scenario)
            .iter()
            .for_each(|edge| self.set(format!("values.{}", edge.value), number(edge.pips.value)));
    }

    /// The losses, as the keys of the table `battle`.
    pub fn losses(&mut self, battle: &str) {
        self.set(format!("{battle}.losses.per"), "army");
        self.set(format!("{battle}.losses.rounding"), "dice");
        for result in BattleResult::ALL {
            let formula = format!("side.hits * fitted_{result}_loss * fitted_{result}_spread");
            self.set(format!("{battle}.losses.{result}"), formula);
        }
    }

    /// The means and tables that the losses use.
    pub fn loss_tables(&mut self, losses: &[FittedLosses; 3]) {
        for (result, losses) in BattleResult::ALL.iter().zip(losses) {
            self.set(format!("values.fitted_{result}_loss"), percent(losses.mean.value));
        }
        // A row for every face, as runs of faces would overlap those of an earlier fit that this one is laid on.
        for (result, losses) in BattleResult::ALL.iter().zip(losses) {
            let mut table = InlineTable::from_iter([("roll", format!("d{FACES}"))]);
            table.extend(
                losses.rows.iter().zip(1..).map(|(times, face)| (face.to_string(), number(format!("{times:.2}")))),
            );
            self.set(format!("tables.fitted_{result}_spread"), table);
        }
    }

    /// A range for every fitted number.
    pub fn assumptions(&mut self, odds: &FittedOdds, losses: &[FittedLosses; 3], games: usize, scenario: &Scenario) {
        let pips = |pips: Estimate| format!("{}..{}", pips.low, pips.high);
        let games = if games == 1 { "one game".to_owned() } else { format!("{games} games") };
        let fitted = |what: &str| format!("{what}, as closely as {games} can tell.");
        self.assume("fitted_numbers", &fitted("How much the stronger army is helped"), &pips(odds.numbers));
        self.assume("fitted_draw_within", &fitted("How often a battle is drawn"), &pips(odds.draw_within));
        for edge in edges(odds, scenario) {
            self.assume(&edge.value, &fitted(&format!("The edge of {}", edge.title)), &pips(edge.pips));
        }
        let whats = ["What the winner loses", "What a draw costs each side", "What the loser loses"];
        for ((result, what), losses) in BattleResult::ALL.iter().zip(whats).zip(losses) {
            let why = match losses.played.is_empty() {
                true => format!("{what} is in none of the games, so it is borrowed from the other results."),
                false => fitted(what),
            };
            let range = format!("{}..{}:0.1%", percent(losses.mean.low), percent(losses.mean.high));
            self.assume(&format!("fitted_{result}_loss"), &why, &range);
        }
    }

    fn assume(&mut self, value: &str, why: &str, range: &str) {
        let key = join_key("assumptions", &format!("values.{value}"));
        self.set(key, InlineTable::from_iter([("range", range), ("why", why)]));
    }
}

/// A side's bonus to its roll.
struct Edge {
    side: String,
    title: String,
    /// Its name under `[values]`.
    value: String,
    pips: Estimate,
}

fn edges(odds: &FittedOdds, scenario: &Scenario) -> Vec<Edge> {
    let sides = scenario.sides().into_iter().zip(&odds.edges).zip(1..);
    let edges = sides.filter_map(|((side, pips), number)| {
        let is_word = side.name.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '_');
        let value = if is_word { format!("fitted_edge_{}", side.name) } else { format!("fitted_edge_{number}") };
        Some(Edge { side: side.name, title: side.title, value, pips: (*pips)? })
    });
    edges.collect()
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// Spelled as given, where `toml_edit` would write 12 as `12.0`.
fn number(decimal: impl ToString) -> Value {
    Node::number(decimal).to_toml_value()
}
