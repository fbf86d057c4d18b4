//! Each kind of finding, on a campaign built to have that fault.

use musterroll::parts::{Concern, Finding, Mend, Reading, Remedy, Standing};
use musterroll::{Options, Presentation, Report, Scenario};

use crate::binary::{assert_near, assert_says};

/// Battles are coin flips, no unit can be lost, and half of every loss is a whole number.
pub const SOUND: &str = r#"
name = "Sound"
turns = 10
troops.line = { arm = "infantry", stands = 60 }
values = { light = 2, heavy = 4 }
decisions.bold = false
tracks.side.heart = 0
recovery = { winner = "50%", draw = "50%", loser = "50%" }
sides.blue = { policy = "steady", units = [{ troops = "line", count = 4 }] }
sides.red = { policy = "steady", units = [{ troops = "line", count = 4 }] }
policies = { steady.bold = false, staid.bold = false }
variants.bloody.values.heavy = 6
assumptions."values.heavy" = { why = "A guess.", range = "2..6:2" }
house_rules.camp_fever = { at = "turn_end", each = "unit", when = "turn == 3", do = ["lose(1)"] }

[battle]
roll = "d6 + side.units + side.heart + (if bold then 1 else 0)"
losses = { winner = "light", draw = "light", loser = "heavy" }
"#;

fn report_with(settings: &[(&str, &str)]) -> Report {
    let scenario = Scenario::from_text("sound.toml", SOUND).unwrap().with_settings(settings).unwrap();
    musterroll::report(&scenario, &Options::with_runs(6_000)).unwrap()
}

#[track_caller]
fn breach(report: &Report, concern: Concern) -> (&Reading, Option<&Mend>) {
    let found = report.findings.iter().find_map(|finding| match finding {
        Finding::Breach { reading, mend } if reading.standard.concern == concern => Some((reading, mend.as_ref())),
        _ => None,
    });
    found.unwrap_or_else(|| panic!("no {concern:?} in {:#?}", report.findings))
}

fn set(key: &str, value: &str) -> Remedy {
    Remedy::Set { key: key.into(), value: value.into() }
}

#[test]
fn a_sound_campaign_has_no_findings_and_a_clean_verdict() {
    let report = report_with(&[]);
    assert_eq!(report.findings, []);
    let text = report.to_text(None);
    for verdict in ["fair? Yes.", "snowball? No.", "too early? No.", "last? Yes.", "Nothing was found wrong"] {
        assert_says(&text, verdict);
    }
    assert!(report.conclusions().iter().all(|conclusion| conclusion.fails == 0 && conclusion.holds > 0));
}

#[test]
fn an_extra_unit_is_unfair_and_evening_the_armies_mends_it() {
    let report = report_with(&[("sides.blue.units.1.count", "5")]);
    let (reading, mend) = breach(&report, Concern::Fairness);
    assert_says(&report.to_text(None), "The campaign favours Blue");
    let mend = mend.unwrap();
    assert!(
        [set("sides.blue.units.1.count", "4"), set("sides.red.units.1.count", "5")].contains(&mend.remedy),
        "{mend:?}"
    );
    assert!(mend.cures);
    assert_near(mend.after.value, 1.0, 0.06);
    assert!(matches!(&report.findings[0], Finding::Breach { reading: first, .. } if first == reading));
    assert_says(&report.to_text(None), "Is it fair? No.");
}

#[test]
fn a_solo_campaign_against_a_larger_enemy_is_too_hard() {
    let report = report_with(&[("sides.red.afresh", "true"), ("sides.red.units.1.count", "6")]);
    let (reading, mend) = breach(&report, Concern::Difficulty);
    assert_eq!(reading.standing(), Some(Standing::Below));
    assert!(mend.unwrap().cures);
    assert_says(&report.to_text(None), "Is it fair? No, too hard.");
}

#[test]
fn the_rule_that_drives_a_snowball_is_found_by_switching_each_off() {
    let rule = r#"{ at = "after_battle", when = "side.result == winner", do = ["change(side.heart, 1)"] }"#;
    let report = report_with(&[("house_rules.high_spirits", rule)]);
    assert_eq!(
        breach(&report, Concern::Snowball).1.unwrap().remedy,
        Remedy::SwitchOff("house_rules.high_spirits".into())
    );
    // Without it battles are coin flips again, so nothing of the snowball is left.
    let (driver, left) = report.snowball_driver().unwrap();
    assert_eq!((driver, left.value), ("house_rules.high_spirits", 0.0));
    assert_says(&report.to_text(None), "The rule `house_rules.high_spirits` drives it:");
}

#[test]
fn a_first_win_that_settles_every_later_battle_decides_the_campaign_by_halfway() {
    let rule = r#"{ at = "after_battle", when = "side.result == winner", do = ["set(side.heart, 6)"] }"#;
    let report = report_with(&[("house_rules.rout", rule)]);
    assert_eq!(breach(&report, Concern::Suspense).0.estimate.value, 0.0);
    assert_says(&report.to_text(None), "Is it decided too early? Yes.");
}

#[test]
fn an_army_worn_down_by_every_battle_is_a_remnant() {
    let report = report_with(&[("values.light", "10"), ("values.heavy", "10")]);
    let (reading, mend) = breach(&report, Concern::Strength);
    // Ten battles cost 5 each and the fever 1, of 60. The last battle finds only 14 left, which is still over 10.
    assert_near(report.results.get("blue.final_strength").unwrap().value, 9.0 / 60.0, 1e-9);
    assert_eq!(reading.estimate.value, 1.0);
    assert!(mend.unwrap().after.value < 1.0 / 3.0);
}

#[test]
fn an_army_that_defeats_destroy_does_not_last() {
    let report = report_with(&[("values.heavy", "60"), ("recovery.loser", "0%")]);
    // The first battle that is not drawn destroys its loser.
    assert_near(breach(&report, Concern::Strength).0.estimate.value, 0.5, 0.03);
    assert_says(&report.to_text(None), "Do the armies last? No.");
}

#[test]
fn two_battles_are_often_drawn() {
    let report = report_with(&[("turns", "2"), ("house_rules.camp_fever.enabled", "false")]);
    // Two drawn battles, or one each: (6² + 2 × 15²) / 36².
    assert_near(breach(&report, Concern::Draws).0.estimate.value, 0.375, 0.02);
    assert_eq!(report.findings.len(), 1, "a rule that is switched off is not called unused");
}

#[test]
fn seventy_percent_of_two_hits_is_really_half_until_the_fraction_is_rolled_for() {
    let report = report_with(&[("recovery.winner", "70%")]);
    let mend = breach(&report, Concern::Recovery).1.unwrap();
    assert_eq!((&mend.remedy, mend.cures), (&set("recovery.rounding", "dice"), true));
    assert_near(mend.after.value, 0.7, 0.01);
    assert_says(&report.to_text(None), "A printed 70% recovery is really 50%");
}

#[test]
fn a_flat_share_rounded_down_pays_the_loser_more() {
    let report = report_with(&[("values.light", "3")]);
    let pays = report.findings.iter().find_map(|finding| match finding {
        Finding::DefeatPays { winner, loser, .. } => Some((winner.value, loser.value)),
        _ => None,
    });
    assert_eq!(pays, Some((1.0 / 3.0, 0.5)));
}

#[test]
fn a_store_that_runs_out_is_found_with_the_least_stock_tried_that_lasts() {
    let report = report_with(&[("supply.stores.bread", "{ start = 8, unit_uses = 1 }")]);
    let (reading, mend) = breach(&report, Concern::Supply);
    // Four units need 40 loaves in ten turns.
    assert_near(reading.estimate.value, 0.2, 1e-9);
    assert_eq!(mend.unwrap().remedy, set("supply.stores.bread.start", "40"));
    assert_says(&report.to_text(None), "Blue runs short of bread from turn 3");
}

#[test]
fn a_house_rule_a_row_and_an_ending_that_cannot_come_up_are_named() {
    let report = report_with(&[
        ("house_rules.thaw", r#"{ at = "turn_end", each = "unit", when = "turn > 10", do = ["lose(1)"] }"#),
        ("tables.fever", r#"{ roll = "d6 + side.heart", "1-6" = 1, "7+" = 9 }"#),
        ("house_rules.camp_fever.do", r#"["lose(fever)"]"#),
        ("endings.miracle", r#"{ when = "blue.hits > 240", winner = "blue" }"#),
    ]);
    let [Finding::NeverUsed(unused)] = &report.findings[..] else { panic!("{:#?}", report.findings) };
    let mut names: Vec<&str> = unused.iter().map(|metric| &*metric.name).collect();
    names.sort_unstable();
    assert_eq!(names, ["ending.miracle", "used.house_rules.thaw", "used.tables.fever.7+"]);
}

#[test]
fn merging_that_no_player_uses_has_no_effect() {
    assert_eq!(report_with(&[("merging", "{}")]).findings, [Finding::NoEffect(vec!["merging".into()])]);
}

#[test]
fn a_policy_with_a_free_bonus_is_always_best() {
    let report = report_with(&[("policies.staid.bold", "true")]);
    let [Finding::OneBestPolicy { policy, sides, lead }] = &report.findings[..] else {
        panic!("{:#?}", report.findings)
    };
    assert_eq!((&**policy, &sides[..]), ("staid", &["blue", "red"].map(String::from)[..]));
    assert!(*lead > 0.25, "a pip wins 21 battles to 10, and over 80% of campaigns, yet the lead is {lead}");
}

#[test]
fn a_unit_that_always_deserts_is_doomed() {
    let army = r#"[{ troops = "line", count = 4 }, { troops = "line", name = "Levy" }]"#;
    let rule = r#"{ at = "turn_start", each = "unit", when = "unit.name == 'Levy'", do = ["remove()"] }"#;
    let report = report_with(&[("sides.red.units", army), ("house_rules.desertion", rule)]);
    assert_says(&report.to_text(None), "Levy (Red) hardly ever survives");
}

#[test]
fn fairness_that_needs_one_size_of_army_in_three_rests_on_a_guess() {
    let guess = r#"{ why = "No list survives.", range = "3..5" }"#;
    let report = report_with(&[(r#"assumptions."sides.red.units.1.count""#, guess)]);
    let [Finding::RestsOnAGuess(shaky)] = &report.findings[..] else { panic!("{:#?}", report.findings) };
    assert_eq!(shaky.hinge.as_deref(), Some("sides.red.units.1.count"));
    assert_near(shaky.share(shaky.fails), 2.0 / 3.0, 0.15);
}

#[test]
fn a_rule_that_works_against_its_aim_is_found_and_one_that_serves_it_is_not() {
    let aiming_for =
        |want: &str| report_with(&[("aims.final_strength", &format!(r#"{{ want = "{want}", without = "bloody" }}"#))]);
    assert_eq!(aiming_for("more").findings, []);
    let report = aiming_for("less");
    assert!(matches!(&report.findings[..], [Finding::MissesItsAim { without, .. }] if without == "bloody"));
    assert_says(&report.to_text(None), "The rule works against that");
}
