//! Targets: each unit in action picks one enemy unit in action. There is no geometry, so any can reach any.

use std::collections::HashMap;

use itertools::Itertools;

use crate::army::{BySide, BySlot, Decision, Target, Unit, View};
use crate::program::{Bool, Fraction, Int, Lookup, die, keyed, when};

pub const TARGET: Decision = Decision {
    name: "target",
    about: "which enemy unit, read as `target.NAME`, a unit attacks; ties are diced for",
    default: "0",
};

/// The units of every side that are in action, numbered from 1 in the order listed. Others have the place 0.
pub struct Lines {
    pub places: BySlot<Int>,
    pub lengths: BySide<Int>,
}

/// Each marked item's number among those marked, and how many there are.
fn number(marked: impl Iterator<Item = Bool>) -> (Vec<Int>, Int) {
    let mut count = Int::ZERO;
    let places = marked.map(|marked| (count = count + marked, count.only_if(marked)).1).collect();
    (places, count)
}

impl Lines {
    pub fn new(in_action: &BySlot<Bool>) -> Lines {
        let lines = in_action.map(|side| number(side.iter().copied()));
        Lines { places: lines.map(|(places, _)| places.clone()), lengths: lines.map(|&(_, length)| length) }
    }

    /// Files each slot's amount under its place.
    pub fn file(&self, amounts: &BySlot<Int>) -> BySide<Lookup> {
        let sides = self.places.iter().zip(amounts.iter());
        sides.map(|(places, amounts)| Lookup::new(places.iter().copied().zip(amounts.iter().copied()))).collect()
    }

    /// For the trace: the enemy unit in this place.
    pub fn name(&self, view: View, aim: Int) -> Box<dyn std::fmt::Display> {
        let sides = &view.world.sides;
        let slot = view.world.of_enemy(view.side, |enemy| {
            let first = sides[..enemy.0].iter().map(|side| side.units.len() as i64).sum::<i64>();
            Lookup::new(self.places[enemy].iter().copied().zip((first + 1..).map(Int::from))).get(aim)
        });
        slot.named(["nobody".into()].into_iter().chain(sides.iter().flat_map(|side| &side.units).map(Unit::to_string)))
    }

    pub fn at(&self, aim: Int) -> Target<'_> {
        Target::InLine { aim, lines: &self.places }
    }

    /// The place in the enemy's line that the view's unit attacks.
    pub fn aim(&self, view: View) -> Int {
        let pick_among = |count: Int| view.rolling("battle.target", || die(count));
        let Some(preference) = view.policy_answer(TARGET.name) else {
            return pick_among(self.lengths.of_enemy(view));
        };
        view.world.of_enemy(view.side, |enemy| {
            let places = &self.places[enemy];
            let appeal = |(target, place): (&Unit, &Int)| {
                let mut appeal = Int::ZERO.into();
                let view = view.against(Target::Unit(target));
                when(place.above(0), || appeal = keyed(target.who.key, || view.number(TARGET.name, preference)));
                appeal
            };
            let ranks = Fraction::ranks(&view.world.sides[enemy.0].units.iter().zip(places).map(appeal).collect_vec());
            let lowest = ranks.iter().map(|rank| rank.range().low).min().unwrap_or_default();
            let best = ranks
                .iter()
                .zip(places)
                .fold(Int::from(lowest), |best, (&rank, place)| best.max(place.above(0).select(rank, lowest)));
            let (shortlist, count) =
                number(ranks.iter().zip(places).map(|(rank, place)| place.above(0) & rank.equals(best)));
            // Against an empty line the aim must not be 0, which is the place of every unit that is out of action.
            Lookup::new(shortlist.into_iter().zip(places.iter().copied())).get(pick_among(count)).max(1)
        })
    }

    /// What lands on each of a side's slots. `blows` has, for each side, the `(aim, amount)` of each of its slots.
    pub fn landing_on(&self, view: View, blows: &BySide<Lookup>) -> Vec<Int> {
        let places = &self.places[view.side];
        let from_each: HashMap<_, _> =
            view.side.start.opponents.iter().map(|&enemy| (enemy, blows[enemy].totals(places))).collect();
        let landing = |slot: usize| view.world.of_enemy(view.side, |enemy| from_each[&enemy][slot]);
        (0..places.len()).map(|slot| if places[slot] == Int::ZERO { Int::ZERO } else { landing(slot) }).collect()
    }
}
