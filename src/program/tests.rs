//! The machine against a one-lane evaluator, on random programs.

use proptest::prelude::*;

use super::*;
use crate::machine::{LANES, Luck, Machine, Processor};

const CELLS: usize = 6;
/// The cells from this one on are flags.
const FIRST_FLAG: usize = 4;

#[derive(Clone, Debug)]
enum RandomExpr {
    Constant(i64),
    Cell(usize),
    Die(u64, i64),
    /// 0 in every lane of most batches, so that a block which waits for it is skipped.
    Rare(u64),
    VaryingDie(u64, Box<RandomExpr>),
    OnlyWhere(Box<[RandomExpr; 2]>),
    Any(Vec<RandomExpr>),
    Binary(u8, Box<RandomExpr>, Box<RandomExpr>),
    Divided(Box<RandomExpr>, i64),
    Select(Box<[RandomExpr; 4]>),
    Sum(Vec<RandomExpr>),
    /// The item in the place that the first number leaves when divided by how many there are.
    Gather(Box<RandomExpr>, Vec<RandomExpr>),
    /// How many of some dice, each with a bonus, pass a target in one of four ways.
    Successes {
        key: u64,
        way: u8,
        parts: Box<[RandomExpr; 3]>,
    },
    /// What the first of some `(rank, want)` claims gets of a stock, and who is served first.
    Share(Box<RandomExpr>, Vec<(RandomExpr, RandomExpr)>),
}

#[derive(Clone, Debug)]
enum Statement {
    Set(usize, RandomExpr),
    When(RandomExpr, Vec<Statement>),
    Repeat(u32, Vec<Statement>),
    /// Repeats as often as a number says, up to five times.
    CountDown(RandomExpr, Vec<Statement>),
    Swap(usize, usize),
}

fn number() -> impl Strategy<Value = RandomExpr> {
    let leaf = prop_oneof![
        prop_oneof![-3..12i64, -200..200i64, -70_000..70_000i64].prop_map(RandomExpr::Constant),
        (0..CELLS).prop_map(RandomExpr::Cell),
        (0..3u64).prop_map(RandomExpr::Rare),
        (any::<u64>(), prop_oneof![Just(6), 1..20i64, 100..300i64])
            .prop_map(|(key, sides)| RandomExpr::Die(key, sides)),
    ];
    leaf.prop_recursive(4, 24, 4, |inner| {
        let boxed = || inner.clone().prop_map(Box::new);
        let claims = prop_oneof![1..6usize, 34..36usize];
        let claim =
            (any::<u64>(), any::<u64>()).prop_map(|(rank, want)| (RandomExpr::Die(rank, 4), RandomExpr::Die(want, 20)));
        prop_oneof![
            6 => (0..10u8, boxed(), boxed()).prop_map(|(operation, a, b)| RandomExpr::Binary(operation, a, b)),
            2 => (boxed(), prop_oneof![1..40i64, 100..1000i64]).prop_map(|(a, by)| RandomExpr::Divided(a, by)),
            2 => prop::array::uniform4(inner.clone()).prop_map(|parts| RandomExpr::Select(parts.into())),
            1 => prop::collection::vec(inner.clone(), 0..6).prop_map(RandomExpr::Sum),
            2 => (boxed(), prop::collection::vec(inner.clone(), 1..7)).prop_map(|(at, items)| RandomExpr::Gather(at, items)),
            2 => prop::array::uniform2(inner.clone()).prop_map(|parts| RandomExpr::OnlyWhere(parts.into())),
            1 => prop::collection::vec(inner.clone(), 0..4).prop_map(RandomExpr::Any),
            1 => (any::<u64>(), boxed()).prop_map(|(key, sides)| RandomExpr::VaryingDie(key, sides)),
            1 => (any::<u64>(), 0..4u8, prop::array::uniform3((0..CELLS).prop_map(RandomExpr::Cell)))
                .prop_map(|(key, way, parts)| RandomExpr::Successes { key, way, parts: parts.into() }),
            1 => (boxed(), claims.prop_flat_map(move |count| prop::collection::vec(claim.clone(), count)))
                .prop_map(|(stock, claims)| RandomExpr::Share(stock, claims)),
        ]
    })
}

fn statements() -> impl Strategy<Value = Vec<Statement>> {
    let simple = prop_oneof![
        6 => (0..CELLS, number()).prop_map(|(cell, value)| Statement::Set(cell, value)),
        1 => (0..CELLS, 0..CELLS).prop_map(|(a, b)| Statement::Swap(a, b)),
    ];
    let statement = simple.prop_recursive(3, 12, 4, |inner| {
        let body = || prop::collection::vec(inner.clone(), 1..4);
        prop_oneof![
            (number(), body()).prop_map(|(test, body)| Statement::When(test, body)),
            (0..3u64, body()).prop_map(|(key, body)| Statement::When(RandomExpr::Rare(key), body)),
            (0..4u32, body()).prop_map(|(times, body)| Statement::Repeat(times, body)),
            (number(), body()).prop_map(|(times, body)| Statement::CountDown(times, body)),
        ]
    });
    prop::collection::vec(statement, 1..5)
}

/// Each cell is held within this, either way, so that cells of every width are tried.
const LIMITS: [i64; CELLS] = [5, 100, 20_000, 3_000_000_000, 1, 1];
const RARITY: i64 = 2000;
/// Factors are held within this, so that no product overflows.
const FACTOR: i64 = 1_000_000;
const STRIDE: u64 = 0x1234_5677;

fn symbolic(number: &RandomExpr, cells: &[Cell]) -> Int {
    let of = |number| symbolic(number, cells);
    match number {
        RandomExpr::Constant(value) => (*value).into(),
        RandomExpr::Cell(cell) => cells[*cell].get(),
        RandomExpr::Die(key, sides) => keyed(*key, || die(*sides)),
        RandomExpr::Rare(key) => keyed(*key, || die(RARITY)).equals(1).select(3, 0),
        RandomExpr::OnlyWhere(parts) => only_where(holds(&parts[0], cells), || of(&parts[1])),
        RandomExpr::Any(items) => Bool::any(items.iter().map(|item| holds(item, cells))).into(),
        RandomExpr::VaryingDie(key, sides) => {
            let sides = of(sides);
            keyed(*key, || die(sides))
        }
        RandomExpr::Binary(operation, a, b) => match (operation, of(a), of(b)) {
            (0, a, b) => a + b,
            (1, a, b) => a - b,
            (2, a, b) => a.clamp(-FACTOR, FACTOR) * b.clamp(-FACTOR, FACTOR),
            (3, a, b) => a.min(b),
            (4, a, b) => a.max(b),
            (5, a, b) => a.div_floor(b.max(1)),
            (6, a, b) => (a.equals(b) | a.above(3)).into(),
            (7, a, b) => (!a.below(b) & b.differs_from(2)).into(),
            (8, a, b) => a.remainder(b.abs() + 1),
            (_, a, b) => Fraction::new(a, b.clamp(1, 1000)).nearest(),
        },
        RandomExpr::Divided(a, by) => of(a).div_floor(*by),
        RandomExpr::Select(parts) => branch(of(&parts[0]).at_most(of(&parts[1])), || of(&parts[2]), || of(&parts[3])),
        RandomExpr::Sum(items) => items.iter().map(of).sum(),
        RandomExpr::Gather(at, items) => {
            gather(of(at).remainder(items.len() as i64), items.iter().map(of).enumerate()).unwrap()
        }
        RandomExpr::Successes { key, way, parts } => {
            let [count, bonus, target] =
                [0, 1, 2].map(|part| of(&parts[part]).remainder(if part == 0 { 15 } else { 7 }));
            let test = [Int::at_least, Int::above, Int::below, Int::equals][usize::from(*way)];
            keyed(*key, || count_of(STRIDE, count, || test(die(6) + bonus, target + 2)))
        }
        RandomExpr::Share(stock, claims) => {
            let claims: Vec<_> =
                claims.iter().map(|(rank, want)| Claim { rank: of(rank), want: of(want) - 1 }).collect();
            let first = least(&claims.iter().map(|claim| (claim.want.above(5), claim.rank)).collect::<Vec<_>>());
            let shares = share_out(of(stock).clamp(0, 300), &claims);
            shares.into_iter().zip(first).zip(1..).map(|((share, first), weight)| (share + first) * weight).sum()
        }
    }
}

fn holds(test: &RandomExpr, cells: &[Cell]) -> Bool {
    symbolic(test, cells).above(0)
}

fn lowest(cell: usize) -> i64 {
    if cell < FIRST_FLAG { -LIMITS[cell] } else { 0 }
}

fn write(statements: &[Statement], cells: &[Cell], depth: usize) {
    let store = |cell: usize, value: Int| cells[cell].set(value.clamp(lowest(cell), LIMITS[cell]));
    for statement in statements {
        match statement {
            Statement::Set(cell, value) => store(*cell, symbolic(value, cells)),
            Statement::Swap(a, b) if a != b => {
                simultaneously([(a, b), (b, a)], |(&to, &from)| store(to, cells[from].get()))
            }
            Statement::Swap(..) => {}
            Statement::When(test, body) => when(holds(test, cells), || write(body, cells, depth)),
            Statement::Repeat(times, body) => repeat(&depth.to_string(), *times, |_| write(body, cells, depth + 1)),
            Statement::CountDown(times, body) => {
                let times = symbolic(times, cells);
                repeat_while(&depth.to_string(), 5, None, |done| done.below(times), |_| write(body, cells, depth + 1));
            }
        }
    }
}

/// Plays one run in plain 64-bit arithmetic.
struct Lane<'a> {
    luck: &'a Luck,
    lane: usize,
    cells: [i64; CELLS],
    offset: u64,
}

impl Lane<'_> {
    fn die(&self, key: u64, sides: i64) -> i64 {
        self.luck.face(key.wrapping_add(self.offset), self.lane, sides)
    }

    fn number(&self, number: &RandomExpr) -> i64 {
        let of = |number| self.number(number);
        match number {
            RandomExpr::Constant(value) => *value,
            RandomExpr::Cell(cell) => self.cells[*cell],
            RandomExpr::Die(key, sides) => self.die(*key, *sides),
            RandomExpr::Rare(key) => 3 * i64::from(self.die(*key, RARITY) == 1),
            RandomExpr::OnlyWhere(parts) => of(&parts[1]) * i64::from(of(&parts[0]) > 0),
            RandomExpr::Any(items) => items.iter().any(|item| of(item) > 0).into(),
            RandomExpr::VaryingDie(key, sides) => self.die(*key, of(sides)),
            RandomExpr::Binary(operation, a, b) => match (operation, of(a), of(b)) {
                (0, a, b) => a + b,
                (1, a, b) => a - b,
                (2, a, b) => a.clamp(-FACTOR, FACTOR) * b.clamp(-FACTOR, FACTOR),
                (3, a, b) => a.min(b),
                (4, a, b) => a.max(b),
                (5, a, b) => a.div_euclid(b.max(1)),
                (6, a, b) => (a == b || a > 3).into(),
                (7, a, b) => (a >= b && b != 2).into(),
                (8, a, b) => a.rem_euclid(b.abs() + 1),
                (_, a, b) => (2 * a + b.clamp(1, 1000)).div_euclid(2 * b.clamp(1, 1000)),
            },
            RandomExpr::Divided(a, by) => of(a).div_euclid(*by),
            RandomExpr::Select(parts) => of(&parts[if of(&parts[0]) <= of(&parts[1]) { 2 } else { 3 }]),
            RandomExpr::Gather(at, items) => of(&items[of(at).rem_euclid(items.len() as i64) as usize]),
            RandomExpr::Sum(items) => items.iter().map(of).sum(),
            RandomExpr::Successes { key, way, parts } => {
                let [count, bonus, target] =
                    [0, 1, 2].map(|part| of(&parts[part]).rem_euclid(if part == 0 { 15 } else { 7 }));
                let test = [i64::ge, i64::gt, i64::lt, i64::eq][usize::from(*way)];
                let face = |nth: i64| self.die(key.wrapping_add(STRIDE * nth as u64), 6);
                (0..count).filter(|&nth| test(&(face(nth) + bonus), &(target + 2))).count() as i64
            }
            RandomExpr::Share(stock, claims) => {
                let mut queue: Vec<_> =
                    claims.iter().zip(1..).map(|((rank, want), weight)| (of(rank), weight, of(want) - 1)).collect();
                queue.sort_unstable();
                let mut left = of(stock).clamp(0, 300);
                let first = queue.iter().find(|claim| claim.2 > 5).map_or(0, |claim| claim.1);
                queue.iter().fold(first, |total, &(_, weight, want)| {
                    let share = want.min(left);
                    left -= share;
                    total + share * weight
                })
            }
        }
    }

    fn store(&mut self, cell: usize, value: i64) {
        self.cells[cell] = value.clamp(lowest(cell), LIMITS[cell]);
    }

    fn play(&mut self, statements: &[Statement], depth: usize) {
        for statement in statements {
            match statement {
                Statement::Set(cell, value) => self.store(*cell, self.number(value)),
                &Statement::Swap(a, b) => {
                    let before = self.cells;
                    self.store(a, before[b]);
                    self.store(b, before[a]);
                }
                Statement::When(test, body) if self.number(test) > 0 => self.play(body, depth),
                Statement::When(..) => {}
                Statement::Repeat(times, body) => self.repeat((*times).into(), body, depth),
                Statement::CountDown(times, body) => self.repeat(self.number(times).min(5), body, depth),
            }
        }
    }

    fn repeat(&mut self, times: i64, body: &[Statement], depth: usize) {
        let entered_at = self.offset;
        for _ in 0..times {
            self.play(body, depth + 1);
            self.offset = self.offset.wrapping_add(key_of(&depth.to_string()));
        }
        self.offset = entered_at;
    }
}

#[test]
fn a_reroll_changes_just_the_dice_of_its_bags_in_its_lanes_and_turns() {
    use crate::machine::{Afresh, Bag, Reroll};
    const TURNS: usize = 4;
    let rolls = || [die(100), die(die(2) + 98), die(1000), count_of(3, Int::from(12), || die(6).at_least(4))];
    let (program, columns) = compile(Mode::Fast, || {
        let mut columns = Vec::new();
        repeat("turn", TURNS as u32, |_| {
            columns.extend((0..4).map(|bag| from_bag(Bag(bag), || keyed(key_of(&bag.to_string()), rolls)).map(emit)));
        });
        columns
    })
    .unwrap();
    let bags = [Afresh::Never, Afresh::AtMark, Afresh::AfterMark, Afresh::Always];
    let luck = Luck::new(5, 0);
    for (processor, marks) in
        itertools::iproduct!(Processor::available(), [[1; LANES], std::array::from_fn(|lane| lane as u16 % 3)])
    {
        let play = |luck: &Luck| {
            let mut machine = Machine::new(&program.code, processor);
            machine.play(luck, LANES, None).unwrap();
            machine.columns().to_vec()
        };
        let all_afresh = play(&luck.but_for(Reroll::new([Afresh::Always; 4], marks)));
        let (as_fallen, twin) = (play(&luck), play(&luck.but_for(Reroll::new(bags, marks))));
        for (bag, turn, kind) in itertools::iproduct!(0..4, 0..TURNS, 0..4) {
            let column = columns[bag][kind].0 + turn;
            let alike = (0..LANES).filter(|&lane| as_fallen[column].get(lane) == all_afresh[column].get(lane));
            assert!(alike.count() < LANES / 3, "fresh dice are other dice");
            for (lane, mark) in marks.map(usize::from).into_iter().enumerate() {
                let source = if [false, turn == mark, turn > mark, true][bag] { &all_afresh } else { &as_fallen };
                assert_eq!(twin[column].get(lane), source[column].get(lane), "bag {bag} on {}", processor.name);
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::source::tests::seeded(256))]

    #[test]
    fn every_processor_agrees_with_one_lane_on_random_programs(statements in statements(), seed: u64) {
        let luck = Luck::new(seed, 0);
        let expected: Vec<_> = (0..LANES).map(|lane| {
            let mut run = Lane { luck: &luck, lane, cells: [1; CELLS], offset: 0 };
            run.play(&statements, 0);
            run.cells
        }).collect();
        for mode in [Mode::Fast, Mode::Narrated] {
            let (program, columns) = compile(mode, || {
                let cells = std::array::from_fn::<_, CELLS, _>(|cell| Cell::new(1, lowest(cell)..=LIMITS[cell]));
                write(&statements, &cells, 0);
                cells.map(|cell| emit(cell.get()))
            }).unwrap();
            for processor in Processor::available() {
                let mut machine = Machine::new(&program.code, processor);
                // An earlier batch leaves rubbish in the registers.
                machine.play(&Luck::new(!seed, 0), LANES, None).unwrap();
                machine.play(&luck, LANES, None).unwrap();
                for (lane, expected) in expected.iter().enumerate() {
                    let played = columns.map(|column| machine.columns()[column.0].get(lane));
                    prop_assert_eq!(&played, expected, "{:?} on {}", mode, processor.name);
                }
            }
        }
    }
}

#[test]
fn a_fault_names_the_first_lane_that_fails_even_when_a_later_one_fails_sooner() {
    let (program, ()) = compile(Mode::Fast, || {
        repeat("tries", 40, |_| check(die(100).above(1), |_| crate::source::Diagnostic::error("a one")));
    })
    .unwrap();
    let luck = Luck::new(3, 0);
    let fails = |lane| (0..40).any(|time: u64| luck.face(key_of("tries").wrapping_mul(time), lane, 100) == 1);
    let fault = Machine::new(&program.code, Processor::chosen().unwrap()).play(&luck, LANES, None).unwrap_err();
    assert_eq!(Some(fault.lane), (0..LANES).find(|&lane| fails(lane)));
}

#[test]
fn a_product_past_the_limit_is_a_fault_and_one_within_it_is_exact() {
    for (factor, is_fault) in [(100_000_000_000_000_000, false), (900_000_000_000_000_000, true)] {
        let (program, column) =
            compile(Mode::Fast, || emit(((die(6) + die(6)).min(10) * factor).div_floor(factor))).unwrap();
        let mut machine = Machine::new(&program.code, Processor::chosen().unwrap());
        let luck = Luck::new(1, 0);
        assert_eq!(machine.play(&luck, LANES, None).is_err(), is_fault);
        assert!(
            is_fault
                || (0..LANES).all(|lane| machine.columns()[column.0].get(lane) == (2 * luck.face(0, lane, 6)).min(10))
        );
    }
}
