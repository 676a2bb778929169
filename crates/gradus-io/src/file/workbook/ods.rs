//! The sheets of an ods file. calamine would fill in every empty cell up to the farthest, and show 80% as 0.8.

use std::io::BufReader;

use quick_xml::events::{BytesStart, Event};

use super::{Archive, WorkbookReader, has_password, number_text, percent_text};
use crate::cells::UNCALCULATED;
use crate::file::grid::Grid;
use crate::file::xml::{attribute, for_each_element, for_each_event};
use crate::isolation::{Reader, Refusal};

const CONTENT: &str = "content.xml";
/// What LibreOffice now keeps a whole document in, if it has a password.
const ENCRYPTED_PACKAGE: &str = "encrypted-package";
/// Elements in a cell whose text is not the cell's.
const ASIDES: [&str; 2] = ["annotation", "frame"];

/// A run of equal cells in a row.
struct Run {
    column: u32,
    count: u32,
    text: String,
    /// Whether the text comes from the cell's paragraphs, and not from a value.
    is_text: bool,
}

#[derive(Default)]
struct Content {
    sheets: Vec<(String, Grid)>,
    /// The number of rows before the open one.
    rows_passed: u32,
    row_count: u32,
    next_column: u32,
    runs: Vec<Run>,
    is_in_paragraph: bool,
    open_asides: usize,
}

fn repeats(element: &BytesStart<'_>, name: &str) -> u32 {
    attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1)
}

/// Nothing for a cell whose paragraphs say it all.
fn value_text(cell: &BytesStart<'_>) -> Option<String> {
    let number = || attribute(cell, "value")?.parse::<f64>().ok();
    match attribute(cell, "value-type").as_deref() {
        Some("float" | "currency") => number().map(number_text),
        Some("percentage") => number().map(percent_text),
        Some("date") => attribute(cell, "date-value"),
        Some("boolean") => attribute(cell, "boolean-value"),
        None => attribute(cell, "formula").map(|_| UNCALCULATED.to_owned()),
        Some(_) => None,
    }
}

impl Content {
    fn write(&mut self, text: &str) {
        if let Some(run) = self.runs.last_mut().filter(|run| run.is_text && self.is_in_paragraph) {
            run.text.push_str(text);
        }
    }

    fn open(&mut self, element: &BytesStart<'_>) {
        match element.local_name().as_ref() {
            "table" => {
                self.sheets.push((attribute(element, "name").unwrap_or_default(), Grid::default()));
                self.rows_passed = 0;
            }
            "table-row" => {
                self.row_count = repeats(element, "number-rows-repeated");
                self.next_column = 0;
            }
            "table-cell" | "covered-table-cell" => {
                let count = repeats(element, "number-columns-repeated");
                let value = value_text(element);
                let is_text = value.is_none();
                self.runs.push(Run { column: self.next_column, count, text: value.unwrap_or_default(), is_text });
                self.next_column = self.next_column.saturating_add(count);
            }
            "p" => {
                self.is_in_paragraph = true;
                if self.runs.last().is_some_and(|run| !run.text.is_empty()) {
                    self.write("\n");
                }
            }
            "s" | "tab" => self.write(" "),
            "line-break" => self.write("\n"),
            _ => {}
        }
    }

    fn close_row(&mut self) -> Result<(), Refusal> {
        let mut runs = std::mem::take(&mut self.runs);
        runs.retain(|run| !run.text.is_empty() && run.count > 0);
        let first_row = self.rows_passed.saturating_add(1);
        self.rows_passed = self.rows_passed.saturating_add(self.row_count);
        let Some((_, grid)) = self.sheets.last_mut().filter(|_| !runs.is_empty()) else { return Ok(()) };
        for row in first_row..=self.rows_passed {
            for run in &runs {
                (0..run.count).try_for_each(|copy| grid.put(row, run.column.saturating_add(copy), &run.text))?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, event: Event<'_>) -> Result<(), Refusal> {
        match event {
            Event::Start(element) if ASIDES.contains(&element.local_name().as_ref()) => self.open_asides += 1,
            Event::End(element) if ASIDES.contains(&element.local_name().as_ref()) => {
                self.open_asides = self.open_asides.saturating_sub(1);
            }
            _ if self.open_asides > 0 => {}
            Event::Start(element) => self.open(&element),
            Event::End(element) if element.local_name().as_ref() == "p" => self.is_in_paragraph = false,
            Event::End(element) if element.local_name().as_ref() == "table-row" => self.close_row()?,
            Event::Text(text) => self.write(&text),
            Event::GeneralRef(name) => {
                self.write(&quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(WorkbookReader::damaged)?);
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn is_ods(archive: &Archive<'_>) -> bool {
    [CONTENT, ENCRYPTED_PACKAGE].iter().any(|name| archive.index_for_name(name).is_some())
}

pub(super) fn read(archive: &mut Archive<'_>) -> Result<Vec<(String, Grid)>, Refusal> {
    let mut is_encrypted = false;
    if let Ok(manifest) = archive.by_name("META-INF/manifest.xml") {
        for_each_element(BufReader::new(manifest), |element| {
            is_encrypted |= element.local_name().as_ref() == "encryption-data";
        })?;
    }
    if is_encrypted || archive.index_for_name(ENCRYPTED_PACKAGE).is_some() {
        return Err(has_password());
    }
    let mut content = Content::default();
    let xml = archive.by_name(CONTENT).map_err(WorkbookReader::damaged)?;
    for_each_event(BufReader::new(xml), |event| content.follow(event))?;
    Ok(content.sheets)
}
