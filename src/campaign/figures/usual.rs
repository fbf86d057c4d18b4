//! The figures that every campaign is measured by.

use itertools::Itertools;

use super::following;
use super::league::LeagueFigures;
use super::regained::{self, Unregained};
use super::winning::{ShareOfWin, shares_of_the_win};
use crate::army::MeasureId::*;
use crate::army::{
    Arm, BattleRecord, BattleResult, BySide, BySlot, GameWorld, Label, Race, Side, Team, View, team_ids,
};
use crate::campaign::file::{Schedule, Setup};
use crate::campaign::state::{Campaign, Plan};
use crate::program::{Bool, Cell, Fraction, Int, NoteKind, Who, emit, note, when, work_on, write_note};
use crate::prose::is_plural;
use crate::rules::RulesInPlay;
use crate::rules::measures::{self, Taken};
use crate::rules::victory::Judge;

/// What is kept from turn to turn only in order to be measured.
pub struct Figures<'a> {
    setup: &'a Setup,
    world: &'a GameWorld<'a>,
    in_play: &'a BySide<RulesInPlay<'a>>,
    plan: Plan,
    /// The number of the last turn before any play-offs.
    last_turn: Int,
    /// For each side: the result of its first battle, and the strengths that it and its enemy took into its last.
    first_result: Vec<Cell>,
    last_odds: Vec<[Cell; 2]>,
    starting_strength: BySide<Int>,
    /// Teams count from 1 here, and 0 is nobody.
    leader: Cell,
    last_leader: Cell,
    lead_changes: Cell,
    unregained: BySide<Unregained>,
    league: Option<LeagueFigures<'a>>,
}

impl<'a> Figures<'a> {
    pub fn declare(
        Campaign { setup, world, in_play, .. }: Campaign<'a, '_>,
        plan: Plan,
        last_turn: Int,
    ) -> Figures<'a> {
        let turns = setup.turn_count();
        let (none, sides) = (BattleResult::NONE, world.sides.len() as i64);
        let strongest = world.greatest_strength();
        let strength = || Cell::new(0, 0..=strongest);
        Figures {
            setup,
            world,
            in_play,
            plan,
            last_turn,
            first_result: world.sides.iter().map(|_| Cell::new(none, 0..=none)).collect(),
            last_odds: world.sides.iter().map(|_| [strength(), strength()]).collect(),
            starting_strength: world.views().map(View::starting_strength).collect(),
            leader: Cell::new(0, 0..=sides),
            last_leader: Cell::new(0, 0..=sides),
            lead_changes: Cell::new(0, 0..=turns),
            unregained: world.sides.iter().map(Unregained::declare).collect(),
            league: (plan.race && setup.is_league()).then(|| LeagueFigures::declare(setup, world, last_turn)),
        }
    }

    pub fn open_turn(&self) {
        self.league.iter().for_each(LeagueFigures::open_turn);
    }

    /// Follows the pairing of the sides.
    pub fn meet(&self) {
        self.plan.followed.into_iter().for_each(|side| following::meet(self.world, side));
    }

    pub fn open_battle(&self) {
        let world = self.world;
        let strengths = world.views().map(View::strength).collect_vec();
        for (side, [own, theirs]) in world.sides.iter().zip(&self.last_odds) {
            when(side.fights.get(), || {
                own.set(strengths[side.id.0]);
                theirs.set(world.of_enemy(side, |enemy| strengths[enemy.0]));
            });
        }
    }

    pub fn close_battle(&self, side: &Side) {
        let first = self.first_result[side.id.0];
        when(first.get().equals(BattleResult::NONE), || first.set(side.result.get()));
    }

    /// Counts this turn's losses, and what `recover` gives back of them.
    pub fn count_recovery(&self, recover: impl FnOnce()) {
        let before: BySlot<Int> = self.world.sides.iter().map(Side::hits).collect();
        recover();
        self.world.views().for_each(|view| self.unregained[view.side].count_battle(view, &before[view.side]));
    }

    /// Counts what other rules have given back since this was last called.
    pub fn count_given_back(&self) {
        self.world.views().for_each(|view| self.unregained[view.side].count_other_rules(view));
    }

    pub fn follow_the_lead(&self, judge: &Judge) {
        let Figures { leader, last_leader, lead_changes, .. } = *self;
        leader.set(only_one(&judge.leaders(self.world)));
        when(leader.get().above(0), || {
            lead_changes.change_by(last_leader.get().above(0) & last_leader.get().differs_from(leader.get()));
            last_leader.set(leader.get());
        });
        self.league.iter().for_each(LeagueFigures::close_turn);
        self.plan.followed.into_iter().for_each(|side| following::tell_rank(self.world, side));
    }

    pub fn draw_race(&self) {
        if self.plan.race {
            let (leader, turns) = (self.leader.get(), self.setup.turn_count() as usize);
            let [leaders, led] =
                [leader, leader.above(0).into()].map(|figure| emit(figure).and_following(turns).collect_vec());
            self.world.ledger.set_race(Race { winner: leaders[0], leaders, led });
        }
    }

    /// `is_played` is whether the campaign lasted until this turn. The results of play-offs are left out.
    pub fn record_battles(&self, is_played: Bool) {
        if self.plan.record {
            let each_turn = |figure: Int| emit(figure).and_following(self.setup.turn_count() as usize).collect_vec();
            let is_played = is_played & self.world.turn.get().at_most(self.last_turn);
            let result = |side: &Side| is_played.select(side.result.get(), BattleResult::NONE);
            let results: BySide<Int> = self.world.sides.iter().map(result).collect();
            let played = |side: &Side| side.battles() - side.start.record.iter().sum::<i64>();
            let fought = each_turn(self.world.sides.iter().map(played).sum());
            self.world.ledger.set_record(BattleRecord {
                results: results.map(|&result| each_turn(result)),
                fought,
                captains: self.world.teams.iter().map(|team| team.members[0]).collect(),
                hides_feedback: matches!(*self.setup.outline.schedule, Schedule::Swiss),
            });
        }
    }

    pub fn draw_curves(&self, is_still_fighting: Bool) {
        if !self.plan.curves {
            return;
        }
        let ledger = &self.world.ledger;
        ledger.curve(Label::new(StillFighting), is_still_fighting, false);
        self.league.iter().for_each(LeagueFigures::draw_curves);
        let tracks = self.setup.rules[0].tracks.campaign_figures(&self.world.campaign);
        for (label, level) in RulesInPlay::shared_levels(self.in_play.iter().as_slice()).into_iter().chain(tracks) {
            ledger.curve(label, level, true);
        }
        for view in self.world.views() {
            let units = &view.side.units;
            ledger.curve(view.label(Hits), view.strength(), true);
            let arms = Arm::ALL.into_iter().filter(|&arm| units.iter().any(|unit| unit.arm == arm)).collect_vec();
            for &arm in arms.iter().filter(|_| arms.len() > 1) {
                let strength =
                    units.iter().filter(|unit| unit.arm == arm).map(|unit| view.strength_of(unit)).sum::<Int>();
                ledger.curve(view.label(HitsOf(arm)), strength, true);
            }
            for (label, figure) in self.standing_figures(view) {
                ledger.curve(label, figure, true);
            }
        }
    }

    /// Figures of a side's state that are charted by turn and measured at the end.
    fn standing_figures(&self, view: View) -> Vec<(Label, Int)> {
        [self.setup.rules[view.side.id.0].tracks.figures(view), self.in_play[view.side].levels(view)].concat()
    }

    pub fn take_measures(&self, now: Taken) {
        work_on("");
        if now == Taken::AfterBattle && self.plan.followed.is_some() {
            following::part();
        }
        let takes_part =
            |side: &Side| if now == Taken::AfterBattle { side.fights.get() } else { self.world.is_playing(side) };
        self.world.each_side(takes_part, |view| self.own_measures(now, view));
    }

    fn own_measures(&self, now: Taken, view: View) {
        self.setup.outline.measures.iter().for_each(|(name, measure)| measures::take(name, measure, now, view));
    }

    pub fn measure(&self, judge: &Judge) {
        let (world, ledger) = (self.world, &self.world.ledger);
        let winners = judge.winners(world);
        let winner = only_one(&winners);
        let wins = |team: &Team| if team.name.is_some() && is_plural(&team.title) { "win" } else { "wins" };
        let titles = || world.teams.iter().map(|team| format!("{} {} the campaign", team.title, wins(team)));
        let told = || winner.named(["The campaign is drawn".into()].into_iter().chain(titles())).to_string();
        write_note(NoteKind::Line, &Who::default(), told);
        write_note(NoteKind::Mark, &Who { owner: 0, ..world.sides[0].who.clone() }, told);
        let shares = shares_of_the_win(&winners);
        world.seated(|| world.views().for_each(|view| self.measure_side(view, shares[view.side.start.team])));
        for ((_, id), share) in
            world.teams.iter().zip(team_ids(world.teams)).zip(&shares).filter(|((team, _), _)| team.name.is_some())
        {
            share.measure(ledger, id);
        }
        let has_a_player = |team: &Team| team.members.iter().any(|member| !world.sides[member.0].start.afresh);
        let of_players =
            world.teams.iter().zip(&shares).filter(|(team, _)| has_a_player(team)).map(|(_, own)| own.share);
        if (2..world.teams.len()).contains(&of_players.clone().count()) {
            ledger.measure(Label::new(PlayersWinShare), of_players.sum::<Fraction>());
        }
        ledger.distribution(Label::new(TurnsPlayed), world.turn.get() - (self.setup.turns.start() - 1));
        ledger.distribution(Label::new(Battles), world.sides.iter().map(Side::battles).sum::<Int>().div_floor(2));
        ledger.measure(Label::new(LeadChanges), self.lead_changes.get());
        let odds = self.last_odds.iter().map(|[own, theirs]| (own.get(), theirs.get()));
        let gap = odds.clone().map(|(own, theirs)| (own - theirs).abs()).sum::<Int>();
        ledger.ratio(Label::new(LastBattleGap), gap, odds.map(|(own, theirs)| own + theirs).sum::<Int>());
        if world.sides.iter().all(|side| !side.start.afresh) {
            let strengths = world.views().map(View::strength).collect_vec();
            let [most, least] = [Int::max, Int::min].map(|pick| strengths.iter().copied().fold(strengths[0], pick));
            ledger.ratio(Label::new(FinalGap), most - least, most + least);
        }
        for (label, figure) in self.setup.rules[0].tracks.campaign_figures(&world.campaign) {
            ledger.measure(Label { words: format!("{} at the end", label.words), ..label }, figure);
        }
        judge.measure(world);
        self.league.iter().for_each(|league| league.measure(&shares));
        if self.plan.race {
            ledger.set_winner(emit(winner));
        }
    }

    fn measure_side(&self, view: View, result: ShareOfWin) {
        let (side, ledger, wins) = (view.side, &self.world.ledger, result.wins);
        note!(if result.draws, side, "{side} shares the draw");
        result.measure(ledger, side.id);
        ledger.measure(view.label(Eliminated), Int::from(!side.alive.get()));
        let (strength, at_first) = (view.strength(), self.starting_strength[side]);
        ledger.distribution(view.label(FinalHits), strength);
        if !side.start.units.is_empty() && !at_first.is_always(0) {
            ledger.measure(view.label(FinalStrength), Fraction::new(strength, at_first.max(1)));
            ledger.measure(view.label(WornOut), Int::from((strength * 4).below(at_first)));
        }
        ledger.measure(view.label(BattlesFought), side.battles());
        ledger.distribution(view.label(BattlesWon), side.record[0].get());
        regained::measure(view);
        self.setup.rules[side.id.0].listed.in_program().for_each(|rule| rule.measure(view));
        for (id, result) in [(WinAfterFirstWin, BattleResult::Winner), (WinAfterFirstLoss, BattleResult::Loser)] {
            let began_so = self.first_result[side.id.0].get().equals(result.number());
            ledger.ratio(view.label(id), wins & began_so, began_so);
        }
        for unit in side.units.iter().filter(|unit| !unit.spare && !side.start.afresh) {
            ledger.measure(view.label(Survives(unit.name.clone())), Int::from(unit.survives()));
        }
        self.standing_figures(view).into_iter().for_each(|(label, figure)| {
            ledger.measure(Label { words: format!("{} at the end", label.words), ..label }, figure)
        });
        self.own_measures(Taken::CampaignEnd, view.knowing(&measures::how_it_ended(view, wins, result.draws)));
    }
}

/// The number, from 1, of the only one that is marked; or else 0.
fn only_one(marked: &[Bool]) -> Int {
    let number = marked.iter().zip(1..).fold(Int::ZERO, |other, (marked, number)| marked.select(number, other));
    number.only_if(Bool::count(marked.iter().copied()).equals(1))
}
