//! The cells of an xlsx file that do not show what they store, which calamine cannot tell.

use std::collections::HashMap;
use std::io::BufReader;

use quick_xml::events::{BytesStart, Event};

use super::Archive;
use crate::file::xml::{attribute, for_each_event};
use crate::isolation::Refusal;

/// The numbers of the built-in formats `0%` and `0.00%`.
const PERCENT_FORMATS: [&str; 2] = ["9", "10"];
const LETTERS: u32 = 26;

#[derive(Clone, Copy)]
pub(super) enum Shown {
    /// It stores 0.8 and shows 80%.
    Percent,
    /// A formula whose result is not stored. Programs that write workbooks leave nothing there, or a 0.
    Uncalculated,
}

/// By row and column, both from 0.
type Cells = HashMap<(u32, u32), Shown>;

pub(super) struct Styles<'a> {
    archive: Archive<'a>,
    /// For each style of a cell, whether it shows a percentage.
    is_percent: Vec<bool>,
    /// The member that holds each sheet, by the sheet's name.
    members: HashMap<String, String>,
    /// Whether the workbook asks to be calculated when it is opened.
    awaits_calculation: bool,
}

/// A member that is not there has no events.
fn scan(archive: &mut Archive<'_>, member: &str, mut visit: impl FnMut(Event<'_>)) -> Result<(), Refusal> {
    let Ok(xml) = archive.by_name(member) else { return Ok(()) };
    for_each_event(BufReader::new(xml), |event| {
        visit(event);
        Ok(())
    })
}

fn is_named(element: &BytesStart<'_>, name: &str) -> bool {
    element.local_name().as_ref() == name
}

/// A percent sign in quotes or after a backslash is only printed.
fn multiplies_by_100(format: &str) -> bool {
    format.replace("\\%", "").split('"').step_by(2).any(|unquoted| unquoted.contains('%'))
}

fn percent_styles(archive: &mut Archive<'_>) -> Result<Vec<bool>, Refusal> {
    let mut formats: HashMap<String, bool> = PERCENT_FORMATS.map(|id| (id.to_owned(), true)).into();
    let mut styles = Vec::new();
    let mut is_among_cell_styles = false;
    scan(archive, "xl/styles.xml", |event| match event {
        Event::Start(format) if is_named(&format, "numFmt") => {
            let is_percent = attribute(&format, "formatCode").map(|code| multiplies_by_100(&code));
            formats.extend(attribute(&format, "numFmtId").zip(is_percent));
        }
        Event::Start(list) if is_named(&list, "cellXfs") => is_among_cell_styles = true,
        Event::End(list) if list.local_name().as_ref() == "cellXfs" => is_among_cell_styles = false,
        Event::Start(style) if is_among_cell_styles && is_named(&style, "xf") => {
            styles.push(attribute(&style, "numFmtId").is_some_and(|id| formats.get(&id) == Some(&true)));
        }
        _ => {}
    })?;
    Ok(styles)
}

/// The column of a reference such as `AB7`, from 0.
fn column_of(reference: &str) -> Option<u32> {
    let mut letters = reference.bytes().take_while(u8::is_ascii_uppercase);
    let number =
        letters.try_fold(0_u32, |number, letter| number.checked_mul(LETTERS)?.checked_add(u32::from(letter - b'@')));
    number?.checked_sub(1)
}

/// What has been seen of the cell that is being read.
#[derive(Default)]
struct OpenCell {
    is_number: bool,
    is_percent: bool,
    has_formula: bool,
    /// Nothing before its value begins.
    value: Option<String>,
}

impl OpenCell {
    fn shown(&self, awaits_calculation: bool) -> Option<Shown> {
        let value = self.value.as_deref().unwrap_or_default().trim();
        let is_uncalculated = value.is_empty() || (awaits_calculation && value == "0");
        if self.is_number && self.has_formula && is_uncalculated {
            return Some(Shown::Uncalculated);
        }
        (self.is_percent && !value.is_empty()).then_some(Shown::Percent)
    }
}

impl<'a> Styles<'a> {
    pub fn read(mut archive: Archive<'a>) -> Result<Self, Refusal> {
        let mut targets = HashMap::new();
        scan(&mut archive, "xl/_rels/workbook.xml.rels", |event| {
            if let Event::Start(relationship) = event {
                targets.extend(attribute(&relationship, "Id").zip(attribute(&relationship, "Target")));
            }
        })?;
        let member_of = |sheet: &BytesStart<'_>| {
            let target = targets.get(&attribute(sheet, "id")?)?;
            Some(target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned))
        };
        let mut members = HashMap::new();
        let mut awaits_calculation = false;
        scan(&mut archive, "xl/workbook.xml", |event| match event {
            Event::Start(sheet) if is_named(&sheet, "sheet") => {
                members.extend(attribute(&sheet, "name").zip(member_of(&sheet)));
            }
            Event::Start(settings) if is_named(&settings, "calcPr") => {
                awaits_calculation = matches!(attribute(&settings, "fullCalcOnLoad").as_deref(), Some("1" | "true"));
            }
            _ => {}
        })?;
        Ok(Self { is_percent: percent_styles(&mut archive)?, archive, members, awaits_calculation })
    }

    pub fn cells_of(&mut self, sheet: &str) -> Result<Cells, Refusal> {
        let mut cells = Cells::new();
        let Some(member) = self.members.get(sheet) else { return Ok(cells) };
        // Rows and cells that do not say where they are follow the one before.
        let mut row_number = 0_u32;
        let mut column = 0_u32;
        let mut cell = OpenCell::default();
        scan(&mut self.archive, member, |event| match event {
            Event::Start(element) => match element.local_name().as_ref() {
                "row" => {
                    let stated = attribute(&element, "r").and_then(|number| number.parse().ok());
                    row_number = stated.unwrap_or(row_number.saturating_add(1));
                    column = 0;
                }
                "c" => {
                    column = attribute(&element, "r").and_then(|reference| column_of(&reference)).unwrap_or(column);
                    let style = attribute(&element, "s").and_then(|style| style.parse::<usize>().ok());
                    cell = OpenCell {
                        is_number: attribute(&element, "t").is_none_or(|kind| kind == "n"),
                        is_percent: self.is_percent.get(style.unwrap_or(0)) == Some(&true),
                        ..OpenCell::default()
                    };
                }
                "f" => cell.has_formula = true,
                "v" => cell.value = Some(String::new()),
                _ => {}
            },
            Event::Text(text) => cell.value.iter_mut().for_each(|value| value.push_str(&text)),
            Event::End(element) if element.local_name().as_ref() == "c" => {
                let place = (row_number.saturating_sub(1), column);
                cells.extend(std::mem::take(&mut cell).shown(self.awaits_calculation).map(|shown| (place, shown)));
                column = column.saturating_add(1);
            }
            _ => {}
        })?;
        Ok(cells)
    }
}
