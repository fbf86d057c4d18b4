//! The four verdicts on a campaign. Every sentence and file that gives one takes it from here.

use itertools::Itertools;

use super::interval::Estimate;
use super::metric::Figure;
use super::results::Results;
use super::standards::{self, Reading, Standard, Standing};
use crate::army::MeasureId;
use crate::campaign::Likeness;
use crate::rulebook::{Concern, SideSummary};

/// A campaign is no contest when one side takes more than this share of the wins.
pub const FOREGONE: f64 = 0.85;

/// What every designer asks first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Is it fair?
    Fair,
    /// Does it snowball?
    Snowballs,
    /// Is it decided too early?
    DecidedEarly,
    /// Do the armies last?
    ArmiesLast,
}

/// The answer to a [`Question`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Surely so.
    Yes,
    /// Surely not.
    No,
    /// The interval of the deciding figure crosses its limit.
    Borderline,
    /// There is no figure to decide it.
    NotApplicable,
}

impl Question {
    /// All four, in the order that they are told.
    pub const ALL: [Question; 4] = [Question::Fair, Question::Snowballs, Question::DecidedEarly, Question::ArmiesLast];

    /// Its name in `verdicts.csv`.
    pub fn name(self) -> &'static str {
        ["fair", "snowballs", "decided_early", "armies_last"][self as usize]
    }

    /// The standards that answer it. The first decides between two that are as bad.
    pub fn concerns(self) -> &'static [Concern] {
        match self {
            Question::Fair => &[Concern::Difficulty, Concern::Fairness],
            Question::Snowballs => &[Concern::Snowball],
            Question::DecidedEarly => &[Concern::Suspense],
            Question::ArmiesLast => &[Concern::Strength],
        }
    }

    /// The answer of a campaign that is at fault.
    fn bad_answer(self) -> Answer {
        if matches!(self, Question::Fair | Question::ArmiesLast) { Answer::No } else { Answer::Yes }
    }
}

impl Answer {
    /// Its name in `verdicts.csv`.
    pub fn name(self) -> &'static str {
        ["yes", "no", "borderline", "not_applicable"][self as usize]
    }
}

/// One of the four verdicts.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    /// What was asked.
    pub question: Question,
    /// What was found.
    pub answer: Answer,
    /// The figure that decides, and its limit.
    pub reading: Option<Reading>,
}

impl Ruling {
    /// Whether the answer is surely the one that a designer would not want.
    pub fn is_fault(&self) -> bool {
        self.answer == self.question.bad_answer()
    }

    /// Whether it is surely the one that a designer would want.
    pub fn is_sound(&self) -> bool {
        matches!(self.answer, Answer::Yes | Answer::No) && !self.is_fault()
    }

    /// Whether this is a worse answer than `before` gave, or the same fault grown by more than `margin`.
    pub(super) fn is_worse_than(&self, before: &Ruling, margin: f64) -> bool {
        match (&before.reading, &self.reading) {
            _ if self.is_sound() => false,
            _ if before.is_sound() => true,
            (_, None) => false,
            (None, Some(_)) => true,
            (Some(old), Some(new)) => {
                let has_grown = new.excess() - old.excess() > margin;
                has_grown || (self.is_fault() && !before.is_fault())
            }
        }
    }
}

/// How a set of rules stands against every standard.
#[derive(Clone, Debug, PartialEq)]
pub struct Balance {
    /// For each subject, the reading that is furthest from sound, with an interval that holds for all the players.
    pub readings: Vec<Reading>,
    /// The share of the wins of each team, and of each side or pool of alike players that is in none.
    pub wins: Vec<Figure>,
    /// The players among them, by their places, from the best placed to the worst.
    ranking: Vec<usize>,
}

impl Results {
    /// How these results stand against every standard.
    pub fn balance(&self) -> Balance {
        let (contestants, wins) = (
            self.scenario.pooled(self.scenario.contestants(), Likeness::Exact),
            self.figures.iter().filter(|own| own.metric.id == MeasureId::WinShare),
        );
        let of_contestant = |own: &SideSummary| wins.clone().find(|wins| wins.metric.side.as_ref() == Some(&own.name));
        let wins = contestants.iter().filter_map(of_contestant).cloned().collect_vec();
        let share = |&place: &usize| wins[place].estimate.map_or(0.0, |share| share.value);
        let players = contestants.iter().positions(|side| side.is_player);
        let ranking = players.sorted_by(|a, b| share(b).total_cmp(&share(a))).collect();
        Balance { readings: standards::worst_of_each(&standards::readings(self)), wins, ranking }
    }

    /// Is it fair? Does it snowball? Is it decided too early? Do the armies last?
    pub fn verdicts(&self) -> [Ruling; 4] {
        self.balance().verdicts()
    }
}

impl Balance {
    /// The reading for a concern, if it applies.
    pub fn reading(&self, concern: Concern) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.standard.concern == concern)
    }

    /// The reading for the same question as a standard, whichever side it is worst for.
    pub(crate) fn reading_like(&self, standard: &Standard) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.standard.subject() == standard.subject())
    }

    /// The four verdicts.
    pub fn verdicts(&self) -> [Ruling; 4] {
        Question::ALL.map(|question| {
            let readings = question.concerns().iter().filter_map(|&concern| self.reading(concern));
            let reading = readings.min_by_key(|reading| (!reading.is_breach(), reading.standing().is_some()));
            let answer = match reading.map(Reading::standing) {
                None => Answer::NotApplicable,
                Some(None) => Answer::Borderline,
                Some(Some(Standing::Within)) if question.bad_answer() == Answer::No => Answer::Yes,
                Some(Some(Standing::Within)) => Answer::No,
                Some(Some(_)) => question.bad_answer(),
            };
            Ruling { question, answer, reading: reading.cloned() }
        })
    }

    /// The players' shares of the wins, from the best placed to the worst.
    pub fn players(&self) -> impl DoubleEndedIterator<Item = &Figure> + Clone {
        self.ranking.iter().map(|&place| &self.wins[place])
    }

    /// Whether no side is all but sure to win.
    pub fn is_contest(&self) -> bool {
        standards::is_contest(self.wins.iter())
    }

    /// How far these rules lean the way of a fault that `written` has: 0 when nothing of it is left, and below 0
    /// when it has turned into its opposite.
    pub(super) fn lean(&self, written: &Balance, fault: &Reading) -> Option<Estimate> {
        let standard = &fault.standard;
        if standard.concern == Concern::Fairness {
            let here = |own: &Figure| self.wins.iter().find(|wins| wins.metric.side == own.metric.side)?.estimate;
            let (best, worst) = (here(written.players().next()?)?, here(written.players().next_back()?)?);
            return Some(best.less(worst));
        }
        let Reading { standard: own, estimate } = self.reading_like(standard)?;
        let (neutral, is_above) = (Estimate::normal(own.neutral(), 0.0), fault.estimate.value > standard.neutral());
        Some(if is_above { estimate.less(neutral) } else { neutral.less(*estimate) })
    }
}
