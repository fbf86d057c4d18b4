//! Packs values into as few registers as it can, so that they stay in the processor's cache, and aims the jumps.

use super::ByPoint;
use super::lower::{Lowered, LoweredLine};
use crate::machine::{Code, Instruction, Register};

fn each_input(instruction: &mut Instruction, mut visit: impl FnMut(&mut Register)) {
    instruction.inputs(|register| {
        if *register != Register::HANDED_ON {
            visit(register)
        }
    });
}

fn outputs(instruction: &mut Instruction) -> impl Iterator<Item = &mut Register> {
    instruction.outputs().iter_mut().filter(|register| **register != Register::HANDED_ON)
}

/// Calls `visit` on every stored register of an instruction, those that it writes last.
fn each_register(instruction: &mut Instruction, mut visit: impl FnMut(&mut Register)) {
    each_input(instruction, &mut visit);
    outputs(instruction).for_each(visit);
}

/// Lets a cell's next value be computed straight into the register that carries it round a loop, wherever its old
/// value is finished with by then. Returns the instructions with their jumps aimed.
fn update_in_place(mut lines: Vec<LoweredLine>, registers: usize) -> Vec<Instruction> {
    let (mut born, mut last_read) = (vec![None; registers], vec![0; registers]);
    let (mut merged, mut loops): (Vec<Option<Register>>, _) = (vec![None; registers], Vec::new());
    for (place, line) in lines.iter_mut().enumerate() {
        match line {
            LoweredLine::Do(Instruction::EnterLoop) => loops.push(place),
            LoweredLine::Do(Instruction::Again { .. }) => drop(loops.pop()),
            LoweredLine::Do(instruction) => {
                each_input(instruction, |register| last_read[register.0 as usize] = place);
                for out in outputs(instruction) {
                    born[out.0 as usize].get_or_insert(place);
                }
            }
            &mut LoweredLine::Carry { head, next, .. } => {
                let in_time = |born: usize| loops.last() < Some(&born) && last_read[head.0 as usize] <= born;
                if merged[next.0 as usize].is_none() && born[next.0 as usize].is_some_and(in_time) {
                    merged[next.0 as usize] = Some(head);
                }
                last_read[next.0 as usize] = place;
            }
            LoweredLine::EndSkip => {}
        }
    }
    aim_jumps(lines, |register| {
        while let Some(head) = merged[register.0 as usize] {
            *register = head;
        }
    })
}

fn aim_jumps(lines: Vec<LoweredLine>, rename: impl Fn(&mut Register)) -> Vec<Instruction> {
    let (mut instructions, mut jumps, mut heads) = (Vec::with_capacity(lines.len()), Vec::new(), Vec::new());
    let land = |instructions: &mut Vec<Instruction>, jump: Option<usize>| {
        let here = instructions.len() as u32;
        if let Some(Instruction::SkipUnless { to, .. } | Instruction::ExitUnless { to, .. }) =
            jump.map(|jump| &mut instructions[jump])
        {
            *to = here;
        }
    };
    for line in lines {
        let mut instruction = match line {
            LoweredLine::Do(instruction) => instruction,
            LoweredLine::Carry { width, head, next } => Instruction::Copy { width, out: head, a: next },
            LoweredLine::EndSkip => {
                land(&mut instructions, jumps.pop());
                continue;
            }
        };
        each_register(&mut instruction, &rename);
        match &mut instruction {
            Instruction::Copy { out, a, .. } if out == a => continue,
            Instruction::SkipUnless { .. } | Instruction::ExitUnless { .. } => jumps.push(instructions.len()),
            Instruction::EnterLoop => heads.push(instructions.len() as u32 + 1),
            Instruction::Again { to, .. } => *to = heads.pop().unwrap_or_default(),
            _ => {}
        }
        let ends_loop = matches!(instruction, Instruction::Again { .. });
        instructions.push(instruction);
        if ends_loop {
            land(&mut instructions, jumps.pop());
        }
    }
    instructions
}

/// For each instruction, the registers that are finished with once it has run.
fn deaths(instructions: &mut [Instruction], registers: usize) -> Vec<Vec<Register>> {
    let mut loop_ends = vec![0; instructions.len() + 1];
    for (place, instruction) in instructions.iter().enumerate() {
        if let Instruction::Again { to, .. } = *instruction {
            loop_ends[to as usize] = place;
        }
    }
    let (mut lives, mut loops) = (vec![None; registers], Vec::new());
    for (place, instruction) in instructions.iter_mut().enumerate() {
        match instruction {
            Instruction::EnterLoop => loops.push(place),
            Instruction::Again { .. } => drop(loops.pop()),
            _ => each_register(instruction, |register| {
                let (born, dies) = lives[register.0 as usize].get_or_insert((place, place));
                // What comes from outside a loop is wanted every time round.
                let needed_until = loops.iter().find(|&start| start > born).map_or(place, |start| loop_ends[start + 1]);
                *dies = needed_until.max(*dies);
            }),
        }
    }
    let mut deaths = vec![Vec::new(); instructions.len()];
    for (register, life) in lives.into_iter().enumerate() {
        if let Some((_, dies)) = life {
            deaths[dies].push(Register(register as u32));
        }
    }
    deaths
}

/// One page in this many is left empty. Registers a multiple of 4 kB apart, as the same slot of each of many sides with
/// eight units would be, push each other out of the processor's cache.
const GAP_EVERY: usize = 33;

/// The code for the first point, and what each of its constants is at every point.
pub(super) fn allocate(Lowered { lines, widths, constants }: Lowered) -> (Code, Vec<ByPoint<i64>>) {
    let mut code = Code { instructions: update_in_place(lines, widths.len()), ..Code::default() };
    let mut deaths = deaths(&mut code.instructions, widths.len());
    let (mut pages, mut is_constant) = (vec![None; widths.len()], vec![false; widths.len()]);
    let mut free: [Vec<Register>; 4] = Default::default();
    let mut new_page = |register: usize| {
        let (first, length) = (code.pages, widths[register].bytes());
        code.pages += length + usize::from(first % GAP_EVERY + length + 1 >= GAP_EVERY);
        Register(first as u32)
    };
    for (&(_, width), (register, numbers)) in &constants {
        let page = new_page(register.0 as usize);
        (pages[register.0 as usize], is_constant[register.0 as usize]) = (Some(page), true);
        code.constants.push((width, page, numbers.at(0)));
    }
    for (instruction, dying) in code.instructions.iter_mut().zip(&mut deaths) {
        each_input(instruction, |register| *register = pages[register.0 as usize].expect("written before it is read"));
        for register in dying.iter().map(|register| register.0 as usize).filter(|&register| !is_constant[register]) {
            free[widths[register] as usize].extend(pages[register]);
        }
        for out in outputs(instruction) {
            let register = out.0 as usize;
            *out = *pages[register]
                .get_or_insert_with(|| free[widths[register] as usize].pop().unwrap_or_else(|| new_page(register)));
        }
    }
    (code, constants.into_values().map(|(_, numbers)| numbers).collect())
}
