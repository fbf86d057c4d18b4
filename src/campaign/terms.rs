//! The terms on which battles are fought: `[battle]`, and each of `[battles.NAME]`.

use itertools::Itertools;

use super::rulebook::Rules;
use super::setup::{Setup, layered};
use crate::army::{BySide, SideId};
use crate::formula::Formula;
use crate::rules::breaking::Stakes;
use crate::rules::melee::Melee;
use crate::rules::quick::Losses;
use crate::source::{Diagnostic, Named, Node, Problems, Read, Spanned, Switch, keywords, settings};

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
pub struct Special {
    pub name: String,
    pub when: Formula,
    /// Each side's `[battle]` with this laid over it; none if it changes nothing.
    terms: Option<Vec<Battle>>,
}

pub fn read_specials(specials: &Named<Node>, rules: &[Node], problems: &mut Problems) -> Option<Vec<Special>> {
    settings! {
        /// What marks a battle out.
        struct Heading {
            /// When it is fought.
            when: Formula,
            /// `false` switches it off.
            enabled: bool = "true",
        }
    }
    let read = |(name, node): (&Spanned<String>, &Node)| {
        let (path, (heading, changes)) = (format!("battles.{name}"), node.split(Heading::FIELDS));
        let Heading { when, enabled, .. } = Heading::read(&heading, &path, problems)?;
        let terms = rules.iter().map(|rules| Battle::read(&layered(rules.get("battle")?, &changes), &path, problems));
        let terms = if changes == Node::empty() { None } else { Some(terms.collect::<Option<_>>()?) };
        let when = if enabled { when } else { Formula::parse("false", when.span).ok()? };
        Some(Special { name: name.to_string(), when, terms })
    };
    specials.iter().map(read).collect_vec().into_iter().collect()
}

/// Whether every battle has the keys that its model needs.
pub fn check(setup: &Setup, problems: &mut Problems) -> bool {
    let mut is_sound = true;
    let mut models = Vec::new();
    for (_, terms) in setup.battle_kinds() {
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
            models.push(battle.model);
        }
        if !terms.iter().map(|battle| battle.model).all_equal() {
            let error = Diagnostic::error("the sides fight by different models").at(terms[SideId(0)].span);
            problems.push(error.mend("set `model` once, in [battle]"));
            is_sound = false;
        }
    }
    if let Ok(model) = models.into_iter().all_equal_value() {
        setup.rules.iter().for_each(|rules| warn_of_idle_keys(rules, model, problems));
    }
    is_sound
}

/// A key of the other model is no error, because `extends` cannot take it away.
fn warn_of_idle_keys(rules: &Rules, model: Model, problems: &mut Problems) {
    let battle = &rules.battle;
    let (given, other) = match model {
        Model::Rounds => (
            vec![battle.roll.as_ref(), Some(&battle.draw_within)],
            [battle.losses.as_ref().map(|losses| losses.span), None],
        ),
        Model::Quick => {
            let optional = [&battle.rounds, &battle.attack, &battle.volleys].map(Option::as_ref);
            let defaulted =
                [&battle.arrives, &battle.breaks_at, &battle.wins_when, &battle.can_withdraw, &battle.decider]
                    .map(Some);
            let cohesion = rules.cohesion.settings.as_ref().filter(|_| rules.cohesion.enabled).map(|rule| rule.span);
            (
                optional.into_iter().chain(defaulted).collect(),
                [battle.melee.settings.as_ref().map(|melee| melee.span), cohesion],
            )
        }
    };
    if let Some(span) = given
        .into_iter()
        .flatten()
        .map(|formula| formula.span)
        .chain(other.into_iter().flatten())
        .find(|span| span.is_placed())
    {
        let warning =
            Diagnostic::warning(format!("this has no effect, as battles are fought by the model \"{model}\""));
        problems.push(warning.at(span).mend("it belongs to the other `battle.model`"));
    }
}

impl Setup {
    /// Each set of terms that a battle can be fought on, with the numbers of the kinds that use it. The ordinary battle is 0.
    pub fn battle_kinds(&self) -> Vec<(Vec<i64>, BySide<&Battle>)> {
        let mut kinds = vec![(vec![0], self.rules.iter().map(|rules| &rules.battle).collect())];
        for (special, kind) in self.specials.iter().zip(1..) {
            match &special.terms {
                Some(terms) => kinds.push((vec![kind], terms.iter().collect())),
                None => kinds[0].0.push(kind),
            }
        }
        kinds
    }
}
