//! A league played one side at a time, which shares nothing with the engine.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::luck::Luck;
use super::pairing::{self, Pair};

/// A formula as the scenario writes it, and as the model works it out.
#[derive(Clone, Copy)]
pub struct Formula<F>(pub &'static str, pub F);

/// Of a side and the turn. A die of `League::faces` is added.
pub type Roll = Formula<fn(&Side, i64) -> i64>;
/// The model's entries may be scaled, to make them whole.
pub type Points = Formula<fn(&Side) -> [i64; 3]>;
pub type Initiative = Formula<fn(&Side) -> i64>;
/// Of a side and the enemy that it weighs.
pub type Opponent = Formula<fn(&Side, &Side) -> i64>;

#[derive(Clone)]
pub enum Schedule {
    Listed(Vec<Vec<Pair>>),
    Random,
    Swiss,
    Challenge(Initiative, Opponent),
}

#[derive(Clone)]
pub struct League {
    /// The sides, in the order of the file.
    pub listing: Vec<usize>,
    /// A letter for the team of each side, or `-` for one that stands alone. Empty with no teams.
    pub teams: String,
    pub schedule: Schedule,
    pub turns: RangeInclusive<usize>,
    pub playoffs: Option<usize>,
    pub roll: Roll,
    pub faces: usize,
    pub points: Points,
    /// The defeats that eliminate a side.
    pub lives: i64,
    /// Sides that are eliminated at the end of a set turn, each with that turn.
    pub falls: Vec<(usize, usize)>,
    pub pairings: RefCell<HashMap<Vec<usize>, Vec<Vec<Pair>>>>,
}

#[derive(Clone, Default)]
pub struct Side {
    /// Its number, from 1.
    pub id: i64,
    pub wins: i64,
    pub draws: i64,
    pub defeats: i64,
    pub byes: i64,
    /// As the turn began.
    pub rank: i64,
    pub eliminated: bool,
    pub battles: Vec<Battle>,
}

#[derive(Clone)]
pub struct Battle {
    pub turn: usize,
    pub enemy: usize,
    /// The chance that the side attacks. Nothing turns on it, so it need not be diced.
    pub attacks: f64,
    pub rank: i64,
    pub playoff: bool,
    pub result: Ordering,
}

pub struct Campaign {
    pub sides: Vec<Side>,
    pub turn: usize,
    /// The camps that share first place.
    pub first: Vec<usize>,
}

impl League {
    pub fn team(&self, side: usize) -> Option<char> {
        self.teams.as_bytes().get(side).map(|&letter| char::from(letter)).filter(|&letter| letter != '-')
    }

    /// The first side of its team, or itself.
    pub fn camp(&self, side: usize) -> usize {
        self.team(side).and_then(|letter| self.teams.find(letter)).unwrap_or(side)
    }

    pub fn play(&self, luck: &mut Luck) -> Campaign {
        let sides = (1..=self.listing.len() as i64).map(|id| Side { id, ..Side::default() }).collect();
        let mut campaign = Campaign { sides, turn: 0, first: Vec::new() };
        let turns = self.turns.start() + luck.pick(self.turns.clone().count());
        while campaign.turn < turns && self.camps_left(&campaign).len() > 1 {
            self.begin_turn(&mut campaign);
            let pairs = self.pairs(&campaign, luck);
            for side in campaign.living() {
                campaign.sides[side].byes += i64::from(pairs.iter().all(|&(a, b)| a != side && b != side));
            }
            pairs.into_iter().for_each(|pair| _ = self.fight(&mut campaign, pair, false, luck));
            self.end_turn(&mut campaign);
        }
        let champion = self.playoffs.and_then(|seeds| self.knock_out(&mut campaign, seeds, luck));
        let total = |&camp: &usize| {
            let members = (0..campaign.sides.len()).filter(|&side| self.camp(side) == camp);
            members.map(|side| self.points.1(&campaign.sides[side])).fold([0; 3], |a, b| [0, 1, 2].map(|n| a[n] + b[n]))
        };
        let left = self.camps_left(&campaign);
        campaign.first = match champion {
            Some(side) => vec![side],
            None if left.is_empty() => (0..campaign.sides.len()).map(|side| self.camp(side)).unique().collect(),
            None => left.into_iter().max_set_by_key(total),
        };
        campaign
    }

    fn camps_left(&self, campaign: &Campaign) -> Vec<usize> {
        campaign.living().into_iter().map(|side| self.camp(side)).sorted().dedup().collect()
    }

    fn begin_turn(&self, campaign: &mut Campaign) {
        campaign.turn += 1;
        let living = campaign.living();
        let points = living.iter().map(|&side| self.points.1(&campaign.sides[side])).collect_vec();
        for (side, own) in living.into_iter().zip(&points) {
            campaign.sides[side].rank = 1 + points.iter().filter(|&other| other > own).count() as i64;
        }
    }

    fn end_turn(&self, campaign: &mut Campaign) {
        for (number, side) in campaign.sides.iter_mut().enumerate() {
            side.eliminated |= side.defeats >= self.lives || self.falls.contains(&(number, campaign.turn));
        }
    }

    fn table(&self, campaign: &Campaign, luck: &mut Luck) -> Vec<usize> {
        luck.order(&campaign.living(), |side| self.points.1(&campaign.sides[side]))
    }

    fn pairs(&self, campaign: &Campaign, luck: &mut Luck) -> Vec<Pair> {
        let (sides, living) = (&campaign.sides, campaign.living());
        let may_meet = |a, b| self.camp(a) != self.camp(b);
        match &self.schedule {
            Schedule::Listed(turns) => {
                let listed = turns[(campaign.turn - 1) % turns.len()].iter().copied();
                listed.filter(|(a, b)| living.contains(a) && living.contains(b)).collect()
            }
            Schedule::Random => {
                let mut known = self.pairings.borrow_mut();
                let all = known.entry(living).or_insert_with_key(|living| pairing::fullest_pairings(living, &may_meet));
                all[luck.pick(all.len())].clone()
            }
            Schedule::Swiss => {
                let meetings = |a: usize, b| sides[a].battles.iter().filter(|battle| battle.enemy == b).count();
                pairing::swiss(&self.table(campaign, luck), |side| sides[side].byes, meetings, may_meet)
            }
            Schedule::Challenge(initiative, opponent) => {
                let order = luck.order(&living, |side| initiative.1(&sides[side]));
                pairing::challenges(&order, |a, b| opponent.1(&sides[a], &sides[b]), may_meet, luck)
            }
        }
    }

    /// How it went for the first of the pair.
    fn fight(&self, campaign: &mut Campaign, (a, b): Pair, playoff: bool, luck: &mut Luck) -> Ordering {
        let turn = campaign.turn;
        let [own, other] = [a, b].map(|n| self.roll.1(&campaign.sides[n], turn as i64) + luck.pick(self.faces) as i64);
        let diced = playoff || matches!(self.schedule, Schedule::Random | Schedule::Swiss);
        let attacks = if diced { 0.5 } else { 1.0 };
        for (side, enemy, attacks, result) in [(a, b, attacks, own.cmp(&other)), (b, a, 1.0 - attacks, other.cmp(&own))]
        {
            let side = &mut campaign.sides[side];
            side.battles.push(Battle { turn, enemy, attacks, rank: side.rank, playoff, result });
            match result {
                Ordering::Greater => side.wins += 1,
                Ordering::Equal => side.draws += 1,
                Ordering::Less => side.defeats += 1,
            }
        }
        own.cmp(&other)
    }

    /// The champion, unless the last side left wins first or nobody reaches the final.
    fn knock_out(&self, campaign: &mut Campaign, seeds: usize, luck: &mut Luck) -> Option<usize> {
        let table = self.table(campaign, luck);
        let mut places = pairing::bracket(seeds).into_iter().map(|seed| Some(seed - 1)).collect_vec();
        let standing =
            |campaign: &Campaign, place: &usize| table.get(*place).is_some_and(|&n| !campaign.sides[n].eliminated);
        while places.len() > 1 {
            if campaign.living().len() <= 1 {
                return None;
            }
            self.begin_turn(campaign);
            let tie = |tie: &[Option<usize>]| match tie
                .iter()
                .flatten()
                .copied()
                .filter(|place| standing(campaign, place))
                .sorted()
                .collect_vec()[..]
            {
                [high, low] => {
                    let upset = self.fight(campaign, (table[high], table[low]), true, luck).is_lt();
                    Some(if upset { low } else { high })
                }
                [alone] => Some(alone),
                _ => None,
            };
            places = places.chunks(2).map(tie).collect();
            self.end_turn(campaign);
        }
        places[0].map(|place| table[place])
    }
}

impl Campaign {
    fn living(&self) -> Vec<usize> {
        self.sides.iter().positions(|side| !side.eliminated).collect()
    }
}
