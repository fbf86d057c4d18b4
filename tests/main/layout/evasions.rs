//! The checks of the layout, on small crates that try to slip past them.

use super::modules::Modules;
use super::{circles, imports_between_rules, reaches_into_rules, shared_type_names, upward_imports};

const SOUND: [(&str, &str); 10] = [
    (
        "lib.rs",
        "mod report; mod campaign; mod rules; mod army; pub use report::Page; pub type Leaf = Page;
                pub mod parts { pub use crate::report::*; }",
    ),
    ("report.rs", "use crate::{army::Unit, campaign::Turn, rules::Rule}; pub struct Page; pub fn draw() {}"),
    ("campaign/mod.rs", "mod turn; mod battle; pub use turn::Turn; use crate::rules::supply::Supply;"),
    ("campaign/turn.rs", "use super::battle::round::Round; pub struct Turn;"),
    ("campaign/battle/mod.rs", "pub mod round;"),
    ("campaign/battle/round.rs", "pub struct Round; #[cfg(test)] mod tests { use crate::campaign::Turn; }"),
    ("rules/mod.rs", "rules! { rest::Rest, supply::Supply } pub use supply::*; pub trait Rule {}"),
    ("rules/rest.rs", "use super::Rule; mod camp { use super::*; }"),
    ("rules/supply.rs", "settings! { pub struct Supply { stores: Vec<String> } }"),
    ("army.rs", "pub struct Unit; fn report() { let report = \"crate::report\"; } // crate::report"),
];

fn with(file: &str, more: &str) -> Modules {
    Modules::parse(SOUND.map(|(name, text)| (name.into(), format!("{text}\n{}", if name == file { more } else { "" }))))
}

#[track_caller]
fn assert_caught(check: fn(&Modules) -> Vec<String>, file: &str, evasions: &[&str]) {
    assert_eq!(check(&with(file, "")), [""; 0]);
    for evasion in evasions {
        assert!(!check(&with(file, evasion)).is_empty(), "`{evasion}` got through");
    }
}

#[test]
fn no_spelling_hides_an_import_from_above() {
    let evasions = [
        "use crate::report::Page;",
        "use crate::{army::Unit, {report::{self}}};",
        "use crate :: r#report :: Page as _;",
        "use super::report;",
        "mod inner { use super::super::report::Page; }",
        "use crate as top; fn f() { top::report::draw() }",
        "use crate::{self as top}; use top::report as pages;",
        "use crate::*;",
        "use crate::parts::*;",
        "use crate::Page;",
        "use crate::Leaf;",
        "fn f(_: Vec<crate::parts::Page>) {}",
        "fn f() { use super::report::draw; }",
        "fn f() { <crate::Page>::new(); }",
        "impl Copy for self::super::Page {}",
        "fn f() { println!(\"{}\", [crate::report::draw()]); }",
        "macro_rules! m { () => { $crate::report::draw() } }",
        "macro_rules! m { () => { use $crate::{report::draw}; } }",
        "#[derive(crate::report::Page)] struct S;",
    ];
    assert_caught(upward_imports, "army.rs", &evasions);
}

#[test]
fn no_spelling_hides_one_rule_in_another() {
    let evasions = [
        "use super::supply::Supply;",
        "use super::Supply;",
        "use super::*;",
        "mod deep { fn f(_: super::super::Supply) {} }",
        "use crate::{rules as all}; settings! { struct Rest { needs: all::supply::Supply } }",
    ];
    assert_caught(imports_between_rules, "rules/rest.rs", &evasions);
}

#[test]
fn a_rule_is_seen_through_whatever_hands_it_on() {
    let evasions = ["use crate::rules::supply;", "use crate::rules::Supply;", "fn f(_: crate::campaign::Supply) {}"];
    assert_caught(reaches_into_rules, "report.rs", &evasions);
}

#[test]
fn a_circle_is_seen_through_folders_and_their_exports() {
    let evasions =
        ["use crate::campaign::Turn;", "use super::super::turn;", "fn f() { m!(super::super::Turn::new()) }"];
    assert_caught(circles, "campaign/battle/round.rs", &evasions);
}

#[test]
fn a_name_is_taken_by_any_kind_of_public_type() {
    let evasions = [
        "pub enum Page {}",
        "pub(crate) trait Turn {}",
        "pub type Rule = u8;",
        "pub struct Supply;",
        "mod inner { keywords! { pub(crate) enum Unit { A = \"a\" } } }",
    ];
    assert_caught(shared_type_names, "army.rs", &evasions);
    assert_eq!(shared_type_names(&with("army.rs", "struct Page; pub use crate::campaign::Turn;")), [""; 0]);
}

#[test]
fn what_would_hide_the_layout_is_refused() {
    for hiding in ["#[path = \"report.rs\"] mod pages {}", "include!(\"report.rs\");", "extern crate self as top;"] {
        assert!(std::panic::catch_unwind(|| drop(with("army.rs", hiding))).is_err(), "{hiding}");
    }
}
