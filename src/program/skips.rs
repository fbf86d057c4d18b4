//! Keeps the test for whether any lane wants a block only where skipping it would save enough.

use super::graph::{Graph, GraphStep, Id, Op};

/// In simple instructions. The test, and the break that it makes in a sequence, cost about two.
const WORTH_SKIPPING: usize = 24;

pub(super) fn prune(graph: &mut Graph) {
    let (uses, mut work) = (graph.uses(), 0);
    // For each open block, its place and the work before it; `None` if its loop has just made the same test.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    let mut wanted = Id::ONE;
    for place in 0..graph.steps.len() {
        match graph.steps[place] {
            GraphStep::Compute(id) if uses[id.index()] > 0 => work += cost(graph.op(id)),
            GraphStep::Watch { .. } | GraphStep::EnterLoop { .. } => work += WORTH_SKIPPING,
            GraphStep::Check { .. } => work += 1,
            GraphStep::ExitUnless { live, .. } => wanted = live,
            GraphStep::EndLoop { .. } => wanted = Id::ONE,
            GraphStep::SkipUnless(live) => open.push((place, (live != wanted).then_some(work))),
            GraphStep::EndSkip => {
                let (start, before) = open.pop().expect("a block that ends has begun");
                if before.is_none_or(|before| work - before < WORTH_SKIPPING) {
                    (graph.steps[start], graph.steps[place]) = (GraphStep::Nothing, GraphStep::Nothing);
                }
            }
            _ => {}
        }
    }
}

fn cost(op: &Op) -> usize {
    match op {
        Op::Within(..) => 0,
        Op::Binary(operation, ..) if operation.is_slow() => WORTH_SKIPPING,
        Op::Die { .. } => 3,
        Op::Successes { .. } => 10,
        Op::Sum(items) | Op::Gather { items, .. } => items.len(),
        Op::Least(items) | Op::SumWhere { items, .. } => items.len(),
        _ => 1,
    }
}
