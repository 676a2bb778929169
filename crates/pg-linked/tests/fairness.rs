//! What makes a grade defensible to its student.

use gradus_core::measures::mean;
use gradus_core::{Class, Fit, Grades, Model, Run, Scale, stream};
use pg_linked::Linked;
use rand::Rng;
use rand::seq::SliceRandom;

#[derive(Clone)]
struct Mark {
    week: &'static str,
    author: usize,
    grader: usize,
    grade: f64,
}

/// A course on 0..10, in a form that a test can edit.
#[derive(Clone, Default)]
struct Course {
    marks: Vec<Mark>,
    /// Each as its week, its author and its grade.
    teachers_grades: Vec<(&'static str, usize, f64)>,
}

struct Week {
    name: &'static str,
    students: usize,
    reviews_each: usize,
    graded: usize,
    /// How far above the peers the teacher marks.
    offset: f64,
    /// The share of the reviews that give 10, whatever the work.
    favours: f64,
}

const WEEK: Week = Week { name: "1", students: 60, reviews_each: 4, graded: 20, offset: 0.0, favours: 0.0 };

impl Course {
    /// Adds a week with whole marks, and returns the grade that the teacher would give each student.
    fn add(&mut self, week: Week, rng: &mut impl Rng) -> Vec<f64> {
        let mut order: Vec<usize> = (0..week.students).collect();
        order.shuffle(rng);
        let biases: Vec<f64> = order.iter().map(|_| rng.random_range(-1.0..1.0)).collect();
        let mut truth = vec![0.0; week.students];
        for (place, &author) in order.iter().enumerate() {
            let quality = rng.random_range(3.0..9.0);
            truth[author] = Scale::TEN.clamp(quality + week.offset + rng.random_range(-0.7..0.7));
            for gap in [1, 3, 7, 12, 18].into_iter().take(week.reviews_each) {
                let grader = order[(place + gap) % week.students];
                let opinion = Scale::TEN.clamp(quality + biases[grader] + rng.random_range(-1.4..1.4));
                let grade = if rng.random_bool(week.favours) { 10.0 } else { opinion.round() };
                self.marks.push(Mark { week: week.name, author, grader, grade });
            }
        }
        self.teachers_grades.extend((0..week.graded).map(|author| (week.name, author, truth[author])));
        truth
    }

    fn grades(&self) -> Grades {
        let mut class = Class::builder(Scale::TEN);
        for Mark { week, author, grader, grade } in &self.marks {
            class.review(week, &author.to_string(), &grader.to_string(), *grade).unwrap();
        }
        for (week, author, grade) in &self.teachers_grades {
            class.teacher_grade(week, &author.to_string(), *grade).unwrap();
        }
        Linked::default().fit(&class.build().unwrap(), &Run::default()).unwrap().grades().clone()
    }
}

fn grade_of(grades: &Grades, week: &str, author: usize) -> f64 {
    grades.find(week, &author.to_string()).unwrap().grade()
}

#[test]
fn a_higher_review_never_lowers_a_grade() {
    for seed in 0..300 {
        let mut rng = stream(seed, 0);
        let week = Week {
            students: [20, 40, 80][rng.random_range(0..3)],
            reviews_each: rng.random_range(1..=5),
            graded: rng.random_range(0..15),
            offset: rng.random_range(-2.0..1.0),
            favours: [0.0, 0.15][rng.random_range(0..2)],
            ..WEEK
        };
        let author = rng.random_range(week.graded..week.students);
        let mut course = Course::default();
        course.add(week, &mut rng);
        let review = course.marks.iter().position(|mark| mark.author == author).unwrap();
        // In every other class, the grader gives one mark to all else.
        let Mark { grader, grade: habit, .. } = course.marks[review];
        for mark in course.marks.iter_mut().filter(|mark| seed % 2 == 0 && mark.grader == grader) {
            mark.grade = [0.0, 10.0, habit][seed as usize % 3];
        }

        // A mark also moves the class's variances, and through them every grade by a hair. One that completes a row of
        // equal marks within the scale changes what is known of its grader's bias.
        let tolerance = if seed % 6 == 2 { 0.15 } else { 0.02 };
        let mut best = 0.0_f64;
        for mark in 0..=10 {
            course.marks[review].grade = f64::from(mark);
            let grade = grade_of(&course.grades(), "1", author);
            assert!(grade > best - tolerance, "seed {seed}: a mark of {mark} gives {grade}, and a lower one {best}");
            best = best.max(grade);
        }
    }
}

#[test]
fn a_slip_of_the_teachers_stays_that_students_grade_and_hardly_moves_the_others() {
    let mut moves = Vec::new();
    for seed in 0..10 {
        let mut course = Course::default();
        course.add(WEEK, &mut stream(seed, 0));
        let before = course.grades();
        let (_, author, grade) = course.teachers_grades.iter_mut().max_by(|a, b| a.2.total_cmp(&b.2)).unwrap();
        *grade /= 10.0;
        let author = *author;
        let slip = *grade;

        let after = course.grades();
        assert_eq!(grade_of(&after, "1", author), slip);
        let others = WEEK.graded..WEEK.students;
        moves.extend(others.map(|other| (grade_of(&after, "1", other) - grade_of(&before, "1", other)).abs()));
    }
    let mean_move = mean(moves).unwrap();
    assert!(mean_move < 0.1, "{mean_move}");
}

#[test]
fn five_grades_show_that_the_teacher_is_two_points_stricter_this_week() {
    let mut errors = Vec::new();
    for seed in 0..10 {
        let mut rng = stream(seed, 0);
        let mut course = Course::default();
        course.add(WEEK, &mut rng);
        course.add(Week { name: "2", ..WEEK }, &mut rng);
        let truth = course.add(Week { name: "3", graded: 5, offset: -2.0, ..WEEK }, &mut rng);
        let grades = course.grades();
        errors.extend((5..WEEK.students).map(|author| grade_of(&grades, "3", author) - truth[author]));
    }
    let remaining_bias = mean(errors).unwrap();
    assert!(remaining_bias.abs() < 0.25, "{remaining_bias}");
}

#[test]
fn a_kind_section_is_told_from_a_strong_one_once_the_teacher_has_graded_in_both() {
    let mut rng = stream(1, 0);
    let mut course = Course::default();
    course.add(Week { graded: 8, ..WEEK }, &mut rng);
    let mut kind_section = Course::default();
    let truth = kind_section.add(Week { graded: 8, offset: -2.0, ..WEEK }, &mut rng);
    let renumbered = |mark: Mark| Mark { author: mark.author + 100, grader: mark.grader + 100, ..mark };
    course.marks.extend(kind_section.marks.into_iter().map(renumbered));
    course
        .teachers_grades
        .extend(kind_section.teachers_grades.iter().map(|&(week, author, grade)| (week, author + 100, grade)));

    let grades = course.grades();
    let remaining_bias =
        mean((8..WEEK.students).map(|author| grade_of(&grades, "1", author + 100) - truth[author])).unwrap();
    assert!(remaining_bias.abs() < 0.4, "{remaining_bias}");
}
