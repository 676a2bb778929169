//! The fields and files of a request.

use std::str::FromStr;

use axum::extract::{Form, FromRequest, Multipart, Query, Request as RawRequest};
use axum::http::{HeaderName, Method, StatusCode, header};
use gradus_core::Scale;
use gradus_course::Assistant;

use crate::http_error::{HttpError, HttpResult};
use crate::notice::Notice;
use crate::url::Url;

/// The size of one upload. Chosen by hand: it is held in memory, and a class's essays fit many times over.
pub(crate) const MAX_UPLOAD_BYTES: usize = 100 << 20;
/// The files in one upload. Chosen by hand: an essay each for a large class.
const MAX_UPLOAD_FILES: usize = 2000;

/// A file that the teacher dropped or chose.
pub(crate) struct UploadedFile {
    /// The file's name, without its folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// What a handler is given: the query and the form as one list of fields, and the uploaded files.
#[derive(Default)]
pub(crate) struct Request {
    /// Names and values: first the query's, and then the form's.
    fields: Vec<(String, String)>,
    pub files: Vec<UploadedFile>,
    /// Who sent it, unless that is the teacher.
    pub assistant: Option<Assistant>,
    is_post: bool,
    /// Why the action failed, when a page is shown in its place.
    pub failure: Option<Notice>,
}

impl Request {
    /// Reads the query and the body. On failure it keeps what it has read, so that the right page can show the error.
    pub async fn read(&mut self, raw: RawRequest) -> HttpResult<()> {
        self.assistant = raw.extensions().get::<Option<Assistant>>().cloned().flatten();
        let Query(query) = Query::try_from_uri(raw.uri()).map_err(|error| unreadable(error.status()))?;
        self.fields = query;

        let stated_length = header_text(&raw, header::CONTENT_LENGTH).parse::<u64>();
        if stated_length.is_ok_and(|length| length > MAX_UPLOAD_BYTES as u64) {
            return Err(unreadable(StatusCode::PAYLOAD_TOO_LARGE));
        }
        self.is_post = raw.method() == Method::POST;
        if !self.is_post {
            return Ok(());
        }
        if header_text(&raw, header::CONTENT_TYPE).starts_with("multipart/") {
            self.read_files(raw).await?;
        } else {
            let form = Form::<Vec<(String, String)>>::from_request(raw, &()).await;
            let Form(fields) = form.map_err(|error| unreadable(error.status()))?;
            self.fields.extend(fields);
        }
        Ok(())
    }

    async fn read_files(&mut self, raw: RawRequest) -> HttpResult<()> {
        let mut parts = Multipart::from_request(raw, &()).await.map_err(|error| unreadable(error.status()))?;
        while let Some(part) = parts.next_field().await.map_err(|error| unreadable(error.status()))? {
            let path = part.file_name().unwrap_or_default();
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            let bytes = part.bytes().await.map_err(|error| unreadable(error.status()))?;
            if !name.is_empty() {
                self.files.push(UploadedFile { name, bytes: bytes.into() });
            }
            if self.files.len() > MAX_UPLOAD_FILES {
                return Err(unreadable(StatusCode::PAYLOAD_TOO_LARGE));
            }
        }
        Ok(())
    }

    /// Whether it is being handled as a change: it is a POST, and its failure is not yet being shown.
    pub fn is_change(&self) -> bool {
        self.is_post && self.failure.is_none()
    }

    /// Every value of a field that may be repeated.
    pub fn values(&self, name: &str) -> Vec<&str> {
        let matching = self.fields.iter().filter(|(field, _)| field == name);
        matching.map(|(_, value)| value.as_str()).collect()
    }

    /// A field's last value, trimmed; `None` if it is missing or blank.
    pub fn optional(&self, name: &str) -> Option<&str> {
        self.values(name).pop().map(str::trim).filter(|value| !value.is_empty())
    }

    /// A field's last value, trimmed; empty if it is missing.
    pub fn text(&self, name: &str) -> &str {
        self.optional(name).unwrap_or_default()
    }

    /// Takes a field out of the request as it was typed, so that no later page or link can have it.
    pub fn take_secret(&mut self, name: &str) -> String {
        let values = self.fields.extract_if(.., |(field, _)| field == name);
        values.last().map(|(_, value)| value).unwrap_or_default()
    }

    /// A number that the page itself put into a form or a link.
    pub fn number<T: FromStr>(&self, name: &str) -> HttpResult<T> {
        self.text(name).parse().map_err(|_| unreadable(StatusCode::BAD_REQUEST))
    }

    /// A page's URL with this request's fields, but without its notice and the fingerprint of its preview.
    pub fn url(&self, page: &'static str) -> Url {
        Url { page, fields: self.fields.clone() }.without("done").without("plan")
    }

    pub fn assistant_name(&self) -> Option<&str> {
        self.assistant.as_ref().map(|assistant| &*assistant.name)
    }

    /// The assignment that the request names.
    pub fn assignment(&self) -> Option<&str> {
        self.optional("a")
    }

    /// The submission that the request names; empty if it names none.
    pub fn submission(&self) -> &str {
        self.text("s")
    }

    /// The fingerprint of the plan that the form's page previewed.
    pub fn fingerprint(&self) -> Option<&str> {
        self.optional("plan")
    }

    /// A number that the teacher may have typed, with a decimal point or comma. `advice` is the error for other text.
    pub fn decimal(&self, name: &str, advice: &str) -> HttpResult<Option<f64>> {
        let number = self.optional(name).map(|text| text.replace(',', ".").parse()).transpose();
        number.map_err(|_| HttpError::invalid(advice))
    }

    /// The scale in two fields, of which the lower may be blank for 0. Nothing if the upper is blank.
    pub fn scale(&self, min_field: &str, max_field: &str) -> HttpResult<Option<Scale>> {
        let min = self.optional(min_field).unwrap_or("0");
        let scale = self.optional(max_field).map(|max| format!("{min}..{max}").parse()).transpose();
        scale.map_err(|_| HttpError::invalid("give the scale as two numbers, the lower first"))
    }

    /// The course's revision when the form was shown. A change is refused if it would overwrite a later one.
    pub fn seen_revision(&self) -> HttpResult<i64> {
        self.number("seen")
    }
}

fn header_text(raw: &RawRequest, name: HeaderName) -> &str {
    raw.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn unreadable(status: StatusCode) -> HttpError {
    let message = match status {
        StatusCode::PAYLOAD_TOO_LARGE => {
            "an upload may have 100 MiB in 2,000 files: leave out pictures and videos, put essays in a zip, \
             or give it in parts"
        }
        _ => "the request could not be read: go back, and try again",
    };
    HttpError::new(status, message)
}
