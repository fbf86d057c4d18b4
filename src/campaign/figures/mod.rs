//! What every campaign is measured by.

mod regained;
mod usual;

pub use usual::Figures;
