//! Scenario files as a designer meets them.

mod any_input;
mod files;
mod layers;
mod reading;
mod rosters;

use std::sync::Arc;

use crate::source::Disk;
use proptest::test_runner::{Config, RngSeed};

use super::{Document, Error};

const BUILTINS: [(&str, &str); 3] = [
    ("skirmish", "turns = 3\n[recovery]\nwinner = '70%'\nloser = '50%'"),
    ("long-war", "extends = 'skirmish'\nturns = 30"),
    ("skirmish/supply", "[supply]"),
];

/// A folder of files that lasts as long as a test.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn open(&self, name: &str) -> Result<Document, Error> {
        let document = Document::open(Arc::new(Disk), &self.path(name), &BUILTINS)?;
        document.check_sheets().map(|()| document)
    }
}

fn document(text: &str) -> Result<Document, Error> {
    Document::from_text("my.toml", text, &BUILTINS)
}

fn shown(document: &Document, key: &str) -> String {
    document.get(key).unwrap_or_else(|| panic!("no `{key}`")).to_toml()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, expected: &[&str]) {
    let Err(error) = result else { panic!("accepted, but expected {expected:?}") };
    println!("{error}\n");
    for part in expected {
        assert!(error.to_string().contains(part), "expected {part:?} in{error:?}");
    }
}

/// The same text in each encoding that spreadsheets and editors save.
fn encodings(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    [
        text.into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(&windows).0.into(),
    ]
}

/// Settings for a property test that plays the same cases every time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
