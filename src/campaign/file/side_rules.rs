//! The rules that one side plays by.

use super::battle::Battle;
use crate::army::{Block, Decision, State, Tracks, Values};
use crate::formula::Formula;
use crate::rules::house_rules::HouseRule;
use crate::rules::pairing::challenge::OPPONENT;
use crate::rules::victory::Victory;
use crate::rules::{Rulebook, breaking, melee, targets};
use crate::source::{Diagnostic, Named, Problems, Read, Switch, join_schemas, settings};

settings! {
    /// The rules. Each can be overridden for one side.
    pub struct SideRules {
        /// How battles are fought.
        battle: Battle,
        /// Under `schedule = "challenge"`, the side for which this is highest challenges first.
        initiative: Formula = "0",
        /// Numbers of your own on sides, units and the campaign.
        tracks: Tracks = "{}",
        /// Rules of your own.
        house_rules: Named<Switch<HouseRule>> = "{}",
        /// How the campaign is won.
        victory: Victory = "{}";
        ..listed: Rulebook
    }
}

/// Every question that the rules put to a policy.
pub fn decisions() -> Vec<Decision> {
    OF_BATTLES.into_iter().chain([OPPONENT]).chain(Rulebook::decisions()).collect()
}

const OF_BATTLES: [Decision; 3] = [targets::TARGET, melee::CHARGE, breaking::WITHDRAW];

impl SideRules {
    pub fn keys() -> Vec<&'static str> {
        [SideRules::FIELDS, Rulebook::KEYS].concat()
    }

    pub fn whole_schema() -> serde_json::Value {
        join_schemas(SideRules::schema(), Rulebook::schema())
    }

    /// What each house rule does.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.house_rules.iter().flat_map(|(_, rule)| &rule.settings).map(|rule| &rule.block)
    }

    /// Makes the cells of the campaign as a whole, which every side's rules agree on.
    pub fn declare_campaign(&self, state: &mut State, values: &Values) {
        self.tracks.declare_campaign(state, values);
        self.blocks().filter(|block| block.is_for_the_campaign()).for_each(|block| block.declare(state, &mut []));
        values.library.actions().for_each(|actions| actions.declare_for(state, &mut []));
    }

    pub fn check(&self, problems: &mut Problems) {
        self.listed.written().for_each(|(_, rule, _)| rule.check(problems));
        self.tracks.check(problems);
        if self.victory.points.0.is_empty() {
            let error = Diagnostic::error("the list of `points` is empty").at(self.victory.span);
            problems.push(error.mend("write at least one formula, such as \"side.wins\""));
        }
    }

    /// The decisions that these rules may ask, whose names the designer's own cannot have.
    pub fn reserved(&self, has_challenges: bool) -> Vec<Decision> {
        OF_BATTLES.into_iter().chain(has_challenges.then_some(OPPONENT)).chain(self.listed.own_decisions()).collect()
    }
}
