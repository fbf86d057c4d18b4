//! Cohesion: a unit that is hit tests its morale or drops a level; one that is not hit may rally a level.
//!
//! A unit that is too small cannot rally. That causes no rout by itself: it makes every drop last the battle.

use std::fmt::Display;
use std::sync::Arc;

use itertools::Itertools;

use crate::army::{Arm, Ladder, Lasts, Scale, Side, StateField, Unit, View};
use crate::formula::Formula;
use crate::program::{Bool, Cell, Flag, Int, branch, needed_if, note, only_where, when};
use crate::rulebook::{Outset, Rule};
use crate::source::{Diagnostic, Problems, Spanned, settings};

const MOST_LEVELS: usize = 50;
const LONGEST_FLIGHT: i64 = 1000;
const RULE: &str = "cohesion";

settings! {
    /// Morale in a battle fought by rounds. Cohesion is restored between battles.
    pub struct Cohesion {
        /// The levels, from best to worst. A unit at the last is broken, and out of action.
        levels: Spanned<Vec<String>>,
        /// What a unit that was hit must pass, or drop a level. It may read `unit.lost_this_round`.
        morale_test: Formula,
        /// The levels that a unit drops when it fails, at least 1. It may read `unit.lost_this_round` too.
        drops: Formula = "1",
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

/// A broken unit's way off the table.
#[derive(Clone, Copy)]
struct Flight {
    rounds: Cell,
    /// Whether it is gone for the rest of the battle.
    routed: Flag,
}

/// A side's cohesion rule, and what it keeps track of in a battle.
pub struct CohesionState<'a> {
    rule: &'a Cohesion,
    /// For each slot.
    flights: Vec<Flight>,
    remnant_fought: Flag,
}

impl Rule for Cohesion {
    type State<'a> = CohesionState<'a>;

    fn check(&self, problems: &mut Problems) {
        if !(2..=MOST_LEVELS).contains(&self.levels.len()) || !self.levels.iter().all_unique() {
            let error =
                Diagnostic::error(format!("`levels` needs 2 to {MOST_LEVELS} different names")).at(self.levels.span);
            problems.push(error.mend("for instance [\"steady\", \"shaken\", \"broken\"]"));
        }
    }

    fn declare<'a>(&'a self, side: &mut Side, _: Outset<Self>) -> CohesionState<'a> {
        let (levels, broken) = (Arc::<[String]>::from(&self.levels[..]), self.levels.len() as i64 - 1);
        let declare = |unit: &mut Unit| {
            let lost = unit.state.cell(Lasts::Battle, 0, 0..=broken);
            unit.cohesion = Some(Ladder { lost, broken });
            unit.state.name("cohesion", StateField::Word(lost, levels.clone()));
            unit.state.name("cohesion_lost", StateField::Held(lost));
            let routed = unit.state.flag(Lasts::Battle, false);
            unit.state.name("routed", StateField::shown(move || routed.get()));
            Flight { rounds: unit.state.cell(Lasts::Battle, 0, 0..=LONGEST_FLIGHT), routed }
        };
        let flights = side.units.iter_mut().map(declare).collect();
        CohesionState { rule: self, flights, remnant_fought: side.battle.flag(Lasts::Battle, false) }
    }
}

impl CohesionState<'_> {
    pub fn start(&self, view: View) {
        for (unit, view) in view.units() {
            let (Some(level), Some(Ladder { lost, .. })) = (&self.rule.starts, unit.cohesion) else { continue };
            when(unit.is_fielded(), || {
                lost.set(lost.get().max(view.rolling("cohesion.starts", || level.option(&view, &self.rule.levels))));
                note!(if lost.get().above(0), unit, "{unit} starts {}", self.level_name(lost));
            });
        }
    }

    fn level_name(&self, lost: Cell) -> impl Display {
        lost.get().named(self.rule.levels.iter().map(|level| level.replace('_', " ")))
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
    pub fn test_or_rally(&self, unit: &Unit, view: View, hits_lost: Int) {
        let (rule, Some(Ladder { lost, broken })) = (self.rule, unit.cohesion) else { return };
        let (level, was_hit) = (lost.get(), hits_lost.above(0));
        let flight = || view.whole("cohesion.flees_for", &rule.flees_for).clamp(0, LONGEST_FLIGHT);
        let (is_broken, is_diced) = (level.equals(broken), rule.flees_for.rolls_dice(&view));
        let flees_for = if is_diced { only_where(is_broken, flight) } else { flight() };
        let still_in_reach = !is_broken | self.flights[unit.place].rounds.get().below(flees_for);

        let tests = was_hit & !is_broken;
        let locals = [("unit.lost_this_round", hits_lost.into())];
        let fails = tests.and_then(|| !view.knowing(&locals).test("cohesion", &rule.morale_test));
        let drop = || view.knowing(&locals).whole("cohesion.drops", &rule.drops).max(1);
        let to_break = || (Int::from(broken) - level).max(1);
        let dropped = only_where(fails, || needed_if(|| to_break().above(1), drop).min(to_break()));
        let if_it_breaks = || needed_if(|| (level + dropped).equals(broken), flight);
        let flees_for = if is_diced { branch(is_broken, || flees_for, if_it_breaks) } else { flees_for };

        let wants_to_rally = !was_hit & level.above(0) & still_in_reach;
        let too_small = wants_to_rally.and_then(|| self.is_too_small(unit, view));
        let tries = (wants_to_rally & !too_small).and_then(|| view.test("cohesion.can_rally", &rule.can_rally));
        let rallies = tries.and_then(|| view.test("cohesion", &rule.rally_test));
        lost.change_by(dropped - rallies);

        let now = || self.level_name(lost);
        note!(
            if tests, unit,
            "{unit} {} {}", fails.says("fails its morale test: now", "passes its morale test: still"), now()
        );
        note!(if tries, unit, "{unit} {} {}", rallies.says("rallies: now", "fails to rally: still"), now());
        note!(if too_small & !is_broken, unit, "{unit} is too small to rally: still {}", now());
        self.flee(unit, view, was_hit, too_small & is_broken, flees_for);
    }

    /// Moves a broken unit towards the edge. `was_too_small` is whether its size has just kept it from rallying.
    fn flee(&self, unit: &Unit, view: View, was_hit: Bool, was_too_small: Bool, flees_for: Int) {
        let flight = self.flights[unit.place];
        let breaks_too_small = (was_hit & unit.is_broken()).and_then(|| self.is_too_small(unit, view));
        let cannot_stop = breaks_too_small | was_too_small;
        // The round in which it breaks is not one of those in which it flees.
        let fled_for = cannot_stop.select(flees_for, (flight.rounds.get() + !was_hit).min(flees_for));
        flight.rounds.set(fled_for.only_if(unit.is_broken()));
        let is_gone = unit.is_broken() & fled_for.at_least(flees_for);
        let why = || cannot_stop.says(" is too small to rally, and", "");
        let rout = if unit.arm == Arm::Artillery { "loses its crew; the gun stays" } else { "routs off the table" };
        note!(if is_gone & !flight.routed.get(), unit, "{unit}{} {rout}", why());
        flight.routed.set(is_gone);
    }

    /// Counts the remnants among the units that are in action this round.
    pub fn count_remnants(&self, view: View, in_action: &[Bool]) {
        let Some(remnant) = &self.rule.remnant else { return };
        let is_remnant = |(unit, view): (&Unit, View)| {
            in_action[unit.place] & unit.hits.get().at_most(view.whole("cohesion.remnant", remnant))
        };
        let remnants = Bool::count(view.units().map(is_remnant));
        self.remnant_fought.set(self.remnant_fought.get() | remnants.above(0));
        let ledger = &view.world.ledger;
        ledger.count(view.rule_label("remnant_rounds", "rounds fought by remnants", Scale::Count, RULE), remnants);
        let label = view.rule_label("remnant_share", "share of its fighting done by remnants", Scale::Share, RULE);
        ledger.count_ratio(label, remnants, Bool::count(in_action.iter().copied()));
    }

    /// Records whether any remnant fought, once the battle is over.
    pub fn count_battle(&self, view: View) {
        if self.rule.remnant.is_some() {
            let label =
                view.rule_label("remnant_battles", "share of battles in which a remnant fights", Scale::Share, RULE);
            view.world.ledger.count_ratio(label, self.remnant_fought.get(), Int::ONE);
        }
    }
}
