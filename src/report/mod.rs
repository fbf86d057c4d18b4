//! report

pub mod chart;
pub mod folder;
pub mod table;
