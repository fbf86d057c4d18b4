//! Buying, in cases worked out on paper; and its mistakes and slips.

use musterroll::{Options, Scenario, run};

use super::{blues, loaded, mean, played, refusal, shop, told};
use crate::binary::{Desk, assert_says};
use crate::parameters::agrees;

fn with_policy(answers: &str, layer: &str) -> String {
    format!("sides.blue.policy = 'p'\npolicies.p = {{ {answers} }}\n{layer}")
}

const BOUGHT: [&str; 3] = ["bought.foot", "bought.horse", "track.gold"];

#[test]
fn left_alone_a_side_spreads_its_money_over_its_troops() {
    // With 200 in foot and 150 in horse it buys horse, then foot, then foot on the tie at 300. 70 is left.
    assert_eq!(blues(&shop(420, ""), BOUGHT), [2.0, 1.0, 70.0]);
}

#[test]
fn a_policy_says_what_to_buy_and_to_keep() {
    let buys = |answers| blues(&with_policy(answers, &shop(420, "")), BOUGHT);
    assert_eq!(buys("buy = 'unit.cost'"), [1.0, 2.0, 20.0]);
    assert_eq!(buys("buy = 'unit.hits / unit.cost'"), [4.0, 0.0, 20.0]);
    assert_eq!(buys("will_buy = 'unit.arm == cavalry'"), [0.0, 2.0, 120.0]);
    assert_eq!(buys("will_buy = 'side.units < 4'"), [0.0, 1.0, 270.0]);
    assert_eq!(buys("keep = 200"), [0.0, 1.0, 270.0]);
    assert_eq!(buys("keep = -100"), [2.0, 2.0, -80.0]);
}

#[test]
fn a_cap_reads_the_enemy_as_it_was_before_anyone_bought() {
    let results = played("tracks.side.gold = 1000\nbuying = { purse = 'gold', cap = 'enemy.worth + 250' }", 4);
    // Blue, at 350, may go to 750: horse and two foot. Red, at 500, may go to 600.
    assert_eq!(["blue.worth", "red.worth"].map(|name| mean(&results, name)), [700.0, 600.0]);
    assert!(results.get("red.bought.horse").is_none(), "only blue begins with horse");
}

#[test]
fn no_room_need_be_given_however_much_is_bought() {
    let layer = format!("turns = 10\n{}", shop(0, "income = 730\ntroops = ['foot']"));
    assert_eq!(blues(&layer, ["units_bought", "worth"]), [73.0, 7650.0]);
    let cramped = loaded(&format!("sides.blue.room.foot = 3\n{layer}"));
    let fault = run(&cramped, &Options::with_runs(4)).err().unwrap().to_string();
    assert_says(&fault, "Blue buys more units of `foot` than the 3 that it has room for");
}

#[test]
fn a_bought_unit_takes_a_dead_ones_slot_but_not_its_past() {
    let layer = format!(
        "turns = 3\nbattle.losses.winner = 'if unit.troops == horse and turn < 3 then 4 else 0'\n\
         sides.blue.room.horse = 0\ntracks.unit.battles = 0\n\
         house_rules.age = {{ at = 'before_battle', each = 'unit', do = ['change(unit.battles, 1)'] }}\n{}",
        shop(1000, "troops = ['horse']\nlimits.horse = 1")
    );
    assert_eq!(blues(&layer, ["bought.horse", "survives.horse", "track.unit.battles"]), [2.0, 0.0, 7.0]);
}

#[test]
fn a_side_that_loses_every_unit_has_one_chance_to_buy_another() {
    let routed = |gold, more| format!("turns = 3\nbattle.losses.winner = 10\n{}", shop(gold, more));
    let figures = ["eliminated", "units_bought", "battles_won"];
    assert_eq!(blues(&routed(0, "income = 100"), figures), [0.0, 3.0, 3.0]);
    assert_eq!(blues(&routed(50, ""), figures), [1.0, 0.0, 1.0]);
    assert_eq!(blues(&routed(100, "when = 'turn == 3'"), figures), [0.0, 1.0, 2.0]);
    let story = told(&routed(50, ""));
    assert_says(&story, "Blue has no unit left, but may yet buy one");
    assert_says(&story, "Blue has no unit left, and is eliminated");
}

#[test]
fn a_side_may_begin_with_only_money() {
    let layer = format!("sides.blue.units = []\n{}", shop(250, ""));
    assert_eq!(blues(&layer, ["bought.foot", "bought.horse", "win"]), [1.0, 1.0, 1.0]);
    musterroll::report(&loaded(&layer), &Options::with_runs(200)).unwrap().to_markdown();
}

#[test]
fn a_units_cost_goes_with_its_stands_and_can_be_changed() {
    let layer = "sides.blue.units = [{ troops = 'horse', stands = 3 }, { troops = 'foot', cost = 7 }]\n\
        measures.value = 'side.worth'\n";
    assert_eq!(blues(layer, ["value"]), [113.0 + 7.0]);
    let advance = "house_rules.advance = { at = 'turn_end', each = 'unit', do = ['change(unit.cost, 10)'] }";
    assert_eq!(blues(&format!("{layer}{advance}"), ["value"]), [140.0]);
}

#[test]
fn the_trace_tells_each_bill() {
    let story = told(&format!(
        "turns = 2\nbattle.losses.winner = 1\n{}",
        shop(0, "income = '(turn - 1) * 300'\nrepair = 'unit.cost / unit.full'\ncap = 500")
    ));
    for line in [
        "Blue draws 300: gold is now 300",
        "Blue foot 1 buys back 1 hit for 10: now 10",
        "Blue horse buys back 1 hit for 38: now 4",
        "Blue buys new horse 1 for 150",
        "Blue spends 208 and has 92 left; its army is worth 500",
    ] {
        assert_says(&story, line);
    }
    assert_says(&told(&shop(500, "cap = 400")), "Blue would buy more, but for its cap of 400");
}

#[test]
fn a_sweep_gives_what_each_value_does_alone() {
    let layer = |more| {
        let buying = shop(0, &format!("income = 90\nrepair = 5\ncap = 600\n{more}"));
        format!("turns = 3\nbattle.losses.winner = 'd6'\nstrength = 'unit.hits * 3'\n{buying}")
    };
    for dial in
        ["sides.blue.buying.income=0..150:50", "sides.blue.buying.repair=0..15:5", "sides.blue.buying.cap=300,650,9000"]
    {
        for more in ["", "most_units = 6"] {
            assert!(agrees(&loaded(&layer(more)), &[dial.parse().unwrap()], 1).is_some());
        }
    }
}

#[test]
fn mistakes_and_slips_are_named() {
    assert_says(&refusal("buying.purse = 'gold'"), "there is no side track `gold` to be the purse");
    assert_says(&refusal("tracks.side.rich = false\nbuying.purse = 'rich'"), "`side.rich` cannot hold money");
    assert_says(&refusal(&shop(1, "troops = ['fot']")), "did you mean `foot`?");
    let free = "troops.horse.cost = 0\ntroops.foot.cost = 0\n";
    assert_says(
        &refusal(&format!("{free}{}", shop(1, "limits.horse = 1"))),
        "`horse` cannot be bought, as it has no cost",
    );
    let warnings = |layer: &str| loaded(layer).warnings().join("\n");
    assert_says(&warnings(&format!("{free}{}", shop(1, ""))), "there is nothing to spend this on");
    assert_says(&warnings(&shop(0, "")), "`side.gold` starts at 0, and nothing pays into it");
    let gun = "troops.gun = { arm = 'artillery', stands = 1 }\nsides.red.units = [{ troops = 'gun' }]\n";
    assert_says(&warnings(&format!("{gun}{}", shop(1, ""))), "`gun` has no cost, so its units are worth nothing");
    let prize = "house_rules.prize = { at = 'turn_start', do = ['change(side.gold, 5)'] }\n";
    assert_eq!(warnings(&format!("{prize}{}", shop(0, ""))), "");
}

#[test]
fn a_designers_own_names_keep_their_meaning() {
    let text = r#"
        extends = "starter"
        troops.line.attributes = { cost = 3, strength = 2 }
        values.strength = 5
        tracks.side = { worth = 7, won = 11 }
        decisions = { buy = 13, repair = 1 }
        choices.keep.all = ["change(side.won, 0)"]
        house_rules.ask = { at = "turn_end", do = ["choose(keep)"] }
        measures.all_told = "sum(unit.cost + unit.strength - 5 * (unit.troops == line)) + strength + side.worth + side.won + buy + repair"
    "#;
    let scenario = Scenario::from_text("own.toml", text).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(mean(&run(&scenario, &Options::with_runs(50)).unwrap(), "blue.all_told"), 37.0);
}

#[test]
fn a_roster_gives_costs_only_where_the_scenario_has_them() {
    let open = |sheet: &str, more: &str| {
        let desk = Desk::with(&[("a.csv", sheet)]);
        let text = format!(
            "extends = 'starter'\n{more}\nsides.blue.units = []\nsides.blue.roster.file = '{}'",
            desk.path("a.csv").display()
        );
        Scenario::from_text("my.toml", &text).map_err(|error| error.to_string())
    };
    let costs = "troops.line.cost = 100\nmeasures.value = 'side.worth'\nturns = 1\nbattle.losses = { winner = 0, draw = 0, loser = 0 }";
    let value = |scenario: Result<Scenario, String>| {
        mean(&run(&scenario.unwrap(), &Options::with_runs(4)).unwrap(), "blue.value")
    };
    assert_eq!(value(open("troops,count,Cost\nline,2,70\nline,1,\n", costs)), 240.0);
    let points = "troops,Points\nline,70\n";
    assert_says(&open(points, costs).unwrap_err(), "`columns.cost = \"Points\"`");
    assert_eq!(value(open(points, &format!("{costs}\nsides.blue.roster.columns.cost = 'Points'"))), 70.0);
    assert!(open("troops,Cost,Points\nline,12 gc,dear\n", "").is_ok());
}
