//! The terms on which battles are fought: `[battle]`, and each of `[battles.NAME]`.

use itertools::Itertools;

use crate::army::{BySide, SideId};
use crate::formula::Formula;
use crate::rules::breaking::Stakes;
use crate::rules::melee::Melee;
use crate::rules::quick::Losses;
use crate::source::{Diagnostic, Named, Node, Problems, Read, Span, Spanned, Switch, keywords, settings};

pub const MOST_ROUNDS: i64 = 1000;

keywords! {
    /// How a battle is decided.
    pub enum Model {
        /// By one opposed roll.
        Quick = "quick",
        /// Round by round.
        Rounds = "rounds",
    }
}

settings! {
    /// How battles are fought.
    pub struct Battle {
        /// One opposed roll, or round by round.
        model: Model = r#""quick""#,
        /// The battle takes place only if this holds for both sides.
        when: Formula = "true",
        /// Which units take part. The rest neither fight nor suffer.
        fields: Formula = "true",
        /// Quick: what each side rolls. The higher wins.
        roll: Option<Formula>,
        /// Quick: a gap of this or less is a draw.
        draw_within: Formula = "0",
        /// Quick: the hits lost, by result.
        losses: Option<Losses>,
        /// Rounds: the most rounds that it lasts.
        rounds: Option<Formula>,
        /// Rounds: the hits that a unit's fire inflicts on its target.
        attack: Option<Formula>,
        /// Rounds: whether a unit can fire on its target this round.
        can_fire: Formula = "true",
        /// Rounds: how many times a unit can fire, if there is a limit.
        volleys: Option<Formula>,
        /// Rounds: the round in which a unit comes into action, before any `unit.delay`.
        arrives: Formula = "1",
        /// Rounds: fighting hand to hand.
        melee: Switch<Melee>,
        /// Rounds: a side breaks when this share of the units that it brought is out of action.
        breaks_at: Formula = r#""100%""#,
        /// Rounds: a side wins if this holds at the end of a round.
        wins_when: Formula = "false",
        /// Rounds: whether a side is allowed to withdraw.
        can_withdraw: Formula = "true",
        /// Rounds: after the last round, the side for which this is higher wins. By default that is a draw.
        decider: Formula = "0",
    }
}

impl Battle {
    pub fn stakes(&self) -> Stakes<'_> {
        let Battle { breaks_at, wins_when, can_withdraw, decider, .. } = self;
        Stakes { breaks_at, wins_when, can_withdraw, decider }
    }
}

/// One of `[battles.NAME]`.
#[derive(Debug)]
pub struct SpecialBattle {
    pub name: String,
    pub when: Formula,
    pub is_enabled: bool,
    /// Each side's `[battle]` with this laid over it; none if it changes nothing.
    terms: Option<Vec<Battle>>,
}

pub fn read_specials(specials: &Named<Node>, rules: &[Node], problems: &mut Problems) -> Option<Vec<SpecialBattle>> {
    settings! {
        /// What marks a battle out.
        struct SpecialHeading {
            /// When it is fought.
            when: Formula,
            /// `false` switches it off.
            enabled: bool = "true",
        }
    }
    let read = |(name, node): (&Spanned<String>, &Node)| {
        let (path, (heading, changes)) = (format!("battles.{name}"), node.split(SpecialHeading::FIELDS));
        let SpecialHeading { when, enabled, .. } = SpecialHeading::read(&heading, &path, problems)?;
        let terms = rules.iter().map(|rules| Battle::read(&rules.get("battle")?.under(&changes), &path, problems));
        let terms = if changes == Node::empty() { None } else { Some(terms.collect::<Option<_>>()?) };
        let when = if enabled { when } else { Formula::parse("false", when.span).ok()? };
        Some(SpecialBattle { name: name.to_string(), when, is_enabled: enabled, terms })
    };
    specials.iter().map(read).collect_vec().into_iter().collect()
}

/// Whether every battle has the keys that its model needs.
pub fn check(kinds: &[BattleKinds], problems: &mut Problems) -> bool {
    let mut is_sound = true;
    for (_, terms) in kinds {
        for battle in terms.iter() {
            let quick = [
                ("roll", battle.roll.as_ref().map(|roll| roll.span)),
                ("losses", battle.losses.as_ref().map(|losses| losses.span)),
            ];
            let rounds = [("rounds", &battle.rounds), ("attack", &battle.attack)]
                .map(|(key, given)| (key, given.as_ref().map(|given| given.span)));
            let needed = if battle.model == Model::Quick { quick } else { rounds };
            for (key, _) in needed.into_iter().filter(|(_, given)| given.is_none()) {
                let error = Diagnostic::error(format!("`{key}` is missing from [battle]")).at(battle.span);
                problems.push(error.mend(format!("the model \"{}\" needs it", battle.model)));
                is_sound = false;
            }
        }
        if !terms.iter().map(|battle| battle.model).all_equal() {
            let error = Diagnostic::error("the sides fight by different models").at(terms[SideId(0)].span);
            problems.push(error.mend("set `model` once, in [battle]"));
            is_sound = false;
        }
    }
    is_sound
}

impl Battle {
    /// The places of the keys that only the other model reads.
    pub fn idle_keys(&self) -> Vec<Span> {
        let (optional, defaulted, section) = match self.model {
            Model::Rounds => {
                (vec![&self.roll], vec![&self.draw_within], self.losses.as_ref().map(|losses| losses.span))
            }
            Model::Quick => (
                vec![&self.rounds, &self.attack, &self.volleys],
                vec![
                    &self.can_fire,
                    &self.arrives,
                    &self.breaks_at,
                    &self.wins_when,
                    &self.can_withdraw,
                    &self.decider,
                ],
                self.melee.settings.as_ref().map(|melee| melee.span),
            ),
        };
        optional.into_iter().flatten().chain(defaulted).map(|formula| formula.span).chain(section).collect()
    }
}

/// The numbers of the kinds of battle that are fought on one set of terms, and those terms. The ordinary battle is 0.
pub type BattleKinds<'a> = (Vec<i64>, BySide<&'a Battle>);

pub fn kinds<'a>(ordinary: BySide<&'a Battle>, specials: &'a [SpecialBattle]) -> Vec<BattleKinds<'a>> {
    let mut kinds = vec![(vec![0], ordinary)];
    for (special, kind) in specials.iter().zip(1..) {
        match &special.terms {
            Some(terms) => kinds.push((vec![kind], terms.iter().collect())),
            None => kinds[0].0.push(kind),
        }
    }
    kinds
}
