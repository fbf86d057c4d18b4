//! What can follow a die with no space between: `d6!`, `4d6kh3`, `d6x10`.

use num_rational::Ratio;

use super::{Lexer, Token, is_in_word};
use crate::formula::Die;
use crate::source::Diagnostic;

/// A die as it was written, less the number rolled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notation {
    pub die: Die,
    pub explodes_on: Option<i64>,
    /// The function that keeps some of the dice, and how many it keeps.
    pub keeps: Option<(&'static str, i64)>,
    pub times: Option<Ratio<i64>>,
}

/// How to write the dice that a word such as `d6r1` was probably meant to be.
pub fn mend_for_dice(word: &str) -> Option<&'static str> {
    let faces = word.strip_prefix(['d', 'D'])?;
    let ending = faces.trim_start_matches(|c: char| c.is_ascii_digit());
    match ending.chars().next().filter(|_| ending.len() < faces.len())?.to_ascii_lowercase() {
        'r' => Some("to re-roll once, write `reroll(d6, it == 1)`; or else `reroll_until(d6, it > 1)`"),
        'e' => Some("an exploding die is written `d6!`"),
        'x' => Some("to multiply, write `d6x10`, or `d6 * ...`; an exploding die is written `d6!`"),
        'd' | 'k' | 'h' | 'l' => Some("to keep the highest three dice, write `4d6kh3`; for the lowest one, `2d6kl1`"),
        _ => None,
    }
}

impl Lexer<'_> {
    /// The die that comes next, unless it is only the start of a longer name.
    pub(super) fn die(&mut self) -> Result<Option<Token>, Diagnostic> {
        let notation = self.notation()?.filter(|_| !self.is_inside_name());
        if notation.is_none() {
            self.end = self.start;
        }
        Ok(notation.map(Token::Die))
    }

    fn is_inside_name(&self) -> bool {
        self.rest().strip_prefix('.').unwrap_or(self.rest()).starts_with(is_in_word)
    }

    fn take_letters(&mut self, letters: &str) -> bool {
        let found = self.rest().get(..letters.len()).is_some_and(|next| next.eq_ignore_ascii_case(letters));
        self.end += if found { letters.len() } else { 0 };
        found
    }

    fn digits(&mut self) -> Option<i64> {
        let digits = self.take_while(|c| c.is_ascii_digit());
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(i64::MAX))
    }

    fn notation(&mut self) -> Result<Option<Notation>, Diagnostic> {
        let Some(die) = self.kind_of_die()? else { return Ok(None) };
        let explodes_on = self.explosion(die)?;
        let keeps = [("kl", "worst"), ("kh", "best"), ("k", "best")].into_iter().find(|(k, _)| self.take_letters(k));
        let keeps = keeps.map(|(_, function)| (function, self.digits().unwrap_or(1)));
        let is_times =
            self.rest().strip_prefix(['x', 'X']).is_some_and(|by| by.starts_with(|c: char| c.is_ascii_digit()));
        let times = if is_times && self.take_letters("x") { Some(self.number()?) } else { None };
        Ok(Some(Notation { die, explodes_on, keeps, times }))
    }

    fn kind_of_die(&mut self) -> Result<Option<Die>, Diagnostic> {
        if self.take_letters("dav") {
            return Ok(Some(Die::Average));
        }
        let Some(faces) = self.take_letters("d").then(|| self.digits()).flatten() else { return Ok(None) };
        match u32::try_from(faces) {
            Ok(66) => Ok(Some(Die::D66)),
            Ok(faces @ 1..) => Ok(Some(Die::Sided(faces))),
            _ if self.is_inside_name() => Ok(None),
            Ok(0) => Err(self.error("a die cannot have no faces", "for a ten-sided die, write `d10`")),
            Err(_) => Err(self.error("this die has too many faces", &format!("the limit is {}", u32::MAX))),
        }
    }

    /// The least face on which the die explodes, if it does.
    fn explosion(&mut self, die: Die) -> Result<Option<i64>, Diagnostic> {
        let is_comparison = self.rest().starts_with("!=") && !self.rest().starts_with("!==");
        if is_comparison || !self.take("!") {
            return Ok(None);
        }
        let (written, top) = (self.taken(), die.highest_face());
        // Dice rollers read `d6!>=5` as "explodes on 5 or more". As a comparison it would make the `!` idle.
        let compared = self.rest().strip_prefix('>').map(|rest| rest.trim_start_matches('='));
        let score = compared.and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<i64>().ok());
        if let Some(score) = score.filter(|&score| score < top) {
            let mend =
                format!("to explode on {score} or more, write `{written}{score}`; to compare, put a space after `!`");
            return Err(self.error(format!("`{written}>` can be read in two ways"), &mend));
        }
        let least = self.digits().unwrap_or(top);
        if top == 1 {
            return Err(self.error("this die would explode for ever", "give it two faces or more"));
        }
        if !(top / 2 + 1..=top).contains(&least) {
            let mend = format!("the number after `!` is the least face that explodes, from {} to {top}", top / 2 + 1);
            return Err(self.error(format!("this die cannot explode on {least} or more"), &mend));
        }
        Ok(Some(least))
    }

    /// Takes an `x` that is a times sign. It must follow a value, where no name could.
    pub(super) fn take_times_sign(&mut self) -> bool {
        let is_sign = self.rest().strip_prefix(['x', 'X']).is_some_and(|by| {
            !by.starts_with(is_in_word)
                || by.strip_prefix(['d', 'D']).unwrap_or(by).starts_with(|c: char| c.is_ascii_digit())
        });
        is_sign && self.take_letters("x")
    }
}
