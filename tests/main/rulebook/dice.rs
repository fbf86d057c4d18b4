//! Dice as rulebooks print them: exploding, kept, re-rolled, added up and named; and "roll again".

use itertools::Itertools;
use musterroll::simulate::play_examples;
use musterroll::{Options, Pick, Scenario, run, trace};

use super::odds::{Odds, die, sure};
use super::{hits, mean, play, played, refusal, skirmish};
use crate::binary::assert_says;
use crate::optimised::assert_optimising_changes_nothing;

const TABLES: &str = r#"
[tables]
shot = { roll = "d6", "1-4" = 0, "5" = 1, "6" = "1 + (d6 >= 5)" }
again = { roll = "d6", "1-2" = "again", "3-5" = 1, "6" = 5 }
open_ended = { roll = "d6", "1-5" = "it", "6" = "5 + open_ended" }
twice_more = { roll = "d6", "1-3" = 0, "4-5" = 1, "6" = "twice_more + twice_more" }
d3_more = { roll = "d12", "1-6" = 0, "7-11" = 1, "12" = "total(d3, d3_more)" }
doubled = { roll = "d6", "1-5" = 1, "6" = "2 * doubled" }
fair = { roll = "d6", "1" = true, "2-3" = false, "4-6" = "fair" }
ping = { roll = "d2", "1" = 0, "2" = "1 + pong" }
pong = { roll = "d3", "1" = 0, "2" = "pong", "3" = "10 + ping" }
halves = { roll = "d2", "1" = "1 / 2", "2" = "1 / d2 + halves" }
blunder = { roll = "2d6", "2-12" = "if doubles(it) then blunder else it" }
"#;

/// Deep enough that what is cut off cannot show in a test.
const DEPTH: u32 = 16;

/// Every way that some dice can fall, lowest first.
fn handful(count: usize, one: &Odds<i64>) -> Odds<Vec<i64>> {
    sure(Vec::new()).each(0..count, |faces, _| one.map(|&face| faces.iter().copied().chain([face]).sorted().collect()))
}

fn total(count: i64, one: &Odds<i64>) -> Odds<i64> {
    sure(0).each(0..count, |sum, _| one.map(|face| sum + face))
}

/// A roll that may call for another, given the odds of that other.
fn repeating(depth: u32, once: impl Fn(&Odds<i64>) -> Odds<i64>) -> Odds<i64> {
    (0..depth).fold(sure(0), |later, _| once(&later))
}

fn exploding(sides: i64, least: i64) -> Odds<i64> {
    repeating(DEPTH, |later| {
        die(sides).then(|&face| if face >= least { later.map(|more| face + more) } else { sure(face) })
    })
}

fn rerolled(roll: &Odds<i64>, again: impl Fn(i64) -> bool) -> Odds<i64> {
    roll.then(|&first| if again(first) { roll.clone() } else { sure(first) })
}

fn has_double(faces: &[i64]) -> bool {
    !faces.iter().all_unique()
}

/// The mean of each formula, and the chance of each of its commoner results, in the fast program and the narrated.
#[track_caller]
fn assert_odds(formulas: &[(&str, Odds<i64>)]) {
    for (text, odds) in formulas {
        let results = odds.likeliest(12);
        let chances =
            results.iter().enumerate().map(|(n, result)| format!("measures.is{n} = '({text}) + 0 == {result}'"));
        let layer = format!("turns = 2\nmeasures.mean = '{text}'\n{}\n{TABLES}", { chances }.join("\n"));
        let scenario = skirmish(&layer).unwrap_or_else(|error| panic!("{error}"));
        assert_optimising_changes_nothing(text, &scenario);
        let seen = played(Ok(scenario), 40_000);
        assert!(odds.allows(mean(&seen, "blue.mean"), seen.runs, |&result| result as f64), "the mean of {text}");
        for (n, result) in results.iter().enumerate() {
            let is_it = |other: &i64| f64::from(other == *result);
            assert!(odds.allows(mean(&seen, &format!("blue.is{n}")), seen.runs, is_it), "{text} == {result}");
        }
    }
}

#[test]
fn multiplied_exploding_and_kept_dice_have_their_exact_odds() {
    assert_odds(&[
        ("D6x10", die(6).map(|face| 10 * face)),
        ("2d6 x 5", total(2, &die(6)).map(|sum| 5 * sum)),
        ("d6!", exploding(6, 6)),
        ("d10!9", exploding(10, 9)),
        ("2d4!", total(2, &exploding(4, 4))),
        ("13d6!", total(13, &exploding(6, 6))),
        ("4d6kh3", handful(4, &die(6)).map(|faces| faces[1..].iter().sum())),
        ("2d6kl1", handful(2, &die(6)).map(|faces| faces[0])),
        ("2d6!kh1", handful(2, &exploding(6, 6)).map(|faces| faces[1])),
        ("successes(3, d6! >= 8)", total(3, &exploding(6, 6).map(|&sum| (sum >= 8).into()))),
    ]);
}

#[test]
fn rerolls_have_their_exact_odds() {
    let ones_again = rerolled(&die(6), |face| face == 1);
    let unlike = die(6).then(|&a| die(5).map(|&b| a + b + i64::from(b >= a)));
    assert_odds(&[
        ("reroll(d6, it == 1)", ones_again.clone()),
        ("reroll(2d6, it < 7)", rerolled(&total(2, &die(6)), |sum| sum < 7)),
        ("reroll(reroll(d6, it == 1), it < 4)", rerolled(&ones_again, |face| face < 4)),
        ("successes(4, reroll(d6 >= 4, not it))", total(4, &die(4).map(|&face| (face > 1).into()))),
        ("best(3, total(4, reroll(d6, it == 1)))", handful(4, &ones_again).map(|faces| faces[1..].iter().sum())),
        ("reroll_until(d6, it > 2)", die(4).map(|face| face + 2)),
        ("reroll_until(d100, it == 37)", sure(37)),
        ("reroll_until(2d6, not doubles(it))", unlike),
        ("worst(reroll_until(2d6, doubles(it)))", die(6)),
        ("round(6 * reroll_until(1 / d3, it < 1))", die(2).map(|face| face + 1)),
    ]);
}

#[test]
fn totals_of_any_roll_have_their_exact_odds() {
    let shot = die(6)
        .then(|&face| if face == 6 { die(6).map(|&face| 1 + i64::from(face >= 5)) } else { sure((face == 5).into()) });
    assert_odds(&[
        ("total(10, shot)", total(10, &shot)),
        ("successes(10, shot)", total(10, &shot)),
        ("total(d20, max(0, d6 - 3))", die(20).then(|&count| total(count, &die(6).map(|face| (face - 3).max(0))))),
        ("total(d3 - 2, d6)", die(3).then(|&count| total(count - 2, &die(6)))),
        ("round(2 * total(15, d6 / 2))", total(15, &die(6))),
        ("round(6 * total(d3, 1 / d3))", die(3).then(|&count| total(count, &die(3).map(|face| 6 / face)))),
        ("round(6 * total(d20, 1 / d3))", die(20).then(|&count| total(count, &die(3).map(|face| 6 / face)))),
    ]);
}

#[test]
fn a_named_roll_is_one_roll_however_it_is_read() {
    let sum = |faces: &Vec<i64>| faces.iter().sum::<i64>();
    let count = |faces: &Vec<i64>, wanted| faces.iter().filter(|&&face| face == wanted).count() as i64;
    assert_odds(&[
        ("with(r = d6, r - r)", sure(0)),
        ("with(a = d6, b = d6, a * b - a)", die(6).then(|&a| die(6).map(|b| a * b - a))),
        (
            "with(r = 2d6 + 1, if doubles(r) then 0 else r)",
            handful(2, &die(6)).map(|it| if has_double(it) { 0 } else { sum(it) + 1 }),
        ),
        ("with(r = 3d6, best(r) - worst(r))", handful(3, &die(6)).map(|faces| faces[2] - faces[0])),
        ("doubles((d4)d6)", die(4).then(|&n| handful(n as usize, &die(6)).map(|faces| has_double(faces).into()))),
        ("doubles(3d6kl2)", handful(3, &die(6)).map(|faces| (faces[0] == faces[1]).into())),
        (
            "with(r = 15d3, count_dice(r, it == 3) - count_dice(r, it == 1))",
            handful(15, &die(3)).map(|it| count(it, 3) - count(it, 1)),
        ),
        ("with(r = d6, sum(r))", die(6).map(|face| 3 * face)),
        ("with(r = 110d2, r)", total(110, &die(2))),
    ]);
}

#[test]
fn a_table_of_values_can_say_roll_again() {
    let ping = repeating(DEPTH, |later| {
        die(4).then(|&face| if face == 4 { later.map(|more| 11 + more) } else { sure((face == 3).into()) })
    });
    let with_top_row = |sides: i64, row: &dyn Fn(&Odds<i64>) -> Odds<i64>| {
        let once = |later: &Odds<i64>| {
            die(sides).then(|&face| if face == sides { row(later) } else { sure((2 * face > sides).into()) })
        };
        repeating(10, |later| once(later).map(|&sum| sum.min(25)))
    };
    assert_odds(&[
        ("again", die(4).map(|&face| if face == 4 { 5 } else { 1 })),
        (
            "open_ended",
            repeating(DEPTH, |later| {
                die(6).then(|&face| if face == 6 { later.map(|more| 5 + more) } else { sure(face) })
            }),
        ),
        ("twice_more", with_top_row(6, &|later| total(2, later))),
        ("d3_more", with_top_row(12, &|later| die(3).then(|&count| total(count, later)))),
        (
            "doubled",
            repeating(8, |later| die(6).then(|&face| if face == 6 { later.map(|more| 2 * more) } else { sure(1) })),
        ),
        ("if fair then 1 else 0", die(3).map(|&face| (face == 1).into())),
        ("ping", ping),
        (
            "round(2 * halves)",
            repeating(30, |later| {
                die(4).then(|&face| if face > 2 { later.map(|more| face - 2 + more) } else { sure(1) })
            }),
        ),
        ("blunder", die(6).then(|&a| die(5).map(|&b| a + b + i64::from(b >= a)))),
    ]);
}

fn hurt(more: &str) -> String {
    format!("house_rules.hurt = {{ at = 'after_battle', each = 'unit', do = ['roll(injury)'] }}\n{more}")
}

#[test]
fn a_table_of_actions_can_say_roll_again() {
    let plain = hurt("tables.injury = { roll = 'd6', 1 = ['roll(injury)'], 2-6 = ['lose(1)'] }");
    assert_eq!(hits(&plain), [15.0, 15.0, 9.0]);

    let layer = hurt(
        "tables.injury = { roll = 'd6', 1 = ['roll(injury)', 'roll(injury)'], 2 = ['roll(worse)'], 3-6 = ['lose(1)'] }
         tables.worse = { roll = 'd2', 1 = [], 2 = ['lose(it)', { when = 'true', do = ['roll(injury)'] }] }",
    );
    let lost = repeating(30, |later| {
        let row = |&face: &i64| match face {
            1 => total(2, later),
            2 => die(2).then(|&face| if face == 1 { sure(0) } else { later.map(|more| 2 + more) }),
            _ => sure(1),
        };
        die(6).then(row).map(|&lost| lost.min(16))
    });
    assert_optimising_changes_nothing("injuries", &skirmish(&layer).unwrap());
    lost.assert_gives(&play(&layer), "blue.a", |&lost| (16 - lost) as f64);
}

#[test]
fn a_house_rule_names_a_roll_for_its_test_and_all_its_actions() {
    let rule = |terms: &str| format!("house_rules.x = {{ at = 'turn_end', each = 'unit', rolls.r = '2d3', {terms} }}");
    assert_eq!(hits(&rule("do = ['lose(r)', 'restore(r)']")), [16.0, 16.0, 10.0]);
    let layer = rule("when = 'doubles(r)', do = ['lose(r)', 'restore(worst(r))']");
    assert_optimising_changes_nothing("doubles", &skirmish(&layer).unwrap());
    let lost = handful(2, &die(3)).map(|faces| if has_double(faces) { faces[0] } else { 0 });
    lost.assert_gives(&play(&layer), "blue.a", |&lost| (16 - lost) as f64);

    // Rolled once for both repeats, the loss would always be even.
    let odd = play(&(rule("repeat = 2, do = ['lose(r)']") + "\nmeasures.odd = 'mod(enemy.hits, 2)'"));
    total(4, &die(3)).assert_gives(&odd, "blue.odd", |&lost| (lost % 2) as f64);
}

#[test]
fn each_takes_the_dice_of_a_worked_example_in_order() {
    for (formula, faces, result) in [
        ("D6x10", "4", 40),
        ("2d6!", "6, 6, 2, 3", 17),
        ("4d6kh3", "3, 1, 6, 4", 13),
        ("reroll(2d6, it < 7)", "1, 2, 1, 1", 2),
        ("reroll(2d6, it < 7)", "3, 4", 7),
        ("reroll_until(d6, it > 2)", "1, 2, 1, 5", 5),
        ("total(3, shot)", "5, 6, 5, 2", 3),
        ("with(r = 2d6, r + 20 * doubles(r))", "4, 4", 28),
        ("open_ended", "6, 6, 3", 13),
        ("twice_more", "6, 6, 4, 1, 5", 2),
        ("doubled", "6, 6, 6, 2", 8),
    ] {
        let layer = format!(
            "sides.red.house_rules.x = {{ at = 'turn_end', each = 'unit', do = ['lose({formula})'] }}
             examples.x = {{ play = ['house_rules.x'], dice.house_rules.x = [{faces}], expect.red.side.hits = {} }}
             {TABLES}",
            90 - result
        );
        let outcomes = play_examples(&skirmish(&layer).unwrap()).unwrap();
        assert_eq!(outcomes[0].failures, [""; 0], "{formula}");
    }
    let layer = hurt(
        "tables.injury = { roll = 'd6', 1 = ['roll(injury)', 'lose(1)'], 2-6 = ['lose(it)'] }
         examples.x = { play = ['house_rules.hurt'], dice.tables.injury = [1, 1, 5, 2, 3, 4], expect.blue.unit.hits = [11, 16, 9] }",
    );
    assert_eq!(play_examples(&skirmish(&layer).unwrap()).unwrap()[0].failures, [""; 0]);
}

fn diary(layer: &str, number: u64) -> String {
    let traced = trace(&skirmish(layer).unwrap(), &Pick::Run(number), None, &Options::with_runs(1)).unwrap();
    traced.to_string()
}

/// The numbers on each of the lines that start so, in the first 40 campaigns.
fn numbers_told(layer: &str, start: &str) -> Vec<Vec<i64>> {
    let diaries = (1..=40).map(|number| diary(layer, number)).join("");
    let lines = diaries.lines().filter_map(|line| line.trim().strip_prefix(start));
    lines.map(|line| line.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()).collect()
}

#[test]
fn a_trace_shows_every_die_that_was_rolled_and_no_other() {
    let lines = numbers_told("battle.losses.winner = 'min(18, d6!)'", "Blue a loses");
    for line in &lines {
        let (last, earlier) = line[2..].split_last().unwrap();
        assert!(*last < 6 && earlier.iter().all(|&face| face == 6) && line[0] == line[2..].iter().sum::<i64>().min(18));
    }
    assert!(lines.iter().any(|line| line.len() > 3));

    for line in numbers_told("battle.losses.winner = 'reroll(d6, it < 4)'", "Blue a loses") {
        assert!(line.len() == if line[2] < 4 { 4 } else { 3 } && line.last() == line.first(), "{line:?}");
    }
    let named = numbers_told("house_rules.x = { at = 'turn_end', rolls.luck = '2d6', do = [] }", "Blue rolls");
    assert!(named.len() == 40 && named.iter().all(|line| line.len() == 3 && line[0] == line[1] + line[2]), "{named:?}");

    let layer = hurt("tables.injury = { roll = 'd6', 1-5 = ['roll(injury)'], 6 = [] }");
    assert_says(&diary(&layer, 1), "on the injury table: roll again [die ");
    assert_says(&diary(&layer, 1), "Blue a rolls 6 on the injury table: nothing happens [die 6]");
}

#[test]
fn rolling_again_moves_no_die_that_was_there_before() {
    let results = |formula: &str, row: &str| {
        let table = format!("tables.t = {{ roll = 'd6', 1-6 = 'd8', 7 = '{row}' }}");
        mean(&play(&format!("measures.m = '{formula} + 100 * d6 + 1000 * t'\n{table}")), "blue.m")
    };
    for (before, after) in [
        ("d6 * 10", "d6x10"),
        ("best(3, 4d6)", "4d6kh3"),
        ("d6", "min(6, d6!)"),
        ("2d6", "reroll(2d6, it > 12)"),
        ("2d6", "reroll_until(2d6, it > 1)"),
        ("2d6", "total(1, 2d6)"),
        ("120d6", "with(r = 120d6, r)"),
    ] {
        assert_eq!(results(before, "0"), results(after, "t"), "{after}");
    }
    let injury = |row| hits(&hurt(&format!("tables.injury = {{ roll = 'd6', 1-6 = ['lose(d6)'], 7 = [{row}] }}")));
    assert_eq!(injury(""), injury("'roll(injury)'"));
}

#[test]
fn names_of_the_designers_own_keep_their_meaning() {
    let layer = r#"
        values = { x = 2, total = 3, it = 5, with = 7, d6x10 = 11 }
        terms = { reroll = "x * x", doubles = 13, d6kh1 = 17 }
        tables.cavalry = { roll = "d6", "1-6" = "it + count(unit.arm == cavalry)" }
        measures.m = "x x total + with + d6x10 + reroll + doubles + d6kh1 + cavalry"
    "#;
    assert_eq!(mean(&play(layer), "blue.m"), 6.0 + 7.0 + 11.0 + 4.0 + 13.0 + 17.0 + 6.0);
}

#[test]
fn a_roll_that_never_ends_stops_the_run_and_says_why() {
    let fault = |scenario: Scenario| run(&scenario, &Options::with_runs(10)).err().unwrap().to_string();
    for (layer, expected) in [
        ("measures.m = 'reroll_until(d6, it > 6)'".into(), "still being re-rolled after 10000 tries"),
        ("measures.m = 't'\ntables.t = { roll = 'd6', 1-6 = '1 + t' }".into(), "rolled again after 1000 rolls"),
        (
            hurt("tables.injury = { roll = 'd6', 1-6 = ['roll(injury)'] }"),
            "`injury` table was still being rolled again",
        ),
        ("measures.m = 'doubles((99 + d2)d6)'".into(), "the limit is 100"),
    ] {
        assert_says(&fault(skirmish(&layer).unwrap()), expected);
    }
}

#[test]
fn a_slip_with_dice_gets_one_error_and_its_mend() {
    let table = |roll: &str, rows: &str| format!("battle.roll = 't'\ntables.t = {{ roll = '{roll}', {rows} }}");
    let formula = |text: &str| format!("battle.roll = '{text}'");
    for (layer, expected) in [
        (formula("reroll(d6, 1)"), "call the roll `it`"),
        (formula("reroll_until(d6, d6 > 1)"), "does not look at the roll"),
        (formula("reroll(d6)"), "write it like reroll(d6, it == 1)"),
        (table("d6", "1-5 = 1, 6 = 'roll(t)'"), "by its bare name"),
        (
            hurt("tables.injury = { roll = 'd6', 1 = [{ each = 'unit', do = ['roll(injury)'] }], 2-6 = [] }"),
            "cannot make another unit roll",
        ),
        (formula("d6r1"), "`reroll(d6, it == 1)`"),
        (formula("successes(3, d6)"), "write `total` for `successes`"),
        (formula("doubles(d6)"), "only one die"),
        (formula("doubles(side.hits)"), "no dice"),
        (formula("best(2d6 + 1)"), "dice are needed here"),
        (formula("with(r = sid.hits, 6 / r + doubles(r))"), "unknown name `sid.hits`"),
        (formula("with(turn = d6, turn)"), "`turn` is already a name"),
        (formula("reroll(d6, it == 1)") + "\nvalues.it = 1", "also a name of your own"),
        (table("d6", "1-5 = 1, 6 = 'floor(t / 2)'"), "`t` cannot roll again like this"),
        (table("d6", "1-5 = 1, 6 = 't * 50%'"), "multiply it by a whole number"),
        (table("d6", "1-4 = 1, 5 = '2 * t', 6 = 't + t'"), "both multiplies a further roll and makes several"),
        (table("d6!", "1-5 = 1, 7-11 = 2"), "no row for 13 to 17"),
        (table("d3x10", "10 = 1, 30 = 2"), "no row for 20"),
    ] {
        let error = refusal(&layer);
        assert_says(&error, expected);
        assert_eq!(error.matches("error:").count(), 1, "{error}");
    }
    for (roll, rows) in
        [("d6!", "1-5 = 1, '7+' = 2"), ("d2x10", "10 = 1, 20 = 2"), ("reroll_until(d3, it != 2)", "1 = 1, 3 = 2")]
    {
        play(&table(roll, rows));
    }
}
