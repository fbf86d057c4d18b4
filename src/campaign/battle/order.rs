//! The order of a battle: whether it takes place, of what kind it is, who is in it, and what is recorded.

use itertools::Itertools;

use super::fight::{Fight, mask};
use super::round;
use super::state::BattleState;
use crate::army::{BattleResult, BySide, Engaged, MeasureId, Role, Side, SideId, View};
use crate::campaign::figures::Figures;
use crate::campaign::file::{Battle, Model};
use crate::campaign::state::Campaign;
use crate::formula::Formula;
use crate::program::{Bool, NoteKind, Who, choose, note, rolling, when, write_note};

/// This turn's battles.
#[derive(Clone, Copy)]
pub struct Battles<'a, 'd> {
    pub campaign: Campaign<'a, 'd>,
    pub states: &'a BySide<BattleState>,
    pub figures: &'a Figures<'a>,
}

/// Both sides of a pair see the same faces, or a chance would be had twice.
fn test_on_shared_dice(view: View, purpose: &str, formula: &Formula) -> Bool {
    let (own, opponent) = (&view.side.who, view.side.opponent.get());
    let test = |&enemy: &SideId| {
        let pair = Who { key: own.key.wrapping_add(view.world.sides[enemy.0].who.key), ..own.clone() };
        rolling(purpose, &pair, || formula.truth(&view.meets(Role::Other, purpose, formula)))
    };
    // With no dice, it is the same test whoever the enemy is.
    let enemies = view.side.start.opponents.iter().take(if formula.rolls_dice(&view) { usize::MAX } else { 1 });
    choose(&enemies.map(|&enemy| (opponent.equals(enemy.0 as i64), enemy)).collect_vec(), &test).unwrap_or(Bool::NO)
}

impl Battles<'_, '_> {
    /// Settles which battles take place this turn, and of what kind.
    pub fn engage(self) {
        let world = self.campaign.world;
        let either_side = |wish: &[Bool], side: &Side| [wish[side.id.0], world.of_enemy(side, |enemy| wish[enemy.0])];
        let willing = |view: View| {
            let wish = &self.campaign.setup.rules[view.side.id.0].battle.when;
            view.side.fights.get().and_then(|| test_on_shared_dice(view, "battle.when", wish))
        };
        let willing = world.seated(|| world.views().map(willing).collect_vec());
        for side in &world.sides {
            let goes_ahead = Bool::all(either_side(&willing, side));
            note!(if world.is_playing(side) & !goes_ahead, side, "{side} has no battle");
            side.fights.set(goes_ahead);
        }
        for (special, kind) in self.campaign.setup.specials.iter().zip(1..) {
            let purpose = format!("battles.{}", special.name);
            let holds = world.views().zip(self.states.iter()).map(|(view, field)| {
                let is_undecided = view.side.fights.get() & field.kind.get().equals(0);
                is_undecided.and_then(|| test_on_shared_dice(view, &purpose, &special.when))
            });
            let holds = world.seated(|| holds.collect_vec());
            for (side, field) in world.sides.iter().zip(self.states.iter()) {
                when(side.fights.get() & Bool::any(either_side(&holds, side)), || field.kind.set(kind));
            }
        }
    }

    pub fn fight(self) {
        let world = self.campaign.world;
        let is_played = self.campaign.begin("battle", "the battle", |_| true);
        if !self.campaign.director.is_some_and(|director| director.dictate_battle(world)) {
            if !is_played {
                return;
            }
            self.figures.open_battle();
            self.campaign.setup.battle_kinds().iter().for_each(|(kinds, terms)| self.battle_of(kinds, terms));
        }
        world.each_side(
            |side| side.fights.get(),
            |view| {
                let (side, lost) = (view.side, view.total(|unit| view.strength_lost_by(unit)));
                world.ledger.count(view.label(MeasureId::LostInBattle), lost);
                self.figures.close_battle(side);
                side.record_result();
                write_note(NoteKind::Mark, &side.who, || {
                    format!("{side} {} the battle", side.result.get().named(["wins", "draws", "loses"]))
                });
            },
        );
        self.campaign.mark_hits("after the battle");
    }

    fn battle_of(self, kinds: &[i64], terms: &BySide<&Battle>) {
        let world = self.campaign.world;
        let is_only_kind = Bool::from(kinds.len() > self.campaign.setup.specials.len());
        let is_kind =
            |field: &BattleState| is_only_kind | Bool::any(kinds.iter().map(|&kind| field.kind.get().equals(kind)));
        let called = world.sides.iter().zip(self.states.iter()).map(|(side, field)| side.fights.get() & is_kind(field));
        let called: BySide<Bool> = called.collect();
        world.each_side(|side| called[side], |view| self.field_units(view, terms[view.side]));
        let (any, sides) = mask(self.settle_forfeits(&called));
        let fight =
            Fight { campaign: self.campaign, states: self.states, terms, engaged: Engaged { world, sides: &sides } };
        let play = || match terms[SideId(0)].model {
            Model::Quick => fight.quickly(),
            Model::Rounds => round::fight_by_rounds(fight),
        };
        when(any, || world.during_battle(play));
    }

    /// A side with no hits to bring to the battle loses without a fight. Returns the sides that still have one.
    fn settle_forfeits(self, called: &BySide<Bool>) -> BySide<Bool> {
        let forfeits: BySide<Bool> = self.campaign.world.sides.iter().map(Side::brings_nothing).collect();
        let settle = |view: View| {
            let (side, own, theirs) = (view.side, forfeits[view.side], forfeits.of_enemy(view));
            when(called[side] & (own | theirs), || side.result.set(BattleResult::from_claims(theirs, own)));
            note!(if called[side] & own, side, "{side} fields no unit, and gives up the battle");
            called[side] & !own & !theirs
        };
        self.campaign.world.views().map(settle).collect()
    }

    fn field_units(self, view: View, terms: &Battle) {
        let (side, kind) = (view.side, self.states[view.side].kind.get());
        let names = || {
            [String::new()].into_iter().chain(
                self.campaign.setup.specials.iter().map(|special| format!(": {}", special.name.replace('_', " "))),
            )
        };
        note!(
            if side.opponent.get().above(side.id.0 as i64), side,
            "{side} meets {}{}", side.opponent.get().named(&self.campaign.world.sides), kind.named(names())
        );
        for (unit, view) in view.units() {
            let is_empty = unit.is_spared.map_or(Bool::NO, |_| unit.hits.get().equals(0));
            let is_free = !unit.reserve.get() & unit.sitting_out.get().equals(0) & !is_empty;
            let mut is_wanted = Bool::YES;
            when(unit.is_alive() & is_free, || is_wanted = view.test("battle.fields", &terms.fields));
            unit.stays_out.set(!(is_free & is_wanted) & unit.is_alive());
            unit.sitting_out.set((unit.sitting_out.get() - 1).max(0));
            note!(if unit.stays_out.get(), unit, "{unit} is not in this battle");
        }
    }
}
