//! The few members of a Moodle backup that matter. Nothing is unpacked to disk.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;

use super::limits::{MAX_BYTES, too_large};

const MAX_MEMBERS: usize = 1_000_000;
/// Of all that a backup unpacks to. It may hold a course's videos, which have to be passed over.
const MAX_STREAM_BYTES: u64 = 16 << 30;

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
    let mut budget = Budget(MAX_BYTES);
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

/// Nothing for a zip that is no backup. It may be a workbook, and has then been checked against the limit of size.
pub(super) fn read_zip(file: impl Read + Seek) -> Result<Option<Members>, Diagnostic> {
    let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
    let is_backup = archive.file_names().flatten().any(|name| is_wanted(&name));
    let mut members = Members::new();
    let mut budget = Budget(MAX_BYTES);
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(damaged)?;
        let name = member.name().map_err(damaged)?.into_owned();
        if !is_backup {
            budget.check_stated(member.size())?;
            budget.copy(member, &mut io::sink())?;
        } else if is_wanted(&name) {
            budget.check_stated(member.size())?;
            members.insert(name, budget.read_text(member)?);
        }
    }
    Ok(is_backup.then_some(members))
}
