//! `players = N`, and sweeping a league's keys.

use itertools::Itertools;
use musterroll::{Options, Presentation, Scenario};

use super::luck::Truth;
use super::model::{Formula, League, Roll, Schedule::Swiss};
use super::{BLOODLESS, WINS, figure, league, play};
use crate::binary::Desk;

fn club() -> String {
    let rules = "turns = 3\nschedule = 'swiss'\nplayoffs = 2\ntracks.side.skill = 0\nbattle.roll = 'd6 + side.skill'";
    let gang = "[sides.gang]\nplayers = 5\ntracks.side.skill = 1\nunits = [{ troops = 'line', count = 2 }]";
    format!("{rules}{BLOODLESS}measures.third = 'gang_3.wins'\n{gang}\n[sides.gang_3]\ntracks.side.skill = 3")
}

#[test]
fn one_player_can_differ_from_the_rest() {
    let roll: Roll = Formula("", |side, _| if side.id == 3 { 3 } else { 1 });
    let league = League { roll, faces: 6, points: WINS, playoffs: Some(2), ..league(5, 3, Swiss) };
    let (truth, results) = (Truth::of(|luck| league.play(luck)), play(&club(), 10_000));
    for side in 0..5 {
        let own = |measure: &str| figure(&results, &format!("gang_{}.{measure}", side + 1));
        assert_eq!([own("final_hits"), own("third")], [20.0, figure(&results, "gang_3.battles_won")]);
        assert_eq!(truth.objection(own("win"), results.runs, |it| (it.first == [side]).into()), None);
        assert_eq!(truth.objection(own("battles_won"), results.runs, |it| it.sides[side].wins as f64), None);
    }
}

#[test]
fn each_point_of_a_sweep_is_what_setting_it_gives() {
    let desk = Desk::with(&[("club.toml", &club())]);
    for (key, values) in [
        ("schedule", ["random", "challenge", "round_robin"].as_slice()),
        ("playoffs", &["2", "4"]),
        ("turns", &["0", "d3+1"]),
        ("sides.gang.players", &["3", "6"]),
        ("sides.gang_2.tracks.side.skill", &["0", "4"]),
    ] {
        desk.run(&format!("sweep club.toml {key}={} --runs 200 --out out", values.join(",")));
        let rows = desk.rows("out/sweep.csv");
        for value in values {
            let set = Scenario::from_text("club.toml", &club()).unwrap().with_settings(&[(key, value)]).unwrap();
            let results = musterroll::run(&set, &Options::with_runs(200)).unwrap();
            let point = rows.iter().filter(|row| row[key] == *value && !row["estimate"].is_empty()).collect_vec();
            assert!(point.len() > 30, "{key}={value}");
            for row in point {
                let name = format!("{}.{}", row["side"], row["metric"]);
                let (swept, set) =
                    (row["estimate"].parse::<f64>().unwrap(), figure(&results, name.trim_start_matches("all.")));
                assert!((swept - set).abs() < 1e-6, "with {key}={value}, {name} is {swept} swept and {set} set");
            }
        }
    }
}

#[test]
fn the_words_pool_players_that_are_alike() {
    let gang = "sides.gang = { players = 6, units = [{ troops = 'line' }] }";
    let results =
        play(&format!("turns = 5\nschedule = 'random'\nbattle.roll = 'd6 + side.wins'{BLOODLESS}{gang}"), 2_000);
    let words = results.answer().join("\n");
    assert!(words.contains("each of the 6 gangs") && !words.contains("Gang "), "{words}");
}
