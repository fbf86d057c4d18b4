//! A formula as it was written, before its names mean anything.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use num_rational::Ratio;
use serde_json::json;

use crate::program::ByPoint;
use crate::source::{Diagnostic, Node, NodeValue, Problems, Read, Span, mismatch};

/// A parsed formula. It shows as the designer's own text, and cloning shares it.
#[derive(Clone, Debug)]
pub struct Formula {
    /// Its tree, which is at most 200 deep.
    pub expr: Arc<Expr>,
    /// What was typed.
    pub text: Arc<str>,
    /// Where.
    pub span: Span,
}

impl Formula {
    /// Parses `text`, which was written at `span`.
    pub fn parse(text: &str, span: Span) -> Result<Formula, Diagnostic> {
        if let Some(formula) = super::parameters::stand_in(text, span) {
            return Ok(formula);
        }
        Ok(Formula { expr: Arc::new(super::parse::parse(text, span)?), text: text.into(), span })
    }

    /// One part of this formula, as a formula.
    pub fn part(&self, expr: &Expr) -> Formula {
        Formula { expr: expr.clone().into(), text: self.text.clone(), span: expr.span }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// One that cannot be parsed is reported and read as a [`Kind::Mistake`], so that the rest of the file is checked too.
impl Read for Formula {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        let parsed = problems.keep(match &node.value {
            NodeValue::Text(text) | NodeValue::Number(text) => Formula::parse(text, node.span),
            NodeValue::Bool(truth) => Formula::parse(&truth.to_string(), node.span),
            NodeValue::Table(_) | NodeValue::Array(_) => Err(mismatch(node, path, "a number or a formula")),
        });
        let mistake = Expr { kind: Kind::Mistake, span: node.span, range: 0..0 };
        parsed.or_else(|| Some(Formula { expr: mistake.into(), text: "".into(), span: node.span }))
    }

    fn schema() -> serde_json::Value {
        json!({ "type": ["string", "number", "boolean"] })
    }
}

/// A part of a formula.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: Kind,
    /// Its place in the scenario.
    pub span: Span,
    /// Its bytes in the formula's text, with any brackets round it.
    pub range: Range<usize>,
}

impl Expr {
    /// Visits this part and all that are in it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.each_part(|part| part.walk(visit));
    }

    /// Visits the parts that it is made of.
    pub(super) fn each_part<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        match &self.kind {
            Kind::Number(_) | Kind::Parameter(_) | Kind::Bool(_) | Kind::Name(_) | Kind::Quoted(_) => {}
            Kind::Mistake => {}
            Kind::Neg(a) | Kind::Not(a) | Kind::Dice { count: a, .. } => visit(a),
            Kind::Binary(_, a, b) | Kind::NameOrDice { name: a, dice: b } | Kind::With { roll: a, body: b, .. } => {
                [a, b].into_iter().for_each(|part| visit(part))
            }
            Kind::If(a, b, c) => [a, b, c].into_iter().for_each(|part| visit(part)),
            Kind::Call(_, arguments) => arguments.iter().for_each(visit),
        }
    }

    /// What is given to the function, if this is a call of it.
    pub fn arguments_of(&self, function: &str) -> Option<&[Expr]> {
        match &self.kind {
            Kind::Call(name, arguments) if name == &[function] => Some(arguments),
            _ => None,
        }
    }

    /// The one bare or quoted word that this is, if it is.
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Name(name) if name.len() == 1 => Some(&name[0]),
            Kind::Quoted(word) => Some(word),
            Kind::NameOrDice { name, .. } => name.word(),
            _ => None,
        }
    }
}

/// The forms that a part of a formula takes.
#[derive(Clone, Debug)]
pub enum Kind {
    /// An exact number, never negative: `70%` is 7/10.
    Number(Ratio<i64>),
    /// A number that differs between the points of a sweep.
    Parameter(ByPoint<Ratio<i64>>),
    /// `true` or `false`.
    Bool(bool),
    /// A dotted name, such as `unit.hits`.
    Name(Vec<String>),
    /// A name in quotes, such as `'Saxe-Weimar'`.
    Quoted(String),
    /// `-a`.
    Neg(Box<Expr>),
    /// `not a`.
    Not(Box<Expr>),
    /// `a + b`, `a < b`, `a and b` and the like.
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `if c then a else b`.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The total of some dice: `d6`, `2d6`, `(unit.stands)d6`.
    Dice {
        /// How many are rolled.
        count: Box<Expr>,
        /// Of what kind.
        die: Die,
        /// The least face on which a die is rolled again and added: 6 for `d6!`.
        explodes_on: Option<i64>,
    },
    /// A word such as `d6x10`, which is dice unless the designer has made it a name.
    NameOrDice {
        /// The word as a name.
        name: Box<Expr>,
        /// The word as dice.
        dice: Box<Expr>,
    },
    /// `with(name = roll, body)`.
    With {
        /// What the roll is called.
        name: Box<Expr>,
        /// What is worked out once.
        roll: Box<Expr>,
        /// What reads it.
        body: Box<Expr>,
    },
    /// A function or an action: `floor(x)`, `enemy.sum(x)`, `remove()`.
    Call(Vec<String>, Vec<Expr>),
    /// Text that is no formula. That has been reported.
    Mistake,
}

/// What stands between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Sub,
    /// `*`
    Mul,
    /// `/`
    Div,
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// `<`
    Lt,
    /// `<=`
    Le,
    /// `>`
    Gt,
    /// `>=`
    Ge,
    /// `and`
    And,
    /// `or`
    Or,
}

/// A kind of die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Die {
    /// Faces from 1 up to this, which is at least 1.
    Sided(u32),
    /// Two d6 read as tens and units.
    D66,
    /// `dav`, with faces 2, 3, 3, 4, 4 and 5.
    Average,
}
