//! Who leaves and who comes back once a battle is over.

use crate::army::{Cause, GameWorld, Unit, View};
use crate::campaign::state::Campaign;
use crate::program::{Int, note, when};

/// Hits that are detached miss the battle, and rejoin their units when it is over.
pub fn without_detachments(world: &GameWorld, battle: impl FnOnce()) {
    let units = world.sides.iter().flat_map(|side| &side.units);
    let away: Vec<_> = units
        .filter(|unit| unit.detached.get() != Int::ZERO)
        .map(|unit| (unit, unit.lose(unit.detached.get())))
        .collect();
    battle();
    away.into_iter().for_each(|(unit, hits)| _ = unit.restore(hits.only_if(unit.is_alive())));
}

pub fn dismiss_temporary_units<'a>(world: &'a GameWorld<'a>) {
    world.each_side(
        |side| side.fights.get(),
        |view| {
            for unit in &view.side.units {
                when(unit.temporary.get() & unit.is_alive(), || {
                    unit.remove();
                    note!(unit, "{unit} leaves");
                });
            }
        },
    );
}

pub fn receive_hits_due(campaign: Campaign) {
    let world = campaign.world;
    let units = || world.sides.iter().flat_map(|side| &side.units).filter_map(|unit| Some((unit, *unit.due.first()?)));
    if units().next().is_some() {
        world.heading(1, || "Arrivals".into());
    }
    campaign.account(Cause::Rule("arrivals"), "hits that arrive after a wait", || {
        for (unit, due) in units() {
            let arrived = unit.restore(due.get());
            let turned_away = || arrived.below(due.get()).says(", as it has no room for more", "");
            note!(
                if due.get().above(0), unit,
                "{unit} gets {}{}: now {}", arrived.of("hit"), turned_away(), unit.hits.get()
            );
            due.set(0);
        }
    });
    world.heading(1, || "After recovery".into());
}

/// Destroys the units that are at 0 with nothing due back, but for those whose troops say that they live on.
pub fn destroy<'a>(world: &'a GameWorld<'a>) {
    let spare_or_destroy = |(unit, view): (&Unit, View)| {
        let (name, troops) = world.library.troops.iter().nth(unit.troops)?;
        let (is_spared, formula) = unit.is_spared.zip(troops.lives_on.as_ref())?;
        when(unit.is_alive() & !unit.has_hits_or_some_due() & !is_spared.get(), || {
            let lives = view.test(&format!("troops.{name}.lives_on"), formula);
            note!(unit, "{unit} {}", lives.says("has no hits left, but lives on", "is destroyed"));
            is_spared.set(lives);
            unit.alive.set(lives);
        });
        Some(())
    };
    if world.kinds.iter().any(|kind| kind.may_live_on) {
        world.each_side(|side| world.is_playing(side), |view| view.units().for_each(|unit| _ = spare_or_destroy(unit)));
    }
    bury(world);
}

/// Any other unit at 0 with nothing due back is destroyed. Who lives follows from that alone, so burying again as each
/// turn opens, and at the end, spares the program from carrying it.
pub fn bury(world: &GameWorld) {
    for unit in world.sides.iter().flat_map(|side| &side.units) {
        let lives = unit.has_life_in_it();
        note!(if unit.is_alive() & !lives, unit, "{unit} is destroyed");
        unit.alive.set(lives);
    }
}
