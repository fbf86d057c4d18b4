//! Merging: a worn unit may be disbanded, and its hits wait in a pool until another unit can lawfully take them.
//!
//! Hits may go to a living unit of the same troops whose morale is no higher than theirs, up to its full strength.

use std::collections::HashMap;

use itertools::Itertools;

use crate::army::{Decision, Field, Lasts, Scale, Side, Unit, View};
use crate::program::{Bool, Cell, Choice, Claim, Int, Range, check, least, note, share_out, when};
use crate::source::{Diagnostic, keywords, settings};

keywords! {
    /// How alike two units must be for one's hits to go to the other.
    pub enum Within {
        /// The same `[troops.NAME]`.
        Troops = "troops",
        /// The same arm.
        Arm = "arm",
    }
}

settings! {
    /// Once a turn, a side may disband one unit and fill others from its pool.
    pub struct Merging {
        /// How alike the units must be.
        within: Within = r#""troops""#,
    }
}

pub const DISBAND: Decision =
    Decision { name: "disband", about: "whether a unit may be disbanded; the weakest such is", default: "false" };
pub const FILL: Decision = Decision { name: "fill", about: "which units the pool fills first", default: "-unit.hits" };

/// Heaps kept ready for grades of morale that no unit starts with.
const SPARE_HEAPS: usize = 5;

/// Pooled hits of one grade of morale.
#[derive(Clone, Copy)]
struct Heap {
    morale: Cell,
    hits: Cell,
}

/// Units that are alike, and their part of the pool.
struct Kin {
    places: Vec<usize>,
    heaps: Vec<Heap>,
    /// Whether their morale can change, so that an empty heap may take a new grade.
    grades_vary: bool,
}

pub struct Pool(Vec<Kin>);

impl Merging {
    pub fn declare(&self, side: &mut Side, turns: i64) -> Pool {
        let kind = |unit: &Unit| if self.within == Within::Arm { unit.arm as usize } else { unit.troops };
        let lasts = if side.start.afresh { Lasts::Battle } else { Lasts::Campaign };
        let mut pool = Vec::new();
        for wanted in side.units.iter().map(kind).unique() {
            let units = side.units.iter().filter(|unit| kind(unit) == wanted).collect_vec();
            let reach = units.iter().map(|unit| unit.morale.reach()).reduce(Range::hull).unwrap_or(Range::only(0));
            let grades = units.iter().map(|unit| unit.starting_morale).sorted().dedup().collect_vec();
            let grades_vary = units.iter().any(|unit| unit.morale.reach().constant().is_none());
            // A slot is disbanded once at most, unless it is raised again; and one must be left to take the hits.
            let most = units.iter().map(|unit| unit.hits.declared().high * if unit.spare { turns } else { 1 });
            let kept = if units.iter().any(|unit| unit.spare) { 0 } else { most.clone().min().unwrap_or(0) };
            let capacity = most.sum::<i64>() - kept;
            let mut heap = |morale: &i64| Heap {
                morale: side.state.cell(lasts, *morale, reach),
                hits: side.state.cell(lasts, 0, 0..=capacity),
            };
            let mut heaps =
                grades.iter().chain(std::iter::repeat_n(&grades[0], SPARE_HEAPS)).map(&mut heap).collect_vec();
            heaps.truncate(grades.len() + if grades_vary { SPARE_HEAPS } else { 0 });
            pool.push(Kin { places: units.iter().map(|unit| unit.place).collect(), heaps, grades_vary });
        }
        let heaps = pool.iter().flat_map(|kin| kin.heaps.clone()).collect_vec();
        side.state.name("pool", Field::shown(move || heaps.iter().map(|heap| heap.hits.get()).sum::<Int>()));
        Pool(pool)
    }
}

impl Pool {
    pub fn merge(&self, view: View) {
        view.world.survey(|survey| survey.read.insert("unit.morale".into()));
        self.disband(view);
        let ranks = view.ranks(FILL.name, &view.answer(&FILL));
        self.0.iter().for_each(|kin| kin.fill(view, &ranks));
    }

    /// Of the units that the policy would give up, and whose hits another could take, the weakest goes into the pool.
    fn disband(&self, view: View) {
        let units = &view.side.units;
        let mut candidates = vec![(Bool::NO, Int::ZERO); units.len()];
        for kin in &self.0 {
            for (unit, lawful) in kin.units(view).zip(kin.have_takers(view)) {
                let willing = unit.is_alive().and_then(|| view.of(unit).decides(&DISBAND)) & lawful;
                candidates[unit.place] = (willing, unit.hits.get());
            }
        }
        let chosen = Choice::least(&candidates);
        for kin in &self.0 {
            let of_chosen =
                |read: fn(&Unit) -> Int| chosen.amount(kin.units(view).map(|unit| (unit.place, read(unit))));
            let morale = kin.units(view).map(|unit| unit.morale.get()).all_equal_value();
            kin.add(of_chosen(|unit| unit.hits.get()), morale.unwrap_or_else(|_| of_chosen(|unit| unit.morale.get())));
        }
        for unit in units {
            when(chosen.marks[unit.place], || {
                note!(unit, "{unit} is disbanded, and the pool takes its {}", unit.hits.get().of("hit"));
                unit.remove();
            });
            unit.alive.set(unit.has_life_in_it());
        }
        let label = view.rule_label("units_disbanded", "units disbanded", Scale::Count, "merging");
        view.world.ledger.count(label, chosen.is_made);
    }
}

fn takes(unit: &Unit, morale: Int) -> Bool {
    unit.is_alive() & unit.morale.get().at_most(morale)
}

impl Kin {
    fn units<'a>(&'a self, view: View<'a>) -> impl Iterator<Item = &'a Unit> + 'a {
        self.places.iter().map(move |&place| &view.side.units[place])
    }

    /// For each unit that is alive, whether another could lawfully take its hits.
    fn have_takers(&self, view: View) -> Vec<Bool> {
        // The unit itself is one of the two.
        let has_two = |morale| Bool::count(self.units(view).map(|other| takes(other, morale))).at_least(2);
        let morales = self.units(view).map(|unit| unit.morale.get()).collect_vec();
        if morales.iter().unique().count() <= 2 {
            let mut known = HashMap::new();
            return morales.into_iter().map(|morale| *known.entry(morale).or_insert_with(|| has_two(morale))).collect();
        }
        let highest = Int::from(morales.iter().map(|morale| morale.range().high).max().unwrap_or(0));
        let living = self.units(view).map(|unit| unit.is_alive().select(unit.morale.get(), highest));
        let lowest = living.fold(highest, Int::min);
        let is_shared = has_two(lowest);
        morales.into_iter().map(|morale| morale.above(lowest) | is_shared).collect()
    }

    /// Puts hits on the heap of their morale, or else starts one.
    fn add(&self, hits: Int, morale: Int) {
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
            heap.hits.add_within_range(hits.only_if(chosen));
            when(chosen & hits.above(0) & grades_vary.into(), || {
                heap.morale.set(morale.assume(heap.morale.declared()))
            });
        }
    }

    /// Each unit in turn is filled to full strength, from the lowest lawful morale up.
    fn fill(&self, view: View, ranks: &[Int]) {
        let mut waiting = self.heaps.iter().map(|heap| (Bool::YES, heap.morale.get())).collect_vec();
        for _ in &self.heaps {
            let lowest = least(&waiting);
            let of_lowest = |read: fn(&Heap) -> Cell| {
                self.heaps.iter().zip(&lowest).fold(Int::ZERO, |other, (heap, &is)| is.select(read(heap).get(), other))
            };
            let (morale, stock) = (of_lowest(|heap| heap.morale), of_lowest(|heap| heap.hits));
            // Only the heaps kept ready are often empty in every run.
            when(stock.above(0) | (!self.grades_vary).into(), || {
                let claim =
                    |unit: &Unit| Claim { rank: ranks[unit.place], want: unit.missing().only_if(takes(unit, morale)) };
                let shares = share_out(stock, &self.units(view).map(claim).collect_vec());
                for (unit, &share) in self.units(view).zip(&shares) {
                    unit.hits.add_within_range(share);
                    note!(
                        if share.above(0), unit,
                        "{unit} takes {} from the pool: now {}", share.of("hit"), unit.hits.get()
                    );
                }
                let left = stock.less_part(shares.into_iter().sum());
                note!(if left.above(0), view, "{} keeps {} in its pool", view.side, left.of("hit"));
                self.heaps.iter().zip(&lowest).for_each(|(heap, &is)| when(is, || heap.hits.set(left)));
            });
            waiting.iter_mut().zip(lowest).for_each(|((waits, _), served)| *waits = *waits & !served);
        }
    }
}
