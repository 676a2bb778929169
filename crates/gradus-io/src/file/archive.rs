//! The few members of a Moodle backup that matter. Nothing is unpacked to disk.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

use super::{MAX_BYTES, TOO_LARGE};

const MAX_MEMBERS: usize = 1_000_000;
/// A backup may hold a course's videos, which have to be passed over.
const MAX_STREAM: u64 = 16 << 30;

/// By path.
pub(crate) type Members = BTreeMap<String, String>;

fn is_wanted(name: &str) -> bool {
    ["moodle_backup.xml", "users.xml", "roles.xml", "course/roles.xml"].contains(&name)
        || (name.starts_with("activities/workshop_") && name.ends_with("/workshop.xml"))
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("the archive cannot be read ({error}): download it again")
}

/// Sizes are counted as they are read, since those that an archive states may be false.
fn keep(members: &mut Members, name: &str, member: impl Read, room: &mut u64) -> Result<(), String> {
    let mut bytes = Vec::new();
    let size = member.take(*room + 1).read_to_end(&mut bytes).map_err(damaged)?;
    *room = room.checked_sub(size as u64).ok_or(TOO_LARGE)?;
    members.insert(name.to_owned(), String::from_utf8(bytes).map_err(damaged)?);
    Ok(())
}

pub(super) fn read_tar(file: impl Read) -> Result<Members, String> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(file).take(MAX_STREAM));
    let (mut members, mut room, mut passed) = (Members::new(), MAX_BYTES, 0_u64);
    for (count, entry) in archive.entries().map_err(damaged)?.raw(true).enumerate() {
        let entry = entry.map_err(damaged)?;
        passed = passed.saturating_add(entry.size());
        if count >= MAX_MEMBERS || passed >= MAX_STREAM {
            return Err("a backup may have 16 GiB in a million files: back up the workshops alone".to_owned());
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").to_owned();
        if is_wanted(&name) {
            if entry.size() > room {
                return Err(TOO_LARGE.to_owned());
            }
            keep(&mut members, &name, entry, &mut room)?;
        }
    }
    Ok(members)
}

/// Nothing for a zip that is no backup. It may be a workbook, and has then been checked against the limit of size.
pub(super) fn read_zip(file: impl Read + Seek) -> Result<Option<Members>, String> {
    let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
    let is_backup = archive.file_names().flatten().any(|name| is_wanted(&name));
    let (mut members, mut room) = (Members::new(), MAX_BYTES);
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(damaged)?;
        let name = member.name().map_err(damaged)?.into_owned();
        if (!is_backup || is_wanted(&name)) && member.size() > room {
            return Err(TOO_LARGE.to_owned());
        } else if !is_backup {
            let size = io::copy(&mut member.take(room + 1), &mut io::sink()).map_err(damaged)?;
            room = room.checked_sub(size).ok_or(TOO_LARGE)?;
        } else if is_wanted(&name) {
            keep(&mut members, &name, member, &mut room)?;
        }
    }
    Ok(is_backup.then_some(members))
}
