//! Changes that miss what they were aimed at.

use itertools::Either::{Left, Right};
use itertools::Itertools;

use crate::campaign::file::{Setup, SideRules, Variant};
use crate::source::{Diagnostic, Document, Node, NodeValue, Problems, Span, Spanned, Switch, join_key};

/// Whether a dotted key is `outer`, or lies inside it.
fn is_within(key: &str, outer: &str) -> bool {
    key.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// `house_rules.wintr.enabled = false` would leave `winter` in play.
pub fn switches_for_nothing(setup: &Setup, problems: &mut Problems) {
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

pub fn variant_called_base(setup: &Setup, problems: &mut Problems) {
    for (name, _) in setup.outline.variants.iter().filter(|(name, _)| Variant::from(&name.value) == Variant::AsWritten)
    {
        let error = Diagnostic::error("`base` is what results call the scenario without a variant").at(name.span);
        problems.push(error.mend("give this variant another name"));
    }
}

pub fn unknown_assumptions(document: &Document, setup: &Setup, problems: &mut Problems) {
    for (key, _) in setup.outline.assumptions.iter().filter(|(key, guess)| guess.enabled && document.get(key).is_none())
    {
        let known =
            document.root.leaves().into_iter().map(|(key, _)| key).filter(|key| !key.starts_with("assumptions"));
        problems.push(Diagnostic::unknown("setting", key, known).at(key.span));
    }
}

/// Setting `values.persuit` makes a new value that nothing uses, and would show "no effect".
pub fn names_made_by_a_slip(document: &Document, setup: &Setup, problems: &mut Problems) {
    const SECTIONS: [&str; 8] =
        ["values", "terms", "decisions", "policies", "variants", "tracks.side", "tracks.unit", "tracks.campaign"];
    let rules = setup.rules.iter().flat_map(|rules| rules.listed.written());
    let idle =
        rules.flat_map(|(key, rule, _)| rule.idle_entries().into_iter().map(move |entry| format!("{key}.{entry}")));
    let idle = idle.collect_vec();
    let leaves = document.root.leaves();
    for key in document.added() {
        let side = key.strip_prefix("sides.").and_then(|rest| rest.split_once('.'));
        let within_side = side.map_or(&**key, |(_, rest)| rest);
        let of_rule = idle
            .iter()
            .filter(|entry| is_within(within_side, entry))
            .filter_map(|entry| Some(entry.rsplit_once('.')?.0));
        let Some(rest) = SECTIONS
            .into_iter()
            .chain(of_rule)
            .find_map(|section| within_side.strip_prefix(section)?.strip_prefix('.'))
        else {
            continue;
        };
        let section = &key[..key.len() - rest.len() - 1];
        let name = rest.split('.').next().unwrap_or(rest);
        let own = format!("{section}.{name}");
        let has_word = |text: &str| text.split(|c: char| !c.is_alphanumeric() && c != '_').contains(&name);
        let mentions = |node: &Node| matches!(&node.value, NodeValue::Text(text) if text == name || has_word(text));
        let is_added = |path: &str| document.added().iter().any(|added| is_within(path, added));
        let is_new = leaves.iter().all(|(path, _)| !is_within(path, &own) || is_added(path));
        let overrides_general =
            side.is_some() && document.get(&within_side[..within_side.len() - rest.len() + name.len()]).is_some();
        if is_new && !overrides_general && !leaves.iter().any(|(_, node)| mentions(node)) {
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

pub fn changes_that_miss_a_side(document: &Document, setup: &Setup, problems: &mut Problems) {
    let is_changed = |key: &str| document.changed().iter().any(|set| is_within(key, set) || is_within(set, key));
    let last_layer = |node: &Node| node.leaves().iter().map(|(_, leaf)| document.sources.layer(leaf.span)).max();
    for name in setup.starts.iter().flat_map(|side| &side.tables).unique() {
        let path = join_key("sides", name);
        let overrides = document.get(&path).map_or_else(Node::empty, |side| side.split(&SideRules::keys()).0);
        for (key, general, own) in overridden(String::new(), &document.root, &overrides) {
            let is_missed = match (is_changed(&key), is_changed(&format!("{path}.{key}"))) {
                (true, false) => true,
                (false, true) => false,
                _ => last_layer(general) > last_layer(own),
            };
            if is_missed {
                let warning = Diagnostic::warning(format!("the change to `{key}` misses {name}, which overrides it"));
                problems.push(warning.at(own.span).mend(format!("to change it for {name} too, set `{path}.{key}`")));
            }
        }
    }
}
