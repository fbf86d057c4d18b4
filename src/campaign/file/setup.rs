//! A scenario's settings, read and checked, with its armies mustered.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::battle::{self, BattleKinds, SpecialBattle};
use super::length::Length;
use super::outline::{self, Outline};
use super::players::{self, Entrant};
use super::schedule::{Fixtures, MOST_TURNS, Schedule};
use super::side_rules::{SideRules, decisions};
use super::teams;
use crate::army::{Library, MOST_SIDES, Recruit, SideId, SideStart, Survey, Team, Values, muster, played};
use crate::program::{inspect, report};
use crate::rules::Rulebook;
use crate::rules::victory::Ending;
use crate::source::{Diagnostic, Named, Node, Problems, Read, Spanned};

#[derive(Debug)]
pub struct Setup {
    /// In this, each of a side's `players` is a side.
    pub outline: Outline,
    pub library: Library,
    /// A fresh unit of each of the troops.
    pub kinds: Vec<Recruit>,
    pub starts: Vec<SideStart>,
    /// Each side's rules, with its overrides laid over the general ones.
    pub rules: Vec<SideRules>,
    pub specials: Vec<SpecialBattle>,
    pub teams: Vec<Team>,
    /// `None` if play decides the pairs.
    pub fixtures: Option<Fixtures>,
    pub length: Length,
    /// Every turn that may be played.
    pub turns: RangeInclusive<i64>,
    pub survey: Survey,
    /// Whether it is a stored run, which must play as it did whatever its slips.
    pub is_stored: bool,
}

impl Setup {
    /// Reads as much as it can, so that one go finds as many mistakes as it can. The survey is still to be made.
    pub fn read(root: &Node, problems: &mut Problems) -> Option<Setup> {
        let (outline, library, general) = outline::read(&players::without_changes_to_players(root), problems);
        let (entrants, found) = inspect(|| {
            let values = Values::new(library.as_ref()?);
            players::entrants(&outline.as_ref()?.sides, root.get("sides")?, &values, problems)
        });
        found.into_iter().for_each(|problem| problems.push(problem));
        let written = || root.entries_at("sides").take(MOST_SIDES).map(|(_, side)| side).collect();
        let sides: Vec<&Node> =
            entrants.as_ref().map_or_else(written, |all| all.iter().map(|side| &side.node).collect());
        let mut trees = sides.iter().map(|side| general.under(&side.split(&SideRules::keys()).0)).collect_vec();
        if trees.is_empty() {
            trees.push(general);
        }
        let rules = trees.iter().map(|tree| SideRules::read(tree, "", problems)).collect_vec();
        rules.iter().flatten().for_each(|rules| rules.check(problems));
        let has_challenges = outline.as_ref().is_some_and(|outline| matches!(*outline.schedule, Schedule::Challenge));
        let reserved = rules.iter().flatten().flat_map(|rules| rules.reserved(has_challenges)).collect();
        let [asked, reserved] =
            [decisions(), reserved].map(|all| all.iter().map(|decision| decision.name).collect_vec());
        library.iter().for_each(|library| library.check(&asked, &reserved, problems));
        let (mut outline, library, entrants) = (outline?, library?, entrants?);
        let rules = rules.into_iter().collect::<Option<Vec<_>>>()?;

        outline.sides.value = entrants.iter().map(|side| (side.name.clone(), side.file.clone())).collect();
        let (length, found) = inspect(|| Length::of(&outline, entrants.len(), &Values::new(&library)));
        found.into_iter().for_each(|problem| problems.push(problem));
        let teams = teams::teams(&entrants, outline.playoffs.as_ref().filter(|_| length.seeds > 0), problems);
        let team_of = |id| teams.iter().position(|team| team.members.contains(&SideId(id))).unwrap_or_default();
        let team_of = (0..entrants.len()).map(team_of).collect_vec();
        let fixtures = outline.schedule.fixtures(&outline.sides.names().collect_vec(), &team_of, problems);
        let specials = battle::read_specials(&outline.battles, &trees, problems).filter(|_| teams.len() > 1)?;
        let opponents = |id: usize| match fixtures.as_ref().filter(|_| length.seeds == 0) {
            Some(fixtures) => fixtures.opponents(SideId(id)),
            None => team_of.iter().positions(|&team| team != team_of[id]).map(SideId).collect(),
        };
        let ((kinds, starts), found) = inspect(|| {
            let values = Values::new(&library);
            let kind =
                |(place, (name, troops)): (usize, (&Spanned<String>, _))| Recruit::of(place, name, troops, &values);
            let kinds = library.troops.iter().enumerate().map(kind).collect_vec();
            let start = |(id, side): (usize, _)| SideStart {
                opponents: opponents(id),
                team: team_of[id],
                points: rules[id].victory.points.0.clone(),
                ..start_side(side, rules[id].listed.buying.settings.is_some(), &kinds, &values)
            };
            let starts = entrants.iter().enumerate().map(start).collect_vec();
            (kinds, starts)
        });
        found.into_iter().for_each(|problem| problems.push(problem));
        let setup = Setup {
            outline,
            library,
            kinds,
            starts,
            rules,
            specials,
            teams,
            fixtures,
            turns: length.turns(),
            length,
            survey: Survey::default(),
            is_stored: false,
        };
        (battle::check(&setup.battle_kinds(), problems) & setup.check_sides(problems)).then_some(setup)
    }

    /// Whether the sides' rules fit each other, and their endings the scenario's.
    fn check_sides(&self, problems: &mut Problems) -> bool {
        let sides = self.outline.sides.iter().zip(&self.rules).map(|((name, _), rules)| (name, &rules.listed));
        let mut errors = Rulebook::check_sides(&sides.collect_vec());
        for (key, rule, _) in self.rules.iter().flat_map(|rules| rules.listed.written()).unique_by(|rule| rule.0) {
            let is_taken = |name: &str| rule.endings().iter().any(|ending| ending.name == name);
            errors.extend(self.outline.endings.iter().filter(|(name, _)| is_taken(name)).map(|(name, _)| {
                let error = Diagnostic::error(format!("`{name}` is already an ending of the {key}"));
                error.at(name.span).mend("choose another name")
            }));
        }
        let is_sound = errors.is_empty();
        errors.into_iter().for_each(|error| problems.push(error));
        is_sound
    }

    /// The scenario's own endings that are in play, and then those of its rules.
    pub fn endings(&self) -> Named<Ending> {
        let own =
            self.outline.endings.iter().filter_map(|(name, ending)| Some((name.clone(), played(ending)?.clone())));
        let rules = self.rules.iter().flat_map(|rules| rules.listed.played()).unique_by(|&(key, _)| key);
        own.chain(rules.flat_map(|(_, rule)| rule.endings()).map(Ending::of_rule)).collect()
    }

    pub fn battle_kinds(&self) -> Vec<BattleKinds<'_>> {
        battle::kinds(self.rules.iter().map(|rules| &rules.battle).collect(), &self.specials)
    }

    pub fn is_league(&self) -> bool {
        let has_players = self.starts.iter().any(|side| side.tables[0] != side.name);
        let has_teams = self.teams.iter().any(|team| team.name.is_some());
        let is_diced = self.length.each().count() > 1;
        self.starts.len() > 2 && (has_players || has_teams || is_diced || self.is_paired_by_play())
    }

    pub fn has_challenges(&self) -> bool {
        matches!(*self.outline.schedule, Schedule::Challenge)
    }

    pub fn is_paired_by_play(&self) -> bool {
        self.fixtures.is_none() || self.length.seeds > 0
    }

    /// The most battles that a side can fight before any play-offs.
    pub fn most_battles(&self, side: SideId) -> usize {
        let turns = self.length.league_turns();
        self.fixtures.as_ref().map_or(turns.clone().count(), |fixtures| fixtures.battles(side, turns))
    }

    pub fn turn_count(&self) -> i64 {
        self.turns.end() - self.turns.start() + 1
    }
}

/// A side's army. Whom it meets and how it scores are still to be filled in.
fn start_side(side: &Entrant, buys: bool, kinds: &[Recruit], values: &Values) -> SideStart {
    let (army, name) = (&side.file.army, Spanned { value: side.tables[0].clone(), span: side.name.span });
    let library = values.library;
    if name.value == "all" || name.trim().is_empty() {
        report(
            Diagnostic::error(format!("a side cannot be called `{name}`")).at(name.span).mend("choose another name"),
        );
    }
    let units = muster(&army.units, kinds, values);
    let needs_units = !army.afresh && !buys;
    if units.is_empty() && needs_units && army.units.iter().all(|entry| library.troops.get(&entry.troops).is_some()) {
        let mend = "give it some, such as `units = [{ troops = \"line\", count = 6 }]`";
        report(Diagnostic::error(format!("`{name}` has no units")).at(name.span).mend(mend));
    }
    let mut room = vec![None; kinds.len()];
    for (troops, most) in army.room.iter() {
        match library.troops.position(troops) {
            Some(place) => room[place] = Some(values.fixed(most, "room", 0..=500)),
            None => report(Diagnostic::unknown("troops", troops, library.troops.names()).at(troops.span)),
        }
    }
    let policy = army.policy.as_ref().and_then(|policy| {
        let found = library.policies.get(policy).cloned();
        if found.is_none() {
            report(Diagnostic::unknown("policy", policy, library.policies.names()).at(policy.span));
        }
        found
    });
    let record = [("wins", &army.wins), ("draws", &army.draws), ("defeats", &army.defeats)];
    SideStart {
        name: side.name.value.clone(),
        title: side.title.clone(),
        tables: side.tables.clone(),
        units,
        room,
        afresh: army.afresh,
        policy,
        record: record.map(|(key, already)| values.fixed(already, key, 0..=MOST_TURNS)),
        opponents: Vec::new(),
        team: 0,
        points: Vec::new(),
    }
}
