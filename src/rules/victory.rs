//! Victory: elimination, named endings, and points after the last turn.

use itertools::Itertools;

use crate::army::{GameWorld, Label, MeasureId, Side, SideId, Team};
use crate::formula::Formula;
use crate::program::{
    Bool, Cell, Flag, Fraction, Int, NoteKind, Who, guarded, highest, note, report, when, write_note,
};
use crate::rulebook::RuleEnding;
use crate::source::{Diagnostic, Named, OneOrMany, Span, Spanned, keywords, settings};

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
        /// The surviving side with most wins, and sides tied for most draw. In a list, later entries break ties.
        points: OneOrMany<Formula> = r#""side.wins""#,
    }

    /// A named way for the campaign to end. The first in the file that holds is the one.
    pub struct Ending {
        /// When it comes about. `side` is the winner that it names, or else the first side.
        when: Formula,
        /// The name of a side or a team; "nobody" for a draw; or "side" or "enemy", to test every side. Left out, points decide.
        winner: Option<Spanned<String>>,
        /// When it is tested.
        at: Tested = r#""turn_end""#,
        /// What tables and charts call it.
        about: Option<String>,
    }
}

/// How the campaign stands. It is won by a team, and a side that is in none is one by itself.
pub struct Judge {
    endings: Named<Ending>,
    has_playoffs: bool,
    pub is_over: Flag,
    /// The place of the ending among `endings`; those of elimination and of going the distance come after them.
    ending: Cell,
    /// The teams that may still win, and whether all of them share a draw whatever their points.
    contenders: Vec<Flag>,
    is_drawn: Flag,
}

impl Judge {
    pub fn new(world: &GameWorld, endings: Named<Ending>, has_playoffs: bool) -> Judge {
        let distance = endings.len() as i64 + 1;
        let contenders = world.teams.iter().map(|_| Flag::new(true)).collect();
        let (is_over, is_drawn) = (Flag::new(false), Flag::new(false));
        Judge { endings, has_playoffs, is_over, ending: Cell::new(distance, 0..=distance), contenders, is_drawn }
    }

    /// Eliminates sides with no unit left, and ends the campaign if that or a named ending says so.
    pub fn end_turn(&self, world: &GameWorld) {
        for side in world.sides.iter().filter(|side| !side.start.afresh) {
            let has_units = Bool::any(side.units.iter().map(|unit| unit.is_alive()));
            let fate = || side.may_return.get().says("but may yet buy one", "and is eliminated");
            note!(if side.alive.get() & !has_units, side, "{side} has no unit left, {}", fate());
            side.alive.set(world.is_playing(side) & (has_units | side.may_return.get()));
        }
        self.leave_only(world.surviving_teams());
        self.test_endings(world, Tested::TurnEnd);
        when(Bool::count(world.surviving_teams()).at_most(1) & !self.is_over.get(), || self.end(self.endings.len()));
    }

    /// The champion of the play-offs, if one is marked, wins the campaign, unless a named ending has come first.
    pub fn crown(&self, champion: Vec<Bool>) {
        let has_named_ending = self.ending.get().below(self.endings.len() as i64);
        when(Bool::any(champion.iter().copied()) & !has_named_ending, || {
            self.leave_only(champion);
            self.ending.set(self.endings.len() as i64 + 1);
        });
    }

    fn leave_only(&self, contenders: Vec<Bool>) {
        self.contenders.iter().zip(contenders).for_each(|(contends, may)| contends.set(may));
    }

    fn end(&self, ending: usize) {
        self.is_over.set(true);
        self.ending.set(ending as i64);
    }

    pub fn test_endings(&self, world: &GameWorld, now: Tested) {
        for (place, (name, ending)) in self.endings.iter().enumerate().filter(|(_, (_, ending))| ending.at == now) {
            if ["elimination", "points"].contains(&name.as_str()) || (self.has_playoffs && name.value == "playoffs") {
                let error = Diagnostic::error(format!("`{name}` is already an ending"));
                report(error.at(name.span).mend("choose another name"));
            }
            when(!self.is_over.get(), || {
                let (holds, favoured) = world.seated(|| ending.test(name, world));
                when(holds, || {
                    self.end(place);
                    self.is_drawn.set(ending.winner.as_ref().is_some_and(|winner| winner.value == "nobody"));
                    let can_win =
                        favoured.into_iter().zip(world.surviving_teams()).map(|(favoured, lives)| favoured & lives);
                    let can_win = can_win.collect_vec();
                    when(Bool::any(can_win.iter().copied()) & ending.winner.is_some().into(), || {
                        self.leave_only(can_win)
                    });
                    write_note(NoteKind::Line, &Who::default(), || {
                        format!("The campaign ends: {}", ending.words(name))
                    });
                });
            });
        }
    }

    /// Which surviving teams have most points so far. Points need mean nothing until the end (a side may have no
    /// battles to divide by yet), so nothing in their formula is a fault here.
    pub fn leaders(&self, world: &GameWorld) -> Vec<Bool> {
        guarded(Bool::NO, || ahead(world, world.surviving_teams()))
    }

    /// The team that wins, or those that share a draw.
    pub fn winners(&self, world: &GameWorld) -> Vec<Bool> {
        let contenders = self.contenders.iter().map(|contends| contends.get()).collect_vec();
        let nobody_left = !Bool::any(contenders.iter().copied());
        let wins = |(ahead, &contends): (Bool, &Bool)| ahead | (contends & self.is_drawn.get()) | nobody_left;
        ahead(world, contenders.clone()).into_iter().zip(&contenders).map(wins).collect()
    }

    pub fn measure(&self, world: &GameWorld) {
        let named = |(name, ending): (&Spanned<String>, &Ending)| {
            Label::new(MeasureId::NamedEnding(name.to_string())).worded(ending.words(name))
        };
        let distance = if self.has_playoffs { MeasureId::EndsInPlayoffs } else { MeasureId::EndsOnPoints };
        let usual = [MeasureId::EndsByElimination, distance].map(Label::new);
        for (label, place) in self.endings.iter().map(named).chain(usual).zip(0..) {
            world.ledger.measure(label, Int::from(self.ending.get().equals(place)));
        }
    }
}

/// Which of the given teams have most points. Points are worked out only for them and not for one alone, so a
/// tie-break is only for those that are tied. A team scores for all its members, eliminated ones included.
fn ahead(world: &GameWorld, among: Vec<Bool>) -> Vec<Bool> {
    let narrow = |among: Vec<Bool>, entry: usize| {
        let is_contested = Bool::count(among.iter().copied()).above(1);
        let score = |member: &SideId| {
            let (view, what) = (world.view(*member), if entry == 0 { "ends on a score" } else { "has a tie-break" });
            let points = view.points(entry);
            note!(view, "{} {what} of {points}", view.side);
            points
        };
        let total = |(team, &is_among): (&Team, &Bool)| {
            guarded(is_among & is_contested, || {
                let total = Fraction::total(&team.members.iter().map(score).collect_vec());
                if team.members.len() > 1 {
                    write_note(NoteKind::Line, &Who::default(), || {
                        format!("That is {total} in all for {}", team.title)
                    });
                }
                total
            })
        };
        let order = Fraction::order(&world.teams.iter().zip(&among).map(total).collect_vec());
        let best = highest(&among.iter().copied().zip(order).collect_vec());
        among.iter().zip(best).map(|(&is_among, is_best)| is_best | (is_among & !is_contested)).collect()
    };
    (0..world.kinds_of_points()).fold(among, narrow)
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

    /// Whether it has come about, and which teams it favours.
    fn test(&self, name: &Spanned<String>, world: &GameWorld) -> (Bool, Vec<Bool>) {
        let holds = |side: SideId| world.view(side).test(&format!("endings.{name}"), &self.when);
        let winner = self.winner.as_ref().map(|winner| winner.as_str());
        let is_named =
            |side: &&Side| [Some(&*side.start.name), world.teams[side.start.team].name.as_deref()].contains(&winner);
        let named = world.sides.iter().filter(|side| winner.is_some() && is_named(side)).collect_vec();
        match (winner, &named[..]) {
            (Some(who @ ("side" | "enemy")), []) => {
                let holds_for = |side: SideId| world.is_playing(&world.sides[side.0]).and_then(|| holds(side));
                let held = world.teams.iter().map(|team| team.any_member(holds_for)).collect_vec();
                let favoured = held.iter().map(|&held| if who == "side" { held } else { !held }).collect();
                (Bool::any(held), favoured)
            }
            (None | Some("nobody"), _) => (holds(SideId(0)), vec![Bool::YES; world.teams.len()]),
            (Some(winner), []) => {
                let teams = world.teams.iter().filter_map(|team| team.name.as_deref());
                let known = world.sides.iter().map(|side| side.start.name.as_str()).chain(teams);
                let unknown = Diagnostic::unknown("winner", winner, known.chain(["nobody", "side", "enemy"]));
                report(unknown.at(self.winner.as_ref().map_or(self.span, |winner| winner.span)));
                (Bool::NO, vec![Bool::NO; world.teams.len()])
            }
            (_, [first, ..]) => {
                let favoured = (0..world.teams.len()).map(|team| (team == first.start.team).into());
                (Bool::any(named.iter().map(|side| holds(side.id))), favoured.collect())
            }
        }
    }
}
