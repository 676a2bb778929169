//! Files in memory, and short ways to look at what was read.

use std::io::Write;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Severity;
use gradus_io::Sources;

pub fn sources(reviews: &[(&str, &[u8])]) -> Sources {
    let mut sources = Sources::new(reviews.iter().map(|(name, _)| name));
    for &(name, bytes) in reviews {
        sources.held.insert(name, bytes);
    }
    sources
}

pub fn messages(diagnostics: &[Diagnostic], severity: Severity) -> Vec<String> {
    diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).map(Diagnostic::to_string).collect()
}

pub fn row_of(diagnostic: &Diagnostic) -> Option<u32> {
    diagnostic.place.as_ref()?.row
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A table of reviews, with choices of columns such as `grader=Name`.
pub fn table(text: &str, choices: &[&str]) -> Sources {
    let mut sources = sources(&[("in.csv", text.as_bytes())]);
    let pairs = choices.iter().map(|choice| choice.split_once('=').unwrap());
    sources.columns = pairs.map(|(role, header)| (role.to_owned(), header.to_owned())).collect();
    sources
}

/// Each grade as `grader>submission=grade`, after its assignment if that has a name.
pub fn grades(sources: &Sources) -> String {
    let records = sources.read_unchecked().unwrap_or_else(|error| panic!("{error}")).records;
    let table = gradus_io::reviews_table(&records);
    let line = |row: &[gradus_io::Cell<'_>]| {
        let [assignment, submission, grader] = [0, 1, 2].map(|column| row[column].text().unwrap());
        let slash = if assignment.is_empty() { "" } else { "/" };
        format!("{assignment}{slash}{grader}>{submission}={}", row[3].number().unwrap())
    };
    table.rows().map(line).collect::<Vec<_>>().join(" ")
}

pub fn refusal(sources: &Sources) -> String {
    sources.read().map(|_| grades(sources)).unwrap_err().to_string()
}

/// All that is said of files that can be read.
pub fn remarks(sources: &Sources) -> String {
    sources.read().unwrap().diagnostics.iter().map(|remark| format!("{remark}\n")).collect()
}

pub fn with_roster(mut sources: Sources, roster: &str) -> Sources {
    sources.held.insert("roster.csv", roster.as_bytes());
    sources.roster = Some("roster.csv".into());
    sources
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in {text}");
    }
}
