//! Reading the project's own files.

use std::fs;
use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn texts_under(path: PathBuf, extension: &str) -> Vec<(PathBuf, String)> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| texts_under(entry.unwrap().path(), extension)).collect(),
        Err(_) if path.extension().is_some_and(|own| own == extension) => {
            vec![(path.clone(), fs::read_to_string(path).unwrap().replace('\r', ""))]
        }
        Err(_) => Vec::new(),
    }
}
