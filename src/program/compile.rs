//! From code that writes a program to a program that the machine can play.

use super::builder::{Builder, Mode, with};
use super::cell::Cells;
use super::graph::GraphStep;
use super::{ByPoint, Event, Int, Range, allocate, fuse, lower, points, schedule, skips, tabulate};
use crate::machine::{Code, Instruction, Shape};
use crate::source::Diagnostic;

#[derive(Clone, Debug)]
pub struct Program {
    pub code: Code,
    /// What each fault means, by its id.
    pub faults: Vec<Diagnostic>,
    /// What each watched event is, by its id.
    pub events: Vec<Event>,
    /// Those of `code`, at each point.
    constants: Vec<ByPoint<i64>>,
    columns: Vec<ByPoint<Range>>,
}

impl Program {
    /// The program with its parameters set for one point.
    pub fn at(&self, point: usize) -> Program {
        let mut program = self.clone();
        let Code { instructions, constants, columns, .. } = &mut program.code;
        constants.iter_mut().zip(&self.constants).for_each(|(constant, numbers)| constant.2 = numbers.at(point));
        for instruction in instructions {
            if let Instruction::Lookup { table, .. } = instruction {
                table.turn_to(point);
            }
        }
        *columns = shapes(&self.columns, point);
        program
    }
}

fn shapes(columns: &[ByPoint<Range>], point: usize) -> Vec<Shape> {
    columns.iter().map(|ranges| ranges.at(point)).map(|Range { low, high }| Shape { low, high }).collect()
}

/// The place of an output among the machine's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ColumnId(pub usize);

impl ColumnId {
    /// This column and those after it, `count` in all.
    pub fn and_following(self, count: usize) -> impl Iterator<Item = ColumnId> {
        (self.0..self.0 + count).map(ColumnId)
    }
}

/// Outputs a value for every run. In a [`repeat`](super::repeat), time `n` round has the `n`th column from the one
/// returned. It must not be called in a `when` or an inner loop.
pub fn emit(value: impl Into<Int>) -> ColumnId {
    let value = value.into().require(-Shape::LIMIT..=Shape::LIMIT, |span| {
        Diagnostic::error("this number is too large to add up").at(span).mend("keep it under 10^14")
    });
    with(|builder| {
        let (column, times) = (builder.columns.len(), builder.outermost_bound().unwrap_or(1) as usize);
        *builder.emitted.entry((value.0, times)).or_insert_with(|| {
            builder.columns.extend(std::iter::repeat_n(builder.graph.ranges(value.0), times));
            builder.graph.steps.push(GraphStep::Emit { column: column as u32, value: value.0 });
            ColumnId(column)
        })
    })
}

fn attempt<T>(mode: Mode, cells: Cells, write: impl FnOnce() -> T) -> (T, Builder) {
    let outer = with(|builder| std::mem::replace(builder, Builder::new(mode, cells)));
    let result = write();
    (result, with(|builder| std::mem::replace(builder, outer)))
}

/// Runs `write` once, only for what it returns and reports.
pub fn inspect<T>(write: impl FnOnce() -> T) -> (T, Vec<Diagnostic>) {
    let (result, builder) = attempt(Mode::Inspecting, Cells::default(), write);
    (result, builder.problems.into_iter().collect())
}

/// Builds the program that `write` describes. `write` is run several times and must do the same each time.
///
/// It is set for its first point. Points that part company have no program, and perhaps no error.
pub fn compile<T>(mode: Mode, mut write: impl FnMut() -> T) -> Result<(Program, T), Vec<Diagnostic>> {
    let mut cells = Cells::default();
    let (result, mut graph, faults, problems, events, columns) = loop {
        let (result, mut builder) = attempt(mode, cells, &mut write);
        if !builder.cells.guessed_wrong || builder.exhausted() {
            break (result, builder.graph, builder.faults, builder.problems, builder.events, builder.columns);
        }
        cells = builder.cells.again();
        points::reunite();
    };
    let errors: Vec<_> = problems.into_iter().filter(|problem| problem.is_error).collect();
    if !errors.is_empty() || points::have_parted() {
        return Err(errors);
    }
    if mode == Mode::Fast {
        tabulate::tabulate(&mut graph);
    }
    fuse::fuse(&mut graph);
    skips::prune(&mut graph);
    let (code, constants) = allocate::allocate(schedule::schedule(lower::lower(&graph)));
    let code = Code { columns: shapes(&columns, 0), ..code };
    Ok((Program { code, faults: faults.into_iter().collect(), events, constants, columns }, result))
}
