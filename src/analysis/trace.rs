//! Show me one campaign, roll by roll.

use itertools::Itertools;

use super::catalogue::Depth;
use super::options::Options;
use super::trial::MeasuredGame;
use crate::army::{MeasureId, SideId};
use crate::campaign::Scenario;
use crate::simulate::{Sample, Story, StoryEntry, least_run};
use crate::source::{Diagnostic, Error};

/// What a side cares about, the most important first.
const FORTUNES: [MeasureId; 3] = [MeasureId::WinShare, MeasureId::BattlesWon, MeasureId::FinalHits];

/// Which campaign to tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pick {
    /// The one that every analysis with the same seed counts as this number, from 1.
    Run(u64),
    /// One with the commonest result, whose battles won and final strengths are nearest to the medians.
    Typical,
    /// The one that goes best for a side or a team, or with `None` for the first player.
    Best(Option<String>),
    /// The one that goes worst.
    Worst(Option<String>),
}

/// One campaign, and perhaps the same dice under other rules.
#[derive(Clone)]
pub struct Trace {
    /// The rules as played.
    pub scenario: Scenario,
    /// How the campaign was picked, with the side filled in.
    pub pick: Pick,
    /// Its number.
    pub run: u64,
    /// How many campaigns it was picked from, or would have been.
    pub runs: u64,
    /// The seed of its dice.
    pub seed: u64,
    /// The side whose part alone is told, if there is one.
    pub followed: Option<String>,
    /// What happened.
    pub story: Story,
    /// What happened under the other rules.
    pub against: Option<Story>,
}

/// Where two stories on the same dice first differ in what happens, as opposed to how it is told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parting {
    /// How many entries of each story come before the step in which they part.
    pub shared: [usize; 2],
    /// The headings that the step lies under, the largest first.
    pub headings: Vec<String>,
    /// How matters stand in each after that step. `None` for a story that is over.
    pub states: [Option<String>; 2],
}

impl Trace {
    /// `None` when there is no second story, or the two never part.
    pub fn parting(&self) -> Option<Parting> {
        let stories = [&self.story, self.against.as_ref()?].map(|story| &story.entries);
        let [first, second] = stories.map(|entries| {
            entries
                .iter()
                .enumerate()
                .filter_map(|(at, entry)| if let StoryEntry::Mark(state) = entry { Some((at, state)) } else { None })
        });
        let marks = first.zip_longest(second).map(|pair| <[_; 2]>::from(pair.left_and_right()));
        let differs = |[a, b]: &[Option<(usize, &String)>; 2]| a.map(|mark| mark.1) != b.map(|mark| mark.1);
        let parted = marks.into_iter().find(differs)?;
        let ends = [0, 1].map(|story| parted[story].map_or(stories[story].len(), |(at, _)| at));
        let is_mark = |entry: &StoryEntry| matches!(entry, StoryEntry::Mark(_));
        let step_start = |before: &[StoryEntry]| {
            let told = before.iter().rposition(|entry| !is_mark(entry)).unwrap_or(0);
            before[..told].iter().rposition(is_mark).map_or(0, |mark| mark + 1)
        };
        let longer = usize::from(parted[0].is_none());
        Some(Parting {
            shared: [0, 1].map(|story| match parted[story] {
                Some(_) => step_start(&stories[story][..ends[story]]),
                None => stories[story].iter().rposition(is_mark).map_or(0, |mark| mark + 1),
            }),
            headings: open_headings(&stories[longer][..ends[longer]]),
            states: parted.map(|mark| mark.map(|(_, state)| state.clone())),
        })
    }
}

fn open_headings(entries: &[StoryEntry]) -> Vec<String> {
    let mut open: Vec<(u8, &String)> = Vec::new();
    for entry in entries {
        if let StoryEntry::Heading { level, text } = entry {
            open.retain(|(outer, _)| outer < level);
            open.push((*level, text));
        }
    }
    open.into_iter().map(|(_, text)| text.clone()).collect()
}

/// Tells one campaign with every die, and with `against` the same dice under other rules.
///
/// The runs in `options` are those from which a typical, best or worst campaign is picked.
pub fn trace(scenario: &Scenario, pick: &Pick, against: Option<&Scenario>, options: &Options) -> Result<Trace, Error> {
    tell(scenario, None, pick, against, options)
}

/// [`trace`], telling only one side's campaign: its pairings, its battles with its opponents' part in them, and its
/// rank. A best or worst campaign is that side's, unless `pick` names another.
pub fn follow(
    scenario: &Scenario,
    side: &str,
    pick: &Pick,
    against: Option<&Scenario>,
    options: &Options,
) -> Result<Trace, Error> {
    tell(scenario, Some(side), pick, against, options)
}

/// The side that a name stands for. That of several `players` stands for the first.
fn find_side(scenario: &Scenario, name: &str) -> Result<(SideId, String), Error> {
    let sides = scenario.sides();
    let place = scenario.side_for(name).and_then(|found| sides.iter().position(|side| *side == found));
    let place = place.ok_or_else(|| Diagnostic::unknown("side", name, sides.iter().map(|side| &side.name)))?;
    Ok((SideId(place), sides[place].name.clone()))
}

fn tell(
    scenario: &Scenario,
    followed: Option<&str>,
    pick: &Pick,
    against: Option<&Scenario>,
    options: &Options,
) -> Result<Trace, Error> {
    options.cancellable(|options| {
        let (sides, sample) = (scenario.sides(), options.sample_for_any_share()?);
        let team =
            |name: &str| sides.iter().positions(|side| side.team.as_deref() == Some(name)).map(SideId).collect_vec();
        let followed = followed.map(|name| find_side(scenario, name).map(|(_, name)| name)).transpose()?;
        let (run, pick) = match pick {
            &Pick::Run(run) => (run, Pick::Run(run)),
            Pick::Typical => (typical_run(scenario, sample)?, Pick::Typical),
            Pick::Best(name) | Pick::Worst(name) => {
                let first = scenario.players().swap_remove(0);
                let name = name.clone().or(followed.clone()).or(first.team).unwrap_or(first.name);
                let (members, name) = match team(&name) {
                    none if none.is_empty() => find_side(scenario, &name).map(|(side, name)| (vec![side], name))?,
                    members => (members, name),
                };
                let is_best = matches!(pick, Pick::Best(_));
                let (sign, named): (_, fn(_) -> Pick) = if is_best { (-1, Pick::Best) } else { (1, Pick::Worst) };
                (extreme_run(scenario, &members, sign, sample)?, named(Some(name)))
            }
        };
        let tell = |scenario: &Scenario| {
            options.proceed()?;
            let side = followed.as_ref().map(|name| find_side(scenario, name)).transpose()?;
            Story::following(side.map(|(side, _)| side), scenario, options.seed, run)
        };
        Ok(Trace {
            scenario: scenario.clone(),
            pick,
            run,
            runs: sample.runs,
            seed: options.seed,
            story: tell(scenario)?,
            against: against.map(tell).transpose()?,
            followed: followed.clone(),
        })
    })
}

/// The fortunes of a team are its members' totals.
fn extreme_run(scenario: &Scenario, members: &[SideId], sign: i64, sample: Sample) -> Result<u64, Error> {
    let compiled = MeasuredGame::new(scenario, Depth::Outcome)?;
    let outputs = &compiled.game().playable.outputs;
    let columns = FORTUNES.map(|id| members.iter().filter_map(|&side| outputs.measure(Some(side), &id)).collect_vec());
    sample.announce(1);
    least_run(compiled.game(), sample, |read| {
        columns.each_ref().map(|measures| sign * measures.iter().map(|measure| read(measure.top)).sum::<i64>())
    })
}

fn typical_run(scenario: &Scenario, sample: Sample) -> Result<u64, Error> {
    let compiled = MeasuredGame::new(scenario, Depth::Courses)?;
    sample.announce(2);
    let results = compiled.play(sample)?;
    let measures = &compiled.game().playable.outputs.measures;
    let endings = measures
        .iter()
        .zip(&results.figures)
        .filter(|(measure, _)| matches!(measure.label.id, MeasureId::Win | MeasureId::Draw));
    let chances = endings.filter_map(|(measure, figure)| Some((measure.top, figure.estimate?.value)));
    let commonest = chances.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(column, _)| column);
    let spreads = measures.iter().filter(|measure| measure.spread).zip(&results.distributions);
    let middles = spreads.map(|(measure, (_, spread))| {
        (measure.top, spread.percentile(50), i128::from(spread.percentile(95) - spread.percentile(5) + 1))
    });
    let middles = middles.collect_vec();
    least_run(compiled.game(), sample, |read| {
        let strays =
            middles.iter().map(|&(column, median, width)| (1000 * i128::from(read(column) - median) / width).abs());
        (commonest.map(|column| read(column) == 0), strays.sum::<i128>())
    })
}
