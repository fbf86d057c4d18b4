//! The table of a league: each side's points, and its rank by them.

use itertools::Itertools;

use super::{GameWorld, SideId, Team, View};
use crate::program::{Bool, Fraction, Int, count_ahead, guarded, key_of, keyed};

impl<'a> GameWorld<'a> {
    /// How many entries the longest list of points has.
    pub fn kinds_of_points(&self) -> usize {
        self.sides.iter().map(|side| side.start.points.len()).max().unwrap_or_default()
    }

    /// For each entry of the list of points, whole numbers that put the sides in order, the highest first. Points need
    /// mean nothing until the end (a side may have no battles to divide by yet), so nothing in them is a fault here.
    pub fn standings(&'a self) -> Vec<Vec<Int>> {
        let order = |entry| Fraction::order(&self.views().map(|view| view.points(entry)).collect_vec());
        guarded(Bool::NO, || (0..self.kinds_of_points()).map(order).collect())
    }

    /// For each side, 1 more than the number of living sides that are ahead of it.
    pub fn ranks(&'a self) -> Vec<Int> {
        let living = self.sides.iter().map(|side| side.alive.get()).collect_vec();
        count_ahead(&self.standings(), &living).into_iter().map(|ahead| ahead + 1).collect()
    }

    /// For each team, whether it has a side left.
    pub fn surviving_teams(&self) -> Vec<Bool> {
        self.teams.iter().map(|team| team.any_member(|member| self.sides[member.0].alive.get())).collect()
    }
}

impl Team {
    pub fn any_member(&self, holds: impl Fn(SideId) -> Bool) -> Bool {
        Bool::any(self.members.iter().map(|&member| holds(member)))
    }
}

impl View<'_> {
    /// One entry of the side's list of points, which is 0 if the list is shorter.
    pub fn points(self, entry: usize) -> Fraction {
        let Some(formula) = self.side.start.points.get(entry) else { return Int::ZERO.into() };
        let key = if entry == 0 { 0 } else { key_of(&format!("tie-break {entry}")) };
        self.world.while_scoring(|| keyed(key, || self.number("victory.points", formula)))
    }
}
