//! `[supply]`, `[promotion]` and `[command]` in campaigns other than the one that they came from.

use itertools::Itertools;
use musterroll::{Options, Presentation, Results, Scenario, run};

use crate::binary::assert_says;
use crate::italy::{assert_examples_hold, assert_near};

/// Blue and red are even, and a battle is never drawn.
const COIN_TOSS: &str = r#"
turns = 5
troops.line = { arm = "infantry", stands = 3 }
sides.blue = { units = [{ troops = "line", count = 2 }], battle.roll = "2 * d2 - 3" }
sides.red.units = [{ troops = "line" }]
battle = { roll = 0, losses = { winner = 0, draw = 0, loser = 0 } }
"#;

fn played(text: &str) -> Results {
    let scenario = Scenario::from_text("mixed.toml", text).unwrap_or_else(|error| panic!("{error}"));
    run(&scenario, &Options::with_runs(10_000)).unwrap()
}

#[test]
fn every_worked_example_holds() {
    assert_examples_hold(&Scenario::from_text("sections.toml", include_str!("sections.toml")).unwrap());
}

#[test]
fn shortages_are_counted_at_their_exact_odds() {
    // Two units need 4 and nothing keeps, so a turn is short on a roll of 1 to 3.
    let store = r#"supply.stores.bread = { resupply = "d6", max = 4, unit_uses = 2 }"#;
    let results = played(&format!("{COIN_TOSS}{store}"));
    assert_near(&results, "blue.turns_short.bread", 2.5);
    assert_near(&results, "blue.goes_short.bread", 31.0 / 32.0);
    assert_near(&results, "blue.need_met.bread", 3.0 / 4.0);
    assert_near(&results, "blue.first_turn_short.bread", (16.0 + 2.0 * 8.0 + 3.0 * 4.0 + 4.0 * 2.0 + 5.0) / 31.0);
    assert_says(
        &results.to_text(None),
        "Blue goes short of bread in 97% of campaigns, from about turn 2. On average it gets 75%",
    );
}

#[test]
fn promotions_come_at_their_exact_odds() {
    // What the fifth battle earns is never spent.
    let results = played(&format!("{COIN_TOSS}promotion = {{ earns = \"d6 >= 5\", attributes = [\"morale\"] }}"));
    assert_near(&results, "blue.promotions", 2.0 * (1.0 - (2.0_f64 / 3.0).powi(4)));
}

/// The general's value after these battles: the first victory gains a point, which two defeats running cost him once.
fn command_after(victories: &[bool], restorable_until: usize) -> f64 {
    let Some(first) = victories.iter().position(|&won| won) else { return 4.0 };
    let Some(fall) = (first + 2..victories.len()).find(|&turn| !victories[turn - 1] && !victories[turn]) else {
        return 5.0;
    };
    if fall < restorable_until && victories[fall..].contains(&true) { 5.0 } else { 4.0 }
}

#[test]
fn a_general_rises_and_falls_as_every_run_of_results_says() {
    let rule = r#"command = { commanders.general.value = 4, most_gains = 1, most_losses = 1, restorable = "turn <= 3" }
    measures.rank = "side.general""#;
    let campaigns = (0..5).map(|_| [true, false]).multi_cartesian_product();
    let exact = campaigns.map(|victories| command_after(&victories, 3)).sum::<f64>() / 32.0;
    assert_near(&played(&format!("{COIN_TOSS}{rule}")), "blue.rank", exact);
}

#[test]
fn the_1809_supply_works_in_a_rank_and_file_campaign() {
    let alone = played("extends = \"rank-and-file\"\nmerging.enabled = false");
    let mixed = "extends = [\"rank-and-file\", \"italy-1809/supply\"]\nmerging.enabled = false";
    let fed = played(mixed);
    // Austria's three units eat its 6 food in two turns, and only a convoy of 3 feeds them all in the third.
    assert_near(&fed, "austria.first_turn_short.food", 3.0 + 1.0 / 3.0);
    assert_says(&fed.to_text(None), "Austria is starved of food in every campaign");
    assert_eq!(fed.get("austria.final_hits"), alone.get("austria.final_hits"), "idleness costs nothing yet");

    let hungry = played(&format!("{mixed}\nsides.austria.battle.roll = \"2d6 + 6 - 3 * count(unit.idle)\""));
    let won = |results: &Results| results.get("austria.battles_won").unwrap();
    let well_fed = played(&format!(
        "{mixed}\nsides.austria.battle.roll = \"2d6 + 6 - 3 * count(unit.idle)\"\nvalues.starting_food = 27"
    ));
    assert!(won(&hungry).high < won(&well_fed).low);
}

#[test]
fn promotion_and_command_work_beside_merging_and_replacements() {
    let results = played(
        r#"extends = "rank-and-file"
        promotion = { earns = "side.result == winner", attributes = ["morale"], highest = 4, loses_stand = "unit.hits == 0" }
        command = { commanders.general.value = 2, most_gains = 1 }
        measures.overfull = { at = "turn_end", value = "any(unit.hits > unit.full or unit.morale > 4)" }
        measures.unrewarded = "side.general != 2 + min(1, side.wins)""#,
    );
    for side in ["austria", "russia", "prussia"] {
        let value = |name| results.value(Some(side), name).unwrap();
        assert_eq!((value("overfull"), value("unrewarded")), (0.0, 0.0), "{side}");
        assert!(["promotions", "stands_lost_for_good", "units_disbanded"].iter().all(|name| value(name) > 0.0));
    }
}

#[test]
fn mistakes_are_refused_with_their_mend() {
    let mistakes = [
        ("supply.stores = {}", "[supply] has no stores"),
        ("supply = { stores.bread = {}, rations.feast.store = \"bred\" }", "did you mean `bread`?"),
        ("supply.stores.hits = {}", "`side.hits` is already a name"),
        ("supply.stores.bread = { start = 11, max = 10 }", "10"),
        ("promotion = { earns = true, attributes = [] }", "no attribute to add to"),
        ("promotion = { earns = true, attributes = [\"moral\"] }", "did you mean `morale`?"),
        ("promotion = { earns = true, attributes = [\"morale\"], recruits.troops.lin = [] }", "did you mean `line`?"),
        ("command.commanders = {}", "[command] has no commanders"),
    ];
    for (mistake, mend) in mistakes {
        let error = Scenario::from_text("slip.toml", &format!("{COIN_TOSS}{mistake}")).unwrap_err().to_string();
        assert_says(&error, "slip.toml:7:");
        assert_says(&error, mend);
    }
}
