//! report

pub mod folder;
pub mod table;
