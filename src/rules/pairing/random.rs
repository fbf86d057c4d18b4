//! Random pairings: every pairing of the living sides is as likely as any other. With teams, every one of those with
//! most battles.

use itertools::{Itertools, izip};

use super::{Opponents, by_lot, draw, face, living, of_side};
use crate::army::{GameWorld, Side};
use crate::program::{Bool, Cell, Choice, Flag, Int, key_of, keyed, repeat_while, shuffle};
use crate::source::Diagnostic;

/// The least likely draw, for three or four large teams, is lawful about one time in thirty.
const MOST_DRAWS: u32 = 10_000;

pub fn pair(world: &GameWorld) -> Opponents {
    let has_allies = world.teams.len() < world.sides.len();
    by_lot("schedule", || if has_allies { pair_teams(world) } else { neighbours(world, &draw(world, &living(world))) })
}

/// The first seat faces the second, the third the fourth, and so on.
fn neighbours(world: &GameWorld, seats: &[Int]) -> Opponents {
    let facing = |&seat: &Int| (seat - 1 + seat.remainder(2) * 2).max(0);
    face(world, seats, &seats.iter().map(facing).collect_vec())
}

/// The largest team is given opponents first, and the sides that are left over meet each other. If that pairs allies,
/// the whole draw is made again.
fn pair_teams(world: &GameWorld) -> Opponents {
    let (living, count) = (living(world), world.sides.len() as i64);
    let sizes =
        world.teams.iter().map(|team| Bool::count(team.members.iter().map(|side| living[side.0]))).collect_vec();
    let largest = Choice::least(&sizes.iter().map(|&size| (Bool::YES, -size)).collect_vec());
    let is_of_largest = world.sides.iter().map(|side| living[side.id.0] & largest.marks[side.start.team]).collect_vec();
    let (most, all) = (largest.amount(sizes.into_iter().enumerate()), Bool::count(living.iter().copied()));
    // Unless the largest team has sides to spare, an odd number is made up with an empty seat that anyone may draw.
    let empty_seat = (all.remainder(2).above(0) & (most * 2).below(all), key_of("the empty seat"));
    let seat_all = || {
        let firsts = keyed(key_of("the largest team"), || draw(world, &is_of_largest));
        let others = izip!(&living, &is_of_largest, &world.sides)
            .map(|(&lives, &is_first, side)| (lives & !is_first, side.who.key));
        let seat = |(first, other): (Int, Int)| first.above(0).select(first * 2 - 1, other + other.min(most));
        neighbours(world, &firsts.into_iter().zip(shuffle(others.chain([empty_seat]))).map(seat).collect_vec())
    };
    if world.teams.len() == 2 {
        return seat_all();
    }
    let teams = world.sides.iter().map(|side| Int::from(side.start.team as i64)).collect_vec();
    let (opponents, is_lawful) = (world.sides.iter().map(|_| Cell::new(0, 0..=count)).collect_vec(), Flag::new(false));
    let endless =
        Diagnostic::error("no draw could be found that keeps allies apart").mend("list the pairs in `schedule`");
    repeat_while(
        "the draw",
        MOST_DRAWS,
        Some(endless),
        |_| !is_lawful.get(),
        |_| {
            let drawn = seat_all();
            let meets_an_ally =
                |side: &Side| drawn[side].above(0) & of_side(drawn[side], &teams).equals(teams[side.id.0]);
            is_lawful.set(!Bool::any(world.sides.iter().map(meets_an_ally)));
            opponents.iter().zip(drawn.iter()).for_each(|(kept, &drawn)| kept.set(drawn));
        },
    );
    opponents.iter().map(|opponent| opponent.get()).collect()
}
