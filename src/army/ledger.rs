//! Where rules record the figures that a campaign is measured by.

use std::cell::RefCell;

use indexmap::IndexMap;

use super::{Curve, Label, Measure, Outputs, Race, Scale, SideId, Survey, Topic};
use crate::program::{ColumnId, Fraction, Int, Mode, Total, emit, key_of, mode};

/// A fraction whose divisor varies is measured in millionths.
const FINE: i64 = 1_000_000;

/// A fraction as a whole number of parts, and how many parts make 1.
fn in_parts(number: Fraction) -> (Int, i64) {
    number.bottom.constant().map_or_else(|| ((number * Int::from(FINE)).nearest(), FINE), |parts| (number.top, parts))
}

/// The side, the name, and whether the figure is the designer's own.
type Key = (Option<SideId>, String, bool);

/// A figure that is added to as the campaign goes on.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    label: Label,
    has_bottom: bool,
    /// Its top is counted in parts of this size.
    divisor: i64,
}

impl Entry {
    /// A designer's measure is never added to a rule's, even if it has the same name.
    fn key(&self) -> Key {
        (self.label.side, self.label.name.clone(), self.label.topic == Topic::Own)
    }

    fn totals(&self) -> [Total; 2] {
        let key = key_of(&self.label.name).wrapping_add(self.label.side.map_or(0, |side| side.0 as u64 + 1) << 1);
        [Total(key), Total(!key)]
    }
}

/// Which figures a program gives. Whatever only the others need is left out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Only those of [`Topic::Balance`] that do not depend on strengths.
    Balance,
    /// All but those of [`Topic::Use`].
    Usual,
    All,
}

impl Wanted {
    fn includes(self, label: &Label) -> bool {
        match self {
            Wanted::Balance => label.topic == Topic::Balance && label.scale != Scale::Share,
            Wanted::Usual => label.topic != Topic::Use,
            Wanted::All => true,
        }
    }
}

pub struct Ledger {
    entries: RefCell<IndexMap<Key, Entry>>,
    outputs: RefCell<Outputs>,
    turns: usize,
    wanted: Wanted,
}

impl Ledger {
    /// It starts with every figure that the survey met, so that one which never comes into play is 0, not missing.
    pub(super) fn new(survey: &Survey, turns: usize, wanted: Wanted) -> Ledger {
        let ledger = Ledger { entries: RefCell::default(), outputs: RefCell::default(), turns, wanted };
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
        if amount != Int::ZERO && mode() != Mode::Inspecting {
            self.count(label, amount);
        }
    }

    /// Like [`Ledger::count`], for a figure that is added to at only one place in the rules.
    pub fn count_fraction(&self, label: Label, amount: Fraction) {
        let (amount, divisor) = in_parts(amount);
        self.enter(Entry { label, has_bottom: false, divisor }, [amount, Int::ZERO]);
    }

    /// Adds to both parts of a figure that is reported as one total over the other.
    pub fn count_ratio(&self, label: Label, top: impl Into<Int>, bottom: impl Into<Int>) {
        self.enter(Entry { label, has_bottom: true, divisor: 1 }, [top.into(), bottom.into()]);
    }

    /// The top and the bottom counted under a name, once the campaign is over.
    pub fn counted(&self, side: Option<SideId>, name: &str) -> [Int; 2] {
        self.entries
            .borrow()
            .get(&(side, name.into(), false))
            .map_or([Int::ZERO; 2], |entry| entry.totals().map(Total::get))
    }

    fn push(&self, label: Label, top: Fraction, bottom: Option<Int>, spread: bool) {
        if !self.wanted.includes(&label) {
            return;
        }
        let (top, divisor) = in_parts(top);
        let measure = Measure { label, top: emit(top), bottom: bottom.map(emit), divisor, spread };
        self.outputs.borrow_mut().measures.push(measure);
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
        match curves.iter_mut().find(|curve| curve.label.side == label.side && curve.label.name == label.name) {
            Some(curve) => curve.columns.extend(first.and_following(self.turns)),
            None => curves.push(Curve { label, columns: vec![first], spread }),
        }
    }

    pub fn set_race(&self, race: Race) {
        self.outputs.borrow_mut().race = Some(race);
    }

    pub fn set_winner(&self, winner: ColumnId) {
        self.outputs.borrow_mut().race.iter_mut().for_each(|race| race.winner = winner);
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        self.entries.borrow().values().cloned().collect()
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
