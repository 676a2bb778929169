//! What a request asks for, and why it may fail.

use std::str::FromStr;

use axum::extract::{Form, FromRequest, Multipart, Query, Request};
use axum::http::{Method, StatusCode, header};
use gradus_course::CourseError;

use crate::frame::Notice;
use crate::words::sentence;

pub(crate) const MAX_UPLOAD: usize = 100 << 20;
const MAX_FILES: usize = 2000;

#[derive(Debug)]
pub(crate) struct Trouble {
    pub status: StatusCode,
    pub message: String,
}

pub(crate) type Outcome<T> = Result<T, Trouble>;

impl Trouble {
    pub fn new(status: StatusCode, message: impl std::fmt::Display) -> Self {
        Self { status, message: sentence(&message.to_string()) }
    }

    pub fn refused(message: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub fn missing(message: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn internal(message: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }

    fn unread(status: StatusCode) -> Self {
        match status {
            StatusCode::PAYLOAD_TOO_LARGE => Self::new(
                status,
                "an upload may have 100 MiB in 2,000 files: leave out pictures and videos, put essays in a zip, or give it in parts",
            ),
            _ => Self::new(status, "the request could not be read: go back, and try again"),
        }
    }
}

impl From<CourseError> for Trouble {
    fn from(error: CourseError) -> Self {
        match error {
            CourseError::Conflict(_) => Self::new(StatusCode::CONFLICT, error),
            CourseError::DiskFull => Self::new(StatusCode::INSUFFICIENT_STORAGE, error),
            CourseError::Refused(_) | CourseError::Input(_) => Self::refused(error),
            _ => Self::internal(error),
        }
    }
}

#[derive(Default)]
pub(crate) struct Ask {
    /// Of the address, and then of the form.
    fields: Vec<(String, String)>,
    /// Each with its name.
    pub files: Vec<(String, Vec<u8>)>,
    /// What went wrong with the action that this page stands in for.
    pub failure: Option<Notice>,
}

impl Ask {
    /// Keeps what it has read if it fails.
    pub async fn read(&mut self, request: Request) -> Outcome<()> {
        self.fields = Query::try_from_uri(request.uri()).map_err(|error| Trouble::unread(error.status()))?.0;
        let headers = request.headers().clone();
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        if header(header::CONTENT_LENGTH).parse().is_ok_and(|length: u64| length > MAX_UPLOAD as u64) {
            return Err(Trouble::unread(StatusCode::PAYLOAD_TOO_LARGE));
        }
        if header(header::CONTENT_TYPE).starts_with("multipart/") {
            let mut parts =
                Multipart::from_request(request, &()).await.map_err(|error| Trouble::unread(error.status()))?;
            while let Some(part) = parts.next_field().await.map_err(|error| Trouble::unread(error.status()))? {
                let name =
                    part.file_name().and_then(|name| name.rsplit(['/', '\\']).next()).unwrap_or_default().to_owned();
                let bytes = part.bytes().await.map_err(|error| Trouble::unread(error.status()))?;
                self.files.extend((!name.is_empty()).then(|| (name, bytes.into())));
                if self.files.len() > MAX_FILES {
                    return Err(Trouble::unread(StatusCode::PAYLOAD_TOO_LARGE));
                }
            }
        } else if request.method() == Method::POST {
            let form = Form::<Vec<(String, String)>>::from_request(request, &()).await;
            self.fields.extend(form.map_err(|error| Trouble::unread(error.status()))?.0);
        }
        Ok(())
    }

    pub fn all(&self, name: &str) -> Vec<&str> {
        self.fields.iter().filter(|field| field.0 == name).map(|field| field.1.as_str()).collect()
    }

    /// Nothing for a field that is missing or blank.
    pub fn given(&self, name: &str) -> Option<&str> {
        self.all(name).pop().map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn text(&self, name: &str) -> &str {
        self.given(name).unwrap_or_default()
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Outcome<T> {
        self.text(name).parse().map_err(|_| Trouble::unread(StatusCode::BAD_REQUEST))
    }
}
