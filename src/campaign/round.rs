//! The order of a round.

use itertools::Itertools;

use super::battle::{Battle, Fight, MOST_ROUNDS};
use super::rulebook::in_play;
use crate::army::{BattleResult, Decision, Scale, Side, Topic, Unit, View};
use crate::formula::Formula;
use crate::program::{Bool, Flag, Int, Lookup, branch, note, only_where, repeat_while, simultaneously, when};
use crate::rules::house_rules::Moment;
use crate::rules::melee::{self, Tally};
use crate::rules::targets::Lines;
use crate::source::Diagnostic;

pub const WITHDRAW: Decision =
    Decision { name: "withdraw", about: "whether a side gives up the battle at the end of a round", default: "false" };

/// Something for each slot of each side.
type BySlot<T> = Vec<Vec<T>>;

/// What is settled when a side comes to the battle.
struct Opening {
    last_round: Int,
    /// For each slot: the round in which it is due, and whether it came with any hits.
    arrives: Vec<Int>,
    brought: Vec<Bool>,
    fighting: Flag,
    broke: Flag,
    withdrew: Flag,
}

/// What a unit does with its round.
#[derive(Clone, Copy)]
struct Order {
    aim: Int,
    fire: Int,
    charges: Bool,
}

impl<'a> Fight<'a> {
    fn round(self, round: Int, openings: &[Opening]) {
        let campaign = self.campaign;
        self.each_side(|view| campaign.fields[view.side.id.0].round.set(round));
        campaign.world.heading(2, || format!("Round {round}"));
        campaign.house_rules_for(Moment::RoundStart, |side| self.engaged[side.id.0]);
        let on_table = self.on_table(round, openings);
        let in_action = self.each_slot(|unit, _| on_table[unit.side.0][unit.place] & !unit.is_broken());
        let lines = Lines::new(&in_action);
        let orders = self.give_orders(&in_action, &lines);
        let shot = self.land(
            &lines,
            self.each_slot(|unit, _| (orders[unit.side.0][unit.place].aim, orders[unit.side.0][unit.place].fire)),
            false,
        );
        let struck = self.melee(&orders, &lines);
        self.test_morale(&on_table, |unit| {
            (shot[unit.side.0][unit.place].lost + struck[unit.side.0][unit.place]).above(0)
        });
        campaign.house_rules_for(Moment::RoundEnd, |side| self.engaged[side.id.0]);
        self.test_armies(round, openings);
    }

    pub fn by_rounds(self) {
        self.each_side(|view| self.campaign.in_play[view.side.id.0].cohesion.iter().for_each(|rule| rule.start(view)));
        let openings = self.for_each_side(|view, terms| self.open(view, terms));
        let most = openings.iter().map(|opening| opening.last_round.range().high).max().unwrap_or(1);
        let fighting = || openings.iter().map(|opening| opening.fighting.get()).collect_vec();
        let two_sides = openings.len() == 2;
        repeat_while(
            "round",
            most as u32,
            None,
            |_| if two_sides { fighting()[0] } else { Bool::any(fighting()) },
            |fought| {
                let engaged = if two_sides { vec![Bool::YES; 2] } else { fighting() };
                Fight { engaged: &engaged, ..self }.round(fought + 1, &openings);
            },
        );
        self.each_side(|view| {
            let (ledger, opening) = (&view.world.ledger, &openings[view.side.id.0]);
            let label = |name, words, scale| view.label(name, words, scale, Topic::Rule("battle"));
            let rounds = self.campaign.fields[view.side.id.0].round.get();
            ledger.count_ratio(label("rounds_per_battle", "rounds in a battle", Scale::Count), rounds, Int::ONE);
            ledger.count_ratio(
                label("breaks", "battles in which it breaks", Scale::Share),
                opening.broke.get(),
                Int::ONE,
            );
            ledger.count_ratio(
                label("withdraws", "battles from which it withdraws", Scale::Share),
                opening.withdrew.get(),
                Int::ONE,
            );
        });
    }

    fn each_slot<T>(self, work_out: impl Fn(&'a Unit, View<'a>) -> T) -> BySlot<T> {
        self.for_each_side(|view, _| view.units().map(|(unit, view)| work_out(unit, view)).collect())
    }

    fn open(self, view: View, terms: &Battle) -> Opening {
        let last_round = terms.rounds.as_ref().map_or(Int::ONE, |rounds| {
            view.whole("battle.rounds", rounds).require(1..=MOST_ROUNDS, |_| {
                Diagnostic::error(format!("a battle lasts from 1 to {MOST_ROUNDS} rounds")).at(rounds.span)
            })
        });
        let arrives = |(unit, view): (&Unit, View)| {
            let mut round = Int::ONE;
            when(unit.is_fielded() | unit.spare.into(), || {
                round = view.whole("battle.arrives", &terms.arrives).clamp(1, MOST_ROUNDS + 1)
            });
            round
        };
        Opening {
            last_round,
            arrives: view.units().map(arrives).collect(),
            brought: view.side.units.iter().map(|unit| !unit.stays_out.get() & unit.hits.get().above(0)).collect(),
            fighting: Flag::new(self.engaged[view.side.id.0]),
            broke: Flag::new(false),
            withdrew: Flag::new(false),
        }
    }

    fn on_table(self, round: Int, openings: &[Opening]) -> BySlot<Bool> {
        self.each_slot(|unit, _| {
            let due = openings[unit.side.0].arrives[unit.place] + unit.delay.get();
            let stands = self.engaged[unit.side.0] & !unit.stays_out.get() & unit.hits.get().above(0);
            note!(if stands & due.equals(round) & round.above(1), unit, "{unit} comes into action");
            stands & due.at_most(round)
        })
    }

    /// A unit that has lost its officer may attack by another formula.
    fn attack(self, unit: &Unit, view: View, usual: &Formula, in_melee: bool) -> Int {
        let purpose = if in_melee { "battle.melee.attack" } else { "battle.attack" };
        let staff = self.campaign.in_play[unit.side.0].officers.as_ref();
        let without = staff.and_then(|staff| {
            Some((
                staff.is_lost(unit),
                if in_melee { &staff.rule.melee_without } else { &staff.rule.attack_without }.as_ref()?,
            ))
        });
        let (is_lost, without) = without.unwrap_or((Bool::NO, usual));
        branch(is_lost, || view.whole(purpose, without), || view.whole(purpose, usual)).max(0)
    }

    fn name_of_target(self, view: View, lines: &Lines, aim: Int) -> Box<dyn std::fmt::Display> {
        let sides = &view.world.sides;
        let slot = view.world.of_enemy(view.side, |enemy| {
            let first = sides[..enemy.0].iter().map(|side| side.units.len() as i64).sum::<i64>();
            Lookup::new(lines.places[enemy.0].iter().copied().zip((first + 1..).map(Int::from))).get(aim)
        });
        slot.named(["nobody".into()].into_iter().chain(sides.iter().flat_map(|side| &side.units).map(Unit::to_string)))
    }

    fn give_orders(self, in_action: &BySlot<Bool>, lines: &Lines) -> BySlot<Order> {
        self.each_side(|view| {
            self.campaign.in_play[view.side.id.0]
                .cohesion
                .iter()
                .for_each(|rule| rule.count_remnants(view, &in_action[view.side.id.0]))
        });
        self.each_slot(|unit, view| {
            let (terms, acts) = (self.terms[unit.side.0], in_action[unit.side.0][unit.place]);
            let fired = self.campaign.fields[unit.side.0].volleys_fired[unit.place];
            let mut order = Order { aim: Int::ZERO, fire: Int::ZERO, charges: Bool::NO };
            when(acts, || {
                let aim = lines.aim(view);
                let view = view.against(lines.at(aim));
                let charges = in_play(&terms.melee, |melee| melee).map_or(Bool::NO, |melee| melee.charges(view));
                note!(if charges, unit, "{unit} charges {}", self.name_of_target(view, lines, aim));
                let has_volley = terms
                    .volleys
                    .as_ref()
                    .map_or(Bool::YES, |most| fired.get().below(view.whole("battle.volleys", most)));
                note!(if !charges & !has_volley, unit, "{unit} has no volley left");
                let fire = only_where(!charges & has_volley, || {
                    let fire = terms.attack.as_ref().map_or(Int::ZERO, |attack| self.attack(unit, view, attack, false));
                    note!(unit, "{unit} fires on {} and scores {fire}", self.name_of_target(view, lines, aim));
                    fired.set((fired.get() + 1).min(self.campaign.fields[unit.side.0].round.get()));
                    fire
                });
                order = Order { aim, fire, charges };
            });
            Order { fire: order.fire.only_if(acts), charges: order.charges & acts, ..order }
        })
    }

    /// Lands every `(aim, amount)` together.
    fn land(self, lines: &Lines, blows: BySlot<(Int, Int)>, in_melee: bool) -> BySlot<Tally> {
        let blows = blows.into_iter().map(Lookup::new).collect_vec();
        let landing = self.for_each_side(|view, _| lines.landing_on(view, &blows));
        let mut tallies = self.each_slot(|_, _| Tally { lost: Int::ZERO, saved: Bool::NO });
        let slots = self.campaign.world.views().flat_map(View::units);
        // A slot that is not in a line has nothing landing on it, so this needs no mask.
        simultaneously(slots, |(unit, view)| {
            tallies[unit.side.0][unit.place] = self.suffer(unit, view, landing[unit.side.0][unit.place], in_melee);
        });
        tallies
    }

    /// Fights the round's melees, and returns what each slot lost in them.
    fn melee(self, orders: &BySlot<Order>, lines: &Lines) -> BySlot<Int> {
        let world = self.campaign.world;
        if orders.iter().flatten().all(|order| order.charges == Bool::NO) {
            return self.each_slot(|_, _| Int::ZERO);
        }
        let of_foe =
            |side: &Side, foe: Int, amounts: &[Lookup]| world.of_enemy(side, |enemy| amounts[enemy.0].get(foe));
        let by_place = |amounts: BySlot<Int>| {
            lines
                .places
                .iter()
                .zip(amounts)
                .map(|(places, amounts)| Lookup::new(places.iter().copied().zip(amounts)))
                .collect_vec()
        };
        // A charge fails if the round's fire has wiped out either unit.
        let standing = by_place(self.each_slot(|unit, _| unit.hits.get().above(0).into()));
        let charges = self.each_slot(|unit, view| {
            let Order { aim, charges, .. } = orders[unit.side.0][unit.place];
            aim.only_if(charges & unit.hits.get().above(0) & of_foe(view.side, aim, &standing).above(0))
        });
        let first_chargers = charges
            .iter()
            .zip(&lines.places)
            .map(|(charges, places)| melee::first_to_reach(charges, places))
            .collect_vec();
        let foes = self.each_slot(|unit, view| {
            let (charge, place) = (charges[unit.side.0][unit.place], lines.places[unit.side.0][unit.place]);
            charge.above(0).select(charge, of_foe(view.side, place, &first_chargers))
        });
        let rule = |unit: &Unit| self.terms[unit.side.0].melee.settings.as_ref();
        let blows = self.each_slot(|unit, view| {
            let foe = foes[unit.side.0][unit.place];
            let strike = |melee: &melee::Melee| {
                only_where(foe.above(0), || {
                    let blow = self.attack(unit, view.against(lines.at(foe)), &melee.attack, true);
                    note!(unit, "{unit} strikes {} and scores {blow}", self.name_of_target(view, lines, foe));
                    blow
                })
            };
            (foe, rule(unit).map_or(Int::ZERO, strike))
        });
        let tallies = self.land(lines, blows, true);
        let lost = self.each_slot(|unit, _| tallies[unit.side.0][unit.place].lost);
        let lost_by_place = by_place(lost.clone());
        self.each_side(|view| {
            for (unit, view) in view.units() {
                let (foe, own) = (foes[unit.side.0][unit.place], tallies[unit.side.0][unit.place]);
                let settle = |melee: &melee::Melee| {
                    melee.settle(unit, view.against(lines.at(foe)), own, of_foe(view.side, foe, &lost_by_place))
                };
                when(foe.above(0), || rule(unit).into_iter().for_each(settle));
            }
        });
        lost
    }

    fn test_morale(self, on_table: &BySlot<Bool>, was_hit: impl Fn(&Unit) -> Bool) {
        self.each_side(|view| {
            let Some(rule) = &self.campaign.in_play[view.side.id.0].cohesion else { return };
            simultaneously(view.units(), |(unit, view)| {
                when(on_table[unit.side.0][unit.place] & unit.hits.get().above(0), || {
                    rule.test_or_rally(unit, view, was_hit(unit))
                });
            });
        });
    }

    /// Ends the battle if a side breaks, wins or withdraws, or the last round has been fought.
    fn test_armies(self, round: Int, openings: &[Opening]) {
        let world = self.campaign.world;
        let of_enemy = |side: &Side, held: &[Bool]| world.of_enemy(side, |enemy| held[enemy.0]);
        let breaks = self.for_each_side(|view, terms| {
            let raised_since = |unit: &Unit| unit.is_new.get() & unit.is_fielded();
            let brought = view
                .side
                .units
                .iter()
                .map(|unit| openings[unit.side.0].brought[unit.place] | raised_since(unit))
                .collect_vec();
            let stands = |unit: &Unit| !unit.stays_out.get() & unit.hits.get().above(0) & !unit.is_broken();
            let brought = Bool::count(brought);
            let out = brought - Bool::count(view.side.units.iter().map(stands));
            let share = view.share("battle.breaks_at", &terms.breaks_at);
            let breaks = (out * share.bottom).at_least(brought * share.top);
            note!(if breaks, view, "{} breaks, with {out} of its {} out of action", view.side, brought.of("unit"));
            breaks
        });
        let succeeds = self.for_each_side(|view, terms| view.test("battle.wins_when", &terms.wins_when));
        let wins = self.for_each_side(|view, _| succeeds[view.side.id.0] | of_enemy(view.side, &breaks));
        let is_last = self.for_each_side(|view, _| round.at_least(openings[view.side.id.0].last_round));
        let is_last = self.for_each_side(|view, _| is_last[view.side.id.0] | of_enemy(view.side, &is_last));
        let withdraws = self.for_each_side(|view, terms| {
            let goes_on = !wins[view.side.id.0] & !of_enemy(view.side, &wins) & !is_last[view.side.id.0];
            let withdraws = goes_on
                .and_then(|| view.test("battle.can_withdraw", &terms.can_withdraw))
                .and_then(|| view.decides(&WITHDRAW));
            note!(if withdraws, view, "{} withdraws", view.side);
            withdraws
        });
        let wins = self.for_each_side(|view, _| wins[view.side.id.0] | of_enemy(view.side, &withdraws));
        let is_decided = self.for_each_side(|view, _| wins[view.side.id.0] | of_enemy(view.side, &wins));
        let scores = self.for_each_side(|view, terms| {
            let (own, mut score) = (view.side.id.0, Int::ZERO.into());
            when(is_last[own] & !is_decided[own], || {
                score = view.number("battle.decider", &terms.decider);
                note!(if terms.decider.span.is_placed().into(), view, "After the last round, {} scores {score}", view.side);
            });
            score
        });
        self.each_side(|view| {
            let (side, own) = (view.side, view.side.id.0);
            when(is_decided[own] | is_last[own], || {
                let (score, against) = scores[own].comparable(world.of_enemy(side, |enemy| scores[enemy.0]));
                let on_points = BattleResult::from_claims(score.above(against), score.below(against));
                self.decide(
                    side,
                    is_decided[own].select(BattleResult::from_claims(wins[own], of_enemy(side, &wins)), on_points),
                );
                openings[own].fighting.set(false);
                openings[own].broke.set(breaks[own]);
                openings[own].withdrew.set(withdraws[own]);
            });
        });
    }
}
