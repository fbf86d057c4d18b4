//! The figures that only a league is measured by: who stays in the running, and what byes, seeds and challenges do.
//!
//! A bye, a seed or a challenge usually goes to a side for being good or bad, so each is measured where dice gave it
//! out: in the first turn, or between sides that are level.

use itertools::{Itertools, izip};

use super::winning::ShareOfWin;
use crate::army::LeagueMeasure::{self, *};
use crate::army::{BattleResult, BySide, GameWorld, Label, Side, View};
use crate::campaign::file::Setup;
use crate::program::{Bool, Cell, Flag, Int, count_ahead, guarded, when};

/// Points are followed in hundredths, up to a million points.
const PARTS: i64 = 100;
const MOST: i64 = 1_000_000 * PARTS;

pub struct LeagueFigures<'a> {
    setup: &'a Setup,
    world: &'a GameWorld<'a>,
    /// The number of the last turn before any play-offs.
    last_turn: Int,
    /// The first entry of each side's points, as the last turn left it.
    points: BySide<Cell>,
    /// The most that one team has yet gained on another in a turn.
    swing: Cell,
    /// For each team.
    is_in_reach: Vec<Flag>,
    turns_in_reach: Vec<Cell>,
    /// How each side spent the first turn.
    had_bye: BySide<Flag>,
    challenged: BySide<Flag>,
    /// Whether no side was ahead of it when the seeds were fixed.
    was_top: BySide<Flag>,
}

/// 2 for a win and 1 for a draw.
fn halves(side: &Side) -> Int {
    Int::from(side.has_result(BattleResult::Winner)) * 2 + Int::from(side.has_result(BattleResult::Draw))
}

fn extreme(numbers: impl IntoIterator<Item = Int>, pick: fn(Int, Int) -> Int) -> Int {
    numbers.into_iter().reduce(pick).unwrap_or(Int::ZERO)
}

impl<'a> LeagueFigures<'a> {
    pub fn declare(setup: &'a Setup, world: &'a GameWorld<'a>, last_turn: Int) -> LeagueFigures<'a> {
        let flags = || world.sides.iter().map(|_| Flag::new(false)).collect();
        LeagueFigures {
            setup,
            world,
            last_turn,
            points: world.sides.iter().map(|_| Cell::new(0, -MOST..=MOST)).collect(),
            swing: Cell::new(0, 0..=4 * MOST * world.sides.len() as i64),
            is_in_reach: world.teams.iter().map(|_| Flag::new(true)).collect(),
            turns_in_reach: world.teams.iter().map(|_| Cell::new(0, 0..=setup.turn_count())).collect(),
            had_bye: flags(),
            challenged: flags(),
            was_top: flags(),
        }
    }

    fn is_first_turn(&self) -> Bool {
        self.world.turn.get().equals(*self.setup.turns.start())
    }

    /// Points need mean nothing until the end, so nothing in them is a fault here.
    fn points_now(&self) -> BySide<Int> {
        let in_parts = |view: View| (view.points(0) * Int::from(PARTS)).nearest().clamp(-MOST, MOST);
        guarded(Bool::NO, || self.world.views().map(in_parts).collect())
    }

    pub fn open_turn(&self) {
        let world = self.world;
        when(self.is_first_turn(), || {
            self.points.iter().zip(self.points_now().iter()).for_each(|(kept, &points)| kept.set(points));
        });
        if self.setup.length.seeds > 0 {
            when(world.turn.get().equals(self.last_turn + 1), || {
                self.was_top.iter().zip(world.ranks()).for_each(|(was_top, rank)| was_top.set(rank.equals(1)));
            });
        }
    }

    pub fn close_turn(&self) {
        when(self.world.turn.get().at_most(self.last_turn), || {
            when(self.is_first_turn(), || {
                for side in &self.world.sides {
                    self.had_bye[side].set(!side.is_paired.get());
                    self.challenged[side].set(side.attacks.get());
                }
            });
            self.count_battles();
            self.follow_the_table();
        });
    }

    /// Counts this turn's battles between players, for the side that came behind on points and for the challenger.
    fn count_battles(&self) {
        let world = self.world;
        let count = |measure: LeagueMeasure, counts: &dyn Fn(&Side) -> Bool| {
            let counted = world.sides.iter().filter(|side| !side.start.afresh).map(|side| {
                let meets_a_player = world.of_enemy(side, |enemy| Bool::from(!world.sides[enemy.0].start.afresh));
                (side, side.result.get().below(BattleResult::NONE) & meets_a_player & counts(side))
            });
            let counted = counted.collect_vec();
            let taken = counted.iter().map(|&(side, counts)| halves(side).only_if(counts)).sum::<Int>();
            let battles = Bool::count(counted.iter().map(|&(_, counts)| counts));
            world.ledger.count_ratio(Label::new(measure.id()), taken, battles * 2);
        };
        let points = self.points.map(|points| points.get());
        count(TrailingScore, &|side| points[side].below(world.of_enemy(side, |enemy| points[enemy])));
        if self.setup.has_challenges() {
            count(ChallengerScore, &|side| side.attacks.get());
        }
    }

    /// A team is in the running while the fastest gain yet seen, made in every turn that is left, would take it to the
    /// top of the table, or to the last place in the play-offs.
    fn follow_the_table(&self) {
        let (world, seeds) = (self.world, self.setup.length.seeds);
        let of_teams = |points: &BySide<Int>| {
            world.teams.iter().map(|team| team.members.iter().map(|&side| points[side]).sum::<Int>()).collect_vec()
        };
        let now = self.points_now();
        let (totals, before) = (of_teams(&now), of_teams(&self.points.map(|points| points.get())));
        self.points.iter().zip(now.iter()).for_each(|(kept, &points)| kept.set(points));
        let gains = totals.iter().zip(before).map(|(&now, before)| now - before).collect_vec();
        self.swing.set(self.swing.get().max(extreme(gains.clone(), Int::max) - extreme(gains, Int::min)));

        let (living, lowest) = (world.surviving_teams(), extreme(totals.clone(), Int::min));
        let mut wanted = extreme(izip!(&living, &totals).map(|(lives, &total)| lives.select(total, lowest)), Int::max);
        if seeds > 0 {
            let places = izip!(&living, &totals, count_ahead(std::slice::from_ref(&totals), &living));
            let top = wanted;
            wanted =
                extreme(places.map(|(&lives, &own, ahead)| (lives & ahead.below(seeds)).select(own, top)), Int::min);
        }
        let most_gain = (self.last_turn - world.turn.get()).max(0) * self.swing.get();
        for (is_in_reach, turns, lives, total) in izip!(&self.is_in_reach, &self.turns_in_reach, living, totals) {
            turns.change_by(is_in_reach.get());
            is_in_reach.set(lives & (total + most_gain).at_least(wanted));
        }
    }

    fn has_a_table(&self) -> bool {
        !self.setup.length.league_turns().is_empty()
    }

    pub fn draw_curves(&self) {
        for view in self.world.views().filter(|_| self.has_a_table()) {
            self.world.ledger.curve(view.label(InReach.id()), self.is_in_reach[view.side.start.team].get(), false);
        }
    }

    /// `shares` has each team's.
    pub fn measure(&self, shares: &[ShareOfWin]) {
        let (world, ledger) = (self.world, &self.world.ledger);
        world.views().for_each(|view| self.measure_side(view, shares[view.side.start.team]));
        if self.has_a_table() {
            let turns = world.turn.get().min(self.last_turn) - (self.setup.turns.start() - 1);
            ledger.measure(Label::new(Turns.id()), turns);
        }
        if self.setup.length.seeds > 0 {
            let seed_wins = |seed: Int| {
                Bool::any(world.sides.iter().map(|side| side.seed.get().equals(seed) & shares[side.start.team].wins))
            };
            let level = world.sides.iter().map(|side| side.seed.get().only_if(self.was_top[side].get()));
            let lowest_level = extreme(level, Int::max);
            let (are_played, is_diced) = (lowest_level.above(0), lowest_level.above(1));
            ledger.ratio(Label::new(TopSeedWins.id()), seed_wins(Int::ONE), are_played);
            let gain = Int::from(seed_wins(Int::ONE)) - Int::from(seed_wins(lowest_level));
            ledger.ratio(Label::new(SeedWorth.id()), gain.only_if(is_diced), is_diced);
        }
    }

    fn measure_side(&self, view: View, ShareOfWin { share, .. }: ShareOfWin) {
        let (side, world, ledger) = (view.side, self.world, &self.world.ledger);
        let [won, drawn, lost] = [0, 1, 2].map(|result| side.record[result].get() - side.start.record[result]);
        ledger.ratio(view.label(BattleScore.id()), won * 2 + drawn, (won + drawn + lost) * 2);
        if self.setup.length.seeds > 0 {
            ledger.measure(view.label(ReachesPlayoffs.id()), Int::from(side.seed.get().above(0)));
        }
        if !self.has_a_table() {
            return;
        }
        ledger.measure(view.label(TurnsInReach.id()), self.turns_in_reach[side.start.team].get());
        let wins_if = |measure: LeagueMeasure, began_so: Bool| {
            ledger.ratio(view.label(measure.id()), share.top.only_if(began_so), share.bottom.only_if(began_so));
        };
        let (had_bye, challenged) = (self.had_bye[side].get(), self.challenged[side].get());
        if self.setup.fixtures.is_none() && (world.sides.len() % 2 == 1 || world.teams.len() < world.sides.len()) {
            wins_if(AfterBye, had_bye);
            wins_if(AfterNoBye, !had_bye);
        }
        if self.setup.has_challenges() {
            wins_if(AfterChallenging, challenged);
            wins_if(AfterBeingChallenged, !challenged & !had_bye);
        }
    }
}
