//! Dice tables: a roll, and a row for each run of faces.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::again::Circle;
use super::emit::Emitter;
use super::{Die, Expr, Formula, IT, Kind, Operator, Rolls, Scope, Throw, Value};
use crate::machine::mix;
use crate::program::{Bool, Int, Range, Selectable, check, choose, key_of, when};
use crate::source::{Diagnostic, Named, Problems, Spanned};

/// A roll with more results than this is checked against its table only as it is played.
const MOST_FACES: usize = 20_000;

/// The most rolls that "roll again" can lead to, with the first.
pub const MOST_ROLLS: u32 = 1000;

#[derive(Clone, Debug)]
pub struct DiceTable<T> {
    pub roll: Formula,
    /// In order of their faces.
    rows: Vec<(Range, Spanned<String>, T)>,
}

/// `3`, `2-5`, `11+` or `2-` (2 or less).
fn faces_of(key: &str) -> Option<Range> {
    let key = key.replace(['–', '−'], "-").replace(' ', "");
    let number = |text: &str| text.parse::<i32>().ok().map(i64::from);
    if let Some(low) = key.strip_suffix('+') {
        return Some(Range::new(number(low)?, Range::LIMIT));
    }
    match key.match_indices('-').find(|&(at, _)| at > 0).map(|(at, _)| (&key[..at], &key[at + 1..])) {
        Some((high, "")) => Some(Range::new(-Range::LIMIT, number(high)?)),
        Some((low, high)) => Some(Range::new(number(low)?, number(high)?)).filter(|faces| faces.low <= faces.high),
        None => number(&key).map(Range::only),
    }
}

/// What one die can come to. Of one that explodes, only the first few explosions are followed.
fn faces_of_die(die: Die, explodes_on: Option<i64>) -> Option<BTreeSet<i64>> {
    let faces = Some(die.faces().take(MOST_FACES + 1).collect_vec()).filter(|faces| faces.len() <= MOST_FACES)?;
    let (last, again): (BTreeSet<_>, BTreeSet<_>) =
        faces.iter().partition(|&&face| face < explodes_on.unwrap_or(i64::MAX));
    (0..5).try_fold(last.clone(), |later, _| Some(&last | &combine(&again, &later, i64::checked_add)?))
}

fn combine(a: &BTreeSet<i64>, b: &BTreeSet<i64>, apply: fn(i64, i64) -> Option<i64>) -> Option<BTreeSet<i64>> {
    (a.len() * b.len() <= MOST_FACES).then(|| a.iter().cartesian_product(b).map(|(&a, &b)| apply(a, b)).collect())?
}

/// Every result of a roll that is only dice and numbers.
fn results(expr: &Expr) -> Option<BTreeSet<i64>> {
    let fixed = |number: &Expr| results(number)?.into_iter().exactly_one().ok();
    let added = |count: i64, faces: BTreeSet<i64>| {
        (count <= 100)
            .then(|| (0..count).try_fold([0].into(), |totals, _| combine(&totals, &faces, i64::checked_add)))?
    };
    let of_dice = |dice: &Expr, kept: i64| {
        let Kind::Dice { count, die, explodes_on } = &dice.kind else { return None };
        added(fixed(count)?.min(kept), faces_of_die(*die, *explodes_on)?)
    };
    match &expr.kind {
        Kind::Number(number) => number.is_integer().then(|| [number.to_integer()].into()),
        Kind::Binary(Operator::Add, a, b) => combine(&results(a)?, &results(b)?, i64::checked_add),
        Kind::Binary(Operator::Sub, a, b) => combine(&results(a)?, &results(b)?, i64::checked_sub),
        Kind::Binary(Operator::Mul, a, b) => combine(&results(a)?, &results(b)?, i64::checked_mul),
        Kind::Dice { .. } => of_dice(expr, i64::MAX),
        Kind::NameOrDice { dice, .. } => results(dice),
        Kind::Call(name, arguments) => match (name.join(".").as_str(), &arguments[..]) {
            ("best" | "worst", [dice]) => of_dice(dice, 1),
            ("best" | "worst", [kept, dice]) => of_dice(dice, fixed(kept)?),
            ("total", [count, item]) => added(fixed(count)?, results(item)?),
            ("reroll", [roll, _]) => results(roll),
            _ => None,
        },
        _ => None,
    }
}

fn describe(faces: Range) -> String {
    match (faces.low, faces.high) {
        (low, high) if low == high => low.to_string(),
        (low, Range::LIMIT) => format!("{low} or more"),
        (low, high) if low == -Range::LIMIT => format!("{high} or less"),
        (low, high) => format!("{low} to {high}"),
    }
}

/// Joins runs of faces, given in order, that touch or overlap.
fn joined(runs: impl Iterator<Item = Range>) -> Vec<Range> {
    runs.coalesce(|a, b| if b.low <= a.high.saturating_add(1) { Ok(a.hull(b)) } else { Err((a, b)) }).collect()
}

impl<T: Clone> DiceTable<T> {
    /// Reports rows that leave a gap or overlap.
    pub fn new(path: &str, roll: Formula, written: &Named<T>, problems: &mut Problems) -> DiceTable<T> {
        let row = |(key, row): (&Spanned<String>, &T)| {
            let error = Diagnostic::error(format!("`{key}` in [{path}] is not a face or a run of faces")).at(key.span);
            let mend = "write \"3\", \"2-5\", \"11+\" (or more) or \"2-\" (or less)";
            Some((problems.keep(faces_of(key).ok_or(error.mend(mend)))?, key.clone(), row.clone()))
        };
        let rows = written.iter().filter_map(row).sorted_by_key(|(faces, ..)| faces.low).collect();
        let table = DiceTable { roll, rows };
        table.find_overlaps(path, problems);
        let gaps = table.gaps().into_iter().take(10).map(describe).join(", ");
        if (!gaps.is_empty() || written.is_empty()) && table.rows.len() == written.len() {
            let faces = if gaps.is_empty() { "any face" } else { &gaps };
            let error = Diagnostic::error(format!("[{path}] has no row for {faces}")).at(table.roll.span);
            problems.push(error.mend("add a row for each face that this can roll"));
        }
        table
    }

    fn find_overlaps(&self, path: &str, problems: &mut Problems) {
        let mut reached: Option<(i64, &str)> = None;
        for (faces, key, _) in &self.rows {
            if let Some((high, other)) = reached.filter(|&(high, _)| faces.low <= high) {
                let both = describe(Range::new(faces.low, faces.high.min(high)));
                let error = Diagnostic::error(format!("[{path}] has two rows for {both}")).at(key.span);
                problems.push(error.mend(format!("this overlaps the row `{other}`; give each face one row")));
            }
            reached = reached.max(Some((faces.high, key)));
        }
    }

    fn covered(&self) -> Vec<Range> {
        joined(self.rows.iter().map(|(faces, ..)| *faces))
    }

    /// The faces that the roll can give and no row has; or, if those are not known, the faces between the rows.
    fn gaps(&self) -> Vec<Range> {
        let covered = self.covered();
        let between = covered.iter().tuple_windows().map(|(a, b)| Range::new(a.high + 1, b.low - 1)).collect_vec();
        let (mut may_be_a_name, mut skips_faces) = (false, false);
        self.roll.expr.walk(&mut |part| {
            may_be_a_name |= matches!(part.kind, Kind::NameOrDice { .. });
            skips_faces |= matches!(part.kind, Kind::Dice { explodes_on: Some(_), .. })
                || matches!(&part.kind, Kind::Call(name, _) if name == &["reroll_until"]);
        });
        let Some(results) = results(&self.roll.expr).filter(|_| !may_be_a_name || !between.is_empty()) else {
            return if skips_faces { Vec::new() } else { between };
        };
        let has_row = |&face: &i64| {
            covered[..covered.partition_point(|run| run.low <= face)].last().is_some_and(|run| face <= run.high)
        };
        joined(results.into_iter().filter(|face| !has_row(face)).map(Range::only))
    }

    pub fn rows(&self) -> impl Iterator<Item = &T> {
        self.rows.iter().map(|(.., row)| row)
    }

    /// Makes the roll. Gives its face, and the roll as the rows read it.
    pub fn throw(&self, scope: &dyn Scope) -> (Int, Throw) {
        self.roll.emit(scope, face_and_throw)
    }

    /// Each row, with its key and whether `face` falls on it. A face that falls on none is a fault.
    pub fn rows_for(&self, face: Int) -> Vec<(Bool, (&str, &T))> {
        let falls_on = |faces: &Range| face.at_least(faces.low) & face.at_most(faces.high);
        check(Bool::any(self.covered().iter().map(falls_on)) | self.rows.is_empty().into(), |_| {
            let mend = "open the first and last rows, as in \"1-\" (1 or less) and \"6+\" (6 or more)";
            Diagnostic::error("this roll fell outside its table").at(self.roll.span).mend(mend)
        });
        self.rows.iter().map(|(faces, key, row)| (falls_on(faces), (key.as_str(), row))).collect()
    }
}

/// The fault of a table that goes on saying "roll again".
pub fn endless<T>(name: &str, table: &DiceTable<T>) -> Diagnostic {
    let error = Diagnostic::error(format!("the `{name}` table was still being rolled again after {MOST_ROLLS} rolls"));
    error.at(table.roll.span).mend("give more of its faces a row that does not roll again")
}

impl Emitter<'_> {
    pub fn table_value(&self, name: &str, table: &DiceTable<Formula>, place: u64) -> Value {
        if let Some(circle) = Circle::of(name, table, self.scope) {
            return self.roll_round(&circle, place);
        }
        let names = [self.rolls.open_tables, &[name]].concat();
        let inside = Emitter { rolls: Rolls { open_tables: &names, ..self.rolls }, ..*self };
        inside
            .on_table(name, table, place, &|row, expr| row.value(expr))
            .unwrap_or_else(|| self.scope.mistakes().meet())
    }

    /// Rolls once, and works out the row that comes up. `None` for a table with no rows.
    pub fn on_table<T: Selectable>(
        &self,
        name: &str,
        table: &DiceTable<Formula>,
        place: u64,
        work_out: &dyn Fn(Emitter, &Expr) -> T,
    ) -> Option<T> {
        let (face, throw) = table.roll.emit_at(self.scope, self.rolls, place, face_and_throw);
        let rows = table.rows_for(face);
        for &(rolled, (key, _)) in &rows {
            when(rolled, || self.scope.row_used(name, key));
        }
        let of_rows = mix(place ^ key_of("rows"));
        self.rolls.and(self.scope, IT, throw, |rolls| {
            choose(&rows, &|&(_, row): &(&str, &Formula)| row.emit_at(self.scope, rolls, of_rows, work_out))
        })
    }
}

fn face_and_throw(emitter: Emitter, roll: &Expr) -> (Int, Throw) {
    let throw = emitter.throw(roll);
    (emitter.as_whole(roll, throw.value.clone()), throw)
}
