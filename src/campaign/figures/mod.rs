//! What every campaign is measured by.

mod regained;
mod usual;
mod winning;

pub use usual::Figures;
