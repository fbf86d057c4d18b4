//! Supply: named stores that are filled, then eaten. Whoever goes short suffers what the designer lists.
//!
//! A side must hand out what it has. It chooses only who is served first, and what to do with any that is left.

mod depots;
mod foraging;
mod limits;
mod rations;
mod store;

use std::sync::Arc;

use crate::army::{Cause, Label, MeasureId, RuleMeasure, Side, SupplyLine, Values, View, is_played};
use crate::formula::Value;
use crate::program::Int;
use crate::source::{Diagnostic, Named, Problems, Switch, keywords, settings};
use depots::{Drawing, Wagons};
pub use foraging::{FORAGE, FORAGE_FOR, FORAGER};
use foraging::{Foragers, Foraging};
use limits::{MOST_STOCK, amount};
pub use rations::EXTRA_RATION;
use rations::{Issue, Ration};
pub use store::FEED;
use store::{Stock, Store};

const RULE: &str = "supply";

pub const HUNGER: Cause = Cause::Rule("hunger");
pub const GOES_SHORT: RuleMeasure = RuleMeasure { rule: RULE, name: "goes_short" };
pub const FIRST_TURN_SHORT: RuleMeasure = RuleMeasure { rule: RULE, name: "first_turn_short" };
const TURNS_SHORT: RuleMeasure = RuleMeasure { rule: RULE, name: "turns_short" };
pub const TURNS_OUT: RuleMeasure = RuleMeasure { rule: RULE, name: "turns_out" };
pub const NEED_MET: RuleMeasure = RuleMeasure { rule: RULE, name: "need_met" };

keywords! {
    /// When supplies are handed out.
    pub enum Served {
        /// Just before the `turn_start` house rules.
        TurnStart = "turn_start",
        /// After merging, just before the `turn_end` house rules.
        TurnEnd = "turn_end",
    }
}

settings! {
    /// Stores that the army uses up each turn.
    pub struct Supply {
        /// When supplies are handed out.
        at: Served = r#""turn_start""#,
        /// The stores, by names of your own. Each is read and changed as `side.NAME`.
        stores: Named<Store>,
        /// Extras that a unit may be given out of what is left, by names of your own.
        rations: Named<Switch<Ration>> = "{}",
        /// Sending stands out to add to a store.
        foraging: Switch<Foraging>,
        /// Filling a store from the depots of a `[route]`.
        depots: Switch<Drawing>,
    }
}

/// A side's supply rule, with what it holds.
pub struct Train<'a> {
    pub at: Served,
    stocks: Vec<Stock<'a>>,
    names: Arc<[String]>,
    issue: Issue<'a>,
    pub foragers: Option<Foragers<'a>>,
    wagons: Option<Wagons<'a>>,
}

impl Supply {
    pub fn check(&self, problems: &mut Problems) {
        if self.stores.is_empty() {
            let mend = "add one, such as `stores.food = { start = 20, unit_uses = 1 }`";
            problems.push(Diagnostic::error("[supply] has no stores").at(self.span).mend(mend));
        }
        self.depots.settings.iter().for_each(|depots| depots.check(&self.stores, problems));
        rations::check(&self.rations, &self.stores, problems);
    }

    pub fn declare<'a>(&'a self, side: &mut Side, line: Option<&SupplyLine>, values: &Values) -> Train<'a> {
        // Foraging that is switched off still declares the names that formulas read.
        let foragers = self.foraging.settings.as_ref().map(|rule| rule.declare(side));
        let wagons = self.depots.settings.as_ref().zip(line).map(|(rule, line)| rule.declare(side, line, values));
        Train {
            at: self.at,
            stocks: self.stores.iter().map(|(name, store)| store.declare(name, side, values)).collect(),
            names: self.stores.names().map(String::from).collect(),
            issue: Issue::declare(&self.rations, side),
            foragers: foragers.filter(|_| is_played(&self.foraging)),
            wagons: wagons.filter(|_| is_played(&self.depots)),
        }
    }
}

impl Train<'_> {
    pub fn hand_out(&self, view: View) {
        self.stocks.iter().for_each(|stock| stock.resupply(view));
        self.foragers.iter().for_each(|foragers| foragers.forage(view, &self.stocks, &self.names));
        for (stock, place) in self.stocks.iter().zip(0..) {
            let locals = [("store", Value::Word(place.into(), self.names.clone()))];
            stock.consume(view.knowing(&locals), self.wagons.as_ref().filter(|wagons| wagons.serves(stock)));
        }
        self.issue.give(view, &self.stocks);
        self.stocks.iter().for_each(|stock| stock.suffer(view));
    }

    /// What each store holds.
    pub fn figures(&self, view: View) -> Vec<(Label, Int)> {
        let label = |stock: &Stock| {
            let id = MeasureId::Level(RuleMeasure { rule: RULE, name: "store" }, stock.name.to_string());
            view.label(id).worded(format!("{} in store", stock.words()))
        };
        self.stocks.iter().map(|stock| (label(stock), stock.held.get())).collect()
    }
}
