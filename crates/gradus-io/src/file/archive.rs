//! What is in an archive: the few members of a Moodle backup that matter, or one table. Nothing is unpacked to disk.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use zip::ZipArchive;

/// Of what is read from an archive. A small file can unpack to any size, and this must fit in memory several times.
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
const MAX_MEMBERS: usize = 1_000_000;
/// Of all that a backup unpacks to. It may hold a course's videos, which have to be passed over.
const MAX_STREAM_BYTES: u64 = 16 << 30;

const TABLE_ENDINGS: [&str; 5] = [".csv", ".tsv", ".xlsx", ".xls", ".ods"];

/// The text of each member that matters, by its path.
pub(crate) type Members = BTreeMap<String, String>;

fn is_wanted(name: &str) -> bool {
    ["moodle_backup.xml", "users.xml", "roles.xml", "course/roles.xml"].contains(&name)
        || (name.starts_with("activities/workshop_") && name.ends_with("/workshop.xml"))
}

fn damaged(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Kind::UnreadableFile, format!("the archive cannot be read ({error})"))
        .with_advice("download it again")
}

fn too_large() -> Diagnostic {
    let error = Diagnostic::error(Kind::TooLarge, "it unpacks to more than the limit of 256 MiB");
    error.with_advice("unpack a table, or back up fewer workshops at a time")
}

/// How many more bytes may be unpacked. They are counted as they are read, since the sizes that an archive states may
/// be false.
struct Budget(u64);

impl Budget {
    fn check_stated(&self, size: u64) -> Result<(), Diagnostic> {
        if size > self.0 { Err(too_large()) } else { Ok(()) }
    }

    fn copy(&mut self, member: impl Read, out: &mut impl io::Write) -> Result<(), Diagnostic> {
        let size = io::copy(&mut member.take(self.0 + 1), out).map_err(damaged)?;
        self.0 = self.0.checked_sub(size).ok_or_else(too_large)?;
        Ok(())
    }

    fn read_text(&mut self, member: impl Read) -> Result<String, Diagnostic> {
        let mut bytes = Vec::new();
        self.copy(member, &mut bytes)?;
        String::from_utf8(bytes).map_err(damaged)
    }
}

pub(super) fn read_tar(file: impl Read) -> Result<Members, Diagnostic> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(file).take(MAX_STREAM_BYTES));
    let mut members = Members::new();
    let mut budget = Budget(MAX_UNPACKED_BYTES);
    let mut bytes_passed = 0_u64;
    for (count, entry) in archive.entries().map_err(damaged)?.raw(true).enumerate() {
        let entry = entry.map_err(damaged)?;
        bytes_passed = bytes_passed.saturating_add(entry.size());
        if count >= MAX_MEMBERS || bytes_passed >= MAX_STREAM_BYTES {
            let error = Diagnostic::error(Kind::TooLarge, "a backup may have 16 GiB in a million files");
            return Err(error.with_advice("back up the workshops alone"));
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").to_owned();
        if is_wanted(&name) {
            budget.check_stated(entry.size())?;
            members.insert(name, budget.read_text(entry)?);
        }
    }
    Ok(members)
}

/// What systems and editors leave behind.
pub(crate) fn is_litter(path: &str) -> bool {
    let is_it = |part: &str| {
        part.starts_with(['.']) || part.starts_with("~$") || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&part)
    };
    path.split('/').filter(|part| !matches!(*part, "." | "..")).any(is_it)
}

/// The index and the name of each file in a zip that someone meant to put there.
pub(crate) fn member_names(archive: &ZipArchive<impl Read + Seek>) -> Vec<(usize, String)> {
    let all = archive.file_names().map(|name| name.unwrap_or_default().replace('\\', "/")).enumerate();
    all.filter(|(_, name)| !name.ends_with('/') && !is_litter(name)).collect()
}

/// The index of a zip's only file, if that is a table. Google Forms hands out its responses so.
pub(crate) fn only_table(archive: &ZipArchive<impl Read + Seek>) -> Option<usize> {
    let [(index, name)] = &member_names(archive)[..] else { return None };
    TABLE_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending)).then_some(*index)
}

pub(super) enum Zipped {
    Backup(Members),
    /// The bytes of its one table.
    Table(Vec<u8>),
    /// It may be a workbook.
    Other,
}

pub(super) fn read_zip(file: impl Read + Seek) -> Result<Zipped, Diagnostic> {
    let mut archive = ZipArchive::new(file).map_err(damaged)?;
    let mut budget = Budget(MAX_UNPACKED_BYTES);
    if let Some(index) = only_table(&archive) {
        let member = archive.by_index(index).map_err(damaged)?;
        let mut bytes = Vec::new();
        budget.copy(member, &mut bytes)?;
        return Ok(Zipped::Table(bytes));
    }
    let mut members = Members::new();
    for (index, name) in member_names(&archive).into_iter().filter(|(_, name)| is_wanted(name)) {
        let member = archive.by_index(index).map_err(damaged)?;
        budget.check_stated(member.size())?;
        members.insert(name, budget.read_text(member)?);
    }
    Ok(if members.is_empty() { Zipped::Other } else { Zipped::Backup(members) })
}
