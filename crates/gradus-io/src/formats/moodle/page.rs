//! The grades report as a saved web page.

use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use scraper::{ElementRef, Html};

use super::report::{Participant, ReceivedGrade, Report, hidden_reviewer, review_grade};
use crate::cells::{self, one_line};
use crate::findings::in_file;
use crate::formats::shared::{bracketed, incomplete};
use crate::html::{html_text, is_too_deep};

const MAX_TABLE_BYTES: usize = 256 << 20;

pub(crate) fn parse_page(path: &Path, html: &str) -> Result<Report, Diagnostic> {
    let table = Html::parse_fragment(report_table(path, html)?);
    let mut report =
        Report { path: path.to_owned(), assignment: heading(html), page_count: page_count(html), ..Report::default() };
    for cell in table.root_element().descendent_elements() {
        match cell.value().name() {
            "th" => report.top = report.top.or(bracketed(&text_of(cell)).map(|(_, top)| top)),
            "td" if has_class(cell, "participant") => {
                report.participants.push(Participant { id: text_of(cell), ..Participant::default() });
            }
            "td" => {
                if let Some(participant) = report.participants.last_mut() {
                    read_cell(path, cell, participant)?;
                }
            }
            _ => {}
        }
    }
    Ok(report)
}

/// The workshop's name, which is the page's first heading.
fn heading(html: &str) -> String {
    let from_start = html.find("<h1").map_or("", |start| &html[start..]);
    from_start.split_once("</h1>").map(|(heading, _)| one_line(&html_text(heading))).unwrap_or_default()
}

/// The highest number in the bar that leads to the report's other pages.
fn page_count(html: &str) -> usize {
    let numbers = html.split("data-page-number=\"").skip(1).filter_map(|rest| rest.split('"').next()?.parse().ok());
    numbers.max().unwrap_or(1)
}

/// The markup of the report's table alone, since the rest of a page can be large and deep.
fn report_table<'a>(path: &Path, html: &'a str) -> Result<&'a str, Diagnostic> {
    let is_report = |table: &&str| table.split(['>', '<']).nth(1).is_some_and(|tag| tag.contains("grading-report"));
    let from_table =
        html.match_indices("<table").map(|(start, _)| &html[start..]).find(is_report).ok_or_else(|| {
            let advice = "save the workshop's page in its assessment phase or later";
            incomplete(path, "this page has no Moodle workshop grades report", advice)
        })?;
    let (table, _) =
        from_table.split_once("</table>").ok_or_else(|| incomplete(path, "the page is cut short", "save it again"))?;
    if table.len() > MAX_TABLE_BYTES || is_too_deep(table) {
        let error = Diagnostic::error(Kind::TooLarge, "a report may have 256 MiB, nested 256 deep").at(in_file(path));
        return Err(error.with_advice("list fewer students on a page"));
    }
    Ok(table)
}

fn read_cell(path: &Path, cell: ElementRef<'_>, participant: &mut Participant) -> Result<(), Diagnostic> {
    let number_in = |element: Option<ElementRef<'_>>| cells::value(&text_of(element?));
    if has_class(cell, "submission") {
        participant.title = descendant(cell, "a").map(text_of);
    } else if has_class(cell, "submissiongrade") {
        let grade = number_in(descendant(cell, "ins"));
        participant.overridden =
            grade.map(|grade| ReceivedGrade { row: 0, grader: String::new(), grade: Ok(grade.into()) });
    } else if has_class(cell, "receivedgrade") && span(cell, "grade").is_some() {
        let grader = span(cell, "fullname").map(text_of).ok_or_else(|| hidden_reviewer(path))?;
        let grade = review_grade(number_in(span(cell, "grade")), number_in(span(cell, "weight")));
        participant.reviews.push(ReceivedGrade { row: 0, grader, grade });
    }
    Ok(())
}

fn has_class(element: ElementRef<'_>, class: &str) -> bool {
    element.value().classes().any(|other| other == class)
}

fn descendant<'a>(within: ElementRef<'a>, tag: &str) -> Option<ElementRef<'a>> {
    within.descendent_elements().find(|element| element.value().name() == tag)
}

fn span<'a>(within: ElementRef<'a>, class: &str) -> Option<ElementRef<'a>> {
    within.descendent_elements().find(|&element| element.value().name() == "span" && has_class(element, class))
}

/// An element's text, without the initials that stand in for a picture.
fn text_of(element: ElementRef<'_>) -> String {
    let mut text = String::new();
    for node in element.descendants() {
        let is_initials =
            node.parent().and_then(ElementRef::wrap).is_some_and(|parent| has_class(parent, "userinitials"));
        if let Some(words) = node.value().as_text().filter(|_| !is_initials) {
            text.push_str(words);
        }
    }
    one_line(&text)
}
