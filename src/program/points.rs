//! Writing one program for several points, which differ only in some numbers.
//!
//! Code that needs one answer for the whole program asks for it with [`ByPoint::agreed`]. Points that would answer
//! differently part company there, and the caller of [`across`] writes the program again for each group.

use std::cell::RefCell;
use std::hash::Hash;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Something that may differ between the points of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ByPoint<T> {
    Same(T),
    /// One for each point. They are not all alike.
    Each(Arc<[T]>),
}

thread_local! {
    /// For each point, the number of its group. Groups are numbered from 0 in order.
    static GROUPS: RefCell<Vec<usize>> = RefCell::default();
}

/// Runs `write` for this many points at once. If they part company, it gives their groups instead.
pub fn across<T>(points: usize, write: impl FnOnce() -> T) -> Result<T, Vec<Vec<usize>>> {
    let outer = GROUPS.replace(vec![0; points]);
    let written = write();
    let (parted, groups) = (have_parted(), GROUPS.replace(outer));
    let mut members = vec![Vec::new(); groups.iter().max().map_or(0, |last| last + 1)];
    groups.iter().enumerate().for_each(|(point, &group)| members[group].push(point));
    if parted { Err(members) } else { Ok(written) }
}

pub(super) fn point_count() -> usize {
    GROUPS.with_borrow(Vec::len)
}

pub(super) fn have_parted() -> bool {
    GROUPS.with_borrow(|groups| groups.iter().any(|&group| group > 0))
}

/// Forgets why points have parted, as what was written on a wrong guess says nothing of them.
pub(super) fn reunite() {
    GROUPS.with_borrow_mut(|groups| groups.fill(0));
}

impl<T: Copy + PartialEq> FromIterator<T> for ByPoint<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let values: Arc<[T]> = values.into_iter().collect();
        if values.iter().all_equal() { ByPoint::Same(values[0]) } else { ByPoint::Each(values) }
    }
}

impl<T: Copy + PartialEq> ByPoint<T> {
    pub fn at(&self, point: usize) -> T {
        match self {
            ByPoint::Same(value) => *value,
            ByPoint::Each(values) => values[point],
        }
    }

    /// Every value that it has at some point.
    pub fn values(&self) -> impl Iterator<Item = T> {
        match self {
            ByPoint::Same(value) => std::slice::from_ref(value).iter().copied(),
            ByPoint::Each(values) => values.iter().copied(),
        }
    }

    #[inline]
    pub fn map<U: Copy + PartialEq>(&self, change: impl Fn(T) -> U) -> ByPoint<U> {
        self.zip(&ByPoint::Same(()), |value, ()| change(value))
    }

    #[inline]
    pub fn zip<U: Copy + PartialEq, V: Copy + PartialEq>(
        &self,
        other: &ByPoint<U>,
        join: impl Fn(T, U) -> V,
    ) -> ByPoint<V> {
        let points = match (self, other) {
            (ByPoint::Same(a), ByPoint::Same(b)) => return ByPoint::Same(join(*a, *b)),
            (ByPoint::Each(values), _) => values.len(),
            (_, ByPoint::Each(values)) => values.len(),
        };
        (0..points).map(|point| join(self.at(point), other.at(point))).collect()
    }

    /// Its one value, for code that shapes the program by it. Points that differ in it cannot share a program.
    #[inline]
    pub fn agreed(&self) -> T
    where
        T: Eq + Hash,
    {
        if let ByPoint::Each(values) = self {
            let mut numbers = FxHashMap::default();
            GROUPS.with_borrow_mut(|groups| {
                for (group, value) in groups.iter_mut().zip(values.iter()) {
                    let next = numbers.len();
                    *group = *numbers.entry((*group, value)).or_insert(next);
                }
            });
        }
        self.at(0)
    }
}
