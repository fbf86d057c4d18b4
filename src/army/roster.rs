//! Kinds of troops, and the units that a side begins with.

use itertools::Itertools;

use super::Values;
use crate::formula::{Formula, Kind, Operator};
use crate::program::report;
use crate::source::{Diagnostic, Named, Spanned, keywords, settings};

const MOST_UNITS: i64 = 500;
pub(super) const MOST_HITS: i64 = 1_000_000;
pub(super) const MOST_COST: i64 = 10_000_000;
/// The limit, either way, of morale, an attribute or a track.
pub(super) const LARGEST: i64 = 1_000_000_000;

keywords! {
    /// A branch of the army.
    pub enum Arm {
        /// Foot.
        Infantry = "infantry",
        /// Horse.
        Cavalry = "cavalry",
        /// Guns.
        Artillery = "artillery",
    }
}

settings! {
    /// A kind of unit.
    pub struct Troops {
        /// Infantry, cavalry or artillery.
        arm: Arm,
        /// Its stands at full strength.
        stands: Formula,
        /// The hits that one stand can take.
        hits_per_stand: Formula = "1",
        /// More is better.
        morale: Formula = "0",
        /// The men that one hit stands for. Once any troops have it, strength is shown in men.
        men_per_hit: Option<Formula>,
        /// What a fresh unit costs to buy, and adds to its army's worth.
        cost: Option<Formula>,
        /// Whether a unit with no hits stays in its army, to be refilled. It is asked once a turn while it has none.
        lives_on: Option<Formula>,
        /// Numbers of your own naming, which formulas read as `unit.NAME`. Troops that lack one have 0.
        attributes: Named<Formula> = "{}",
    }

    /// One unit, or several alike.
    pub struct UnitEntry {
        /// The name of its `[troops.NAME]`.
        troops: Spanned<String>,
        /// What the trace and the results call it.
        name: Option<Spanned<String>>,
        /// How many such units there are.
        count: Formula = "1",
        /// Its stands at full strength, if not those of its troops.
        stands: Option<Formula>,
        /// The hits that it starts with, if it starts worn.
        hits: Option<Formula>,
        /// Its morale, if not that of its troops.
        morale: Option<Formula>,
        /// Its cost, if not that of its troops for as many stands.
        cost: Option<Formula>,
        /// Whether it starts in reserve, where it neither fights nor suffers.
        reserve: bool = "false",
        /// Attributes that differ from those of its troops, and where its tracks start.
        attributes: Named<Formula> = "{}",
    }
}

/// A name of the designer's own, and its number.
pub(super) type Attribute = (Spanned<String>, i64);

/// A unit as it joins its side, with every formula worked out.
#[derive(Clone, Debug)]
pub struct Recruit {
    pub name: String,
    /// Keys its dice. It does not change when others of the same name are added after it.
    pub identity: String,
    /// Its place among the scenario's troops.
    pub troops: usize,
    pub arm: Arm,
    pub stands: i64,
    pub hits_per_stand: i64,
    pub men_per_hit: i64,
    pub hits: i64,
    pub morale: i64,
    pub reserve: bool,
    pub cost: Option<i64>,
    /// Whether its troops have a `lives_on`.
    pub may_live_on: bool,
    /// Whether nothing but wear tells it from a fresh unit of its troops, which can therefore take its slot.
    pub is_plain: bool,
    /// Later entries win.
    pub attributes: Vec<Attribute>,
}

fn attributes<'a>(given: &'a Named<Formula>, values: &'a Values) -> impl Iterator<Item = Attribute> + 'a {
    given.iter().map(|(name, value)| (name.clone(), values.fixed(value, name, -LARGEST..=LARGEST)))
}

fn stands(formula: &Formula, hits_per_stand: i64, values: &Values) -> i64 {
    let stands = values.fixed(formula, "stands", 1..=MOST_HITS);
    if stands * hits_per_stand > MOST_HITS {
        let error = Diagnostic::error(format!("this unit would have {} hits", stands * hits_per_stand));
        report(error.at(formula.span).mend(format!("the limit is {MOST_HITS} hits a unit")));
    }
    stands.min(MOST_HITS / hits_per_stand)
}

/// `18/18` is how a roster shows a fresh unit, but a formula reads it as 1.
fn refuse_hits_out_of(hits: &Formula) {
    if let Kind::Binary(Operator::Div, left, full) = &hits.expr.kind
        && let (Kind::Number(left), Kind::Number(full)) = (&left.kind, &full.kind)
        && left == full
    {
        let slip = Diagnostic::slip(format!("`{hits}` is read as {left} divided by {full}, which is 1 hit"));
        report(slip.at(hits.span).mend(format!("write only the hits that it has, as `hits = {left}`")));
    }
}

impl Recruit {
    /// A fresh unit of the troops in this place.
    pub fn of(place: usize, name: &str, troops: &Troops, values: &Values) -> Recruit {
        let hits_per_stand = values.fixed(&troops.hits_per_stand, "hits_per_stand", 1..=MOST_HITS);
        let stands = stands(&troops.stands, hits_per_stand, values);
        Recruit {
            name: name.into(),
            identity: name.into(),
            troops: place,
            arm: troops.arm,
            stands,
            hits_per_stand,
            men_per_hit: troops.men_per_hit.as_ref().map_or(1, |men| values.fixed(men, "men_per_hit", 1..=100_000)),
            hits: stands * hits_per_stand,
            morale: values.fixed(&troops.morale, "morale", -LARGEST..=LARGEST),
            reserve: false,
            cost: troops.cost.as_ref().map(|cost| values.fixed(cost, "cost", 0..=MOST_COST)),
            may_live_on: troops.lives_on.is_some(),
            is_plain: true,
            attributes: attributes(&troops.attributes, values).collect(),
        }
    }

    fn as_entered(&self, entry: &UnitEntry, values: &Values) -> Recruit {
        let given =
            |formula: &Option<Formula>, key, range| formula.as_ref().map(|given| values.fixed(given, key, range));
        let stands = entry.stands.as_ref().map_or(self.stands, |given| stands(given, self.hits_per_stand, values));
        let full = stands * self.hits_per_stand;
        entry.hits.iter().for_each(refuse_hits_out_of);
        let morale = given(&entry.morale, "morale", -LARGEST..=LARGEST).unwrap_or(self.morale);
        let for_its_stands = |cost: i64| ((2 * cost * stands + self.stands) / (2 * self.stands)).min(MOST_COST);
        let cost = given(&entry.cost, "cost", 0..=MOST_COST).or(self.cost.map(for_its_stands));
        let is_marked_out = entry.name.is_some() || entry.reserve || !entry.attributes.is_empty();
        Recruit {
            name: entry.name.as_ref().map_or(&self.name, |name| name).clone(),
            stands,
            hits: given(&entry.hits, "hits", 1..=full).unwrap_or(full),
            morale,
            cost,
            is_plain: !is_marked_out && (stands, morale, cost) == (self.stands, self.morale, self.cost),
            reserve: entry.reserve,
            attributes: self.attributes.iter().cloned().chain(attributes(&entry.attributes, values)).collect(),
            ..self.clone()
        }
    }
}

/// A side's units, one by one, with those that share a name numbered. `kinds` has a fresh unit of each of the troops.
pub fn muster(entries: &[UnitEntry], kinds: &[Recruit], values: &Values) -> Vec<Recruit> {
    let mut units = Vec::new();
    for entry in entries {
        let Some(kind) = kinds.iter().find(|kind| kind.name == *entry.troops) else {
            report(
                Diagnostic::unknown("troops", &entry.troops, kinds.iter().map(|kind| &kind.name)).at(entry.troops.span),
            );
            continue;
        };
        let count = values.fixed(&entry.count, "count", 0..=LARGEST);
        if units.len() as i64 + count > MOST_UNITS {
            let mend = format!("the limit is {MOST_UNITS} units a side");
            report(Diagnostic::error("this side has too many units").at(entry.span).mend(mend));
            // One stands in for them, or the side would be said to have none.
            units.push(kind.as_entered(entry, values));
            break;
        }
        units.extend(std::iter::repeat_n(kind.as_entered(entry, values), count as usize));
    }
    let (alike, mut seen) = (units.iter().map(|unit| unit.name.clone()).counts(), std::collections::HashMap::new());
    let mut taken: std::collections::HashSet<_> = alike.keys().cloned().collect();
    for unit in &mut units {
        let number = seen.entry(unit.name.clone()).or_insert(0);
        *number += 1;
        unit.identity = format!("{}/{number}", unit.name);
        if alike[&unit.name] > 1 {
            let free = (*number..).map(|number| format!("{} {number}", unit.name)).find(|name| !taken.contains(name));
            unit.name = free.unwrap_or_default();
            taken.insert(unit.name.clone());
        }
    }
    units
}
