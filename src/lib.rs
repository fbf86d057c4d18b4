//! A Monte Carlo balance analyser for tabletop wargame campaigns.

pub mod analysis;

pub mod army;

pub mod campaign;

pub mod formula;

pub mod machine;

pub mod program;

pub mod report;

pub mod rules;

pub mod simulate;

pub mod source;
