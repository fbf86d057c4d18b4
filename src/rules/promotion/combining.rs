//! Combining: one unit's stands join another of its arm, and the two keep the lower of each attribute.
//!
//! So a veteran unit takes in others only by being diluted. A unit that has been cut too small must join another.

use itertools::Itertools;

use super::{PromotionState, count, is_permanent};
use crate::army::{Decision, Unit, View, played};
use crate::formula::Formula;
use crate::program::{Bool, Choice, Flag, Int, note, only_where, repeat_while, when};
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

/// The unit whose turn it is to join another.
struct Giver {
    choice: Choice,
    place: Int,
    /// The first slot that holds troops of its sort.
    sort: Int,
    size: Int,
    hits: Int,
    cost: Int,
    attributes: Vec<Int>,
    must: Bool,
    alike_within: Int,
}

/// Units are of one sort if their stands can be added together.
fn sort_of(unit: &Unit, view: View) -> Int {
    let sort = |unit: &Unit| (unit.arm, unit.hits_per_stand, unit.men_per_hit);
    let first = view.side.units.iter().position(|other| sort(other) == sort(unit));
    (first.unwrap_or_default() as i64).into()
}

impl PromotionState<'_> {
    /// Units join others one at a time, in the order listed. One that has just taken another in stays.
    pub(super) fn combine(&self, view: View) {
        let Some(rule) = played(&self.rule.combining) else { return };
        let largest = view.world.values.fixed(&rule.largest, "largest", 1..=MOST_STANDS);
        let is_cut_too_small = |(unit, view): (&Unit, View)| {
            let is_small = || unit.size.get().at_most(view.whole("promotion.combining.folds_at", &rule.folds_at));
            (is_permanent(unit) & self.careers[unit.place].is_cut.get()).and_then(is_small)
        };
        let must = view.units().map(is_cut_too_small).collect_vec();
        let wants = |(unit, view): (&Unit, View)| is_permanent(unit).and_then(|| view.decides(&COMBINE));
        let waiting = view.units().zip(&must).map(|(unit, &must)| Flag::new(must | wants(unit))).collect_vec();
        let any_waiting = |_| Bool::any(waiting.iter().map(|waits| waits.get()));
        repeat_while("combining", waiting.len() as u32, None, any_waiting, |_| {
            let giver = self.next_giver(view, rule, &waiting, &must);
            let taker = self.best_taker(view, &giver, largest);
            for (unit, waits) in view.side.units.iter().zip(&waiting) {
                let (gives, takes) = (giver.choice.marks[unit.place], taker.marks[unit.place]);
                waits.set(waits.get() & !gives & !takes);
                when(takes, || self.take_in(unit, view, &giver, largest));
                when(gives & taker.is_made, || unit.remove());
                note!(if gives & giver.must & !taker.is_made, unit, "{unit} finds no unit with room for it");
            }
            count(view, "units_combined", "units joined to others", taker.is_made);
        });
    }

    fn next_giver(&self, view: View, rule: &Combining, waiting: &[Flag], must: &[Bool]) -> Giver {
        let choice = Choice::least(&waiting.iter().map(|waits| (waits.get(), Int::ZERO)).collect_vec());
        let its = |amount: &dyn Fn(&Unit) -> Int| choice.amount(view.side.units.iter().map(amount).enumerate());
        let attribute =
            |number: usize| its(&|unit| self.rule.attributes_of(unit).get(number).map_or(Int::ZERO, |cell| cell.get()));
        let alike_within = |unit: &Unit| {
            let within = || view.of(unit).whole("promotion.combining.alike_within", &rule.alike_within);
            only_where(choice.marks[unit.place], within)
        };
        Giver {
            place: its(&|unit| (unit.place as i64).into()),
            sort: its(&|unit| sort_of(unit, view)),
            size: its(&|unit| unit.size.get()),
            hits: its(&|unit| unit.hits.get()),
            cost: its(&|unit| unit.cost.get()),
            attributes: (0..self.rule.attributes.len()).map(attribute).collect(),
            must: its(&|unit| must[unit.place].into()).above(0),
            alike_within: its(&alike_within),
            choice,
        }
    }

    fn best_taker(&self, view: View, giver: &Giver, largest: i64) -> Choice {
        let candidate = |unit: &Unit| {
            let pairs = self.rule.attributes_of(unit).into_iter().zip(&giver.attributes);
            let gap: Int = pairs.map(|(own, &other)| (own.get() - other).abs()).sum();
            let is_kin = giver.sort.equals(sort_of(unit, view)) & !giver.choice.marks[unit.place];
            let has_room = (unit.size.get() + giver.size).at_most(largest);
            let is_alike = giver.must | gap.at_most(giver.alike_within);
            (is_permanent(unit) & is_kin & has_room & is_alike, gap * largest + unit.size.get())
        };
        Choice::least(&view.side.units.iter().map(candidate).collect_vec())
    }

    fn take_in(&self, taker: &Unit, view: View, giver: &Giver, largest: i64) {
        let mut is_diluted = Bool::NO;
        for (own, &other) in self.rule.attributes_of(taker).into_iter().zip(&giver.attributes) {
            is_diluted = is_diluted | other.below(own.get());
            own.set(own.get().min(other));
        }
        taker.grow(giver.size, largest);
        taker.restore(giver.hits);
        taker.cost.add_up_to_limit(giver.cost);
        self.careers[taker.place].make_good(giver.size);
        let (giver, diluted) = (|| giver.place.named(&view.side.units), is_diluted.says(", and dilutes it", ""));
        note!(taker, "{} joins {}{diluted}: now {}", giver(), taker.name, taker.size.get().of("stand"));
    }
}
