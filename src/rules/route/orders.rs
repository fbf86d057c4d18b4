//! The day's orders: what the policy asks for, as far as the rules allow it.

use super::Corps;
use crate::army::{Decision, View};
use crate::formula::Value;
use crate::program::{Bool, Int, branch, only_where};
use crate::source::keywords;

keywords! {
    /// What a corps does with its day.
    pub enum Order {
        /// It marches towards the enemy, and attacks if it reaches him.
        Advance = "advance",
        /// It stands still.
        Halt = "halt",
        /// It marches towards its own end of the route.
        Retreat = "retreat",
        /// It stands still, and sets up a depot if it can.
        Depot = "depot",
    }
}

impl Order {
    pub fn number(self) -> Int {
        Int::from(self as i64)
    }
}

pub const ORDER: Decision = Decision {
    name: "order",
    about: "what a corps does with its day: advance, halt, retreat, or depot to halt and set one up",
    default: "advance",
};

pub const PURSUE: Decision =
    Decision { name: "pursue", about: "whether a corps follows a beaten enemy today", default: "true" };

pub const OCCUPY: Decision = Decision {
    name: "occupy",
    about: "whether a corps that attacked and won, and does not pursue, moves onto the battlefield next day",
    default: "true",
};

pub const PACE: Decision = Decision {
    name: "pace",
    about: "the squares that a corps moves when it advances, pursues or chooses to retreat; it may read `order`",
    default: "full_pace",
};

/// What a corps means to do, before the enemy's move is known.
pub(super) struct Intent {
    pub order: Int,
    pub pursues: Bool,
    /// In squares. At most one of the two is above 0.
    pub ahead: Int,
    pub back: Int,
}

impl Corps<'_> {
    /// A beaten corps cannot advance, and its enemy only by pursuing or onto the battlefield.
    pub(super) fn give_orders(&self, view: View, enemy: &Corps) -> Intent {
        let words = Order::ALL.map(|order| order.to_string());
        let pursues = enemy.is_beaten().and_then(|| view.decides(&PURSUE));
        let attacked = self.order.get().equals(Order::Advance.number());
        let occupies = (enemy.lost_yesterday() & attacked & !pursues).and_then(|| view.decides(&OCCUPY));
        let follows_up = pursues | occupies;

        let asked = only_where(!follows_up, || view.picks(ORDER.name, &words));
        let is_barred = asked.equals(Order::Advance.number()) & (self.is_beaten() | enemy.is_beaten());
        let order = follows_up.select(Order::Advance.number(), is_barred.select(Order::Halt.number(), asked));

        let [advances, retreats] = [Order::Advance, Order::Retreat].map(|kind| order.equals(kind.number()));
        let pace = only_where((advances | retreats) & !occupies, || {
            let full = self.full_pace(view, pursues);
            let locals = [("order", Value::word(order, &words)), ("full_pace", full.into())];
            view.knowing(&locals).whole(PACE.name, &view.answer(&PACE)).clamp(0, full)
        });
        let to_last_square = (self.depth() - 1).max(0);
        Intent {
            order,
            pursues,
            ahead: occupies.select(1, pace).only_if(advances),
            back: pace.min(to_last_square).only_if(retreats),
        }
    }

    fn full_pace(&self, view: View, pursues: Bool) -> Int {
        let marching = || view.whole("route.march", &self.rule.march);
        let squares = match &self.rule.pursuit {
            Some(pursuit) => branch(pursues, || view.whole("route.pursuit", pursuit), marching),
            None => marching(),
        };
        squares.clamp(0, self.heading.squares)
    }
}
