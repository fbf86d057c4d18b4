//! Rest: units that a battle leaves shaken or routed stay so until their side has a quiet day, when they all rally.
//!
//! A quiet day is one with no battle. On a route the corps must also stand still, and out of contact, all day.

mod reorganising;

use std::sync::Arc;

use crate::army::{BattleResult, Decision, Lasts, RuleMeasure, Scale, Side, StateField, Unit, View, played};
use crate::formula::Formula;
use crate::program::{Bool, Cell, Flag, note, when};
use crate::prose::listed;
use crate::rulebook::{Forecast, Outcome, Outset, Rule, TurnStep};
use crate::source::{Diagnostic, Switch, keywords, settings};
use reorganising::{REORGANISE, Reorganising};

const RULE: &str = "rest";

const AFTER_DEFEAT: RuleMeasure = RuleMeasure { rule: RULE, name: "rest_after_defeat" };

keywords! {
    /// The order that a unit is in between battles.
    pub enum Condition {
        /// It is fit to fight.
        Formed = "formed",
        /// It has been shaken, and has not rallied.
        Shaken = "shaken",
        /// It has routed, and has not rallied.
        Routed = "routed",
    }
}

settings! {
    /// What a side does on a day with no battle, and on a route with no move and no contact.
    pub struct Rest {
        /// Anything more that must hold for such a day to be one of rest.
        when: Formula = "true",
        /// The test after a battle that may leave a unit shaken or routed, which formulas read as `unit.condition`.
        morale: Switch<MoraleTest>,
        /// Moving casualties into one unit.
        reorganise: Switch<Reorganising>,
    }

    /// The test after a battle.
    pub struct MoraleTest {
        /// Which of the units that fought take it.
        who: Formula = r#""unit.lost_this_battle > 0""#,
        /// What a unit scores.
        score: Formula,
        /// It is shaken on this score or less.
        shaken_on: Formula,
        /// It is routed on this score or less.
        routed_on: Formula,
    }
}

/// A side's rest rule, with the condition of each slot.
pub struct RestState<'a> {
    rule: &'a Rest,
    is_resting: Flag,
    days_running: Cell,
    conditions: Vec<Cell>,
}

pub const TEST_MORALE: TurnStep<Rest> =
    TurnStep::<Rest>::new("rest.morale", "morale after the battle", |state, view| state.test_morale(view))
        .with_battle();
pub const REST: TurnStep<Rest> = TurnStep::<Rest>::new("rest", "rest", |state, view| state.rest(view));

impl Rule for Rest {
    type State<'a> = RestState<'a>;

    fn decisions() -> &'static [Decision] {
        &[REORGANISE]
    }

    fn doubts(&self, forecast: &Forecast) -> Vec<Diagnostic> {
        let never_shakes = |test: &&MoraleTest| {
            let scores = (forecast.reach)(&test.routed_on).zip((forecast.reach)(&test.shaken_on));
            scores.is_some_and(|(routed, shaken)| routed.low > shaken.high)
        };
        let warn = |test: &MoraleTest| {
            Diagnostic::warning("no unit is ever shaken, as every score that would shake it routs it")
                .at(test.routed_on.span)
                .mend("low scores are bad, so `routed_on` is the lower of the two")
        };
        self.morale.settings.iter().filter(never_shakes).map(warn).collect()
    }

    fn remarks(&self, results: &dyn Outcome) -> Vec<String> {
        let rests = listed(results.players().iter().filter_map(|side| {
            let rest = results.value(side, &AFTER_DEFEAT.id())?;
            Some(format!("{} rests for {rest:.1} {}s", side.title, results.turn_noun()))
        }));
        if rests.is_empty() { Vec::new() } else { vec![format!("After a defeat {rests}.")] }
    }

    fn declare<'a>(&'a self, side: &mut Side, Outset { turns, .. }: Outset<Self>) -> RestState<'a> {
        let is_resting = side.state.flag(Lasts::Battle, false);
        let days_running = side.state.cell(Lasts::Campaign, 0, 0..=turns);
        side.state.name("resting", StateField::shown(move || is_resting.get()));
        side.state.name("days_rested", StateField::shown(move || days_running.get()));
        let words: Arc<[String]> = Condition::ALL.map(|condition| condition.to_string()).into();
        let declare = |unit: &mut Unit| {
            let condition = unit.state.cell(Lasts::Campaign, Condition::Formed as i64, 0..=Condition::Routed as i64);
            unit.state.name("condition", StateField::Word(condition, words.clone()));
            condition
        };
        RestState { rule: self, is_resting, days_running, conditions: side.units.iter_mut().map(declare).collect() }
    }
}

impl RestState<'_> {
    /// A battle never leaves a unit in better order than it found it.
    fn test_morale(&self, view: View) {
        let Some(test) = played(&self.rule.morale) else { return };
        for ((unit, view), condition) in view.units().zip(&self.conditions) {
            when(unit.is_standing().and_then(|| view.test("rest.morale.who", &test.who)), || {
                let score = view.score("rest.morale.score", &test.score);
                let is_shaken = score.at_most(view.score("rest.morale.shaken_on", &test.shaken_on));
                let is_routed = score.at_most(view.score("rest.morale.routed_on", &test.routed_on));
                condition.set(condition.get().max(is_routed.select(Condition::Routed as i64, is_shaken)));
                note!(unit, "{unit} scores {score} for morale, and is {}", condition.get().named(Condition::ALL));
            });
        }
    }

    fn rest(&self, view: View) {
        let has_halted =
            view.side.line.as_ref().filter(|line| line.is_played).map_or(Bool::YES, |line| line.has_halted.get());
        let rests = (has_halted & !view.side.fights.get()).and_then(|| view.test("rest.when", &self.rule.when));
        self.is_resting.set(rests);
        self.days_running.count_running(rests);
        self.count(view, rests);
        when(rests, || {
            note!(view, "{} rests", view.side);
            self.rally(view);
            played(&self.rule.reorganise).inspect(|rule| rule.reorganise(view));
        });
    }

    fn rally(&self, view: View) {
        for (unit, condition) in view.side.units.iter().zip(&self.conditions) {
            note!(if unit.is_alive() & condition.get().above(0), unit, "{unit} rallies, and is formed again");
            condition.set(Condition::Formed as i64);
        }
    }

    fn count(&self, view: View, rests: Bool) {
        let (side, ledger) = (view.side, &view.world.ledger);
        let label = |name, words| view.rule_label(name, words, Scale::Count, RULE);
        ledger.count(label("days_of_rest", "days of rest"), rests);
        for (name, words, result) in [
            (AFTER_DEFEAT.name, "days of rest after a defeat", BattleResult::Loser),
            ("rest_after_victory", "days of rest after a victory", BattleResult::Winner),
        ] {
            let follows = side.last_result.get().equals(result.number());
            ledger.count_ratio(label(name, words), rests & follows, side.has_result(result));
        }
    }
}
