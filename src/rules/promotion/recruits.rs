//! Recruits: once a turn a side may raise a fresh unit, at the price of promotions.
//!
//! A recruit is raw until it is tried in battle, which gains it an attribute. A later promotion upgrades it.

use itertools::Itertools;

use super::{Career, PromotionState, count};
use crate::army::{Actions, Decision, Side, Unit, View, played};
use crate::formula::Formula;
use crate::program::{Bool, Int, at, least, note, report, when};
use crate::source::{Diagnostic, Named, keywords, settings};

const NO_RECRUIT: &str = "none";
const WITH_NONE_DUE: [&str; 3] = ["free", "owed", "barred"];

keywords! {
    /// What a side gives up to recruit.
    pub enum Costs {
        /// The promotion that the policy ranks last.
        OnePromotion = "one_promotion",
        /// Every promotion that is due.
        AllPromotions = "all_promotions",
        /// Nothing.
        Nothing = "nothing",
    }
}

settings! {
    /// Raising fresh units in place of promotions.
    pub struct Recruits {
        /// The troops that may be recruited, by name, each with the list of actions that upgrades such a unit.
        troops: Named<Actions>,
        /// Whether the side may recruit this turn.
        when: Formula = "true",
        /// What it gives up.
        costs: Costs = r#""one_promotion""#,
        /// Whether the promotion that is due to a unit may be given up.
        can_give_up: Formula = "true",
        /// With no promotion to give up, whether a recruit is `free`, `barred`, or `owed` out of the next one.
        with_none_due: Formula = r#""free""#,
        /// What else comes of recruiting, as a list of actions for the side.
        r#do: Actions = "[]",
        /// Whether the battle just fought has tried a raw unit that was in it and lost no stand.
        tried: Formula = r#""unit.hits > 0""#,
        /// Which of a recruit's promotions is its upgrade: 1 for the first that it earns.
        upgraded_by: Formula = "1",
    }
}

pub const RECRUIT: Decision =
    Decision { name: "recruit", about: "the troops that a side recruits this turn, or `none`", default: NO_RECRUIT };

pub const PROMOTE: Decision = Decision {
    name: "promote",
    about: "which units keep their promotions when a recruit costs one",
    default: "unit.hits",
};

impl Recruits {
    pub(super) fn declare(&self, side: &mut Side) {
        self.troops.iter().map(|(_, upgrade)| upgrade).chain([&self.r#do]).for_each(|actions| actions.declare(side));
    }
}

impl PromotionState<'_> {
    pub(super) fn recruit(&self, view: View) {
        let Some(rule) = played(&self.rule.recruits) else { return };
        let options = [NO_RECRUIT].into_iter().chain(rule.troops.names()).map(String::from).collect_vec();
        when(self.owes.get(), || self.pay(view, rule.costs, &self.promotions_to_give_up(view, rule)));
        let due = self.promotions_to_give_up(view, rule);
        let can_pay = Bool::any(due.iter().copied()) | (rule.costs == Costs::Nothing).into();
        let words = WITH_NONE_DUE.map(String::from);
        let terms = view.rolling("promotion.recruits.with_none_due", || rule.with_none_due.option(&view, &words));
        let [is_free, is_owed] = [0, 1].map(|place| terms.equals(place));
        let can_afford = can_pay | is_free | (is_owed & !self.owes.get());
        let may = view.test("promotion.recruits.when", &rule.when);
        note!(if !may, view, "{} may not recruit", view.side);
        note!(if may & !can_afford, view, "{} has no promotion to give up for a recruit", view.side);
        when(may & can_afford, || {
            let chosen = view.picks(RECRUIT.name, &options);
            for ((name, _), place) in rule.troops.iter().zip(1..) {
                let all_troops = &view.world.library.troops;
                let Some(troops) = all_troops.position(name) else {
                    return report(Diagnostic::unknown("troops", name, all_troops.names()).at(name.span));
                };
                when(chosen.equals(place), || at(name.span, || self.enlist(view, troops)));
            }
            when(chosen.above(0), || {
                self.pay(view, rule.costs, &due);
                self.owes.set(self.owes.get() | (is_owed & !can_pay));
                note!(if is_owed & !can_pay, view, "{} owes its next promotion for the recruit", view.side);
                self.recruited.change_by(1);
                count(view, "units_recruited", "units recruited", 1);
                rule.r#do.take("promotion.recruits.do", view);
            });
        });
    }

    fn enlist(&self, view: View, troops: usize) {
        let was_alive = view.side.units.iter().map(Unit::is_alive).collect_vec();
        view.raise(troops, Int::ONE, false);
        for (unit, career) in
            view.side.units.iter().zip(&self.careers).filter(|(unit, _)| unit.spare && unit.troops == troops)
        {
            when(unit.is_alive() & !was_alive[unit.place], || {
                career.is_raw.set(true);
                career.is_recruit.set(true);
            });
        }
    }

    /// For each slot, whether it has one. A promotion that could bring its unit nothing is no price to pay.
    fn promotions_to_give_up(&self, view: View, rule: &Recruits) -> Vec<Bool> {
        let has_one = |((unit, view), career): ((&Unit, View), &Career)| {
            let may_go =
                || self.can_gain(view, career) & view.test("promotion.recruits.can_give_up", &rule.can_give_up);
            (unit.is_alive() & career.is_due.get()).and_then(may_go)
        };
        view.units().zip(&self.careers).map(has_one).collect()
    }

    /// Gives up what a recruit costs of the promotions in `due`. If there is any, that settles what the side owes.
    fn pay(&self, view: View, costs: Costs, due: &[Bool]) {
        let due = due.iter().copied();
        self.owes.set(self.owes.get() & !Bool::any(due.clone()));
        let ranks = view.ranks(PROMOTE.name, &view.answer(&PROMOTE));
        let passed_over = match costs {
            Costs::OnePromotion => least(&due.zip(ranks).map(|(is_due, rank)| (is_due, -rank)).collect_vec()),
            Costs::AllPromotions => due.collect(),
            Costs::Nothing => return,
        };
        for ((unit, career), passed_over) in view.side.units.iter().zip(&self.careers).zip(passed_over) {
            career.is_due.set(career.is_due.get() & !passed_over);
            note!(if passed_over, unit, "{unit} gives up its promotion for the recruit");
        }
    }

    pub(super) fn try_recruit(&self, view: View, career: &Career) {
        let Some(rule) = played(&self.rule.recruits) else { return };
        when(view.test("promotion.recruits.tried", &rule.tried), || {
            career.is_raw.set(false);
            self.improve(view, "has come through its first battle");
        });
    }

    /// Upgrades a recruit if the promotion that it has just been given is the one for that, and says whether it was.
    pub(super) fn upgrade(&self, view: View, career: &Career) -> Bool {
        let (Some(rule), Some(unit)) = (played(&self.rule.recruits), view.unit) else { return Bool::NO };
        let name = &view.world.kinds[unit.troops].name;
        let Some(actions) = rule.troops.get(name) else { return Bool::NO };
        let upgraded_by = view.whole("promotion.recruits.upgraded_by", &rule.upgraded_by);
        let is_upgrade = career.is_recruit.get() & career.promotions.get().at_least(upgraded_by);
        when(is_upgrade, || {
            career.is_recruit.set(false);
            note!(unit, "{unit} is upgraded to a regular unit");
            actions.take(&format!("promotion.recruits.troops.{name}"), view);
        });
        is_upgrade
    }
}
