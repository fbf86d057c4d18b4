//! Depots: on a route, a corps that halts out of contact fills one of its stores from the depots in range.

use super::{MOST_STOCK, RULE, Stock, Store, amount};
use crate::army::{Scale, Side, StateField, SupplyLine, Values, View};
use crate::formula::Formula;
use crate::program::{Int, note, report, when};
use crate::source::{Diagnostic, Named, Problems, Spanned, settings};

settings! {
    /// Filling a store from the depots of a `[route]`.
    pub struct DepotDrawing {
        /// The store that depots hold.
        store: Spanned<String>,
        /// The most squares between a corps and a depot that it draws on.
        range: Formula,
        /// What the corps fills its store to, once the day's supplies are used. Stock carried off may take it higher.
        carries: Formula,
        /// Whether a depot that has less than the corps lacks gives what it has. If not, it gives nothing.
        part_loads: bool = "true",
    }
}

/// A side's rule for drawing, with the depots that it draws on.
pub struct DepotsInReach<'a> {
    rule: &'a DepotDrawing,
    line: SupplyLine,
    range: i64,
}

impl DepotDrawing {
    pub(super) fn check(&self, stores: &Named<Store>, problems: &mut Problems) {
        if stores.get(&self.store).is_none() {
            problems.push(Diagnostic::unknown("store", &self.store, stores.names()).at(self.store.span));
        }
    }

    pub(super) fn declare<'a>(&'a self, side: &mut Side, values: &Values) -> Option<DepotsInReach<'a>> {
        let Some(line) = side.line.clone() else {
            let error = Diagnostic::error("depots stand in the towns of a route, and this scenario has none");
            report(error.at(self.span).mend("add a [route], or fill the store by its `resupply`"));
            side.state.name("stock_in_range", StateField::Mistaken);
            return None;
        };
        let (range, seen) = (values.fixed(&self.range, "range", 0..=MOST_STOCK), line.clone());
        let in_range =
            move || seen.depots.iter().map(|depot| depot.stock.get().only_if(seen.reaches(depot, range))).sum::<Int>();
        side.state.name("stock_in_range", StateField::shown(in_range));
        Some(DepotsInReach { rule: self, line, range })
    }
}

impl DepotsInReach<'_> {
    pub(super) fn serves(&self, stock: &Stock) -> bool {
        stock.name == *self.rule.store
    }

    /// Loads what was carried off, then draws enough to use `needed` and be left full. The nearest depot gives first.
    pub(super) fn fill(&self, view: View, stock: &Stock, needed: Int) {
        let (side, line) = (view.side, &self.line);
        let carried_off = line.carried_off.get();
        stock.add(view, carried_off, self.rule.span);
        line.carried_off.set(0);
        note!(
            if carried_off.above(0), view,
            "{side} loads the {carried_off} {} carried off: now {}", stock.words(), stock.held.get()
        );

        when(line.has_halted.get(), || {
            let carries = amount(view, "supply.depots.carries", &self.rule.carries);
            stock.should_hold(carries, self.rule.carries.span);
            let full = (carries + needed).min(stock.held.most());
            for depot in &line.depots {
                let (lacks, has) = ((full - stock.held.get()).max(0), depot.stock.get());
                let has_enough = has.at_least(lacks) | self.rule.part_loads.into();
                let drawn = lacks.min(has).only_if(line.reaches(depot, self.range) & has_enough);
                depot.stock.take(drawn);
                stock.add(view, drawn, self.rule.carries.span);
                note!(
                    if drawn.above(0), view,
                    "{side} draws {drawn} {} from {}, which has {} left", stock.words(), depot.town, depot.stock.get()
                );
                view.world.ledger.count(
                    view.rule_label("drawn_from_depots", "supplies drawn from depots", Scale::Count, RULE),
                    drawn,
                );
            }
        });
    }
}
