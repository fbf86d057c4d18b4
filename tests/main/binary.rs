//! Running the `musterroll` binary in a folder of its own.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;

/// Two even armies of eight units, over ten quick battles.
pub const EVEN_ARMIES: &str = r#"
name = "Even armies"
turns = 10
troops.line = { arm = "infantry", stands = 6, hits_per_stand = 3 }
recovery = { winner = "70%", draw = "60%", loser = "50%" }
policies.merge_early.disband = "unit.hits <= unit.full / 3"
variants.generous.sides.blue.recovery.loser = "60%"

[sides.blue]
policy = "merge_early"
units = [{ troops = "line", count = 6 }, { troops = "line", stands = 4, count = 2 }]

[sides.red]
policy = "merge_early"
units = [{ troops = "line", count = 6 }, { troops = "line", stands = 4, count = 2 }]

[battle]
model = "quick"
roll = "1d6 + floor(side.hits / 30)"
draw_within = 0
losses = { winner = "1d6 - 1", draw = "1d6", loser = "2d6" }

[merging]
"#;

/// A folder that lasts as long as a test.
pub struct Desk(tempfile::TempDir);

pub struct Finished {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| std::fs::write(desk.path(name), text).unwrap());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// The rows of a CSV file, each by the names of its columns.
    pub fn rows(&self, name: &str) -> Vec<HashMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// The binary with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_musterroll"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn attempt(&self, arguments: &str) -> Finished {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Finished { code: output.status.code().unwrap(), out, err }
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let Finished { code, out, err } = self.attempt(arguments);
        assert_eq!(code, 0, "{arguments}\n{out}\n{err}");
        out
    }
}

#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}

#[track_caller]
pub fn assert_near(seen: f64, expected: f64, within: f64) {
    assert!((seen - expected).abs() <= within, "{seen} is not within {within} of {expected}");
}
