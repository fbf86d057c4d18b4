//! Sides, teams and pools of alike players as a reader meets them: their names, their colours, and which are shown.

use std::sync::Arc;

use itertools::Itertools;

use super::chart::Colour;
use super::wording::noun;
use crate::analysis::Metric;
use crate::army::MeasureId;
use crate::campaign::{Aim, Likeness, PlayerPool, Scenario, SideSummary};
use crate::prose::{capital, is_plural};

/// A side whose name starts with one of these gets that colour.
const COLOUR_NAMES: [&str; 8] = ["blue", "red", "green", "orange", "pink", "sky", "indigo", "brown"];

/// A sentence, a panel of lines or a row of a table has room for this many sides.
pub const MOST_ABREAST: usize = 5;

/// All of them if there is room. Otherwise the least, the greatest and some spread evenly between, in their own order.
pub fn a_spread_of<T>(all: Vec<T>, figure: impl Fn(&T) -> f64) -> Vec<T> {
    if all.len() <= MOST_ABREAST {
        return all;
    }
    let order = (0..all.len()).sorted_by(|&a, &b| figure(&all[a]).total_cmp(&figure(&all[b]))).collect_vec();
    let kept = (0..MOST_ABREAST).map(|step| order[step * (all.len() - 1) / (MOST_ABREAST - 1)]).collect_vec();
    all.into_iter().enumerate().filter(|(place, _)| kept.contains(place)).map(|(_, own)| own).collect()
}

/// The sides of a scenario, with the names and colours that they keep everywhere.
pub struct SideLabels {
    /// Alike players are one, with a title such as `Each regular`.
    pub sides: Vec<SideSummary>,
    /// The same for those that can win: each team, and each side that is in none.
    pub contestants: Vec<SideSummary>,
    /// How many sides there are, how many can win, and how many somebody plays, with none pooled.
    pub side_count: usize,
    pub contestant_count: usize,
    pub player_count: usize,
    /// Every side, and then every team.
    all: Vec<SideSummary>,
    pools: Vec<Arc<PlayerPool>>,
    colours: Vec<usize>,
    aims: Vec<Aim>,
}

impl SideLabels {
    pub fn of(scenario: &Scenario) -> SideLabels {
        let (each, contestants, pools) = (scenario.sides(), scenario.contestants(), scenario.pools());
        let shown = |sides: &[SideSummary]| {
            let titled = |side: SideSummary| match sides.contains(&side) {
                true => side,
                false => SideSummary { title: capital(&side.title), ..side },
            };
            scenario.pooled(sides.to_vec(), Likeness::ButForOrder).into_iter().map(titled).collect_vec()
        };
        let sides = shown(&each);
        let own = |side: &SideSummary| {
            let name = side.name.to_lowercase();
            COLOUR_NAMES.iter().position(|&colour| name.split(['_', '-', ' ']).next() == Some(colour))
        };
        let claims = sides.iter().map(own).collect_vec();
        let mut spare = (0..).filter(|colour| !claims.contains(&Some(*colour)));
        let colours = claims
            .iter()
            .enumerate()
            .filter_map(|(place, claim)| claim.filter(|_| !claims[..place].contains(claim)).or_else(|| spare.next()));
        SideLabels {
            colours: colours.collect(),
            contestants: shown(&contestants),
            side_count: each.len(),
            contestant_count: contestants.len(),
            player_count: each.iter().filter(|side| side.is_player).count(),
            all: scenario.sides_and_teams(),
            aims: scenario.aims(),
            sides,
            pools,
        }
    }

    /// The sides and pools that somebody plays.
    pub fn players(&self) -> impl Iterator<Item = &SideSummary> {
        self.sides.iter().filter(|side| side.is_player)
    }

    /// Those that can win and that somebody plays.
    pub fn rivals(&self) -> impl Iterator<Item = &SideSummary> {
        self.contestants.iter().filter(|side| side.is_player)
    }

    fn find(&self, name: Option<&str>) -> Option<&SideSummary> {
        self.sides.iter().chain(&self.all).find(|known| Some(&*known.name) == name)
    }

    /// The player, pool or team that a measure belongs to, unless another measure speaks for it.
    pub fn player(&self, metric: &Metric) -> Option<&SideSummary> {
        self.find(metric.side.as_deref()).filter(|side| side.is_player && !metric.is_detail)
    }

    /// The pool of this name, or the one that speaks for the side of this name.
    pub fn pool(&self, name: &str) -> Option<&Arc<PlayerPool>> {
        self.pools.iter().find(|pool| pool.likeness > Likeness::Apart && (pool.name == name || pool.has(name)))
    }

    pub fn has_teams(&self) -> bool {
        self.all.len() > self.side_count
    }

    /// What wins a campaign: `team`, or else the word that is given.
    pub fn winner_noun(&self, alone: &'static str) -> &'static str {
        if self.has_teams() { "team" } else { alone }
    }

    /// The team of this name, or that the side of this name is in.
    pub fn team(&self, name: Option<&str>) -> Option<&SideSummary> {
        let team = self.find(name)?.team.as_ref()?;
        self.all[self.side_count..].iter().find(|known| known.name == *team)
    }

    /// A side's name for a heading. With no side it is empty.
    pub fn title<'a>(&'a self, side: Option<&'a str>) -> &'a str {
        self.find(side).map_or(side.unwrap_or_default(), |known| &known.title)
    }

    /// The team that a measure is really of, as its members win together.
    fn winning_team(&self, metric: &Metric) -> Option<&SideSummary> {
        self.team(metric.side.as_deref()).filter(|_| metric.is_of_winning())
    }

    /// Whose a measure is, for a heading: `Blue`, `Each regular` or `Rebels`.
    pub fn label(&self, metric: &Metric) -> String {
        match (self.winning_team(metric), &metric.pool) {
            (Some(team), _) => team.title.clone(),
            (_, Some(pool)) => capital(&pool.each()),
            _ => self.title(metric.side.as_deref()).to_owned(),
        }
    }

    /// The same within a sentence: `Blue`, `each regular` or `the Rebels`.
    pub fn who(&self, metric: &Metric) -> String {
        match (self.winning_team(metric), &metric.pool) {
            (Some(team), _) => team_in_prose(team),
            (_, Some(pool)) => pool.each(),
            _ => self.label(metric),
        }
    }

    /// The same at the start of one.
    pub fn opening(&self, metric: &Metric) -> String {
        let who = self.who(metric);
        if who == self.label(metric) { who } else { capital(&who) }
    }

    /// `wins` or `win`, to agree with [`who`](Self::who).
    pub fn verb(&self, metric: &Metric, stem: &str) -> String {
        let are_several = self.winning_team(metric).is_some_and(|team| is_plural(&team.title));
        if are_several { stem.to_owned() } else { format!("{stem}s") }
    }

    /// A side, pool or team by its name, within a sentence.
    pub fn in_prose(&self, name: &str) -> String {
        let team = self.team(Some(name)).filter(|team| team.name == name);
        match (self.pool(name).filter(|pool| pool.name == name), team) {
            (Some(pool), _) => pool.each(),
            (_, Some(team)) => team_in_prose(team),
            _ => self.title(Some(name)).to_owned(),
        }
    }

    /// A side that is tried alone on behalf of its pool: `any one of the 6 regulars`.
    pub fn alone(&self, name: &str) -> String {
        self.pool(name).map_or_else(|| self.in_prose(name), |pool| format!("any one of {}", pool.all()))
    }

    /// Everyone, with alike players counted: `Blue`, `the 6 regulars`.
    pub fn roll_call(&self) -> impl Iterator<Item = (String, &SideSummary)> {
        self.sides.iter().map(|side| (self.pool(&side.name).map_or(side.title.clone(), |pool| pool.all()), side))
    }

    /// A team has the colour of its first member, and a player that of its pool.
    pub fn colour(&self, side: Option<&str>) -> Colour {
        let name = side.map(|side| self.pool(side).map_or(side, |pool| &pool.name));
        let own = self.sides.iter().position(|known| Some(&*known.name) == name);
        let place = own.or_else(|| self.sides.iter().position(|known| name.is_some() && known.team.as_deref() == name));
        place.map_or(Colour::Category(0), |place| Colour::Side(self.colours[place]))
    }

    /// A measure within a sentence: `Blue's share of the wins`, or `the number of battles`.
    pub fn describe(&self, metric: &Metric) -> String {
        match &*self.who(metric) {
            "" => format!("the {}", noun(metric)),
            each if each.starts_with("each of ") => format!("the {} for {each}", noun(metric)),
            title if title.ends_with('s') => format!("{title}' {}", noun(metric)),
            title => format!("{title}'s {}", noun(metric)),
        }
    }

    /// The scenario's aim for a measure, if it has one.
    pub fn aim(&self, metric: &Metric) -> Option<&Aim> {
        self.aims.iter().find(|aim| metric.is_aimed_at(aim))
    }

    /// Whether a measure belongs in a short table: it is a headline, and says nothing that another side's does not.
    pub fn leads_with(&self, metric: &Metric) -> bool {
        let aim = self.aim(metric);
        let is_headline = metric.is_headline() || aim.is_some();
        let is_named_in_full = aim.is_some_and(|aim| *aim.measure == metric.full_name());
        let Some(side) = metric.side.as_ref().filter(|_| !is_named_in_full) else { return is_headline };
        let is_first =
            |first: Option<&SideSummary>| first.is_some_and(|first| first.name == *side || metric.covers(&first.name));
        let is_news = match metric.id {
            // If all are alike, each has its even share whatever the rules.
            MeasureId::WinShare if metric.pool.as_ref().is_some_and(|pool| pool.members.len() == self.side_count) => {
                false
            }
            MeasureId::WinShare | MeasureId::Draw if self.contestant_count == 2 => is_first(self.rivals().next()),
            MeasureId::Snowball if self.side_count == 2 => is_first(self.players().next()),
            _ => true,
        };
        is_headline && is_news && self.player(metric).is_some()
    }
}

/// `the Rebels`, but `Austria`.
pub fn team_in_prose(team: &SideSummary) -> String {
    let needs_article = is_plural(&team.title) && !team.title.to_lowercase().starts_with("the ");
    if needs_article { format!("the {}", team.title) } else { team.title.clone() }
}
