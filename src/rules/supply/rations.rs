//! Extra rations: once everyone has been served, each unit may be given one extra out of what is left.

use std::sync::Arc;

use super::{RULE, Stock, Store, amount};
use crate::army::{Actions, Decision, Lasts, Scale, Side, StateField, Unit, View, played};
use crate::formula::{Formula, Value};
use crate::program::{Cell, note, when};
use crate::source::{Diagnostic, Named, Problems, Spanned, Switch, settings};

const NO_RATION: &str = "none";

settings! {
    /// An extra that a unit may be given. Formulas can test for it as `unit.ration == NAME`.
    pub struct Ration {
        /// The store that it comes out of.
        store: Spanned<String>,
        /// What it takes from that store.
        cost: Formula = "1",
        /// Which units may have it.
        who: Formula = "true",
        /// What it does at once, as a list of actions.
        r#do: Actions = "[]",
    }
}

pub const EXTRA_RATION: Decision = Decision {
    name: "extra_ration",
    about: "the extra ration that a unit is given, or `none`; units are asked in the order listed",
    default: NO_RATION,
};

pub(super) fn check(rations: &Named<Switch<Ration>>, stores: &Named<Store>, problems: &mut Problems) {
    for (name, ration) in rations.iter() {
        if name.value == NO_RATION {
            problems.push(Diagnostic::error("`none` stands for no ration").at(name.span).mend("choose another name"));
        }
        for Ration { store, .. } in ration.settings.iter().filter(|ration| stores.get(&ration.store).is_none()) {
            problems.push(Diagnostic::unknown("store", store, stores.names()).at(store.span));
        }
    }
}

/// The extra that each slot has been given, by its place among `words`.
pub struct RationsGiven<'a> {
    rations: &'a Named<Switch<Ration>>,
    words: Arc<[String]>,
    given: Vec<Cell>,
}

impl<'a> RationsGiven<'a> {
    pub fn declare(rations: &'a Named<Switch<Ration>>, side: &mut Side) -> RationsGiven<'a> {
        let words: Arc<[String]> = [NO_RATION].into_iter().chain(rations.names()).map(String::from).collect();
        rations.iter().flat_map(|(_, ration)| &ration.settings).for_each(|ration| ration.r#do.declare(side));
        let declare = |unit: &mut Unit| {
            let (given, words) = (unit.state.cell(Lasts::Campaign, 0, 0..=rations.len() as i64), words.clone());
            unit.state.name("ration", StateField::shown(move || Value::Word(given.get(), words.clone())));
            given
        };
        let given = side.units.iter_mut().filter(|_| !rations.is_empty()).map(declare).collect();
        RationsGiven { rations, words, given }
    }

    pub(super) fn give(&self, view: View, stocks: &[Stock]) {
        for ((unit, view), given) in view.units().zip(&self.given) {
            given.set(0);
            when(unit.is_alive(), || {
                let asked = view.picks(EXTRA_RATION.name, &self.words);
                for ((name, switch), place) in self.rations.iter().zip(1..) {
                    let Some(ration) = played(switch) else { continue };
                    let Some(stock) = stocks.iter().find(|stock| stock.name == *ration.store) else { continue };
                    when(asked.equals(place), || ration.give(name, view, stock, || given.set(place)));
                }
            });
            let label = view.rule_label("extra_rations", "extra rations given", Scale::Count, RULE);
            view.world.ledger.count(label, given.get().above(0));
        }
    }
}

impl Ration {
    /// Gives it to the view's unit, if that may have it and the store can pay.
    fn give(&self, name: &str, view: View, stock: &Stock, record: impl FnOnce()) {
        let purpose = |key| format!("supply.rations.{name}.{key}");
        when(view.test(&purpose("who"), &self.who), || {
            let cost = amount(view, &purpose("cost"), &self.cost);
            stock.should_hold(cost, self.cost.span);
            when(cost.at_most(stock.held.get()), || {
                stock.held.take(cost);
                record();
                note!(view, "{} gets {cost} extra {}, for {}", view.who(), stock.words(), name.replace('_', " "));
                self.r#do.take(&purpose("do"), view);
            });
        });
    }
}
