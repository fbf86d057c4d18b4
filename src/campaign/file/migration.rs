//! Keeping the measures that a saved file names apart from musterroll's own, and dropping those that are no more.

use itertools::Itertools;

use super::setup::Setup;
use crate::army::MeasureId::{self, *};
use crate::source::{Diagnostic, Node, NodeValue, Spanned};

/// Whether a name is that of a measure in one list, or of one in a numbered series.
fn is_among(name: &str, plain: &[MeasureId], numbered: &[fn(u32) -> MeasureId]) -> bool {
    let number = name.rsplit_once('.').and_then(|(_, number)| number.parse().ok());
    let numbered = numbered.iter().filter_map(|measure| number.map(measure));
    plain.iter().cloned().chain(numbered).any(|measure| measure.to_string() == name)
}

/// Whether a name was free in 0.1.0 and has since been given to a measure.
pub fn is_newly_taken(name: &str) -> bool {
    let of_twins = [FirstBattleWorth, LaterBattlesAfterWin, LaterBattlesAfterLoss, ToPlayForAtHalfway];
    is_among(name, &of_twins, &[SnowballIn, ToPlayFor])
        || is_among(name, &[PlayersWinShare, Evenness, WornOut, RegainedByOtherRules], &[])
}

/// The designer's measures that have the name of another.
pub fn clashes(setup: &Setup) -> Vec<Spanned<String>> {
    let others = setup.survey.measures.iter().filter(|id| !matches!(id, Own(_))).map(MeasureId::to_string);
    let others = others.collect::<std::collections::HashSet<_>>();
    let is_taken = |name: &str| {
        others.contains(name)
            || is_newly_taken(name)
            || is_among(name, &[Snowball, FirstBattleEdge, ComebackFromHalfway, PointOfNoReturn], &[Comeback])
    };
    setup.outline.measures.iter().map(|(name, _)| name).filter(|name| is_taken(name)).cloned().collect()
}

/// Gives one of the designer's measures a name of its own, wherever the scenario names it. Gives the warning.
pub fn rename_measure(root: &mut Node, old: &Spanned<String>) -> Diagnostic {
    let is_free = |name: &String| root.get("measures").is_none_or(|measures| measures.get(name).is_none());
    let names = std::iter::successors(Some(format!("own_{old}")), |name| Some(format!("own_{name}")));
    let new = { names }.find(is_free).unwrap_or_default();
    let sides = side_names(root);
    each_layer(root, &mut |layer| {
        rewrite_keys(layer, "measures", &mut |name| Some(if name.value == old.value { &new } else { *name }.into()));
        rewrite_mentions(layer, &mut |mention| {
            let (side, name) = without_side(&mention, &sides);
            Some(if name == old.value { format!("{side}{new}") } else { mention.value.into() })
        });
    });
    let warning = Diagnostic::warning(format!("`{old}` is one of musterroll's measures, so yours is called `{new}`"));
    warning.at(old.span).mend("give it another name here")
}

/// Drops each aim and each entry of `report.measures` that names a `baseline_` measure of 0.1.0. Gives the warnings.
pub fn drop_baseline_measures(root: &mut Node) -> Vec<Diagnostic> {
    let (sides, mut dropped) = (side_names(root), Vec::new());
    let own = root.get("measures").and_then(Node::as_table).into_iter().flat_map(|own| own.keys().map(String::from));
    let own = own.collect_vec();
    let had_baseline = [WinAfterFirstWin, WinAfterFirstLoss, FirstBattleEdge, ComebackFromHalfway, PointOfNoReturn];
    each_layer(root, &mut |layer| {
        rewrite_mentions(layer, &mut |mention| {
            let (_, name) = without_side(&mention, &sides);
            let is_gone = name.strip_prefix("baseline_").is_some_and(|rest| is_among(rest, &had_baseline, &[Comeback]));
            if !is_gone || own.iter().any(|own| own == name) {
                return Some(mention.value.into());
            }
            let warning = Diagnostic::warning(format!("`{name}` is no longer measured, so this is left out"));
            let mend = "delete it, or name `snowball`, `first_battle_worth` or `to_play_for_at_halfway`";
            dropped.push(warning.at(mention.span).mend(mend));
            None
        });
    });
    dropped
}

fn side_names(root: &Node) -> Vec<String> {
    root.get("sides").and_then(Node::as_table).into_iter().flat_map(|sides| sides.keys().map(String::from)).collect()
}

/// Splits `blue.win_share` into `blue.` and the rest.
fn without_side<'a>(mention: &'a str, sides: &[String]) -> (&'a str, &'a str) {
    let mut sides = sides.iter().map(String::as_str).chain(["all"]);
    let name = sides.find_map(|side| mention.strip_prefix(side)?.strip_prefix('.')).unwrap_or(mention);
    mention.split_at(mention.len() - name.len())
}

fn section<'a>(layer: &'a mut Node, key: &str) -> Option<&'a mut Node> {
    layer.as_table_mut()?.get_mut(key)
}

/// Visits the scenario and each of its variants.
fn each_layer(root: &mut Node, visit: &mut dyn FnMut(&mut Node)) {
    visit(root);
    let variants = section(root, "variants").and_then(Node::as_table_mut);
    variants.into_iter().flat_map(|variants| variants.iter_mut()).for_each(|(_, variant)| visit(variant));
}

/// What a name becomes, or `None` to drop it.
type Rewrite<'a> = &'a mut dyn FnMut(Spanned<&str>) -> Option<String>;

fn rewrite_keys(layer: &mut Node, key: &str, rewrite: Rewrite) {
    let Some(table) = section(layer, key).and_then(Node::as_table_mut) else { return };
    for (name, node) in std::mem::take(table).iter() {
        rewrite(name).into_iter().for_each(|new| table.insert(new, name.span, node.clone()));
    }
}

/// Rewrites the measures that `[aims]` and `[report]` name.
fn rewrite_mentions(layer: &mut Node, rewrite: Rewrite) {
    rewrite_keys(layer, "aims", rewrite);
    let Some(report) = section(layer, "report").and_then(Node::as_table_mut) else { return };
    let Some(Node { value: NodeValue::Array(names), .. }) = report.get_mut("measures") else { return };
    let had_any = !names.is_empty();
    names.retain_mut(|Node { value, span }| match value {
        NodeValue::Text(name) => rewrite(Spanned { value: name, span: *span }).map(|new| *name = new).is_some(),
        _ => true,
    });
    if had_any && names.is_empty() {
        report.remove("measures");
    }
}
