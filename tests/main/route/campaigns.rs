//! Whole campaigns on a route: fairness, endings, measures and mistakes in the file.

use musterroll::simulate::play_examples;
use musterroll::{Options, Presentation, Results, Scenario};

const WEST: &str = r#"sides.west = { policy = "bold", route = { start = 4, objective = "Eastby" }, units = [{ troops = "line", count = 3 }] }"#;
const EAST: &str = r#"sides.east = { policy = "bold", route = { start = 8, objective = "Westby" }, units = [{ troops = "line", count = 3 }] }"#;

/// The same from either end, with an odd square between the corps.
const ROAD: &str = r#"
turns = 8
troops.line = { arm = "infantry", stands = 10, men_per_hit = 400 }
battle = { roll = "d6 + floor(side.hits / 5)", losses = { winner = "d2 - 1", draw = 1, loser = "d3" } }
policies.bold = { order = "advance", pursue = "chance(50%)" }
rest = {}
route = { squares = 11, march = 2, hold_for = 2, towns = { Westby.square = 2, Eastby.square = 10 } }
"#;

fn road(sides: [&str; 2], settings: &[(&str, &str)]) -> Result<Scenario, musterroll::Error> {
    Scenario::from_text("road.toml", &[ROAD, sides[0], sides[1]].join("\n"))?.with_settings(settings)
}

fn run(scenario: &Scenario, runs: u64) -> Results {
    musterroll::run(scenario, &Options::with_runs(runs)).unwrap()
}

fn germany(settings: &[(&str, &str)]) -> Scenario {
    Scenario::open("germany-1813").unwrap().with_settings(settings).unwrap()
}

#[track_caller]
fn assert_figures(results: &Results, expected: &[(&str, f64)]) {
    for &(name, figure) in expected {
        assert_eq!(results.get(name).map(|estimate| estimate.value), Some(figure), "{name}");
    }
}

#[test]
fn the_posts_days_replay_number_for_number() {
    let outcomes = play_examples(&germany(&[])).unwrap();
    assert_eq!(outcomes.len(), 2);
    outcomes.iter().for_each(|outcome| assert!(outcome.failures.is_empty(), "{}", outcome.failures.join("\n")));
}

#[test]
fn swapping_the_sides_in_the_file_changes_no_figure() {
    let [first, second] = [[WEST, EAST], [EAST, WEST]].map(|sides| run(&road(sides, &[]).unwrap(), 2000));
    assert!(first.get("battles").unwrap().value > 1.0);
    for figure in &first.figures {
        assert_eq!(figure.estimate, second.get(&figure.metric.full_name()), "{}", figure.metric.full_name());
    }
}

#[test]
fn neither_end_of_an_even_route_is_the_better() {
    let results = run(&road([WEST, EAST], &[]).unwrap(), 20_000);
    let value = |name| results.get(name).unwrap().value;
    assert!(value("west.win") > 0.3);
    // Four standard errors.
    assert!((value("west.win_share") - 0.5).abs() < 0.015);
    assert!((value("west.square") + value("east.square") - 12.0).abs() < 0.25);
}

#[test]
fn holding_the_objective_ends_the_campaign_and_beats_points() {
    // East falls back 8, 10, 11. West follows 6, 8, 10, with no battle, and has held Eastby twice by day 4.
    let settings = [
        ("policies.timid.order", "retreat"),
        ("sides.east.policy", "timid"),
        ("battle.when", "false"),
        ("victory.points", "-side.gained"),
    ];
    let results = run(&road([WEST, EAST], &settings).unwrap(), 10);
    assert_figures(&results, &[("west.win", 1.0), ("ending.objective_held", 1.0), ("turns_played", 4.0)]);
}

/// France wins every battle at no cost, and each Prussian brigade loses a hit.
fn walkover(policy: &str, more: &[(&str, &str)]) -> Results {
    let battle = [("sides.france.battle.roll", "100"), ("battle.losses.winner", "0"), ("battle.losses.loser", "1")];
    run(&germany(&[&battle, &[("sides.france.policy", policy)][..], more].concat()), 10)
}

#[test]
fn a_corps_driven_off_the_route_loses_and_its_losses_are_counted_in_men_by_cause() {
    // France reaches 10, 12, 14 and 16 on days 2 to 5, and has no supply on the last. Prussia must go to 18 of 17.
    let results =
        walkover("last_ration", &[("policies.last_ration.pursue", "true"), ("policies.last_ration.pace", "2")]);
    assert_figures(
        &results,
        &[
            ("france.win", 1.0),
            ("ending.driven_off", 1.0),
            ("turns_played", 5.0),
            ("battles", 1.0),
            ("france.days_pursuing", 4.0),
            ("france.turns_out.supply", 1.0),
            ("france.lost_to_hunger", 400.0),
            ("prussia.lost_to_battle", 4.0 * 400.0 + 2.0 * 100.0),
            ("prussia.final_hits", 22_000.0 - 1800.0),
            ("prussia.depots_lost", 2.0),
            ("prussia.rest_after_defeat", 0.0),
        ],
    );
    let squares = results.course(Some("france"), "square").unwrap().points.iter().map(|point| point.mean.value);
    assert_eq!(squares.take(7).collect::<Vec<_>>(), [8.0, 8.0, 10.0, 12.0, 14.0, 16.0, 16.0]);
}

#[test]
fn a_loser_who_is_let_go_rests_from_the_third_day() {
    let halts = [("turns", "6"), ("terms.standing_orders", "if turn == 1 then advance else halt")];
    assert_figures(&walkover("never_pursue", &halts), &[("prussia.rest_after_defeat", 4.0), ("ending.stalemate", 1.0)]);
}

#[test]
fn a_route_has_a_chart_of_the_front_and_twins() {
    let results = run(&germany(&[]), 500);
    assert!(results.get("france.first_battle_worth").unwrap().low > 0.0);
    assert!(
        results.get("france.win_after_first_win").unwrap().low
            > results.get("france.win_after_first_loss").unwrap().high
    );
    assert!(results.charts().iter().any(|(name, _)| name == "front"));
}

#[test]
fn battles_on_a_route_can_be_fought_by_rounds() {
    let results = run(&germany(&[]).with_variant("by_rounds").unwrap(), 200);
    assert!((2.0..=12.0).contains(&results.get("france.rounds_per_battle").unwrap().value));
}

#[test]
fn with_the_route_switched_off_there_is_a_battle_every_day() {
    let scenario = germany(&[("route.enabled", "false"), ("turns", "3")]);
    scenario.verify().unwrap();
    assert!(!scenario.turn_order().concat().contains("route"));
    assert_figures(&run(&scenario, 10), &[("battles", 3.0)]);
}

#[test]
fn with_no_route_a_side_rests_on_its_byes() {
    let text = "extends = 'rank-and-file'\nrest = {}\nbattle.losses = { winner = 0, draw = 0, loser = 0 }";
    assert_figures(&run(&Scenario::from_text("byes.toml", text).unwrap(), 10), &[("austria.days_of_rest", 3.0)]);
}

#[test]
fn a_route_that_cannot_be_played_is_refused_with_the_reason() {
    for (key, value, reason) in [
        ("sides.east.route.start", "4", "both sides start in square 4"),
        ("sides.east.route.start", "12", "`start` cannot be 12"),
        ("sides.east.route.squares", "12", "different routes"),
        ("sides.east.route.enabled", "false", "different routes"),
        ("sides.east.route.objective", "Eastby", "holds `Eastby` from the start"),
        ("sides.east.route.objective", "Westbey", "did you mean `Westby`"),
        ("route.towns.Eastby.square", "2", "same square"),
        ("route.towns.Midby", "{ square = 6, depot = 1 }", "neither holds it"),
        ("route.towns.Eastby.garrison", "Guard", "East holds this town, and has no unit `Guard`"),
        ("route.towns.Eastby.garrison", "line 1", "add `reserve = true`"),
        ("sides.north.units", "[{ troops = 'line' }]", "room for 2 sides"),
        ("endings.driven_off.when", "false", "already an ending"),
        ("supply", "{ stores.food = {}, depots = { store = 'oats', range = 1, carries = 1 } }", "store `oats`"),
    ] {
        let error = road([WEST, EAST], &[(key, value)]).unwrap_err().to_string();
        assert!(error.contains(reason), "{key} = {value}: {error}");
    }
    let unplaced = road([WEST, &EAST.replace("start = 8, ", "")], &[]).unwrap_err().to_string();
    assert!(unplaced.contains("`east` has no square to start in"), "{unplaced}");
    let text =
        "extends = 'starter'\nsupply = { stores.food = {}, depots = { store = 'food', range = 1, carries = 1 } }";
    assert!(Scenario::from_text("depots.toml", text).unwrap_err().to_string().contains("add a [route]"));
}
