//! Slips that come by way of a variant, another file, `--set`, a sweep or a stored run.

use crate::binary::{Desk, assert_says};

const SLIPS: [(&str, &str, &str); 7] = [
    ("values.hits_per_pips", "5", "did you mean `hits_per_pip`?"),
    ("sides.Blue.units", "[{troops='line'}]", "did you mean `blue`?"),
    ("sides.bleu.units", "[{troops='line'}]", "did you mean `blue`?"),
    ("troops.horses", "{arm='cavalry',stands=2}", "did you mean `horse`?"),
    ("policies.merge_erly.disband", "true", "did you mean `merge_early`?"),
    ("troops.horse.attributes.Drill", "2", "did you mean `drill`?"),
    ("battle.losses.loser", "-2", "can never be above 0"),
];

#[test]
fn a_slip_is_refused_whichever_layer_brings_it() {
    let base =
        "extends = 'starter'\ntroops.line.attributes.drill = 1\nbattle.roll = 'd6 + sum(unit.drill) + hits_per_pip'";
    for (key, value, mend) in SLIPS {
        let line = format!("{key} = {value}");
        let desk = Desk::with(&[
            ("base.toml", base),
            ("overlay.toml", &line),
            ("over.toml", &format!("extends = 'base.toml'\n{line}")),
            ("top.toml", "extends = 'over.toml'\nturns = 2"),
            ("variant.toml", &format!("{base}\nvariants.mine.{line}")),
        ]);
        let set = format!("run base.toml --set {key}={value}");
        for command in ["run over.toml", "run top.toml", "run variant.toml", "compare base.toml overlay.toml", &set] {
            let refused = desk.attempt(&format!("{command} --runs 10"));
            assert_eq!(refused.code, 2, "{line}: {command}");
            assert_says(&refused.err, mend);
        }
    }
}

#[test]
fn a_sweep_may_run_through_0() {
    let desk =
        Desk::with(&[("my.toml", "extends = 'starter'\nvalues.armour = 1\nbattle.losses.loser = 'd3 - armour'")]);
    assert_eq!(desk.attempt("sweep my.toml battle.losses.winner=0..2 --runs 10").err, "");
    for range in ["values.armour=0..4", "battle.losses.winner=-1..1"] {
        let finished = desk.attempt(&format!("sweep my.toml {range} --runs 10"));
        assert_eq!(finished.code, 0, "{}", finished.err);
        assert_says(&(finished.out + &finished.err), "can never be above 0");
    }
}

/// 0.1.0 wrote the fixture. A beats B and C beats D, three times each; winners lose 1 hit of 10 a time, and losers
/// none. Only A's hits are 40 men each, and its store fills to the limit on the first turn.
#[test]
fn a_stored_run_with_slips_plays_as_it_did_and_says_what_they_are() {
    let desk = Desk::with(&[("run.json", include_str!("../fixtures/run-0.1.0-with-slips.json"))]);
    let finished = desk.attempt("run run.json --out out");
    assert_eq!(finished.code, 0, "{}", finished.err);
    for words in
        ["looks like a range", "this names 4", "did you mean `edge`?", "under [values]", "is a count", "one man"]
    {
        assert_says(&finished.err, words);
    }
    let rows = desk.rows("out/summary.csv");
    let of_sides =
        |metric| rows.iter().filter(|row| row["metric"] == metric).map(|row| &*row["estimate"]).collect::<Vec<_>>();
    assert_eq!(of_sides("battles_won"), ["3", "0", "3", "0"]);
    assert_eq!(of_sides("final_hits"), ["280", "10", "7", "10"]);
    assert_eq!(of_sides("store.food"), ["1000000000"]);

    desk.run("run out/run.json");
    let fresh_slip = desk.attempt("run run.json --set battle.losses.draw=1-3");
    assert_eq!(fresh_slip.code, 2);
    assert_says(&fresh_slip.err, "error: `1-3` looks like a range");
}
