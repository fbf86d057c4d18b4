//! Writes the program for a whole campaign.

use itertools::Itertools;

use super::bags;
use super::battle::Field;
use super::example::Scripted;
use super::figures::Figures;
use super::rulebook::{InPlay, in_play};
use super::setup::Setup;
use crate::army::{Outputs, Wanted, World};
use crate::program::{Int, Mode, Program, from_bag, overlook_slips, repeat, when, work_on};
use crate::rules::victory::{Judge, Tested};

/// Which program to build for a scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub mode: Mode,
    /// Whether to give the leader after each turn.
    pub race: bool,
    /// Whether to give the results of each turn's battles.
    pub record: bool,
    /// Whether to give strengths and tracks turn by turn.
    pub curves: bool,
    /// Whether to measure how often each house rule, row and option comes into play.
    pub usage: bool,
}

/// A scenario's program, and what its outputs mean.
#[derive(Clone, Debug)]
pub struct Playable {
    pub program: Program,
    pub outputs: Outputs,
}

/// A campaign whose program is being written.
#[derive(Clone, Copy)]
pub struct Campaign<'a> {
    pub setup: &'a Setup,
    pub world: &'a World<'a>,
    /// For each side.
    pub in_play: &'a [InPlay<'a>],
    pub fields: &'a [Field],
    pub figures: &'a Figures,
    pub judge: &'a Judge<'a>,
    pub plan: Plan,
    /// What a worked example dictates for this turn.
    pub script: Option<Scripted<'a>>,
}

/// Declares all of a campaign's state, then hands it to `write`.
pub fn declare<T>(setup: &Setup, plan: Plan, write: impl FnOnce(Campaign) -> T) -> T {
    let Setup { library, kinds, starts, survey, .. } = setup;
    overlook_slips(setup.is_stored);
    let wanted = if plan.usage { Wanted::All } else { Wanted::Usual };
    let mut world = World::new(library, kinds, starts, setup.turns.clone(), survey, wanted);
    let fields = world.sides.iter_mut().map(|side| Field::declare(side, setup)).collect_vec();
    let World { sides, values, .. } = &mut world;
    let rules = sides
        .iter_mut()
        .zip(&setup.rules)
        .map(|(side, rules)| {
            rules.declare(side, &setup.rules[side.start.opponents[0].0], setup.turn_count(), kinds, values)
        })
        .collect_vec();
    let endings = setup
        .outline
        .endings
        .iter()
        .filter_map(|(name, ending)| in_play(ending, |ending| (name.clone(), ending.clone())))
        .chain(setup.route_endings())
        .collect();
    let judge = Judge::new(&endings, setup.rules.iter().map(|rules| &rules.victory.points).collect());
    let figures = Figures::declare(&world, setup.turn_count());
    write(Campaign {
        setup,
        world: &world,
        in_play: &rules,
        fields: &fields,
        figures: &figures,
        judge: &judge,
        plan,
        script: None,
    })
}

impl Campaign<'_> {
    pub fn play(self) -> Outputs {
        self.draw_curves();
        repeat("turn", self.setup.turn_count() as u32, |played| {
            let is_played = !self.judge.is_over.get();
            when(is_played, || {
                from_bag(bags::TURN, || {
                    self.take_turn(played);
                    self.follow_the_lead();
                });
            });
            self.draw_curves();
            self.draw_race();
            self.record_battles(is_played);
        });
        self.bury();
        self.world.heading(0, || "The end".into());
        from_bag(bags::END, || {
            self.judge.test_endings(self.world, Tested::CampaignEnd);
            self.measure();
        });
        self.world.ledger.close()
    }

    /// Plays the turn that follows this many.
    pub fn take_turn(self, played: Int) {
        self.open_turn(played + *self.setup.turns.start());
        self.play_turn();
        work_on("");
        self.judge.end_turn(self.world);
    }
}
