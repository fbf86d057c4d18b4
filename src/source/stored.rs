//! `run.json`: a resolved scenario with its seed, its runs and the question that was put, which is enough to repeat a run.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::ser::Error as _;
use serde::{Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use super::node::MOST_NESTING;
use super::toml_text::{between_quotes, plain_decimal, too_deep};
use super::{Diagnostic, Node, NodeTable, NodeValue, Span};

const FORMAT: u32 = 1;

/// How the run in a `run.json` was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredRun {
    /// The seed of its dice.
    pub seed: u64,
    /// How many campaigns were played.
    pub runs: u64,
    /// The variant that its scenario already has laid on, or `base`.
    pub variant: String,
}

/// All else that decides a command's result. A `run.json` may have none of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct StoredQuestion {
    /// The command, such as `sweep`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The least change in a share that a player would notice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    /// The command's own arguments.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub arguments: Map<String, Json>,
    /// The other rules that were played, where the scenario's own variants do not give them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub compared: Vec<StoredRival>,
    /// Under `KEY=VALUE`, a side's units at each swept value that needs its sheet.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub swept_units: BTreeMap<String, Node>,
}

/// Rules that a scenario was compared with.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StoredRival {
    /// The file or variant, as typed.
    pub name: String,
    /// What results call it.
    pub label: String,
    /// Every setting, with all layers laid on.
    pub scenario: Node,
}

#[derive(Serialize)]
struct RunFile<'a> {
    format: u32,
    version: &'a str,
    seed: u64,
    runs: u64,
    variant: &'a str,
    #[serde(flatten)]
    question: &'a StoredQuestion,
    scenario: &'a Node,
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            NodeValue::Table(table) => out.collect_map(table.iter().map(|(key, node)| (key.value, node))),
            NodeValue::Array(items) => out.collect_seq(items),
            NodeValue::Text(text) => out.serialize_str(text),
            NodeValue::Number(number) => {
                RawValue::from_string(number.clone()).map_err(S::Error::custom)?.serialize(out)
            }
            NodeValue::Bool(truth) => out.serialize_bool(*truth),
        }
    }
}

pub(super) fn write(scenario: &Node, seed: u64, runs: u64, variant: &str, question: &StoredQuestion) -> String {
    let run = RunFile { format: FORMAT, version: env!("CARGO_PKG_VERSION"), seed, runs, variant, question, scenario };
    serde_json::to_string_pretty(&run).expect("a number node holds decimal text") + "\n"
}

/// The scenario and the settings in the text of a `run.json`, which lies at `span`.
pub(super) fn read(text: &str, span: Span) -> Result<(Node, (StoredRun, StoredQuestion)), Diagnostic> {
    let json = JsonText { text, span };
    let whole: &RawValue = serde_json::from_str(text).map_err(|error| json.damaged(text, &error))?;
    let run = json.node(whole.get(), 0)?;
    let foreign = |key: &str| {
        Diagnostic::error(format!("this is not a `run.json` that musterroll wrote: `{key}` is missing or wrong"))
            .at(run.get(key).unwrap_or(&run).span)
            .mend("use the `run.json` from an `--out` folder, or a scenario in TOML")
    };
    let text_of = |key: &str| run.get(key).and_then(Node::as_text).ok_or_else(|| foreign(key));
    let number = |key: &str| text_of(key)?.parse::<u64>().map_err(|_| foreign(key));
    let format = number("format")?;
    if format > FORMAT.into() {
        return Err(Diagnostic::error(format!("this run was saved in format {format}, by a newer musterroll"))
            .at(run.get("format").unwrap_or(&run).span)
            .mend(format!("this version reads format {FORMAT}: install a newer one")));
    }
    let stored = StoredRun { seed: number("seed")?, runs: number("runs")?, variant: text_of("variant")?.to_owned() };
    let scenario = run.get("scenario").filter(|node| node.as_table().is_some()).ok_or_else(|| foreign("scenario"))?;
    Ok((scenario.clone(), (stored, StoredQuestion::of(&run).map_err(foreign)?)))
}

impl StoredQuestion {
    /// The question in a run, or else the key that is wrong.
    fn of(run: &Node) -> Result<StoredQuestion, &'static str> {
        fn optional<T>(run: &Node, key: &'static str, read: fn(&Node) -> Option<T>) -> Result<Option<T>, &'static str> {
            run.get(key).map(|node| read(node).ok_or(key)).transpose()
        }
        let margin = |node: &Node| node.as_text()?.parse().ok().filter(|&margin| margin > 0.0 && margin < 0.5);
        let rivals = |node: &Node| match &node.value {
            NodeValue::Array(rivals) => rivals.iter().map(StoredRival::of).collect(),
            _ => None,
        };
        let units =
            |node: &Node| Some(node.as_table()?.iter().map(|(key, it)| (key.to_string(), it.clone())).collect());
        Ok(StoredQuestion {
            command: optional(run, "command", |node| node.as_text().map(str::to_owned))?,
            margin: optional(run, "margin", margin)?,
            arguments: optional(run, "arguments", |node| node.to_json().as_object().cloned())?.unwrap_or_default(),
            compared: optional(run, "compared", rivals)?.unwrap_or_default(),
            swept_units: optional(run, "swept_units", units)?.unwrap_or_default(),
        })
    }
}

impl StoredRival {
    fn of(node: &Node) -> Option<StoredRival> {
        let text = |key| node.get(key)?.as_text().map(str::to_owned);
        let scenario = node.get("scenario").filter(|scenario| scenario.as_table().is_some())?.clone();
        Some(StoredRival { name: text("name")?, label: text("label")?, scenario })
    }
}

/// JSON read one level at a time as slices of its text, which keeps each value's place and each number's digits.
#[derive(Clone, Copy)]
struct JsonText<'a> {
    text: &'a str,
    span: Span,
}

impl JsonText<'_> {
    fn node(self, typed: &str, depth: usize) -> Result<Node, Diagnostic> {
        let mut span = self.span.of_slice(self.text, typed);
        // A compared scenario starts three levels down.
        if depth > MOST_NESTING + 3 {
            return Err(too_deep().at(span));
        }
        let damaged = |error| self.damaged(typed, &error);
        let value = match typed.bytes().next() {
            Some(b'{') => {
                let mut table = NodeTable::default();
                for (key, item) in serde_json::Deserializer::from_str(typed).deserialize_map(Pairs).map_err(damaged)? {
                    let key = self.node(key.get(), depth)?;
                    table.insert(key.as_text().unwrap_or_default(), key.span, self.node(item.get(), depth + 1)?);
                }
                NodeValue::Table(table)
            }
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(typed).map_err(damaged)?;
                NodeValue::Array(items.iter().map(|item| self.node(item.get(), depth + 1)).collect::<Result<_, _>>()?)
            }
            Some(b'"') => {
                let text: String = serde_json::from_str(typed).map_err(damaged)?;
                span = between_quotes(typed, &text, span);
                NodeValue::Text(text)
            }
            Some(b't' | b'f') => NodeValue::Bool(typed == "true"),
            _ => NodeValue::Number(plain_decimal(typed).ok_or_else(|| {
                Diagnostic::error(format!("a scenario cannot hold `{typed}`")).at(span).mend("leave this key out")
            })?),
        };
        Ok(Node { value, span })
    }

    fn damaged(self, typed: &str, error: &serde_json::Error) -> Diagnostic {
        let lines: usize = typed.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = (lines + error.column().saturating_sub(1)).min(typed.len());
        Diagnostic::error(format!("this JSON is damaged: {error}"))
            .at(self.span.of_slice(self.text, typed).part(offset..offset))
    }
}

struct Pairs;

impl<'de> Visitor<'de> for Pairs {
    type Value = Vec<(&'de RawValue, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
