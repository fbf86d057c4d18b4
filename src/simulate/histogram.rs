//! Counting how often each value of a column comes up.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::machine::{Column, with_lanes};

/// Counters for each value of a narrow range. Neighbouring runs use different ones, because adding to a counter that
/// has only just been stored stalls the processor.
const WAYS: usize = 8;
const WIDEST_WITH_WAYS: usize = 512;

/// One thread's counts: a window of counters that grows to fit the values seen, and a map for when it cannot.
pub(super) struct Histogram {
    low: i64,
    /// With `ways` counters a value. No counter can pass the limit of 10^9 runs.
    window: Vec<u32>,
    ways: usize,
    widest: usize,
    beyond: FxHashMap<i64, u64>,
}

impl Histogram {
    /// `widest` bounds the number of values in the window.
    pub fn new(widest: usize) -> Histogram {
        Histogram { low: 0, window: Vec::new(), ways: WAYS, widest, beyond: FxHashMap::default() }
    }

    pub fn add(&mut self, column: &Column, runs: usize) {
        with_lanes!(column, values => self.add_values(&values[..runs]))
    }

    fn add_values<T: Copy + Ord + Into<i64>>(&mut self, values: &[T]) {
        let Some(&first) = values.first() else { return };
        let (low, high) = values.iter().fold((first, first), |(low, high), &value| (low.min(value), high.max(value)));
        if !self.cover(low.into(), high.into()) {
            return values.iter().for_each(|&value| *self.beyond.entry(value.into()).or_default() += 1);
        }
        let origin = self.low;
        let place = |value: T| (value.into() - origin) as usize;
        if low == high {
            self.window[place(low) * self.ways] += values.len() as u32;
        } else if self.ways == WAYS {
            let (counters, _) = self.window.as_chunks_mut::<WAYS>();
            let (groups, rest) = values.as_chunks::<WAYS>();
            for group in groups {
                (0..WAYS).for_each(|way| counters[place(group[way])][way] += 1);
            }
            rest.iter().for_each(|&value| counters[place(value)][0] += 1);
        } else {
            values.iter().for_each(|&value| self.window[place(value)] += 1);
        }
    }

    /// Widens the window to hold these values, unless that would make it too wide.
    fn cover(&mut self, mut low: i64, mut high: i64) -> bool {
        if !self.window.is_empty() {
            let end = self.low + (self.window.len() / self.ways) as i64;
            if self.low <= low && high < end {
                return true;
            }
            (low, high) = (low.min(self.low), high.max(end - 1));
        }
        if high - low >= self.widest as i64 {
            return false;
        }
        let room = (high - low) / 8;
        let width = (high - low + 1 + 2 * room) as usize;
        let (low, ways) = (low - room, if width <= WIDEST_WITH_WAYS { WAYS } else { 1 });
        let mut window = vec![0; width * ways];
        self.counts_in_window().for_each(|(value, count)| window[(value - low) as usize * ways] = count);
        (self.low, self.ways, self.window) = (low, ways, window);
        true
    }

    fn counts_in_window(&self) -> impl Iterator<Item = (i64, u32)> {
        (self.low..).zip(self.window.chunks(self.ways).map(|ways| ways.iter().sum())).filter(|&(_, count)| count > 0)
    }
}

/// Each value that came up, least first, with its number of runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Distribution(pub Vec<(i64, u64)>);

impl Distribution {
    pub(super) fn of<'a>(parts: impl Iterator<Item = &'a Histogram>) -> Distribution {
        let mut counts = BTreeMap::new();
        for part in parts {
            let in_window = part.counts_in_window().map(|(value, count)| (value, u64::from(count)));
            for (value, count) in in_window.chain(part.beyond.iter().map(|(&value, &count)| (value, count))) {
                *counts.entry(value).or_default() += count;
            }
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
