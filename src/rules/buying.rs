//! Buying: before each battle a side draws its income, pays to repair its worn units, and then buys fresh ones.

mod advice;
mod purse;

use itertools::Itertools;

use self::advice::{BOUGHT, CAP_BINDS, HITS_REPAIRED, SPENT, SPENT_ON_REPAIRS, UNITS_BOUGHT, UNSPENT, WORTH};
use self::purse::Purse;
use crate::army::MeasureId::GainedFrom;
use crate::army::{Cause, Decision, Label, Lasts, RuleMeasure, Scale, Side, Unit, View};
use crate::formula::Formula;
use crate::program::{
    Bool, Cell, Choice, Claim, Flag, Fraction, Int, at, guarded, note, only_where, repeat_while, report, share_out,
    when,
};
use crate::rulebook::{Concern, Judgement, Lever, Outcome, Outset, Rule, SideFigure, TurnStep};
use crate::source::{Diagnostic, Named, Spanned, settings};

settings! {
    /// Money for repairs and fresh units, which is spent before each turn's battle.
    pub struct Buying {
        /// The side track that holds the money.
        purse: Spanned<String>,
        /// What is paid into the purse each turn, before any is spent.
        income: Option<Formula>,
        /// Whether the side may spend this turn.
        when: Formula = "true",
        /// The troops that are on sale. Left out, all that have a `cost`, but for those that only other sides begin with.
        troops: Option<Vec<Spanned<String>>>,
        /// The price of giving a unit back one hit, such as "unit.cost / unit.full". Left out, there are no repairs.
        repair: Option<Formula>,
        /// No unit is bought that would take the army's worth above this.
        cap: Option<Formula>,
        /// No unit is bought once the side has this many.
        most_units: Option<Formula>,
        /// The same for each of the troops, by name.
        limits: Named<Formula> = "{}",
    }
}

const KEEP: Decision = Decision { name: "keep", about: "how much money is left in the purse", default: "0" };
const WILL_REPAIR: Decision = Decision { name: "will_repair", about: "whether a unit is repaired", default: "true" };
const REPAIR: Decision = Decision { name: "repair", about: "which units are repaired first", default: "unit.missing" };
const WILL_BUY: Decision = Decision { name: "will_buy", about: "whether such a unit is wanted", default: "true" };
const BUY: Decision = Decision { name: "buy", about: "which unit is bought next", default: "-unit.owned * unit.cost" };

pub const SHOP: TurnStep<Buying> =
    TurnStep::<Buying>::new("buying", "buying", |state, view| state.take_turn(view)).counting_its_own_strength();

pub struct BuyingState<'a> {
    rule: &'a Buying,
    /// Whether there is nothing more that it can and will buy this turn, and whether only the cap is why.
    is_done: Flag,
    is_capped: Flag,
    /// What it could have spent, and did not, when it last had the chance.
    left_over: Cell,
}

/// One of the troops that are on sale.
struct Offer<'a> {
    sample: &'a Unit,
    price: i64,
    limit: Option<Int>,
}

impl BuyingState<'_> {
    fn take_turn(&self, view: View) {
        let (rule, side) = (self.rule, view.side);
        let Some(purse) = Purse::named(&rule.purse, view) else { return };
        if let Some(income) = &rule.income {
            let paid = at(income.span, || purse.pay_in(view.whole("buying.income", income)));
            note!(if paid.differs_from(0), side, "{side} draws {paid}: {} is now {}", purse.words(), purse.money());
        }
        let (samples, is_open) = (rule.on_sale(view), view.test("buying.when", &rule.when));
        when(is_open, || {
            let purse = purse.keeping(view.number(KEEP.name, &view.answer(&KEEP)).ceil());
            let cap = rule.cap.as_ref().map(|cap| view.number("buying.cap", cap).floor());
            let (had, strength) = (purse.money(), view.strength());
            rule.repair.iter().for_each(|price| repair(view, purse, price));
            at(rule.purse.span, || self.buy(view, purse, &samples, cap));
            view.world.ledger.count(view.label(GainedFrom(Cause::Rule("buying"))), (view.strength() - strength).max(0));
            self.close(view, purse, had - purse.money());
        });
        // A side that loses its last unit this turn gets one more chance to buy another.
        if let Some(cheapest) = samples.iter().map(|sample| price_of(sample, view)).min() {
            let has_units = Bool::any(side.units.iter().map(Unit::is_alive));
            side.may_return.set(has_units | (!is_open & purse.money().at_least(cheapest)));
        }
    }

    /// Buys one unit at a time: the one that ranks highest of those that it wants, can pay for and may have.
    fn buy(&self, view: View, purse: Purse, samples: &[&Unit], cap: Option<Int>) {
        let (rule, side) = (self.rule, view.side);
        let most_units = rule.most_units.as_ref().map(|most| view.whole("buying.most_units", most));
        let offers = samples.iter().map(|sample| rule.offer(view, sample, cap, most_units)).collect_vec();
        let choose = |_| {
            let units = Bool::count(side.units.iter().map(Unit::is_alive));
            let has_room = most_units.map_or(Bool::YES, |most| units.below(most));
            let (wanted, ranks): (Vec<_>, Vec<_>) =
                offers.iter().map(|offer| offer.weigh(view, purse, has_room)).unzip();
            let fits = |offer: &Offer| cap.map_or(Bool::YES, |cap| (view.worth() + offer.price).at_most(cap));
            let lawful = offers.iter().zip(&wanted).map(|(offer, &wanted)| wanted & fits(offer));
            let chosen = Choice::least(&lawful.zip(Fraction::ranks(&ranks)).collect_vec());
            for (offer, &is_bought) in offers.iter().zip(&chosen.marks) {
                purse.pay(Int::from(offer.price).only_if(is_bought));
                view.enlist(offer.sample, is_bought, offer.price.into());
                let words = format!("units of {} bought", offer.sample.name.replace('_', " "));
                view.world.ledger.count(view.label(BOUGHT.about(&offer.sample.name)).worded(words), is_bought);
            }
            count(view, UNITS_BOUGHT, "units bought", chosen.is_made.into());
            self.is_done.set(!chosen.is_made);
            self.is_capped.set(!chosen.is_made & Bool::any(wanted) & cap.is_some().into());
        };
        if offers.is_empty() {
            return;
        }
        repeat_while("buying", side.units.len() as u32 + 1, None, |_| !self.is_done.get(), choose);
        if let Some(cap) = cap {
            let label = view.label(CAP_BINDS.id()).worded("chances to buy that the cap cuts short");
            view.world.ledger.count_ratio(label.counted_in(Scale::Share), self.is_capped.get(), 1);
            note!(if self.is_capped.get(), side, "{side} would buy more, but for its cap of {cap}");
        }
    }

    fn close(&self, view: View, purse: Purse, spent: Int) {
        let (side, left) = (view.side, purse.spare().min(self.left_over.most()));
        let more_left = left - self.left_over.get().only_if(purse.carries_over.into());
        let label = view.label(UNSPENT.about(purse.name)).worded("money that is never spent").counted_in(Scale::Share);
        view.world.ledger.count_ratio(label, more_left, more_left + spent);
        self.left_over.set(left);
        count(view, SPENT, "money spent", spent);
        note!(side, "{side} spends {spent} and has {} left; its army is worth {}", purse.money(), view.worth());
    }
}

/// Each unit in turn gets back as many hits as the money left will pay for. Its bill is rounded up.
fn repair(view: View, purse: Purse, price: &Formula) {
    let units = &view.side.units;
    let is_worn = |unit: &Unit| unit.is_alive() & unit.room().above(0);
    let is_wanted = |(unit, view): (&Unit, View)| is_worn(unit).and_then(|| view.decides(&WILL_REPAIR));
    let wanted = view.units().map(is_wanted).collect_vec();
    let price_for = |(unit, view): (&Unit, View)| {
        guarded(wanted[unit.place], || view.number("buying.repair", price).max(Int::ZERO.into()))
    };
    let prices = view.units().map(price_for).collect_vec();
    let is_ranked = |view: View| view.unit.map_or(Bool::NO, |unit| wanted[unit.place]);
    let ranks = view.ranks_among(REPAIR.name, &view.answer(&REPAIR), is_ranked);
    let waits = |unit: &Unit| {
        (wanted[unit.place] & unit.room().above(0)).and_then(|| prices[unit.place].ceil().at_most(purse.spare()))
    };
    // What is too little for one unit's next hit may still pay for another's, so it is offered again.
    let serve = |_| {
        let waiting = units.iter().map(waits).collect_vec();
        let bill =
            |unit: &Unit, hits: Int| only_where(waiting[unit.place], || (prices[unit.place] * hits).ceil().max(0));
        let claims = units.iter().map(|unit| Claim { rank: ranks[unit.place], want: bill(unit, unit.room()) });
        let claims = claims.collect_vec();
        let mend = |((unit, claim), share): ((&Unit, &Claim), Int)| {
            let price = prices[unit.place];
            let affordable = || (share * price.bottom).div_floor(price.top.max(1)).min(unit.room());
            let hits = only_where(waiting[unit.place], || share.equals(claim.want).select(unit.room(), affordable()));
            let (paid, back) = (bill(unit, hits), unit.restore(hits));
            note!(if back.above(0), unit, "{unit} buys back {} for {paid}: now {}", unit.tell(back), unit.hits.get());
            (back, paid)
        };
        let shares = share_out(purse.spare(), &claims);
        let (hits, bills): (Vec<_>, Vec<_>) = units.iter().zip(&claims).zip(shares).map(mend).unzip();
        let paid = bills.into_iter().sum();
        purse.pay(paid);
        count(view, HITS_REPAIRED, "hits bought back", hits.into_iter().sum());
        count(view, SPENT_ON_REPAIRS, "money spent on repairs", paid);
    };
    repeat_while("repairs", units.len() as u32, None, |_| Bool::any(units.iter().map(waits)), serve);
}

impl Offer<'_> {
    /// Whether the side would buy one now, if the cap allows; and its rank, of which the least goes first.
    fn weigh(&self, view: View, purse: Purse, has_room: Bool) -> (Bool, Fraction) {
        let owned = view.side.owned(self.sample.troops);
        let locals = [("unit.owned", owned.into())];
        let view = view.of(self.sample).knowing(&locals);
        let can =
            has_room & self.limit.map_or(Bool::YES, |most| owned.below(most)) & purse.spare().at_least(self.price);
        let wants = can.and_then(|| view.decides(&WILL_BUY));
        (wants, guarded(wants, || -view.number(BUY.name, &view.answer(&BUY))))
    }
}

fn price_of(sample: &Unit, view: View) -> i64 {
    view.world.kinds[sample.troops].cost.unwrap_or_default()
}

fn count(view: View, figure: RuleMeasure, words: &str, amount: Int) {
    view.world.ledger.count(view.label(figure.id()).worded(words), amount);
}

impl Buying {
    /// A fresh unit of each of the troops that the side can buy.
    fn on_sale<'a>(&self, view: View<'a>) -> Vec<&'a Unit> {
        let (troops, samples) = (&view.world.library.troops, &view.side.samples);
        for name in self.troops.iter().flatten().chain(self.limits.iter().map(|(name, _)| name)) {
            match troops.position(name) {
                None => report(Diagnostic::unknown("troops", name, troops.names()).at(name.span)),
                Some(place) if samples.iter().all(|sample| sample.troops != place) => {
                    let error =
                        Diagnostic::error(format!("`{name}` cannot be bought, as it has no cost")).at(name.span);
                    report(error.mend(format!("give it a `cost` above 0, straight under [troops.{name}]")));
                }
                Some(_) => {}
            }
        }
        let is_on_sale = |sample: &&Unit| {
            let begins_with = |side: &Side| side.start.units.iter().any(|unit| unit.troops == sample.troops);
            let is_anothers = !view.side.start.units.is_empty() && view.world.sides.iter().any(begins_with);
            let is_listed = |listed: &Vec<Spanned<String>>| listed.iter().any(|name| name.value == sample.name);
            self.troops.as_ref().map_or(begins_with(view.side) || !is_anothers, is_listed)
        };
        samples.iter().filter(is_on_sale).collect()
    }

    fn offer<'a>(&self, view: View, sample: &'a Unit, cap: Option<Int>, most_units: Option<Int>) -> Offer<'a> {
        let (price, purpose) = (price_of(sample, view), format!("buying.limits.{}", sample.name));
        let limit = self.limits.get(&sample.name).map(|most| view.whole(&purpose, most));
        view.may_buy(
            sample,
            [limit, most_units, cap.map(|cap| cap.div_floor(price))].into_iter().flatten().reduce(Int::min),
        );
        Offer { sample, price, limit }
    }
}

impl Rule for Buying {
    type State<'a> = BuyingState<'a>;

    fn declare<'a>(&'a self, side: &mut Side, _: Outset<Self>) -> BuyingState<'a> {
        let [is_done, is_capped] = [(); 2].map(|()| side.state.flag(Lasts::Battle, false));
        BuyingState { rule: self, is_done, is_capped, left_over: side.state.cell(Lasts::Campaign, 0, 0..=purse::MOST) }
    }

    fn decisions() -> &'static [Decision] {
        &[KEEP, WILL_REPAIR, REPAIR, WILL_BUY, BUY]
    }

    fn if_never_positive(&self, setting: &str) -> Option<&'static str> {
        (setting == "income").then_some("write what is paid in as a number above 0; take upkeep in a house rule")
    }

    fn levels(_: &BuyingState, view: View) -> Vec<(Label, Int)> {
        vec![(view.label(WORTH.id()).worded("worth of the army"), view.worth())]
    }

    fn judge(&self, figure: SideFigure) -> Option<Judgement> {
        advice::judge(figure)
    }

    fn levers(&self, concern: Concern, subject: Option<&str>) -> Vec<Lever> {
        advice::levers(self, concern, subject)
    }

    fn in_words(&self, setting: &str) -> Option<String> {
        advice::in_words(setting)
    }

    fn remarks(&self, results: &dyn Outcome) -> Vec<String> {
        advice::remarks(results)
    }

    fn glossary(&self) -> &'static [(&'static str, &'static str)] {
        advice::GLOSSARY
    }
}
