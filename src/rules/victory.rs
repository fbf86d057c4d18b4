//! Victory: elimination, named endings, and points after the last turn.

use itertools::Itertools;

use crate::army::{GameWorld, Label, MeasureId, Side, View};
use crate::formula::Formula;
use crate::program::{Bool, Cell, Flag, Fraction, Int, NoteKind, Who, guarded, note, report, when, write_note};
use crate::rulebook::RuleEnding;
use crate::source::{Diagnostic, Named, Span, Spanned, keywords, settings};

keywords! {
    /// When an ending is tested.
    pub enum Tested {
        /// At the end of every turn. It stops the campaign.
        TurnEnd = "turn_end",
        /// After the last turn, if nothing has ended the campaign by then.
        CampaignEnd = "campaign_end",
    }
}

settings! {
    /// How the campaign is won if it goes the distance.
    pub struct Victory {
        /// The surviving side with most wins, and sides tied for most draw.
        points: Formula = r#""side.wins""#,
    }

    /// A named way for the campaign to end. The first in the file that holds is the one.
    pub struct Ending {
        /// When it comes about. `side` is the winner that it names, or else the first side.
        when: Formula,
        /// A side's name; "nobody" for a draw; or "side" or "enemy", to test every side. Left out, points decide.
        winner: Option<Spanned<String>>,
        /// When it is tested.
        at: Tested = r#""turn_end""#,
        /// What tables and charts call it.
        about: Option<String>,
    }
}

/// How the campaign stands.
pub struct Judge<'a> {
    endings: Named<Ending>,
    /// Each side's way of scoring.
    points: Vec<&'a Formula>,
    pub is_over: Flag,
    /// The place of the ending among `endings`; those of elimination and of points come after them.
    ending: Cell,
    /// The sides that may still win, and whether all of them share a draw whatever their points.
    contenders: Vec<Flag>,
    is_drawn: Flag,
}

impl<'a> Judge<'a> {
    pub fn new(endings: Named<Ending>, points: Vec<&'a Formula>) -> Judge<'a> {
        let by_points = endings.len() as i64 + 1;
        let contenders = points.iter().map(|_| Flag::new(true)).collect();
        let (is_over, is_drawn) = (Flag::new(false), Flag::new(false));
        Judge { endings, points, is_over, ending: Cell::new(by_points, 0..=by_points), contenders, is_drawn }
    }

    /// Eliminates sides with no unit left, and ends the campaign if that or a named ending says so.
    pub fn end_turn(&self, world: &GameWorld) {
        for (side, contends) in world.sides.iter().zip(&self.contenders).filter(|(side, _)| !side.start.afresh) {
            let has_units = Bool::any(side.units.iter().map(|unit| unit.is_alive()));
            note!(if side.alive.get() & !has_units, side, "{side} has no unit left, and is eliminated");
            side.alive.set(world.is_playing(side) & has_units);
            contends.set(side.alive.get());
        }
        self.test_endings(world, Tested::TurnEnd);
        let remaining = Bool::count(world.sides.iter().map(|side| side.alive.get()));
        when(remaining.at_most(1) & !self.is_over.get(), || self.end(self.endings.len()));
    }

    fn end(&self, ending: usize) {
        self.is_over.set(true);
        self.ending.set(ending as i64);
    }

    pub fn test_endings(&self, world: &GameWorld, now: Tested) {
        for (place, (name, ending)) in self.endings.iter().enumerate().filter(|(_, (_, ending))| ending.at == now) {
            when(!self.is_over.get(), || {
                let (holds, favoured) = ending.test(name, world);
                when(holds, || {
                    self.end(place);
                    self.is_drawn.set(ending.winner.as_ref().is_some_and(|winner| winner.value == "nobody"));
                    let can_win = world
                        .sides
                        .iter()
                        .zip(favoured)
                        .map(|(side, favoured)| favoured & side.alive.get())
                        .collect_vec();
                    let any_can = Bool::any(can_win.iter().copied());
                    when(any_can, || self.contenders.iter().zip(can_win).for_each(|(contends, can)| contends.set(can)));
                    write_note(NoteKind::Line, &Who::default(), || {
                        format!("The campaign ends: {}", ending.words(name))
                    });
                });
            });
        }
    }

    /// Which surviving sides have most points so far. Points need mean nothing until the end (a side may have no
    /// battles to divide by yet), so nothing in their formula is a fault here.
    pub fn leaders(&self, world: &GameWorld) -> Vec<Bool> {
        guarded(Bool::NO, || self.ahead(world, &world.sides.iter().map(|side| side.alive.get()).collect_vec()))
    }

    /// Which of the given sides have most points. Points are worked out only for them, and not for one alone.
    fn ahead(&self, world: &GameWorld, among: &[Bool]) -> Vec<Bool> {
        let is_contested = Bool::count(among.iter().copied()).above(1);
        let points = world.views().zip(among).zip(&self.points).map(|((view, &is_among), points)| {
            guarded(is_among & is_contested, || {
                let points = view.number("victory.points", points);
                note!(view, "{} ends on a score of {points}", view.side);
                points
            })
        });
        let points: Vec<Fraction> = points.collect();
        let is_beaten = |own: usize| {
            Bool::any((0..points.len()).filter(|&other| other != own).map(|other| {
                let (own, theirs) = points[own].comparable(points[other]);
                among[other] & theirs.above(own)
            }))
        };
        (0..points.len()).map(|own| among[own] & !is_beaten(own)).collect()
    }

    /// The side that wins, or those that share a draw.
    pub fn winners(&self, world: &GameWorld) -> Vec<Bool> {
        let contenders = self.contenders.iter().map(|contends| contends.get()).collect_vec();
        let nobody_left = !Bool::any(contenders.iter().copied());
        let ahead = self.ahead(world, &contenders);
        ahead
            .into_iter()
            .zip(contenders)
            .map(|(ahead, contends)| ahead | (contends & self.is_drawn.get()) | nobody_left)
            .collect()
    }

    pub fn measure(&self, world: &GameWorld) {
        let named = |(name, ending): (&Spanned<String>, &Ending)| {
            Label::new(MeasureId::NamedEnding(name.to_string())).worded(ending.words(name))
        };
        let usual = [MeasureId::EndsByElimination, MeasureId::EndsOnPoints].map(Label::new);
        for (label, place) in self.endings.iter().map(named).chain(usual).zip(0..) {
            world.ledger.measure(label, Int::from(self.ending.get().equals(place)));
        }
    }
}

impl Ending {
    /// One that comes with a rule, under its name.
    pub fn of_rule(&RuleEnding { name, when, winner, about }: &RuleEnding) -> (Spanned<String>, Ending) {
        let span = Span::default();
        let [name, winner] = [name, winner].map(|word| Spanned { value: word.to_owned(), span });
        let when = Formula::parse(when, span).expect("a rule's ending is a formula");
        (name, Ending { when, winner: Some(winner), at: Tested::TurnEnd, about: Some(about.into()), span })
    }

    fn words(&self, name: &str) -> String {
        self.about.clone().unwrap_or_else(|| name.replace('_', " "))
    }

    /// Whether it has come about, and which sides it favours.
    fn test(&self, name: &Spanned<String>, world: &GameWorld) -> (Bool, Vec<Bool>) {
        if ["elimination", "points"].contains(&name.as_str()) {
            report(
                Diagnostic::error(format!("`{name}` is already an ending")).at(name.span).mend("choose another name"),
            );
        }
        let holds = |view: View| view.test(&format!("endings.{name}"), &self.when);
        let is_named = |side: &Side| self.winner.as_ref().is_some_and(|winner| winner.value == side.start.name);
        let named = world.views().find(|view| is_named(view.side));
        match self.winner.as_ref().map(|winner| (winner.as_str(), winner.span)) {
            Some((who @ ("side" | "enemy"), _)) if named.is_none() => {
                let held = world.views().map(|view| world.is_playing(view.side).and_then(|| holds(view))).collect_vec();
                (
                    Bool::any(held.iter().copied()),
                    held.into_iter().map(|held| if who == "side" { held } else { !held }).collect(),
                )
            }
            None | Some(("nobody", _)) => (holds(world.view(world.sides[0].id)), vec![Bool::YES; world.sides.len()]),
            Some((winner, span)) => {
                if named.is_none() {
                    let known =
                        world.sides.iter().map(|side| side.start.name.as_str()).chain(["nobody", "side", "enemy"]);
                    report(Diagnostic::unknown("winner", winner, known).at(span));
                }
                (named.map_or(Bool::NO, holds), world.sides.iter().map(|side| is_named(side).into()).collect())
            }
        }
    }
}
