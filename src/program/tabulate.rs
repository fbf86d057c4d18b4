//! Turns arithmetic on a few small numbers into table look-ups, where that is cheaper.
//!
//! Each value keeps a few *cuts*: sets of earlier values that it is wholly a function of. A cut whose values have
//! few enough combinations can be a table. Work shared with other values counts only in part, as it may remain.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::graph::{Graph, Id, Op};
use super::points::point_count;
use crate::machine::{LookupTable, Operation, Width};

const MOST_INPUTS: usize = 3;
const MOST_CUTS: usize = 5;
/// Bounds the work of filling one table.
const MOST_STEPS: u16 = 60;

#[derive(Clone)]
struct Cut {
    inputs: SmallVec<[Id; MOST_INPUTS]>,
    entries: u64,
    /// The cost of the arithmetic that a table would replace, in simple 8-bit steps.
    saving: f32,
    steps: u16,
}

impl Cut {
    fn gain(&self) -> f32 {
        self.saving - (2.0 * self.inputs.len() as f32 - 1.1 + 0.4 * self.entries.div_ceil(16) as f32)
    }

    fn join(&self, other: &Cut, share: f32, graph: &Graph) -> Option<Cut> {
        let mut cut =
            Cut { saving: self.saving + other.saving * share, steps: self.steps + other.steps, ..self.clone() };
        for &input in other.inputs.iter().filter(|input| !self.inputs.contains(input)) {
            cut.entries *= graph.range(input).size();
            if cut.inputs.len() == MOST_INPUTS || cut.entries > LookupTable::MOST_ENTRIES as u64 {
                return None;
            }
            cut.inputs.push(input);
        }
        cut.inputs.sort_unstable();
        (cut.steps <= MOST_STEPS).then_some(cut)
    }
}

/// The cost of a value's own instruction, if a table can take its place.
fn cost(graph: &Graph, id: Id) -> Option<f32> {
    let own = graph.range(id).width();
    let (mut widest, mut casts) = (own, 0);
    graph.op(id).inputs(|input| {
        let range = graph.range(input);
        widest = widest.max(range.width());
        casts += usize::from(!graph.is_fixed(input) && range.width() != own);
    });
    let work = match graph.op(id) {
        Op::Within(..) => return Some(0.0),
        Op::Binary(operation, ..) if operation.is_slow() => 100.0,
        Op::Binary(Operation::Multiply, ..) | Op::ShiftRight(..) if widest == Width::I8 => 1.5,
        // A comparison mostly ends up in the step that uses it.
        Op::Binary(Operation::Compare(_), ..) => 0.7,
        Op::Binary(..) | Op::ShiftRight(..) | Op::Select { .. } => 1.0,
        Op::Sum(items) if items.len() <= 6 => items.len() as f32 - 1.0,
        _ => return None,
    };
    Some((work + 1.5 * casts as f32) * widest.bytes() as f32)
}

pub(super) fn tabulate(graph: &mut Graph) {
    let uses = graph.uses();
    let mut cuts: Vec<Box<[Cut]>> = vec![Box::default(); graph.values.len()];
    let mut tables = Vec::new();
    for id in (0..graph.values.len() as u32).map(Id).filter(|id| uses[id.index()] > 0) {
        let range = graph.range(id);
        if graph.is_fixed(id) {
            cuts[id.index()] = [Cut { inputs: SmallVec::new(), entries: 1, saving: 0.0, steps: 0 }].into();
            continue;
        }
        let mut found = cost(graph, id).map_or(Vec::new(), |cost| cuts_through(graph, id, cost, &cuts, &uses));
        let best = found.first().filter(|cut| cut.gain() > 0.0 && !cut.inputs.is_empty() && range.width() == Width::I8);
        if let Some(best) =
            best.filter(|_| !matches!(graph.op(id), Op::Within(inner, _) if graph.range(*inner).width() == Width::I8))
        {
            tables.push((id, best.inputs.clone()));
            let gain = best.gain();
            found.iter_mut().for_each(|cut| cut.saving -= gain);
        }
        if range.width() == Width::I8 && range.size() <= LookupTable::MOST_ENTRIES as u64 {
            found.push(Cut { inputs: smallvec![id], entries: range.size(), saving: 0.0, steps: 0 });
        }
        cuts[id.index()] = found.into();
    }
    // Later tables first, while the arithmetic that they are made from still stands.
    for (id, inputs) in tables.into_iter().rev() {
        graph.values[id.index()].op =
            Op::Lookup { entries: entries(graph, id, &inputs).into(), inputs: inputs[..].into() };
    }
}

/// The best cuts that reach through a value's own instruction, best first.
fn cuts_through(graph: &Graph, id: Id, cost: f32, cuts: &[Box<[Cut]>], uses: &[u32]) -> Vec<Cut> {
    let mut found = vec![Cut { inputs: SmallVec::new(), entries: 1, saving: cost, steps: 1 }];
    graph.op(id).inputs(|input| {
        let share = 1.0 / uses[input.index()] as f32;
        let joined = |cut: &Cut| {
            cuts[input.index()].iter().filter_map(|other| cut.join(other, share, graph)).collect::<Vec<_>>()
        };
        found = found.iter().flat_map(joined).collect();
        found.sort_by(|a, b| b.gain().total_cmp(&a.gain()));
        found.dedup_by(|a, b| a.inputs == b.inputs);
        found.truncate(MOST_CUTS);
    });
    found
}

fn entries(graph: &Graph, id: Id, inputs: &[Id]) -> Vec<i8> {
    let size = inputs.iter().map(|&input| graph.range(input).size() as i64).product::<i64>();
    let (mut known, mut stride) = (FxHashMap::default(), size);
    for &input in inputs {
        let range = graph.range(input);
        stride /= range.size() as i64;
        known.insert(input, (0..size).map(|entry| range.low + entry / stride % range.size() as i64).collect());
    }
    let (range, mut entries) = (graph.range(id), Vec::new());
    for point in 0.. {
        evaluate(graph, id, size as usize, point, &mut known);
        entries.extend(known[&id].iter().map(|&value| value.clamp(range.low, range.high) as i8));
        if point + 1 >= point_count() || !known.keys().any(|&used| matches!(graph.op(used), Op::Parameter)) {
            break;
        }
        known.retain(|used, _| inputs.contains(used));
    }
    entries
}

fn evaluate(graph: &Graph, id: Id, size: usize, point: usize, known: &mut FxHashMap<Id, Vec<i64>>) {
    if known.contains_key(&id) {
        return;
    }
    if graph.is_fixed(id) {
        known.insert(id, vec![graph.ranges(id).at(point).low; size]);
        return;
    }
    let mut inputs = SmallVec::<[Id; 6]>::new();
    graph.op(id).inputs(|input| inputs.push(input));
    inputs.iter().for_each(|&input| evaluate(graph, input, size, point, known));
    let inputs: SmallVec<[&[i64]; 6]> = inputs.iter().map(|input| &known[input][..]).collect();
    let entry = |entry: usize| match *graph.op(id) {
        Op::Binary(operation, ..) => operation.apply(inputs[0][entry], inputs[1][entry]),
        Op::ShiftRight(_, by) => inputs[0][entry] >> by,
        Op::Select { test, .. } => inputs[if test.holds(inputs[0][entry], inputs[1][entry]) { 2 } else { 3 }][entry],
        // A sum, or a value within a range, which is the sum of its one input.
        _ => inputs.iter().fold(0i64, |sum, input| sum.wrapping_add(input[entry])),
    };
    let values = (0..size).map(entry).collect();
    drop(inputs);
    known.insert(id, values);
}
