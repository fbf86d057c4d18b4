//! Targets: each unit in action picks one enemy unit in action. There is no geometry, so any can reach any.

use itertools::Itertools;

use crate::army::{BySide, BySlot, Decision, GameWorld, TargetUnit, Unit, View};
use crate::formula::Formula;
use crate::program::{Bool, Fraction, Int, Lookup, die, guarded, highest, keyed, numbered, when};

pub const TARGET: Decision = Decision {
    name: "target",
    about: "which enemy unit, read as `target.NAME`, a unit attacks; ties are diced for",
    default: "0",
};

/// The units of every side that are in action, numbered from 1 in the order listed. Others have the place 0.
pub struct Lines {
    pub places: BySlot<Int>,
    pub lengths: BySide<Int>,
    /// For each side, the places of its enemy's slots, and the length of that line.
    facing: BySlot<Int>,
    lengths_faced: BySide<Int>,
}

/// The enemy units that appeal most to an attacker: how many they are, and their places by their numbers from 1.
pub struct Shortlist {
    count: Int,
    places: Lookup,
}

impl Lines {
    pub fn new<'a>(world: &'a GameWorld<'a>, in_action: &BySlot<Bool>) -> Lines {
        let lines = in_action.map(|side| numbered(side.iter().copied()));
        let (places, lengths) = (lines.map(|(places, _)| places.clone()), lines.map(|&(_, length)| length));
        let lengths_faced = world.views().map(|view| lengths.of_enemy(view)).collect();
        Lines { facing: world.across(&places), places, lengths, lengths_faced }
    }

    /// For each side, the amounts of its enemy's slots, filed under their places.
    pub fn of_enemies(&self, world: &GameWorld, amounts: &BySlot<Int>) -> BySide<Lookup> {
        file(&self.facing, &world.across(amounts))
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

    pub fn at(&self, aim: Int) -> TargetUnit<'_> {
        TargetUnit::InLine { aim, facing: &self.facing }
    }

    /// The shortlist of all a side's units, if its policy has a preference that is the same for each.
    pub fn common_shortlist(&self, view: View) -> Option<Shortlist> {
        let is_common = |rank: &&Formula| !rank.expr.draws_on("unit", &view) && !rank.rolls_dice(&view);
        let preference = view.policy_answer(TARGET.name).filter(is_common)?;
        Some(guarded(self.lengths[view.side].above(0), || self.shortlist(view, preference)))
    }

    fn shortlist(&self, view: View, preference: &Formula) -> Shortlist {
        let places = &self.facing[view.side];
        let appeal = |(target, place): (&Unit, &Int)| {
            let (mut appeal, view) = (Int::ZERO.into(), view.against(TargetUnit::Slot(target.place)));
            when(place.above(0), || appeal = keyed(target.who.key, || view.number(TARGET.name, preference)));
            appeal
        };
        let ranks = Fraction::ranks(&view.world.enemy_units(view.side).zip(places).map(appeal).collect_vec());
        let best = highest(&places.iter().map(|place| place.above(0)).zip(ranks).collect_vec());
        let (numbers, count) = numbered(best);
        Shortlist { count, places: Lookup::new(numbers.into_iter().zip(places.iter().copied())) }
    }

    /// The place in the enemy's line that the view's unit attacks.
    pub fn aim(&self, view: View, common: Option<&Shortlist>) -> Int {
        let pick_among = |count: Int| view.rolling("battle.target", || die(count));
        // Against an empty line the aim must not be 0, which is the place of every unit that is out of action.
        let pick_from = |best: &Shortlist| best.places.get(pick_among(best.count)).max(1);
        match (common, view.policy_answer(TARGET.name)) {
            (Some(common), _) => pick_from(common),
            (None, Some(preference)) => pick_from(&self.shortlist(view, preference)),
            (None, None) => pick_among(self.lengths_faced[view.side]),
        }
    }

    /// What lands on each slot, given the aim and the amount of each slot's blow.
    pub fn landing(&self, world: &GameWorld, aims: &BySlot<Int>, amounts: &BySlot<Int>) -> BySlot<Int> {
        let blows = file(aims, amounts);
        let dealt = self.facing.iter().zip(blows.iter()).map(|(places, blows)| blows.totals(places)).collect();
        // A side with a bye faces one that deals its blows to another.
        let is_hit = |place: Int| if world.sides.len() == 2 { (place != Int::ZERO).into() } else { place.above(0) };
        let on_side = |(places, received): (&Vec<Int>, &Vec<Int>)| {
            places.iter().zip(received).map(|(&place, hits)| hits.only_if(is_hit(place))).collect()
        };
        self.places.iter().zip(world.across(&dealt).iter()).map(on_side).collect()
    }
}

/// Files each slot's amount under its key.
pub fn file(keys: &BySlot<Int>, amounts: &BySlot<Int>) -> BySide<Lookup> {
    let sides = keys.iter().zip(amounts.iter());
    sides.map(|(keys, amounts)| Lookup::new(keys.iter().copied().zip(amounts.iter().copied()))).collect()
}
