//! Operations on lists whose order or chosen item differs from run to run.

use std::rc::Rc;

use itertools::Itertools;

use super::builder::with;
use super::control::Selectable;
use super::graph::{Id, Op};
use super::{Bool, Cell, Int, Range, branch, repeat_while};
use crate::machine::{Operation, Relation, Width};

/// Splits items into groups whose totals fit the items' own lanes, so that only those totals need widening.
fn in_groups<T>(items: impl IntoIterator<Item = T>, range: impl Fn(&T) -> Range) -> Vec<(Vec<T>, Range)> {
    let items: Vec<_> = items.into_iter().map(|item| (range(&item), item)).collect();
    let widest = items.iter().map(|(range, _)| range.width()).max().unwrap_or(Width::I8);
    let mut groups: Vec<(Vec<T>, Range)> = Vec::new();
    for (range, item) in items {
        let joined = groups.last().map(|(_, total)| Range::of(Operation::Add, *total, range));
        match (groups.last_mut(), joined.filter(|&total| total.width() <= widest && Range::ANY.covers(total))) {
            (Some(group), Some(total)) => {
                group.0.push(item);
                group.1 = total;
            }
            _ => groups.push((vec![item], range)),
        }
    }
    groups
}

fn add_up(totals: impl Iterator<Item = Int>) -> Int {
    totals.fold(Int::ZERO, |sum, total| sum + total)
}

impl std::iter::Sum for Int {
    fn sum<I: Iterator<Item = Int>>(items: I) -> Int {
        let (fixed, varying): (Vec<_>, Vec<_>) = items.partition(|item| item.range().constant().is_some());
        let total = |(group, range): (Vec<Int>, Range)| match group[..] {
            [_] | [_, _] => add_up(group.into_iter()),
            _ => Int(with(|builder| builder.compute(Op::Sum(group.iter().map(|item| item.0).collect()), range))),
        };
        add_up(in_groups(varying, |item| item.range()).into_iter().map(total)) + add_up(fixed.into_iter())
    }
}

pub(super) type IdPairs = Rc<[(Id, Id)]>;

/// The total amount of the `(key, amount)` pairs for which `test` holds between their key and `key`.
pub(super) fn sum_where(test: Relation, key: Int, items: &IdPairs, range: Range) -> Int {
    let is_fixed =
        key.range().constant().is_some() && items.iter().all(|item| Int(item.0).range().constant().is_some());
    if items.len() < 2 || is_fixed {
        let passes = |filed: Id| Bool(Int(filed).apply(Operation::Compare(test), key));
        return items.iter().map(|&(filed, amount)| Int(amount).only_if(passes(filed))).sum::<Int>().assume(range);
    }
    Int(with(|builder| {
        builder.work += items.len() / 8;
        builder.compute(Op::SumWhere { test, key: key.0, items: items.clone() }, range)
    }))
}

/// Amounts filed under keys that differ from run to run.
pub struct Lookup {
    items: IdPairs,
    /// The range of any one amount, or of none.
    one: Range,
    groups: Vec<(IdPairs, Range)>,
}

impl Lookup {
    /// From `(key, amount)` pairs.
    pub fn new(items: impl IntoIterator<Item = (Int, Int)>) -> Lookup {
        let items: IdPairs =
            items.into_iter().filter(|item| item.1 != Int::ZERO).map(|(key, amount)| (key.0, amount.0)).collect();
        let range = |item: &(Id, Id)| Int(item.1).range().hull(Range::only(0));
        let groups = in_groups(items.iter().copied(), range).into_iter().map(|(group, range)| (group.into(), range));
        Lookup { one: items.iter().map(range).fold(Range::only(0), Range::hull), groups: groups.collect(), items }
    }

    /// With each amount filed under its place in the list.
    pub fn by_place(amounts: impl IntoIterator<Item = Int>) -> Lookup {
        Lookup::new(amounts.into_iter().zip(0..).map(|(amount, place)| (Int::from(place), amount)))
    }

    /// The total filed under a key.
    pub fn total(&self, key: Int) -> Int {
        self.totals(&[key])[0]
    }

    /// The total filed under each key. That is quicker than asking for them one by one.
    pub fn totals(&self, keys: &[Int]) -> Vec<Int> {
        let add_group = |totals: Vec<Int>, (group, range): &(IdPairs, Range)| {
            let more = keys.iter().map(|&key| sum_where(Relation::Equal, key, group, *range)).collect_vec();
            totals.into_iter().zip(more).map(|(total, more)| total + more).collect()
        };
        self.groups.iter().fold(vec![Int::ZERO; keys.len()], add_group)
    }

    /// The same as [`get`](Self::get) for each of some keys, and quicker than one by one.
    pub fn each(&self, keys: &[Int]) -> Vec<Int> {
        keys.iter().map(|&key| self.get(key)).collect()
    }

    /// The amount filed under a key that no two items share, or 0.
    pub fn get(&self, key: Int) -> Int {
        sum_where(Relation::Equal, key, &self.items, self.one)
    }
}

/// The value of the first option whose condition holds, or else of the last; `None` if there are no options.
pub fn choose<O, T: Selectable>(options: &[(Bool, O)], value: &impl Fn(&O) -> T) -> Option<T> {
    match options {
        [] => None,
        [(_, only)] => Some(value(only)),
        _ => {
            let (front, back) = options.split_at(options.len() / 2);
            let in_front = Bool::any(front.iter().map(|&(condition, _)| condition));
            let half = |options| choose(options, value).expect("neither half is empty");
            Some(branch(in_front, || half(front), || half(back)))
        }
    }
}

/// Of some values, each with its own number from 0 to 126, the one whose number is `index`. It must be one of them.
pub fn gather<T: Selectable>(index: Int, options: impl IntoIterator<Item = (usize, T)>) -> Option<T> {
    let (numbers, values): (Vec<usize>, Vec<T>) = options.into_iter().unzip();
    let in_one_step = |parts: Vec<Int>| {
        let mut items = vec![parts[0]; numbers.iter().max().map_or(0, |most| most + 1)];
        numbers.iter().zip(parts).for_each(|(&number, part)| items[number] = part);
        items.iter().copied().all_equal_value().unwrap_or_else(|_| {
            let range = items.iter().map(|item| item.range()).fold(items[0].range(), Range::hull);
            Int(with(|builder| {
                builder.work += items.len() / 8;
                builder.compute(Op::Gather { index: index.0, items: items.iter().map(|item| item.0).collect() }, range)
            }))
        })
    };
    let is_worth_a_step = values.len() > 2 && index.range().constant().is_none();
    is_worth_a_step.then(|| T::one_of(&values, &in_one_step)).flatten().or_else(|| {
        let options = numbers.iter().zip(&values).map(|(&number, value)| (index.equals(number as i64), value));
        choose(&options.collect_vec(), &|&value| value.clone())
    })
}

/// Of the `(eligible, rank)` candidates, marks the eligible one with the lowest rank; the first on a tie.
pub fn least(candidates: &[(Bool, Int)]) -> Vec<Bool> {
    Choice::least(candidates).marks
}

/// One of some candidates, or none.
pub struct Choice {
    pub marks: Vec<Bool>,
    /// Whether any was chosen.
    pub is_made: Bool,
    /// The one chosen is the one whose key equals `found`.
    keys: Vec<Int>,
    found: Int,
}

impl Choice {
    /// As [`least`] chooses.
    pub fn least(candidates: &[(Bool, Int)]) -> Choice {
        let possible = || candidates.iter().enumerate().filter(|(_, (eligible, _))| *eligible != Bool::NO);
        let (mut marks, count) = (vec![Bool::NO; candidates.len()], possible().count());
        if count < 2 || possible().all(|(_, (_, rank))| rank.range().constant().is_some()) {
            let mut is_made = Bool::NO;
            for (place, &(eligible, _)) in possible().sorted_by_key(|(_, (_, rank))| rank.range().constant()) {
                marks[place] = eligible & !is_made;
                is_made = is_made | eligible;
            }
            return Choice { keys: marks.iter().map(|&mark| mark.into()).collect(), found: Int::ONE, marks, is_made };
        }
        let items = possible().map(|(_, (eligible, rank))| (eligible.id(), rank.0)).collect();
        let found = Int(with(|builder| builder.compute(Op::Least(items), Range::new(-1, count as i64 - 1))));
        let mut keys = vec![Int::from(-2); candidates.len()];
        for ((place, _), number) in possible().zip(0..) {
            (keys[place], marks[place]) = (number.into(), found.equals(number));
        }
        Choice { marks, is_made: found.at_least(0), keys, found }
    }

    /// Of some `(place, amount)`s, the amount of the one chosen; 0 if it is none of them.
    pub fn amount(&self, amounts: impl Iterator<Item = (usize, Int)>) -> Int {
        let possible = amounts.filter(|&(place, _)| self.marks[place] != Bool::NO);
        Lookup::new(possible.map(|(place, amount)| (self.keys[place], amount))).get(self.found)
    }
}

/// A place in the queue for something, and how much is wanted (0 or more).
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub rank: Int,
    pub want: Int,
}

/// Up to this many claims, comparing every pair beats serving them one at a time.
const FEW_CLAIMS: usize = 32;

/// What each claim gets of a stock (0 or more) that meets them in full, lowest rank first and in order on a tie.
pub fn share_out(stock: Int, claims: &[Claim]) -> Vec<Int> {
    let real: Vec<_> = claims.iter().copied().filter(|claim| claim.want != Int::ZERO).collect();
    let ranks = real.iter().map(|claim| claim.rank.range()).reduce(Range::hull).unwrap_or(Range::only(0));
    let mut shares = match stock.range() {
        Range { high: ..=0, .. } => vec![Int::ZERO; real.len()],
        Range { high: 1, .. } => {
            let first = least(&real.iter().map(|claim| (claim.want.above(0), claim.rank)).collect::<Vec<_>>());
            first.into_iter().map(|first| stock.only_if(first)).collect()
        }
        _ if real.iter().all(|claim| claim.rank.range().constant().is_some()) => share_in_order(stock, &real),
        _ if real.len() <= FEW_CLAIMS && ranks.size() <= u32::MAX.into() => share_by_pairs(stock, &real, ranks),
        _ => share_in_turn(stock, &real),
    }
    .into_iter();
    claims
        .iter()
        .map(|claim| if claim.want == Int::ZERO { Int::ZERO } else { shares.next().unwrap_or(Int::ZERO) })
        .collect()
}

fn share_in_order(mut stock: Int, claims: &[Claim]) -> Vec<Int> {
    let mut shares = vec![Int::ZERO; claims.len()];
    for (place, claim) in claims.iter().enumerate().sorted_by_key(|(_, claim)| claim.rank.range().constant()) {
        shares[place] = stock.min(claim.want);
        stock = stock.less_part(shares[place]);
    }
    shares
}

fn share_by_pairs(stock: Int, claims: &[Claim], ranks: Range) -> Vec<Int> {
    // Each claim's place breaks ties, and centring the result keeps its lanes narrow.
    let count = claims.len() as i64;
    let middle = ranks.size() as i64 * count / 2;
    let turn = |(claim, place): (&Claim, i64)| (claim.rank - ranks.low) * count + (place - middle);
    let turns = claims.iter().zip(0..).map(turn).collect_vec();
    let items: IdPairs = turns.iter().zip(claims).map(|(turn, claim)| (turn.0, claim.want.0)).collect();
    // A total may stop at the top of its lanes, which is no less than any stock.
    let numbers = claims.iter().map(|claim| claim.want).chain(turns.iter().copied()).chain([stock]);
    let top = numbers.map(|number| number.range().width()).max().unwrap_or(Width::I8).largest();
    let all_wants = claims.iter().fold(0, |sum, claim| claim.want.range().high.saturating_add(sum));
    let range = Range::new(0, top.min(all_wants));
    let wanted_first = turns.iter().map(|&turn| sum_where(Relation::Less, turn, &items, range)).collect_vec();
    claims.iter().zip(wanted_first).map(|(claim, first)| (stock - first).clamp(0, claim.want)).collect()
}

fn share_in_turn(stock: Int, claims: &[Claim]) -> Vec<Int> {
    let left = Cell::new(stock, 0..=stock.range().high);
    let unmet: Vec<_> = claims.iter().map(|claim| Cell::new(claim.want, 0..=claim.want.range().high)).collect();
    let more = |_| left.get().above(0) & Bool::any(unmet.iter().map(|unmet| unmet.get().above(0)));
    repeat_while("sharing", claims.len() as u32, None, more, |_| {
        let queue: Vec<_> =
            claims.iter().zip(&unmet).map(|(claim, unmet)| (unmet.get().above(0), claim.rank)).collect();
        let most = left.get().min(claims.iter().map(|claim| claim.want.range().high).max().unwrap_or(0));
        let given = unmet.iter().zip(least(&queue)).map(|(unmet, first)| {
            let given = unmet.get().min(most).only_if(first);
            unmet.take(given);
            given
        });
        left.take(given.sum());
    });
    claims.iter().zip(unmet).map(|(claim, unmet)| claim.want.less_part(unmet.get())).collect()
}

/// Ranks that put each `(queue, rank)` after all those of a lower queue.
pub fn in_queues(items: &[(usize, Int)]) -> Vec<Int> {
    let span = items.iter().map(|(_, rank)| rank.range()).reduce(Range::hull).map_or(0, |all| all.high - all.low);
    items.iter().map(|&(queue, rank)| rank + Int::from(queue as i64) * (span.min(1 << 50) + 1)).collect()
}

/// Of the `(eligible, rank)` candidates, marks every eligible one that has the highest rank.
pub fn highest(candidates: &[(Bool, Int)]) -> Vec<Bool> {
    let lowest = candidates.iter().map(|(_, rank)| rank.range().low).min().unwrap_or_default();
    let best =
        candidates.iter().fold(Int::from(lowest), |best, &(eligible, rank)| best.max(eligible.select(rank, lowest)));
    candidates.iter().map(|&(eligible, rank)| eligible & rank.equals(best)).collect()
}

/// For each `(present, rank)` item that is present, whether another that is present has no higher a rank.
pub fn has_another_as_low(items: &[(Bool, Int)]) -> Vec<Bool> {
    // The item itself is one of the two.
    let has_two =
        |most: Int| Bool::count(items.iter().map(|&(present, rank)| present & rank.at_most(most))).at_least(2);
    let ranks = items.iter().map(|&(_, rank)| rank);
    if ranks.clone().unique().count() <= 2 {
        let mut known = rustc_hash::FxHashMap::default();
        return ranks.map(|rank| *known.entry(rank).or_insert_with(|| has_two(rank))).collect();
    }
    let top = Int::from(ranks.clone().map(|rank| rank.range().high).max().unwrap_or(0));
    let lowest = items.iter().map(|&(present, rank)| present.select(rank, top)).fold(top, Int::min);
    let is_shared = has_two(lowest);
    ranks.map(|rank| rank.above(lowest) | is_shared).collect()
}
