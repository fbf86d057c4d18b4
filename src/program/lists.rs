//! Operations on lists whose order or chosen item differs from run to run.

use std::rc::Rc;

use super::builder::with;
use super::control::Selectable;
use super::graph::{Id, Op};
use super::{Bool, Cell, Int, Range, branch, repeat_while};
use crate::machine::{Comparison, Width};

/// Adds up in groups that fit the narrowest lanes, so that only the groups' totals need widening.
fn add_in_groups<T>(items: Vec<T>, range: impl Fn(&T) -> Range, add: impl Fn(Vec<T>, Range) -> Int) -> Int {
    let widest = items.iter().map(|item| range(item).width()).max().unwrap_or(Width::I8);
    let fits = |total: Range| total.width() <= widest && Range::ANY.covers(total);
    let (mut totals, mut group, mut total) = (Vec::new(), Vec::new(), Range::only(0));
    for item in items {
        let range = range(&item);
        if !fits(Range::new(total.low + range.low, total.high + range.high)) && !group.is_empty() {
            totals.push(add(std::mem::take(&mut group), total));
            total = Range::only(0);
        }
        total = Range::new(total.low + range.low, total.high + range.high);
        group.push(item);
    }
    totals.into_iter().fold(add(group, total), |sum, total| sum + total)
}

impl std::iter::Sum for Int {
    fn sum<I: Iterator<Item = Int>>(items: I) -> Int {
        let (fixed, varying): (Vec<_>, Vec<_>) = items.partition(|item| item.constant().is_some());
        let total = add_in_groups(
            varying,
            |item| item.range(),
            |group, range| match group[..] {
                [only] => only,
                [first, second] => first + second,
                _ => Int(with(|builder| builder.compute(Op::Sum(group.iter().map(|item| item.0).collect()), range))),
            },
        );
        total + fixed.into_iter().fold(Int::ZERO, |sum, item| sum + item)
    }
}

fn sum_where(test: Comparison, key: Int, items: &Rc<[(Id, Id)]>, range: Range) -> Int {
    Int(with(|builder| {
        builder.work += items.len();
        builder.compute(Op::SumWhere { test, key: key.0, items: items.clone() }, range)
    }))
}

/// Amounts filed under keys that differ from run to run.
pub struct Lookup {
    items: Rc<[(Id, Id)]>,
    one: Range,
    all: Range,
}

impl Lookup {
    /// From `(key, amount)` pairs.
    pub fn new(items: impl IntoIterator<Item = (Int, Int)>) -> Lookup {
        let items: Vec<_> = items.into_iter().filter(|&(_, amount)| amount != Int::ZERO).collect();
        let (mut one, mut all) = (Range::only(0), Range::only(0));
        for range in items.iter().map(|(_, amount)| amount.range().hull(Range::only(0))) {
            one = one.hull(range);
            all = Range::new(all.low + range.low, all.high + range.high).clip(Range::ANY);
        }
        Lookup { items: items.iter().map(|(key, amount)| (key.0, amount.0)).collect(), one, all }
    }

    /// With each amount filed under its place in the list.
    pub fn by_place(amounts: impl IntoIterator<Item = Int>) -> Lookup {
        Lookup::new(amounts.into_iter().zip(0..).map(|(amount, place)| (Int::from(place), amount)))
    }

    /// The total filed under a key.
    pub fn total(&self, key: Int) -> Int {
        self.find(key, self.all)
    }

    /// The amount filed under a key that no two items share, or 0.
    pub fn get(&self, key: Int) -> Int {
        self.find(key, self.one)
    }

    fn find(&self, key: Int, range: Range) -> Int {
        if self.items.len() > 2
            && self.items.iter().chain([&(key.0, key.0)]).any(|item| Int(item.0).constant().is_none())
        {
            return sum_where(Comparison::Equal, key, &self.items, range);
        }
        let matching = self.items.iter().map(|&(filed, amount)| Int(amount).only_if(key.equals(Int(filed))));
        matching.sum::<Int>().assume(range)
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

/// Of the `(eligible, rank)` candidates, marks the eligible one with the lowest rank; the first on a tie.
pub fn least(candidates: &[(Bool, Int)]) -> Vec<Bool> {
    let possible = || candidates.iter().enumerate().filter(|(_, (eligible, _))| *eligible != Bool::NO);
    let mut chosen = vec![Bool::NO; candidates.len()];
    let mut fixed: Vec<_> = possible().filter_map(|(place, (_, rank))| Some((rank.constant()?, place))).collect();
    let count = possible().count();
    if fixed.len() == count || count == 1 {
        fixed = if count == 1 { possible().map(|(place, _)| (0, place)).collect() } else { fixed };
        fixed.sort_unstable();
        let mut taken = Bool::NO;
        for (_, place) in fixed {
            chosen[place] = candidates[place].0 & !taken;
            taken = taken | candidates[place].0;
        }
        return chosen;
    }
    let items = possible().map(|(_, (eligible, rank))| (eligible.id(), rank.0)).collect();
    let found = Int(with(|builder| builder.compute(Op::Least(items), Range::new(-1, count as i64 - 1))));
    possible().zip(0..).for_each(|((place, _), number)| chosen[place] = found.equals(number));
    chosen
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
    let mut shares = match stock.range() {
        Range { high: ..=0, .. } => vec![Int::ZERO; real.len()],
        Range { high: 1, .. } => {
            let first = least(&real.iter().map(|claim| (claim.want.above(0), claim.rank)).collect::<Vec<_>>());
            first.into_iter().map(|first| stock.only_if(first)).collect()
        }
        _ if real.len() <= FEW_CLAIMS => share_by_pairs(stock, &real),
        _ => share_in_turn(stock, &real),
    }
    .into_iter();
    claims
        .iter()
        .map(|claim| if claim.want == Int::ZERO { Int::ZERO } else { shares.next().unwrap_or(Int::ZERO) })
        .collect()
}

fn share_by_pairs(stock: Int, claims: &[Claim]) -> Vec<Int> {
    let wanted_by = |others: &[Claim], test: Comparison, rank: Int| {
        let goes_first = |other: &Claim| Bool(other.rank.apply(crate::machine::Operation::Compare(test), rank));
        if others.len() < 2 || rank.constant().is_some() && others.iter().all(|other| other.rank.constant().is_some()) {
            return others.iter().map(|other| other.want.only_if(goes_first(other))).sum();
        }
        add_in_groups(
            others.to_vec(),
            |other| Range::new(0, other.want.range().high),
            |group, range| {
                sum_where(test, rank, &group.iter().map(|other| (other.rank.0, other.want.0)).collect(), range)
            },
        )
    };
    let before: Vec<Int> = (claims.iter().enumerate())
        .map(|(place, claim)| {
            wanted_by(&claims[..place], Comparison::AtMost, claim.rank)
                + wanted_by(&claims[place + 1..], Comparison::Less, claim.rank)
        })
        .collect();
    claims.iter().zip(before).map(|(claim, before)| (stock - before).clamp(0, claim.want)).collect()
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
