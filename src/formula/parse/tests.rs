use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

use crate::formula::syntax::{Die, Expr, Formula, Kind, Operator};
use crate::source::tests::seeded;
use crate::source::{Document, Problems, Read, Span};

const SIGNS: [(Operator, &str); 12] = [
    (Operator::Add, "+"),
    (Operator::Sub, "-"),
    (Operator::Mul, "*"),
    (Operator::Div, "/"),
    (Operator::Eq, "=="),
    (Operator::Ne, "!="),
    (Operator::Lt, "<"),
    (Operator::Le, "<="),
    (Operator::Gt, ">"),
    (Operator::Ge, ">="),
    (Operator::And, "and"),
    (Operator::Or, "or"),
];

/// The tree as text with every step in brackets.
fn print(expr: &Expr) -> String {
    match &expr.kind {
        Kind::Number(number) => number.to_string(),
        Kind::Parameter(numbers) => format!("{numbers:?}"),
        Kind::Bool(truth) => truth.to_string(),
        Kind::Name(name) => name.join("."),
        Kind::Quoted(name) => format!("'{name}'"),
        Kind::Neg(inner) => format!("(-{})", print(inner)),
        Kind::Not(inner) => format!("(not {})", print(inner)),
        Kind::Binary(operator, left, right) => {
            let (_, sign) = SIGNS.iter().find(|(known, _)| known == operator).unwrap();
            format!("({} {sign} {})", print(left), print(right))
        }
        Kind::If(test, yes, no) => format!("(if {} then {} else {})", print(test), print(yes), print(no)),
        Kind::Dice { count, die, explodes_on } => {
            let die = match die {
                Die::Sided(faces) => format!("d{faces}"),
                Die::D66 => "D66".into(),
                Die::Average => "dav".into(),
            };
            format!("({}){die}{}", print(count), explodes_on.map_or(String::new(), |least| format!("!{least}")))
        }
        Kind::NameOrDice { name, dice } => format!("{} | {}", print(name), print(dice)),
        Kind::With { name, roll, body } => format!("with({} = {}, {})", print(name), print(roll), print(body)),
        Kind::Call(name, values) => format!("{}({})", name.join("."), values.iter().map(print).join(", ")),
        Kind::Mistake => "?".into(),
    }
}

fn parsed(text: &str) -> String {
    print(&Formula::parse(text, Span::default()).unwrap().expr)
}

fn refusal(text: &str) -> String {
    let error = Formula::parse(text, Span::default()).unwrap_err();
    format!("{}: {}", error.message, error.mend.unwrap())
}

#[test]
fn operators_bind_as_in_arithmetic() {
    for (text, expected) in [
        ("1 + 2 * 3 - 4", "((1 + (2 * 3)) - 4)"),
        ("8 / 4 / 2", "((8 / 4) / 2)"),
        ("-2d6 * +3", "((-(2)d6) * 3)"),
        ("not a == b and c or d", "(((not (a == b)) and c) or d)"),
        ("a < b and b < c", "((a < b) and (b < c))"),
        ("1 + if a then 2 else if b then 3 else 4 + 5", "(1 + (if a then 2 else (if b then 3 else (4 + 5))))"),
        ("enemy.sum(max(0,5)) + remove()", "(enemy.sum(max(0, 5)) + remove())"),
    ] {
        assert_eq!(parsed(text), expected);
    }
}

#[test]
fn numbers_dice_and_signs_are_read_as_rulebooks_print_them() {
    for (text, expected) in [
        ("70\u{a0}%", "7/10"),
        ("66.67%", "6667/10000"),
        (".50", "1/2"),
        ("2D6 − d100", "((2)d6 - (1)d100)"),
        ("d66 × 2dav ÷ 3 – 1", "((((1)D66 * (2)dav) / 3) - 1)"),
        ("2D6x10 + 2d6 X 5 + 2xd3", "((((2)d6 * 10) + ((2)d6 * 5)) + (2 * (1)d3))"),
        ("D6x10", "D6x10 | ((1)d6 * 10)"),
        ("d6x10% + d6x1.5 + (d6+1)x2", "((((1)d6 * 1/10) + ((1)d6 * 3/2)) + (((1)d6 + 1) * 2))"),
        ("x x x + x2 + d6xy + d0x1 + d6kh2", "(((((x * x) + x2) + d6xy) + d0x1) + d6kh2)"),
        ("4d6kh3 - 2D6KL", "(best(3, (4)d6) - worst(1, (2)d6))"),
        ("d6! + 3d10!9k2x5", "((1)d6!6 + (best(2, (3)d10!9) * 5))"),
        ("d6!=3 or d6!==7 or d6!>=8", "((((1)d6 != 3) or ((1)d6!6 == 7)) or ((1)d6!6 >= 8))"),
        ("with(a = d6, b = a, with + b)", "with(a = (1)d6, with(b = a, (with + b)))"),
        ("(unit.stands)d6 ≥ 4", "((unit.stands)d6 >= 4)"),
        ("armée.d6 ≠ ‘Saxe-Weimar’ AND draw ≤ \"x\"", "((armée.d6 != 'Saxe-Weimar') and (draw <= 'x'))"),
    ] {
        assert_eq!(parsed(text), expected);
    }
}

#[test]
fn each_common_slip_gets_its_mend() {
    for (text, expected) in [
        (" ", "empty"),
        ("turn = 4", "write `==`"),
        ("a && b", "write `and`"),
        ("a => b", "write `>=`"),
        ("1 < turn < 5", "cannot be chained"),
        ("4+", "write `d6 >= 4`"),
        ("successes(3, 5+)", "write `d6 >= 5`"),
        ("2d0", "no faces"),
        ("2d", "`d` is not a die"),
        ("0,5", "write decimals as `0.5`"),
        ("(4,000)", "thousands as `4000`"),
        ("floor(1 + (2)", "never closed"),
        ("1 + 2)", "never opened"),
        ("2 y 3", "such as `*`"),
        ("Roll again", "the table's own name"),
        ("3d6kh4", "cannot keep 4"),
        ("4d6dl1", "`4d6kh3`"),
        ("2d6r1", "`reroll(d6, it == 1)`"),
        ("d1!", "for ever"),
        ("d6!2", "from 4 to 6"),
        ("d6!>=5", "write `d6!5`"),
        ("d6!!", "one `!`"),
        ("with(2d6, 1)", "names no roll"),
        ("with(r = 2d6)", "does nothing with its roll"),
        ("unit.stands d6", "`(unit.stands)d6`"),
        ("7 % 2", "per cent"),
        ("if a then 1", "no `else`"),
        ("if a else 1", "no `then`"),
        ("* 2", "missing before `*`"),
        ("max(1,)", "missing after `,`"),
        ("'Saxe", "never closed"),
        ("9223372036854775808", "too many digits"),
        ("0.0000000000000000001", "too many digits"),
    ] {
        assert!(refusal(text).contains(expected), "{text}: {}", refusal(text));
    }
}

#[test]
fn the_limits_are_exact_and_named() {
    let nested = |levels| format!("{}1{}", "(".repeat(levels), ")".repeat(levels));
    assert_eq!(parsed(&nested(40)), "1");
    assert!(refusal(&nested(41)).contains("40 levels"));
    assert!(refusal(&"-".repeat(9000)).contains("40 levels"));
    assert_eq!(parsed(&["1"; 200].join("+")).matches('+').count(), 199);
    assert!(refusal(&["1"; 201].join("+")).contains("200 steps"));
    assert_eq!(parsed(&format!("{}0", "if a then 1 else ".repeat(100))).matches("if").count(), 100);
    assert!(refusal(&"1".repeat(10_001)).contains("10000 characters"));
}

fn rendered_error(toml: &str) -> Option<String> {
    let document = Document::from_text("my.toml", toml, &[]).unwrap();
    let mut problems = Problems::default();
    Formula::read(document.get("when").unwrap(), "when", &mut problems);
    problems.finish(&document.sources).err().map(|error| error.to_string())
}

#[test]
fn an_error_points_at_the_offending_characters_unless_escapes_hide_them() {
    for (toml, marked) in [
        ("when = \"2 × a = 4\"", "my.toml:1:15\n"),
        ("when = '''\n  a and\n  b = 4'''", "my.toml:3:5\n"),
        ("when = \"a\\t= 4\"", "^^^^^^^^ to compare"),
    ] {
        let error = rendered_error(toml).unwrap();
        assert!(error.contains(marked), "{error}");
    }
}

/// Formulas written just as [`print`] writes them.
fn bracketed_formula() -> impl Strategy<Value = String> {
    let leaf = prop_oneof!["[1-9][0-9]{0,5}", "true|false|unit\\.hits|é_1|'a-b'"];
    leaf.prop_recursive(6, 40, 3, |inner| {
        (0..6, select(&SIGNS[..]), "d6|d100|D66|dav|d6!5", [inner.clone(), inner.clone(), inner]).prop_map(
            |(form, (_, sign), die, [a, b, c])| match form {
                0 => format!("(-{a})"),
                1 => format!("(not {a})"),
                2 => format!("(if {a} then {b} else {c})"),
                3 => format!("({a}){die}"),
                4 => format!("side.max({a}, {b})"),
                _ => format!("({a} {sign} {b})"),
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_printed_formula_parses_back_to_itself(text in bracketed_formula()) {
        prop_assert_eq!(parsed(&text), text);
    }

    #[test]
    fn any_text_parses_or_gets_an_error_with_a_place(
        text in r"(if |then |else |not |and |d6|kh|with\(|[-+*/<>=!(),.%'0-9 adx×é\n]|\PC){0,12}"
    ) {
        match rendered_error(&format!("when = {}", serde_json::json!(text))) {
            Some(error) => prop_assert!(error.contains("my.toml:1:"), "{error}"),
            None => {
                let tree = Formula::parse(&text, Span::default()).unwrap().expr;
                prop_assert_eq!(parsed(&text[tree.range.clone()]), print(&tree));
            }
        }
    }
}
