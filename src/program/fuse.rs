//! Joins neighbouring operations into single instructions, and narrows those that can be.

use super::graph::{Graph, Id, Op, Step};
use crate::machine::{Operation, Then, Width};

pub(super) fn fuse(graph: &mut Graph) {
    narrow_arithmetic(graph);
    fuse_comparisons(graph);
    chain(graph);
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
        // The machine has a shorter select for when the second choice is 0.
        if let Op::Select { test, a, b, yes: Id::ZERO, no } = graph.values[index].op {
            let (test, a, b) = test.opposite(a, b);
            graph.values[index].op = Op::Select { test, a, b, yes: no, no: Id::ZERO };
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

/// Works out a value that has one use as the first step of that use.
fn chain(graph: &mut Graph) {
    let (uses, mut loop_of, mut loops) = (graph.uses(), vec![0; graph.values.len()], vec![0]);
    for (place, step) in graph.steps.iter().enumerate() {
        let id = match *step {
            Step::Compute(id) if uses[id.index()] > 0 => id,
            Step::EnterLoop { .. } => {
                loops.push(place);
                continue;
            }
            Step::EndLoop { .. } => {
                loops.pop();
                continue;
            }
            _ => continue,
        };
        loop_of[id.index()] = loops[loops.len() - 1];
        let Some((second, a, b)) = small_binary(graph, id) else { continue };
        let first_step = |mut input: Id| {
            while let (&Op::Within(inner, _), 1) = (graph.op(input), uses[input.index()]) {
                input = inner;
            }
            small_binary(graph, input)
                .filter(|_| uses[input.index()] == 1 && loop_of[input.index()] == loop_of[id.index()])
        };
        let [on_the_left, on_the_right] = match second {
            Operation::Add => [Then::Add; 2],
            Operation::Subtract => [Then::Subtract, Then::SubtractFrom],
            Operation::Min => [Then::Min; 2],
            Operation::Max => [Then::Max; 2],
            Operation::And => [Then::And; 2],
            _ => continue,
        };
        let chained = |inner, then, other| first_step(inner).map(|(first, a, b)| Op::Chain(first, then, [a, b, other]));
        if let Some(op) = chained(b, on_the_right, a).or_else(|| chained(a, on_the_left, b)) {
            graph.values[id.index()].op = op;
        }
    }
}

/// An operation that can be either step of a chain.
fn small_binary(graph: &Graph, id: Id) -> Option<(Operation, Id, Id)> {
    let Op::Binary(operation, a, b) = *graph.op(id) else { return None };
    let is_small = [id, a, b].iter().all(|&id| graph.range(id).width() == Width::I8);
    (is_small && !operation.is_slow() && operation != Operation::Multiply).then_some((operation, a, b))
}
