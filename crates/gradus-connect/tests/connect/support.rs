//! A mock with a caller that keeps what a course would.

use std::time::Duration;

use gradus_connect::{
    Activity, ConnectError, Known, OutgoingGrade, Platform, Pulled, PushPlan, PushRow, Report, Session, Settings, Site,
    Token,
};
use gradus_core::records::Assignment;
use gradus_mock::{COURSE, ESSAY, Mock, PEER_REVIEWED, TOKEN, Work, top_share};

pub const PLATFORMS: [Platform; 2] = [Platform::Canvas, Platform::Moodle];
/// The three kinds of activity, each of which has code of its own.
pub const KINDS: [(Platform, &str); 3] =
    [(Platform::Canvas, PEER_REVIEWED), (Platform::Moodle, PEER_REVIEWED), (Platform::Moodle, ESSAY)];

pub struct Teacher {
    pub mock: Mock,
    pub platform: Platform,
    pub task: &'static str,
    pub settings: Settings,
    pub known: Known,
}

impl Teacher {
    pub fn new(platform: Platform, task: &'static str, students: u64) -> Self {
        let mock = if platform == Platform::Canvas { Mock::canvas(students) } else { Mock::moodle(students) };
        let mut settings = Settings::default();
        settings.first_pause = Duration::ZERO;
        Self { mock, platform, task, settings, known: Known::default() }
    }

    pub fn site(&self) -> Site {
        Site::parse(&self.mock.address()).unwrap()
    }

    pub fn session_with(&self, token: &str) -> Session {
        Session::new(self.platform, &self.site(), Token::new(token).unwrap(), self.settings.clone())
    }

    pub fn activity(&self) -> Result<Activity, ConnectError> {
        Activity::find(&self.session_with(TOKEN).activities(&COURSE.to_string())?, self.task).cloned()
    }

    pub fn try_pull(&self) -> Result<Pulled, ConnectError> {
        self.activity()?.pull(&self.known)
    }

    pub fn pull(&mut self) -> Pulled {
        let pulled = self.try_pull().unwrap();
        self.known.records = pulled.records.clone();
        self.known.assignment = Some(self.task.to_owned());
        self.known.files = pulled.files.clone();
        self.known.deliveries.extend_from_slice(&pulled.deliveries);
        pulled
    }

    /// As it was last pulled.
    pub fn assignment(&self) -> &Assignment {
        &self.known.records.assignments[self.task]
    }

    /// The staff's grades that a pull now gives, by submission.
    pub fn staff_grades(&mut self) -> Vec<(String, f64)> {
        self.pull();
        let submissions = self.assignment().submissions.iter();
        submissions
            .filter_map(|(id, submission)| Some((id.to_string(), submission.staff_grade.as_ref()?.grade)))
            .collect()
    }

    /// Each student's [`grade_of`], with feedback that has this word unless it is empty.
    pub fn grades(&self, word: &str) -> Vec<OutgoingGrade> {
        let grade = |&student: &u64| {
            let mut outgoing = OutgoingGrade::new(student.to_string(), grade_of(student));
            outgoing.feedback = (!word.is_empty()).then(|| format!("{word} for {student}:\n  x < y & <b>z</b>"));
            outgoing
        };
        self.mock.site().students.keys().map(grade).collect()
    }

    pub fn plan(&self, grades: &[OutgoingGrade]) -> Result<PushPlan, ConnectError> {
        self.activity()?.plan_push(grades, &self.known)
    }

    pub fn send(&mut self, plan: PushPlan) -> Report<PushRow> {
        let deliveries = &mut self.known.deliveries;
        let keep = |steps: &[_]| {
            deliveries.extend_from_slice(steps);
            Ok::<(), ()>(())
        };
        plan.send(keep).unwrap()
    }

    pub fn push(&mut self, grades: &[OutgoingGrade]) -> Report<PushRow> {
        self.send(self.plan(grades).unwrap())
    }

    pub fn work(&self, student: u64) -> Work {
        self.mock.site().task_mut(self.task).work_mut(student).clone()
    }

    pub fn change(&self, student: u64, change: impl FnOnce(&mut Work)) {
        change(self.mock.site().task_mut(self.task).work_mut(student));
    }

    pub fn writes(&self) -> usize {
        self.mock.requests().iter().filter(|request| request.is_write()).count()
    }

    /// Every student has their grade, and the feedback with this word exactly once.
    #[track_caller]
    pub fn assert_pushed(&self, word: &str, context: &str) {
        for (&student, work) in &self.mock.site().task_mut(self.task).works {
            assert_eq!(work.grade, Some(grade_of(student)), "{student}, {context}");
            let times: usize = work.comments.iter().map(|comment| comment.text.matches(word).count()).sum();
            assert_eq!(times, 1, "{student}, {context}: {:?}", work.comments);
        }
    }
}

/// It has two decimals, and fits both tasks.
pub fn grade_of(student: u64) -> f64 {
    (top_share(student) * 1000.0 + 25.0).round() / 100.0
}
