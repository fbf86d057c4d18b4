//! Make the battles look like the games that we really played.

mod fallout;
mod games;
mod likeness;
mod losses;
mod odds;
mod overlay;

use std::path::Path;

pub use games::games_as_rows;
pub use likeness::{Cost, Frequency, Happening};

use self::games::PlayedGames;
use self::losses::FittedLosses;
use self::odds::FittedOdds;
use self::overlay::Overlay;
use super::{Depth, Estimate, Options, Results, Runs, run_to_depth};
use crate::campaign::{BUILT_IN, Scenario};
use crate::source::{Document, Error, Sheet};

/// The name of the overlay's file.
pub const FITTED_FILE: &str = "fitted.toml";

/// A quick battle fitted to played games.
#[derive(Clone)]
pub struct Fit {
    /// How many games there were.
    pub games: u64,
    /// How many of them were between armies of different strengths.
    pub uneven_games: u64,
    /// The sides in the games that the scenario does not have. They are given no edge.
    pub strangers: Vec<String>,
    /// Wins and draws, as played and as fitted.
    pub frequencies: Vec<Frequency>,
    /// The losses of the winner, of a side that draws and of the loser.
    pub costs: [Cost; 3],
    /// The share of decided battles that an army wins by being a fifth stronger.
    pub fifth_stronger: Estimate,
    /// By name, the share of decided battles that a side wins at even strength against one with no edge.
    pub edges: Vec<(String, Estimate)>,
    /// The keys of the special battles and variants that keep a roll or losses of their own.
    pub unfitted: Vec<String>,
    /// The campaign with its old battles.
    pub before: Results,
    /// The campaign with the fitted ones. Its `scenario` has the overlay laid on.
    pub after: Results,
    settings: String,
}

impl Fit {
    /// The overlay as TOML. With `extends`, a path or a built-in name, it is a whole scenario.
    pub fn overlay(&self, extends: Option<&str>) -> String {
        let mut top = Overlay::default();
        extends.into_iter().for_each(|name| top.set("extends", name));
        format!("# Battles fitted to played games by `musterroll fit`.\n{}{}", top.text(), self.settings)
    }
}

/// Fits a battle's odds and losses to a sheet of games with the columns `game`, `side`, `result`, `strength` and
/// `lost`, and plays the campaign with it. The sheet is read from wherever the scenario was.
pub fn fit(scenario: &Scenario, games: impl AsRef<Path>, options: &Options) -> Result<Fit, Error> {
    let games = Sheet::open(scenario.document().file_system(), games.as_ref())?;
    options.cancellable(|options| fit_to_sheet(scenario, &games, options))
}

/// [`fit`], for a sheet that is already open.
pub fn fit_to_sheet(scenario: &Scenario, games: &Sheet, options: &Options) -> Result<Fit, Error> {
    let sides = scenario.sides();
    let PlayedGames { games, strangers } = games::read(games, &sides)?;
    let (odds, losses) = (FittedOdds::fit(&games, sides.len()), FittedLosses::fit(&games));

    let mut overlay = Overlay::default();
    overlay.heading("Each side rolls and the higher wins. One pip is worth about half a point of the chance to win.");
    overlay.roll("battle", &odds, scenario);
    overlay.odds(&odds, scenario);
    overlay
        .heading("An army loses the mean for its result, times a roll that scatters it as the games were scattered.");
    overlay.losses("battle");
    overlay.loss_tables(&losses);
    overlay.heading("What the games leave open. `musterroll sensitivity` shows whether your answer rests on it.");
    overlay.assumptions(&odds, &losses, games.len(), scenario);
    overlay.heading("The fitted battle holds for every side, and its losses are in hits.");
    fallout::overrule(&mut overlay, &odds, scenario);
    overlay.heading("These change the old roll or losses, so they keep the rest of them.");
    let unfitted = fallout::preserve(&mut overlay, scenario);
    let fitted = laid_on(scenario, &overlay)?;
    overlay.heading("These belong to the old battle.");
    fallout::retire(&mut overlay, scenario, &fitted)?;

    let after = run_to_depth(&laid_on(scenario, &overlay)?, Depth::Outcome, options)?;
    let as_many = Options { runs: Runs::Exactly(after.runs), ..*options };
    let edge = |(side, edge): (_, &Option<Estimate>)| Some((side, odds.decided((*edge)?, 1.0)));
    Ok(Fit {
        games: games.len() as u64,
        uneven_games: games.iter().filter(|game| game.ratio() > 1.0).count() as u64,
        strangers,
        frequencies: likeness::frequencies(&games, &odds, scenario),
        costs: likeness::costs(&losses, scenario, &as_many)?,
        fifth_stronger: odds.when_stronger(1.2),
        edges: sides.into_iter().map(|side| side.name).zip(&odds.edges).filter_map(edge).collect(),
        unfitted,
        before: run_to_depth(scenario, Depth::Outcome, &as_many)?,
        after,
        settings: overlay.text(),
    })
}

fn laid_on(scenario: &Scenario, overlay: &Overlay) -> Result<Scenario, Error> {
    let layer = Document::from_text_in(scenario.document().file_system(), FITTED_FILE, &overlay.text(), BUILT_IN)?;
    let fitted = Scenario::new(scenario.document().with_file(&layer)?, "fitted");
    fitted.map_err(|error| error.note("this is with the fitted battle, whose model is \"quick\", in place of your own"))
}
