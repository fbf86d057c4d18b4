//! The rules that each worked example is played on: those of the file that holds it, whatever is laid over them.

use std::collections::HashMap;

use crate::campaign::built_in::BUILT_IN;
use crate::campaign::file::{Example, Variant};
use crate::campaign::scenario::Scenario;
use crate::source::{Diagnostic, Document, Error, Node, NodeValue, Span};

/// What plays no part in an example.
const NOT_PLAYED: [&str; 3] = ["examples", "assumptions", "variants"];

/// A worked example, and the rules to play it on.
pub struct Placed {
    pub name: String,
    /// The scenario whose `[examples]` has it.
    pub holder: Scenario,
    /// Every setting. Its spans are the holder's.
    pub rules: Node,
    /// The file that the rules are from, if they are not those of the scenario that was asked.
    pub from: Option<String>,
}

fn as_written<'a>(document: &'a Document, name: &str) -> Option<&'a Node> {
    document.root.get("examples")?.get(name)
}

fn rules_of(scenario: &Scenario) -> Node {
    scenario.document().root.split(&NOT_PLAYED).1
}

pub fn example<'a>(scenario: &'a Scenario, name: &str) -> Option<&'a Example> {
    scenario.setup().outline.examples.get(name)?.settings.as_ref()
}

/// Each worked example that is switched on.
pub fn place_all(scenario: &Scenario) -> Result<Vec<Placed>, Error> {
    let (mut opened, own_rules) = (HashMap::new(), rules_of(scenario));
    let examples = scenario.setup().outline.examples.iter().filter(|(_, example)| example.enabled);
    let place = |name: &str| {
        let (holder, file) =
            home_of(scenario, name, &mut opened).map_or((scenario.clone(), None), |(home, file)| (home, Some(file)));
        let (rules, from) = saved_rules(&holder, name)?.unwrap_or_else(|| (rules_of(&holder), file));
        Ok(Placed { name: name.into(), holder, from: from.filter(|_| rules != own_rules), rules })
    };
    examples.map(|(name, _)| name.as_str()).map(place).collect()
}

/// The first whole scenario that has the example as it now stands, with its name: the last file to write any of it,
/// or else the file that extends that one, and so on. `opened` keeps what each file came to.
fn home_of(
    scenario: &Scenario,
    name: &str,
    opened: &mut HashMap<Span, Option<Scenario>>,
) -> Option<(Scenario, String)> {
    let (sources, written) = (&scenario.document().sources, as_written(scenario.document(), name)?);
    let last = written.leaves().into_iter().map(|(_, leaf)| leaf.span).max_by_key(|&span| sources.layer(span))?;
    sources.files_around(last).into_iter().find_map(|(file, file_name)| {
        let open = || match scenario.document().file_alone(file, BUILT_IN)? {
            alone if alone.root == scenario.document().root => Some(scenario.clone()),
            alone => Scenario::new(alone, Variant::AsWritten).ok(),
        };
        let home = opened.entry(file).or_insert_with(open).clone()?;
        (as_written(home.document(), name) == Some(written)).then_some((home, file_name))
    })
}

/// The rules that a `run.json` keeps for an example, and the file that they were from.
fn saved_rules(scenario: &Scenario, name: &str) -> Result<Option<(Node, Option<String>)>, Error> {
    let Some(Example { rules: Some(rules), from, .. }) = example(scenario, name) else { return Ok(None) };
    let shared = rules.as_text().and_then(|other| example(scenario, other)?.rules.as_ref()).unwrap_or(rules);
    if shared.as_table().is_none() {
        let error = Diagnostic::error("`rules` should be a whole scenario, or the name of an example that has one");
        return Err(scenario.refuse(vec![error.at(rules.span).mend("to change a rule for this example, use `given`")]));
    }
    Ok(Some((shared.clone(), Some(from.as_deref().unwrap_or(name).into()))))
}

/// A scenario's document, in which each worked example that is played on other rules carries them, so that it needs no
/// other file.
pub fn document_to_save(scenario: &Scenario) -> Result<Document, Error> {
    let (mut document, mut saved) = (scenario.document().clone(), Vec::<(String, Node)>::new());
    for Placed { name, rules, from, .. } in place_all(scenario)? {
        let examples = document.root.as_table_mut().and_then(|root| root.get_mut("examples")?.as_table_mut());
        let Some((from, Node { value: NodeValue::Table(example), .. })) =
            from.zip(examples.and_then(|all| all.get_mut(&name)))
        else {
            continue;
        };
        if example.get("rules").is_none() {
            let first = saved.iter().find(|(_, known)| *known == rules).map(|(first, _)| Node::text(first));
            saved.extend(first.is_none().then(|| (name, rules.clone())));
            example.insert("from", Span::default(), Node::text(&from));
            example.insert("rules", Span::default(), first.unwrap_or(rules));
        }
    }
    Ok(document)
}
