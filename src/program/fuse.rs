//! Joins neighbouring operations into single instructions, and narrows those that can be.

use super::graph::{Graph, Id, Op};
use crate::machine::{Operation, Width};

pub(super) fn fuse(graph: &mut Graph) {
    narrow_arithmetic(graph);
    fuse_comparisons(graph);
    fuse_conditions(graph);
}

/// Lets a select make its own comparison, where that needs no change of width.
fn fuse_comparisons(graph: &mut Graph) {
    for index in 0..graph.values.len() {
        let Op::Select { a: condition, yes, no, .. } = graph.values[index].op else { continue };
        if let Op::Binary(Operation::Compare(test), a, b) = *graph.op(condition)
            && graph.range(a).hull(graph.range(b)).width() == graph.values[index].range.width()
        {
            graph.values[index].op = Op::Select { test, a, b, yes, no };
        }
    }
}

/// Lets an `and` or an `or` make one of its comparisons itself, which then need not be stored.
fn fuse_conditions(graph: &mut Graph) {
    let uses = graph.uses();
    for index in 0..graph.values.len() {
        let Op::Binary(operation @ (Operation::And | Operation::Or), left, right) = graph.values[index].op else {
            continue;
        };
        let comparison = |(condition, other): (Id, Id)| {
            let Op::Binary(Operation::Compare(test), a, b) = *graph.op(condition) else { return None };
            let has_constant = [a, b].iter().any(|&side| graph.is_fixed(side));
            let is_small = graph.range(a).hull(graph.range(b)).width() == Width::I8;
            (is_small && (has_constant || uses[condition.index()] == 1)).then_some((condition, other, test, a, b))
        };
        // The one that is left should be the one that can be handed on.
        let fusible = [(left, right), (right, left)].into_iter().filter_map(comparison);
        if let Some((_, other, test, a, b)) = fusible.max_by_key(|&(condition, ..)| uses[condition.index()]) {
            let (yes, no) = if operation == Operation::And { (other, Id::ZERO) } else { (Id::ONE, other) };
            graph.values[index].op = Op::Select { test, a, b, yes, no };
        }
    }
}

/// Arithmetic wraps, so a result that is only used within a smaller range can be worked out in that range's lanes.
fn narrow_arithmetic(graph: &mut Graph) {
    let uses = graph.uses();
    for index in (0..graph.values.len()).rev().filter(|&index| uses[index] > 0) {
        if let Op::Within(inner, range) = graph.values[index].op
            && uses[inner.index()] == 1
            && matches!(graph.op(inner), Op::Binary(Operation::Add | Operation::Subtract | Operation::Multiply, ..))
        {
            graph.values[inner.index()].range = graph.range(inner).clip(range);
        }
    }
}
