//! Who wins: the bonuses to an opposed roll that best explain the results.
//!
//! The gap between two sides' dice is very nearly normal, so this is an ordered probit regression. Everything is
//! counted in pips of those dice. Weak priors keep the answer finite when one side won every game, and leave a wide
//! range for whatever the games say nothing about.

use itertools::Itertools;
use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use super::games::PlayedGame;
use crate::analysis::interval::{Estimate, Z_95};
use crate::army::BattleResult;

/// What each side rolls. One pip moves an even battle by about half a point.
pub const DICE: &str = "3d100";

/// The standard deviation of the gap between two such rolls.
const SPREAD: f64 = 70.707;

/// The widest draw, which two such rolls all but never pass.
const WIDEST_DRAW: i64 = 297;

/// Before any game, an army that is a fifth stronger is taken to win from 50 to 83 decided battles in 100.
const NUMBERS_PRIOR: Belief = Belief { centre: SPREAD, doubt: 2.0 * SPREAD };

/// Before any game, a side is taken to win anything from 3 to 97 even battles in 100.
const EDGE_PRIOR: Belief = Belief { centre: 0.0, doubt: 0.7 * SPREAD };

const MOST_STEPS: usize = 30;

/// The place of `numbers` among the weights. The sides' edges follow it.
const NUMBERS: usize = 0;

/// A normal distribution.
#[derive(Clone, Copy)]
struct Belief {
    centre: f64,
    doubt: f64,
}

/// The fitted roll, in whole pips.
#[derive(Clone, Debug)]
pub struct FittedOdds {
    /// Each side adds this times its lead in strength, as a share of both armies.
    pub numbers: Estimate,
    /// A gap of this or less is a draw.
    pub draw_within: Estimate,
    /// What each of the scenario's sides adds. Those that played no game have none, nor has the one that the others are
    /// measured against. One that the games do not settle is 0, with the range that they leave open.
    pub edges: Vec<Option<Estimate>>,
}

impl FittedOdds {
    pub fn fit(games: &[PlayedGame], sides: usize) -> FittedOdds {
        let terms = games.iter().map(|game| terms(game, sides)).collect_vec();
        let drawn = games.iter().filter(|game| game.0[0].result == BattleResult::Draw).count();
        // Half a game each way, as a few games with no draw do not show that there can be none.
        let draws = (drawn as f64 + 0.5) / (games.len() as f64 + 1.0);
        let (mut weights, covariance) = likeliest(games, &terms, draws);

        // Numbers never hurt. Where they are confounded with an edge, the edge gives way by as much.
        let numbers = above_zero(Belief { centre: weights[NUMBERS], doubt: covariance[NUMBERS][NUMBERS].sqrt() });
        let shift = (numbers.value - weights[NUMBERS]) / covariance[NUMBERS][NUMBERS];
        weights.iter_mut().zip(&covariance[NUMBERS]).for_each(|(weight, tie)| *weight += tie * shift);

        let played = |side| games.iter().flat_map(|game| &game.0).filter(|army| army.side == Some(side)).count();
        let named = (0..sides).filter(|&side| played(side) > 0).collect_vec();
        let yardstick = named.iter().copied().max_by_key(|&side| played(side)).filter(|_| named.len() > 1);
        let edge = |side: usize| {
            let contrast = row(sides, 0.0, [Some(side), yardstick]);
            let variance = dot(&contrast, &covariance.iter().map(|line| dot(line, &contrast)).collect_vec());
            let range = Estimate::normal(dot(&contrast, &weights), variance.sqrt()).among(named.len().max(2) - 1);
            // Games are won whole, so half of one is allowed each way. Without that, four wins in four would be sure.
            let half_a_game = variance * evidence(BattleResult::Winner, 0.0, 0.0).0;
            let fitted = whole(Estimate { low: range.low - half_a_game, high: range.high + half_a_game, ..range });
            if (fitted.low..=fitted.high).contains(&0.0) { Estimate { value: 0.0, ..fitted } } else { fitted }
        };
        let leads = leads(&terms, &weights);
        let seen = Estimate::share(drawn as u64, games.len() as u64).expect("there is at least one game");
        let [value, low, high] = [draws, seen.low, seen.high].map(|share| draw_within(&leads, share));
        FittedOdds {
            numbers: whole(numbers),
            draw_within: Estimate { value, low, high },
            edges: (0..sides)
                .map(|side| (named.contains(&side) && yardstick != Some(side)).then(|| edge(side)))
                .collect(),
        }
    }

    /// The chances that a game's first army wins, draws and loses.
    pub fn chances(&self, game: &PlayedGame) -> [f64; 3] {
        let edges = self.edges.iter().map(|edge| edge.map_or(0.0, |edge| edge.value));
        let weights = [self.numbers.value].into_iter().chain(edges).collect_vec();
        chances(dot(&terms(game, self.edges.len()), &weights), self.draw_within.value)
    }

    /// The share of decided battles won by an army that is `ratio` times as strong, and has no other edge.
    pub fn when_stronger(&self, ratio: f64) -> Estimate {
        self.decided(self.numbers, lead_in_strength(ratio))
    }

    /// The share of decided battles won with this lead in pips, times `scale`.
    pub fn decided(&self, lead: Estimate, scale: f64) -> Estimate {
        let [value, low, high] = [lead.value, lead.low, lead.high].map(|lead| {
            let [wins, _, loses] = chances(lead * scale, self.draw_within.value);
            wins / (wins + loses)
        });
        Estimate { value, low, high }
    }
}

/// Twice the gap over the sum, as the stronger side gains the bonus that the weaker loses.
fn lead_in_strength(ratio: f64) -> f64 {
    2.0 * (ratio - 1.0) / (ratio + 1.0)
}

/// What each weight is multiplied by, to give the lead of a game's first army.
fn terms(game: &PlayedGame, sides: usize) -> Vec<f64> {
    row(sides, lead_in_strength(game.ratio()), game.0.map(|army| army.side))
}

fn row(sides: usize, numbers: f64, [own, other]: [Option<usize>; 2]) -> Vec<f64> {
    let edges = (0..sides).map(|side| f64::from(own == Some(side)) - f64::from(other == Some(side)));
    [numbers].into_iter().chain(edges).collect()
}

fn leads(terms: &[Vec<f64>], weights: &[f64]) -> Vec<f64> {
    terms.iter().map(|terms| dot(terms, weights)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// In standard deviations: how far a lead lies past a win, and past a defeat. Dice are whole, hence the half pip.
fn cuts(lead: f64, draw_within: f64) -> [f64; 2] {
    [lead, -lead].map(|lead| (lead - draw_within - 0.5) / SPREAD)
}

fn chances(lead: f64, draw_within: f64) -> [f64; 3] {
    let [wins, loses] = cuts(lead, draw_within).map(|cut| Normal::standard().cdf(cut));
    [wins, 1.0 - wins - loses, loses].map(|chance| chance.max(1e-12))
}

/// The gap at which games with these leads are drawn most nearly as often as `share`.
fn draw_within(leads: &[f64], share: f64) -> f64 {
    let drawn = |gap: f64| leads.iter().map(|&lead| chances(lead, gap)[1]).sum::<f64>() / leads.len() as f64;
    let gaps = (0..WIDEST_DRAW).collect_vec();
    gaps.partition_point(|&gap| drawn(gap as f64 + 0.5) < share) as f64
}

/// The likeliest weights and their covariance, by Fisher scoring.
fn likeliest(games: &[PlayedGame], terms: &[Vec<f64>], draws: f64) -> (Vec<f64>, Vec<Vec<f64>>) {
    let size = terms[0].len();
    let priors = (0..size).map(|place| if place == NUMBERS { NUMBERS_PRIOR } else { EDGE_PRIOR }).collect_vec();
    let (mut weights, mut covariance) = (vec![0.0; size], Vec::new());
    for _ in 0..MOST_STEPS {
        let leads = leads(terms, &weights);
        let gap = draw_within(&leads, draws);
        let (mut slope, mut information) = (vec![0.0; size], vec![vec![0.0; size]; size]);
        for (place, prior) in priors.iter().enumerate() {
            information[place][place] = 1.0 / (prior.doubt * prior.doubt);
            slope[place] = (prior.centre - weights[place]) * information[place][place];
        }
        for ((game, terms), &lead) in games.iter().zip(terms).zip(&leads) {
            let (pull, weight) = evidence(game.0[0].result, lead, gap);
            add(&mut slope, terms, pull);
            information.iter_mut().zip(terms).for_each(|(line, term)| add(line, terms, weight * term));
        }
        covariance = inverse(information);
        let step = covariance.iter().map(|line| dot(line, &slope)).collect_vec();
        add(&mut weights, &step, 1.0);
        if step.iter().all(|pips| pips.abs() < 0.01) {
            break;
        }
    }
    (weights, covariance)
}

/// How hard a result pulls on the lead, and how much any result at that lead is expected to tell.
fn evidence(result: BattleResult, lead: f64, draw_within: f64) -> (f64, f64) {
    let [wins, loses] = cuts(lead, draw_within).map(|cut| Normal::standard().pdf(cut) / SPREAD);
    let (slopes, chances) = ([wins, loses - wins, -loses], chances(lead, draw_within));
    let information = slopes.iter().zip(chances).map(|(slope, chance)| slope * slope / chance).sum();
    (slopes[result as usize] / chances[result as usize], information)
}

fn add(total: &mut [f64], more: &[f64], times: f64) {
    total.iter_mut().zip(more).for_each(|(total, more)| *total += more * times);
}

/// Gauss-Jordan in place. The priors make the matrix positive definite, so no pivot is zero.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for place in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[place][place], 1.0);
        let line = matrix[place].iter().map(|entry| entry / pivot).collect_vec();
        for other in &mut matrix {
            let times = std::mem::take(&mut other[place]);
            add(other, &line, -times);
        }
        matrix[place] = line;
    }
    matrix
}

/// The median and range of a belief, once all of it that lies below zero is ruled out.
fn above_zero(Belief { centre, doubt }: Belief) -> Estimate {
    // Further out than this, the normal's tail is too thin to work with, and the answer is as good as zero.
    let standing = (centre / doubt).max(-6.0);
    let normal = Normal::standard();
    let beaten_by = |share: f64| doubt * (standing - normal.inverse_cdf(share * normal.cdf(standing)));
    Estimate { value: beaten_by(0.5), low: (centre - Z_95 * doubt).max(0.0), high: beaten_by(0.025) }
}

fn whole(pips: Estimate) -> Estimate {
    // Adding zero turns a negative zero into one that prints as 0.
    let [value, low, high] = [pips.value, pips.low, pips.high].map(|pips| pips.round() + 0.0);
    Estimate { value, low, high }
}
