//! The things that a designer names once and uses anywhere.

use super::{Actions, Policy, Troops};
use crate::formula::{DiceTable, Formula};
use crate::source::{Diagnostic, Named, Node, NodeValue, Problems, Read, Spanned, settings};

settings! {
    /// What every rule can draw on.
    pub struct Library {
        /// The kinds of unit.
        troops: Named<Troops>,
        /// What a unit counts for in results, such as "unit.cost". Left out, its hits or men.
        strength: Option<Formula>,
        /// What strength is counted in, such as "points".
        strength_name: Option<String>,
        /// Named numbers that formulas use by name. One with dice is rolled once a campaign.
        values: Named<Formula> = "{}",
        /// Named formulas, worked out afresh wherever they are used.
        terms: Named<Formula> = "{}",
        /// Questions of your own for the policies, each with its default answer. They are used like terms.
        decisions: Named<Formula> = "{}",
        /// Dice tables. One whose rows are formulas is used by its name; one whose rows are actions, by `roll(NAME)`.
        tables: Named<OwnTable> = "{}",
        /// Named options, each a list of actions, that `choose(NAME)` puts to the policy. The first is the default.
        choices: Named<Named<Actions>> = "{}",
        /// Scripted players: an answer to each decision that the rules leave open.
        policies: Named<Policy> = "{}",
    }

    /// A roll and a row for each run of faces, such as "1", "2-5" or "6+". Each row is a formula.
    struct ValueRows {
        /// The dice to roll.
        roll: Formula;
        ..rows: Named<Formula>
    }

    /// A roll and a row for each run of faces, such as "1", "2-5" or "6+". Each row is a list of actions.
    struct ActionRows {
        /// The dice to roll.
        roll: Formula;
        ..rows: Named<Actions>
    }
}

#[derive(Clone, Debug)]
pub enum OwnTable {
    Values(DiceTable<Formula>),
    Actions(DiceTable<Actions>),
}

impl Read for OwnTable {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<OwnTable> {
        let mut rows = node.as_table().into_iter().flat_map(|table| table.iter());
        if rows.any(|(_, row)| matches!(row.value, NodeValue::Array(_))) {
            let ActionRows { roll, rows, .. } = Read::read(node, path, problems)?;
            Some(OwnTable::Actions(DiceTable::new(path, roll, &rows, problems)))
        } else {
            let ValueRows { roll, rows, .. } = Read::read(node, path, problems)?;
            Some(OwnTable::Values(DiceTable::new(path, roll, &rows, problems)))
        }
    }

    fn schema() -> serde_json::Value {
        serde_json::json!({ "anyOf": [ValueRows::schema(), ActionRows::schema()] })
    }
}

impl Library {
    /// Whether a formula could mean one of its values, terms, decisions or tables by this name.
    pub fn names(&self, name: &str) -> bool {
        [&self.values, &self.terms, &self.decisions].iter().any(|named| named.get(name).is_some())
            || self.tables.get(name).is_some()
    }

    /// Every list of actions in the tables and choices.
    pub fn actions(&self) -> impl Iterator<Item = &Actions> {
        let tables = self
            .tables
            .iter()
            .filter_map(|(_, table)| if let OwnTable::Actions(table) = table { Some(table) } else { None });
        let options = self.choices.iter().flat_map(|(_, options)| options.iter().map(|(_, actions)| actions));
        tables.flat_map(DiceTable::rows).chain(options)
    }

    /// Checks that formulas can spell each name, that no two share one, and that policies answer real questions.
    /// `reserved` are those of the rules' decisions that this scenario may ask.
    pub fn check(&self, asked_by_rules: &[&str], reserved: &[&str], problems: &mut Problems) {
        fn names<'a, T>(section: &'a str, named: &'a Named<T>) -> impl Iterator<Item = (&'a str, &'a Spanned<String>)> {
            named.iter().map(move |(name, _)| (section, name))
        }
        let all =
            names("values", &self.values).chain(names("terms", &self.terms)).chain(names("decisions", &self.decisions));
        let mut seen = std::collections::HashMap::from([("turn", "the formulas' own names")]);
        for (section, name) in all.chain(names("tables", &self.tables)).chain(names("choices", &self.choices)) {
            check_spelling(name, problems);
            let is_asked = matches!(section, "decisions" | "choices") && reserved.contains(&name.as_str());
            if let Some(other) = seen.insert(name, section).or(is_asked.then_some("the rules' own decisions")) {
                let error = Diagnostic::error(format!("`{name}` in [{section}] is already a name in {other}"));
                problems.push(error.at(name.span).mend("give one of them another name"));
            }
        }
        for (name, _) in self.troops.iter().flat_map(|(_, troops)| troops.attributes.iter()) {
            check_spelling(name, problems);
        }
        for (name, _) in self.choices.iter().filter(|(_, options)| options.is_empty()) {
            let error = Diagnostic::error(format!("the choice `{name}` has no options")).at(name.span);
            problems.push(error.mend("add some, such as `refill = [\"restore(3)\"]`"));
        }
        let asked = || asked_by_rules.iter().copied().chain(self.decisions.names()).chain(self.choices.names());
        for (decision, _) in self.policies.iter().flat_map(|(_, policy)| policy.answers.iter()) {
            if !asked().any(|known| known == decision.value) {
                problems.push(Diagnostic::unknown("decision", decision, asked()).at(decision.span));
            }
        }
    }
}

/// A name that a formula would read as something else, such as `d6` or `my-value`, is an error.
pub(super) fn check_spelling(name: &Spanned<String>, problems: &mut Problems) {
    let read_back = Formula::parse(name, name.span).ok();
    if read_back.is_none_or(|formula| formula.expr.word() != Some(name)) {
        let error = Diagnostic::error(format!("a formula cannot use `{name}` as a name")).at(name.span);
        problems.push(error.mend("start with a letter, go on with letters, digits and `_`, and do not spell a die"));
    }
}
