//! Towns, their garrisons and their depots.

use itertools::Itertools;

use super::{Bearing, Corps, RULE, Route};
use crate::army::{Depot, Holder, Lasts, Scale, Side, SupplyLine, Values, View};
use crate::formula::Formula;
use crate::program::{Bool, Flag, Int, note, report, when};
use crate::source::{Diagnostic, Spanned, settings};

/// The most that a depot can hold.
pub(super) const MOST_STOCK: i64 = 1_000_000;

settings! {
    /// A town on the route.
    pub struct Town {
        /// The square that it is in.
        square: Formula,
        /// The stock of the depot that its holder has there at the start. Left out, there is no depot.
        depot: Option<Formula>,
        /// The name of a unit of its holder, in reserve, which joins the corps when that abandons the town.
        garrison: Option<Spanned<String>>,
    }

    /// How depots fill, and where new ones can be set up.
    pub struct Depots {
        /// What each depot gains every day, from the day after it is set up.
        gain: Formula = "0",
        /// The most that a depot holds, if there is a limit.
        max: Option<Formula>,
        /// A corps can set one up in the nearest town that it holds, if that is no more than this many squares back.
        set_up_within: Formula = "0",
    }
}

/// What one side has, or may come to have, in one town.
#[derive(Clone)]
pub(super) struct Post {
    pub depot: Depot,
    /// The garrison's place in the side, and whether it is still there.
    garrison: Option<(usize, Flag)>,
    /// The greatest depth from which the corps can set up a depot here.
    furthest_site: i64,
}

/// A side's posts, the furthest forward first. It holds the towns up to `start`, and its enemy those beyond `open_to`.
pub(super) fn declare(
    route: &Route,
    side: &mut Side,
    heading: Bearing,
    [start, open_to]: [i64; 2],
    values: &Values,
) -> Vec<Post> {
    let most = route.depots.max.as_ref().map_or(MOST_STOCK, |most| values.fixed(most, "max", 0..=MOST_STOCK));
    let within = values.fixed(&route.depots.set_up_within, "set_up_within", 0..=super::MOST_SQUARES);
    let depth_of = |town: &Town| heading.depth_of(values.fixed(&town.square, "square", 1..=heading.squares));
    let towns = route.towns.iter().map(|(name, town)| (name, town, depth_of(town))).collect_vec();
    for (name, town, _) in towns.iter().duplicates_by(|town| town.2) {
        let error = Diagnostic::error(format!("`{name}` is in the same square as another town")).at(town.square.span);
        report(error.mend("give each town a square of its own"));
    }
    let mut next_town = i64::MAX;
    let post = |(name, town, depth): (&Spanned<String>, &Town, i64)| {
        if (start + 1..=open_to).contains(&depth) {
            town.refuse_if_manned(name);
        }
        let is_held = depth <= start;
        let stock = town.depot.as_ref().filter(|_| is_held).map(|stock| values.fixed(stock, "depot", 0..=most));
        let garrison = town.garrison.as_ref().filter(|_| is_held).and_then(|unit| find_garrison(unit, side));
        let furthest_site = (depth + within).min(std::mem::replace(&mut next_town, depth) - 1);
        Post {
            depot: Depot {
                town: name.to_string(),
                depth,
                is_open: side.state.flag(Lasts::Campaign, stock.is_some()),
                stock: side.state.cell(Lasts::Campaign, stock.unwrap_or(0), 0..=most),
            },
            garrison: garrison.map(|place| (place, side.state.flag(Lasts::Campaign, true))),
            furthest_site,
        }
    };
    towns.into_iter().sorted_by_key(|town| -town.2).map(post).collect()
}

impl Town {
    fn refuse_if_manned(&self, name: &str) {
        let depot = self.depot.as_ref().map(|depot| depot.span);
        if let Some(span) = depot.or(self.garrison.as_ref().map(|garrison| garrison.span)) {
            let error = Diagnostic::error(format!("`{name}` lies between the two corps, so neither holds it")).at(span);
            report(error.mend("only a town in or behind a side's `route.start` can begin with a depot or a garrison"));
        }
    }
}

fn find_garrison(name: &Spanned<String>, side: &Side) -> Option<usize> {
    let units = &side.start.units;
    let place = units.iter().position(|unit| unit.name == name.value);
    match place {
        None => {
            let unknown = Diagnostic::unknown("unit", name, units.iter().map(|unit| &unit.name)).at(name.span);
            report(Diagnostic { message: format!("{side} holds this town, and has no unit `{name}`"), ..unknown });
        }
        Some(place) if !units[place].reserve => {
            let error = Diagnostic::error(format!("`{name}` is a garrison, but marches with the corps")).at(name.span);
            report(error.mend(format!("add `reserve = true` to that unit, under [sides.{}]", side.start.name)));
        }
        Some(_) => {}
    }
    place
}

impl Post {
    /// Whether the corps could set up a depot here from where it stands.
    pub fn is_site(&self, line: &SupplyLine) -> Bool {
        let depth = line.depth.get();
        depth.at_least(self.depot.depth) & depth.at_most(self.furthest_site) & !self.depot.is_open.get()
    }
}

impl Corps<'_> {
    /// Takes the towns that it has reached since it stood at `before`, and abandons those that it has left.
    pub(super) fn pass_towns(&self, view: View, before: Int) {
        for post in &self.posts {
            let [held, holds] = [before, self.depth()].map(|depth| depth.at_least(post.depot.depth));
            note!(if holds & !held, view, "{} takes {}", view.side, post.depot.town);
            when(held & !holds, || self.abandon(view, post));
        }
    }

    fn abandon(&self, view: View, Post { depot, garrison, .. }: &Post) {
        let (side, had_depot, stock) = (view.side, depot.is_open.get(), depot.stock.get());
        note!(if !had_depot, view, "{side} abandons {}", depot.town);
        note!(
            if had_depot, view,
            "{side} abandons {}, loses its depot there and carries off its stock of {stock}", depot.town
        );
        view.world.ledger.count(view.rule_label("depots_lost", "depots lost", Scale::Count, RULE), had_depot);
        self.line.carried_off.set((self.line.carried_off.get() + stock).min(MOST_STOCK));
        depot.stock.set(0);
        depot.is_open.set(false);
        if let Some((place, is_there)) = *garrison {
            let unit = &side.units[place];
            view.changes(Holder::Unit, "reserve", self.rule.span);
            when(is_there.get(), || {
                is_there.set(false);
                unit.reserve.set(false);
                note!(if unit.is_alive(), unit, "{unit}, the garrison, joins the corps");
            });
        }
    }

    pub(super) fn fill_depots(&self, view: View) {
        let gain = view.whole("route.depots.gain", &self.rule.depots.gain);
        for Depot { stock, is_open, .. } in &self.line.depots {
            let most = stock.most();
            stock.set((stock.get() + gain.clamp(0, most).only_if(is_open.get())).min(most));
        }
    }

    pub(super) fn set_up_depot(&self, view: View) {
        let label = view.rule_label("depots_set_up", "depots set up", Scale::Count, RULE);
        for post in &self.posts {
            let is_site = post.is_site(&self.line);
            post.depot.is_open.set(post.depot.is_open.get() | is_site);
            view.world.ledger.count(label.clone(), is_site);
            note!(if is_site, view, "{} sets up a depot at {}", view.side, post.depot.town);
        }
    }
}
