//! The actions `set` and `change`.

use super::{Holder, LEAGUE_NAMES, State, StateField, View};
use crate::formula::{Formula, Kind, Scope};
use crate::program::{Cell, Int, note};
use crate::source::{Diagnostic, Span};

/// What a `set` or a `change` names.
#[derive(Clone, Copy)]
pub(super) struct Target<'t> {
    pub owner: &'t str,
    pub name: &'t str,
    pub span: Span,
}

impl Target<'_> {
    pub fn text(self) -> String {
        format!("{}.{}", self.owner, self.name)
    }

    pub fn words(self) -> String {
        self.name.replace('_', " ")
    }

    /// The cell of a field that can be added to. A track with a mistake in it has none.
    pub fn cell(self, field: &StateField) -> Result<Option<Cell>, Diagnostic> {
        if !matches!(field, StateField::Flag(_)) {
            return Ok(field.number());
        }
        let text = self.text();
        Err(Diagnostic::error(format!("`{text}` is a yes or no")).mend(match self.owner {
            "enemy" => "only its own side can `set` it; to pass it between sides, make it a number".into(),
            "campaign" => format!("write `set({text}, true)`, in a house rule with `each = \"campaign\"`"),
            _ => format!("write `set({text}, true)`"),
        }))
    }
}

impl View<'_> {
    /// Sets a name to a formula, or changes it by one.
    pub fn assign(self, target: &Formula, formula: &Formula, is_change: bool) -> Result<(), Diagnostic> {
        let (text, span) = (&target.text[target.expr.range.clone()], target.span);
        let target = match &target.expr.kind {
            Kind::Name(name) if name.len() == 2 => Target { owner: &name[0], name: &name[1], span },
            _ => Target { owner: "", name: text, span },
        };
        let refuse = |how: &str, mend: String| Err(Diagnostic::error(format!("`{text}` {how}")).at(span).mend(mend));
        let is_shared = self.world.means_the_campaign(target.owner);
        let (state, holder, who) = match target.owner {
            "unit" => (&self.acting_unit(text)?.state, Holder::Unit, self.who()),
            "side" => (&self.acting_side(text)?.state, Holder::Side, &self.side.who),
            "enemy" if is_change => return self.change_enemy(target, formula),
            "enemy" => {
                let mend = format!("the enemy may be changing it too; add to it with `change({text}, ...)`");
                return refuse("cannot be set", mend);
            }
            _ if is_shared && is_change => return self.change_campaign(target, formula),
            _ if is_shared && self.is_campaign() => (&self.world.campaign, Holder::Campaign, self.who()),
            _ if is_shared => {
                self.changeable(&self.world.campaign, target)?;
                let mend = format!("use `change({text}, ...)`, or set it in a house rule with `each = \"campaign\"`");
                return refuse("cannot be set by a side, as all sides play a rule at once", mend);
            }
            _ => {
                let mend = "an action changes `unit.NAME`, `side.NAME`, `enemy.NAME` or `campaign.NAME`";
                return refuse("cannot be changed", mend.into());
            }
        };
        let field = self.changeable(state, target)?;
        let before = field.value().number().top;
        match field {
            StateField::Word(cell, words) if !is_change => cell.set(formula.option(&self, words)),
            StateField::Flag(flag) if !is_change => flag.set(formula.truth(&self)),
            _ if target.cell(field)?.is_none() => drop(formula.value(&self)),
            _ => {
                let number = formula.whole(&self) + if is_change { before } else { Int::ZERO };
                self.store(target.name, field, number, formula.span);
            }
        }
        if let Some(unit) = self.unit.filter(|_| text == "unit.size") {
            unit.hits.set(unit.hits.get().min(unit.full()));
        }
        self.changes(holder, target.name, span);
        let is_news = || field.value().number().top.differs_from(before) | formula.rolls_dice(&self).into();
        note!(if self.tells() & is_news(), self, "{who}: {} is now {}", target.words(), field.value());
        Ok(())
    }

    /// The field that a target names, if it is one that actions can change.
    pub(super) fn changeable<'s>(self, state: &'s State, target: Target) -> Result<&'s StateField, Diagnostic> {
        let (Target { owner, name, span }, text) = (target, target.text());
        let can_change = |name: &&str| !matches!(state.field(name), Some(StateField::Shown(_)));
        state.field(name).filter(|_| can_change(&name)).ok_or_else(|| {
            let known = state.names().filter(can_change).map(|name| format!("{owner}.{name}"));
            let unknown = Diagnostic::unknown("track", &text, known).at(span);
            if LEAGUE_NAMES.contains(&name) && owner != "unit" && owner != "campaign" {
                let error = Diagnostic::error(format!("`{text}` follows from the league's rules, and cannot be set"));
                error.at(span).mend(format!("for a number of your own, add `tracks.side.{name} = 0`"))
            } else if self.value(&[owner.into(), name.into()]).is_some() {
                Diagnostic { message: format!("`{text}` cannot be set; `lose` and `restore` change hits"), ..unknown }
            } else if owner == "campaign" && state.names().next().is_none() {
                unknown.mend(format!("add it, as `tracks.campaign.{name} = 0`"))
            } else {
                unknown
            }
        })
    }

    /// Puts a number in a field, as far as its limits allow. `span` is the place of the setting that gives the number.
    pub(super) fn store(self, name: &str, field: &StateField, number: Int, span: Span) {
        match field {
            StateField::Number(cell) => cell.set(number),
            StateField::Ruled(cell, put) => put(self, name, *cell, number, span),
            StateField::Held(cell) | StateField::Word(cell, _) => cell.hold(number),
            StateField::Flag(_) | StateField::Shown(_) | StateField::Mistaken => {}
        }
    }
}
