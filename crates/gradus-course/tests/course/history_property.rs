//! Whatever a teacher does, in whatever order, no published grade is lost and no grade changes without a line.

use std::collections::BTreeMap;

use gradus_core::{Scales, stream};
use gradus_course::{Course, CourseError, GradeChange, GradeKind, Plan, PublishScope, Revision};
use gradus_grade::Query;
use proptest::prelude::*;
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::support::{TestCourse, draft, draft_on, edited, reviews_of, scale};

const STUDENTS: usize = 5;
const STEPS: usize = 30;

/// By assignment and submission: the teacher's grade and the published one, as the records give them.
type Grades = BTreeMap<(String, String), [Option<f64>; 2]>;

fn grades(course: &Course) -> Grades {
    let mut grades = Grades::new();
    for (name, assignment) in &course.records().unwrap().assignments {
        for (id, submission) in &assignment.submissions {
            let teacher = submission.staff_grade.as_ref().map(|staff_grade| staff_grade.grade);
            let published = submission.published.as_ref().map(|published| published.grade);
            grades.insert((name.clone(), id.to_string()), [teacher, published]);
        }
    }
    grades
}

/// Plans one random step. A typed grade needs no plan, and is given at once.
fn random_step(course: &TestCourse, rng: &mut impl Rng) -> Result<Option<Plan>, CourseError> {
    let names = course.names();
    let student = format!("s{}", rng.random_range(0..STUDENTS));
    let revision = rng.random_range(1..=course.revision()?.max(1));
    let other = names.choose(rng);
    let (Some(name), choice @ 2..) = (names.choose(rng), rng.random_range(0..22)) else {
        let mut table = reviews_of(0..STUDENTS, rng.random_range(0..3), 10);
        if rng.random() {
            table = edited(&table, "s0,s1,", None);
        }
        return Ok(Some(course.plan_import(&draft_on(10.0, &[("week.csv", &table)]))?.plan));
    };
    let plan = match choice {
        2..=3 => {
            let mut mine =
                draft(&[("mine.csv", &format!("submission,grade\n{student},{}\n", rng.random_range(0..=10)))]);
            mine.assignment = Some(name.clone());
            course.plan_import(&mine)?.plan
        }
        4..=6 => {
            course.grade(name, &student, f64::from(rng.random_range(0..=10)), "", course.revision()?)?;
            return Ok(None);
        }
        7..=8 => course.plan_publication(&course.graded(), name, PublishScope::Pending)?,
        9..=10 => course.plan_publication(&course.graded(), name, PublishScope::All)?,
        11..=13 => course.plan_take_back(revision)?,
        14 => course.plan_take_back(course.revision()?)?,
        15..=16 => course.plan_take_back_for(revision, name, &student)?,
        17 => course.plan_scales(name, Scales::new(scale(10.0), scale(*[10.0, 20.0, 100.0].choose(rng).unwrap())))?,
        18 => course.plan_join(name, other.unwrap_or(name))?,
        19 => course.plan_strike_grader(&student)?,
        20 => {
            course.grade_as_exception(name, &student, f64::from(rng.random_range(0..=10)), "", course.revision()?)?;
            return Ok(None);
        }
        _ => course.plan_removal(name)?,
    };
    Ok(Some(plan))
}

/// Whether `these` have this grade of the student's in an assignment that `those` lack, as on either side of a join.
fn has_it_elsewhere(these: &Grades, those: &Grades, student: &str, index: usize, grade: Option<f64>) -> bool {
    these.iter().any(|(work, grades)| work.1 == student && !those.contains_key(work) && grades[index] == grade)
}

/// Every grade that differs, in an assignment that is there both before and after, is among the changes, unless it has
/// only moved from one assignment to another.
fn assert_all_listed(before: &Grades, after: &Grades, changes: &[GradeChange]) {
    for (work, now) in after {
        let Some(was) = before.get(work) else { continue };
        for (index, kind) in [GradeKind::Teacher, GradeKind::Published].into_iter().enumerate() {
            let is_it = |change: &GradeChange| {
                let values = [change.was, change.now].map(|grade| grade.map(|grade| grade.value));
                // A join or its take-back may convert a grade on its way from one assignment to the other.
                let is_converted = match (was[index], now[index]) {
                    (None, grade) => values[1] == grade,
                    (grade, None) => values[0] == grade,
                    _ => false,
                };
                *change.submission == work.1
                    && change.kind == kind
                    && (values == [was[index], now[index]] || is_converted)
            };
            let has_moved = match (was[index], now[index]) {
                (None, grade) => has_it_elsewhere(before, after, &work.1, index, grade),
                (grade, None) => has_it_elsewhere(after, before, &work.1, index, grade),
                _ => false,
            };
            assert!(
                was[index] == now[index] || has_moved || changes.iter().any(is_it),
                "{work:?} {kind:?}: {was:?} to {now:?}"
            );
        }
    }
}

/// What students were shown by one publication.
struct Shown {
    revision: Revision,
    submission: String,
    grade: f64,
    explanation: String,
}

fn shown_by(course: &Course, revision: Revision, before: &Grades) -> Vec<Shown> {
    let entry = course.log_entry(revision).unwrap().unwrap();
    let mut shown = Vec::new();
    if entry.action != gradus_course::Action::Published {
        return shown;
    }
    for (id, submission) in &course.records().unwrap().assignments[&entry.assignment].submissions {
        let Some(published) = &submission.published else { continue };
        if before[&(entry.assignment.clone(), id.to_string())][1] != Some(published.grade) {
            let explanation = published.explanation.as_deref().unwrap().to_owned();
            shown.push(Shown { revision, submission: id.to_string(), grade: published.grade, explanation });
        }
    }
    shown
}

fn assert_in_history(course: &Course, shown: &Shown) {
    let is_it = |change: &GradeChange| {
        let is_grade = change.now.is_some_and(|now| now.value == shown.grade);
        *change.submission == shown.submission && change.kind == GradeKind::Published && is_grade
    };
    let change = course.changes_in(shown.revision).unwrap().into_iter().find(is_it).expect("it is in the log");
    // A student's own history can be opened as long as the course has their work.
    let Ok(history) = course.history(&change.assignment, &shown.submission) else { return };
    if let Some(line) = history.iter().find(|line| line.decision.revision == shown.revision) {
        assert_eq!((&line.change, line.explanation.as_ref()), (&change, Some(&shown.explanation)));
    }
}

fn run_term(seed: u64) {
    let mut rng = stream(seed, 0);
    let course = TestCourse::empty();
    let mut all_shown = Vec::new();
    for _ in 0..STEPS {
        let before = grades(&course);
        let last_revision = course.revision().unwrap();
        let plan = match random_step(&course, &mut rng) {
            Ok(plan) => plan,
            Err(CourseError::Conflict(_) | CourseError::Refused(_) | CourseError::Invalid(_)) => None,
            Err(error) => panic!("{error}"),
        };
        let revision = plan.as_ref().map_or(course.revision().unwrap(), |plan| course.commit(plan));
        if revision == last_revision {
            assert_eq!(grades(&course), before);
            continue;
        }
        let changes = course.changes_in(revision).unwrap();
        assert_eq!(plan.map_or(changes.len(), |plan| plan.changes().len()), changes.len());
        assert_all_listed(&before, &grades(&course), &changes);
        all_shown.extend(shown_by(&course, revision, &before));
    }

    let reopened = Course::open(course.folder()).unwrap();
    assert_eq!(reopened.records().unwrap(), course.records().unwrap());
    assert_eq!(reopened.search_log(&Query::new("")).unwrap().len() as i64, course.revision().unwrap());
    for shown in &all_shown {
        assert_in_history(&reopened, shown);
    }
    for ((assignment, submission), [_, published]) in grades(&reopened) {
        let history = reopened.history(&assignment, &submission).unwrap();
        let has_line = |grade: f64| history.iter().any(|line| line.change.now.is_some_and(|now| now.value == grade));
        assert!(published.is_none_or(has_line), "{assignment}/{submission}: {published:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_published_grade_stays_in_the_history(seed: u64) {
        run_term(seed);
    }
}
