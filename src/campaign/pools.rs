//! Which players are alike, so that one figure can speak for them all.

use std::sync::Arc;

use itertools::Itertools;

use super::file::Schedule;
use super::scenario::Scenario;
use crate::army::SideId;
use crate::prose::{is_plural, plural, title_of};
use crate::rulebook::SideSummary;
use crate::source::Node;

/// Sections that may name a player without changing how it plays.
const NOT_PLAYED: [&str; 7] = ["name", "about", "variants", "examples", "aims", "assumptions", "report"];

/// How alike the players of a pool are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// The schedule gives them different opponents.
    Apart,
    /// They meet the same opponents, each in an order of its own. Words pool them, and verdicts do not.
    ButForOrder,
    /// Nothing but luck tells them apart.
    Exact,
}

/// Two or more of one side's `players`, none of which has changes of its own or is named by a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerPool {
    /// The key of that side.
    pub name: String,
    /// Their places among the sides.
    pub members: Vec<SideId>,
    /// Their names.
    pub names: Vec<String>,
    /// Whether the schedule tells them apart.
    pub likeness: Likeness,
    /// Whether the side has players besides these.
    pub has_others: bool,
    /// What one of them is called, unless its title is a plural, and what several are.
    one: Option<String>,
    many: String,
}

impl PlayerPool {
    fn other(&self) -> &'static str {
        if self.has_others { "other " } else { "" }
    }

    /// `each regular`.
    pub fn each(&self) -> String {
        let other = self.other();
        self.one.as_ref().map_or(format!("each of the {other}{}", self.many), |one| format!("each {other}{one}"))
    }

    /// `the 6 regulars`.
    pub fn all(&self) -> String {
        format!("the {} {}{}", self.members.len(), self.other(), self.many)
    }

    /// Whether the side of this name is one of them.
    pub fn has(&self, side: &str) -> bool {
        self.names.iter().any(|name| name == side)
    }
}

/// Whether `text` has `name` as a whole word or words.
pub fn mentions(text: &str, name: &str) -> bool {
    let goes_on = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(goes_on) && !text[at + name.len()..].starts_with(goes_on))
}

impl Scenario {
    /// Each set of players that may be measured as one, in the order of the file.
    pub fn pools(&self) -> Vec<Arc<PlayerPool>> {
        let starts = &self.setup().starts;
        // The two ends of a route are not alike.
        if starts.iter().all(|side| side.tables[0] == side.name) || !self.towns().is_empty() {
            return Vec::new();
        }
        let (sides, named) = (self.sides(), self.named_by_rules());
        let group = |place: usize| sides[place].group.as_deref().filter(|_| !named[place]);
        let kinds = (0..sides.len()).map(|place| group(place).unwrap_or(&sides[place].name)).collect_vec();
        let pool = |name: &str| {
            let members = (0..sides.len()).filter(|&place| group(place) == Some(name)).map(SideId).collect_vec();
            // A team's figures would go by the same name, which is harmless only if it is their own team.
            let is_of_team = |side: &SideSummary| side.team.as_deref() == Some(name);
            if members.len() < 2 || (sides.iter().any(is_of_team) && !is_of_team(&sides[members[0].0])) {
                return None;
            }
            let (one, many) = self.nouns(name);
            Some(Arc::new(PlayerPool {
                name: name.to_owned(),
                names: members.iter().map(|member| sides[member.0].name.clone()).collect(),
                likeness: self.likeness(&members, &kinds),
                has_others: starts.iter().filter(|side| side.tables[0] == name).count() > members.len(),
                members,
                one,
                many,
            }))
        };
        (0..sides.len()).filter_map(group).unique().filter_map(pool).collect()
    }

    fn nouns(&self, group: &str) -> (Option<String>, String) {
        let own = self.document().root.get("sides").and_then(|sides| sides.get(group)?.get("title")?.as_text());
        let noun = own.map_or_else(|| group.replace('_', " "), str::to_owned);
        let noun = noun.strip_prefix("The ").or(noun.strip_prefix("the ")).unwrap_or(&noun).to_owned();
        if is_plural(&noun) {
            return (None, noun);
        }
        match plural(&noun) {
            Some(many) => (Some(noun), many),
            None => (Some(format!("{} player", title_of(&noun))), format!("{} players", title_of(&noun))),
        }
    }

    /// For each side, whether a formula, a table or an ending singles it out.
    fn named_by_rules(&self) -> Vec<bool> {
        let (setup, root) = (self.setup(), &self.document().root);
        let sections = root.entries().filter(|(key, _)| key.value != "schedule" && !NOT_PLAYED.contains(&key.value));
        let leaves = sections.flat_map(|(_, section)| section.leaves()).filter(|(key, _)| !key.ends_with("about"));
        let text =
            leaves.map(|(key, node): (_, &Node)| format!("{key} {}", node.as_text().unwrap_or_default())).join(" ");
        let mut named = setup.starts.iter().map(|side| mentions(&text, &side.name)).collect_vec();

        // An ending that names no winner reads the first side.
        let terms = root.entries_at("terms").map(|(name, _)| name.value);
        let of_a_side = terms.chain(["side", "enemy", "team", "unit", "units", "battle"]).collect_vec();
        named[0] |= setup.endings().iter().any(|(_, ending)| {
            ending.winner.as_ref().is_none_or(|winner| winner.value == "nobody")
                && of_a_side.iter().any(|word| mentions(&ending.when.text, word))
        });
        named
    }

    /// `kinds` is the same for sides that only the schedule can tell apart.
    fn likeness(&self, members: &[SideId], kinds: &[&str]) -> Likeness {
        let setup = self.setup();
        let Some(fixtures) = setup.fixtures.as_ref().filter(|_| !setup.length.league_turns().is_empty()) else {
            return Likeness::Exact;
        };
        let met = |side: SideId, last: i64| {
            let turns = fixtures.of(side).cycle().take(last as usize).skip(self.first_turn() as usize - 1);
            turns.flatten().map(|fixture| kinds[fixture.opponent.0]).counts()
        };
        let mut lengths = setup.length.each().map(|turns| *turns.end()).take(fixtures.cycle() as usize);
        match *setup.outline.schedule {
            Schedule::Listed(_) => Likeness::Apart,
            _ if kinds.len() == 2 => Likeness::Exact,
            _ if lengths.all(|last| members.iter().map(|&side| met(side, last)).all_equal()) => Likeness::ButForOrder,
            _ => Likeness::Apart,
        }
    }

    /// These sides, with each pool that is at least so alike in the place of its members. Its title is `each regular`.
    pub fn pooled(&self, sides: Vec<SideSummary>, least: Likeness) -> Vec<SideSummary> {
        let pools = self.pools();
        let speaker = |side: SideSummary| match pools.iter().find(|pool| pool.likeness >= least && pool.has(&side.name))
        {
            Some(pool) => SideSummary { name: pool.name.clone(), title: pool.each(), ..side },
            None => side,
        };
        sides.into_iter().map(speaker).unique_by(|side| side.name.clone()).collect()
    }

    /// The side of this name; or else the first that is alike among the `players` or in the team of this name.
    pub fn side_for(&self, name: &str) -> Option<SideSummary> {
        let sides = self.sides();
        let pools = if sides.iter().any(|side| side.name == name) { Vec::new() } else { self.pools() };
        let name = pools.iter().find(|pool| pool.name == name).map_or(name, |pool| &pool.names[0]);
        let belongs = |side: &&SideSummary| [&side.group, &side.team].iter().any(|own| own.as_deref() == Some(name));
        sides.iter().find(|side| side.name == name).or_else(|| sides.iter().find(belongs)).cloned()
    }
}
