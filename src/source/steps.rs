//! The values that a setting takes in a sweep: a range in exact steps, or a list.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use num_rational::Ratio;
use serde_json::{Value as Json, json};

use super::{Diagnostic, Node, NodeValue, Problems, Read, mismatch};

/// The most values in a range or list, and the most points in a sweep of several keys.
pub const MOST_POINTS: usize = 10_000;

/// With no more digits than this in a number, no arithmetic on a range can overflow.
const MOST_DIGITS: usize = 9;

type Exact = Ratio<i128>;

/// The values to try for one setting, each as a designer would type it.
///
/// A range is `LOW..HIGH:STEP` and always ends on `HIGH`, even when the last step is a short one. The step may be
/// left out when both ends are whole: it is then 1, or 5% for percentages. A list is `a,b,c`.
///
/// ```
/// # use musterroll::source::Steps;
/// let steps: Steps = "50%..60%:2.5%".parse().unwrap();
/// assert_eq!(steps.values(), ["50%", "52.5%", "55%", "57.5%", "60%"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Steps {
    values: Vec<String>,
    typed: String,
}

impl Steps {
    /// The values in order. There is at least one.
    pub fn values(&self) -> &[String] {
        &self.values
    }

    /// A list of values, none of which may be blank.
    pub fn list(values: Vec<String>) -> Result<Self, Diagnostic> {
        if values.is_empty() || values.iter().any(String::is_empty) {
            return Err(Diagnostic::error("a value is missing from this list").mend("write a list like `50%,60%,70%`"));
        }
        refuse_too_many(values.len() as i128)?;
        Ok(Self { typed: values.join(", "), values })
    }
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.typed)
    }
}

impl FromStr for Steps {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        match (&split_list(text)[..], text.split_once("..")) {
            ([_], Some((low, rest))) => Ok(Self { values: range(text, low, rest)?, typed: text.trim().to_owned() }),
            (items, _) => Self::list(items.iter().map(|item| item.trim().to_owned()).collect()),
        }
    }
}

impl Read for Steps {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        let typed = |item: &Node| item.as_text().map_or_else(|| item.to_toml(), str::to_owned);
        let steps = match &node.value {
            NodeValue::Array(items) => Self::list(items.iter().map(typed).collect()),
            NodeValue::Text(text) => text.parse(),
            _ => Err(mismatch(node, path, "a range such as \"30%..70%:5%\", or a list")),
        };
        problems.keep(steps.map_err(|problem| problem.at(node.span)))
    }

    fn schema() -> Json {
        json!({ "type": ["string", "array"] })
    }
}

/// Splits at the commas that lie outside brackets and double quotes.
fn split_list(text: &str) -> Vec<&str> {
    let (mut depth, mut quoted) = (0usize, false);
    let splits = |letter| {
        match letter {
            '"' => quoted = !quoted,
            '(' | '[' | '{' if !quoted => depth += 1,
            ')' | ']' | '}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == ',' && depth == 0 && !quoted
    };
    text.split(splits).collect()
}

fn refuse_too_many(count: i128) -> Result<(), Diagnostic> {
    if count <= MOST_POINTS as i128 {
        return Ok(());
    }
    Err(Diagnostic::error(format!("that makes {count} values, and the most is 10,000"))
        .mend("use a larger step or a shorter range"))
}

fn range(text: &str, low: &str, rest: &str) -> Result<Vec<String>, Diagnostic> {
    let (high, step) = rest.split_once(':').map_or((rest, None), |(high, step)| (high, Some(step)));
    let (low, high, step) = (Number::read(low)?, Number::read(high)?, step.map(Number::read).transpose()?);
    let numbers = [Some(low), Some(high), step].into_iter().flatten().collect_vec();
    let form = numbers.iter().map(|number| number.form).max().unwrap_or(Form::Decimal);
    let refuse = |what: &str, mend: String| Err(Diagnostic::error(format!("`{text}` {what}")).mend(mend));
    if form == Form::Percent && numbers.iter().any(|number| number.form != form && number.value != Exact::ZERO) {
        return refuse("mixes percentages with other numbers", "put `%` on each, as in `30%..70%:5%`".to_owned());
    }
    if low.value > high.value {
        return refuse("runs backwards", format!("put the lower value first: `{}..{}`", high.typed, low.typed));
    }
    let step = match step {
        Some(step) => step.value,
        None if form == Form::Percent => Exact::new(5, 100),
        None if low.value.is_integer() && high.value.is_integer() => Exact::ONE,
        None => return refuse("needs a step", "add one after a colon, as in `0.5..2:0.25`".to_owned()),
    };
    if step <= Exact::ZERO {
        return refuse("has a step that never reaches its end", "use a step above zero".to_owned());
    }
    let steps = ((high.value - low.value) / step).ceil().to_integer();
    refuse_too_many(steps + 1)?;
    Ok((0..steps).map(|taken| low.value + step * taken).chain([high.value]).map(|value| form.print(value)).collect())
}

/// How a number is written. A range is printed in the last of these that it uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Decimal,
    Fraction,
    /// The score needed on a die: `4+`.
    Score,
    Percent,
}

impl Form {
    fn print(self, value: Exact) -> String {
        match self {
            Form::Decimal => decimal(value),
            Form::Fraction => value.to_string(),
            Form::Score => format!("{value}+"),
            Form::Percent => format!("{}%", decimal(value * 100)),
        }
    }
}

/// The digits of a number that is a sum of decimals, and so has an end.
fn decimal(value: Exact) -> String {
    let places = (0..MOST_DIGITS).find(|&places| (value * 10i128.pow(places as u32)).is_integer());
    let places = places.unwrap_or(MOST_DIGITS);
    let digits = format!("{:01$}", (value * 10i128.pow(places as u32)).to_integer().abs(), places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{}{whole}{}{fraction}", if value < Exact::ZERO { "-" } else { "" }, if places > 0 { "." } else { "" })
}

#[derive(Clone, Copy)]
struct Number<'a> {
    typed: &'a str,
    value: Exact,
    form: Form,
}

impl<'a> Number<'a> {
    fn read(typed: &'a str) -> Result<Self, Diagnostic> {
        let typed = typed.trim();
        let (value, form) = if let Some(hundredths) = typed.strip_suffix('%') {
            (read_decimal(hundredths).map(|hundredths| hundredths / 100), Form::Percent)
        } else if let Some(score) = typed.strip_suffix('+') {
            (read_decimal(score).filter(Exact::is_integer), Form::Score)
        } else if let Some((over, under)) = typed.split_once('/') {
            let under = read_decimal(under).filter(|under| under.is_integer() && *under > Exact::ZERO);
            (read_decimal(over).filter(Exact::is_integer).zip(under).map(|(over, under)| over / under), Form::Fraction)
        } else {
            (read_decimal(typed), Form::Decimal)
        };
        let short = typed.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS;
        value.filter(|_| short).map(|value| Self { typed, value, form }).ok_or_else(|| {
            Diagnostic::error(format!("a range takes numbers of up to {MOST_DIGITS} digits, not `{typed}`"))
                .mend("write a range like `30%..70%:5%`, or a list like `1d6,2d6`")
        })
    }
}

fn read_decimal(text: &str) -> Option<Exact> {
    let text = text.trim();
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits: i32 = format!("{whole}{fraction}").parse().ok()?;
    let plain = fraction.bytes().all(|digit| digit.is_ascii_digit());
    plain.then_some(Exact::new(digits.into(), 10i128.checked_pow(fraction.len() as u32)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> String {
        text.parse::<Steps>().unwrap().values().join(" | ")
    }

    #[test]
    fn steps_are_exact_and_printed_as_typed() {
        assert_eq!(values("0.1..0.3:0.1"), "0.1 | 0.2 | 0.3");
        assert_eq!(values("0..10%"), "0% | 5% | 10%");
        assert_eq!(values("-0.5..0.5:0.5"), "-0.5 | 0 | 0.5");
        assert_eq!(values("1/3..1:1/3"), "1/3 | 2/3 | 1");
        assert_eq!(values("3+..5+"), "3+ | 4+ | 5+");
        assert_eq!(values("4..4"), "4");
    }

    #[test]
    fn the_last_value_is_kept_when_the_step_overshoots_it() {
        assert_eq!(values("30%..70%:15%"), "30% | 45% | 60% | 70%");
    }

    #[test]
    fn commas_inside_brackets_and_quotes_do_not_split_a_list() {
        assert_eq!(values(r#"min(1, d6), ["2+", "4+"],"a,b""#), r#"min(1, d6) | ["2+", "4+"] | "a,b""#);
    }

    #[test]
    fn a_range_that_cannot_be_walked_says_why() {
        for (text, expected) in [
            ("1..5:0", "never reaches"),
            ("1..5:-1", "never reaches"),
            ("5..1", "backwards"),
            ("30..70%:5", "mixes"),
            ("0.5..2", "needs a step"),
            ("0..10000", "10001 values"),
            ("0..999999999:0.00000001", "the most is 10,000"),
            ("a..b", "not `a`"),
            ("1,,2", "missing"),
        ] {
            let message = text.parse::<Steps>().unwrap_err().message;
            assert!(message.contains(expected), "{text}: {message}");
        }
    }
}
