//! The order of a turn.

use super::aftermath::{destroy, dismiss_temporary_units, receive_hits_due, without_detachments};
use super::league::League;
use crate::campaign::battle::Battles;
use crate::campaign::state::bags;
use crate::program::{from_bag, when};
use crate::rules::house_rules::Moment;
use crate::rules::measures::Taken;
use crate::rules::*;

pub fn play(battles: Battles, league: &League) {
    let Battles { campaign, figures, .. } = battles;
    let world = campaign.world;

    campaign.step(supply::HAND_OUT_FIRST);
    campaign.house_rules(Moment::TurnStart);
    league.pair(campaign);
    figures.meet();
    campaign.step(promotion::SPEND);
    campaign.step(buying::SHOP);
    let are_in_contact = campaign.together::<route::Route, _>(route::march);
    when(are_in_contact, || battles.engage());

    campaign.house_rules(Moment::BeforeBattle);
    campaign.step(command::TAKE_IN_HAND);
    figures.count_given_back();
    without_detachments(world, || from_bag(bags::BATTLE, || battles.fight()));
    figures.take_measures(Taken::AfterBattle);
    campaign.step(route::GIVE_WAY);
    campaign.step(rest::TEST_MORALE);
    campaign.house_rules(Moment::AfterBattle);
    dismiss_temporary_units(world);
    campaign.step(promotion::EARN);
    campaign.step(command::RISE_AND_FALL);

    figures.count_recovery(|| campaign.step(recovery::RECOVER));
    campaign.mark_hits("after recovery");
    receive_hits_due(campaign);
    #[cfg(test)]
    campaign.step(desertion::DESERT);
    destroy(world);
    campaign.house_rules(Moment::AfterRecovery);
    destroy(world);
    campaign.step(officers::HEAL);
    campaign.step(rest::REST);
    campaign.step(replacements::EARMARK);
    campaign.step(promotion::COMBINE_UNITS);
    campaign.step(merging::MERGE);

    campaign.step(supply::HAND_OUT_LAST);
    campaign.house_rules(Moment::TurnEnd);
    destroy(world);
    figures.count_given_back();
    figures.take_measures(Taken::TurnEnd);
    campaign.tell_strengths();
}
