//! Folders and zips of documents. Nothing is unpacked to disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{EssayText, document, names};
use crate::cells;
use crate::file::Held;
use crate::problem::{Findings, Problem};

const MAX_FILES: usize = 100_000;
const MAX_DEPTH: usize = 20;
/// Of all the text, and of all that a zip unpacks to.
const MAX_TEXT: usize = 1 << 30;
const MAX_UNPACKED: u64 = 8 << 30;

pub(super) struct Member {
    /// Inside the folder or the zip, with `/`.
    name: String,
    pub shown: PathBuf,
    pub text: Result<String, String>,
}

/// A zip that is no workbook and no document.
pub(crate) fn is_archive(path: &Path, held: &Held) -> bool {
    let archive =
        held.open(path).ok().filter(|(_, size)| *size > 0).and_then(|(file, _)| zip::ZipArchive::new(file).ok());
    let is_office =
        |name: &str| ["[Content_Types].xml", "mimetype", "xl/workbook.xml", "word/document.xml"].contains(&name);
    archive
        .map_or(document::ending(path) == "zip", |archive| !archive.file_names().flatten().any(|name| is_office(&name)))
}

pub(super) fn single(path: &Path, name: String, held: &Held) -> Member {
    let file = held.open(path).map_err(|error| format!("cannot read it ({error}): check the path"));
    Member { name, shown: path.to_owned(), text: file.and_then(|(file, _)| document::read(path, file)) }
}

/// Everything in a folder or a zip.
pub(super) fn members(path: &Path, held: &Held) -> Result<Vec<Member>, Problem> {
    let too_large =
        || Problem::new(path, None, "the limit is 100,000 files with 1 GiB of text: give one assignment at a time");
    let unreadable = |error: &dyn std::fmt::Display| {
        Problem::new(path, None, format!("cannot read it ({error}): check the path, or download it again"))
    };
    let (mut members, mut size) = (Vec::new(), 0);
    let mut keep = |member: Member| {
        size += member.text.as_ref().map_or(0, String::len);
        members.push(member);
        if members.len() > MAX_FILES || size > MAX_TEXT { Err(too_large()) } else { Ok(()) }
    };
    if held.is_folder(path) {
        let inner = |file: &Path| file.strip_prefix(path).unwrap_or(file).to_string_lossy().replace('\\', "/");
        let walk = walkdir::WalkDir::new(path).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !names::is_litter(&inner(entry.path()))) {
            let entry = entry.map_err(|error| unreadable(&error))?;
            let (shown, name) = (entry.path(), inner(entry.path()));
            if shown.is_file() {
                keep(single(shown, name, held))?;
            } else if entry.depth() == MAX_DEPTH || !entry.file_type().is_dir() && entry.depth() > 0 {
                keep(Member {
                    name,
                    shown: shown.to_owned(),
                    text: Err("it is no file, or lies over 20 folders deep: copy it here".to_owned()),
                })?;
            }
        }
    } else {
        let (file, _) = held.open(path).map_err(|error| unreadable(&error))?;
        let (mut archive, mut room) = (zip::ZipArchive::new(file).map_err(|error| unreadable(&error))?, MAX_UNPACKED);
        let names: Vec<String> = archive.file_names().map(|name| name.unwrap_or_default().replace('\\', "/")).collect();
        for (index, name) in
            names.into_iter().enumerate().filter(|(_, name)| !name.ends_with('/') && !names::is_litter(name))
        {
            let member =
                archive.by_index(index).map_err(|error| format!("it cannot be unpacked ({error}): download it again"));
            let text = member.and_then(|member| {
                let mut member = std::io::Read::take(member, room);
                let text = document::read(Path::new(&name), &mut member);
                room = member.limit();
                text
            });
            (room > 0).then_some(()).ok_or_else(too_large)?;
            keep(Member { shown: format!("{}/{name}", path.display()).into(), name, text })?;
        }
    }
    members.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(members)
}

/// One essay for each owner, of all their files. An owner with none that can be read still gets a row.
pub(super) fn essays(mut members: Vec<Member>, findings: &mut Findings) -> Vec<(EssayText, Problem)> {
    members.sort_by(|a, b| a.name.cmp(&b.name));
    let owners = names::owners(&members.iter().map(|member| member.name.as_str()).collect::<Vec<_>>());
    let mut by_owner: BTreeMap<String, Vec<Member>> = BTreeMap::new();
    for (owner, member) in owners.iter().zip(members) {
        match cells::id(owner.trim()) {
            Ok(id) => by_owner.entry(id.into_owned()).or_default().push(member),
            Err(why) => findings.skipped.push(Problem::new(&member.shown, None, why)),
        }
    }
    let one = |(id, files): (String, Vec<Member>)| {
        let (mut read, mut unread) = (Vec::<(&Member, &str)>::new(), Vec::new());
        for file in &files {
            let twin = read.iter().find(|(other, _)| names::stem(&other.name) == names::stem(&file.name));
            let skip = match (&file.text, twin) {
                (_, Some((other, _))) => format!("{} is read in its place", other.name),
                (Ok(text), None) => {
                    read.push((file, text.trim()));
                    continue;
                }
                (Err(why), None) => {
                    unread.push(format!("{}: {why}", file.name));
                    why.clone()
                }
            };
            findings.skipped.push(Problem::new(&file.shown, None, skip));
        }
        if read.len() > 1 {
            findings.note(&files[0].shown, format_args!("the {} files of {id} are read as one essay", read.len()));
        }
        let text = read.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n\n");
        let unread = (!unread.is_empty()).then(|| unread.join("; "));
        (EssayText { id, text, unread, grade: None }, Problem::new(&files[0].shown, None, ""))
    };
    by_owner.into_iter().map(one).collect()
}
