//! What both models of battle share: who is fighting, how a blow lands and how a result is given. And the quick model.

use super::state::BattleState;
use crate::army::{BattleResult, BySide, Engaged, Side, Toll, Unit, View};
use crate::campaign::file::{Battle, Model};
use crate::campaign::state::Campaign;
use crate::program::{Bool, Fraction, Int, check, note, only_where, when};
use crate::rules::melee::MeleeLoss;
use crate::rules::{RulesInPlay, casualties, quick};
use crate::source::Diagnostic;

/// One kind of battle, as the sides that are in it fight it.
#[derive(Clone, Copy)]
pub struct Fight<'a, 'f> {
    pub campaign: Campaign<'a, 'f>,
    pub states: &'a BySide<BattleState>,
    pub terms: &'f BySide<&'f Battle>,
    pub engaged: Engaged<'f>,
}

/// Whether any side is fighting, and where one is, which. Two sides fight together or not at all, which spares a mask
/// on every step.
pub fn mask(fighting: BySide<Bool>) -> (Bool, BySide<Bool>) {
    match fighting.iter().as_slice() {
        &[both, _] => (both, fighting.map(|_| Bool::YES)),
        _ => (Bool::any(fighting.iter().copied()), fighting),
    }
}

impl<'a> Fight<'a, '_> {
    pub fn rules(self, view: View) -> &'a RulesInPlay<'a> {
        &self.campaign.in_play[view.side]
    }

    pub fn state(self, view: View) -> &'a BattleState {
        &self.states[view.side]
    }

    /// Opens a part of the round in the trace.
    pub fn phase(self, title: &str) {
        self.campaign.world.heading(3, || title.into());
    }

    /// Sets a side's result.
    pub fn decide(self, side: &Side, result: Int) {
        side.result.set(result);
        let is_first = side.opponent.get().above(side.id.0 as i64);
        let enemy = || side.opponent.get().named(&self.campaign.world.sides);
        note!(if side.has_result(BattleResult::Winner), side, "{side} beats {}", enemy());
        note!(if side.has_result(BattleResult::Draw) & is_first, side, "{side} and {} draw", enemy());
    }

    pub fn quickly(self) {
        let engaged = self.engaged;
        let rolls = engaged.by_side(|view| {
            let roll = self.terms[view.side].roll.as_ref();
            let roll = roll.map_or(Int::ZERO.into(), |roll| view.number("battle.roll", roll));
            note!(view, "{} scores {roll}", view.side);
            roll
        });
        let within = engaged.by_side(|view| {
            let formula = &self.terms[view.side].draw_within;
            let within = view.number("battle.draw_within", formula);
            check(within.top.at_least(0), |_| {
                let mend = "equal rolls are always a draw; to make them rare, add `d1000 / 1000` to the roll";
                Diagnostic::error("`draw_within` cannot be below 0").at(formula.span).mend(mend)
            });
            within
        });
        engaged.each_side(|view| {
            let margin: Fraction = rolls[view.side] - rolls.of_enemy(view);
            self.decide(view.side, quick::result(margin, within[view.side], within.of_enemy(view)));
            let kept = self.state(view).margin;
            kept.set(margin.nearest().clamp(kept.declared().low, kept.declared().high));
        });
        engaged.each_side(|view| {
            let land =
                |unit: &Unit, hits| when(unit.is_fielded(), || _ = self.suffer(unit, view.of(unit), hits, false));
            self.terms[view.side].losses.iter().for_each(|losses| losses.roll(view, land));
        });
    }

    /// Lands a blow, in men if casualties are counted so, with the officer's option if there is one.
    pub fn suffer(self, unit: &Unit, view: View, blow: Int, in_melee: bool) -> MeleeLoss {
        let rules = self.rules(view);
        let (mut hits, mut saved) = (blow, Bool::NO);
        if rules.casualties.is_some() || rules.officers.is_some() {
            hits = only_where(blow.above(0), || {
                let last_hit = || Toll { sure: blow - 1, remainder: Int::ONE, out_of: Int::ONE };
                let toll = rules.casualties.map_or_else(last_hit, |rule| rule.toll(view, blow.max(0)));
                let risk = rules.officers.as_ref().map(|staff| staff.offer(unit, view, toll, in_melee));
                let (taken, was_saved) = risk.map_or((Bool::NO, Bool::NO), |risk| (risk.taken, risk.saved));
                saved = was_saved;
                let rolls = !taken & toll.sure.below(unit.hits.get());
                toll.sure + ((taken & !saved) | rolls.and_then(|| casualties::roll_remainder(view, toll)))
            });
            saved = saved & blow.above(0);
        }
        let lost = unit.lose_in_battle(hits);
        let is_news = blow.above(0) | (self.terms[view.side].model == Model::Quick).into();
        let noun = if rules.casualties.is_some() { "figure" } else { "hit" };
        note!(if is_news, unit, "{unit} loses {}: {} left", lost.of(noun), unit.hits.get());
        MeleeLoss { lost, saved: rules.officers.as_ref().map(|_| saved) }
    }
}
