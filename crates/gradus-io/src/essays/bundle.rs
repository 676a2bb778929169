//! Folders and zips of documents. Nothing is unpacked to disk.

use std::io::Read;
use std::path::{Path, PathBuf};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use zip::ZipArchive;

use super::document;
use super::errors::unreadable;
use crate::file::{self, Held, Source};
use crate::findings::in_file;

const MAX_FILES: usize = 100_000;
const MAX_FOLDER_DEPTH: usize = 20;
const MAX_TEXT_BYTES: usize = 1 << 30;
/// Of all that a zip unpacks to.
const MAX_UNPACKED_BYTES: u64 = 8 << 30;
/// A zip with one of these members is a workbook or a document.
const OFFICE_PARTS: [&str; 4] = ["[Content_Types].xml", "mimetype", "xl/workbook.xml", "word/document.xml"];

/// One document, alone or in a folder or a zip.
pub(super) struct Member {
    /// Inside the folder or the zip, with `/`.
    pub name: String,
    /// What a message calls it.
    pub path: PathBuf,
    pub text: Result<String, Diagnostic>,
}

impl Member {
    pub fn of_file(path: &Path, name: String, held: &Held) -> Self {
        let text = held.open(path).map_err(file::unreadable).and_then(|(file, _)| document::read(path, file));
        Self { name, path: path.to_owned(), text }
    }
}

fn open_zip(path: &Path, held: &Held) -> Option<ZipArchive<Box<dyn Source>>> {
    // A pipe has no size, and can be read only once.
    let (file, _) = held.open(path).ok().filter(|&(_, size)| size > 0)?;
    ZipArchive::new(file).ok()
}

/// Whether a file is a zip that is no workbook, no document and no packed table.
pub(crate) fn is_archive(path: &Path, held: &Held) -> bool {
    match open_zip(path, held) {
        Some(archive) if file::only_table(&archive).is_some() => false,
        Some(archive) => !archive.file_names().flatten().any(|name| OFFICE_PARTS.contains(&&*name)),
        None => document::ending(path) == "zip",
    }
}

/// The names of the files in a zip of documents, in text order.
pub(crate) fn member_names(path: &Path, held: &Held) -> Vec<String> {
    let Some(archive) = open_zip(path, held).filter(|_| is_archive(path, held)) else { return Vec::new() };
    let mut names: Vec<String> = file::member_names(&archive).into_iter().map(|(_, name)| name).collect();
    names.sort();
    names
}

/// The bytes of one file in a zip, unless it is past the limit of a document.
pub(crate) fn member_bytes(path: &Path, held: &Held, name: &str) -> Option<Vec<u8>> {
    let mut archive = open_zip(path, held)?;
    let (index, _) = file::member_names(&archive).into_iter().find(|(_, other)| other == name)?;
    document::bounded(archive.by_index(index).ok()?).ok()
}

fn too_large() -> Diagnostic {
    Diagnostic::error(Kind::TooLarge, "the limit is 100,000 files with 1 GiB of text")
        .with_advice("give one assignment at a time")
}

fn cannot_open(cause: impl std::fmt::Display) -> Diagnostic {
    unreadable(&format!("cannot read it ({cause})"), "check the path, or download it again")
}

/// The members that have been read, within the limits.
#[derive(Default)]
struct Bundle {
    members: Vec<Member>,
    text_bytes: usize,
}

impl Bundle {
    fn keep(&mut self, member: Member) -> Result<(), Diagnostic> {
        self.text_bytes += member.text.as_ref().map_or(0, String::len);
        self.members.push(member);
        if self.members.len() > MAX_FILES || self.text_bytes > MAX_TEXT_BYTES { Err(too_large()) } else { Ok(()) }
    }

    fn read_folder(&mut self, folder: &Path, held: &Held) -> Result<(), Diagnostic> {
        let name_of = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let walk = walkdir::WalkDir::new(folder).max_depth(MAX_FOLDER_DEPTH).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !file::is_litter(&name_of(entry.path()))) {
            let entry = entry.map_err(cannot_open)?;
            let path = entry.path();
            let is_walked = entry.depth() == 0 || (entry.file_type().is_dir() && entry.depth() < MAX_FOLDER_DEPTH);
            if path.is_file() {
                self.keep(Member::of_file(path, name_of(path), held))?;
            } else if !is_walked {
                let text = Err(unreadable("it is no file, or lies over 20 folders deep", "copy it here"));
                self.keep(Member { name: name_of(path), path: path.to_owned(), text })?;
            }
        }
        Ok(())
    }

    fn read_zip(&mut self, path: &Path, held: &Held) -> Result<(), Diagnostic> {
        let (file, _) = held.open(path).map_err(cannot_open)?;
        let mut archive = ZipArchive::new(file).map_err(cannot_open)?;
        let mut bytes_left = MAX_UNPACKED_BYTES;
        for (index, name) in file::member_names(&archive) {
            let text = match archive.by_index(index) {
                Ok(member) => {
                    let mut member = member.take(bytes_left);
                    let text = document::read(Path::new(&name), &mut member);
                    bytes_left = member.limit();
                    text
                }
                Err(error) => Err(unreadable(&format!("it cannot be unpacked ({error})"), "download it again")),
            };
            if bytes_left == 0 {
                return Err(too_large());
            }
            self.keep(Member { path: format!("{}/{name}", path.display()).into(), name, text })?;
        }
        Ok(())
    }
}

/// Everything in a folder or a zip, in the order of the names.
pub(super) fn members(path: &Path, held: &Held) -> Result<Vec<Member>, Diagnostic> {
    let mut bundle = Bundle::default();
    let outcome = if held.is_folder(path) { bundle.read_folder(path, held) } else { bundle.read_zip(path, held) };
    outcome.map_err(|error| error.at(in_file(path)))?;
    bundle.members.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(bundle.members)
}
