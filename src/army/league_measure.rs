//! The measures that answer the organiser of a league. `docs/measures.md` defines each.

use super::{Description, MeasureId, Scale, Topic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LeagueMeasure {
    BattleScore,
    InReach,
    TurnsInReach,
    Turns,
    ReachesPlayoffs,
    AfterBye,
    AfterNoBye,
    ByeWorth,
    AfterChallenging,
    AfterBeingChallenged,
    ChallengeWorth,
    ChallengerScore,
    TopSeedWins,
    SeedWorth,
    TrailingScore,
}

impl LeagueMeasure {
    pub fn id(self) -> MeasureId {
        MeasureId::League(self)
    }

    /// The two shares of the wins that it is the difference between, if it is one.
    pub fn parts(self) -> Option<[LeagueMeasure; 2]> {
        use LeagueMeasure::*;
        match self {
            ByeWorth => Some([AfterBye, AfterNoBye]),
            ChallengeWorth => Some([AfterChallenging, AfterBeingChallenged]),
            _ => None,
        }
    }

    pub(super) fn describe(self) -> Description {
        use {LeagueMeasure::*, Scale::*};
        let (name, words, scale) = match self {
            BattleScore => ("battle_score", "share of its battles taken", Share),
            InReach => ("in_reach", "campaigns in which it is still in the running", Chance),
            TurnsInReach => ("turns_in_reach", "{turn}s begun in the running", Count),
            Turns => ("turns", "{turn}s played for points", Count),
            ReachesPlayoffs => ("reaches_playoffs", "chance of reaching the play-offs", Chance),
            AfterBye => ("after_bye", "campaigns won after an opening bye", Share),
            AfterNoBye => ("after_no_bye", "campaigns won with no opening bye", Share),
            ByeWorth => ("bye_worth", "worth of an opening bye", Share),
            AfterChallenging => ("after_challenging", "campaigns won after opening as a challenger", Share),
            AfterBeingChallenged => ("after_being_challenged", "campaigns won after opening as the challenged", Share),
            ChallengeWorth => ("challenge_worth", "worth of opening as a challenger", Share),
            ChallengerScore => ("challenger_score", "share of battles taken by the challenger", Share),
            TopSeedWins => ("top_seed_wins", "share of play-offs won by the top seed", Chance),
            SeedWorth => ("seed_worth", "worth of the top seed to sides that are level", Share),
            TrailingScore => ("trailing_score", "share of battles taken by the side behind on points", Share),
        };
        Description { name: format!("league.{name}"), words: words.into(), scale, topic: Topic::Balance }
    }
}
