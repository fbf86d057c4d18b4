//! One store: what arrives, who is served from it, and what becomes of those who go short.

use itertools::Itertools;

use super::limits::{foresee, put};
use super::{
    DepotsInReach, MOST_STOCK, amount, {FIRST_TURN_SHORT, GOES_SHORT, NEED_MET, TURNS_OUT, TURNS_SHORT},
};
use crate::army::{Actions, Decision, Lasts, Role, RuleMeasure, Scale, Side, State, StateField, Unit, Values, View};
use crate::formula::Formula;
use crate::program::{Cell, Claim, Flag, Int, note, only_where, share_out, when};
use crate::source::{Diagnostic, Span, Spanned, keywords, settings};

keywords! {
    /// When a side counts as having run out.
    pub enum RunsOut {
        /// When it needs some and has none at all to hand out.
        NoneToHandOut = "none_to_hand_out",
        /// When it has none left after this turn's are used.
        NoneLeft = "none_left",
    }
}

settings! {
    /// One kind of supply.
    pub struct Store {
        /// What the side starts with.
        start: Formula = "0",
        /// The most that it can hold. Any more goes to waste.
        max: Option<Formula>,
        /// What arrives each turn, before any is used.
        resupply: Formula = "0",
        /// What the side as a whole uses each turn. It is served before the units.
        side_uses: Formula = "0",
        /// What each unit uses each turn.
        unit_uses: Formula = "0",
        /// When the side counts as having run out.
        runs_out: RunsOut = r#""none_to_hand_out""#,
        /// What becomes of each unit that gets less than it uses, as a list of actions.
        unit_short: Actions = "[]",
        /// What becomes of the side in each turn in which it has less than it and its units use, as a list of actions.
        side_short: Actions = "[]",
        /// What becomes of the side in each turn in which it has run out, as a list of actions.
        side_out: Actions = "[]",
    }
}

pub const FEED: Decision = Decision {
    name: "feed",
    about: "which units are supplied first when there is not enough; it may read `store`",
    default: "unit.hits",
};

/// One store of one side. The flags hold until supplies are next handed out.
pub struct Stock<'a> {
    pub(super) name: &'a str,
    store: &'a Store,
    pub(super) held: Cell,
    is_short: Flag,
    is_out: Flag,
    has_been_short: Flag,
    /// For each slot.
    unit_is_short: Vec<Flag>,
}

impl Store {
    pub(super) fn declare<'a>(&'a self, name: &'a Spanned<String>, side: &mut Side, values: &Values) -> Stock<'a> {
        let most = self.max.as_ref().map_or(MOST_STOCK, |most| values.fixed(most, "max", 0..=MOST_STOCK));
        let held = side.state.cell(Lasts::Campaign, values.fixed(&self.start, "start", 0..=most), 0..=most);
        side.name_own(name, StateField::Ruled(held, put));
        let flag = |state: &mut State, what: &str| {
            let flag = state.flag(Lasts::Campaign, false);
            state.name(&format!("{what}_{name}"), StateField::shown(move || flag.get()));
            flag
        };
        [&self.unit_short, &self.side_short, &self.side_out].into_iter().for_each(|actions| actions.declare(side));
        Stock {
            name,
            store: self,
            held,
            is_short: flag(&mut side.state, "short_of"),
            is_out: flag(&mut side.state, "out_of"),
            has_been_short: side.state.flag(Lasts::Campaign, false),
            unit_is_short: side.units.iter_mut().map(|unit| flag(&mut unit.state, "short_of")).collect(),
        }
    }
}

impl Stock<'_> {
    pub(super) fn words(&self) -> String {
        self.name.replace('_', " ")
    }

    fn purpose(&self, key: &str) -> String {
        format!("supply.stores.{}.{key}", self.name)
    }

    fn amount(&self, view: View, key: &str, formula: &Formula) -> Int {
        amount(view, &self.purpose(key), formula)
    }

    /// `span` is the place of the setting that gives the amount.
    pub(super) fn add(&self, view: View, amount: Int, span: Span) {
        put(view, self.name, self.held, self.held.get() + amount, span);
    }

    /// Warns of a setting that always calls for more than the store can hold.
    pub(super) fn should_hold(&self, amount: Int, span: Span) {
        let most = self.held.most();
        foresee(amount.above(most), || {
            let warning = Diagnostic::warning(format!("this is never met, as `{}` holds only {most}", self.name));
            warning.at(span).mend("lower it, or raise the store's `max`")
        });
    }

    pub(super) fn resupply(&self, view: View) {
        for size in self.store.max.iter().chain([&self.store.start]) {
            view.meets(Role::Amount(None), "", size);
        }
        let arrives = self.amount(view, "resupply", &self.store.resupply);
        self.add(view, arrives, self.store.resupply.span);
        note!(if arrives.above(0), view, "{} receives {arrives} {}: now {}", view.side, self.words(), self.held.get());
    }

    pub(super) fn consume(&self, view: View, wagons: Option<&DepotsInReach>) {
        let for_side = self.amount(view, "side_uses", &self.store.side_uses);
        self.should_hold(for_side, self.store.side_uses.span);
        let want = |(unit, view): (&Unit, View)| {
            only_where(unit.is_alive(), || self.amount(view, "unit_uses", &self.store.unit_uses))
        };
        let wants = view.units().map(want).collect_vec();
        let needed = for_side + wants.iter().copied().sum::<Int>();
        wagons.into_iter().for_each(|wagons| wagons.fill(view, self, needed));
        let before = self.held.get();
        let used = needed.min(before);
        self.held.take(used);
        self.is_short.set(used.below(needed));
        self.is_out.set(match self.store.runs_out {
            RunsOut::NoneToHandOut => before.equals(0) & needed.above(0),
            RunsOut::NoneLeft => self.held.get().equals(0),
        });
        note!(
            if needed.above(0), view,
            "{} needs {needed} {} and has {before}: {} left", view.side, self.words(), self.held.get()
        );
        self.serve_units(view, (before - for_side).max(0), &wants);
        self.count(view, needed, used);
    }

    /// Each unit takes all that it uses, in the policy's order, until nothing is left.
    fn serve_units(&self, view: View, stock: Int, wants: &[Int]) {
        let ranks = view.ranks(FEED.name, &view.answer(&FEED));
        let claims = ranks.into_iter().zip(wants).map(|(rank, &want)| Claim { rank, want }).collect_vec();
        let shares = share_out(stock, &claims);
        // With nothing to share, or with actions that speak for themselves, naming each unit tells nothing new.
        let is_news = stock.above(0) & (!self.store.unit_short.speaks()).into();
        for (unit, is_short) in view.side.units.iter().zip(&self.unit_is_short) {
            is_short.set(shares[unit.place].below(wants[unit.place]));
            note!(if is_short.get() & is_news, unit, "{unit} goes short of {}", self.words());
        }
    }

    fn count(&self, view: View, needed: Int, used: Int) {
        let (ledger, store, is_short) = (&view.world.ledger, self.words(), self.is_short.get());
        let label =
            |figure: RuleMeasure, words, scale| view.label(figure.about(self.name)).worded(words).counted_in(scale);
        let is_first = is_short & !self.has_been_short.get();
        self.has_been_short.set(self.has_been_short.get() | is_short);
        ledger.count(label(GOES_SHORT, format!("campaigns ever short of {store}"), Scale::Chance), is_short);
        ledger.count_ratio(
            label(FIRST_TURN_SHORT, format!("first turn short of {store}"), Scale::Count),
            view.world.turn.get().only_if(is_first),
            is_first,
        );
        ledger.count(label(TURNS_SHORT, format!("turns short of {store}"), Scale::Count), is_short);
        ledger.count(label(TURNS_OUT, format!("turns out of {store}"), Scale::Count), self.is_out.get());
        ledger.count_ratio(label(NEED_MET, format!("need for {store} that is met"), Scale::Share), used, needed);
    }

    pub(super) fn suffer(&self, view: View) {
        for ((unit, view), is_short) in view.units().zip(&self.unit_is_short) {
            when(unit.is_alive() & is_short.get(), || self.store.unit_short.take(&self.purpose("unit_short"), view));
        }
        when(self.is_short.get(), || self.store.side_short.take(&self.purpose("side_short"), view));
        when(self.is_out.get(), || {
            note!(view, "{} has run out of {}", view.side, self.words());
            self.store.side_out.take(&self.purpose("side_out"), view);
        });
    }
}
