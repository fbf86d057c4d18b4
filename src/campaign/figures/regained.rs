//! Counting what comes back of the losses in battle, whichever rule gives it back.

use crate::army::{BattleResult, Label, MeasureId, Scale, Side, Unit, View};
use crate::program::{Cell, Int};

/// A side's losses in battle that have not come back, by the result of the battle.
pub struct Unregained([Cell; 3]);

impl Unregained {
    pub fn declare(side: &Side) -> Unregained {
        Unregained(std::array::from_fn(|_| Cell::new(0, 0..=side.most_men())))
    }

    /// Counts this turn's losses, and what recovery has given back since each unit had the hits in `before`.
    pub fn count_battle(&self, view: View, before: &[Int]) {
        // A unit that came for one battle has left, and its losses were never the army's to regain.
        let loss = |unit: &Unit| unit.lost_this_battle.get().only_if(!unit.temporary.get());
        let lost = view.total(|unit| loss(unit) * unit.men_per_hit);
        let strength_before = view.total(|unit| before[unit.place] * unit.men_per_hit);
        let recovered = (view.side.men() - strength_before).part_of(lost);
        for unit in &view.side.units {
            unit.unregained.add_up_to_limit((loss(unit) + before[unit.place] - unit.hits.get()).max(0));
        }
        for (result, owed) in BattleResult::ALL.into_iter().zip(self.0) {
            let applies = view.side.has_result(result);
            let label = view.label(MeasureId::RegainedAfter(result));
            view.world.ledger.count_ratio(label, recovered.only_if(applies), lost.only_if(applies));
            owed.add_up_to_limit((lost - recovered).max(0).only_if(applies));
        }
    }

    /// Sets what other rules have given each unit against its own losses, those of the latest result first. Hits that
    /// are delayed count as they are sent, so that the end of the campaign does not cut them off.
    pub fn count_other_rules(&self, view: View) {
        let (side, ledger) = (view.side, &view.world.ledger);
        let mut credit = view.total(|unit| settle(unit) * unit.men_per_hit);
        if credit == Int::ZERO {
            return;
        }
        let latest = side.result.get().below(BattleResult::NONE).select(side.result.get(), side.last_result.get());
        for is_latest_only in [true, false] {
            for (result, owed) in BattleResult::ALL.into_iter().zip(self.0).rev() {
                let paid = credit.min(owed.get()).only_if(latest.equals(result.number()) | (!is_latest_only).into());
                credit = credit.less_part(paid);
                owed.take(paid);
                ledger.count_ratio(view.label(MeasureId::RegainedAfter(result)), paid, Int::ZERO);
                ledger.count_if_any(by_other_rules(view), paid);
            }
        }
    }
}

/// What is regained is counted in hits or men, as recovery is written, even where strength is not.
fn by_other_rules(view: View) -> Label {
    let (label, noun) = (view.label(MeasureId::RegainedByOtherRules), view.world.library.hits_noun());
    if !view.world.has_own_strength() {
        return label;
    }
    label.worded(format!("{noun} lost in battle and given back by other rules than recovery")).counted_in(Scale::Count)
}

/// The hits given to a unit that make good its losses in battle. Any more that are still on their way may yet do so.
fn settle(unit: &Unit) -> Int {
    let regained = unit.given_back.get().min(unit.unregained.get());
    unit.unregained.take(regained);
    unit.given_back.set(unit.given_back.get().less_part(regained).min(unit.hits_due()));
    unit.taken_away.set(0);
    regained
}

/// Records what is regained over all results.
pub fn measure(view: View) {
    let ledger = &view.world.ledger;
    let counted = BattleResult::ALL.map(|result| ledger.counted(Some(view.side.id), MeasureId::RegainedAfter(result)));
    let [regained, lost] = [0, 1].map(|part| counted.iter().map(|counted| counted[part]).sum::<Int>());
    let mut label = view.label(MeasureId::Regained);
    if view.world.has_own_strength() {
        label = label.worded(format!("{} lost in battle that are regained", view.world.library.hits_noun()));
    }
    ledger.ratio(label, regained, lost);
}
