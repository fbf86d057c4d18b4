//! What a story needs in order to follow one side: whom it faces, and where it stands.

use crate::army::{GameWorld, SideId};
use crate::program::{Bool, Int, NoteKind, Who, note, write_note};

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
    let (side, ranks) = (&world.sides[followed.0], world.ranks());
    let living = || world.sides.iter().map(|side| side.alive.get());
    let level = Bool::count(living().zip(&ranks).map(|(lives, other)| lives & other.equals(ranks[followed.0])));
    note!(
        if side.alive.get(), side,
        "{side} is {}number {} of {} on points",
        level.above(1).says("joint ", ""), ranks[followed.0], Bool::count(living())
    );
}
