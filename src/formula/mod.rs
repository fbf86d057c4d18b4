//! The formulas that a designer writes wherever a rule takes a number.

mod lex;
mod parse;
mod syntax;

pub use syntax::{Die, Expr, Formula, Kind, Operator};
