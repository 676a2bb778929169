//! A course that is connected to a mock of its platform.

use std::time::Duration;

use gradus_connect::{Activity, Platform, Session, Settings, Site, Token};
use gradus_course::{AllocationChoice, CourseError, PublishScope, Pull, PullChoice, Push, PushRequest};
use gradus_mock::{Assessment, COURSE, ESSAY, Fault, Mock, PEER_REVIEWED, TOKEN, Work};

use crate::support::{TestCourse, draft, draft_on, scale, week};

const PLATFORMS: [Platform; 2] = [Platform::Canvas, Platform::Moodle];

struct Connected {
    course: TestCourse,
    mock: Mock,
}

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.first_pause = Duration::ZERO;
    settings
}

impl Connected {
    fn new(platform: Platform) -> Self {
        let mock = if platform == Platform::Canvas { Mock::canvas(12) } else { Mock::moodle(12) };
        let connected = Self { course: TestCourse::empty(), mock };
        connected.connect(platform).unwrap();
        connected
    }

    fn pulled(platform: Platform) -> Self {
        let connected = Self::new(platform);
        connected.pull();
        connected
    }

    fn connect(&self, platform: Platform) -> Result<i64, CourseError> {
        let site = Site::parse(&self.mock.address()).unwrap();
        let session = Session::new(platform, &site, Token::new(TOKEN).unwrap(), settings());
        self.course.connect(platform, &site, &session.course(&COURSE.to_string())?)
    }

    fn activities(&self) -> Result<Vec<Activity>, CourseError> {
        self.course.require_connection()?.activities(Token::new(TOKEN).unwrap(), settings())
    }

    fn pull_all(&self) -> Result<Vec<Pull>, CourseError> {
        self.course.pull(&self.activities()?, &PullChoice::All)
    }

    fn pull(&self) -> Pull {
        let choice = PullChoice::Only(vec![PEER_REVIEWED.to_owned()]);
        self.course.pull(&self.activities().unwrap(), &choice).unwrap().remove(0)
    }

    fn push_if(&self, approve: impl FnOnce(&Push) -> bool) -> Push {
        let mut request = PushRequest::new(PEER_REVIEWED);
        request.publishes = true;
        request.with_feedback = true;
        self.course.push(&self.course.graded(), &self.activities().unwrap(), &request, approve).unwrap()
    }

    fn push(&self) -> Push {
        self.push_if(|_| true)
    }

    fn change(&self, student: u64, change: impl FnOnce(&mut Work)) {
        change(self.mock.site().task_mut(PEER_REVIEWED).work_mut(student));
    }

    fn work(&self, student: u64) -> Work {
        self.mock.site().task_mut(PEER_REVIEWED).work_mut(student).clone()
    }

    fn staff_grades(&self) -> usize {
        let records = self.course.records().unwrap();
        records.assignments[PEER_REVIEWED]
            .submissions
            .values()
            .filter(|submission| submission.staff_grade.is_some())
            .count()
    }
}

#[test]
fn a_second_pull_changes_nothing_and_a_third_says_what_has_changed() {
    for platform in PLATFORMS {
        let connected = Connected::new(platform);
        connected.change(1004, |work| work.grade_by_hand(11.0));
        assert!(connected.pull_all().unwrap().iter().all(|pull| pull.is_new && pull.works == 12));
        let before = connected.course.records().unwrap();
        let revision = connected.course.revision().unwrap();
        assert!(connected.pull_all().unwrap().iter().all(|pull| !pull.is_changed && pull.downloaded == 0));
        assert_eq!(connected.course.revision().unwrap(), revision);

        connected.change(1001, |work| work.assessments[0].points = vec![Some(0.0); 2]);
        connected.change(1002, |work| drop(work.assessments.remove(0)));
        connected
            .change(1003, |work| work.assessments.push(Assessment { assessor: 1009, ..work.assessments[0].clone() }));
        connected.change(1004, |work| work.grade = None);
        let changes = connected.pull().changes(&before);
        assert_eq!(changes.len(), 4, "{changes:?}");
        assert_eq!(changes[0], "Dara Elm: your grade 11 → none");
        assert!(changes[1].starts_with("Ada Alder: review by Bo Birch") && changes[2].ends_with("→ none"));
        assert_eq!((connected.course.names().len(), connected.course.imports().unwrap().len()), (2, 2));

        let latest = connected.course.imports().unwrap()[0].id;
        connected.course.commit(&connected.course.plan_import_removal(latest).unwrap());
        assert_eq!(connected.course.records().unwrap(), before);
    }
}

#[test]
fn a_pull_that_fails_at_any_request_leaves_the_course_as_it_was() {
    for platform in PLATFORMS {
        let clean = Connected::new(platform);
        clean.mock.reset();
        clean.pull_all().unwrap();
        let connected = Connected::new(platform);
        let file = connected.course.folder().join("course.sqlite");
        let bytes = std::fs::read(&file).unwrap();
        for failing in 0..clean.mock.requests().len() {
            connected.mock.set_faults(move |number, _| (number >= failing).then_some(Fault::CutOff));
            assert!(matches!(connected.pull_all(), Err(CourseError::Platform(_))));
            assert!(std::fs::read(&file).unwrap() == bytes, "request {failing}");
        }
    }
}

#[test]
fn a_preview_publishes_nothing_and_a_push_is_logged_for_good() {
    for platform in PLATFORMS {
        let connected = Connected::pulled(platform);
        let revision = connected.course.revision().unwrap();
        let preview = connected.push_if(|_| false);
        assert_eq!((preview.changes().count(), preview.to_publish), (12, 12));
        assert!(preview.diagnostics[0].message.contains("checked"), "{:?}", preview.diagnostics);
        assert_eq!((connected.course.revision().unwrap(), connected.work(1001).grade), (revision, None));

        assert!(connected.push_if(|now| now.fingerprint() == preview.fingerprint()).is_approved);
        let (published, source) = connected.course.given(PEER_REVIEWED, "1001");
        assert!(source == "published" && (connected.work(1001).grade.unwrap() - published).abs() <= 0.005);
        let feedback = &connected.work(1001).comments[0].text;
        assert!(feedback.contains("name the") && !feedback.contains("Bo Birch"), "{feedback}");

        let logged = connected.course.log_entry(connected.course.revision().unwrap()).unwrap().unwrap();
        assert_eq!((logged.summary, logged.can_take_back), (format!("grades with feedback to {platform}: 12"), false));
        assert!(connected.course.plan_take_back(logged.revision).is_err());

        // More grading moves the model, and must not make the feedback look new.
        connected.course.give(PEER_REVIEWED, "1005", 3.0);
        assert_eq!(connected.push().changes().count(), 1);
        connected.pull();
        assert_eq!(connected.staff_grades(), 1);
    }
}

#[test]
fn a_change_on_the_platform_to_a_pushed_grade_outranks_the_typed_one_but_not_a_later_one() {
    for platform in PLATFORMS {
        let connected = Connected::pulled(platform);
        let course = &connected.course;
        course.give(PEER_REVIEWED, "1001", 10.0);
        connected.push();
        course.give(PEER_REVIEWED, "1002", 10.0);
        for grade in [12.0, 13.0] {
            [1001, 1002].into_iter().for_each(|student| connected.change(student, |work| work.grade_by_hand(grade)));
            let pull = connected.pull();
            assert_eq!([course.given(PEER_REVIEWED, "1001").0, course.given(PEER_REVIEWED, "1002").0], [grade, 10.0]);
            assert!(pull.diagnostics.iter().any(|warning| warning.message.ends_with("and stays: `1002`")));
        }
    }
}

#[test]
fn a_pushed_grade_does_not_come_back_in_a_file_either() {
    let connected = Connected::pulled(Platform::Moodle);
    connected.push();
    let row = |student: u64| format!("{PEER_REVIEWED},{student},{}\n", connected.work(student).grade.unwrap().round());
    let copy: String = (1001..=1011).map(row).collect();
    let import = connected
        .course
        .add(&draft(&[("mine.csv", &format!("assignment,submission,grade\n{copy}{PEER_REVIEWED},1012,1\n"))]));
    assert!(import.diagnostics.iter().any(|warning| warning.message.contains("gradus pushed")));
    assert_eq!(connected.staff_grades(), 1);

    // One grade that agrees is no copy.
    connected.course.add(&draft(&[("more.csv", &format!("assignment,submission,grade\n{}", row(1001)))]));
    assert_eq!(connected.staff_grades(), 2);
}

#[test]
fn a_new_name_and_scale_outlast_a_pull_and_a_removed_assignment_stays_away() {
    let connected = Connected::new(Platform::Canvas);
    let course = &connected.course;
    connected.pull_all().unwrap();
    course.commit(&course.plan_rename(PEER_REVIEWED, "week 1").unwrap());
    course.commit(&course.plan_scales("week 1", gradus_core::Scales::new(scale(10.0), scale(100.0))).unwrap());
    course.commit(&course.plan_removal(ESSAY).unwrap());
    connected.change(1001, |work| work.grade_by_hand(15.0));
    connected.pull_all().unwrap();
    assert_eq!((course.names(), course.given("week 1", "1001").0), (vec!["week 1".to_owned()], 75.0));

    course.give("week 1", "1002", 50.0);
    course.release("week 1", PublishScope::Pending);
    let push =
        course.push(&course.graded(), &connected.activities().unwrap(), &PushRequest::new("week 1"), |_| true).unwrap();
    assert_eq!((connected.work(1002).grade, push.unchanged()), (Some(10.0), 1));
}

#[test]
fn a_pull_goes_into_the_assignment_that_files_have_begun_and_no_other() {
    let connected = Connected::new(Platform::Moodle);
    let course = &connected.course;
    course.add(&draft_on(20.0, &[("Lab report.csv", "submission,grader,grade\nAda Alder,Bo Birch,1\n")]));
    course.add(&draft_on(10.0, &[("Q&A essay.csv", &week(1))]));
    course.give(PEER_REVIEWED, "Ada Alder", 7.0);
    connected.pull_all().unwrap();
    assert_eq!(course.names(), [PEER_REVIEWED, ESSAY, "Q&A essay 2"]);
    assert_eq!(course.peer_grades(PEER_REVIEWED, "Ada Alder").len(), 3);
    connected.push();
    assert_eq!(connected.work(1001).grade, Some(7.0));
}

#[test]
fn a_pulled_file_can_be_shown() {
    let connected = Connected::new(Platform::Canvas);
    connected.change(1001, |work| work.file = Some(("figure.png".to_owned(), "no picture".to_owned())));
    connected.pull();
    connected.change(1002, |work| work.grade_by_hand(1.0));
    assert_eq!(connected.pull().downloaded, 0);
    let work = connected.course.submission(PEER_REVIEWED, "1001").unwrap().unwrap().work.unwrap();
    assert_eq!(connected.course.attachment(PEER_REVIEWED, "1001", &work.files[0]).unwrap().unwrap(), b"no picture");
}

#[test]
fn only_one_pull_or_push_runs_at_a_time_and_only_for_one_platforms_course() {
    let mut connected = Connected::pulled(Platform::Canvas);
    connected.push_if(|_| {
        assert!(matches!(connected.pull_all(), Err(CourseError::Conflict(_))));
        false
    });
    connected.course.disconnect().unwrap();
    assert!(connected.pull_all().unwrap_err().to_string().contains("connected to no platform"));

    let canvas = std::mem::replace(&mut connected.mock, Mock::moodle(4));
    assert!(connected.connect(Platform::Moodle).unwrap_err().to_string().contains("folder of its own"));
    connected.mock = canvas;
    assert_eq!(connected.connect(Platform::Canvas).unwrap(), connected.connect(Platform::Canvas).unwrap());
    assert!(!connected.pull().is_changed);
}

#[test]
fn an_allocation_is_kept_so_that_another_seed_asks_nobody_again() {
    let connected = Connected::new(Platform::Canvas);
    (1001..=1012).for_each(|student| connected.change(student, |work| work.assessments.clear()));
    connected.change(1012, |work| work.text = None);
    connected.pull();
    let push = |reviews_each, seed| {
        let choice = AllocationChoice::Random { reviews_each, seed };
        connected.course.push_allocation(&connected.activities().unwrap(), "21", &choice, |_| true)
    };
    assert_eq!(push(2, 1).unwrap().changes().count(), 22);
    connected.pull();
    assert_eq!(push(2, 2).unwrap().unchanged(), 22);
    assert!(push(3, 1).unwrap_err().to_string().contains("2 reviews each"));
    assert_eq!(connected.mock.site().notifications.values().sum::<usize>(), 22);
}
