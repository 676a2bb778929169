//! What a caller can say of one file, and files that come without reviews.

use std::collections::BTreeSet;
use std::path::Path;

use gradus_core::Scale;
use gradus_core::diagnostic::{Remedy, Severity};
use gradus_io::{Content, EssaySources, FileOptions, Sources};

use crate::support::{messages, sources, zip};

fn two_sheets() -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, header) in [("One", ["submission", "grader", "grade"]), ("Two", ["who", "by", "result"])] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, header).unwrap();
        sheet.write_row(1, 0, [name, "x", "7"]).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn each_file_has_its_own_sheet_and_columns() {
    let mut sources = sources(&[("book.xlsx", &two_sheets()), ("more.csv", b"submission,grader,grade\nThree,x,2\n")]);
    assert_eq!(sources.held.sheets(Path::new("book.xlsx")), ["One", "Two"]);
    assert_eq!(sources.held.headers_of(Path::new("book.xlsx"), Some("Two")), ["who", "by", "result"]);

    let mut options = FileOptions::default();
    options.sheet = Some("Two".to_owned());
    sources.file_options.insert("book.xlsx".into(), options.clone());
    assert!(sources.read().is_err());
    let columns = [("submission", "who"), ("grader", "by"), ("grade", "result")];
    options.columns = columns.map(|(ours, theirs)| (ours.to_owned(), theirs.to_owned())).to_vec();
    sources.file_options.insert("book.xlsx".into(), options);
    assert_eq!(sources.read().unwrap().records.ids(), BTreeSet::from(["Three", "Two", "x"]));
}

#[test]
fn the_teachers_scale_leaves_the_peers_as_it_is() {
    let mut sources = sources(&[("week.csv", b"submission,grader,grade\na,b,9\nb,a,4\n")]);
    sources.held.insert("mine.csv", &b"submission,grade\na,89\n"[..]);
    sources.teacher.push("mine.csv".into());
    assert_eq!(sources.read().unwrap_err().diagnostics()[0].remedy, Some(Remedy::GiveSeparateScales));

    sources.teacher_scale = Scale::new(0.0, 100.0).ok();
    let scales = sources.read().unwrap().records.assignments[""].scales.unwrap();
    assert_eq!((scales.peer.max(), scales.teacher.max()), (10.0, 100.0));
}

#[test]
fn the_teachers_file_alone_draws_no_warning_of_spelling() {
    let mut sources = Sources::default();
    sources.held.insert("mine.csv", &b"submission,grade\na,8\n"[..]);
    sources.teacher.push("mine.csv".into());
    sources.scale = Some(Scale::TEN);
    assert_eq!(messages(&sources.read().unwrap().diagnostics, Severity::Warning), [""; 0]);
}

#[test]
fn a_member_of_a_zip_can_be_material() {
    let mut sources = EssaySources::default();
    sources
        .held
        .insert("all.zip", zip(&[("ada.txt", "Tides rise."), ("chapter.txt", "The moon pulls."), (".DS_Store", "")]));
    sources.essays.push("all.zip".into());
    assert_eq!(sources.held.members(Path::new("all.zip")), ["ada.txt", "chapter.txt"]);
    assert_eq!(sources.read().unwrap().records.assignments[""].submissions.len(), 2);

    let mut options = FileOptions::default();
    options.members.insert("chapter.txt".to_owned(), Content::Material);
    sources.file_options.insert("all.zip".into(), options);
    let records = sources.read().unwrap().records;
    assert_eq!(records.ids(), BTreeSet::from(["ada"]));
    assert_eq!(&*records.assignments[""].material[0], "The moon pulls.");
}
