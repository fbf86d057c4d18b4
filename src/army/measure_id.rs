//! Which measure a figure is. Its name is printed from this, and never read back to find out.

use std::fmt;

use super::{Arm, BattleResult, LeagueMeasure, Scale, Topic};

/// What is measured, whichever side it is measured for. `docs/measures.md` defines each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MeasureId {
    Win,
    Draw,
    WinShare,
    PlayersWinShare,
    Evenness,
    Eliminated,
    WornOut,
    FinalHits,
    FinalStrength,
    BattlesFought,
    BattlesWon,
    StillFighting,
    Hits,
    HitsOf(Arm),
    Survives(String),
    NamedEnding(String),
    EndsByElimination,
    EndsOnPoints,
    EndsInPlayoffs,
    Regained,
    RegainedAfter(BattleResult),
    RegainedByOtherRules,
    PrintedRecovery(BattleResult),
    LostInBattle,
    LostTo(Cause),
    GainedFrom(Cause),
    WinAfterFirstWin,
    WinAfterFirstLoss,
    FirstBattleEdge,
    FirstBattleWorth,
    Snowball,
    /// In the side's battle of this number.
    SnowballIn(u32),
    LaterBattlesAfterWin,
    LaterBattlesAfterLoss,
    /// After the turn of this number.
    ToPlayFor(u32),
    ToPlayForAtHalfway,
    /// After the turn of this number.
    Comeback(u32),
    ComebackFromHalfway,
    PointOfNoReturn,
    TurnsPlayed,
    Battles,
    LeadChanges,
    LastBattleGap,
    FinalGap,
    League(LeagueMeasure),
    SideTrack(String),
    UnitTrack(String),
    CampaignTrack(String),
    /// One of the designer's `[measures]`.
    Own(String),
    Used(Usage),
    /// A figure of one section of rules, which may be about one of its stores or the like.
    Rule(RuleMeasure, Option<String>),
    /// What one of a rule's stores, commanders or the like stands at.
    Level(RuleMeasure, String),
}

/// A figure that a section of rules adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleMeasure {
    pub rule: &'static str,
    pub name: &'static str,
}

/// What takes hits or brings them, outside a battle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Rule(&'static str),
    HouseRule(String),
}

/// A part of the designer's own rules that may or may not come into play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    HouseRule(String),
    Row { table: String, row: String },
    Option { choice: String, option: String },
}

/// How a measure is shown, unless whoever takes it says otherwise.
pub struct Description {
    pub name: String,
    /// A few words for a table or an axis. `{turn}` stands for what the scenario calls a turn.
    pub words: String,
    pub scale: Scale,
    pub topic: Topic,
}

impl RuleMeasure {
    pub fn id(self) -> MeasureId {
        MeasureId::Rule(self, None)
    }

    pub fn about(self, subject: &str) -> MeasureId {
        MeasureId::Rule(self, Some(subject.into()))
    }
}

impl MeasureId {
    pub fn describe(&self) -> Description {
        use {MeasureId::*, Scale::*, Topic::*};
        let is = |name: &str, words: &str, scale, topic| Description {
            name: name.into(),
            words: words.into(),
            scale,
            topic,
        };
        let spaced = |name: &str| name.replace('_', " ");
        macro_rules! is {
            ($name:literal, $words:literal, $scale:expr, $topic:expr $(, $extra:expr)?) => {
                is(&format!($name), &format!($words $(, $extra)?), $scale, $topic)
            };
        }
        match self {
            Win => is("win", "campaigns won", Chance, Outcome),
            Draw => is("draw", "campaigns drawn", Chance, Outcome),
            WinShare => is("win_share", "campaigns won, with draws split", Share, Outcome),
            PlayersWinShare => is("players_win_share", "campaigns won by any player, with draws split", Share, Outcome),
            Evenness => is("evenness", "evenness: the fewest wins as a share of the most", Share, Balance),
            Eliminated => is("eliminated", "campaigns in which it is wiped out", Chance, Outcome),
            WornOut => is("worn_out", "campaigns ended under a quarter of its strength", Chance, Outcome),
            FinalHits => is("final_hits", "strength at the end", Strength, Outcome),
            FinalStrength => is("final_strength", "share of its strength left at the end", Share, Outcome),
            BattlesFought => is("battles_fought", "battles fought", Count, Outcome),
            BattlesWon => is("battles_won", "battles won", Count, Outcome),
            StillFighting => is("still_fighting", "campaigns still going", Chance, Outcome),
            Hits => is("hits", "strength", Strength, Outcome),
            HitsOf(arm) => is!("hits.{arm}", "{arm}", Strength, Topic::Arm),
            Survives(unit) => is!("survives.{unit}", "{unit} survives", Chance, Fate),
            NamedEnding(name) => is!("ending.{name}", "{}", Chance, Ending, spaced(name)),
            EndsByElimination => is("ending.elimination", "a side is wiped out", Chance, Ending),
            EndsOnPoints => is("ending.points", "decided on points after the last turn", Chance, Ending),
            EndsInPlayoffs => is("ending.playoffs", "decided by the play-offs", Chance, Ending),
            Regained => is("effective_recovery", "battle losses regained", Share, Regains),
            RegainedAfter(result) => {
                is!("effective_recovery_{result}", "losses regained after {}", Share, Regains, result.as_noun())
            }
            RegainedByOtherRules => is(
                "regained_by_other_rules",
                "battle losses given back by other rules than recovery",
                Strength,
                Regains,
            ),
            PrintedRecovery(result) => {
                is!("printed_recovery_{result}", "recovery as written for {}", Share, Regains, result.as_noun())
            }
            LostInBattle => is("lost_to_battle", "lost in battle, before recovery", Strength, Losses),
            LostTo(cause) => is!("lost_to_{cause}", "lost to {cause}", Strength, Losses),
            GainedFrom(cause) => is!("gained_from_{cause}", "gained from {cause}", Strength, Gains),
            WinAfterFirstWin => {
                is("win_after_first_win", "campaigns won after winning its first battle", Chance, Balance)
            }
            WinAfterFirstLoss => {
                is("win_after_first_loss", "campaigns won after losing its first battle", Chance, Balance)
            }
            FirstBattleEdge => is(
                "first_battle_edge",
                "campaigns won after winning its first battle, less after losing it",
                Share,
                Balance,
            ),
            FirstBattleWorth => is("first_battle_worth", "worth of the first battle", Share, Balance),
            Snowball => is("snowball", "snowball", Share, Balance),
            SnowballIn(battle) => is!("snowball.{battle}", "first battle's edge in battle {battle}", Share, Balance),
            LaterBattlesAfterWin => {
                is("later_battles_after_win", "later battles taken after winning the first", Share, Balance)
            }
            LaterBattlesAfterLoss => {
                is("later_battles_after_loss", "later battles taken after losing the first", Share, Balance)
            }
            ToPlayFor(turn) => {
                is!("to_play_for.{turn}", "result still to play for after {{turn}} {turn}", Share, Balance)
            }
            ToPlayForAtHalfway => is("to_play_for_at_halfway", "result still to play for at halfway", Share, Balance),
            Comeback(turn) => is!("comeback.{turn}", "comebacks from behind after {{turn}} {turn}", Chance, Balance),
            ComebackFromHalfway => {
                is("comeback_from_halfway", "comebacks from behind after half the {turn}s", Chance, Balance)
            }
            PointOfNoReturn => is("point_of_no_return", "{turn} of no return", Count, Balance),
            TurnsPlayed => is("turns_played", "turns played", Count, Balance),
            Battles => is("battles", "battles in a campaign", Count, Balance),
            LeadChanges => is("lead_changes", "changes of the lead", Count, Balance),
            LastBattleGap => is("last_battle_gap", "gap in strength at the last battle", Share, Balance),
            FinalGap => is("final_gap", "gap in strength at the end", Share, Balance),
            League(measure) => measure.describe(),
            SideTrack(name) | CampaignTrack(name) => is!("track.{name}", "{}", Count, Track, spaced(name)),
            UnitTrack(name) => is!("track.unit.{name}", "{}, summed over its units", Count, Track, spaced(name)),
            MeasureId::Own(name) => is(name, &spaced(name), Count, Topic::Own),
            Used(Usage::HouseRule(name)) => is!("used.house_rules.{name}", "the house rule {name}", Chance, Use),
            Used(Usage::Row { table, row }) => {
                is!("used.tables.{table}.{row}", "row {row} of the table {table}", Chance, Use)
            }
            Used(Usage::Option { choice, option }) => {
                is!("used.choices.{choice}.{option}", "the option {option} of the choice {choice}", Chance, Use)
            }
            MeasureId::Rule(RuleMeasure { rule, name }, None) => is(name, &spaced(name), Count, Topic::Rule(rule)),
            MeasureId::Rule(RuleMeasure { rule, name }, Some(subject)) => {
                is!("{name}.{subject}", "{subject}", Count, Topic::Rule(rule))
            }
            Level(RuleMeasure { name, .. }, subject) => is!("{name}.{subject}", "{subject}", Count, Track),
        }
    }

    /// What it is called after "the" or "Blue's", where its words would not do.
    pub fn noun(&self) -> Option<&'static str> {
        use MeasureId::*;
        Some(match self {
            Win => "chance of winning",
            Draw => "chance of a draw",
            WinShare => "share of the wins",
            PlayersWinShare => "players' share of the wins",
            Evenness => "evenness of the wins",
            Eliminated => "chance of being wiped out",
            WornOut => "chance of being worn out",
            FinalStrength => "strength left at the end",
            Regained => "share of losses regained",
            FirstBattleEdge => "gap in wins after its first battle",
            TurnsPlayed => "number of turns played",
            Battles => "number of battles",
            LeadChanges => "number of changes of the lead",
            ToPlayForAtHalfway => "share of the result still to play for at halfway",
            ComebackFromHalfway => "chance of a comeback from halfway",
            _ => return None,
        })
    }

    /// Its place among the few measures that sum a campaign up, if it is one of them.
    pub fn headline(&self) -> Option<Headline> {
        use MeasureId::*;
        match self {
            WinShare => Some(Headline::Wins),
            Draw | Eliminated | WornOut | FinalStrength | Snowball | ToPlayForAtHalfway => Some(Headline::Main),
            TurnsPlayed | Battles | LeadChanges | LastBattleGap | NamedEnding(_) | Own(_) => Some(Headline::Main),
            Regained => Some(Headline::Cause),
            _ => None,
        }
    }

    /// The section of rules that it belongs to.
    pub fn rule(&self) -> Option<&'static str> {
        match self {
            MeasureId::Rule(measure, _) | MeasureId::Level(measure, _) => Some(measure.rule),
            _ => None,
        }
    }

    /// Whether it only repeats what the rules say, and so changes even when play does not.
    pub fn is_printed(&self) -> bool {
        matches!(self, MeasureId::PrintedRecovery(_))
    }

    /// The store or the like that it is about.
    pub fn subject(&self) -> Option<&str> {
        if let MeasureId::Rule(_, subject) = self { subject.as_deref() } else { None }
    }

    /// The store or the like, if this is that figure of a rule.
    pub fn subject_of(&self, figure: RuleMeasure) -> Option<&str> {
        self.subject().filter(|_| matches!(self, MeasureId::Rule(own, _) if *own == figure))
    }
}

/// How soon a measure is told, among those that sum a campaign up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Headline {
    Wins,
    Main,
    /// A rule's own effect, which is no news beside what follows from it.
    Cause,
}

impl fmt::Display for MeasureId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.describe().name)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Cause::Rule(name) => out.write_str(name),
            Cause::HouseRule(name) => out.write_str(name),
        }
    }
}
