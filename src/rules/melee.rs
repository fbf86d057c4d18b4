//! Melee: a unit that charges does not fire. It strikes its target, which strikes back at the first to reach it.
//!
//! Each unit strikes once, and loses the melee if it has lost more whole hits in it than the unit that it struck.

use crate::army::{Actions, Decision, Scale, Side, Unit, View};
use crate::formula::Formula;
use crate::program::{Bool, Int, Lookup, note, when};
use crate::source::settings;

settings! {
    /// Fighting hand to hand, after the round's fire.
    pub struct Melee {
        /// Whether a unit can charge its target this round.
        when: Formula = "true",
        /// What a unit inflicts in melee.
        attack: Formula,
        /// What becomes of each unit that fights a melee, whether it charged or was charged, as a list of actions.
        r#do: Actions = "[]",
        /// What becomes of a unit that loses, as a list of actions.
        loser: Actions = "[]",
    }
}

pub const CHARGE: Decision =
    Decision { name: "charge", about: "whether a unit that can charge its target does so", default: "true" };

/// For each slot, its own place if it is the first to reach the target of its charge, or else 0. `charges` has the
/// target of each slot's charge, or 0.
pub fn first_to_reach(charges: &[Int], places: &[Int]) -> Vec<Int> {
    let is_first = |slot: usize| {
        let earlier = Lookup::new(charges[..slot].iter().map(|&target| (target, target.above(0).into())));
        charges[slot].above(0).and_then(|| earlier.total(charges[slot]).equals(0))
    };
    (0..charges.len()).map(|slot| places[slot].only_if(is_first(slot))).collect()
}

/// What one unit lost in a melee.
#[derive(Clone, Copy)]
pub struct MeleeLoss {
    pub lost: Int,
    /// Whether its officer saved it one more, where its side has officers.
    pub saved: Option<Bool>,
}

impl Melee {
    pub fn declare(&self, side: &mut Side) {
        self.r#do.declare(side);
        self.loser.declare(side);
    }

    pub fn charges(&self, view: View) -> Bool {
        view.test("battle.melee.when", &self.when).and_then(|| view.decides(&CHARGE))
    }

    pub fn may_charge(&self, view: View) -> Bool {
        self.when.may_hold(&view)
    }

    pub fn settle(&self, unit: &Unit, view: View, own: MeleeLoss, foe_lost: Int) {
        let loses = own.lost.above(foe_lost);
        let outcome = (Int::ONE + loses - own.lost.below(foe_lost)).named(["wins", "draws", "loses"]);
        note!(unit, "{unit} {outcome} its melee, losing {} against {foe_lost}", own.lost);
        self.r#do.take("battle.melee.do", view);
        when(loses & unit.hits.get().above(0), || self.loser.take("battle.melee.loser", view));
        let ledger = &view.world.ledger;
        ledger.count(view.rule_label("melees", "melees fought", Scale::Count, "melee"), Int::ONE);
        ledger.count_ratio(
            view.rule_label("melees_lost", "share of melees lost", Scale::Share, "melee"),
            loses,
            Int::ONE,
        );
        if let Some(saved) = own.saved {
            // One figure more would have made a draw of a win, or a defeat of a draw.
            let turned = saved & (foe_lost - own.lost).at_most(1) & !loses;
            let words = "melees turned by an officer";
            ledger.count(view.rule_label("melees_turned", words, Scale::Count, "officers"), turned);
        }
    }
}
