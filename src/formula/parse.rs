//! Tokens to a tree, by precedence climbing.

mod rolls;

use std::ops::Range;

use super::lex::{Token, mend_for_dice, tokens};
use super::syntax::{Expr, Kind, Operator};
use crate::source::{Diagnostic, Span};

// These keep the parser, and every later walk over the tree, well inside a thread's stack.
const MOST_CHARACTERS: usize = 10_000;
const MOST_NESTING: usize = 40;
const MOST_DEPTH: usize = 200;

/// How tightly an operator holds its values, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Loosest,
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

fn binding(operator: Operator) -> Binding {
    match operator {
        Operator::Or => Binding::Or,
        Operator::And => Binding::And,
        Operator::Eq | Operator::Ne | Operator::Lt | Operator::Le | Operator::Gt | Operator::Ge => Binding::Comparison,
        Operator::Add | Operator::Sub => Binding::Sum,
        Operator::Mul | Operator::Div => Binding::Product,
    }
}

pub(super) fn parse(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    let refuse = |message: &str, mend: String| Err(Diagnostic::error(message).at(span).mend(mend));
    if text.trim().is_empty() {
        return refuse("this formula is empty", "write a number or a formula, such as `0` or `2d6`".into());
    }
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        return refuse("this formula is too long", format!("the limit is {MOST_CHARACTERS} characters"));
    }
    let mut parser = Parser { text, span, tokens: tokens(text, span)?, next: 0, nesting: 0 };
    let tree = parser.expression(Binding::Loosest)?;
    if parser.peek() == &Token::End { Ok(*tree.expr) } else { Err(parser.stray()) }
}

struct Tree {
    expr: Box<Expr>,
    depth: usize,
}

struct Parser<'a> {
    text: &'a str,
    span: Span,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    nesting: usize,
}

type Parsed = Result<Tree, Diagnostic>;

impl Parser<'_> {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn here(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    /// The token before the next; at the very start, the first.
    fn last(&self) -> &(Token, Range<usize>) {
        &self.tokens[self.next.saturating_sub(1)]
    }

    fn take(&mut self, token: &Token) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    fn error(&self, range: Range<usize>, message: impl Into<String>, mend: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span.within(self.text, range)).mend(mend)
    }

    /// A node that runs from `start` to the last token taken, over branches at most `below` deep.
    fn tree(&self, kind: Kind, start: usize, below: usize) -> Parsed {
        let range = start..self.last().1.end;
        if below >= MOST_DEPTH {
            let mend = format!("the limit is {MOST_DEPTH} steps in a row: group some of them in brackets");
            return Err(self.error(range, "this formula has too many steps", mend));
        }
        let span = self.span.within(self.text, range.clone());
        Ok(Tree { expr: Box::new(Expr { kind, span, range }), depth: below + 1 })
    }

    /// An expression whose operators all bind more tightly than `floor`.
    fn expression(&mut self, floor: Binding) -> Parsed {
        let start = self.here().start;
        let mut left = self.operand()?;
        let mut compared = false;
        while let Token::Operator(operator) = *self.peek()
            && binding(operator) > floor
        {
            let compares = binding(operator) == Binding::Comparison;
            if compares && compared {
                let mend = "join them with `and`, as in `1 < turn and turn < 5`";
                return Err(self.error(self.here(), "comparisons cannot be chained", mend));
            }
            compared = compares;
            self.next += 1;
            let right = self.expression(binding(operator))?;
            left = self.tree(Kind::Binary(operator, left.expr, right.expr), start, left.depth.max(right.depth))?;
        }
        Ok(left)
    }

    fn nested(&mut self, floor: Binding) -> Parsed {
        if self.nesting == MOST_NESTING {
            let mend = format!("the limit is {MOST_NESTING} levels");
            return Err(self.error(self.last().1.clone(), "this formula is nested too deeply", mend));
        }
        self.nesting += 1;
        let tree = self.expression(floor);
        self.nesting -= 1;
        tree
    }

    fn operand(&mut self) -> Parsed {
        let (token, range) = self.tokens[self.next].clone();
        let start = range.start;
        self.next += 1;
        match token {
            Token::Number(number) => self.tree(Kind::Number(number), start, 0).and_then(|count| self.dice(count)),
            Token::Die(notation) => self.one_die(notation, start),
            Token::Bool(truth) => self.tree(Kind::Bool(truth), start, 0),
            Token::Quoted(name) => self.tree(Kind::Quoted(name), start, 0),
            Token::Name(name) if self.peek() == &Token::Open && name == ["with"] => self.with(start),
            Token::Name(name) if self.peek() == &Token::Open => self.call(name, start),
            Token::Name(name) => self.tree(Kind::Name(name), start, 0),
            Token::Operator(Operator::Add) => self.nested(Binding::Product),
            Token::Operator(Operator::Sub) => self.prefixed(Kind::Neg, Binding::Product, start),
            Token::Not => self.prefixed(Kind::Not, Binding::And, start),
            Token::If => self.conditional(range),
            Token::Open => {
                let inner = self.nested(Binding::Loosest)?;
                self.close(range)?;
                self.tree(inner.expr.kind, start, inner.depth - 1).and_then(|count| self.dice(count))
            }
            Token::Operator(_) | Token::Then | Token::Else | Token::Close | Token::Comma | Token::Is | Token::End => {
                self.next -= 1;
                Err(self.missing_value())
            }
        }
    }

    fn prefixed(&mut self, kind: fn(Box<Expr>) -> Kind, floor: Binding, start: usize) -> Parsed {
        let inner = self.nested(floor)?;
        self.tree(kind(inner.expr), start, inner.depth)
    }

    fn call(&mut self, name: Vec<String>, start: usize) -> Parsed {
        let open = self.here();
        self.next += 1;
        let (mut arguments, mut below) = (Vec::new(), 0);
        let mut more = !matches!(self.peek(), Token::Close | Token::End);
        while more {
            let argument = self.nested(Binding::Loosest)?;
            below = below.max(argument.depth);
            arguments.push(*argument.expr);
            more = self.take(&Token::Comma);
        }
        self.close(open)?;
        self.tree(Kind::Call(name, arguments), start, below)
    }

    /// What follows an `if`. A run of `else if` is a loop, so that a long one does not count as nesting.
    fn conditional(&mut self, mut keyword: Range<usize>) -> Parsed {
        let mut arms = Vec::new();
        loop {
            let condition = self.branch(&Token::Then, "then", &keyword)?;
            arms.push((keyword.start, condition, self.branch(&Token::Else, "else", &keyword)?));
            keyword = self.here();
            if !self.take(&Token::If) {
                break;
            }
        }
        let otherwise = self.nested(Binding::Loosest)?;
        arms.into_iter().try_rfold(otherwise, |otherwise, (start, condition, then)| {
            let below = condition.depth.max(then.depth).max(otherwise.depth);
            self.tree(Kind::If(condition.expr, then.expr, otherwise.expr), start, below)
        })
    }

    /// A part of the `if` at `keyword`, and the word that ends it.
    fn branch(&mut self, ending: &Token, word: &str, keyword: &Range<usize>) -> Parsed {
        let tree = self.nested(Binding::Loosest)?;
        if self.take(ending) {
            return Ok(tree);
        }
        if self.tokens[self.next..].iter().any(|(token, _)| token == ending) && self.peek() != &Token::Else {
            return Err(self.stray());
        }
        Err(self.error(keyword.clone(), format!("this `if` has no `{word}`"), "write `if ... then ... else ...`"))
    }

    fn close(&mut self, open: Range<usize>) -> Result<(), Diagnostic> {
        if self.take(&Token::Close) {
            Ok(())
        } else if self.peek() == &Token::End {
            Err(self.error(open, "this bracket is never closed", "add a `)`"))
        } else {
            Err(self.stray())
        }
    }

    /// The error for a next token that cannot start a value.
    fn missing_value(&self) -> Diagnostic {
        if self.peek() == &Token::Is {
            return self.stray();
        }
        let (last, range) = self.last().clone();
        if let [.., (Token::Number(_), score), (Token::Operator(Operator::Add), _)] = &self.tokens[..self.next] {
            let score = score.clone();
            let mend = format!("for a roll of that or more, write `d6 >= {}`", &self.text[score.clone()]);
            let typed = score.start..range.end;
            return self.error(typed.clone(), format!("`{}` is not a whole formula", &self.text[typed]), mend);
        }
        let mend = "add a number, a name or dice";
        if self.next == 0 || last == Token::Open && self.peek() != &Token::End {
            self.error(self.here(), format!("a value is missing before `{}`", &self.text[self.here()]), mend)
        } else {
            self.error(range.clone(), format!("a value is missing after `{}`", &self.text[range]), mend)
        }
    }

    /// The error for a next token that cannot follow a finished value.
    fn stray(&self) -> Diagnostic {
        let (last, before) = self.last();
        let (previous, typed) = (&self.text[before.clone()], &self.text[self.here()]);
        let here = |message: &str, mend: &str| self.error(self.here(), message, mend);
        let no_operator = format!("nothing joins `{previous}` to `{typed}`");
        match (last, self.peek()) {
            (_, Token::Is) => here("`=` cannot be used here", "to compare two values, write `==`"),
            _ if previous.eq_ignore_ascii_case("roll") && typed.eq_ignore_ascii_case("again") => {
                here(&no_operator, "to roll again, write the table's own name; among actions, `roll(NAME)`")
            }
            (_, Token::Close) => here("this bracket was never opened", "take it out, or add a `(`"),
            (Token::Number(_), Token::Comma) if self.text[self.here().end..].starts_with(char::is_numeric) => {
                here("a number cannot hold a comma", "write decimals as `0.5` and thousands as `4000`")
            }
            (_, Token::Comma) => here("this comma is out of place", "commas go between a function's values"),
            (_, Token::Then | Token::Else) => {
                here(&format!("this `{typed}` has no `if`"), "write `if ... then ... else ...`")
            }
            (Token::Name(_) | Token::Close, Token::Die(_)) => {
                here(&no_operator, "put the number of dice in brackets, as in `(unit.stands)d6`")
            }
            (Token::Number(_), Token::Name(_))
                if typed.starts_with(['d', 'D', 'w', 'W']) && before.end == self.here().start =>
            {
                here(
                    &format!("`{typed}` is not a die"),
                    mend_for_dice(typed).unwrap_or("dice look like `2d6`, `d66` or `2dav`"),
                )
            }
            (Token::Number(_), Token::Number(_)) if previous.ends_with('%') => {
                here(&no_operator, "`%` means per cent; to take a share of something, write `*`")
            }
            _ => here(&no_operator, "put an operator between them, such as `*`, `+` or `and`"),
        }
    }
}

#[cfg(test)]
mod tests;
