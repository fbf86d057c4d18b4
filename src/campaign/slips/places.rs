//! Keys that belong above the first heading, written below one. TOML puts every line under the heading before it.

use super::mentions::{Mentions, OF_FORMULAS};
use crate::campaign::file::is_top_level;
use crate::source::{Diagnostic, DiagnosticKind, Document, Node, NodeValue, Problems, Spanned, join_key};

/// The keys that no section has.
const OF_THE_CAMPAIGN: [&str; 6] = ["playoffs", "turns", "first_turn", "turn_name", "schedule", "extends"];
const MOVE: &str = "move this line above the first heading";

/// A key under a heading that is also a key of the scenario itself.
struct Stray<'a> {
    heading: String,
    key: Spanned<&'a str>,
    node: &'a Node,
}

/// Variants and examples hold layers, which are looked at when they are laid on.
fn strays(root: &Node) -> Vec<Stray<'_>> {
    fn search<'a>(node: &'a Node, heading: &str, found: &mut Vec<Stray<'a>>) {
        if let NodeValue::Array(items) = &node.value {
            items.iter().for_each(|item| search(item, heading, found));
        }
        for (key, node) in node.as_table().into_iter().flat_map(|table| table.iter()) {
            if !heading.is_empty() && is_top_level(&key) {
                found.push(Stray { heading: heading.into(), key, node });
            }
            let is_layer = heading.is_empty() && ["variants", "examples"].contains(&key);
            if !is_layer && matches!(node.value, NodeValue::Table(_) | NodeValue::Array(_)) {
                search(node, &join_key(heading, &key), found);
            }
        }
    }
    let mut found = Vec::new();
    search(root, "", &mut found);
    found
}

pub fn find(document: &Document, mentions: &Mentions, problems: &mut Problems) {
    for Stray { heading, key, node } in strays(&document.root) {
        let (is_table, is_text) = (node.as_table().is_some(), matches!(node.value, NodeValue::Text(_)));
        let is_astray = match (heading.as_str(), key.value) {
            (heading, _) if is_table => OF_FORMULAS.contains(&heading),
            (heading, "name" | "about") => is_text && OF_FORMULAS.contains(&heading) && !mentions.has(&key),
            ("measures", "turns" | "first_turn" | "playoffs") if is_text => false,
            (heading, "playoffs") if !OF_FORMULAS.contains(&heading) || mentions.has(&key) => false,
            (heading, _) if heading.starts_with("choices.") && matches!(node.value, NodeValue::Array(_)) => false,
            (_, key) => OF_THE_CAMPAIGN.contains(&key) && !mentions.has_field(key),
        };
        if is_astray {
            let message = format!("`{key}` is a setting of the whole campaign, but here it is under [{heading}]");
            let is_typed = document.sources.is_setting(key.span);
            let mend = if is_typed { format!("write `--set {key}=...`") } else { MOVE.into() };
            problems.push(Diagnostic::slip(message).at(key.span).mend(mend));
        }
    }
}

/// Mends `recovery.loser = ...` under `[merging]`, which has been reported as a key that [merging] does not know.
pub fn explain_strays(document: &Document, problems: &mut Problems) {
    if !problems.has_errors() {
        return;
    }
    let strays = strays(&document.root);
    problems.amend(|problem| {
        let stray = strays.iter().find(|stray| stray.key.span == problem.span && stray.node.as_table().is_some());
        if let Some(Stray { key, .. }) = stray.filter(|_| problem.kind == Some(DiagnosticKind::Unknown)) {
            problem.mend = Some(format!("if this is the scenario's own [{key}], {MOVE}"));
        }
    });
}
