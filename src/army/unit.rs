//! A unit: a battalion, a regiment, a gun.

use std::fmt;
use std::sync::Arc;

use super::roster::{LARGEST, MOST_COST, MOST_HITS};
use super::{Arm, Lasts, Recruit, SideId, State, StateField};
use crate::formula::Value;
use crate::program::{Bool, Cell, Flag, Fraction, Int, Range, Who, key_of};

/// A unit's place on the cohesion ladder.
#[derive(Clone, Copy, Debug)]
pub struct Ladder {
    /// Levels below the top.
    pub lost: Cell,
    /// The bottom level.
    pub broken: i64,
}

/// A slot that holds a unit, or held one, or may come to. Its troops never change.
pub struct Unit {
    pub who: Who,
    pub name: String,
    pub side: SideId,
    /// Its place in its side.
    pub place: usize,
    pub troops: usize,
    pub arm: Arm,
    pub hits_per_stand: i64,
    pub men_per_hit: i64,
    /// Whether the slot starts empty, for a unit that may be raised.
    pub spare: bool,
    /// Whether there is a unit in the slot. When there is none, it has no hits and none due.
    pub alive: Flag,
    pub hits: Cell,
    /// Its stands at full strength.
    pub size: Cell,
    pub morale: Cell,
    pub starting_morale: i64,
    pub cost: Cell,
    /// If it may live on with no hits: whether that has been settled for this turn.
    pub is_spared: Option<Flag>,
    /// If a bought unit may take the slot of this starting one: whether one has.
    is_replaced: Option<Flag>,
    pub reserve: Flag,
    /// Battles that it has still to miss.
    pub sitting_out: Cell,
    /// Whether it leaves after its next battle.
    pub temporary: Flag,
    /// Hits on their way to it, by the turns that they have still to wait.
    pub due: Vec<Cell>,
    /// Its losses in battle that have not come back.
    pub unregained: Cell,
    /// Hits that other rules than recovery have given or sent to it, and that have yet to be set against those.
    pub given_back: Cell,
    /// Hits that actions have just taken from it. Giving those back makes good no loss in battle.
    pub taken_away: Cell,
    pub is_new: Flag,
    pub stays_out: Flag,
    pub lost_this_battle: Cell,
    /// Rounds by which it comes late to this turn's battle.
    pub delay: Cell,
    /// Hits that miss this turn's battle, and rejoin it afterwards.
    pub detached: Cell,
    /// Whether it has yet to come on.
    pub is_awaited: Flag,
    /// Whether it goes over to the enemy when the rule in hand ends.
    pub(super) is_leaving: Flag,
    /// In a slot for units that come over from an enemy, the name that this one came with.
    pub(super) turncoat: Option<Cell>,
    pub cohesion: Option<Ladder>,
    pub state: State,
    pub(super) troop_names: Arc<[String]>,
    pub(super) unit_names: Arc<[String]>,
}

type UnitReader = fn(&Unit) -> Value;

/// What a formula can read as `unit.NAME`, besides the fields that its state names.
pub const UNIT_NAMES: [(&str, UnitReader); 14] = [
    ("hits", |unit| unit.hits.get().into()),
    ("stands", |unit| unit.stands().into()),
    ("full", |unit| unit.full().into()),
    ("missing", |unit| unit.missing().into()),
    ("men", |unit| unit.men().into()),
    ("due", |unit| unit.hits_due().into()),
    ("lost_this_battle", |unit| unit.lost_this_battle.get().into()),
    ("hits_per_stand", |unit| Int::from(unit.hits_per_stand).into()),
    ("arm", |unit| Value::word(unit.arm as i64, Arm::ALL)),
    ("troops", |unit| Value::Word((unit.troops as i64).into(), unit.troop_names.clone())),
    ("name", |unit| Value::Word(unit.known_as(), unit.unit_names.clone())),
    ("in_action", |unit| (unit.is_standing() & !unit.is_awaited.get() & !unit.is_broken()).into()),
    ("new", |unit| unit.is_new.get().into()),
    ("temporary", |unit| unit.temporary.get().into()),
];

impl Unit {
    pub(super) fn new(recruit: &Recruit, side: (SideId, &Who), place: usize, spare: bool, longest_wait: i64) -> Unit {
        let mut state = State::default();
        let size = state.cell(Lasts::Campaign, recruit.stands, 0..=MOST_HITS / recruit.hits_per_stand);
        let hits = Range::new(0, size.reach().high * recruit.hits_per_stand);
        let waits = if longest_wait > 0 { longest_wait + 1 } else { 0 };
        let mut unit = Unit {
            who: Who {
                key: key_of(&recruit.identity) ^ side.1.key.rotate_left(1),
                name: format!("{} {}", side.1, recruit.name).into(),
                owner: side.1.key,
            },
            name: recruit.name.clone(),
            side: side.0,
            place,
            troops: recruit.troops,
            arm: recruit.arm,
            hits_per_stand: recruit.hits_per_stand,
            men_per_hit: recruit.men_per_hit,
            spare,
            alive: state.flag(Lasts::Campaign, !spare),
            hits: state.cell(Lasts::Campaign, if spare { 0 } else { recruit.hits }, hits),
            size,
            morale: state.cell(Lasts::Campaign, recruit.morale, -LARGEST..=LARGEST),
            starting_morale: recruit.morale,
            cost: state.cell(Lasts::Campaign, recruit.cost.unwrap_or_default(), 0..=MOST_COST),
            // The cell is made either way, so that units which change sides all have the same cells.
            is_spared: Some(state.flag(Lasts::Battle, false)).filter(|_| recruit.may_live_on),
            is_replaced: None,
            reserve: state.flag(Lasts::Campaign, recruit.reserve),
            sitting_out: state.cell(Lasts::Campaign, 0, 0..=100),
            temporary: state.flag(Lasts::Campaign, false),
            due: (0..waits).map(|_| state.cell(Lasts::Campaign, 0, hits)).collect(),
            unregained: state.cell(Lasts::Campaign, 0, hits),
            given_back: state.cell(Lasts::Campaign, 0, hits),
            taken_away: state.cell(Lasts::Battle, 0, hits),
            is_new: state.flag(Lasts::Battle, false),
            stays_out: state.flag(Lasts::Battle, false),
            lost_this_battle: state.cell(Lasts::Battle, 0, hits),
            delay: state.cell(Lasts::Battle, 0, 0..=100),
            detached: state.cell(Lasts::Battle, 0, 0..=MOST_HITS),
            is_awaited: state.flag(Lasts::Battle, false),
            is_leaving: state.flag(Lasts::Battle, false),
            turncoat: None,
            cohesion: None,
            state,
            troop_names: Arc::default(),
            unit_names: Arc::default(),
        };
        if !spare {
            unit.hits.will_hold(Range::new(0, recruit.hits));
            unit.alive.0.will_hold(Range::BOOL);
        }
        unit.state.name("size", StateField::Held(unit.size));
        unit.state.name("morale", StateField::Number(unit.morale));
        unit.state.name("reserve", StateField::Flag(unit.reserve));
        unit.state.name("delay", StateField::Held(unit.delay));
        unit.state.name("detached", StateField::Held(unit.detached));
        let sitting_out = unit.sitting_out;
        unit.state.name("sitting_out", StateField::shown(move || sitting_out.get()));
        unit
    }

    pub fn who(&self) -> &Who {
        &self.who
    }

    /// The place of its name among those of all units.
    pub(super) fn known_as(&self) -> Int {
        let own = || self.unit_names.iter().position(|name| *name == self.name).unwrap_or_default() as i64;
        self.turncoat.map_or_else(|| own().into(), Cell::get)
    }

    pub fn is_alive(&self) -> Bool {
        self.alive.get()
    }

    /// Outside a battle and its aftermath, this is what keeps a unit alive.
    pub fn has_life_in_it(&self) -> Bool {
        if self.is_spared.is_some() { self.is_alive() } else { self.has_hits_or_some_due() }
    }

    pub fn has_hits_or_some_due(&self) -> Bool {
        self.hits.get().above(0) | self.hits_due().above(0)
    }

    /// Lets a bought unit take its slot once it is gone.
    pub(super) fn allow_replacing(&mut self) {
        self.is_replaced = Some(self.state.flag(Lasts::Campaign, false));
    }

    /// Whether the slot can be filled when it is empty.
    pub fn may_be_raised(&self) -> bool {
        self.spare || self.is_replaced.is_some()
    }

    /// Whether the unit that began the campaign in this slot is still there.
    pub fn survives(&self) -> Bool {
        self.is_replaced.map_or(self.is_alive(), |is_replaced| self.is_alive() & !is_replaced.get())
    }

    /// Whether it takes part in this turn's battle, if its side has one.
    pub fn is_fielded(&self) -> Bool {
        self.is_alive() & !self.stays_out.get()
    }

    /// Whether it is in this turn's battle with hits left, though it may be broken or have yet to come on.
    pub fn is_standing(&self) -> Bool {
        !self.stays_out.get() & self.hits.get().above(0)
    }

    pub fn is_broken(&self) -> Bool {
        self.cohesion.map_or(Bool::NO, |ladder| ladder.lost.get().equals(ladder.broken))
    }

    pub fn stands(&self) -> Int {
        self.hits.get().div_ceil(self.hits_per_stand)
    }

    pub fn full(&self) -> Int {
        self.size.get() * self.hits_per_stand
    }

    pub fn missing(&self) -> Int {
        self.full().less_part(self.hits.get())
    }

    /// Its hits, or its men where the scenario counts men.
    pub fn men(&self) -> Int {
        self.hits.get() * self.men_per_hit
    }

    pub fn hits_due(&self) -> Int {
        self.due.iter().map(|due| due.get()).sum()
    }

    /// What it lacks, less what is already on its way.
    pub fn room(&self) -> Int {
        (self.missing() - self.hits_due()).max(0)
    }

    /// Its room, less the share of its full strength that is never made good.
    pub fn room_beyond(&self, lasting: Fraction) -> Int {
        (self.room() - (lasting * self.full()).ceil()).max(0)
    }

    /// Some of its hits, for the trace: "2 hits", or "2 hits (800 men)".
    pub fn tell(&self, hits: Int) -> String {
        match self.men_per_hit {
            1 => hits.of("hit").to_string(),
            men => format!("{} ({} men)", hits.of("hit"), hits * men),
        }
    }

    /// Takes away hits, though never more than it has, and returns how many.
    pub fn lose(&self, hits: Int) -> Int {
        let lost = hits.clamp(0, self.hits.get());
        self.hits.take(lost);
        lost
    }

    /// Like [`Unit::lose`], for hits that recovery may give back.
    pub fn lose_in_battle(&self, hits: Int) -> Int {
        let lost = self.lose(hits);
        let so_far = self.lost_this_battle.get() + lost;
        self.lost_this_battle.set(so_far.min(self.lost_this_battle.most()));
        lost
    }

    /// Gives back hits, though never above full strength, and returns how many.
    pub fn restore(&self, hits: Int) -> Int {
        let before = self.hits.get();
        self.hits.set((before + hits.max(0)).min(self.full()));
        self.hits.get().less_part(before)
    }

    /// Sends hits that arrive after recovery, `turns` from now, and returns how many. Whether it has room for them is
    /// seen only when they arrive, which for 0 is at once.
    pub fn send(&self, hits: Int, turns: Int) -> Int {
        let sent = hits.clamp(0, self.full());
        for (due, wait) in self.due.iter().zip(0..=turns.range().high) {
            due.will_hold(due.declared());
            due.add_up_to_limit(sent.only_if(turns.equals(wait) & (wait > 0).into()));
        }
        let is_at_once = turns.at_most(0);
        is_at_once.select(self.restore(sent.only_if(is_at_once)), sent)
    }

    /// Like [`Unit::lose`], for an action outside a battle.
    pub fn lose_to_action(&self, hits: Int) -> Int {
        let lost = self.lose(hits);
        self.taken_away.add_up_to_limit(lost);
        lost
    }

    pub fn count_given_back(&self, hits: Int) {
        let undone = hits.min(self.taken_away.get());
        self.taken_away.take(undone);
        self.given_back.add_up_to_limit(hits.less_part(undone));
    }

    /// Gives back a stand that it had lost for good, without its hits.
    pub fn regain_stand(&self) {
        // It cannot outgrow what it had before the loss, and saying so keeps its numbers small.
        self.size.set((self.size.get() + 1).min(self.size.reach().high));
    }

    /// Adds stands to its full strength, up to `largest` in all.
    pub fn grow(&self, stands: Int, largest: i64) {
        self.size.will_hold(Range::new(0, largest));
        self.size.set((self.size.get() + stands).min(largest));
    }

    /// Empties the slot. Hits that were on their way are lost. Its losses in this turn's battle still count as its
    /// side's.
    pub fn remove(&self) {
        self.alive.set(false);
        self.hits.set(0);
        self.due.iter().for_each(|due| due.set(0));
    }

    /// Fills the slot with a fresh unit at full strength.
    pub fn raise(&self, temporary: bool) {
        self.state.reset(Lasts::Battle);
        self.state.reset(Lasts::Campaign);
        self.alive.set(true);
        self.hits.set(self.full());
        self.is_new.set(true);
        self.is_replaced.iter().for_each(|is_replaced| is_replaced.set(true));
        self.temporary.set(temporary);
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.who.fmt(out)
    }
}
