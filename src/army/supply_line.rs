//! What a route means for supply: where the depots are, and whether the corps is free to draw on them.

use crate::program::{Bool, Cell, Flag, Int};

/// A side's depot in one town, whether or not it has one there now.
#[derive(Clone, Debug)]
pub struct Depot {
    pub town: String,
    /// The town's square, counted from the side's own end of the route.
    pub depth: i64,
    pub is_open: Flag,
    /// It is 0 while the depot is not open.
    pub stock: Cell,
}

/// A corps and the depots behind it.
#[derive(Clone, Debug)]
pub struct SupplyLine {
    /// One for each town, the furthest forward first.
    pub depots: Vec<Depot>,
    /// The corps' square, counted from its own end of the route.
    pub depth: Cell,
    /// Whether it spent its last day standing still and out of contact.
    pub has_halted: Flag,
    /// Stock taken from abandoned depots, and not yet added to its store.
    pub carried_off: Cell,
    /// False if the route is switched off, when the corps never moves.
    pub is_played: bool,
}

impl SupplyLine {
    /// The squares back to a depot's town.
    pub fn distance(&self, depot: &Depot) -> Int {
        self.depth.get() - depot.depth
    }

    pub fn reaches(&self, depot: &Depot, range: i64) -> Bool {
        depot.is_open.get() & self.distance(depot).at_most(range)
    }
}
