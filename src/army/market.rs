//! What units cost, and the slots that bought ones go into.

use super::{Holder, Side, StateField, Unit, View};
use crate::program::{Bool, Int, Mode, check, mode, note, when};
use crate::source::Diagnostic;

/// The spare slots that a side has for the units that it buys of one of the troops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    /// As many as its rules could ever fill, or else the limit.
    pub most: i64,
    pub given: i64,
}

impl Room {
    pub const LIMIT: i64 = 500;
    /// What a trial records as the slots used, when they were too few.
    pub const RAN_OUT: i64 = 30_000;
}

impl Side<'_> {
    /// Lets formulas use `unit.cost`, unless the designer has a field of that name.
    pub fn name_costs(&mut self) {
        for unit in self.units.iter_mut().chain(&mut self.samples).filter(|unit| unit.state.field("cost").is_none()) {
            unit.state.name("cost", StateField::Held(unit.cost));
        }
    }

    /// How many units it has of the troops in this place.
    pub fn owned(&self, troops: usize) -> Int {
        Bool::count(self.units.iter().filter(|unit| unit.troops == troops).map(Unit::is_alive))
    }
}

impl View<'_> {
    /// What the side's units cost, however worn they are.
    pub fn worth(self) -> Int {
        self.reads(Holder::Unit, "cost");
        self.total(|unit| unit.cost.get().only_if(unit.is_alive()))
    }

    /// Says that the side may buy units like `sample`, but never to have more than `most` of them, if given.
    pub fn may_buy(self, sample: &Unit, most: Option<Int>) {
        self.world.survey(|survey| {
            let starters = self.side.start.units.iter().filter(|unit| unit.troops == sample.troops && unit.is_plain);
            let most = most.map_or(Room::LIMIT, |most| (most - starters.count() as i64).clamp(0, Room::LIMIT).most());
            survey.bought.insert((self.side.id, sample.troops), Room { most, given: most })
        });
    }

    /// Where `is_bought` holds, puts a fresh unit like `sample` in the first slot that is free for it.
    pub fn enlist(self, sample: &Unit, is_bought: Bool, price: Int) {
        let (side, kind, is_trial) = (self.side, &self.world.kinds[sample.troops].name, self.world.known.is_trial);
        let suits = |slot: &&Unit| slot.troops == sample.troops && slot.may_be_raised() && slot.turncoat.is_none();
        let (mut waits, mut spares, mut used) = (is_bought, 0, Int::ZERO);
        for slot in side.units.iter().filter(suits) {
            spares += i64::from(slot.spare);
            let fills = waits & !slot.is_alive();
            when(fills, || {
                slot.raise(false);
                note!(slot, "{side} buys {} for {price}", slot.name);
            });
            (waits, used) = (waits & !fills, fills.select(spares, used));
        }
        if is_trial {
            let so_far = side.slots_used[sample.troops];
            return so_far.set(so_far.get().max(waits.select(Room::RAN_OUT, used)));
        }
        check(!waits | (mode() == Mode::Inspecting).into(), |span| {
            let mend = if spares >= Room::LIMIT {
                "hold the army down with a `cap` or `most_units` under [buying]".to_owned()
            } else {
                let (side, more) = (side.start.keys().next().unwrap_or_default(), (2 * spares).clamp(2, Room::LIMIT));
                format!("give it more with `room.{kind} = {more}` under [{side}], or set a `cap` or `most_units`")
            };
            let message = format!("{side} buys more units of `{kind}` than the {spares} that it has room for");
            Diagnostic::error(message).at(span).mend(mend)
        });
    }
}
