//! A side: one player's army and record.

use std::cell::RefCell;
use std::fmt;

use super::passing::turncoat_slots;
use super::roster::LARGEST;
use super::{BattleResult, Lasts, Policy, Recruit, Room, SideId, State, StateField, SupplyLine, Survey, Unit, View};
use crate::formula::{Formula, Value};
use crate::program::{Bool, Cell, Flag, Int, Who, key_of, report};
use crate::source::{Diagnostic, Problems, Spanned, join_key};

pub const MOST_SIDES: usize = 32;

/// A side as the campaign finds it.
#[derive(Clone, Debug)]
pub struct SideStart {
    pub name: String,
    /// What prose calls it.
    pub title: String,
    pub units: Vec<Recruit>,
    /// For each of the troops, how many raised units it has room for, if the file says.
    pub room: Vec<Option<i64>>,
    pub afresh: bool,
    pub policy: Option<Policy>,
    /// Battles already won, drawn and lost.
    pub record: [i64; 3],
    /// Every side that it ever meets.
    pub opponents: Vec<SideId>,
    /// Its place among the teams.
    pub team: usize,
    /// What it scores. Later entries break ties.
    pub points: Vec<Formula>,
    /// The keys of the tables under `sides` that describe it. Each is laid over the one before.
    pub tables: Vec<String>,
}

impl SideStart {
    /// The dotted keys of its tables.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = String> {
        self.tables.iter().map(|table| join_key("sides", table))
    }
}

pub struct Side<'a> {
    pub id: SideId,
    pub who: Who,
    pub start: &'a SideStart,
    pub units: Vec<Unit>,
    /// A fresh unit of each of the troops that have a price, for a policy to look over. They take no part in play.
    pub samples: Vec<Unit>,
    /// In a trial of its room, the most spare slots that it has bought units into, for each of the troops.
    pub slots_used: Vec<Cell>,
    /// Whether it stays in the campaign even if it ends this turn with no unit, as it may yet buy one.
    pub may_return: Flag,
    /// False once it has been eliminated.
    pub alive: Flag,
    /// Whom it meets this turn. On a bye that is whom a fixed schedule has it meet next, or else means nothing.
    pub opponent: Cell,
    /// Whether it has an opponent this turn, though they may not come to blows.
    pub is_paired: Flag,
    pub attacks: Flag,
    /// The turns in which it has been left without an opponent.
    pub byes: Cell,
    /// Its seed in the play-offs, or 0.
    pub seed: Cell,
    /// Whether it has a battle this turn.
    pub fights: Flag,
    /// A [`BattleResult`], or `NONE` until this turn's battle is over.
    pub result: Cell,
    /// The result of the last battle before this turn.
    pub last_result: Cell,
    /// Battles won, drawn and lost.
    pub record: [Cell; 3],
    /// False for one that never has a unit, such as an umpire's enemy that is only a roll of the dice.
    has_army: bool,
    /// Each unit's hits as the turn that is being written opened.
    opened_with: RefCell<Vec<Int>>,
    pub state: State,
    /// Its view of this turn's battle: the fields that formulas read as `battle.NAME`.
    pub battle: State,
    /// Its depots and how it stands to them, if it is on a route.
    pub line: Option<SupplyLine>,
    /// Fields that the designer has named, until the rules have named theirs.
    own_names: Vec<(Spanned<String>, StateField)>,
}

type SideReader = fn(View) -> Value;

/// What a formula can read as `side.NAME` or `enemy.NAME`, besides the fields that its state names.
pub const SIDE_NAMES: [(&str, SideReader); 14] = [
    ("hits", |view| view.total(|unit| unit.hits.get()).into()),
    ("stands", |view| view.total(Unit::stands).into()),
    ("men", |view| view.total(Unit::men).into()),
    ("full", |view| view.total(|unit| unit.full().only_if(unit.is_alive())).into()),
    ("units", |view| view.total(|unit| unit.is_alive().into()).into()),
    ("lost_this_battle", |view| view.total(|unit| unit.lost_this_battle.get()).into()),
    ("starting_hits", |view| Int::from(view.side.start.units.iter().map(|unit| unit.hits).sum::<i64>()).into()),
    ("wins", |view| view.side.record[0].get().into()),
    ("draws", |view| view.side.record[1].get().into()),
    ("defeats", |view| view.side.record[2].get().into()),
    ("battles", |view| view.side.battles().into()),
    ("result", |view| Value::word(view.side.result.get(), BattleResult::WORDS)),
    ("last_result", |view| Value::word(view.side.last_result.get(), BattleResult::WORDS)),
    ("name", |view| Value::word(view.side.id.0 as i64, view.world.sides.iter().map(|side| &side.start.name))),
];

/// Room for raised units of one kind, unless the file says: one for each turn, within these limits.
const USUAL_ROOM: (i64, i64) = (12, 30);

/// Each of the troops that a side may raise or buy, with its room for them.
pub fn spare_slots(id: SideId, start: &SideStart, turns: i64, survey: &Survey) -> impl Iterator<Item = (usize, i64)> {
    start.room.iter().enumerate().filter_map(move |(troops, room)| {
        let raised =
            survey.raised.get(&(id, troops)).map(|&at_once| turns.clamp(USUAL_ROOM.0, USUAL_ROOM.1).max(at_once));
        let bought = survey.bought.get(&(id, troops)).map(|room| room.given);
        Some((troops, room.unwrap_or(raised.into_iter().chain(bought).reduce(|raised, bought| raised + bought)?)))
    })
}

impl<'a> Side<'a> {
    /// `kinds` has a fresh unit of each of the troops.
    pub fn new(id: SideId, start: &'a SideStart, kinds: &[Recruit], turns: i64, survey: &Survey) -> Side<'a> {
        let who = Who { key: key_of(&start.name), name: start.title.as_str().into(), owner: key_of(&start.name) };
        let spares = spare_slots(id, start, turns, survey).flat_map(|(troops, room)| {
            (1..=room).map(move |number| {
                let identity = format!("new {} {number}", kinds[troops].name);
                Recruit { name: identity.replace('_', " "), identity, ..kinds[troops].clone() }
            })
        });
        let mut recruits: Vec<_> = start.units.iter().cloned().chain(spares).collect();
        let has_army = !recruits.is_empty();
        if !has_army {
            // Without a slot, the rules for its units would never be inspected.
            recruits.extend(kinds.first().cloned());
        }
        let first_turncoat = recruits.len();
        recruits.extend(turncoat_slots(id, kinds, survey));
        let unit =
            |(place, recruit)| Unit::new(recruit, (id, &who), place, place >= start.units.len(), survey.longest_wait);
        let mut units: Vec<_> = recruits.iter().enumerate().map(unit).collect();
        units[first_turncoat..].iter_mut().for_each(|slot| slot.turncoat = Some(Cell::new(0, 0..=LARGEST)));
        for (unit, recruit) in units.iter_mut().zip(&start.units) {
            if recruit.is_plain && survey.bought.contains_key(&(id, recruit.troops)) {
                unit.allow_replacing();
            }
        }
        let priced = kinds.iter().filter(|kind| kind.cost.is_some_and(|cost| cost > 0));
        let samples = priced.map(|kind| Unit::new(kind, (id, &who), usize::MAX, false, 0)).collect();
        let (mut state, mut battle) = (State::default(), State::default());
        let met = start.opponents.iter().map(|side| side.0 as i64);
        let (first, last) = (met.clone().min().unwrap_or_default(), met.max().unwrap_or_default());
        let fights = battle.flag(Lasts::Battle, false);
        battle.name("fought", StateField::shown(move || fights.get()));
        let record = start.record.map(|already| state.cell(Lasts::Campaign, already, already..=already + turns));
        Side {
            id,
            units,
            samples,
            slots_used: kinds.iter().filter(|_| survey.is_trial).map(|_| Cell::new(0, 0..=Room::RAN_OUT)).collect(),
            may_return: battle.flag(Lasts::Battle, false),
            alive: state.flag(Lasts::Campaign, true),
            opponent: battle.cell(Lasts::Battle, first, first..=last),
            is_paired: battle.flag(Lasts::Battle, false),
            attacks: battle.flag(Lasts::Battle, false),
            byes: state.cell(Lasts::Campaign, 0, 0..=turns),
            seed: state.cell(Lasts::Campaign, 0, 0..=MOST_SIDES as i64),
            fights,
            result: battle.cell(Lasts::Battle, BattleResult::NONE, 0..=BattleResult::NONE),
            last_result: state.cell(Lasts::Campaign, BattleResult::NONE, 0..=BattleResult::NONE),
            record,
            has_army,
            opened_with: RefCell::default(),
            who,
            start,
            state,
            battle,
            line: None,
            own_names: Vec::new(),
        }
    }

    pub fn who(&self) -> &Who {
        &self.who
    }

    /// Gives a field a name that the designer chose, once [`Side::settle_own_names`] is called.
    pub fn name_own(&mut self, name: &Spanned<String>, field: StateField) {
        self.own_names.push((name.clone(), field));
    }

    /// Reports each of those names that formulas cannot spell, or that is taken.
    pub fn settle_own_names(&mut self) {
        for (name, field) in std::mem::take(&mut self.own_names) {
            let mut problems = Problems::default();
            super::library::check_spelling(&name, &mut problems);
            problems.into_iter().for_each(report);
            if self.state.field(&name).is_some() || SIDE_NAMES.iter().any(|(known, _)| *known == name.value) {
                let error = Diagnostic::error(format!("`side.{name}` is already a name in the rules"));
                report(error.at(name.span).mend("choose another name"));
            }
            self.state.name(&name, field);
        }
    }

    /// Adds this turn's result to its record.
    pub fn record_result(&self) {
        for (result, count) in BattleResult::ALL.into_iter().zip(self.record) {
            count.change_by(self.has_result(result));
        }
    }

    /// The hits of each of its slots.
    pub fn hits(&self) -> Vec<Int> {
        self.units.iter().map(|unit| unit.hits.get()).collect()
    }

    pub fn note_hits_as_the_turn_opens(&self) {
        self.opened_with.replace(self.hits());
    }

    /// Whether it has an army, and none of that has any hits to bring to this turn's battle.
    pub fn brings_nothing(&self) -> Bool {
        // A side that is still playing opened the turn with a unit, so this is seldom worth working out.
        let is_all_there = |unit: &Unit| unit.stays_out.get() == Bool::NO && unit.hits_due() == Int::ZERO;
        let is_as_it_was = *self.opened_with.borrow() == self.hits() && self.units.iter().all(is_all_there);
        let opened_with_a_unit = !self.start.units.is_empty() && self.may_return.get() == Bool::NO;
        if !self.has_army || (is_as_it_was && opened_with_a_unit) {
            return Bool::NO;
        }
        !Bool::any(self.units.iter().map(Unit::is_standing))
    }

    pub fn battles(&self) -> Int {
        self.record.iter().map(|count| count.get()).sum()
    }

    pub fn has_result(&self, result: BattleResult) -> Bool {
        self.result.get().equals(result.number())
    }

    /// The hits of all its units, or their men where the scenario counts men.
    pub fn men(&self) -> Int {
        self.units.iter().map(Unit::men).sum()
    }

    /// The most that those can ever be.
    pub fn most_men(&self) -> i64 {
        self.units.iter().map(|unit| unit.hits.most() * unit.men_per_hit).sum()
    }

    /// Puts back, for the side and all its units, the cells that last this long.
    pub fn reset(&self, lasts: Lasts) {
        let states = self.units.iter().map(|unit| &unit.state).chain([&self.state, &self.battle]);
        states.for_each(|state| state.reset(lasts));
    }
}

impl fmt::Display for Side<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.who.fmt(out)
    }
}
