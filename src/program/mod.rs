//! Symbolic values, with which ordinary Rust writes a program for the machine.
//!
//! Code runs once, inside `compile`, on handles ([`Int`], [`Bool`], [`Fraction`], [`Cell`]) whose operations
//! record instructions. Every value carries the range that it can take, so overflow is ruled out or checked, lanes
//! are as narrow as they can be, and whatever cannot vary folds to a constant and costs nothing.
//!
//! Handles belong to the `compile` call that made them, and mean nothing outside it.

mod allocate;
mod boolean;
mod builder;
mod cell;
mod compile;
mod control;
mod dice;
mod fraction;
mod fuse;
mod graph;
mod idle;
mod int;
mod lists;
mod lower;
mod notes;
mod order;
mod parameters;
mod points;
mod range;
mod schedule;
mod simplify;
mod skips;
mod sum;
mod tabulate;
#[cfg(test)]
mod tests;
mod total;
mod work;

pub use boolean::Bool;
pub use builder::{Mode, at, check, deeper, exhausted, mode, overlook_slips, place, report};
pub use cell::{Cell, Flag, LoopDepth};
pub use compile::{ColumnId, Program, compile, emit, inspect};
pub use control::{
    Selectable, branch, guarded, only_where, repeat, repeat_while, repeat_while_any, repeats, simultaneously, when,
};
pub use dice::{
    MOST_DICE, Who, chance, count_of, die, from_bag, is_switched, key_of, keyed, needed_if, rolling, total_of,
    unforeseen,
};
pub use fraction::Fraction;
pub use int::Int;
pub use lists::{Choice, Claim, Lookup, choose, gather, has_another_as_low, highest, in_queues, least, share_out};
pub(crate) use notes::note;
pub use notes::{Event, NoteKind, write_note};
pub use order::{count_ahead, numbered, one_at_random, shuffle};
pub use parameters::{agree_on_rolls_from, any_changed};
pub use points::{ByPoint, across};
pub use range::Range;
pub use sum::{Sum, sum_of};
pub use total::Total;
pub use work::work_on;
