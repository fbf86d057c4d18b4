//! The action `change_sides`: a unit leaves its slot for one that its enemy keeps ready for such troops.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::belongings::UsualFor;
use crate::army::state::CellKey;
use crate::army::{BySide, Cause, GameWorld, MeasureId, Recruit, Side, SideId, Survey, Unit, View};
use crate::program::{Bool, Choice, Int, Mode, Range, check, mode, note, repeat_while_any, repeats, when};
use crate::source::{Diagnostic, Span};

/// More units than any side can have.
const COUNTLESS: i64 = 1 << 20;
/// Each slot costs nearly as much as a unit, so all sides together keep about this many at most. That is enough for
/// any one of 12 sides of 8 units to end up with them all.
const MOST_SLOTS: i64 = 12 * 96;
/// The slots for one of the troops are never cut to fewer than this.
const FEWEST_SLOTS: i64 = 12;

/// A unit on its way over. Where there is none, `is_going` is false and the rest means nothing.
struct Turncoat {
    is_going: Bool,
    /// Its slot in the side that it leaves.
    place: Int,
    troops: Int,
    name: Int,
    cells: IndexMap<CellKey, Int>,
}

/// The empty slots that a side keeps for units which come over to it.
pub fn turncoat_slots(id: SideId, kinds: &[Recruit], survey: &Survey) -> impl Iterator<Item = Recruit> {
    survey.turncoats.range((id, 0)..=(id, usize::MAX)).flat_map(move |(&(_, troops), &room)| {
        (1..=room).map(move |number| {
            let identity = format!("turncoat {} {number}", kinds[troops].name);
            Recruit { name: identity.replace('_', " "), identity, ..kinds[troops].clone() }
        })
    })
}

impl View<'_> {
    pub(in crate::army) fn change_sides(self, unit: &Unit, span: Span) {
        let most = if self.is_counted { repeats().min(COUNTLESS) } else { COUNTLESS };
        self.world.survey(|survey| *survey.leavers.entry(self.side.id).or_default() += most);
        self.against_the_enemy(|| {
            let waiting = &mut *self.world.in_transit.0.borrow_mut();
            waiting.leaving.get_or_insert((span, false)).1 |= !self.is_quiet;
            unit.is_leaving.set(true);
        });
    }

    /// Writes `acts`, which has the same actions for every slot, of which only `count` will take them.
    pub(in crate::army) fn picking(self, count: Int, acts: impl FnOnce()) {
        let (id, mut before) = (self.side.id, 0);
        self.world.survey(|survey| before = survey.leavers.get(&id).copied().unwrap_or(0));
        acts();
        self.world.survey(|survey| {
            if let Some(leavers) = survey.leavers.get_mut(&id).filter(|leavers| **leavers > before) {
                let each = ((*leavers - before) / self.side.units.len() as i64).min(COUNTLESS);
                *leavers = before + each * count.most().clamp(0, COUNTLESS);
            }
        });
    }
}

impl<'a> GameWorld<'a> {
    /// The slots that each side needs for each of the troops: no more than there are such units to come over, nor than
    /// the rules can send. Past [`MOST_SLOTS`] the troops share what there is, unless a side's `room` asks for more.
    pub(in crate::army) fn room_for_turncoats(&self, survey: &Survey) -> BTreeMap<(SideId, usize), i64> {
        let Range { low: first, high: last } = self.turn.declared();
        let (turns, mut at_large) = (last - first + 1, BTreeMap::<usize, i64>::new());
        for side in survey.leavers.keys().map(|id| &self.sides[id.0]) {
            for troops in 0..self.kinds.len() {
                *at_large.entry(troops).or_default() += ever_has(side, troops, turns, survey);
            }
        }
        let (allowed, mut room) = (MOST_SLOTS / self.sides.len() as i64, BTreeMap::new());
        for side in &self.sides {
            let Some(&sent) = side.start.opponents.iter().filter_map(|enemy| survey.leavers.get(enemy)).max() else {
                continue;
            };
            let in_all = at_large.values().map(|&count| count.min(sent)).sum::<i64>().max(allowed);
            for (&troops, &count) in at_large.iter().filter(|(_, count)| **count > 0) {
                let needed = count.min(sent);
                let share = (needed * allowed / in_all).max(FEWEST_SLOTS).min(needed);
                room.insert((side.id, troops), share.max(side.start.room[troops].unwrap_or(0)));
            }
        }
        room
    }

    /// Sends over the units that are leaving, one of each side at a time, so that the program grows only as the slots do.
    pub(super) fn send_over(&'a self, span: Span, is_told: bool) {
        let (units, is_faced) = (|| self.sides.iter().flat_map(|side| &side.units), self.face_to_face());
        units().for_each(|unit| unit.is_leaving.set(unit.is_leaving.get() & unit.is_alive() & is_faced[unit.side]));
        let strength = |unit: &Unit| self.view(unit.side).strength_of(unit).only_if(unit.is_leaving.get());
        if self.is_in_battle() {
            self.count_turncoats(&self.for_each_side(|side| side.units.iter().map(strength).sum()), &is_faced);
        }
        let any_left = || Bool::any(units().map(|unit| unit.is_leaving.get()));
        let most = self.sides.iter().map(|side| side.units.len()).max().unwrap_or_default();
        repeat_while_any("turncoats", most as u32, any_left, |_| {
            let usual = UsualFor::troops_of(units());
            let going = self.for_each_side(next_to_leave);
            self.views().for_each(|view| view.receive(&going, &usual, is_faced[view.side], span, is_told));
        });
        units().for_each(|unit| unit.is_leaving.set(false));
    }

    /// Outside a battle they are counted with whatever else their rule takes and brings.
    fn count_turncoats(&'a self, lost: &BySide<Int>, is_faced: &BySide<Bool>) {
        let (gained, cause) = (self.opposite(lost, is_faced), || Cause::Rule("turncoats"));
        for view in self.views() {
            let [loss, gain] = [MeasureId::LostTo(cause()), MeasureId::GainedFrom(cause())].map(|id| view.label(id));
            self.ledger.count_if_any(loss.worded("lost to units that change sides in battle"), lost[view.side]);
            self.ledger.count_if_any(gain.worded("gained from units that change sides in battle"), gained[view.side]);
        }
    }
}

/// How many units of some troops a side can muster, raise and buy in a whole campaign, short of great extravagance.
fn ever_has(side: &Side, troops: usize, turns: i64, survey: &Survey) -> i64 {
    let (key, mustered) =
        ((side.id, troops), side.start.units.iter().filter(|unit| unit.troops == troops).count() as i64);
    let room = side.start.room[troops].unwrap_or(FEWEST_SLOTS);
    let raised = survey.raised.get(&key).map_or(0, |&at_once| (turns * at_once.max(1)).max(room));
    let bought = survey.bought.get(&key).map_or(0, |room| turns * (mustered + room.most.min(FEWEST_SLOTS)));
    mustered * if side.start.afresh { turns } else { 1 } + raised + bought
}

/// Takes the first of a side's units that is leaving out of its slot.
fn next_to_leave(side: &Side) -> Turncoat {
    let chosen = Choice::least(&side.units.iter().map(|unit| (unit.is_leaving.get(), Int::ZERO)).collect_vec());
    let its = |numbers: Vec<Int>| {
        // Counted from the least, a number that all slots share stays a constant.
        let least = numbers.iter().map(|number| number.range().low).min().unwrap_or_default();
        chosen.amount(numbers.into_iter().map(|number| number - least).enumerate()) + least
    };
    let mut cells = IndexMap::<_, Vec<_>>::new();
    for (key, cell, _) in side.units.iter().flat_map(Unit::belongings) {
        cells.entry(key).or_default().push(cell.get());
    }
    let of_unit = |read: fn(&Unit) -> Int| its(side.units.iter().map(read).collect());
    let turncoat = Turncoat {
        is_going: chosen.is_made,
        place: of_unit(|unit| (unit.place as i64).into()),
        troops: of_unit(|unit| (unit.troops as i64).into()),
        name: of_unit(Unit::known_as),
        cells: cells.into_iter().map(|(key, numbers)| (key, its(numbers))).collect(),
    };
    for (unit, &is_chosen) in side.units.iter().zip(&chosen.marks) {
        when(is_chosen, || {
            unit.is_leaving.set(false);
            // Hits that it was given on its way out are the enemy's gain.
            unit.given_back.set(0);
            unit.remove();
        });
    }
    turncoat
}

impl View<'_> {
    /// Puts the unit that is leaving the enemy, if one is, in the first empty slot for its troops.
    fn receive(self, going: &BySide<Turncoat>, usual: &UsualFor, is_faced: Bool, span: Span, is_told: bool) {
        let (world, side) = (self.world, self.side);
        let its = |part: &dyn Fn(&Turncoat) -> Int| world.of_enemy(side, |enemy| part(&going[enemy]));
        let (comes, troops) = (is_faced & its(&|unit| unit.is_going.into()).above(0), its(&|unit| unit.troops));
        let slots = side.units.iter().filter(|slot| slot.turncoat.is_some()).collect_vec();
        // A slot that was emptied this turn still holds its side's losses in the battle, and so is the last resort.
        let suits = |slot: &&Unit| {
            (comes & !slot.is_alive() & troops.equals(slot.troops as i64), slot.lost_this_battle.get().above(0).into())
        };
        let chosen = Choice::least(&slots.iter().map(suits).collect_vec());
        for kind in (0..world.kinds.len()).filter(|_| mode() != Mode::Inspecting) {
            let room = slots.iter().filter(|slot| slot.troops == kind).count();
            check(!comes | chosen.is_made | troops.differs_from(kind as i64), |_| self.no_room(kind, room).at(span));
        }
        let bring = |(key, ..): (CellKey, _, _)| {
            let is_brought = its(&|unit| Bool::from(unit.cells.contains_key(&key)).into()).above(0);
            let number = its(&|unit| unit.cells.get(&key).copied().unwrap_or(Int::ZERO));
            (key, (is_brought, number))
        };
        let brought: FxHashMap<_, _> = slots.iter().take(1).flat_map(|slot| slot.belongings()).map(bring).collect();
        let name = its(&|unit| unit.name);
        for (slot, &is_chosen) in slots.iter().zip(&chosen.marks) {
            when(is_chosen, || {
                for (key, cell, start) in slot.belongings() {
                    let (is_brought, number) = brought[&key];
                    cell.hold(
                        is_brought.select(number, start).assume(usual.range(slot.troops, key).hull(Range::only(start))),
                    );
                }
                slot.welcome(name);
                note!(
                    if is_told.into(), slot,
                    "{} goes over to {side} with {}, as its {}",
                    self.enemy_unit_title(its(&|unit| unit.place)), slot.tell(slot.hits.get()), slot.name
                );
            });
        }
    }

    fn enemy_unit_title(self, place: Int) -> String {
        let sides = &self.world.sides;
        let slots_before = |enemy: SideId| sides[..enemy.0].iter().map(|side| side.units.len() as i64).sum::<i64>();
        let number = self.world.of_enemy(self.side, |enemy| Int::from(slots_before(enemy))) + place;
        number.named(sides.iter().flat_map(|side| &side.units)).to_string()
    }

    fn no_room(self, troops: usize, room: usize) -> Diagnostic {
        let (side, kind) = (self.side, &self.world.kinds[troops].name);
        let mend = format!(
            "the limit here is {room} at a time; raise it with `room.{kind} = {}` under each side",
            (2 * room).clamp(1, 500)
        );
        Diagnostic::error(format!("more units of `{kind}` have gone over to {side} than it can hold")).mend(mend)
    }
}
