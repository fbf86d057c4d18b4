//! The measures that a scenario cares most about, and which way it wants them to go.

use crate::source::{Spanned, keywords, settings};

keywords! {
    /// Which way a measure should go.
    pub enum Want {
        /// The higher the better.
        More = "more",
        /// The lower the better.
        Less = "less",
    }
}

settings! {
    /// What the rules are meant to do to one measure.
    pub struct AimSettings {
        /// Whether more or less of it is wanted.
        want: Want,
        /// The aim in the designer's words, to follow "The aim is that".
        hope: Option<String>,
        /// The variant that lacks the rule which is meant to do it. `compare` then says whether the rule does.
        without: Option<Spanned<String>>,
    }
}

/// One of `[aims.MEASURE]`.
#[derive(Clone, Debug)]
pub struct Aim {
    /// The name of the measure, with or without a side's.
    pub measure: Spanned<String>,
    /// What is wanted of it.
    pub wish: AimSettings,
}

impl Aim {
    /// Whether a change of this size goes the way that is wanted.
    pub fn is_served_by(&self, change: f64) -> bool {
        (change > 0.0) == (self.wish.want == Want::More)
    }
}
