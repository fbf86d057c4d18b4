//! What a report may claim, and when.

use itertools::Itertools;
use musterroll::parts::{Answer, Concern, Finding, Mend, Remedy};
use musterroll::{Inquiry, Options, Presentation, Report};

use super::{answers, assert_never_says, coins, coins_as_toml, figure, report, run, words};
use crate::binary::{Desk, assert_near, assert_says};

/// A house rule by which each win adds to a track of the same name.
fn reward(name: &str) -> String {
    format!(
        "tracks.side.{name} = 0
        house_rules.{name} = {{ at = 'after_battle', when = 'side.result == winner', do = ['change(side.{name}, 1)'] }}\n"
    )
}

fn mend(report: &Report, concern: Concern) -> Option<&Mend> {
    let mut breaches = report.findings.iter().filter_map(|finding| match finding {
        Finding::Breach { reading, mend } if reading.standard.concern == concern => Some(mend.as_ref()),
        _ => None,
    });
    breaches.next().expect("the fault is found")
}

#[test]
fn a_rule_drives_a_snowball_only_if_it_makes_half_of_it() {
    let shared = report(
        &(["a", "b", "c", "d"].map(reward).concat() + "battle.roll = 'd30 + side.a + side.b + side.c + side.d'"),
    );
    assert_eq!((answers(&shared.results)[1], shared.snowball_driver()), (Answer::Yes, None));
    assert_says(&words(&shared), "No one rule drives it");
    let mostly_a = report(&(["a", "b"].map(reward).concat() + "battle.roll = 'd30 + 4 * side.a + side.b'"));
    assert_eq!(mostly_a.snowball_driver().unwrap().0, "house_rules.a");
}

#[test]
fn a_rule_without_which_there_is_no_contest_does_not_drive_it() {
    // Without its training Red wins a first battle now and then, and hardly ever another.
    let report = report(
        r#"tracks.side.drill = 0
        sides.red.house_rules.training = { at = "turn_start", when = "turn == 2", do = ["set(side.drill, 20)"] }
        battle.roll = "d6 + side.wins"
        sides.red.battle.roll = "d6 + side.wins + (if turn > 1 then side.drill - 20 else 0)""#,
    );
    let snowball = report.worst_for(Concern::Snowball).unwrap().standard.metric;
    assert_eq!(report.without_each_rule(&snowball).iter().map(|(_, left)| left.value).collect_vec(), [0.0]);
    assert_eq!(report.snowball_driver(), None);
}

#[test]
fn a_rule_makes_no_difference_only_if_no_measure_of_any_side_moves() {
    let is_idle = |rule: &str| report(rule).findings.iter().any(|finding| matches!(finding, Finding::NoEffect(_)));
    let plague = "sides.red.house_rules.plague = { at = 'turn_end', each = 'unit', do = ['lose(7)'] }";
    let passing_mood = "tracks.side.mood = 0
        house_rules.mood = { at = 'turn_end', do = ['set(side.mood, turn == 2)'] }";
    let needless_surgeon = "house_rules.surgeon = { at = 'turn_end', each = 'unit', do = ['restore(7)'] }";
    assert_eq!([plague, passing_mood, needless_surgeon].map(is_idle), [false, false, true]);
    assert_says(&report(plague).to_markdown(), "Red's strength left at the end rises from 65.0% to 100.0%");
}

const TWO_GUESSES: &str = r#"values = { idle = 0, a = 0, b = 0 }
    battle = { roll = "d100", losses.winner = "idle" }
    sides.blue.battle.roll = "d100 + a * b"
    assumptions."values.idle" = { why = "A guess.", range = "0..2" }"#;

#[test]
fn an_answer_rests_on_the_assumptions_that_move_it_together_and_on_no_other() {
    for (range, are_listed) in [("0..6", false), ("0..6:3", true)] {
        let guesses =
            ["a", "b"].map(|name| format!("assumptions.'values.{name}' = {{ why = 'A guess.', range = '{range}' }}"));
        let report = report(&format!("{TWO_GUESSES}\n{}", guesses.join("\n")));
        let [Finding::RestsOnAGuess(shaky)] = &report.findings[..] else { panic!("{:#?}", report.findings) };
        assert_eq!(shaky.hinge.iter().chain(&shaky.lesser_hinges).sorted().collect_vec(), ["values.a", "values.b"]);
        assert_eq!(report.sensitivity.worlds_are_listed, are_listed);
        assert_never_says(&words(&report), "values.idle");
    }
}

#[test]
fn few_combinations_of_assumptions_are_each_played_once() {
    let scenario = coins(&format!("{TWO_GUESSES}\nassumptions.'values.a' = {{ why = 'A guess.', range = '1..2' }}"));
    let study = musterroll::sensitivity(&scenario, &Inquiry::default(), &Options::with_runs(1000)).unwrap();
    let worlds = study.worlds.iter().map(|world| world.settings.iter().map(|(_, value)| value).join(" "));
    assert_eq!(worlds.collect_vec(), ["0 1", "0 2", "1 1", "1 2", "2 1", "2 2"]);
    assert_never_says(&words(&study), "nine of ten");
    // With `b` at 0 none of them does anything.
    assert!(study.worlds.iter().all(|world| world.estimates[0] == study.as_written.estimates[0]));
}

#[test]
fn a_fault_that_only_shrinks_below_its_limit_has_not_been_reversed() {
    let with_bonus = |range: &str| {
        report(&format!(
            "values.bonus = 10
            battle.roll = 'd100 + bonus * side.wins'
            assumptions.'values.bonus' = {{ why = 'A guess.', range = {range} }}"
        ))
    };
    let fates = |report: &Report| {
        let snowball = report.conclusions().into_iter().find(|own| own.reading.standard.concern == Concern::Snowball);
        snowball.map(|own| [own.holds, own.shrinks, own.fails]).unwrap()
    };
    let (shrinking, turning) = (with_bonus("[2, 10]"), with_bonus("[-5, 2, 10]"));
    assert_eq!([fates(&shrinking), fates(&turning)], [[1, 1, 0], [1, 1, 1]]);
    assert_never_says(&words(&shrinking), "rests on a guess");
    assert_says(&words(&turning), "only shrinks below its limit in 33% and is reversed in 33%");
}

#[test]
fn a_campaign_that_favours_the_other_side_in_another_world_is_reversed_there() {
    let report = report(
        "values.edge = 10
        battle.roll = 'd100'
        sides.blue.battle.roll = 'd100 + edge'
        assumptions.'values.edge' = { why = 'A guess.', range = [-10, 10] }",
    );
    let fairness =
        report.conclusions().into_iter().find(|own| own.reading.standard.concern == Concern::Fairness).unwrap();
    assert_eq!((fairness.holds, fairness.fails, fairness.hinge.as_deref()), (1, 1, Some("values.edge")));
}

fn recovering(share: &str, more: &str) -> String {
    format!(
        "turns = 3
        battle.losses = {{ winner = 10, draw = 10, loser = 10 }}
        recovery = {{ winner = '{share}', draw = '{share}', loser = '{share}' }}\n{more}"
    )
}

#[test]
fn what_is_regained_counts_every_way_back() {
    let rule =
        |at: &str, action: &str| format!("house_rules.back = {{ at = '{at}', each = 'unit', do = ['{action}'] }}");
    for (printed, more, regained) in [
        ("100%", rule("after_battle", "restore(4)"), 1.0),
        ("50%", rule("after_recovery", "restore(3)"), 0.8),
        ("50%", rule("after_battle", "restore_after(2, 2)"), 0.7),
        ("50%", rule("turn_end", "restore(if turn == 3 then 99 else 0)"), 1.0),
        ("50%", rule("turn_start", "lose(5)', 'restore(5)"), 0.5),
        // Fresh men are not the lost ones come back.
        ("50%", "replacements.any = 3".into(), 0.5),
    ] {
        let report = report(&recovering(printed, &more));
        for name in ["effective_recovery", "effective_recovery_winner", "effective_recovery_loser"] {
            assert_near(figure(&report.results, &format!("blue.{name}")), regained, 1e-9);
        }
        assert_never_says(&report.to_markdown(), "really");
    }
}

#[test]
fn a_share_that_was_made_up_is_not_said_to_be_printed() {
    let guess = |key: &str| format!("assumptions.'{key}' = {{ why = 'A guess.', range = '50%..60%' }}\n");
    assert_says(&words(&run(&recovering("59%", ""))), "really regains 50% of its losses, where the rules print 59%");
    let directly =
        recovering("59%", &["winner", "draw", "loser"].map(|result| guess(&format!("recovery.{result}"))).concat());
    let by_a_value = recovering("back", &format!("values.back = '59%'\n{}", guess("values.back")));
    for game in [directly, by_a_value] {
        assert_never_says(&words(&run(&game)), "print");
        assert_never_says(&words(&report(&game)), "print");
    }
}

#[test]
fn a_defeat_that_a_house_rule_makes_up_for_is_no_accident_of_rounding() {
    let pity = "house_rules.pity = { at = 'after_recovery', each = 'unit', when = 'side.result == loser', do = ['restore(3)'] }";
    assert_never_says(&words(&report(&recovering("50%", pity))), "loser recovers better");
}

/// One battle, in which the hands of 0, 1 and 2 add what `bonus` says.
fn hands(bonus: &str) -> String {
    let game = format!(
        "turns = 1
        sides = {{ blue.policy = 'rock', red.policy = 'rock' }}
        decisions.hand = 0
        tracks.side.h = 0
        house_rules.show = {{ at = 'turn_start', do = ['set(side.h, hand)'] }}
        battle.roll = 'd100 + {bonus}'
        policies = {{ rock.hand = 0, paper.hand = 1, scissors.hand = 2 }}"
    );
    musterroll::policies(&coins(&game), "win_share", &Options::default()).unwrap().to_text(None)
}

#[test]
fn no_policy_does_best_in_a_circle() {
    let told = hands("30 * (mod(side.h - enemy.h + 3, 3) == 1)");
    assert_never_says(&told, "does best");
    assert_says(&told, "go round in a circle");
    assert_says(&told, " tie");
}

#[test]
fn two_policies_that_are_as_good_as_each_other_tie() {
    let told = hands("30 * (side.h > 0)");
    assert_says(&told, "For Blue paper and scissors tie at the top");
    assert_says(&told, "paper or scissors");
    assert_never_says(&told, "does best");
}

#[test]
fn the_best_on_average_is_retested_against_all_the_opponents() {
    // Against rock, which the opponent plays as written, paper is far ahead of scissors. On average it is behind.
    let told = hands("30 * (side.h == 1 and enemy.h == 0) + 30 * (side.h == 2 and enemy.h > 0) + 15 * (side.h == 2)");
    assert_says(&told, "though scissors does best on average");
    assert_says(&told, "over the same opponents, scissors set against paper: +");
}

#[test]
fn eleven_wins_in_twenty_give_no_edge_and_eighteen_do() {
    let fitted = |wins: u32, games: u32| {
        let rows = (1..=games).map(|game| {
            let [winner, loser] = if game <= wins { ["blue", "red"] } else { ["red", "blue"] };
            format!("{game},{winner},win,100,{}\n{game},{loser},loss,100,{}\n", 1 + game % 3, 4 + game % 5)
        });
        let sheet = format!("game,side,result,strength,lost\n{}", { rows }.join(""));
        let desk = Desk::with(&[("game.toml", &coins_as_toml("")), ("games.csv", &sheet)]);
        desk.run("fit game.toml games.csv --runs 1k --out fit");
        let overlay: toml::Table = desk.read("fit/fitted.toml").parse().unwrap();
        let range = overlay["assumptions"]["values.fitted_edge_blue"]["range"].as_str().unwrap().to_owned();
        (overlay["values"]["fitted_edge_blue"].as_integer().unwrap(), range, desk.run("run fit/fitted.toml --runs 20k"))
    };
    let (edge, range, told) = fitted(11, 20);
    assert!(edge == 0 && range.starts_with('-') && !range.contains("..-"), "{edge}, {range}");
    assert_says(&told, "Is it fair? Yes.");
    assert_says(&fitted(18, 20).2, "over five wins for Blue");
    // Even sides give a clean sweep of four one time in 8, and of seven one time in 64.
    assert!(fitted(4, 4).0 == 0 && fitted(7, 7).0 > 0);
}

#[test]
fn a_mend_makes_no_other_verdict_worse() {
    // Each variant ends the snowball. The first also hands Blue the campaign, and the second wears out both armies.
    let spoilers = "battle.roll = 'd6 + side.wins'
        variants.lopsided = { battle.roll = 'd6', sides.blue.battle.roll = 'd6 + 1' }
        variants.bloody.battle = { roll = 'd6', losses = { winner = 16, draw = 16, loser = 16 } }";
    let spoilt = report(spoilers);
    assert!(mend(&spoilt, Concern::Snowball).is_none_or(|mend| !matches!(mend.remedy, Remedy::Variant(_))));

    let report = report(&format!("{spoilers}\nvariants.plain.battle.roll = 'd6'"));
    let mend = mend(&report, Concern::Snowball).unwrap();
    assert_eq!((&mend.remedy, mend.cures), (&Remedy::Variant("plain".into()), true));
    let told = words(&report);
    assert_says(&told, "Fair: yes. Snowballs: no. Decided too early: no. Armies last: yes.");
    assert_eq!(mend.balance.wins.len(), 2);
    mend.balance.wins.iter().for_each(|wins| assert_near(wins.estimate.unwrap().value, 0.5, 0.02));
    assert_says(told.split_once("Played so on fresh dice").unwrap().1, " campaigns in 100 and ");
}

#[test]
fn a_special_battle_can_drive_a_snowball() {
    let report = report(
        "battle.roll = 'd6'
        battles.pursuit = { when = 'side.last_result == winner', roll = 'd6 + 3 * (side.last_result == winner)' }",
    );
    assert_eq!(report.snowball_driver().unwrap().0, "battles.pursuit");
}

#[test]
fn hits_given_to_a_unit_that_never_fought_are_not_regained() {
    let results = run("battle.losses = { winner = 5, draw = 5, loser = 5 }
        sides.blue.units = [{ troops = 'line' }, { troops = 'line', hits = 10, reserve = true }]
        house_rules.depot = { at = 'turn_end', each = 'unit', when = 'unit.reserve', do = ['restore(10)'] }");
    assert_eq!(figure(&results, "blue.effective_recovery"), 0.0);
}

#[test]
fn every_answer_that_rests_on_a_guess_is_a_finding() {
    let told = words(&report(
        "values = { bonus = 10, loss = 0 }
        battle = { roll = 'd100 + bonus * side.wins', losses = { winner = 'loss', draw = 'loss', loser = 'loss' } }
        assumptions.'values.bonus' = { why = 'A guess.', range = [0, 10] }
        assumptions.'values.loss' = { why = 'A guess.', range = [0, 16] }",
    ));
    assert_says(&told, "is reversed in 50%. It rests on `values.bonus`.");
    assert_says(&told, "is reversed in 50%. It rests on `values.loss`.");
}

#[test]
fn a_lost_stand_that_returns_is_regained() {
    let regained = |returns: &str| {
        let game = format!(
            "battle.losses = {{ winner = 10, draw = 10, loser = 10 }}
            recovery = {{ winner = '100%', draw = '100%', loser = '100%' }}
            promotion = {{ earns = true, attributes = ['morale'], loses_stand = 'turn == 1', stand_returns = '{returns}' }}"
        );
        figure(&run(&game), "blue.effective_recovery")
    };
    assert_eq!(["by_promotion", "never"].map(regained), [1.0, 49.0 / 50.0]);
}
