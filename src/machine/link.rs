//! Cuts a program into the tasks that the machine plays: sequences of simple instructions, and the others one by one.

use std::ops::Range;

use itertools::Itertools;

use super::step::{Numbers, SequenceStep, SequenceWriter};
use super::{Code, Instruction, Width};

pub(super) enum Task<'a> {
    Sequence(Width, Vec<SequenceStep<'a>>),
    Single(&'a Instruction),
}

pub(super) struct Linked<'a> {
    pub tasks: Vec<Task<'a>>,
    /// For each task, its instructions.
    pub spans: Vec<Range<usize>>,
    /// For each instruction, and the end, the first task from there on.
    pub landings: Vec<u32>,
}

pub(super) fn link(code: &Code) -> Linked<'_> {
    let instructions = &code.instructions[..];
    let fits = |&(_, register, value): &(_, _, i64)| Some((register, i32::try_from(value).ok()?));
    let numbers: Numbers = code.constants.iter().filter_map(fits).collect();
    let mut is_jumped_to = vec![false; instructions.len() + 1];
    for instruction in instructions {
        if let Instruction::SkipUnless { to, .. } | Instruction::ExitUnless { to, .. } = *instruction {
            is_jumped_to[to as usize] = true;
        }
    }
    let width = |place: usize| instructions.get(place).and_then(Instruction::sequence_width);
    let goes_on =
        |place: usize| place > 0 && !is_jumped_to[place] && width(place).is_some() && width(place - 1) == width(place);
    let starts = (0..=instructions.len()).filter(|&place| !goes_on(place)).collect_vec();
    let spans = starts.iter().tuple_windows().map(|(&start, &end)| start..end).collect_vec();
    let task = |span: &Range<usize>| match width(span.start) {
        Some(width) => Task::Sequence(width, SequenceWriter::of(&instructions[span.clone()], &numbers)),
        None => Task::Single(&instructions[span.start]),
    };
    let landing = |place| starts.partition_point(|&start| start < place) as u32;
    Linked { tasks: spans.iter().map(task).collect(), landings: (0..=instructions.len()).map(landing).collect(), spans }
}
