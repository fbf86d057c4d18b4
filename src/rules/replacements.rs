//! Replacements: fresh hits that are earmarked for a unit when they appear, and take time to reach it.

use itertools::Itertools;

use crate::army::{Arm, Decision, Side, Unit, View};
use crate::formula::Formula;
use crate::program::{Bool, Claim, Int, in_queues, note, only_where, report, share_out, when};
use crate::rulebook::{Forecast, Outset, Rule, TurnStep};
use crate::source::{Diagnostic, Named, Problems, settings};

settings! {
    /// Fresh hits for worn units. Any that no unit has room for go to waste.
    pub struct Replacements {
        /// Whether they appear this turn.
        when: Formula = "true",
        /// The hits that appear for each of the troops, by name. They go only to units of those troops.
        troops: Named<Formula> = "{}",
        /// The hits that appear for whichever units need them, whatever their troops.
        any: Option<Formula>,
        /// The turns that they take to reach a unit. They arrive after recovery.
        travel: Formula = "0",
        /// The share of a unit's full strength that replacements never make good.
        lasting: Formula = r#""0%""#,
        /// Arms that are served before others, whatever the policy: `["artillery", "cavalry", "infantry"]`.
        priority: Vec<Arm> = "[]",
    }
}

const REPLACE: Decision = Decision {
    name: "replace",
    about: "which units replacements are earmarked for first",
    default: "unit.missing - unit.due",
};

pub const EARMARK: TurnStep<Replacements> =
    TurnStep::<Replacements>::new("replacements", "replacements", |rule, view| rule.earmark(view)).accounted();

impl Rule for Replacements {
    type State<'a> = &'a Replacements;

    fn declare<'a>(&'a self, _: &mut Side, _: Outset<Self>) -> &'a Replacements {
        self
    }

    fn decisions() -> &'static [Decision] {
        &[REPLACE]
    }

    fn doubts(&self, forecast: &Forecast) -> Vec<Diagnostic> {
        forecast.above(forecast.turns - 1, &self.travel, "the campaign is over before any replacements arrive")
    }

    fn check(&self, problems: &mut Problems) {
        if self.troops.is_empty() && self.any.is_none() {
            let warning = Diagnostic::warning("[replacements] gives no hits to anyone").at(self.span);
            problems.push(warning.mend("say how many appear, as in `any = 3` or `troops.line = \"d6\"`"));
        }
        if let Some(arm) = self.priority.iter().duplicates().next() {
            let warning = Diagnostic::warning(format!("`priority` names {arm} twice")).at(self.span);
            problems.push(warning.mend("name each arm once; those left out are served last"));
        }
    }
}

impl Replacements {
    fn earmark(&self, view: View) {
        when(view.test("replacements.when", &self.when), || {
            let ranks = self.ranks(view);
            let all_troops = &view.world.library.troops;
            for (name, hits) in self.troops.iter() {
                let Some(troops) = all_troops.position(name) else {
                    return report(Diagnostic::unknown("troops", name, all_troops.names()).at(name.span));
                };
                let units = view.side.units.iter().filter(|unit| unit.troops == troops).collect_vec();
                let purpose = format!("replacements.troops.{name}");
                when(Bool::any(units.iter().map(|unit| unit.is_alive())), || {
                    self.send(view, view.whole(&purpose, hits), name, &units, &ranks)
                });
            }
            if let Some(hits) = &self.any {
                let units = view.side.units.iter().collect_vec();
                self.send(view, view.whole("replacements.any", hits), "any troops", &units, &ranks);
            }
        });
    }

    fn ranks(&self, view: View) -> Vec<Int> {
        let ranks = view.ranks(REPLACE.name, &view.answer(&REPLACE));
        let queue = |unit: &Unit| self.priority.iter().position(|&arm| arm == unit.arm).unwrap_or(self.priority.len());
        in_queues(&view.side.units.iter().map(queue).zip(ranks).collect_vec())
    }

    fn send(&self, view: View, hits: Int, troops: &str, units: &[&Unit], ranks: &[Int]) {
        let want = |unit: &Unit| unit.room_beyond(view.of(unit).share("replacements.lasting", &self.lasting));
        let claim = |unit: &&Unit| Claim { rank: ranks[unit.place], want: only_where(unit.is_alive(), || want(unit)) };
        let shares = share_out(hits.max(0), &units.iter().map(claim).collect_vec());
        let wasted = hits.max(0) - shares.iter().copied().sum::<Int>();
        note!(
            if hits.above(0), view,
            "{} has replacements of {} for {troops}{}",
            view.side,
            hits.of("hit"),
            wasted.above(0).says(", more than it has room for", "")
        );
        for (unit, share) in units.iter().zip(shares) {
            when(share.above(0), || {
                let travel = view.wait(view.of(unit).whole("replacements.travel", &self.travel));
                let sent = unit.send(share, travel);
                note!(
                    if travel.above(0), unit,
                    "{unit} is sent {}, to arrive in {}", unit.tell(sent), travel.of("turn")
                );
                note!(if travel.equals(0), unit, "{unit} gets {}: now {}", unit.tell(sent), unit.hits.get());
            });
        }
    }
}
