//! A Moodle workshop's grades report: the saved page, the page pasted into a sheet, and the web service's answer.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use scraper::{ElementRef, Html};
use serde_json::Value;

use super::{bracketed, require_distinct};
use crate::cells;
use crate::file::{Sheet, scalar};
use crate::problem::{Findings, Problem, listed, quoted};
use crate::rows::{Entry, Grade, Kind, Role, Rows};

const MAX_PAGE_BYTES: usize = 256 << 20;
const MAX_DEPTH: usize = 256;
const HIDDEN: &str = "a reviewer's name is hidden: fetch the report as a teacher who may see all names";

pub(super) fn review_grade(grade: Option<f64>, weight: Option<f64>) -> Grade {
    match grade {
        None => Err("allocated, not assessed".to_owned()),
        Some(_) if weight == Some(0.0) => Err("its weight is 0".to_owned()),
        Some(grade) => Ok(grade.into()),
    }
}

/// Among the rows from `first` on: a reviewer with no submission may be a teacher, which is never guessed.
pub(super) fn warn_of_outsiders(path: &Path, first: usize, rows: &Rows, findings: &mut Findings) {
    let authors: HashSet<_> = rows.rows[first..].iter().map(|row| row.submission).collect();
    let outside = rows.rows[first..]
        .iter()
        .filter(|row| row.grade.is_some() && !row.is_teachers() && !authors.contains(&row.grader));
    let outsiders = listed(outside.map(|row| rows.name(row.grader)).collect::<BTreeSet<_>>());
    if !outsiders.is_empty() {
        findings.warn(path, format_args!("these have no submission here, and count as students: {outsiders}; give a teacher's grades with --teacher"));
    }
}

/// One student's part of the report.
#[derive(Default)]
struct Student {
    row: u32,
    name: String,
    has_submitted: bool,
    /// Each with its row and its reviewer.
    reviews: Vec<(u32, String, Grade)>,
    /// With who gave it.
    overridden: Option<(String, f64)>,
}

fn enter(
    path: &Path,
    students: Vec<Student>,
    top: Option<f64>,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Problem> {
    require_distinct(path, students.iter().map(|student| (student.row, student.name.as_str())))?;
    findings.note(
        path,
        format_args!(
            "read as a Moodle grades report that lists {} students; if it has more pages, give them too",
            students.len()
        ),
    );
    rows.read_file(path, Kind::Export, findings, |rows, findings| {
        let first = rows.rows.len();
        rows.out_of("", top);
        for Student { row, name, has_submitted, reviews, overridden } in students {
            if reviews.is_empty() && overridden.is_none() {
                let entry = Entry::new(row, &name, "", Err("nobody was allocated to it".to_owned()));
                if has_submitted { rows.add(entry, findings) } else { rows.leave_out(entry, "no submission", findings) }
            }
            reviews.into_iter().for_each(|(row, by, grade)| rows.add(Entry::new(row, &name, &by, grade), findings));
            if let Some((by, grade)) = overridden {
                rows.add(Entry { role: Role::Override, ..Entry::new(row, &name, &by, Ok(grade.into())) }, findings);
            }
        }
        warn_of_outsiders(path, first, rows, findings);
    });
    Ok(())
}

pub(super) fn read_service(
    path: &Path,
    answer: &Value,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let refuse = |message: String| Problem::new(path, None, message);
    let entries = answer["report"]["grades"].as_array().ok_or_else(|| {
        refuse(format!(
            "this is no answer of mod_workshop_get_grades_report ({}): fetch it again",
            quoted(&scalar(&answer["message"]))
        ))
    })?;
    let id = |entry: &Value| {
        Some(scalar(&entry["userid"])).filter(|id| id != "0" && !id.is_empty()).ok_or_else(|| refuse(HIDDEN.to_owned()))
    };
    let number = |value: &Value| cells::value(&scalar(value));
    let student = |entry: &Value| {
        let review =
            |review: &Value| Ok((0, id(review)?, review_grade(number(&review["grade"]), number(&review["weight"]))));
        Ok(Student {
            row: 0,
            name: id(entry)?,
            has_submitted: number(&entry["submissionid"]) > Some(0.0),
            reviews: entry["reviewedby"]
                .as_array()
                .into_iter()
                .flatten()
                .map(review)
                .collect::<Result<_, Problem>>()?,
            overridden: number(&entry["submissiongradeover"])
                .map(|grade| (scalar(&entry["submissiongradeoverby"]), grade)),
        })
    };
    if let Some(total) = answer["report"]["totalcount"].as_u64().filter(|&total| total > entries.len() as u64) {
        findings.warn(path, format_args!("it holds {} of {total} students: fetch the other pages too", entries.len()));
    }
    enter(path, entries.iter().map(student).collect::<Result<_, Problem>>()?, None, rows, findings)
}

/// The parser takes time with the square of the nesting, so that is bounded first. Tags that need no end do not count.
pub(crate) fn is_too_deep(html: &str) -> bool {
    let flat =
        ["img", "br", "input", "hr", "td", "th", "tr", "p", "li", "option", "wbr", "col", "path", "meta", "link"];
    let mut open: Vec<&str> = Vec::new();
    html.split('<').skip(1).any(|tag| {
        let name = tag.trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        if tag.starts_with('/') {
            open.pop_if(|last| *last == name);
        } else if !name.is_empty() && !flat.contains(&name) {
            open.push(name);
        }
        open.len() > MAX_DEPTH
    })
}

fn has_class(element: &ElementRef<'_>, class: &str) -> bool {
    element.value().classes().any(|other| other == class)
}

fn first<'a>(within: ElementRef<'a>, name: &str, class: &str) -> Option<ElementRef<'a>> {
    within
        .descendent_elements()
        .find(|element| element.value().name() == name && (class.is_empty() || has_class(element, class)))
}

/// Without the initials that stand in for a picture.
fn text_of(element: ElementRef<'_>) -> String {
    let shown = element.descendants().filter(|node| {
        node.parent().and_then(ElementRef::wrap).is_none_or(|parent| !has_class(&parent, "userinitials"))
    });
    let text: String = shown.filter_map(|node| node.value().as_text().map(|text| &**text)).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn read_page(path: &Path, html: &str, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
    let refuse = |message: &str| Problem::new(path, None, message);
    let is_report = |&(start, _): &(usize, &str)| {
        html[start..].split(['>', '<']).nth(1).is_some_and(|tag| tag.contains("grading-report"))
    };
    let (start, _) = html.match_indices("<table").find(is_report).ok_or_else(|| {
        refuse(
            "this page has no Moodle workshop grades report: save the workshop's page in its assessment phase or later",
        )
    })?;
    let table = html[start..].split_once("</table>").ok_or_else(|| refuse("the page is cut short: save it again"))?.0;
    if table.len() > MAX_PAGE_BYTES || is_too_deep(table) {
        return Err(refuse("a report may have 256 MiB, nested 256 deep: give the course's backup instead"));
    }
    let (page, mut students, mut top) = (Html::parse_fragment(table), Vec::<Student>::new(), None);
    let number = |cell, name, class| first(cell, name, class).and_then(|element| cells::value(&text_of(element)));
    for cell in page.root_element().descendent_elements() {
        match (cell.value().name(), students.last_mut()) {
            ("th", _) => top = top.or(bracketed(&text_of(cell)).map(|(_, top)| top)),
            ("td", _) if has_class(&cell, "participant") => {
                students.push(Student { name: text_of(cell), ..Student::default() })
            }
            ("td", Some(student)) if has_class(&cell, "submission") => {
                student.has_submitted = first(cell, "a", "").is_some()
            }
            ("td", Some(student)) if has_class(&cell, "submissiongrade") => {
                student.overridden = number(cell, "ins", "").map(|grade| (String::new(), grade));
            }
            ("td", Some(student)) if has_class(&cell, "receivedgrade") && first(cell, "span", "grade").is_some() => {
                let by = first(cell, "span", "fullname").map(text_of).ok_or_else(|| refuse(HIDDEN))?;
                student.reviews.push((
                    0,
                    by,
                    review_grade(number(cell, "span", "grade"), number(cell, "span", "weight")),
                ));
            }
            _ => {}
        }
    }
    enter(path, students, top, rows, findings)
}

/// A pasted name may begin with its own initials, as in `ABAda Byron`.
fn without_initials(name: &str) -> String {
    let rest = name.char_indices().nth(2).map_or("", |(place, _)| name[place..].trim_start());
    let mut initials = name.chars();
    let starts = |word: &str, initial: Option<char>| {
        initial.is_some_and(|initial| initial.is_uppercase() && word.starts_with(initial))
    };
    let (given, family) = (initials.next(), initials.next());
    let has_them = starts(rest, given) && rest.split_whitespace().skip(1).any(|word| starts(word, family));
    (if has_them { rest } else { name }).to_owned()
}

/// A review's cell reads `64.0 (18.5) @ 2<Reviewer Name`.
pub(super) fn read_pasted(sheet: &Sheet, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
    let (received, total) =
        (sheet.place("grades_received"), sheet.names.iter().position(|name| name.starts_with("grade_for_submission")));
    let mut students = Vec::<Student>::new();
    for line in &sheet.lines {
        if !line.get(0).is_empty() {
            let has_submitted = !line.get(1).is_empty() && !line.get(1).starts_with("No submission");
            students.push(Student {
                row: line.row,
                name: without_initials(line.get(0)),
                has_submitted,
                ..Student::default()
            });
        }
        let student = students
            .last_mut()
            .ok_or_else(|| sheet.problem(line, "no student is named above this row: paste the whole table"))?;
        // An override stands under the grade that it strikes out.
        let totals: Vec<f64> = line.get(total).split_whitespace().filter_map(cells::value).collect();
        if let Some(&grade) = totals.get(usize::from(student.row == line.row)) {
            student.overridden = Some((String::new(), grade));
        }
        let cell = line.get(received);
        match cell.split_once('<') {
            Some((numbers, by)) => {
                let grade = cells::number(numbers.split(['(', '@']).next().unwrap_or_default().trim())
                    .map_err(|why| sheet.problem(line, why))?;
                let weight = numbers.split_once('@').and_then(|(_, weight)| cells::value(weight.trim()));
                student.reviews.push((
                    line.row,
                    without_initials(by.trim()),
                    review_grade(grade.map(|grade| grade.value), weight),
                ));
            }
            None if matches!(cells::number(cell), Ok(None)) => {}
            None => {
                return Err(
                    sheet.problem(line, format!("{} names no reviewer: save the page as HTML instead", quoted(cell)))
                );
            }
        }
    }
    enter(&sheet.path, students, bracketed(sheet.header.get(total)).map(|(_, top)| top), rows, findings)
}
