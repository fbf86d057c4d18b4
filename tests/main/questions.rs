//! Sweeps, tuning, sensitivity and policies on campaigns whose answers are known.

use itertools::Itertools;
use musterroll::analysis::Signs;
use musterroll::parts::{Reach, Verdict};
use musterroll::{Inquiry, Options, Presentation, Scenario, policies, run, sensitivity, sweep, tune};

use crate::binary::assert_says;
use crate::duel::{self, DUEL};

const BLUES_RECOVERY: &str = "sides.blue.recovery.loser=0%..100%:12.5%";

fn duel_with(more: &str) -> Scenario {
    Scenario::from_text("duel.toml", &format!("{DUEL}\n{more}")).unwrap()
}

#[test]
fn a_point_of_a_sweep_is_the_run_with_those_settings() {
    let dials = ["recovery.loser=25%,75%", "turns=2..4"].map(|dial| dial.parse().unwrap());
    let swept = sweep(&duel::scenario(&[]), &dials, &["snowball".into()], &Options::with_runs(3000)).unwrap();
    let alone = run(&duel::scenario(&[("recovery.loser", "75%"), ("turns", "3")]), &Options::with_runs(3000)).unwrap();
    assert_eq!(swept.points()[4], ["75%", "3"]);
    for figure in &alone.figures {
        assert_eq!(swept.get(&figure.metric.full_name()).unwrap().estimates[4], figure.estimate, "{:?}", figure.metric);
    }
}

#[test]
fn percentages_that_round_alike_are_pointed_out() {
    // Of four lost hits, every quarter brings one more back.
    let swept =
        sweep(&duel::scenario(&[]), &[BLUES_RECOVERY.parse().unwrap()], &[], &Options::with_runs(3000)).unwrap();
    assert_eq!(swept.plateaus(0), [0..2, 2..4, 4..6, 6..8]);
    assert_says(&swept.to_text(None), "25% and 37.5%; 50% and 62.5%");
}

fn tuned(target: &str) -> (Reach, Vec<String>) {
    let (dial, target) = (BLUES_RECOVERY.parse().unwrap(), target.parse().unwrap());
    let tuning = tune(&duel::scenario(&[]), &dial, &target, &Options::default()).unwrap();
    assert!(tuning.candidates.iter().all(|candidate| candidate.confirmed.is_some()));
    assert_ne!(tuning.candidates[0].confirmed, Some(tuning.candidates[0].scanned), "the dice should be fresh");
    (tuning.reach, tuning.candidates.into_iter().map(|candidate| candidate.value).collect())
}

#[test]
fn tuning_gives_the_whole_plateau_or_a_bracket_or_the_nearest_miss() {
    let values = |typed: &str| typed.split(' ').map(String::from).collect_vec();
    assert_eq!(tuned("blue.win_share=50%"), (Reach::Met, values("25% 37.5%")));
    let [two, three] = [2, 3].map(|back| duel::exact(back)[2].1);
    assert_eq!(tuned(&format!("blue.final_hits={}", (two + three) / 2.0)), (Reach::Bracketed, values("62.5% 75%")));
    let range = format!("blue.final_hits={}..{}", two - 0.1, three + 0.1);
    assert_eq!(tuned(&range), (Reach::Met, values("50% 62.5% 75% 87.5%")));
    assert_eq!(tuned("blue.win_share=99%"), (Reach::Missed, values("100%")));
}

#[test]
fn a_tornado_puts_the_telling_assumption_first_and_an_idle_one_at_zero() {
    let scenario = duel_with(
        r#"[values]
        edge = 0
        idle = 0
        [assumptions]
        "values.idle" = { why = "a guess", range = "0..9" }
        "values.edge" = { why = "a guess", range = "-2..2" }
        [variants.edged]
        sides.blue.battle.roll = "1d6 + floor(side.hits / 2) + edge + 0 * idle""#,
    );
    let study =
        sensitivity(&scenario.with_variant("edged").unwrap(), &Inquiry::default(), &Options::with_runs(5000)).unwrap();
    let ranked = study.ranked(0).into_iter().map(|(swing, width)| (&*swing.factor.key, width)).collect_vec();
    assert_eq!(ranked[0].0, "values.edge");
    assert!(ranked.contains(&("values.idle", 0.0)), "{ranked:?}");

    // The variant gives blue the edge, which is drawn evenly from -2 to 2.
    let inquiry = Inquiry { against: scenario.with_variant("edged").ok(), ..Inquiry::default() };
    let study = sensitivity(&scenario, &inquiry, &Options::with_runs(5000)).unwrap();
    let edges = study.worlds.iter().map(|world| world.settings[1].1.parse::<i32>().unwrap().signum()).counts();
    assert_eq!(Signs::of(&study.worlds, 0), Signs { up: edges[&1], down: edges[&-1], unclear: edges[&0] });
}

/// A hand game: each policy sets a track, and the side whose hand beats the other's wins every battle.
fn hand_game(roll: &str) -> Scenario {
    duel_with(
        r#"[tracks.side]
        hand = 0
        [decisions]
        throw = "0"
        [house_rules.show]
        at = "turn_start"
        each = "side"
        do = ["set(side.hand, throw)"]
        [policies]
        rock.throw = "0"
        paper.throw = "1"
        scissors.throw = "2""#,
    )
    .with_settings(&[("battle.roll", roll), ("sides.blue.policy", "rock"), ("sides.red.policy", "rock")])
    .unwrap()
}

#[test]
fn best_replies_that_go_round_are_a_cycle_and_nothing_is_outclassed() {
    let game = hand_game("if mod(side.hand + 3 - enemy.hand, 3) == 1 then 1 else 0");
    let tournament = policies(&game, "win_share", &Options::with_runs(1000)).unwrap();
    for seat in &tournament.seats {
        assert_eq!(seat.fields.iter().map(|field| field.best_reply()).collect_vec(), [1, 2, 0]);
        assert_eq!((seat.cycle(), seat.dominated()), (vec![0, 1, 2], vec![]));
    }
    assert_says(&tournament.to_text(None), "paper answers rock, scissors answers paper and rock answers scissors");
}

#[test]
fn a_policy_that_always_does_better_outclasses_the_rest_and_passes_its_retest() {
    let tournament = policies(&hand_game("d6 + side.hand"), "win_share", &Options::with_runs(5000)).unwrap();
    assert_eq!(tournament.seats.len(), 2);
    for seat in &tournament.seats {
        assert_eq!((seat.best, seat.dominated(), seat.cycle()), (2, vec![(1, 2), (0, 2)], vec![]));
        let (second, change) = seat.retest.clone().unwrap();
        assert_eq!((second, change.verdict), (1, Some(Verdict::Matters)));
    }
}
