//! Things in a scenario that are lawful but surely, or probably, not what was meant.

use itertools::Either::{Left, Right};
use itertools::Itertools;

use super::rulebook::Rules;
use super::setup::Setup;
use crate::army::SideId;
use crate::rules::house_rules::{HouseRule, Moment};
use crate::source::{Diagnostic, Document, Node, Problems, Span, Spanned, Switch, Value, join_key};

pub fn find(document: &Document, setup: &Setup, problems: &mut Problems) {
    unknown_assumptions(document, setup, problems);
    switches_for_nothing(setup, problems);
    variant_called_base(setup, problems);
    // Any of the rest may be no more than what follows from an error.
    if !problems.has_errors() {
        names_made_by_a_slip(document, problems);
        changes_that_miss_a_side(document, setup, problems);
        dead_settings(setup, problems);
        rules_for_rounds_that_never_come(setup, problems);
        results_read_too_soon(document, setup, problems);
        unequal_battles(setup, problems);
        super::terms::warn_of_idle_keys(document, setup, problems);
    }
}

/// Whether a dotted key is `outer`, or lies inside it.
fn is_within(key: &str, outer: &str) -> bool {
    key.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// `house_rules.wintr.enabled = false` would leave `winter` in play.
fn switches_for_nothing(setup: &Setup, problems: &mut Problems) {
    fn split<'a, T: 'a>(
        switches: impl Iterator<Item = (&'a Spanned<String>, &'a Switch<T>)>,
    ) -> (Vec<&'a str>, Vec<&'a Spanned<String>>) {
        switches
            .partition_map(|(name, switch)| if switch.settings.is_some() { Left(name.as_str()) } else { Right(name) })
    }
    let house_rules = split(setup.rules.iter().flat_map(|rules| rules.house_rules.iter()));
    for (what, (known, bare)) in [("house rule", house_rules), ("ending", split(setup.outline.endings.iter()))] {
        for name in bare.into_iter().filter(|name| !known.contains(&name.as_str())) {
            problems.push(Diagnostic::unknown(what, name, known.iter().unique()).at(name.span));
        }
    }
}

fn variant_called_base(setup: &Setup, problems: &mut Problems) {
    for (name, _) in setup.outline.variants.iter().filter(|(name, _)| name.value == "base") {
        let error = Diagnostic::error("`base` is what results call the scenario without a variant").at(name.span);
        problems.push(error.mend("give this variant another name"));
    }
}

fn unknown_assumptions(document: &Document, setup: &Setup, problems: &mut Problems) {
    for (key, _) in setup.outline.assumptions.iter().filter(|(key, guess)| guess.enabled && document.get(key).is_none())
    {
        let known =
            document.root.leaves().into_iter().map(|(key, _)| key).filter(|key| !key.starts_with("assumptions"));
        problems.push(Diagnostic::unknown("setting", key, known).at(key.span));
    }
}

/// Setting `values.persuit` makes a new value that nothing uses, and would show "no effect".
fn names_made_by_a_slip(document: &Document, problems: &mut Problems) {
    const SECTIONS: [&str; 8] =
        ["values", "terms", "decisions", "policies", "variants", "tracks.side", "tracks.unit", "supply.stores"];
    let leaves = document.root.leaves();
    for key in document.added() {
        let side = key.strip_prefix("sides.").and_then(|rest| rest.split_once('.'));
        let within_side = side.map_or(&**key, |(_, rest)| rest);
        let Some(rest) = SECTIONS.iter().find_map(|section| within_side.strip_prefix(section)?.strip_prefix('.'))
        else {
            continue;
        };
        let section = &key[..key.len() - rest.len() - 1];
        let name = rest.split('.').next().unwrap_or(rest);
        let own = format!("{section}.{name}");
        let has_word = |text: &str| text.split(|c: char| !c.is_alphanumeric() && c != '_').contains(&name);
        let mentions = |node: &Node| matches!(&node.value, Value::Text(text) if text == name || has_word(text));
        let is_added = |path: &str| document.added().iter().any(|added| is_within(path, added));
        let is_new = leaves.iter().all(|(path, _)| !is_within(path, &own) || is_added(path));
        let is_a_store_in_use =
            ["unit_uses", "side_uses"].iter().any(|uses| document.get(&format!("{own}.{uses}")).is_some());
        let overrides_general =
            side.is_some() && document.get(&within_side[..within_side.len() - rest.len() + name.len()]).is_some();
        if is_new && !is_a_store_in_use && !overrides_general && !leaves.iter().any(|(_, node)| mentions(node)) {
            let known = document
                .get(section)
                .and_then(Node::as_table)
                .into_iter()
                .flat_map(|table| table.keys())
                .filter(|known| *known != name);
            let error = Diagnostic::unknown("name", name, known)
                .at(document.get(key).map_or(Span::default(), |node| node.span));
            problems.push(Diagnostic {
                message: format!("[{section}] has no `{name}`, and nothing would use one"),
                ..error
            });
        }
    }
}

/// The places where a side's rules replace a general value with another: the key, the general value and the side's.
fn overridden<'a>(key: String, general: &'a Node, own: &'a Node) -> Vec<(String, &'a Node, &'a Node)> {
    match (general.as_table(), own.as_table()) {
        (Some(general), Some(own)) => own
            .iter()
            .filter_map(|(name, own)| Some(overridden(join_key(&key, &name), general.get(&name)?, own)))
            .concat(),
        _ if general == own => Vec::new(),
        _ => vec![(key, general, own)],
    }
}

fn changes_that_miss_a_side(document: &Document, setup: &Setup, problems: &mut Problems) {
    let is_changed = |key: &str| document.changed().iter().any(|set| is_within(key, set) || is_within(set, key));
    let last_layer = |node: &Node| node.leaves().iter().map(|(_, leaf)| document.sources.layer(leaf.span)).max();
    for side in &setup.starts {
        let path = join_key("sides", &side.name);
        let overrides = document.get(&path).map_or_else(Node::empty, |side| side.split(Rules::FIELDS).0);
        for (key, general, own) in overridden(String::new(), &document.root, &overrides) {
            let is_missed = match (is_changed(&key), is_changed(&format!("{path}.{key}"))) {
                (true, false) => true,
                (false, true) => false,
                _ => last_layer(general) > last_layer(own),
            };
            if is_missed {
                let name = &side.name;
                let warning = Diagnostic::warning(format!("the change to `{key}` misses {name}, which overrides it"));
                problems.push(warning.at(own.span).mend(format!("to change it for {name} too, set `{path}.{key}`")));
            }
        }
    }
}

fn dead_settings(setup: &Setup, problems: &mut Problems) {
    let survey = &setup.survey;
    let is_own = |name: &str| match name.split_once('.') {
        Some(("side", name)) => setup.rules.iter().any(|rules| rules.tracks.side.get(name).is_some()),
        Some((_, name)) => {
            let is_attribute =
                setup.kinds.iter().flat_map(|kind| &kind.attributes).any(|(known, _)| known.value == name);
            name == "morale" || is_attribute || setup.rules.iter().any(|rules| rules.tracks.unit.get(name).is_some())
        }
        None => false,
    };
    for (name, &span) in survey.changed.iter().filter(|(name, _)| is_own(name) && !survey.read.contains(*name)) {
        let warning = Diagnostic::warning(format!("`{name}` is changed here, but no formula reads it")).at(span);
        problems.push(warning.mend("so this has no effect on who wins; use it in a formula, such as the battle's"));
    }
    let answers = setup.starts.iter().flat_map(|side| &side.policy).flat_map(|policy| policy.answers.iter());
    for (decision, _) in answers.filter(|(decision, _)| !survey.asked.contains(&decision.value)) {
        let warning = Diagnostic::warning(format!("no rule in this scenario asks `{decision}`")).at(decision.span);
        problems.push(warning.mend("so this answer has no effect; add the section that asks it"));
    }
}

fn rules_for_rounds_that_never_come(setup: &Setup, problems: &mut Problems) {
    let rules = setup.rules.iter().flat_map(|rules| rules.house_rules.iter()).filter(|(_, rule)| rule.enabled);
    for (name, _) in rules.filter(|(name, _)| !setup.survey.steps.contains_key(&format!("house_rules.{name}"))) {
        let warning = Diagnostic::warning(format!("the house rule `{name}` is never played, as no battle has rounds"));
        problems.push(warning.at(name.span).mend("give it another `at`, or set `battle.model = \"rounds\"`"));
    }
}

fn results_read_too_soon(document: &Document, setup: &Setup, problems: &mut Problems) {
    for (side, rules) in setup.starts.iter().zip(&setup.rules) {
        let is_early = |rule: &HouseRule| matches!(rule.at, Moment::TurnStart | Moment::BeforeBattle);
        for (name, _) in rules.house_rules.iter().filter(|(_, rule)| rule.settings.as_ref().is_some_and(is_early)) {
            let general = join_key("house_rules", name);
            let own = format!("{}.{general}", join_key("sides", &side.name));
            let leaves = [general, own].into_iter().filter_map(|key| document.get(&key)).flat_map(Node::leaves);
            let reads_result = |text: &str| text.contains("side.result") || text.contains("enemy.result");
            for (_, node) in leaves.filter(|(key, node)| key != "about" && node.as_text().is_some_and(reads_result)) {
                let warning = Diagnostic::warning("`result` is always `none` before the battle").at(node.span);
                problems.push(warning.mend("the result of the battle before is `last_result`"));
            }
        }
    }
}

fn unequal_battles(setup: &Setup, problems: &mut Problems) {
    let battles =
        (0..setup.starts.len()).map(|side| setup.fixtures.battles(SideId(side), setup.turns.clone())).collect_vec();
    if !battles.iter().all_equal() {
        let counts =
            setup.starts.iter().zip(battles).map(|(side, battles)| format!("{} {battles}", side.name)).join(", ");
        let span =
            Some(setup.outline.schedule.span()).filter(|span| span.is_placed()).unwrap_or(setup.outline.turns.span);
        let warning = Diagnostic::warning(format!("the sides get unequal numbers of battles: {counts}")).at(span);
        problems.push(warning.mend(format!("the schedule repeats every {} turns", setup.fixtures.cycle())));
    }
}
