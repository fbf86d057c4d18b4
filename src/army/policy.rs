//! Rules ask, policies answer.

use crate::formula::Formula;
use crate::source::{Named, Span, settings};

settings! {
    /// A scripted player. Each key is a decision, and its formula is the answer.
    pub struct Policy {
        /// How it plays, in a sentence.
        about: String = r#""""#;
        ..answers: Named<Formula>
    }
}

/// A question that a rule leaves to the player. Where the answer ranks units, the highest goes first.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub name: &'static str,
    pub about: &'static str,
    /// The formula that stands for a policy that does not answer.
    pub default: &'static str,
}

impl Decision {
    pub fn default_answer(&self) -> Formula {
        Formula::parse(self.default, Span::default()).expect("a decision's default is a formula")
    }
}
