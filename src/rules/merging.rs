//! Merging: a worn unit may be disbanded, and its hits wait in a pool until another unit can lawfully take them.
//!
//! Hits may go to a living unit of the same troops whose morale is no higher than theirs, up to its full strength.

use itertools::Itertools;

use crate::army::{Decision, Holder, Lasts, Pool, Scale, Side, StateField, Unit, View};
use crate::program::{Bool, Choice, Claim, Int, has_another_as_low, note, share_out, when};
use crate::rulebook::{Outset, Rule, TurnStep};
use crate::source::{keywords, settings};

keywords! {
    /// How alike two units must be for one's hits to go to the other.
    pub enum Within {
        /// The same `[troops.NAME]`.
        Troops = "troops",
        /// The same arm.
        Arm = "arm",
    }
}

settings! {
    /// Once a turn, a side may disband one unit and fill others from its pool.
    pub struct Merging {
        /// How alike the units must be.
        within: Within = r#""troops""#,
    }
}

const DISBAND: Decision =
    Decision { name: "disband", about: "whether a unit may be disbanded; the weakest such is", default: "false" };
const FILL: Decision = Decision { name: "fill", about: "which units the pool fills first", default: "-unit.hits" };

pub const MERGE: TurnStep<Merging> = TurnStep::<Merging>::new("merging", "merging", |kinds, view| merge(kinds, view));

/// Units that are alike, and their part of the pool.
pub struct AlikeUnits {
    places: Vec<usize>,
    pool: Pool,
}

impl Rule for Merging {
    type State<'a> = Vec<AlikeUnits>;

    fn decisions() -> &'static [Decision] {
        &[DISBAND, FILL]
    }

    fn declare(&self, side: &mut Side, Outset { turns, .. }: Outset<Self>) -> Vec<AlikeUnits> {
        let kind = |unit: &Unit| if self.within == Within::Arm { unit.arm as usize } else { unit.troops };
        let lasts = if side.start.afresh { Lasts::Battle } else { Lasts::Campaign };
        let gather = |wanted| {
            let units = side.units.iter().filter(|unit| kind(unit) == wanted).collect_vec();
            let pool = Pool::declare(&mut side.state, lasts, &units, turns);
            AlikeUnits { places: units.iter().map(|unit| unit.place).collect(), pool }
        };
        let kinds = side.units.iter().map(kind).unique().map(gather).collect_vec();
        let pools = kinds.iter().map(|alike| alike.pool.clone()).collect_vec();
        side.state.name("pool", StateField::shown(move || pools.iter().flat_map(Pool::hits).sum::<Int>()));
        kinds
    }
}

fn merge(kinds: &[AlikeUnits], view: View) {
    view.reads(Holder::Unit, "morale");
    disband(kinds, view);
    let ranks = view.ranks(FILL.name, &view.answer(&FILL));
    kinds.iter().for_each(|alike| alike.fill(view, &ranks));
}

/// Of the units that the policy would give up, and whose hits another could take, the weakest goes into the pool.
fn disband(kinds: &[AlikeUnits], view: View) {
    let units = &view.side.units;
    let mut candidates = vec![(Bool::NO, Int::ZERO); units.len()];
    for alike in kinds {
        let morales = alike.units(view).map(|unit| (unit.is_alive(), unit.morale.get())).collect_vec();
        for (unit, has_taker) in alike.units(view).zip(has_another_as_low(&morales)) {
            let willing = unit.is_alive().and_then(|| view.of(unit).decides(&DISBAND)) & has_taker;
            candidates[unit.place] = (willing, unit.hits.get());
        }
    }
    let chosen = Choice::least(&candidates);
    for alike in kinds {
        let of_chosen = |read: fn(&Unit) -> Int| chosen.amount(alike.units(view).map(|unit| (unit.place, read(unit))));
        let morale = alike.units(view).map(|unit| unit.morale.get()).all_equal_value();
        alike
            .pool
            .add(of_chosen(|unit| unit.hits.get()), morale.unwrap_or_else(|_| of_chosen(|unit| unit.morale.get())));
    }
    for unit in units {
        when(chosen.marks[unit.place], || {
            note!(unit, "{unit} is disbanded, and the pool takes its {}", unit.hits.get().of("hit"));
            unit.remove();
        });
        unit.alive.set(unit.has_life_in_it());
    }
    let label = view.rule_label("units_disbanded", "units disbanded", Scale::Count, "merging");
    view.world.ledger.count(label, chosen.is_made);
}

impl AlikeUnits {
    fn units<'a>(&'a self, view: View<'a>) -> impl Iterator<Item = &'a Unit> + 'a {
        self.places.iter().map(move |&place| &view.side.units[place])
    }

    /// Each unit in turn is filled to full strength, from the lowest lawful morale up.
    fn fill(&self, view: View, ranks: &[Int]) {
        self.pool.offer(|morale, hits| {
            let may_take = |unit: &Unit| unit.is_alive() & unit.morale.get().at_most(morale);
            let claim = |unit: &Unit| Claim { rank: ranks[unit.place], want: unit.missing().only_if(may_take(unit)) };
            let shares = share_out(hits, &self.units(view).map(claim).collect_vec());
            for (unit, &share) in self.units(view).zip(&shares) {
                unit.hits.change_by(share);
                note!(
                    if share.above(0), unit,
                    "{unit} takes {} from the pool: now {}", share.of("hit"), unit.hits.get()
                );
            }
            let left = hits.less_part(shares.into_iter().sum());
            note!(if left.above(0), view, "{} keeps {} in its pool", view.side, left.of("hit"));
            left
        });
    }
}
