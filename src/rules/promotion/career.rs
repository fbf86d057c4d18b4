//! What a unit has been through: its promotions, and the stands that it has lost for good.

use itertools::Itertools;

use crate::army::{Lasts, StateField, Unit};
use crate::program::{Bool, Cell, Flag, Int};

pub struct Career {
    /// Whether it has a promotion to spend.
    pub is_due: Flag,
    pub promotions: Cell,
    /// Whether it lost a stand in this turn's battle.
    pub is_cut: Flag,
    /// Whether it is a recruit that has yet to be tried in battle.
    pub is_raw: Flag,
    /// Whether it is a recruit that has yet to be upgraded.
    pub is_recruit: Flag,
    /// Its lost stands, by the turns that they have still to wait.
    lost: Vec<Cell>,
}

impl Career {
    /// A lost stand has to wait for `wait` turns, which is 1 or more.
    pub fn declare(unit: &mut Unit, turns: i64, wait: i64) -> Career {
        let state = &mut unit.state;
        let [is_due, is_raw, is_recruit] = [(); 3].map(|()| state.flag(Lasts::Campaign, false));
        let promotions = state.cell(Lasts::Campaign, 0, 0..=turns);
        let lost = (0..=wait).map(|_| state.cell(Lasts::Campaign, 0, 0..=turns)).collect_vec();
        let all_lost = lost.clone();
        state.name("promotion_due", StateField::Flag(is_due));
        state.name("promotions", StateField::Held(promotions));
        state.name("stands_lost", StateField::shown(move || total(&all_lost)));
        state.name("raw", StateField::shown(move || is_raw.get()));
        state.name("recruit", StateField::shown(move || is_recruit.get()));
        Career { is_due, promotions, is_cut: state.flag(Lasts::Battle, false), is_raw, is_recruit, lost }
    }

    pub fn lacks_a_stand(&self) -> Bool {
        total(&self.lost).above(0)
    }

    pub fn lose_stand(&self) {
        self.is_cut.set(true);
        self.latest().set(1);
    }

    /// The lost stands whose wait is over.
    pub fn ready(&self) -> Cell {
        self.lost[0]
    }

    fn latest(&self) -> Cell {
        self.lost[self.lost.len() - 1]
    }

    pub fn wait_a_turn(&self) {
        self.ready().change_by(self.lost[1].get());
        self.lost[1..].windows(2).for_each(|turns| turns[0].set(turns[1].get()));
        self.latest().set(0);
    }

    /// Stands that come from another unit take the place of lost ones, the latest first.
    pub fn make_good(&self, mut stands: Int) {
        for lost in self.lost.iter().rev() {
            let replaced = lost.get().min(stands);
            lost.take(replaced);
            stands = stands.less_part(replaced);
        }
    }
}

fn total(cells: &[Cell]) -> Int {
    cells.iter().map(|cell| cell.get()).sum()
}
