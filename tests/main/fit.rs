//! Fitting battles to games that were made from known odds.

use musterroll::{Estimate, Fit, Options, Scenario};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::binary::{Desk, EVEN_ARMIES, assert_near, assert_says};

const HEADER: &str = "game,side,result,strength,lost\n";

/// One game in ten is drawn. In the rest Blue's odds are `edge` times the ratio of strengths to the power `numbers`.
/// The winner loses 10–30% evenly, a side that draws 20–40% and the loser 30–70%.
struct Club {
    edge: f64,
    numbers: f64,
    /// Red brings 1,000, and Blue from this to that.
    blue: (u32, u32),
}

impl Club {
    fn sheet(&self, games: u32, seed: u64) -> String {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut sheet = HEADER.to_owned();
        for game in 1..=games {
            let blue = dice.random_range(self.blue.0..=self.blue.1);
            let odds = self.edge * (f64::from(blue) / 1000.0).powf(self.numbers);
            let (won, drew, lost) = (("win", 0.1..0.3), ("draw", 0.2..0.4), ("loss", 0.3..0.7));
            let results = match (dice.random_bool(0.1), dice.random_bool(odds / (1.0 + odds))) {
                (true, _) => [drew.clone(), drew],
                (_, true) => [won, lost],
                (_, false) => [lost, won],
            };
            for ((side, strength), (result, share)) in [("blue", blue), ("red", 1000)].into_iter().zip(results) {
                let lost = (f64::from(strength) * dice.random_range(share)).round();
                sheet += &format!("{game},{side},{result},{strength},{lost}\n");
            }
        }
        sheet
    }
}

/// Blue wins 12 of 20 games between even armies. Winners lose a quarter and losers a half.
fn twelve_in_twenty() -> String {
    let game = |game| {
        let (winner, loser) = if game <= 12 { ("blue", "red") } else { ("red", "blue") };
        format!("{game},{winner},win,1200,300\n{game},{loser},loss,1200,600\n")
    };
    HEADER.to_owned() + &(1..=20).map(game).collect::<String>()
}

fn fit_to(scenario: &str, sheet: &str, runs: u64) -> Result<Fit, musterroll::Error> {
    let desk = Desk::with(&[("games.csv", sheet)]);
    musterroll::fit(&Scenario::from_text("my.toml", scenario)?, desk.path("games.csv"), &Options::with_runs(runs))
}

/// A measure of one battle of the fitted rules, between armies of these hits that recover nothing.
fn one_battle(fit: &Fit, [blue, red]: [u32; 2], measure: &str) -> f64 {
    let army = |hits| format!("[{{ troops = 'line', stands = {} }}]", hits / 3);
    let (blue, red) = (army(blue), army(red));
    let settings =
        [("turns", "1"), ("recovery.enabled", "false"), ("sides.blue.units", &blue), ("sides.red.units", &red)];
    let battle = fit.after.scenario.with_settings(&settings).unwrap();
    musterroll::run(&battle, &Options::with_runs(20_000)).unwrap().get(measure).unwrap().value
}

#[test]
fn many_games_give_back_the_odds_and_losses_that_made_them() {
    let fit = fit_to(EVEN_ARMIES, &Club { edge: 1.5, numbers: 3.0, blue: (650, 1350) }.sheet(5000, 1), 5000).unwrap();
    for (armies, odds) in [([300, 300], 1.5), ([360, 300], 1.5 * 1.728), ([240, 300], 1.5 * 0.512)] {
        assert_near(one_battle(&fit, armies, "blue.win"), 0.9 * odds / (1.0 + odds), 0.025);
    }
    assert_near(one_battle(&fit, [300, 300], "blue.draw"), 0.1, 0.02);
    let lost = 0.54 * 0.2 + 0.1 * 0.3 + 0.36 * 0.5;
    assert_near(one_battle(&fit, [300, 300], "blue.final_strength"), 1.0 - lost, 0.01);
    for (cost, (least, most)) in fit.costs.iter().zip([(0.1, 0.3), (0.2, 0.4), (0.3, 0.7)]) {
        for (fitted, share) in cost.fitted.into_iter().zip([0.05, 0.25, 0.5, 0.75, 0.95]) {
            assert_near(fitted, least + share * (most - least), 0.02);
        }
    }
}

#[test]
fn the_ranges_from_a_few_games_hold_the_truth_about_95_times_in_100() {
    const SMALL: &str = "turns = 1
        troops.line = { arm = 'infantry', stands = 9 }
        sides = { blue.units = [{ troops = 'line' }], red.units = [{ troops = 'line' }] }
        battle = { roll = 'd6', losses = { winner = 1, draw = 1, loser = 1 } }";
    let club = Club { edge: 1.5, numbers: 3.0, blue: (700, 1500) };
    let fits: Vec<Fit> = (0..120).map(|seed| fit_to(SMALL, &club.sheet(30, seed), 1).unwrap()).collect();
    let covered = |truth: f64, range: fn(&Fit) -> Estimate| {
        fits.iter().map(range).filter(|range| (range.low..=range.high).contains(&truth)).count()
    };
    let counts = [
        covered(1.728 / 2.728, |fit| fit.fifth_stronger),
        covered(0.6, |fit| fit.edges[0].1),
        covered(0.2, |fit| fit.costs[0].mean),
        covered(0.5, |fit| fit.costs[2].mean),
    ];
    assert!(counts.iter().all(|&count| count >= 108) && counts.iter().sum::<usize>() < 475, "{counts:?}");
}

#[test]
fn a_side_that_won_by_numbers_is_given_no_edge() {
    let sheet = Club { edge: 1.0, numbers: 3.0, blue: (900, 1800) }.sheet(4000, 2);
    let fit = fit_to(EVEN_ARMIES, &sheet, 1).unwrap();
    assert!(fit.frequencies[0].played.low > 0.58, "{:?}", fit.frequencies[0]);
    assert_near(one_battle(&fit, [300, 300], "blue.win_share"), 0.5, 0.03);
}

#[test]
fn even_games_leave_numbers_an_assumption_and_do_not_erase_snowballing() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES), ("games.csv", &twelve_in_twenty())]);
    let said = desk.run("fit even.toml games.csv --runs 100 --out deep/out");
    assert!(said.starts_with("In your 20 games the winner lost 25% of its strength on average and the loser 50%."));
    assert_says(&said, "Blue won 12 of 20 games, which could mean a true rate of 39–78%");
    assert_says(&said, "cannot show how much numbers help");
    assert_says(&desk.read("deep/out/fit-losses.svg"), "Fitted");
    assert_eq!(desk.rows("deep/out/fit-odds.csv")[0]["played"], "0.6");

    let fitted = Scenario::open(desk.path("deep/out/fitted.toml").to_str().unwrap()).unwrap();
    let numbers = fitted.assumptions().into_iter().find(|guess| guess.key == "values.fitted_numbers").unwrap();
    assert_eq!(numbers.range.values()[0], "0");
    assert!(musterroll::run(&fitted, &Options::with_runs(10_000)).unwrap().get("blue.snowball").unwrap().low > 0.0);
    desk.run("compare even.toml deep/out/fitted.toml --runs 10");
    assert_says(&desk.run("sensitivity deep/out/fitted.toml --runs 500 --worlds 3"), "values.fitted_edge_blue");
}

#[test]
fn without_out_the_overlay_is_printed_and_can_be_fitted_again() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES), ("games.csv", &twelve_in_twenty())]);
    let said = desk.run("fit even.toml games.csv --runs 100");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
    std::fs::write(desk.path("fitted.toml"), &said[said.find("# Battles").unwrap()..]).unwrap();
    desk.run("fit fitted.toml games.csv --runs 100 --out again");
    desk.run("check again/fitted.toml --runs 100");
    assert_says(&desk.attempt("fit fitted.toml games.csv --out .").err, "would replace the scenario itself");
}

#[test]
fn the_fitted_battle_replaces_overrides_and_leaves_special_battles_whole() {
    let scenario = r#"extends = "starter"
        sides.red.battle = { roll = "1d6 + 900", losses.loser = "0" }
        battles.ambush = { when = "turn == 2", roll = "if side.name == blue then 1 else 0", losses.winner = "1" }"#;
    let fit = fit_to(scenario, &twelve_in_twenty(), 1).unwrap();
    assert_eq!(fit.unfitted, ["battles.ambush"]);
    assert!(fit.after.scenario.assumptions().iter().all(|guess| guess.key != "values.hits_per_pip"));
    assert_near(one_battle(&fit, [300, 300], "blue.win_share"), 0.5, 0.02);
    assert_near(one_battle(&fit, [300, 300], "red.final_strength"), 0.5 * 0.5 + 0.5 * 0.75, 0.01);

    let settings = [("first_turn", "2"), ("turns", "2"), ("recovery.enabled", "false")];
    let ambush =
        musterroll::run(&fit.after.scenario.with_settings(&settings).unwrap(), &Options::with_runs(50)).unwrap();
    assert_eq!(ambush.get("blue.final_hits").unwrap().value, f64::from(5 * 17 + 2 * 11));
}

#[test]
fn a_campaign_of_battles_by_rounds_passes_its_check_once_fitted() {
    let fit = fit_to("extends = 'sudan'", &twelve_in_twenty(), 1).unwrap();
    assert!(musterroll::check(&fit.after.scenario, &Options::with_runs(1)).unwrap().passed());
}

#[test]
fn one_sided_or_scanty_games_still_give_a_battle_that_plays() {
    let sweep: String = (1..=40).map(|game| format!("{game},blue,win,900,0\n{game},red,loss,9,9\n")).collect();
    for rows in [&sweep, "1,blue,draw,5,1\n1,red,draw,5,\n", "1,Ann,won,100000000000,35%\n1,Bob,lost,1,0\n"] {
        let fit = fit_to(EVEN_ARMIES, &format!("{HEADER}{rows}"), 100).unwrap();
        assert!(fit.fifth_stronger.low < fit.fifth_stronger.high, "{rows}");
        assert!(fit.costs.iter().all(|cost| cost.mean.low < cost.mean.high), "{rows}");
    }
}

#[test]
fn a_sheet_as_people_keep_it_gives_the_same_overlay() {
    let clean = "1,blue,win,1200,300\n1,red,loss,1100,550\nTürkheim,blue,draw,900,90\nTürkheim,red,draw,1000,125\n";
    let kept = "\u{feff}Club games;;;;;\r\n\r\nLost;Notes;Game;Side;Result;Strength\r\n550;wet;1; Red ;Defeat;1.100\r\n\
        10 %;;Türkheim;BLUE;Tie;900\r\n3,0E+02;;1;Blue;W;1 200\r\n12,5%;;Tu\u{308}rkheim;red;drew;1000\r\n";
    let overlay = |sheet: &str| fit_to(EVEN_ARMIES, sheet, 1).unwrap().overlay(None);
    assert_eq!(overlay(kept), overlay(&format!("{HEADER}{clean}")));
}

#[test]
fn every_mistake_in_a_sheet_is_named_in_one_go() {
    let mistakes = [
        ("1,blue,win,100,120\n1,red,loss,100,5", "`120` cannot have been lost"),
        ("2,blue,maybe,100,1\n2,red,loss,100,5", "`maybe` is not a result"),
        ("3,blue,win,100,1\n3,red,win,100,5", "game `3` has results that do not agree"),
        ("4,blue,win,100,1", "game `4` has only one row"),
        ("5,blue,win,0,0\n5,red,loss,100,5", "`0` is no strength"),
        ("6,blue,win,100,0.35\n6,red,loss,100,5", "`0.35` looks like a share"),
        ("7,bleu,win,100,1\n7,red,loss,100,5", "did you mean `blue`?"),
        ("8,red,win,100,1\n8,Red,loss,100,5", "game `8` has the same side twice"),
        ("9,blue,win,9,1\n9,red,loss,9,5\n9,red,loss,9,5", "game `9` has 3 rows"),
    ];
    let sheet = HEADER.to_owned() + &mistakes.map(|(rows, _)| rows).join("\n");
    let refusal = fit_to(EVEN_ARMIES, &sheet, 1).err().unwrap().to_string();
    mistakes.iter().for_each(|(_, expected)| assert_says(&refusal, expected));
    assert_says(&refusal, "games.csv:2:");
    assert_eq!(refusal.matches("error:").count(), mistakes.len());
    assert_says(&fit_to(EVEN_ARMIES, HEADER, 1).err().unwrap().to_string(), "lists no games");
}
