//! What is appended is read back as it was, and nothing else can be done to it.

use std::path::Path;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, Place, Remedy};
use gradus_core::records::{
    Adjustment, AllocatedReview, Assignment, Change, Criterion, Delivery, DeliveryStage, Person, Points,
    PublishedGrade, Review, ScoredExample, StaffGrade, Work,
};
use gradus_core::{Diagnostic, Scale, Scales};
use gradus_store::{
    Action, AssignmentKey, Decision, Digest, GradeDetails, GradeKind, HistoryRow, Import, ImportedAssignment,
    ImportedFile, LogLine, NewEntry, PastGrade, PlatformLink, Publication, ScaledGrade, Store, StoreError, WorkKey,
};

const BYTES: &[u8] = b"the file\0\xff as it came";
const WEEK: AssignmentKey = AssignmentKey(1);

const SOURCE: &str = "workshop-1";

fn scales() -> Scales {
    Scales::new(Scale::new(1.0, 5.0).unwrap(), Scale::TEN)
}

fn work() -> WorkKey {
    WorkKey { assignment: WEEK, submission: "red".into() }
}

/// Every field is filled.
fn full_records() -> Assignment {
    let place = Place::new(Path::new("week.csv"), 4);
    let mut points = Points::new("Aim", Some(2.5));
    points.comment = Some("Clear.".into());
    let mut review = Review::new("007", Some(4.0));
    review.points = [points.clone(), Points::new("Style", None)].into();
    review.comment = Some("Two\nlines".into());
    review.time = Some(1_800_000_000);
    review.place = Some(place.clone());
    let mut self_review = Review::new("a", Some(5.0));
    self_review.is_self_review = true;
    let mut staff_grade = StaffGrade::new(0.1 + 0.2);
    staff_grade.grader = Some("assistant".into());
    staff_grade.points = [points].into();
    staff_grade.comment = Some("Short.".into());
    staff_grade.time = Some(-5);
    staff_grade.place = Some(Place::new(Path::new("mine.csv"), None));
    let mut essay = Work::new("Words.");
    essay.title = Some("A title".to_owned());
    essay.unread = Some("a scan".to_owned());
    essay.participants = vec!["12".to_owned(), "7".to_owned()];
    essay.files = vec!["work.zip/a/scan.png".to_owned()];
    essay.links = vec!["https://example.org/a".to_owned()];
    let mut criterion = Criterion::new("Aim");
    criterion.scale = Some(Scale::TEN);
    criterion.weight = Some(2.0);

    let mut records = Assignment::new(scales());
    records.is_scale_assumed = true;
    records.has_essays = true;
    records.rubric = vec![Criterion::new("Style"), criterion];
    records.is_summed_by_rubric = true;
    records.allocation = vec![AllocatedReview::new("red", "007", "W1")];
    records.groups = [("a".into(), "red".into()), ("b".into(), "red".into())].into();
    records.material = vec!["Second.".into(), "First.".into()];
    records.examples = vec![ScoredExample::new("old", "Last year's.", 3.0)];
    records.submission_mut("nothing yet");
    let submission = records.submission_mut("red");
    submission.authors = vec!["a".into(), "b".into()];
    submission.work = Some(essay);
    submission.adjustments =
        [Adjustment::new(Change::Percent(-12.5), "late"), Adjustment::new(Change::Zero, "")].into();
    submission.reviews = vec![review, Review::new("7", None), self_review];
    submission.staff_grade = Some(staff_grade.into());
    records
}

fn full_import() -> Import {
    let mut part = ImportedAssignment::new(WEEK, "week", full_records());
    part.name_in_files = "Workshop".to_owned();
    part.new_scales = Some(Scale::TEN.into());
    part.withdrawn_staff_grades = vec!["blue".into()];
    let mut person = Person::named("Å B");
    person.address = Some("a@example.org".to_owned());
    person.other_ids.insert("username".to_owned(), "ab".to_owned());
    let warning = Diagnostic::warning(Kind::Column, "odd").at(Place::new(Path::new("week.csv"), 1));

    let mut import = Import::default();
    import.number = 3;
    import.summary = "1 review".to_owned();
    import.files = vec![ImportedFile::new("week.csv", Digest::of(BYTES), serde_json::json!({"sheet": "B"}))];
    import.diagnostics = vec![warning.with_advice("look").with_remedy(Remedy::ChooseColumn("grade".to_owned()))];
    import.people.insert("a".into(), person);
    import.assignments = vec![part, ImportedAssignment::new(AssignmentKey(2), "empty", Assignment::default())];
    import
}

fn decisions_of_format_2() -> Vec<Decision> {
    let mut published = PublishedGrade::new(7.5, Some((6.0, 9.0)));
    published.explanation = Some("Because.".into());
    published.before = Some(10.0);
    published.is_bare_zero = true;
    published.unmoderated = Some(9.5);
    let mut details = GradeDetails::default();
    details.assistant = Some("Tam".into());
    details.comment = Some("Good.".into());
    details.points = vec![Points::new("Aim", Some(3.5))];
    let grade = ScaledGrade { value: 6.0, scale: Scale::TEN };
    let publication = Publication::new(Scale::TEN, Some(0.5), vec![(work(), published)]);
    vec![
        Decision::Import(Arc::new(full_import())),
        Decision::Grade {
            work: work(),
            grade: ScaledGrade { value: 7.0, scale: Scale::TEN },
            is_exception: false,
            details: details.into(),
        },
        Decision::Publish { assignment: WEEK, publication: Arc::new(publication) },
        Decision::SetStep { assignment: Some(WEEK), step: None },
        Decision::SetStep { assignment: None, step: Some(0.25) },
        Decision::SetScales { assignment: WEEK, scales: scales() },
        Decision::Rename { assignment: WEEK, name: "talk".to_owned() },
        Decision::Join { assignment: AssignmentKey(2), into: WEEK },
        Decision::RemoveAssignment { assignment: WEEK },
        Decision::TakeBack { revision: 2, only: None },
        Decision::TakeBack { revision: 3, only: Some(work()) },
        Decision::Grade {
            work: work(),
            grade: ScaledGrade { value: 9.0, scale: Scale::TEN },
            is_exception: true,
            details: Arc::default(),
        },
        Decision::Strike { grader: "007".into(), works: vec![work()] },
        Decision::Unrecorded,
        Decision::SecondMark { work: work(), grade, assistant: "Tam".into() },
        Decision::Adjust { work: work(), adjustment: Adjustment::new(Change::Points(0.1), "bonus"), scale: Scale::TEN },
        Decision::HideComment { work: work(), grader: "007".into(), is_hidden: true },
        Decision::HideComment { work: work(), grader: "007".into(), is_hidden: false },
        Decision::Moderate { standard: Some("Tam".into()) },
        Decision::Weigh { weights: vec![(WEEK, 2.5)], reviewing_share: 0.2, reviews_each: Some(3) },
        Decision::Invite { name: "Tam".into(), digest: Digest::of(b"secret"), gives_second_marks: true },
        Decision::Invite { name: "Uma".into(), digest: Digest::of(b"other"), gives_second_marks: false },
    ]
}

fn entry(decision: Decision) -> NewEntry {
    let mut line = LogLine::new("teacher", Action::Graded);
    line.assignment = "week".to_owned();
    line.submission = "red".to_owned();
    line.now = Some(7.0);
    line.summary = "what".to_owned();
    line.reason = "why".to_owned();
    let mut row = HistoryRow::new(work(), "week", GradeKind::Published);
    row.was = Some(PastGrade { value: 1.0, scale: None });
    row.now = Some(PastGrade { value: 2.0, scale: Some(Scale::TEN) });
    row.adjustments = Some((String::new(), "zero".to_owned()));
    row.published = Some(PastGrade { value: 3.0, scale: Some(scales().peer) });

    let mut entry = NewEntry::new(line, decision);
    entry.history = vec![row];
    entry.files = vec![BYTES.into()];
    entry
}

fn decisions_of_format_3() -> Vec<Decision> {
    let mut link = PlatformLink::default();
    link.platform = "moodle".to_owned();
    link.site = "https://moodle.example.edu/".to_owned();
    link.course = "2".to_owned();
    link.course_name = "Biology".to_owned();
    let mut pull = Import::default();
    pull.number = 99;
    pull.source = Some(SOURCE.to_owned());
    vec![
        Decision::Connect(link.into()),
        Decision::Import(pull.into()),
        Decision::Push { assignment: WEEK },
        Decision::Disconnect,
        Decision::SetScoring {
            assignment: WEEK,
            model_answer: Some("Bees carry pollen.".into()),
            encoder: Some("invented/tiny".to_owned()),
        },
    ]
}

fn every_delivery() -> Vec<Delivery> {
    let stages = [DeliveryStage::Sending, DeliveryStage::Stored, DeliveryStage::Altered, DeliveryStage::Replaced];
    let mut deliveries = stages.map(|stage| Delivery::new(stage, "007", "red", 80.0));
    deliveries[1].grade = Some(62.0);
    deliveries[1].unrounded = Some(61.5);
    deliveries[1].feedback = Some("Good.".into());
    deliveries.into()
}

fn add_format_3(folder: &Path) {
    let store = Store::open(folder).unwrap();
    for decision in decisions_of_format_3() {
        store.append(&entry(decision)).unwrap();
    }
    store.append_deliveries(SOURCE, &every_delivery()).unwrap();
}

fn full_course() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    for decision in decisions_of_format_2() {
        store.append(&entry(decision)).unwrap();
    }
    add_format_3(folder.path());
    folder
}

fn assert_is_full_course(folder: &Path) {
    let store = Store::open(folder).unwrap();
    let entries = store.entries_after(0).unwrap();
    let decisions: Vec<Decision> = entries.iter().map(|entry| entry.decision.clone()).collect();
    assert_eq!(decisions, [decisions_of_format_2(), decisions_of_format_3()].concat());
    assert_eq!(store.deliveries(SOURCE).unwrap(), every_delivery());
    assert_eq!(store.deliveries("another").unwrap(), []);

    let written = entry(Decision::Unrecorded);
    assert_eq!(entries[1].line, written.line);
    assert_eq!(store.history_of_revision(2).unwrap(), written.history);
    assert_eq!(store.history_of_submission("red").unwrap().len(), entries.len());
    assert_eq!(store.file(Digest::of(BYTES)).unwrap().as_deref(), Some(BYTES));
    assert_eq!(store.entries_after(10).unwrap(), entries[10..]);
}

#[test]
fn every_decision_and_field_is_read_back() {
    assert_is_full_course(full_course().path());
}

#[test]
fn the_frozen_course_of_format_2_is_read_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("course.sqlite"), include_bytes!("fixtures/course-v2.sqlite")).unwrap();
    add_format_3(folder.path());
    assert_is_full_course(folder.path());
}

#[test]
fn the_frozen_course_of_format_3_is_read_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("course.sqlite"), include_bytes!("fixtures/course-v3.sqlite")).unwrap();
    assert_is_full_course(folder.path());
}

#[test]
fn no_row_of_any_table_can_be_changed_or_deleted() {
    let folder = full_course();
    let connection = rusqlite::Connection::open(folder.path().join("course.sqlite")).unwrap();
    let mut statement = connection.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").unwrap();
    let tables: Vec<String> = statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    assert!(tables.len() > 10);
    for table in tables {
        for change in [format!("DELETE FROM {table}"), format!("UPDATE {table} SET rowid = rowid")] {
            let error = connection.execute(&change, []).unwrap_err();
            assert!(error.to_string().contains("never changed"), "{change}: {error}");
        }
    }
}

#[test]
fn a_transaction_that_fails_appends_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    let outcome = store.transaction(|| {
        store.append(&entry(Decision::Unrecorded))?;
        Err::<(), _>(StoreError::DiskFull)
    });
    assert_eq!(outcome, Err(StoreError::DiskFull));
    assert_eq!(store.revision(), Ok(0));
}

#[test]
fn a_newer_or_foreign_file_is_named_and_left_as_it_is() {
    // In an SQLite file, byte 63 is the last of its user version, and byte 71 the last of its application's id.
    for (offset, is_newer) in [(63, true), (71, false), (0, false)] {
        let folder = full_course();
        let file = folder.path().join("course.sqlite");
        let mut bytes = std::fs::read(&file).unwrap();
        bytes[offset] = 4;
        std::fs::write(&file, &bytes).unwrap();

        let expected = if is_newer {
            StoreError::Newer { file: file.clone(), format: 4 }
        } else {
            StoreError::NoCourse(file.clone())
        };
        assert_eq!(Store::create(folder.path()).unwrap_err(), expected);
        assert_eq!(std::fs::read(&file).unwrap(), bytes);
    }
}
