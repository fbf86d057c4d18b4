//! Who meets whom in each turn, by the schedule and then in the play-offs.

use itertools::Itertools;

use crate::army::{BySide, GameWorld, Side, SideId};
use crate::campaign::file::{Fixtures, Schedule};
use crate::campaign::state::Campaign;
use crate::program::{Bool, Int, Lookup, Mode, die, is_switched, keyed, mode, note, when};
use crate::rules::pairing::playoffs::Bracket;
use crate::rules::pairing::swiss::{self, Meetings};
use crate::rules::pairing::{Opponents, by_lot, challenge, random};

/// What pairing keeps track of from turn to turn.
pub struct League {
    /// The number of the last turn before any play-offs.
    last_turn: Int,
    meetings: Option<Meetings>,
    bracket: Option<Bracket>,
}

impl League {
    pub fn declare(Campaign { setup, world, .. }: Campaign, last_turn: Int) -> League {
        let is_swiss = matches!(*setup.outline.schedule, Schedule::Swiss);
        League {
            last_turn,
            meetings: is_swiss.then(|| Meetings::declare(world, setup.length.league_turns().count() as i64)),
            bracket: (setup.length.seeds > 0).then(|| Bracket::declare(world, setup.length.seeds)),
        }
    }

    fn is_playoff(&self, world: &GameWorld) -> Bool {
        world.turn.get().above(self.last_turn) & self.bracket.is_some().into()
    }

    /// What comes before any rule of a turn. A fixed schedule is known from the start, and so are the seeds.
    pub fn open_turn(&self, campaign: Campaign) {
        let world = campaign.world;
        world.set_awaiting_pairs(true);
        if let Some(bracket) = &self.bracket {
            when(world.turn.get().equals(self.last_turn + 1), || bracket.seed(world));
        }
        if let Some(fixtures) = campaign.setup.fixtures.as_ref().filter(|_| !world.is_paired_by_play) {
            follow(campaign, fixtures);
        }
    }

    pub fn pair(&self, campaign: Campaign) {
        let (world, is_playoff) = (campaign.world, self.is_playoff(campaign.world));
        if world.is_paired_by_play {
            campaign.begin("pairing", "the sides are paired", |_| true);
        }
        match campaign.director.and_then(|director| director.pairs(world)) {
            Some(pairs) => self.dictate(world, &pairs),
            None if world.is_paired_by_play => {
                when(!is_playoff, || self.follow_the_schedule(campaign));
                self.bracket.iter().for_each(|bracket| when(is_playoff, || seat(world, &bracket.pair(world), None)));
            }
            None => {}
        }
        world.set_awaiting_pairs(false);
        let is_news = (is_playoff | (!campaign.setup.has_challenges()).into()) & world.known.reads_attacks.into();
        for side in &world.sides {
            side.byes.change_by(world.is_playing(side) & !side.is_paired.get() & !is_playoff);
            note!(if is_news & side.attacks.get(), side, "{side} attacks {}", side.opponent.get().named(&world.sides));
        }
    }

    fn follow_the_schedule(&self, campaign: Campaign) {
        let Campaign { setup, world, .. } = campaign;
        match (&setup.fixtures, &self.meetings, &*setup.outline.schedule) {
            (Some(fixtures), ..) => follow(campaign, fixtures),
            (_, Some(meetings), _) => {
                // Winners who meet winners hide a snowball, so that is measured with random pairings.
                when(is_switched(), || seat(world, &random::pair(world), None));
                when(!is_switched(), || {
                    let opponents = swiss::pair(world, meetings);
                    meetings.record(&opponents);
                    seat(world, &opponents, None);
                });
            }
            (.., Schedule::Challenge) => {
                let (opponents, has_challenged) =
                    challenge::pair(world, &setup.rules.iter().map(|rules| &rules.initiative).collect_vec());
                seat(world, &opponents, Some(has_challenged));
            }
            _ => seat(world, &random::pair(world), None),
        }
    }

    /// The pairs of a worked example, each with its attacker first.
    fn dictate(&self, world: &GameWorld, pairs: &[[SideId; 2]]) {
        let opponent = |side: &Side| pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).find(|&(own, _)| own == side.id);
        let opponents = world
            .sides
            .iter()
            .map(|side| Int::from(opponent(side).map_or(0, |(_, other)| other.0 as i64 + 1)))
            .collect();
        self.meetings.iter().for_each(|meetings| meetings.record(&opponents));
        let attacks = world.sides.iter().map(|side| pairs.iter().any(|pair| pair[0] == side.id).into());
        seat(world, &opponents, Some(attacks.collect()));
    }

    /// Moves the play-offs on, and marks the champion if there now is one.
    pub fn close_turn(&self, world: &GameWorld) -> Option<Vec<Bool>> {
        let bracket = self.bracket.as_ref()?;
        when(self.is_playoff(world), || bracket.advance(world));
        Some(bracket.champion())
    }
}

/// Gives each side the opponent that the schedule names. With a bye, that is the one whom it meets next.
fn follow(Campaign { setup, world, .. }: Campaign, fixtures: &Fixtures) {
    let (length, turn) = (fixtures.cycle() as usize, world.turn.get());
    let this_turn = |numbers: Vec<i64>| match numbers[..] {
        [first, ..] if numbers.iter().all(|&number| number == first) => first.into(),
        _ => Lookup::by_place(numbers.into_iter().map(Int::from)).get((turn - 1).remainder(fixtures.cycle())),
    };
    for side in &world.sides {
        let cycle = fixtures.of(side.id);
        let next = |from: usize| cycle.clone().cycle().skip(from).take(length).flatten().next();
        let opponents =
            (0..length).map(|from| next(from).map_or(side.start.opponents[0], |next| next.opponent).0 as i64);
        side.opponent.set_within_range(this_turn(opponents.collect()));
        let is_due = this_turn(cycle.map(|fixture| fixture.is_some().into()).collect()).above(0);
        let has_enemy = world.of_enemy(side, |enemy| world.is_playing(&world.sides[enemy.0]));
        set_paired(side, is_due & world.is_playing(side) & has_enemy);
    }
    let is_named_first = |side: &Side| {
        this_turn(fixtures.of(side.id).map(|own| own.is_some_and(|own| own.is_named_first).into()).collect()).above(0)
    };
    let is_listed = matches!(*setup.outline.schedule, Schedule::Listed(_));
    settle_attackers(world, is_listed.then(|| world.sides.iter().map(is_named_first).collect()));
}

fn seat(world: &GameWorld, opponents: &Opponents, attacks: Option<BySide<Bool>>) {
    for side in &world.sides {
        let is_paired = opponents[side].above(0);
        side.opponent.set_within_range(is_paired.select(opponents[side] - 1, side.start.opponents[0].0 as i64));
        set_paired(side, is_paired);
    }
    settle_attackers(world, attacks);
}

fn set_paired(side: &Side, is_paired: Bool) {
    side.is_paired.set(is_paired);
    side.fights.set(is_paired);
}

/// Unless it is given, each of a pair tosses a coin, and that of the one listed first decides which of them attacks.
fn settle_attackers(world: &GameWorld, given: Option<BySide<Bool>>) {
    let is_measured = world.is_paired_by_play && given.is_some();
    if !world.known.reads_attacks && !is_measured && mode() == Mode::Fast {
        return;
    }
    let attacks = given.unwrap_or_else(|| {
        let toss = |side: &Side| by_lot("schedule.attacker", || keyed(side.who.key, || die(2))).equals(1);
        let coins: BySide<Bool> = world.sides.iter().map(toss).collect();
        let decide = |side: &Side| {
            let is_first = side.opponent.get().above(side.id.0 as i64);
            is_first.either(coins[side], !world.of_enemy(side, |enemy| coins[enemy]))
        };
        world.sides.iter().map(decide).collect()
    });
    world.sides.iter().for_each(|side| side.attacks.set(attacks[side] & side.is_paired.get()));
}
