//! Pairing: who meets whom, where play decides it. A side has at most one battle a turn, and allies never meet.
//!
//! Every tie is diced, so the order of the sides in the file changes only luck. Those dice are not shown.

pub mod challenge;
pub mod playoffs;
pub mod random;
pub mod swiss;

use itertools::Itertools;

use crate::army::{BySide, GameWorld, Side, the_campaign};
use crate::program::{Bool, Choice, Int, Lookup, count_ahead, gather, needed_if, rolling, shuffle};

/// Each side's opponent by its [`number`], or 0 if it has none.
pub type Opponents = BySide<Int>;

/// A side's place in the file, from 1.
pub fn number(side: &Side) -> Int {
    Int::from(side.id.0 as i64 + 1)
}

/// Rolls dice that the organiser rolls, and the players do not see.
pub fn by_lot<T>(purpose: &str, roll: impl FnOnce() -> T) -> T {
    needed_if(|| Bool::NO, || rolling(purpose, &the_campaign(), roll))
}

fn living(world: &GameWorld) -> Vec<Bool> {
    world.sides.iter().map(|side| world.is_playing(side)).collect()
}

/// A place from 1 for each of the sides that are marked, in any order.
fn draw(world: &GameWorld, marked: &[Bool]) -> Vec<Int> {
    shuffle(marked.iter().zip(&world.sides).map(|(&marked, side)| (marked, side.who.key)))
}

/// Each living side's place from 1, by some lists of scores.
fn places(world: &GameWorld, purpose: &str, mut scores: Vec<Vec<Int>>) -> BySide<Int> {
    let living = living(world);
    scores.push(by_lot(purpose, || draw(world, &living)));
    count_ahead(&scores, &living).into_iter().map(|ahead| ahead + 1).collect()
}

/// Pairs each side with the one whose seat it is to face. A side with no seat has 0 for both.
fn face(world: &GameWorld, seats: &[Int], facing: &[Int]) -> Opponents {
    let numbers = world.sides.iter().zip(seats).map(|(side, &seat)| (seat, number(side).only_if(seat.above(0))));
    Lookup::new(numbers).each(facing).into_iter().collect()
}

/// The number of the side that has been chosen, or 0.
fn number_of(chosen: &Choice, world: &GameWorld) -> Int {
    chosen.amount(world.sides.iter().map(number).enumerate())
}

/// Something of the side with this number. For 0 it means nothing.
fn of_side(number: Int, amounts: &[Int]) -> Int {
    gather(number, amounts.iter().zip(1..).map(|(&amount, number)| (number, amount))).unwrap_or(Int::ZERO)
}

/// For each side, whether it may meet the one with this number, as it is neither that side nor its ally.
fn may_meet(world: &GameWorld, other: Int) -> Vec<Bool> {
    let team = |side: &Side| Int::from(side.start.team as i64);
    let has_allies = world.teams.len() < world.sides.len();
    let theirs = if has_allies { of_side(other, &world.sides.iter().map(team).collect_vec()) } else { other - 1 };
    world.sides.iter().map(|side| theirs.differs_from(team(side))).collect()
}
