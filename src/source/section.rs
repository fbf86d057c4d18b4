//! Sections with fixed keys, and fixed sets of words. One declaration gives the type, its reading and its schema.

use itertools::Itertools;
use serde_json::{Map, Value as Json, json};

use super::toml_text::TomlText;
use super::{Diagnostic, Node, NodeTable, NodeValue, Problems, Read, Span, closest, join_key, mismatch};

/// Declares structs that are read from tables, each with a `span` field for the table's place.
///
/// A field is required, unless it is an `Option` or has a default in TOML (`rounding: Rounding = r#""down""#`).
/// Ending the fields with `; ..rest: Named<T>` collects all other keys, which are otherwise errors.
#[allow(unused_macros)]
macro_rules! settings {
    ($(
        $(#[doc = $about:literal])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $doc:literal])* $field:ident: $type:ty $(= $default:expr)?),* $(,)?
            $(; $(#[doc = $rest_doc:literal])* .. $rest:ident: $rest_type:ty $(,)?)?
        }
    )+) => {$(
        $(#[doc = $about])*
        #[derive(Clone, Debug)]
        $visibility struct $name {
            $($(#[doc = $doc])* pub $field: $type,)*
            $($(#[doc = $rest_doc])* pub $rest: $rest_type,)?
            /// Where the table was written.
            #[allow(dead_code)]
            pub span: $crate::source::Span,
        }

        impl $name {
            /// The names of the fields.
            pub const FIELDS: &[&str] = &[$(stringify!($field)),*];
        }

        impl $crate::source::Read for $name {
            fn read(node: &$crate::source::Node, path: &str, problems: &mut $crate::source::Problems) -> Option<Self> {
                let mut section = $crate::source::SectionReader::open(node, path, Self::FIELDS, problems)?;
                $(let $field = section.field::<$type>(stringify!($field), None $(.or(Some($default)))?);)*
                $(let $rest = section.rest::<$rest_type>();)?
                section.close();
                Some(Self { $($field: $field?,)* $($rest: $rest?,)? span: node.span })
            }

            fn schema() -> serde_json::Value {
                $crate::source::SectionSchema::default()
                    $(.field::<$type>(stringify!($field), &[$($doc),*], None $(.or(Some($default)))?))*
                    $(.rest::<$rest_type>())?
                    .finish(&[$($about),*])
            }
        }
    )+};
}
pub(crate) use settings;

/// Declares enums that are read from one of a fixed set of words: `Down = "down"`.
#[allow(unused_macros)]
macro_rules! keywords {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[doc = $doc:literal])* $variant:ident = $word:literal),+ $(,)?
        }
    )+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility enum $name {
            $($(#[doc = $doc])* $variant,)+
        }

        impl $name {
            /// Every choice, in the order declared.
            pub const ALL: [Self; [$($word),+].len()] = [$(Self::$variant),+];

            /// The word that a scenario uses.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl $crate::source::Read for $name {
            fn read(node: &$crate::source::Node, path: &str, problems: &mut $crate::source::Problems) -> Option<Self> {
                let meant = || $crate::source::closest(node.as_text()?, [$($word),+]);
                let found = problems.keep($crate::source::read_keyword(node, path, &[$($word),+]));
                let nearest = || Self::ALL.into_iter().find(|word| Some(word.name()) == meant());
                found.map(|index| Self::ALL[index]).or_else(nearest)
            }

            fn schema() -> serde_json::Value {
                $crate::source::keyword_schema(&[$(($word, &[$($doc),*])),+])
            }
        }
    )+};
}
pub(crate) use keywords;

/// A table that `settings!` is reading.
pub struct SectionReader<'a> {
    span: Span,
    table: &'a NodeTable,
    path: &'a str,
    keys: Vec<&'static str>,
    /// The entries that are no field's.
    others: NodeTable,
    problems: &'a mut Problems,
    missing: Vec<&'static str>,
}

impl<'a> SectionReader<'a> {
    /// Starts on a node that should be a table with these fields.
    pub fn open(node: &'a Node, path: &'a str, fields: &[&'static str], problems: &'a mut Problems) -> Option<Self> {
        let keys = fields.iter().map(|field| key_of(field)).collect_vec();
        let Some(table) = node.as_table() else {
            let mend = format!("write a table, such as {{ {} = ... }}", keys.first().unwrap_or(&"name"));
            problems.push(mismatch(node, path, "a table").mend(mend));
            return None;
        };
        let mut others = NodeTable::default();
        for (key, node) in table.iter().filter(|(key, _)| !keys.contains(key)) {
            others.insert(key.value, key.span, node.clone());
        }
        Some(Self { span: node.span, table, path, keys, others, problems, missing: Vec::new() })
    }

    /// Reads one field, or else its default.
    pub fn field<T: Read>(&mut self, field: &'static str, default: Option<&str>) -> Option<T> {
        let key = key_of(field);
        let path = join_key(self.path, key);
        // A slip for this key is reported on closing. Reading it as meant lets the rest of the file be checked.
        let slip =
            || self.others.iter().find(|(other, _)| closest(other, &self.keys) == Some(&key)).map(|(_, node)| node);
        match (self.table.get(key).or_else(|| default.is_none().then(slip)?), default) {
            (Some(node), _) => T::read(node, &path, self.problems),
            (None, Some(default)) => T::read(&default_node(default), &path, self.problems),
            (None, None) => T::absent().or_else(|| {
                self.missing.push(key);
                None
            }),
        }
    }

    /// Reads all the keys that are no field's, as one table.
    pub fn rest<T: Read>(&mut self) -> Option<T> {
        let others = Node { value: NodeValue::Table(std::mem::take(&mut self.others)), span: self.span };
        T::read(&others, self.path, self.problems)
    }

    /// Reports unknown keys, and the missing keys that none of them is a slip for.
    pub fn close(mut self) {
        let place = if self.path.is_empty() { "the scenario".to_owned() } else { format!("[{}]", self.path) };
        for (key, _) in self.others.iter() {
            if self.problems.has_enough() {
                return;
            }
            let meant = closest(&key, &self.keys);
            self.missing.retain(|missing| Some(missing) != meant);
            let message = format!("unknown key `{key}` in {place}");
            self.problems.push(Diagnostic { message, ..Diagnostic::unknown("key", &key, &self.keys).at(key.span) });
        }
        for key in self.missing {
            let error = Diagnostic::error(format!("`{key}` is missing from {place}"));
            self.problems.push(error.at(self.span).mend(format!("add `{key} = ...`")));
        }
    }
}

/// The JSON Schema that `settings!` is building.
#[derive(Default)]
pub struct SectionSchema {
    properties: Map<String, Json>,
    required: Vec<&'static str>,
    others: Option<Json>,
}

impl SectionSchema {
    /// Adds a field.
    pub fn field<T: Read>(mut self, field: &'static str, doc: &[&str], default: Option<&str>) -> Self {
        let mut schema = described(T::schema(), doc);
        match default {
            Some(default) => schema["default"] = default_node(default).to_json(),
            None if T::absent().is_none() => self.required.push(key_of(field)),
            None => {}
        }
        self.properties.insert(key_of(field).to_owned(), schema);
        self
    }

    /// Allows the other keys that the table `T` allows.
    pub fn rest<T: Read>(self) -> Self {
        Self { others: Some(T::schema().get("additionalProperties").cloned().unwrap_or(true.into())), ..self }
    }

    /// The finished schema.
    pub fn finish(self, doc: &[&str]) -> Json {
        let others = self.others.unwrap_or(false.into());
        let mut schema = json!({ "type": "object", "properties": self.properties, "additionalProperties": others });
        if !self.required.is_empty() {
            schema["required"] = self.required.into();
        }
        described(schema, doc)
    }
}

/// The schema of a table that has the keys of both.
pub fn join_schemas(mut first: Json, second: Json) -> Json {
    if let (Some(keys), Some(more)) = (first["properties"].as_object_mut(), second["properties"].as_object()) {
        keys.extend(more.clone());
    }
    first
}

/// Which of `words` a node holds, for `keywords!`.
pub fn read_keyword(node: &Node, path: &str, words: &[&str]) -> Result<usize, Diagnostic> {
    let Some(word) = node.as_text() else {
        let choices = words.iter().map(|word| format!("\"{word}\"")).join(", ");
        return Err(mismatch(node, path, "a word in quotes").mend(format!("choose from {choices}")));
    };
    words.iter().position(|known| *known == word).ok_or_else(|| Diagnostic {
        message: format!("`{path}` cannot be `{word}`"),
        ..Diagnostic::unknown("word", word, words).at(node.span)
    })
}

/// The JSON Schema of some words, each with the lines of its doc comment, for `keywords!`.
pub fn keyword_schema(words: &[(&str, &[&str])]) -> Json {
    let choices = words.iter().map(|(word, doc)| described(json!({ "const": word }), doc)).collect_vec();
    json!({ "type": "string", "enum": words.iter().map(|(word, _)| word).collect_vec(), "oneOf": choices })
}

fn key_of(field: &'static str) -> &'static str {
    field.trim_start_matches("r#")
}

fn default_node(text: &str) -> Node {
    let parsed = TomlText { text, span: Span::default() }.value();
    parsed.unwrap_or_else(|_| panic!("the default `{text}` in a `settings!` declaration is not TOML"))
}

fn described(mut schema: Json, doc: &[&str]) -> Json {
    if !doc.is_empty() {
        schema["description"] = doc.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).join(" ").into();
    }
    schema
}
