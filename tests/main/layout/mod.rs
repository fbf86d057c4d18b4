//! The shape of the source tree. Each check gives its faults as sentences.

mod evasions;
mod modules;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use self::modules::{Destination, Modules, Segments};
use crate::tree::{root, texts_under};

const LAYERS: [&str; 13] = [
    "cli", "report", "analysis", "simulate", "campaign", "rules", "rulebook", "prose", "army", "formula", "program",
    "machine", "source",
];

/// The layers that must serve any rule alike.
const BLIND_TO_RULES: [&str; 4] = ["cli", "report", "analysis", "simulate"];

/// The folders within which no files or subfolders may import each other in a circle.
const FREE_OF_CIRCLES: [&str; 1] = ["campaign"];

fn ours() -> Modules {
    let src = root().join("src");
    let files = texts_under(src.clone(), "rs").into_iter().filter(|(file, _)| *file != src.join("main.rs"));
    Modules::parse(files.map(|(file, text)| (file.strip_prefix(&src).unwrap().into(), text)))
}

fn uses_where(all: &Modules, is_wrong: impl Fn(&Segments, &Destination) -> bool) -> Vec<String> {
    let uses = all.0.keys().flat_map(|from| all.dependencies(from).into_iter().map(move |to| (from, to)));
    let wrong = uses.filter(|(from, to)| is_wrong(from, to));
    wrong
        .map(|(from, to)| format!("{} uses {}", from.join("::"), to.module.iter().chain(&to.name).join("::")))
        .collect()
}

/// What the crate's root defines lies above every layer.
fn upward_imports(all: &Modules) -> Vec<String> {
    let depth = |module: &Segments| LAYERS.iter().position(|layer| module.first().is_some_and(|own| own == layer));
    uses_where(all, |from, to| (to.name.is_some() || !to.module.is_empty()) && depth(&to.module) < depth(from))
}

fn rule_of(module: &Segments) -> Option<&String> {
    module.get(1).filter(|_| module[0] == "rules")
}

fn imports_between_rules(all: &Modules) -> Vec<String> {
    uses_where(all, |from, to| rule_of(from).zip(rule_of(&to.module)).is_some_and(|(own, other)| own != other))
}

fn reaches_into_rules(all: &Modules) -> Vec<String> {
    let is_blind = |module: &Segments| module.first().is_some_and(|layer| BLIND_TO_RULES.contains(&layer.as_str()));
    uses_where(all, |from, to| is_blind(from) && rule_of(&to.module).is_some())
}

/// Each import from one file or folder to its sibling from which others lead back. Tests do not count.
fn circles(all: &Modules) -> Vec<String> {
    let mut links: BTreeMap<Segments, BTreeSet<Segments>> = BTreeMap::new();
    for (from, _) in all.0.iter().filter(|(_, module)| !module.is_test) {
        for Destination { module: to, .. } in all.dependencies(from) {
            let parting = from.iter().zip(&to).position(|(own, other)| own != other);
            if let Some(depth) = parting.filter(|&depth| depth > 0 && FREE_OF_CIRCLES.contains(&from[0].as_str())) {
                links.entry(from[..=depth].into()).or_default().insert(to[..=depth].into());
            }
        }
    }
    let leads = |start: &Segments, end: &Segments| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(at) = waiting.pop() {
            waiting.extend(links.get(at).into_iter().flatten().filter(|next| seen.insert(*next)));
        }
        seen.contains(end)
    };
    let pairs = links.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to)));
    let closed = pairs.filter(|(from, to)| leads(to, from));
    closed.map(|(from, to)| format!("{} uses {}, which leads back to it", from.join("::"), to.join("::"))).collect()
}

fn shared_type_names(all: &Modules) -> Vec<String> {
    let modules = all.0.iter().filter(|(_, module)| !module.is_test);
    let types = modules.flat_map(|(path, module)| module.public_types.iter().map(|name| (name, path.join("::"))));
    let shared = types.into_group_map().into_iter().filter(|(_, homes)| homes.len() > 1);
    shared.map(|(name, homes)| format!("{name} is in {}", homes.join(" and "))).sorted().collect()
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn every_module_at_the_top_is_a_layer() {
    let top = ours().0.into_keys().filter_map(|path| path.into_iter().exactly_one().ok());
    assert_eq!(
        top.filter(|name| name != "parts" && name != "tests").collect_vec(),
        LAYERS.into_iter().sorted().collect_vec()
    );
}

#[test]
fn imports_run_downward_only() {
    assert_none(&upward_imports(&ours()));
}

#[test]
fn rules_never_import_each_other() {
    assert_none(&imports_between_rules(&ours()));
}

#[test]
fn the_upper_layers_know_no_particular_rule() {
    assert_none(&reaches_into_rules(&ours()));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_none(&circles(&ours()));
}

#[test]
fn no_two_public_types_share_a_name() {
    assert_none(&shared_type_names(&ours()));
}
