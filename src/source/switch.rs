//! Sections that `enabled = false` switches off.

use serde_json::json;

use super::{Node, Problems, Read, join_key};

/// A section that may be left out or switched off. One that is switched off is still read and checked.
#[derive(Clone, Debug)]
pub struct Switch<T> {
    /// `None` if the section is missing, or holds nothing but `enabled = false`.
    pub settings: Option<T>,
    /// Whether the rule is in play.
    pub enabled: bool,
}

impl<T: Read> Read for Switch<T> {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        let mut rest = node.clone();
        let switch = rest.as_table_mut().and_then(|table| table.remove("enabled"));
        let enabled = switch.map_or(Some(true), |switch| bool::read(&switch, &join_key(path, "enabled"), problems));
        if enabled == Some(false) && rest.as_table().is_some_and(|table| table.is_empty()) {
            return Self::absent();
        }
        Some(Switch { settings: Some(T::read(&rest, path, problems)?), enabled: enabled? })
    }

    fn schema() -> serde_json::Value {
        let mut schema = T::schema();
        let about = "`false` switches this off.";
        schema["properties"]["enabled"] = json!({ "type": "boolean", "default": true, "description": about });
        schema
    }

    fn absent() -> Option<Self> {
        Some(Switch { settings: None, enabled: false })
    }
}
