//! Something for each side or each slot, and the sides that are in a battle.

use std::ops::{Index, IndexMut};

use super::{GameWorld, Side, SideId, Unit, View};
use crate::program::{Bool, Selectable, guarded};

/// One of something for each side.
#[derive(Clone, Debug)]
pub struct BySide<T>(Vec<T>);

/// One of something for each slot of each side. A [`Unit`] picks out its own, and a [`Side`] its list.
pub type BySlot<T> = BySide<Vec<T>>;

impl<T> BySide<T> {
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> BySide<U> {
        self.iter().map(change).collect()
    }
}

impl<T: Selectable + Copy> BySide<T> {
    /// That of the side which the view's side meets.
    pub fn of_enemy(&self, view: View) -> T {
        view.world.of_enemy(view.side, |enemy| self[enemy])
    }
}

impl<T> FromIterator<T> for BySide<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> BySide<T> {
        BySide(items.into_iter().collect())
    }
}

impl<T> Index<SideId> for BySide<T> {
    type Output = T;

    fn index(&self, side: SideId) -> &T {
        &self.0[side.0]
    }
}

impl<T> Index<&Side<'_>> for BySide<T> {
    type Output = T;

    fn index(&self, side: &Side) -> &T {
        &self[side.id]
    }
}

impl<T> Index<&Unit> for BySlot<T> {
    type Output = T;

    fn index(&self, unit: &Unit) -> &T {
        &self[unit.side][unit.place]
    }
}

impl<T> IndexMut<&Unit> for BySlot<T> {
    fn index_mut(&mut self, unit: &Unit) -> &mut T {
        &mut self.0[unit.side.0][unit.place]
    }
}

/// The sides that are fighting. What is worked out for any other means nothing.
#[derive(Clone, Copy)]
pub struct Engaged<'a> {
    pub world: &'a GameWorld<'a>,
    pub sides: &'a BySide<Bool>,
}

impl<'a> Engaged<'a> {
    /// Plays a step for each of them, all from the same starting state.
    pub fn each_side(self, play: impl FnMut(View<'a>)) {
        self.world.each_side(|side| self.sides[side], play);
    }

    /// `work_out` must change no cell of a side that is not engaged.
    pub fn by_side<T>(self, work_out: impl Fn(View<'a>) -> T) -> BySide<T> {
        self.world.seated(|| self.world.views().map(|view| guarded(self.sides[view.side], || work_out(view))).collect())
    }

    pub fn by_slot<T>(self, work_out: impl Fn(&'a Unit, View<'a>) -> T) -> BySlot<T> {
        self.by_side(|view| view.units().map(|(unit, view)| work_out(unit, view)).collect())
    }
}
