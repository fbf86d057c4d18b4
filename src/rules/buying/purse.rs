//! The side track that holds a side's money.

use crate::army::{Holder, Lasts, StateField, View};
use crate::program::{Cell, Int, report};
use crate::source::{Diagnostic, Spanned};

/// More than lies between the lowest and the highest that a track can be.
pub const MOST: i64 = 2_000_000_000;

#[derive(Clone, Copy)]
pub struct Purse<'a> {
    pub name: &'a str,
    /// False for a track that starts afresh each turn.
    pub carries_over: bool,
    track: Cell,
    has_limits: bool,
    /// Spending stops here.
    kept: Int,
}

impl<'a> Purse<'a> {
    /// `None`, with the mistake reported, unless the side has such a track and it is a number.
    pub fn named(written: &'a Spanned<String>, view: View) -> Option<Purse<'a>> {
        let (name, state) = (written.strip_prefix("side.").unwrap_or(written), &view.side.state);
        let (track, has_limits) = match state.field(name) {
            Some(StateField::Number(track)) => (*track, false),
            Some(StateField::Held(track)) => (*track, true),
            Some(StateField::Mistaken) => return None,
            Some(_) => {
                let error = Diagnostic::error(format!("`side.{name}` cannot hold money")).at(written.span);
                report(error.mend("name a side track of your own that is a number, such as `tracks.side.gold = 0`"));
                return None;
            }
            None => {
                let error = Diagnostic::error(format!("there is no side track `{name}` to be the purse"));
                report(error.at(written.span).mend(format!("add `tracks.side.{name} = 0`, or the money at the start")));
                return None;
            }
        };
        view.reads(Holder::Side, name);
        view.world.survey(|survey| *survey.changed.entry(Holder::Side.field(name)).or_insert(written.span));
        Some(Purse { name, carries_over: state.lasts(track) == Lasts::Campaign, track, has_limits, kept: Int::ZERO })
    }

    pub fn words(self) -> String {
        self.name.replace('_', " ")
    }

    pub fn money(self) -> Int {
        self.track.get()
    }

    /// This, with spending stopped at `kept`, or at the track's `min` if that is higher.
    pub fn keeping(self, kept: Int) -> Purse<'a> {
        let limits = self.track.declared();
        Purse { kept: kept.clamp(limits.low, limits.high), ..self }
    }

    /// What may still be spent.
    pub fn spare(self) -> Int {
        (self.money() - self.kept).max(0)
    }

    /// Gives what went in, which the track's limits may have cut down.
    pub fn pay_in(self, amount: Int) -> Int {
        let (before, limits) = (self.money(), self.track.declared());
        self.track.set(if self.has_limits {
            (before + amount).clamp(limits.low, limits.high)
        } else {
            before + amount
        });
        self.money() - before
    }

    /// Takes out no more than is spare.
    pub fn pay(self, amount: Int) {
        self.track.change_by(-amount);
    }
}
