//! Targets: each unit in action picks one enemy unit in action. There is no geometry, so any can reach any.

use itertools::Itertools;

use crate::army::{Decision, SideId, Target, View};
use crate::program::{Bool, Fraction, Int, Lookup, die, keyed, when};

pub const TARGET: Decision = Decision {
    name: "target",
    about: "which enemy unit, read as `target.NAME`, a unit attacks; ties are diced for",
    default: "0",
};

/// The units of every side that are in action, numbered from 1 in the order listed. Others have the place 0.
pub struct Lines {
    pub places: Vec<Vec<Int>>,
    pub lengths: Vec<Int>,
}

/// Each marked item's number among those marked, and how many there are.
fn number(marked: impl Iterator<Item = Bool>) -> (Vec<Int>, Int) {
    let mut count = Int::ZERO;
    let places = marked.map(|marked| (count = count + marked, count.only_if(marked)).1).collect();
    (places, count)
}

impl Lines {
    pub fn new(in_action: &[Vec<Bool>]) -> Lines {
        let (places, lengths) = in_action.iter().map(|side| number(side.iter().copied())).unzip();
        Lines { places, lengths }
    }

    pub fn at(&self, aim: Int) -> Target<'_> {
        Target::InLine { aim, lines: &self.places }
    }

    /// The place in the enemy's line that the view's unit attacks.
    pub fn aim(&self, view: View) -> Int {
        let pick_among = |count: Int| view.rolling("battle.target", || die(count));
        let Some(preference) = view.policy_answer(TARGET.name) else {
            return pick_among(view.world.of_enemy(view.side, |enemy| self.lengths[enemy.0]));
        };
        view.world.of_enemy(view.side, |SideId(enemy)| {
            let places = &self.places[enemy];
            let appeal = |(target, place): (&crate::army::Unit, &Int)| {
                let mut appeal = Int::ZERO.into();
                let view = view.against(Target::Unit(target));
                when(place.above(0), || appeal = keyed(target.who.key, || view.number(TARGET.name, preference)));
                appeal
            };
            let ranks = Fraction::ranks(&view.world.sides[enemy].units.iter().zip(places).map(appeal).collect_vec());
            let lowest = ranks.iter().map(|rank| rank.range().low).min().unwrap_or_default();
            let best = ranks
                .iter()
                .zip(places)
                .fold(Int::from(lowest), |best, (&rank, place)| best.max(place.above(0).select(rank, lowest)));
            let (shortlist, count) =
                number(ranks.iter().zip(places).map(|(rank, place)| place.above(0) & rank.equals(best)));
            Lookup::new(shortlist.into_iter().zip(places.iter().copied())).get(pick_among(count))
        })
    }

    /// What lands on each of a side's slots. `blows` has, for each side, the `(aim, amount)` of each of its slots.
    pub fn landing_on(&self, view: View, blows: &[Lookup]) -> Vec<Int> {
        let places = self.places[view.side.id.0].iter();
        let landing = |&place: &Int| view.world.of_enemy(view.side, |enemy| blows[enemy.0].total(place));
        places.map(|place| if *place == Int::ZERO { Int::ZERO } else { landing(place) }).collect()
    }
}
