//! Cohesion: a unit that is hit tests its morale or drops a level; one that is not hit may rally a level.
//!
//! A unit that is too small cannot rally. That causes no rout by itself: it makes every drop last the battle.

use std::sync::Arc;

use crate::army::{Arm, Field, Ladder, Lasts, Scale, Side, Topic, Unit, View};
use crate::formula::Formula;
use crate::program::{Bool, Cell, Int, branch, note, when};
use crate::source::{Diagnostic, Problems, Spanned, settings};

const MOST_LEVELS: usize = 50;

settings! {
    /// Morale in a battle fought by rounds. Cohesion is restored between battles.
    pub struct Cohesion {
        /// The levels, from best to worst. A unit at the last is broken, and out of action.
        levels: Spanned<Vec<String>>,
        /// What a unit that was hit must pass, or drop a level.
        morale_test: Formula,
        /// What a unit that was not hit must pass to rise a level.
        rally_test: Formula = "false",
        /// Whether a unit may try to rally.
        can_rally: Formula = "true",
        /// For each arm, when a unit is too small to rally.
        too_small: TooSmall = "{}",
        /// When a gun is supported, which frees it from that limit.
        supported: Formula = "false",
        /// The rounds that a broken unit takes to leave the table, in which it may still rally.
        flees_for: Formula = "0",
        /// The level at which a unit starts a battle, if not the best.
        starts: Option<Formula>,
        /// A unit with this many hits or fewer is a remnant. Give it to have remnants measured.
        remnant: Option<Formula>,
    }

    /// When a unit is too small to rally.
    pub struct TooSmall {
        /// For foot.
        infantry: Formula = "false",
        /// For horse.
        cavalry: Formula = "false",
        /// For guns.
        artillery: Formula = "false",
    }
}

/// A side's cohesion rule, and the rounds that each of its slots has spent in flight.
pub struct Morale<'a> {
    rule: &'a Cohesion,
    fled_for: Vec<Cell>,
}

impl Cohesion {
    pub fn check(&self, problems: &mut Problems) {
        if !(2..=MOST_LEVELS).contains(&self.levels.len()) || !itertools::Itertools::all_unique(&mut self.levels.iter())
        {
            let error =
                Diagnostic::error(format!("`levels` needs 2 to {MOST_LEVELS} different names")).at(self.levels.span);
            problems.push(error.mend("for instance [\"steady\", \"shaken\", \"broken\"]"));
        }
    }

    pub fn declare<'a>(&'a self, side: &mut Side) -> Morale<'a> {
        let (levels, broken) = (Arc::<[String]>::from(&self.levels[..]), self.levels.len() as i64 - 1);
        let declare = |unit: &mut Unit| {
            let lost = unit.state.cell(Lasts::Battle, 0, 0..=broken);
            unit.cohesion = Some(Ladder { lost, broken });
            unit.state.name("cohesion", Field::Word(lost, levels.clone()));
            unit.state.name("cohesion_lost", Field::Held(lost));
            unit.state.cell(Lasts::Battle, 0, 0..=100)
        };
        Morale { rule: self, fled_for: side.units.iter_mut().map(declare).collect() }
    }
}

impl Morale<'_> {
    pub fn start(&self, view: View) {
        for (unit, view) in view.units() {
            let (Some(level), Some(Ladder { lost, .. })) = (&self.rule.starts, unit.cohesion) else { continue };
            when(unit.is_fielded(), || {
                lost.set(lost.get().max(view.rolling("cohesion.starts", || level.option(&view, &self.rule.levels))));
                note!(if lost.get().above(0), unit, "{unit} starts {}", lost.get().named(self.rule.levels.iter()));
            });
        }
    }

    fn is_too_small(&self, unit: &Unit, view: View) -> Bool {
        let Cohesion { too_small, supported, .. } = self.rule;
        let test = |formula| view.test("cohesion.too_small", formula);
        match unit.arm {
            Arm::Infantry => test(&too_small.infantry),
            Arm::Cavalry => test(&too_small.cavalry),
            Arm::Artillery => test(&too_small.artillery).and_then(|| !view.test("cohesion.supported", supported)),
        }
    }

    /// Ends the round for a unit that is on the table with hits left. It tests or rallies, never both, so the two
    /// share their dice.
    pub fn test_or_rally(&self, unit: &Unit, view: View, was_hit: Bool) {
        let (rule, Some(Ladder { lost, broken })) = (self.rule, unit.cohesion) else { return };
        let (level, fled_for) = (lost.get(), self.fled_for[unit.place]);
        let is_broken = level.equals(broken);
        let flees_for = view.whole("cohesion.flees_for", &rule.flees_for).clamp(0, fled_for.declared().high);
        let still_in_reach = !is_broken | fled_for.get().below(flees_for);
        let wants_to_rally = !was_hit & level.above(0) & still_in_reach;
        let too_small = wants_to_rally.and_then(|| self.is_too_small(unit, view));
        let tries = (wants_to_rally & !too_small).and_then(|| view.test("cohesion.can_rally", &rule.can_rally));
        let tests = was_hit & !is_broken;
        let fails = branch(tests, || !view.test("cohesion", &rule.morale_test), || Bool::NO);
        let rallies = branch(tries, || view.test("cohesion", &rule.rally_test), || Bool::NO);
        lost.add_within_range(Int::from(fails) - rallies);
        fled_for.set((fled_for.get() + 1).min(flees_for).only_if(is_broken & !rallies));

        let now = || lost.get().named(rule.levels.iter());
        note!(if tests, unit, "{unit} {} {}", fails.says("fails its morale test, and is", "passes its morale test, and stays"), now());
        note!(if tries, unit, "{unit} {} {}", rallies.says("rallies, and is", "fails to rally, and stays"), now());
        note!(if too_small & !is_broken, unit, "{unit} is too small to rally, and stays {}", now());
        let flight =
            if unit.arm == Arm::Artillery { "its crew is gone, and the gun stays" } else { "it routs off the table" };
        when(too_small & is_broken, || {
            fled_for.set(flees_for);
            note!(unit, "{unit} is broken and too small to rally: {flight}");
        });
    }

    /// Counts the remnants among the units that are in action this round.
    pub fn count_remnants(&self, view: View, in_action: &[Bool]) {
        let Some(remnant) = &self.rule.remnant else { return };
        let is_remnant = |(unit, view): (&Unit, View)| {
            in_action[unit.place] & unit.hits.get().at_most(view.whole("cohesion.remnant", remnant))
        };
        let remnants = Bool::count(view.units().map(is_remnant));
        let (ledger, topic) = (&view.world.ledger, Topic::Rule("cohesion"));
        ledger.count(view.label("remnant_rounds", "rounds fought by remnants", Scale::Count, topic.clone()), remnants);
        let label = view.label("remnant_share", "share of its fighting done by remnants", Scale::Share, topic);
        ledger.count_ratio(label, remnants, Bool::count(in_action.iter().copied()));
    }
}
