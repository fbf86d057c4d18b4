//! Leagues, against a plain model that was written from their rules alone.

mod challenge;
mod fixed;
mod luck;
mod model;
mod pairing;
mod players;
mod playoffs;
mod properties;
mod random;
mod refusals;
mod snowball;
mod swiss;
mod teams;
mod written;

use model::{Formula, League, Points, Roll, Schedule};
use musterroll::{Options, Results, Scenario};

const BLOODLESS: &str = "
troops.line = { arm = 'infantry', stands = 10 }
battle.losses = { winner = 0, draw = 0, loser = 0 }
";

const LEVEL: Roll = Formula("0", |_, _| 0);
const SKILL: Roll = Formula("side.id", |side, _| side.id);
/// No luck, but form that comes and goes, so that there are upsets and draws.
const FORM: Roll = Formula("mod(side.id * side.id * turn + 3 * side.id + turn, 7)", |side, turn| {
    (side.id * side.id * turn + 3 * side.id + turn) % 7
});

const WINS: Points = Formula("'side.wins'", |side| [side.wins, 0, 0]);
/// The last entry differs for every side, and follows neither skill nor the order of the file.
const NO_TIES: Points = Formula("['3 * side.wins + side.draws', 'mod(side.id * 11, 37)']", |side| {
    [3 * side.wins + side.draws, side.id * 11 % 37, 0]
});

/// A league with no luck in its battles or its table.
fn league(sides: usize, turns: usize, schedule: Schedule) -> League {
    League {
        listing: (0..sides).collect(),
        teams: String::new(),
        schedule,
        turns: turns..=turns,
        playoffs: None,
        roll: FORM,
        faces: 1,
        points: NO_TIES,
        lives: 99,
        falls: Vec::new(),
        pairings: Default::default(),
    }
}

/// Sides `s1` and on, with a track `id`, and more keys for each by its number from 0.
fn numbered(sides: usize, keys: impl Fn(usize) -> String) -> String {
    let side = |n: usize| {
        format!("[sides.s{0}]\nunits = [{{ troops = 'line' }}]\ntracks.side.id = {0}\n{1}\n", n + 1, keys(n))
    };
    format!("{BLOODLESS}tracks.side.id = 0\n{}", (0..sides).map(side).collect::<String>())
}

#[track_caller]
fn play(text: &str, runs: u64) -> Results {
    let results =
        Scenario::from_text("league.toml", text).and_then(|it| musterroll::run(&it, &Options::with_runs(runs)));
    results.unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn figure(results: &Results, name: &str) -> f64 {
    results.get(name).unwrap_or_else(|| panic!("there is no measure {name}")).value
}

/// Within 4.5 standard errors of a known chance, and exact where that is 0 or 1.
#[track_caller]
fn assert_chance(results: &Results, name: &str, chance: f64) {
    let (seen, error) = (figure(results, name), (chance * (1.0 - chance) / results.runs as f64).abs().sqrt());
    assert!((seen - chance).abs() <= 4.5 * error + 1e-9, "{name} is {seen}, not {chance}");
}
