//! Who fights whom.

use itertools::Itertools;
use serde_json::json;

use crate::army::SideId;
use crate::source::{Diagnostic, Node, NodeValue, Problems, Read, Spanned, closest, mismatch};

pub const MOST_TURNS: i64 = 2_000;

#[derive(Clone, Debug)]
pub enum Schedule {
    RoundRobin,
    Random,
    Swiss,
    Challenge,
    /// For each turn, its sides two by two.
    Listed(Vec<Spanned<Vec<Spanned<String>>>>),
}

const BY_NAME: [(&str, Schedule); 4] = [
    ("round_robin", Schedule::RoundRobin),
    ("random", Schedule::Random),
    ("swiss", Schedule::Swiss),
    ("challenge", Schedule::Challenge),
];

fn names() -> [&'static str; 4] {
    BY_NAME.map(|(name, _)| name)
}

impl Read for Schedule {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Schedule> {
        let turns = match &node.value {
            NodeValue::Text(word) if names().contains(&word.as_str()) => {
                return BY_NAME.into_iter().find(|(name, _)| name == word).map(|(_, schedule)| schedule);
            }
            NodeValue::Array(turns) if turns.len() > MOST_TURNS as usize => {
                let error = Diagnostic::error("the schedule is longer than any campaign").at(node.span);
                problems.push(error.mend(format!("the limit is {MOST_TURNS} turns")));
                return None;
            }
            NodeValue::Array(turns)
                if !turns.is_empty() && turns.iter().all(|turn| matches!(turn.value, NodeValue::Array(_))) =>
            {
                turns
            }
            _ => {
                problems.push(no_schedule(node).at(node.span));
                return None;
            }
        };
        let read = |turn: &Node| {
            let misfit = odd_battle(turn);
            let names = turn.leaves().into_iter().filter(|(_, name)| !matches!(name.value, NodeValue::Array(_)));
            let names: Vec<_> = names.map(|(_, name)| Read::read(name, path, problems)).collect::<Option<_>>()?;
            if let Some(misfit) = misfit {
                // An even number of names could still be played, two by two.
                problems.push(Diagnostic { is_slip: names.len().is_multiple_of(2), ..misfit });
            }
            Some(Spanned { value: names, span: turn.span })
        };
        Some(Schedule::Listed(turns.iter().map(read).collect::<Option<_>>()?))
    }

    fn schema() -> serde_json::Value {
        json!({ "anyOf": [{ "enum": names() }, { "type": "array", "items": { "type": "array" } }] })
    }
}

const LISTED: &str = r#"a list for each turn, as in `schedule = [["a", "b"], ["a", "c"]]`"#;

/// The error for something that is neither a known schedule nor a list of turns.
fn no_schedule(node: &Node) -> Diagnostic {
    let either = format!(r#"write `schedule = "round_robin"`, "random", "swiss" or "challenge", or {LISTED}"#);
    match &node.value {
        NodeValue::Text(text) if let Some(near) = closest(text, names()) => {
            Diagnostic::error(format!("there is no schedule called `{text}`"))
                .mend(format!(r#"write `schedule = "{near}"`"#))
        }
        NodeValue::Text(text)
            if ["knock", "cup", "elimination", "play"].iter().any(|word| text.to_lowercase().contains(word)) =>
        {
            Diagnostic::error(format!("there is no schedule called `{text}`")).mend(
                "for a knock-out write `playoffs = 8`, or however many sides it has; with `turns = 0` it is a cup",
            )
        }
        NodeValue::Text(text) if text.trim_start().starts_with('[') => {
            Diagnostic::error("this list of battles is read as text")
                .mend(format!("quote each side's name and nothing else: {LISTED}"))
        }
        NodeValue::Text(text) if text.contains(',') || text.split([' ', '-']).any(is_versus) => {
            Diagnostic::error("`schedule` cannot read battles from a line of text").mend(format!("write {LISTED}"))
        }
        NodeValue::Text(text) => Diagnostic::error(format!("there is no schedule called `{text}`")).mend(either),
        NodeValue::Array(turns) if turns.is_empty() => Diagnostic::error("`schedule` has no turns").mend(either),
        NodeValue::Array(_) => Diagnostic::error("each turn of `schedule` needs square brackets of its own")
            .mend(format!("write {LISTED}")),
        _ => mismatch(node, "schedule", "a name or a list of turns").mend(either),
    }
}

fn is_versus(word: &str) -> bool {
    ["v", "vs", "versus", "against"].contains(&word.trim_end_matches('.').to_lowercase().as_str())
}

/// The error for the first list in a turn that names sides, but not two of them.
fn odd_battle(list: &Node) -> Option<Diagnostic> {
    let NodeValue::Array(items) = &list.value else { return None };
    match items.iter().filter(|item| !matches!(item.value, NodeValue::Array(_))).count() {
        0 | 2 => items.iter().find_map(odd_battle),
        names => Some(
            Diagnostic::error(format!("a battle is between two sides, and this names {names}"))
                .at(list.span)
                .mend(r#"write ["a", "b"], or [["a", "b"], ["c", "d"]] for two battles; battles of three or more are not played"#),
        ),
    }
}

/// A side's opponent in one turn.
#[derive(Clone, Copy, Debug)]
pub struct Fixture {
    pub opponent: SideId,
    pub is_named_first: bool,
}

/// For each turn of a cycle, each side's fixture.
#[derive(Clone, Debug)]
pub struct Fixtures(Vec<Vec<Option<Fixture>>>);

impl Schedule {
    /// `None` if play decides the pairs. `teams` has each side's.
    pub fn fixtures(&self, sides: &[&str], teams: &[usize], problems: &mut Problems) -> Option<Fixtures> {
        let turns = match self {
            Schedule::RoundRobin => return Some(round_robin(teams)),
            Schedule::Listed(turns) => turns,
            Schedule::Random | Schedule::Swiss | Schedule::Challenge => return None,
        };
        let pair_off = |turn: &Spanned<Vec<Spanned<String>>>| {
            if turn.len() % 2 == 1 {
                // That has been reported, and its names may be no names at all.
                return meetings(sides.len(), std::iter::empty());
            }
            if let Some(twice) = turn.iter().duplicates_by(|name| &name.value).next() {
                let error = Diagnostic::error(format!("`{twice}` is named twice in one turn of the schedule"));
                problems
                    .push(error.at(twice.span).mend("a side fights once a turn; give its other battle the next turn"));
            }
            let find = |name: &Spanned<String>| {
                let place = sides.iter().position(|side| *side == name.value);
                problems.keep(place.ok_or_else(|| Diagnostic::unknown("side", name, sides).at(name.span)))
            };
            meetings(sides.len(), turn.iter().filter_map(find).tuples())
        };
        Some(Fixtures(turns.iter().map(pair_off).collect()))
    }
}

fn meetings(sides: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Option<Fixture>> {
    let mut opponents = vec![None; sides];
    for (a, b) in pairs.filter(|&(a, b)| a != b && a.max(b) < sides) {
        opponents[a] = Some(Fixture { opponent: SideId(b), is_named_first: true });
        opponents[b] = Some(Fixture { opponent: SideId(a), is_named_first: false });
    }
    opponents
}

/// The first side keeps its seat and meets each other in turn, while the rest go round. An odd seat is a bye, and so
/// is a turn in which a side would meet an ally.
fn round_robin(teams: &[usize]) -> Fixtures {
    let sides = teams.len();
    let moving = sides.next_multiple_of(2).max(2) - 1;
    let turn = |turn: usize| {
        let seat = |offset: usize| 1 + (turn + offset) % moving;
        let pairs = (1..=moving / 2).map(|offset| (seat(offset), seat(moving - offset))).chain([(0, seat(0))]);
        meetings(sides, pairs.filter(|&(a, b)| teams.get(a) != teams.get(b)))
    };
    Fixtures((0..moving).map(turn).collect())
}

impl Fixtures {
    /// A side's fixture in each turn of the cycle.
    pub fn of(&self, side: SideId) -> impl Iterator<Item = Option<Fixture>> + Clone + '_ {
        self.0.iter().map(move |turn| turn[side.0])
    }

    pub fn cycle(&self) -> i64 {
        self.0.len() as i64
    }

    /// The sides that one ever meets. One that meets none is given a neighbour, for `enemy.` to mean.
    pub fn opponents(&self, side: SideId) -> Vec<SideId> {
        let met = self.of(side).flatten().map(|fixture| fixture.opponent).sorted().dedup().collect_vec();
        if met.is_empty() { vec![SideId(usize::from(side.0 == 0))] } else { met }
    }

    pub fn battles(&self, side: SideId, turns: std::ops::RangeInclusive<i64>) -> usize {
        turns.filter(|turn| self.0[((turn - 1) % self.cycle()) as usize][side.0].is_some()).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_robin_pairs_every_two_sides_once() {
        for sides in 2..=32 {
            let fixtures = round_robin(&(0..sides).collect_vec());
            for side in (0..sides).map(SideId) {
                let met = fixtures.of(side).flatten().map(|fixture| fixture.opponent).sorted().collect_vec();
                assert_eq!(met, (0..sides).map(SideId).filter(|&other| other != side).collect_vec());
            }
        }
    }
}
