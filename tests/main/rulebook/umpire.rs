//! A second reading of the rules, in plain numbers, that gives the exact odds of a small campaign.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use itertools::Itertools;

use super::odds::{Odds, die, successes, sure};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unit {
    pub troops: usize,
    pub morale: i64,
    pub full: i64,
    pub hits: i64,
    pub is_gone: bool,
    /// The turn in which each batch of replacements arrives, and its hits.
    pub due: Vec<(i64, i64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Army {
    pub units: Vec<Unit>,
    /// Pooled hits, by troops and then morale.
    pub pool: BTreeMap<(usize, i64), i64>,
    pub wins: i64,
    pub battles: i64,
}

#[derive(Clone, Copy, Debug)]
pub enum Back {
    Percent(i64),
    Dice(&'static str, &'static [i64]),
}

/// Lists of three are for the winner, a draw and the loser.
#[derive(Clone, Debug)]
pub struct Rules {
    pub armies: Vec<Army>,
    pub hits_per_stand: i64,
    pub turns: std::ops::RangeInclusive<i64>,
    pub schedule: Vec<Vec<(usize, usize)>>,
    /// A side rolls this die, and adds 1 for each four hits that it has.
    pub battle_die: i64,
    pub draw_within: i64,
    /// A die, and what is added to it.
    pub losses: [(i64, i64); 3],
    pub recovery: [Back; 3],
    pub rounding: &'static str,
    pub per_army: bool,
    /// A unit with this many hits or fewer may be disbanded.
    pub disband_at: Option<i64>,
    /// The die for the replacements of the first troops, and the turns that they travel.
    pub replacements: Option<(i64, i64)>,
}

impl Unit {
    fn takes(&self, (troops, morale): (usize, i64)) -> bool {
        self.troops == troops && self.morale <= morale
    }
}

impl Army {
    pub fn hits(&self) -> i64 {
        self.units.iter().map(|unit| unit.hits).sum()
    }

    pub fn is_out(&self) -> bool {
        self.units.iter().all(|unit| unit.is_gone)
    }

    fn living(&self) -> impl Iterator<Item = usize> {
        self.units.iter().positions(|unit| !unit.is_gone)
    }

    fn merge(&mut self, disband_at: i64) {
        let kind = |place: usize| (self.units[place].troops, self.units[place].morale);
        let has_taker =
            |&giver: &usize| self.living().any(|other| other != giver && self.units[other].takes(kind(giver)));
        let willing = self.living().filter(|&place| self.units[place].hits <= disband_at).filter(has_taker);
        if let Some(place) = willing.min_by_key(|&place| self.units[place].hits) {
            *self.pool.entry(kind(place)).or_default() += self.units[place].hits;
            self.units[place] = Unit { is_gone: true, ..Unit::default() };
        }
        for unit in self.units.iter_mut().filter(|unit| !unit.is_gone).sorted_by_key(|unit| unit.hits) {
            for (&kind, pooled) in &mut self.pool {
                let taken = if unit.takes(kind) { (unit.full - unit.hits).min(*pooled) } else { 0 };
                (unit.hits, *pooled) = (unit.hits + taken, *pooled - taken);
            }
        }
    }

    fn earmark(&mut self, mut hits: i64, turn: i64, travel: i64) {
        let room = |unit: &Unit| unit.full - unit.hits - unit.due.iter().map(|due| due.1).sum::<i64>();
        let alike = self.units.iter_mut().filter(|unit| !unit.is_gone && unit.troops == 0);
        for unit in alike.sorted_by_key(|unit| Reverse(room(unit))) {
            let sent = hits.min(room(unit));
            hits -= sent.max(0);
            match travel {
                _ if sent <= 0 => {}
                0 => unit.hits += sent,
                _ => unit.due.push((turn + travel, sent)),
            }
        }
    }

    fn receive_and_bury(&mut self, turn: i64) {
        for unit in &mut self.units {
            let arrived: i64 = unit.due.extract_if(.., |due| due.0 == turn).map(|due| due.1).sum();
            unit.hits = unit.full.min(unit.hits + arrived);
            unit.is_gone = unit.hits == 0 && unit.due.is_empty();
        }
    }
}

fn changed<T: Clone>(before: &T, change: impl FnOnce(&mut T)) -> T {
    let mut after = before.clone();
    change(&mut after);
    after
}

pub fn is_over(armies: &[Army]) -> bool {
    armies.iter().filter(|army| !army.is_out()).count() <= 1
}

/// The side that wins, or those that draw.
pub fn winners(armies: &[Army]) -> Vec<usize> {
    (0..armies.len()).max_set_by_key(|&side| (!armies[side].is_out()).then_some(armies[side].wins))
}

impl Rules {
    /// The armies at the start and after each turn.
    pub fn odds(&self) -> Vec<Odds<Vec<Army>>> {
        let mut all = vec![sure(self.armies.clone())];
        for turn in self.turns.clone() {
            let next =
                |armies: &Vec<Army>| if is_over(armies) { sure(armies.clone()) } else { self.turn(armies, turn) };
            all.push(all.last().unwrap().then(next));
        }
        all
    }

    fn turn(&self, armies: &[Army], turn: i64) -> Odds<Vec<Army>> {
        let pairs = &self.schedule[(turn - 1) as usize % self.schedule.len()];
        let pairs = pairs.iter().filter(|&&(a, b)| !armies[a].is_out() && !armies[b].is_out());
        let fought = sure(armies.to_vec()).each(pairs, |armies, &(a, b)| {
            if armies[a].hits() == 0 || armies[b].hits() == 0 {
                // An army that only waits for replacements gives up the battle.
                return sure(changed(armies, |armies| {
                    for side in [a, b] {
                        armies[side].wins += i64::from(armies[side].hits() > 0);
                        armies[side].battles += 1;
                    }
                }));
            }
            let gap = armies[a].hits() / 4 - armies[b].hits() / 4;
            let gap = die(self.battle_die).then(|own| die(self.battle_die).map(|other| gap + own - other));
            let result = gap.map(|&gap| match (gap.abs() > self.draw_within).then_some(gap.cmp(&0)) {
                Some(Ordering::Greater) => 0,
                Some(Ordering::Less) => 2,
                _ => 1,
            });
            result.then(|&result| {
                sure(armies.clone()).each([(a, result), (b, 2 - result)], |armies, (side, result)| {
                    let after = self.fight(&armies[side], result);
                    after.map(|army| changed(armies, |armies| armies[side] = army.clone()))
                })
            })
        });
        fought.each(0..armies.len(), |armies, side| {
            let (replacement_die, travel) = self.replacements.unwrap_or((1, 0));
            die(replacement_die).map(|&hits| {
                changed(armies, |armies| {
                    armies[side].receive_and_bury(turn);
                    self.replacements.iter().for_each(|_| armies[side].earmark(hits, turn, travel));
                    self.disband_at.iter().for_each(|&hits| armies[side].merge(hits));
                })
            })
        })
    }

    fn fight(&self, army: &Army, result: usize) -> Odds<Army> {
        let (sides, added) = self.losses[result];
        let losses = sure(Vec::new()).each(&army.units, |losses, unit| {
            die(sides).map(|face| changed(losses, |losses| losses.push((face + added).clamp(0, unit.hits))))
        });
        losses.then(|losses| {
            self.regained(army, losses, result).map(|back| {
                changed(army, |army| {
                    army.units.iter_mut().enumerate().for_each(|(at, unit)| unit.hits += back[at] - losses[at]);
                    army.wins += i64::from(result == 0);
                    army.battles += 1;
                })
            })
        })
    }

    fn regained(&self, army: &Army, losses: &[i64], result: usize) -> Odds<Vec<i64>> {
        if let (Back::Percent(share), true) = (self.recovery[result], self.per_army) {
            return self.round(share * losses.iter().sum::<i64>()).map(|&total| {
                let mut back = losses.iter().map(|lost| share * lost / 100).collect_vec();
                let odd = (total - back.iter().sum::<i64>()) as usize;
                let largest_fractions = (0..back.len()).sorted_by_key(|&at| Reverse(share * losses[at] % 100));
                largest_fractions.take(odd).for_each(|at| back[at] += 1);
                back
            });
        }
        sure(Vec::new()).each(army.units.iter().zip(losses), |all, (unit, &lost)| {
            let back = match self.recovery[result] {
                Back::Percent(share) => self.round(share * lost),
                Back::Dice(per, scores) => {
                    let (dice, worth) = match per {
                        "hit" => (lost, 1),
                        "stand" => (lost / self.hits_per_stand, self.hits_per_stand),
                        _ => (i64::from(lost == unit.hits), lost),
                    };
                    successes((0..dice as usize).map(|nth| scores[nth.min(scores.len() - 1)])).map(|n| n * worth)
                }
            };
            back.map(|&back| changed(all, |all| all.push(back)))
        })
    }

    fn round(&self, hundredths: i64) -> Odds<i64> {
        match self.rounding {
            "down" => sure(hundredths / 100),
            "up" => sure((hundredths + 99) / 100),
            "nearest" => sure((hundredths + 50) / 100),
            _ => die(100).map(|face| (hundredths + face - 1) / 100),
        }
    }
}
