//! What the organiser of a league asks, answered from the rules as written. `None` means that a question does not apply.

use std::sync::Arc;

use itertools::Itertools;

use super::interval::Estimate;
use super::metric::{Figure, Metric};
use super::results::Results;
use super::review::Report;
use super::{Origin, Reading, Remedy, read_figure};
use crate::army::{LeagueMeasure, MeasureId};
use crate::campaign::{Likeness, PlayerPool, SideSummary};
use crate::rulebook::Concern;

/// Records in battle that are nearer than this are as good as each other, and an edge that is smaller is none.
pub const SLIGHT: f64 = 0.02;
/// Luck sways a campaign when it gives over five wins to four, as in the verdict on fairness, and at least one point.
pub const UNFAIR: f64 = 1.25;
const A_POINT: f64 = 0.01;

/// The players with the best record in battle, or those with the worst.
#[derive(Clone, Debug)]
pub struct Grade {
    /// The record of each player or pool.
    pub records: Vec<Metric>,
    /// The players, one by one.
    pub players: Vec<SideSummary>,
    /// The share of the wins that goes to any of them, or of their teams.
    pub wins: f64,
    /// What that would be if every team had the same chance.
    pub even: f64,
}

/// How much some luck of the draw does to a share of the wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sway {
    /// Surely less than five wins to four, and perhaps nothing.
    No,
    /// The runs are too few to say.
    Unclear,
    /// Surely over half a point, but not surely as much as that.
    Little,
    /// Surely more.
    Much,
}

impl Sway {
    /// `gain` is what the luck adds to a share of `without`.
    fn of(gain: Estimate, without: f64) -> Sway {
        let [up, down] = [UNFAIR - 1.0, 1.0 - 1.0 / UNFAIR].map(|part| (part * without).max(A_POINT));
        match gain {
            Estimate { low, high, .. } if low > up || high < -down => Sway::Much,
            Estimate { low, high, .. } if low.max(-high) > A_POINT / 2.0 => Sway::Little,
            Estimate { low, high, .. } if high <= up && low >= -down => Sway::No,
            _ => Sway::Unclear,
        }
    }
}

/// What some luck in the first turn does for the player whom it sways most.
#[derive(Clone, Debug)]
pub struct OpeningLuck {
    /// Whose it is.
    pub metric: Metric,
    /// Its share of the wins with that luck, and without.
    pub shares: [f64; 2],
    pub sway: Sway,
}

/// What their places in a fixed schedule do for players who are otherwise alike.
#[derive(Clone, Debug)]
pub struct ScheduleLuck {
    pub pool: Arc<PlayerPool>,
    /// The least and the greatest share of the wins.
    pub ends: [Figure; 2],
    pub sway: Sway,
}

/// How a side that has fallen behind fares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Underdog {
    /// It is surely better to lose the first battle.
    LosingPays,
    /// The side that is behind is surely the favourite in a battle.
    Favourite,
    /// Every player's snowball is surely below 0.
    CatchesUp,
    /// No player's first battle gives a sure edge.
    HoldsOn,
    /// Some player's does.
    FallsBack,
}

fn value(figure: &Figure) -> f64 {
    figure.estimate.map_or(0.0, |seen| seen.value)
}

impl Results {
    /// A league's measure for each player or pool that has a figure.
    fn of_players(&self, measure: LeagueMeasure) -> Vec<&Figure> {
        let players = self.scenario.pooled(self.scenario.players(), Likeness::ButForOrder);
        let own =
            |side: &SideSummary| self.figures.iter().find(|own| own.metric.key() == (Some(&*side.name), &measure.id()));
        players.iter().filter_map(own).filter(|figure| figure.estimate.is_some()).collect()
    }

    /// The best players and the weakest, if their records surely differ. Each takes in those that are as good.
    pub fn grades(&self) -> Option<[Grade; 2]> {
        let records = self.of_players(LeagueMeasure::BattleScore);
        let (&weakest, &best) = records.iter().minmax_by(|a, b| value(a).total_cmp(&value(b))).into_option()?;
        let is_ahead = |a: &Figure, b: &Figure| {
            let [a, b] = [a, b].map(|own| own.estimate.map(|seen| seen.among(records.len())));
            a.zip(b).is_some_and(|(a, b)| a.low > b.high && a.value - b.value >= SLIGHT)
        };
        let (top, bottom): (Vec<&Figure>, Vec<&Figure>) = (
            records.iter().copied().filter(|own| !is_ahead(best, own) && is_ahead(own, weakest)).collect(),
            records.iter().copied().filter(|own| !is_ahead(own, weakest) && is_ahead(best, own)).collect(),
        );
        is_ahead(best, weakest).then(|| [top, bottom].map(|records| self.grade(&records)))
    }

    fn grade(&self, records: &[&Figure]) -> Grade {
        let is_among = |side: &SideSummary| records.iter().any(|own| own.metric.covers(&side.name));
        let players = self.scenario.players().into_iter().filter(is_among).collect_vec();
        let teams = players.iter().map(|side| side.team.as_ref().unwrap_or(&side.name)).unique().collect_vec();
        let wins = teams.iter().filter_map(|team| self.of(Some(team), &MeasureId::WinShare)).map(|own| own.value).sum();
        let even = teams.len() as f64 / self.scenario.contestants().len() as f64;
        Grade { records: records.iter().map(|own| own.metric.clone()).collect(), players, wins, even }
    }

    /// The mean of a league's measure over some players.
    pub fn mean_of(&self, players: &[SideSummary], measure: LeagueMeasure) -> Option<f64> {
        let each = players.iter().map(|side| Some(self.of(Some(&side.name), &measure.id())?.value));
        Some(each.sum::<Option<f64>>()? / players.len() as f64).filter(|mean| mean.is_finite())
    }

    /// For the worth of a bye or of a challenge. `None` if no player's first turn goes both ways.
    pub fn opening_luck(&self, worth: LeagueMeasure) -> Option<OpeningLuck> {
        let (parts, figures) = (worth.parts()?, self.of_players(worth));
        let luck = |Figure { metric, estimate }: &Figure| {
            let [with, without] = parts.map(|part| self.of(metric.side.as_deref(), &part.id()));
            let shares = [with?.value, without?.value];
            Some(OpeningLuck {
                metric: metric.clone(),
                shares,
                sway: Sway::of((*estimate)?.among(figures.len()), shares[1]),
            })
        };
        let rank = |luck: &OpeningLuck| (luck.sway, ((luck.shares[0] - luck.shares[1]).abs() * 1e9) as i64);
        figures.iter().filter_map(|figure| luck(figure)).max_by_key(rank)
    }

    /// What the top seed is worth between sides that are level. `None` if they seldom are.
    pub fn seed_luck(&self) -> Option<(Estimate, Sway)> {
        let worth = self.of(None, &LeagueMeasure::SeedWorth.id())?;
        Some((worth, Sway::of(worth, 1.0 / self.scenario.seeds()? as f64)))
    }

    /// For the players whom a fixed schedule treats least alike.
    pub fn schedule_luck(&self) -> Option<ScheduleLuck> {
        let luck = |pool: Arc<PlayerPool>| {
            let wins = self.figures.iter().filter(|Figure { metric, .. }| {
                metric.id == MeasureId::WinShare && metric.side.as_ref().is_some_and(|side| pool.has(side))
            });
            let (least, most) = wins.minmax_by(|a, b| value(a).total_cmp(&value(b))).into_option()?;
            let gap = most.estimate?.among(pool.names.len()).less(least.estimate?.among(pool.names.len()));
            Some(ScheduleLuck { ends: [least.clone(), most.clone()], sway: Sway::of(gap, value(least)), pool })
        };
        let is_alone =
            |pool: &Arc<PlayerPool>| self.scenario.side_for(&pool.name).is_some_and(|side| side.team.is_none());
        let pools = self.scenario.pools().into_iter().filter(|pool| pool.likeness < Likeness::Exact).filter(is_alone);
        pools.filter_map(luck).max_by_key(|luck| luck.sway)
    }

    /// How the side behind fares, with the share of its battles that it takes.
    pub fn underdog(&self) -> Option<(Underdog, Estimate)> {
        let (score, balance) = (self.of(None, &LeagueMeasure::TrailingScore.id())?, self.balance());
        let fate = match balance.reading(Concern::Snowball).map(|reading| reading.estimate) {
            _ if balance.reading(Concern::LosingPays).is_some_and(Reading::is_breach) => Underdog::LosingPays,
            _ if score.low > 0.5 && score.value >= 0.5 + SLIGHT => Underdog::Favourite,
            Some(edge) if edge.low > 0.0 && edge.value >= SLIGHT => Underdog::FallsBack,
            Some(edge) if edge.high < 0.0 && edge.value <= -SLIGHT => Underdog::CatchesUp,
            Some(_) => Underdog::HoldsOn,
            None => return None,
        };
        Some((fate, score))
    }
}

impl Report {
    /// Each rule switched off, number cut and variant under which the side behind surely takes fewer of its battles,
    /// with the share that it then takes. The least comes first.
    pub fn help_for_the_underdog(&self) -> Vec<(Remedy, Estimate)> {
        let (id, study, scenario) = (LeagueMeasure::TrailingScore.id(), &self.sensitivity, &self.results.scenario);
        let (Some(written), Some(measure)) =
            (self.results.of(None, &id), study.metrics.iter().position(|own| own.id == id))
        else {
            return Vec::new();
        };
        let off = self.switched_off().map(|(rule, world)| (Remedy::SwitchOff(rule.into()), world.estimates[measure]));
        let values = study.swings.iter().filter(|swing| swing.factor.origin != Origin::Switch);
        let cut = values.filter(|swing| swing.factor.key.starts_with("values.")).filter_map(|swing| {
            let size = |text: &str| read_figure(text).map(f64::abs);
            let sizes = swing.worlds.iter().filter_map(|world| Some((size(&world.settings[0].1)?, world)));
            let (least, world) = sizes.min_by(|a, b| a.0.total_cmp(&b.0))?;
            let (key, value) = world.settings[0].clone();
            let remedy = Remedy::Set { key, value };
            (least < size(remedy.replaces(scenario)?)?).then_some((remedy, world.estimates[measure]))
        });
        let variants =
            self.comparison.iter().flat_map(|comparison| &comparison.variants).map(|variant| {
                (Remedy::Variant(variant.results.scenario.variant().into()), variant.results.of(None, &id))
            });
        let seen = off.chain(cut).chain(variants).filter_map(|(change, score)| Some((change, score?)));
        let lower = seen.filter(|(_, score)| score.high < written.low && written.value - score.value > self.margin);
        lower.sorted_by(|a, b| a.1.value.total_cmp(&b.1.value)).collect()
    }
}
