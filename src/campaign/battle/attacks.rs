//! The attacks of a round: each unit fires on its target or charges it, and the blows land together.

use super::fight::Fight;
use crate::army::{BySlot, Unit, View, played};
use crate::formula::Formula;
use crate::program::{Bool, Int, Mode, branch, key_of, keyed, mode, needed_if, note, only_where, when};
use crate::rules::melee::{self, Melee, MeleeLoss};
use crate::rules::targets::{self, Lines};

/// What a unit does with its round.
#[derive(Clone, Copy)]
pub struct Attack {
    /// Its target's place in the enemy's line.
    aim: Int,
    fire: Int,
    charges: Bool,
}

impl Fight<'_, '_> {
    pub fn give_orders(self, in_action: &BySlot<Bool>, lines: &Lines) -> BySlot<Attack> {
        self.phase("Attacks");
        // An army with nobody in action has broken, unless some of it is still to come.
        let may_be_empty = self.engaged.by_side(|view| {
            Bool::from(view.side.units.iter().any(|unit| unit.is_awaited.get() != Bool::NO))
                & lines.lengths[view.side].equals(0)
        });
        let shortlists = self.engaged.by_side(|view| lines.common_shortlist(view));
        self.engaged.by_slot(|unit, view| {
            let acts = in_action[unit] & !may_be_empty.of_enemy(view);
            let mut order = Attack { aim: Int::ZERO, fire: Int::ZERO, charges: Bool::NO };
            when(acts, || {
                let aim = needed_if(|| self.may_attack(unit, view), || lines.aim(view, shortlists[view.side].as_ref()));
                let view = view.against(lines.at(aim));
                let melee = played(&self.terms[view.side].melee);
                let charges = melee.map_or(Bool::NO, |melee| melee.charges(view));
                note!(if charges, unit, "{unit} charges {}", lines.name(view, aim));
                order = Attack { aim, fire: only_where(!charges, || self.fire(unit, view, lines, aim)), charges };
            });
            Attack { fire: order.fire.only_if(acts), charges: order.charges & acts, ..order }
        })
    }

    /// False for a unit that can neither charge nor fire whoever its target is, and so need not pick one.
    fn may_attack(self, unit: &Unit, view: View) -> Bool {
        let (terms, fired) = (self.terms[view.side], self.state(view).volleys_fired[unit.place].get());
        let volleys = terms.volleys.as_ref().filter(|most| most.expr.is_foreseeable(&view));
        let has_volley = || volleys.map_or(Bool::YES, |most| fired.below(view.whole("battle.volleys", most)));
        let may_charge = played(&terms.melee).map_or(Bool::NO, |melee| melee.may_charge(view));
        may_charge | (!may_charge).and_then(|| terms.can_fire.may_hold(&view).and_then(has_volley))
    }

    fn fire(self, unit: &Unit, view: View, lines: &Lines, aim: Int) -> Int {
        let (terms, field) = (self.terms[view.side], self.state(view));
        let fired = field.volleys_fired[unit.place];
        let is_within = |most| fired.get().below(view.whole("battle.volleys", most));
        let can_fire = view.test("battle.can_fire", &terms.can_fire);
        let fires = can_fire.and_then(|| terms.volleys.as_ref().map_or(Bool::YES, is_within));
        let has_target = || self.may_attack(unit, view);
        note!(if !can_fire & has_target(), unit, "{unit} faces {}, but cannot attack", lines.name(view, aim));
        note!(if !can_fire & !has_target(), unit, "{unit} cannot attack");
        note!(if can_fire & !fires, unit, "{unit} has no volley left");
        only_where(fires, || {
            let fire = terms.attack.as_ref().map_or(Int::ZERO, |attack| self.attack(unit, view, attack, false));
            note!(unit, "{unit} fires on {} and scores {fire}", lines.name(view, aim));
            fired.set((fired.get() + 1).min(field.round.get()));
            fire
        })
    }

    /// A unit that has lost its officer may attack by another formula.
    fn attack(self, unit: &Unit, view: View, usual: &Formula, in_melee: bool) -> Int {
        let purpose = if in_melee { "battle.melee.attack" } else { "battle.attack" };
        let without = self.rules(view).officers.as_ref().and_then(|staff| staff.attack_without(unit, in_melee));
        let (is_lost, without) = without.unwrap_or((Bool::NO, usual));
        branch(is_lost, || view.whole(purpose, without), || view.whole(purpose, usual)).max(0)
    }

    /// Returns the hits that each slot loses.
    pub fn land_fire(self, orders: &BySlot<Attack>, lines: &Lines) -> BySlot<Int> {
        self.phase("Losses to fire");
        let blows = self.engaged.by_slot(|unit, _| [orders[unit].aim, orders[unit].fire]);
        let tallies = self.land(&blows, lines, false);
        self.engaged.by_slot(|unit, _| tallies[unit].lost)
    }

    /// Lands every `[aim, amount]` together.
    fn land(self, blows: &BySlot<[Int; 2]>, lines: &Lines, in_melee: bool) -> BySlot<MeleeLoss> {
        let [aims, amounts] = [0, 1].map(|part| blows.map(|blows| blows.iter().map(|blow| blow[part]).collect()));
        let landing = lines.landing(self.campaign.world, &aims, &amounts);
        let mut tallies = self.engaged.by_slot(|_, _| MeleeLoss { lost: Int::ZERO, saved: None });
        // A slot that is not in a line has nothing landing on it, so this needs no mask.
        self.campaign.world.each_slot(|unit, view| tallies[unit] = self.suffer(unit, view, landing[unit], in_melee));
        tallies
    }

    /// Fights the round's melees, and returns the hits that each slot loses in them.
    pub fn melee(self, orders: &BySlot<Attack>, lines: &Lines) -> BySlot<Int> {
        let engaged = self.engaged;
        // A melee that nobody can start still has its formulas checked, and its measures, at 0.
        let is_inspected = mode() == Mode::Inspecting && self.terms.iter().any(|terms| terms.melee.settings.is_some());
        if !is_inspected && orders.iter().flatten().all(|order| order.charges == Bool::NO) {
            return engaged.by_slot(|_, _| Int::ZERO);
        }
        self.phase("Melee");
        let foes = self.foes(orders, lines);
        // A side whose own melee is switched off never charges, but still strikes back.
        let rule = |view: View| self.terms[view.side].melee.settings.as_ref();
        let blows = engaged.by_slot(|unit, view| {
            let foe = foes[unit];
            let strike = |melee: &Melee| {
                only_where(foe.above(0), || {
                    let blow = self.attack(unit, view.against(lines.at(foe)), &melee.attack, true);
                    note!(unit, "{unit} strikes {} and scores {blow}", lines.name(view, foe));
                    blow
                })
            };
            [foe, rule(view).map_or(Int::ZERO, strike)]
        });
        // A unit may roll for a remainder after both fire and melee, and must not get the same die twice.
        let tallies = keyed(key_of("melee"), || self.land(&blows, lines, true));
        let lost = engaged.by_slot(|unit, _| tallies[unit].lost);
        let lost_by_place = lines.of_enemies(engaged.world, &lost);
        engaged.each_side(|view| {
            let Some(melee) = rule(view) else { return };
            for (unit, view) in view.units() {
                let foe = foes[unit];
                let foe_lost = || lost_by_place[view.side].get(foe);
                when(foe.above(0), || melee.settle(unit, view.against(lines.at(foe)), tallies[unit], foe_lost()));
            }
        });
        lost
    }

    /// The place of the unit that each slot strikes in melee, or 0. A charge fails if fire has wiped out either unit.
    fn foes(self, orders: &BySlot<Attack>, lines: &Lines) -> BySlot<Int> {
        let world = self.engaged.world;
        let standing = lines.of_enemies(world, &self.engaged.by_slot(|unit, _| unit.hits.get().above(0).into()));
        let charges = self.engaged.by_slot(|unit, view| {
            let Attack { aim, charges, .. } = orders[unit];
            let can_close = charges & unit.hits.get().above(0);
            let has_foe = standing[view.side].get(aim).above(0);
            note!(if can_close & !has_foe, unit, "{unit} finds nobody left to strike");
            aim.only_if(can_close & has_foe)
        });
        let first = self.engaged.by_side(|view| melee::first_to_reach(&charges[view.side], &lines.places[view.side]));
        let first = targets::file(&world.across(&charges), &world.across(&first));
        self.engaged.by_slot(|unit, view| {
            charges[unit].above(0).select(charges[unit], first[view.side].get(lines.places[unit]))
        })
    }
}
