//! What each name in a formula stands for.

use itertools::Itertools;

use super::{Holder, SIDE_NAMES, SideId, StateField, TargetUnit, Team, UNIT_NAMES, Unit, Usage, View};
use crate::formula::{DiceTable, Formula, Members, Mistakes, Rolls, Scope, Value};
use crate::program::{Bool, Fraction, Int, Lookup, place, report};
use crate::source::{Diagnostic, Span};

/// What is not known of a battle until the sides are paired.
const OF_A_PAIR: [&str; 2] = ["fought", "playoff"];

pub(super) const NOT_YET_PAIRED: &str = "play decides who meets whom, and the sides are not paired until after the house rules at \
    \"turn_start\"; read it at \"before_battle\" or later";

/// Whether a unit counts in a total. No formula can spell this name.
const COUNTS: &str = "counts now";

/// What a formula can also read as `side.NAME` or `enemy.NAME`, unless the designer has a field of that name.
pub const LEAGUE_NAMES: [&str; 5] = ["rank", "byes", "attacks", "seed", "team"];

impl<'a> View<'a> {
    /// Lets the survey know that a field has a bearing on play.
    pub fn reads(self, holder: Holder, name: &str) {
        self.world.survey(|survey| survey.read.insert(holder.field(name)));
    }

    /// Lets the survey know that the setting in this place changes a field.
    pub fn changes(self, holder: Holder, name: &str, span: Span) {
        self.world.survey(|survey| survey.changed.insert(holder.field(name), span));
    }

    pub(super) fn read(self, field: &StateField) -> Value {
        if matches!(field, StateField::Mistaken) { self.mistakes().meet() } else { field.value() }
    }

    pub(super) fn unit_value(self, unit: &Unit, name: &str) -> Option<Value> {
        if name == COUNTS {
            return Some(self.counts(unit).into());
        }
        self.reads(Holder::Unit, name);
        if name == "fielded" {
            return Some((self.world.sides[unit.side.0].fights.get() & unit.is_fielded()).into());
        }
        let standard = UNIT_NAMES.iter().find(|(known, _)| *known == name).map(|(_, read)| read(unit));
        let strength = || (name == "strength" && self.world.has_own_strength()).then(|| self.strength_of(unit).into());
        standard.or_else(|| Some(self.read(unit.state.field(name)?))).or_else(strength)
    }

    pub(super) fn side_value(self, side: SideId, name: &str) -> Option<Value> {
        self.reads(Holder::Side, name);
        let view = self.world.view(side);
        let standard = SIDE_NAMES.iter().find(|(known, _)| *known == name).map(|(_, read)| read(view));
        standard.or_else(|| Some(self.read(view.side.state.field(name)?))).or_else(|| view.league_value(name))
    }

    fn league_value(self, name: &str) -> Option<Value> {
        let (side, world) = (self.side, self.world);
        Some(match name {
            "rank" if !world.is_scoring() => world.rank(side.id).into(),
            "byes" => side.byes.get().into(),
            "attacks" if !world.awaits_pairing() => {
                world.survey(|survey| survey.reads_attacks = true);
                side.attacks.get().into()
            }
            "worth" if world.has_costs => self.worth().into(),
            "strength" if world.has_own_strength() => self.total(|unit| self.strength_of(unit)).into(),
            "seed" => side.seed.get().into(),
            "team" => {
                let name = |team: &Team| team.name.clone().unwrap_or_else(|| "none".into());
                let names = world.teams.iter().map(name).unique().collect_vec();
                let place = names.iter().position(|known| *known == name(&world.teams[side.start.team]))?;
                Value::word(place as i64, names)
            }
            _ => return None,
        })
    }

    /// The team that a formula means by `team`, or by its name.
    fn team_named(self, name: &str) -> Option<&'a Team> {
        let teams = self.world.teams;
        let own = || (name == "team").then(|| &teams[self.side.start.team]);
        teams.iter().find(|team| team.name.as_deref() == Some(name)).or_else(own)
    }

    /// The total of a field over a team's members, eliminated ones included; or as `sides`, how many are left.
    fn team_value(self, team: &Team, name: &str) -> Option<Value> {
        let number = |&member: &SideId| match (name, self.side_value(member, name)) {
            ("sides", None) => Some(Int::from(self.world.sides[member.0].alive.get()).into()),
            (_, value) => value.filter(|value| !matches!(value, Value::Word(..))).map(|value| value.number()),
        };
        team.members.iter().map(number).sum::<Option<Fraction>>().map(Value::Number)
    }

    fn target_value(self, name: &str) -> Option<Value> {
        let (aim, places) = match self.target? {
            TargetUnit::Slot(slot) => return self.enemy_unit_value(slot, name),
            TargetUnit::InLine { aim, facing } => (aim, &facing[self.side]),
        };
        let values = self.enemy_values(Holder::Unit, name)?;
        let of_target = |part: fn(Fraction) -> Int| {
            let parts = values.iter().map(|value| part(value.number()));
            parts.clone().all_equal_value().unwrap_or_else(|_| Lookup::new(places.iter().copied().zip(parts)).get(aim))
        };
        let top = of_target(|number| number.top);
        Some(match values.first()? {
            Value::Number(_) => Fraction::new(top, of_target(|number| number.bottom).max(1)).into(),
            Value::Truth(_) => top.above(0).into(),
            Value::Word(_, words) => Value::Word(top, words.clone()),
        })
    }

    fn visit_enemy_units(self, visit: &mut Members) {
        let counts = self.enemy_values(Holder::Unit, COUNTS).unwrap_or_default();
        for (unit, counts) in self.world.enemy_units(self.side).zip(counts.iter()) {
            let is_there =
                self.world.of_enemy(self.side, |enemy| Bool::from(unit.place < self.world.sides[enemy.0].units.len()));
            visit(is_there & counts.number().top.above(0), unit.who.key, &View { is_of_enemy: true, ..self.of(unit) });
        }
    }

    fn side_named(self, name: &str) -> Option<SideId> {
        self.world.sides.iter().find(|side| side.start.name == name).map(|side| side.id)
    }

    pub(super) fn note_use(self, name: &str) {
        self.world.survey(|survey| survey.used.insert(name.into()));
    }
}

impl Scope for View<'_> {
    fn value(&self, name: &[String]) -> Option<Value> {
        if let Some((_, value)) = self.locals.iter().find(|(local, _)| local.split('.').eq(name)) {
            return Some(value.clone());
        }
        match name {
            [only] if only == "turn" => Some(self.world.turn.get().into()),
            [only] => self.world.values.get(only).inspect(|_| self.note_use(only)),
            [owner, name] => match owner.as_str() {
                "battle" if self.is_campaign() => self.value_of_all_battles(name),
                owner if self.lacks_a_side_for(owner) => None,
                "campaign" if self.world.campaign.field(name).is_some() => self.campaign_value(name),
                "unit" if self.is_of_enemy => self.enemy_unit_value(self.unit?.place, name),
                "unit" => self.unit_value(self.unit?, name),
                "side" => self.side_value(self.side.id, name),
                "enemy" => self.enemy_values(Holder::Side, name)?.first().cloned(),
                "target" => self.target_value(name),
                "battle" if self.world.awaits_pairing() && OF_A_PAIR.contains(&name.as_str()) => None,
                "battle" => Some(self.side.battle.field(name)?.value()),
                other => match self.side_named(other) {
                    Some(side) => self.side_value(side, name),
                    None => self.team_value(self.team_named(other)?, name),
                },
            },
            _ => None,
        }
    }

    fn mistakes(&self) -> &Mistakes {
        self.world.values.mistakes()
    }

    fn defines(&self, name: &str) -> bool {
        self.world.values.defines(name)
    }

    fn rolls(&self) -> Rolls<'_> {
        self.rolls
    }

    fn names(&self) -> Vec<String> {
        let mut names = self.world.values.names();
        names.extend(["turn"].into_iter().chain(self.world.library.decisions.names()).map(String::from));
        names.extend(self.locals.iter().map(|(name, _)| name.to_string()));
        let mut add =
            |owner: &str, own: &mut dyn Iterator<Item = &str>| names.extend(own.map(|name| format!("{owner}.{name}")));
        let enemy = &self.world.sides[self.side.start.opponents[0].0];
        for (owner, unit) in [("unit", self.unit), ("target", self.target.and(enemy.units.first()))] {
            if let Some(unit) = unit {
                add(owner, &mut UNIT_NAMES.iter().map(|(name, _)| *name).chain(["fielded"]).chain(unit.state.names()));
            }
        }
        let named = self.world.sides.iter().map(|side| (side.start.name.as_str(), side));
        for (owner, side) in
            [("side", self.side), ("enemy", enemy)].into_iter().chain(named).chain([("team", self.side)])
        {
            add(owner, &mut SIDE_NAMES.iter().map(|(name, _)| *name).chain(LEAGUE_NAMES).chain(side.state.names()));
        }
        add("campaign", &mut self.world.campaign.names());
        add("side", &mut self.world.has_costs.then_some("worth").into_iter());
        add("battle", &mut self.side.battle.names());
        names
    }

    fn excuse(&self, name: &[String]) -> Option<String> {
        let whole = name.join(".");
        match name[0].as_str() {
            "values" => self.world.values.excuse(name),
            owner if self.lacks_a_side_for(owner) || self.is_campaign() && owner == "unit" && self.unit.is_none() => {
                Some(self.excuse_for_no_side())
            }
            "unit" | "side" | "enemy" if name.len() == 1 => {
                Some(format!("say what of it, as in `{whole}.hits`; the number of units is `side.units`"))
            }
            _ if name.len() == 2 && name[1] == "rank" && self.world.is_scoring() => {
                Some("a rank is worked out from the points, so the points cannot read it".into())
            }
            _ if self.world.awaits_pairing()
                && self.enemy.is_none()
                && (name[0] == "enemy"
                    || whole == "side.attacks"
                    || OF_A_PAIR.iter().any(|own| whole == format!("battle.{own}"))) =>
            {
                Some(NOT_YET_PAIRED.into())
            }
            "side" | "enemy" if matches!(name[1].as_str(), "won" | "drew") => Some(
                "only a measure that is taken at the end, or its `given`, can read `side.won` and `side.drew`".into(),
            ),
            "unit" | "side" | "enemy" if matches!(name[1].as_str(), "cost" | "worth") && !self.world.has_costs => {
                Some("no troops have a cost; give them one, as in `troops.line.cost = 100`".into())
            }
            "unit" if self.unit.is_none() => Some(format!(
                "this is worked out for a whole side; add up its units with `sum({whole})`, \
                 or in a house rule say `each = \"unit\"`"
            )),
            "target" if self.target.is_none() => {
                Some("only an attack, a melee and the `target` decision have a target".into())
            }
            _ if self.world.library.choices.get(&whole).is_some() => {
                Some(format!("this is a choice, so use it as the action `choose({whole})`"))
            }
            _ if self.world.library.tables.get(&whole).is_some() => {
                Some(format!("the rows of this table are actions, so use it as the action `roll({whole})`"))
            }
            _ => None,
        }
    }

    fn term(&self, name: &str) -> Option<&Formula> {
        let decision =
            self.world.library.decisions.get(name).map(|default| self.policy_answer(name).unwrap_or(default));
        decision.or_else(|| self.world.library.terms.get(name)).inspect(|_| self.note_use(name))
    }

    fn table(&self, name: &str) -> Option<&DiceTable<Formula>> {
        self.world.values.table(name).inspect(|_| self.note_use(name))
    }

    fn row_used(&self, table: &str, row: &str) {
        self.world.mark_used(Usage::Row { table: table.into(), row: row.into() });
    }

    fn members(&self, owner: &[String], visit: &mut Members) -> bool {
        self.reads(Holder::Unit, "hits");
        let side = match owner {
            _ if self.lacks_a_side_for(owner.first().map_or("side", String::as_str)) => {
                report(
                    Diagnostic::error("this total does not say whose units it runs over")
                        .at(place())
                        .mend(self.excuse_for_no_side()),
                );
                return true;
            }
            [] => Some(self.side.id),
            [owner] if owner == "enemy" && self.enemy.is_some() => self.enemy,
            [owner] if owner == "enemy" && self.world.awaits_pairing() => {
                report(Diagnostic::error("there is no `enemy` yet").at(place()).mend(NOT_YET_PAIRED));
                return true;
            }
            [owner] if owner == "enemy" => {
                self.visit_enemy_units(visit);
                return true;
            }
            [owner] => self.side_named(owner),
            _ => None,
        };
        for unit in side.iter().flat_map(|side| &self.world.sides[side.0].units) {
            visit(self.counts(unit), unit.who.key, &self.of(unit));
        }
        side.is_some()
    }
}
