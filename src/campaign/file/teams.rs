//! `team = "rebels"`: which sides are allies.

use super::players::Entrant;
use crate::army::{SideId, Team};
use crate::formula::Formula;
use crate::prose::title_of;
use crate::source::{Diagnostic, Problems, closest, fold_name};

/// The teams, in the order of their first members.
pub fn teams(sides: &[Entrant], playoffs: Option<&Formula>, problems: &mut Problems) -> Vec<Team> {
    let mut teams: Vec<Team> = Vec::new();
    for (id, side) in sides.iter().enumerate() {
        let name = side.file.army.team.as_ref();
        match teams.iter_mut().find(|team| name.is_some_and(|name| team.name.as_ref() == Some(name))) {
            Some(team) => team.members.push(SideId(id)),
            None => {
                let title = name.map_or(side.title.clone(), |name| title_of(name));
                teams.push(Team { name: name.map(ToString::to_string), title, members: vec![SideId(id)] });
            }
        }
    }
    let named = || teams.iter().filter_map(|team| Some((team, sides[team.members[0].0].file.army.team.as_ref()?)));
    for (place, (team, name)) in named().enumerate() {
        let is_a_side = sides.iter().any(|side| side.name.value == name.value);
        let others = || named().filter(|(_, other)| other.value != name.value).map(|(_, other)| other.as_str());
        if is_a_side || ["all", "none", ""].contains(&name.trim()) {
            let error = Diagnostic::error(format!("a team cannot be called `{name}`")).at(name.span);
            problems.push(error.mend(if is_a_side {
                "a side has that name; choose another"
            } else {
                "choose another name"
            }));
        } else if let Some(same) = others().take(place).find(|other| fold_name(other) == fold_name(name)) {
            let error = Diagnostic::error(format!("`{name}` would be another team than `{same}`")).at(name.span);
            problems.push(error.mend("spell it the same way for every member"));
        } else if let Some(near) = closest(name, others())
            .filter(|near| team.members.len() == 1 && near.len() > 5 && !near.ends_with(char::is_numeric))
        {
            let warning = Diagnostic::warning(format!("no other side is in the team `{name}`")).at(name.span);
            problems.push(warning.mend(format!("did you mean `{near}`?")));
        }
    }
    if let Some((_, name)) = named().next() {
        if teams.len() < 2 {
            let error = Diagnostic::error(format!("every side is in the team `{name}`, which has nobody to fight"));
            problems.push(error.at(name.span).mend("put some sides in another team"));
        }
        if let Some(playoffs) = playoffs {
            let error = Diagnostic::error("play-offs cannot be played with teams").at(playoffs.span);
            problems.push(error.mend("a team wins on its members' points; take out `playoffs`, or every `team`"));
        }
    }
    teams
}
