//! Strength: what results count an army in. It is hits or men, unless the scenario has a formula for it.

use super::roster::LARGEST;
use super::{GameWorld, Library, Role, Side, Unit, View};
use crate::formula::{DiceTable, Formula, Mistakes, Scope, Value};
use crate::program::{Int, Mode, at, mode, only_where, report};
use crate::source::Diagnostic;

impl Library {
    /// What strength is counted in: `hits`, `men`, `points`.
    pub fn strength_noun(&self) -> &str {
        let text = self.strength.as_ref().map(|formula| formula.text.trim());
        self.strength_name.as_deref().unwrap_or(match text {
            None | Some("unit.men") => self.hits_noun(),
            Some("unit.hits") => "hits",
            Some("unit.stands") => "stands",
            Some(_) => "points",
        })
    }

    /// What hits are shown as: `hits` or `men`.
    pub fn hits_noun(&self) -> &'static str {
        if self.troops.iter().any(|(_, troops)| troops.men_per_hit.is_some()) { "men" } else { "hits" }
    }
}

impl GameWorld<'_> {
    pub fn has_own_strength(&self) -> bool {
        self.library.strength.is_some()
    }

    /// The most that any side's strength can ever be.
    pub fn greatest_strength(&self) -> i64 {
        let greatest =
            |side: &Side| if self.has_own_strength() { LARGEST * side.units.len() as i64 } else { side.most_men() };
        self.sides.iter().map(greatest).max().unwrap_or_default()
    }
}

impl View<'_> {
    /// That of all the side's units.
    pub fn strength(self) -> Int {
        self.side.units.iter().map(|unit| self.strength_of(unit)).sum()
    }

    /// That of the units that it begins with. It must be asked before any step is written.
    pub fn starting_strength(self) -> Int {
        let men = || self.side.start.units.iter().map(|unit| unit.hits * unit.men_per_hit).sum::<i64>().into();
        if self.world.has_own_strength() { self.strength() } else { men() }
    }

    /// Numbers of which one at least changes whenever the side's strength does.
    pub fn makings_of_strength(self) -> Vec<Int> {
        let of_unit = |unit: &Unit| {
            let is_read = |name: &&str| {
                mode() == Mode::Inspecting || *name == "size" || self.world.known.read_by_strength.contains(*name)
            };
            let fields = unit.state.names().filter(is_read).filter_map(|name| unit.state.field(name));
            fields.map(|field| field.value().number().top).collect::<Vec<_>>()
        };
        let others = self.side.units.iter().filter(|_| self.world.has_own_strength()).flat_map(of_unit);
        self.side.hits().into_iter().chain(others).collect()
    }

    /// A unit with no hits has none, whatever the formula.
    pub fn strength_of(self, unit: &Unit) -> Int {
        let Some(formula) = &self.world.library.strength else { return unit.men() };
        let names = OwnNames(self.world.view(unit.side).of(unit).meets(Role::Other, "strength", formula));
        if formula.rolls_dice(&names) {
            let error = Diagnostic::error("`strength` cannot roll dice").at(formula.span);
            report(error.mend("roll them in a house rule that sets a track of the unit, and read that"));
            return Int::ZERO;
        }
        only_where(unit.hits.get().above(0), || {
            at(formula.span, || {
                formula.number(&names).nearest().max(0).require(0..=LARGEST, |span| {
                    let mend = format!("the limit is {LARGEST} a unit");
                    Diagnostic::error("this strength is too large").at(span).mend(mend)
                })
            })
        })
    }

    /// What the hits that a unit has lost in this turn's battle were worth.
    pub fn strength_lost_by(self, unit: &Unit) -> Int {
        let (left, lost) = (unit.hits.get(), unit.lost_this_battle.get());
        if !self.world.has_own_strength() {
            return lost * unit.men_per_hit;
        }
        unit.hits.set((left + lost).min(unit.full()));
        let before = self.strength_of(unit);
        unit.hits.set(left);
        (before - self.strength_of(unit)).max(0)
    }
}

/// A unit's own names, and the scenario's values. So a unit's strength changes only when something befalls it.
struct OwnNames<'a>(View<'a>);

impl Scope for OwnNames<'_> {
    fn value(&self, name: &[String]) -> Option<Value> {
        let is_own = match name {
            [only] => only != "turn",
            [owner, field] => owner == "unit" && (field != "strength" || self.0.unit?.state.field(field).is_some()),
            _ => false,
        };
        self.0.world.survey(|survey| survey.read_by_strength.extend(name.get(1).cloned()));
        is_own.then(|| self.0.value(name))?
    }

    fn mistakes(&self) -> &Mistakes {
        self.0.mistakes()
    }

    fn defines(&self, name: &str) -> bool {
        self.0.defines(name)
    }

    fn names(&self) -> Vec<String> {
        self.0.names().into_iter().filter(|name| name.starts_with("unit.") || self.defines(name)).collect()
    }

    fn excuse(&self, name: &[String]) -> Option<String> {
        let is_anothers = name[0] == "turn" || (name.len() > 1 && name[0] != "unit") || name == ["unit", "strength"];
        let mend = "`strength` is worked out for one unit, from its own numbers and [values], as in `unit.cost`";
        is_anothers.then(|| mend.into())
    }

    fn term(&self, name: &str) -> Option<&Formula> {
        self.0.term(name)
    }

    fn table(&self, name: &str) -> Option<&DiceTable<Formula>> {
        self.0.table(name)
    }
}
