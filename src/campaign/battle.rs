//! The order of a battle, and the quick way to fight one.

use itertools::Itertools;

use super::build::Campaign;
use super::setup::{Setup, layered};
use crate::army::{self, BattleResult, Lasts, Scale, Side, Toll, Topic, Unit, View};
use crate::formula::{Formula, Value};
use crate::program::{Bool, Cell, Fraction, Int, NoteKind, guarded, note, only_where, when, write_note};
use crate::rules::casualties;
use crate::rules::melee::{Melee, Tally};
use crate::rules::quick::{self, Losses};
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

/// One of `[battles.NAME]`.
#[derive(Debug)]
pub struct Special {
    name: String,
    when: Formula,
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
        for battle in &terms {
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
            let error = Diagnostic::error("the sides fight by different models").at(terms[0].span);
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
fn warn_of_idle_keys(rules: &super::rulebook::Rules, model: Model, problems: &mut Problems) {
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
    fn battle_kinds(&self) -> Vec<(Vec<i64>, Vec<&Battle>)> {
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

/// What a side knows of this turn's battle.
pub struct Field {
    kind: Cell,
    margin: Cell,
    pub round: Cell,
    /// For each slot.
    pub volleys_fired: Vec<Cell>,
}

impl Field {
    pub fn declare(side: &mut Side, setup: &Setup) -> Field {
        let kinds = ["ordinary"]
            .into_iter()
            .chain(setup.specials.iter().map(|special| special.name.as_str()))
            .map(String::from);
        let (battle, record, result) = (&mut side.battle, side.record, side.result);
        let kind = battle.cell(Lasts::Battle, 0, 0..=setup.specials.len() as i64);
        let margin = battle.cell(Lasts::Battle, 0, -1_000_000_000..=1_000_000_000);
        let round = battle.cell(Lasts::Battle, 0, 0..=MOST_ROUNDS);
        let number =
            move || record.iter().map(|count| count.get()).sum::<Int>() + result.get().equals(BattleResult::NONE);
        battle.name(
            "kind",
            army::Field::shown({
                let kinds: std::sync::Arc<[String]> = kinds.collect();
                move || Value::Word(kind.get(), kinds.clone())
            }),
        );
        battle.name("margin", army::Field::shown(move || margin.get()));
        battle.name("round", army::Field::shown(move || round.get()));
        battle.name("number", army::Field::shown(number));
        let volleys = |unit: &mut Unit| {
            let fired = unit.state.cell(Lasts::Battle, 0, 0..=MOST_ROUNDS);
            unit.state.name("volleys_fired", army::Field::shown(move || fired.get()));
            fired
        };
        let volleys_fired = side.units.iter_mut().map(volleys).collect();
        for (_, terms) in setup.battle_kinds() {
            terms[side.id.0].melee.settings.iter().for_each(|melee| melee.loser.declare(side));
        }
        Field { kind, margin, round, volleys_fired }
    }
}

/// One kind of battle, as the sides that are in it fight it.
#[derive(Clone, Copy)]
pub struct Fight<'a> {
    pub campaign: Campaign<'a>,
    /// For each side.
    pub terms: &'a [&'a Battle],
    pub engaged: &'a [Bool],
}

impl<'a> Campaign<'a> {
    /// Settles which battles take place this turn, and of what kind.
    pub fn engage(self) {
        let world = self.world;
        let either_side = |wish: &[Bool], side: &Side| [wish[side.id.0], world.of_enemy(side, |enemy| wish[enemy.0])];
        let wishes = |wish: &dyn Fn(View) -> Bool| {
            world.views().map(|view| view.side.fights.get().and_then(|| wish(view))).collect_vec()
        };
        let willing = wishes(&|view| view.test("battle.when", &self.setup.rules[view.side.id.0].battle.when));
        for side in &world.sides {
            let goes_ahead = Bool::all(either_side(&willing, side));
            note!(if world.is_playing(side) & !goes_ahead, side, "{side} has no battle");
            side.fights.set(goes_ahead);
        }
        for (special, kind) in self.setup.specials.iter().zip(1..) {
            // Dice are rolled by one side of the pair, or a chance would be had twice.
            let leads = |side: &Side| {
                side.opponent.get().above(side.id.0 as i64) | (!special.when.rolls_dice(&world.view(side.id))).into()
            };
            let undecided = |view: View| self.fields[view.side.id.0].kind.get().equals(0) & leads(view.side);
            let holds = wishes(&|view| {
                undecided(view).and_then(|| view.test(&format!("battles.{}", special.name), &special.when))
            });
            for (side, field) in world.sides.iter().zip(self.fields) {
                when(side.fights.get() & Bool::any(either_side(&holds, side)), || field.kind.set(kind));
            }
        }
    }

    pub fn battle(self) {
        let world = self.world;
        let is_played = self.begin("battle", "the battle");
        if let Some(script) = self.script.filter(|script| script.dictates_battle()) {
            script.dictate_battle(world);
        } else if is_played {
            self.figures.open_battle(world);
            self.setup.battle_kinds().iter().for_each(|(kinds, terms)| self.battle_of(kinds, terms));
        } else {
            return;
        }
        world.each_side(
            |side| side.fights.get(),
            |view| {
                let (side, lost) = (view.side, view.total(|unit| unit.lost_this_battle.get() * unit.men_per_hit));
                world.ledger.count(
                    view.label("lost_to_battle", "lost in battle, before recovery", Scale::Strength, Topic::Losses),
                    lost,
                );
                self.figures.close_battle(side);
                BattleResult::ALL
                    .into_iter()
                    .zip(side.record)
                    .for_each(|(result, count)| count.add_within_range(side.has_result(result)));
                write_note(NoteKind::Mark, &side.who, || {
                    format!("{side} {} the battle", side.result.get().named(["wins", "draws", "loses"]))
                });
            },
        );
        self.mark_hits("after the battle");
    }

    fn battle_of(self, kinds: &[i64], terms: &[&Battle]) {
        let world = self.world;
        let is_only_kind = Bool::from(kinds.len() > self.setup.specials.len());
        let is_kind = |field: &Field| is_only_kind | Bool::any(kinds.iter().map(|&kind| field.kind.get().equals(kind)));
        let engaged =
            world.sides.iter().zip(self.fields).map(|(side, field)| side.fights.get() & is_kind(field)).collect_vec();
        world.each_side(|side| engaged[side.id.0], |view| self.field_units(view, terms[view.side.id.0]));
        let forfeits = world.sides.iter().map(|side| {
            let any = |which: fn(&Unit) -> Bool| Bool::any(side.units.iter().map(which));
            any(|unit| unit.is_alive() & unit.stays_out.get()) & !any(Unit::is_fielded)
        });
        let forfeits = forfeits.collect_vec();
        let contested = world.sides.iter().map(|side| {
            let (own, theirs) = (forfeits[side.id.0], world.of_enemy(side, |enemy| forfeits[enemy.0]));
            when(engaged[side.id.0] & (own | theirs), || side.result.set(BattleResult::from_claims(theirs, own)));
            note!(if engaged[side.id.0] & own, side, "{side} fields no unit, and gives up the battle");
            engaged[side.id.0] & !own & !theirs
        });
        let contested = contested.collect_vec();
        // Two sides are engaged together or not at all, which spares a mask on every step.
        let (any, engaged) = if let [both, _] = contested[..] {
            (both, vec![Bool::YES; 2])
        } else {
            (Bool::any(contested.iter().copied()), contested)
        };
        let fight = Fight { campaign: self, terms, engaged: &engaged };
        when(any, || {
            world.during_battle(|| if terms[0].model == Model::Quick { fight.quickly() } else { fight.by_rounds() })
        });
    }

    fn field_units(self, view: View, terms: &Battle) {
        let (side, kind) = (view.side, self.fields[view.side.id.0].kind.get());
        let names = || {
            [String::new()]
                .into_iter()
                .chain(self.setup.specials.iter().map(|special| format!(": {}", special.name.replace('_', " "))))
        };
        note!(if side.opponent.get().above(side.id.0 as i64), side, "{side} meets {}{}", side.opponent.get().named(&self.world.sides), kind.named(names()));
        for (unit, view) in view.units() {
            let is_free = !unit.reserve.get() & unit.sitting_out.get().equals(0);
            let mut is_wanted = Bool::YES;
            when(unit.is_alive() & is_free, || is_wanted = view.test("battle.fields", &terms.fields));
            unit.stays_out.set(!(is_free & is_wanted) & unit.is_alive());
            unit.sitting_out.set((unit.sitting_out.get() - 1).max(0));
            note!(if unit.stays_out.get(), unit, "{unit} is not in this battle");
        }
    }
}

impl<'a> Fight<'a> {
    pub fn each_side(self, play: impl FnMut(View<'a>)) {
        self.campaign.world.each_side(|side| self.engaged[side.id.0], play);
    }

    /// Something worked out for each side, which means nothing where that side is not engaged.
    pub fn for_each_side<T>(self, work_out: impl Fn(View<'a>, &'a Battle) -> T) -> Vec<T> {
        let work_out =
            |view: View<'a>| guarded(self.engaged[view.side.id.0], || work_out(view, self.terms[view.side.id.0]));
        self.campaign.world.views().map(work_out).collect()
    }

    /// Sets a side's result.
    pub fn decide(self, side: &Side, result: Int) {
        side.result.set(result);
        let (first, enemy) =
            (side.opponent.get().above(side.id.0 as i64), || side.opponent.get().named(&self.campaign.world.sides));
        note!(if side.has_result(BattleResult::Winner), side, "{side} beats {}", enemy());
        note!(if side.has_result(BattleResult::Draw) & first, side, "{side} and {} draw", enemy());
    }

    fn quickly(self) {
        let world = self.campaign.world;
        let rolls = self.for_each_side(|view, terms| {
            let roll = terms.roll.as_ref().map_or(Int::ZERO.into(), |roll| view.number("battle.roll", roll));
            note!(view, "{} scores {roll}", view.side);
            (roll, view.number("battle.draw_within", &terms.draw_within).max(Int::ZERO.into()))
        });
        self.each_side(|view| {
            let side = view.side;
            let margin: Fraction = rolls[side.id.0].0 - world.of_enemy(side, |enemy| rolls[enemy.0].0);
            self.decide(
                side,
                quick::result(margin, rolls[side.id.0].1, world.of_enemy(side, |enemy| rolls[enemy.0].1)),
            );
            let kept = self.campaign.fields[side.id.0].margin;
            kept.set(margin.nearest().clamp(kept.declared().low, kept.declared().high));
        });
        self.each_side(|view| {
            let Some(losses) = &self.terms[view.side.id.0].losses else { return };
            losses
                .roll(view, |unit, hits| when(unit.is_fielded(), || _ = self.suffer(unit, view.of(unit), hits, false)));
        });
    }

    /// Lands a blow, in men if casualties are counted so, with the officer's option if there is one.
    pub fn suffer(self, unit: &Unit, view: View, blow: Int, in_melee: bool) -> Tally {
        let rules = &self.campaign.in_play[unit.side.0];
        let (mut hits, mut saved) = (blow, Bool::NO);
        if rules.casualties.is_some() || rules.officers.is_some() {
            hits = only_where(blow.above(0), || {
                let last_hit = || Toll { sure: blow - 1, remainder: Int::ONE, out_of: Int::ONE };
                let toll = rules.casualties.map_or_else(last_hit, |rule| rule.toll(view, blow.max(0)));
                let risk = rules.officers.as_ref().map(|staff| staff.offer(unit, view, toll, in_melee));
                let (taken, was_saved) = risk.map_or((Bool::NO, Bool::NO), |risk| (risk.taken, risk.saved));
                saved = was_saved;
                toll.sure + ((taken & !saved) | (!taken).and_then(|| casualties::roll_remainder(view, toll)))
            });
            saved = saved & blow.above(0);
        }
        let lost = unit.lose_in_battle(hits);
        let is_news = blow.above(0) | (self.terms[0].model == Model::Quick).into();
        note!(if is_news, unit, "{unit} loses {}: {} left", lost.of("hit"), unit.hits.get());
        Tally { lost, saved }
    }
}
