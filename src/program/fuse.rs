//! Joins neighbouring operations into single instructions, and narrows those that can be.

use super::graph::{Graph, Op};
use crate::machine::Operation;

pub(super) fn fuse(graph: &mut Graph) {
    narrow_arithmetic(graph);
    fuse_comparisons(graph);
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
