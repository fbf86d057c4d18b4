//! The formula language: exact arithmetic, the odds of its dice, and what it refuses.

use itertools::Itertools;
use musterroll::{Options, run};
use num_rational::Ratio;
use num_traits::{Signed, Zero};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Luck;

use super::{assert_about, hits, mean, play, played, refusal, skirmish};
use crate::binary::assert_says;

type Exact = Ratio<i128>;
type Comparison = fn(&Exact, &Exact) -> bool;

/// Values of `side.p` and `side.q`, on both sides of the limits of each size of whole number.
const PAIRS: [(i128, i128); 8] =
    [(0, 0), (1, -1), (-7, 128), (127, 3), (-128, -32768), (90, 32767), (33, 40000), (-2, 255)];

/// The pair, and the face of a d3, in each case.
fn cases() -> impl Iterator<Item = ((i128, i128), i128)> {
    PAIRS.into_iter().cartesian_product(1..=3)
}

/// A formula, and what it comes to in each case. `None` is a division by zero.
#[derive(Clone)]
struct Worked(String, Vec<Option<Exact>>);

fn joined(text: String, a: &Worked, b: &Worked, join: impl Fn(Exact, Exact) -> Option<Exact>) -> Worked {
    Worked(text, a.1.iter().zip(&b.1).map(|(&a, &b)| join(a?, b?)).collect())
}

fn either(text: String, test: &Worked, yes: &[Option<Exact>], no: &[Option<Exact>]) -> Worked {
    let pick = |(case, test): (usize, &Option<Exact>)| if (*test)?.is_zero() { no[case] } else { yes[case] };
    Worked(text, test.1.iter().enumerate().map(pick).collect())
}

fn random_test(luck: &mut Luck, depth: u32) -> Worked {
    let signs: [(&str, Comparison); 6] = [
        ("<", Exact::lt),
        ("<=", Exact::le),
        (">", Exact::gt),
        (">=", Exact::ge),
        ("==", Exact::eq),
        ("!=", Exact::ne),
    ];
    let (a, b, (sign, holds)) = (random(luck, depth), random(luck, depth), signs[luck.random_range(0..6)]);
    // Dividing by 1 keeps a count that happens to meet a percentage from being refused as a slip.
    let test = joined(format!("({}) / 1 {sign} {}", a.0, b.0), &a, &b, |a, b| Some(i128::from(holds(&a, &b)).into()));
    let form = luck.random_range(0..6);
    if form > 2 {
        return test;
    }
    let other = random_test(luck, 0);
    match form {
        0 => either(format!("({} and {})", test.0, other.0), &test, &other.1, &test.1),
        1 => either(format!("({} or {})", test.0, other.0), &test, &test.1, &other.1),
        _ => joined(format!("not {}", test.0), &test, &test, |a, _| Some(Exact::from(1) - a)),
    }
}

fn random(luck: &mut Luck, depth: u32) -> Worked {
    if depth == 0 {
        let (n, form) = (luck.random_range(0..=130), luck.random_range(0..8));
        let leaf = |((p, q), face)| match form {
            0 | 1 => ("side.p".into(), Exact::from(p)),
            2 => ("side.q".into(), Exact::from(q)),
            3 | 4 => ("face".into(), Exact::from(face)),
            5 => (format!("{n}%"), Exact::new(n, 100)),
            6 => (format!("{}.{}", n / 10, n % 10), Exact::new(n, 10)),
            _ => (n.to_string(), Exact::from(n)),
        };
        return Worked(leaf(((0, 0), 0)).0, cases().map(|case| Some(leaf(case).1)).collect());
    }
    let (a, shallower) = (random(luck, depth - 1), luck.random_range(0..depth));
    let (b, x) = (random(luck, shallower), &a.0);
    let y = &b.0;
    let quotient = |a: Exact, b: Exact| (!b.is_zero()).then(|| a / b);
    match luck.random_range(0..15) {
        0 => joined(format!("({x} + {y})"), &a, &b, |a, b| Some(a + b)),
        1 => joined(format!("({y} - {x})"), &a, &b, |a, b| Some(b - a)),
        2 | 3 => joined(format!("({x} * {y})"), &a, &b, |a, b| Some(a * b)),
        4 => joined(format!("({x} / {y})"), &a, &b, quotient),
        5 => joined(format!("({y} / {x})"), &b, &a, quotient),
        6 => joined(format!("min({x}, {y})"), &a, &b, |a, b| Some(a.min(b))),
        7 => joined(format!("max({x}, {y})"), &a, &b, |a, b| Some(a.max(b))),
        8 => joined(format!("mod({x}, {y})"), &a, &b, |a, b| Some(a - b * quotient(a, b)?.floor())),
        9 => joined(format!("floor({x} / {y})"), &a, &b, |a, b| Some(quotient(a, b)?.floor())),
        10 => joined(format!("ceil({x})"), &a, &a, |a, _| Some(a.ceil())),
        11 => joined(format!("round({x})"), &a, &a, |a, _| Some((a + Exact::new(1, 2)).floor())),
        12 => joined(format!("-abs({x})"), &a, &a, |a, _| Some(-a.abs())),
        13 => joined(format!("clamp({x}, -5, 60)"), &a, &a, |a, _| Some(a.clamp((-5).into(), 60.into()))),
        _ => {
            let test = random_test(luck, shallower);
            either(format!("(if {} then {x} else {y})", test.0), &test, &a.1, &b.1)
        }
    }
}

fn table(name: &str, roll: &str, rows: impl Iterator<Item = i128>) -> String {
    let rows = rows.zip(1..).map(|(value, face)| format!("{face} = {value}")).join(", ");
    format!("tables.{name} = {{ roll = '{roll}', {rows} }}\n")
}

#[test]
fn the_machine_agrees_with_exact_arithmetic_on_random_formulas() {
    let inputs = r#"
        turns = 2
        values = { pair = "d8", face = "d3" }
        tracks.side = { p = { min = -128, max = 127 }, q = 0 }
        house_rules.deal = { at = "turn_start", when = "turn == 1", do = ["set(side.p, p)", "set(side.q, q)"] }
    "#;
    let dealt = table("p", "pair", PAIRS.iter().map(|pair| pair.0));
    let dealt = dealt + &table("q", "pair", PAIRS.iter().map(|pair| pair.1));
    let is_modest = |value: &Option<Exact>| value.is_some_and(|value| value.numer().abs() * value.denom() < 1 << 40);
    let mut luck = Luck::seed_from_u64(1);
    for _ in 0..30 {
        let formulas = std::iter::repeat_with(|| random(&mut luck, 3));
        let formulas = formulas.filter(|formula| formula.1.iter().all(is_modest)).take(20).collect_vec();
        let mut layer = format!("{inputs}\n{dealt}");
        for (n, Worked(text, values)) in formulas.iter().enumerate() {
            let (values, case) = (values.iter().flatten(), "3 * pair + face - 3");
            layer += &table(&format!("top{n}"), case, values.clone().map(|value| *value.numer()));
            layer += &table(&format!("bottom{n}"), case, values.map(|value| *value.denom()));
            layer += &format!("measures.f{n} = '{text} == top{n} / bottom{n}'\n");
        }
        let results = played(skirmish(&layer), 400);
        for (n, formula) in formulas.iter().enumerate() {
            assert_eq!(mean(&results, &format!("blue.f{n}")), 1.0, "{}", formula.0);
        }
    }
}

/// Each formula's mean for blue, after one battle that leaves it 16, 16 and 10 hits against 86.
#[track_caller]
fn assert_means(formulas: &[(&str, f64)]) {
    let measures = formulas.iter().enumerate().map(|(n, (text, _))| format!("measures.f{n} = \"{text}\"")).join("\n");
    let table = "tables.weather = { roll = '2d6', '2-6' = 0, '7' = 'pips', '8+' = 1 }\nterms.pips = 'd6'";
    let results = play(&format!("{measures}\n{table}"));
    formulas.iter().enumerate().for_each(|(n, &(_, truth))| assert_about(&results, &format!("blue.f{n}"), truth));
}

#[test]
fn arithmetic_is_exact_and_binds_as_at_school() {
    assert_means(&[
        ("floor(70% * 90)", 63.0),
        ("floor(70% * (enemy.hits + 4))", 63.0),
        ("0.1 + 0.2 == 0.3", 1.0),
        ("2 + 3 * 4 - 10 / 4 / 5", 13.5),
        ("round(2.5) * 10 + round(-2.5)", 28.0),
        ("floor(-1 / 2)", -1.0),
        ("not 1 > 2 and 1 > 2 or 2 > 1", 1.0),
        ("if side.defeats > 0 then 1 / side.defeats else 7", 7.0),
    ]);
}

#[test]
fn dice_have_their_exact_odds() {
    assert_means(&[
        ("d3", 2.0),
        ("2d6 == 7", 1.0 / 6.0),
        ("d66", 38.5),
        ("mod(d66, 11) == 0", 1.0 / 6.0),
        ("d100 <= 7", 0.07),
        ("dav == 3", 1.0 / 3.0),
        ("2dav", 7.0),
        ("sum((unit.stands)d6)", 16.0 * 3.5),
        ("(d6 - 3)d6", 3.5),
        ("best(2d6)", 161.0 / 36.0),
        ("worst(2d6)", 91.0 / 36.0),
        ("best(3, 4d6)", 15869.0 / 1296.0),
        ("worst(2, 3d6)", 1197.0 / 216.0),
        ("successes(side.hits, d6 >= 5)", 14.0),
        ("chance(30%)", 0.3),
        ("weather", (15.0 + 6.0 * 3.5) / 36.0),
    ]);
}

#[test]
fn dice_are_rolled_afresh_at_each_use_and_for_each_item() {
    assert_means(&[
        ("d6 - d6 == 0", 1.0 / 6.0),
        ("pips == pips", 1.0 / 6.0),
        ("weather == 0 and weather == 0", (15.0 / 36.0) * (15.0 / 36.0)),
        ("chance(50%) and chance(50%)", 0.25),
        ("successes(3, d6 >= 4) == 3", 0.125),
        ("successes(2, pips >= 4 and pips >= 4) == 2", 0.0625),
        ("successes(2, successes(2, d6 >= 4) >= 1) == 2", 0.5625),
        ("count(d6 >= 4) == 3", 0.125),
        ("any(chance(50%))", 0.875),
        ("sum(d6) == 3", 1.0 / 216.0),
    ]);
}

#[test]
fn names_give_the_state_of_the_armies() {
    assert_means(&[
        ("sum(unit.hits) + side.hits", 84.0),
        ("sum(unit.stands)", 16.0),
        ("sum(unit.full)", 48.0),
        ("sum(unit.missing) + sum(unit.lost_this_battle)", 12.0),
        ("count(unit.arm == cavalry) + 10 * count(unit.troops == line)", 21.0),
        ("highest(unit.morale) + lowest(unit.hits)", 12.0),
        ("all(unit.hits > 10)", 0.0),
        ("enemy.sum(unit.missing) + red.hits", 90.0),
        ("side.wins + enemy.defeats + turn + battle.number + battle.margin", 5.0),
        ("side.result == winner and enemy.result == loser", 1.0),
    ]);
}

#[test]
fn a_name_that_is_only_half_written_is_shown_its_other_half() {
    assert_says(&refusal("battle.roll = 'count(unit)'"), "as in `unit.hits`; the number of units is `side.units`");
}

#[test]
fn a_fraction_is_never_cut_silently() {
    for layer in [
        "battle.losses.winner = 'unit.hits / 4'",
        "battle.losses.winner = 1.5",
        "house_rules.x = { at = 'turn_end', each = 'unit', do = ['lose(unit.hits * 10%)'] }",
        "battle.roll = '(side.hits / 4)d6'",
        "turns = '5 / 2'",
    ] {
        assert_says(&refusal(layer), "say how to round: `floor(");
    }
    assert_eq!(hits("battle.losses = { winner = 'unit.hits / 4', rounding = 'up' }"), [13.0, 13.0, 9.0]);
}

#[test]
fn a_share_outside_0_to_100_percent_is_an_error_when_loading_or_else_when_it_happens() {
    let recovery = |share: &str| format!("turns = 3\nrecovery = {{ winner = {share}, draw = 0, loser = 0 }}");
    for bare in ["70", "'70'"] {
        assert_says(&refusal(&recovery(bare)), "\"70%\"");
    }
    for outside in ["'-10%'", "'101%'", "1.5"] {
        assert_says(&refusal(&recovery(outside)), "outside 0% to 100%");
    }
    assert_eq!(hits(&recovery("'turn / 3'")), [15.0, 15.0, 9.0]);
    let late = run(&skirmish(&recovery("'turn / 2'")).unwrap(), &Options::with_runs(10));
    assert_says(&late.err().unwrap().to_string(), "in run 1, the share `turn / 2` went outside 0% to 100%");
}
