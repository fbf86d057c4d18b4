//! Putting things in order, by their scores or by lot.

use itertools::Itertools;

use super::lists::{IdPairs, sum_where};
use super::{Bool, Int, Range, die, keyed};
use crate::machine::Relation;

/// Scores are joined into one number for as long as that takes no more values than this.
const MOST_JOINED: i64 = 1 << 30;

/// Each marked item's number from 1 among those marked, or else 0; and how many are marked.
pub fn numbered(marked: impl IntoIterator<Item = Bool>) -> (Vec<Int>, Int) {
    let mut count = Int::ZERO;
    let numbers = marked.into_iter().map(|marked| (count = count + marked, count.only_if(marked)).1).collect();
    (numbers, count)
}

/// Keeps one of the marks, each as likely as the next.
pub fn one_at_random(marked: &[Bool]) -> Vec<Bool> {
    let (numbers, count) = numbered(marked.iter().copied());
    let face = die(count);
    numbers.into_iter().map(|number| number.equals(face)).collect()
}

/// A place from 1 for each item that is present, and 0 for any other. Every order is as likely as the next. Each item
/// comes with the key of its die.
pub fn shuffle(items: impl IntoIterator<Item = (Bool, u64)>) -> Vec<Int> {
    let (mut places, mut count): (Vec<Int>, _) = (Vec::new(), Int::ZERO);
    for (is_present, key) in items {
        count = count + is_present;
        let (most, own) = (places.len() as i64 + 1, keyed(key, || die(count)));
        let moves_from = is_present.select(own, most);
        places.iter_mut().for_each(|place| *place = (*place + place.at_least(moves_from)).assume(0..=most));
        places.push(own.only_if(is_present));
    }
    places
}

/// For each item, how many of those that are present have a higher score. Each later list of scores breaks the ties
/// that the earlier ones leave.
pub fn count_ahead(scores: &[Vec<Int>], present: &[Bool]) -> Vec<Int> {
    let span =
        |numbers: &[Int]| numbers.iter().map(|number| number.range()).reduce(Range::hull).unwrap_or(Range::only(0));
    let size = |numbers: &[Int]| span(numbers).high.saturating_sub(span(numbers).low).saturating_add(1);
    let everyone = vec![Bool::YES; present.len()];
    let small = |numbers: &[Int], most: i64| match size(numbers) > most {
        true => count_above(numbers, &everyone).into_iter().map(|ahead| -ahead).collect(),
        false => numbers.to_vec(),
    };
    let joined = scores.iter().cloned().reduce(|earlier, later| {
        let later = small(&later, MOST_JOINED / present.len() as i64);
        let earlier = small(&earlier, MOST_JOINED / size(&later));
        let (step, lows) = (size(&later), [span(&earlier).low, span(&later).low]);
        let middle = size(&earlier) * step / 2;
        earlier.iter().zip(later).map(|(&first, then)| (first - lows[0]) * step + (then - lows[1]) - middle).collect()
    });
    count_above(&joined.unwrap_or_default(), present)
}

fn count_above(scores: &[Int], present: &[Bool]) -> Vec<Int> {
    let keys = scores.iter().map(|&score| -score).collect_vec();
    let items: IdPairs = keys.iter().zip(present).map(|(key, present)| (key.0, present.id())).collect();
    keys.iter().map(|&key| sum_where(Relation::Less, key, &items, Range::new(0, keys.len() as i64 - 1))).collect()
}
