//! One campaign, line by line.

use serde::{Serialize, Serializer};

use super::{each, played};
use crate::analysis::{Pick, Trace};
use crate::report::trace::heading;
use crate::simulate::{Story, StoryEntry};

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (pick, side) = match &self.pick {
            Pick::Run(_) => ("run", &None),
            Pick::Typical => ("typical", &None),
            Pick::Best(side) => ("best", side),
            Pick::Worst(side) => ("worst", side),
        };
        let stories = || [&self.story].into_iter().chain(&self.against);
        let view = object! {
            heading: heading(self),
            #[serde(flatten)] played: played(&self.scenario, self.runs, self.seed),
            run: self.run,
            pick: pick,
            side: side,
            followed: &self.followed,
            story: story(&self.story),
            against: self.against.as_ref().map(story),
            parting: self.parting().map(|parting| object! {
                shared: each(stories().zip(parting.shared), |(story, shared)| lines(&story.entries[..shared]).len()),
                headings: parting.headings,
                states: parting.states,
            }),
        };
        view.serialize(out)
    }
}

fn story(story: &Story) -> impl Serialize {
    let errors = story.fault.as_ref().map_or(&[][..], |fault| fault.diagnostics());
    object! { variant: &story.variant, lines: lines(&story.entries), errors: errors }
}

fn lines(entries: &[StoryEntry]) -> Vec<impl Serialize> {
    let shown = entries.iter().filter_map(|entry| match entry {
        StoryEntry::Heading { level, text } => Some((Some(level), text, &[][..])),
        StoryEntry::Line { text, dice } => Some((None, text, dice)),
        StoryEntry::Mark(_) => None,
    });
    each(shown, |(level, text, dice)| {
        object! { level: level, text: text, dice: each(dice, |die| object! { sides: die.sides, face: die.face }) }
    })
}
