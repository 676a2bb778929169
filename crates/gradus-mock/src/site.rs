//! What a platform has stored, in terms that fit both.

use std::collections::BTreeMap;

/// A site with one course.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// Each student's name, by their id.
    pub students: BTreeMap<u64, String>,
    /// The assignments.
    pub tasks: Vec<Task>,
    /// Whether the token has expired.
    pub is_token_expired: bool,
    /// Whether the token's user has lost the right to grade.
    pub lacks_rights: bool,
    /// Canvas: the most on a page, whatever is asked for.
    pub max_page_size: usize,
    /// Canvas: whether ids come as numbers, even if text is asked for.
    pub has_number_ids: bool,
    /// Moodle: whether a workshop refuses `6150e-2` too.
    pub refuses_exponents: bool,
    /// Moodle: whether the service lacks the function that makes many calls at once.
    pub lacks_batches: bool,
    /// How often each reviewer has been told to review each author, by the two in that order.
    pub notifications: BTreeMap<(u64, u64), usize>,
    pub(crate) address: String,
    pub(crate) elsewhere: String,
    /// Moodle: whether the expired token has been refused once, and so deleted.
    pub(crate) is_token_deleted: bool,
    /// Canvas: the grades of a job that has not run yet.
    pub(crate) waiting_grades: Vec<WaitingGrade>,
}

#[derive(Clone, Debug)]
pub(crate) struct WaitingGrade {
    pub task: u64,
    pub student: u64,
    pub grade: f64,
}

impl Site {
    /// The assignment of this name, which must exist.
    pub fn task_mut(&mut self, name: &str) -> &mut Task {
        self.tasks.iter_mut().find(|task| task.name == name).expect("a task of this name")
    }

    /// The work with this id, as [`Task::work_id`] gives it.
    pub(crate) fn work_by_id(&mut self, id: u64) -> Option<(&mut Task, u64)> {
        let task = self.tasks.iter_mut().find(|task| task.id == id / WORKS_PER_TASK)?;
        let author = id % WORKS_PER_TASK;
        task.works.contains_key(&author).then_some((task, author))
    }
}

const WORKS_PER_TASK: u64 = 100_000;

/// An assignment or a workshop.
#[derive(Clone, Debug, Default)]
pub struct Task {
    /// Its number.
    pub id: u64,
    /// As plain text.
    pub name: String,
    /// The highest grade.
    pub top: f64,
    /// The names and highest points of the rubric. A task with none has no peer reviews.
    pub criteria: Vec<(String, f64)>,
    /// Moodle: a workshop's phase.
    pub phase: u8,
    /// Moodle: whether a workshop's criteria have levels to choose from.
    pub has_levels: bool,
    /// Whether grades are held back: posted by hand on Canvas, and in a marking workflow on Moodle.
    pub holds_grades_back: bool,
    /// Whether its grading is anonymous.
    pub is_anonymous: bool,
    /// One for each student, by their id.
    pub works: BTreeMap<u64, Work>,
}

impl Task {
    /// The work of a student, who must exist.
    pub fn work_mut(&mut self, student: u64) -> &mut Work {
        self.works.get_mut(&student).expect("a student with this id")
    }

    /// Makes groups of this size, each of which has the work and the reviews of its first member.
    pub fn form_groups(&mut self, size: usize) {
        let students: Vec<u64> = self.works.keys().copied().collect();
        for (members, group) in students.chunks(size).zip(1..) {
            let mut shared = self.works[&members[0]].clone();
            shared.group = Some(group);
            shared.assessments.retain(|assessment| !members.contains(&assessment.assessor));
            self.works.extend(members.iter().map(|&member| (member, shared.clone())));
        }
    }

    /// A submission's id, which is not its author's.
    pub(crate) fn work_id(&self, student: u64) -> u64 {
        self.id * WORKS_PER_TASK + student
    }

    pub(crate) fn rubric_top(&self) -> f64 {
        self.criteria.iter().map(|(_, top)| top).sum()
    }

    /// A student, and the others of their group.
    pub(crate) fn with_group(&self, student: u64) -> Vec<u64> {
        let group = self.works.get(&student).and_then(|work| work.group);
        let members =
            self.works.iter().filter(|&(&other, work)| other == student || (group.is_some() && work.group == group));
        members.map(|(&member, _)| member).collect()
    }
}

/// One student's place in a task.
#[derive(Clone, Debug, Default)]
pub struct Work {
    /// As HTML. Nothing if they have handed nothing in.
    pub text: Option<String>,
    /// The name and the text of an attached file.
    pub file: Option<(String, String)>,
    /// How often the file has been replaced.
    pub file_version: u64,
    /// In points. On a workshop it is the teacher's override.
    pub grade: Option<f64>,
    /// Who gave it. A negative id is a program's.
    pub grader: Option<i64>,
    /// Canvas: whether the student is excused.
    pub is_excused: bool,
    /// Canvas: what its late policy takes off the grade.
    pub late_penalty: f64,
    /// Whether every write of a grade is refused.
    pub is_locked: bool,
    /// Moodle: whether the class can see the work.
    pub is_published: bool,
    /// The number of the student's group.
    pub group: Option<u64>,
    /// On Canvas, each comment. On Moodle, the staff's one field of feedback, if it is filled.
    pub comments: Vec<Comment>,
    /// The reviews that have been asked for, and the staff's filled rubrics.
    pub assessments: Vec<Assessment>,
}

impl Work {
    /// Grades it as the teacher does on the platform's own pages.
    pub fn grade_by_hand(&mut self, grade: f64) {
        self.grade = Some(grade);
        self.grader = Some(crate::TEACHER as i64);
    }
}

/// A comment on a piece of work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment {
    /// Who wrote it.
    pub author: u64,
    /// Plain text on Canvas, and HTML on Moodle.
    pub text: String,
}

/// A review.
#[derive(Clone, Debug, Default)]
pub struct Assessment {
    /// Who gives it.
    pub assessor: u64,
    /// On each criterion. It is empty until the review is done.
    pub points: Vec<Option<f64>>,
    /// About the whole.
    pub comment: String,
    /// Moodle: whether its weight is 0.
    pub is_struck: bool,
}

impl Assessment {
    pub(crate) fn sum(&self) -> Option<f64> {
        self.points.iter().flatten().copied().reduce(|sum, points| sum + points)
    }
}
