//! Sides, units and their state, as cells of a program; and what the rules share.

mod outputs;

pub use outputs::{Curve, Label, Measure, Outputs, Race, Scale, SideId, Topic};
