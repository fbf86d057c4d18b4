//! The model's dice: every way that they can fall where those are few, and a seeded sample where they are many.

use itertools::Itertools;

pub enum Luck {
    /// The picks of one way through, each with the number that it was picked among.
    Listed {
        picks: Vec<(usize, usize)>,
        next: usize,
    },
    Seeded(u64),
}

impl Luck {
    /// A number below `among`, each as likely as the next.
    pub fn pick(&mut self, among: usize) -> usize {
        match self {
            _ if among == 1 => 0,
            Luck::Listed { picks, next } => {
                if *next == picks.len() {
                    picks.push((0, among));
                }
                *next += 1;
                picks[*next - 1].0
            }
            // SplitMix64.
            Luck::Seeded(state) => {
                *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
                let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
                let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
                ((mixed ^ (mixed >> 31)) % among as u64) as usize
            }
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.pick(last + 1)));
    }

    /// Highest first, with ties diced.
    pub fn order<K: Ord>(&mut self, items: &[usize], key: impl Fn(usize) -> K) -> Vec<usize> {
        let mut keyed = items.iter().map(|&item| (key(item), item)).sorted().rev().collect_vec();
        keyed.chunk_by_mut(|a, b| a.0 == b.0).for_each(|tied| self.shuffle(tied));
        keyed.into_iter().map(|(_, item)| item).collect()
    }

    /// The highest, with ties diced.
    pub fn best<K: Ord>(&mut self, items: impl Iterator<Item = usize>, key: impl Fn(usize) -> K) -> Option<usize> {
        let tied = items.max_set_by_key(|&item| key(item));
        (!tied.is_empty()).then(|| tied[self.pick(tied.len())])
    }
}

/// Outcomes, each with its chance.
pub struct Truth<T> {
    outcomes: Vec<(T, f64)>,
    sampled: bool,
}

const MOST_OUTCOMES: usize = 6_000;

impl<T> Truth<T> {
    pub fn of(mut play: impl FnMut(&mut Luck) -> T) -> Truth<T> {
        let (mut outcomes, mut picks) = (Vec::new(), Vec::new());
        while outcomes.len() < MOST_OUTCOMES {
            let mut luck = Luck::Listed { picks, next: 0 };
            let outcome = play(&mut luck);
            let Luck::Listed { picks: made, .. } = luck else { unreachable!() };
            let ways: f64 = made.iter().map(|&(_, among)| among as f64).product();
            if ways > 4.0 * MOST_OUTCOMES as f64 {
                break;
            }
            outcomes.push((outcome, 1.0 / ways));
            picks = made;
            while picks.pop_if(|(picked, among)| *picked + 1 == *among).is_some() {}
            match picks.last_mut() {
                Some((picked, _)) => *picked += 1,
                None => return Truth { outcomes, sampled: false },
            }
        }
        let mut luck = Luck::Seeded(1809);
        let outcomes = (0..MOST_OUTCOMES).map(|_| (play(&mut luck), 1.0 / MOST_OUTCOMES as f64)).collect();
        Truth { outcomes, sampled: true }
    }

    pub fn is_certain(&self) -> bool {
        self.outcomes.len() == 1
    }

    pub fn mean(&self, figure: impl Fn(&T) -> f64) -> f64 {
        self.outcomes.iter().map(|(outcome, chance)| chance * figure(outcome)).sum()
    }

    /// What is wrong with a mean over so many runs, if luck cannot explain it. With no luck it must be exact.
    pub fn objection(&self, seen: f64, runs: u64, figure: impl Fn(&T) -> f64) -> Option<String> {
        let (mut mean, mut square, mut least, mut most) = (0.0, 0.0, f64::MAX, f64::MIN);
        for (outcome, chance) in &self.outcomes {
            let value = figure(outcome);
            (mean, square) = (mean + chance * value, square + chance * value * value);
            (least, most) = (least.min(value), most.max(value));
        }
        let (doubt, range) = match self.sampled {
            true => (1.0 / runs as f64 + 1.0 / MOST_OUTCOMES as f64, (most - least).max(1.0)),
            false => (1.0 / runs as f64, most - least),
        };
        // The second term is for outcomes too rare for the normal curve.
        let allowed = 4.8 * ((square - mean * mean).max(0.0) * doubt).sqrt() + 5.0 * range * doubt + 1e-7;
        ((seen - mean).abs() > allowed).then(|| format!("{seen}, not {mean}"))
    }
}
