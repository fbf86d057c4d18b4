//! Results as sentences, tables, CSV files and charts. Nothing here computes a result.

pub mod chart;
mod check;
pub mod compare;
mod fit;
pub mod folder;
mod json;
mod page;
pub mod policies;
mod presentation;
pub mod run;
pub mod sensitivity;
pub mod sheets;
mod sides;
pub mod sweep;
pub mod table;
pub mod trace;
mod tune;
pub mod wording;

pub use presentation::Presentation;
