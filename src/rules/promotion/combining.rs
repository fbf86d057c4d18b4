//! Combining: one unit's stands join another of its arm, and the two keep the lower of each attribute.
//!
//! So a veteran unit takes in others only by being diluted. The stands that join make good any that it has
//! lost. A unit that has been cut too small must join another.

use itertools::Itertools;

use super::{Roll, count, part};
use crate::army::{Decision, Unit, View};
use crate::formula::Formula;
use crate::program::{Bool, Int, Range, least, note, when};
use crate::source::settings;

/// No unit can be combined beyond this many stands.
const MOST_STANDS: i64 = 1000;

settings! {
    /// Joining one unit to another of its arm, after recovery. It joins the most alike, and of those the smallest.
    pub struct Combining {
        /// The most stands that a combined unit can have.
        largest: Formula,
        /// A unit that loses a stand for good, and is left with this many or fewer, must join another.
        folds_at: Formula = "0",
        /// The most that the attributes of two units may differ by, in all, for a policy to combine them.
        alike_within: Formula = "0",
    }
}

pub const COMBINE: Decision =
    Decision { name: "combine", about: "whether a unit joins another that is like it", default: "false" };

impl Roll<'_> {
    pub fn combines(&self) -> bool {
        part(&self.rule.combining).is_some()
    }

    pub fn combine(&self, view: View) {
        let Some(rule) = part(&self.rule.combining) else { return };
        let largest = view.world.values.fixed(&rule.largest, "largest", 1..=MOST_STANDS);
        for ((unit, own), career) in view.units().zip(&self.careers) {
            when(unit.is_alive() & !unit.temporary.get(), || {
                let folds_at = own.whole("promotion.combining.folds_at", &rule.folds_at);
                let must = career.is_cut.get() & unit.size.get().at_most(folds_at);
                when(must | own.decides(&COMBINE), || {
                    let alike_within = own.whole("promotion.combining.alike_within", &rule.alike_within);
                    self.join(unit, view, largest, |gap| must | gap.at_most(alike_within));
                });
            });
        }
    }

    /// `suits` says whether a unit whose attributes are so far from the giver's will do.
    fn join(&self, giver: &Unit, view: View, largest: i64, suits: impl Fn(Int) -> Bool) {
        let is_kin = |unit: &&Unit| {
            unit.place != giver.place && unit.arm == giver.arm && unit.hits_per_stand == giver.hits_per_stand
        };
        let kin = view.side.units.iter().filter(is_kin).collect_vec();
        let pairs = |taker: &Unit| self.rule.attributes_of(taker).into_iter().zip(self.rule.attributes_of(giver));
        let candidate = |taker: &&Unit| {
            let gap: Int = pairs(taker).map(|(own, other)| (own.get() - other.get()).abs()).sum();
            let has_room = (taker.size.get() + giver.size.get()).at_most(largest);
            let can_take = taker.is_alive() & !taker.temporary.get() & has_room & suits(gap);
            (can_take, gap * largest + taker.size.get())
        };
        let chosen = least(&kin.iter().map(candidate).collect_vec());
        for (&taker, &is_chosen) in kin.iter().zip(&chosen) {
            when(is_chosen, || {
                taker.size.will_hold(Range::new(0, largest));
                let is_diluted = Bool::any(pairs(taker).map(|(own, other)| other.get().below(own.get())));
                pairs(taker).for_each(|(own, other)| own.set(own.get().min(other.get())));
                taker.size.set((taker.size.get() + giver.size.get()).min(largest));
                taker.restore(giver.hits.get());
                self.careers[taker.place].make_good(giver.size.get());
                let diluted = is_diluted.says(", and dilutes it", "");
                note!(giver, "{giver} joins {}{diluted}: now {}", taker.name, taker.size.get().of("stand"));
            });
        }
        let joined = Bool::any(chosen);
        when(joined, || giver.remove());
        count(view, "units_combined", "units joined to others", joined);
    }
}
