//! A store is never held to its limits in silence.

use crate::binary::{Desk, assert_says};

fn desk(store: &str, action: &str) -> Desk {
    let rule = format!("house_rules.raid = {{ at = 'turn_end', do = ['{action}'] }}");
    Desk::with(&[("my.toml", &format!("extends = 'starter'\nturns = 1\nsupply.stores.food = {store}\n{rule}"))])
}

#[test]
fn the_trace_tells_of_whatever_does_not_fit() {
    let diary = desk("{ start = 8, max = 10, resupply = 5 }", "change(side.food, -14)").run("trace my.toml");
    assert_says(&diary, "Blue can hold only 10 food, and has no room for 3");
    assert_says(&diary, "Blue has too little food to give up, by 4");
    let diary = desk("{ resupply = 'side.hits - 200' }", "change(side.food, 1)").run("trace my.toml");
    assert_says(&diary, "For Blue, supply.stores.food.resupply comes to -86, which counts as 0");
}

#[test]
fn a_store_may_reach_the_limit_and_not_pass_it() {
    let full = "{ start = 999999999, resupply = 1 }";
    assert_says(&desk(full, "change(side.food, 0)").run("trace my.toml"), "now 1000000000");
    let refused = desk(full, "change(side.food, 1)").attempt("run my.toml --runs 1");
    assert_eq!(refused.code, 2);
    assert_says(&refused.err, "in run 1, this comes to more than any store can hold");
}

#[test]
fn taking_more_than_there_can_be_is_pointed_out() {
    let said = desk("{ start = 5 }", "set(side.food, -1)").attempt("run my.toml --runs 1").err;
    assert_says(&said, "warning: this always takes more `food` than there is");
}
