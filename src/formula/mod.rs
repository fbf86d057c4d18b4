//! The formulas that a designer writes wherever a rule takes a number: their syntax, and the program they emit.

mod again;
mod emit;
mod foresight;
mod functions;
mod lex;
mod mistakes;
mod names;
mod parameters;
mod parse;
mod reach;
mod rerolls;
mod rolls;
mod syntax;
mod table;
mod throw;
mod value;

pub use functions::{FUNCTIONS, TOTALS};
pub use mistakes::Mistakes;
pub use parameters::standing_in;
pub use syntax::{Die, Expr, Formula, Kind, Operator};
pub use table::{DiceTable, MOST_ROLLS, endless};
pub use throw::{IT, Rolls, Throw, name_is_taken};
pub use value::{Members, Scope, Value};
