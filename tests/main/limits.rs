//! Each limit works, and one more is refused by name.

use itertools::Itertools;
use musterroll::{Error, Options, Results, Scenario};

use crate::binary::{Desk, assert_says};

/// Blue always wins, and nobody loses anything.
const WALKOVER: &str = r#"
turns = 1
values.units = 1
troops.line = { arm = "infantry", stands = 1 }
sides.blue.units = [{ troops = "line", count = "units" }]
sides.red = { units = [{ troops = "line", count = "units" }], battle.roll = -1 }
battle = { roll = 0, losses = { winner = 0, draw = 0, loser = 0 } }
"#;

fn play(settings: &[(&str, &str)]) -> Result<Results, Error> {
    musterroll::run(&Scenario::from_text("my.toml", WALKOVER)?.with_settings(settings)?, &Options::with_runs(4))
}

#[test]
fn each_limit_plays_and_one_more_is_refused_by_name() {
    type Writing = fn(usize) -> String;
    let plain: Writing = |number| number.to_string();
    let limits: [(&str, Writing, usize, &str); 10] = [
        ("turns", plain, 2000, "from 1 to 2000"),
        ("values.units", plain, 500, "the limit is 500 units a side"),
        ("troops.line.stands", plain, 1_000_000, "from 1 to 1000000"),
        ("troops.line", |hits| format!("{{ stands = 1000, hits_per_stand = {hits} }}"), 1000, "1000000 hits a unit"),
        ("battle.roll", |dice| format!("{dice}d6"), 100_000, "the limit is 100000"),
        ("battle.roll", |kept| format!("best({kept}, 1000d6)"), 100, "the limit is 100"),
        ("battle.roll", |faces| format!("d{faces}"), u32::MAX as usize, "the limit is 4294967295"),
        ("battle.roll", |depth| "(".repeat(depth) + "1" + &")".repeat(depth), 40, "the limit is 40 levels"),
        ("battle.roll", |steps| vec!["1"; steps].join("+"), 200, "the limit is 200 steps"),
        ("battle.roll", |length| format!("1+{}1", " ".repeat(length - 3)), 10_000, "the limit is 10000 characters"),
    ];
    for (key, write, most, named) in limits {
        assert_eq!(play(&[(key, &write(most))]).unwrap().get("blue.win").unwrap().value, 1.0, "{named}");
        let refusal = play(&[(key, &write(most + 1))]).err().expect(named).to_string();
        assert_says(&refusal, named);
        assert_eq!(refusal.matches("error:").count(), refusal.matches(named).count(), "{refusal}");
    }
}

#[test]
fn a_long_campaign_of_large_armies_adds_up_exactly() {
    let results = play(&[
        ("turns", "1000"),
        ("values.units", "250"),
        ("troops.line.stands", "100000"),
        ("battle.roll", "1000d6"),
        ("battle.losses.loser", "100"),
        ("recovery", "{ winner = '0%', draw = '0%', loser = '25%' }"),
    ]);
    assert_eq!(results.unwrap().get("red.final_hits").unwrap().value, 250.0 * (100_000.0 - 1000.0 * 75.0));
}

#[test]
fn thirty_two_sides_play_and_thirty_three_do_not() {
    let sides =
        |all| format!("{{ {} }}", (3..=all).map(|side| format!("s{side}.units = [{{ troops = 'line' }}]")).join(","));
    assert_eq!(play(&[("turns", "7"), ("sides", &sides(32))]).unwrap().get("battles").unwrap().value, 7.0 * 16.0);
    assert_says(&play(&[("sides", &sides(33))]).err().unwrap().to_string(), "2 to 32 sides");
}

#[test]
fn a_battle_lasts_a_thousand_rounds_and_no_more() {
    let battle = |rounds| {
        let terms = format!("{{ model = 'rounds', rounds = {rounds}, attack = 1 }}");
        play(&[("troops.line.stands", "5000"), ("battle", &terms)])
    };
    assert_eq!(battle(1000).unwrap().get("red.final_hits").unwrap().value, 4000.0);
    assert_says(&battle(1001).err().unwrap().to_string(), "1000");
}

#[test]
fn terms_lie_25_deep_and_a_circle_is_refused() {
    let chain = |last: &str| {
        let terms = (1..25).map(|term| format!("t{term} = 't{} + 1'", term + 1)).join(", ");
        play(&[("terms", &format!("{{ {terms}, t25 = '{last}' }}")), ("battle.roll", "t1")])
    };
    assert_eq!(chain("d6").unwrap().get("blue.win").unwrap().value, 1.0);
    assert_says(&chain("t1").err().unwrap().to_string(), "refers to itself");
}

#[test]
fn rules_too_large_to_build_are_refused() {
    let refusal = play(&[("values.units", "500"), ("battle.losses.loser", "sum(sum(d6))")]).err().unwrap();
    for words in [
        "the limit of 10 million operations",
        "in the step `battle`",
        "sum(sum(d6))",
        "adds up every unit again",
        "`sides.blue.units`",
    ] {
        assert_says(&refusal.to_string(), words);
    }
}

#[test]
fn rules_made_too_large_by_room_or_by_terms_name_that_setting() {
    let raising = [
        ("house_rules.levy", "{ at = 'turn_end', do = ['raise(line)'] }"),
        ("sides.red.room.line", "500"),
        ("battle.losses.loser", "sum(sum(d6))"),
    ];
    assert_says(&play(&raising).err().unwrap().to_string(), "set `sides.red.room.line` below 500");

    let terms = (1..24).map(|term| format!("t{term} = 't{0} + t{0}'", term + 1)).join(", ");
    let refusal =
        play(&[("terms", &format!("{{ {terms}, t24 = 'd6' }}")), ("battle.roll", "t1")]).err().unwrap().to_string();
    assert_says(&refusal, "battle.roll=t1");
    assert_says(&refusal, "with all its dice, totals, terms and tables");
    assert!(!refusal.contains("units"), "{refusal}");
}

#[test]
fn rules_too_large_with_no_formula_to_blame_name_the_army() {
    let rule = |rule| format!("r{rule} = {{ at = 'turn_end', each = 'unit', do = ['lose(12d6)', 'restore(12d6)'] }}");
    let rules = format!("{{ {} }}", (0..150).map(rule).join(", "));
    let refusal = play(&[("values.units", "500"), ("house_rules", &rules)]).err().unwrap().to_string();
    assert_says(&refusal, "my.toml:5");
    assert_says(&refusal, "have fewer than 500 units in `sides.blue.units`");
}

#[test]
fn a_file_of_4_mb_at_the_end_of_16_extends_plays() {
    let padded = format!("{WALKOVER}#{}", "-".repeat((4 << 20) - WALKOVER.len() - 1));
    let desk = Desk::with(&[("0.toml", &padded), ("big.toml", &format!("{padded}-"))]);
    for file in 1..=17 {
        std::fs::write(desk.path(&format!("{file}.toml")), format!("extends = '{}.toml'", file - 1)).unwrap();
    }
    desk.run("run 16.toml --runs 1");
    assert_says(&desk.attempt("run 17.toml").err, "the limit is 16 files deep");
    assert_says(&desk.attempt("run big.toml").err, "the limit is 4 MB");
}

#[test]
fn the_last_of_a_billion_runs_can_be_traced() {
    assert_says(&Desk::with(&[("my.toml", WALKOVER)]).run("trace my.toml --run 1000000000"), "Blue wins the campaign");
}

#[test]
fn mistakes_in_different_sections_are_named_in_one_go() {
    let file = WALKOVER.replace("stands = 1", "stands = 1, moral = 2").replace("roll = 0", "roll = 'side.hitz'")
        + "recovery = { winner = 70, draw = '60%', looser = '50%' }\nvictory.points = 'side.winz'";
    let refusal = Scenario::from_text("my.toml", &file).unwrap_err().to_string();
    for mend in ["`morale`", "`side.hits`", "70%", "`loser`", "`side.wins`"] {
        assert_says(&refusal, mend);
    }
}

#[test]
fn rules_too_large_with_small_armies_and_no_formula_to_blame_say_so() {
    let terms = (1..16).map(|term| format!("t{term} = 't{0} + t{0}'", term + 1)).join(", ");
    let measures = (0..40).map(|measure| format!("m{measure} = 't1'")).join(", ");
    let settings = [("terms", &*format!("{{ {terms}, t16 = 'd6' }}")), ("measures", &*format!("{{ {measures} }}"))];
    let refusal = play(&settings).err().unwrap().to_string();
    assert_says(&refusal, "no one setting takes most of them");
    assert!(!refusal.contains("in the step"), "{refusal}");
}
