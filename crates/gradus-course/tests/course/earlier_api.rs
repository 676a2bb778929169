//! The deprecated items still give what they gave.

use std::path::Path;

use gradus_core::{Run, Scale};
use gradus_course::{Course, CourseError, Draft, Line, Standing};
use gradus_io::Content;

const WEEK: &str = "Student;Reviewer;Score\na;b;7,5\na;c;8\nb;a;4\nb;c;5\nc;a;9\nc;b;-\nd;a;\n";

fn draft(files: &[(&str, &str)]) -> Draft {
    let mut draft = Draft::default();
    files.iter().for_each(|(name, text)| draft.add(name, text.as_bytes().to_vec()));
    draft
}

fn course() -> (tempfile::TempDir, Course) {
    let folder = tempfile::tempdir().unwrap();
    let course = Course::create(folder.path()).unwrap();
    course.import(&draft(&[("week.csv", WEEK)])).unwrap();
    (folder, course)
}

fn standing(course: &Course) -> Standing {
    course.standing(&Standing::default(), &Run::new(1)).unwrap()
}

fn line(course: &Course, assignment: &str, name: &str) -> Line {
    standing(course).assignment(assignment).unwrap().line(name).unwrap().clone()
}

#[test]
fn a_preview_or_a_known_file_changes_nothing_and_an_unnamed_one_replaces_nothing() {
    let (_folder, course) = course();
    assert!(course.import(&draft(&[("renamed.csv", WEEK)])).unwrap().is_known);
    let mut next = draft(&[("week.csv", &WEEK.replace("7,5", "2"))]);
    let preview = course.preview(&next).unwrap();
    assert_eq!(
        (preview.given_name.as_deref(), preview.skipped.len(), preview.is_scale_assumed),
        (Some("week 2"), 2, true)
    );
    assert_eq!((course.revision().unwrap(), line(&course, "week", "d").source), (1, "none"));

    next.assignment = Some("week".to_owned());
    assert!(course.import(&next).unwrap().warnings.iter().any(|warning| warning.contains("replace")));
    assert_eq!(line(&course, "week", "a").reviews, [2.0, 8.0]);
    course.remove(course.imports().unwrap()[0].id).unwrap();
    assert_eq!(line(&course, "week", "a").reviews, [7.5, 8.0]);
}

#[test]
fn each_file_is_taken_for_what_it_is() {
    let files = [
        ("a.csv", WEEK, Content::Reviews),
        ("a2.csv", "Student,By,Score\na,b,7\na,c,6\n", Content::Reviews),
        ("b.csv", "submission,grade\na,7\n", Content::Grades),
        ("c.csv", "id,group\na,x\n", Content::Roster),
        ("d.csv", "assignment,min,max\nw,0,5\n", Content::Scales),
        ("e.txt", "id\ttext\na\tWords.\n", Content::Essays),
        ("f.csv", "essay_id,essay,score\n1,Words.,2\n", Content::ScoredEssays),
        ("g.txt", "A chapter, at last.\n", Content::Material),
    ];
    let found = draft(&files.map(|(name, text, _)| (name, text))).files;
    assert_eq!(found, files.map(|(name, _, content)| (name.to_owned(), content)));
}

#[test]
fn undo_steps_back_in_turn_and_never_over_a_later_grade() {
    let (_folder, course) = course();
    let first = course.grade("week", "a", 6.0, "", 1).unwrap();
    assert!(matches!(course.grade("week", "a", 1.0, "", 1), Err(CourseError::Conflict(_))));
    assert!(matches!(course.grade("week", "a", 11.0, "", first), Err(CourseError::Refused(_))));
    let second = course.grade("week", "a", 7.0, "appeal", first).unwrap();
    assert!(matches!(course.undo(first), Err(CourseError::Conflict(_))));
    course.undo(second).unwrap();
    assert!(matches!(course.undo(second), Err(CourseError::Conflict(_))));
    assert_eq!((line(&course, "week", "a").grade, course.undoable("week").unwrap().unwrap().id), (Some(6.0), first));
    course.undo(first).unwrap();
    assert_eq!((line(&course, "week", "a").source, course.log_of("week", "a").unwrap().len()), ("model", 4));
}

#[test]
fn published_grades_stay_and_only_what_was_seen_is_published() {
    let (_folder, course) = course();
    let seen = standing(&course);
    assert_eq!(course.publish(&seen, "week", false, 1).unwrap(), 3);
    let revision = course.grade("week", "a", 1.0, "", 2).unwrap();
    assert!(matches!(course.publish(&seen, "week", true, 1), Err(CourseError::Conflict(_))));
    let (kept, reused) = (line(&course, "week", "c"), course.standing(&seen, &Run::new(1)).unwrap());
    assert_eq!((kept.source, kept.grade), ("published", seen.assignments()[0].line("c").unwrap().grade));
    assert_eq!(reused.grades_csv("week").unwrap(), standing(&course).grades_csv("week").unwrap());

    course.publish(&reused, "week", true, revision).unwrap();
    assert_eq!(line(&course, "week", "c").grade, Some(kept.would_be.unwrap()));
    let mut smaller = draft(&[("more.csv", "assignment,submission,grader,grade\nweek,e,a,1\n")]);
    smaller.scale = Some(Scale::new(0.0, 2.0).unwrap());
    assert!(course.import(&smaller).is_err() && course.imports().unwrap().len() == 1);
}

#[test]
fn the_example_leaves_with_its_grades() {
    let folder = tempfile::tempdir().unwrap();
    let (course, mut example) =
        (Course::create(folder.path()).unwrap(), draft(&[("week.csv", &WEEK.replace('8', "6"))]));
    example.is_example = true;
    course.import(&example).unwrap();
    course.grade("week", "a", 1.0, "", 1).unwrap();
    course.import(&draft(&[("week.csv", WEEK)])).unwrap();
    assert_eq!((line(&course, "week", "a").source, course.imports().unwrap().len()), ("model", 1));
}

fn copy_of_fixture(change: impl Fn(&mut Vec<u8>)) -> (tempfile::TempDir, Vec<u8>) {
    let mut bytes =
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/course-v1.sqlite")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    change(&mut bytes);
    std::fs::write(folder.path().join("course.sqlite"), &bytes).unwrap();
    (folder, bytes)
}

#[test]
fn a_course_of_format_1_opens_whole() {
    let (folder, _) = copy_of_fixture(|_| ());
    let course = Course::open(folder.path()).unwrap();
    let actions: Vec<String> =
        course.log(i64::MAX, 99).unwrap().into_iter().rev().map(|change| change.action).collect();
    assert_eq!(actions, ["imported", "graded", "graded", "undid", "rounded", "published", "imported"]);
    assert_eq!((course.log_of("week", "a").unwrap()[0].note.as_str(), course.step().unwrap()), ("appeal", Some(0.5)));
    let [a, b] = ["a", "b"].map(|name| line(&course, "week", name));
    assert_eq!(
        (a.grade, a.source, a.reviews, b.source, b.grade),
        (Some(6.0), "teacher", vec![7.5, 8.0], "published", b.published)
    );
    assert_eq!(course.imports().unwrap()[1].remarks.len(), 2);
    assert!(course.import(&draft(&[("week.csv", WEEK)])).unwrap().is_known);

    let essays = course.essays(None, &aea::Settings::default()).unwrap();
    assert_eq!(
        (essays.grades_table().rows().len(), essays.queue().len(), essays.scorer().unwrap().passages().len()),
        (8, 2, 6)
    );
}

#[test]
fn a_newer_or_foreign_file_is_named_and_left_as_it_is() {
    // Bytes 60 to 63 of an SQLite file are its user version, and 68 to 71 its application's id.
    for (place, words) in [(63, "newer gradus, in format 4"), (71, "is no course"), (0, "is no course")] {
        let (folder, bytes) = copy_of_fixture(|bytes| bytes[place] = 4);
        let error = Course::create(folder.path()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert_eq!(std::fs::read(folder.path().join("course.sqlite")).unwrap(), bytes);
    }
}
