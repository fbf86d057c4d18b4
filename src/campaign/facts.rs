//! What a scenario can say of itself, for reports.

use itertools::Itertools;

use super::file::{Aim, QuotedGuess, ReportChoices, Schedule, SideRules};
use super::scenario::Scenario;
use crate::army::{SideId, SideStart, Team};
use crate::rulebook::{Rule, SideSummary};
use crate::source::{Node, Steps, join_key};

/// A setting that was made up.
#[derive(Clone, Debug)]
pub struct Assumption {
    /// Its dotted key.
    pub key: String,
    /// Why it was set as it is.
    pub why: String,
    /// Its plausible values.
    pub range: Steps,
}

impl Scenario {
    /// What results call it.
    pub fn name(&self) -> &str {
        self.setup().outline.name.as_deref().unwrap_or("Campaign")
    }

    /// What it is, in a sentence or two.
    pub fn about(&self) -> &str {
        &self.setup().outline.about
    }

    /// The most turns that are played, play-offs included.
    pub fn turns(&self) -> u32 {
        self.setup().turn_count() as u32
    }

    /// The number of the first of them.
    pub fn first_turn(&self) -> u32 {
        *self.setup().turns.start() as u32
    }

    /// What it calls a turn.
    pub fn turn_noun(&self) -> &str {
        &self.setup().outline.turn_name
    }

    /// What it counts strength in: `hits`, `men`, or a noun for its own `strength`.
    pub fn strength_noun(&self) -> &str {
        self.setup().library.strength_noun()
    }

    /// Whether it has a `strength` formula.
    pub(crate) fn has_own_strength(&self) -> bool {
        self.setup().library.strength.is_some()
    }

    /// The name by which a formula reads a side's strength.
    pub(crate) fn strength_field(&self) -> &'static str {
        if self.has_own_strength() { "strength" } else { self.setup().library.hits_noun() }
    }

    /// Its sides, in the order of the file.
    pub fn sides(&self) -> Vec<SideSummary> {
        let policies = self
            .setup()
            .outline
            .sides
            .iter()
            .map(|(_, side)| side.army.policy.as_ref().map(|policy| policy.value.clone()));
        let summary = |(side, policy): (&SideStart, _)| SideSummary {
            name: side.name.clone(),
            title: side.title.clone(),
            policy,
            is_player: !side.afresh || self.setup().starts.iter().all(|side| side.afresh),
            group: side.tables.iter().exactly_one().ok().filter(|&table| *table != side.name).cloned(),
            team: self.setup().teams[side.team].name.clone(),
        };
        self.setup().starts.iter().zip(policies).map(summary).collect()
    }

    /// Those that can win: each team, and each side that is in none.
    pub fn contestants(&self) -> Vec<SideSummary> {
        let sides = self.sides();
        let summary = |Team { name, title, members }: &Team| match name {
            Some(name) => SideSummary {
                name: name.clone(),
                title: title.clone(),
                policy: None,
                is_player: members.iter().any(|member| sides[member.0].is_player),
                group: None,
                team: Some(name.clone()),
            },
            None => sides[members[0].0].clone(),
        };
        self.setup().teams.iter().map(summary).collect()
    }

    /// All that can have a measure: the sides, and then the teams.
    pub fn sides_and_teams(&self) -> Vec<SideSummary> {
        let teams = self.contestants().into_iter().filter(|team| team.team.is_some());
        self.sides().into_iter().chain(teams).collect()
    }

    /// Whether its sides are paired by the Swiss system. Its snowball is then measured with random pairings.
    pub fn is_swiss(&self) -> bool {
        matches!(*self.setup().outline.schedule, Schedule::Swiss)
    }

    /// The sides that somebody plays. There is always one.
    pub fn players(&self) -> Vec<SideSummary> {
        self.sides().into_iter().filter(|side| side.is_player).collect()
    }

    /// The hits that the largest of its armies starts with.
    pub(crate) fn largest_army(&self) -> i64 {
        self.setup().starts.iter().map(|side| side.units.iter().map(|unit| unit.hits).sum()).max().unwrap_or_default()
    }

    /// Whether its rules use the value, term or table of this name.
    pub(crate) fn uses(&self, name: &str) -> bool {
        self.setup().survey.used.contains(name)
    }

    /// The name of each variant, and what it is about.
    pub fn variants(&self) -> Vec<(String, String)> {
        let about = |variant: &Node| variant.get("about").and_then(Node::as_text).unwrap_or_default().to_owned();
        self.setup().outline.variants.iter().map(|(name, variant)| (name.to_string(), about(variant))).collect()
    }

    /// The name of each policy, and what it is about.
    pub fn policies(&self) -> Vec<(String, String)> {
        self.setup().library.policies.iter().map(|(name, policy)| (name.to_string(), policy.about.clone())).collect()
    }

    /// The settings that were made up.
    pub fn assumptions(&self) -> Vec<Assumption> {
        let guesses = self.setup().outline.assumptions.iter().filter(|(_, guess)| guess.enabled);
        guesses
            .flat_map(|(key, guess)| {
                guess.settings.iter().map(|QuotedGuess(guess)| Assumption {
                    key: key.to_string(),
                    why: guess.why.clone(),
                    range: guess.range.clone(),
                })
            })
            .collect()
    }

    /// The measures that it cares most about.
    pub fn aims(&self) -> Vec<Aim> {
        let aims = self.setup().outline.aims.iter().filter(|(_, wish)| wish.enabled);
        aims.filter_map(|(measure, wish)| Some(Aim { measure: measure.clone(), wish: wish.settings.clone()? }))
            .collect()
    }

    /// Its `[report]` section.
    pub(crate) fn report_choices(&self) -> &ReportChoices {
        &self.setup().outline.report
    }

    /// Each town on its route, with its square.
    pub fn towns(&self) -> &[(String, i64)] {
        &self.setup().survey.towns
    }

    /// The rules that a side plays by, or with `None` any side, each with its key.
    pub(crate) fn rules(&self, side: Option<&str>) -> Vec<(&'static str, &dyn Rule)> {
        let sides = self.setup().starts.iter().zip(&self.setup().rules);
        let rules = sides
            .filter(|(own, _)| side.is_none_or(|side| side == own.name))
            .flat_map(|(_, rules)| rules.listed.played());
        let place = |key: &str| SideRules::keys().iter().position(|known| *known == key);
        rules.unique_by(|&(key, _)| key).sorted_by_key(|&(key, _)| place(key)).collect()
    }

    /// The key that decides a setting of a rule for a side: its own if it has one, or else the general one.
    pub(crate) fn key_for(&self, side: Option<&str>, rule: &str, setting: &str) -> String {
        let (has, general) = (|key: &str| self.document().get(key).is_some(), format!("{rule}.{setting}"));
        let tables = self.setup().starts.iter().filter(|own| side == Some(&own.name)).flat_map(SideStart::keys);
        let tables = tables.collect_vec();
        let with = |key: &str| tables.iter().rfind(|table| has(&format!("{table}.{key}")));
        with(&general)
            .or_else(|| with(rule).filter(|_| !has(rule)))
            .map_or(general.clone(), |table| format!("{table}.{general}"))
    }

    /// The rule that a dotted key belongs to, and the setting within it.
    pub(crate) fn rule_at<'k>(&self, key: &'k str) -> Option<(&dyn Rule, &'k str)> {
        let within = |table: String| key.strip_prefix(&table)?.strip_prefix('.');
        let key = self.setup().starts.iter().flat_map(SideStart::keys).find_map(within).unwrap_or(key);
        let (section, setting) = key.split_once('.').unwrap_or((key, ""));
        self.rules(None).into_iter().find(|&(own, _)| own == section).map(|(_, rule)| (rule, setting))
    }

    /// The keys of the sections, house rules and special battles that are in play. Setting `KEY.enabled=false` switches one off.
    pub fn switches(&self) -> Vec<String> {
        let (setup, has) = (self.setup(), |key: &str| self.document().get(key).is_some());
        let (mut general, mut own) = (Vec::new(), Vec::new());
        for (side, rules) in setup.starts.iter().zip(&setup.rules) {
            let sections = rules.listed.played().filter(|(_, rule)| !rule.is_frame()).map(|(key, _)| key.to_owned());
            let house_rules = rules.house_rules.iter().filter(|(_, rule)| rule.enabled);
            for key in sections.chain(house_rules.map(|(name, _)| join_key("house_rules", name))) {
                let mut keys = side.keys().map(|table| format!("{table}.{key}")).filter(|key| has(key)).collect_vec();
                keys.sort_by_key(|key| !has(&format!("{key}.enabled")));
                let of_side = keys.into_iter().next().unwrap_or_default();
                if has(&key) && !has(&format!("{of_side}.enabled")) { general.push(key) } else { own.push(of_side) }
            }
        }
        let order = SideRules::keys().into_iter().map(String::from);
        let order =
            order.chain(self.document().root.entries_at("house_rules").map(|(name, _)| join_key("house_rules", &name)));
        let specials = setup.specials.iter().filter(|special| special.is_enabled);
        let specials = specials.map(|special| join_key("battles", &special.name));
        order.filter(|key| general.contains(key)).chain(specials).chain(own.into_iter().unique()).collect()
    }

    /// The steps of a turn, in order, each with the name that a worked example calls it by.
    pub fn turn_order(&self) -> Vec<String> {
        let steps = self.setup().survey.steps.iter().filter(|(_, step)| step.is_played);
        steps
            .map(|(name, step)| if *name == step.words { name.clone() } else { format!("{} ({name})", step.words) })
            .collect()
    }

    /// The most battles that a side can fight.
    pub(crate) fn most_battles(&self, side: SideId) -> u32 {
        self.setup().most_battles(side) as u32
    }
}
