//! The day's moves. Both corps have their orders before either moves, and both move at once.

use std::fmt::Display;

use super::orders::{Intent, Order};
use super::{Corps, RULE};
use crate::army::{Scale, View};
use crate::program::{Bool, Int, die, note, only_where, simultaneously, when};

/// Marches the corps, if there are any and `begin` says that the step is to be played. Returns whether that leaves
/// them in contact; if not, they have no battle today.
pub fn march(sides: &[(View, &Corps)], begin: &dyn Fn(&str, &str) -> bool) -> Bool {
    let &[first, second] = sides else { return Bool::YES };
    first.0.world.survey(|survey| survey.towns = first.1.towns());
    if begin("route", "orders and marches") {
        move_both([first, second]);
    }
    let are_in_contact = first.1.is_in_contact() & second.1.is_in_contact();
    sides.iter().for_each(|(view, _)| view.side.fights.set(view.side.fights.get() & are_in_contact));
    are_in_contact
}

/// Gives both corps their orders, moves them, and settles what that means for towns and depots.
fn move_both(sides: [(View, &Corps); 2]) {
    let (views, corps) = (sides.map(|side| side.0), sides.map(|side| side.1));
    let pairs = [(0, 1), (1, 0)];
    let intents = pairs.map(|(own, enemy)| corps[own].give_orders(views[own], corps[enemy]));
    let back = pairs.map(|(own, enemy)| corps[own].retreat(views[own], &intents[own], &intents[enemy]));

    // Corps that march at each other share the ground between them evenly, and dice for an odd square.
    let room = corps[0].gap.get() + back[0] + back[1];
    let ahead = pairs.map(|(own, enemy)| intents[own].ahead.min(room.div_floor(2).max(room - intents[enemy].ahead)));
    let is_disputed = ahead[0].below(intents[0].ahead) & (ahead[0] + ahead[1]).below(room);
    let roller = usize::from(corps[1].heading.is_upward);
    let roller_wins = is_disputed.and_then(|| views[roller].rolling("route.odd_square", || die(6).at_least(4)));
    let winner = roller_wins.says(&views[roller].side.to_string(), &views[1 - roller].side.to_string());
    note!(if is_disputed, views[roller], "Both corps make for the same square, and {winner} is there first");
    let odd_square = |own: usize| is_disputed & if own == roller { roller_wins } else { !roller_wins };

    let squares = corps[0].heading.squares;
    let depths = [0, 1].map(|own| (corps[own].depth() + ahead[own] + odd_square(own) - back[own]).clamp(0, squares));
    let gap = (Int::from(squares) - depths[0] - depths[1]).clamp(0, squares);
    simultaneously([0, 1], |own| corps[own].move_to(views[own], depths[own], gap, &intents[own]));
}

impl Corps<'_> {
    /// The squares that it goes back. A beaten corps goes as far as it must to keep the gap, whatever its march.
    fn retreat(&self, view: View, own: &Intent, enemy: &Intent) -> Int {
        let forced = only_where(self.is_beaten(), || {
            let needed = view.whole("route.gap", &self.rule.gap).clamp(0, self.heading.squares);
            let left_by_enemy = self.gap.get() - enemy.ahead + enemy.back;
            (needed - left_by_enemy).max(self.lost_yesterday())
        });
        own.back.max(forced)
    }

    fn move_to(&self, view: View, depth: Int, gap: Int, intent: &Intent) {
        let before = self.depth();
        let has_halted = depth.equals(before) & self.gap.get().above(0) & gap.above(0);
        self.line.depth.set(depth);
        self.line.has_halted.set(has_halted);
        self.gap.set(gap);
        self.order.set(depth.below(before).select(Order::Retreat.number(), intent.order));
        self.is_pursuing.set(intent.pursues);
        self.tell_move(view, before, intent);
        self.give_way_or_turn(view);

        self.pass_towns(view, before);
        self.fill_depots(view);
        when(has_halted & intent.order.equals(Order::Depot.number()), || self.set_up_depot(view));
        self.hold_objective(view);

        let count =
            |name, words, today: Bool| view.world.ledger.count(view.rule_label(name, words, Scale::Count, RULE), today);
        count("days_pursuing", "days in pursuit", intent.pursues);
        count("days_retreating", "days in retreat", depth.below(before));
    }

    /// A corps is beaten no longer once it has stood for a day, or has given way for as long as it must.
    fn give_way_or_turn(&self, view: View) {
        let day = self.giving_way.get();
        let is_last = |days| day.at_least(view.whole("route.gives_way_for", days));
        when(self.is_beaten(), || {
            let is_free = self.line.has_halted.get() | self.rule.gives_way_for.as_ref().map_or(Bool::NO, is_last);
            self.giving_way.count_running(!is_free);
            note!(if is_free & self.depth().above(0), view, "{} need give way no longer", view.side);
        });
    }

    fn tell_move(&self, view: View, before: Int, intent: &Intent) {
        let (side, now) = (view.side, self.depth());
        let (gained, lost) = (now - before, before - now);
        let attacks = intent.order.equals(Order::Advance.number()) & self.is_in_contact();
        let advances = || intent.pursues.says("pursues", "advances");
        let retreats = || lost.above(intent.back).says("is forced back", "falls back");
        note!(
            if gained.above(0), view,
            "{side} {} {} to {}{}", advances(), gained.of("square"), self.place(), attacks.says(", and attacks", "")
        );
        note!(if gained.equals(0), view, "{side} {} {}", attacks.says("attacks from", "stands at"), self.place());
        note!(if lost.above(0) & now.above(0), view, "{side} {} {} to {}", retreats(), lost.of("square"), self.place());
        note!(if lost.above(0) & now.equals(0), view, "{side} is driven off the end of the route");
    }

    fn place(&self) -> impl Display {
        self.depth().named((0..=self.heading.squares).map(|depth| {
            let square = self.heading.depth_of(depth);
            match self.posts.iter().find(|post| post.depot.depth == depth) {
                Some(post) => format!("{} (square {square})", post.depot.town),
                None => format!("square {square}"),
            }
        }))
    }
}
