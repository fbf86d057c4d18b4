//! The blocks that say who takes a list of actions, when and how often.

mod list;

use itertools::Itertools;

pub use self::list::Actions;
use super::{Lasts, State, StateField, Unit, View};
use crate::formula::Formula;
use crate::program::{
    Bool, Claim, Flag, Int, Mode, Range, check, die, key_of, keyed, mode, repeat_while, report, share_out, when,
};
use crate::source::{Diagnostic, Named, Node, Problems, Read, Span, Spanned, keywords, settings};

/// The most times that a block is repeated in one go.
const MOST_REPEATS: u32 = 1000;
/// The most times in a turn that a side repeats anything, which stops repeats inside repeats from going on for hours.
const MOST_REPEATS_IN_A_TURN: i64 = 1_000_000;
const REPEATS: &str = "repeats this turn";

keywords! {
    /// Who takes the actions.
    pub enum Each {
        /// Every living unit in turn.
        Unit = "unit",
        /// The side, once.
        Side = "side",
        /// The campaign as a whole, once, however many sides there are. Only a house rule can say this.
        Campaign = "campaign",
    }

    /// Which of the units that are equally preferred are picked.
    pub enum Ties {
        /// The first listed.
        Listed = "listed",
        /// Any of them, each as likely as the next.
        Random = "random",
    }
}

settings! {
    /// Actions, with who takes them and when.
    pub struct BlockTerms {
        /// Whether each unit acts, or the side, or the campaign. Left out, it is the side; in a list of actions, whoever
        /// takes that list.
        each: Option<Each>,
        /// Only those for which this holds act.
        when: Option<Formula>,
        /// Only this many of those units act.
        pick: Option<Formula>,
        /// Picks the units for which this is highest, or with "random" any units, each as likely as the next.
        prefer: Option<Formula>,
        /// Which of the units that are equally preferred are picked. Left out, the first listed.
        ties: Option<Spanned<Ties>>,
        /// The most times in a campaign that each unit acts, or the side; with `pick`, the most times that the side
        /// picks.
        times: Option<Formula>,
        /// Does it this many times over.
        repeat: Option<Formula>,
        /// Does it again and again while this holds. With `pick`, each time picks afresh.
        repeat_while: Option<Formula>,
        /// Rolls that are made once and named, so that the actions can read each in several ways.
        rolls: Named<Formula> = "{}",
        /// The actions, in order. A table among them is a block with these same keys.
        r#do: Actions,
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    terms: BlockTerms,
    /// Its dotted key, less that of any side, which keys its dice and names its count of times.
    path: String,
}

impl Read for Block {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Block> {
        let terms = BlockTerms::read(node, path, problems)?;
        if let Some(pick) = terms.pick.as_ref().filter(|_| terms.each != Some(Each::Unit)) {
            problems.push(Diagnostic::error("`pick` chooses among units").at(pick.span).mend("add `each = \"unit\"`"));
        }
        if let Some(prefer) = terms.prefer.as_ref().filter(|_| terms.pick.is_none()) {
            problems.push(Diagnostic::error("`prefer` has nothing to pick").at(prefer.span).mend("add `pick = 1`"));
        }
        if let Some(ties) = terms.ties.as_ref().filter(|_| terms.pick.is_none()) {
            problems.push(Diagnostic::error("`ties` has nothing to pick").at(ties.span).mend("add `pick = 1`"));
        }
        Some(Block { terms, path: path.into() })
    }

    fn schema() -> serde_json::Value {
        BlockTerms::schema()
    }
}

impl Block {
    /// No formula can spell this name.
    fn counter_name(&self) -> String {
        format!("times of {}", self.path)
    }

    pub fn is_for_the_campaign(&self) -> bool {
        self.terms.each == Some(Each::Campaign)
    }

    /// Makes the cells that it needs, for a side or the campaign and for any units of theirs.
    pub fn declare(&self, owner: &mut State, units: &mut [Unit]) {
        if self.terms.times.is_some() {
            for state in units.iter_mut().map(|unit| &mut unit.state).chain([&mut *owner]) {
                let count = state.cell(Lasts::Campaign, 0, 0..=i64::from(i16::MAX));
                state.name(&self.counter_name(), StateField::Held(count));
            }
        }
        if (self.terms.repeat.is_some() || self.terms.repeat_while.is_some()) && owner.field(REPEATS).is_none() {
            let count = owner.cell(Lasts::Battle, 0, 0..=MOST_REPEATS_IN_A_TURN);
            owner.name(REPEATS, StateField::Held(count));
        }
        self.terms.r#do.declare_for(owner, units);
    }

    /// Plays the block. `acted` is called in the lanes where anyone acts.
    pub fn play(&self, purpose: &str, view: View, acted: &dyn Fn()) {
        if view.is_campaign() && matches!(self.terms.each, Some(Each::Side | Each::Unit)) {
            return view.hand_to_the_sides(|view| self.play(purpose, view, acted));
        }
        let rolls_first = self.asks_of_its_rolls(view);
        let rolling_if = |is_now: bool, view: View, then: &mut dyn FnMut(View)| {
            if is_now && !self.terms.rolls.is_empty() {
                let view = View { is_quiet: view.is_quiet || self.terms.r#do.speaks(), ..view };
                view.make_rolls(purpose, &self.path, &self.terms.rolls, 0, then)
            } else {
                then(view)
            }
        };
        let act = |view: View| {
            acted();
            rolling_if(!rolls_first, view, &mut |view| self.terms.r#do.take(purpose, view));
        };
        let act_alone = |view: View| {
            rolling_if(rolls_first, view, &mut |view| {
                when(self.applies(purpose, view), || {
                    self.counted(purpose, view, || self.repeated(purpose, view, || act(view)))
                })
            })
        };
        let whole_side = View { unit: None, target: None, ..view };
        match (self.terms.each, &self.terms.pick) {
            (Some(Each::Campaign), _) if !view.is_campaign() => report(
                Diagnostic::error("every side takes these actions, so the campaign cannot act among them")
                    .at(self.terms.span)
                    .mend("make this a house rule of its own"),
            ),
            (None | Some(Each::Campaign), _) => act_alone(view),
            (Some(Each::Side), _) => keyed(view.who().key, || act_alone(whole_side)),
            (Some(Each::Unit), None) => keyed(view.who().key, || {
                // A unit that one of these actions raises does not act in its turn.
                let there: Vec<_> = view.side.units.iter().map(|unit| view.counts(unit)).collect();
                for ((unit, view), there) in whole_side.units().zip(there) {
                    when(there & unit.is_alive(), || act_alone(view));
                }
            }),
            (Some(Each::Unit), Some(pick)) => keyed(view.who().key, || {
                rolling_if(rolls_first, whole_side, &mut |view| {
                    self.repeated(purpose, view, || self.pick(purpose, pick, view, &act))
                });
            }),
        }
    }

    /// Whether a named roll has a say in who acts or how often, and so must be made before that is settled.
    fn asks_of_its_rolls(&self, view: View) -> bool {
        let BlockTerms { when, pick, prefer, times, repeat, repeat_while, rolls, .. } = &self.terms;
        let terms = [when, pick, prefer, times, repeat, repeat_while].into_iter().flatten();
        terms.cartesian_product(rolls.names()).any(|(term, roll)| term.expr.draws_on(roll, &view))
    }

    fn applies(&self, purpose: &str, view: View) -> Bool {
        self.terms.when.as_ref().map_or(Bool::YES, |test| self.part("when", || view.test(purpose, test)))
    }

    /// Gives one of the block's own formulas dice of its own.
    fn part<T>(&self, key: &str, work_out: impl FnOnce() -> T) -> T {
        keyed(key_of(&format!("{}.{key}", self.path)), work_out)
    }

    fn pick(&self, purpose: &str, pick: &Formula, view: View, act: &dyn Fn(View)) {
        let wanted = self.part("pick", || view.whole(purpose, pick));
        let count = wanted.clamp(0, view.side.units.len() as i64);
        let is_random = |prefer: &Formula| prefer.expr.word() == Some("random") && !view.world.library.names("random");
        let breaks_ties = self.terms.ties.as_ref().is_some_and(|ties| ties.value == Ties::Random);
        let is_diced = breaks_ties || self.terms.prefer.as_ref().is_some_and(is_random);
        let prefer = self.terms.prefer.as_ref().filter(|prefer| !is_random(prefer));
        let may_be_picked = |own: View| {
            let counts = own.unit.map_or(Bool::YES, |unit| own.counts(unit));
            counts.and_then(|| self.terms.when.as_ref().map_or(Bool::YES, |test| test.may_hold(&own)))
        };
        let ranks = prefer.map(|prefer| self.part("prefer", || view.ranks_among(purpose, prefer, may_be_picked)));
        let claim = |(unit, own): (&Unit, View)| Claim {
            rank: ranks.as_ref().map_or(Int::ZERO, |ranks| ranks[unit.place]),
            want: view.counts(unit).and_then(|| self.applies(purpose, own)).into(),
        };
        let claims: Vec<Claim> = view.units().map(claim).collect();
        let mut picked = share_out(count, &claims);
        if is_diced {
            picked = self.part("ties", || dice_for_ties(purpose, view, &claims, &picked));
        }
        let act_if_picked = |((_, own), picked): ((_, View), &Int)| {
            when(picked.above(0), || act(View { is_counted: view.is_counted, ..own }))
        };
        when(picked.iter().copied().sum::<Int>().above(0), || {
            self.counted(purpose, view, || view.picking(wanted, || view.units().zip(&picked).for_each(act_if_picked)));
        });
    }

    /// Acts unless the view's unit or side has used up its `times`.
    fn counted(&self, purpose: &str, view: View, act: impl FnOnce()) {
        let Some(times) = &self.terms.times else { return act() };
        let state: &State = view.unit.map_or(owner(view), |unit| &unit.state);
        let Some(&StateField::Held(count)) = state.field(&self.counter_name()) else {
            return report(Diagnostic::error("`times` cannot be used here").at(times.span).mend("use a house rule"));
        };
        let below_zero =
            |_| Diagnostic::error("`times` is below 0").at(times.span).mend("leave it out to have no limit");
        let most = self.part("times", || view.whole(purpose, times)).require(0..=Range::LIMIT, below_zero);
        let most = most.min(count.most());
        when(count.get().below(most), || {
            count.set((count.get() + 1).min(most.max(0)));
            act();
        });
    }

    fn repeated(&self, purpose: &str, view: View, act: impl FnOnce()) {
        let BlockTerms { repeat, repeat_while: test, span, .. } = &self.terms;
        if repeat.is_none() && test.is_none() {
            return act();
        }
        let endless = Diagnostic::error(format!("this was still repeating after {MOST_REPEATS} times"))
            .at(test.as_ref().or(repeat.as_ref()).map_or(*span, |formula| formula.span))
            .mend("make sure that its actions bring it to an end");
        if let Some(test) = test.as_ref().filter(|_| mode() == Mode::Inspecting) {
            self.terms.r#do.unseen_by(test).into_iter().for_each(report);
        }
        let most = repeat.as_ref().map(|most| self.part("repeat", || view.whole(purpose, most)));
        let bound = most
            .map_or(i64::MAX, |most| most.range().high)
            .clamp(0, i64::from(MOST_REPEATS) + i64::from(test.is_some()));
        let going = Flag::new(true);
        let wanted = |done: Int| going.get() & most.map_or(Bool::YES, |most| done.below(most));
        repeat_while(&self.path, bound as u32, Some(endless), wanted, |_| {
            if let Some(test) = test {
                going.set(self.part("repeat_while", || view.test(purpose, test)));
            }
            when(going.get(), || {
                count_repeat(owner(view), *span);
                act();
            });
        });
    }
}

/// Picks again among the units that tie with the last one picked, so that each is as likely as the next. In turn, each
/// rolls a die with a face for every such unit still to roll, and is picked by as many faces as there are places left.
fn dice_for_ties(purpose: &str, view: View, claims: &[Claim], picked: &[Int]) -> Vec<Int> {
    let least = claims.iter().map(|claim| claim.rank.range().low).min().unwrap_or(0);
    let ranks = claims.iter().zip(picked).map(|(claim, picked)| picked.above(0).select(claim.rank, least));
    let last = ranks.fold(Int::from(least), Int::max);
    let tied: Vec<Bool> = claims.iter().map(|claim| claim.want.above(0) & claim.rank.equals(last)).collect();
    let mut still_to_roll = Bool::count(tied.iter().copied());
    let mut places: Int = picked.iter().zip(&tied).map(|(picked, &is_tied)| picked.only_if(is_tied)).sum();
    let roll = |((_, view), (&picked, &is_tied)): ((_, View), (&Int, &Bool))| {
        let is_in_doubt = is_tied & places.above(0) & places.below(still_to_roll);
        let is_lucky = is_in_doubt.and_then(|| view.rolling(purpose, || die(still_to_roll)).at_most(places));
        let is_picked = is_lucky | (is_tied & places.at_least(still_to_roll));
        (places, still_to_roll) = (places.less_part(is_picked.into()), still_to_roll.less_part(is_tied.into()));
        is_tied.select(is_picked, picked)
    };
    view.units().zip(picked.iter().zip(&tied)).map(roll).collect()
}

/// The state of the side that is acting, or of the campaign.
fn owner<'a>(view: View<'a>) -> &'a State {
    if view.is_campaign() { &view.world.campaign } else { &view.side.state }
}

fn count_repeat(owner: &State, span: Span) {
    let Some(&StateField::Held(count)) = owner.field(REPEATS) else { return };
    check(count.get().below(MOST_REPEATS_IN_A_TURN), |_| {
        let mend = format!("the limit is {MOST_REPEATS_IN_A_TURN} repeats for a side, counting repeats inside repeats");
        Diagnostic::error("the rules repeat too often in one turn").at(span).mend(mend)
    });
    count.set((count.get() + 1).min(MOST_REPEATS_IN_A_TURN));
}
