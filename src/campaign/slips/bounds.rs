//! The least and the most that a formula can come to, in any campaign and for any unit.

use std::ops::RangeInclusive;

use crate::army::Values;
use crate::campaign::file::Setup;
use crate::formula::{DiceTable, Formula, Mistakes, Scope, Value};
use crate::program::{Cell, Fraction};

/// The names of a unit or a side that are never below 0.
const SIZES: [&str; 10] =
    ["hits", "stands", "men", "full", "size", "missing", "due", "lost_this_battle", "units", "starting_hits"];
const RECORD: [&str; 4] = ["wins", "draws", "defeats", "battles"];
/// More than any size, and further below 0 than any track.
const VAST: i64 = 1 << 46;

/// Names as ranges. It must be used while inspecting, when a cell may hold anything in its range.
#[derive(Clone, Copy)]
pub struct Bounds<'a> {
    pub setup: &'a Setup,
    pub values: &'a Values<'a>,
    pub last_turn: i64,
    /// Whether values, terms and tables are known. If not, whatever uses one might come to anything.
    pub knows_library: bool,
}

impl Bounds<'_> {
    /// `None` if it uses anything whose range is not known.
    pub fn of(&self, formula: &Formula) -> Option<Fraction> {
        self.mistakes().unless_met(|| formula.number(self))
    }

    fn range(&self, name: &[String]) -> Option<RangeInclusive<i64>> {
        let Setup { starts, rules, .. } = self.setup;
        let is_shared = name[0] == "campaign" && !rules[0].tracks.campaign.is_empty();
        let is_track = |name: &str| is_shared || rules.iter().any(|rules| rules.tracks.side.get(name).is_some());
        match name {
            [only] if only == "turn" => Some(1..=self.last_turn),
            [_, name] if SIZES.contains(&name.as_str()) && !is_track(name) => Some(0..=VAST),
            [owner, name] if !is_shared && owner != "unit" && owner != "target" && RECORD.contains(&name.as_str()) => {
                Some(0..=starts.iter().map(|side| side.record.iter().sum::<i64>()).max()? + self.last_turn)
            }
            [owner, name] => {
                let most = |max: Formula| self.of(&max)?.whole()?.constant();
                let limits = rules.iter().map(|rules| rules.tracks.max_of(owner, name).and_then(most));
                Some(-VAST..=limits.collect::<Option<Vec<_>>>()?.into_iter().max()?)
            }
            _ => None,
        }
    }
}

impl Scope for Bounds<'_> {
    fn value(&self, name: &[String]) -> Option<Value> {
        match name {
            [only] if only != "turn" => self.values.get(only).filter(|_| self.knows_library),
            _ => self.range(name).map(|range| Cell::new(*range.start(), range).get().into()),
        }
    }

    fn mistakes(&self) -> &Mistakes {
        self.values.mistakes()
    }

    fn defines(&self, name: &str) -> bool {
        self.values.defines(name)
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn excuse(&self, _: &[String]) -> Option<String> {
        None
    }

    fn term(&self, name: &str) -> Option<&Formula> {
        self.values.term(name).filter(|_| self.knows_library)
    }

    fn table(&self, name: &str) -> Option<&DiceTable<Formula>> {
        self.values.table(name).filter(|_| self.knows_library)
    }
}
