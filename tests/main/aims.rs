//! What `compare` makes of a scenario's aims.

use musterroll::{Options, Presentation, Scenario, compare, run};

use crate::battlefield::{Battlefield, STANDOFF};
use crate::binary::assert_says;

/// Blue loses `before` hits in the variant, and `now` under the rules as written.
fn aiming(want: &str, before: &str, now: &str) -> Battlefield {
    let aim = format!(r#"{{ want = "{want}", hope = "battles cost the right amount", without = "old" }}"#);
    Battlefield::new(&format!(
        "{STANDOFF}\nvariants.old.sides.red.battle.attack = {before}\naims.lost_to_battle = {aim}"
    ))
    .with(&[("battle.rounds", "1"), ("sides.red.afresh", "true"), ("sides.red.battle.attack", now)])
}

fn answer(field: &Battlefield) -> String {
    let rules = field.scenario();
    compare(&rules, &[rules.with_variant("old").unwrap()], &Options::with_runs(100)).unwrap().answer().join(" ")
}

#[test]
fn the_verdict_follows_the_size_and_the_way_of_the_change() {
    for (want, before, now, verdict) in [
        ("less", "8", "2", "The rule does what was hoped: set against `old`, it lowers Blue's"),
        ("less", "8", "7", "The rule helps, but only a little"),
        ("less", "8", "8", "The rule does not do that"),
        ("less", "2", "8", "The rule works against that: set against `old`, it raises"),
        ("more", "2", "8", "The rule does what was hoped"),
    ] {
        assert_says(&answer(&aiming(want, before, now)), verdict);
    }
}

#[test]
fn a_variant_is_told_as_for_the_better_or_the_worse() {
    assert_says(&answer(&aiming("less", "8", "2")), "from 2 to 8 (for the worse)");
    assert_says(&answer(&aiming("more", "8", "2")), "from 2 to 8 (for the better)");
}

#[test]
fn an_aim_is_no_concern_of_an_enemy_that_is_raised_afresh() {
    let sudan = Scenario::open("sudan").unwrap();
    let compared = compare(&sudan, &[sudan.with_variant("no_option").unwrap()], &Options::with_runs(2000)).unwrap();
    assert_says(&compared.answer()[0], "lowers Imperial column's share of melees lost");
    assert!(!compared.to_text(None).contains("Mahdist"));
}

#[test]
fn an_aim_must_name_a_real_measure_and_a_real_variant() {
    let refusal = |setting| {
        let rules = aiming("less", "8", "2").with(&[setting]).scenario();
        run(&rules, &Options::with_runs(1)).err().unwrap().to_string()
    };
    assert_says(&refusal(("aims.final_hit.want", "more")), "did you mean `final_hits`?");
    assert_says(&refusal(("aims.lost_to_battle.without", "olde")), "did you mean `old`?");
}
