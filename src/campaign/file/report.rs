//! The `[report]` section, which chooses what the balance report studies.

use crate::source::{Spanned, Steps, settings};

settings! {
    /// What `report` studies, where you do not want it to choose for itself.
    pub struct ReportChoices {
        /// The variants to set side by side. All of them, if this is left out.
        variants: Option<Vec<Spanned<String>>>,
        /// The setting to turn through its range. The loser's recovery, if this is left out.
        sweep: Option<ReportSweep>,
        /// The measures to draw a tornado for. The first player's wins and strength, if this is left out.
        measures: Option<Vec<Spanned<String>>>,
        /// The dotted keys of the rules and assumptions to try first, when there is not time for all.
        first: Vec<Spanned<String>> = "[]",
        /// Whether to play the policies against each other.
        policies: bool = "true",
    }

    /// A setting and the values to try for it.
    pub struct ReportSweep {
        /// Its dotted key.
        key: Spanned<String>,
        /// Its values, written as for `sweep`.
        range: Steps,
    }
}
