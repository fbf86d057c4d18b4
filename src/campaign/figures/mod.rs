//! What every campaign is measured by.

mod following;
mod league;
mod regained;
mod usual;
mod winning;

pub use following::FACING;
pub use usual::Figures;
