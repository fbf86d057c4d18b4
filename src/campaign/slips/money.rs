//! Costs that are missing, and buying that has nothing to spend or to spend it on.

use crate::army::{Holder, SideId};
use crate::campaign::file::Setup;
use crate::source::{Diagnostic, Document, Node, Problems, join_key};

pub fn find(document: &Document, setup: &Setup, problems: &mut Problems) {
    costs_for_some_troops(setup, problems);
    for (id, (side, rules)) in setup.starts.iter().zip(&setup.rules).enumerate() {
        let Some(rule) = rules.listed.buying.settings.as_ref().filter(|_| rules.listed.buying.enabled) else {
            continue;
        };
        if rule.repair.is_none() && setup.survey.bought.keys().all(|&(buyer, _)| buyer != SideId(id)) {
            let warning = Diagnostic::warning("there is nothing to spend this on").at(rule.purse.span);
            problems
                .push(warning.mend("give troops a `cost`, straight under [troops.NAME]; or set a price for `repair`"));
        }
        let name = rule.purse.strip_prefix("side.").unwrap_or(&rule.purse);
        let track = join_key("tracks.side", name);
        let mut keys = side.keys().rev().map(|own| format!("{own}.{track}")).chain([track.clone()]);
        let is_zero = |track: &Node| track.get("start").unwrap_or(track).as_text() == Some("0");
        let starts_empty = keys.find_map(|key| document.get(&key)).is_some_and(is_zero);
        let is_only_spent = setup.survey.changed.get(&Holder::Side.field(name)) == Some(&rule.purse.span);
        if starts_empty && is_only_spent && rule.income.is_none() {
            let warning = Diagnostic::warning(format!("`side.{name}` starts at 0, and nothing pays into it"));
            let mend = format!("give [buying] an `income`, or add a house rule with `change(side.{name}, 100)`");
            problems.push(warning.at(rule.purse.span).mend(mend));
        }
    }
}

fn costs_for_some_troops(setup: &Setup, problems: &mut Problems) {
    let (survey, units) = (&setup.survey, || setup.starts.iter().flat_map(|side| &side.units));
    if !survey.read.contains(&Holder::Unit.field("cost"))
        || setup.kinds.iter().chain(units()).all(|unit| unit.cost.is_none())
    {
        return;
    }
    for (kind, (name, _)) in setup.kinds.iter().zip(setup.library.troops.iter()).filter(|(kind, _)| kind.cost.is_none())
    {
        let is_mustered = units().any(|unit| unit.troops == kind.troops && unit.cost.is_none());
        if is_mustered || survey.raised.keys().any(|&(_, troops)| troops == kind.troops) {
            let warning = Diagnostic::warning(format!("`{name}` has no cost, so its units are worth nothing"));
            let mend = format!("give it one, as `{}.cost = ...`; 0 will do if that is meant", join_key("troops", name));
            problems.push(warning.at(name.span).mend(mend));
        }
    }
}
