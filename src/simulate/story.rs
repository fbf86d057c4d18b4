//! One run told step by step, with its dice.

use std::sync::Arc;

use super::batches::{Game, processor};
use crate::army::SideId;
use crate::campaign::{FACING, Plan, Scenario, SideSummary, mentions};
use crate::machine::{LANES, Luck, Machine, Watcher};
use crate::program::{Event, Mode, NoteKind, Who, key_of};
use crate::source::Error;

/// A die as it fell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShownDie {
    pub face: i64,
    pub sides: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoryEntry {
    /// Opens a part of the story; level 0 is the largest.
    Heading {
        level: u8,
        text: String,
    },
    Line {
        text: String,
        dice: Vec<ShownDie>,
    },
    /// How matters stand, for comparing two stories. It is not shown.
    Mark(String),
}

/// One campaign from start to end.
#[derive(Clone, Debug)]
pub struct Story {
    /// The variant that it was played under.
    pub variant: String,
    pub entries: Vec<StoryEntry>,
    /// The fault that cut it short, if one did.
    pub fault: Option<Error>,
}

impl Story {
    /// Plays the run that every analysis with this seed counts as number `run`, from 1.
    pub fn tell(scenario: &Scenario, seed: u64, run: u64) -> Result<Story, Error> {
        Story::following(None, scenario, seed, run)
    }

    /// [`tell`](Self::tell), or with a side only its part: what it does, and what its opponents do in its battles.
    pub fn following(followed: Option<SideId>, scenario: &Scenario, seed: u64, run: u64) -> Result<Story, Error> {
        let before = run.checked_sub(1).ok_or_else(|| Error::new("runs count from 1, so there is no run 0"))?;
        let game = Game::compile(scenario, Plan { mode: Mode::Narrated, followed, ..Plan::default() })?;
        let program = &game.playable.program;
        let (batch, lane) = (before / LANES as u64, (before % LANES as u64) as usize);
        let follower = followed.map(|side| Follower { sides: scenario.sides(), side, facing: None });
        let mut diarist = Diarist { lane, events: &program.events, entries: Vec::new(), waiting: Vec::new(), follower };
        let played =
            Machine::new(&program.code, processor()?).play(&Luck::new(seed, batch), lane + 1, Some(&mut diarist));
        diarist.write_waiting_rolls();
        let fault = played.err().map(|fault| game.fault(fault.id, run - (lane - fault.lane) as u64, seed));
        Ok(Story { variant: scenario.variant().to_owned(), entries: without_empty_headings(diarist.entries), fault })
    }
}

/// Picks out the lines that concern one side.
struct Follower {
    sides: Vec<SideSummary>,
    side: SideId,
    /// Its opponent, from when they are paired until their battle is over.
    facing: Option<SideId>,
}

impl Follower {
    fn wants(&self, who: &Who, text: &str) -> bool {
        let title = &self.sides[self.side.0].title;
        let is_in_it =
            [self.side].into_iter().chain(self.facing).any(|side| who.owner == key_of(&self.sides[side.0].name));
        let longer = self.sides.iter().filter(|other| other.title != *title && other.title.contains(title));
        let is_named = || mentions(&longer.fold(text.to_owned(), |text, other| text.replace(&other.title, "")), title);
        who.owner == 0 || is_in_it || is_named()
    }
}

struct Diarist<'a> {
    lane: usize,
    events: &'a [Event],
    entries: Vec<StoryEntry>,
    /// Dice that no line has shown yet, with who rolled them and what for.
    waiting: Vec<(&'a Who, &'a Arc<str>, ShownDie)>,
    follower: Option<Follower>,
}

impl Diarist<'_> {
    fn is_wanted(&self, who: &Who, text: &str) -> bool {
        self.follower.as_ref().is_none_or(|follower| follower.wants(who, text))
    }

    fn write_waiting_rolls(&mut self) {
        for rolls in std::mem::take(&mut self.waiting).chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (who, purpose, _) = rolls[0];
            let text =
                if who.name.is_empty() { format!("Roll for {purpose}") } else { format!("{who} rolls for {purpose}") };
            self.entries.push(StoryEntry::Line { text, dice: rolls.iter().map(|roll| roll.2).collect() });
        }
    }
}

impl Watcher for Diarist<'_> {
    fn lane(&self) -> usize {
        self.lane
    }

    fn see(&mut self, event: u32, values: &[i64]) -> Option<i64> {
        match &self.events[event as usize] {
            // A pick among one is no roll, and nor is a die that makes no difference.
            Event::Roll { .. } if values[1] == 1 || values[2] == 0 => {}
            Event::Roll { who, .. } if !self.is_wanted(who, "") => {}
            Event::Roll { purpose, who } => {
                self.waiting.push((who, purpose, ShownDie { face: values[0], sides: values[1] }))
            }
            Event::Note(note) => {
                let text = note.text(values);
                if let Some(follower) = self.follower.as_mut().filter(|_| *note.who.name == *FACING) {
                    follower.facing = text.parse().ok().map(SideId);
                    return None;
                }
                if !self.is_wanted(&note.who, &text) {
                    return None;
                }
                let entry = match note.kind {
                    NoteKind::Heading(level) => {
                        self.write_waiting_rolls();
                        StoryEntry::Heading { level, text }
                    }
                    NoteKind::Line => {
                        let rolls = self.waiting.extract_if(.., |roll| roll.0.key == note.who.key);
                        StoryEntry::Line { text, dice: rolls.map(|roll| roll.2).collect() }
                    }
                    NoteKind::Mark => StoryEntry::Mark(text),
                };
                self.entries.push(entry);
            }
        }
        None
    }
}

fn without_empty_headings(mut entries: Vec<StoryEntry>) -> Vec<StoryEntry> {
    // Read from the end, a heading is wanted when what follows it is a line or a lesser heading that was wanted.
    let mut following = 0;
    entries.reverse();
    entries.retain(|entry| match *entry {
        StoryEntry::Heading { level, .. } => {
            let wanted = level < following;
            following = following.min(level);
            wanted
        }
        StoryEntry::Line { .. } => {
            following = u8::MAX;
            true
        }
        StoryEntry::Mark(_) => true,
    });
    entries.reverse();
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_stays_only_if_a_line_lies_under_it() {
        let heading = |level, text: &str| StoryEntry::Heading { level, text: text.into() };
        let line = || StoryEntry::Line { text: "fight".into(), dice: Vec::new() };
        let [one, battle, merging, two] =
            [(0, "1"), (1, "battle"), (1, "merging"), (0, "2")].map(|(l, t)| heading(l, t));
        let told = vec![one.clone(), merging.clone(), battle.clone(), line(), merging.clone(), two, merging];
        assert_eq!(without_empty_headings(told), [one, battle, line()]);
    }
}
