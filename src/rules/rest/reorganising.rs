//! Reorganising: casualties are moved into the unit that has most, which leaves the others fit to fight.

use itertools::Itertools;

use crate::army::{Decision, Unit, View};
use crate::formula::Formula;
use crate::program::{Choice, Claim, Int, note, only_where, share_out, when};
use crate::source::settings;

settings! {
    /// Moving casualties into the unit that has most, among units of one arm whose hits stand for as many men.
    pub struct Reorganising {
        /// Which units take part. Those in reserve never do.
        who: Formula = "true",
        /// The share of a unit's full strength that stays with it as casualties.
        lasting: Formula = r#""0%""#,
        /// The fewest hits that the unit which takes the casualties is left with. At 0 it can be used up.
        leaves: Formula = "1",
    }
}

pub const REORGANISE: Decision = Decision {
    name: "reorganise",
    about: "whether a resting side moves its casualties into the unit that has most",
    default: "true",
};

impl Reorganising {
    pub(super) fn reorganise(&self, view: View) {
        let kind = |unit: &Unit| (unit.arm, unit.men_per_hit);
        when(view.decides(&REORGANISE), || {
            for alike in view.side.units.iter().map(kind).unique() {
                self.among(view, &view.side.units.iter().filter(|unit| kind(unit) == alike).collect_vec());
            }
        });
    }

    fn among(&self, view: View, units: &[&Unit]) {
        let candidate = |unit: &&Unit| {
            let is_with_army = unit.is_alive() & !unit.reserve.get();
            (is_with_army.and_then(|| view.of(unit).test("rest.reorganise.who", &self.who)), -unit.missing())
        };
        let candidates = units.iter().map(candidate).collect_vec();
        let worst = Choice::least(&candidates);
        let (mut spare, mut claims) = (Int::ZERO, Vec::new());
        for ((unit, &(takes_part, rank)), &is_worst) in units.iter().zip(&candidates).zip(&worst.marks) {
            let view = view.of(unit);
            let can_give = || (unit.hits.get() - view.whole("rest.reorganise.leaves", &self.leaves).max(0)).max(0);
            let can_shed = || unit.room_beyond(view.share("rest.reorganise.lasting", &self.lasting));
            spare = spare.max(only_where(is_worst, can_give));
            claims.push(Claim { rank, want: only_where(takes_part & !is_worst, can_shed) });
        }
        let shares = share_out(spare, &claims);
        let moved: Int = shares.iter().copied().sum();
        for (unit, &is_worst) in units.iter().zip(&worst.marks) {
            let lost = unit.lose(moved.only_if(is_worst));
            note!(
                if lost.above(0), unit,
                "{unit} gives up {} to the others: {} left", unit.tell(lost), unit.hits.get()
            );
        }
        for (unit, share) in units.iter().zip(shares) {
            unit.restore(share);
            note!(if share.above(0), unit, "{unit} takes in {}: now {}", unit.tell(share), unit.hits.get());
        }
    }
}
