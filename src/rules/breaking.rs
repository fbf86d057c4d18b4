//! The end of a round: an army breaks, gains its objective or withdraws, or the last round has been fought.
//!
//! Both sides are judged together, so a battle that both would win, or both lose, is a draw.

use crate::army::{BattleResult, BySide, Decision, Engaged, Scale, Unit, View};
use crate::formula::Formula;
use crate::program::{Bool, Flag, Fraction, Int, note, when};

pub const WITHDRAW: Decision =
    Decision { name: "withdraw", about: "whether a side gives up the battle at the end of a round", default: "false" };

/// The keys of `[battle]` that say how a side wins and loses.
#[derive(Clone, Copy)]
pub struct Stakes<'a> {
    pub breaks_at: &'a Formula,
    pub wins_when: &'a Formula,
    pub can_withdraw: &'a Formula,
    pub decider: &'a Formula,
}

/// How a side stands in its battle.
pub struct ArmyInBattle<'a> {
    stakes: Stakes<'a>,
    pub last_round: Int,
    /// For each slot, whether it came to the battle with any hits.
    brought: Vec<Bool>,
    number_brought: Int,
    pub fighting: Flag,
    broke: Flag,
    withdrew: Flag,
}

impl<'a> ArmyInBattle<'a> {
    pub fn new(view: View, stakes: Stakes<'a>, last_round: Int, is_engaged: Bool) -> ArmyInBattle<'a> {
        let brought: Vec<_> = view.side.units.iter().map(Unit::is_standing).collect();
        let number_brought = Bool::count(brought.iter().copied());
        let (fighting, broke, withdrew) = (Flag::new(is_engaged), Flag::new(false), Flag::new(false));
        ArmyInBattle { stakes, last_round, brought, number_brought, fighting, broke, withdrew }
    }

    /// A unit that has yet to arrive counts as brought, and not as out of action.
    fn breaks(&self, view: View) -> Bool {
        let units = || view.side.units.iter();
        let raised_since = |unit: &Unit| unit.is_new.get() & unit.is_fielded() & !self.brought[unit.place];
        let brought = self.number_brought + Bool::count(units().map(raised_since));
        let out = brought - Bool::count(units().map(|unit| unit.is_standing() & !unit.is_broken()));
        let share = view.share("battle.breaks_at", self.stakes.breaks_at);
        let breaks = (out * share.bottom).at_least(brought * share.top);
        note!(if breaks, view, "{} breaks, with {out} of its {} out of action", view.side, brought.of("unit"));
        note!(if !breaks, view, "{} has {} of its {} left to fight", view.side, brought - out, brought.of("unit"));
        breaks
    }

    fn gains_objective(&self, view: View) -> Bool {
        let gains = view.test("battle.wins_when", self.stakes.wins_when);
        note!(if gains, view, "{} gains its objective", view.side);
        gains
    }

    fn withdraws(&self, view: View, goes_on: Bool) -> Bool {
        let may = goes_on.and_then(|| view.test("battle.can_withdraw", self.stakes.can_withdraw));
        let withdraws = may.and_then(|| view.decides(&WITHDRAW));
        note!(if withdraws, view, "{} withdraws", view.side);
        withdraws
    }

    fn score(&self, view: View, is_out_of_time: Bool) -> Fraction {
        let (side, mut score) = (view.side, Int::ZERO.into());
        when(is_out_of_time, || {
            note!(if side.opponent.get().above(side.id.0 as i64), view, "That was the last round");
            score = view.number("battle.decider", self.stakes.decider);
            note!(if self.stakes.decider.span.is_placed().into(), view, "{side} scores {score} to decide the battle");
        });
        score
    }

    /// Records how the battle went, once it is over.
    pub fn count(&self, view: View, rounds: Int) {
        let count = |name, words, scale, amount: Int| {
            view.world.ledger.count_ratio(view.rule_label(name, words, scale, "battle"), amount, Int::ONE)
        };
        count("rounds_per_battle", "rounds in a battle", Scale::Count, rounds);
        count("breaks", "battles in which it breaks", Scale::Share, self.broke.get().into());
        count("withdraws", "battles from which it withdraws", Scale::Share, self.withdrew.get().into());
    }
}

/// Tests every army at the end of a round, and has `decide` give each its result if its battle is over.
pub fn test_armies(engaged: Engaged, standings: &BySide<ArmyInBattle>, round: Int, decide: impl Fn(View, Int)) {
    let either = |held: &BySide<Bool>| engaged.by_side(|view| held[view.side] | held.of_enemy(view));
    let breaks = engaged.by_side(|view| standings[view.side].breaks(view));
    let gains = engaged.by_side(|view| standings[view.side].gains_objective(view));
    let wins = engaged.by_side(|view| gains[view.side] | breaks.of_enemy(view));
    let is_last = either(&standings.map(|standing| round.at_least(standing.last_round)));
    let withdraws = engaged.by_side(|view| {
        standings[view.side].withdraws(view, !wins[view.side] & !wins.of_enemy(view) & !is_last[view.side])
    });
    let wins = engaged.by_side(|view| wins[view.side] | withdraws.of_enemy(view));
    let is_decided = either(&wins);
    let scores = engaged.by_side(|view| standings[view.side].score(view, is_last[view.side] & !is_decided[view.side]));
    engaged.each_side(|view| {
        let (side, standing) = (view.side, &standings[view.side]);
        when(is_decided[side] | is_last[side], || {
            let (score, against) = scores[side].comparable(scores.of_enemy(view));
            let on_points = BattleResult::from_claims(score.above(against), score.below(against));
            let outright = BattleResult::from_claims(wins[side], wins.of_enemy(view));
            decide(view, is_decided[side].select(outright, on_points));
            standing.fighting.set(false);
            standing.broke.set(breaks[side]);
            standing.withdrew.set(withdraws[side]);
        });
    });
}
