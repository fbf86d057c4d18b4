//! Rewrites a sequence of simple instructions as steps on one running value.
//!
//! Simple instructions are held up by loads and stores, not by arithmetic. The running value stays in the processor's
//! own registers, and a constant is part of its step, so neither is loaded.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{Comparison, Instruction, Key, Operation, Register, Sides, Table};

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand {
    Stored(Register),
    Number(i32),
}

/// `load` and `store` are [`Register::HANDED_ON`] where there is none to make.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step<'a> {
    pub load: Register,
    pub action: Action<'a>,
    pub store: Register,
}

/// What a step does to the running value. Those from `Roll` on work on 8-bit lanes only.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(super) enum Action<'a> {
    Become(Operand),
    Add(Operand),
    /// Adds all of these but the one at `place`, which it is.
    AddOthers {
        place: u32,
        items: &'a [Register],
    },
    Subtract(Operand),
    SubtractFrom(Operand),
    Multiply(Operand),
    Min(Operand),
    Max(Operand),
    And(Operand),
    Or(Operand),
    ShiftRight(u8),
    /// `[other, yes, no]`: it becomes `yes` where it equals `other`, else `no`.
    IfEqual([Operand; 3]),
    IfLess([Operand; 3]),
    IfGreater([Operand; 3]),
    /// `a, [b, other]`: it becomes `other` where `a` equals `b`.
    WhereEqual(Register, [Operand; 2]),
    WhereUnequal(Register, [Operand; 2]),
    WhereLess(Register, [Operand; 2]),
    WhereAtLeast(Register, [Operand; 2]),
    Roll {
        sides: u8,
        key: Key,
    },
    /// Rolls a die with as many sides as it says.
    RollVarying {
        key: Key,
    },
    /// It is the table's input at this place.
    LookUp {
        place: u8,
        table: &'a Table,
    },
    /// Becomes the low byte of a 16-bit register.
    Narrow(Register),
    /// Leaves it as it is, and stores its sum with a 16-bit number.
    AddTo {
        wide: Operand,
        out: Register,
    },
}

/// The registers that hold a constant which fits an [`Operand`].
pub(super) type Numbers = FxHashMap<Register, i32>;

pub(super) struct Steps<'a, 'b> {
    steps: Vec<Step<'a>>,
    numbers: &'b Numbers,
    /// The register that the running value is a copy of, or that the next step must load first.
    held: Register,
    must_load: bool,
}

impl<'a, 'b> Steps<'a, 'b> {
    /// The instructions all have the same [`Instruction::sequence_width`].
    pub fn of(instructions: &'a [Instruction], numbers: &'b Numbers) -> Vec<Step<'a>> {
        let mut steps = Steps {
            steps: Vec::with_capacity(instructions.len()),
            numbers,
            held: Register::HANDED_ON,
            must_load: false,
        };
        instructions.iter().for_each(|instruction| steps.add(instruction));
        steps.steps
    }

    fn operand(&self, register: Register) -> Operand {
        self.numbers.get(&register).map_or(Operand::Stored(register), |&number| Operand::Number(number))
    }

    /// Makes the best of these the running value, and gives its place among them.
    fn start(&mut self, registers: impl IntoIterator<Item = Register>) -> usize {
        let cost = |&(_, register): &(usize, Register)| (register != self.held, self.numbers.contains_key(&register));
        let (place, register) = registers.into_iter().enumerate().min_by_key(cost).expect("there is an input");
        (self.must_load, self.held) = (register != self.held, register);
        place
    }

    fn push(&mut self, action: Action<'a>) {
        let load = if std::mem::take(&mut self.must_load) { self.held } else { Register::HANDED_ON };
        self.steps.push(Step { load, action, store: Register::HANDED_ON });
    }

    fn store(&mut self, out: Register) {
        self.steps.last_mut().expect("a value is made before it is stored").store = out;
        self.held = out;
    }

    fn add(&mut self, instruction: &'a Instruction) {
        match *instruction {
            Instruction::Copy { out, a: Register::HANDED_ON, .. } => self.store(out),
            Instruction::Copy { out, a, .. } => self.make(out, Action::Become(self.operand(a))),
            Instruction::Binary { operation, out, a, b, .. } => self.binary(operation, [out, a, b]),
            Instruction::ShiftRight { out, a, by, .. } => self.make_from(a, out, Action::ShiftRight(by)),
            Instruction::Select { test, out, a, b, yes, no, .. } => self.select(test, out, [a, b, yes, no]),
            Instruction::Sum { out, ref items, .. } => {
                let place = self.start(items.iter().copied()) as u32;
                self.make(out, Action::AddOthers { place, items })
            }
            Instruction::Narrow { out, a, .. } => self.make(out, Action::Narrow(a)),
            Instruction::Lookup { out, ref table } => {
                let place = self.start(table.inputs.iter().map(|input| input.register)) as u8;
                self.make(out, Action::LookUp { place, table })
            }
            Instruction::Die { out, key, sides: Sides::Fixed(sides) } => self.make(out, Action::Roll { sides, key }),
            Instruction::Die { out, key, sides: Sides::Varying(_, sides) } => {
                self.make_from(sides, out, Action::RollVarying { key })
            }
            Instruction::Widen { out, a, .. } => self.add_to(Operand::Number(0), a, out),
            Instruction::AddSmall { out, a, small } => self.add_to(self.operand(a), small, out),
            _ => unreachable!("{instruction:?} is no part of a sequence"),
        }
    }

    fn make(&mut self, out: Register, action: Action<'a>) {
        self.push(action);
        self.store(out);
    }

    fn make_from(&mut self, input: Register, out: Register, action: Action<'a>) {
        self.start([input]);
        self.make(out, action);
    }

    fn add_to(&mut self, wide: Operand, small: Register, out: Register) {
        self.start([small]);
        self.push(Action::AddTo { wide, out });
    }

    fn binary(&mut self, operation: Operation, [out, a, b]: [Register; 3]) {
        let is_first = self.start([a, b]) == 0;
        let other = self.operand(if is_first { b } else { a });
        let action = match operation {
            Operation::Add => Action::Add(other),
            Operation::Subtract if is_first => Action::Subtract(other),
            Operation::Subtract => Action::SubtractFrom(other),
            Operation::Multiply => Action::Multiply(other),
            Operation::Min => Action::Min(other),
            Operation::Max => Action::Max(other),
            Operation::And => Action::And(other),
            Operation::Or => Action::Or(other),
            Operation::Compare(test) => test_value(test, is_first, [other, Operand::Number(1), Operand::Number(0)]),
            Operation::Divide | Operation::SaturatingMultiply | Operation::CommonDivisor => unreachable!(),
        };
        self.make(out, action);
    }

    fn select(&mut self, test: Comparison, out: Register, inputs @ [a, b, ..]: [Register; 4]) {
        let [left, right, yes, no] = inputs.map(|register| self.operand(register));
        let action = match self.start(inputs) {
            0 => test_value(test, true, [right, yes, no]),
            1 => test_value(test, false, [left, yes, no]),
            2 => self.replace(test.opposite(a, b), no),
            _ => self.replace((test, a, b), yes),
        };
        self.make(out, action);
    }

    /// Puts `other` in place of the running value where the test holds. Only a step's second side can be a number.
    fn replace(&self, (test, a, b): (Comparison, Register, Register), other: Operand) -> Action<'a> {
        use Operand::Number;
        match (test, self.operand(a), self.operand(b)) {
            (Comparison::Equal, _, b) => Action::WhereEqual(a, [b, other]),
            (Comparison::Unequal, _, b) => Action::WhereUnequal(a, [b, other]),
            (Comparison::Less, Number(a @ -127..127), _) => Action::WhereAtLeast(b, [Number(a + 1), other]),
            (Comparison::AtMost, _, Number(b @ -127..127)) => Action::WhereLess(a, [Number(b + 1), other]),
            (Comparison::Less, _, b) => Action::WhereLess(a, [b, other]),
            (Comparison::AtMost, a, _) => Action::WhereAtLeast(b, [a, other]),
        }
    }
}

/// A choice by a test in which the running value is the first side, or else the second.
fn test_value<'a>(test: Comparison, is_first: bool, [other, yes, no]: [Operand; 3]) -> Action<'a> {
    let (order, operands) = match test {
        Comparison::Equal => (Ordering::Equal, [other, yes, no]),
        Comparison::Unequal => (Ordering::Equal, [other, no, yes]),
        Comparison::Less => (Ordering::Less, [other, yes, no]),
        Comparison::AtMost => (Ordering::Greater, [other, no, yes]),
    };
    match if is_first { order } else { order.reverse() } {
        Ordering::Equal => Action::IfEqual(operands),
        Ordering::Less => Action::IfLess(operands),
        Ordering::Greater => Action::IfGreater(operands),
    }
}
