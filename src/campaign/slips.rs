//! Things in a scenario that are lawful but surely, or probably, not what was meant.

use itertools::Itertools;

use super::setup::Setup;
use crate::army::SideId;
use crate::source::{Diagnostic, Document, Node, Problems, Span, Value, join_key};

pub fn find(document: &Document, setup: &Setup, problems: &mut Problems) {
    unknown_assumptions(document, setup, problems);
    names_made_by_a_slip(document, problems);
    changes_that_miss_a_side(document, setup, problems);
    dead_settings(setup, problems);
    unequal_battles(setup, problems);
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
    const SECTIONS: [&str; 7] = ["values", "terms", "decisions", "policies", "variants", "tracks.side", "tracks.unit"];
    for key in document.added() {
        let Some((section, rest)) =
            SECTIONS.iter().find_map(|section| Some((*section, key.strip_prefix(section)?.strip_prefix('.')?)))
        else {
            continue;
        };
        let (name, leaves) = (rest.split('.').next().unwrap_or(rest), document.root.leaves());
        let own = format!("{section}.{name}");
        let is_own = |path: &str| path.strip_prefix(&own).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let mentions = |node: &Node| matches!(&node.value, Value::Text(text) if text.split(|c: char| !c.is_alphanumeric() && c != '_').contains(&name) || text == name);
        let is_new = leaves
            .iter()
            .all(|(path, _)| !is_own(path) || document.added().iter().any(|added| path.starts_with(added)));
        if is_new && !leaves.iter().any(|(_, node)| mentions(node)) {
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

fn changes_that_miss_a_side(document: &Document, setup: &Setup, problems: &mut Problems) {
    let file_of = |span| document.sources.place(span).map(|place| place.split(':').next().map(String::from));
    let is_changed = |key: &str| document.changed().iter().any(|changed| key.starts_with(changed.as_str()));
    for side in &setup.starts {
        let path = join_key("sides", &side.name);
        let overrides =
            document.get(&path).map(|side| side.split(super::rulebook::Rules::FIELDS).0).unwrap_or_else(Node::empty);
        for (key, own) in overrides.leaves() {
            let Some(general) = document.get(&key).filter(|general| *general != own) else { continue };
            // A file's text comes before that of the files which it extends.
            let is_in_later_layer = general.span < own.span && file_of(general.span) != file_of(own.span);
            if (is_changed(&key) || is_in_later_layer) && !is_changed(&format!("{path}.{key}")) {
                let warning =
                    Diagnostic::warning(format!("the change to `{key}` misses {}, which overrides it", side.name));
                problems
                    .push(warning.at(own.span).mend(format!("to change it for {} too, set `{path}.{key}`", side.name)));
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
