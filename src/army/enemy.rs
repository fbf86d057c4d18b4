//! What a side sees of its enemy, whoever that is this turn.
//!
//! Every side stays in its own place, with its own rules and dice, and faces a seat in which the numbers of its enemy
//! are gathered, slot by slot. So a rule is written out once for each side, however many others that side may meet.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{BySide, FieldName, GameWorld, Holder, Side, SideId, Unit, View};
use crate::formula::Value;
use crate::program::{Bool, Fraction, Int, Selectable, gather};

/// A field of the enemy's side, or of the unit in each of its slots. `None` if some enemy lacks it.
type Faced = Option<Rc<[Value]>>;

/// What each side sees of the others, for as long as a step lasts.
#[derive(Default)]
pub(super) struct Seats {
    opposite: RefCell<Option<FxHashMap<FieldName, BySide<Faced>>>>,
    ranks: RefCell<Option<Vec<Int>>>,
}

impl<'a> GameWorld<'a> {
    /// Something about the side that this one meets. Working it out must roll no dice.
    pub fn of_enemy<T: Selectable>(&self, side: &Side, work_out: impl Fn(SideId) -> T) -> T {
        let options = side.start.opponents.iter().map(|&enemy| (enemy.0, work_out(enemy)));
        gather(side.opponent.get(), options).expect("every side has an opponent")
    }

    /// For each slot that an enemy of this side may have, a unit that stands for whichever is in it.
    pub fn enemy_units(&self, side: &Side) -> impl Iterator<Item = &Unit> {
        let opponents = side.start.opponents.clone();
        (0..).map_while(move |slot| opponents.iter().find_map(|enemy| self.sides[enemy.0].units.get(slot)))
    }

    /// For each side, its enemy's list, which is made up with 0s to the longest that any of its enemies has.
    pub fn across(&self, amounts: &BySide<Vec<Int>>) -> BySide<Vec<Int>> {
        let longest = |side: &Side| side.start.opponents.iter().map(|&enemy| amounts[enemy].len()).max().unwrap_or(0);
        let mut lists = vec![Vec::new(); self.sides.len()];
        // Place by place, so that the same few numbers are gathered from for every side in turn.
        for at in 0..amounts.iter().map(Vec::len).max().unwrap_or(0) {
            for (side, list) in self.sides.iter().zip(&mut lists).filter(|(side, _)| at < longest(side)) {
                list.push(self.of_enemy(side, |enemy| *amounts[enemy].get(at).unwrap_or(&Int::ZERO)));
            }
        }
        lists.into_iter().collect()
    }

    /// Writes a step in which no side changes another. All that formulas read of the enemy is gathered first, so that
    /// it is worked out once, and not for each side and unit that reads it.
    pub fn seated<T>(&'a self, step: impl FnOnce() -> T) -> T {
        let outer_ranks = self.seats.ranks.replace(self.known.reads_rank.then(|| self.ranks()));
        let has_a_choice = !self.awaits_pairing() && self.sides.iter().any(|side| side.start.opponents.len() > 1);
        let seats = || self.known.read_of_enemy.iter().map(|field| (field.clone(), self.seat(field))).collect();
        let outer = self.seats.opposite.replace(has_a_choice.then(seats));
        let written = step();
        self.seats.opposite.replace(outer);
        self.seats.ranks.replace(outer_ranks);
        written
    }

    /// A side's rank as the step in hand began.
    pub(super) fn rank(&'a self, side: SideId) -> Int {
        self.survey(|survey| survey.reads_rank = true);
        let as_it_began = self.seats.ranks.borrow().as_ref().map(|ranks| ranks[side.0]);
        as_it_began.unwrap_or_else(|| self.ranks()[side.0])
    }

    /// Slot by slot, like [`across`](Self::across).
    fn seat(&'a self, field: &FieldName) -> BySide<Faced> {
        let all: BySide<Faced> = self.views().map(|view| view.own_values(field)).collect();
        let is_known = |side: &Side| side.start.opponents.iter().all(|&enemy| all[enemy].is_some());
        let mut seats = self.sides.iter().map(|side| is_known(side).then(Vec::new)).collect_vec();
        for slot in 0..all.iter().flatten().map(|values| values.len()).max().unwrap_or(0) {
            for (side, seat) in self.sides.iter().zip(&mut seats) {
                seat.iter_mut().for_each(|seat| seat.extend(gather_slot(side, slot, &all)));
            }
        }
        seats.into_iter().map(|seat| seat.map(Rc::from)).collect()
    }
}

fn gather_slot(side: &Side, slot: usize, all: &BySide<Faced>) -> Option<Value> {
    let value = |&enemy: &SideId| Some((enemy.0, all[enemy].as_ref()?.get(slot)?.clone()));
    gather(side.opponent.get(), side.start.opponents.iter().filter_map(value))
}

/// What a formula reads where there is no enemy: 0, no, or a word that is none of the usual ones.
fn if_there(is_there: Bool, value: &Value) -> Value {
    match value {
        Value::Number(number) => Fraction { top: number.top.only_if(is_there), ..*number }.into(),
        Value::Truth(truth) => (*truth & is_there).into(),
        Value::Word(place, words) => {
            let none = words.iter().position(|word| word == "none").map_or(-1, |none| none as i64);
            Value::Word(is_there.select(*place, none), words.clone())
        }
    }
}

impl View<'_> {
    fn own_values(self, FieldName { holder, name }: &FieldName) -> Faced {
        match holder {
            Holder::Side => Some([self.side_value(self.side.id, name)?].into()),
            Holder::Campaign => None,
            Holder::Unit => self.side.units.iter().map(|unit| self.unit_value(unit, name)).collect(),
        }
    }

    /// A field of the enemy's side, or of each of its slots, provided that every enemy that can be met has it.
    pub(super) fn enemy_values(self, holder: Holder, name: &str) -> Faced {
        let (world, field) = (self.world, holder.field(name));
        if let Some(enemy) = self.enemy {
            return world.view(enemy).own_values(&field);
        }
        if world.awaits_pairing() {
            return None;
        }
        world.survey(|survey| survey.read_of_enemy.insert(field.clone()));
        let values = self.seen_in_seat(field)?;
        let may_be_nobody = world.is_paired_by_play && !world.is_in_battle();
        let seen = |value| if_there(self.side.is_paired.get(), value);
        Some(if may_be_nobody { values.iter().map(seen).collect() } else { values })
    }

    fn seen_in_seat(self, field: FieldName) -> Faced {
        let (world, opponents) = (self.world, &self.side.start.opponents);
        let known = world.seats.opposite.borrow().as_ref().map(|seats| Some(seats.get(&field)?[self.side].clone()));
        match known {
            Some(Some(values)) => values,
            // Only the survey meets a field that is not there yet, and its program is never played.
            Some(None) => {
                let seat = world.seat(&field);
                world.seats.opposite.borrow_mut().as_mut()?.entry(field).or_insert(seat)[self.side].clone()
            }
            None => {
                let of_enemy = |view: View| opponents.contains(&view.side.id).then(|| view.own_values(&field))?;
                let all: BySide<Faced> = world.views().map(of_enemy).collect();
                let slots = || (0..).map_while(|slot| gather_slot(self.side, slot, &all)).collect();
                opponents.iter().all(|&enemy| all[enemy].is_some()).then(slots)
            }
        }
    }

    /// A field of the unit in one of the enemy's slots.
    pub(super) fn enemy_unit_value(self, slot: usize, name: &str) -> Option<Value> {
        if let [only] = self.side.start.opponents[..] {
            return self.unit_value(&self.world.sides[only.0].units[slot], name);
        }
        // Whether there is an enemy at all is for the total that runs over its units to say.
        let field = Holder::Unit.field(name);
        self.world.survey(|survey| survey.read_of_enemy.insert(field.clone()));
        self.seen_in_seat(field)?.get(slot).cloned()
    }
}
