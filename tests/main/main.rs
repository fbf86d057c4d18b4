//! The product from outside, as one test binary so that it is linked once.

mod binary;
mod commands;
mod duel;
mod estimates;
mod italy;
mod layout;
mod optimised;
mod questions;
mod refusals;
mod repeatable;
mod rulebook;
mod sections;
mod tutorial;
