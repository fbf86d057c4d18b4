//! Counting what comes back of the losses in battle, whichever rule gives it back.

use crate::army::{BattleResult, MeasureId, Side, Unit, View};
use crate::program::{Cell, Int};

/// A side's losses in battle that have not come back.
pub struct Unregained {
    /// By the result of the battle.
    owed: [Cell; 3],
    /// Hits that house rules have sent ahead, and that no loss has yet been set against.
    sent: Cell,
}

impl Unregained {
    pub fn declare(side: &Side) -> Unregained {
        let cell = || Cell::new(0, 0..=side.greatest_strength());
        Unregained { owed: [cell(), cell(), cell()], sent: cell() }
    }

    /// Counts this turn's losses, and what recovery gave back of them.
    pub fn count_battle(&self, view: View, lost: Int, recovered: Int) {
        for (result, owed) in BattleResult::ALL.into_iter().zip(self.owed) {
            let applies = view.side.has_result(result);
            let label = view.label(MeasureId::RegainedAfter(result));
            view.world.ledger.count_ratio(label, recovered.only_if(applies), lost.only_if(applies));
            owed.set((owed.get() + (lost - recovered).max(0).only_if(applies)).min(owed.declared().high));
        }
    }

    /// Sets what house rules have given back against the losses, those of the latest result first. Hits that are
    /// delayed count as they are sent, so that the end of the campaign does not cut them off.
    pub fn count_house_rules(&self, view: View) {
        let (side, ledger) = (view.side, &view.world.ledger);
        let given = |unit: &Unit| (unit.given_back.get() * unit.men_per_hit).only_if(!unit.temporary.get());
        let mut credit = self.sent.get() + view.total(given);
        if credit == Int::ZERO {
            return;
        }
        side.units.iter().for_each(|unit| unit.given_back.set(0));
        let latest = side.result.get().below(BattleResult::NONE).select(side.result.get(), side.last_result.get());
        for is_latest_only in [true, false] {
            for (result, owed) in BattleResult::ALL.into_iter().zip(self.owed).rev() {
                let paid = credit.min(owed.get()).only_if(latest.equals(result.number()) | (!is_latest_only).into());
                credit = credit.less_part(paid);
                owed.take(paid);
                ledger.count_ratio(view.label(MeasureId::RegainedAfter(result)), paid, Int::ZERO);
                ledger.count_if_any(view.label(MeasureId::RegainedByHouseRules), paid);
            }
        }
        let due = view.total(|unit| unit.hits_due() * unit.men_per_hit);
        self.sent.set(credit.min(due).min(self.sent.declared().high));
    }
}
