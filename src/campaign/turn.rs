//! The order of a turn.

use super::bags;
use super::build::Campaign;
use super::rulebook::InPlay;
use super::steps::Step;
use crate::program::{Bool, from_bag};
use crate::rules::command::Headquarters;
use crate::rules::house_rules::Moment;
use crate::rules::measures::Taken;
use crate::rules::merging::Pool;
use crate::rules::officers::Staff;
use crate::rules::promotion::Roll;
use crate::rules::replacements::Replacements;
use crate::rules::rest::Camp;
use crate::rules::route::Corps;
use crate::rules::supply::{HUNGER, Served, Train};

const SUPPLY: Step = Step::new("supply", "supply");
const PROMOTION: Step = Step::new("promotion", "recruits and promotions").accounted();
const ORDERS: Step = Step::with_battle("orders", "commanders take units in hand").accounted();
const GIVING_WAY: Step = Step::with_battle("route.result", "the loser gives way");
const MORALE: Step = Step::with_battle("rest.morale", "morale after the battle");
const EXPERIENCE: Step = Step::with_battle("experience", "experience").accounted();
const COMMAND: Step = Step::with_battle("command", "command");
const OFFICERS: Step = Step::with_battle("officers", "officers heal or are replaced");
const REST: Step = Step::new("rest", "rest");
const REPLACEMENTS: Step = Step::new("replacements", "replacements").accounted();
const COMBINING: Step = Step::new("combining", "combining units");
const MERGING: Step = Step::new("merging", "merging");

impl Campaign<'_> {
    pub fn play_turn(self) {
        self.supply(Served::TurnStart);
        self.house_rules(Moment::TurnStart);
        self.step(PROMOTION, |rules| rules.promotion.as_ref(), Roll::spend);
        self.march_and_engage();

        self.house_rules(Moment::BeforeBattle);
        self.step(ORDERS, |rules| rules.command.as_ref(), Headquarters::take_in_hand);
        self.count_given_back();
        self.without_detachments(|| from_bag(bags::BATTLE, || self.battle()));
        self.take_measures(Taken::AfterBattle);
        self.step(GIVING_WAY, |rules| rules.route.as_ref().filter(|_| self.setup.has_route()), Corps::take_result);
        self.step(MORALE, |rules| rules.rest.as_ref(), Camp::test_morale);
        self.house_rules(Moment::AfterBattle);
        self.dismiss_temporary_units();
        self.step(EXPERIENCE, |rules| rules.promotion.as_ref(), Roll::judge);
        self.step(COMMAND, |rules| rules.command.as_ref(), Headquarters::rise_and_fall);

        self.recover();
        self.receive_hits_due();
        self.bury();
        self.house_rules(Moment::AfterRecovery);
        self.bury();
        self.step(OFFICERS, |rules| rules.officers.as_ref(), Staff::heal_and_replace);
        self.rest();
        self.step(REPLACEMENTS, |rules| rules.replacements, Replacements::earmark);
        self.step(COMBINING, |rules| rules.promotion.as_ref().filter(|roll| roll.combines()), Roll::combine);
        self.step(MERGING, |rules| rules.merging.as_ref(), Pool::merge);

        self.supply(Served::TurnEnd);
        self.house_rules(Moment::TurnEnd);
        self.bury();
        self.count_given_back();
        self.take_measures(Taken::TurnEnd);
        self.tell_strengths();
    }

    fn supply(self, now: Served) {
        self.account(HUNGER, "hunger", || {
            self.step(SUPPLY, |rules| rules.supply.as_ref().filter(|train| train.at == now), Train::hand_out);
        });
    }

    fn rest(self) {
        let has_halted = |rules: &InPlay| rules.route.as_ref().map_or(Bool::YES, |corps| corps.line.has_halted.get());
        self.step(
            REST,
            |rules| Some((rules.rest.as_ref()?, rules)),
            |(camp, rules), view| camp.rest(view, has_halted(rules)),
        );
    }
}
