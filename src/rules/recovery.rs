//! Recovery: after a battle, each unit regains some of the hits that it lost in it.

mod advice;

use crate::army::{BattleResult, ByResult, MeasureId, Rounding, Side, Unit, View};
use crate::formula::Formula;
use crate::program::{
    Bool, Claim, Fraction, Int, count_of, die, key_of, needed_if, note, only_where, share_out, total_of, when,
};
use crate::rulebook::{Concern, Exhibit, Judgement, Lever, Outcome, Outset, Rule, SideFigure, TurnStep};
use crate::source::{Diagnostic, Either, Node, OneOrMany, Problems, Read, keywords, settings};

keywords! {
    /// Where a fraction of a hit is rounded.
    pub enum RoundPer {
        /// For each unit.
        Unit = "unit",
        /// Once, for the army's total. The odd hits go to the units with the largest fractions.
        Army = "army",
    }

    /// What a die is rolled for.
    pub enum Per {
        /// Each hit lost.
        Hit = "hit",
        /// Each whole stand's worth of hits lost.
        Stand = "stand",
        /// A unit that was wiped out. It gets back all that it lost, or nothing.
        Unit = "unit",
    }
}

settings! {
    /// What units get back after a battle: a share of the hits that they lost in it, or a roll of dice.
    pub struct Recovery {
        /// For the winner.
        winner: Way,
        /// For both sides after a draw.
        draw: Way,
        /// For the loser.
        loser: Way,
        /// What becomes of a fraction of a hit.
        rounding: Rounding = r#""down""#,
        /// Whether each unit rounds, or the army once.
        round_per: RoundPer = r#""unit""#,
    }

    /// Recovery by a d6 for each loss.
    pub struct RecoveryDice {
        /// What a die is rolled for.
        per: Per = r#""hit""#,
        /// The score needed, such as "3+". A list gives the first die's, the second's and so on; its last entry
        /// repeats.
        back_on: OneOrMany<Score>,
    }
}

/// How the hits that come back are found.
#[derive(Clone, Debug)]
pub enum Way {
    Share(Formula),
    Dice(RecoveryDice),
}

impl Read for Way {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Way> {
        let is_score = |text: &&str| text.strip_suffix('+').is_some_and(|score| score.parse::<u8>().is_ok());
        if let Some(score) = node.as_text().map(str::trim).filter(is_score) {
            let mend = format!("for a die for each lost hit, write {{ per = \"hit\", back_on = \"{score}\" }}");
            problems.push(Diagnostic::error(format!("`{score}` is not a share")).at(node.span).mend(mend));
            return None;
        }
        Some(match Either::read(node, path, problems)? {
            Either::Plain(share) => Way::Share(share),
            Either::Table(dice) => Way::Dice(dice),
        })
    }

    fn schema() -> serde_json::Value {
        Either::<Formula, RecoveryDice>::schema()
    }
}

/// The least that a d6 must show.
#[derive(Clone, Copy, Debug)]
pub struct Score(i64);

impl Read for Score {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Score> {
        let score = node.as_text().and_then(|text| text.trim().trim_end_matches('+').trim().parse().ok());
        let error = Diagnostic::error(format!("`{path}` should be a score on a d6")).at(node.span);
        let error = error.mend("write one from \"1+\" (always) to \"7+\" (never), such as \"4+\"");
        problems.keep(score.filter(|score| (1..=7).contains(score)).map(Score).ok_or(error))
    }

    fn schema() -> serde_json::Value {
        serde_json::json!({ "type": ["string", "integer"] })
    }
}

const PURPOSE: &str = "recovery";

pub const RECOVER: TurnStep<Recovery> =
    TurnStep::<Recovery>::new("recovery", "recovery", |rule, view| rule.recover(view)).with_battle();

impl Recovery {
    fn by_result(&self) -> ByResult<&Way> {
        ByResult([&self.winner, &self.draw, &self.loser])
    }

    fn recover(&self, view: View) {
        let result = view.side.result.get();
        let share_of = |(unit, view): (&Unit, View)| {
            let mut share = Fraction::from(Int::ZERO);
            when(unit.is_alive(), || {
                share = self.by_result().pick(result, |way| match way {
                    Way::Share(share) => {
                        needed_if(|| unit.lost_this_battle.get().above(0), || view.share(PURPOSE, share))
                    }
                    Way::Dice(_) => Int::ZERO.into(),
                });
            });
            share
        };
        let shares: Vec<Fraction> = view.units().map(share_of).collect();
        let owed: Vec<_> =
            view.units().zip(&shares).map(|((unit, _), &share)| share * unit.lost_this_battle.get()).collect();
        let for_army = (self.round_per == RoundPer::Army).then(|| self.round_for_army(view, &owed));
        let by_share = self.by_result().pick(result, |way| Bool::from(matches!(way, Way::Share(_))));
        for (unit, view) in view.units() {
            let (lost, share, owed) = (unit.lost_this_battle.get(), shares[unit.place], owed[unit.place]);
            when(unit.is_alive(), || {
                let rounded = || view.rolling("recovery.rounding", || self.rounding.apply(owed));
                let rounded = for_army.as_ref().map_or_else(rounded, |rounded| rounded[unit.place]);
                let diced = self.by_result().pick(result, |way| match way {
                    Way::Share(_) => Int::ZERO,
                    Way::Dice(dice) => view.rolling(PURPOSE, || dice.roll(unit)),
                });
                let back = unit.restore(rounded + diced);
                let working = || if for_army.is_some() { owed.to_string() } else { self.rounding.tell(owed, rounded) };
                let (now, back) = (unit.hits.get(), || back.of("hit"));
                note!(
                    if lost.above(0) & by_share, unit,
                    "{unit} regains {} ({} of {lost} is {}): now {now}", back(), share.percent(), working()
                );
                note!(if lost.above(0) & !by_share, unit, "{unit} regains {} of the {lost} lost: now {now}", back());
            });
        }
    }

    fn round_for_army(&self, view: View, owed: &[Fraction]) -> Vec<Int> {
        let living =
            |(unit, _): (&Unit, View), owed: Fraction| Fraction::select(unit.is_alive(), owed, Int::ZERO.into());
        let owed: Vec<_> = view.units().zip(owed).map(|(unit, &owed)| living(unit, owed)).collect();
        let exact = owed.iter().copied().sum::<Fraction>();
        let total = view.rolling("recovery.rounding", || self.rounding.apply(exact));
        note!(if exact.top.above(0), view, "{} is owed {}", view.side, self.rounding.tell(exact, total));
        let whole: Vec<Int> = owed.iter().map(|owed| owed.floor()).collect();
        let parts: Vec<_> =
            owed.iter().map(|owed| Fraction { top: -owed.top.remainder(owed.bottom), ..*owed }).collect();
        let claim = |(rank, part): (Int, &Fraction)| Claim { rank, want: part.top.below(0).into() };
        let claims: Vec<_> = Fraction::ranks(&parts).into_iter().zip(&parts).map(claim).collect();
        let odd_hits = (total - whole.iter().copied().sum::<Int>()).clamp(0, owed.len() as i64);
        whole.iter().zip(share_out(odd_hits, &claims)).map(|(&whole, odd)| whole + odd).collect()
    }

    /// The share that the rule prints for a result, if it is one plain number.
    fn printed(&self, view: View, result: BattleResult) -> Option<Fraction> {
        match self.by_result().0[result as usize] {
            Way::Share(share) => view.world.values.constant(share),
            Way::Dice(RecoveryDice { per: Per::Hit | Per::Stand, back_on: OneOrMany(scores), .. })
                if scores.len() == 1 =>
            {
                Some(Fraction::new(7 - scores[0].0, 6))
            }
            Way::Dice(_) => None,
        }
    }
}

impl RecoveryDice {
    fn roll(&self, unit: &Unit) -> Int {
        let (lost, scores, stride) = (unit.lost_this_battle.get(), &self.back_on.0, key_of("recovery die"));
        let (dice, worth) = match self.per {
            Per::Hit => (lost, Int::ONE),
            Per::Stand => (lost.div_floor(unit.hits_per_stand), unit.hits_per_stand.into()),
            Per::Unit => ((lost.above(0) & unit.hits.get().equals(0)).into(), lost),
        };
        let needed = |nth: Int| {
            scores
                .iter()
                .zip(0..)
                .fold(Int::ZERO, |earlier, (score, place)| nth.at_least(place).select(score.0, earlier))
        };
        let makes = |score: Int| needed_if(|| score.above(1) & score.at_most(6), || die(6)).at_least(score);
        let saved = only_where(dice.above(0), || match scores[..] {
            [Score(score)] => count_of(stride, dice, || makes(score.into())),
            _ => total_of(stride, dice, |nth| makes(needed(nth)).into()),
        });
        (saved * worth).part_of(lost)
    }
}

impl Rule for Recovery {
    type State<'a> = &'a Recovery;

    fn declare<'a>(&'a self, _: &mut Side, _: Outset<Self>) -> &'a Recovery {
        self
    }

    fn check(&self, problems: &mut Problems) {
        for way in self.by_result().0 {
            if let Way::Dice(RecoveryDice { back_on: OneOrMany(scores), span, .. }) = way
                && scores.is_empty()
            {
                problems.push(Diagnostic::error("`back_on` is empty").at(*span).mend("write a score, such as \"4+\""));
            }
        }
    }

    fn measure(&self, view: View) {
        for result in BattleResult::ALL {
            if let Some(share) = self.printed(view, result) {
                view.world.ledger.measure(view.label(MeasureId::PrintedRecovery(result)), share);
            }
        }
    }

    fn judge(&self, figure: SideFigure) -> Option<Judgement> {
        advice::judge(figure)
    }

    fn levers(&self, concern: Concern, _: Option<&str>) -> Vec<Lever> {
        match concern {
            Concern::Recovery => {
                vec![
                    Lever::to("rounding", ["nearest"]),
                    Lever::to("round_per", ["army"]),
                    Lever::to("rounding", ["dice"]),
                ]
            }
            _ if concern.is_about_wear() => vec![Lever::number("loser"), Lever::number("winner")],
            _ => Vec::new(),
        }
    }

    /// The loser's recovery over the range that a designer might choose from, if it is a percentage or one score.
    fn usual_sweep(&self) -> Option<Lever> {
        match &self.loser {
            Way::Share(share) => {
                let percent: u32 = share.text.strip_suffix('%')?.trim().parse().ok()?;
                let low = (percent / 5 * 5).saturating_sub(25).min(50);
                Some(Lever::to("loser", [format!("{low}%..{}%:5%", low + 50)]))
            }
            Way::Dice(dice) => (dice.back_on.0.len() == 1).then(|| Lever::to("loser.back_on", ["2+..6+"])),
        }
    }

    fn in_words(&self, setting: &str) -> Option<String> {
        Some(match setting {
            "winner" | "loser" => format!("the {setting}'s recovery"),
            "draw" => "recovery after a draw".into(),
            "rounding" => "how a fraction of a hit is rounded".into(),
            "round_per" => "whether each unit rounds, or the army once".into(),
            _ => return None,
        })
    }

    fn exhibit(&self, results: &dyn Outcome) -> Option<Exhibit> {
        advice::exhibit(results)
    }

    fn glossary(&self) -> &'static [(&'static str, &'static str)] {
        advice::GLOSSARY
    }
}
