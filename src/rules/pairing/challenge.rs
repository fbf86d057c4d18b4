//! Challenges: the sides act in order of initiative, and each that is not yet paired picks an unpaired opponent.

use itertools::{Itertools, izip};

use super::{Opponents, by_lot, living, may_meet, number_of, places};
use crate::army::{BySide, Decision, GameWorld, Side, View};
use crate::formula::Formula;
use crate::program::{
    Bool, Cell, Choice, Flag, Fraction, Int, gather, guarded, highest, keyed, note, one_at_random, repeat_while_any,
};

pub const OPPONENT: Decision = Decision {
    name: "opponent",
    about: "which side, read as `enemy.NAME`, a side challenges; ties are diced for",
    default: "0",
};

/// Each side's opponent, and whether it made the challenge.
pub fn pair<'a>(world: &'a GameWorld<'a>, initiatives: &[&Formula]) -> (Opponents, BySide<Bool>) {
    let living = living(world);
    let (order, appeals) = world.seated(|| {
        let initiative =
            |view: View| guarded(living[view.side.id.0], || view.number("initiative", initiatives[view.side.id.0]));
        let initiatives = world.views().map(initiative).collect_vec();
        for (view, initiative) in world.views().zip(&initiatives).filter(|(_, own)| own.constant().is_none()) {
            note!(if living[view.side.id.0], view, "{} has an initiative of {initiative}", view.side);
        }
        let order = places(world, "initiative.ties", vec![Fraction::order(&initiatives)]);
        (order, world.views().map(|view| appeals(view, &living)).collect_vec())
    });
    let opponents: BySide<Cell> = world.sides.iter().map(|_| Cell::new(0, 0..=world.sides.len() as i64)).collect();
    let has_acted: BySide<Flag> = world.sides.iter().map(|_| Flag::new(false)).collect();
    let is_free = |side: &Side| living[side.id.0] & opponents[side].get().equals(0);
    let is_waiting = |side: &Side| is_free(side) & !has_acted[side].get();
    repeat_while_any(
        "challenges",
        world.sides.len() as u32,
        || Bool::any(world.sides.iter().map(is_waiting)),
        |_| {
            let next = Choice::least(&world.sides.iter().map(|side| (is_waiting(side), order[side])).collect_vec());
            let challenger = number_of(&next, world);
            let candidate = |(side, may_meet): (&Side, Bool)| {
                let of_each =
                    appeals.iter().zip(1..).filter_map(|(appeals, number)| Some((number, appeals[side.id.0]?)));
                (next.is_made & is_free(side) & may_meet, gather(challenger, of_each).unwrap_or(Int::ZERO))
            };
            let best = highest(&world.sides.iter().zip(may_meet(world, challenger)).map(candidate).collect_vec());
            let picked = by_lot("opponent.ties", || one_at_random(&best));
            let challenged =
                picked.iter().zip(1..).fold(Int::ZERO, |other, (picked, number)| picked.select(number, other));
            for (side, &acts, is_picked) in izip!(&world.sides, &next.marks, picked) {
                note!(if acts & challenged.above(0), side, "{side} challenges {}", (challenged - 1).named(&world.sides));
                opponents[side].set(acts.select(challenged, is_picked.select(challenger, opponents[side].get())));
                has_acted[side].set(has_acted[side].get() | acts);
            }
        },
    );
    (opponents.map(|opponent| opponent.get()), has_acted.map(|has_acted| has_acted.get()))
}

/// How much each side appeals to this one as an opponent, if it can be one.
fn appeals(view: View, living: &[Bool]) -> Vec<Option<Int>> {
    let (world, rank, enemies) = (view.world, view.answer(&OPPONENT), &view.side.start.opponents);
    let appeal = |enemy: &Side| {
        let weigh = || keyed(enemy.who.key, || view.weighing(enemy.id).number(OPPONENT.name, &rank));
        guarded(living[view.side.id.0] & living[enemy.id.0], weigh)
    };
    let ranks = Fraction::ranks(&enemies.iter().map(|enemy| appeal(&world.sides[enemy.0])).collect_vec());
    world.sides.iter().map(|side| Some(ranks[enemies.iter().position(|&enemy| enemy == side.id)?])).collect()
}
