//! How long a campaign is: its turns, which may be diced for, and its play-offs.

use std::ops::RangeInclusive;

use super::outline::Outline;
use super::schedule::MOST_TURNS;
use crate::army::{Values, the_campaign};
use crate::formula::{Formula, Scope};
use crate::program::{Int, NoteKind, Range, report, rolling, write_note};
use crate::source::Diagnostic;

#[derive(Debug)]
pub struct Length {
    first: i64,
    /// The least and the most that the number of the last turn before any play-offs can be.
    last: RangeInclusive<i64>,
    /// How many sides the play-offs have, or 0.
    pub seeds: i64,
}

impl Length {
    pub fn of(outline: &Outline, sides: usize, values: &Values) -> Length {
        let seeds = outline.playoffs.as_ref().map_or(0, |playoffs| seeds(playoffs, sides as i64, values));
        let (turns, fewest) = (&outline.turns, i64::from(seeds == 0));
        let rolled = values.mistakes().unless_met(|| turns.whole(values)).map(|rolled| rolled.ranges().agreed());
        let last = match rolled.filter(|rolled| rolled.low < rolled.high || rolled.high == 0) {
            Some(Range { high: 0, .. }) if seeds == 0 => {
                let mend =
                    format!("it must be from 1 to {MOST_TURNS}; for a cup with no league before it, add `playoffs`");
                report(Diagnostic::error("`turns` cannot be 0").at(turns.span).mend(mend));
                1..=1
            }
            Some(Range { low, high }) if (fewest..=MOST_TURNS).contains(&high) => low.max(fewest)..=high,
            Some(Range { high, .. }) => {
                let error = Diagnostic::error(format!("`turns` can come to {high} at most")).at(turns.span);
                report(error.mend(format!("it must be from {fewest} to {MOST_TURNS}; hold it there with `clamp`")));
                1..=1
            }
            None => {
                let last = values.fixed(turns, "turns", fewest..=MOST_TURNS);
                last..=last
            }
        };
        Length { first: values.fixed(&outline.first_turn, "first_turn", 1..=(*last.start()).max(1)), last, seeds }
    }

    pub fn playoff_rounds(&self) -> i64 {
        self.seeds.max(1).ilog2().into()
    }

    /// Every turn that may be played.
    pub fn turns(&self) -> RangeInclusive<i64> {
        self.first..=self.last.end() + self.playoff_rounds()
    }

    /// Those that may come before the play-offs.
    pub fn league_turns(&self) -> RangeInclusive<i64> {
        self.first..=*self.last.end()
    }

    /// The same, for each length that the dice can give.
    pub fn each(&self) -> impl Iterator<Item = RangeInclusive<i64>> {
        self.last.clone().map(|last| self.first..=last)
    }

    /// The number of this campaign's last turn before any play-offs.
    pub fn roll(&self, turns: &Formula, values: &Values) -> Int {
        let (&least, &most) = (self.last.start(), self.last.end());
        if least == most && !turns.rolls_dice(values) {
            return most.into();
        }
        let campaign = the_campaign();
        let last = rolling("turns", &campaign, || turns.whole(values)).require(least..=most, |_| {
            let error = Diagnostic::error(format!("`turns` came to less than {least}")).at(turns.span);
            error.mend(format!("write `max({least}, {turns})`"))
        });
        if least < most {
            write_note(NoteKind::Line, &campaign, || format!("For this campaign, the last turn is number {last}"));
        }
        last
    }
}

fn seeds(playoffs: &Formula, sides: i64, values: &Values) -> i64 {
    let Some(seeds) = values.try_fixed(playoffs, "playoffs", 0..=1_000_000_000) else { return 2 };
    let problem = if ![0, 2, 4, 8, 16, 32].contains(&seeds) {
        Diagnostic::error(format!("`playoffs` cannot be {seeds}"))
            .mend("write how many sides they have: 2, 4, 8, 16 or 32, or 0 for none")
    } else if seeds > sides {
        let error = Diagnostic::error(format!("play-offs for {seeds} have more seeds than the campaign has sides"));
        error.mend(format!("it has {sides}, so write {} or less", 1 << sides.ilog2()))
    } else {
        return seeds;
    };
    report(problem.at(playoffs.span));
    2
}
