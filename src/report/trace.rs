//! One campaign as a diary.

use std::fmt;

use itertools::Itertools;

use super::sides::team_in_prose;
use super::table::one_line;
use super::wording::{SideLabels, named};
use crate::analysis::{Parting, Pick, Trace};
use crate::simulate::{ShownDie, StoryEntry};

/// `[dice 3, 5]` for ordinary dice, and `[d10 7]` for others.
pub fn dice(rolled: &[ShownDie]) -> String {
    let groups = rolled.chunk_by(|a, b| a.sides == b.sides).map(|alike| {
        let faces = alike.iter().map(|die| die.face).join(", ");
        match (alike[0].sides, alike.len()) {
            (6, 1) => format!("die {faces}"),
            (6, _) => format!("dice {faces}"),
            (sides, _) => format!("d{sides}: {faces}"),
        }
    });
    format!("[{}]", { groups }.join("; "))
}

/// The entries from `start` on, each on a line, indented under their headings.
pub fn diary(entries: &[StoryEntry], start: usize) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for (place, entry) in entries.iter().enumerate() {
        let line = match entry {
            StoryEntry::Heading { level, text } => {
                depth = usize::from(*level) + 1;
                format!("{}{}{}", if *level == 0 { "\n" } else { "" }, "  ".repeat(depth - 1), one_line(text))
            }
            StoryEntry::Line { text, dice: rolled } if rolled.is_empty() => "  ".repeat(depth) + &one_line(text),
            StoryEntry::Line { text, dice: rolled } => {
                format!("{}{} {}", "  ".repeat(depth), one_line(text), dice(rolled))
            }
            StoryEntry::Mark(_) => continue,
        };
        if place >= start {
            text += &(line + "\n");
        }
    }
    text
}

/// Which campaign this is.
pub fn heading(trace: &Trace) -> String {
    let cast = SideLabels::of(&trace.scenario);
    let whom = |side: &Option<String>| {
        let team = cast.contestants.iter().find(|team| team.team.is_some() && team.team == *side);
        team.map_or_else(|| cast.in_prose(side.as_deref().unwrap_or_default()), team_in_prose)
    };
    let why = match &trace.pick {
        Pick::Run(_) => String::new(),
        Pick::Typical => ", a typical one".to_owned(),
        Pick::Best(side) => format!(", the best for {}", whom(side)),
        Pick::Worst(side) => format!(", the worst for {}", whom(side)),
    };
    let followed = trace.followed.as_ref().map_or(String::new(), |side| format!(", following {}", cast.in_prose(side)));
    one_line(&format!("{}: run {} of seed {}{why}{followed}.", named(&trace.scenario), trace.run, trace.seed))
}

impl fmt::Display for Trace {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", heading(self))?;
        let whole = || diary(&self.story.entries, 0);
        let Some(against) = &self.against else { return out.write_str(&whole()) };
        let stories = [&self.story, against];
        let names = stories.map(|story| one_line(&story.variant));
        let Some(Parting { shared, headings, states }) = self.parting() else {
            return write!(
                out,
                "On these dice `{}` and `{}` never part: the campaign goes the same way{}.\n{}",
                names[0],
                names[1],
                if self.followed.is_some() { " for this side" } else { "" },
                whole()
            );
        };
        writeln!(
            out,
            "On the same dice, `{}` and `{}` first part at: {}.",
            names[0],
            names[1],
            one_line(&headings.join(", "))
        )?;
        for (name, state) in names.iter().zip(states) {
            writeln!(out, "  under `{name}`: {}", one_line(state.as_deref().unwrap_or("the campaign is over")))?;
        }
        write!(
            out,
            "\n=== Under both, as `{}` tells it ===\n{}",
            names[0],
            diary(&self.story.entries[..shared[0]], 0)
        )?;
        for ((name, story), start) in names.iter().zip(stories).zip(shared) {
            write!(out, "\n=== From there, under `{name}` ===\n{}", diary(&story.entries, start))?;
        }
        Ok(())
    }
}
