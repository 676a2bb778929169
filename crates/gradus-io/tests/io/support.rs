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
