//! What a house rule can do.

use super::{OwnTable, Unit, Usage, View};
use crate::formula::{Expr, Formula, Kind};
use crate::program::{Bool, Int, Mode, at, check, deeper, key_of, keyed, mode, note, report, when};
use crate::source::Diagnostic;

/// Each action's name, and how it is written.
pub const ACTIONS: [(&str, &str); 14] = [
    ("lose", "lose(hits)"),
    ("restore", "restore(hits)"),
    ("restore_after", "restore_after(turns, hits)"),
    ("sit_out", "sit_out(battles)"),
    ("remove", "remove()"),
    ("set", "set(unit.morale, 2)"),
    ("change", "change(side.glory, 1)"),
    ("take", "take(gold, 2d6)"),
    ("change_sides", "change_sides()"),
    ("raise", "raise(troops) or raise(troops, how_many)"),
    ("raise_for_battle", "raise_for_battle(troops) or raise_for_battle(troops, how_many)"),
    ("roll", "roll(table)"),
    ("choose", "choose(choice)"),
    ("say", "say('words for the trace')"),
];

/// The most turns that hits can take to reach a unit.
const LONGEST_WAIT: i64 = 30;

struct Call<'a> {
    formula: &'a Formula,
    view: View<'a>,
}

impl<'a> View<'a> {
    /// Takes one action as this unit or side.
    pub fn take(self, action: &Formula) {
        if matches!(action.expr.kind, Kind::Mistake) {
            return;
        }
        if let Err(problem) = at(action.span, || Call { formula: action, view: self }.take()) {
            report(if problem.span.is_placed() { problem } else { problem.at(action.span) });
        }
    }

    pub(super) fn tells(self) -> Bool {
        (!self.is_quiet).into()
    }

    pub(super) fn acting_unit(self, what: &str) -> Result<&'a Unit, Diagnostic> {
        self.unit.ok_or_else(|| {
            let mend = "say `each = \"unit\"`, with `pick = 1` if only one is to act";
            let actor = if self.is_campaign() { "the whole campaign" } else { "a side" };
            Diagnostic::error(format!("`{what}` needs a unit, but {actor} is acting here")).mend(mend)
        })
    }

    /// Checks a number of turns that hits are to wait, and makes sure that units can keep them so long.
    pub fn wait(self, turns: Int) -> Int {
        let turns = turns.max(0).require(0..=LONGEST_WAIT, |span| {
            Diagnostic::error("this wait is too long").at(span).mend(format!("the limit is {LONGEST_WAIT} turns"))
        });
        self.world.survey(|survey| survey.longest_wait = survey.longest_wait.max(turns.most()));
        turns
    }

    /// Raises fresh units of the troops in this place, for good or for one battle.
    pub fn raise(self, troops: usize, count: Int, temporary: bool) {
        let side = self.side;
        self.world.survey(|survey| {
            let at_once = survey.raised.entry((side.id, troops)).or_default();
            // A count that depends on the state of play has no useful bound.
            *at_once = Some(count.most()).filter(|&most| most <= 100).unwrap_or(0).max(*at_once);
        });
        let mut wanted = count.max(0);
        let slots = side.units.iter().filter(|slot| slot.spare && slot.turncoat.is_none() && slot.troops == troops);
        for slot in slots.clone() {
            let filled = wanted.above(0) & !slot.is_alive();
            when(filled, || {
                slot.raise(temporary);
                note!(
                    if self.tells(), self,
                    "{side} raises {}{}", slot.name, if temporary { " for this battle" } else { "" }
                );
            });
            wanted = wanted.less_part(filled.into());
        }
        check(wanted.equals(0) | (mode() == Mode::Inspecting).into(), |span| {
            let kind = &self.world.kinds[troops].name;
            let room = slots.count();
            let mend = format!(
                "it has room for {room} at a time; give it more with `room.{kind} = {}` under [sides.{}]",
                2 * room.max(1),
                side.start.tables[0]
            );
            Diagnostic::error(format!("{side} has no room for another raised unit of `{kind}`")).at(span).mend(mend)
        });
    }
}

impl<'a> Call<'a> {
    fn take(&self) -> Result<(), Diagnostic> {
        let Kind::Call(name, arguments) = &self.formula.expr.kind else {
            let mend = "write an action such as `lose(1)`; for a condition, write `{ when = \"...\", do = [...] }`";
            return Err(Diagnostic::error(format!("`{}` is not an action", self.formula)).mend(mend));
        };
        let (view, name) = (self.view, name.join("."));
        match (name.as_str(), &arguments[..]) {
            ("lose", [hits]) => {
                let (unit, hits) = (self.unit()?, self.whole(0, hits));
                let lost =
                    if view.world.is_in_battle() { unit.lose_in_battle(hits) } else { unit.lose_to_action(hits) };
                note!(if view.tells(), unit, "{unit} loses {}: {} left", lost.of("hit"), unit.hits.get());
            }
            ("restore", [hits]) => {
                let unit = self.unit()?;
                let back = unit.restore(self.whole(0, hits).only_if(unit.is_alive()));
                unit.count_given_back(back);
                note!(if view.tells(), unit, "{unit} regains {}: now {}", back.of("hit"), unit.hits.get());
            }
            ("restore_after", [turns, hits]) => {
                let (unit, turns) = (self.unit()?, view.wait(self.whole(0, turns)));
                let sent = unit.send(self.whole(1, hits).only_if(unit.is_alive()), turns);
                unit.count_given_back(sent);
                note!(if view.tells(), unit, "{unit} is to regain {} after {}", sent.of("hit"), turns.of("turn"));
            }
            ("sit_out", [battles]) => {
                let (unit, battles) = (self.unit()?, self.whole(0, battles));
                unit.sitting_out.set(unit.sitting_out.get().max(battles).require(
                    unit.sitting_out.declared(),
                    |span| {
                        Diagnostic::error("this is too many battles to sit out")
                            .at(span)
                            .mend("the limit is 100; for good, use `set(unit.reserve, true)`")
                    },
                ));
                note!(if view.tells(), unit, "{unit} is to miss {}", battles.of("battle"));
            }
            ("remove", []) => {
                let unit = self.unit()?;
                unit.remove();
                note!(if view.tells(), unit, "{unit} is removed");
            }
            ("set" | "change", [field, value]) => {
                view.assign(&self.formula.part(field), &self.formula.part(value), name == "change")?
            }
            ("take", [track, amount]) => view.take_from_enemy(track, || self.whole(1, amount))?,
            ("change_sides", []) => view.change_sides(self.unit()?, self.formula.span),
            ("raise" | "raise_for_battle", [troops, count @ ..]) if count.len() < 2 => {
                view.acting_side(&self.formula.text)?;
                let troops = self.named("troops", troops, view.world.library.troops.names())?;
                view.raise(troops, count.first().map_or(Int::ONE, |count| self.whole(1, count)), name != "raise");
            }
            ("say", [words]) => view.say(words)?,
            ("roll", [table]) => self.roll(table)?,
            ("choose", [choice]) => self.choose(choice)?,
            _ => {
                let (_, usage) = ACTIONS
                    .iter()
                    .find(|(known, _)| *known == name)
                    .ok_or_else(|| Diagnostic::unknown("action", &name, ACTIONS.map(|(name, _)| name)))?;
                let error = Diagnostic::error(format!("`{name}` has the wrong number of things in its brackets"));
                return Err(error.mend(format!("write it like {usage}")));
            }
        }
        Ok(())
    }

    fn unit(&self) -> Result<&'a Unit, Diagnostic> {
        self.view.acting_unit(&self.formula.text)
    }

    /// The argument in this place, with dice of its own.
    fn whole(&self, place: u64, argument: &Expr) -> Int {
        keyed(key_of(&format!("argument {place}")), || self.formula.part(argument).whole(&self.view))
    }

    /// The place among `known` of the name that an argument gives.
    fn named<'n>(
        &self,
        what: &str,
        argument: &Expr,
        known: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<usize, Diagnostic> {
        let given = argument.word().unwrap_or(&self.formula.text[argument.range.clone()]);
        known
            .clone()
            .position(|name| name == given)
            .ok_or_else(|| Diagnostic::unknown(what, given, known).at(argument.span))
    }

    fn roll(&self, name: &Expr) -> Result<(), Diagnostic> {
        let (view, tables) = (self.view, &self.view.world.library.tables);
        let place = self.named("table", name, tables.names())?;
        let Some((name, OwnTable::Actions(table))) = tables.iter().nth(place) else {
            let mend = "use it by its name inside a formula, as in `lose(NAME)`";
            return Err(Diagnostic::error("the rows of this table are numbers, not actions").at(name.span).mend(mend));
        };
        view.note_use(name);
        view.roll_on(name, table)
    }

    fn choose(&self, name: &Expr) -> Result<(), Diagnostic> {
        let (view, choices) = (self.view, &self.view.world.library.choices);
        let Some((name, options)) = choices.iter().nth(self.named("choice", name, choices.names())?) else {
            return Ok(());
        };
        view.note_use(name);
        view.acting_side(&self.formula.text)?;
        let (purpose, words) = (format!("choices.{name}"), options.names().map(String::from).collect::<Vec<_>>());
        let chosen = view.picks(name, &words);
        for ((option, actions), place) in options.iter().zip(0..) {
            when(chosen.equals(place), || {
                view.world.mark_used(Usage::Option { choice: name.to_string(), option: option.to_string() });
                note!(
                    if view.tells(), view,
                    "{} chooses {} for its {}", view.who(), option.replace('_', " "), name.replace('_', " ")
                );
                deeper(8, || actions.take(&purpose, view));
            });
        }
        Ok(())
    }
}
