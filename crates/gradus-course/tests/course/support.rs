//! An invented class, and short ways to do things to it.

use std::fmt::Write;
use std::io::Read;
use std::ops::{Deref, Range};

use gradus_core::{Run, Scale, stream};
use gradus_course::{Course, Download, Draft, ImportPlan, Plan, PublishScope, Revision, Snapshot};
use gradus_grade::SubmissionResult;
use rand::Rng;

pub const STUDENTS: usize = 20;
pub const HEADER: &str = "submission,grader,grade\n";

pub fn scale(max: f64) -> Scale {
    Scale::new(0.0, max).unwrap()
}

/// Three reviews of each of these students, in whole marks up to `max`. The allocation is the same for every seed.
pub fn reviews_of(students: Range<usize>, seed: u64, max: u32) -> String {
    let mut table = HEADER.to_owned();
    for student in students {
        let mut rng = stream(seed, student as u64);
        let quality = rng.random_range(2..max - 1);
        for offset in [1, 7, 12] {
            let grade = quality + rng.random_range(0..=4) - 2;
            writeln!(table, "s{student},s{},{grade}", (student + offset) % STUDENTS).unwrap();
        }
    }
    table
}

/// A whole week on 0..10.
pub fn week(seed: u64) -> String {
    reviews_of(0..STUDENTS, seed, 10)
}

/// The same table with an `assignment` column.
pub fn naming(assignment: &str, table: &str) -> String {
    let mut lines = table.lines();
    let header = format!("assignment,{}\n", lines.next().unwrap());
    lines.fold(header, |table, line| table + &format!("{assignment},{line}\n"))
}

/// The table with the row that starts so replaced, or with `None` deleted.
pub fn edited(table: &str, start: &str, grade: Option<&str>) -> String {
    assert!(table.lines().any(|line| line.starts_with(start)), "no row {start}");
    let edit = |line: &str| match line.starts_with(start) {
        true => grade.map(|grade| format!("{start}{grade}\n")),
        false => Some(format!("{line}\n")),
    };
    table.lines().filter_map(edit).collect()
}

pub fn draft(files: &[(&str, &str)]) -> Draft {
    let mut draft = Draft::default();
    for (name, text) in files {
        draft.add(name, text.as_bytes().to_vec());
    }
    draft
}

pub fn draft_on(max: f64, files: &[(&str, &str)]) -> Draft {
    let mut draft = draft(files);
    draft.scale = Some(scale(max));
    draft
}

/// A course in a folder that goes with it.
pub struct TestCourse {
    course: Course,
    _folder: tempfile::TempDir,
}

impl Deref for TestCourse {
    type Target = Course;

    fn deref(&self) -> &Course {
        &self.course
    }
}

impl TestCourse {
    pub fn empty() -> Self {
        Self::in_folder(tempfile::tempdir().unwrap())
    }

    pub fn in_folder(folder: tempfile::TempDir) -> Self {
        Self { course: Course::create(folder.path()).unwrap(), _folder: folder }
    }

    /// With one assignment, `week`, on 0..10.
    pub fn with_week() -> Self {
        let course = Self::empty();
        course.add(&draft_on(10.0, &[("week.csv", &week(1))]));
        course
    }

    pub fn add(&self, draft: &Draft) -> ImportPlan {
        let import = self.plan_import(draft).unwrap();
        self.commit(&import.plan);
        import
    }

    pub fn commit(&self, plan: &Plan) -> Revision {
        self.apply(plan, "").unwrap()
    }

    pub fn give(&self, assignment: &str, submission: &str, grade: f64) -> Revision {
        self.grade(assignment, submission, grade, "", self.revision().unwrap()).unwrap()
    }

    pub fn graded(&self) -> Snapshot {
        self.snapshot(&Snapshot::default(), &Run::new(1)).unwrap()
    }

    pub fn release(&self, assignment: &str, scope: PublishScope) -> Revision {
        self.commit(&self.plan_publication(&self.graded(), assignment, scope).unwrap())
    }

    pub fn result(&self, assignment: &str, submission: &str) -> SubmissionResult {
        self.graded().result(assignment).unwrap().submission(submission).unwrap().clone()
    }

    /// The grade that the student is given, and where it comes from.
    pub fn given(&self, assignment: &str, submission: &str) -> (f64, &'static str) {
        let result = self.result(assignment, submission);
        (result.given.unwrap().value, result.source_name())
    }

    pub fn peer_grades(&self, assignment: &str, submission: &str) -> Vec<f64> {
        let submission = self.submission(assignment, submission).unwrap().unwrap();
        submission.reviews.iter().filter_map(|review| review.grade).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.assignments().unwrap().into_iter().map(|assignment| assignment.name).collect()
    }

    /// The texts in the zip of explanations, in its order.
    pub fn explanations(&self, assignment: &str) -> Vec<String> {
        let bytes = self.graded().download(assignment, Download::Explanations).unwrap();
        let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
        let text_of = |index| {
            let mut text = String::new();
            archive.by_index(index).unwrap().read_to_string(&mut text).unwrap();
            text
        };
        (0..STUDENTS).map(text_of).collect()
    }
}
