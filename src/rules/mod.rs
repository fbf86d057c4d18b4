//! One file for each rule: its settings, the decisions that it leaves to the player, its steps and its findings.
//!
//! Rules never import each other. `campaign` puts them in order.

// The parts of every campaign, which are no sections of their own.
pub mod breaking;
pub mod house_rules;
pub mod measures;
pub mod melee;
pub mod pairing;
pub mod quick;
pub mod targets;
pub mod victory;

crate::rulebook::rules! {
    route::Route,
    cohesion::Cohesion,
    casualties::Casualties,
    officers::Officers,
    recovery::Recovery,
    rest::Rest,
    replacements::Replacements,
    merging::Merging,
    supply::Supply,
    promotion::Promotion,
    command::Command,
    buying::Buying,
    #[cfg(test)]
    desertion::Desertion,
}
