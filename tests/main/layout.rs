//! The shape of the source tree.

use std::path::PathBuf;

use crate::tree::{root, texts_under};

const LAYERS: [&str; 11] =
    ["cli", "report", "analysis", "simulate", "campaign", "rules", "army", "formula", "program", "machine", "source"];

fn code_of(layer: &str) -> Vec<(PathBuf, String)> {
    let files = texts_under(root().join("src").join(layer), "rs");
    assert!(!files.is_empty(), "{layer} is missing");
    files
}

#[test]
fn imports_run_downward_only() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for (file, code) in code_of(layer) {
            let upward = LAYERS[..depth].iter().find(|above| code.contains(&format!("crate::{above}")));
            assert_eq!(upward, None, "{} imports from above", file.display());
        }
    }
}

#[test]
fn rules_never_import_each_other() {
    for (file, code) in code_of("rules") {
        let is_whole_rule = file.parent().unwrap().ends_with("rules");
        let reaches_out =
            code.contains("crate::rules") || code.contains(if is_whole_rule { "super::" } else { "super::super" });
        assert!(!reaches_out, "{} imports another rule", file.display());
    }
}
