//! Points that share a program give what compiling each would, and do share it.

use itertools::Itertools;
use musterroll::analysis::{Depth, run_to_depth};
use musterroll::campaign::whole_scenarios;
use musterroll::source::Steps;
use musterroll::{Dial, Error, Inquiry, Options, Results, Scenario};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const RUNS: u64 = 300;

const SKIRMISH: &str = r#"
    turns = 4
    values = { odds = "30%", toll = 1, late = 2, dice = 2 }
    troops.line = { arm = "infantry", stands = 4, hits_per_stand = 3 }
    sides.blue = { units = [{ troops = "line", count = 3 }], policy = "wary" }
    sides.red.units = [{ troops = "line", count = 3 }]
    recovery = { winner = "70%", draw = "60%", loser = "50%" }
    policies.wary.rests = "side.hits < 20"
    decisions.rests = "false"
    tracks.side.fever = { start = 0, max = 5 }
    measures.health = "side.hits * odds"

    [battle]
    model = "quick"
    roll = "1d6 + floor(side.hits / 12)"
    losses = { winner = "1d3 - 1", draw = "1d3", loser = "(dice)d3" }

    [house_rules]
    rest = { at = "turn_end", each = "unit", when = "rests", do = ["restore(1)"] }
    winter = { at = "turn_end", when = "turn > late", do = ["change(side.fever, 1)"] }
    sickness = { at = "turn_end", each = "unit", when = "side.fever > 0 and chance(odds)", do = ["lose(toll)"] }
"#;

fn skirmish(more: &[(&str, &str)]) -> Scenario {
    Scenario::from_text("skirmish.toml", SKIRMISH).unwrap().with_settings(more).unwrap()
}

fn dials(typed: &[&str]) -> Vec<Dial> {
    typed.iter().map(|dial| dial.parse().unwrap()).collect()
}

/// Holds a sweep to its points, each read, checked and compiled alone. Gives the programs that the sweep built, if it
/// could be played.
pub fn agrees(scenario: &Scenario, dials: &[Dial], seed: u64) -> Option<usize> {
    let (options, before) = (Options { seed, ..Options::with_runs(RUNS) }, scenario.compilations());
    let swept = musterroll::sweep(scenario, dials, &[], &options);
    let compilations = scenario.compilations() - before;
    let depth = if dials.len() == 1 { Depth::Balance } else { Depth::Comebacks };
    let settings = |dial: &'_ Dial| dial.steps.values().iter().map(|to| (dial.key.clone(), to.clone())).collect_vec();
    let points = dials.iter().map(settings).multi_cartesian_product().collect_vec();
    let alone = |point: &Vec<_>| run_to_depth(&scenario.for_sweeping().with_settings(point)?, depth, &options);
    let alone: Vec<Result<Results, Error>> = points.iter().map(alone).collect();
    let case = format!("{} {points:?}", scenario.name());
    let sweep = match swept {
        Ok(sweep) => sweep,
        Err(error) => {
            let mut errors = alone.iter().filter_map(|alone| alone.as_ref().err());
            assert!(errors.any(|own| error.to_string().starts_with(&own.to_string())), "{case}: {error}");
            return None;
        }
    };
    let alone = alone.into_iter().map(|alone| alone.expect(&case)).collect_vec();
    let names = alone.iter().flat_map(|results| &results.figures).map(|figure| figure.metric.clone());
    let measured = sweep.measures.iter().map(|swept| swept.metric.clone()).collect_vec();
    assert_eq!(measured, names.unique_by(|metric| metric.full_name()).collect_vec(), "{case}");
    for (swept, (point, results)) in sweep.measures.iter().cartesian_product(alone.iter().enumerate()) {
        let name = swept.metric.full_name();
        let [shared, alone] = [swept.estimates[point], results.get(&name)].map(|seen| format!("{seen:?}"));
        assert_eq!(shared, alone, "{name} at point {point} of {case}");
    }
    let warnings = alone.iter().flat_map(|results| results.scenario.diagnostics());
    assert_eq!(sweep.diagnostics, warnings.unique_by(|warning| &warning.message).cloned().collect_vec(), "{case}");
    Some(compilations)
}

/// Any setting with a number in it, with other numbers in the place of one.
fn any_dial(scenario: &Scenario, random: &mut Xoshiro256PlusPlus) -> Dial {
    let is_played = |key: &str| {
        let mut words = key.split('.');
        !words.any(|word| ["variants", "examples", "assumptions", "aims", "about", "name", "report"].contains(&word))
    };
    let texts = scenario.document().root.leaves().into_iter().filter(|(key, _)| is_played(key));
    let texts = texts.filter_map(|(key, node)| Some((key, node.as_text()?)));
    let texts = texts.filter(|(_, text)| text.contains(|letter: char| letter.is_ascii_digit())).collect_vec();
    // A section is drawn first, or nearly every key would be a unit's.
    let sections = texts.iter().map(|(key, _)| key.split('.').next()).unique().collect_vec();
    let section = *sections.choose(random).unwrap();
    let inside = texts.iter().filter(|(key, _)| key.split('.').next() == section).collect_vec();
    let (key, text) = inside.choose(random).unwrap();
    let pieces = text.chars().chunk_by(char::is_ascii_digit);
    let pieces = pieces.into_iter().map(|(_, piece)| piece.collect::<String>()).collect_vec();
    let numbers = pieces.iter().enumerate().filter_map(|(at, piece)| Some((at, piece.parse::<u64>().ok()?)));
    let (at, written) = *numbers.collect_vec().choose(random).unwrap();
    let is_share = pieces.get(at + 1).is_some_and(|next| next.starts_with('%'));
    let value = |_| {
        let number = match (is_share, random.random_range(0..8)) {
            (true, 0) => format!("{}.{}", random.random_range(0..100), random.random_range(1..10)),
            (true, 1) => (100 * random.random_range(0..2)).to_string(),
            (true, _) => random.random_range(0..=100).to_string(),
            (false, _) => random.random_range(written / 3..=2 * written + 2).to_string(),
        };
        [pieces[..at].concat(), number, pieces[at + 1..].concat()].concat()
    };
    Dial { key: key.clone(), steps: Steps::list((0..4).map(value).unique().collect()).unwrap() }
}

#[test]
fn any_sweep_of_any_built_in_gives_what_compiling_each_value_does() {
    let rounds = std::env::var("SWEEPS_A_SCENARIO").map_or(3, |rounds| rounds.parse().unwrap());
    let (mut random, mut shared, mut all) = (Xoshiro256PlusPlus::seed_from_u64(rounds), 0, 0);
    let built_in = whole_scenarios().map(|name| Scenario::open(name).unwrap());
    for scenario in built_in.chain([skirmish(&[]), skirmish(&[("recovery.rounding", "dice")])]) {
        for round in 0..rounds {
            let dials = (0..1 + round % 3 / 2).map(|_| any_dial(&scenario, &mut random));
            let dials = dials.unique_by(|dial| dial.key.clone()).collect_vec();
            let points: usize = dials.iter().map(|dial| dial.steps.values().len()).product();
            shared += usize::from(agrees(&scenario, &dials, round).is_some_and(|programs| programs < points));
            all += 1;
        }
    }
    assert!(4 * shared > all, "only {shared} of {all} sweeps shared a program");
}

#[test]
fn a_number_that_does_not_shape_the_program_is_compiled_once() {
    let cases = [
        ("italy-1809", &["recovery.loser=31%..70%:13%"][..]),
        ("italy-1809", &["values.share_to_keep=70%..90%:5%"]),
        ("rank-and-file", &["sides.austria.recovery.loser=30%..70%:10%"]),
        ("rank-and-file", &["recovery.loser=30%..60%:15%", "recovery.winner=65%..95%:15%"]),
        ("starter", &["recovery.loser=0%..100%:12.5%"]),
        ("sudan", &["sides.column.recovery.loser=35%..65%:10%"]),
        ("tricorne-wars", &["recovery.draw=41%..81%:10%"]),
    ];
    for (name, typed) in cases {
        assert_eq!(agrees(&Scenario::open(name).unwrap(), &dials(typed), 1), Some(1), "{name} {typed:?}");
    }
    for typed in [
        "values.odds=0.1%..90%:12.7%",
        "values.toll=1..4",
        "values.dice=1..5",
        "policies.wary.rests=side.hits < 9,side.hits < 18,side.hits < 27",
        "battle.roll=1d6 + floor(side.hits / 7),1d6 + floor(side.hits / 8),2d6 + floor(side.hits / 15)",
        "house_rules.rest.do.1=restore(1),restore(2),restore(3)",
    ] {
        assert_eq!(agrees(&skirmish(&[]), &dials(&[typed]), 1), Some(1), "{typed}");
    }
    // The die for a fraction of a hit has 10 sides at some of these points, and 200 at others.
    let diced = skirmish(&[("recovery.rounding", "dice")]);
    assert_eq!(agrees(&diced, &dials(&["recovery.loser=40%..50%:2.5%"]), 1), Some(1));
}

/// Each formula is played as a roll, as a chance and as a measure, with `p` running through where it might fold.
#[test]
fn any_use_of_a_value_gives_what_compiling_each_value_does() {
    let formulas = [
        "side.hits * p",
        "side.hits / (p + 7)",
        "(side.hits - 30) / (2 * p - 3) + 1 / 7",
        "mod(side.hits - 20, abs(p) + 1)",
        "min(side.hits, p * 9) / 150",
        "if turn > p then 1 / 7 else 3 / 20",
        "if p > 1 then side.hits / enemy.starting_hits else 1 / 130",
        "side.hits / max(1, side.wins * p)",
        "successes(side.units, d6 >= 2 * p)",
        "total(ceil(p), d6 * p / 3)",
        "best(ceil(p), 3d6) / 11",
        "reroll_until(d6 + p, it > 2)",
        "highest(unit.hits * p / 5)",
        "round(chance(clamp(p / 3, 0, 1)) * side.hits / 3)",
    ];
    let mut played = 0;
    for (formula, range) in formulas.into_iter().cartesian_product(["values.p=-2..5", "values.p=0..2:0.25"]) {
        let scenario = skirmish(&[
            ("values.p", "1"),
            ("terms.tried", formula),
            ("battle.roll", "1d6 + floor(tried)"),
            ("house_rules.sickness.when", "chance(clamp(tried, 0, 1))"),
            ("measures.health", "tried"),
        ]);
        played += usize::from(agrees(&scenario, &dials(&[range]), 1).is_some());
    }
    assert!(played > 24, "only {played} could be played");
}

#[test]
fn a_value_that_shapes_the_program_gets_its_own_and_the_other_key_still_shares() {
    assert_eq!(agrees(&skirmish(&[]), &dials(&["turns=2..4", "recovery.loser=30%..50%:5%"]), 1), Some(3));
    let words = dials(&["recovery.loser=30%..50%:5%", "recovery.rounding=up,down"]);
    assert_eq!(agrees(&skirmish(&[]), &words, 1), Some(2));
}

#[test]
fn a_rule_that_cannot_bite_at_some_points_has_no_measure_there() {
    for typed in ["values.toll=0..3", "values.odds=0%..30%:10%", "values.late=1..6"] {
        let (scenario, dials) = (skirmish(&[]), dials(&[typed]));
        assert!(agrees(&scenario, &dials, 1).is_some());
        let sweep = musterroll::sweep(&scenario, &dials, &[], &Options::with_runs(RUNS)).unwrap();
        let seen = &sweep.get("blue.lost_to_sickness").unwrap().estimates;
        assert!(seen.iter().any(Option::is_some) && seen.iter().any(Option::is_none), "{typed}");
    }
}

#[test]
fn a_die_for_the_ending_counts_only_where_it_is_rolled() {
    let ending = r#"{ at = "campaign_end", when = "chance(odds)", winner = "blue" }"#;
    assert!(agrees(&skirmish(&[("endings.luck", ending)]), &dials(&["values.odds=0%..100%:25%"]), 1).is_some());
}

#[test]
fn a_bad_value_among_good_ones_is_refused_in_its_own_words() {
    for typed in [
        "recovery.loser=40%,50%,140%,60%",
        "values.toll=1,1.5,2",
        "battle.roll=floor(12 / 2),floor(12 / 0),floor(12 / 3)",
        "battle.roll=floor(9 / (turn - 70)),floor(9 / (turn - 3)),floor(9 / (turn - 8))",
        "sides.blue.units.1.count=2,9999,3",
    ] {
        assert_eq!(agrees(&skirmish(&[]), &dials(&[typed]), 1), None, "{typed}");
    }
}

#[test]
fn tune_and_sensitivity_compile_once_for_a_setting() {
    let (scenario, options) = (skirmish(&[]), Options::with_runs(RUNS));
    let dial: Dial = "recovery.loser=30%..70%:5%".parse().unwrap();
    musterroll::tune(&scenario, &dial, &"blue.final_strength=60%".parse().unwrap(), &options).unwrap();
    assert_eq!(scenario.compilations(), 1);

    let programs = |inquiry: Inquiry| {
        let scenario = skirmish(&[]);
        (musterroll::sensitivity(&scenario, &inquiry, &options).unwrap(), scenario.compilations())
    };
    let (_, without) = programs(Inquiry::default());
    let (study, with) =
        programs(Inquiry { dials: dials(&["sides.red.recovery.draw=10%..50%:5%"]), ..Inquiry::default() });
    // One for its five values alone, one for its nine worlds, and one for the rules as written beside those.
    assert_eq!((study.worlds.len(), with - without), (9, 3));
    for world in study.swings.iter().flat_map(|swing| &swing.worlds) {
        let alone = scenario.for_sweeping().with_settings(&world.settings).unwrap();
        let alone = run_to_depth(&alone, Depth::Outcome, &options).unwrap();
        let figures = study.metrics.iter().map(|metric| alone.get(&metric.full_name())).collect_vec();
        assert_eq!(world.estimates, figures, "{:?}", world.settings);
    }
}
