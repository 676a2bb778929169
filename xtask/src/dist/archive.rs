//! Archives that hold one folder. The same members give the same bytes.

use std::io::{Cursor, Write};

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

/// 1 January 2000, in seconds. tar warns of a time of 0.
const MODIFIED: u64 = 946_684_800;

/// A file of an archive.
pub struct Member {
    /// Its path within the folder.
    name: &'static str,
    bytes: Vec<u8>,
    /// Its permissions on Unix.
    mode: u32,
}

impl Member {
    pub fn text(name: &'static str, text: &str) -> Self {
        Self { name, bytes: text.into(), mode: 0o644 }
    }

    pub fn program(name: &'static str, bytes: Vec<u8>) -> Self {
        Self { name, bytes, mode: 0o755 }
    }
}

pub fn tar_gz(folder: &str, members: &[Member]) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
    for member in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(member.bytes.len() as u64);
        header.set_mode(member.mode);
        header.set_mtime(MODIFIED);
        header.set_uid(0);
        header.set_gid(0);
        archive.append_data(&mut header, format!("{folder}/{}", member.name), &member.bytes[..])?;
    }
    Ok(archive.into_inner()?.finish()?)
}

pub fn zip(folder: &str, members: &[Member]) -> Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for member in members {
        let options = SimpleFileOptions::default().unix_permissions(member.mode);
        archive.start_file(format!("{folder}/{}", member.name), options)?;
        archive.write_all(&member.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::super::platform::Platform;
    use super::*;

    fn members(triple: &str) -> Vec<Member> {
        Platform::new(triple.to_owned()).unwrap().program_members(b"program".into())
    }

    #[test]
    fn a_macs_archive_has_an_application_whose_program_can_be_run() {
        let bytes = tar_gz("release", &members("aarch64-apple-darwin")).unwrap();
        let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(&bytes[..]));
        let entries = archive.entries().unwrap().map(Result::unwrap);
        let found: Vec<_> = entries
            .map(|entry| format!("{} {:o}", entry.path().unwrap().display(), entry.header().mode().unwrap()))
            .collect();
        assert_eq!(
            found,
            ["release/gradus.app/Contents/MacOS/gradus 755", "release/gradus.app/Contents/Info.plist 644"]
        );
    }

    #[test]
    fn windows_gets_a_zip_with_an_exe() {
        let bytes = zip("release", &members("x86_64-pc-windows-msvc")).unwrap();
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        assert_eq!(std::io::read_to_string(archive.by_name("release/gradus.exe").unwrap()).unwrap(), "program");
    }
}
