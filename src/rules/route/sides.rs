//! What a route asks of the sides: that there are two, on the same one, each with a square to start in.

use itertools::Itertools;

use super::Route;
use crate::rulebook::SideRule;
use crate::source::Diagnostic;

pub fn check(sides: &[SideRule<Route>]) -> Vec<Diagnostic> {
    let Some(route) = sides.iter().find_map(|(_, route)| route.settings.as_ref()) else { return Vec::new() };
    if sides.len() != 2 {
        let error = Diagnostic::error(format!("a route has room for 2 sides, and this has {}", sides.len()));
        return vec![error.at(route.span).mend("make allies one side")];
    }
    let map = |(_, own): &SideRule<Route>| {
        let route = own.settings.as_ref()?;
        let towns = route.towns.iter().map(|(name, town)| (name.to_string(), town.square.to_string())).collect_vec();
        Some((own.enabled, route.squares.to_string(), towns))
    };
    if !sides.iter().map(map).all_equal() {
        let error = Diagnostic::error("the sides march on different routes").at(route.span);
        return vec![error.mend("set `squares`, `enabled` and each town's `square` once, in [route]")];
    }
    let unplaced = sides.iter().filter(|(_, own)| own.settings.iter().any(|route| route.start.is_none()));
    let error = |(name, _): &SideRule<Route>| {
        let error = Diagnostic::error(format!("`{name}` has no square to start in")).at(name.span);
        error.mend(format!("add `route.start = ...` under [sides.{name}]"))
    };
    unplaced.map(error).collect()
}
