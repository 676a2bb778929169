//! What a pull gives.

use gradus_connect::{Activity, OutgoingGrade, Platform, Pulled};
use gradus_core::records::{Change, Person, Points, Review};
use gradus_core::{Scale, Scales};
use gradus_io::Sources;
use gradus_mock::{Assessment, COURSE, ESSAY, PEER_REVIEWED, TEACHER, TOKEN};

use crate::support::{KINDS, PLATFORMS, Teacher};

#[track_caller]
fn assert_says(pulled: &Pulled, phrases: &[&str]) {
    let said: Vec<String> = pulled.diagnostics.iter().map(ToString::to_string).collect();
    for phrase in phrases {
        assert!(said.iter().any(|line| line.contains(phrase)), "no {phrase:?} in {said:#?}");
    }
}

fn by_teacher(points: f64) -> Assessment {
    Assessment { assessor: TEACHER, points: vec![Some(points); 2], ..Assessment::default() }
}

#[test]
fn a_pull_has_the_people_the_work_the_reviews_and_the_staffs_grades() {
    for (platform, has_levels) in [(Platform::Canvas, false), (Platform::Moodle, false), (Platform::Moodle, true)] {
        let mut teacher = Teacher::new(platform, PEER_REVIEWED, 25);
        teacher.mock.site().max_page_size = 10;
        teacher.mock.site().task_mut(PEER_REVIEWED).has_levels = has_levels;
        teacher.change(1001, |work| work.assessments[0].points = vec![Some(4.0), Some(0.0)]);
        teacher.change(1002, |work| work.grade_by_hand(0.0));
        teacher.change(1003, |work| work.assessments.push(by_teacher(3.0)));
        teacher.change(1004, |work| {
            work.assessments.push(by_teacher(3.0));
            work.grade_by_hand(13.33);
            work.late_penalty = 2.0;
        });
        let grades = teacher.staff_grades();
        assert_eq!(
            grades,
            [("1002".to_owned(), 0.0), ("1003".to_owned(), 12.0), ("1004".to_owned(), 13.33)],
            "{platform}"
        );

        let assignment = teacher.assignment();
        let peer_top = if platform == Platform::Canvas { 10.0 } else { 20.0 };
        assert_eq!(
            assignment.scales,
            Some(Scales::new(Scale::new(0.0, peer_top).unwrap(), Scale::new(0.0, 20.0).unwrap()))
        );
        assert_eq!(
            assignment.rubric.iter().map(|criterion| &*criterion.name).collect::<Vec<_>>(),
            ["Method", "Clarity"]
        );
        assert_eq!(assignment.submissions.values().map(|submission| submission.reviews.len()).sum::<usize>(), 75);
        assert_eq!(assignment.submissions["1003"].staff_grade.as_ref().unwrap().marker(), "teacher");

        let submission = &assignment.submissions["1001"];
        let review = submission.review_by("1002").unwrap();
        assert_eq!(
            (review.grade, Points::summary(&review.points)),
            (Some(0.4 * peer_top), "Method: 4; Clarity: 0".to_owned())
        );
        assert_eq!(review.comment.as_deref(), Some("Say why x < y, & name the <b>units</b>."));
        assert!(submission.work.as_ref().unwrap().text.starts_with("Oxygen leaves"));
        assert_eq!(teacher.known.records.display_name("1005"), "Eli O'Fir");
    }
}

#[test]
fn canvas_gives_the_same_reviews_as_its_saved_answers() {
    let mut teacher = Teacher::new(Platform::Canvas, PEER_REVIEWED, 12);
    teacher.change(1001, |work| {
        work.assessments[0].points = vec![Some(4.0), None];
        work.assessments[1].points = vec![Some(6.0), Some(1.0)];
        work.assessments[2].points.clear();
        work.assessments.push(Assessment { assessor: 1001, ..by_teacher(5.0) });
    });
    let pulled = teacher.pull();
    assert_says(
        &pulled,
        &["`1001` by `1002`: it has no points on `Clarity`", "6 on `Method` is outside", "assigned, not done"],
    );

    let answers: serde_json::Value = serde_json::from_slice(&pulled.answers).unwrap();
    let mut sources = Sources::new(["rubric.json", "peer_reviews.json"]);
    sources.held.insert("rubric.json", answers["the rubric"].to_string().into_bytes());
    sources.held.insert("peer_reviews.json", answers["the peer reviews"].to_string().into_bytes());
    let from_files = &sources.read().unwrap().records.assignments["21"];

    let essence = |review: &Review| (review.grader.clone(), review.grade, review.is_self_review, review.points.clone());
    assert_eq!(teacher.assignment().rubric, from_files.rubric);
    assert!(teacher.assignment().submissions.keys().eq(from_files.submissions.keys()));
    for (id, submission) in &teacher.assignment().submissions {
        let expected: Vec<_> = from_files.submissions[id].reviews.iter().map(essence).collect();
        assert_eq!(submission.reviews.iter().map(essence).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_shared_rubric_and_ids_as_numbers_change_nothing() {
    let mut teacher = Teacher::new(Platform::Canvas, PEER_REVIEWED, 12);
    let alone = teacher.pull().records;
    let mut other = teacher.mock.site().tasks[0].clone();
    other.id = 23;
    other.name = "Another".to_owned();
    other.works.values_mut().for_each(|work| work.assessments[0].points = vec![Some(0.0); 2]);
    teacher.mock.site().tasks.push(other);
    teacher.mock.site().has_number_ids = true;
    assert_eq!(teacher.pull().records, alone);
}

#[test]
fn moodle_without_batches_gives_the_same_and_a_review_of_weight_0_does_not_count() {
    let mut teacher = Teacher::new(Platform::Moodle, PEER_REVIEWED, 6);
    teacher.change(1001, |work| work.assessments[0].is_struck = true);
    let batched = teacher.pull();
    assert_says(&batched, &["`1001` by `1002`: its weight is 0"]);
    assert_eq!(teacher.assignment().submissions["1001"].counted_reviews().count(), 2);
    teacher.mock.site().lacks_batches = true;
    assert_eq!(teacher.pull().records, batched.records);
}

#[test]
fn essays_come_with_their_files_and_only_a_new_file_is_downloaded_again() {
    for platform in PLATFORMS {
        let mut teacher = Teacher::new(platform, ESSAY, 9);
        teacher.change(1003, |work| work.text = None);
        assert_eq!(teacher.pull().downloaded, 3);
        let assignment = teacher.assignment();
        assert!(assignment.is_graded_from_text() && assignment.submissions["1003"].work.is_none());
        assert_eq!(*assignment.submissions["1002"].work.as_ref().unwrap().text, teacher.work(1002).file.unwrap().1);

        assert_eq!(teacher.pull().downloaded, 0);
        teacher.change(1002, |work| {
            work.file = Some(("my essay.txt".to_owned(), "Second thoughts.".to_owned()));
            work.file_version += 1;
        });
        assert_eq!(teacher.pull().downloaded, 1);
        assert_eq!(&*teacher.assignment().submissions["1002"].work.as_ref().unwrap().text, "Second thoughts.");
    }
}

#[test]
fn files_past_the_limits_are_named_and_come_later() {
    let mut teacher = Teacher::new(Platform::Canvas, ESSAY, 9);
    teacher.change(1002, |work| work.file = Some(("../a/film.mp4".to_owned(), "x".repeat(2000))));
    teacher.change(1005, |work| work.file = Some(("a.txt".to_owned(), "x".repeat(900))));
    teacher.change(1008, |work| work.file = Some(("b.txt".to_owned(), "x".repeat(900))));
    teacher.settings.max_file_bytes = 1000;
    teacher.settings.max_download_bytes = 1000;
    assert_says(&teacher.pull(), &["film.mp4` is over the limit", "`b.txt` is past the"]);
    assert!(teacher.assignment().submissions["1002"].work.as_ref().unwrap().unread.is_some());
    assert_eq!(teacher.pull().downloaded, 1);
}

#[test]
fn a_groups_copies_are_one_submission() {
    for (platform, task) in [(Platform::Canvas, PEER_REVIEWED), (Platform::Moodle, ESSAY)] {
        let mut teacher = Teacher::new(platform, task, 8);
        teacher.mock.site().task_mut(task).form_groups(2);
        for (student, grade) in [(1001, 7.0), (1002, 7.0), (1003, 7.0), (1004, 8.0)] {
            teacher.change(student, |work| work.grade_by_hand(grade));
        }
        assert_says(&teacher.pull(), &["`group-2`: the grade 7 on", "is not every member's"]);
        assert_eq!(teacher.staff_grades(), [("group-1".to_owned(), 7.0)]);
        let submission = &teacher.assignment().submissions["group-1"];
        assert_eq!(teacher.assignment().submissions.len(), 4);
        assert_eq!(teacher.known.records.submission_title("group-1", submission), "Team 1 (Ada Alder, Bo Birch)");
        assert_eq!(submission.reviews.len(), if task == ESSAY { 0 } else { 2 });
    }
}

#[test]
fn a_programs_grade_and_extra_credit_are_listed_and_an_excusal_comes_along() {
    let mut teacher = Teacher::new(Platform::Canvas, PEER_REVIEWED, 6);
    teacher.change(1001, |work| (work.grade, work.grader) = (Some(5.0), Some(-12)));
    teacher.change(1002, |work| work.grade_by_hand(22.0));
    teacher.change(1003, |work| work.is_excused = true);
    assert_says(&teacher.pull(), &["given by a program", "is outside 0..20"]);
    assert_eq!(teacher.staff_grades(), []);
    assert_eq!(teacher.assignment().submissions["1003"].adjustments[0].change, Change::Excused);
}

#[test]
fn anonymous_work_names_nobody_and_keeps_its_ids_when_the_names_are_shown() {
    for platform in PLATFORMS {
        let mut teacher = Teacher::new(platform, ESSAY, 6);
        teacher.mock.site().task_mut(ESSAY).is_anonymous = true;
        let hidden = teacher.pull().records;
        assert!(hidden.people.is_empty() && hidden.ids().iter().all(|id| id.starts_with("anonymous-")));

        let first = teacher.assignment().submissions.keys().next().unwrap().clone();
        teacher.push(&[OutgoingGrade::new(first.clone(), 5.0)]);
        teacher.mock.site().task_mut(ESSAY).is_anonymous = false;
        assert_eq!(teacher.staff_grades(), []);
        let author = teacher.assignment().submissions[&first].authors[0].parse().unwrap();
        assert_eq!(teacher.work(author).grade, Some(5.0));
    }
}

#[test]
fn people_whom_files_have_brought_keep_their_ids() {
    let mut teacher = Teacher::new(Platform::Moodle, ESSAY, 6);
    teacher.mock.site().students.insert(1004, "Cai Cedar".to_owned());
    let mut stranger = Person::named("Somebody Else");
    stranger.address = Some("else@example.org".to_owned());
    let people = [
        ("u1001@example.org", Person::default()),
        ("s2", Person::named("BIRCH, Bo")),
        ("Cai Cedar", Person::default()),
        ("1005", stranger),
    ];
    teacher.known.records.people.extend(people.map(|(id, person)| (id.into(), person)));
    for _ in 0..2 {
        teacher.pull();
        let ids: Vec<&str> = teacher.assignment().submissions.keys().map(|id| &**id).collect();
        assert_eq!(ids, ["1003", "1004", "1006", "moodle-1005", "s2", "u1001@example.org"]);
    }
    teacher.push(&[OutgoingGrade::new("s2", 5.0), OutgoingGrade::new("1005", 1.0)]);
    assert_eq!((teacher.work(1002).grade, teacher.work(1005).grade), (Some(5.0), None));
}

#[test]
fn an_assignment_is_found_by_what_a_teacher_sees_unless_that_is_ambiguous() {
    let teacher = Teacher::new(Platform::Moodle, ESSAY, 4);
    teacher.mock.site().task_mut(ESSAY).id = 21;
    let activities = teacher.session_with(TOKEN).activities(&COURSE.to_string()).unwrap();
    assert_eq!(Activity::find(&activities, " q&a ESSAY").unwrap().id, "assignment-21");
    assert_eq!(Activity::find(&activities, "workshop-21").unwrap().name, PEER_REVIEWED);
    for unclear in ["21", "nothing"] {
        assert!(
            Activity::find(&activities, unclear)
                .unwrap_err()
                .to_string()
                .contains("workshop-21 `Lab report`, assignment-21")
        );
    }
}

#[test]
fn a_pull_writes_nothing() {
    for (platform, task) in KINDS {
        let mut teacher = Teacher::new(platform, task, 6);
        teacher.pull();
        teacher.plan(&teacher.grades("Good")).unwrap();
        assert_eq!(teacher.writes(), 0);
    }
}
