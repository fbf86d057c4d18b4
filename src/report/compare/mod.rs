//! What each variant changes, in words, tables and charts.

pub mod aims;
pub mod charts;

use itertools::Itertools;

use super::chart::Chart;
use super::run::verdicts;
use super::sides::MOST_ABREAST;
use super::table::{Table, TableCell};
use super::wording::{self, LUCK_ONLY, SideLabels, amount, changed, label, played};
use super::{Presentation, sheets};
use crate::analysis::{Answer, Change, Compared, Comparison, Metric, Results, Verdict};
use crate::army::{Headline, MeasureId, Topic};
use crate::prose::listed;

/// A sentence names no more changes than this.
const MOST_TOLD: usize = 3;

/// The changes that a short table has room for: the headlines, and whatever else of a rule's own has moved
/// for a player.
pub fn headlines<'a>(cast: &SideLabels, variant: &'a Compared) -> Vec<&'a Change> {
    let contestants = variant.results.scenario.contestants().len();
    let is_shown = |change: &&Change| {
        let metric = &change.contrast.metric;
        let has_moved =
            matches!(metric.topic, Topic::Rule(_) | Topic::Track) && change.verdict == Some(Verdict::Matters);
        let is_a_players = metric.side.is_none() || cast.player(metric).is_some();
        // With a side more, the wins of two no longer mirror each other.
        let is_unmirrored = metric.id == MeasureId::WinShare && contestants != cast.contestant_count;
        change.verdict.is_some() && (cast.leads_with(metric) || ((has_moved || is_unmirrored) && is_a_players))
    };
    let shown = variant.changes.iter().filter(is_shown).collect_vec();
    // Of many sides, only those that a measure moves most.
    let has_room = |change: &&Change| {
        let alike = shown.iter().filter(|other| other.contrast.metric.id == change.contrast.metric.id);
        alike
            .sorted_by(|a, b| b.weight().total_cmp(&a.weight()))
            .take(MOST_ABREAST)
            .any(|other| std::ptr::eq(*other, *change))
    };
    shown.iter().copied().filter(has_room).collect()
}

/// The changes that matter, with one side to speak for each measure. Who wins comes first, then the scenario's
/// aims, then the headline measures, each with the largest first.
fn leading<'a>(cast: &SideLabels, variant: &'a Compared) -> Vec<&'a Change> {
    let rank = |change: &Change| match change.contrast.metric.id.headline() {
        Some(Headline::Wins) => 0,
        _ if cast.aim(&change.contrast.metric).is_some() => 1,
        Some(Headline::Main) => 2,
        None => 3,
        Some(Headline::Cause) => 4,
    };
    let matters = |change: &&Change| {
        change.verdict == Some(Verdict::Matters)
            && !change.contrast.metric.is_printed()
            && (!change.contrast.metric.is_detail || cast.leads_with(&change.contrast.metric))
    };
    let mut matter = headlines(cast, variant).into_iter().filter(matters).collect_vec();
    if matter.is_empty() {
        // What a player would notice is told, even if it is no headline.
        matter.extend(variant.changes.iter().filter(matters));
    }
    let matter = matter.into_iter();
    let ranked = matter.sorted_by(|a, b| rank(a).cmp(&rank(b)).then(b.weight().total_cmp(&a.weight())));
    ranked.unique_by(|change| &change.contrast.metric.id).collect()
}

/// `raises Blue's share of the wins from 41.0% to 50.2%`.
fn moves(cast: &SideLabels, metric: &Metric, from: f64, to: f64) -> String {
    let way = if to > from { "raises" } else { "lowers" };
    format!("{way} {} from {} to {}", cast.describe(metric), amount(metric, from), amount(metric, to))
}

/// What one variant changes, leading with what a player would notice most.
pub fn sentence(base: &Results, variant: &Compared) -> String {
    let (cast, name) = (SideLabels::of(&base.scenario), variant.results.scenario.variant());
    if variant.plays_identically() {
        return format!(
            "`{name}` plays exactly as `{}` does: no difference was seen in any measure.",
            base.scenario.variant()
        );
    }
    let told = leading(&cast, variant).into_iter().take(MOST_TOLD).filter_map(|Change { contrast, .. }| {
        let [before, after] = [contrast.before?.value, contrast.after?.value];
        let aside = match cast.aim(&contrast.metric) {
            Some(aim) if aim.is_served_by(after - before) => " (for the better)",
            Some(_) => " (for the worse)",
            None => "",
        };
        Some(moves(&cast, &contrast.metric, before, after) + aside)
    });
    let (told, shown) = (listed(told), headlines(&cast, variant));
    let is_undecided = |change: &&Change| matches!(change.verdict, Some(Verdict::Undecided { .. }));
    let wins = variant.changes.iter().filter(|change| change.contrast.metric.id == MeasureId::WinShare);
    let shared = wins.clone().filter(|change| change.contrast.metric.pool.is_none()).count();
    let has_the_same_sides = [base, &variant.results].iter().all(|own| own.scenario.sides_and_teams().len() == shared);
    let wins = wins.filter(|change| !change.contrast.metric.is_detail);
    let moved = if told.is_empty() && !has_the_same_sides {
        format!("`{name}` has other sides, and shows no sure change in what the two have in common.")
    } else if told.is_empty() && shown.iter().any(is_undecided) {
        format!("`{name}` changes nothing that these runs can be sure a player would notice.")
    } else if told.is_empty() {
        format!("`{name}` changes the main measures too little for a player to notice.")
    } else if has_the_same_sides && { wins }.all(|change| change.verdict == Some(Verdict::TooSmall)) {
        format!("`{name}` {told}. It hardly changes who wins.")
    } else {
        format!("`{name}` {told}.")
    };
    // A verdict that fewer runs leave open has not been changed by the rules.
    let is_sure = |answer| matches!(answer, Answer::Yes | Answer::No);
    let verdicts = base.verdicts().into_iter().zip(variant.results.verdicts());
    let turned = verdicts.filter(|(before, after)| is_sure(after.answer) && after.answer != before.answer);
    let turned = turned.map(|(before, after)| {
        let [was, now] = [before.answer, after.answer].map(verdicts::answer);
        format!("The answer to “{}” goes from {was} to {now}.", verdicts::question(after.question))
    });
    [moved].into_iter().chain(turned).join(" ")
}

/// One variant's headline measures beside the base's, each with its verdict.
pub fn table(base: &Results, variant: &Compared) -> Table {
    let cast = SideLabels::of(&base.scenario);
    let mut table =
        Table::new(["", "Side", base.scenario.variant(), variant.results.scenario.variant(), "Change", "Verdict"]);
    let changes = headlines(&cast, variant);
    let first_of_its_name =
        |change: &&&Change| changes.iter().position(|other| other.contrast.metric.id == change.contrast.metric.id);
    for Change { contrast, verdict, .. } in changes.iter().sorted_by_key(first_of_its_name) {
        let metric = &contrast.metric;
        let is_fixed = contrast.before.is_some_and(|seen| seen.value == 0.0 || seen.half_width() == 0.0);
        if is_fixed && contrast.before == contrast.after {
            continue;
        }
        let [before, after] = [contrast.before, contrast.after].map(|seen| seen.map(|seen| amount(metric, seen.value)));
        let change = contrast.difference.map(|difference| changed(metric, difference));
        let names = [label(metric), cast.label(metric)].map(Some);
        table
            .push(names.into_iter().chain([before, after, change, verdict.map(wording::verdict)]).map(TableCell::from));
    }
    table
}

impl Comparison {
    fn all_results(&self) -> Vec<&Results> {
        [&self.base].into_iter().chain(self.variants.iter().map(|variant| &variant.results)).collect()
    }

    fn differences(&self) -> Table {
        let mut table = Table::new(["variant", "side", "metric", "difference", "low", "high", "margin", "verdict"]);
        for variant in &self.variants {
            for Change { contrast, margin, verdict } in
                variant.changes.iter().filter(|own| sheets::has_row(&own.contrast.metric))
            {
                let judged = [(*margin).into(), verdict.map(wording::verdict).into()];
                let name = [variant.results.scenario.variant().into()];
                table.push(
                    [&name[..], &sheets::names(&contrast.metric), &sheets::interval(contrast.difference), &judged]
                        .concat(),
                );
            }
        }
        table
    }
}

impl Presentation for Comparison {
    fn heading(&self) -> String {
        played(&self.base.scenario, self.base.runs, " of each set of rules, on the same dice", self.base.seed)
    }

    fn answer(&self) -> Vec<String> {
        let variants = self.variants.iter().map(|variant| sentence(&self.base, variant));
        aims::answers(self).into_iter().chain(variants).collect()
    }

    fn tables(&self) -> Vec<(String, Table)> {
        let abouts = self.base.scenario.variants();
        let captioned = |variant: &Compared| {
            let name = variant.results.scenario.variant();
            let about = abouts.iter().find(|(own, about)| own == name && !about.is_empty());
            (about.map_or(String::new(), |(_, about)| format!("{name}: {about}")), table(&self.base, variant))
        };
        self.variants.iter().map(captioned).collect()
    }

    fn notes(&self) -> Vec<String> {
        let mut shares = self
            .variants
            .iter()
            .flat_map(|variant| &variant.changes)
            .filter(|change| change.contrast.metric.is_share());
        let margin = shares.next().map(|change| {
            format!(
                "A change matters when it is surely over {}, or the like in other measures.",
                wording::gap(&change.contrast.metric, change.margin)
            )
        });
        let is_cut = SideLabels::of(&self.base.scenario).players().count() > MOST_ABREAST;
        let cut = is_cut.then(|| {
            format!("Each measure is shown for the {MOST_ABREAST} sides that it moves most; differences.csv has all.")
        });
        margin.into_iter().chain(cut).chain([LUCK_ONLY.to_owned()]).collect()
    }

    fn charts(&self) -> Vec<(String, Chart)> {
        let charts = [("attrition", charts::attrition(self)), ("differences", Some(charts::differences(self)))];
        charts.into_iter().filter_map(|(name, chart)| Some((name.to_owned(), chart?))).collect()
    }

    fn sheets(&self) -> Vec<(&'static str, String)> {
        let mut all = sheets::of_results(&self.all_results());
        all.push(("differences.csv", self.differences().to_csv()));
        all
    }
}
