//! One file for each rule: its settings, the decisions that it leaves to the player, and its steps.
//!
//! Rules never import each other. `campaign` puts them in order.

pub mod breaking;
pub mod casualties;
pub mod cohesion;
pub mod command;
pub mod house_rules;
pub mod measures;
pub mod melee;
pub mod merging;
pub mod officers;
pub mod promotion;
pub mod quick;
pub mod recovery;
pub mod replacements;
pub mod rest;
pub mod route;
pub mod supply;
pub mod targets;
pub mod victory;
