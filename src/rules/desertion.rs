//! Desertion: after a defeat, each unit loses some hits for good.

use crate::army::{BattleResult, RuleMeasure, Scale, Side, View};
use crate::formula::Formula;
use crate::program::{note, when};
use crate::rulebook::{Concern, Judgement, Lever, Outset, Rule, SideFigure, TurnStep};
use crate::source::settings;

settings! {
    /// Hits that slip away after a defeat.
    pub struct Desertion {
        /// How many each unit loses.
        hits: Formula = "1",
    }
}

pub const DESERT: TurnStep<Desertion> =
    TurnStep::<Desertion>::new("desertion", "desertion", |rule, view| rule.desert(view)).with_battle().accounted();

const DESERTED: RuleMeasure = RuleMeasure { rule: "desertion", name: "deserted" };

impl Desertion {
    fn desert(&self, view: View) {
        let label = view.label(DESERTED.id()).worded("of a beaten army deserts").counted_in(Scale::Share);
        for (unit, view) in view.units() {
            when(unit.is_alive() & view.side.has_result(BattleResult::Loser), || {
                let had = unit.hits.get();
                let gone = unit.lose(view.whole("desertion.hits", &self.hits));
                view.world.ledger.count_ratio(label.clone(), gone, had);
                note!(if gone.above(0), unit, "{unit} loses {} to desertion", gone.of("hit"));
            });
        }
    }
}

impl Rule for Desertion {
    type State<'a> = &'a Desertion;

    fn declare<'a>(&'a self, _: &mut Side, _: Outset<Self>) -> &'a Desertion {
        self
    }

    fn judge(&self, figure: SideFigure) -> Option<Judgement> {
        let melts = || format!("{} melts away after a defeat", figure.side.title);
        (*figure.id == DESERTED.id()).then(|| figure.within([0.0, 0.1], "Few desert", melts()))
    }

    fn levers(&self, concern: Concern, _: Option<&str>) -> Vec<Lever> {
        let bears_on_it = concern == Concern::Rule("desertion") || concern.is_about_wear();
        if bears_on_it { vec![Lever::number("hits")] } else { Vec::new() }
    }

    fn in_words(&self, _: &str) -> Option<String> {
        Some("the hits that desert".into())
    }
}
