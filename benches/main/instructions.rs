//! Each instruction of the machine, on every instruction set that this processor has.

use criterion::{Criterion, Throughput};
use musterroll::machine::Instruction::{self, *};
use musterroll::machine::{
    Code, DieKey, KeyedTotals, LANES, LookupTable, Luck, Machine, Operation, Processor, Register, Relation, Shape,
    Sides, Width,
};

/// How many copies of an instruction make one program.
const COPIES: u32 = 200;

/// Far enough apart for the widest lanes.
const fn register(number: u32) -> Register {
    Register(8 * number)
}

const OUT: Register = register(0);
const A: Register = register(1);
const B: Register = register(2);
const C: Register = register(3);

fn in_any_width(width: Width) -> Vec<(&'static str, Instruction)> {
    let (out, a, b) = (OUT, A, B);
    let binary = |operation| Binary { operation, width, out, a, b };
    let items: Box<[_]> = (4..12).map(|number| (register(number), register(number + 8))).collect();
    let totals = |count: u32| KeyedTotals {
        test: Relation::Equal,
        width,
        outs: (20..20 + count).map(register).collect(),
        keys: (4..4 + count).map(register).collect(),
        items: items.clone(),
    };
    vec![
        ("copy", Copy { width, out, a }),
        ("add", binary(Operation::Add)),
        ("multiply", binary(Operation::Multiply)),
        ("min", binary(Operation::Min)),
        ("compare", binary(Operation::Compare(Relation::Less))),
        ("divide", binary(Operation::Divide)),
        ("shift", ShiftRight { width, out, a, by: 2 }),
        ("select", Select { test: Relation::Less, width, out, a, b, yes: C, no: a }),
        ("sum of 8", Sum { width, out, items: items.iter().map(|item| item.0).collect() }),
        ("least of 8", Least { width, out, items: items.clone() }),
        ("gather of 8", Gather { width, out, index: a, items: items.iter().map(|item| item.0).collect() }),
        ("1 total of 8", SumWhere(totals(1).into())),
        ("8 totals of 8", SumWhere(totals(8).into())),
        ("varying die", Die { out, key: DieKey::default(), sides: Sides::Varying(width, a) }),
        ("iteration", Iteration { width, out, depth: 0 }),
        ("emit", Emit { column: 0, width, value: a }),
    ]
}

fn in_small_lanes() -> Vec<(&'static str, Instruction)> {
    let (out, a) = (OUT, A);
    vec![
        ("widen", Widen { from: Width::I8, out, a }),
        ("narrow", Narrow { to: Width::I8, out, a }),
        ("add small", AddSmall { out, a, small: B }),
        ("look up 16", Lookup { out, table: LookupTable::new(&[(a, 0, 16)], &[1; 16]).into() }),
        ("look up 8 by 16", Lookup { out, table: LookupTable::new(&[(a, 0, 8), (B, 0, 16)], &[1; 128]).into() }),
        ("d6", Die { out, key: DieKey::default(), sides: Sides::Fixed(6) }),
        (
            "successes of 6",
            Successes { out, key: DieKey::default(), stride: 3, sides: 6, most: 6, count: a, target: B },
        ),
        ("check", Check { fault: 0, failing: a }),
        ("watch", Watch { event: 0, live: a, values: [(Width::I8, B)].into() }),
    ]
}

/// A loop that is gone round `times`, so that `Iteration` has one to count.
fn in_a_loop(body: Vec<Instruction>, times: u32) -> Code {
    let (live, end) = (register(30), body.len() as u32 + 3);
    let head = [EnterLoop, ExitUnless { live, bound: times, fault: None, to: end }];
    Code {
        instructions: head.into_iter().chain(body).chain([Again { stride: 1, to: 1 }]).collect(),
        constants: vec![(Width::I8, live, 1)],
        pages: 8 * 31,
        columns: vec![Shape { low: 0, high: 1 }],
    }
}

pub fn each(criterion: &mut Criterion) {
    let copies = |name: String, instruction| (name, in_a_loop(vec![instruction; COPIES as usize], 1));
    let sized = Width::ALL.into_iter().flat_map(|width| {
        in_any_width(width).into_iter().map(move |(name, instruction)| copies(format!("{name} {width:?}"), instruction))
    });
    let small = in_small_lanes().into_iter().map(|(name, instruction)| copies(name.into(), instruction));
    let control = [
        ("loop".into(), in_a_loop(vec![], COPIES)),
        ("skip".into(), in_a_loop(vec![SkipUnless { live: A, to: 3 }], COPIES)),
    ];
    let programs: Vec<(String, Code)> = sized.chain(small).chain(control).collect();
    let luck = Luck::new(1, 0);
    for processor in Processor::available() {
        let mut group = criterion.benchmark_group(format!("instructions/{}", processor.name));
        group.throughput(Throughput::Elements(u64::from(COPIES) * LANES as u64));
        for (name, code) in &programs {
            let mut machine = Machine::new(code, processor);
            group.bench_function(name, |bencher| bencher.iter(|| machine.play(&luck, LANES, None).unwrap()));
        }
    }
}
