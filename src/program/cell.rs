//! State that changes as a program runs.
//!
//! The range of a cell at the head of a loop depends on stores that have not been written yet. So the builder
//! guesses, starting from "never changes", and [`compile`](super::compile) writes the program again with wider
//! guesses until every store fits.

use super::builder::{Builder, Mode, with};
use super::graph::{Id, Op};
use super::total::OpenTotals;
use super::{Bool, ByPoint, Int, Range};
use crate::source::Diagnostic;

#[derive(Clone, Copy, PartialEq)]
struct RangeGuess {
    range: Range,
    /// The range when this attempt began, and how many earlier attempts moved its low and its high end.
    before: Range,
    moves: [u8; 2],
}

impl RangeGuess {
    fn again(mut self) -> RangeGuess {
        self.moves[0] += u8::from(self.range.low < self.before.low && self.moves[0] < 9);
        self.moves[1] += u8::from(self.range.high > self.before.high && self.moves[1] < 9);
        RangeGuess { before: self.range, ..self }
    }

    /// An end that keeps moving goes straight to its declared limit, so that attempts are few.
    fn holding(mut self, stored: Range, declared: Range) -> RangeGuess {
        let patience = if declared.size() <= 256 { 0 } else { 2 };
        if stored.low < self.range.low {
            self.range.low = if self.moves[0] >= patience { declared.low } else { stored.low };
        }
        if stored.high > self.range.high {
            self.range.high = if self.moves[1] >= patience { declared.high } else { stored.high };
        }
        self
    }
}

pub(super) struct CellState {
    pub value: Id,
    /// The open loops whose heads already carry this cell.
    pub depth: usize,
    declared: Range,
    guess_used: bool,
    /// A total needs no guess, and nothing reads it until the end.
    pub is_total: bool,
    /// Whether things that are played simultaneously may all add to it.
    pub is_shared: bool,
}

/// How many loops are open at some place in a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoopDepth(usize);

impl LoopDepth {
    pub fn here() -> LoopDepth {
        LoopDepth(with(|builder| builder.loop_depth()))
    }
}

#[derive(Default)]
pub(super) struct Cells {
    pub states: Vec<CellState>,
    guesses: Vec<ByPoint<RangeGuess>>,
    pub totals: OpenTotals,
    pub guessed_wrong: bool,
}

impl Cells {
    /// Keeps what was learnt, for another attempt.
    pub fn again(mut self) -> Cells {
        self.guesses.iter_mut().for_each(|guess| *guess = guess.map(RangeGuess::again));
        Cells { guesses: self.guesses, totals: self.totals.again(), ..Cells::default() }
    }

    fn guess(&mut self, cell: usize) -> ByPoint<Range> {
        let state = &mut self.states[cell];
        if state.is_total {
            return ByPoint::Same(state.declared);
        }
        state.guess_used = true;
        self.guesses[cell].map(|guess| guess.range.clip(state.declared))
    }
}

impl Builder {
    /// Widens a cell's guess to hold a store, at the points where that can be made.
    fn admit(&mut self, cell: usize, stored: &ByPoint<Range>) {
        let CellState { declared, guess_used, is_total, .. } = self.cells.states[cell];
        if is_total || matches!(&self.cells.guesses[cell], ByPoint::Same(guess) if guess.range.covers(stored.hull())) {
            return;
        }
        let stored = stored.zip(&self.is_reached(), |stored, is_reached| is_reached.then(|| stored.clip(declared)));
        let guess = &mut self.cells.guesses[cell];
        let wider = guess.zip(&stored, |guess, stored| stored.map_or(guess, |stored| guess.holding(stored, declared)));
        self.cells.guessed_wrong |= guess_used && wider != *guess;
        *guess = wider;
    }

    pub fn read(&mut self, cell: usize) -> Id {
        let depth = self.loop_depth();
        while self.cells.states[cell].depth < depth {
            let (ranges, first) = (self.cells.guess(cell), self.cells.states[cell].value);
            let head = match ranges.numbers() {
                Some(numbers) => self.number(&numbers),
                None => self.add_by_point(Op::Carried { first, next: first }, &ranges),
            };
            self.carry(self.cells.states[cell].depth, cell, [first, head]);
            self.cells.states[cell].value = head;
            self.cells.states[cell].depth += 1;
        }
        self.cells.states[cell].value
    }

    pub fn write(&mut self, cell: usize, value: Id) {
        let old = self.read(cell);
        if value != old {
            self.admit(cell, &self.graph.ranges(value));
            self.cells.states[cell].value = value;
            if let Some(scope) = self.scopes.last_mut() {
                scope.old_values.entry(cell).or_insert(old);
            }
        }
    }
}

/// A whole number that can be changed. One that nothing changes costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(pub(super) u32);

impl Cell {
    /// A store outside `range` is a fault.
    pub fn new(start: impl Into<Int>, range: impl Into<Range>) -> Cell {
        let declared = range.into();
        let start = start.into().require(declared, move |span| out_of_range(declared).at(span));
        with(|builder| {
            let (cell, depth) = (builder.cells.states.len(), builder.loop_depth());
            let mut state =
                CellState { value: start.0, depth, declared, guess_used: false, is_total: false, is_shared: false };
            let mut ranges = builder.graph.ranges(start.0);
            if builder.mode == Mode::Inspecting {
                ranges = ByPoint::Same(declared);
                state.value = builder.add(Op::Carried { first: start.0, next: start.0 }, declared);
            }
            builder.cells.states.push(state);
            match builder.cells.guesses.get_mut(cell) {
                Some(guess) => {
                    *guess = guess.zip(&ranges, |guess, range| RangeGuess { range: guess.range.hull(range), ..guess })
                }
                None => {
                    builder.cells.guesses.push(ranges.map(|range| RangeGuess { range, before: range, moves: [0; 2] }))
                }
            }
            Cell(cell as u32)
        })
    }

    /// A sum that has been 0 since an earlier place, whose loops are still open. Things that are played
    /// [`simultaneously`](super::simultaneously) may all add to it, so read it only when they have.
    pub fn shared(since: LoopDepth, range: impl Into<Range>) -> Cell {
        let cell = Cell::new(0, range);
        with(|builder| {
            let state = &mut builder.cells.states[cell.0 as usize];
            (state.value, state.depth, state.is_shared) = (Id::ZERO, since.0, true);
        });
        cell
    }

    pub fn get(self) -> Int {
        Int(with(|builder| builder.read(self.0 as usize)))
    }

    /// Changes the cell in the live lanes.
    pub fn set(self, value: impl Into<Int>) {
        let declared = self.declared();
        let value = value.into().require(declared, move |span| out_of_range(declared).at(span));
        with(|builder| builder.write(self.0 as usize, value.0));
    }

    /// Sets it to as near a number as its range allows.
    pub fn hold(self, number: Int) {
        self.set(number.clamp(self.declared().low, self.declared().high));
    }

    /// The same, for a number that by the rules cannot be out of the cell's range.
    pub fn set_within_range(self, value: Int) {
        self.set(value.assume(self.declared()));
    }

    pub fn add(self, amount: impl Into<Int>) {
        self.set(self.get() + amount);
    }

    /// Adds an amount that, by the rules, cannot take the cell out of its range.
    pub fn change_by(self, amount: impl Into<Int>) {
        self.set_within_range(self.get() + amount);
    }

    /// Adds an amount, stopping at the top of the cell's range.
    pub fn add_up_to_limit(self, amount: Int) {
        self.set((self.get() + amount).min(self.declared().high));
    }

    /// Counts the times running that something has held, and starts again when it does not.
    pub fn count_running(self, holds: Bool) {
        self.set((self.get() + 1).min(self.most()).only_if(holds));
    }

    /// Where `gains` holds, adds 1, unless that would take it above `highest`.
    pub fn step_up(self, gains: Bool, highest: Int) {
        // Said at once, the limit keeps the cell in narrow lanes.
        self.will_hold(Range::only(highest.range().high));
        super::when(gains, || self.set((self.get() + 1).min(highest).min(self.most()).max(self.get())));
    }

    /// The most that it may hold.
    pub fn most(self) -> i64 {
        self.declared().high
    }

    /// Takes away a part that the caller knows to be from 0 to all of the cell.
    pub fn take(self, part: Int) {
        self.set(self.get().less_part(part));
    }

    pub fn declared(self) -> Range {
        with(|builder| builder.cells.states[self.0 as usize].declared)
    }

    /// Says that a number in this range will come to be stored here, which saves attempts at writing the program.
    pub fn will_hold(self, range: Range) {
        with(|builder| builder.admit(self.0 as usize, &ByPoint::Same(range)));
    }

    /// A range that holds everything that the program ever stores here, before this point or after it.
    pub fn reach(self) -> Range {
        with(|builder| builder.cells.guess(self.0 as usize).hull())
    }
}

fn out_of_range(range: Range) -> Diagnostic {
    let mend = format!("it must stay from {} to {}; hold it there with `clamp`", range.low, range.high);
    Diagnostic::error("a number has left its range").mend(mend)
}

/// A yes or no that can be changed.
#[derive(Clone, Copy, Debug)]
pub struct Flag(pub Cell);

impl Flag {
    pub fn new(start: impl Into<Bool>) -> Flag {
        Flag(Cell::new(start.into(), Range::BOOL))
    }

    pub fn get(self) -> Bool {
        Bool(self.0.get())
    }

    pub fn set(self, value: impl Into<Bool>) {
        self.0.set(value.into());
    }
}
