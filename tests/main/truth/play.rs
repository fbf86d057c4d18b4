//! Armies with no hits, hits sent ahead, campaigns that end on the last turn, and picks at random.

use musterroll::{Options, Pick};

use super::{coins, figure, run};
use crate::binary::{assert_near, assert_says};

const BY_ROUNDS: &str = "battle.model = 'rounds'\nbattle.rounds = 3\nbattle.attack = 5\nbattle.decider = 'd6'";

#[test]
fn an_army_with_no_hits_loses_without_a_fight() {
    for model in ["", BY_ROUNDS] {
        for (at, action) in [("turn_start", "lose(100)"), ("before_battle", "lose(100)"), ("turn_start", "remove()")] {
            let plague = format!("house_rules.plague = {{ at = '{at}', each = 'unit', do = ['{action}'] }}");
            let game = format!("turns = 1\nbattle.losses.loser = 100\n{model}");
            let results = run(&format!("{game}\nsides.blue.{plague}"));
            assert_eq!(
                ["red.battles_won", "red.win", "red.final_hits"].map(|name| figure(&results, name)),
                [1.0, 1.0, 100.0]
            );
            let both = run(&format!("{game}\n{plague}"));
            assert_eq!(["blue.battles_won", "red.battles_won"].map(|name| figure(&both, name)), [0.0; 2]);
        }
    }
}

#[test]
fn an_enemy_that_is_only_a_roll_of_the_dice_still_fights() {
    assert_near(figure(&run("sides.red = { afresh = true, units = [] }"), "red.battles_won"), 2.5, 0.03);
}

#[test]
fn hits_sent_ahead_are_capped_when_they_arrive() {
    let ends_on = |sent: u32| {
        let results = run(&format!(
            "turns = 2
            battle.losses = {{ winner = 3, draw = 3, loser = 3 }}
            house_rules.draft = {{ at = 'turn_start', each = 'unit', when = 'turn == 1', do = ['restore_after(1, {sent})'] }}"
        ));
        figure(&results, "blue.final_hits")
    };
    assert_eq!([4, 6, 500].map(ends_on), [98.0, 100.0, 100.0]);
}

#[test]
fn a_campaign_that_ends_on_its_last_turn_was_not_cut_short() {
    let still_fighting = |loss: u32| {
        let results = run(&format!("turns = 3\nbattle.losses = {{ winner = {loss}, draw = {loss}, loser = {loss} }}"));
        results.course(None, "still_fighting").unwrap().points.iter().map(|point| point.mean.value).collect::<Vec<_>>()
    };
    assert_eq!([40, 50].map(still_fighting), [[1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 0.0, 0.0]]);
}

fn picking(terms: &str) -> String {
    format!(
        "turns = 1
        sides.blue.units = [{{ troops = 'line', count = 4 }}, {{ troops = 'line', stands = 50, name = 'small' }}]
        sides.blue.house_rules.lot = {{ at = 'turn_end', each = 'unit', do = ['remove()'], {terms} }}"
    )
}

#[test]
fn a_pick_at_random_favours_no_unit() {
    for (terms, chances) in [
        ("pick = 1, prefer = 'random'", [0.2; 5]),
        ("pick = 3, ties = 'random'", [0.6; 5]),
        ("pick = 'd2', prefer = 'random', when = 'unit.hits > 50'", [0.375, 0.375, 0.375, 0.375, 0.0]),
        ("pick = 2, prefer = '-unit.hits', ties = 'random'", [0.25, 0.25, 0.25, 0.25, 1.0]),
        ("pick = 2, prefer = 'd2', ties = 'random'", [0.4; 5]),
        ("pick = 2, prefer = '-unit.hits'", [1.0, 0.0, 0.0, 0.0, 1.0]),
    ] {
        let results = run(&picking(terms));
        for (unit, chance) in ["line 1", "line 2", "line 3", "line 4", "small"].into_iter().zip(chances) {
            assert_near(1.0 - figure(&results, &format!("blue.survives.{unit}")), chance, 0.01);
        }
    }
    let two = run(&picking("pick = 2, prefer = 'random'")
        .replace("count = 4 }, { troops = 'line', stands = 50, name = 'small'", "count = 5"));
    assert_eq!(two.distribution(Some("blue"), "final_hits").unwrap().0, [(300, 40_000)]);
}

#[test]
fn a_term_called_random_keeps_its_meaning_and_a_pick_shows_its_dice() {
    let own = run(&format!("{}\nterms.random = '-unit.hits'", picking("pick = 1, prefer = 'random'")));
    assert_eq!(figure(&own, "blue.survives.small"), 0.0);
    let diary =
        musterroll::trace(&coins(&picking("pick = 1, prefer = 'random'")), &Pick::Run(1), None, &Options::default());
    assert_says(&diary.unwrap().to_string(), "[d5: ");
}
