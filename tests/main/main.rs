//! The product from outside, as one test binary so that it is linked once.

mod aims;
mod any_input;
mod battlefield;
mod battles;
mod binary;
mod commands;
mod duel;
mod estimates;
mod fit;
mod italy;
mod keeping;
mod layout;
mod limits;
mod officers;
mod optimised;
mod overrides;
mod questions;
mod rally_limits;
mod refusals;
mod repeatable;
mod report_findings;
mod report_page;
mod route;
mod rulebook;
mod sections;
mod tutorial;
