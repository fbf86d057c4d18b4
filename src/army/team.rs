//! Teams: sides that win or draw together.

use super::SideId;

/// A side that is in no team is one by itself.
#[derive(Clone, Debug)]
pub struct Team {
    /// `None` for a side by itself.
    pub name: Option<String>,
    /// What prose calls it.
    pub title: String,
    pub members: Vec<SideId>,
}

/// What stands for each team in a measure: its one side, or for a named team a number that follows those of the sides.
pub fn team_ids(teams: &[Team]) -> Vec<SideId> {
    let mut next = teams.iter().map(|team| team.members.len()).sum::<usize>()..;
    teams.iter().map(|team| team.name.as_ref().and_then(|_| next.next()).map_or(team.members[0], SideId)).collect()
}
