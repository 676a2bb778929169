//! A term that the gradus of format 1 wrote, with the `reviews.csv` and `grades.csv` that it printed for it.
//!
//! It has a removed example, a corrected export, groups, essays, a removed week with a typed grade, overrides, an undo,
//! a rounding step and three publications.

use std::path::{Path, PathBuf};

use gradus_core::Records;
use gradus_course::{Action, Course, CourseError, GradeKind, PublishScope};
use gradus_grade::Query;
use gradus_io::reviews_table;

use crate::support::{TestCourse, draft_on, week};

const COPY: &str = "course.format-1.sqlite";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/term-v1").join(name)
}

fn old_folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(fixture("course.sqlite"), folder.path().join("course.sqlite")).unwrap();
    folder
}

fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

fn records_in(folder: &Path) -> Records {
    Course::open(folder).unwrap().records().unwrap()
}

#[test]
fn it_has_every_review_and_every_grade_that_stood() {
    let course = TestCourse::in_folder(old_folder());
    assert_eq!(course.names(), ["hw1", "teams", "tides"]);

    let mut printed = Vec::new();
    reviews_table(&course.peer_records().unwrap().0).write_csv(&mut printed).unwrap();
    let printed = String::from_utf8(printed).unwrap();
    let expected = std::fs::read_to_string(fixture("reviews.csv")).unwrap();
    let earlier_columns: Vec<Vec<&str>> = rows(&printed).iter().map(|row| row[..8].to_vec()).collect();
    assert_eq!(earlier_columns, rows(&expected));

    let grades = course.graded();
    for row in rows(&std::fs::read_to_string(fixture("grades.csv")).unwrap()) {
        let result = grades.result(row[0]).unwrap().submission(row[1]).unwrap();
        assert_eq!(result.source_name(), row[5], "{row:?}");
        if let Some(given) = result.given.filter(|_| row[5] != "model") {
            assert_eq!([given.value, given.interval.0, given.interval.1].map(|value| value.to_string()), row[2..5]);
        }
    }
    assert_eq!([course.given("tides", "e9"), course.given("tides", "e10")], [(4.0, "teacher"), (5.5, "published")]);
    assert!(course.text("tides", "e3").unwrap().unwrap().ends_with("on day 3."));
    assert!(grades.results().assignments().iter().all(|assignment| assignment.step == Some(0.5)));
}

#[test]
fn it_has_every_line_of_the_log_and_each_students_history() {
    let course = TestCourse::in_folder(old_folder());
    let log = course.search_log(&Query::new("")).unwrap();
    assert_eq!(log.iter().map(|entry| entry.revision).collect::<Vec<_>>(), (1..=21).rev().collect::<Vec<_>>());
    assert_eq!(course.search_log(&Query::new("appeal")).unwrap()[0].revision, 5);
    assert_eq!(course.log_entry(7).unwrap().unwrap().action, Action::Undid);

    let history = course.history("hw1", "s2").unwrap();
    let values: Vec<_> = history.iter().map(|line| (line.change.kind, line.change.now.unwrap().value)).collect();
    assert_eq!(values, [(GradeKind::Published, 9.0), (GradeKind::Teacher, 9.0), (GradeKind::Teacher, 7.0)]);
}

#[test]
fn the_term_goes_on() {
    let course = TestCourse::in_folder(old_folder());
    course.commit(&course.plan_take_back(5).unwrap());
    assert_eq!(course.given("hw1", "s2"), (7.0, "teacher"));
    course.release("hw1", PublishScope::Pending);
    assert_eq!(course.result("hw1", "s2").published, Some(7.0));
    assert!(matches!(course.plan_take_back(16), Err(CourseError::Refused(_))), "format 1 kept nothing of that week");

    course.add(&draft_on(10.0, &[("gone.csv", &week(5))]));
    assert_eq!(course.given("gone", "s1").1, "model", "a grade of the removed week must not land on this one");
    assert_eq!(records_in(course.folder()), course.records().unwrap());
}

#[test]
fn the_old_file_is_copied_first() {
    let folder = old_folder();
    Course::open(folder.path()).unwrap();
    assert_eq!(std::fs::read(folder.path().join(COPY)).unwrap(), std::fs::read(fixture("course.sqlite")).unwrap());
}

/// A limit on the size of files makes the system kill a program at the write that passes it. Rising limits stop the
/// migration while it copies, while it writes its journal, and while it overwrites the course.
#[cfg(unix)]
#[test]
fn a_kill_during_the_migration_loses_nothing() {
    const FOLDER_VARIABLE: &str = "GRADUS_TEST_FOLDER";
    if let Some(folder) = std::env::var_os(FOLDER_VARIABLE) {
        Course::open(Path::new(&folder)).unwrap();
        return;
    }

    let original = std::fs::read(fixture("course.sqlite")).unwrap();
    let expected = records_in(old_folder().path());
    let mut half_written = 0;
    for blocks in (16..).step_by(16) {
        let folder = old_folder();
        let this_test = "format_1::a_kill_during_the_migration_loses_nothing";
        let child = std::process::Command::new("sh")
            .args(["-c", &format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" --exact {this_test}")])
            .arg(std::env::current_exe().unwrap())
            .env(FOLDER_VARIABLE, folder.path())
            .output()
            .unwrap();
        if child.status.code().is_some() {
            assert!(child.status.success());
            break;
        }
        half_written += usize::from(std::fs::read(folder.path().join("course.sqlite")).unwrap() != original);
        assert_eq!(records_in(folder.path()), expected, "killed at {blocks} blocks");
        assert_eq!(std::fs::read(folder.path().join(COPY)).unwrap(), original);
    }
    assert!(half_written > 0);
}
