//! What every step of a turn has in common: its name, its heading, who takes part, and what it costs them.

use itertools::Itertools;

use crate::army::{BySide, Cause, GameWorld, MeasureId, Side, SideId, StepOfTurn, View, played};
use crate::campaign::file::{Setup, SideRules};
use crate::program::{Bool, Int, NoteKind, any_changed, note, work_on, write_note};
use crate::prose::title_of;
use crate::rulebook::{Attendance, Rule, TurnStep};
use crate::rules::house_rules::Moment;
use crate::rules::{ListedRule, RulesInPlay};

/// What a worked example dictates for one turn.
pub trait Director {
    fn plays(&self, step: &str) -> bool;

    /// Who meets whom, each pair with its attacker first, if it says.
    fn pairs(&self, world: &GameWorld) -> Option<Vec<[SideId; 2]>>;

    /// Gives the battles their results and losses, if it has any for them, and says whether it has.
    fn dictate_battle(&self, world: &GameWorld) -> bool;
}

/// A step that is given each side which has a rule, and a way to [`begin`](Campaign::begin).
type JointStep<'a, R, T> = fn(&[(View<'a>, &<R as Rule>::State<'a>)], &dyn Fn(&str, &str) -> bool) -> T;

/// A campaign whose program is being written.
#[derive(Clone, Copy)]
pub struct Campaign<'a, 'd> {
    pub setup: &'a Setup,
    pub world: &'a GameWorld<'a>,
    pub in_play: &'a BySide<RulesInPlay<'a>>,
    pub director: Option<&'d dyn Director>,
}

impl<'a> Campaign<'a, '_> {
    /// Announces a step. False if a worked example leaves it out.
    pub fn begin(self, name: &str, words: &str, is_on: impl Fn(&SideRules) -> bool) -> bool {
        work_on(name);
        let step = || StepOfTurn { words: words.into(), is_played: self.setup.rules.iter().any(is_on) };
        self.world.survey(|survey| survey.steps.insert(name.into(), step()));
        self.world.heading(if self.world.is_in_battle() { 3 } else { 1 }, || title_of(words));
        self.world.is_in_battle() || self.director.is_none_or(|director| director.plays(name))
    }

    /// Plays a step, all at once, for each side that has the rule.
    pub fn step<R: ListedRule>(self, step: TurnStep<R>) {
        let state = |view: View| R::state(&self.in_play[view.side]).filter(|state| (step.is_wanted)(state));
        if self.world.views().all(|view| state(view).is_none())
            || !self.begin(step.name, step.words, |rules| R::of(&rules.listed).enabled)
        {
            return;
        }
        let takes_part = |side: &Side| self.attends(side, step.attendance);
        let play =
            || self.world.each_side(takes_part, |view| _ = state(view).inspect(|state| (step.play)(state, view)));
        // A `strength` formula may count whatever a step changes, such as a grade.
        let may_count = self.world.has_own_strength() && !step.counts_strength_itself;
        match step.account.or(may_count.then_some((step.name, step.words))) {
            Some((cause, words)) => self.account(Cause::Rule(cause), words, play),
            None => play(),
        }
    }

    /// Plays a step that the sides which have a rule take together.
    pub fn together<R: ListedRule, T>(self, play: JointStep<'a, R, T>) -> T {
        let sides = self.world.views().filter_map(|view| Some((view, R::state(&self.in_play[view.side])?)));
        play(&sides.collect_vec(), &|name, words| self.begin(name, words, |rules| R::of(&rules.listed).enabled))
    }

    pub fn attends(self, side: &Side, attendance: Attendance) -> Bool {
        if attendance == Attendance::WithBattle { side.fights.get() } else { self.world.is_playing(side) }
    }

    /// Measures what each side loses or gains on balance in `steps`.
    pub fn account(self, cause: Cause, words: &str, steps: impl FnOnce()) {
        let before = self.world.views().map(|view| (view.makings_of_strength(), view.strength())).collect_vec();
        steps();
        for (view, (makings, before)) in self.world.views().zip(before) {
            if any_changed(view.makings_of_strength().into_iter().zip(makings)) {
                let (ledger, lost) = (&self.world.ledger, before - view.strength());
                let [loss, gain] = [MeasureId::LostTo, MeasureId::GainedFrom].map(|id| view.label(id(cause.clone())));
                ledger.count_if_any(loss.worded(format!("lost to {words}")), lost.max(0));
                ledger.count_if_any(gain.worded(format!("gained from {words}")), (-lost).max(0));
            }
        }
    }

    pub fn house_rules(self, moment: Moment) {
        let is_for_all = matches!(moment, Moment::TurnStart | Moment::TurnEnd);
        let attendance = if is_for_all { Attendance::All } else { Attendance::WithBattle };
        self.house_rules_for(moment, |side| self.attends(side, attendance));
    }

    /// The general rules go in the order of the file, then each side's own.
    pub fn house_rules_for(self, moment: Moment, takes_part: impl Fn(&Side) -> Bool) {
        for name in self.setup.rules.iter().flat_map(|rules| rules.house_rules.names()).unique() {
            let rule = |view: View| {
                played(self.setup.rules[view.side.id.0].house_rules.get(name)?).filter(|rule| rule.at == moment)
            };
            let is_on = |rules: &SideRules| rules.house_rules.get(name).is_some_and(|rule| rule.enabled);
            let words = format!("house rule: {}", name.replace('_', " "));
            if self.world.views().all(|view| rule(view).is_none())
                || !self.begin(&format!("house_rules.{name}"), &words, is_on)
            {
                continue;
            }
            let play = || match self.world.views().filter_map(rule).find(|rule| rule.block.is_for_the_campaign()) {
                Some(rule) => self.world.once_for_all(&takes_part, |view| rule.play(name, view)),
                None => self.world.each_side(&takes_part, |view| _ = rule(view).inspect(|rule| rule.play(name, view))),
            };
            // Inside a battle, what it costs is part of the battle's losses.
            if self.world.is_in_battle() { play() } else { self.account(Cause::HouseRule(name.into()), &words, play) }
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
        let noun = match self.setup.library.strength_noun() {
            "men" => "man/men".into(),
            many => format!("{}/{many}", many.strip_suffix('s').unwrap_or(many)),
        };
        for side in self.world.sides.iter().filter(|side| !side.start.afresh) {
            let units = || Bool::count(side.units.iter().map(|unit| unit.is_alive()));
            let wins: Int = side.record[0].get();
            note!(
                if self.world.is_playing(side), side,
                "{side} has {} in {}, and {}", self.world.view(side.id).strength().of(&noun), units().of("unit"), wins.of("win")
            );
        }
    }
}
