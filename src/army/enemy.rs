//! What a side sees of its enemy, whoever that is this turn.
//!
//! Every side stays in its own place, with its own rules and dice, and faces a seat in which the numbers of its enemy
//! are gathered, slot by slot. So a rule is written out once for each side, however many others that side may meet.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{BySide, FieldName, GameWorld, Holder, Side, SideId, Unit, View};
use crate::formula::Value;
use crate::program::{Int, Selectable, gather};

/// A field of the enemy's side, or of the unit in each of its slots. `None` if some enemy lacks it.
type Faced = Option<Rc<[Value]>>;

/// What each side sees in the seat opposite, for as long as a step lasts.
#[derive(Default)]
pub(super) struct Seats(RefCell<Option<FxHashMap<FieldName, BySide<Faced>>>>);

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
        let opposite = |side: &Side| {
            let longest = side.start.opponents.iter().map(|&enemy| amounts[enemy].len()).max().unwrap_or_default();
            (0..longest).map(|at| self.of_enemy(side, |enemy| *amounts[enemy].get(at).unwrap_or(&Int::ZERO))).collect()
        };
        self.sides.iter().map(opposite).collect()
    }

    /// Writes a step in which no side changes another. All that formulas read of the enemy is gathered first, so that
    /// it is worked out once, and not for each side and unit that reads it.
    pub(super) fn seated<T>(&'a self, step: impl FnOnce() -> T) -> T {
        let has_a_choice = self.sides.iter().any(|side| side.start.opponents.len() > 1);
        let seats = || self.read_of_enemy.iter().map(|field| (field.clone(), self.seat(field))).collect();
        let outer = self.seats.0.replace(has_a_choice.then(seats));
        let written = step();
        self.seats.0.replace(outer);
        written
    }

    fn seat(&'a self, field: &FieldName) -> BySide<Faced> {
        let all: BySide<Faced> = self.views().map(|view| view.own_values(field)).collect();
        self.sides.iter().map(|side| gather_values(side, |enemy| all[enemy].clone())).collect()
    }
}

fn gather_values(side: &Side, values: impl Fn(SideId) -> Faced) -> Faced {
    let enemies: Vec<_> =
        side.start.opponents.iter().map(|&enemy| Some((enemy.0, values(enemy)?))).collect::<Option<_>>()?;
    let of_slot = |slot: usize| {
        gather(
            side.opponent.get(),
            enemies.iter().filter_map(|(enemy, values)| Some((*enemy, values.get(slot)?.clone()))),
        )
    };
    Some((0..).map_while(of_slot).collect())
}

impl View<'_> {
    fn own_values(self, FieldName { holder, name }: &FieldName) -> Faced {
        match holder {
            Holder::Side => Some([self.side_value(self.side.id, name)?].into()),
            Holder::Unit => self.side.units.iter().map(|unit| self.unit_value(unit, name)).collect(),
        }
    }

    /// A field of the enemy's side, or of each of its slots, provided that every enemy that can be met has it.
    pub(super) fn enemy_values(self, holder: Holder, name: &str) -> Faced {
        let (world, field) = (self.world, holder.field(name));
        world.survey(|survey| survey.read_of_enemy.insert(field.clone()));
        match &mut *world.seats.0.borrow_mut() {
            // Only the survey meets a field that is not there yet, and its program is never played.
            Some(seats) => seats.entry(field).or_insert_with_key(|field| world.seat(field))[self.side].clone(),
            None => gather_values(self.side, |enemy| world.view(enemy).own_values(&field)),
        }
    }

    /// A field of the unit in one of the enemy's slots.
    pub(super) fn enemy_unit_value(self, slot: usize, name: &str) -> Option<Value> {
        if let [only] = self.side.start.opponents[..] {
            return self.unit_value(&self.world.sides[only.0].units[slot], name);
        }
        self.enemy_values(Holder::Unit, name)?.get(slot).cloned()
    }
}
