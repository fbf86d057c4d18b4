//! Who meets whom, by the letter of the rules. Sides are numbered from 0.

use itertools::Itertools;

use super::luck::Luck;

pub type Pair = (usize, usize);

/// Every pairing with most battles, among sides of which some may not meet.
pub fn fullest_pairings(sides: &[usize], may_meet: &dyn Fn(usize, usize) -> bool) -> Vec<Vec<Pair>> {
    let [first, rest @ ..] = sides else { return vec![vec![]] };
    let mut all = fullest_pairings(rest, may_meet);
    for &other in rest.iter().filter(|&&other| may_meet(*first, other)) {
        let left = rest.iter().copied().filter(|&side| side != other).collect_vec();
        all.extend(fullest_pairings(&left, may_meet).into_iter().update(|pairs| pairs.push((*first, other))));
    }
    all.into_iter().max_set_by_key(Vec::len)
}

/// `table` is the living sides, best first.
pub fn swiss(
    table: &[usize],
    byes: impl Fn(usize) -> i64,
    meetings: impl Fn(usize, usize) -> usize,
    may_meet: impl Fn(usize, usize) -> bool,
) -> Vec<Pair> {
    // Until the last line these are places in the table, so the lesser is the higher.
    let mut waiting = (0..table.len()).collect_vec();
    let met = |a: usize, b: usize| meetings(table[a], table[b]);
    let lawful = |a: usize, b: usize| may_meet(table[a], table[b]);
    if waiting.len() % 2 == 1 {
        waiting.remove((0..table.len()).rev().min_by_key(|&place| byes(table[place])).unwrap());
    }
    let mut pairs = Vec::new();
    while !waiting.is_empty() {
        let top = waiting.remove(0);
        if let Some(other) = waiting.iter().copied().filter(|&b| lawful(top, b)).min_by_key(|&b| met(top, b)) {
            waiting.retain(|&place| place != other);
            pairs.push((top, other));
        }
    }
    for lower in 0..pairs.len() {
        let (c, d) = pairs[lower];
        if met(c, d) == 0 {
            continue;
        }
        let swaps = (0..lower).rev().flat_map(|upper| {
            let (a, b) = pairs[upper];
            [(upper, [(a, c), (b, d)]), (upper, [(a, d), (b, c)])]
        });
        let fresh = |&(a, b): &Pair| met(a, b) == 0 && lawful(a, b);
        if let Some((upper, swapped)) = { swaps }.find(|(_, swapped)| swapped.iter().all(fresh)) {
            [pairs[upper], pairs[lower]] = swapped.map(|(a, b)| (a.min(b), a.max(b)));
        }
    }
    pairs.into_iter().map(|(a, b)| (table[a], table[b])).collect()
}

/// `order` is the living sides by initiative. Each pair has its challenger first.
pub fn challenges(
    order: &[usize],
    liking: impl Fn(usize, usize) -> i64,
    may_meet: impl Fn(usize, usize) -> bool,
    luck: &mut Luck,
) -> Vec<Pair> {
    let mut pairs: Vec<Pair> = Vec::new();
    for &side in order {
        let free = |side: usize| pairs.iter().all(|&(a, b)| a != side && b != side);
        if free(side) {
            let open = order.iter().copied().filter(|&other| other != side && free(other) && may_meet(side, other));
            let picked = luck.best(open, |other| liking(side, other));
            pairs.extend(picked.map(|other| (side, other)));
        }
    }
    pairs
}

/// The seeds, from 1, down the usual bracket: 1, 8, 4, 5, 2, 7, 3, 6.
pub fn bracket(seeds: usize) -> Vec<usize> {
    match seeds {
        1 => vec![1],
        _ => bracket(seeds / 2).into_iter().flat_map(|seed| [seed, seeds + 1 - seed]).collect(),
    }
}
