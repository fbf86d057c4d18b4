//! What every step of a turn has in common: its name, its heading, who takes part, and what it costs them.

use itertools::Itertools;

use super::build::Campaign;
use super::rulebook::{InPlay, in_play};
use super::setup::title_of;
use crate::army::{Cause, MeasureId, Side, View};
use crate::program::{Bool, Int, NoteKind, note, work_on, write_note};
use crate::rules::house_rules::Moment;

#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// What a worked example calls it.
    name: &'a str,
    words: &'a str,
    only_with_battle: bool,
    account: Account<'a>,
}

/// What the strength that a step takes or gives is measured under.
#[derive(Clone, Copy)]
enum Account<'a> {
    None,
    Rule(&'static str),
    HouseRule(&'a str),
}

impl<'a> Step<'a> {
    /// A step for every side that is still in the campaign.
    pub const fn new(name: &'a str, words: &'a str) -> Step<'a> {
        Step { name, words, only_with_battle: false, account: Account::None }
    }

    /// A step for the sides that have a battle this turn.
    pub const fn with_battle(name: &'a str, words: &'a str) -> Step<'a> {
        Step { only_with_battle: true, ..Step::new(name, words) }
    }
}

impl Step<'static> {
    /// Has the strength that it takes or gives measured under its name.
    pub const fn accounted(self) -> Self {
        Step { account: Account::Rule(self.name), ..self }
    }
}

impl<'a> Campaign<'a> {
    /// Announces a step. False if a worked example leaves it out.
    pub fn begin(self, name: &str, words: &str) -> bool {
        work_on(name);
        self.world.survey(|survey| survey.steps.insert(name.into(), words.into()));
        self.world.heading(if self.world.is_in_battle() { 3 } else { 1 }, || title_of(words));
        self.world.is_in_battle() || self.script.is_none_or(|script| script.plays(name))
    }

    /// Plays a step, all at once, for each side that has the rule.
    pub fn step<R>(self, step: Step, rule: impl Fn(&'a InPlay<'a>) -> Option<R>, play: impl Fn(R, View<'a>)) {
        let takes_part =
            |side: &Side| if step.only_with_battle { side.fights.get() } else { self.world.is_playing(side) };
        self.step_for(step, takes_part, rule, play);
    }

    fn step_for<R>(
        self,
        step: Step,
        takes_part: impl Fn(&Side) -> Bool,
        rule: impl Fn(&'a InPlay<'a>) -> Option<R>,
        play: impl Fn(R, View<'a>),
    ) {
        if self.in_play.iter().all(|rules| rule(rules).is_none()) || !self.begin(step.name, step.words) {
            return;
        }
        let play = || {
            self.world.each_side(takes_part, |view| {
                rule(&self.in_play[view.side.id.0]).into_iter().for_each(|rule| play(rule, view))
            })
        };
        match step.account {
            Account::None => play(),
            Account::Rule(name) => self.account(Cause::Rule(name), step.words, play),
            Account::HouseRule(name) => self.account(Cause::HouseRule(name.into()), step.words, play),
        }
    }

    /// Measures what each side loses or gains on balance in `steps`.
    pub fn account(self, cause: Cause, words: &str, steps: impl FnOnce()) {
        let before = self.world.sides.iter().map(|side| (side.hits(), side.strength())).collect_vec();
        steps();
        for (view, (hits_before, before)) in self.world.views().zip(before) {
            if view.side.hits() != hits_before {
                let (ledger, lost) = (&self.world.ledger, before - view.side.strength());
                let [loss, gain] = [MeasureId::LostTo, MeasureId::GainedFrom].map(|id| view.label(id(cause.clone())));
                ledger.count_if_any(loss.worded(format!("lost to {words}")), lost.max(0));
                ledger.count_if_any(gain.worded(format!("gained from {words}")), (-lost).max(0));
            }
        }
    }

    pub fn house_rules(self, moment: Moment) {
        let has_battle = !matches!(moment, Moment::TurnStart | Moment::TurnEnd);
        self.house_rules_for(moment, |side| if has_battle { side.fights.get() } else { self.world.is_playing(side) });
    }

    /// The general rules go in the order of the file, then each side's own.
    pub fn house_rules_for(self, moment: Moment, takes_part: impl Fn(&Side) -> Bool) {
        for name in self.setup.rules.iter().flat_map(|rules| rules.house_rules.names()).unique() {
            let rule = |rules: &'a InPlay<'a>| {
                in_play(rules.rules.house_rules.get(name)?, |rule| rule).filter(|rule| rule.at == moment)
            };
            let (key, words) = (format!("house_rules.{name}"), format!("house rule: {}", name.replace('_', " ")));
            // Inside a battle, what it costs is part of the battle's losses.
            let account = if self.world.is_in_battle() { Account::None } else { Account::HouseRule(name) };
            let step = Step { account, ..Step::new(&key, &words) };
            self.step_for(step, &takes_part, rule, |rule, view| rule.play(name, view));
        }
    }

    /// Leaves each unit's hits in the story, unseen, for comparing it with another.
    pub fn mark_hits(self, moment: &str) {
        for unit in self.world.sides.iter().flat_map(|side| &side.units).filter(|unit| !unit.spare) {
            write_note(NoteKind::Mark, &unit.who, || format!("{unit} has {} {moment}", unit.hits.get().of("hit")));
        }
    }

    pub fn tell_strengths(self) {
        self.world.heading(1, || format!("End of the {}", self.setup.outline.turn_name));
        self.mark_hits(&format!("at the end of the {}", self.setup.outline.turn_name));
        let noun = if self.setup.counts_men() { "man/men" } else { "hit" };
        for side in self.world.sides.iter().filter(|side| !side.start.afresh) {
            let units = || Bool::count(side.units.iter().map(|unit| unit.is_alive()));
            let wins: Int = side.record[0].get();
            note!(
                if self.world.is_playing(side), side,
                "{side} has {} in {}, and {}", side.strength().of(noun), units().of("unit"), wins.of("win")
            );
        }
    }
}
