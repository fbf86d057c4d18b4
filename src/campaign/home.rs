//! The rules that each worked example is played on: those of the file that holds it, whatever is laid over them.

use std::collections::HashMap;

use super::example::Example;
use super::{BUILT_IN, Scenario};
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

impl Scenario {
    pub(super) fn example(&self, name: &str) -> Option<&Example> {
        self.setup().outline.examples.get(name)?.settings.as_ref()
    }

    /// Each worked example that is switched on.
    pub(super) fn placed_examples(&self) -> Result<Vec<Placed>, Error> {
        let (mut opened, own_rules) = (HashMap::new(), rules_of(self));
        let examples = self.setup().outline.examples.iter().filter(|(_, example)| example.enabled);
        let place = |name: &str| {
            let (holder, file) =
                self.home_of(name, &mut opened).map_or((self.clone(), None), |(home, file)| (home, Some(file)));
            let (rules, from) = holder.saved_rules(name)?.unwrap_or_else(|| (rules_of(&holder), file));
            Ok(Placed { name: name.into(), holder, from: from.filter(|_| rules != own_rules), rules })
        };
        examples.map(|(name, _)| name.as_str()).map(place).collect()
    }

    /// The first whole scenario that has the example as it now stands, with its name: the last file to write any of it,
    /// or else the file that extends that one, and so on. `opened` keeps what each file came to.
    fn home_of(&self, name: &str, opened: &mut HashMap<Span, Option<Scenario>>) -> Option<(Scenario, String)> {
        let (sources, written) = (&self.document().sources, as_written(self.document(), name)?);
        let last = written.leaves().into_iter().map(|(_, leaf)| leaf.span).max_by_key(|&span| sources.layer(span))?;
        sources.files_around(last).into_iter().find_map(|(file, file_name)| {
            let open = || match self.document().file_alone(file, BUILT_IN)? {
                alone if alone.root == self.document().root => Some(self.clone()),
                alone => Scenario::new(alone, "base").ok(),
            };
            let home = opened.entry(file).or_insert_with(open).clone()?;
            (as_written(home.document(), name) == Some(written)).then_some((home, file_name))
        })
    }

    /// The rules that a `run.json` keeps for an example, and the file that they were from.
    fn saved_rules(&self, name: &str) -> Result<Option<(Node, Option<String>)>, Error> {
        let Some(Example { rules: Some(rules), from, .. }) = self.example(name) else { return Ok(None) };
        let shared = rules.as_text().and_then(|other| self.example(other)?.rules.as_ref()).unwrap_or(rules);
        if shared.as_table().is_none() {
            let error = Diagnostic::error("`rules` should be a whole scenario, or the name of an example that has one");
            return Err(self.refuse(vec![error.at(rules.span).mend("to change a rule for this example, use `given`")]));
        }
        Ok(Some((shared.clone(), Some(from.as_deref().unwrap_or(name).into()))))
    }

    /// Its document, in which each worked example that is played on other rules carries them, so that it needs no
    /// other file.
    #[doc(hidden)]
    pub fn document_to_save(&self) -> Result<Document, Error> {
        let (mut document, mut saved) = (self.document().clone(), Vec::<(String, Node)>::new());
        for Placed { name, rules, from, .. } in self.placed_examples()? {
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
}
