//! A pool of hits that have left their units, kept apart by their grade of morale.

use itertools::Itertools;

use super::{Lasts, State, Unit};
use crate::program::{Bool, Cell, Int, Range, check, least, when};
use crate::source::Diagnostic;

/// Heaps kept ready for grades of morale that no unit starts with.
const SPARE_HEAPS: usize = 5;

/// Pooled hits of one grade of morale.
#[derive(Clone, Copy)]
struct Heap {
    morale: Cell,
    hits: Cell,
}

#[derive(Clone)]
pub struct Pool {
    heaps: Vec<Heap>,
    /// Whether the units' morale can change, so that an empty heap may take a new grade.
    grades_vary: bool,
}

impl Pool {
    /// An empty pool for the hits of some units.
    pub fn declare(state: &mut State, lasts: Lasts, units: &[&Unit], turns: i64) -> Pool {
        let reach = units.iter().map(|unit| unit.morale.reach()).reduce(Range::hull).unwrap_or(Range::only(0));
        let grades = units.iter().map(|unit| unit.starting_morale).sorted().dedup().collect_vec();
        let grades_vary = units.iter().any(|unit| unit.morale.reach().constant().is_none());
        // A slot is disbanded once at most, unless it is raised again; and one must be left to take the hits.
        let most = units.iter().map(|unit| unit.hits.most() * if unit.may_be_raised() { turns } else { 1 });
        let kept = if units.iter().any(|unit| unit.may_be_raised()) { 0 } else { most.clone().min().unwrap_or(0) };
        let capacity = most.sum::<i64>() - kept;
        let heap =
            |&morale: &i64| Heap { morale: state.cell(lasts, morale, reach), hits: state.cell(lasts, 0, 0..=capacity) };
        // The spare heaps are made either way, as each attempt at a program must make the same cells.
        let mut heaps = grades.iter().chain(std::iter::repeat_n(&grades[0], SPARE_HEAPS)).map(heap).collect_vec();
        heaps.truncate(grades.len() + if grades_vary { SPARE_HEAPS } else { 0 });
        Pool { heaps, grades_vary }
    }

    /// The hits of each grade.
    pub fn hits(&self) -> impl Iterator<Item = Int> {
        self.heaps.iter().map(|heap| heap.hits.get())
    }

    pub fn add(&self, hits: Int, morale: Int) {
        let grades_vary = self.grades_vary;
        let suits = |heap: &Heap| {
            let matches = heap.morale.get().equals(morale);
            (matches | (heap.hits.get().equals(0) & grades_vary.into()), Int::from(!matches & grades_vary.into()))
        };
        let chosen = least(&self.heaps.iter().map(suits).collect_vec());
        check(hits.equals(0) | Bool::any(chosen.iter().copied()) | (!grades_vary).into(), |span| {
            let mend = "hold morale to fewer grades, or merge more often so that the pool empties";
            Diagnostic::error("the pool cannot keep hits of so many grades of morale apart").at(span).mend(mend)
        });
        for (heap, chosen) in self.heaps.iter().zip(chosen) {
            heap.hits.change_by(hits.only_if(chosen));
            when(chosen & hits.above(0) & grades_vary.into(), || heap.morale.set_within_range(morale));
        }
    }

    /// Offers the hits of each grade, from the lowest morale up. `take` is given the morale and the hits, and says how
    /// many it leaves.
    pub fn offer(&self, take: impl Fn(Int, Int) -> Int) {
        let mut waiting = self.heaps.iter().map(|heap| (Bool::YES, heap.morale.get())).collect_vec();
        for _ in &self.heaps {
            let lowest = least(&waiting);
            let of_lowest = |read: fn(&Heap) -> Cell| {
                self.heaps.iter().zip(&lowest).fold(Int::ZERO, |other, (heap, &is)| is.select(read(heap).get(), other))
            };
            let (morale, stock) = (of_lowest(|heap| heap.morale), of_lowest(|heap| heap.hits));
            // Only the heaps kept ready are often empty in every run.
            when(stock.above(0) | (!self.grades_vary).into(), || {
                let left = take(morale, stock);
                self.heaps.iter().zip(&lowest).for_each(|(heap, &is)| when(is, || heap.hits.set(left)));
            });
            waiting.iter_mut().zip(lowest).for_each(|((waits, _), served)| *waits = *waits & !served);
        }
    }
}
