//! A long list, shown a page at a time.

use crate::request::Request;
use crate::url::Url;

/// Chosen by hand: a page that loads at once and is quick to scroll.
const ROWS_PER_PAGE: usize = 100;

/// One page of a list's rows, and the links to the others.
pub(crate) struct PagedList<T> {
    pub rows: Vec<T>,
    pub search: String,
    pub status: String,
    pub previous: Option<Url>,
    pub next: Option<Url>,
}

impl<T> PagedList<T> {
    /// Keeps the rows whose `text` has what the teacher searched for.
    pub fn new(url: Url, request: &Request, mut rows: Vec<T>, text: impl Fn(&T) -> String) -> Self {
        let search = request.text("q");
        let wanted = search.to_lowercase();
        rows.retain(|row| wanted.is_empty() || text(row).to_lowercase().contains(&wanted));
        let count = rows.len();
        let start = request.number("from").unwrap_or(0).min(count.saturating_sub(1));
        let end = count.min(start + ROWS_PER_PAGE);
        let url = url.with("q", search).with("sort", request.text("sort"));
        Self {
            rows: rows.drain(start..end).collect(),
            search: search.to_owned(),
            status: if count == 0 {
                "Nothing matches".to_owned()
            } else {
                format!("{} to {end} of {count}", start + 1)
            },
            previous: (start > 0).then(|| url.clone().with("from", start.saturating_sub(ROWS_PER_PAGE))),
            next: (end < count).then(|| url.with("from", end)),
        }
    }
}
