//! Leagues that cannot be played.

use musterroll::{Options, Scenario, Severity};

use super::BLOODLESS;
use crate::binary::assert_says;

const CLUB: &str = "battle.roll = 'd6'
sides.a.units = [{ troops = 'line' }]
sides.b.units = [{ troops = 'line' }]
sides.gang.units = [{ troops = 'line' }]";

/// The slip is the last line. It must get one error, at that line, with these words in its message and its mend.
#[track_caller]
fn assert_refused(lines: &str, message: &str, mend: &str) {
    let unless_given =
        |key: &str, value| if lines.contains(key) { String::new() } else { format!("{key} = {value}\n") };
    let text = format!("{}{}{CLUB}{BLOODLESS}{lines}", unless_given("turns", 3), unless_given("sides.gang.players", 3));
    let error = Scenario::from_text("club.toml", &text).err().unwrap_or_else(|| panic!("this was accepted:\n{lines}"));
    let errors: Vec<_> = error.diagnostics().iter().filter(|found| found.severity == Severity::Error).collect();
    let [found] = errors[..] else { panic!("there should be one error in:\n{error}") };
    assert_says(&found.message, message);
    assert_says(found.mend.as_deref().unwrap_or_default(), mend);
    assert_eq!(found.location.as_ref().map(|place| place.line), Some(text.lines().count()), "{error}");
}

#[test]
fn impossible_play_offs_are_refused() {
    assert_refused("sides.a.team = 'north'\nsides.b.team = 'north'\nplayoffs = 2", "teams", "`playoffs`");
    assert_refused("playoffs = 8", "more seeds", "4");
    assert_refused("playoffs = 3", "3", "2, 4, 8, 16 or 32");
    assert_refused("playoffs = 64", "64", "2, 4, 8, 16 or 32");
    assert_refused("playoffs = '2 * d2'", "`playoffs`", "no dice");
}

#[test]
fn impossible_players_and_teams_are_refused() {
    assert_refused("sides.gang.players = 33", "`players`", "32");
    assert_refused("sides.gang.players = 31", "33", "`players`");
    assert_refused("sides.gang.players = 'd6'", "`players`", "no dice");
    assert_refused("sides.gang_4.title = 'Late'", "`gang_4`", "number");
    assert_refused("sides.gang_1.players = 2", "`gang_1`", "`sides.gang.players`");
    assert_refused("measures.lead = 'gang.wins'", "`gang.wins`", "`gang_1.wins`");
    assert_refused("sides.a.team = 'b'", "`b`", "another");
    assert_refused("sides.a.team = 'all'", "`all`", "another");
    assert_refused("sides.a.team = 'rebels'\nsides.b.team = 'Rebels'", "`Rebels`", "same way");
    assert_refused("sides.a.team = 'x'\nsides.b.team = 'x'\nsides.gang.team = 'x'", "nobody to fight", "another team");
}

#[test]
fn impossible_schedules_are_refused() {
    assert_refused("schedule = [['a', 'b', 'gang_1']]", "two sides", r#"["a", "b"]"#);
    assert_refused("schedule = [['a']]", "two sides", r#"["a", "b"]"#);
    assert_refused("schedule = [['a', 'a']]", "`a`", "once a turn");
    assert_refused("schedule = [[['a', 'b'], ['a', 'gang_1']]]", "`a`", "once a turn");
    assert_refused("schedule = [['a', 'gang']]", "`gang`", "`gang_1`");
    assert_refused("schedule = []", "`schedule`", "round_robin");
    assert_refused("schedule = 'Swiss'", "`Swiss`", r#""swiss""#);
    assert_refused("sides.a.schedule = 'swiss'", "`schedule`", "above the first heading");
}

#[test]
fn the_enemy_cannot_be_read_before_play_has_decided_it() {
    let rule =
        |when| format!("house_rules.raid = {{ at = 'turn_start', each = 'unit', when = '{when}', do = ['lose(1)'] }}");
    for league in ["schedule = 'random'", "schedule = 'swiss'", "schedule = 'challenge'", "playoffs = 2"] {
        for (when, named) in
            [("enemy.hits > 3", "enemy"), ("enemy.any(unit.hits > 3)", "enemy"), ("side.attacks", "attacks")]
        {
            assert_refused(&format!("{league}\n{}", rule(when)), named, "before_battle");
        }
    }
    assert_refused("schedule = 'challenge'\ninitiative = 'enemy.hits'", "`enemy.hits`", "not paired");
    assert_refused("schedule = 'swiss'\nvictory.points = 'side.wins - enemy.wins'", "`enemy.wins`", "not paired");
}

#[test]
fn points_cannot_read_a_rank() {
    assert_refused("victory.points = 'side.wins - side.rank'", "`side.rank`", "points");
    assert_refused("victory.points = ['side.wins', 'place']\nterms.place = 'a.rank'", "`a.rank`", "points");
    assert_refused("victory.points = []", "`points`", "side.wins");
}

#[test]
fn the_mend_for_no_players_gives_the_true_limit() {
    assert_refused("sides.gang.players = 0", "`players`", "32");
}

#[test]
fn a_bad_number_of_turns_gets_one_error() {
    assert_refused("turns = 0", "`turns`", "");
    assert_refused("turns = 'side.wins + 3'", "`side.wins`", "[values]");
}

#[test]
fn a_division_by_zero_in_the_points_stops_the_run_only_at_its_end() {
    let play = |length: &str| {
        let text = format!("{length}\nvictory.points = 'side.wins / side.battles'\n{CLUB}{BLOODLESS}");
        Scenario::from_text("cup.toml", &text).and_then(|cup| musterroll::run(&cup, &Options::with_runs(10)))
    };
    assert!(play("turns = 2\nschedule = 'swiss'").is_ok());
    assert_says(play("turns = 1\nschedule = 'swiss'").err().expect("it was played").message(), "division by zero");
}
