//! The designer's own measures.

use crate::army::{MeasureId, Scale, View};
use crate::formula::{Formula, Value};
use crate::program::{Fraction, Int};
use crate::source::{Either, keywords, settings};

keywords! {
    /// When a measure is taken.
    pub enum Taken {
        /// Once, when the campaign is over.
        CampaignEnd = "campaign_end",
        /// At the end of every turn, and added up.
        TurnEnd = "turn_end",
        /// After every battle that the side fights, before recovery, and added up.
        AfterBattle = "after_battle",
    }
}

settings! {
    /// A measure that says when it is taken.
    pub struct Timed {
        /// What is measured, for each side. A yes or no counts as 1 or 0.
        value: Formula,
        /// When it is taken.
        at: Taken = r#""campaign_end""#,
        /// What tables and charts call it.
        about: Option<String>,
    }
}

/// A formula for the end of the campaign, or a table.
pub type OwnMeasure = Either<Formula, Timed>;

pub fn take(name: &str, measure: &OwnMeasure, now: Taken, view: View) {
    let (formula, at, about) = match measure {
        Either::Plain(formula) => (formula, Taken::CampaignEnd, None),
        Either::Table(Timed { value, at, about, .. }) => (value, *at, about.clone()),
    };
    if at != now {
        return;
    }
    let words = about.unwrap_or_else(|| name.replace('_', " "));
    let label = |scale| view.label(MeasureId::Own(name.into())).worded(words).counted_in(scale);
    let (ledger, purpose) = (&view.world.ledger, format!("measures.{name}"));
    if at != Taken::CampaignEnd {
        return ledger.count_fraction(label(Scale::Count), view.number(&purpose, formula));
    }
    match view.rolling(&purpose, || formula.value(&view)) {
        Value::Truth(truth) => ledger.measure(label(Scale::Chance), Fraction::from(Int::from(truth))),
        Value::Number(number) => ledger.measure(label(Scale::Count), number),
        Value::Word(..) => ledger.measure(label(Scale::Count), view.number(&purpose, formula)),
    }
}
