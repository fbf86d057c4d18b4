//! Other sentences, each on the campaign that would make a careless one false.

use itertools::Itertools;
use musterroll::{Options, Pick, Presentation};

use super::{assert_never_says, coins, report, run, words};
use crate::binary::assert_says;

fn titles(result: &impl Presentation) -> String {
    result.charts().into_iter().map(|(_, chart)| chart.title).join("\n")
}

fn compared(game: &str, runs: u64) -> String {
    let base = coins(game);
    words(&musterroll::compare(&base, &[base.with_variant("other").unwrap()], &Options::with_runs(runs)).unwrap())
}

#[test]
fn the_wins_of_all_sides_add_up_to_100() {
    for sides in 1..=6 {
        let more = (0..sides).map(|side| {
            format!("sides.s{}.units = [{{ troops = 'line' }}]", ["a", "bb", "ccc", "dddd", "eeeee", "ffffff"][side])
        });
        let told = words(&run(&format!("turns = 7\nbattle.roll = 'd6'\n{}", { more }.join("\n"))));
        let shares = told.split_once(" wins ").unwrap().1.split_once(". ").unwrap().0.replace("campaigns in 100", "");
        let shares = shares.split([' ', ',']).filter_map(|word| word.parse::<u32>().ok()).collect_vec();
        assert_eq!((shares.len(), shares.iter().sum()), (sides + 2, 100), "{told}");
    }
}

#[test]
fn draws_are_those_of_the_campaign_and_not_of_the_first_player() {
    let told = words(&run("turns = 3
        sides.horde = { afresh = true, units = [{ troops = 'line' }] }
        victory.points = 'side.name != blue'"));
    assert_says(&told, "With draws (100% of campaigns) split, Red wins 50 campaigns in 100, Blue 0 and Horde 50.");
}

#[test]
fn no_favourite_is_named_among_equals() {
    let report = report(
        "turns = 6
        sides.green = { units = [{ troops = 'line' }], battle.roll = 'd1000000 - 200000' }",
    );
    assert_says(&words(&report), "over five wins for the best placed to every four for Green");
    assert_says(&titles(&report), "The campaign is hard on Green");
    for seed in 0..30 {
        let even =
            musterroll::run(&coins("battle.roll = 'd6'"), &Options { seed, ..Options::with_runs(20_000) }).unwrap();
        assert_never_says(&words(&even), "leans");
    }
    assert_says(&words(&run("battle.roll = 'd100'\nsides.red.battle.roll = 'd100 + 2'")), "That leans to Red");
}

#[test]
fn turns_that_are_never_reached_are_not_spoken_of() {
    let results = run("turns = 90
        endings.over.when = 'turn == 4'
        supply.stores.bread = { start = 2, side_uses = 1 }");
    assert_says(&words(&results), "from turn 3. On average it gets 50% of what it needs, and is out of it for 2 turns");
    assert_never_says(&(words(&results) + &titles(&results)), "90");
    let charts = results.charts();
    for name in ["to-play-for", "comebacks"] {
        assert_eq!(charts.iter().find(|(own, _)| own == name).unwrap().1.table().rows.len(), 4);
    }
}

#[test]
fn the_charts_of_twins_state_their_figures() {
    let told = titles(&run("battle.roll = 'd1000000 + 1000000 * side.wins'"));
    assert_says(&told, "Winning its first battle is worth 100 points to Blue in battle 2, and 100 points in battle 5");
    assert_says(&told, "At halfway, after turn 2, 0% of the result is still to play for");
    assert_says(&told, "When one side leads on points after turn 1, another wins 0% of the time");
}

#[test]
fn a_variant_that_changes_only_the_enemy_or_one_unit_is_not_said_to_change_too_little() {
    let enemy =
        "sides.red.afresh = true\nvariants.other.sides.red.battle.losses = { winner = 30, draw = 30, loser = 30 }";
    let told = compared(enemy, 1000);
    assert_says(&told, "Red's");
    assert_never_says(&told, "too little");
}

#[test]
fn a_variant_with_another_side_is_not_said_to_leave_the_wins_alone() {
    let told = compared(
        "variants.other = { sides.green.units = [{ troops = 'line' }], schedule = [['blue', 'red']] }",
        20_000,
    );
    ["hardly changes who wins", "plays exactly", "too little"]
        .into_iter()
        .for_each(|claim| assert_never_says(&told, claim));
}

#[test]
fn a_variant_with_a_measure_of_its_own_does_not_play_exactly_alike() {
    let told = compared("variants.other.supply.stores.bread = { start = 99, side_uses = 1 }", 1000);
    assert_never_says(&told, "plays exactly");
    assert_says(&compared("variants.other.battle.draw_within = 0", 1000), "plays exactly");
}

#[test]
fn a_sweep_of_too_few_runs_does_not_say_that_little_changes() {
    let swept = |runs| {
        let game = coins("values.edge = 0\nbattle.roll = 'd100'\nsides.blue.battle.roll = 'd100 + edge / 10'");
        let dials = [if runs < 100 { "values.edge=0,50" } else { "values.edge=1,2" }.parse().unwrap()];
        words(&musterroll::sweep(&game, &dials, &["blue.win_share".into()], &Options::with_runs(runs)).unwrap())
    };
    assert_says(&swept(30), "too few to rule one out");
    assert_says(&swept(20_000), "changes little");
}

#[test]
fn two_campaigns_with_the_same_battles_and_another_winner_do_part() {
    let base = coins("variants.other.victory.points = 'side.defeats'");
    let other = base.with_variant("other").unwrap();
    let told = musterroll::trace(&base, &Pick::Run(1), Some(&other), &Options::default()).unwrap().to_string();
    assert_says(&told, "first part at: The end");
}

#[test]
fn no_one_unit_or_arm_is_called_the_worst_among_equals() {
    let told = titles(&report(
        "troops.horse = { arm = 'cavalry', stands = 100 }
        sides.blue.units = [{ troops = 'line' }, { troops = 'horse' }]
        battle.losses = { winner = 25, draw = 25, loser = 25 }",
    ));
    assert_says(&told, "No unit is more at risk than");
    assert_says(&told, "No arm fares worse than");
    assert_says(&told, "On average an army loses 150 hits in battle that it does not regain");
}

#[test]
fn with_many_players_the_chart_of_recovery_shows_the_one_furthest_from_the_print() {
    let told = titles(&report(
        "turns = 3
        battle.losses = { winner = 10, draw = 10, loser = 10 }
        recovery = { winner = '50%', draw = '50%', loser = '50%' }
        sides.green.units = [{ troops = 'line' }]
        sides.white = { units = [{ troops = 'line' }], recovery.loser = '59%' }",
    ));
    assert_says(&told, "After a defeat White really regains 50% of its losses, where the rules print 59%");
}

#[test]
fn a_campaign_that_starts_part_way_says_which_battle_is_its_first() {
    assert_says(
        &words(&run("first_turn = 2\nsides = { blue.wins = 1, red.defeats = 1 }")),
        "Battles are counted from turn 2",
    );
    assert_never_says(&words(&run("")), "counted from");
}

#[test]
fn a_third_side_that_takes_its_wins_from_the_second_is_seen_to() {
    let game = "variants.other = { sides.green.units = [{ troops = 'line' }], schedule = [['blue', 'red']], \
        victory.points = 'if side.name == green then red.wins else side.wins' }";
    assert_says(&compared(game, 20_000), "lowers Red's share of the wins from");
}
