//! A scratch folder to run the command in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A row of a CSV table, by column name.
pub type Row = HashMap<String, String>;

/// Every value of `--model`.
pub const MODELS: [&str; 8] = ["auto", "linked", "pg1", "bivariate", "bivariate-pooled", "paas", "mean", "median"];

/// A temporary folder, which is removed when this is dropped.
pub struct Sandbox {
    folder: tempfile::TempDir,
    /// Whether its commands may download encoders. They go into the user's own cache, so that each comes only once.
    pub has_model_hub: bool,
}

/// What a finished command gave: its exit status, standard output and standard error.
#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Sandbox {
    pub fn empty() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), has_model_hub: false }
    }

    /// Holds these files, each a name and a text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::empty();
        for (name, text) in files {
            sandbox.write(name, text);
        }
        sandbox
    }

    /// Holds the example class as reviews.csv and teacher.csv.
    pub fn example() -> Self {
        let sandbox = Self::empty();
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("example");
        for name in ["reviews.csv", "teacher.csv"] {
            std::fs::copy(folder.join(name), sandbox.path(name)).unwrap();
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `gradus` with these arguments, which are split at spaces, to be run in this folder.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gradus"));
        command.current_dir(self.folder.path()).args(line.split_whitespace());
        // No test may use the token or the keyring of whoever runs it.
        command.env_remove("GRADUS_TOKEN").env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        command.env("XDG_CACHE_HOME", self.path("cache"));
        if self.has_model_hub {
            command.env("HF_HUB_CACHE", aea_encoder::Hub::from_environment().cache);
        } else {
            command.env("HF_HUB_CACHE", self.path("hub")).env("HF_HUB_OFFLINE", "1");
        }
        command
    }

    pub fn run(&self, line: &str) -> Output {
        Output::of(&mut self.command(line))
    }

    /// Runs a command that must succeed, with `--format csv`.
    pub fn ok(&self, line: &str) -> Output {
        let output = self.run(&format!("{line} --format csv"));
        assert_eq!(output.status, 0, "{line}: {}", output.err);
        output
    }

    /// Runs a command that must be refused with all these words.
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let output = self.run(line);
        assert!(output.status == 2 && output.out.is_empty(), "{line}: {output:?}");
        assert!(words.iter().all(|word| output.err.contains(word)), "{line}: {}", output.err);
    }
}

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no {column} in {row:?}"))
}
