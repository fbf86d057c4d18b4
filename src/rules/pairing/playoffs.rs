//! Play-offs: after the last turn the top sides fight a knock-out, a turn a round, in the usual bracket.
//!
//! Each side in it holds the line of the best seed that could stand there. With eight left, line 1 meets line 8 and
//! line 4 meets line 5; the winners hold lines 1 and 4, and meet in turn.

use itertools::Itertools;

use super::{Opponents, face, places};
use crate::army::{BattleResult, BySide, GameWorld, Side};
use crate::program::{Bool, Cell, Int, note};

pub struct Bracket {
    seeds: i64,
    /// For each side; 0 once it is out.
    lines: BySide<Cell>,
    /// How many lines the round in hand has.
    left: Cell,
}

impl Bracket {
    pub fn declare(world: &GameWorld, seeds: i64) -> Bracket {
        Bracket {
            seeds,
            lines: world.sides.iter().map(|_| Cell::new(0, 0..=seeds)).collect(),
            left: Cell::new(seeds, 0..=seeds),
        }
    }

    /// Seeds are fixed once. With too few sides left, the last ones are missing.
    pub fn seed<'a>(&self, world: &'a GameWorld<'a>) {
        let places = places(world, "playoffs.ties", world.standings());
        for side in &world.sides {
            let seed = places[side].min(self.seeds).only_if(world.is_playing(side) & places[side].at_most(self.seeds));
            side.seed.set(seed);
            self.lines[side].set(seed);
            note!(if seed.above(0), side, "{side} is seed {seed} in the play-offs");
            note!(if world.is_playing(side) & seed.equals(0), side, "{side} misses the play-offs");
        }
    }

    fn line(&self, world: &GameWorld, side: &Side) -> Int {
        self.lines[side].get().only_if(world.is_playing(side))
    }

    fn line_faced(&self, line: Int) -> Int {
        (self.left.get() + 1 - line).max(0).only_if(line.above(0))
    }

    fn round(&self) -> impl std::fmt::Display {
        let halvings = Bool::count([2, 4, 8].map(|lines| self.left.get().above(lines)));
        halvings.named(["the final", "a semi-final", "a quarter-final", "an early round of the play-offs"])
    }

    pub fn pair(&self, world: &GameWorld) -> Opponents {
        let lines = world.sides.iter().map(|side| self.line(world, side)).collect_vec();
        let opponents = face(world, &lines, &lines.iter().map(|&line| self.line_faced(line)).collect_vec());
        for (side, line) in world.sides.iter().zip(lines) {
            note!(if opponents[side].above(0), side, "{side} plays in {}", self.round());
            note!(if line.above(0) & opponents[side].equals(0), side, "{side} has a walkover");
        }
        opponents
    }

    /// The winner goes on. After a draw, or if the two did not fight, the higher seed does.
    pub fn advance(&self, world: &GameWorld) {
        for side in &world.sides {
            let (line, is_paired) = (self.line(world, side), side.is_paired.get());
            let is_higher = side.seed.get().below(world.of_enemy(side, |enemy| world.sides[enemy.0].seed.get()));
            let (has_won, has_lost) = (side.has_result(BattleResult::Winner), side.has_result(BattleResult::Loser));
            let goes_on = line.above(0) & (!is_paired | has_won | (is_higher & !has_lost));
            note!(if goes_on & is_paired & !has_won, side, "{side} goes through as the higher seed");
            note!(if line.above(0) & !goes_on, side, "{side} is knocked out");
            self.lines[side].set(line.min(self.line_faced(line)).only_if(goes_on));
        }
        self.left.set(self.left.get().div_floor(2));
    }

    /// Marks the champion, once the final is over.
    pub fn champion(&self) -> Vec<Bool> {
        self.lines.iter().map(|line| line.get().above(0) & self.left.get().equals(1)).collect()
    }
}
