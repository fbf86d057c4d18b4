//! A tree as TOML text.

use toml_edit::{DocumentMut, Item, Key, Table, Value};
use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::{Node, NodeValue, join_key};

/// Text in double quotes and on one line, as the manual writes it. Left alone, `toml_edit` picks among four forms.
pub(super) fn quote(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

/// A key in the same quotes as messages give it.
fn toml_key(key: &str) -> Key {
    join_key("", key).parse().unwrap_or_else(|_| key.into())
}

impl Node {
    /// The value as TOML on one line.
    pub fn to_toml(&self) -> String {
        self.to_toml_value().to_string()
    }

    /// A table as a whole file, with a `[section]` for each table in it. A list of tables has one to a line.
    pub fn to_toml_file(&self) -> String {
        DocumentMut::from(self.to_section()).to_string()
    }

    /// The value, ready to be put into a file that is being edited.
    pub fn to_toml_value(&self) -> Value {
        // A value that `toml_edit` has parsed keeps its spelling, and so a decimal keeps all its digits.
        match &self.value {
            NodeValue::Table(table) => table.iter().map(|(key, node)| (toml_key(&key), node.to_toml_value())).collect(),
            NodeValue::Array(items) => items.iter().map(Node::to_toml_value).collect(),
            NodeValue::Text(text) => quote(text).parse().unwrap_or_else(|_| text.into()),
            NodeValue::Number(number) => {
                number.parse().unwrap_or_else(|_| number.parse::<f64>().map_or_else(|_| number.into(), Value::from))
            }
            NodeValue::Bool(truth) => (*truth).into(),
        }
    }

    fn to_section(&self) -> Table {
        let mut section: Table = self.entries().map(|(key, node)| (toml_key(&key), node.to_item())).collect();
        // A table of nothing but tables needs no header of its own.
        section.set_implicit(!section.is_empty());
        section
    }

    fn to_item(&self) -> Item {
        if self.as_table().is_some() {
            return self.to_section().into();
        }
        let mut value = self.to_toml_value();
        if let Some(list) = value.as_array_mut().filter(|list| list.iter().any(Value::is_inline_table)) {
            list.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
            list.set_trailing_comma(true);
            list.set_trailing("\n");
        }
        value.into()
    }
}
