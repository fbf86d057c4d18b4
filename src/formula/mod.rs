//! The formulas that a designer writes wherever a rule takes a number: their syntax, and the program they emit.

mod emit;
mod functions;
mod lex;
mod mistakes;
mod names;
mod parse;
mod rolls;
mod syntax;
mod table;
mod value;

pub use functions::FUNCTIONS;
pub use mistakes::Mistakes;
pub use syntax::{Die, Expr, Formula, Kind, Operator};
pub use table::DiceTable;
pub use value::{Members, Scope, Value};
