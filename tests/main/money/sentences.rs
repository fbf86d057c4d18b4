//! What is said of buying, in campaigns whose truth is known.

use musterroll::parts::{Concern, Finding, Remedy};
use musterroll::{Options, Presentation};

use super::{blues, loaded, played, shop};
use crate::binary::assert_says;

/// Blue is the only player.
fn solo(more: &str, buying: &str) -> String {
    format!("sides.red.afresh = true\n{more}\n{}", shop(0, buying))
}

fn said(layer: &str) -> String {
    played(layer, 2000).to_text(None)
}

#[test]
fn it_says_where_the_money_goes() {
    let worn = "turns = 2\nbattle.losses.winner = 1";
    assert_says(&said(&solo("", "income = 250")), "On average Blue spends 250 on 2.0 new units.");
    assert_says(&said(&solo(worn, "income = 20\nrepair = 10")), "On average Blue spends 30, all of it on repairs.");
    assert_says(
        &said(&solo(worn, "income = 70\nrepair = 10")),
        "On average Blue spends 100 on 1.0 new units and 30 on repairs.",
    );
    assert_says(&said(&solo("", "income = 20")), "No player spends any money.");
    assert_says(&said(&shop(250, "")), "On average an army spends 125 on 1.0 new units.");
}

#[test]
fn money_is_unspent_unless_it_is_kept_on_purpose() {
    let rich = solo("turns = 2", "income = 300\nmost_units = 4");
    assert_says(&said(&rich), "Blue has more money than it can use: 75% of it is never spent.");
    let thrifty = format!("sides.blue.policy = 'p'\npolicies.p.keep = 450\n{rich}");
    assert_eq!(blues(&thrifty, ["unspent.gold"]), [0.0]);
    assert!(!said(&thrifty).contains("more money than"));
    let allowance = solo("turns = 2", "income = 120").replace("gold = 0", "gold = { start = 0, lasts = 'turn' }");
    assert_eq!(blues(&allowance, ["unspent.gold"]), [40.0 / 240.0]);
}

#[test]
fn a_cap_should_bind_now_and_then() {
    let capped = |cap: i64| said(&solo("turns = 2", &format!("income = 100\ncap = {cap}")));
    assert_says(&capped(400), "The cap nearly always holds Blue back: it cuts short 100% of the chances to buy.");
    assert_says(&capped(550), "The cap hardly ever holds Blue back: it cuts short 0% of the chances to buy.");
    assert!(!capped(450).contains("holds Blue back"));
}

#[test]
fn the_report_mends_money_that_piles_up() {
    let layer = solo("sides.blue.battle.roll = '2 * d2 - 3'", "income = 400\nmost_units = 4");
    let report = musterroll::report(&loaded(&layer), &Options::with_runs(1000)).unwrap();
    let mend = report.findings.iter().find_map(|finding| match finding {
        Finding::Breach { reading, mend } if reading.standard.concern == Concern::Rule("buying") => mend.as_ref(),
        _ => None,
    });
    // Half the income leaves 50 of 200 unspent, and two more units leave 50 of 400.
    let remedy = |key: &str, value: &str| Remedy::Set { key: format!("sides.blue.buying.{key}"), value: value.into() };
    let found = &mend.unwrap().remedy;
    assert!([remedy("income", "200"), remedy("most_units", "6")].contains(found), "{found:?}");
    assert_says(&report.to_markdown(), "Blue has more money than it can use");
}
