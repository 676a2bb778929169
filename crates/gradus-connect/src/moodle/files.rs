//! The files of a submission.

use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::client::{Client, bad_token};
use crate::api::RemoteFile;
use crate::error::Result;
use crate::http::{Credential, Fields, Request};
use crate::json::{Key, Number, Text};

/// The hexadecimal digits that tell the files of one submission, and their versions, apart.
const VERSION_DIGITS: usize = 10;

#[derive(Deserialize)]
pub(super) struct File {
    filename: String,
    fileurl: String,
    #[serde(default)]
    filepath: Text,
    #[serde(default)]
    filesize: Number,
    #[serde(default)]
    timemodified: Text,
}

impl File {
    /// Moodle gives a file no id, and a new upload may take an old one's address.
    pub fn remote(&self, submission: &Key) -> RemoteFile {
        let bytes = self.filesize.0.map(|size| size as u64);
        let identity = format!("{}\n{}\n{}", self.filepath.0, self.timemodified.0, bytes.unwrap_or_default());
        let digest = format!("{:x}", Sha256::digest(identity));
        let version = format!("{submission}-{}", &digest[..VERSION_DIGITS]);
        RemoteFile { version, name: self.filename.clone(), bytes, address: self.fileurl.clone() }
    }
}

impl Client {
    /// Nothing if the site no longer has the file, or will not give it.
    pub fn download(&self, file: &RemoteFile) -> Result<Option<Vec<u8>>> {
        let request = Request::post(self.http.resolve(&file.address)?, Fields::new(), Credential::Field("token"));
        let answer = self.http.send(Request { is_download: true, ..request })?;
        if !answer.is_success() {
            return Ok(None);
        }
        if file.bytes == Some(answer.body.len() as u64) {
            return Ok(Some(answer.body));
        }
        let error: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
        match error["errorcode"].as_str() {
            Some(code @ ("invalidtoken" | "accessexception")) => Err(bad_token(code == "accessexception")),
            Some(_) => Ok(None),
            None => Ok(Some(answer.body)),
        }
    }
}
