//! What passes between sides: changes to the enemy's tracks and to the campaign's, and `take`.
//!
//! All sides play a rule at once, so these are added up out of sight, and land together when the rule ends.

mod belongings;
mod landing;
mod turncoats;

use std::cell::RefCell;
use std::collections::BTreeMap;

use indexmap::IndexMap;

pub(super) use self::turncoats::turncoat_slots;
use super::assign::Target;
use super::scope::NOT_YET_PAIRED;
use super::{BySide, GameWorld, Holder, Side, SideId, StateField, View};
use crate::formula::{Expr, Formula, Kind};
use crate::program::{Cell, Int, LoopDepth, note, place, report, when};
use crate::source::{Diagnostic, Span};

/// The most that one rule's changes to a track can come to, either way.
const LARGEST_SUM: i64 = 1 << 46;

/// What the rule in hand has done to one track so far.
#[derive(Default)]
struct Pending {
    /// The first action on it.
    span: Span,
    /// False if a `say` speaks for every action on it.
    is_told: bool,
    /// The sum of each side's changes to its enemy's track. For a track of the campaign, there is one sum for all.
    changes: BTreeMap<Option<SideId>, Cell>,
    /// How much each side means to take.
    takes: BTreeMap<Option<SideId>, Cell>,
}

/// All that is waiting for the rule in hand to end.
#[derive(Default)]
struct Waiting {
    /// Where the rule began; `None` between rules.
    since: Option<LoopDepth>,
    of_sides: IndexMap<String, Pending>,
    of_campaign: IndexMap<String, Pending>,
    /// The first `change_sides()`, and whether any is told in the trace.
    leaving: Option<(Span, bool)>,
}

#[derive(Default)]
pub(super) struct InTransit(RefCell<Waiting>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    ToEnemy,
    FromEnemy,
    ToCampaign,
}

impl<'a> GameWorld<'a> {
    /// Plays a rule, then lands whatever its actions have passed on. A rule within a rule ends with the outer one.
    pub(super) fn as_one_rule(&'a self, play: impl FnOnce()) {
        let waiting = &self.in_transit.0;
        if waiting.borrow().since.is_some() {
            return play();
        }
        waiting.borrow_mut().since = Some(LoopDepth::here());
        let held = |name: &str| self.sides.iter().map(|side| number_of(side, name)).collect();
        let before: BTreeMap<&str, BySide<Int>> = self.known.taken.iter().map(|name| (&**name, held(name))).collect();
        play();
        let Waiting { of_sides, of_campaign, leaving, .. } = waiting.take();
        of_sides.iter().for_each(|(name, pending)| self.land_on_sides(name, pending, before.get(&**name)));
        of_campaign.iter().for_each(|(name, pending)| self.land_on_campaign(name, pending));
        leaving.into_iter().for_each(|(span, is_told)| self.send_over(span, is_told));
    }
}

fn cell_of(side: &Side, name: &str) -> Option<Cell> {
    side.state.field(name)?.number()
}

fn number_of(side: &Side, name: &str) -> Int {
    cell_of(side, name).map_or(Int::ZERO, Cell::get)
}

impl View<'_> {
    pub(super) fn change_enemy(self, target: Target, amount: &Formula) -> Result<(), Diagnostic> {
        self.check_enemies_have(target, Passing::ToEnemy)?;
        self.against_the_enemy(|| {
            let amount = amount.whole(&self);
            self.pass(Passing::ToEnemy, target, amount);
            self.tell_change(amount, || format!("{}'s {}", self.enemy_title(), target.words()));
        });
        Ok(())
    }

    pub(super) fn change_campaign(self, target: Target, amount: &Formula) -> Result<(), Diagnostic> {
        target.cell(self.changeable(&self.world.campaign, target)?)?;
        let amount = amount.whole(&self);
        self.pass(Passing::ToCampaign, target, amount);
        let whose = if self.is_campaign() { "its" } else { "the campaign's" };
        self.tell_change(amount, || format!("{whose} {}", target.words()));
        Ok(())
    }

    /// The action `take`.
    pub(super) fn take_from_enemy(self, track: &Expr, amount: impl FnOnce() -> Int) -> Result<(), Diagnostic> {
        let Some(name) = track.word() else {
            let name = if let Kind::Name(parts) = &track.kind { parts.last().map(String::as_str) } else { None };
            let error = Diagnostic::error("`take` needs the bare name of a side's track").at(track.span);
            return Err(error.mend(format!("write it like take({}, 2d6)", name.unwrap_or("gold"))));
        };
        let own = Target { owner: "side", name, span: track.span };
        let theirs = Target { owner: "enemy", ..own };
        self.check_field(self.acting_side("take")?, own, Passing::FromEnemy)?;
        self.check_enemies_have(theirs, Passing::FromEnemy)?;
        self.world.survey(|survey| survey.taken.insert(name.into()));
        self.against_the_enemy(|| {
            let amount = amount().max(0);
            self.pass(Passing::FromEnemy, theirs, amount);
            note!(if self.tells(), self, "{} claims {amount} {} from {}", self.who(), own.words(), self.enemy_title());
        });
        Ok(())
    }

    fn check_enemies_have(self, target: Target, passing: Passing) -> Result<(), Diagnostic> {
        let (side, sides) = (self.acting_side(&target.text())?, &self.world.sides);
        let has_it = |side: &Side| side.state.field(target.name).is_some();
        side.start.opponents.iter().map(|enemy| &sides[enemy.0]).try_for_each(|enemy| {
            if !has_it(enemy) && sides.iter().any(has_it) {
                let message = format!("{side} may meet {enemy}, which has no `{}`", target.name);
                let mend = "give it to every side, or write this rule only for those whose enemies have it";
                return Err(Diagnostic::error(message).at(target.span).mend(mend));
            }
            self.check_field(enemy, target, passing)
        })
    }

    fn check_field(self, side: &Side, target: Target, passing: Passing) -> Result<(), Diagnostic> {
        let field = self.changeable(&side.state, target)?;
        if passing == Passing::FromEnemy && matches!(field, StateField::Word(..) | StateField::Flag(_)) {
            let error = Diagnostic::error(format!("`{}` is not a number, so none of it can be taken", target.name));
            return Err(error.at(target.span).mend("`take` moves an amount of a side's track, such as its gold"));
        }
        target.cell(field).map(drop)
    }

    /// Acts only where the side has a battle this turn.
    fn against_the_enemy(self, act: impl FnOnce()) {
        if self.world.awaits_pairing() {
            let mend = NOT_YET_PAIRED.replace("read it", "act on it");
            return report(Diagnostic::error("there is no enemy to act on yet").at(place()).mend(mend));
        }
        let (side, fights) = (self.side, self.side.fights.get());
        note!(if self.tells() & !fights, self, "{side} has no battle, so nothing changes hands");
        when(fights, act);
    }

    fn pass(self, passing: Passing, target: Target, amount: Int) {
        let is_shared = passing == Passing::ToCampaign;
        self.changes(if is_shared { Holder::Campaign } else { Holder::Side }, target.name, target.span);
        let waiting = &mut *self.world.in_transit.0.borrow_mut();
        let tracks = if is_shared { &mut waiting.of_campaign } else { &mut waiting.of_sides };
        let pending = tracks.entry(target.name.into()).or_insert(Pending { span: target.span, ..Pending::default() });
        pending.is_told |= !self.is_quiet;
        let sums = if passing == Passing::FromEnemy { &mut pending.takes } else { &mut pending.changes };
        let new_sum = || Cell::shared(waiting.since.unwrap_or_default(), -LARGEST_SUM..=LARGEST_SUM);
        sums.entry((!is_shared).then_some(self.side.id)).or_insert_with(new_sum).add(amount);
    }

    fn tell_change(self, amount: Int, track: impl Fn() -> String) {
        note!(if self.tells() & amount.at_least(0), self, "{} adds {amount} to {}", self.who(), track());
        note!(if self.tells() & amount.below(0), self, "{} takes {} off {}", self.who(), -amount, track());
    }

    fn enemy_title(self) -> impl std::fmt::Display {
        self.side.opponent.get().named(&self.world.sides)
    }
}
