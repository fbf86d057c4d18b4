//! Command: each commander has a value, which is how many units he can take in hand for a battle.
//!
//! A victory may add a point to one commander. A run of defeats may take it away again, and a later victory restore it.

use itertools::Itertools;

use crate::army::{
    Actions, BattleResult, Decision, Label, Lasts, MeasureId, RuleMeasure, Scale, Side, StateField, Unit, View,
};
use crate::formula::Formula;
use crate::program::{Bool, Cell, Claim, Flag, Int, least, note, share_out, when};
use crate::rulebook::{Outset, Rule, TurnStep};
use crate::source::{Diagnostic, Named, Problems, Spanned, settings};

const MOST_COMMAND: i64 = 1000;
const RULE: &str = "command";

settings! {
    /// Commanders, and how they rise and fall.
    pub struct Command {
        /// The commanders, by names of your own. Each one's value is read and changed as `side.NAME`.
        commanders: Named<Commander>,
        /// The units that a commander takes in hand for each point of his value.
        units_per_point: Formula = "1",
        /// What becomes of each unit that is taken in hand before a battle, as a list of actions.
        in_hand: Actions = "[]",
        /// Whether the battle just fought earns a point, or restores one.
        gains_when: Formula = r#""side.result == winner""#,
        /// The most points that the side can gain in a campaign.
        most_gains: Formula = "0",
        /// The defeats in a row that cost a gained point.
        loses_after: Formula = "2",
        /// The most points that the side can lose in a campaign.
        most_losses: Formula = "0",
        /// Whether a point that is lost now can be restored later.
        restorable: Formula = "false",
    }

    /// One commander.
    pub struct Commander {
        /// His value at the start.
        value: Formula,
        /// Which units he can take in hand.
        leads: Formula = "true",
        /// Whether defeats can cost him a point that he has gained.
        can_lose: bool = "true",
    }
}

const HONOUR: Decision =
    Decision { name: "honour", about: "the commander who gains a point; by default the first listed", default: "0" };

const LEAD: Decision =
    Decision { name: "lead", about: "which units the commanders take in hand first", default: "unit.hits" };

struct Posting<'a> {
    name: &'a str,
    commander: &'a Commander,
    value: Cell,
    /// Points that he has gained and still holds, and those that he has lost and may have back.
    gained: Cell,
    restorable: Cell,
}

/// A side's commanders and their record.
pub struct CommandState<'a> {
    rule: &'a Command,
    posts: Vec<Posting<'a>>,
    gains: Cell,
    losses: Cell,
    defeats_running: Cell,
    /// For each slot.
    in_hand: Vec<Flag>,
}

pub const TAKE_IN_HAND: TurnStep<Command> =
    TurnStep::<Command>::new("orders", "commanders take units in hand", |state, view| state.take_in_hand(view))
        .with_battle()
        .accounted();
pub const RISE_AND_FALL: TurnStep<Command> =
    TurnStep::<Command>::new("command", "command", |state, view| state.rise_and_fall(view)).with_battle();

impl Rule for Command {
    type State<'a> = CommandState<'a>;

    fn decisions() -> &'static [Decision] {
        &[LEAD, HONOUR]
    }

    fn named_tables() -> &'static [&'static str] {
        &["commanders"]
    }

    /// Each commander's value.
    fn levels(state: &CommandState, view: View) -> Vec<(Label, Int)> {
        let label = |post: &Posting| {
            let id = MeasureId::Level(RuleMeasure { rule: RULE, name: "command" }, post.name.to_string());
            view.label(id).worded(format!("command of the {}", post.words()))
        };
        state.posts.iter().map(|post| (label(post), post.value.get())).collect()
    }

    fn check(&self, problems: &mut Problems) {
        if self.commanders.is_empty() {
            let mend = "add one, such as `commanders.general = { value = 3 }`";
            problems.push(Diagnostic::error("[command] has no commanders").at(self.span).mend(mend));
        }
    }

    fn declare<'a>(&'a self, side: &mut Side, Outset { turns, values, .. }: Outset<Self>) -> CommandState<'a> {
        let count = |side: &mut Side| side.state.cell(Lasts::Campaign, 0, 0..=turns);
        let post = |(name, commander): (&'a Spanned<String>, &'a Commander)| {
            let start = values.fixed(&commander.value, "value", 0..=MOST_COMMAND);
            let value = side.state.cell(Lasts::Campaign, start, 0..=MOST_COMMAND);
            side.name_own(name, StateField::Held(value));
            Posting { name, commander, value, gained: count(side), restorable: count(side) }
        };
        let posts = self.commanders.iter().map(post).collect_vec();
        let (all, defeats_running) = (posts.iter().map(|post| post.value).collect_vec(), count(side));
        side.state.name("command", StateField::shown(move || all.iter().map(|value| value.get()).sum::<Int>()));
        side.state.name("defeats_running", StateField::shown(move || defeats_running.get()));
        self.in_hand.declare(side);
        let flag = |unit: &mut Unit| {
            let flag = unit.state.flag(Lasts::Battle, false);
            unit.state.name("in_hand", StateField::shown(move || flag.get()));
            flag
        };
        let in_hand = side.units.iter_mut().map(flag).collect();
        CommandState { rule: self, posts, gains: count(side), losses: count(side), defeats_running, in_hand }
    }
}

impl Posting<'_> {
    fn words(&self) -> String {
        self.name.replace('_', " ")
    }

    fn change(&self, view: View, points: i64, verb: &str) {
        self.value.set((self.value.get() + points).clamp(0, MOST_COMMAND));
        self.gained.change_by(points);
        note!(view, "The {} of {} {verb} a point of command: now {}", self.words(), view.side, self.value.get());
    }
}

impl CommandState<'_> {
    /// The commanders pick from the last listed to the first, so a chief takes what his juniors leave.
    fn take_in_hand(&self, view: View) {
        let ranks = view.ranks(LEAD.name, &view.answer(&LEAD));
        let per_point = view.whole("command.units_per_point", &self.rule.units_per_point).clamp(0, MOST_COMMAND);
        for post in self.posts.iter().rev() {
            let purpose = format!("command.commanders.{}.leads", post.name);
            let claim = |((unit, view), in_hand): ((&Unit, View), &Flag)| {
                let is_present = !unit.reserve.get() & unit.sitting_out.get().equals(0);
                let is_free = unit.hits.get().above(unit.detached.get()) & is_present & !in_hand.get();
                let want = is_free.and_then(|| view.test(&purpose, &post.commander.leads)).into();
                Claim { rank: ranks[unit.place], want }
            };
            let shares =
                share_out(post.value.get() * per_point, &view.units().zip(&self.in_hand).map(claim).collect_vec());
            for ((unit, in_hand), share) in view.side.units.iter().zip(&self.in_hand).zip(shares) {
                in_hand.set(in_hand.get() | share.above(0));
                note!(if share.above(0), unit, "The {} of {} takes {} in hand", post.words(), view.side, unit.name);
            }
        }
        for ((_, view), in_hand) in view.units().zip(&self.in_hand) {
            when(in_hand.get(), || self.rule.in_hand.take("command.in_hand", view));
        }
    }

    fn rise_and_fall(&self, view: View) {
        let is_beaten = view.side.has_result(BattleResult::Loser);
        self.defeats_running.count_running(is_beaten);
        let gains = view.test("command.gains_when", &self.rule.gains_when);
        when(gains, || self.rise(view));
        when(!gains & is_beaten, || self.fall(view));
    }

    fn rise(&self, view: View) {
        let owed = least(&self.posts.iter().map(|post| (post.restorable.get().above(0), Int::ZERO)).collect_vec());
        let may_gain = self.gains.get().below(view.whole("command.most_gains", &self.rule.most_gains));
        for (post, &is_owed) in self.posts.iter().zip(&owed) {
            when(is_owed, || {
                post.restorable.take(Int::ONE);
                post.change(view, 1, "regains");
            });
        }
        when(may_gain & !Bool::any(owed), || {
            self.gains.change_by(1);
            let chosen = view.picks(HONOUR.name, &self.posts.iter().map(|post| post.name.to_owned()).collect_vec());
            for (post, place) in self.posts.iter().zip(0..) {
                when(chosen.equals(place), || post.change(view, 1, "gains"));
            }
            view.world
                .ledger
                .count(view.rule_label("command_gained", "points of command gained", Scale::Count, RULE), 1);
        });
    }

    fn fall(&self, view: View) {
        let is_due = self.defeats_running.get().at_least(view.whole("command.loses_after", &self.rule.loses_after))
            & self.losses.get().below(view.whole("command.most_losses", &self.rule.most_losses));
        let exposed =
            |post: &Posting| (is_due & post.gained.get().above(0) & post.commander.can_lose.into(), Int::ZERO);
        for (post, loses) in self.posts.iter().zip(least(&self.posts.iter().map(exposed).collect_vec())) {
            when(loses, || {
                self.losses.change_by(1);
                self.defeats_running.set(0);
                post.restorable.change_by(view.test("command.restorable", &self.rule.restorable));
                post.change(view, -1, "loses");
                view.world
                    .ledger
                    .count(view.rule_label("command_lost", "points of command lost", Scale::Count, RULE), 1);
            });
        }
    }
}
