//! What each side keeps track of in a battle.

use crate::army::{BattleResult, Lasts, Side, StateField, Unit};
use crate::campaign::file::{MOST_ROUNDS, Setup};
use crate::formula::Value;
use crate::program::{Bool, Cell, Int};

/// What a side knows of this turn's battle.
pub struct BattleState {
    pub kind: Cell,
    pub margin: Cell,
    pub round: Cell,
    /// For each slot.
    pub volleys_fired: Vec<Cell>,
}

impl BattleState {
    pub fn declare(side: &mut Side, setup: &Setup, is_playoff: impl Fn() -> Bool + 'static) -> BattleState {
        let kinds = ["ordinary"]
            .into_iter()
            .chain(setup.specials.iter().map(|special| special.name.as_str()))
            .map(String::from);
        let (battle, record, result, fights) = (&mut side.battle, side.record, side.result, side.fights);
        let kind = battle.cell(Lasts::Battle, 0, 0..=setup.specials.len() as i64);
        let margin = battle.cell(Lasts::Battle, 0, -1_000_000_000..=1_000_000_000);
        let round = battle.cell(Lasts::Battle, 0, 0..=MOST_ROUNDS);
        let number =
            move || record.iter().map(|count| count.get()).sum::<Int>() + result.get().equals(BattleResult::NONE);
        battle.name(
            "kind",
            StateField::shown({
                let kinds: std::sync::Arc<[String]> = kinds.collect();
                move || Value::Word(kind.get(), kinds.clone())
            }),
        );
        battle.name("margin", StateField::shown(move || margin.get()));
        battle.name("round", StateField::shown(move || round.get()));
        battle.name("playoff", StateField::shown(move || is_playoff() & fights.get()));
        battle.name("number", StateField::shown(number));
        let volleys = |unit: &mut Unit| {
            let fired = unit.state.cell(Lasts::Battle, 0, 0..=MOST_ROUNDS);
            unit.state.name("volleys_fired", StateField::shown(move || fired.get()));
            fired
        };
        let volleys_fired = side.units.iter_mut().map(volleys).collect();
        for (_, terms) in setup.battle_kinds() {
            terms[side.id].melee.settings.iter().for_each(|melee| melee.declare(side));
        }
        BattleState { kind, margin, round, volleys_fired }
    }
}
