//! The twin that is rolled afresh from some turn on.
//!
//! Half of the runs part from their twins at halfway, on which a verdict rests. The other turns share the rest.

use itertools::Itertools;

use super::{GROUPS, Groups, Shares, Watched, add_to, held_back};
use crate::campaign::bags;
use crate::machine::{LANES, Luck, Machine, Reroll};
use crate::simulate::batches::{Failure, Sample, lanes, play_batches};
use crate::source::Error;

/// How far twins end apart, and how far campaigns that have nothing to do with each other do.
pub struct Future {
    /// The turn, from 0, by which half of the battles have been fought.
    pub halfway: Option<usize>,
    /// For each turn after which there is a die to roll.
    divergences: Vec<Divergence>,
    /// Whether dice are rolled once the campaign is over, however many turns go by before that.
    ends_on_dice: bool,
    pub spread: Spread,
}

/// Totals over the twins that part after one turn.
#[derive(Clone)]
pub struct Divergence {
    pub pairs: Groups<i64>,
    /// The squared difference in parts of the win, summed over the teams.
    pub squares: Groups<i64>,
}

/// Totals over the runs themselves.
pub struct Spread {
    pub runs: Groups<i64>,
    /// For each team, of its parts of the win.
    pub shares: Vec<Groups<i64>>,
    /// Of their squares, summed over the teams.
    pub squares: Groups<i64>,
}

impl Future {
    /// For a turn that counts from 0. `None` when no die is left to roll after it.
    pub fn after(&self, turn: usize) -> Option<&Divergence> {
        self.divergences.get(turn).or(self.divergences.last().filter(|_| self.ends_on_dice))
    }
}

impl Spread {
    fn of(endings: &[Vec<Shares>], runs: u64) -> Spread {
        let sides = endings.first().map_or(0, Vec::len);
        let mut spread = Spread { runs: [0; GROUPS], shares: vec![[0; GROUPS]; sides], squares: [0; GROUPS] };
        for (shares, before) in endings.iter().zip((0..).step_by(LANES)) {
            (0..lanes(runs, before)).for_each(|lane| spread.runs[lane % GROUPS] += 1);
            for (total, share) in spread.shares.iter_mut().zip(shares) {
                for lane in 0..lanes(runs, before) {
                    total[lane % GROUPS] += i64::from(share[lane]);
                    spread.squares[lane % GROUPS] += i64::from(share[lane]).pow(2);
                }
            }
        }
        spread
    }
}

/// `endings` has each team's share of the win in each batch, and `longest` is the most turns that any run played.
pub(super) fn play(
    watched: &Watched,
    endings: &[Vec<Shares>],
    longest: usize,
    halfway: Option<usize>,
    sample: Sample,
) -> Result<Future, Error> {
    let ends_on_dice = watched.game.playable.program.code.rolls_from(bags::END);
    let turns = longest - usize::from(!ends_on_dice);
    let favoured = halfway.filter(|&turn| turn < turns);
    let others = (0..turns).filter(|&turn| Some(turn) != favoured).collect_vec();
    let for_halfway = favoured.map_or(0, |_| if others.is_empty() { sample.runs } else { sample.runs.div_ceil(2) });
    let turn_of = |run: u64| match run.checked_sub(for_halfway) {
        Some(rest) => others[(rest * others.len() as u64 / (sample.runs - for_halfway)) as usize],
        None => favoured.unwrap_or_default(),
    };

    let none = || vec![Divergence { pairs: [0; GROUPS], squares: [0; GROUPS] }; turns];
    let play = |totals: &mut Vec<Divergence>, machines: &mut [Machine], batch: u64| {
        let (before, machine) = (batch * LANES as u64, &mut machines[0]);
        let runs = lanes(sample.runs, before);
        if turns > 0 {
            let marks = std::array::from_fn(|lane| turn_of(before + lane.min(runs - 1) as u64) as u16);
            let luck = Luck::new(sample.seed, batch).but_for(Reroll::new(bags::ALL_AFTER_THE_TURN, marks));
            machine.play(&luck, runs, None).map_err(|fault| Failure::of(fault, batch, 0))?;
            let twins = watched.of_teams(&watched.shares(machine));
            for (lane, &turn) in marks[..runs].iter().enumerate() {
                let apart = |(own, twin): (&Shares, &Shares)| i64::from(own[lane] - twin[lane]).pow(2);
                let totals = &mut totals[usize::from(turn)];
                totals.pairs[lane % GROUPS] += 1;
                totals.squares[lane % GROUPS] += endings[batch as usize].iter().zip(&twins).map(apart).sum::<i64>();
            }
        }
        Ok(held_back(sample.runs, batch))
    };
    let parts = play_batches(&[watched.game], sample, none, play)?;
    let parts = parts.map_err(|failure| watched.game.fault_in_twin(failure, sample.seed))?;
    let mut divergences = none();
    for (all, part) in parts.iter().flat_map(|part| part.iter().enumerate()) {
        add_to(&mut divergences[all].pairs, &part.pairs);
        add_to(&mut divergences[all].squares, &part.squares);
    }
    Ok(Future { halfway, divergences, ends_on_dice, spread: Spread::of(endings, sample.runs) })
}
