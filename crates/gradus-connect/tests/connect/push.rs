//! What a push writes, and what it leaves.

use gradus_connect::{OutgoingGrade, Platform, PushRow, Report, Status};
use gradus_core::records::{Id, Submission};
use gradus_mock::{Comment, ESSAY, Fault, PEER_REVIEWED, TEACHER};

use crate::support::{KINDS, Teacher, grade_of};

fn status_of(report: &Report<PushRow>, student: u64) -> &Status {
    &report.rows.iter().find(|row| *row.student == student.to_string()).unwrap().status
}

fn reason_of(report: &Report<PushRow>, student: u64) -> &str {
    status_of(report, student).reason().unwrap()
}

fn is_whole(report: &Report<PushRow>) -> bool {
    report.failure.is_none() && report.rows.iter().all(|row| matches!(row.status, Status::Sent | Status::Unchanged))
}

#[test]
fn a_second_push_writes_nothing_and_no_pushed_grade_comes_back() {
    for (platform, task) in KINDS {
        let mut teacher = Teacher::new(platform, task, 12);
        let grades = teacher.grades("Good");
        assert!(teacher.push(&grades).rows.iter().all(|row| row.status == Status::Sent));
        teacher.assert_pushed("Good", task);

        teacher.mock.reset();
        assert!(teacher.push(&grades).rows.iter().all(|row| row.status == Status::Unchanged));
        assert_eq!((teacher.writes(), teacher.staff_grades()), (0, vec![]));

        // Nor after the highest grade is changed, which on a workshop moves every grade with it.
        let mut site = teacher.mock.site();
        site.task_mut(task).top *= 2.0;
        let works = site.task_mut(task).works.values_mut().filter(|_| platform == Platform::Moodle);
        works.for_each(|work| work.grade = work.grade.map(|grade| 2.0 * grade));
        drop(site);
        assert_eq!(teacher.staff_grades(), []);
    }
}

#[test]
fn a_grade_that_the_teacher_changes_is_theirs_for_good() {
    for (platform, task) in KINDS {
        let mut teacher = Teacher::new(platform, task, 6);
        teacher.change(1001, |work| work.grade_by_hand(0.0));
        let mut grades = teacher.grades("Good");
        assert!(reason_of(&teacher.push(&grades), 1001).contains("has 0, which gradus did not write"));

        teacher.change(1002, |work| work.grade_by_hand(1.0));
        assert_eq!(teacher.staff_grades(), [("1001".to_owned(), 0.0), ("1002".to_owned(), 1.0)]);
        assert_eq!(teacher.assignment().submissions["1002"].staff_grade.as_ref().unwrap().comment, None);

        // Even back at the number that gradus wrote.
        teacher.change(1002, |work| work.grade_by_hand(grade_of(1002)));
        grades.iter_mut().for_each(|outgoing| outgoing.grade = 9.0);
        teacher.push(&grades);
        assert_eq!([1001, 1002, 1003].map(|student| teacher.work(student).grade), [0.0, grade_of(1002), 9.0].map(Some));

        // And so is a return to a number that gradus has since replaced.
        teacher.change(1003, |work| work.grade_by_hand(grade_of(1003)));
        assert_eq!(teacher.staff_grades().len(), 3);
    }
}

#[test]
fn grades_with_feedback_from_another_copy_of_the_course_are_not_the_teachers() {
    for (platform, task) in KINDS {
        let mut teacher = Teacher::new(platform, task, 6);
        teacher.push(&teacher.grades("Good"));
        teacher.known.deliveries.clear();
        assert_eq!(teacher.staff_grades(), []);
    }
}

#[test]
fn a_connection_that_drops_at_any_request_doubles_no_comment_and_misses_nobody() {
    for (platform, task) in KINDS {
        let mut clean = Teacher::new(platform, task, 5);
        clean.push(&clean.grades("Good"));
        for dropped in 0..clean.mock.requests().len() {
            for fault in [Fault::DropBefore, Fault::DropAfter, Fault::CutOff] {
                // Once, after which the push goes on by itself; or for good, after which it is run again.
                for is_lasting in [false, true] {
                    let context = format!("{platform} {task}, request {dropped}, {fault:?}, {is_lasting}");
                    let mut teacher = Teacher::new(platform, task, 5);
                    let grades = teacher.grades("Good");
                    let fault = fault.clone();
                    teacher.mock.set_faults(move |number, _| {
                        (number == dropped || (is_lasting && number > dropped)).then(|| fault.clone())
                    });
                    let report = teacher.plan(&grades).map(|plan| teacher.send(plan));
                    assert_eq!(report.is_ok_and(|report| is_whole(&report)), !is_lasting, "{context}");

                    teacher.mock.reset();
                    assert_eq!(teacher.staff_grades(), [], "{context}");
                    assert!(is_whole(&teacher.push(&grades)), "{context}");
                    teacher.assert_pushed("Good", &context);
                }
            }
        }
    }
}

#[test]
fn nothing_is_sent_unless_it_has_been_noted() {
    let teacher = Teacher::new(Platform::Canvas, PEER_REVIEWED, 6);
    let plan = teacher.plan(&teacher.grades("")).unwrap();
    assert_eq!(plan.send(|_| Err("the disk is full")).unwrap_err(), "the disk is full");
    assert_eq!(teacher.writes(), 0);
}

#[test]
fn a_write_that_stores_nothing_is_tried_again_and_then_reported() {
    for (platform, task) in KINDS {
        let mut teacher = Teacher::new(platform, task, 5);
        let grades = teacher.grades("Good");
        teacher.mock.set_faults(|_, request| request.is_write().then_some(Fault::StoreNothing));
        assert!(
            teacher.push(&grades).rows.iter().all(|row| row.status.reason().unwrap().contains("has not stored it"))
        );

        let mut is_first = true;
        teacher.mock.set_faults(move |_, request| {
            (request.is_write() && std::mem::take(&mut is_first)).then_some(Fault::StoreNothing)
        });
        assert!(is_whole(&teacher.push(&grades)));
        teacher.assert_pushed("Good", task);
    }
}

#[test]
fn one_student_who_cannot_be_graded_stops_nobody_else() {
    for (platform, task) in KINDS {
        let mut teacher = Teacher::new(platform, task, 8);
        teacher.change(1003, |work| work.is_locked = true);
        let mut grades = teacher.grades("Good");
        grades.push(OutgoingGrade::new("9999", 1.0));
        let report = teacher.push(&grades);
        assert!(
            matches!(status_of(&report, 1003), Status::Failed(_)) && reason_of(&report, 9999).contains("no submission")
        );
        assert_eq!(report.rows.iter().filter(|row| row.status == Status::Sent).count(), 7);
    }
}

#[test]
fn a_grade_that_is_stored_as_another_is_neither_learnt_from_nor_overwritten() {
    let mut teacher = Teacher::new(Platform::Moodle, ESSAY, 4);
    let grades = teacher.grades("");
    let plan = teacher.plan(&grades).unwrap();
    teacher.change(1001, |work| {
        work.grade_by_hand(1.0);
        work.is_locked = true;
    });
    assert!(reason_of(&teacher.send(plan), 1001).contains("has 1 in place of"));
    assert!(matches!(status_of(&teacher.push(&grades), 1001), Status::Left(_)));
    assert_eq!(teacher.staff_grades(), []);
}

#[test]
fn an_excused_student_is_left_and_so_is_a_group_that_would_overwrite_one() {
    let mut teacher = Teacher::new(Platform::Canvas, PEER_REVIEWED, 12);
    teacher.mock.site().task_mut(PEER_REVIEWED).form_groups(2);
    teacher.change(1002, |work| work.is_excused = true);
    teacher.change(1004, |work| work.grade_by_hand(3.0));
    teacher.pull();
    let outgoing = |(id, submission): (&Id, &Submission)| {
        let mut outgoing = OutgoingGrade::new(id.clone(), 15.0);
        outgoing.authors.clone_from(&submission.authors);
        outgoing.feedback = Some("Good".to_owned());
        outgoing
    };
    let grades: Vec<OutgoingGrade> = teacher.assignment().submissions.iter().map(outgoing).collect();
    let report = teacher.push(&grades);

    assert!(reason_of(&report, 1002).contains("excused") && reason_of(&report, 1001).contains("whole group"));
    assert!(teacher.work(1002).is_excused);
    assert_eq!([1001, 1002, 1003, 1004].map(|student| teacher.work(student).grade), [None, None, None, Some(3.0)]);
    assert!(
        (1005..=1012)
            .map(|student| teacher.work(student))
            .all(|work| work.grade == Some(15.0) && work.comments.len() == 1)
    );
    // One job, and a comment for each of four groups.
    assert_eq!(teacher.writes(), 5);
}

#[test]
fn moodle_keeps_the_teachers_own_words_and_settings() {
    for task in [PEER_REVIEWED, ESSAY] {
        let mut teacher = Teacher::new(Platform::Moodle, task, 4);
        teacher.change(1001, |work| {
            work.comments = vec![Comment { author: TEACHER, text: "<p>See <i>me</i>.</p>".to_owned() }];
            work.is_published = true;
        });
        let field = |teacher: &Teacher, student| teacher.work(student).comments[0].text.clone();
        teacher.push(&teacher.grades(""));
        assert_eq!(field(&teacher, 1001), "<p>See <i>me</i>.</p>");

        teacher.push(&teacher.grades("First"));
        teacher.change(1002, |work| work.comments[0].text += "<p>I agree.</p>");
        teacher.push(&teacher.grades("Second"));
        teacher.assert_pushed("Second", task);
        let own = field(&teacher, 1001);
        assert!(
            own.starts_with("<p>See <i>me</i>.</p><p>Feedback") && !own.contains("First") && !own.contains("<b>"),
            "{own}"
        );
        assert!(field(&teacher, 1002).contains("I agree") && teacher.work(1001).is_published);
    }
}

#[test]
fn feedback_that_the_teacher_has_deleted_is_not_sent_again() {
    for (platform, task) in KINDS {
        let mut teacher = Teacher::new(platform, task, 4);
        let grades = teacher.grades("Good");
        teacher.push(&grades);
        teacher.change(1001, |work| work.comments.clear());
        teacher.push(&grades);
        assert_eq!(teacher.work(1001).comments, []);
    }
}

#[test]
fn a_marking_workflow_takes_no_feedback_and_loses_no_hidden_comment() {
    let mut teacher = Teacher::new(Platform::Moodle, ESSAY, 4);
    teacher.mock.site().task_mut(ESSAY).holds_grades_back = true;
    teacher.change(1002, |work| work.comments = vec![Comment { author: TEACHER, text: "Mine".to_owned() }]);
    assert!(teacher.plan(&teacher.grades("Good")).unwrap_err().to_string().contains("push the grades alone"));

    let report = teacher.push(&teacher.grades(""));
    assert!(reason_of(&report, 1002).contains("dmlwriteexception") && *status_of(&report, 1004) == Status::Sent);
    assert_eq!(teacher.work(1002).comments[0].text, "Mine");
    assert!(
        teacher
            .mock
            .requests()
            .iter()
            .filter(|request| request.is_write())
            .all(|request| request.body.contains("inmarking"))
    );
}

#[test]
fn a_workshop_is_written_only_in_its_phase_and_in_whole_points_if_it_must() {
    let mut teacher = Teacher::new(Platform::Moodle, PEER_REVIEWED, 4);
    let grades = teacher.grades("Good");
    teacher.mock.site().task_mut(PEER_REVIEWED).phase = 30;
    assert!(teacher.plan(&grades).unwrap_err().to_string().contains("grading evaluation phase"));

    teacher.mock.site().task_mut(PEER_REVIEWED).phase = 40;
    teacher.mock.site().refuses_exponents = true;
    let row = teacher.push(&grades).rows.remove(0);
    assert_eq!(
        (row.status, row.now, row.unrounded),
        (Status::Sent, Some(grade_of(1001).round()), Some(grade_of(1001)))
    );
    assert_eq!(*status_of(&teacher.push(&grades), 1001), Status::Unchanged);
    assert_eq!(teacher.staff_grades(), []);
}

#[test]
fn a_plan_says_when_students_see_the_grades_and_whose_earlier_grade_stays() {
    let mut teacher = Teacher::new(Platform::Canvas, PEER_REVIEWED, 4);
    let grades = teacher.grades("");
    assert!(teacher.plan(&grades).unwrap().visibility().contains("at once"));
    teacher.mock.site().task_mut(PEER_REVIEWED).holds_grades_back = true;
    assert!(teacher.plan(&grades).unwrap().visibility().ends_with("until you post them in Canvas"));

    teacher.push(&grades);
    assert!(reason_of(&teacher.push(&grades[1..]), 1001).contains("the one that gradus wrote stays"));
    assert!(teacher.plan(&[OutgoingGrade::new("1001", 21.0)]).unwrap_err().to_string().contains("outside 0..20"));
}
