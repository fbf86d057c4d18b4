//! Rewrites a sequence of simple instructions as steps on one running value.
//!
//! Simple instructions are held up by loads and stores, not by arithmetic. The running value stays in the processor's
//! own registers, and a constant is part of its step, so neither is loaded.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{DieKey, Instruction, LookupTable, Operation, Register, Relation, Sides};

#[derive(Clone, Copy, Debug)]
pub(super) enum StepOperand {
    Stored(Register),
    Number(i32),
}

/// `load` and `store` are [`Register::HANDED_ON`] where there is none to make.
#[derive(Clone, Copy, Debug)]
pub(super) struct SequenceStep<'a> {
    pub load: Register,
    pub action: StepAction<'a>,
    pub store: Register,
}

/// What a step does to the running value. Those from `Roll` on work on 8-bit lanes only.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(super) enum StepAction<'a> {
    Become(StepOperand),
    Add(StepOperand),
    /// Adds all of these but the one at `place`, which it is.
    AddOthers {
        place: u32,
        items: &'a [Register],
    },
    Subtract(StepOperand),
    SubtractFrom(StepOperand),
    Multiply(StepOperand),
    Min(StepOperand),
    Max(StepOperand),
    And(StepOperand),
    Or(StepOperand),
    ShiftRight(u8),
    /// `[other, yes, no]`: it becomes `yes` where it equals `other`, else `no`.
    IfEqual([StepOperand; 3]),
    IfLess([StepOperand; 3]),
    IfGreater([StepOperand; 3]),
    /// `a, [b, other]`: it becomes `other` where `a` equals `b`.
    WhereEqual(Register, [StepOperand; 2]),
    WhereUnequal(Register, [StepOperand; 2]),
    WhereLess(Register, [StepOperand; 2]),
    WhereAtLeast(Register, [StepOperand; 2]),
    Roll {
        sides: u8,
        key: DieKey,
    },
    /// Rolls a die with as many sides as it says.
    RollVarying {
        key: DieKey,
    },
    /// It is the table's input at this place.
    LookUp {
        place: u8,
        table: &'a LookupTable,
    },
    /// Becomes the low byte of a 16-bit register.
    Narrow(Register),
    /// Leaves it as it is, and stores its sum with a 16-bit number.
    AddTo {
        wide: StepOperand,
        out: Register,
    },
}

/// The registers that hold a constant which fits an [`StepOperand`].
pub(super) type Numbers = FxHashMap<Register, i32>;

pub(super) struct SequenceWriter<'a, 'b> {
    steps: Vec<SequenceStep<'a>>,
    numbers: &'b Numbers,
    /// The register that the running value is a copy of, or that the next step must load first.
    held: Register,
    must_load: bool,
}

impl<'a, 'b> SequenceWriter<'a, 'b> {
    /// The instructions all have the same [`Instruction::sequence_width`].
    pub fn of(instructions: &'a [Instruction], numbers: &'b Numbers) -> Vec<SequenceStep<'a>> {
        let mut steps = SequenceWriter {
            steps: Vec::with_capacity(instructions.len()),
            numbers,
            held: Register::HANDED_ON,
            must_load: false,
        };
        instructions.iter().for_each(|instruction| steps.add(instruction));
        steps.steps
    }

    fn operand(&self, register: Register) -> StepOperand {
        self.numbers.get(&register).map_or(StepOperand::Stored(register), |&number| StepOperand::Number(number))
    }

    /// Makes the best of these the running value, and gives its place among them.
    fn start(&mut self, registers: impl IntoIterator<Item = Register>) -> usize {
        let cost = |&(_, register): &(usize, Register)| (register != self.held, self.numbers.contains_key(&register));
        let (place, register) = registers.into_iter().enumerate().min_by_key(cost).expect("there is an input");
        (self.must_load, self.held) = (register != self.held, register);
        place
    }

    fn push(&mut self, action: StepAction<'a>) {
        let load = if std::mem::take(&mut self.must_load) { self.held } else { Register::HANDED_ON };
        self.steps.push(SequenceStep { load, action, store: Register::HANDED_ON });
    }

    fn store(&mut self, out: Register) {
        self.steps.last_mut().expect("a value is made before it is stored").store = out;
        self.held = out;
    }

    fn add(&mut self, instruction: &'a Instruction) {
        match *instruction {
            Instruction::Copy { out, a: Register::HANDED_ON, .. } => self.store(out),
            Instruction::Copy { out, a, .. } => self.make(out, StepAction::Become(self.operand(a))),
            Instruction::Binary { operation, out, a, b, .. } => self.binary(operation, [out, a, b]),
            Instruction::ShiftRight { out, a, by, .. } => self.make_from(a, out, StepAction::ShiftRight(by)),
            Instruction::Select { test, out, a, b, yes, no, .. } => self.select(test, out, [a, b, yes, no]),
            Instruction::Sum { out, ref items, .. } => {
                let place = self.start(items.iter().copied()) as u32;
                self.make(out, StepAction::AddOthers { place, items })
            }
            Instruction::Narrow { out, a, .. } => self.make(out, StepAction::Narrow(a)),
            Instruction::Lookup { out, ref table } => {
                let place = self.start(table.inputs.iter().map(|input| input.register)) as u8;
                self.make(out, StepAction::LookUp { place, table })
            }
            Instruction::Die { out, key, sides: Sides::Fixed(sides) } => {
                self.make(out, StepAction::Roll { sides, key })
            }
            Instruction::Die { out, key, sides: Sides::Varying(_, sides) } => {
                self.make_from(sides, out, StepAction::RollVarying { key })
            }
            Instruction::Widen { out, a, .. } => self.add_to(StepOperand::Number(0), a, out),
            Instruction::AddSmall { out, a, small } => self.add_to(self.operand(a), small, out),
            _ => unreachable!("{instruction:?} is no part of a sequence"),
        }
    }

    fn make(&mut self, out: Register, action: StepAction<'a>) {
        self.push(action);
        self.store(out);
    }

    fn make_from(&mut self, input: Register, out: Register, action: StepAction<'a>) {
        self.start([input]);
        self.make(out, action);
    }

    fn add_to(&mut self, wide: StepOperand, small: Register, out: Register) {
        self.start([small]);
        self.push(StepAction::AddTo { wide, out });
    }

    fn binary(&mut self, operation: Operation, [out, a, b]: [Register; 3]) {
        let is_first = self.start([a, b]) == 0;
        let other = self.operand(if is_first { b } else { a });
        let action = match operation {
            Operation::Add => StepAction::Add(other),
            Operation::Subtract if is_first => StepAction::Subtract(other),
            Operation::Subtract => StepAction::SubtractFrom(other),
            Operation::Multiply => StepAction::Multiply(other),
            Operation::Min => StepAction::Min(other),
            Operation::Max => StepAction::Max(other),
            Operation::And => StepAction::And(other),
            Operation::Or => StepAction::Or(other),
            Operation::Compare(test) => {
                test_value(test, is_first, [other, StepOperand::Number(1), StepOperand::Number(0)])
            }
            Operation::Divide | Operation::SaturatingMultiply | Operation::CommonDivisor => unreachable!(),
        };
        self.make(out, action);
    }

    fn select(&mut self, test: Relation, out: Register, inputs @ [a, b, ..]: [Register; 4]) {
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
    fn replace(&self, (test, a, b): (Relation, Register, Register), other: StepOperand) -> StepAction<'a> {
        use StepOperand::Number;
        match (test, self.operand(a), self.operand(b)) {
            (Relation::Equal, _, b) => StepAction::WhereEqual(a, [b, other]),
            (Relation::Unequal, _, b) => StepAction::WhereUnequal(a, [b, other]),
            (Relation::Less, Number(a @ -127..127), _) => StepAction::WhereAtLeast(b, [Number(a + 1), other]),
            (Relation::AtMost, _, Number(b @ -127..127)) => StepAction::WhereLess(a, [Number(b + 1), other]),
            (Relation::Less, _, b) => StepAction::WhereLess(a, [b, other]),
            (Relation::AtMost, a, _) => StepAction::WhereAtLeast(b, [a, other]),
        }
    }
}

/// A choice by a test in which the running value is the first side, or else the second.
fn test_value<'a>(test: Relation, is_first: bool, [other, yes, no]: [StepOperand; 3]) -> StepAction<'a> {
    let (order, operands) = match test {
        Relation::Equal => (Ordering::Equal, [other, yes, no]),
        Relation::Unequal => (Ordering::Equal, [other, no, yes]),
        Relation::Less => (Ordering::Less, [other, yes, no]),
        Relation::AtMost => (Ordering::Greater, [other, no, yes]),
    };
    match if is_first { order } else { order.reverse() } {
        Ordering::Equal => StepAction::IfEqual(operands),
        Ordering::Less => StepAction::IfLess(operands),
        Ordering::Greater => StepAction::IfGreater(operands),
    }
}
