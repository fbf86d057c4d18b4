//! Everything that a campaign keeps track of.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::enemy::Seats;
use super::passing::InTransit;
use super::{
    Label, Ledger, Library, MeasureId, Recruit, Side, SideId, SideStart, State, Survey, Team, Unit, Usage, Values,
    View, Wanted,
};
use crate::formula::Rolls;
use crate::program::{Bool, Cell, Int, Mode, NoteKind, Who, key_of, mode, simultaneously, when, write_note};

pub struct GameWorld<'a> {
    pub library: &'a Library,
    /// A fresh unit of each of the troops.
    pub kinds: &'a [Recruit],
    pub values: Values<'a>,
    pub sides: Vec<Side<'a>>,
    pub teams: &'a [Team],
    /// The cells of the campaign as a whole, with the tracks that formulas read as `campaign.NAME`.
    pub campaign: State,
    pub(super) who: Who,
    pub(super) in_transit: InTransit,
    pub turn: Cell,
    /// Whether any troops or units have a cost.
    pub has_costs: bool,
    /// Whether play decides the pairs. If so, there is no enemy to read until the sides are paired.
    pub is_paired_by_play: bool,
    awaits_pairing: std::cell::Cell<bool>,
    /// Whether a side's points are being worked out.
    is_scoring: std::cell::Cell<bool>,
    pub ledger: Ledger,
    pub(super) seats: Seats,
    /// What an earlier inspection found.
    pub known: &'a Survey,
    /// What has been found out so far, while inspecting; otherwise what inspecting found.
    survey: RefCell<Survey>,
    /// Whether the steps now being written are inside a battle.
    in_battle: std::cell::Cell<bool>,
}

impl<'a> GameWorld<'a> {
    pub fn new(
        library: &'a Library,
        kinds: &'a [Recruit],
        starts: &'a [SideStart],
        teams: &'a [Team],
        turns: RangeInclusive<i64>,
        survey: &'a Survey,
        wanted: Wanted,
    ) -> GameWorld<'a> {
        let count = turns.end() - turns.start() + 1;
        let mut sides = starts
            .iter()
            .enumerate()
            .map(|(id, start)| Side::new(SideId(id), start, kinds, count, survey))
            .collect_vec();
        let troop_names: Arc<[String]> = library.troops.names().map(String::from).collect();
        let unit_names: Arc<[String]> =
            sides.iter().flat_map(|side| &side.units).map(|unit| unit.name.clone()).unique().collect();
        for unit in sides.iter_mut().flat_map(|side| side.units.iter_mut().chain(&mut side.samples)) {
            (unit.troop_names, unit.unit_names) = (troop_names.clone(), unit_names.clone());
        }
        GameWorld {
            library,
            kinds,
            sides,
            campaign: State::default(),
            who: Who { key: key_of("campaign"), name: "The campaign".into(), owner: 0 },
            in_transit: InTransit::default(),
            turn: Cell::new(*turns.start(), turns),
            has_costs: kinds.iter().chain(starts.iter().flat_map(|side| &side.units)).any(|unit| unit.cost.is_some()),
            values: Values::new(library),
            ledger: Ledger::new(survey, count as usize, wanted),
            survey: RefCell::new(if mode() == Mode::Inspecting { survey.clone() } else { Survey::default() }),
            in_battle: false.into(),
            seats: Seats::default(),
            known: survey,
            teams,
            is_paired_by_play: false,
            awaits_pairing: false.into(),
            is_scoring: false.into(),
        }
    }

    pub fn view(&'a self, side: SideId) -> View<'a> {
        let (side, rolls) = (&self.sides[side.0], Rolls::default());
        View {
            world: self,
            side,
            unit: None,
            is_of_enemy: false,
            enemy: None,
            target: None,
            locals: &[],
            rolls,
            open_table: None,
            is_quiet: false,
            for_campaign: None,
            is_counted: true,
        }
    }

    pub fn views(&'a self) -> impl Iterator<Item = View<'a>> + Clone {
        self.sides.iter().map(|side| self.view(side.id))
    }

    /// Plays a step for each side for which `takes_part` holds, all from the same starting state.
    pub fn each_side(&'a self, takes_part: impl Fn(&Side) -> Bool, mut play: impl FnMut(View<'a>)) {
        let step = || simultaneously(self.views(), |view| when(takes_part(view.side), || play(view)));
        self.as_one_rule(|| self.seated(step));
    }

    /// Plays a step for every slot of every side, all from the same starting state.
    pub fn each_slot(&'a self, mut play: impl FnMut(&'a Unit, View<'a>)) {
        self.seated(|| simultaneously(self.views().flat_map(View::units), |(unit, view)| play(unit, view)));
    }

    /// Whether a side is still in a campaign that is still going on. With two sides, both are.
    pub fn is_playing(&self, side: &Side) -> Bool {
        if self.sides.len() == 2 { Bool::YES } else { side.alive.get() }
    }

    /// Adds to what is known of the scenario. It does nothing unless inspecting.
    pub fn survey<T>(&self, add: impl FnOnce(&mut Survey) -> T) {
        if mode() == Mode::Inspecting {
            add(&mut self.survey.borrow_mut());
        }
    }

    pub fn take_survey(&self) -> Survey {
        let survey = self.survey.take();
        let turncoats = self.room_for_turncoats(&survey);
        Survey { entries: self.ledger.entries(), measures: self.ledger.take_possible(), turncoats, ..survey }
    }

    /// Writes steps that are inside a battle, where units that stay out of it count for nothing.
    pub fn during_battle(&self, steps: impl FnOnce()) {
        self.in_battle.set(true);
        steps();
        self.in_battle.set(false);
    }

    /// Says whether the steps that follow come before the sides are paired.
    pub fn set_awaiting_pairs(&self, awaits: bool) {
        self.awaits_pairing.set(awaits && self.is_paired_by_play);
    }

    pub(super) fn awaits_pairing(&self) -> bool {
        self.awaits_pairing.get()
    }

    /// Works out points, which count a side's whole army even in the midst of a battle.
    pub(super) fn while_scoring<T>(&self, work_out: impl FnOnce() -> T) -> T {
        let outer = (self.is_scoring.replace(true), self.in_battle.replace(false));
        let points = work_out();
        self.is_scoring.set(outer.0);
        self.in_battle.set(outer.1);
        points
    }

    pub(super) fn is_scoring(&self) -> bool {
        self.is_scoring.get()
    }

    pub fn is_in_battle(&self) -> bool {
        self.in_battle.get()
    }

    /// Records that a house rule, a row or an option has come into play in the live lanes.
    pub fn mark_used(&self, part: Usage) {
        self.ledger.count(Label::new(MeasureId::Used(part)), Int::ONE);
    }

    /// Opens a part of the trace.
    pub fn heading(&self, level: u8, text: impl FnOnce() -> String) {
        write_note(NoteKind::Heading(level), &Who::default(), text);
    }
}
