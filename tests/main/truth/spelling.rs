//! Two files that play the same game get the same answers.

use itertools::Itertools;
use musterroll::{Options, Results, Scenario};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[derive(Clone, Debug)]
struct Game {
    sides: usize,
    /// How often each two sides meet.
    meetings: usize,
    die: i32,
    per_win: i32,
    /// What the first side adds.
    edge: i32,
    /// What a defeat costs, of 100.
    loss: i32,
}

#[derive(Clone, Debug, Default)]
struct Spelling {
    /// The wins are read from the record, from a track or from hits.
    wins: usize,
    is_renamed: bool,
    is_reversed: bool,
    /// Idle turns before each battle.
    idle: usize,
    /// Turns after an ending has stopped the campaign.
    unreached: usize,
}

impl Spelling {
    fn name(&self, side: usize) -> &'static str {
        [["blue", "red", "green"], ["snowball", "to_play_for", "battle_"]][usize::from(self.is_renamed)][side]
    }

    fn of(&self, game: &Game) -> String {
        let Game { die, per_win, edge, loss, .. } = game;
        let wins = ["side.wins", "side.laurels", "sum(if unit.troops == tally then unit.missing else 0)"][self.wins];
        let pairs = (0..game.sides).array_combinations().map(|[a, b]| format!("{:?}", [self.name(a), self.name(b)]));
        let schedule = pairs.map(|pair| "[], ".repeat(self.idle) + &pair).collect_vec();
        let last = schedule.len() * (1 + self.idle) * game.meetings;
        let side =
            |side| format!(r#"sides.{}.units = [{{ troops = "line" }}, {{ troops = "tally" }}]"#, self.name(side));
        let sides = (0..game.sides).map(|place| if self.is_reversed { game.sides - 1 - place } else { place });
        format!(
            r#"turns = {turns}
            schedule = [{schedule}]
            troops = {{ line = {{ arm = "infantry", stands = 100 }}, tally = {{ arm = "infantry", stands = 20 }} }}
            {sides}
            tracks.side.laurels = 0
            house_rules.{rule} = {{ at = "after_battle", do = ["change(side.laurels, side.result == winner)"] }}
            endings.over.when = "turn >= {last}"
            battle.roll = "d{die} + {per_win} * {wins} + {edge} * (side.name == '{first}')"
            battle.losses = {{ winner = "unit.troops == tally", draw = 0, loser = "{loss} * (unit.troops == line)" }}"#,
            turns = last + self.unreached,
            schedule = schedule.join(", "),
            sides = sides.map(side).join("\n"),
            rule = if self.is_renamed { "battle" } else { "honours" },
            first = self.name(0),
        )
    }

    fn play(&self, game: &Game) -> Results {
        let scenario = Scenario::from_text("spelt.toml", &self.of(game)).unwrap();
        musterroll::run(&scenario, &Options::with_runs(20_000)).unwrap()
    }
}

fn games() -> impl Strategy<Value = Game> {
    (2..=3_usize, 2..=6_usize, 4..=12, -2..=2, 0..=1, 1..=50).prop_map(|(sides, meetings, die, per_win, edge, loss)| {
        Game { sides, meetings: if sides == 3 { meetings.min(3) } else { meetings }, die, per_win, edge, loss }
    })
}

fn spellings() -> impl Strategy<Value = Spelling> {
    (0..3_usize, any::<[bool; 2]>(), 0..=2_usize, prop_oneof![Just(0), 1..=40_usize]).prop_map(
        |(wins, [is_renamed, is_reversed], idle, unreached)| Spelling {
            wins,
            is_renamed,
            is_reversed,
            idle,
            unreached,
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Config::default() })]

    #[test]
    fn spelling_changes_no_verdict_and_no_measure_of_twins(game in games(), spelling in spellings()) {
        let plain = Spelling::default();
        let (first, second) = (plain.play(&game), spelling.play(&game));
        let of_sides = (0..game.sides).cartesian_product(["snowball", "snowball.2", "snowball.3", "first_battle_worth", "worn_out"]);
        let of_sides = of_sides.map(|(side, name)| ([Some(plain.name(side)), Some(spelling.name(side))], name));
        for (sides, name) in of_sides.chain([([None; 2], "to_play_for_at_halfway"), ([None; 2], "evenness")]) {
            let [a, b] = [(&first, sides[0]), (&second, sides[1])].map(|(own, side)| own.figure(side, name)?.estimate);
            prop_assert_eq!(a.is_some(), b.is_some(), "{}", name);
            if let Some((a, b)) = a.zip(b) {
                // Over a thousand comparisons, two intervals must be allowed a little more than to touch.
                prop_assert!((a.value - b.value).abs() <= 1.3 * (a.half_width() + b.half_width()), "{name}: {a:?}, {b:?}");
            }
        }
        for (a, b) in first.verdicts().into_iter().zip(second.verdicts()) {
            let is_open = [&a, &b].iter().any(|ruling| ruling.answer == musterroll::parts::Answer::Borderline);
            prop_assert!(a.answer == b.answer || is_open, "{a:?}, {b:?}");
        }
    }
}
