//! The twin whose first battle is fought again.
//!
//! Sides may fight their first battles in different turns. A run's twin rolls afresh the battles of one of those
//! turns, taking them in rotation, and stands for as many runs as there were turns to choose from.

use itertools::izip;
use smallvec::SmallVec;

use super::{GROUPS, Groups, Shares, Watched, add_to};
use crate::army::BattleResult;
use crate::campaign::bags;
use crate::machine::{Fault, LANES, Luck, Machine, Reroll};
use crate::program::ColumnId;

const NONE: i16 = BattleResult::NONE as i16;
const WON: i16 = BattleResult::Winner as i16;
const LOST: i16 = BattleResult::Loser as i16;

/// Totals over the pairs of twins in which a side won its first battle in one and lost it in the other.
#[derive(Clone)]
pub struct FirstBattle {
    /// How many pairs were seen, whatever each stands for.
    pub seen: u64,
    pub pairs: Groups<i64>,
    /// Its parts of the win after winning, less those after losing.
    pub worth: Groups<i64>,
    /// Its second battle, its third and so on.
    pub later: Vec<LaterBattle>,
}

/// Totals over those of the pairs that fight one later battle in both twins. A win scores 2, and a draw 1.
#[derive(Clone)]
pub struct LaterBattle {
    pub pairs: Groups<i32>,
    pub after_win: Groups<i32>,
    pub after_loss: Groups<i32>,
}

impl Default for FirstBattle {
    fn default() -> Self {
        FirstBattle { seen: 0, pairs: [0; GROUPS], worth: [0; GROUPS], later: Vec::new() }
    }
}

impl FirstBattle {
    fn first_later(&mut self, count: usize) -> &mut [LaterBattle] {
        let none = LaterBattle { pairs: [0; GROUPS], after_win: [0; GROUPS], after_loss: [0; GROUPS] };
        self.later.resize(self.later.len().max(count), none);
        &mut self.later[..count]
    }

    pub(super) fn join(&mut self, other: &FirstBattle) {
        self.seen += other.seen;
        add_to(&mut self.pairs, &other.pairs);
        add_to(&mut self.worth, &other.worth);
        for (own, other) in self.first_later(other.later.len()).iter_mut().zip(&other.later) {
            add_to(&mut own.pairs, &other.pairs);
            add_to(&mut own.after_win, &other.after_win);
            add_to(&mut own.after_loss, &other.after_loss);
        }
    }

    /// `weights` is 0 for a run whose twin did not fight this side's first battle again.
    fn add(&mut self, battles: [&BattlesInOrder; 2], shares: [&Shares; 2], weights: [i16; LANES]) {
        let [Some((first, later)), Some((first_again, later_again))] = battles.map(|own| own.results.split_first())
        else {
            return;
        };
        // Above 0 where the run itself won, and below 0 where its twin did.
        let swings: [i16; LANES] = std::array::from_fn(|lane| match (first[lane], first_again[lane]) {
            (WON, LOST) => weights[lane],
            (LOST, WON) => -weights[lane],
            _ => 0,
        });
        for (lane, swing) in swings.map(i64::from).into_iter().enumerate() {
            self.seen += u64::from(swing != 0);
            self.pairs[lane % GROUPS] += swing.abs();
            self.worth[lane % GROUPS] += swing * i64::from(shares[0][lane] - shares[1][lane]);
        }
        for (totals, own, twin) in izip!(self.first_later(later.len().min(later_again.len())), later, later_again) {
            let rows = [&swings, own, twin].map(|lanes| lanes.as_chunks::<GROUPS>().0);
            for (swings, own, twin) in izip!(rows[0], rows[1], rows[2]) {
                for group in 0..GROUPS {
                    let (swing, own, twin) = (swings[group], own[group], twin[group]);
                    let weight = swing.abs() * i16::from((own != NONE) & (twin != NONE));
                    let (after_win, after_loss) = if swing > 0 { (own, twin) } else { (twin, own) };
                    totals.pairs[group] += i32::from(weight);
                    totals.after_win[group] += i32::from(weight * (LOST - after_win));
                    totals.after_loss[group] += i32::from(weight * (LOST - after_loss));
                }
            }
        }
    }
}

/// One side's battles in each run of a batch, in the order that it fought them.
struct BattlesInOrder {
    /// The turn of the first, from 0.
    first_turn: [Option<u16>; LANES],
    /// The result of its first battle, of its second and so on.
    results: Vec<[i16; LANES]>,
}

impl BattlesInOrder {
    fn read(turns: &[ColumnId], machine: &Machine, runs: usize) -> BattlesInOrder {
        let (mut battles, mut fought) = (BattlesInOrder { first_turn: [None; LANES], results: Vec::new() }, [0; LANES]);
        for (column, turn) in turns.iter().zip(0..) {
            let mut results = *machine.columns()[column.0].as_small();
            results[runs..].fill(NONE);
            let (mut fewest, mut most) = (i16::MAX, -1);
            for lane in 0..LANES {
                fewest = fewest.min(if results[lane] == NONE { i16::MAX } else { fought[lane] });
                most = most.max(if results[lane] == NONE { -1 } else { fought[lane] });
            }
            battles.results.resize(battles.results.len().max((most + 1) as usize), [NONE; LANES]);
            for before in fewest..=most {
                let nth = &mut battles.results[before as usize];
                for lane in 0..LANES {
                    nth[lane] = if fought[lane] == before { results[lane] } else { nth[lane] };
                }
            }
            if fewest == 0 {
                let firsts = (0..LANES).filter(|&lane| fought[lane] == 0 && results[lane] != NONE);
                firsts.for_each(|lane| battles.first_turn[lane] = Some(turn));
            }
            (0..LANES).for_each(|lane| fought[lane] += i16::from(results[lane] != NONE));
        }
        battles
    }
}

/// Plays the twins of the batch that `machine` has just played, in which the sides took `shares` of the win.
pub(super) fn play(
    watched: &Watched,
    machine: &mut Machine,
    (luck, batch): (&Luck, u64),
    runs: usize,
    shares: &[Shares],
    totals: &mut Vec<FirstBattle>,
) -> Result<(), Fault> {
    totals.resize_with(shares.len(), FirstBattle::default);
    let read = |machine: &Machine| -> Vec<BattlesInOrder> {
        watched.record.results.iter().map(|turns| BattlesInOrder::read(turns, machine, runs)).collect()
    };
    let (own, mut marks, mut choices) = (read(machine), [0; LANES], [0; LANES]);
    for lane in 0..runs {
        let mut turns: SmallVec<[u16; 8]> = own.iter().filter_map(|side| side.first_turn[lane]).collect();
        turns.sort_unstable();
        turns.dedup();
        // Each group of runs goes through all the turns too.
        let rotation = lane % GROUPS + (batch as usize * LANES + lane) / GROUPS;
        marks[lane] = rotation.checked_rem(turns.len()).map_or(0, |place| turns[place]);
        choices[lane] = turns.len() as i16;
    }
    machine.play(&luck.but_for(Reroll::new(bags::BATTLES_OF_THE_TURN, marks)), runs, None)?;
    for (totals, own, twin, share, again) in izip!(totals, &own, read(machine), shares, watched.shares(machine)) {
        let weight = |lane: usize| if own.first_turn[lane] == Some(marks[lane]) { choices[lane] } else { 0 };
        totals.add([own, &twin], [share, &again], std::array::from_fn(weight));
    }
    Ok(())
}
