//! Files that were dropped, and have not been added to the course yet.

use std::path::Path;

use gradus_course::Draft;
use gradus_io::Content;

use crate::request::UploadedFile;

/// Dropped files, with what can be chosen in each. It is worked out once, since a file may be large.
pub(crate) struct Upload {
    /// The files, with no choices but those that the course recalls for them.
    pub draft: Draft,
    /// In the order of the draft's files.
    pub outlines: Vec<FileOutline>,
}

/// The parts of one file.
pub(crate) struct FileOutline {
    /// A workbook's sheets.
    pub sheets: Vec<String>,
    /// The documents in a zip.
    pub members: Vec<String>,
    /// A table's headers, while no sheet is chosen.
    pub headers: Vec<String>,
    /// Whether it seems to be running text, in which a line with commas only looks like a header.
    pub is_prose: bool,
}

impl Upload {
    pub fn new(files: Vec<UploadedFile>) -> Self {
        let mut draft = Draft::default();
        for file in files {
            draft.add(&file.name, file.bytes);
        }
        let outline = |(name, _): &(String, Content)| {
            let path = Path::new(name);
            let held = draft.held();
            FileOutline {
                sheets: held.sheets(path),
                members: held.members(path),
                headers: held.headers(path),
                is_prose: held.guess(path) == Content::Material,
            }
        };
        let outlines = draft.files.iter().map(outline).collect();
        Self { draft, outlines }
    }
}
