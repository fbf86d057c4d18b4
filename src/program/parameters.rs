//! Parameters: numbers that are constant in any one run of the machine, but differ between the points of a program.
//!
//! Whatever is made from a parameter has its range followed at each point. So arithmetic on parameters folds to another
//! parameter, lanes are as narrow as the widest point needs, and it is known what would have folded at each point.

use rustc_hash::FxHashSet;

use super::builder::{Builder, with};
use super::graph::{Graph, Id, Op};
use super::points::point_count;
use super::{ByPoint, Int, Range};
use crate::machine::{Bag, Operation};

impl ByPoint<Range> {
    pub(super) fn hull(&self) -> Range {
        self.values().fold(self.at(0), Range::hull)
    }

    /// The one number in each, if every range holds only one.
    pub(super) fn numbers(&self) -> Option<ByPoint<i64>> {
        self.values().all(|range| range.constant().is_some()).then(|| self.map(|range| range.low))
    }
}

impl Builder {
    /// A constant, or a parameter.
    pub fn number(&mut self, number: &ByPoint<i64>) -> Id {
        let ranges = number.map(Range::only);
        let ByPoint::Each(each) = &ranges else { return self.constant(number.at(0)) };
        if let Some(&id) = self.parameters.get(each) {
            return id;
        }
        let id = self.add_by_point(Op::Parameter, &ranges);
        self.parameters.insert(each.clone(), id);
        id
    }

    pub fn add_by_point(&mut self, op: Op, ranges: &ByPoint<Range>) -> Id {
        let id = self.add(op, ranges.hull());
        if let ByPoint::Each(each) = ranges {
            let shared = self.range_lists.get(each).unwrap_or(each).clone();
            self.range_lists.insert(shared.clone());
            self.graph.ranges_by_point.insert(id, shared);
        }
        id
    }

    /// Whether any lane can be live, at each point.
    pub fn is_reached(&self) -> ByPoint<bool> {
        match self.graph.ranges(self.live()) {
            ByPoint::Same(_) => ByPoint::Same(true),
            live => live.map(|live| live.high > 0),
        }
    }
}

impl Graph {
    #[inline]
    pub fn ranges(&self, id: Id) -> ByPoint<Range> {
        self.ranges_by_point.get(&id).map_or_else(|| ByPoint::Same(self.range(id)), |each| ByPoint::Each(each.clone()))
    }

    pub fn differs_by_point(&self, id: Id) -> bool {
        self.ranges_by_point.contains_key(&id)
    }

    fn range_at(&self, id: Id, point: usize) -> Range {
        self.ranges_by_point.get(&id).map_or_else(|| self.range(id), |each| each[point])
    }

    /// The range of a new value at each point, given one that holds at them all. `None` if its inputs' do not differ.
    #[inline]
    pub fn ranges_of(&self, op: &Op, bounds: Range) -> Option<ByPoint<Range>> {
        let mut differs = false;
        if !self.ranges_by_point.is_empty() {
            op.inputs(|input| differs |= self.differs_by_point(input));
        }
        differs
            .then(|| (0..point_count()).map(|point| self.work_out(op, point).unwrap_or(bounds).clip(bounds)).collect())
    }

    fn work_out(&self, op: &Op, point: usize) -> Option<Range> {
        let (range, none) = (|id: Id| self.range_at(id, point), Range::only(0));
        let add = |total, range| Range::of(Operation::Add, total, range).clip(Range::ANY);
        Some(match *op {
            Op::Within(a, _) => range(a),
            Op::Binary(operation, a, b) => Range::exactly(operation, range(a), range(b)),
            Op::ShiftRight(a, by) => Range::new(range(a).low >> by, range(a).high >> by),
            Op::Select { a: condition, yes, no, .. } => match range(condition).constant() {
                Some(0) => range(no),
                Some(_) => range(yes),
                None => range(yes).hull(range(no)),
            },
            Op::Sum(ref items) => items.iter().map(|&item| range(item)).fold(none, add),
            Op::SumWhere { ref items, .. } => items.iter().map(|item| range(item.1).hull(none)).fold(none, add),
            Op::Least(ref items) if items.iter().all(|item| range(item.0) == none) => Range::only(-1),
            Op::Die { sides, .. } => Range::new(1, range(sides).high),
            Op::Successes { sides, target, .. } if range(target).low > sides.into() => none,
            Op::Successes { count, target, .. } if range(target).high <= 1 => range(count),
            Op::Gather { ref items, .. } => items.iter().map(|&item| range(item)).reduce(Range::hull)?,
            Op::Successes { count, .. } => Range::new(0, range(count).high),
            _ => return None,
        })
    }

    /// The input that a value would have been simplified to, in a program written for one point alone.
    fn passed_on(&self, id: Id, point: usize) -> Option<Id> {
        let range = |id: Id| self.range_at(id, point);
        match *self.op(id) {
            Op::Select { a: condition, yes, no, .. } => Some(if range(condition).constant()? == 0 { no } else { yes }),
            Op::Binary(Operation::Add | Operation::Subtract, a, b) if range(b) == Range::only(0) => Some(a),
            Op::Successes { count, target, .. } if range(target).high <= 1 => Some(count),
            Op::Binary(Operation::Add, a, b) if range(a) == Range::only(0) => Some(b),
            Op::Binary(operation @ (Operation::Min | Operation::Max), a, b) => {
                let (less, more) = [(a, b), (b, a)].into_iter().find(|&(a, b)| range(a).high <= range(b).low)?;
                Some(if operation == Operation::Min { less } else { more })
            }
            _ => None,
        }
    }

    /// Whether every step by which `new` was made from `old` would have folded away at a point.
    fn folds_to(&self, new: Id, old: Id, point: usize) -> bool {
        let (mut waiting, mut seen, mut has_folded) = (vec![new], FxHashSet::from_iter([old]), false);
        while let Some(id) = waiting.pop() {
            if !seen.insert(id) {
                continue;
            }
            let (range, passed_on) = (self.range_at(id, point), self.passed_on(id, point));
            let is_alike = range.constant().is_some() && range == self.range_at(old, point);
            has_folded |= is_alike || passed_on.is_some();
            match (passed_on, self.op(id)) {
                _ if is_alike => {}
                (Some(input), _) | (_, &Op::Within(input, _)) => waiting.push(input),
                (_, &Op::Select { yes: a, no: b, .. } | &Op::Carried { first: a, next: b }) => waiting.extend([a, b]),
                _ => return false,
            }
        }
        has_folded || new == old
    }

    fn rolls_from(&self, bag: Bag, point: usize) -> bool {
        let (mut waiting, mut seen) = (self.read_by_steps(), vec![false; self.values.len()]);
        while let Some(id) = waiting.pop() {
            if std::mem::replace(&mut seen[id.index()], true) || self.range_at(id, point).constant().is_some() {
                continue;
            }
            match self.passed_on(id, point) {
                Some(input) => waiting.push(input),
                None if self.op(id).bag() == Some(bag) => return true,
                None => self.op(id).inputs(|input| waiting.push(input)),
            }
        }
        false
    }
}

/// Whether the steps written so far may change any of some numbers, each given as it is now and as it was.
pub fn any_changed(numbers: impl IntoIterator<Item = (Int, Int)>) -> bool {
    let changed: Vec<_> = numbers.into_iter().filter(|(new, old)| new != old).collect();
    with(|builder| {
        if builder.graph.ranges_by_point.is_empty() {
            return !changed.is_empty();
        }
        let is_reached = builder.is_reached();
        let at = |point| {
            is_reached.at(point) && changed.iter().any(|(new, old)| !builder.graph.folds_to(new.0, old.0, point))
        };
        (0..point_count()).map(at).collect::<ByPoint<_>>().agreed()
    })
}

/// Parts the points at which the program so far needs a die from this bag from those at which it needs none.
pub fn agree_on_rolls_from(bag: Bag) {
    with(|Builder { graph, .. }| {
        if !graph.ranges_by_point.is_empty() && graph.values.iter().any(|value| value.op.bag() == Some(bag)) {
            (0..point_count()).map(|point| graph.rolls_from(bag, point)).collect::<ByPoint<_>>().agreed();
        }
    });
}
