//! What a unit takes with it when it changes sides.

use rustc_hash::FxHashMap;

use crate::army::Unit;
use crate::army::state::CellKey;
use crate::program::{Cell, Int, Range};

impl Unit {
    /// The cells by which its side's losses and gains are counted.
    fn accounts(&self) -> [Cell; 4] {
        [self.lost_this_battle, self.unregained, self.given_back, self.taken_away]
    }

    /// The cells that go with it when it changes sides, each with its key and its start.
    pub(super) fn belongings(&self) -> impl Iterator<Item = (CellKey, Cell, i64)> {
        let of_slot = [&self.accounts()[..], &[self.alive.0, self.is_leaving.0]].concat();
        self.state.cells().filter(move |(_, cell, _)| !of_slot.contains(cell))
    }

    /// Fills the slot with a unit that has changed sides, and whose belongings are already in it.
    pub(super) fn welcome(&self, name: Int) {
        self.accounts().into_iter().for_each(|cell| cell.set(0));
        self.turncoat.into_iter().for_each(|known_as| known_as.hold(name));
        self.alive.set(true);
    }
}

/// The range of each cell over all units of the same troops, so that what none of them differs in stays a constant.
pub(super) struct UsualFor(FxHashMap<(usize, CellKey), Range>);

impl UsualFor {
    pub fn troops_of<'u>(units: impl Iterator<Item = &'u Unit>) -> UsualFor {
        let mut ranges = FxHashMap::<_, Range>::default();
        for unit in units {
            for (key, cell, _) in unit.belongings() {
                let range = cell.get().range();
                ranges.entry((unit.troops, key)).and_modify(|all| *all = all.hull(range)).or_insert(range);
            }
        }
        UsualFor(ranges)
    }

    pub fn range(&self, troops: usize, key: CellKey) -> Range {
        self.0[&(troops, key)]
    }
}
