//! Writes the program for a whole campaign.

use super::aftermath::bury;
use super::league::League;
use super::{opening, turn};
use crate::army::{BySide, GameWorld, Outputs, Side, Survey, Wanted};
use crate::campaign::battle::{BattleState, Battles};
use crate::campaign::figures::Figures;
use crate::campaign::file::Setup;
use crate::campaign::state::{Campaign, Director, Plan, bags};
use crate::program::{Bool, Int, Program, from_bag, inspect, overlook_slips, repeat, when, work_on};
use crate::rules::victory::{Judge, Tested};
use crate::source::Diagnostic;

/// A scenario's program, and what its outputs mean.
#[derive(Clone, Debug)]
pub struct Playable {
    pub program: Program,
    pub outputs: Outputs,
}

/// A campaign with all its state declared, ready to have its turns written.
#[derive(Clone, Copy)]
pub struct Play<'a> {
    pub campaign: Campaign<'a, 'a>,
    battles: &'a BySide<BattleState>,
    figures: &'a Figures<'a>,
    judge: &'a Judge,
    league: &'a League,
    /// The number of the last turn, play-offs included.
    final_turn: Int,
}

/// Declares all of a campaign's state, then hands it to `write`.
pub fn declare<T>(setup: &Setup, plan: Plan, write: impl FnOnce(Play) -> T) -> T {
    let Setup { library, kinds, starts, survey, .. } = setup;
    overlook_slips(setup.is_stored);
    let wanted = if plan.usage { Wanted::All } else { Wanted::Usual };
    let mut world = GameWorld::new(library, kinds, starts, &setup.teams, setup.turns.clone(), survey, wanted);
    world.is_paired_by_play = setup.is_paired_by_play();
    let last_turn = setup.length.roll(&setup.outline.turns, &world.values);
    let (turn, has_playoffs) = (world.turn, setup.length.seeds > 0);
    let is_playoff = move || turn.get().above(last_turn) & has_playoffs.into();
    let battles = world.sides.iter_mut().map(|side| BattleState::declare(side, setup, is_playoff)).collect();
    let GameWorld { sides, values, campaign, has_costs, .. } = &mut world;
    let declare = |side: &mut Side| {
        let (rules, enemy) = (&setup.rules[side.id.0], &setup.rules[side.start.opponents[0].0]);
        let in_play = rules.listed.declare(side, &enemy.listed, setup.turn_count(), values);
        rules.blocks().for_each(|block| block.declare(&mut side.state, &mut side.units));
        library.actions().for_each(|actions| actions.declare(side));
        rules.tracks.declare(side, kinds, values);
        side.settle_own_names();
        if *has_costs {
            side.name_costs();
        }
        in_play
    };
    let in_play = sides.iter_mut().map(declare).collect();
    setup.rules[0].declare_campaign(campaign, values);
    let campaign = Campaign { setup, world: &world, in_play: &in_play, director: None };
    write(Play {
        campaign,
        battles: &battles,
        judge: &Judge::new(&world, setup.endings(), has_playoffs),
        figures: &Figures::declare(campaign, plan, last_turn),
        league: &League::declare(campaign, last_turn),
        final_turn: last_turn + setup.length.playoff_rounds(),
    })
}

/// Writes the campaign's program once, unplayed, to meet every mistake and learn what the real one needs.
pub fn survey(setup: &Setup, also: impl FnOnce(Play)) -> (Survey, Vec<Diagnostic>) {
    inspect(|| {
        declare(setup, Plan { usage: true, ..Plan::default() }, |play| {
            play.whole();
            also(play);
            play.campaign.world.take_survey()
        })
    })
}

impl Play<'_> {
    /// Writes every turn, and the end.
    pub fn whole(self) -> Outputs {
        let Play { campaign: Campaign { setup, world, .. }, figures, judge, .. } = self;
        figures.draw_curves(Bool::YES);
        repeat("turn", setup.turn_count() as u32, |played| {
            let is_due = (played + *setup.turns.start()).at_most(self.final_turn);
            let is_played = is_due & !judge.is_over.get();
            when(is_played, || {
                from_bag(bags::TURN, || {
                    self.take_turn(played);
                    figures.follow_the_lead(judge);
                });
            });
            // An ending that comes on the last turn has not cut the campaign short.
            figures.draw_curves(is_due & (!judge.is_over.get() | world.turn.get().equals(self.final_turn)));
            figures.draw_race();
            figures.record_battles(is_played);
        });
        bury(world);
        world.heading(0, || "The end".into());
        from_bag(bags::END, || {
            judge.test_endings(world, Tested::CampaignEnd);
            figures.measure(judge);
        });
        world.ledger.close()
    }

    /// Plays the turn that follows this many.
    pub fn take_turn(self, played: Int) {
        self.open_turn(played + *self.campaign.setup.turns.start());
        self.figures.open_turn();
        self.finish_turn(None);
    }

    pub fn open_turn(self, turn: Int) {
        opening::open_turn(self.campaign, turn);
    }

    /// Plays the turn that is open.
    pub fn finish_turn(self, director: Option<&dyn Director>) {
        let Campaign { setup, world, in_play, .. } = self.campaign;
        let campaign = Campaign { setup, world, in_play, director };
        self.league.open_turn(campaign);
        turn::play(Battles { campaign, states: self.battles, figures: self.figures }, self.league);
        work_on("");
        let champion = self.league.close_turn(world);
        self.judge.end_turn(world);
        champion.into_iter().for_each(|champion| self.judge.crown(champion));
    }
}
