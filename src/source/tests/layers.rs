use super::{assert_refused, document, shown};
use crate::source::{Diagnostic, Document};

fn base() -> Document {
    let text = r#"extends = "skirmish"
        sides.blue.units = [{ name = "Old Guard", count = 1 }, { name = "Line" }, { name = "Line" }]
        [variants.generous]
        about = "More comes back"
        recovery = { loser = "60%", draw = "65%" }
        merging = {}"#;
    document(text).unwrap()
}

#[test]
fn a_variant_merges_over_the_scenario_and_its_keys_are_noted() {
    let varied = base().with_variant("generous").unwrap().with_setting("recovery.loser", "55%").unwrap();
    assert_eq!(shown(&varied, "recovery"), r#"{ winner = "70%", loser = "55%", draw = "65%" }"#);
    assert!(varied.get("about").is_none());
    assert_eq!(varied.changed(), ["recovery.loser", "recovery.draw", "merging"]);
    assert_eq!(varied.added(), ["recovery.draw", "merging"]);
    assert_refused(base().with_variant("generus"), &["did you mean `generous`?"]);
}

#[test]
fn a_setting_is_toml_if_it_can_be_and_otherwise_text() {
    for (typed, expected) in [
        ("8", "8"),
        ("0.5", "0.5"),
        ("false", "false"),
        ("2d6", r#""2d6""#),
        ("3 + 4", r#""3 + 4""#),
        ("4,5", r#""4,5""#),
        ("", r#""""#),
        ("'a' == unit.name", r#""'a' == unit.name""#),
        ("\"55%\"", r#""55%""#),
        ("['2+', 4]", r#"["2+", 4]"#),
        ("{ per = 'hit' }", r#"{ per = "hit" }"#),
    ] {
        assert_eq!(shown(&base().with_setting("recovery.loser", typed).unwrap(), "recovery.loser"), expected);
    }
    assert_refused(base().with_setting("back_on", "[2+,4+]"), &["--set back_on=[2+,4+]", r#"write "2+""#]);
}

#[test]
fn a_setting_reaches_into_a_list_by_number_or_by_name() {
    for key in
        ["sides.blue.units.1.count", "sides.blue.units.Old Guard.count", "sides.'blue'.units.\"Old Guard\".count"]
    {
        assert_eq!(
            shown(&base().with_setting(key, "4").unwrap(), "sides.blue.units.1"),
            r#"{ name = "Old Guard", count = 4 }"#
        );
    }
    assert_refused(base().with_setting("sides.blue.units.0.count", "4"), &["from 1 to 3"]);
    assert_refused(base().with_setting("sides.blue.units.Line.count", "4"), &["such as 2 or 3"]);
    assert_refused(base().with_setting("sides.blue.units.Old Gaurd.count", "4"), &["did you mean `Old Guard`?"]);
    assert_refused(base().with_setting("sides..units", "4"), &["is not a key"]);
}

#[test]
fn every_leaf_can_be_found_again_by_its_key() {
    let document = document("a = [1, { 'b.c' = 2 }]\n'd e'.f = []").unwrap();
    let leaves = document.root.leaves();
    assert_eq!(leaves.iter().map(|(key, _)| key).collect::<Vec<_>>(), ["a.1", "a.2.\"b.c\"", "\"d e\".f"]);
    assert!(leaves.iter().all(|(key, node)| document.get(key) == Some(node)));
}

#[test]
fn each_value_keeps_the_place_of_the_layer_that_set_it() {
    let overlay = Document::from_text("fit.toml", "turns = 3\nrecovery.draw = 1", &[]).unwrap();
    let layered = base().with_file(&overlay).unwrap().with_setting("recovery.loser", "55%").unwrap();
    let place = |key| layered.sources.place(layered.get(key).unwrap().span).unwrap();
    assert_eq!(place("recovery.winner"), "skirmish (built in):3");
    assert_eq!(place("sides.blue.units.2"), "my.toml:2");
    assert_eq!(place("recovery.draw"), "fit.toml:2");
    assert_eq!(place("recovery.loser"), "--set recovery.loser=55%");
    assert_eq!(layered.changed(), ["recovery.draw", "recovery.loser"]);
    let error =
        layered.sources.locate(&Diagnostic::error("no").at(layered.get("recovery.loser").unwrap().span)).to_string();
    assert_eq!(error, "error: no\n |\n | --set recovery.loser=55%\n |                      ^^^");
}
