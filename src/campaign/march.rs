//! A campaign on a route: what it asks of the sides, the day's marches, and the endings that come with it.

use itertools::Itertools;

use super::Scenario;
use super::build::Campaign;
use super::rulebook::Rules;
use super::setup::Setup;
use crate::army::Label;
use crate::formula::Formula;
use crate::program::{Bool, when};
use crate::rules::route::{self, Route};
use crate::rules::victory::{Ending, Tested};
use crate::source::{Diagnostic, Problems, Span, Spanned};

/// Each ending's name, when it comes about, whom it favours and what it is called.
const ENDINGS: [[&str; 4]; 2] = [
    ["objective_held", "side.objective_won", "side", "an objective is taken and held"],
    ["driven_off", "side.off_route", "enemy", "a corps is driven off the route"],
];

/// Whether there is no route, or two sides stand on the same one.
pub fn check(setup: &Setup, problems: &mut Problems) -> bool {
    let errors = match setup.rules.iter().find_map(|rules| rules.route.settings.as_ref()) {
        Some(route) => route_errors(setup, route),
        None => setup.rules.iter().filter_map(depots_with_no_route).collect(),
    };
    let is_sound = errors.is_empty();
    errors.into_iter().for_each(|error| problems.push(error));
    is_sound
}

fn depots_with_no_route(rules: &Rules) -> Option<Diagnostic> {
    let depots = rules.supply.settings.as_ref()?.depots.settings.as_ref()?;
    let error = Diagnostic::error("depots stand in the towns of a route, and this scenario has none").at(depots.span);
    Some(error.mend("add a [route], or fill the store by its `resupply`"))
}

fn route_errors(setup: &Setup, route: &Route) -> Vec<Diagnostic> {
    if setup.rules.len() != 2 {
        let error = Diagnostic::error(format!("a route has room for 2 sides, and this has {}", setup.rules.len()));
        return vec![error.at(route.span).mend("make allies one side")];
    }
    let map = |rules: &Rules| {
        let route = rules.route.settings.as_ref()?;
        let towns = route.towns.iter().map(|(name, town)| (name.to_string(), town.square.to_string())).collect_vec();
        Some((rules.route.enabled, route.squares.to_string(), towns))
    };
    if !setup.rules.iter().map(map).all_equal() {
        let error = Diagnostic::error("the sides march on different routes").at(route.span);
        return vec![error.mend("set `squares`, `enabled` and each town's `square` once, in [route]")];
    }
    let has_start = |rules: &Rules| rules.route.settings.iter().all(|route| route.start.is_some());
    let unplaced = setup.outline.sides.iter().zip(&setup.rules).filter(|(_, rules)| !has_start(rules));
    let taken = setup.outline.endings.iter().filter(|(name, _)| ENDINGS.iter().any(|ending| ending[0] == name.value));
    let unplaced = unplaced.map(|((name, _), _)| {
        let error = Diagnostic::error(format!("`{name}` has no square to start in")).at(name.span);
        error.mend(format!("add `route.start = ...` under [sides.{name}]"))
    });
    let taken = taken.map(|(name, _)| {
        Diagnostic::error(format!("`{name}` is already an ending of the route"))
            .at(name.span)
            .mend("choose another name")
    });
    unplaced.chain(taken).collect()
}

impl Setup {
    pub fn has_route(&self) -> bool {
        self.rules.iter().any(|rules| rules.route.enabled)
    }

    /// The ways in which the route, if there is one, ends the campaign.
    pub(super) fn route_endings(&self) -> impl Iterator<Item = (Spanned<String>, Ending)> {
        let span = Span::default();
        ENDINGS.into_iter().filter(|_| self.has_route()).map(move |[name, when, winner, about]| {
            let [name, winner] = [name, winner].map(|word| Spanned { value: word.to_owned(), span });
            let when = Formula::parse(when, span).expect("a route's ending is a formula");
            (name, Ending { when, winner: Some(winner), at: Tested::TurnEnd, about: Some(about.into()), span })
        })
    }
}

impl Scenario {
    /// Each town on its route, with its square.
    pub fn towns(&self) -> &[(String, i64)] {
        &self.setup().survey.towns
    }
}

impl Campaign<'_> {
    /// Settles who fights today. On a route the corps march first, and fight only if that brings them into contact.
    pub fn march_and_engage(self) {
        let marching =
            self.world.views().zip(self.in_play).filter_map(|(view, rules)| Some((view, rules.route.as_ref()?)));
        let Some(sides) = marching.collect_array::<2>() else { return self.engage() };
        // A route that is switched off is inspected too, but is no step of the turn.
        if self.setup.has_route() {
            self.world.survey(|survey| survey.towns = sides[0].1.towns());
        }
        if !self.setup.has_route() || self.begin("route", "orders and marches") {
            route::march(sides);
        }
        let are_in_contact = Bool::all(sides.map(|(_, corps)| corps.is_in_contact()));
        self.world.sides.iter().for_each(|side| side.fights.set(side.fights.get() & are_in_contact));
        when(are_in_contact, || self.engage());
    }

    /// Records the square midway between the corps, or the lower of two.
    pub fn draw_front(self) {
        let squares = self.in_play.iter().filter_map(|rules| Some(rules.route.as_ref()?.square()));
        if let Some([first, second]) = squares.collect_array() {
            let label = Label::new(route::FRONT.id()).worded("square midway between the corps");
            self.world.ledger.curve(label, (first + second).div_floor(2), true);
        }
    }
}
