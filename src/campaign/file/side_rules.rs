//! The rules that one side plays by.

use super::battle::Battle;
use crate::army::{Decision, Tracks};
use crate::rules::house_rules::HouseRule;
use crate::rules::victory::Victory;
use crate::rules::{Rulebook, breaking, melee, targets};
use crate::source::{Named, Problems, Read, Switch, join_schemas, settings};

settings! {
    /// The rules. Each can be overridden for one side.
    pub struct SideRules {
        /// How battles are fought.
        battle: Battle,
        /// Numbers of your own on sides and units.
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
    [targets::TARGET, melee::CHARGE, breaking::WITHDRAW].into_iter().chain(Rulebook::decisions()).collect()
}

impl SideRules {
    pub fn keys() -> Vec<&'static str> {
        [SideRules::FIELDS, Rulebook::KEYS].concat()
    }

    pub fn whole_schema() -> serde_json::Value {
        join_schemas(SideRules::schema(), Rulebook::schema())
    }

    pub fn check(&self, problems: &mut Problems) {
        self.listed.written().for_each(|(_, rule, _)| rule.check(problems));
        self.tracks.check(problems);
    }
}
