//! Lists of actions.

use serde_json::json;

use super::Block;
use crate::army::saying::is_say;
use crate::army::{Role, Side, State, Unit, View};
use crate::formula::{Formula, Kind};
use crate::program::{deeper, key_of, keyed};
use crate::source::{Diagnostic, Node, NodeValue, Problems, Read};

#[derive(Clone, Debug)]
enum Action {
    Call(Formula),
    Block(Box<Block>),
}

/// Each action comes with the key of its dice.
#[derive(Clone, Debug, Default)]
pub struct Actions(Vec<(u64, Action)>);

impl Read for Actions {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Actions> {
        let read = |(node, number): (&Node, usize)| {
            let path = format!("{path}.{number}");
            let action = match node.value {
                NodeValue::Table(_) => Action::Block(Block::read(node, &path, problems)?.into()),
                _ => Action::Call(Formula::read(node, &path, problems)?),
            };
            Some((key_of(&path), action))
        };
        let nodes = if let NodeValue::Array(nodes) = &node.value { nodes } else { std::slice::from_ref(node) };
        let actions: Vec<_> = nodes.iter().zip(1..).map(read).collect();
        actions.into_iter().collect::<Option<_>>().map(Actions)
    }

    fn schema() -> serde_json::Value {
        json!({ "type": ["array", "string", "object"], "items": { "type": ["string", "object"] } })
    }
}

impl Actions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its actions, with those of its blocks.
    pub fn calls(&self) -> Vec<&Formula> {
        let calls = self.0.iter().flat_map(|(_, action)| match action {
            Action::Call(call) => vec![call],
            Action::Block(block) => block.terms.r#do.calls(),
        });
        calls.collect()
    }

    /// Its one action, if it has no other.
    pub fn only(&self) -> Option<&Formula> {
        if let [(_, Action::Call(call))] = &self.0[..] { Some(call) } else { None }
    }

    /// Whether it has a `say`, of its own or in one of its blocks.
    pub fn speaks(&self) -> bool {
        self.calls().into_iter().any(is_say)
    }

    /// A warning, if a test that is made between these actions waits for a change that they pass on.
    pub(super) fn unseen_by(&self, test: &Formula) -> Option<Diagnostic> {
        let passed_on = |call: &Formula| {
            let Kind::Call(action, arguments) = &call.expr.kind else { return None };
            let Kind::Name(name) = &arguments.first()?.kind else { return None };
            match (action[0].as_str(), name[0].as_str()) {
                ("change", "enemy" | "campaign") => Some(name.join(".")),
                ("take", track) => Some(format!("enemy.{track}")),
                _ => None,
            }
        };
        let mut read = Vec::new();
        test.expr
            .walk(&mut |part| read.extend(if let Kind::Name(name) = &part.kind { Some(name.join(".")) } else { None }));
        let name = self.calls().into_iter().filter_map(passed_on).find(|name| read.contains(name))?;
        let warning = Diagnostic::warning(format!("this does not see what the actions do to `{name}`")).at(test.span);
        Some(warning.mend("that lands only when the rule ends; use `repeat`, or pass on the whole amount at once"))
    }

    /// Makes the cells that its blocks need. Every list of actions that a side may take must be declared for it.
    pub fn declare(&self, side: &mut Side) {
        self.declare_for(&mut side.state, &mut side.units);
    }

    /// The same for a side or the campaign, and for any units of theirs.
    pub fn declare_for(&self, owner: &mut State, units: &mut [Unit]) {
        for (_, action) in &self.0 {
            if let Action::Block(block) = action {
                block.declare(owner, units);
            }
        }
    }

    /// Takes the actions as the view's unit or side. `purpose` names their dice. In the trace, a list with
    /// a `say` in it is told by that alone.
    pub fn take(&self, purpose: &str, view: View) {
        let view = View { is_quiet: view.is_quiet || self.speaks(), ..view };
        for (key, action) in &self.0 {
            keyed(*key, || match action {
                Action::Call(call) => view.meets(Role::Action, purpose, call).rolling(purpose, || view.take(call)),
                Action::Block(block) => deeper(8, || block.play(purpose, view, &|| {})).unwrap_or_default(),
            });
        }
    }
}
