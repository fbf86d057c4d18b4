//! A Monte Carlo balance analyser for tabletop wargame campaigns.

pub mod analysis;

pub mod army;

pub mod formula;

pub mod machine;

pub mod program;

pub mod report;

pub mod source;
