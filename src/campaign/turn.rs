//! The order of a turn.

use super::build::Campaign;
use super::rulebook::InPlay;
use super::setup::title_of;
use super::steps::Step;
use crate::army::{BattleResult, Lasts, Unit};
use crate::program::{Bool, Int, Lookup, note, when};
use crate::rules::house_rules::Moment;
use crate::rules::measures::Taken;
use crate::rules::recovery;
use crate::rules::supply::Served;

impl Campaign<'_> {
    pub fn play_turn(self) {
        self.supply(Served::TurnStart);
        self.house_rules(Moment::TurnStart);
        self.step(
            Step::new("promotion", "recruits and promotions").accounted(),
            |rules| rules.promotion.as_ref(),
            |roll, view| roll.spend(view),
        );
        self.march_and_engage();
        self.house_rules(Moment::BeforeBattle);
        self.step(
            Step::with_battle("orders", "commanders take units in hand").accounted(),
            |rules| rules.command.as_ref(),
            |headquarters, view| headquarters.take_in_hand(view),
        );
        self.without_detachments(|| self.battle());
        self.take_measures(Taken::AfterBattle);
        self.step(
            Step::with_battle("route.result", "the loser gives way"),
            |rules| rules.route.as_ref().filter(|_| self.setup.has_route()),
            |corps, view| corps.take_result(view),
        );
        self.step(
            Step::with_battle("rest.morale", "morale after the battle"),
            |rules| rules.rest.as_ref(),
            |camp, view| camp.test_morale(view),
        );
        self.house_rules(Moment::AfterBattle);
        self.dismiss_temporary_units();
        self.step(
            Step::with_battle("experience", "experience").accounted(),
            |rules| rules.promotion.as_ref(),
            |roll, view| roll.judge(view),
        );
        self.step(
            Step::with_battle("command", "command"),
            |rules| rules.command.as_ref(),
            |headquarters, view| headquarters.rise_and_fall(view),
        );
        self.recover();
        self.receive_hits_due();
        self.bury();
        self.house_rules(Moment::AfterRecovery);
        self.bury();
        self.step(
            Step::with_battle("officers", "officers heal or are replaced"),
            |rules| rules.officers.as_ref(),
            |staff, view| staff.heal_and_replace(view),
        );
        self.rest();
        self.step(
            Step::new("replacements", "replacements").accounted(),
            |rules| rules.replacements,
            |rule, view| rule.earmark(view),
        );
        self.step(
            Step::new("combining", "combining units"),
            |rules| rules.promotion.as_ref().filter(|roll| roll.combines()),
            |roll, view| roll.combine(view),
        );
        self.step(Step::new("merging", "merging"), |rules| rules.merging.as_ref(), |pool, view| pool.merge(view));
        self.supply(Served::TurnEnd);
        self.house_rules(Moment::TurnEnd);
        self.bury();
        self.take_measures(Taken::TurnEnd);
        self.tell_strengths();
    }

    /// Clears away the last battle, raises afresh the sides that are, and pairs the sides off by the schedule.
    pub fn open_turn(self, turn: Int) {
        let (world, fixtures) = (self.world, &self.setup.fixtures);
        world.turn.set(turn);
        world.heading(0, || format!("{} {turn}", title_of(&self.setup.outline.turn_name)));
        let in_cycle = (turn - 1).remainder(fixtures.cycle());
        for side in &world.sides {
            when(side.result.get().below(BattleResult::NONE), || side.last_result.set(side.result.get()));
            side.reset(Lasts::Battle);
            for unit in &side.units {
                if side.start.afresh {
                    unit.state.reset(Lasts::Campaign);
                }
                unit.due.windows(2).for_each(|days| days[0].set(days[1].get()));
                unit.due.last().into_iter().for_each(|last| last.set(0));
            }
            let cycle = fixtures.of(side.id);
            let next = |from: usize| cycle.clone().cycle().skip(from).take(fixtures.cycle() as usize).flatten().next();
            let this_turn = |numbers: Vec<i64>| match numbers[..] {
                [first, ..] if numbers.iter().all(|&number| number == first) => first.into(),
                _ => Lookup::by_place(numbers.into_iter().map(Int::from)).get(in_cycle),
            };
            let opponents =
                (0..fixtures.cycle() as usize).map(|from| next(from).unwrap_or(side.start.opponents[0]).0 as i64);
            side.opponent.set(this_turn(opponents.collect()).assume(side.opponent.declared()));
            let is_due = this_turn(cycle.map(|opponent| opponent.is_some().into()).collect()).above(0);
            side.fights.set(
                is_due & world.is_playing(side) & world.of_enemy(side, |enemy| world.is_playing(&world.sides[enemy.0])),
            );
        }
        self.bury();
    }

    fn supply(self, now: Served) {
        self.account("hunger", "hunger", || {
            self.step(
                Step::new("supply", "supply"),
                |rules| rules.supply.as_ref().filter(|train| train.at == now),
                |train, view| train.hand_out(view),
            );
        });
    }

    fn rest(self) {
        let has_halted = |rules: &InPlay| rules.route.as_ref().map_or(Bool::YES, |corps| corps.line.has_halted.get());
        self.step(
            Step::new("rest", "rest"),
            |rules| Some((rules.rest.as_ref()?, rules)),
            |(camp, rules), view| camp.rest(view, has_halted(rules)),
        );
    }

    /// Hits that are detached miss the battle, and rejoin their units when it is over.
    fn without_detachments(self, battle: impl FnOnce()) {
        let units = self.world.sides.iter().flat_map(|side| &side.units);
        let away: Vec<_> = units
            .filter(|unit| unit.detached.get() != Int::ZERO)
            .map(|unit| (unit, unit.lose(unit.detached.get())))
            .collect();
        battle();
        away.into_iter().for_each(|(unit, hits)| _ = unit.restore(hits.only_if(unit.is_alive())));
    }

    fn dismiss_temporary_units(self) {
        self.world.each_side(
            |side| side.fights.get(),
            |view| {
                for unit in &view.side.units {
                    when(unit.temporary.get() & unit.is_alive(), || {
                        unit.remove();
                        note!(unit, "{unit} leaves");
                    });
                }
            },
        );
    }

    fn recover(self) {
        let sides = || self.world.views();
        // A unit that came for one battle has left, and its losses were never the army's to regain.
        let own_loss = |unit: &Unit| (unit.lost_this_battle.get() * unit.men_per_hit).only_if(!unit.temporary.get());
        let lost: Vec<Int> = sides().map(|view| view.total(own_loss)).collect();
        let before: Vec<Int> = sides().map(|view| view.side.strength()).collect();
        self.step(Step::with_battle("recovery", "recovery"), |rules| rules.recovery, |rule, view| rule.recover(view));
        for ((view, lost), before) in sides().zip(lost).zip(before) {
            recovery::count(view, lost, (view.side.strength() - before).assume(0..=lost.range().high));
        }
        self.mark_hits("after recovery");
    }

    fn receive_hits_due(self) {
        let units =
            || self.world.sides.iter().flat_map(|side| &side.units).filter_map(|unit| Some((unit, *unit.due.first()?)));
        if units().next().is_some() {
            self.world.heading(1, || "Arrivals".into());
        }
        self.account("arrivals", "hits that arrive after a wait", || {
            for (unit, due) in units() {
                let arrived = unit.restore(due.get());
                let turned_away = || arrived.below(due.get()).says(", as it has no room for more", "");
                note!(if due.get().above(0), unit, "{unit} gets {}{}: now {}", arrived.of("hit"), turned_away(), unit.hits.get());
                due.set(0);
            }
        });
    }

    /// A unit at 0 with nothing due back is destroyed. Who lives follows from that alone, so burying again as each
    /// turn opens, and at the end, spares the program from carrying it.
    pub fn bury(self) {
        for unit in self.world.sides.iter().flat_map(|side| &side.units) {
            let lives = unit.has_life_in_it();
            note!(if unit.is_alive() & !lives, unit, "{unit} is destroyed");
            unit.alive.set(lives);
        }
    }
}
