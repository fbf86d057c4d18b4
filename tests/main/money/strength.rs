//! Strength by the designer's own formula.

use musterroll::{Options, Presentation};

use super::{blues, loaded, played, refusal, shop, told};
use crate::binary::assert_says;

/// Each of blue's units loses 4 hits, and recovers 1.
const MAULED: &str = "battle.losses.winner = 4\nrecovery = { winner = '25%', draw = 0, loser = 0 }\n";

#[test]
fn every_figure_of_strength_is_counted_by_the_formula() {
    let layer = format!("{MAULED}strength = 'unit.cost * unit.hits / unit.full'");
    // Each foot goes from 100 to 60 to 70, and the horse from 150 to 0 to 37.5, which is rounded up.
    let names = ["lost_to_battle", "gained_from_recovery", "final_hits", "final_strength", "effective_recovery"];
    assert_eq!(blues(&layer, names), [230.0, 58.0, 178.0, 178.0 / 350.0, 0.25]);
    let results = played(&layer, 4);
    let curve =
        |name| results.course(Some("blue"), name).unwrap().points.iter().map(|at| at.mean.value).collect::<Vec<_>>();
    assert_eq!([curve("hits"), curve("hits.cavalry")], [[350.0, 178.0], [150.0, 38.0]]);
    assert_says(&results.to_text(None), "Hits lost in battle that are regained");
    assert_says(&told(&layer), "Blue has 178 points in 3 units");
    assert_says(&told(&format!("{layer}\nstrength_name = 'crowns'")), "Blue has 178 crowns in 3 units");
}

#[test]
fn a_unit_with_no_hits_has_no_strength() {
    let layer = "battle.losses.winner = 4\ntroops.horse.lives_on = true\nstrength = 'unit.cost'\n\
        measures = { value = 'side.worth', mine = 'side.strength', summed = 'sum(unit.strength)' }";
    assert_eq!(
        blues(layer, ["final_hits", "lost_to_battle", "value", "mine", "summed"]),
        [200.0, 150.0, 350.0, 200.0, 200.0]
    );
}

#[test]
fn a_rule_that_changes_only_a_grade_is_among_the_gains() {
    let layer = "strength = 'unit.hits * unit.grade'\ntracks.unit.grade = 2\n\
        house_rules.drill = { at = 'turn_end', each = 'unit', do = ['change(unit.grade, 1)'] }";
    assert_eq!(blues(layer, ["gained_from_drill", "final_strength"]), [24.0, 1.5]);
    assert_eq!(loaded(layer).warnings(), [""; 0]);
}

#[test]
fn merging_and_buying_are_each_counted_once() {
    let layer = format!(
        "strength = 'unit.cost'\nbattle.losses.winner = 1\nmerging = {{}}\nsides.blue.policy = 'p'\n\
         policies.p.disband = 'unit.troops == foot'\n{}",
        shop(150, "")
    );
    // It buys horse, and after the battle gives up one of its foot.
    assert_eq!(blues(&layer, ["gained_from_buying", "lost_to_merging", "final_hits"]), [150.0, 100.0, 400.0]);
}

#[test]
fn the_report_names_its_unit() {
    let layer = format!("{MAULED}strength = 'unit.cost * unit.hits / unit.full'\nsides.red.afresh = true");
    let page = musterroll::report(&loaded(&layer), &Options::with_runs(200)).unwrap().to_markdown();
    assert_says(&page, "On average an army loses 172 points in battle that recovery does not give back");
}

#[test]
fn it_reads_only_the_unit_and_rolls_no_dice() {
    for name in ["side.hits", "turn", "unit.strength"] {
        assert_says(&refusal(&format!("strength = '{name}'")), "`strength` is worked out for one unit");
    }
    assert_says(&refusal("strength = 'unit.hits * d6'"), "`strength` cannot roll dice");
}
