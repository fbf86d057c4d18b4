//! Officers: a unit's officer may risk a wound to save a figure. One who is out of wound markers is lost.

use crate::army::{Decision, Lasts, Scale, Side, StateField, Toll, Unit, View};
use crate::formula::Formula;
use crate::program::{Bool, Cell, Flag, die, note, when};
use crate::rulebook::{Forecast, Outset, Rule, TurnStep};
use crate::source::{Diagnostic, settings};

const MOST_WOUNDS: i64 = 100;

settings! {
    /// Officers who may take a loss on themselves: the remainder under `[casualties]`, or else the last hit of a blow.
    pub struct Officers {
        /// Which units have one.
        led: Formula = "true",
        /// His wound markers. He is lost with the last.
        wounds: Formula,
        /// The figure is saved, and he is wounded, on this or less on a d10.
        saves_on: Formula = "5",
        /// The wounds that heal after each battle, for an officer who is not lost.
        heals: Formula = "0",
        /// Whether a lost officer is replaced, tested after each battle.
        replaced: Formula = "false",
        /// Stands in for `battle.attack` for a unit that has lost its officer.
        attack_without: Option<Formula>,
        /// Stands in for `battle.melee.attack` for a unit that has lost its officer.
        melee_without: Option<Formula>,
    }
}

const OFFICER_OPTION: Decision = Decision {
    name: "officer_option",
    about: "whether to risk the officer; it may read `battle.remainder`, `battle.melee` and `unit.wounds_left`",
    default: "false",
};

#[derive(Clone, Copy)]
struct Officer {
    wounds: Cell,
    lost: Flag,
}

/// A side's officers, one for each slot.
pub struct OfficersState<'a> {
    rule: &'a Officers,
    officers: Vec<Officer>,
}

/// What came of offering the option.
#[derive(Clone, Copy)]
pub struct Risk {
    pub taken: Bool,
    pub saved: Bool,
}

pub const HEAL: TurnStep<Officers> =
    TurnStep::<Officers>::new("officers", "officers heal or are replaced", |state, view| state.heal_and_replace(view))
        .with_battle();

impl Rule for Officers {
    type State<'a> = OfficersState<'a>;

    fn decisions() -> &'static [Decision] {
        &[OFFICER_OPTION]
    }

    fn doubts(&self, forecast: &Forecast) -> Vec<Diagnostic> {
        forecast.above(10, &self.saves_on, "this is more than a d10 can show, so every figure is saved")
    }

    fn declare<'a>(&'a self, side: &mut Side, _: Outset<Self>) -> OfficersState<'a> {
        let officer = |unit: &mut Unit| {
            let wounds = unit.state.cell(Lasts::Campaign, 0, 0..=MOST_WOUNDS);
            let lost = unit.state.flag(Lasts::Campaign, false);
            unit.state.name("wounds", StateField::shown(move || wounds.get()));
            unit.state.name("leaderless", StateField::Flag(lost));
            Officer { wounds, lost }
        };
        OfficersState { rule: self, officers: side.units.iter_mut().map(officer).collect() }
    }
}

impl OfficersState<'_> {
    /// Whether a unit has lost its officer, and the formula that it then attacks by, if there is one.
    pub fn attack_without(&self, unit: &Unit, in_melee: bool) -> Option<(Bool, &Formula)> {
        let formula = if in_melee { &self.rule.melee_without } else { &self.rule.attack_without };
        Some((self.officers[unit.place].lost.get(), formula.as_ref()?))
    }

    /// The player chooses before rolling, and only when the roll could cost a figure.
    pub fn offer(&self, unit: &Unit, view: View, toll: Toll, in_melee: bool) -> Risk {
        let Officer { wounds, lost } = self.officers[unit.place];
        let markers = view.whole("officers.wounds", &self.rule.wounds).require(0..=MOST_WOUNDS, |_| {
            Diagnostic::error(format!("an officer has from 0 to {MOST_WOUNDS} wound markers")).at(self.rule.wounds.span)
        });
        let at_stake = toll.remainder.above(0) & toll.sure.below(unit.hits.get());
        let locals = [
            ("battle.remainder", toll.remainder.into()),
            ("battle.melee", Bool::from(in_melee).into()),
            ("unit.wounds_left", (markers - wounds.get()).into()),
        ];
        let can = (at_stake & !lost.get() & markers.above(0)).and_then(|| view.test("officers.led", &self.rule.led));
        let taken = can.and_then(|| view.knowing(&locals).decides(&OFFICER_OPTION));
        let saved = taken.and_then(|| {
            view.rolling("officers", || die(10)).at_most(view.whole("officers.saves_on", &self.rule.saves_on))
        });
        note!(if taken & !saved, unit, "{unit} risks its officer, but loses the figure");
        when(saved, || {
            wounds.set((wounds.get() + 1).min(markers));
            lost.set(wounds.get().at_least(markers));
            note!(
                unit,
                "{unit} saves a figure, and its officer takes wound {} of {markers}{}",
                wounds.get(),
                lost.get().says(": he is lost", "")
            );
        });
        self.count(view, toll, Risk { taken, saved }, saved & lost.get());
        Risk { taken, saved }
    }

    fn count(&self, view: View, toll: Toll, risk: Risk, killed: Bool) {
        let (ledger, label) =
            (&view.world.ledger, |name, words| view.rule_label(name, words, Scale::Count, "officers"));
        ledger.count(label("officers_lost", "officers lost"), killed);
        ledger.count(label("officer_wounds", "wounds taken by officers"), risk.saved);
        // The ordinary roll would have cost `remainder / out_of` of a figure; the option costs one unless it saves.
        let ordinary = toll.remainder.only_if(risk.taken);
        let with_option = toll.out_of.only_if(risk.taken & !risk.saved);
        let label = label("figures_saved_per_wound", "figures saved for each wound, against the ordinary roll");
        ledger.count_ratio(label, ordinary - with_option, toll.out_of.only_if(risk.saved));
    }

    fn heal_and_replace(&self, view: View) {
        for ((unit, view), &Officer { wounds, lost }) in view.units().zip(&self.officers) {
            when(unit.is_alive() & wounds.get().above(0) & !lost.get(), || {
                let healed = view.whole("officers.heals", &self.rule.heals).clamp(0, wounds.get());
                wounds.take(healed);
                note!(if healed.above(0), unit, "The officer of {unit} recovers from {}", healed.of("wound"));
            });
            when(unit.is_alive() & lost.get(), || {
                let is_replaced = view.test("officers.replaced", &self.rule.replaced);
                note!(unit, "{unit} {}", is_replaced.says("gets a new officer", "is still without an officer"));
                when(is_replaced, || {
                    lost.set(false);
                    wounds.set(0);
                });
            });
        }
    }
}
