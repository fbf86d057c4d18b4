//! A scenario under many settings, compiled as few times as can be.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Game, Listener, proceed};
use crate::campaign::{Plan, Scenario, Settings, SharedProgram, pattern};
use crate::source::Error;

/// No more programs than this are kept. Points beyond them are each compiled when they are played.
const MOST_PROGRAMS: usize = 128;

/// The points of a sweep, a search or a slider. Each gives the game that compiling it alone would.
pub struct Points {
    base: Scenario,
    settings: Vec<Settings>,
    plan: Plan,
    /// For each point that shares a program, that program and the point's place in it.
    shared: Vec<Option<(Arc<SharedProgram>, usize)>>,
}

impl Points {
    /// Compiles the programs that points can share. It fails only if it is cancelled.
    pub fn compile(base: &Scenario, settings: Vec<Settings>, plan: Plan, listener: Listener) -> Result<Points, Error> {
        let mut by_pattern = IndexMap::<_, Vec<usize>>::new();
        settings.iter().enumerate().for_each(|(point, own)| by_pattern.entry(pattern(own)).or_default().push(point));
        let (mut waiting, mut shared) = (by_pattern.into_values().collect_vec(), vec![None; settings.len()]);
        let mut room = MOST_PROGRAMS;
        while !waiting.is_empty() {
            let groups = waiting.drain(..).filter(|group| group.len() > 1);
            let groups = groups.sorted_by_key(|group| Reverse(group.len())).take(room).collect_vec();
            let compile = |group: &Vec<usize>| {
                proceed(listener)?;
                Ok(SharedProgram::compile(base, &group.iter().map(|&point| &settings[point]).collect_vec(), plan))
            };
            let outcomes = groups.par_iter().map(compile).collect::<Result<Vec<_>, Error>>()?;
            for (group, outcome) in groups.iter().zip(outcomes) {
                match outcome.map(Arc::new) {
                    Ok(program) => {
                        room -= 1;
                        (0..).zip(group).for_each(|(place, &point)| shared[point] = Some((program.clone(), place)));
                    }
                    Err(parts) => waiting.extend(parts.iter().map(|part| part.iter().map(|&at| group[at]).collect())),
                }
            }
        }
        Ok(Points { base: base.clone(), settings, plan, shared })
    }

    pub fn settings(&self) -> &[Settings] {
        &self.settings
    }

    /// Whether the game of a point can be had with no compiling. Its faults in play then quote another point's text.
    pub fn is_shared(&self, point: usize, plan: Plan) -> bool {
        self.shared[point].is_some() && self.plan.includes(plan)
    }

    pub fn game(&self, point: usize, plan: Plan) -> Result<Game, Error> {
        let Some((program, place)) = self.shared[point].as_ref().filter(|_| self.is_shared(point, plan)) else {
            return self.game_alone(point, plan);
        };
        let (scenario, mut playable) = (program.scenario(&self.base, &self.settings[point])?, program.playable(*place));
        playable.outputs.race.take_if(|_| !plan.race);
        playable.outputs.record.take_if(|_| !plan.record);
        Ok(Game { scenario, playable })
    }

    pub fn game_alone(&self, point: usize, plan: Plan) -> Result<Game, Error> {
        Game::compile(&self.base.with_settings(&self.settings[point])?, plan)
    }
}
