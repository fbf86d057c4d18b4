//! A campaign small enough to work out exactly, by listing every way that it can go.

use std::cmp::Ordering;

use itertools::Itertools;
use musterroll::Scenario;

pub const DUEL: &str = r#"
turns = 3
troops.line = { arm = "infantry", stands = 20 }
sides.blue.units = [{ troops = "line" }]
sides.red.units = [{ troops = "line" }]
recovery = { winner = "0%", draw = "50%", loser = "25%" }
variants.kind.sides.blue.recovery.loser = "75%"

[battle]
model = "quick"
roll = "1d6 + floor(side.hits / 2)"
draw_within = 0
losses = { winner = "1", draw = "2", loser = "4" }
"#;

pub fn scenario(settings: &[(&str, &str)]) -> Scenario {
    Scenario::from_text("duel.toml", DUEL).unwrap().with_settings(settings).unwrap()
}

/// One way for the campaign to go, from blue's side.
#[derive(Clone, Default)]
pub struct Path {
    chance: f64,
    pub battles: Vec<Ordering>,
    pub hits: [i32; 2],
    pub lost: i32,
}

impl Path {
    /// Blue against red on battles won, after this many turns.
    pub fn standing(&self, turns: usize) -> Ordering {
        self.battles[..turns].iter().map(|&battle| battle as i32).sum::<i32>().cmp(&0)
    }

    pub fn wins(&self) -> bool {
        self.standing(3).is_gt()
    }
}

pub struct Odds(Vec<Path>);

impl Odds {
    /// `back` is how many of its four lost hits a beaten blue regains.
    pub fn of(back: i32) -> Odds {
        let fight = |path: Path| {
            let [blue, red] = path.hits;
            let rolls = (1..=6).cartesian_product(1..=6).map(|(own, other)| (own + blue / 2).cmp(&(other + red / 2)));
            rolls.counts().into_iter().map(move |(battle, ways)| {
                let (lost, hits) = match battle {
                    Ordering::Greater => (1, [blue - 1, red - 3]),
                    Ordering::Equal => (2, [blue - 1, red - 1]),
                    Ordering::Less => (4, [blue - 4 + back, red - 1]),
                };
                let battles = [&path.battles[..], &[battle]].concat();
                Path { chance: path.chance * ways as f64 / 36.0, battles, hits, lost: path.lost + lost }
            })
        };
        let start = vec![Path { chance: 1.0, hits: [20, 20], ..Path::default() }];
        Odds((0..3).fold(start, |paths, _| paths.into_iter().flat_map(fight).collect()))
    }

    pub fn mean<T: Into<f64>>(&self, figure: impl Fn(&Path) -> T) -> f64 {
        self.0.iter().map(|path| path.chance * figure(path).into()).sum()
    }

    pub fn chance_given(&self, event: impl Fn(&Path) -> bool, given: impl Fn(&Path) -> bool) -> f64 {
        self.mean(|path| given(path) && event(path)) / self.mean(given)
    }

    pub fn first_battle_edge(&self) -> f64 {
        let after = |first| self.chance_given(Path::wins, |path| path.battles[0] == first);
        after(Ordering::Greater) - after(Ordering::Less)
    }
}

/// Blue's measures by their full names, when a beaten blue regains `back` hits.
pub fn exact(back: i32) -> Vec<(&'static str, f64)> {
    let odds = Odds::of(back);
    let overturned = |path: &Path| path.standing(3) == path.standing(1).reverse();
    vec![
        ("blue.win", odds.mean(Path::wins)),
        ("blue.win_share", odds.mean(|path| f64::from(path.standing(3) as i32 + 1) / 2.0)),
        ("blue.final_hits", odds.mean(|path| path.hits[0])),
        ("blue.effective_recovery", odds.mean(|path| path.hits[0] + path.lost - 20) / odds.mean(|path| path.lost)),
        ("blue.win_after_first_loss", odds.chance_given(Path::wins, |path| path.battles[0].is_lt())),
        ("blue.first_battle_edge", odds.first_battle_edge()),
        ("comeback.1", odds.chance_given(overturned, |path| path.standing(1).is_ne())),
    ]
}
