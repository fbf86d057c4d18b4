//! Dice, and rolls that are given a name.

use super::{Binding, Parsed, Parser, Tree};
use crate::formula::lex::{Notation, Token, is_in_word};
use crate::formula::{Kind, Operator};

impl Parser<'_> {
    /// `count` dice, if a die comes next; otherwise just `count`.
    pub(super) fn dice(&mut self, count: Tree) -> Parsed {
        let Token::Die(notation) = *self.peek() else { return Ok(count) };
        self.next += 1;
        self.handful(count, notation)
    }

    /// A die with no number before it, which has just been taken. One such as `d6x10` could be a name as well.
    pub(super) fn one_die(&self, notation: Notation, start: usize) -> Parsed {
        let dice = self.handful(self.tree(Kind::Number(1.into()), start, 0)?, notation);
        let typed = &self.text[self.last().1.clone()];
        if !typed.chars().all(is_in_word) || notation.keeps.is_none() && notation.times.is_none() {
            return dice;
        }
        let name = self.tree(Kind::Name(vec![typed.into()]), start, 0)?;
        let Ok(dice) = dice else { return Ok(name) };
        self.tree(Kind::NameOrDice { name: name.expr, dice: dice.expr }, start, dice.depth)
    }

    fn handful(&self, count: Tree, Notation { die, explodes_on, keeps, times }: Notation) -> Parsed {
        let start = count.expr.range.start;
        let number = |number| self.tree(Kind::Number(number), start, 0).map(|tree| tree.expr);
        let most = if let Kind::Number(count) = count.expr.kind { count.to_integer() } else { i64::MAX };
        let mut roll = self.tree(Kind::Dice { count: count.expr, die, explodes_on }, start, count.depth)?;
        if let Some((function, kept)) = keeps {
            if !(1..=most).contains(&kept) {
                let mend = "write the number rolled first and the number kept last, as in `4d6kh3`";
                return Err(self.error(roll.expr.range, format!("this roll cannot keep {kept} of its dice"), mend));
            }
            let call = Kind::Call(vec![function.into()], vec![*number(kept.into())?, *roll.expr]);
            roll = self.tree(call, start, roll.depth)?;
        }
        let Some(times) = times else { return Ok(roll) };
        self.tree(Kind::Binary(Operator::Mul, roll.expr, number(times)?), start, roll.depth)
    }

    /// What follows a `with`: `(a = d6, b = d6, a * b)`.
    pub(super) fn with(&mut self, start: usize) -> Parsed {
        let open = self.here();
        self.next += 1;
        let misshapen = |parser: &Self, what: &str| {
            let mend = "write it like with(r = 2d6, if doubles(r) then 0 else r)";
            Err(parser.error(start..open.end, format!("this `with` {what}"), mend))
        };
        let mut rolls = Vec::new();
        while let [(Token::Name(name), range), (Token::Is, _), ..] = &self.tokens[self.next..]
            && name.len() == 1
        {
            let (kind, start) = (Kind::Name(name.clone()), range.start);
            self.next += 1;
            let name = self.tree(kind, start, 0)?;
            self.next += 1;
            rolls.push((name, self.nested(Binding::Loosest)?));
            if !self.take(&Token::Comma) {
                return self.close(open.clone()).and(misshapen(self, "does nothing with its roll"));
            }
        }
        if rolls.is_empty() {
            return misshapen(self, "names no roll");
        }
        let body = self.nested(Binding::Loosest)?;
        self.close(open)?;
        rolls.into_iter().try_rfold(body, |body, (name, roll)| {
            self.tree(
                Kind::With { name: name.expr, roll: roll.expr, body: body.expr },
                start,
                roll.depth.max(body.depth),
            )
        })
    }
}
