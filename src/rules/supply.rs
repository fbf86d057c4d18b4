//! Supply: named stores that are filled, then eaten. Whoever goes short suffers what the designer lists.
//!
//! A side must hand out what it has. It chooses only who is served first, and what to do with any that is left.

mod advice;
mod depots;
mod foraging;
mod limits;
mod rations;
mod store;

use std::sync::Arc;

use crate::army::{Decision, Label, MeasureId, RuleMeasure, Side, View, is_played};
use crate::formula::Value;
use crate::program::Int;
use crate::rulebook::{Concern, Judgement, Lever, Outcome, Outset, Rule, SideFigure, TurnStep};
use crate::source::{Diagnostic, Named, Problems, Switch, join_key, keywords, settings};
use depots::{DepotDrawing, DepotsInReach};
use foraging::{FORAGE, FORAGE_FOR, FORAGER, Foragers, Foraging};
use limits::{MOST_STOCK, amount};
use rations::{EXTRA_RATION, Ration, RationsGiven};
use store::{FEED, Stock, Store};

const RULE: &str = "supply";

const GOES_SHORT: RuleMeasure = RuleMeasure { rule: RULE, name: "goes_short" };
const FIRST_TURN_SHORT: RuleMeasure = RuleMeasure { rule: RULE, name: "first_turn_short" };
const TURNS_SHORT: RuleMeasure = RuleMeasure { rule: RULE, name: "turns_short" };
const TURNS_OUT: RuleMeasure = RuleMeasure { rule: RULE, name: "turns_out" };
const NEED_MET: RuleMeasure = RuleMeasure { rule: RULE, name: "need_met" };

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
        depots: Switch<DepotDrawing>,
    }
}

/// A side's supply rule, with what it holds.
pub struct SupplyState<'a> {
    at: Served,
    stocks: Vec<Stock<'a>>,
    names: Arc<[String]>,
    issue: RationsGiven<'a>,
    pub foragers: Option<Foragers<'a>>,
    wagons: Option<DepotsInReach<'a>>,
}

const HAND_OUT: TurnStep<Supply> =
    TurnStep::<Supply>::new("supply", "supply", |state, view| state.hand_out(view)).accounted_as("hunger");
pub const HAND_OUT_FIRST: TurnStep<Supply> = HAND_OUT.only_if(|state| state.at == Served::TurnStart);
pub const HAND_OUT_LAST: TurnStep<Supply> = HAND_OUT.only_if(|state| state.at == Served::TurnEnd);

impl SupplyState<'_> {
    fn hand_out(&self, view: View) {
        self.stocks.iter().for_each(|stock| stock.resupply(view));
        self.foragers.iter().for_each(|foragers| foragers.forage(view, &self.stocks, &self.names));
        for (stock, place) in self.stocks.iter().zip(0..) {
            let locals = [("store", Value::Word(place.into(), self.names.clone()))];
            stock.consume(view.knowing(&locals), self.wagons.as_ref().filter(|wagons| wagons.serves(stock)));
        }
        self.issue.give(view, &self.stocks);
        self.stocks.iter().for_each(|stock| stock.suffer(view));
    }
}

impl Rule for Supply {
    type State<'a> = SupplyState<'a>;

    fn decisions() -> &'static [Decision] {
        &[FEED, EXTRA_RATION, FORAGE, FORAGER, FORAGE_FOR]
    }

    fn check(&self, problems: &mut Problems) {
        if self.stores.is_empty() {
            let mend = "add one, such as `stores.food = { start = 20, unit_uses = 1 }`";
            problems.push(Diagnostic::error("[supply] has no stores").at(self.span).mend(mend));
        }
        self.depots.settings.iter().for_each(|depots| depots.check(&self.stores, problems));
        rations::check(&self.rations, &self.stores, problems);
    }

    fn declare<'a>(&'a self, side: &mut Side, Outset { values, .. }: Outset<Self>) -> SupplyState<'a> {
        // Foraging that is switched off still declares the names that formulas read.
        let foragers = self.foraging.settings.as_ref().map(|rule| rule.declare(side));
        let wagons = self.depots.settings.as_ref().and_then(|rule| rule.declare(side, values));
        SupplyState {
            at: self.at,
            stocks: self.stores.iter().map(|(name, store)| store.declare(name, side, values)).collect(),
            names: self.stores.names().map(String::from).collect(),
            issue: RationsGiven::declare(&self.rations, side),
            foragers: foragers.filter(|_| is_played(&self.foraging)),
            wagons: wagons.filter(|_| is_played(&self.depots)),
        }
    }

    fn named_tables() -> &'static [&'static str] {
        &["stores"]
    }

    fn idle_entries(&self) -> Vec<String> {
        let is_used = |store: &Store| store.unit_uses.span.is_placed() || store.side_uses.span.is_placed();
        self.stores.iter().filter(|(_, store)| !is_used(store)).map(|(name, _)| join_key("stores", name)).collect()
    }

    fn if_never_positive(&self, setting: &str) -> Option<&'static str> {
        let mend = "write what arrives as a number above 0; `side_uses` takes supplies away";
        setting.ends_with(".resupply").then_some(mend)
    }

    /// What each store holds.
    fn levels(state: &SupplyState, view: View) -> Vec<(Label, Int)> {
        let label = |stock: &Stock| {
            let id = MeasureId::Level(RuleMeasure { rule: RULE, name: "store" }, stock.name.to_string());
            view.label(id).worded(format!("{} in store", stock.words()))
        };
        state.stocks.iter().map(|stock| (label(stock), stock.held.get())).collect()
    }

    fn judge(&self, figure: SideFigure) -> Option<Judgement> {
        advice::judge(figure)
    }

    fn levers(&self, concern: Concern, store: Option<&str>) -> Vec<Lever> {
        let Some(store) = store.filter(|_| concern == Concern::Supply) else { return Vec::new() };
        ["start", "resupply"].map(|setting| Lever::number(join_key(&join_key("stores", store), setting))).into()
    }

    fn in_words(&self, setting: &str) -> Option<String> {
        let (store, setting) = setting.strip_prefix("stores.")?.rsplit_once('.')?;
        match (store.replace('_', " "), setting) {
            (store, "start") => Some(format!("the {store} in store at the start")),
            (store, "resupply") => Some(format!("the {store} that arrives")),
            _ => None,
        }
    }

    fn remarks(&self, results: &dyn Outcome) -> Vec<String> {
        advice::shortages(results)
    }

    fn glossary(&self) -> &'static [(&'static str, &'static str)] {
        advice::GLOSSARY
    }
}
