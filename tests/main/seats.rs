//! Battles by rounds among more than two sides, in which each side must see its own enemy and no other.

use musterroll::{Options, Scenario, run};

/// Side `sN` has N + 1 units of 100 hits, each of which inflicts N + 1 hits on the weakest enemy in a battle's one round.
fn league(sides: usize, turns: usize, attack: &str) -> Scenario {
    let side = |n: usize| {
        let count = n + 1;
        format!(
            "sides.s{n} = {{ policy = 'aim', units = [{{ troops = 'line', count = {count} }}], tracks.side.power = {count} }}\n"
        )
    };
    let text = format!(
        "turns = {turns}\n troops.line = {{ arm = 'infantry', stands = 100 }}\n policies.aim.target = '-target.hits'\n\
         battle = {{ model = 'rounds', rounds = 1, attack = '{attack}' }}\n{}",
        (0..sides).map(side).collect::<String>()
    );
    Scenario::from_text("league.toml", &text).unwrap()
}

fn losses(scenario: &Scenario) -> Vec<f64> {
    let results = run(scenario, &Options::with_runs(200)).unwrap();
    scenario.sides().iter().map(|side| results.get(&format!("{}.lost_to_battle", side.name)).unwrap().value).collect()
}

#[test]
fn a_side_with_a_bye_loses_nothing() {
    assert_eq!(losses(&league(3, 1, "side.power")), [4.0, 1.0, 0.0]);
}

#[test]
fn in_a_round_robin_each_side_takes_the_blows_of_every_other_once() {
    for sides in [3, 4, 5, 6] {
        let dealt = |n: usize| ((n + 1) * (n + 1)) as f64;
        let expected: Vec<f64> = (0..sides).map(|own| (0..sides).filter(|&n| n != own).map(dealt).sum()).collect();
        assert_eq!(losses(&league(sides, sides.next_multiple_of(2) - 1, "side.power")), expected);
    }
}

#[test]
fn a_side_reads_the_side_that_it_meets() {
    // Each of an enemy's units strikes as hard as its victim has units, whichever way that is counted.
    for attack in
        ["enemy.power + 0 * side.power", "enemy.units + 0 * side.power", "enemy.count(unit.hits > 0) + 0 * side.power"]
    {
        let expected: Vec<f64> = (1..=5).map(|own| f64::from(own * (15 - own))).collect();
        assert_eq!(losses(&league(5, 5, attack)), expected, "{attack}");
    }
}
