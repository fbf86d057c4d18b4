//! Dice tables: a roll, and a row for each run of faces.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Expr, Formula, Kind, Operator, Scope, Value};
use crate::machine::mix;
use crate::program::{Bool, Int, Range, check, choose, keyed};
use crate::source::{Diagnostic, Named, Problems, Spanned};

/// A roll with more results than this is checked against its table only as it is played.
const MOST_FACES: usize = 20_000;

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

/// Every result of a roll that is only dice and numbers.
fn results(expr: &Expr) -> Option<BTreeSet<i64>> {
    let combine = |a: &BTreeSet<i64>, b: &BTreeSet<i64>, apply: fn(i64, i64) -> Option<i64>| {
        (a.len() * b.len() <= MOST_FACES)
            .then(|| a.iter().cartesian_product(b).map(|(&a, &b)| apply(a, b)).collect())?
    };
    match &expr.kind {
        Kind::Number(number) => number.is_integer().then(|| [number.to_integer()].into()),
        Kind::Binary(Operator::Add, a, b) => combine(&results(a)?, &results(b)?, i64::checked_add),
        Kind::Binary(Operator::Sub, a, b) => combine(&results(a)?, &results(b)?, i64::checked_sub),
        Kind::Binary(Operator::Mul, a, b) => combine(&results(a)?, &results(b)?, i64::checked_mul),
        Kind::Dice { count, die } => {
            let count = results(count)?.into_iter().exactly_one().ok().filter(|&count| count <= 100)?;
            let faces = die.faces().take(MOST_FACES + 1).collect();
            (0..count).try_fold([0].into(), |totals, _| combine(&totals, &faces, i64::checked_add))
        }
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

impl<T: Clone> DiceTable<T> {
    /// Checks that the rows leave no gap and do not overlap.
    pub fn new(path: &str, roll: Formula, rows: &Named<T>, problems: &mut Problems) -> Option<DiceTable<T>> {
        let row = |(key, row): (&Spanned<String>, &T)| {
            let error = Diagnostic::error(format!("`{key}` in [{path}] is not a face or a run of faces")).at(key.span);
            let mend = "write \"3\", \"2-5\", \"11+\" (or more) or \"2-\" (or less)";
            Some((problems.keep(faces_of(key).ok_or(error.mend(mend)))?, key.clone(), row.clone()))
        };
        let mut rows: Vec<_> = rows.iter().map(row).collect_vec().into_iter().collect::<Option<_>>()?;
        rows.sort_by_key(|(faces, ..)| faces.low);
        let mut gaps = Vec::new();
        let mut reached: Option<(i64, &str)> = None;
        for (faces, key, _) in &rows {
            match reached {
                Some((high, other)) if faces.low <= high => {
                    let both = describe(Range::new(faces.low, faces.high.min(high)));
                    let error = Diagnostic::error(format!("[{path}] has two rows for {both}")).at(key.span);
                    problems.push(error.mend(format!("this overlaps the row `{other}`; give each face one row")));
                }
                Some((high, _)) if faces.low > high + 1 => gaps.push(Range::new(high + 1, faces.low - 1)),
                _ => {}
            }
            reached = reached.max(Some((faces.high, key)));
        }
        if let Some(results) = results(&roll.expr) {
            let missed =
                results.into_iter().map(Range::only).filter(|&face| !rows.iter().any(|row| row.0.covers(face)));
            gaps = missed.coalesce(|a, b| if a.high + 1 == b.low { Ok(a.hull(b)) } else { Err((a, b)) }).collect();
        }
        if !gaps.is_empty() || rows.is_empty() {
            let faces =
                if gaps.is_empty() { "any face".into() } else { gaps.into_iter().take(10).map(describe).join(", ") };
            let error = Diagnostic::error(format!("[{path}] has no row for {faces}")).at(roll.span);
            problems.push(error.mend("add a row for each face that this can roll"));
            return None;
        }
        Some(DiceTable { roll, rows })
    }

    pub fn rows(&self) -> impl Iterator<Item = &T> {
        self.rows.iter().map(|(.., row)| row)
    }

    /// Each row, with its key and whether `face` falls on it. A face that falls on none is a fault.
    pub fn rows_for(&self, face: Int) -> Vec<(Bool, (&str, &T))> {
        let falls_on = |faces: &Range| face.at_least(faces.low) & face.at_most(faces.high);
        let runs = self.rows.iter().map(|row| row.0);
        let runs = runs.coalesce(|a, b| if a.high + 1 == b.low { Ok(a.hull(b)) } else { Err((a, b)) });
        check(Bool::any(runs.map(|faces| falls_on(&faces))), |_| {
            let mend = "open the first and last rows, as in \"1-\" (1 or less) and \"6+\" (6 or more)";
            Diagnostic::error("this roll fell outside its table").at(self.roll.span).mend(mend)
        });
        self.rows.iter().map(|(faces, key, row)| (falls_on(faces), (key.as_str(), row))).collect()
    }
}

impl DiceTable<Formula> {
    pub(super) fn value(&self, name: &str, scope: &dyn Scope, place: u64) -> Value {
        let face = self.roll.emit(scope, place, |emitter, expr| emitter.whole(expr));
        let rows = self.rows_for(face);
        for &(rolled, (key, _)) in &rows {
            crate::program::when(rolled, || scope.row_used(name, key));
        }
        let work_out = |&(_, row): &(&str, &Formula)| row.emit(scope, mix(place), |emitter, expr| emitter.value(expr));
        keyed(mix(place), || choose(&rows, &work_out)).unwrap_or(Value::Truth(Bool::NO))
    }
}
