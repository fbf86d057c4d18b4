//! The manual has every word that a scenario can use, and its examples load.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
use musterroll::army::{ACTIONS, SIDE_NAMES, UNIT_NAMES};
use musterroll::campaign::{BUILT_IN, decisions, schema};
use musterroll::formula::FUNCTIONS;
use musterroll::{Options, Scenario, check};
use serde_json::Value as Json;

use crate::tree::{root, texts_under};

/// The pages whose every TOML example can be laid over `starter`.
const OVER_STARTER: [&str; 5] = ["buying.md", "scenario.md", "formulas.md", "recovery.md", "house-rules.md"];

fn pages() -> Vec<(PathBuf, String)> {
    texts_under(root().join("docs"), "md")
}

/// What a page sets as code.
fn code_of(page: &str) -> String {
    page.replace("```", "`").split('`').skip(1).step_by(2).join(" ")
}

fn words(code: &str) -> BTreeSet<String> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from).collect()
}

/// Every key and keyword in a part of the schema, less the keys that `skip` has.
fn vocabulary(part: &Json, skip: &Json) -> Vec<String> {
    let inside = |(key, value): (&String, &Json)| match (key.as_str(), value) {
        ("const", Json::String(word)) => vec![word.clone()],
        ("properties", Json::Object(keys)) => {
            let keys = keys.iter().filter(|(key, _)| skip.get(key).is_none());
            keys.flat_map(|(key, value)| [vec![key.clone()], vocabulary(value, &Json::Null)].concat()).collect()
        }
        _ => vocabulary(value, skip),
    };
    match part {
        Json::Object(keys) => keys.iter().flat_map(inside).collect(),
        Json::Array(items) => items.iter().flat_map(|item| vocabulary(item, skip)).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_key_and_keyword_is_on_a_page_that_names_its_section() {
    let (schema, pages) = (schema(), pages().iter().map(|(_, page)| words(&code_of(page))).collect_vec());
    let (sections, mut missing) = (&schema["properties"], BTreeSet::new());
    for (section, part) in sections.as_object().unwrap() {
        // A side may override any rule.
        let keys = vocabulary(part, if section == "sides" { sections } else { &Json::Null });
        let is_told = |key: &String| pages.iter().any(|page| page.contains(section) && page.contains(key));
        missing.extend(keys.iter().chain([section]).filter(|key| !is_told(key)).map(|key| format!("{section}: {key}")));
    }
    assert!(vocabulary(&schema, &Json::Null).contains(&"back_on".into()), "the schema was not walked");
    assert!(missing.is_empty(), "missing from docs/: {missing:#?}");
}

/// The names that rules give to their state. One with a space in it is hidden from formulas.
fn names_of_state() -> Vec<String> {
    let sources = texts_under(root().join("src"), "rs").into_iter().map(|(_, code)| code).join("");
    let calls = ["state.name(", "battle.name("].into_iter().flat_map(|call| sources.split(call).skip(1));
    let names = calls.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next());
    names.filter(|name| !name.contains(' ')).map(String::from).collect()
}

#[test]
fn every_function_action_name_decision_and_recipe_is_in_the_manual() {
    let code = pages().iter().map(|(_, page)| code_of(page)).join(" ");
    let calls = FUNCTIONS.iter().chain(&ACTIONS).map(|(name, _)| format!("{name}("));
    let of_units = UNIT_NAMES.iter().map(|(name, _)| format!("unit.{name}"));
    let of_sides = SIDE_NAMES.iter().map(|(name, _)| format!("side.{name}"));
    let decisions = decisions().into_iter().map(|decision| format!(" {} ", decision.name));
    let recipes = BUILT_IN.iter().filter_map(|(name, _)| name.strip_prefix("cookbook/")).map(String::from);
    let phrases = calls.chain(of_units).chain(of_sides).chain(decisions).chain(recipes);
    assert_eq!(phrases.filter(|phrase| !code.contains(phrase)).collect_vec(), [""; 0]);

    let (names, told) = (names_of_state(), words(&code));
    assert!(names.contains(&"pool".into()), "the names of state were not found");
    assert_eq!(names.into_iter().filter(|name| !told.contains(name)).collect_vec(), [""; 0]);
}

#[test]
fn the_examples_load_without_warnings_and_play() {
    for name in OVER_STARTER {
        let page = fs::read_to_string(root().join("docs").join(name)).unwrap().replace('\r', "");
        let blocks = page.split("```").filter_map(|block| block.strip_prefix("toml\n")).collect_vec();
        assert!(!blocks.is_empty(), "{name}");
        for block in blocks {
            let scenario = Scenario::from_text(name, &format!("extends = \"starter\"\n{block}"));
            let checkup = scenario.and_then(|scenario| check(&scenario, &Options::with_runs(200)));
            let checkup = checkup.unwrap_or_else(|error| panic!("{error}"));
            assert!(checkup.passed(), "{:?}", checkup.examples);
            assert_eq!(checkup.scenario.warnings(), [""; 0], "{block}");
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches(['#', ' ']).chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            // The published crate leaves out the reports.
            let is_there = target.exists() || file.starts_with("../reports");
            if !is_there || !(heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading)) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
