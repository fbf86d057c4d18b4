//! Bad input on the command line.

use crate::binary::{Desk, assert_says};
use crate::duel::DUEL;

#[test]
fn bad_input_is_refused_before_anything_is_played() {
    let desk = Desk::with(&[("duel.toml", DUEL)]);
    for (arguments, expected) in [
        ("sweep duel.toml recovery.loser=30%..70%:0%", "step above zero"),
        ("sweep duel.toml recovery.loser=30%..70%:-5%", "step above zero"),
        ("sweep duel.toml recovery.loser=70%..30%:5%", "runs backwards"),
        ("sweep duel.toml recovery.looser=30%..70%:5%", "did you mean `loser`?"),
        ("sweep duel.toml recovery.loser=30%..130%:5%", "130%"),
        ("sweep duel.toml recovery.loser", "gives no values"),
        ("sweep duel.toml turns=1..3 turns=4,5", "swept twice"),
        ("sweep duel.toml turns=1..3 --measure snowbal", "did you mean `snowball`?"),
        ("sweep duel.toml recovery.loser=0%..100%:0.001%", "the most is 10,000"),
        ("sweep duel.toml recovery.loser=0%..100%:1% recovery.draw=0%..100%:1%", "10201 points"),
        ("tune duel.toml turns=1..3 --target blue.win_shar=50%", "did you mean `blue.win_share`?"),
        ("tune duel.toml turns=1..3 --target win_share=50%", "say whose"),
        ("tune duel.toml turns=1..3 --target blue.win_share=50", "did you mean `50%`?"),
        ("tune duel.toml turns=1..3 --target battles=4..3", "not a target"),
        ("compare duel.toml kinf", "did you mean `kind`?"),
        ("compare duel.toml --variant kind", "nothing to compare"),
        ("sensitivity duel.toml --measure wins", "unknown measure"),
        ("policies duel.toml", "no policies"),
        ("trace duel.toml --best --side green", "unknown side"),
        ("trace duel.toml --run 0", "from 1"),
    ] {
        // So many runs would take minutes, were any played first.
        let finished = desk.attempt(&format!("{arguments} --runs 1000M --out out"));
        assert_eq!((finished.code, &*finished.out), (2, ""), "{arguments}");
        assert_says(&finished.err, expected);
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn a_flag_out_of_range_says_what_it_takes() {
    let desk = Desk::with(&[("duel.toml", DUEL)]);
    for (flags, expected) in [
        ("--runs 0", "from 1 to 1,000,000,000"),
        ("--runs 1001M", "from 1 to 1,000,000,000"),
        ("--runs 2.5", "whole number"),
        ("--precision 0%", "such as 0.5%"),
        ("--precision 1% --runs 5", "cannot be used with"),
        ("--threads 0", "1..=1024"),
        ("--set turns", "a key and its value"),
    ] {
        let finished = desk.attempt(&format!("run duel.toml {flags}"));
        assert_eq!(finished.code, 2, "{flags}");
        assert_says(&finished.err, expected);
    }
}
