//! The fitted battle set beside the games: how often each thing happened, and how often it now would.

use toml_edit::{Array, InlineTable};

use itertools::Itertools;

use super::games::PlayedGame;
use super::losses::FittedLosses;
use super::odds::FittedOdds;
use super::overlay::Overlay;
use crate::analysis::{Depth, Estimate, Options, PERCENTILES, run_to_depth};
use crate::army::{BattleResult, MeasureId};
use crate::campaign::Scenario;
use crate::simulate::Distribution;
use crate::source::{Error, MemoryFiles};

/// The ratios of strength at which uneven games are parted into groups.
const RATIOS: [f64; 5] = [1.0, 1.2, 1.5, 2.0, f64::INFINITY];

/// The most hits that one unit can have.
const LARGEST_ARMY: i64 = 1_000_000;

/// Something that can happen in a game.
#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    /// The side of this name wins.
    SideWins(String),
    /// It is drawn.
    Draw,
    /// The stronger army wins, where it is more than `above` and at most `up_to` times the weaker.
    StrongerWins {
        /// The lower ratio of strengths.
        above: f64,
        /// The higher, which may be infinite.
        up_to: f64,
    },
}

/// How often something happened in the games, and how often the fitted battle makes it happen in those same games.
#[derive(Clone, Debug)]
pub struct Frequency {
    /// What is counted.
    pub happening: Happening,
    /// The games in which it could have happened.
    pub games: u64,
    /// Those in which it did.
    pub times: u64,
    /// That as a share.
    pub played: Estimate,
    /// The share that the fitted battle gives.
    pub fitted: f64,
}

/// The share of its strength that an army loses with one result.
#[derive(Clone, Debug)]
pub struct Cost {
    /// How many armies in the games had this result, and their losses written down.
    pub armies: u64,
    /// Their mean loss; or with none, that of all armies.
    pub mean: Estimate,
    /// Their 5th, 25th, 50th, 75th and 95th percentiles.
    pub played: Option<[f64; 5]>,
    /// The same, when the fitted rules are played.
    pub fitted: [f64; 5],
}

pub fn frequencies(games: &[PlayedGame], odds: &FittedOdds, scenario: &Scenario) -> Vec<Frequency> {
    // `wanted` gives the result that a game's first army must have, if the game counts.
    let count = |happening, wanted: &dyn Fn(&PlayedGame) -> Option<BattleResult>| {
        let counted = games.iter().filter_map(|game| Some((game, wanted(game)?))).collect_vec();
        let times = counted.iter().filter(|(game, wanted)| game.0[0].result == *wanted).count() as u64;
        let expected: f64 = counted.iter().map(|(game, wanted)| odds.chances(game)[*wanted as usize]).sum();
        let games = counted.len() as u64;
        let played = Estimate::share(times, games)?;
        Some(Frequency { happening, games, times, played, fitted: expected / games as f64 })
    };
    let sides = scenario.sides().into_iter().enumerate().map(|(place, side)| {
        let seat = |game: &PlayedGame| game.0.iter().position(|army| army.side == Some(place));
        count(Happening::SideWins(side.name), &|game| Some([BattleResult::Winner, BattleResult::Loser][seat(game)?]))
    });
    let stronger = RATIOS.into_iter().tuple_windows().map(|(above, up_to)| {
        let is_in_group = |game: &PlayedGame| game.ratio() > above && game.ratio() <= up_to;
        count(Happening::StrongerWins { above, up_to }, &|game| is_in_group(game).then_some(BattleResult::Winner))
    });
    sides.chain([count(Happening::Draw, &|_| Some(BattleResult::Draw))]).chain(stronger).flatten().collect()
}

/// Plays the fitted losses on an army of the scenario's size, with each result dictated.
pub fn costs(losses: &[FittedLosses; 3], scenario: &Scenario, options: &Options) -> Result<[Cost; 3], Error> {
    const ARENA: &str = "losses.toml";
    let hits = scenario.largest_army().clamp(1, LARGEST_ARMY);
    let mut arena = Overlay::default();
    arena.set("turns", 1);
    arena.set("troops.army.arm", "infantry");
    arena.set("troops.army.stands", hits);
    let battles = [["victor", "beaten"], ["held", "holding"]].map(Array::from_iter);
    arena.set("schedule", Array::from_iter([Array::from_iter(battles)]));
    for (side, roll) in [("victor", 1), ("beaten", 0), ("held", 0), ("holding", 0)] {
        arena.set(format!("sides.{side}.units"), Array::from_iter([InlineTable::from_iter([("troops", "army")])]));
        arena.set(format!("sides.{side}.battle.roll"), roll);
    }
    arena.losses("battle");
    arena.loss_tables(losses);
    let results = run_to_depth(
        &Scenario::open_in(MemoryFiles::from_iter([(ARENA, arena.text())]), ARENA)?,
        Depth::Courses,
        options,
    )?;

    Ok(std::array::from_fn(|result| {
        let left = results.distribution(Some(["victor", "held", "beaten"][result]), &MeasureId::FinalHits.to_string());
        let lost = left.into_iter().flat_map(|left| left.0.iter().rev()).map(|&(left, runs)| (hits - left, runs));
        let (lost, losses) = (Distribution(lost.collect()), &losses[result]);
        Cost {
            armies: losses.played.len() as u64,
            mean: losses.mean,
            played: PERCENTILES.iter().filter_map(|&percent| losses.percentile(percent)).collect_array(),
            fitted: PERCENTILES.map(|percent| lost.percentile(percent) as f64 / hits as f64),
        }
    }))
}
