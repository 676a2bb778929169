//! A scratch folder to run the command in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

pub type Row = HashMap<String, String>;

pub const MODELS: [&str; 8] = ["auto", "linked", "pg1", "bivariate", "bivariate-pooled", "paas", "mean", "median"];

pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Done {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    /// Holds the example class as reviews.csv and teacher.csv.
    pub fn example() -> Self {
        let read = |name| std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("example").join(name));
        Self::with(&[("reviews.csv", &read("reviews.csv").unwrap()), ("teacher.csv", &read("teacher.csv").unwrap())])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gradus"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Done {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Done { status: output.status.code().unwrap(), out, err }
    }

    /// Runs a call that must work, and prints CSV.
    pub fn ok(&self, line: &str) -> Done {
        let done = self.run(&format!("{line} --format csv"));
        assert_eq!(done.status, 0, "{line}: {}", done.err);
        done
    }

    /// Runs a call that must be refused with all these words.
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let done = self.run(line);
        assert!(done.status == 2 && done.out.is_empty(), "{line}: {done:?}");
        assert!(words.iter().all(|word| done.err.contains(word)), "{line}: {}", done.err);
    }
}

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no {column} in {row:?}"))
}
