//! Writes the program for a whole campaign.

use itertools::Itertools;

use super::battle::Field;
use super::example::Script;
use super::figures::Figures;
use super::rulebook::{InPlay, in_play};
use super::setup::Setup;
use crate::army::{Lasts, Outputs, Wanted, World};
use crate::program::{Mode, Program, repeat, when};
use crate::rules::victory::{Judge, Tested};

/// Which program to build for a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub mode: Mode,
    /// False for the baseline, in which everything but the score is restored after each turn.
    pub carry_over: bool,
    /// Whether to give figures turn by turn.
    pub curves: bool,
    /// Whether to measure how often each house rule, row and option comes into play.
    pub usage: bool,
}

impl Default for Plan {
    fn default() -> Plan {
        Plan { mode: Mode::Fast, carry_over: true, curves: false, usage: false }
    }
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
    pub script: Option<&'a Script>,
}

/// Declares all of a campaign's state, then hands it to `write`.
pub fn declare<T>(setup: &Setup, plan: Plan, write: impl FnOnce(Campaign) -> T) -> T {
    let Setup { library, kinds, starts, survey, .. } = setup;
    let wanted = match plan {
        Plan { carry_over: false, .. } => Wanted::Balance,
        Plan { usage: false, .. } => Wanted::Usual,
        Plan { usage: true, .. } => Wanted::All,
    };
    let mut world = World::new(library, kinds, starts, setup.turns.clone(), survey, wanted);
    let fields = world.sides.iter_mut().map(|side| Field::declare(side, setup)).collect_vec();
    let World { sides, values, .. } = &mut world;
    let rules = sides
        .iter_mut()
        .zip(&setup.rules)
        .map(|(side, rules)| {
            rules.declare(side, &setup.rules[side.start.opponents[0].0], setup.turn_count(), kinds, survey, values)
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
            when(!self.judge.is_over.get(), || {
                self.open_turn(played + *self.setup.turns.start());
                self.play_turn();
                if !self.plan.carry_over {
                    self.world.sides.iter().for_each(|side| side.reset(Lasts::Campaign));
                }
                self.noting_reads(|survey| &mut survey.ends_early, || self.judge.end_turn(self.world));
                self.follow_the_lead();
            });
            self.draw_curves();
            self.draw_race();
        });
        self.bury();
        self.world.heading(0, || "The end".into());
        self.scoring(|| self.judge.test_endings(self.world, Tested::CampaignEnd));
        self.measure();
        self.world.ledger.close()
    }
}
