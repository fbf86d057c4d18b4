//! The rule that the manual adds, played through every layer.

use crate::parts::{Concern, Finding, Remedy};
use crate::{Options, Presentation, Scenario};

/// One battle with no losses, which each side loses half the time. A beaten unit then loses 4 of its 20 hits.
const ONE_BATTLE: &str = r#"
    turns = 1
    troops.line = { arm = "infantry", stands = 20 }
    sides.blue.units = [{ troops = "line", count = 3 }]
    sides.red.units = [{ troops = "line", count = 3 }]
    battle = { roll = "d1000000", losses = { winner = 0, draw = 0, loser = 0 } }
    desertion.hits = 4
"#;

fn one_battle() -> Scenario {
    Scenario::from_text("one-battle.toml", ONE_BATTLE).unwrap()
}

#[test]
fn the_manuals_rule_is_the_one_that_is_built_here() {
    let manual = include_str!("../docs/adding-a-rule.md");
    assert!(manual.contains(include_str!("rules/desertion.rs")));
    for (file, line) in [
        (include_str!("rules/mod.rs"), "desertion::Desertion,"),
        (include_str!("campaign/play/turn.rs"), "campaign.step(desertion::DESERT);"),
    ] {
        assert!(manual.contains(line) && file.contains(line), "{line}");
    }
}

#[test]
fn nothing_else_names_it() {
    fn mentions(path: &std::path::Path) -> usize {
        match std::fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| mentions(&entry.unwrap().path())).sum(),
            Err(_) if path.ends_with("rules/desertion.rs") || path.ends_with("src/tests.rs") => 0,
            Err(_) => std::fs::read_to_string(path)
                .unwrap_or_default()
                .lines()
                .filter(|line| line.contains("desertion"))
                .count(),
        }
    }
    assert_eq!(mentions(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src")), 2);
}

#[test]
fn it_is_played_measured_and_told() {
    let results = crate::run(&one_battle(), &Options::with_runs(4_000)).unwrap();
    let [wins, lost] = ["blue.win_share", "blue.lost_to_desertion"].map(|name| results.get(name).unwrap().value);
    assert!((lost - 12.0 * (1.0 - wins)).abs() < 1e-9, "{lost} lost with {wins} won");
    assert_eq!(results.get("red.deserted").unwrap().value, 0.2);
    assert!(results.to_text(None).contains("melts away after a defeat: 20% of a beaten army deserts."));
    assert!(one_battle().turn_order().contains(&"desertion".into()));
}

#[test]
fn it_can_be_switched_off_or_overridden_for_one_side() {
    let changed = one_battle().with_settings(&[("sides.red.desertion.hits", "1")]).unwrap();
    assert_eq!(crate::run(&changed, &Options::with_runs(100)).unwrap().get("red.deserted").unwrap().value, 0.05);
    assert_eq!(one_battle().switches(), ["desertion"]);
    let off = one_battle().with_settings(&[("desertion.enabled", "false")]).unwrap();
    assert_eq!(crate::run(&off, &Options::with_runs(100)).unwrap().get("blue.final_hits").unwrap().value, 60.0);
}

#[test]
fn it_is_in_the_schema() {
    let schema = crate::campaign::schema();
    for rules in [&schema, &schema["properties"]["sides"]["additionalProperties"]] {
        assert_eq!(rules["properties"]["desertion"]["properties"]["hits"]["description"], "How many each unit loses.");
    }
}

#[test]
fn the_report_finds_its_fault_and_mends_it_by_its_lever() {
    let report = crate::report(&one_battle(), &Options::with_runs(2_000)).unwrap();
    let mend = report.findings.iter().find_map(|finding| match finding {
        Finding::Breach { reading, mend } if reading.standard.concern == Concern::Rule("desertion") => mend.as_ref(),
        _ => None,
    });
    // Two hits in twenty is the most that is within a tenth.
    assert_eq!(mend.unwrap().remedy, Remedy::Set { key: "desertion.hits".into(), value: "2".into() });
    let page = report.to_markdown();
    assert!(page.contains("melts away after a defeat"));
    assert!(page.contains("Change `desertion.hits` from 4 to 2 (the hits that desert)."), "{page}");
}
