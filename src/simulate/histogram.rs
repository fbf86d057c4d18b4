//! Counting how often each value of a column comes up.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::machine::{Column, with_lanes};

/// Neighbouring runs count in different rings, because adding to a counter that has only just been stored stalls the
/// processor.
const RINGS: usize = 4;

/// One thread's counts. No counter can pass the limit of 10^9 runs.
pub(super) struct Histogram {
    /// For values that lie within 256 of each other, by their lowest byte, which is the quickest to count by.
    rings: Box<[[u32; 256]; RINGS]>,
    in_rings: Option<RangeInclusive<i64>>,
    /// For a wider spread: counters from `low` up, which grow to fit.
    window: Vec<u32>,
    low: i64,
    widest: usize,
    /// For the rest.
    beyond: FxHashMap<i64, u64>,
}

impl Histogram {
    /// `widest` bounds the number of values in the window.
    pub fn new(widest: usize) -> Histogram {
        let (rings, beyond) = (Box::new([[0; 256]; RINGS]), FxHashMap::default());
        Histogram { rings, in_rings: None, window: Vec::new(), low: 0, widest, beyond }
    }

    pub fn add(&mut self, column: &Column, runs: usize) {
        with_lanes!(column, values => self.add_values(&values[..runs]))
    }

    fn add_values<T: Copy + Ord + Into<i64>>(&mut self, values: &[T]) {
        let Some(&first) = values.first() else { return };
        let (low, high) = values.iter().fold((first, first), |(low, high), &value| (low.min(value), high.max(value)));
        let (low, high): (i64, i64) = (low.into(), high.into());
        let in_rings = self.in_rings.as_ref().map_or(low..=high, |held| low.min(*held.start())..=high.max(*held.end()));
        if in_rings.end() - in_rings.start() < 256 {
            self.in_rings = Some(in_rings);
            self.count_in_rings(values, low == high);
        } else if self.cover(low, high) {
            values.iter().for_each(|&value| self.window[(value.into() - self.low) as usize] += 1);
        } else {
            values.iter().for_each(|&value| *self.beyond.entry(value.into()).or_default() += 1);
        }
    }

    fn count_in_rings<T: Copy + Into<i64>>(&mut self, values: &[T], are_all_alike: bool) {
        let (rings, byte) = (&mut *self.rings, |value: T| usize::from(value.into() as u8));
        if are_all_alike {
            rings[0][byte(values[0])] += values.len() as u32;
            return;
        }
        let (groups, rest) = values.as_chunks::<RINGS>();
        for group in groups {
            (0..RINGS).for_each(|ring| rings[ring][byte(group[ring])] += 1);
        }
        rest.iter().for_each(|&value| rings[0][byte(value)] += 1);
    }

    /// Widens the window to hold these values, unless that would make it too wide.
    fn cover(&mut self, mut low: i64, mut high: i64) -> bool {
        if !self.window.is_empty() {
            let end = self.low + self.window.len() as i64;
            if self.low <= low && high < end {
                return true;
            }
            (low, high) = (low.min(self.low), high.max(end - 1));
        }
        if high - low >= self.widest as i64 {
            return false;
        }
        let room = (high - low) / 8;
        let mut window = vec![0; (high - low + 1 + 2 * room) as usize];
        (self.low..).zip(&self.window).for_each(|(value, &count)| window[(value - low + room) as usize] = count);
        (self.low, self.window) = (low - room, window);
        true
    }

    /// A value may come more than once.
    fn counts(&self) -> impl Iterator<Item = (i64, u64)> {
        let in_rings = |value: i64| self.rings.iter().map(move |ring| (value, ring[usize::from(value as u8)]));
        let in_window = (self.low..).zip(self.window.iter().copied());
        let counted = self.in_rings.clone().into_iter().flatten().flat_map(in_rings).chain(in_window);
        let counted = counted.filter(|&(_, count)| count > 0).map(|(value, count)| (value, count.into()));
        counted.chain(self.beyond.iter().map(|(&value, &count)| (value, count)))
    }
}

/// Each value that came up, least first, with its number of runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Distribution(pub Vec<(i64, u64)>);

impl Distribution {
    pub(super) fn of<'a>(parts: impl Iterator<Item = &'a Histogram>) -> Distribution {
        Distribution::counting(parts.flat_map(Histogram::counts))
    }

    /// Several as one, in which each run counts once for each.
    pub fn joined<'a>(parts: impl Iterator<Item = &'a Distribution>) -> Distribution {
        Distribution::counting(parts.flat_map(|part| part.0.iter().copied()))
    }

    fn counting(seen: impl Iterator<Item = (i64, u64)>) -> Distribution {
        let mut counts = BTreeMap::new();
        for (value, count) in seen {
            *counts.entry(value).or_default() += count;
        }
        Distribution(counts.into_iter().collect())
    }

    /// The least value with at least `percent` of the runs at or below it.
    pub fn percentile(&self, percent: u64) -> i64 {
        let runs: u64 = self.0.iter().map(|&(_, count)| count).sum();
        let mut below = 0;
        let reached = self.0.iter().find(|&&(_, count)| {
            below += count;
            below * 100 >= runs * percent
        });
        reached.map_or(0, |&(value, _)| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;
    use proptest::prelude::*;

    #[test]
    fn a_percentile_is_the_least_value_with_that_share_at_or_below_it() {
        let quarters = Distribution(vec![(1, 5), (2, 5), (7, 10)]);
        assert_eq!([5, 25, 26, 50, 51, 100].map(|percent| quarters.percentile(percent)), [1, 1, 2, 2, 7, 7]);
    }

    proptest! {
        #![proptest_config(crate::source::tests::seeded(200))]

        #[test]
        fn counts_are_exact_however_the_window_grows(
            batches in prop::collection::vec(
                (0..14u32, -300..300i64).prop_flat_map(|(bits, low)| prop::collection::vec(low..low + (1 << bits), 0..40)),
                0..8,
            ),
        ) {
            let mut histogram = Histogram::new(2000);
            batches.iter().for_each(|batch| histogram.add_values(batch));
            let expected = batches.concat().into_iter().sorted().dedup_with_count().map(|(n, value)| (value, n as u64));
            prop_assert_eq!(Distribution::of([&histogram].into_iter()).0, expected.collect_vec());
        }
    }
}
