//! A scenario's settings, read and checked, with its armies mustered.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::battle::{self, BattleKinds, SpecialBattle};
use super::outline::{self, Outline, SideFile};
use super::schedule::{Fixtures, MOST_TURNS};
use super::side_rules::{SideRules, decisions};
use crate::army::{Library, Recruit, SideId, SideStart, Survey, Values, muster, played};
use crate::program::{inspect, report};
use crate::prose::title_of;
use crate::rules::Rulebook;
use crate::rules::victory::Ending;
use crate::source::{Diagnostic, Named, Node, Problems, Read, Spanned};

const MOST_SIDES: usize = 8;

#[derive(Debug)]
pub struct Setup {
    pub outline: Outline,
    pub library: Library,
    /// A fresh unit of each of the troops.
    pub kinds: Vec<Recruit>,
    pub starts: Vec<SideStart>,
    /// Each side's rules, with its overrides laid over the general ones.
    pub rules: Vec<SideRules>,
    pub specials: Vec<SpecialBattle>,
    pub fixtures: Fixtures,
    pub turns: RangeInclusive<i64>,
    pub survey: Survey,
    /// Whether it is a stored run, which must play as it did whatever its slips.
    pub is_stored: bool,
}

impl Setup {
    /// Reads as much as it can, so that one go finds as many mistakes as it can. The survey is still to be made.
    pub fn read(root: &Node, problems: &mut Problems) -> Option<Setup> {
        let (outline, library, general) = outline::read(root, problems);
        let overrides = root.get("sides").and_then(Node::as_table).into_iter().flat_map(|sides| sides.iter());
        let mut trees =
            overrides.take(MOST_SIDES).map(|(_, side)| general.under(&side.split(&SideRules::keys()).0)).collect_vec();
        if trees.is_empty() {
            trees.push(general);
        }
        let rules = trees.iter().map(|tree| SideRules::read(tree, "", problems)).collect_vec();
        rules.iter().flatten().for_each(|rules| rules.check(problems));
        library.iter().for_each(|library| {
            library.check(&decisions().iter().map(|decision| decision.name).collect_vec(), problems)
        });
        let (outline, library, rules) = (outline?, library?, rules.into_iter().collect::<Option<Vec<_>>>()?);

        let names = outline.sides.names().collect_vec();
        if !(2..=MOST_SIDES).contains(&names.len()) {
            let error =
                Diagnostic::error(format!("a campaign needs 2 to {MOST_SIDES} sides, and this has {}", names.len()));
            problems.push(error.at(outline.sides.span).mend("give each a table, such as [sides.blue]"));
            return None;
        }
        let fixtures = outline.schedule.fixtures(&names, problems);
        let specials = battle::read_specials(&outline.battles, &trees, problems)?;
        let ((turns, kinds, starts), found) = inspect(|| {
            let values = Values::new(&library);
            let last = values.fixed(&outline.turns, "turns", 1..=MOST_TURNS);
            let kind =
                |(place, (name, troops)): (usize, (&Spanned<String>, _))| Recruit::of(place, name, troops, &values);
            let kinds = library.troops.iter().enumerate().map(kind).collect_vec();
            let start = |(id, (name, side))| start_side(name, side, fixtures.opponents(SideId(id)), &kinds, &values);
            let starts = outline.sides.iter().enumerate().map(start).collect_vec();
            (values.fixed(&outline.first_turn, "first_turn", 1..=last)..=last, kinds, starts)
        });
        found.into_iter().for_each(|problem| problems.push(problem));
        let setup = Setup {
            outline,
            library,
            kinds,
            starts,
            rules,
            specials,
            fixtures,
            turns,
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

    pub fn counts_men(&self) -> bool {
        self.library.troops.iter().any(|(_, troops)| troops.men_per_hit.is_some())
    }

    pub fn turn_count(&self) -> i64 {
        self.turns.end() - self.turns.start() + 1
    }
}

fn start_side(
    name: &Spanned<String>,
    SideFile { army }: &SideFile,
    opponents: Vec<SideId>,
    kinds: &[Recruit],
    values: &Values,
) -> SideStart {
    let library = values.library;
    if name.value == "all" || name.trim().is_empty() {
        report(
            Diagnostic::error(format!("a side cannot be called `{name}`")).at(name.span).mend("choose another name"),
        );
    }
    let units = muster(&army.units, kinds, values);
    if units.is_empty() && !army.afresh && army.units.iter().all(|entry| library.troops.get(&entry.troops).is_some()) {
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
        name: name.value.clone(),
        title: army.title.clone().unwrap_or_else(|| title_of(name)),
        units,
        room,
        afresh: army.afresh,
        policy,
        record: record.map(|(key, already)| values.fixed(already, key, 0..=MOST_TURNS)),
        opponents,
    }
}
