//! What a formula draws on, by way of its terms and tables too.

use std::collections::BTreeSet;

use super::{Expr, Kind, Scope};

impl Expr {
    /// This, or for a word such as `d6x10` the designer's own name if there is one, and else the dice.
    pub fn meant(&self, scope: &dyn Scope) -> &Expr {
        match &self.kind {
            Kind::NameOrDice { name, .. } if self.word().is_some_and(|word| scope.defines(word)) => name,
            Kind::NameOrDice { dice, .. } => dice,
            _ => self,
        }
    }

    /// Visits this part and all that are in it, each as it is [`meant`](Self::meant).
    pub fn walk_as_meant<'a>(&'a self, scope: &dyn Scope, visit: &mut impl FnMut(&'a Expr)) {
        let meant = self.meant(scope);
        visit(meant);
        meant.each_part(|part| part.walk_as_meant(scope, visit));
    }

    /// Whether it, or a term or table that it leads to, has a name whose first word is this.
    pub fn draws_on(&self, word: &str, scope: &dyn Scope) -> bool {
        names_in(vec![self], scope, |expr, parts| expr.each_part(|part| parts.push(part)))
            .iter()
            .any(|name| name[0] == word)
    }
}

/// The names in some formulas, and in the terms and tables that they lead to. `open` adds the parts to look into.
pub(super) fn names_in<'a>(
    mut waiting: Vec<&'a Expr>,
    scope: &'a dyn Scope,
    open: impl Fn(&'a Expr, &mut Vec<&'a Expr>),
) -> BTreeSet<&'a [String]> {
    let mut found = BTreeSet::new();
    while let Some(expr) = waiting.pop().map(|expr| expr.meant(scope)) {
        open(expr, &mut waiting);
        if let Kind::Name(name) = &expr.kind
            && found.insert(&name[..])
            && let [bare] = &name[..]
        {
            let of_table = scope.table(bare).into_iter().flat_map(|table| table.rows().chain([&table.roll]));
            waiting.extend(of_table.chain(scope.term(bare)).map(|formula| &*formula.expr));
        }
    }
    found
}
