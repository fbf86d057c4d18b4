//! The designer's own measures.

use crate::army::{MeasureId, Scale, View};
use crate::formula::{Formula, Value};
use crate::program::{Bool, Fraction, Int, guarded};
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
    /// A measure that says when it is taken, or in which campaigns.
    pub struct Timed {
        /// What is measured, for each side. A yes or no counts as 1 or 0.
        value: Formula,
        /// When it is taken.
        at: Taken = r#""campaign_end""#,
        /// Only the campaigns at whose end this holds are counted.
        given: Option<Formula>,
        /// What tables and charts call it.
        about: Option<String>,
    }
}

/// A formula for the end of the campaign, or a table.
pub type OwnMeasure = Either<Formula, Timed>;

pub fn take(name: &str, measure: &OwnMeasure, now: Taken, view: View) {
    let (formula, at, given, about) = match measure {
        Either::Plain(formula) => (formula, Taken::CampaignEnd, None, None),
        Either::Table(Timed { value, at, given, about, .. }) => (value, *at, given.as_ref(), about.clone()),
    };
    if now != at && now != Taken::CampaignEnd {
        return;
    }
    let label = view.label(MeasureId::Own(name.into())).worded(about.unwrap_or_else(|| name.replace('_', " ")));
    let (ledger, purpose) = (&view.world.ledger, format!("measures.{name}"));
    if now != Taken::CampaignEnd {
        return ledger.count_fraction(label, view.number(&purpose, formula));
    }
    let holds = given.map(|given| view.test(&format!("{purpose}.given"), given));
    holds.iter().for_each(|&holds| ledger.only_count_where(&label, holds));
    if at == Taken::CampaignEnd {
        let (scale, figure) =
            guarded(holds.unwrap_or(Bool::YES), || match view.rolling(&purpose, || formula.value(&view)) {
                Value::Truth(truth) => (Scale::Chance, Fraction::from(Int::from(truth))),
                Value::Number(number) => (Scale::Count, number),
                Value::Word(..) => (Scale::Count, view.number(&purpose, formula)),
            });
        ledger.measure(label.counted_in(scale), figure);
    }
}

/// `side.won` and `side.drew`, for the measures that are taken at the end. A designer's own field keeps its name.
pub fn how_it_ended(view: View, won: Bool, drew: Bool) -> Vec<(&'static str, Value)> {
    let is_free = |(name, _): &(&str, _)| view.side.state.field(name.trim_start_matches("side.")).is_none();
    [("side.won", won.into()), ("side.drew", drew.into())].into_iter().filter(is_free).collect()
}
