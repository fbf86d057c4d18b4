//! Files laid over each other.

use super::SKIRMISH;
use crate::binary::{Desk, assert_says};

const MINE: &str = r#"
extends = ["skirmish.toml", "parts/bloody.toml"]
battle.losses.winner = 3
variants.heavy.battle.losses.winner = 4
"#;

fn desk() -> Desk {
    let desk = Desk::with(&[("skirmish.toml", SKIRMISH), ("mine.toml", MINE)]);
    std::fs::create_dir(desk.path("parts")).unwrap();
    let bloody = "extends = '../skirmish.toml'\nbattle.losses = { winner = 9, loser = 10 }";
    std::fs::write(desk.path("parts/bloody.toml"), bloody).unwrap();
    desk
}

/// What blue and red are left with.
fn left(desk: &Desk, command: &str, sheet: &str) -> Vec<f64> {
    let out = command.split(' ').next().unwrap();
    desk.run(&format!("{command} --runs 10 --out {out}"));
    let rows = desk.rows(&format!("{out}/{sheet}.csv"));
    rows.iter().filter(|row| row["metric"] == "final_hits").map(|row| row["estimate"].parse().unwrap()).collect()
}

#[test]
fn each_layer_beats_those_before_it_and_tables_merge() {
    let (desk, all) = (desk(), "mine.toml --set battle.losses.winner=5 --variant heavy");
    assert_eq!(left(&desk, "run mine.toml", "summary"), [39.0, 80.0]);
    assert_eq!(left(&desk, "run mine.toml --variant heavy", "summary"), [36.0, 80.0]);
    assert_eq!(left(&desk, &format!("run {all}"), "summary"), [33.0, 80.0]);
    assert_eq!(left(&desk, &format!("sweep {all} battle.losses.winner=6,7"), "sweep"), [30.0, 80.0, 27.0, 80.0]);
}

#[test]
fn a_list_is_replaced_whole() {
    assert_eq!(left(&desk(), "run mine.toml --set sides.red.units=[{troops='horse'}]", "summary"), [39.0, 2.0]);
}

#[test]
fn a_change_that_misses_a_side_which_overrides_it_is_pointed_out() {
    let own = "extends = 'mine.toml'\nsides.blue.battle.losses.winner = 1";
    let desk = desk();
    std::fs::write(desk.path("own.toml"), own).unwrap();
    assert_eq!(left(&desk, "run own.toml --variant heavy", "summary"), [45.0, 80.0]);
    assert!(!desk.attempt("run own.toml --runs 10").err.contains("misses"));
    for command in [
        "run own.toml --variant heavy",
        "run own.toml --set battle.losses.winner=5",
        "compare own.toml",
        "sweep own.toml battle.losses.winner=6,7",
    ] {
        let finished = desk.attempt(&format!("{command} --runs 10"));
        assert_says(&(finished.out + &finished.err), "the change to `battle.losses.winner` misses blue");
    }
}
