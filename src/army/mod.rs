//! Sides, units and their state, as cells of a program; and the actions and names that all rules share.

mod action;
mod block;
mod ledger;
mod library;
mod outputs;
mod policy;
mod result;
mod roster;
mod rounding;
mod saying;
mod scope;
mod side;
mod state;
mod survey;
mod tracks;
mod unit;
mod values;
mod view;
mod world;

pub use action::ACTIONS;
pub use block::{Actions, Block, Each};
pub use ledger::Ledger;
pub use library::{Library, Table};
pub use outputs::{Curve, Label, Measure, Outputs, Race, Scale, SideId, Topic};
pub use policy::{Decision, Policy};
pub use result::{BattleResult, ByResult, Toll};
pub use roster::{Arm, Recruit, Troops, UnitEntry, muster};
pub use rounding::Rounding;
pub use side::{SIDE_NAMES, Side, SideStart};
pub use state::{Field, Lasts, State};
pub use survey::{Survey, is_played};
pub use tracks::Tracks;
pub use unit::{Ladder, UNIT_NAMES, Unit};
pub use values::Values;
pub use view::{Target, View};
pub use world::World;
