//! Promotion: a battle may earn a unit a better attribute, or cost it a stand for good.
//!
//! What is earned in one battle is spent before the next. A unit that lacks a stand spends it on buying that back.

mod career;
mod combining;
mod recruits;

use itertools::Itertools;

use crate::army::{Decision, Holder, Lasts, Scale, Side, StateField, Unit, View, played};
use crate::formula::Formula;
use crate::program::{Bool, Cell, Flag, Int, note, report, when};
use crate::rulebook::{Outset, Rule, TurnStep};
use crate::source::{Diagnostic, Problems, Spanned, Switch, keywords, settings};
use career::Career;
use combining::{COMBINE, Combining};
use recruits::{PROMOTE, RECRUIT, Recruits};

/// The most turns that a lost stand can take to become available again.
const LONGEST_WAIT: i64 = 30;
const RULE: &str = "promotion";

keywords! {
    /// How a stand that was lost for good can come back.
    pub enum Returns {
        /// In place of a promotion that the unit earns.
        ByPromotion = "by_promotion",
        /// Unaided, as soon as the wait is over.
        ByItself = "by_itself",
        /// It cannot.
        Never = "never",
    }
}

settings! {
    /// What battles make of units, for better and for worse.
    pub struct Promotion {
        /// Whether a unit that was in the battle earns a promotion. It is tested before recovery.
        earns: Formula,
        /// What a promotion can add 1 to: `morale`, or any attribute or track of a unit.
        attributes: Spanned<Vec<Spanned<String>>>,
        /// A promotion never takes an attribute above this.
        highest: Formula = "100",
        /// The most times that a unit can be promoted.
        times: Formula = "1",
        /// Whether a unit that was in the battle loses a stand for good. One that does earns nothing.
        loses_stand: Formula = "false",
        /// How such a stand can come back.
        stand_returns: Returns = r#""by_promotion""#,
        /// The turns after its loss from which it can come back.
        stand_wait: Formula = "1",
        /// Joining one unit to another.
        combining: Switch<Combining>,
        /// Raising fresh units in place of promotions.
        recruits: Switch<Recruits>,
    }
}

const PROMOTE_IN: Decision = Decision {
    name: "promote_in",
    about: "the attribute that a unit gains; by default the first listed",
    default: "0",
};

/// A side's promotion rule, with a career for each slot.
pub struct PromotionState<'a> {
    rule: &'a Promotion,
    careers: Vec<Career>,
    recruited: Cell,
    /// Whether it has yet to give up a promotion for a recruit that it has had.
    owes: Flag,
    turns: i64,
}

pub const SPEND: TurnStep<Promotion> =
    TurnStep::<Promotion>::new("promotion", "recruits and promotions", |state, view| state.spend(view)).accounted();
pub const EARN: TurnStep<Promotion> =
    TurnStep::<Promotion>::new("experience", "experience", |state, view| state.judge(view)).with_battle().accounted();
pub const COMBINE_UNITS: TurnStep<Promotion> =
    TurnStep::<Promotion>::new("combining", "combining units", |state, view| state.combine(view))
        .only_if(|state| played(&state.rule.combining).is_some());

impl Rule for Promotion {
    type State<'a> = PromotionState<'a>;

    fn decisions() -> &'static [Decision] {
        &[PROMOTE_IN, PROMOTE, RECRUIT, COMBINE]
    }

    fn check(&self, problems: &mut Problems) {
        if self.attributes.is_empty() {
            let error = Diagnostic::error("a promotion has no attribute to add to").at(self.attributes.span);
            problems.push(error.mend("list some, such as [\"morale\"]"));
        }
    }

    fn declare<'a>(&'a self, side: &mut Side, Outset { turns, values, .. }: Outset<Self>) -> PromotionState<'a> {
        let wait = values.fixed(&self.stand_wait, "stand_wait", 1..=LONGEST_WAIT);
        let careers = side.units.iter_mut().map(|unit| Career::declare(unit, turns, wait)).collect_vec();
        let due = side.units.iter().zip(&careers).map(|(unit, career)| (unit.alive, career.is_due)).collect_vec();
        let promotions_due = move || Bool::count(due.iter().map(|(alive, is_due)| alive.get() & is_due.get()));
        side.state.name("promotions_due", StateField::shown(promotions_due));
        let recruited = side.state.cell(Lasts::Campaign, 0, 0..=turns);
        side.state.name("recruited", StateField::shown(move || recruited.get()));
        self.recruits.settings.iter().for_each(|recruits| recruits.declare(side));
        PromotionState { rule: self, careers, recruited, owes: side.state.flag(Lasts::Campaign, false), turns }
    }
}

impl Promotion {
    /// The cell of each attribute. A name that is not one is reported.
    fn attributes_of(&self, unit: &Unit) -> Vec<Cell> {
        let cell = |name: &str| match unit.state.field(name) {
            Some(&(StateField::Number(cell) | StateField::Held(cell))) if name != "size" => Some(cell),
            _ => None,
        };
        let known = || unit.state.names().filter(|name| cell(name).is_some());
        let find = |name: &Spanned<String>| {
            cell(name).ok_or_else(|| report(Diagnostic::unknown("attribute", name, known()).at(name.span))).ok()
        };
        self.attributes.iter().filter_map(find).collect()
    }
}

/// Units that are raised for one battle have no career.
fn is_permanent(unit: &Unit) -> Bool {
    unit.is_alive() & !unit.temporary.get()
}

fn count(view: View, name: &'static str, words: &str, amount: impl Into<Int>) {
    view.world.ledger.count(view.rule_label(name, words, Scale::Count, RULE), amount);
}

impl<'a> PromotionState<'a> {
    fn each_unit(&self, view: View<'a>, play: impl Fn(&Unit, View, &Career)) {
        for ((unit, view), career) in view.units().zip(&self.careers) {
            when(is_permanent(unit), || play(unit, view, career));
        }
    }

    fn can_be_promoted(&self, view: View, career: &Career) -> Bool {
        career.promotions.get().below(view.whole("promotion.times", &self.rule.times)) | career.is_recruit.get()
    }

    fn must_buy_back(&self, career: &Career) -> Bool {
        career.lacks_a_stand() & (self.rule.stand_returns == Returns::ByPromotion).into()
    }

    fn can_gain(&self, view: View, career: &Career) -> Bool {
        self.can_be_promoted(view, career) | self.must_buy_back(career)
    }

    /// Settles, before recovery, what the battle has made of each unit that was in it.
    fn judge(&self, view: View<'a>) {
        let rule = self.rule;
        self.each_unit(view, |unit, view, career| {
            when(unit.is_fielded(), || {
                let (is_cut, is_raw) = (view.test("promotion.loses_stand", &rule.loses_stand), career.is_raw.get());
                when(!is_cut & is_raw, || self.try_recruit(view, career));
                when(!is_cut & !is_raw, || {
                    let earns = self.can_gain(view, career).and_then(|| view.test("promotion.earns", &rule.earns));
                    career.is_due.set(career.is_due.get() | earns);
                    note!(if earns, unit, "{unit} earns a promotion");
                });
                when(is_cut, || self.cut(unit, view, career));
            });
        });
    }

    fn cut(&self, unit: &Unit, view: View, career: &Career) {
        unit.size.set((unit.size.get() - 1).max(0));
        unit.hits.set(unit.hits.get().min(unit.full()));
        career.lose_stand();
        count(view, "stands_lost_for_good", "stands lost for good", 1);
        note!(unit, "{unit} loses a stand for good: {} left", unit.size.get());
        when(unit.size.get().equals(0), || {
            unit.remove();
            note!(unit, "{unit} is destroyed");
        });
    }

    /// Recruits, then spends the promotions that are due.
    fn spend(&self, view: View<'a>) {
        self.recruit(view);
        self.each_unit(view, |unit, view, career| {
            career.wait_a_turn();
            let buys_back = career.is_due.get() & self.must_buy_back(career);
            let returns = match self.rule.stand_returns {
                Returns::ByPromotion => buys_back,
                Returns::ByItself => Bool::YES,
                Returns::Never => Bool::NO,
            };
            when(career.is_due.get() & !buys_back, || {
                career.is_due.set(false);
                // It may have been earned only for a lost stand that has since been made good.
                when(self.can_be_promoted(view, career), || self.promote(view, career));
            });
            note!(
                if buys_back & career.ready().get().equals(0), unit,
                "{unit} keeps its promotion until its lost stand can return"
            );
            when(returns & career.ready().get().above(0), || {
                career.is_due.set(false);
                self.return_stand(unit, view, career.ready());
            });
        });
    }

    fn return_stand(&self, unit: &Unit, view: View, ready: Cell) {
        ready.take(Int::ONE);
        unit.regain_stand();
        unit.count_given_back(unit.restore(unit.hits_per_stand.into()));
        count(view, "stands_regained", "lost stands regained", 1);
        let how = if self.rule.stand_returns == Returns::ByPromotion { "spends its promotion on" } else { "regains" };
        note!(unit, "{unit} {how} a lost stand: now {}", unit.size.get());
    }

    fn promote(&self, view: View, career: &Career) {
        career.promotions.set((career.promotions.get() + 1).min(self.turns));
        count(view, "promotions", "promotions", 1);
        when(!self.upgrade(view, career), || self.improve(view, "is promoted"));
    }

    /// Adds 1 to the attribute that the policy picks.
    fn improve(&self, view: View, why: &str) {
        let (Some(unit), rule) = (view.unit, self.rule) else { return };
        let chosen = view.picks(PROMOTE_IN.name, &rule.attributes.iter().map(Spanned::to_string).collect_vec());
        let highest = view.score("promotion.highest", &rule.highest);
        for ((name, cell), place) in rule.attributes.iter().zip(rule.attributes_of(unit)).zip(0..) {
            view.changes(Holder::Unit, name, name.span);
            cell.step_up(chosen.equals(place), highest);
            note!(if chosen.equals(place), unit, "{unit} {why}: {} is now {}", name.replace('_', " "), cell.get());
        }
    }
}
