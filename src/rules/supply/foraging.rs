//! Foraging: a side sends out stands, which add to one of its stores before it eats.

use std::sync::Arc;

use itertools::Itertools;

use super::{RULE, Stock, amount};
use crate::army::{Actions, Decision, Lasts, Scale, Side, State, StateField, Unit, View};
use crate::formula::{Formula, Value};
use crate::program::{Bool, Cell, Claim, Int, note, share_out, when};
use crate::source::settings;

const MOST_STANDS: i64 = 10_000;
const LATEST: i64 = 1000;

settings! {
    /// Sending stands out to add to a store.
    pub struct Foraging {
        /// Which units can send stands.
        who: Formula = "true",
        /// The most stands that the side can send in a turn.
        most: Formula,
        /// What they bring in, all together. It may read `side.foraging` and `store`.
        yields: Formula,
        /// The rounds that they miss of the next battle, if it is fought by rounds. The rest of their unit is on time.
        late_by: Option<Formula>,
        /// What becomes of each unit that sends any, as a list of actions.
        r#do: Actions = "[]",
    }
}

pub const FORAGE: Decision = Decision { name: "forage", about: "how many stands a side sends foraging", default: "0" };

pub const FORAGER: Decision =
    Decision { name: "forager", about: "which units send their stands foraging first", default: "-unit.stands" };

pub const FORAGE_FOR: Decision =
    Decision { name: "forage_for", about: "the store that foragers add to; by default the first listed", default: "0" };

/// The stands that a side has out, in all and from each slot.
pub struct Foragers<'a> {
    rule: &'a Foraging,
    total: Cell,
    sent: Vec<Cell>,
    rounds_late: Cell,
}

impl Foraging {
    pub fn declare<'a>(&'a self, side: &mut Side) -> Foragers<'a> {
        let count = |state: &mut State| {
            let stands = state.cell(Lasts::Campaign, 0, 0..=MOST_STANDS);
            state.name("foraging", StateField::shown(move || stands.get()));
            stands
        };
        self.r#do.declare(side);
        let sent = side.units.iter_mut().map(|unit| count(&mut unit.state)).collect();
        let rounds_late = side.state.cell(Lasts::Campaign, 0, 0..=LATEST);
        Foragers { rule: self, total: count(&mut side.state), sent, rounds_late }
    }
}

impl Foragers<'_> {
    pub(super) fn forage(&self, view: View, stocks: &[Stock], names: &Arc<[String]>) {
        self.send(view);
        let stands = self.total.get();
        view.world.ledger.count(view.rule_label("stands_foraging", "stands sent foraging", Scale::Count, RULE), stands);
        when(stands.above(0), || {
            let sought = view.picks(FORAGE_FOR.name, names);
            let locals = [("store", Value::Word(sought, names.clone()))];
            let found = amount(view.knowing(&locals), "supply.foraging.yields", &self.rule.yields);
            for (stock, place) in stocks.iter().zip(0..) {
                when(sought.equals(place), || {
                    stock.add(view, found, self.rule.yields.span);
                    note!(view, "{} forages {found} {}: now {}", view.side, stock.words(), stock.held.get());
                });
            }
            if let Some(late_by) = &self.rule.late_by {
                self.rounds_late.set(view.whole("supply.foraging.late_by", late_by).clamp(0, LATEST));
            }
            for ((_, view), sent) in view.units().zip(&self.sent) {
                when(sent.get().above(0), || self.rule.r#do.take("supply.foraging.do", view));
            }
        });
    }

    /// The hits that a unit's foragers have yet to bring back in this round of a battle.
    pub fn hits_away(&self, unit: &Unit, round: Int) -> Int {
        (self.sent[unit.place].get() * unit.hits_per_stand).only_if(round.at_most(self.rounds_late.get()))
    }

    fn send(&self, view: View) {
        let most = view.whole("supply.foraging.most", &self.rule.most).clamp(0, MOST_STANDS);
        let wanted = view.whole(FORAGE.name, &view.answer(&FORAGE)).clamp(0, most);
        let ranks = view.ranks(FORAGER.name, &view.answer(&FORAGER));
        let claim = |(unit, view): (&Unit, View)| {
            let can: Bool = unit.is_alive().and_then(|| view.test("supply.foraging.who", &self.rule.who));
            Claim { rank: ranks[unit.place], want: unit.stands().min(wanted).only_if(can) }
        };
        let shares = share_out(wanted, &view.units().map(claim).collect_vec());
        self.total.set(shares.iter().copied().sum::<Int>().min(wanted));
        for ((unit, sent), share) in view.side.units.iter().zip(&self.sent).zip(shares) {
            sent.set(share);
            note!(if share.above(0), unit, "{unit} sends {} foraging", share.of("stand"));
        }
    }
}
