//! The order of a round.

use super::fight::Fight;
use crate::army::{BySide, BySlot, Engaged, Unit, View};
use crate::campaign::file::MOST_ROUNDS;
use crate::program::{Bool, Int, note, repeat_while_any, when};
use crate::rules::breaking::{self, ArmyInBattle};
use crate::rules::house_rules::Moment;
use crate::rules::targets::Lines;
use crate::source::Diagnostic;

pub fn fight_by_rounds(fight: Fight) {
    let engaged = fight.engaged;
    engaged.each_side(|view| fight.rules(view).cohesion.iter().for_each(|rule| rule.start(view)));
    let standings = engaged.by_side(|view| {
        ArmyInBattle::new(view, fight.terms[view.side].stakes(), fight.last_round(view), engaged.sides[view.side])
    });
    let arrivals = engaged.by_slot(|unit, view| fight.arrival(unit, view));
    let most = standings.iter().map(|standing| standing.last_round.range().high).max().unwrap_or(1);
    let fighting = || standings.map(|standing| standing.fighting.get());
    let play = |fought: Int| {
        let engaged = Engaged { sides: &fighting(), ..engaged };
        Fight { engaged, ..fight }.round(fought + 1, &arrivals, &standings);
    };
    repeat_while_any("round", most as u32, || Bool::any(fighting().iter().copied()), play);
    engaged.each_side(|view| {
        standings[view.side].count(view, fight.state(view).round.get());
        fight.rules(view).cohesion.iter().for_each(|rule| rule.count_battle(view));
    });
}

impl Fight<'_, '_> {
    fn round(self, round: Int, arrivals: &BySlot<Int>, standings: &BySide<ArmyInBattle>) {
        let Fight { campaign, engaged, .. } = self;
        engaged.each_side(|view| self.state(view).round.set(round));
        campaign.world.heading(2, || format!("Round {round}"));
        let (on_table, shot, struck) = self.without_foragers(round, |away| {
            campaign.house_rules_for(Moment::RoundStart, |side| engaged.sides[side]);
            let on_table = self.bring_on(round, arrivals, away);
            let in_action = engaged.by_slot(|unit, _| on_table[unit] & !unit.is_broken());
            let lines = Lines::new(campaign.world, &in_action);
            self.count_remnants(&in_action);
            let orders = self.give_orders(&in_action, &lines);
            (on_table, self.land_fire(&orders, &lines), self.melee(&orders, &lines))
        });
        self.test_morale(&on_table, |unit| shot[unit] + struck[unit]);
        self.without_foragers(round, |_| campaign.house_rules_for(Moment::RoundEnd, |side| engaged.sides[side]));
        self.phase("End of the round");
        breaking::test_armies(engaged, standings, round, |view, result| self.decide(view.side, result));
    }

    /// Foragers who have yet to arrive can neither strike nor be struck, so `play` finds each unit without those hits,
    /// and is told how many they are. They still count when morale is tested and armies break.
    fn without_foragers<T>(self, round: Int, play: impl FnOnce(&BySlot<Int>) -> T) -> T {
        let away = self.engaged.by_slot(|unit, view| {
            let foragers = self.rules(view).supply.as_ref().and_then(|train| train.foragers.as_ref());
            let hits = foragers.map_or(Int::ZERO, |foragers| foragers.hits_away(unit, round));
            if hits == Int::ZERO { hits } else { unit.lose(hits.only_if(self.engaged.sides[view.side])) }
        });
        let played = play(&away);
        self.engaged.each_side(|view| {
            for unit in view.side.units.iter().filter(|&unit| away[unit] != Int::ZERO) {
                unit.restore(away[unit].only_if(unit.is_alive()));
            }
        });
        played
    }

    fn last_round(self, view: View) -> Int {
        self.terms[view.side].rounds.as_ref().map_or(Int::ONE, |rounds| {
            view.whole("battle.rounds", rounds).require(1..=MOST_ROUNDS, |_| {
                Diagnostic::error(format!("a battle lasts from 1 to {MOST_ROUNDS} rounds")).at(rounds.span)
            })
        })
    }

    /// The round in which a unit is due, before any delay.
    fn arrival(self, unit: &Unit, view: View) -> Int {
        let mut round = Int::ONE;
        when(unit.is_fielded() | unit.spare.into(), || {
            round = view.whole("battle.arrives", &self.terms[view.side].arrives).clamp(1, MOST_ROUNDS + 1)
        });
        when(self.engaged.sides[view.side], || unit.is_awaited.set((round + unit.delay.get()).above(1)));
        round
    }

    /// Lets in the units that are due, and says which are on the table, broken or not. One that has only foragers
    /// left is due when they are.
    fn bring_on(self, round: Int, arrivals: &BySlot<Int>, away: &BySlot<Int>) -> BySlot<Bool> {
        self.phase("Arrivals");
        self.engaged.by_slot(|unit, view| {
            let is_engaged = self.engaged.sides[view.side];
            let is_all_away = away[unit].above(0) & unit.hits.get().equals(0);
            let is_due = (arrivals[unit] + unit.delay.get()).at_most(round) & !is_all_away;
            note!(
                if away[unit].above(0) & unit.is_fielded(), unit,
                "{unit} is still without its foragers: {}", away[unit].of("hit")
            );
            note!(if unit.is_standing() & is_due & unit.is_awaited.get(), unit, "{unit} comes into action");
            when(is_engaged, || unit.is_awaited.set(!is_due));
            is_engaged & unit.is_standing() & is_due
        })
    }

    fn count_remnants(self, in_action: &BySlot<Bool>) {
        self.engaged.each_side(|view| {
            self.rules(view).cohesion.iter().for_each(|rule| rule.count_remnants(view, &in_action[view.side]));
        });
    }

    fn test_morale(self, on_table: &BySlot<Bool>, hits_lost: impl Fn(&Unit) -> Int) {
        self.phase("Morale");
        self.campaign.world.each_slot(|unit, view| {
            let Some(rule) = &self.rules(view).cohesion else { return };
            when(on_table[unit] & unit.hits.get().above(0), || rule.test_or_rally(unit, view, hits_lost(unit)));
        });
    }
}
