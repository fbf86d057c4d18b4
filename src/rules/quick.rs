//! Quick battles: each side rolls, the higher wins, and losses are rolled by the result.

use num_rational::Ratio;

use crate::army::{BattleResult, ByResult, Role, Rounding, Unit, View};
use crate::formula::{Expr, Formula, Kind, Operator};
use crate::program::{Bool, Fraction, Int, die, needed_if, note, report, simultaneously, when};
use crate::source::{Diagnostic, keywords, settings};

const PURPOSE: &str = "battle.losses";

keywords! {
    /// Whose losses a formula gives.
    pub enum LossesPer {
        /// It is rolled for each unit.
        Unit = "unit",
        /// It is rolled once for the army, and shared among the units by their strength.
        Army = "army",
    }
}

settings! {
    /// The hits lost in a quick battle.
    pub struct Losses {
        /// By the winner.
        winner: Formula,
        /// By both sides in a draw.
        draw: Formula,
        /// By the loser.
        loser: Formula,
        /// Whether that is for each unit or for the army.
        per: LossesPer = r#""unit""#,
        /// What becomes of a fraction of a hit. Without it, the formulas must give whole numbers.
        rounding: Option<Rounding>,
    }
}

/// A side's result, from its roll less the enemy's. Each side must beat its own `draw_within` to win.
pub fn result(margin: Fraction, own_draw_within: Fraction, enemy_draw_within: Fraction) -> Int {
    let beyond = |margin: Fraction, within: Fraction| {
        let (margin, within) = margin.comparable(within);
        margin.above(within)
    };
    BattleResult::from_claims(beyond(margin, own_draw_within), beyond(-margin, enemy_draw_within))
}

impl Losses {
    /// Rolls for every unit, all at the strengths that they brought, and has `land` take the losses.
    pub fn roll(&self, view: View, land: impl Fn(&Unit, Int)) {
        let units = view.side.units.iter();
        if self.per == LossesPer::Army {
            return units.zip(share_by_strength(view, self.roll_one(view))).for_each(|(unit, hits)| land(unit, hits));
        }
        [&self.winner, &self.draw, &self.loser].into_iter().for_each(doubt_share_of_army);
        simultaneously(units, |unit| when(unit.is_fielded(), || land(unit, self.roll_one(view.of(unit)))));
    }

    /// All three formulas roll the same dice, so a variant that turns a result keeps the unit's luck.
    fn roll_one(&self, view: View) -> Int {
        let (formulas, result) = (ByResult([&self.winner, &self.draw, &self.loser]), view.side.result.get());
        let Some(rounding) = self.rounding else {
            return formulas.pick(result, |formula| view.whole(PURPOSE, formula));
        };
        if rounding != Rounding::Dice {
            formulas.0.into_iter().for_each(|formula| refuse_bare_share(view, formula));
        }
        let role = Role::Amount(Some(rounding));
        let exact = formulas.pick(result, |formula| view.meets(role, PURPOSE, formula).number(PURPOSE, formula));
        let rounded = view.rolling("battle.losses.rounding", || rounding.apply(exact));
        note!(view, "{} is to lose {}", view.who(), rounding.tell(exact, rounded));
        rounded
    }
}

/// A loss of `30%` would be three tenths of one hit.
fn refuse_bare_share(view: View, formula: &Formula) {
    let text = formula.text.trim();
    if text.ends_with('%') && formula.expr.is_number(|share| !share.is_integer()) {
        let whole = if view.unit.is_some() { "unit.hits" } else { "side.hits" };
        let error = Diagnostic::error(format!("a loss of `{text}` is only that much of one hit")).at(formula.span);
        report(error.mend(format!("say what it is a share of, as in \"{text} * {whole}\"")));
    }
}

/// `25% * side.hits` for each of eight units is twice the army.
fn doubt_share_of_army(formula: &Formula) {
    let Kind::Binary(operator @ (Operator::Mul | Operator::Div), a, b) = &formula.expr.kind else { return };
    let is_army = |part: &Expr| matches!(&part.kind, Kind::Name(name) if name == &["side", "hits"]);
    let is_a_tenth_or_more =
        |share| if *operator == Operator::Mul { share >= Ratio::new(1, 10) } else { share <= 10.into() };
    if [(a, b), (b, a)].iter().any(|(army, share)| is_army(army) && share.is_number(is_a_tenth_or_more)) {
        let warning = Diagnostic::warning("each unit loses this much of the whole army's hits").at(formula.span);
        report(warning.mend("write `unit.hits`, or set `battle.losses.per = \"army\"`"));
    }
}

/// Lays the units' hits end to end and takes evenly spaced ones, from a random start. The total is exact, and each
/// unit gets its share rounded up or down with fair odds.
fn share_by_strength(view: View, losses: Int) -> Vec<Int> {
    let strength = view.total(|unit| unit.hits.get());
    let (losses, strength) = (losses.clamp(0, strength), strength.max(1));
    let is_uneven = |unit: &Unit| unit.is_fielded() & (losses * unit.hits.get()).remainder(strength).above(0);
    let is_in_doubt = || Bool::any(view.side.units.iter().map(is_uneven));
    let start = needed_if(is_in_doubt, || view.rolling("battle.losses.sharing", || die(strength))) - 1;
    note!(view, "{} shares {} among its units", view.side, losses.of("lost hit"));
    let (mut passed, mut taken) = (Int::ZERO, Int::ZERO);
    let share = |unit: &Unit| {
        let hits = unit.hits.get().only_if(unit.is_fielded());
        passed = passed + hits;
        let before = std::mem::replace(&mut taken, (losses * passed + start).div_floor(strength));
        (taken - before).part_of(hits)
    };
    view.side.units.iter().map(share).collect()
}
