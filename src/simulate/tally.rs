//! Totals of columns and of their products, run by run, over several games played on the same dice.
//!
//! They are whole numbers, so the order in which threads add them up cannot show.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::batches::{Game, Sample, lanes, play_games, processor};
use super::histogram::{Distribution, Histogram};
use super::progress::uncounted;
use super::sums::ColumnSum;
use super::twins::{self, Seen, Twins, Watched};
use crate::machine::{Column, LANES, Luck, Machine, Processor, Shape};
use crate::program::ColumnId;
use crate::source::Error;

/// The windows of one thread's histograms hold about this many values in all.
const WINDOW_BUDGET: usize = 1 << 23;

/// A number that one game gives for each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Operand {
    game: usize,
    kind: OperandKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum OperandKind {
    Constant(i64),
    /// A column that is always 0 or 1.
    Flag(ColumnId),
    Number(ColumnId),
    /// By its place among the sheet's mismatches.
    Mismatch(usize),
    /// By its place among the sheet's sums.
    Sum(usize),
}

impl Operand {
    /// 1 for each run.
    #[must_use]
    pub fn one(self) -> Operand {
        Operand { kind: OperandKind::Constant(1), ..self }
    }
}

/// The total of one column, or of the product of two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Term {
    first: Operand,
    second: Option<Operand>,
}

/// The list of what to add up.
pub struct TallySheet<'a> {
    games: Vec<&'a Game>,
    sample: Sample<'a>,
    terms: IndexSet<Term, FxBuildHasher>,
    mismatches: Vec<(usize, [ColumnId; 2])>,
    sums: IndexSet<ColumnSum, FxBuildHasher>,
    spreads: IndexSet<(usize, ColumnId), FxBuildHasher>,
}

impl<'a> TallySheet<'a> {
    pub fn new(sample: Sample<'a>) -> Self {
        let (terms, sums, spreads) = Default::default();
        TallySheet { games: Vec::new(), sample, terms, mismatches: Vec::new(), sums, spreads }
    }

    /// Adds a game to those played, and gives the number by which to name it. One that keeps a record of its battles
    /// has twins.
    pub fn enter(&mut self, game: &'a Game) -> usize {
        let number = self.games.len();
        self.games.push(game);
        let fought = game.playable.outputs.record.iter().flat_map(|record| &record.fought);
        let fought = fought.map(|&turn| self.column(number, turn)).collect_vec();
        for (&so_far, &in_all) in fought.iter().cartesian_product(fought.last()) {
            [so_far.one(), so_far, in_all].into_iter().for_each(|other| self.want_product(so_far, other));
        }
        number
    }

    pub fn column(&self, game: usize, column: ColumnId) -> Operand {
        let kind = match self.shapes(game)[column.0] {
            Shape { low, high } if low == high => OperandKind::Constant(low),
            Shape { low: 0, high: 1 } => OperandKind::Flag(column),
            _ => OperandKind::Number(column),
        };
        Operand { game, kind }
    }

    /// The total of some columns in each run.
    pub fn sum(&mut self, game: usize, columns: &[ColumnId]) -> Operand {
        let sum = ColumnSum::new(game, columns, self.shapes(game));
        let kind = match sum.shape(self.shapes(game)) {
            Shape { low, high } if low == high => OperandKind::Constant(low),
            _ => OperandKind::Sum(self.sums.insert_full(sum).0),
        };
        Operand { game, kind }
    }

    fn shapes(&self, game: usize) -> &[Shape] {
        &self.games[game].playable.program.code.columns
    }

    /// 1 in the runs in which two columns of small numbers are both set and differ.
    pub fn mismatch(&mut self, game: usize, columns: [ColumnId; 2]) -> Operand {
        self.mismatches.push((game, columns));
        Operand { game, kind: OperandKind::Mismatch(self.mismatches.len() - 1) }
    }

    /// Asks for [`Tally::product`].
    pub fn want_product(&mut self, a: Operand, b: Operand) {
        self.terms.extend(self.term(a, b).1);
    }

    /// Asks for [`Tally::distribution`].
    pub fn want_distribution(&mut self, game: usize, column: ColumnId) {
        self.spreads.insert((game, column));
    }

    /// A product as a factor and what must be added up to multiply it by, if anything.
    fn term(&self, a: Operand, b: Operand) -> (i128, Option<Term>) {
        let runs = self.sample.runs;
        let total = |first| Some(Term { first, second: None });
        match (a.kind, b.kind) {
            (OperandKind::Constant(a), OperandKind::Constant(b)) => {
                (i128::from(a) * i128::from(b) * i128::from(runs), None)
            }
            (OperandKind::Constant(0), _) | (_, OperandKind::Constant(0)) => (0, None),
            (OperandKind::Constant(factor), _) => (factor.into(), total(b)),
            (_, OperandKind::Constant(factor)) => (factor.into(), total(a)),
            (OperandKind::Flag(_) | OperandKind::Mismatch(_), _) if a == b => (1, total(a)),
            _ => (1, Some(Term { first: a.min(b), second: Some(a.max(b)) })),
        }
    }

    pub fn play(self) -> Result<Tally<'a>, Error> {
        let processor = processor()?;
        let widest = (WINDOW_BUDGET / self.spreads.len().max(1)).clamp(1 << 10, 1 << 20);
        let start = || Share {
            totals: vec![0; self.terms.len()],
            histograms: self.spreads.iter().map(|_| Histogram::new(widest)).collect(),
            mismatches: vec![Column::new(Shape { low: 0, high: 1 }); self.mismatches.len()],
            sums: self.sums.iter().map(|sum| Column::new(sum.shape(self.shapes(sum.game)))).collect(),
            twins: self.games.iter().map(|_| Seen::default()).collect(),
        };
        let watched = self.games.iter().map(|game| Watched::of(game)).collect_vec();
        let last_with_twins = watched.iter().rposition(Option::is_some);
        let runs = self.sample.runs;
        let add = |share: &mut Share, machines: &mut [Machine], luck: &Luck, batch| {
            let played = lanes(runs, batch * LANES as u64);
            share.add(&self, played, machines, processor);
            for (seen, watched, machine) in itertools::izip!(&mut share.twins, &watched, machines) {
                watched.iter().for_each(|watched| seen.add(watched, machine, luck, batch, runs));
            }
            played as u64 - last_with_twins.map_or(0, |_| twins::held_back(runs, batch))
        };
        let shares = play_games(&self.games, self.sample, start, add)?;
        let mut tally = Tally { sheet: self, shares, twins: Vec::new() };
        for (game, watched) in watched.iter().enumerate() {
            let seen = tally.shares.iter_mut().map(|share| std::mem::take(&mut share.twins[game])).collect();
            let (sample, unheard) = (tally.sheet.sample, uncounted(tally.sheet.sample.progress));
            let sample = if last_with_twins == Some(game) { sample } else { Sample { progress: &unheard, ..sample } };
            let finish = |watched| Twins::finish(watched, seen, tally.halfway(game, watched), sample);
            let twins = watched.as_ref().map(finish).transpose()?;
            tally.twins.push(twins);
        }
        Ok(tally)
    }
}

/// What one thread has added up.
struct Share {
    totals: Vec<i128>,
    histograms: Vec<Histogram>,
    mismatches: Vec<Column>,
    sums: Vec<Column>,
    /// For each game.
    twins: Vec<Seen>,
}

impl Share {
    fn add(&mut self, sheet: &TallySheet, runs: usize, machines: &[Machine], processor: Processor) {
        let output = |game: usize, column: ColumnId| &machines[game].columns()[column.0];
        for (marks, &(game, [a, b])) in self.mismatches.iter_mut().zip(&sheet.mismatches) {
            marks.mark_differences(output(game, a), output(game, b), processor);
        }
        for (out, sum) in self.sums.iter_mut().zip(&sheet.sums) {
            sum.fill(out, machines[sum.game].columns(), runs);
        }
        let column = |operand: Operand| match operand.kind {
            OperandKind::Flag(column) | OperandKind::Number(column) => output(operand.game, column),
            OperandKind::Mismatch(index) => &self.mismatches[index],
            OperandKind::Sum(index) => &self.sums[index],
            OperandKind::Constant(_) => unreachable!("a constant is a factor, never part of a term"),
        };
        for (total, term) in self.totals.iter_mut().zip(&sheet.terms) {
            *total += match term.second {
                Some(second) => column(term.first).dot(column(second), processor),
                None => column(term.first).sum(processor),
            };
        }
        for (histogram, &(game, column)) in self.histograms.iter_mut().zip(&sheet.spreads) {
            histogram.add(output(game, column), runs);
        }
    }
}

/// Everything that a [`TallySheet`] asked for. Asking it for anything else is a bug, and panics.
pub struct Tally<'a> {
    sheet: TallySheet<'a>,
    shares: Vec<Share>,
    /// For each game.
    twins: Vec<Option<Twins>>,
}

impl Tally<'_> {
    pub fn runs(&self) -> u64 {
        self.sheet.sample.runs
    }

    pub fn twins(&self, game: usize) -> Option<&Twins> {
        self.twins[game].as_ref()
    }

    /// The last turn, from 0, by which at most half of all the battles have been fought. `None` if none has by then.
    fn halfway(&self, game: usize, watched: &Watched) -> Option<usize> {
        let fought = watched.record.fought.iter().map(|&turn| self.sheet.column(game, turn)).collect_vec();
        let (in_all, runs) = (*fought.last()?, self.runs() as f64);
        let past_half = |so_far: Operand| 2 * self.total(so_far) - self.total(in_all);
        let next = fought.iter().position(|&so_far| past_half(so_far) > 0)?;
        let (over, short) = (past_half(fought[next]), next.checked_sub(1).map(|turn| -past_half(fought[turn])));
        let squares = 4 * self.product(fought[next], fought[next]) - 4 * self.product(fought[next], in_all)
            + self.product(in_all, in_all);
        // Where battles come by chance, a turn may be exactly halfway. Luck alone must not then put it past.
        let is_luck = (over as f64).powi(2) <= 16.0 * (squares as f64 - (over as f64).powi(2) / runs);
        let allowed = if is_luck && short.is_some_and(|short| over < short) { over } else { 0 };
        fought.iter().rposition(|&so_far| past_half(so_far) <= allowed).filter(|&turn| self.total(fought[turn]) > 0)
    }

    /// The total of `a` times `b`.
    pub fn product(&self, a: Operand, b: Operand) -> i128 {
        let (factor, term) = self.sheet.term(a, b);
        let Some(term) = term else { return factor };
        let index = self.sheet.terms.get_index_of(&term).expect("the sheet asked for this product");
        factor * self.shares.iter().map(|share| share.totals[index]).sum::<i128>()
    }

    pub fn total(&self, operand: Operand) -> i128 {
        self.product(operand, operand.one())
    }

    pub fn distribution(&self, game: usize, column: ColumnId) -> Distribution {
        let index = self.sheet.spreads.get_index_of(&(game, column)).expect("the sheet asked for this distribution");
        Distribution::of(self.shares.iter().map(|share| &share.histograms[index]))
    }
}
