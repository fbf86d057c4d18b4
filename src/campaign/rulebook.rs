//! The rules that one side plays by.

use super::terms::Battle;
use crate::army::{Decision, Recruit, Side, Tracks, Values, is_played};
use crate::rules::casualties::Casualties;
use crate::rules::cohesion::{Cohesion, Morale};
use crate::rules::command::{self, Command, Headquarters};
use crate::rules::house_rules::HouseRule;
use crate::rules::merging::{self, Merging, Pool};
use crate::rules::officers::{self, Officers, Staff};
use crate::rules::promotion::{self, Promotion, Roll};
use crate::rules::recovery::Recovery;
use crate::rules::replacements::{self, Replacements};
use crate::rules::rest::{self, Camp, Rest};
use crate::rules::route::{self, Corps, Route};
use crate::rules::supply::{self, Supply, Train};
use crate::rules::victory::Victory;
use crate::rules::{breaking, melee, targets};
use crate::source::{Named, Problems, Switch, settings};

settings! {
    /// The rules. Each can be overridden for one side.
    pub struct Rules {
        /// How battles are fought.
        battle: Battle,
        /// A line of squares and towns, on which two corps march and meet.
        route: Switch<Route>,
        /// Morale and rallying, in battles by rounds.
        cohesion: Switch<Cohesion>,
        /// Losses counted in men and turned into figures.
        casualties: Switch<Casualties>,
        /// Officers who may take a wound to save a figure.
        officers: Switch<Officers>,
        /// What units get back after a battle.
        recovery: Switch<Recovery>,
        /// Rallying and reorganising, on days with no battle.
        rest: Switch<Rest>,
        /// Fresh hits for worn units.
        replacements: Switch<Replacements>,
        /// Disbanding worn units to fill others.
        merging: Switch<Merging>,
        /// Stores that the army uses up, and what hunger does.
        supply: Switch<Supply>,
        /// What battles make of units, and recruiting.
        promotion: Switch<Promotion>,
        /// Commanders, and how they rise and fall.
        command: Switch<Command>,
        /// Numbers of your own on sides and units.
        tracks: Tracks = "{}",
        /// Rules of your own.
        house_rules: Named<Switch<HouseRule>> = "{}",
        /// How the campaign is won.
        victory: Victory = "{}",
    }
}

/// Every question that the rules put to a policy.
pub const DECISIONS: &[Decision] = &[
    route::ORDER,
    route::PURSUE,
    route::OCCUPY,
    route::PACE,
    targets::TARGET,
    melee::CHARGE,
    breaking::WITHDRAW,
    officers::OFFICER_OPTION,
    rest::REORGANISE,
    replacements::REPLACE,
    merging::DISBAND,
    merging::FILL,
    supply::FEED,
    supply::EXTRA_RATION,
    supply::FORAGE,
    supply::FORAGER,
    supply::FORAGE_FOR,
    promotion::PROMOTE_IN,
    promotion::PROMOTE,
    promotion::RECRUIT,
    promotion::COMBINE,
    command::LEAD,
    command::HONOUR,
];

/// A side's rules that are in play, each with the state that it keeps.
pub struct InPlay<'a> {
    pub rules: &'a Rules,
    pub route: Option<Corps<'a>>,
    pub cohesion: Option<Morale<'a>>,
    pub casualties: Option<&'a Casualties>,
    pub officers: Option<Staff<'a>>,
    pub recovery: Option<&'a Recovery>,
    pub rest: Option<Camp<'a>>,
    pub replacements: Option<&'a Replacements>,
    pub merging: Option<Pool>,
    pub supply: Option<Train<'a>>,
    pub promotion: Option<Roll<'a>>,
    pub command: Option<Headquarters<'a>>,
}

/// A rule that is switched off still declares its names, which other rules may read, and is still inspected.
pub fn in_play<'a, T, R>(switch: &'a Switch<T>, declare: impl FnOnce(&'a T) -> R) -> Option<R> {
    switch.settings.as_ref().map(declare).filter(|_| is_played(switch))
}

impl Rules {
    /// The sections that a campaign can be tried without. The route is not one: like the battle, it is the frame.
    pub const SWITCHES: &[&str] = &[
        "cohesion",
        "casualties",
        "officers",
        "recovery",
        "rest",
        "replacements",
        "merging",
        "supply",
        "promotion",
        "command",
    ];

    pub fn check(&self, problems: &mut Problems) {
        self.cohesion.settings.iter().for_each(|rule| rule.check(problems));
        self.recovery.settings.iter().for_each(|rule| rule.check(problems));
        self.replacements.settings.iter().for_each(|rule| rule.check(problems));
        self.supply.settings.iter().for_each(|rule| rule.check(problems));
        self.promotion.settings.iter().for_each(|rule| rule.check(problems));
        self.command.settings.iter().for_each(|rule| rule.check(problems));
        self.tracks.check(problems);
    }

    pub fn declare<'a>(
        &'a self,
        side: &mut Side,
        enemy: &Rules,
        turns: i64,
        kinds: &[Recruit],
        values: &Values,
    ) -> InPlay<'a> {
        let routes = self.route.settings.as_ref().zip(enemy.route.settings.as_ref());
        let corps = routes.map(|(own, theirs)| own.declare(side, theirs, turns, values));
        let line = corps.as_ref().map(|corps| corps.line.clone());
        let in_play = InPlay {
            rules: self,
            route: corps.filter(|_| is_played(&self.route)),
            cohesion: in_play(&self.cohesion, |rule| rule.declare(side)),
            casualties: in_play(&self.casualties, |rule| rule),
            officers: in_play(&self.officers, |rule| rule.declare(side)),
            recovery: in_play(&self.recovery, |rule| rule),
            rest: in_play(&self.rest, |rule| rule.declare(side, turns)),
            replacements: in_play(&self.replacements, |rule| rule),
            merging: in_play(&self.merging, |rule| rule.declare(side, turns)),
            promotion: in_play(&self.promotion, |rule| rule.declare(side, turns, values)),
            command: in_play(&self.command, |rule| rule.declare(side, turns, values)),
            supply: in_play(&self.supply, |rule| rule.declare(side, line.as_ref(), values)),
        };
        self.house_rules.iter().flat_map(|(_, rule)| &rule.settings).for_each(|rule| rule.block.declare(side));
        values.library.actions().for_each(|actions| actions.declare(side));
        self.tracks.declare(side, kinds, values);
        in_play
    }
}
