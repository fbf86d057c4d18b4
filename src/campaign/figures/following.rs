//! What a story needs in order to follow one side: whom it faces, and where it stands.

use itertools::Itertools;

use crate::army::{GameWorld, SideId};
use crate::program::{Bool, Int, NoteKind, Who, count_ahead, note, write_note};

/// Leaves a mark with the place in the file of the side whose part is now told too, or with -1 when that is over.
pub const FACING: &str = "the side that is faced";

fn face(opponent: Int) {
    write_note(NoteKind::Mark, &Who { name: FACING.into(), ..Who::default() }, || opponent.to_string());
}

pub fn meet(world: &GameWorld, followed: SideId) {
    let side = &world.sides[followed.0];
    face(side.is_paired.get().select(side.opponent.get(), -1));
}

pub fn part() {
    face(Int::from(-1));
}

pub fn tell_rank<'a>(world: &'a GameWorld<'a>, followed: SideId) {
    let (side, living) = (&world.sides[followed.0], world.sides.iter().map(|side| side.alive.get()).collect_vec());
    let ahead = count_ahead(&world.standings(), &living);
    let level = Bool::count(ahead.iter().zip(&living).map(|(other, &lives)| lives & other.equals(ahead[followed.0])));
    note!(
        if side.alive.get(), side,
        "{side} is {}number {} of {} on points",
        level.above(1).says("joint ", ""), ahead[followed.0] + 1, Bool::count(living.iter().copied())
    );
}
