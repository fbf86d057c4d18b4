use serde_json::json;

use crate::source::{Document, Either, Error, Named, OneOrMany, Problems, Read, keywords, settings};

keywords! {
    /// How to round.
    pub enum Rounding {
        /// Drop the fraction.
        Down = "down",
        Up = "up",
    }
}

settings! {
    /// What comes
    /// back.
    pub struct Recovery {
        /// The loser's share.
        loser: String,
        rounding: Rounding = r#""down""#,
        limit: Option<i64>,
        r#do: Vec<String> = "[]",
    }

    pub struct Rows {
        roll: String;
        ..rest: Named<OneOrMany<i64>>
    }

    pub struct Rules {
        recovery: Option<Either<bool, Recovery>>,
        tables: Named<Rows> = "{}",
    }
}

fn read(text: &str) -> Result<Rules, Error> {
    let document = Document::from_text("my.toml", text, &[])?;
    let mut problems = Problems::default();
    let rules = Rules::read(&document.root, "", &mut problems);
    problems.finish(&document.sources)?;
    Ok(rules.unwrap())
}

#[test]
fn keys_that_are_left_out_take_their_defaults() {
    let rules = read("[recovery]\nloser = '50%'\ndo = ['x']").unwrap();
    let Some(Either::Table(recovery)) = rules.recovery else { panic!("a table was given") };
    assert_eq!((recovery.loser.as_str(), recovery.rounding, recovery.limit), ("50%", Rounding::Down, None));
    assert_eq!(recovery.r#do, ["x"]);
    assert!(rules.tables.is_empty());
}

#[test]
fn the_designers_own_keys_are_collected_in_order() {
    let rules = read("[tables.injury]\n'2-6' = [1, 2]\nroll = 'd6'\n1 = 0").unwrap();
    let injury = rules.tables.get("injury").unwrap();
    assert_eq!(injury.roll, "d6");
    let rows: Vec<_> = injury.rest.iter().map(|(key, row)| (key.as_str(), row.0.clone())).collect();
    assert_eq!(rows, [("2-6", vec![1, 2]), ("1", vec![0])]);
}

#[test]
fn a_misspelt_key_is_one_error_with_its_line_and_mend() {
    let expected = r#"error: unknown key `looser` in [recovery]
 --> my.toml:2:1
  |
2 | looser = "50%"
  | ^^^^^^ did you mean `loser`?"#;
    assert_eq!(read("[recovery]\nlooser = \"50%\"").unwrap_err().to_string(), expected);
}

#[test]
fn every_fault_is_reported_in_one_go() {
    let text = read("[recovery]\nrounding = 'dwon'\nlimit = '3'\ndo = [true, []]\n[tables.t]\nroll = 6\n1 = 0.5");
    let text = text.unwrap_err().to_string();
    for expected in [
        "`loser` is missing from [recovery]",
        "did you mean `down`?",
        "take the quotes away",
        "`recovery.do.1` should be text in quotes, not `true`",
        "`recovery.do.2` should be text in quotes, not a list",
        "`tables.t.1` should be a whole number, not `0.5`",
    ] {
        assert!(text.contains(expected), "{expected}\n{text}");
    }
}

#[test]
fn the_schema_holds_keys_defaults_and_descriptions() {
    let schema = Recovery::schema();
    assert_eq!(schema["description"], "What comes back.");
    assert_eq!(schema["required"], json!(["loser"]));
    assert_eq!(schema["additionalProperties"], false);
    assert_eq!(schema["properties"]["loser"]["description"], "The loser's share.");
    assert_eq!(schema["properties"]["rounding"]["enum"], json!(["down", "up"]));
    assert_eq!(schema["properties"]["do"]["default"], json!([]));
    assert_eq!(Rows::schema()["additionalProperties"], OneOrMany::<i64>::schema());
}
