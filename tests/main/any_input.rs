//! Whatever a scenario says, it is refused with a message or it plays by the laws of the game.

use musterroll::{Error, Options, Scenario};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

const ATOMS: &str = "0 1 -1 2 1/3 70% 127 32768 1000000 2147483648 999999999999999999 true d6 0d6 d100 turn side.hits \
    enemy.units unit.hits unit.missing unit.arm";

const SHAPES: [&str; 12] = [
    "(A + B)",
    "(A - B)",
    "(A * B)",
    "(A / B)",
    "floor(A / B)",
    "mod(A, B)",
    "clamp(A, B, 9)",
    "(if A > B then A else d6)",
    "(sum(A) - highest(B))",
    "successes(min(A, 20), d6 > B)",
    "best(A, 4d6)",
    "(if chance(A) then 1 else B)",
];

fn formula() -> impl Strategy<Value = String> {
    select(ATOMS.split(' ').collect::<Vec<_>>()).prop_map(String::from).prop_recursive(3, 8, 2, |part| {
        (select(&SHAPES), part.clone(), part).prop_map(|(shape, a, b)| shape.replace('A', &a).replace('B', &b))
    })
}

fn assert_refused_or_lawful(scenario: Result<Scenario, Error>) {
    match scenario.and_then(|scenario| musterroll::run(&scenario, &Options::with_runs(8))) {
        Err(refusal) => assert!(refusal.to_string().contains("error: "), "{refusal}"),
        Ok(results) => {
            let all = |name| results.figures.iter().filter(move |figure| figure.metric.name == name);
            let all = |name| all(name).map(|figure| figure.estimate.unwrap().value);
            assert!((all("win_share").sum::<f64>() - 1.0).abs() < 1e-9);
            assert!(all("final_strength").all(|left| (0.0..=1.0).contains(&left)));
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_formula_is_refused_or_plays(
        key in select(&["battle.roll", "battle.losses.loser", "battle.fields", "recovery.loser", "victory.points"]),
        formula in formula(),
    ) {
        assert_refused_or_lawful(Scenario::open("starter").unwrap().with_settings(&[(key, formula)]));
    }

    #[test]
    fn a_file_with_a_word_struck_out_or_swapped_is_refused_or_plays(
        file in select(&[include_str!("../../scenarios/starter.toml"), include_str!("../../scenarios/rank-and-file.toml")]),
        (struck, other) in any::<(Index, Index)>(),
        word in prop::option::of(select(&["", "0", "-1", "2147483648", "0.5", "true", "[]", "{}"])),
    ) {
        let rules = file.split("[variants").next().unwrap().lines().filter(|line| !line.starts_with('#'));
        let rules = rules.collect::<Vec<_>>().join("\n");
        let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let words: Vec<&str> = rules.split(is_gap).filter(|word| !word.is_empty()).collect();
        let start = struck.get(&words).as_ptr().addr() - rules.as_ptr().addr();
        let mut changed = rules.clone();
        changed.replace_range(start..start + struck.get(&words).len(), word.unwrap_or(words[other.index(words.len())]));
        assert_refused_or_lawful(Scenario::from_text("my.toml", &changed));
    }
}
