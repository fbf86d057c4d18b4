//! Where rules record the figures that a campaign is measured by.

use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};

use super::{BattleRecord, Curve, Label, Measure, MeasureId, Outputs, Race, Scale, SideId, Survey};
use crate::program::{Bool, ByPoint, ColumnId, Fraction, Int, Mode, Total, emit, key_of, mode};

/// A fraction whose divisor varies is measured in millionths.
const FINE: i64 = 1_000_000;

/// A fraction as a whole number of parts, and how many parts make 1.
fn in_parts(number: Fraction) -> (Int, ByPoint<i64>) {
    let finely = || ((number * Int::from(FINE)).nearest(), ByPoint::Same(FINE));
    number.bottom.settled().map_or_else(finely, |parts| (number.top, parts))
}

type Key = (Option<SideId>, MeasureId);

/// A figure that is added to as the campaign goes on.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    label: Label,
    has_bottom: bool,
    /// Its top is counted in parts of this size.
    divisor: i64,
}

impl Entry {
    fn key(&self) -> Key {
        (self.label.side, self.label.id.clone())
    }

    fn totals(&self) -> [Total; 2] {
        let key = key_of(&format!("{:?}", self.key()));
        [Total(key), Total(!key)]
    }
}

/// Which figures a program gives. Whatever only the others need is left out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// All but how often each part of the designer's rules is used.
    Usual,
    All,
}

impl Wanted {
    fn includes(self, label: &Label) -> bool {
        self == Wanted::All || !matches!(label.id, MeasureId::Used(_))
    }
}

pub struct Ledger {
    entries: RefCell<IndexMap<Key, Entry>>,
    outputs: RefCell<Outputs>,
    /// The figures that count only in some runs, and which runs those are.
    conditions: RefCell<IndexMap<Key, Bool>>,
    /// While inspecting, every figure of whole campaigns that a program may give.
    possible: RefCell<IndexSet<MeasureId>>,
    turns: usize,
    wanted: Wanted,
}

impl Ledger {
    /// It starts with every figure that the survey met, so that one which never comes into play is 0, not missing.
    pub(super) fn new(survey: &Survey, turns: usize, wanted: Wanted) -> Ledger {
        let (entries, outputs, conditions, possible) = Default::default();
        let ledger = Ledger { entries, outputs, conditions, possible, turns, wanted };
        survey.entries.iter().for_each(|entry| ledger.enter(entry.clone(), [Int::ZERO; 2]));
        ledger
    }

    fn enter(&self, entry: Entry, amounts: [Int; 2]) {
        if self.wanted.includes(&entry.label) {
            entry.totals().into_iter().zip(amounts).for_each(|(total, amount)| total.add(amount));
            self.entries.borrow_mut().insert(entry.key(), entry);
        }
    }

    /// Adds an amount, in the live lanes, to a figure that is reported as its mean for a campaign. One
    /// whose scale is [`Scale::Chance`] is reported as the share of campaigns in which anything was added.
    pub fn count(&self, label: Label, amount: impl Into<Int>) {
        self.enter(Entry { label, has_bottom: false, divisor: 1 }, [amount.into(), Int::ZERO]);
    }

    /// Like [`Ledger::count`], for a figure that is left out if it is sure to be 0.
    pub fn count_if_any(&self, label: Label, amount: Int) {
        if mode() == Mode::Inspecting {
            self.possible.borrow_mut().insert(label.id);
        } else if amount.may_count() {
            self.count(label, amount);
        }
    }

    /// Like [`Ledger::count`], for a figure that is added to at only one place in the rules.
    pub fn count_fraction(&self, label: Label, amount: Fraction) {
        let (amount, divisor) = in_parts(amount);
        self.enter(Entry { label, has_bottom: false, divisor: divisor.agreed() }, [amount, Int::ZERO]);
    }

    /// Adds to both parts of a figure that is reported as one total over the other.
    pub fn count_ratio(&self, label: Label, top: impl Into<Int>, bottom: impl Into<Int>) {
        self.enter(Entry { label, has_bottom: true, divisor: 1 }, [top.into(), bottom.into()]);
    }

    /// The top and the bottom counted for a figure, once the campaign is over.
    pub fn counted(&self, side: Option<SideId>, id: MeasureId) -> [Int; 2] {
        self.entries.borrow().get(&(side, id)).map_or([Int::ZERO; 2], |entry| entry.totals().map(Total::get))
    }

    fn push(&self, label: Label, top: Fraction, bottom: Option<Int>, spread: bool) {
        if !self.wanted.includes(&label) {
            return;
        }
        if mode() == Mode::Inspecting {
            self.possible.borrow_mut().insert(label.id.clone());
        }
        let holds = self.conditions.borrow().get(&(label.side, label.id.clone())).copied();
        let (top, divisor) = in_parts(holds.map_or(top, |holds| Fraction::select(holds, top, Int::ZERO.into())));
        let bottom = bottom.or(holds.map(Int::from));
        let measure = Measure { label, top: emit(top), bottom: bottom.map(emit), divisor, spread };
        self.outputs.borrow_mut().measures.push(measure);
    }

    /// Has a mean taken over only the runs in which a condition holds. Call it once the campaign is over, and before
    /// the figure is measured.
    pub fn only_count_where(&self, label: &Label, holds: Bool) {
        self.conditions.borrow_mut().insert((label.side, label.id.clone()), holds);
    }

    /// Records a figure once the campaign is over, to be reported as its mean.
    pub fn measure(&self, label: Label, figure: impl Into<Fraction>) {
        self.push(label, figure.into(), None, false);
    }

    /// Like [`Ledger::measure`], keeping the whole distribution too.
    pub fn distribution(&self, label: Label, figure: Int) {
        self.push(label, figure.into(), None, true);
    }

    /// Records two figures once the campaign is over, to be reported as one total over the other.
    pub fn ratio(&self, label: Label, top: impl Into<Int>, bottom: impl Into<Int>) {
        self.push(label, top.into().into(), Some(bottom.into()), false);
    }

    /// Records a figure at the start, and again, from the same call in the loop of turns, at the end of each.
    pub fn curve(&self, label: Label, figure: impl Into<Int>, spread: bool) {
        if !self.wanted.includes(&label) {
            return;
        }
        let (first, curves) = (emit(figure), &mut self.outputs.borrow_mut().curves);
        match curves.iter_mut().find(|curve| curve.label.side == label.side && curve.label.id == label.id) {
            Some(curve) => curve.columns.extend(first.and_following(self.turns)),
            None => curves.push(Curve { label, columns: vec![first], spread }),
        }
    }

    pub fn set_race(&self, race: Race) {
        self.outputs.borrow_mut().race = Some(race);
    }

    pub fn set_record(&self, record: BattleRecord) {
        self.outputs.borrow_mut().record = Some(record);
    }

    pub fn set_winner(&self, winner: ColumnId) {
        self.outputs.borrow_mut().race.iter_mut().for_each(|race| race.winner = winner);
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        self.entries.borrow().values().cloned().collect()
    }

    pub(super) fn take_possible(&self) -> IndexSet<MeasureId> {
        self.possible.take()
    }

    /// Measures what was counted, and gives up everything recorded.
    pub fn close(&self) -> Outputs {
        for entry in self.entries() {
            match entry.totals().map(Total::get) {
                [top, bottom] if entry.has_bottom => self.ratio(entry.label, top, bottom),
                [top, _] if entry.label.scale == Scale::Chance => self.measure(entry.label, Int::from(top.above(0))),
                [top, _] => self.measure(entry.label, Fraction::new(top, entry.divisor)),
            }
        }
        self.outputs.take()
    }
}
