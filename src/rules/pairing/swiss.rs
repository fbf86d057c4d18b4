//! Swiss pairings: sides that are near each other in the table meet, and meet again only if they must.

use itertools::{Itertools, izip};

use super::{Opponents, living, may_meet, number, number_of, of_side, places};
use crate::army::{BySide, GameWorld, Side};
use crate::program::{
    Bool, Cell, Choice, Flag, Int, Lookup, NoteKind, Who, key_of, note, repeat_while_any, when, write_note,
};

/// Whom each side has met, in whichever way takes fewer cells.
pub enum Meetings {
    /// Its opponent in each of the turns so far.
    ByTurn(BySide<Vec<Cell>>),
    /// How often it has met each side.
    BySide(BySide<Vec<Cell>>),
}

impl Meetings {
    pub fn declare(world: &GameWorld, turns: i64) -> Meetings {
        let sides = world.sides.len() as i64;
        let cells =
            |count, most| world.sides.iter().map(|_| (0..count).map(|_| Cell::new(0, 0..=most)).collect()).collect();
        if turns <= sides { Meetings::ByTurn(cells(turns - 1, sides)) } else { Meetings::BySide(cells(sides, turns)) }
    }

    pub fn record(&self, opponents: &Opponents) {
        let (Meetings::ByTurn(all) | Meetings::BySide(all)) = self;
        for (cells, &opponent) in all.iter().zip(opponents.iter()) {
            if let Meetings::ByTurn(_) = self {
                let later = cells.iter().skip(1).map(|cell| cell.get()).chain([opponent]).collect_vec();
                cells.iter().zip(later).for_each(|(cell, opponent)| cell.set(opponent));
            } else {
                cells.iter().zip(1..).for_each(|(times, other)| times.change_by(opponent.equals(other)));
            }
        }
    }

    /// How often a side has met the one with this number, which is not 0.
    fn times(&self, side: &Side, other: Int) -> Int {
        match self {
            Meetings::ByTurn(all) => Lookup::new(all[side].iter().map(|met| (met.get(), Int::ONE))).total(other),
            Meetings::BySide(all) => of_side(other, &all[side].iter().map(|times| times.get()).collect_vec()),
        }
    }
}

/// A turn's pairings as they are being made.
struct Pairing<'a> {
    world: &'a GameWorld<'a>,
    meetings: &'a Meetings,
    /// Each side's place in the table.
    places: BySide<Int>,
    opponents: BySide<Cell>,
}

pub fn pair<'a>(world: &'a GameWorld<'a>, meetings: &'a Meetings) -> Opponents {
    let places = places(world, "schedule.ties", world.standings());
    for side in &world.sides {
        note!(if world.is_playing(side), side, "{side} is number {} in the table", places[side]);
    }
    let opponents = world.sides.iter().map(|_| Cell::new(0, 0..=world.sides.len() as i64)).collect();
    let pairing = Pairing { world, meetings, places, opponents };
    pairing.pair_from_the_top(&pairing.without_the_bye());
    pairing.swap_to_spare_rematches();
    pairing.opponents.map(|opponent| opponent.get())
}

impl Pairing<'_> {
    fn count(&self) -> i64 {
        self.world.sides.len() as i64
    }

    /// If the living sides are odd, the lowest of those with fewest byes has one.
    fn without_the_bye(&self) -> Vec<Bool> {
        let living = living(self.world);
        let are_odd = Bool::count(living.iter().copied()).remainder(2).above(0);
        let claim = |side: &Side| (living[side.id.0] & are_odd, side.byes.get() * self.count() - self.places[side]);
        let bye = Choice::least(&self.world.sides.iter().map(claim).collect_vec());
        living.iter().zip(bye.marks).map(|(&lives, has_bye)| lives & !has_bye).collect()
    }

    /// Each unpaired side takes the highest unpaired side among those that it has met least often.
    fn pair_from_the_top(&self, playing: &[Bool]) {
        let (world, free) = (self.world, playing.iter().map(|&plays| Flag::new(plays)).collect::<BySide<_>>());
        let any_free = || Bool::any(free.iter().map(|free| free.get()));
        repeat_while_any("swiss pairs", self.count() as u32, any_free, |_| {
            let top =
                Choice::least(&world.sides.iter().map(|side| (free[side].get(), self.places[side])).collect_vec());
            let top_number = number_of(&top, world);
            let candidate = |(side, may_meet): (&Side, Bool)| {
                (free[side].get() & may_meet, self.meetings.times(side, top_number) * self.count() + self.places[side])
            };
            let taken =
                Choice::least(&world.sides.iter().zip(may_meet(world, top_number)).map(candidate).collect_vec());
            let taken_number = number_of(&taken, world);
            for (side, &is_top, &is_taken) in izip!(&world.sides, &top.marks, &taken.marks) {
                let opponent = self.opponents[side];
                opponent.set(is_top.select(taken_number, is_taken.select(top_number, opponent.get())));
                free[side].set(free[side].get() & !is_top & !is_taken);
            }
        });
    }

    /// Something of each side's opponent.
    fn across(&self, amounts: &[Int]) -> Vec<Int> {
        self.opponents.iter().map(|opponent| of_side(opponent.get(), amounts)).collect()
    }

    /// Each pair that has met, from the top, swaps partners with the nearest pair above for which that gives two first
    /// meetings, trying higher against higher first. Pairs keep the boards at which they were first made.
    fn swap_to_spare_rematches(&self) {
        let (world, sides, places) = (self.world, &self.world.sides, self.places.iter().as_slice());
        let board = |(&own, theirs): (&Int, Int)| Cell::new(own.min(theirs), 0..=self.count());
        let boards: BySide<Cell> = places.iter().zip(self.across(places)).map(board).collect();
        let settled_down_to = Cell::new(0, 0..=self.count());
        let higher_sides = || {
            let is_higher =
                |(side, theirs): (&Side, Int)| self.opponents[side].get().above(0) & self.places[side].below(theirs);
            sides.iter().zip(self.across(places)).map(is_higher).collect::<BySide<_>>()
        };
        let rematches = || {
            let has_met = |side: &Side| self.meetings.times(side, self.opponents[side].get()).above(0);
            let is_due = |(side, &is_higher): (&Side, &Bool)| {
                (is_higher & boards[side].get().above(settled_down_to.get()) & has_met(side), boards[side].get())
            };
            sides.iter().zip(higher_sides().iter()).map(is_due).collect_vec()
        };
        let any_rematch = || Bool::any(rematches().into_iter().map(|(is_due, _)| is_due));
        repeat_while_any("swiss swaps", self.count() as u32 / 2, any_rematch, |_| {
            let pair_of = |chosen: &Choice| {
                let its = |cells: &BySide<Cell>| chosen.amount(cells.iter().map(|cell| cell.get()).enumerate());
                (number_of(chosen, world), its(&self.opponents), its(&boards))
            };
            let rematch = Choice::least(&rematches());
            let (high, low, board) = pair_of(&rematch);
            let [new_to_high, new_to_low] = [high, low].map(|other| {
                let is_new = |(side, may_meet): (&Side, Bool)| may_meet & self.meetings.times(side, other).equals(0);
                sides.iter().zip(may_meet(world, other)).map(is_new).collect_vec()
            });
            let partners = self
                .across(&izip!(&new_to_high, &new_to_low).map(|(&high, &low)| Int::from(low) * 2 + high).collect_vec());
            let straight =
                izip!(&new_to_high, &partners).map(|(&own, partner)| own & partner.at_least(2)).collect_vec();
            let crossed = izip!(&new_to_low, &partners).map(|(&own, partner)| own & partner.remainder(2).above(0));
            let helper = |(own, &is_higher, &straight, crossed): (&Cell, &Bool, &Bool, Bool)| {
                (is_higher & own.get().below(board) & (straight | crossed), -own.get())
            };
            let above = Choice::least(
                &izip!(boards.iter(), higher_sides().iter(), &straight, crossed).map(helper).collect_vec(),
            );
            let (first, second, upper_board) = pair_of(&above);
            let is_straight = above.amount(straight.iter().map(|&straight| straight.into()).enumerate()).above(0);
            let (up, down) = (is_straight.select(high, low), is_straight.select(low, high));
            when(above.is_made, || {
                let name = |number: Int| (number - 1).named(sides);
                write_note(NoteKind::Line, &Who { owner: key_of("the organiser"), ..Who::default() }, || {
                    let [high, low, first, second] = [high, low, first, second].map(name);
                    format!("{high} and {low} have met, so they swap with {first} and {second}")
                });
                for side in sides {
                    let swaps = [
                        (first, up, upper_board),
                        (up, first, upper_board),
                        (second, down, board),
                        (down, second, board),
                    ];
                    for (who, opponent, board) in swaps {
                        when(who.equals(number(side)), || {
                            self.opponents[side].set(opponent);
                            boards[side].set(board);
                        });
                    }
                }
            });
            settled_down_to.set(settled_down_to.get().max(board));
        });
    }
}
