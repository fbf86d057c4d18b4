//! The shape of the source tree.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 11] =
    ["cli", "report", "analysis", "simulate", "campaign", "rules", "army", "formula", "program", "machine", "source"];

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then_some(path)),
    }
}

fn code_of(layer: &str) -> Vec<(PathBuf, String)> {
    let files = files_under(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
    assert!(!files.is_empty(), "{layer} is missing");
    files.into_iter().map(|file| (file.clone(), fs::read_to_string(file).unwrap())).collect()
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
