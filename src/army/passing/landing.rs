//! How a rule's changes and takes land when it ends.

use std::collections::BTreeMap;

use super::{Pending, cell_of, number_of};
use crate::army::roster::LARGEST;
use crate::army::{BySide, GameWorld, Side, SideId, StateField, View};
use crate::program::{Bool, Cell, Int, at, note};

impl<'a> GameWorld<'a> {
    /// Whether each side's enemy faces it in turn. The `opponent` of a side with a bye may be busy with another.
    pub(super) fn face_to_face(&self) -> BySide<Bool> {
        let opponents = self.for_each_side(|side| side.opponent.get());
        self.for_each_side(|side| self.of_enemy(side, |enemy| opponents[enemy]).equals(side.id.0 as i64))
    }

    pub(super) fn for_each_side<T>(&self, work_out: impl Fn(&Side) -> T) -> BySide<T> {
        self.sides.iter().map(work_out).collect()
    }

    /// For each side, its enemy's amount, or 0 if it has no enemy.
    pub(super) fn opposite(&self, amounts: &BySide<Int>, is_faced: &BySide<Bool>) -> BySide<Int> {
        self.for_each_side(|side| self.of_enemy(side, |enemy| amounts[enemy]).only_if(is_faced[side]))
    }

    fn sums(&self, sums: &BTreeMap<Option<SideId>, Cell>) -> BySide<Int> {
        self.for_each_side(|side| sums.get(&Some(side.id)).map_or(Int::ZERO, |sum| sum.get()))
    }

    /// `before` is what each side had as the rule began. It is not known until a `take` has been surveyed.
    pub(super) fn land_on_sides(&'a self, name: &str, pending: &Pending, before: Option<&BySide<Int>>) {
        let is_faced = self.face_to_face();
        let changes = self.opposite(&self.sums(&pending.changes), &is_faced);
        let unknown = self.for_each_side(|_| LARGEST.into());
        let takes = (!pending.takes.is_empty())
            .then(|| self.settle_takes(name, pending, before.unwrap_or(&unknown), &changes, &is_faced));
        for view in self.views() {
            let amount = changes[view.side] + takes.as_ref().map_or(Int::ZERO, |takes| takes[view.side]);
            view.side.state.field(name).into_iter().for_each(|field| land(view, name, field, amount, pending));
        }
    }

    pub(super) fn land_on_campaign(&'a self, name: &str, pending: &Pending) {
        let sum = pending.changes.values().map(|sum| sum.get()).sum();
        self.campaign.field(name).into_iter().for_each(|field| land(self.campaign_view(), name, field, sum, pending));
    }

    /// What each side gains or loses on balance by takes. Two enemies' figures always cancel, and neither's limits cut
    /// them short: what one can no longer give, or the other cannot hold, stays where it is.
    fn settle_takes(
        &'a self,
        name: &str,
        pending: &Pending,
        before: &BySide<Int>,
        changes: &BySide<Int>,
        is_faced: &BySide<Bool>,
    ) -> BySide<Int> {
        let opposite = |amounts: &BySide<Int>| self.opposite(amounts, is_faced);
        let min = |side: &Side| cell_of(side, name).map(|cell| cell.declared().low).filter(|&min| min > -LARGEST);
        let max = |side: &Side| cell_of(side, name).map(Cell::most).filter(|&max| max < LARGEST);
        let to_be_had = opposite(&self.for_each_side(|side| (before[side] - min(side).unwrap_or(0)).max(0)));
        let wanted = self.sums(&pending.takes);
        let claims = self.for_each_side(|side| wanted[side].clamp(0, to_be_had[side]));
        let counterclaims = opposite(&claims);
        let left = opposite(&self.for_each_side(|side| {
            min(side).map_or(LARGEST.into(), |min| (number_of(side, name) + changes[side].max(0) - min).max(0))
        }));
        let room = |side: &Side| {
            max(side)
                .map_or(LARGEST.into(), |max| (Int::from(max) - number_of(side, name) - changes[side].min(0)).max(0))
        };
        let gains =
            self.for_each_side(|side| (claims[side] - counterclaims[side]).clamp(0, left[side].min(room(side))));
        for view in self.views().filter(|_| pending.is_told) {
            let side = view.side;
            let got = || gains[side] + claims[side].min(counterclaims[side]);
            let why = || {
                let is_full = gains[side].equals(room(side)) & got().below(claims[side]);
                let reason = is_full.select(2, 1).only_if(got().below(wanted[side]));
                reason.named(["", ", which has no more to give", ", and can hold no more"])
            };
            note!(
                if wanted[side].above(0), side,
                "{side} takes {} {} from {}{}", got(), name.replace('_', " "), view.enemy_title(), why()
            );
        }
        let losses = opposite(&gains);
        self.for_each_side(|side| gains[side] - losses[side])
    }
}

fn land(view: View, name: &str, field: &StateField, amount: Int, pending: &Pending) {
    let Some(cell) = field.number().filter(|_| amount != Int::ZERO) else { return };
    at(pending.span, || view.store(name, field, cell.get() + amount, pending.span));
    note!(
        if amount.differs_from(0) & pending.is_told.into(), view,
        "{}: {} is now {}", view.who(), name.replace('_', " "), field.value()
    );
}
