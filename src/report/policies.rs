//! How the ways of playing fare against each other, in words, tables and charts.

use itertools::Itertools;

use super::chart::{Arrangement, BarRow, Bars, Chart, HeatMap, LegendEntry, Plot};
use super::table::{Table, TableCell};
use super::wording::{self, LUCK_ONLY, SideLabels, axis, cell, changed, played, slug};
use super::{Presentation, sheets};
use crate::analysis::{Field, Figure, Metric, Results, Seat, Tournament, Verdict};
use crate::army::Topic;
use crate::campaign::Likeness;
use crate::prose::{capital, listed};

/// The best policy for one side, if there is one.
pub fn headline(tournament: &Tournament, seat: &Seat) -> String {
    let cast = SideLabels::of(&tournament.scenario);
    let (side, best) = (cast.alone(&seat.side), &tournament.policies[seat.best]);
    let is_beaten = |field: &Field| field.beats(field.best_reply(), seat.best);
    let runner_up = seat.retest.as_ref().map(|(second, change)| (&tournament.policies[*second], change.verdict));
    let level = runner_up.filter(|_| !seat.has_a_best()).map(|(second, verdict)| match verdict {
        Some(Verdict::TooSmall) => format!("{best} and {second} tie"),
        _ => format!("{best} and {second} are too close to call"),
    });
    if seat.is_indifferent() {
        format!("For {side} the choice of policy makes too little difference to notice")
    } else if !seat.matters() {
        format!("For {side} no policy is sure to make a difference that a player would notice")
    } else if seat.fields.iter().any(is_beaten) {
        let average =
            level.map_or(format!("though {best} does best on average"), |level| format!("and on average {level}"));
        format!("For {side} the best policy depends on the opponent's, {average}")
    } else if let Some(level) = level {
        format!("For {side} {level} at the top")
    } else if seat.fields.len() > 1 {
        format!("For {side} {best} does best on average, and nothing is seen to beat it against any opponent")
    } else {
        format!("For {side} {best} does best")
    }
}

/// The headline, then the retest, the policies not worth playing, and any ring of best replies.
pub fn paragraph(tournament: &Tournament, seat: &Seat) -> String {
    let name = |policy: usize| &tournament.policies[policy];
    let retest = seat.retest.iter().filter(|_| !seat.is_indifferent()).filter_map(|(second, change)| {
        let (gain, verdict) = (changed(&seat.metric, change.contrast.difference?), wording::verdict(change.verdict?));
        Some(format!(
            "On fresh dice{}, {} set against {}: {gain} in {} ({verdict})",
            if seat.fields.len() > 1 { " and over the same opponents" } else { "" },
            name(seat.best),
            name(*second),
            wording::noun(&seat.metric)
        ))
    });
    let dominated =
        seat.dominated().into_iter().map(|(worse, better)| format!("{} (by {})", name(worse), name(better)));
    let dominated = Some(listed(dominated)).filter(|told| !told.is_empty()).map(|told| format!("Outclassed: {told}"));
    let cycle = seat.cycle();
    let ring =
        cycle.iter().circular_tuple_windows().map(|(&met, &reply)| format!("{} answers {}", name(reply), name(met)));
    let ring = (!cycle.is_empty()).then(|| format!("The best replies go round in a circle: {}", listed(ring)));
    [headline(tournament, seat)].into_iter().chain(retest).chain(dominated).chain(ring).join(". ") + "."
}

/// Which ways of playing pay, best first, each in the words of its `about`. The first policy in the file is the
/// yardstick.
pub fn payoffs(tournament: &Tournament, seat: &Seat) -> Vec<String> {
    let (abouts, names) = (tournament.scenario.policies(), &tournament.policies);
    if !seat.matters() {
        return Vec::new();
    }
    let field = against_the_best(seat);
    let about = |policy: usize| abouts.get(policy).map_or("", |(_, about)| about);
    let gains = (1..names.len()).filter_map(|policy| {
        let change = field.gain_over_first(policy)?;
        Some((policy, change.contrast.difference?, change.verdict?))
    });
    let told = gains.sorted_by(|a, b| b.1.value.total_cmp(&a.1.value)).map(|(policy, gain, verdict)| {
        let payoff = match verdict {
            Verdict::Matters if gain.value > 0.0 => "pays",
            Verdict::Matters => "does worse",
            Verdict::TooSmall => "does much the same",
            Verdict::Undecided { .. } if gain.low > 0.0 => "pays a little",
            Verdict::Undecided { .. } if gain.high < 0.0 => "does a little worse",
            Verdict::Undecided { .. } => "is not sure to make a difference",
        };
        let gain = format!("{} in {}", changed(&seat.metric, gain), wording::noun(&seat.metric));
        format!("`{}` {payoff}: {gain}. {}", names[policy], about(policy))
    });
    let opening = match field.against {
        Some(other) => format!("With opponents who play `{}`, each", names[other]),
        None => "Each".into(),
    };
    let yardstick = format!("{opening} way of playing is set against `{}`. {}", names[0], about(0));
    [yardstick].into_iter().chain(told).map(|line| line.trim_end().to_owned()).collect()
}

/// The trials in which any opponents follow the policy that is best for this side.
fn against_the_best(seat: &Seat) -> &Field {
    seat.fields.iter().find(|field| field.against == Some(seat.best)).unwrap_or(&seat.fields[0])
}

/// A row for each of the side's policies, and a column for each of the scenario's aims.
pub fn aims(tournament: &Tournament, seat: &Seat) -> Table {
    let cast = SideLabels::of(&tournament.scenario);
    let field = against_the_best(seat);
    let metrics = field.results[0].figures.iter().map(|figure| &figure.metric);
    let own = metrics.filter(|metric| metric.side.iter().all(|side| *side == seat.side));
    let aimed = own.filter(|metric| cast.aim(metric).is_some()).collect_vec();
    let mut table = Table::new(["Policy"].into_iter().chain(aimed.iter().map(|metric| &*metric.name)));
    for (name, results) in tournament.policies.iter().zip(&field.results).filter(|_| !aimed.is_empty()) {
        let figures = aimed.iter().map(|metric| cell(metric, results.of(metric.side.as_deref(), &metric.id)));
        table.push([name.as_str().into()].into_iter().chain(figures));
    }
    table
}

/// A row for each of the side's policies. The columns are its opponents' policies, or in solo play the endings.
pub fn matrix(tournament: &Tournament, seat: &Seat) -> Table {
    let names = &tournament.policies;
    let solo = seat.fields.iter().filter(|field| field.against.is_none()).collect_vec();
    let endings = solo.iter().flat_map(|field| &field.results[0].figures).map(|figure| &figure.metric);
    let is_seen = |metric: &Metric| {
        solo[0].results.iter().any(|results| results.of(None, &metric.id).is_some_and(|seen| seen.value > 0.0))
    };
    let is_shown = |metric: &&Metric| metric.is_named_ending() || (metric.topic == Topic::Ending && is_seen(metric));
    let endings = endings.filter(is_shown).collect_vec();
    let columns = seat
        .fields
        .iter()
        .map(|field| field.against.map_or(seat.metric.name.clone(), |other| format!("v {}", names[other])));
    let ending_names = endings.iter().map(|metric| metric.name.trim_start_matches("ending.").to_owned());
    let mut table = Table::new(["Policy".to_owned()].into_iter().chain(columns).chain(ending_names));
    for (policy, name) in names.iter().enumerate() {
        let scores = seat.fields.iter().map(|field| cell(&seat.metric, field.scores[policy]));
        let shares = endings.iter().map(|metric| {
            solo[0].results[policy].of(None, &metric.id).map_or(TableCell::Blank, |share| TableCell::Share(share.value))
        });
        table.push([name.as_str().into()].into_iter().chain(scores).chain(shares));
    }
    if seat.matters() && solo.is_empty() {
        let replies = |field: &Field| {
            let unbeaten = (0..names.len()).filter(|&policy| !field.beats(field.best_reply(), policy)).collect_vec();
            if unbeaten.len() == names.len() {
                "any".into()
            } else {
                unbeaten.iter().map(|&policy| &names[policy]).join(" or ")
            }
        };
        table.push(["Best reply".to_owned()].into_iter().chain(seat.fields.iter().map(replies)).map(TableCell::from));
    }
    table
}

/// The matrix as a heat map, or in solo play as bars.
pub fn chart(tournament: &Tournament, seat: &Seat) -> Chart {
    let (cast, names) = (SideLabels::of(&tournament.scenario), &tournament.policies);
    let scores = |policy: usize| {
        seat.fields.iter().map(|field| field.scores[policy].map_or(f64::NAN, |score| score.value)).collect_vec()
    };
    let plot = if seat.fields.len() == 1 {
        let rows = names.iter().enumerate().map(|(policy, name)| BarRow {
            label: name.clone(),
            values: scores(policy),
            colour: None,
        });
        let series = vec![LegendEntry::new("", cast.colour(Some(&seat.side)))];
        Plot::Bars(Bars { axis: axis(&seat.metric), arrangement: Arrangement::Grouped, series, rows: rows.collect() })
    } else {
        // Shades must not make much of differences that no player would notice.
        let (middle, room) =
            (scores(seat.best)[0], 3.0 * seat.retest.as_ref().map_or(0.0, |(_, change)| change.margin));
        Plot::HeatMap(HeatMap {
            x_label: "The opponents' policy".into(),
            y_label: format!("Policy of {}", cast.alone(&seat.side)),
            columns: names.clone(),
            rows: names.clone(),
            values: (0..names.len()).map(scores).collect(),
            value: axis(&seat.metric).including((middle - room).max(0.0)).including(middle + room),
            centre: None,
        })
    };
    Chart::new(headline(tournament, seat), tournament.heading(), plot)
}

/// The figures of a seat's own side, and those of the whole campaign.
pub fn figures_of<'a>(seat: &Seat, results: &'a Results) -> impl Iterator<Item = &'a Figure> {
    results.figures.iter().filter(|figure| figure.metric.side.iter().all(|side| *side == seat.side))
}

impl Presentation for Tournament {
    fn heading(&self) -> String {
        played(&self.scenario, self.runs, " of each pairing, on the same dice", self.seed)
    }

    fn answer(&self) -> Vec<String> {
        self.seats.iter().flat_map(|seat| [paragraph(self, seat)].into_iter().chain(payoffs(self, seat))).collect()
    }

    fn tables(&self) -> Vec<(String, Table)> {
        let cast = SideLabels::of(&self.scenario);
        let caption = |seat: &Seat| match (cast.pool(&seat.side), cast.team(Some(&seat.side))) {
            (None, None) => capital(&cast.describe(&seat.metric)),
            (Some(_), None) if seat.metric.side.is_some() => {
                format!("The {} for {}", wording::noun(&seat.metric), cast.alone(&seat.side))
            }
            _ => format!("{}, by the policy of {}", capital(&cast.describe(&seat.metric)), cast.alone(&seat.side)),
        };
        let matrices = self.seats.iter().map(|seat| (caption(seat), matrix(self, seat)));
        let aimed = self.seats.iter().map(|seat| {
            let against =
                if seat.fields.len() > 1 { format!(", v {}", self.policies[seat.best]) } else { String::new() };
            (format!("The scenario's aims for {}{against}", cast.alone(&seat.side)), aims(self, seat))
        });
        matrices.chain(aimed.filter(|(_, table)| !table.rows.is_empty())).collect()
    }

    fn notes(&self) -> Vec<String> {
        let cast = SideLabels::of(&self.scenario);
        let alike = self.seats.iter().any(|seat| cast.pool(&seat.side).is_some());
        let alike =
            alike.then_some("Of players who are alike, one changes its policy, and the rest are among its opponents.");
        let allies = cast.has_teams().then_some("Allies keep the policies that they have as written.");
        alike.into_iter().chain(allies).chain([LUCK_ONLY]).map(String::from).collect()
    }

    fn charts(&self) -> Vec<(String, Chart)> {
        self.seats
            .iter()
            .zip(1..)
            .map(|(seat, number)| (format!("policies-{number}-{}", slug(&seat.side)), chart(self, seat)))
            .collect()
    }

    fn sheets(&self) -> Vec<(&'static str, String)> {
        let mut table = Table::new(["seat", "policy", "against", "side", "metric", "estimate", "low", "high"]);
        let pools = self.scenario.pools();
        for seat in &self.seats {
            // What holds for one of a pool holds for each, if only luck tells them apart.
            let pool = pools.iter().find(|pool| pool.likeness == Likeness::Exact && pool.names[0] == seat.side);
            let names = pool.map_or(std::slice::from_ref(&seat.side), |pool| &pool.names);
            for (name, field) in names.iter().cartesian_product(&seat.fields) {
                for (policy, results) in self.policies.iter().zip(&field.results) {
                    let against = field.against.map(|other| &*self.policies[other]);
                    let pairing = [Some(&**name), Some(policy), against].map(TableCell::from);
                    for Figure { metric, estimate } in figures_of(seat, results) {
                        let own = Metric { side: metric.side.as_ref().and(Some(name.clone())), ..metric.clone() };
                        table.push([&pairing[..], &sheets::names(&own), &sheets::interval(*estimate)].concat());
                    }
                }
            }
        }
        vec![("policies.csv", table.to_csv())]
    }
}
