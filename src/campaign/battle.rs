//! The order of a battle: whether it takes place, of what kind it is, who is in it, and what is recorded.

use itertools::Itertools;

use super::build::Campaign;
use super::fight::{Fight, mask};
use super::setup::Setup;
use super::terms::{Battle, MOST_ROUNDS, Model};
use crate::army::{self, BattleResult, BySide, Engaged, Lasts, MeasureId, Role, Side, SideId, Unit, View};
use crate::formula::{Formula, Value};
use crate::program::{Bool, Cell, Int, NoteKind, Who, note, rolling, when, write_note};

/// What a side knows of this turn's battle.
pub struct Field {
    kind: Cell,
    pub margin: Cell,
    pub round: Cell,
    /// For each slot.
    pub volleys_fired: Vec<Cell>,
}

impl Field {
    pub fn declare(side: &mut Side, setup: &Setup) -> Field {
        let kinds = ["ordinary"]
            .into_iter()
            .chain(setup.specials.iter().map(|special| special.name.as_str()))
            .map(String::from);
        let (battle, record, result) = (&mut side.battle, side.record, side.result);
        let kind = battle.cell(Lasts::Battle, 0, 0..=setup.specials.len() as i64);
        let margin = battle.cell(Lasts::Battle, 0, -1_000_000_000..=1_000_000_000);
        let round = battle.cell(Lasts::Battle, 0, 0..=MOST_ROUNDS);
        let number =
            move || record.iter().map(|count| count.get()).sum::<Int>() + result.get().equals(BattleResult::NONE);
        battle.name(
            "kind",
            army::Field::shown({
                let kinds: std::sync::Arc<[String]> = kinds.collect();
                move || Value::Word(kind.get(), kinds.clone())
            }),
        );
        battle.name("margin", army::Field::shown(move || margin.get()));
        battle.name("round", army::Field::shown(move || round.get()));
        battle.name("number", army::Field::shown(number));
        let volleys = |unit: &mut Unit| {
            let fired = unit.state.cell(Lasts::Battle, 0, 0..=MOST_ROUNDS);
            unit.state.name("volleys_fired", army::Field::shown(move || fired.get()));
            fired
        };
        let volleys_fired = side.units.iter_mut().map(volleys).collect();
        for (_, terms) in setup.battle_kinds() {
            terms[side.id].melee.settings.iter().for_each(|melee| melee.declare(side));
        }
        Field { kind, margin, round, volleys_fired }
    }
}

/// Both sides of a pair see the same faces, or a chance would be had twice.
fn test_on_shared_dice(view: View, purpose: &str, formula: &Formula) -> Bool {
    let own = &view.side.who;
    view.world.of_enemy(view.side, |enemy| {
        let pair = Who { key: own.key.wrapping_add(view.world.sides[enemy.0].who.key), name: own.name.clone() };
        rolling(purpose, &pair, || formula.truth(&view.meets(Role::Other, purpose, formula)))
    })
}

impl Campaign<'_> {
    /// Settles which battles take place this turn, and of what kind.
    pub fn engage(self) {
        let world = self.world;
        let either_side = |wish: &[Bool], side: &Side| [wish[side.id.0], world.of_enemy(side, |enemy| wish[enemy.0])];
        let willing = world.views().map(|view| {
            let wish = &self.setup.rules[view.side.id.0].battle.when;
            view.side.fights.get().and_then(|| test_on_shared_dice(view, "battle.when", wish))
        });
        let willing = willing.collect_vec();
        for side in &world.sides {
            let goes_ahead = Bool::all(either_side(&willing, side));
            note!(if world.is_playing(side) & !goes_ahead, side, "{side} has no battle");
            side.fights.set(goes_ahead);
        }
        for (special, kind) in self.setup.specials.iter().zip(1..) {
            let purpose = format!("battles.{}", special.name);
            let holds = world.views().zip(self.fields).map(|(view, field)| {
                let is_undecided = view.side.fights.get() & field.kind.get().equals(0);
                is_undecided.and_then(|| test_on_shared_dice(view, &purpose, &special.when))
            });
            let holds = holds.collect_vec();
            for (side, field) in world.sides.iter().zip(self.fields) {
                when(side.fights.get() & Bool::any(either_side(&holds, side)), || field.kind.set(kind));
            }
        }
    }

    pub fn battle(self) {
        let world = self.world;
        let is_played = self.begin("battle", "the battle");
        if let Some(script) = self.script.filter(|script| script.dictates_battle()) {
            script.dictate_battle(world);
        } else if is_played {
            self.figures.open_battle(world);
            self.setup.battle_kinds().iter().for_each(|(kinds, terms)| self.battle_of(kinds, terms));
        } else {
            return;
        }
        world.each_side(
            |side| side.fights.get(),
            |view| {
                let (side, lost) = (view.side, view.total(|unit| unit.lost_this_battle.get() * unit.men_per_hit));
                world.ledger.count(view.label(MeasureId::LostInBattle), lost);
                self.figures.close_battle(side);
                side.record_result();
                write_note(NoteKind::Mark, &side.who, || {
                    format!("{side} {} the battle", side.result.get().named(["wins", "draws", "loses"]))
                });
            },
        );
        self.mark_hits("after the battle");
    }

    fn battle_of(self, kinds: &[i64], terms: &BySide<&Battle>) {
        let world = self.world;
        let is_only_kind = Bool::from(kinds.len() > self.setup.specials.len());
        let is_kind = |field: &Field| is_only_kind | Bool::any(kinds.iter().map(|&kind| field.kind.get().equals(kind)));
        let called = world.sides.iter().zip(self.fields).map(|(side, field)| side.fights.get() & is_kind(field));
        let called: BySide<Bool> = called.collect();
        world.each_side(|side| called[side], |view| self.field_units(view, terms[view.side]));
        let (any, sides) = mask(self.settle_forfeits(&called));
        let fight = Fight { campaign: self, terms, engaged: Engaged { world, sides: &sides } };
        let play = || match terms[SideId(0)].model {
            Model::Quick => fight.quickly(),
            Model::Rounds => fight.by_rounds(),
        };
        when(any, || world.during_battle(play));
    }

    /// A side with no hits to bring to the battle loses without a fight. Returns the sides that still have one.
    fn settle_forfeits(self, called: &BySide<Bool>) -> BySide<Bool> {
        let forfeits: BySide<Bool> = self.world.sides.iter().map(Side::brings_nothing).collect();
        let settle = |view: View| {
            let (side, own, theirs) = (view.side, forfeits[view.side], forfeits.of_enemy(view));
            when(called[side] & (own | theirs), || side.result.set(BattleResult::from_claims(theirs, own)));
            note!(if called[side] & own, side, "{side} fields no unit, and gives up the battle");
            called[side] & !own & !theirs
        };
        self.world.views().map(settle).collect()
    }

    fn field_units(self, view: View, terms: &Battle) {
        let (side, kind) = (view.side, self.fields[view.side.id.0].kind.get());
        let names = || {
            [String::new()]
                .into_iter()
                .chain(self.setup.specials.iter().map(|special| format!(": {}", special.name.replace('_', " "))))
        };
        note!(
            if side.opponent.get().above(side.id.0 as i64), side,
            "{side} meets {}{}", side.opponent.get().named(&self.world.sides), kind.named(names())
        );
        for (unit, view) in view.units() {
            let is_free = !unit.reserve.get() & unit.sitting_out.get().equals(0);
            let mut is_wanted = Bool::YES;
            when(unit.is_alive() & is_free, || is_wanted = view.test("battle.fields", &terms.fields));
            unit.stays_out.set(!(is_free & is_wanted) & unit.is_alive());
            unit.sitting_out.set((unit.sitting_out.get() - 1).max(0));
            note!(if unit.stays_out.get(), unit, "{unit} is not in this battle");
        }
    }
}
