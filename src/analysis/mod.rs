//! analysis

pub mod interval;
pub mod verdict;
