//! What kind of contest a scenario is, and how long.

use itertools::Itertools;

use super::scenario::Scenario;
use crate::prose::count;

impl Scenario {
    /// Whether it has three or more sides, and `players`, teams, play-offs, pairing by play or dice in `turns`.
    pub fn is_league(&self) -> bool {
        self.setup().is_league()
    }

    /// Whether any side is in a team.
    pub fn has_teams(&self) -> bool {
        self.setup().teams.iter().any(|team| team.name.is_some())
    }

    /// How many sides its play-offs have, if it has any.
    pub fn seeds(&self) -> Option<u64> {
        Some(self.setup().length.seeds as u64).filter(|&seeds| seeds > 0)
    }

    /// Whether it is all play-offs.
    pub fn is_cup(&self) -> bool {
        self.setup().length.league_turns().is_empty()
    }

    /// Whether its last turn is diced for.
    pub fn has_diced_length(&self) -> bool {
        self.setup().length.each().count() > 1
    }

    /// `8 weeks`, or `5 to 7 rounds and play-offs for 4`.
    pub fn length_in_words(&self) -> String {
        let lengths = self.setup().length.each().map(|turns| (turns.end() + 1 - turns.start()) as u64);
        let (fewest, most) = lengths.minmax().into_option().unwrap_or_default();
        let from = if fewest < most { format!("{fewest} to ") } else { String::new() };
        let turns = from + &count(most, self.turn_noun());
        match self.seeds() {
            Some(seeds) if self.is_cup() => format!("a knock-out for {seeds}"),
            Some(seeds) => format!("{turns} and play-offs for {seeds}"),
            None => turns,
        }
    }
}
