//! What formulas can read of a corps, as `side.NAME` or `enemy.NAME`.

use super::{Corps, Order};
use crate::army::{Depot, State, StateField, SupplyLine};
use crate::formula::Value;
use crate::program::{Bool, Int};

/// The squares back to the nearest town for which `counts` holds, or `none` if there is no such town.
fn distance_back(line: &SupplyLine, none: i64, counts: impl Fn(&Depot) -> Bool) -> Int {
    line.depots.iter().rev().fold(none.into(), |further, depot| counts(depot).select(line.distance(depot), further))
}

fn holds(line: &SupplyLine, depot: &Depot) -> Bool {
    line.distance(depot).at_least(0)
}

impl Corps<'_> {
    pub(super) fn name_fields(&self, state: &mut State) {
        let Corps { heading, starting_depth, gap, order, is_pursuing, giving_way, held_for, hold_for, .. } = *self;
        let SupplyLine { depth, has_halted, .. } = self.line;
        state.name("square", StateField::shown(move || heading.square_at(depth.get())));
        state.name("gained", StateField::shown(move || depth.get() - starting_depth));
        state.name("gap", StateField::shown(move || gap.get()));
        state.name("in_contact", StateField::shown(move || gap.get().equals(0)));
        state.name("order", StateField::shown(move || Value::word(order.get(), Order::ALL)));
        state.name("halted", StateField::shown(move || has_halted.get()));
        state.name("pursuing", StateField::shown(move || is_pursuing.get()));
        state.name("beaten", StateField::shown(move || giving_way.get().above(0)));
        state.name("off_route", StateField::shown(move || depth.get().equals(0)));

        let goal = self.objective.as_ref().map_or(heading.squares, |post| post.depot.depth);
        state.name("to_objective", StateField::shown(move || (Int::from(goal) - depth.get()).max(0)));
        state.name("held_for", StateField::shown(move || held_for.get()));
        state.name(
            "objective_won",
            StateField::shown(move || held_for.get().at_least(hold_for) & giving_way.get().equals(0)),
        );
        self.name_towns(state);
    }

    fn name_towns(&self, state: &mut State) {
        let mut name = |name: &str, read: fn(&SupplyLine, i64) -> Int| {
            let (line, squares) = (self.line.clone(), self.heading.squares);
            state.name(name, StateField::shown(move || read(&line, squares)));
        };
        name("towns", |line, _| Bool::count(line.depots.iter().map(|depot| holds(line, depot))));
        name("to_town", |line, none| distance_back(line, none, |depot| holds(line, depot)));
        name("depots", |line, _| Bool::count(line.depots.iter().map(|depot| depot.is_open.get())));
        name("to_depot", |line, none| distance_back(line, none, |depot| depot.is_open.get()));
        name("depot_stock", |line, _| line.depots.iter().map(|depot| depot.stock.get()).sum());
        let (line, posts) = (self.line.clone(), self.posts.clone());
        state.name(
            "can_set_up_depot",
            StateField::shown(move || Bool::any(posts.iter().map(|post| post.is_site(&line)))),
        );
    }
}
