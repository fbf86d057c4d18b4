//! Rules and settings that have no effect.

use itertools::Itertools;

use super::written::{Written, common_points};
use crate::army::{FieldName, Holder, SideStart};
use crate::campaign::file::{Model, Setup};
use crate::rules::house_rules::{HouseRule, Moment};
use crate::rules::pairing::challenge::OPPONENT;
use crate::source::{Diagnostic, Document, Node, Problems, Span, join_key};

const SETTLE_THE_RESULT: [&str; 4] = ["battle.when", "battle.fields", "battle.roll", "battle.draw_within"];

pub fn find(document: &Document, setup: &Setup, formulas: &[Written], problems: &mut Problems) {
    dead_settings(setup, problems);
    points_that_nothing_gives(document, setup, problems);
    rules_for_rounds_that_never_come(setup, problems);
    results_read_too_soon(document, setup, problems);
    rules_for_the_destroyed(document, setup, problems);
    for Written { formula, .. } in formulas.iter().filter(|own| SETTLE_THE_RESULT.contains(&own.key.as_str())) {
        read_before_the_battle(&formula.text, formula.span, problems);
    }
    keys_of_the_other_model(document, setup, problems);
    let initiative = setup.rules.iter().map(|rules| rules.initiative.span).find(|span| span.is_placed());
    let is_older = |span| document.sources.layer(span) < document.sources.layer(setup.outline.schedule.span);
    let is_idle = |span: &Span| !setup.has_challenges() && !is_older(*span);
    if let Some(span) = initiative.filter(is_idle) {
        let warning = Diagnostic::warning("`initiative` has no effect, as the sides make no challenges").at(span);
        problems.push(warning.mend("set `schedule = \"challenge\"`"));
    }
}

fn dead_settings(setup: &Setup, problems: &mut Problems) {
    let survey = &setup.survey;
    let is_own = |FieldName { holder, name }: &FieldName| match holder {
        Holder::Side => setup.rules.iter().any(|rules| rules.tracks.side.get(name).is_some()),
        Holder::Campaign => true,
        Holder::Unit => {
            let is_attribute =
                setup.kinds.iter().flat_map(|kind| &kind.attributes).any(|(known, _)| known.value == *name);
            name == "morale" || is_attribute || setup.rules.iter().any(|rules| rules.tracks.unit.get(name).is_some())
        }
    };
    for (name, &span) in survey.changed.iter().filter(|(name, _)| is_own(name) && !survey.read.contains(*name)) {
        let warning = Diagnostic::warning(format!("`{name}` is changed here, but no formula reads it")).at(span);
        problems.push(warning.mend("so this has no effect on who wins; use it in a formula, such as the battle's"));
    }
    let answers = setup.starts.iter().flat_map(|side| &side.policy).flat_map(|policy| policy.answers.iter());
    for (decision, _) in answers.filter(|(decision, _)| !survey.asked.contains(&decision.value)) {
        let warning = Diagnostic::warning(format!("no rule in this scenario asks `{decision}`")).at(decision.span);
        let what = if decision.value == OPPONENT.name {
            "set `schedule = \"challenge\"`"
        } else {
            "add the section that asks it"
        };
        problems.push(warning.mend(format!("so this answer has no effect; {what}")));
    }
}

/// A campaign that is won on a track which stays the same for every side is always drawn.
fn points_that_nothing_gives(document: &Document, setup: &Setup, problems: &mut Problems) {
    let Some(formula) = common_points(setup) else { return };
    let points = &formula.text;
    let Some(name) = points.trim().strip_prefix("side.") else { return };
    let track = format!("tracks.side.{name}");
    let has_own = |side: &SideStart| side.keys().any(|table| document.get(&format!("{table}.{track}")).is_some());
    let is_fixed = !setup.survey.changed.contains_key(&Holder::Side.field(name)) && !setup.starts.iter().any(has_own);
    if is_fixed && document.get(&track).is_some() {
        let warning = Diagnostic::warning(format!("nothing changes `{points}`, so the sides always tie on points"));
        let mend = format!("add a house rule with `change({points}, 1)`");
        problems.push(warning.at(formula.span).mend(mend));
    }
}

fn rules_for_rounds_that_never_come(setup: &Setup, problems: &mut Problems) {
    let rules = setup.rules.iter().flat_map(|rules| rules.house_rules.iter()).filter(|(_, rule)| rule.enabled);
    for (name, _) in rules.filter(|(name, _)| !setup.survey.steps.contains_key(&format!("house_rules.{name}"))) {
        let warning = Diagnostic::warning(format!("the house rule `{name}` is never played, as no battle has rounds"));
        problems.push(warning.at(name.span).mend("give it another `at`, or set `battle.model = \"rounds\"`"));
    }
}

/// What is written for each house rule that is played at one of two moments: each key, and its value.
fn written_at<'a>(moments: [Moment; 2], document: &'a Document, setup: &Setup) -> Vec<(String, &'a Node)> {
    let is_then = |rule: &HouseRule| moments.contains(&rule.at);
    let mut written = Vec::new();
    for (side, rules) in setup.starts.iter().zip(&setup.rules) {
        for (name, _) in rules.house_rules.iter().filter(|(_, rule)| rule.settings.as_ref().is_some_and(is_then)) {
            let general = join_key("house_rules", name);
            let own = side.keys().map(|table| format!("{table}.{general}")).collect_vec();
            written
                .extend([general].into_iter().chain(own).filter_map(|key| document.get(&key)).flat_map(Node::leaves));
        }
    }
    written
}

fn rules_for_the_destroyed(document: &Document, setup: &Setup, problems: &mut Problems) {
    if setup.kinds.iter().any(|kind| kind.may_live_on) {
        return;
    }
    for (key, node) in written_at([Moment::AfterRecovery, Moment::TurnEnd], document, setup) {
        let test = node.as_text().unwrap_or_default().replace(' ', "");
        if key == "when" && ["unit.hits==0", "unit.hits<=0", "unit.hits<1"].contains(&test.as_str()) {
            let warning = Diagnostic::warning("by this time a unit at 0 is destroyed, unless hits are due to it");
            problems.push(warning.at(node.span).mend(
                "to act on units at 0, play the rule at \"after_battle\", or give their troops `lives_on = true`",
            ));
        }
    }
}

fn results_read_too_soon(document: &Document, setup: &Setup, problems: &mut Problems) {
    let written = written_at([Moment::TurnStart, Moment::BeforeBattle], document, setup);
    for (_, node) in written.into_iter().filter(|(key, _)| key != "about") {
        read_before_the_battle(node.as_text().unwrap_or_default(), node.span, problems);
    }
}

fn read_before_the_battle(text: &str, span: Span, problems: &mut Problems) {
    let mut warn = |message: &str, mend: &str| problems.push(Diagnostic::warning(message).at(span).mend(mend));
    if text.contains("side.result") || text.contains("enemy.result") {
        warn("`result` is always `none` before the battle", "the result of the battle before is `last_result`");
    }
    for name in [".lost_this_battle", "battle.margin"].into_iter().filter(|name| text.contains(name)) {
        let message = format!("`{}` is always 0 before the battle", name.trim_start_matches('.'));
        warn(&message, "read it in a house rule at \"after_battle\" or later in the turn");
    }
}

/// A key of the other model is a slip, unless the model was changed in a later layer, which cannot take keys away.
fn keys_of_the_other_model(document: &Document, setup: &Setup, problems: &mut Problems) {
    let kinds = setup.battle_kinds();
    let models = kinds.iter().flat_map(|(_, terms)| terms.iter()).map(|battle| battle.model);
    let Ok(model) = { models }.all_equal_value() else { return };
    let layer = |span| document.sources.layer(span);
    let chosen_in = document.get("battle.model").and_then(|model| layer(model.span));
    for rules in &setup.rules {
        let keys = rules.battle.idle_keys().into_iter().filter(|&span| span.is_placed() && layer(span) >= chosen_in);
        let cohesion =
            rules.listed.cohesion.settings.as_ref().filter(|_| rules.listed.cohesion.enabled && model == Model::Quick);
        if let Some(span) = keys.chain(cohesion.map(|rule| rule.span)).next() {
            let message = format!("this has no effect, as battles are fought by the model \"{model}\"");
            problems.push(Diagnostic::warning(message).at(span).mend("it belongs to the other `battle.model`"));
        }
    }
}
