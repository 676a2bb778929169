//! A list or a table that can be searched and sorted, and is shown a page at a time.
//!
//! A handler builds a [`PagedList`], and its template draws it with the macros of `list.html`. The list's state is in
//! the URL: `q` is the search, `sort` a column's name (with `-` in front for descending), and `from` the first row.

use gradus_grade::Query;

use crate::request::Request;
use crate::sorting::{Column, Direction};
use crate::url::Url;

/// The id of a page's main list. Any other list's fields have its id in front, as in `skipped-q`.
pub(crate) const MAIN_LIST: &str = "list";

/// Chosen by hand: a page that loads at once and is quick to scroll.
const ROWS_PER_PAGE: usize = 100;
/// A list of up to this many rows needs no search box and no count. Chosen by hand: it is read at a glance.
const SHORT_LIST_ROWS: usize = 10;

/// One page of a list's rows, with its controls.
pub(crate) struct PagedList<T> {
    /// The id that the template must give the element around the list, since the list's links lead to it.
    pub id: &'static str,
    pub rows: Vec<T>,
    /// How many rows there are on all pages, without the search.
    pub total: usize,
    pub headers: Vec<Header>,
    pub search: SearchBox,
    /// Which rows these are, of how many.
    pub status: String,
    pub previous: Option<Url>,
    pub next: Option<Url>,
    /// Whether the request searches, sorts or pages this list.
    pub is_in_use: bool,
}

/// A column's header.
pub(crate) struct Header {
    pub title: &'static str,
    pub class: &'static str,
    /// How the rows are sorted, if by this column.
    pub direction: Option<Direction>,
    /// Sorts by this column, or reverses it.
    pub url: Url,
}

pub(crate) struct SearchBox {
    /// Where its form goes, and the hidden fields.
    pub url: Url,
    pub field: String,
    pub text: String,
}

/// Says how a list is searched and sorted.
pub(crate) struct ListBuilder<'a, T> {
    id: &'static str,
    url: Url,
    searched_text: Box<dyn Fn(&T) -> String + 'a>,
    columns: Vec<Column<'a, T>>,
    sort_aliases: Vec<(&'static str, &'static str)>,
    default_sort: &'static str,
}

impl<T> PagedList<T> {
    /// `url` is the page's own, with all of its fields. A row is found if `searched_text` has every word of the search,
    /// in any order, and whatever the case and accents.
    pub fn builder<'a>(id: &'static str, url: Url, searched_text: impl Fn(&T) -> String + 'a) -> ListBuilder<'a, T> {
        let searched_text = Box::new(searched_text);
        ListBuilder { id, url, searched_text, columns: Vec::new(), sort_aliases: Vec::new(), default_sort: "" }
    }

    pub fn needs_controls(&self) -> bool {
        self.total > SHORT_LIST_ROWS || self.rows.len() < self.total
    }
}

impl<'a, T> ListBuilder<'a, T> {
    /// Adds a column, to the right of the others.
    pub fn column(mut self, column: Column<'a, T>) -> Self {
        self.columns.push(column);
        self
    }

    /// The value of `sort` when the request has none that is known. Without one, the rows keep their order.
    pub fn default_sort(self, default_sort: &'static str) -> Self {
        Self { default_sort, ..self }
    }

    /// Accepts another name for a value of `sort`.
    pub fn sort_alias(mut self, alias: &'static str, sort: &'static str) -> Self {
        self.sort_aliases.push((alias, sort));
        self
    }

    /// Searches and sorts the rows as the request asks, and keeps one page of them.
    pub fn build(self, request: &Request, mut rows: Vec<T>) -> PagedList<T> {
        let search_field = self.field("q");
        let sort_field = self.field("sort");
        let start_field = self.field("from");
        let is_in_use =
            [&search_field, &sort_field, &start_field].iter().any(|field| !request.values(field).is_empty());
        let total = rows.len();

        let search = request.text(&search_field);
        self.keep_matching(&mut rows, search);
        let order = self.order(request.text(&sort_field)).or_else(|| self.order(self.default_sort));
        if let Some((column, direction)) = order {
            rows = column.sort(rows, direction);
        }

        let count = rows.len();
        let start = request.number(&start_field).unwrap_or(0).min(count.saturating_sub(1));
        let end = count.min(start + ROWS_PER_PAGE);
        let status = match count {
            0 => format!("Nothing matches, of {total} in all"),
            _ if count < total => format!("{} to {end} of {count} that match, of {total} in all", start + 1),
            _ => format!("{} to {end} of {count}", start + 1),
        };

        // A new search or order starts from the first row.
        let first_page = self.url.clone().without(&start_field);
        let page_from = |row: usize| first_page.clone().with(&start_field, row);
        let unsorted = first_page.clone().without(&sort_field);
        let header = |column: &Column<'a, T>| {
            let direction = order.filter(|(sorted, _)| sorted.name == column.name).map(|(_, direction)| direction);
            let sign = if direction == Some(Direction::Ascending) { "-" } else { "" };
            let url = unsorted.clone().with(&sort_field, format!("{sign}{}", column.name));
            Header { title: column.title, class: column.class, direction, url }
        };
        PagedList {
            id: self.id,
            rows: rows.drain(start..end).collect(),
            total,
            headers: self.columns.iter().map(header).collect(),
            search: SearchBox {
                url: first_page.clone().without(&search_field),
                field: search_field,
                text: search.to_owned(),
            },
            status,
            previous: (start > 0).then(|| page_from(start.saturating_sub(ROWS_PER_PAGE))),
            next: (end < count).then(|| page_from(end)),
            is_in_use,
        }
    }

    fn field(&self, name: &str) -> String {
        if self.id == MAIN_LIST { name.to_owned() } else { format!("{}-{name}", self.id) }
    }

    fn keep_matching(&self, rows: &mut Vec<T>, search: &str) {
        let query = Query::new(search);
        if !query.is_empty() {
            rows.retain(|row| query.matches(&(self.searched_text)(row)));
        }
    }

    /// The column and the direction that a value of `sort` names.
    fn order(&self, sort: &str) -> Option<(&Column<'a, T>, Direction)> {
        let alias = self.sort_aliases.iter().find(|(alias, _)| *alias == sort);
        let sort = alias.map_or(sort, |(_, meaning)| meaning);
        let direction = if sort.starts_with('-') { Direction::Descending } else { Direction::Ascending };
        let column = self.columns.iter().find(|column| column.name == sort.trim_start_matches('-'))?;
        Some((column, direction))
    }
}
