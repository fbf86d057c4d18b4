//! The words and signs of a formula.

mod dice;

use std::ops::Range;

use num_rational::Ratio;

pub(super) use self::dice::{Notation, mend_for_dice};
use super::syntax::Operator;
use crate::source::{Diagnostic, Span};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(Ratio<i64>),
    Bool(bool),
    Die(Notation),
    Name(Vec<String>),
    Quoted(String),
    Operator(Operator),
    Not,
    If,
    Then,
    Else,
    Open,
    Close,
    Comma,
    /// `=`, which names a roll.
    Is,
    End,
}

/// Longer signs come before those that they start with.
const OPERATORS: [(&[&str], Operator); 10] = [
    (&["=="], Operator::Eq),
    (&["!=", "≠"], Operator::Ne),
    (&["<=", "≤"], Operator::Le),
    (&[">=", "≥"], Operator::Ge),
    (&["<"], Operator::Lt),
    (&[">"], Operator::Gt),
    (&["+"], Operator::Add),
    (&["-", "−", "–"], Operator::Sub),
    (&["*", "×"], Operator::Mul),
    (&["/", "÷"], Operator::Div),
];

/// Signs from other notations, and what to write instead. They are tried before [`OPERATORS`].
const FOREIGN_PAIRS: [(&str, &str); 6] = [
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("=>", "write `>=`"),
    ("=<", "write `<=`"),
    ("<>", "write `!=`"),
    ("**", "there are no powers: multiply instead"),
];

/// The tokens of `text` with their bytes in it. The last is always [`Token::End`].
pub(super) fn tokens(text: &str, span: Span) -> Result<Vec<(Token, Range<usize>)>, Diagnostic> {
    let mut lexer = Lexer { text, span, start: 0, end: 0 };
    let mut tokens = Vec::new();
    loop {
        lexer.take_while(char::is_whitespace);
        lexer.start = lexer.end;
        let follows_value =
            matches!(tokens.last(), Some((Token::Number(_) | Token::Die(_) | Token::Name(_) | Token::Close, _)));
        let is_times = follows_value && lexer.take_times_sign();
        let token = if is_times { Token::Operator(Operator::Mul) } else { lexer.token()? };
        let is_last = token == Token::End;
        tokens.push((token, lexer.start..lexer.end));
        if is_last {
            return Ok(tokens);
        }
    }
}

struct Lexer<'a> {
    text: &'a str,
    span: Span,
    start: usize,
    end: usize,
}

pub(super) fn is_in_word(c: char) -> bool {
    // Some systems store an accent as a mark of its own after the letter.
    c.is_alphanumeric() || c == '_' || ('\u{300}'..='\u{36f}').contains(&c)
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.end..]
    }

    fn taken(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    fn take(&mut self, sign: &str) -> bool {
        let found = self.rest().starts_with(sign);
        self.end += if found { sign.len() } else { 0 };
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.end += length;
        &rest[..length]
    }

    fn error(&self, message: impl Into<String>, mend: &str) -> Diagnostic {
        Diagnostic::error(message).at(self.span.within(self.text, self.start..self.end)).mend(mend)
    }

    fn foreign(&self, mend: &str) -> Diagnostic {
        self.error(format!("`{}` cannot be used in a formula", self.taken()), mend)
    }

    fn token(&mut self) -> Result<Token, Diagnostic> {
        let Some(first) = self.rest().chars().next() else { return Ok(Token::End) };
        if self.rest().strip_prefix('.').unwrap_or(self.rest()).starts_with(|c: char| c.is_ascii_digit()) {
            return self.number().map(Token::Number);
        }
        if first.is_alphabetic() || first == '_' {
            return Ok(self.die()?.unwrap_or_else(|| self.word()));
        }
        if let Some((_, mend)) = FOREIGN_PAIRS.iter().find(|(sign, _)| self.take(sign)) {
            return Err(self.foreign(mend));
        }
        if let Some((_, operator)) = OPERATORS.iter().find(|(signs, _)| signs.iter().any(|sign| self.take(sign))) {
            return Ok(Token::Operator(*operator));
        }
        self.end += first.len_utf8();
        Err(self.foreign(match first {
            '(' => return Ok(Token::Open),
            ')' => return Ok(Token::Close),
            ',' => return Ok(Token::Comma),
            '\'' | '"' => return self.quoted(first),
            '‘' => return self.quoted('’'),
            '“' => return self.quoted('”'),
            '=' => return Ok(Token::Is),
            '&' => "write `and`",
            '|' => "write `or`",
            '!' => "write `not`; or, for an exploding die, one `!` straight after it, as in `2d6!`",
            '%' => "`%` goes straight after a number, as in `70%`",
            '[' | ']' | '{' | '}' => "use round brackets",
            '?' | ':' => "write `if ... then ... else ...`",
            ';' => "put commas between a function's values",
            '^' => "there are no powers: multiply instead",
            '½' | '⅓' | '⅔' | '¼' | '¾' => "write a fraction as `1/2`",
            '.' => "a dot joins two names with no spaces, as in `unit.hits`",
            _ => "take it out, or put the name that it is part of in single quotes",
        }))
    }

    fn number(&mut self) -> Result<Ratio<i64>, Diagnostic> {
        let whole = self.take_while(|c| c.is_ascii_digit());
        let fraction = if self.take(".") { self.take_while(|c| c.is_ascii_digit()).trim_end_matches('0') } else { "" };
        let mut places = fraction.len() as u32;
        if self.rest().trim_start().starts_with('%') {
            self.take_while(char::is_whitespace);
            self.take("%");
            places += 2;
        }
        let exact = || {
            let ratio = Ratio::new(format!("0{whole}{fraction}").parse().ok()?, 10_i128.checked_pow(places)?);
            Some(Ratio::new(i64::try_from(*ratio.numer()).ok()?, i64::try_from(*ratio.denom()).ok()?))
        };
        exact().ok_or_else(|| self.error("this number has too many digits", "the limit is 18"))
    }

    fn word(&mut self) -> Token {
        self.take_while(is_in_word);
        while self.rest().strip_prefix('.').is_some_and(|next| next.starts_with(is_in_word)) {
            self.take(".");
            self.take_while(is_in_word);
        }
        match self.taken().to_ascii_lowercase().as_str() {
            "and" => Token::Operator(Operator::And),
            "or" => Token::Operator(Operator::Or),
            "not" => Token::Not,
            "if" => Token::If,
            "then" => Token::Then,
            "else" => Token::Else,
            "true" => Token::Bool(true),
            "false" => Token::Bool(false),
            _ => Token::Name(self.taken().split('.').map(str::to_owned).collect()),
        }
    }

    fn quoted(&mut self, closing: char) -> Result<Token, Diagnostic> {
        let name = self.take_while(|c| c != closing);
        if self.take(&closing.to_string()) {
            Ok(Token::Quoted(name.to_owned()))
        } else {
            Err(self.error("this quote is never closed", &format!("end the name with {closing}")))
        }
    }
}
