//! Armies that are not counted, named or matched alike.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::army::{Holder, SideId, SideStart};
use crate::campaign::file::Setup;
use crate::source::{Diagnostic, Document, Problems, join_key};

pub fn find(document: &Document, setup: &Setup, problems: &mut Problems) {
    men_for_some_troops(setup, problems);
    sides_with_one_title(document, setup, problems);
    army_all_in_reserve(setup, problems);
    unequal_battles(setup, problems);
}

/// Troops that no side has or raises are in no total, so they may go without.
fn men_for_some_troops(setup: &Setup, problems: &mut Problems) {
    let all = &setup.library.troops;
    let Some((counted, _)) = all.iter().find(|(_, troops)| troops.men_per_hit.is_some()) else { return };
    let mustered = setup.starts.iter().flat_map(|side| &side.units).map(|unit| unit.troops);
    let in_play = mustered
        .chain(setup.survey.raised.keys().chain(setup.survey.bought.keys()).map(|&(_, troops)| troops))
        .unique()
        .collect_vec();
    for (place, (name, troops)) in all.iter().enumerate() {
        if troops.men_per_hit.is_none() && in_play.contains(&place) {
            let message = format!("`{counted}` is counted in men, so each hit of `{name}` would count as one man");
            let mend = format!("give theirs too, as `{}.men_per_hit = ...`", join_key("troops", name));
            problems.push(Diagnostic::slip(message).at(name.span).mend(mend));
        }
    }
}

fn sides_with_one_title(document: &Document, setup: &Setup, problems: &mut Problems) {
    let given = |side: &SideStart| side.keys().rev().find_map(|table| document.get(&(table + ".title")));
    for [one, other] in setup.starts.iter().array_combinations().filter(|[one, other]| one.title == other.title) {
        if let Some(title) = given(other).or(given(one)) {
            let message = format!("`{}` and `{}` would both be shown as {}", one.name, other.name, one.title);
            problems.push(Diagnostic::slip(message).at(title.span).mend("give each side a `title` of its own"));
        }
    }
}

fn army_all_in_reserve(setup: &Setup, problems: &mut Problems) {
    let survey = &setup.survey;
    let may_get_others = survey.changed.contains_key(&Holder::Unit.field("reserve"))
        || !survey.raised.is_empty()
        || !survey.bought.is_empty()
        || !survey.turncoats.is_empty();
    for ((name, file), side) in setup.outline.sides.iter().zip(&setup.starts).filter(|_| !may_get_others) {
        if !side.units.is_empty() && side.units.iter().all(|unit| unit.reserve) {
            let warning = Diagnostic::warning(format!("all of `{name}` stays in reserve, so it never fights"));
            let span = file.army.units.first().map_or(name.span, |entry| entry.span);
            problems.push(warning.at(span).mend("call units up with a house rule: `set(unit.reserve, false)`"));
        }
    }
}

fn unequal_battles(setup: &Setup, problems: &mut Problems) {
    let Some(fixtures) = setup.fixtures.as_ref().filter(|_| !setup.length.league_turns().is_empty()) else { return };
    let in_turns = |turns: RangeInclusive<i64>| {
        (0..setup.starts.len()).map(|side| fixtures.battles(SideId(side), turns.clone())).collect_vec()
    };
    let unequal =
        setup.length.each().take(fixtures.cycle() as usize).map(in_turns).find(|battles| !battles.iter().all_equal());
    let battles = unequal.unwrap_or_else(|| in_turns(setup.length.league_turns()));
    let span = Some(setup.outline.schedule.span).filter(|span| span.is_placed()).unwrap_or(setup.outline.turns.span);
    if battles.iter().all(|&battles| battles == 0) {
        let warning = Diagnostic::warning("no battle is ever fought").at(span);
        problems.push(warning.mend(r#"name the pairs of each turn in `schedule`, as in [["a", "b"], ["a", "c"]]"#));
    } else if !battles.iter().all_equal() {
        const MOST_LISTED: usize = 8;
        let counts = setup.starts.iter().zip(battles).map(|(side, battles)| (&side.name, battles));
        let counts =
            counts.unique_by(|&(name, battles)| (battles, (setup.starts.len() <= MOST_LISTED).then_some(name)));
        let counts = counts.map(|(name, battles)| format!("{name} {battles}")).join(", ");
        let warning = Diagnostic::warning(format!("the sides get unequal numbers of battles: {counts}")).at(span);
        problems.push(warning.mend(format!("the schedule repeats every {} turns", fixtures.cycle())));
    }
}
