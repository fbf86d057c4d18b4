//! A route: two corps face each other on a line of squares, and a turn is a day.
//!
//! Each side counts squares from its own end, as its *depth*, so that one rule serves both directions. It holds every
//! town at its own depth or less.

mod advice;
mod march;
mod names;
mod orders;
mod sides;
mod towns;

use crate::army::{BattleResult, Decision, Label, Lasts, RuleMeasure, Side, SupplyLine, Values, View};
use crate::formula::Formula;
use crate::program::{Bool, Cell, Flag, Int, note, report};
use crate::rulebook::{Exhibit, Outcome, Outset, Rule, RuleEnding, SideRule, TurnStep};
use crate::source::{Diagnostic, Named, Spanned, settings};
pub use march::march;
use orders::{OCCUPY, ORDER, Order, PACE, PURSUE};
use towns::{Depots, Post, Town};

const MOST_SQUARES: i64 = 1000;
const RULE: &str = "route";

const SQUARE: RuleMeasure = RuleMeasure { rule: RULE, name: "square" };
const FRONT: RuleMeasure = RuleMeasure { rule: RULE, name: "front" };

settings! {
    /// A line of squares along which two corps march. They fight whenever a day's moves leave them side by side.
    pub struct Route {
        /// How many squares it has. They are numbered from 1.
        squares: Formula,
        /// The towns on it, by name. A side holds those in its own square and behind it.
        towns: Named<Town> = "{}",
        /// The square in which the side starts. Give it for each side, as `route.start` under `[sides.NAME]`.
        start: Option<Formula>,
        /// The town that the side must take and hold to win, if it has one.
        objective: Option<Spanned<String>>,
        /// The days running at whose end it must hold that town, counting the day on which it takes it.
        /// It cannot win so while it is beaten.
        hold_for: Formula = "1",
        /// The most squares that a corps moves in a day.
        march: Formula = "1",
        /// The most squares that it moves in pursuit, if not as many as on the march.
        pursuit: Option<Formula>,
        /// The empty squares that a beaten corps must keep between itself and the winner.
        gap: Formula = "1",
        /// The most days for which it must. Left out, it must until it has stood still for a day.
        gives_way_for: Option<Formula>,
        /// How depots fill, and where new ones can be set up.
        depots: Depots = "{}",
    }
}

/// The route as one side sees it.
#[derive(Clone, Copy)]
struct Bearing {
    squares: i64,
    /// Whether it advances towards the higher squares.
    is_upward: bool,
}

impl Bearing {
    fn square_at(self, depth: Int) -> Int {
        if self.is_upward { depth } else { Int::from(self.squares + 1) - depth }
    }

    /// This is its own inverse, so it also gives the square at a depth.
    fn depth_of(self, square: i64) -> i64 {
        if self.is_upward { square } else { self.squares + 1 - square }
    }
}

/// A side on the route. What it did is kept until the next day's moves are made.
pub struct Corps<'a> {
    rule: &'a Route,
    heading: Bearing,
    starting_depth: i64,
    /// Its depth is 0 once it has been driven off the route.
    line: SupplyLine,
    /// The furthest forward first.
    posts: Vec<Post>,
    /// The empty squares between it and the enemy.
    gap: Cell,
    order: Cell,
    is_pursuing: Flag,
    /// Which day of giving way is next, from 1; or 0 if it is not beaten.
    giving_way: Cell,
    objective: Option<Post>,
    held_for: Cell,
    hold_for: i64,
}

pub const GIVE_WAY: TurnStep<Route> =
    TurnStep::<Route>::new("route.result", "the loser gives way", |corps, view| corps.take_result(view)).with_battle();

impl Rule for Route {
    type State<'a> = Corps<'a>;

    fn decisions() -> &'static [Decision] {
        &[ORDER, PURSUE, OCCUPY, PACE]
    }

    fn endings(&self) -> &'static [RuleEnding] {
        &[
            RuleEnding {
                name: "objective_held",
                when: "side.objective_won",
                winner: "side",
                about: "an objective is taken and held",
            },
            RuleEnding {
                name: "driven_off",
                when: "side.off_route",
                winner: "enemy",
                about: "a corps is driven off the route",
            },
        ]
    }

    fn is_frame(&self) -> bool {
        true
    }

    fn check_sides(sides: &[SideRule<Route>]) -> Vec<Diagnostic> {
        sides::check(sides)
    }

    fn levels(corps: &Corps, view: View) -> Vec<(Label, Int)> {
        vec![(view.label(SQUARE.id()).worded("square on the route"), corps.square())]
    }

    /// The square midway between the corps, or the lower of two.
    fn shared_levels(sides: &[&Corps]) -> Vec<(Label, Int)> {
        let [first, second] = sides else { return Vec::new() };
        let label = Label::new(FRONT.id()).worded("square midway between the corps");
        vec![(label, (first.square() + second.square()).div_floor(2))]
    }

    fn remarks(&self, results: &dyn Outcome) -> Vec<String> {
        advice::remarks(results)
    }

    fn exhibit(&self, results: &dyn Outcome) -> Option<Exhibit> {
        advice::front(results)
    }

    fn declare<'a>(&'a self, side: &mut Side, Outset { turns, values, enemy, is_played }: Outset<Self>) -> Corps<'a> {
        let squares = values.fixed(&self.squares, "squares", 2..=MOST_SQUARES);
        let [own, theirs] = [self, enemy].map(|rule| rule.starting_square(squares, values));
        if let Some(start) = self.start.as_ref().filter(|_| own == theirs) {
            let error = Diagnostic::error(format!("both sides start in square {own}")).at(start.span);
            report(error.mend("give each its own `route.start`, under [sides.NAME]"));
        }
        let heading = Bearing { squares, is_upward: own < theirs };
        let (starting_depth, gap) = (heading.depth_of(own), ((own - theirs).abs() - 1).max(0));
        let posts = towns::declare(self, side, heading, [starting_depth, starting_depth + gap], values);
        let state = &mut side.state;
        let corps = Corps {
            rule: self,
            heading,
            starting_depth,
            line: SupplyLine {
                depots: posts.iter().map(|post| post.depot.clone()).collect(),
                depth: state.cell(Lasts::Campaign, starting_depth, 0..=squares),
                has_halted: state.flag(Lasts::Campaign, false),
                carried_off: state.cell(Lasts::Campaign, 0, 0..=towns::MOST_STOCK),
                is_played,
            },
            gap: state.cell(Lasts::Campaign, gap, 0..=squares),
            order: state.cell(Lasts::Campaign, Order::Halt as i64, 0..=Order::ALL.len() as i64 - 1),
            is_pursuing: state.flag(Lasts::Campaign, false),
            giving_way: state.cell(Lasts::Campaign, 0, 0..=turns + 1),
            objective: self.find_objective(&posts, starting_depth),
            held_for: state.cell(Lasts::Campaign, 0, 0..=turns),
            hold_for: values.fixed(&self.hold_for, "hold_for", 1..=1_000_000),
            posts,
        };
        corps.name_fields(&mut side.state);
        side.line = Some(corps.line.clone());
        corps
    }
}

impl Route {
    fn starting_square(&self, squares: i64, values: &Values) -> i64 {
        self.start.as_ref().map_or(1, |start| values.fixed(start, "start", 1..=squares))
    }

    fn find_objective(&self, posts: &[Post], starting_depth: i64) -> Option<Post> {
        let name = self.objective.as_ref()?;
        let post = posts.iter().find(|post| post.depot.town == name.value);
        match post {
            None => report(Diagnostic::unknown("town", name, self.towns.names()).at(name.span)),
            Some(post) if post.depot.depth <= starting_depth => {
                let error = Diagnostic::error(format!("this side holds `{name}` from the start")).at(name.span);
                report(error.mend("an objective is a town to take: name one ahead of the side's `route.start`"));
            }
            Some(_) => {}
        }
        post.cloned()
    }
}

impl Corps<'_> {
    fn depth(&self) -> Int {
        self.line.depth.get()
    }

    fn square(&self) -> Int {
        self.heading.square_at(self.depth())
    }

    fn is_beaten(&self) -> Bool {
        self.giving_way.get().above(0)
    }

    fn lost_yesterday(&self) -> Bool {
        self.giving_way.get().equals(1)
    }

    /// Whether the day's moves have left it next to the enemy.
    fn is_in_contact(&self) -> Bool {
        self.gap.get().equals(0) & self.depth().above(0)
    }

    /// After a battle: the loser must give way from tomorrow.
    fn take_result(&self, view: View) {
        self.giving_way.set(view.side.has_result(BattleResult::Loser));
        note!(if self.is_beaten(), view, "{} must retreat tomorrow", view.side);
    }

    /// Counts another day at whose end it holds its objective, or starts the count again.
    fn hold_objective(&self, view: View) {
        let Some(Post { depot, .. }) = &self.objective else { return };
        let holds = self.depth().at_least(depot.depth);
        self.held_for.count_running(holds);
        let (held, needed) = (self.held_for.get(), self.hold_for);
        note!(if holds, view, "{} has held {} for {}, and needs {needed}", view.side, depot.town, held.of("day"));
    }

    /// Each town and its square.
    fn towns(&self) -> Vec<(String, i64)> {
        self.posts.iter().map(|post| (post.depot.town.clone(), self.heading.depth_of(post.depot.depth))).collect()
    }
}
