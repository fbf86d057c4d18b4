//! The measures of twins, worked out from their definitions by listing every way that a small game can go.

use itertools::Itertools;

/// Each side rolls a d3, and adds a bonus for each of its wins and defeats.
#[derive(Clone, Copy)]
pub struct Game {
    pub turns: usize,
    pub sides: usize,
    pub per_win: i32,
    pub per_defeat: i32,
    /// The campaign ends when a side has this many wins.
    pub first_to: i32,
    /// A turn has its battle on this many faces of a d6.
    pub battle_on: u32,
}

pub const PLAIN: Game = Game { turns: 5, sides: 2, per_win: 0, per_defeat: 0, first_to: 99, battle_on: 6 };

const NAMES: [&str; 3] = ["blue", "red", "green"];
const PAIRS: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

/// The first side's die less the second's, with its chance.
const GAPS: [(i32, f64); 5] = [(-2, 1.0 / 9.0), (-1, 2.0 / 9.0), (0, 3.0 / 9.0), (1, 2.0 / 9.0), (2, 1.0 / 9.0)];

struct Campaign {
    /// For each side, the turn and the score of each battle.
    battles: Vec<Vec<(usize, f64)>>,
    shares: Vec<f64>,
}

impl Game {
    pub fn toml(self) -> String {
        let Game { turns, per_win, per_defeat, first_to, battle_on, .. } = self;
        let third = r#"sides.green.units = [{ troops = "line" }]
            schedule = [["blue", "red"], ["blue", "green"], ["red", "green"]]"#;
        format!(
            r#"turns = {turns}
            battle = {{ roll = "d3 + {per_win} * side.wins + {per_defeat} * side.defeats", when = "d6 <= {battle_on}" }}
            endings.first = {{ when = "side.wins >= {first_to}", winner = "side" }}
            {}"#,
            if self.sides == 3 { third } else { "" }
        )
    }

    /// `dice` has each turn's gap, or `None` for no battle.
    fn play(self, dice: &[Option<i32>]) -> Campaign {
        let (mut battles, mut bonus, mut wins) = (vec![Vec::new(); self.sides], [0; 3], [0; 3]);
        for (turn, gap) in dice.iter().enumerate() {
            let Some(gap) = gap.filter(|_| wins.iter().all(|&wins| wins < self.first_to)) else { continue };
            let [a, b] = PAIRS[if self.sides == 3 { turn % 3 } else { 0 }];
            let lead = (gap + bonus[a] - bonus[b]).signum();
            for (side, lead) in [(a, lead), (b, -lead)] {
                battles[side].push((turn, f64::from(lead + 1) / 2.0));
                wins[side] += i32::from(lead > 0);
                bonus[side] += [self.per_defeat, 0, self.per_win][(lead + 1) as usize];
            }
        }
        let best = wins[..self.sides].iter().positions(|own| own == wins.iter().max().unwrap()).collect_vec();
        let share = |side| f64::from(best.contains(&side)) / best.len() as f64;
        Campaign { battles, shares: (0..self.sides).map(share).collect() }
    }

    /// Every way that the dice can fall, with its chance. The last turn's change fastest.
    fn all_dice(self) -> Vec<(Vec<Option<i32>>, f64)> {
        let fought = f64::from(self.battle_on) / 6.0;
        let turn = GAPS.map(|(gap, chance)| (Some(gap), chance * fought)).into_iter().chain([(None, 1.0 - fought)]);
        let turn = turn.filter(|(_, chance)| *chance > 0.0).collect_vec();
        let all = std::iter::repeat_n(turn, self.turns).multi_cartesian_product();
        all.map(|dice| (dice.iter().map(|die| die.0).collect(), dice.iter().map(|die| die.1).product())).collect()
    }

    fn first_battle(self, side: usize) -> Vec<(String, f64)> {
        let (mut pairs, mut worth, mut later) = (0.0, 0.0, vec![(0.0, 0.0); self.turns]);
        for (mut dice, chance) in self.all_dice() {
            let won = self.play(&dice);
            let Some(&(turn, 1.0)) = won.battles[side].first() else { continue };
            for (gap, again) in GAPS {
                dice[turn] = Some(gap);
                let (lost, chance) = (self.play(&dice), chance * again);
                if lost.battles[side][0].1 == 0.0 {
                    pairs += chance;
                    worth += chance * (won.shares[side] - lost.shares[side]);
                    for (total, (won, lost)) in later.iter_mut().zip(won.battles[side].iter().zip(&lost.battles[side]))
                    {
                        *total = (total.0 + chance, total.1 + chance * (won.1 - lost.1));
                    }
                }
            }
        }
        let edges = later.iter().take_while(|(both, _)| *both >= 0.9 * pairs).map(|(both, edge)| edge / both);
        let edges = (1..).zip(edges).skip(1).collect_vec();
        let lasting = edges.iter().filter(|(nth, _)| 2 * nth > edges.len() + 1).map(|(_, edge)| edge).collect_vec();
        let snowball = lasting.iter().copied().sum::<f64>() / lasting.len() as f64;
        let each = edges.iter().map(|(nth, edge)| (format!("snowball.{nth}"), *edge));
        let all = each.chain([("snowball".into(), snowball), ("first_battle_worth".into(), worth / pairs)]);
        all.map(|(name, truth)| (format!("{}.{name}", NAMES[side]), truth)).collect()
    }

    fn to_play_for(self) -> Vec<(String, f64)> {
        let all = self.all_dice().into_iter().map(|(dice, chance)| (self.play(&dice), dice, chance)).collect_vec();
        // Two twins differ by twice the variance that is left once the turns that they share are known.
        let doubt_after = |turns: usize| -> f64 {
            let variance = |(alike, side): (&[(Campaign, _, f64)], usize)| {
                let moment =
                    |power| alike.iter().map(|(own, _, chance)| chance * own.shares[side].powi(power)).sum::<f64>();
                moment(2) - moment(1).powi(2) / moment(0)
            };
            all.chunk_by(|a, b| a.1[..turns] == b.1[..turns]).cartesian_product(0..self.sides).map(variance).sum()
        };
        let battles_by = |turns: usize| -> f64 {
            let fought = |own: &Campaign| own.battles.concat().iter().filter(|(turn, _)| *turn < turns).count();
            all.iter().map(|(own, _, chance)| chance * fought(own) as f64).sum()
        };
        let halfway = (1..self.turns).rfind(|&turns| 2.0 * battles_by(turns) <= battles_by(self.turns) + 1e-9).unwrap();
        let each = (1..self.turns).map(|turns| (format!("to_play_for.{turns}"), turns));
        let all = each.chain([("to_play_for_at_halfway".into(), halfway)]);
        all.map(|(name, turns)| (name, doubt_after(turns) / doubt_after(0))).collect()
    }

    /// Every measure of twins that is not blank or sure to be 0, by its full name.
    pub fn truths(self) -> Vec<(String, f64)> {
        (0..self.sides).flat_map(|side| self.first_battle(side)).chain(self.to_play_for()).collect()
    }
}
