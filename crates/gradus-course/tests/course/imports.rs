//! Adding files, the second time too.

use gradus_core::diagnostic::{Kind, Severity};
use gradus_course::{CourseError, Download, Draft, ImportPlan, Match, MissingReviews, PublishScope};
use gradus_io::{Content, FileOptions};

use crate::support::{HEADER, STUDENTS, TestCourse, draft, draft_on, edited, naming, reviews_of, week};

fn target(import: &ImportPlan) -> (&str, Match) {
    let target = &import.assignments[0].target;
    (&target.name, target.matched)
}

fn warnings(import: &ImportPlan) -> Vec<Kind> {
    let warnings = import.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning);
    warnings.map(|warning| warning.kind).collect()
}

fn essays(topic: &str) -> String {
    (0..8).fold("id,text\n".to_owned(), |table, n| table + &format!("e{n},Essay {n} is about {topic}.\n"))
}

#[test]
fn each_file_is_kept_as_it_came_even_after_its_removal() {
    let course = TestCourse::with_week();
    let import = course.imports().unwrap().remove(0);
    assert!(import.has_files);
    course.commit(&course.plan_import_removal(import.id).unwrap());
    assert!(course.names().is_empty());
    assert_eq!(course.imported_file(import.id, "week.csv").unwrap().unwrap(), week(1).as_bytes());
}

#[test]
fn the_same_reviews_again_change_nothing_whatever_the_file_is_called() {
    let course = TestCourse::with_week();
    let resaved = week(1).replace(',', ";");
    assert!(course.plan_import(&draft(&[("other name.csv", &resaved)])).unwrap().plan.is_empty());
}

#[test]
fn a_corrected_export_is_recognised_with_what_is_new_changed_and_gone() {
    let course = TestCourse::with_week();
    let before = course.peer_grades("week", "s0");
    let mut corrected = edited(&week(1), "s0,s1,", Some("0.5"));
    corrected = edited(&corrected, "s0,s7,", Some(""));
    corrected = edited(&corrected, "s0,s12,", None) + "s0,s3,6\n";

    let import = course.add(&draft(&[("week (1).csv", &corrected)]));
    assert_eq!(target(&import), ("week", Match::NewVersion));
    let difference = &import.assignments[0].difference;
    let gone: Vec<&str> = difference.gone_reviews.iter().map(|review| &*review.grader).collect();
    assert_eq!(gone, ["s12", "s7"]);
    assert_eq!([difference.new_reviews.len(), difference.changed_reviews.len(), difference.kept_reviews], [1, 1, 0]);
    assert_eq!(course.names(), ["week"]);
    assert_eq!(course.peer_grades("week", "s0"), [0.5, 6.0]);

    course.commit(&course.plan_import_removal(2).unwrap());
    assert_eq!(course.peer_grades("week", "s0"), before);
}

#[test]
fn the_teacher_can_keep_or_withdraw_the_reviews_that_a_file_lacks() {
    let course = TestCourse::with_week();
    let mut shorter = draft(&[("week (1).csv", &edited(&edited(&week(1), "s0,s1,", None), "s0,s7,", Some("-")))]);
    shorter.missing_reviews = MissingReviews::Keep;
    assert!(course.plan_import(&shorter).unwrap().plan.is_empty());

    let mut few_rows = draft(&[("fix.csv", &format!("{HEADER}s0,s1,0.5\n"))]);
    few_rows.assignment = Some("week".to_owned());
    let difference = |draft: &Draft| course.plan_import(draft).unwrap().assignments.remove(0).difference;
    assert_eq!(difference(&few_rows).kept_reviews, 3 * STUDENTS - 1);
    few_rows.missing_reviews = MissingReviews::Withdraw;
    assert_eq!(difference(&few_rows).gone_reviews.len(), 3 * STUDENTS - 1);
}

#[test]
fn a_corrected_export_leaves_the_teachers_own_file_alone_and_a_corrected_one_of_those_replaces_it() {
    let course = TestCourse::empty();
    let mine = (0..10).fold("submission,grade\n".to_owned(), |table, n| table + &format!("s{n},{n}\n"));
    course.add(&draft_on(10.0, &[("week.csv", &week(1)), ("mine.csv", &mine)]));
    course.add(&draft(&[("next.csv", &week(2))]));

    let reviews_alone = course.add(&draft(&[("week (1).csv", &edited(&week(1), "s0,s1,", None))]));
    assert!(reviews_alone.plan.changes().is_empty());
    let grades_alone = course.add(&draft(&[("mine (1).csv", &edited(&mine, "s3,", Some("")))]));
    assert_eq!(target(&grades_alone), ("week", Match::NewVersion));
    assert_eq!(grades_alone.plan.changes().len(), 1);
    assert_eq!(course.given("week", "s3").1, "model");
}

#[test]
fn the_next_page_joins_its_assignment_and_a_corrected_page_replaces_only_itself() {
    let course = TestCourse::empty();
    let first_page = reviews_of(0..10, 1, 10);
    course.add(&draft(&[("report.csv", &first_page)]));
    let second = course.add(&draft(&[("report.csv", &reviews_of(10..STUDENTS, 1, 10))]));
    assert_eq!(target(&second), ("report", Match::Continuation));

    let corrected = course.add(&draft(&[("report.csv", &edited(&first_page, "s0,s1,", None))]));
    let difference = &corrected.assignments[0].difference;
    assert_eq!([difference.gone_reviews.len(), difference.kept_reviews], [1, 30]);
}

#[test]
fn other_work_is_a_new_assignment_even_with_the_same_file_name_and_reviewers() {
    let course = TestCourse::with_week();
    let teams = week(1).lines().skip(1).fold(HEADER.to_owned(), |table, line| table + &format!("team-{line}\n"));
    let other_class = week(1).replace("\ns", "\nt").replace(",s", ",t");
    for table in [week(2), week(3), teams, other_class] {
        assert_eq!(target(&course.plan_import(&draft(&[("week.csv", &table)])).unwrap()), ("week 2", Match::New));
    }
}

#[test]
fn weeks_in_which_nearly_all_marks_are_the_top_one_are_not_taken_for_each_other() {
    let crowded = |low_student: usize| {
        let rows = week(1).lines().skip(1).map(|line| line.rsplit_once(',').unwrap().0.to_owned()).collect::<Vec<_>>();
        let grade = |index: usize| if index / 6 == low_student { 8 } else { 10 };
        rows.iter()
            .enumerate()
            .fold(HEADER.to_owned(), |table, (index, row)| table + &format!("{row},{}\n", grade(index)))
    };
    let course = TestCourse::empty();
    course.add(&draft(&[("week.csv", &crowded(0))]));
    assert_eq!(target(&course.plan_import(&draft(&[("week.csv", &crowded(1))])).unwrap()).1, Match::New);
}

#[test]
fn a_typed_grade_never_lands_on_other_work_and_comes_back_with_its_own() {
    for has_own_file in [false, true] {
        for name_in_file in [None, Some("week")] {
            let table = |seed| name_in_file.map_or(week(seed), |name| naming(name, &week(seed)));
            let course = TestCourse::empty();
            course.add(&draft(&[("week.csv", &table(1))]));
            if has_own_file {
                course.add(&draft(&[("mine.csv", "submission,grade\ns2,1\n")]));
            }
            course.give("week", "s1", 1.5);
            course.release("week", PublishScope::Pending);
            let removal = course.plan_import_removal(1).unwrap();
            assert!(removal.touches_published());
            course.commit(&removal);

            assert_eq!(target(&course.add(&draft(&[("week.csv", &table(2))]))), ("week", Match::New));
            assert_eq!([course.given("week", "s1").1, course.given("week", "s2").1], ["model"; 2]);
            assert!(course.history("week", "s1").unwrap().is_empty());

            course.commit(&course.plan_removal("week").unwrap());
            assert_eq!(target(&course.add(&draft(&[("week.csv", &table(1))]))), ("week", Match::Restored));
            assert_eq!(course.given("week", "s1"), (1.5, "teacher"));
        }
    }
}

#[test]
fn only_what_was_planned_is_applied() {
    let course = TestCourse::with_week();
    let mut next = draft(&[("week.csv", &week(2))]);
    let previewed = course.plan_import(&next).unwrap().plan;
    assert_eq!(previewed.fingerprint(), course.plan_import(&next).unwrap().plan.fingerprint());
    next.assignment = Some("week".to_owned());
    assert_ne!(previewed.fingerprint(), course.plan_import(&next).unwrap().plan.fingerprint());

    course.give("week", "s0", 5.0);
    assert!(matches!(course.apply(&previewed, ""), Err(CourseError::Conflict(_))));
    assert_eq!(course.names(), ["week"]);
}

#[test]
fn an_assignment_that_the_files_name_can_be_given_another_name() {
    let course = TestCourse::empty();
    course.add(&draft_on(10.0, &[("moodle.csv", &naming("Essay 1", &week(1)))]));
    let other_table = naming("Essay 1", &reviews_of(0..STUDENTS, 2, 100));
    let mut other = draft_on(100.0, &[("canvas.csv", &other_table)]);
    let Err(CourseError::Invalid(clash)) = course.plan_import(&other) else { panic!("the scales clash") };
    assert_eq!(clash.kind, Kind::Scale);
    assert_eq!(course.targets(&other).unwrap()[0].name_in_files, "Essay 1");

    other.assignment = Some("Essay 1 on Canvas".to_owned());
    course.add(&other);
    assert_eq!(course.names(), ["Essay 1", "Essay 1 on Canvas"]);
    let corrected = draft(&[("canvas (1).csv", &edited(&other_table, "Essay 1,s0,s1,", Some("99.5")))]);
    assert_eq!(target(&course.add(&corrected)), ("Essay 1 on Canvas", Match::NewVersion));
}

#[test]
fn a_workbooks_second_sheet_is_another_assignment() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, seed) in [("One", 1), ("Two", 2)] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        for (row, line) in week(seed).lines().enumerate() {
            sheet.write_row(row as u32, 0, line.split(',')).unwrap();
        }
    }
    let bytes = workbook.save_to_buffer().unwrap();
    let course = TestCourse::empty();
    for sheet in ["One", "Two"] {
        let mut draft = Draft::default();
        draft.add("term.xlsx", bytes.clone());
        draft.files[0].1 = Content::Reviews;
        let mut options = FileOptions::default();
        options.sheet = Some(sheet.to_owned());
        draft.file_options.insert("term.xlsx".to_owned(), options);
        course.add(&draft);
    }
    assert_eq!(course.names(), ["term", "term 2"]);
}

#[test]
fn the_same_material_serves_another_class() {
    let course = TestCourse::empty();
    let material = ("chapter.txt", "Tides follow the moon. They come twice a day.\n");
    course.add(&draft_on(5.0, &[("morning.csv", &essays("tides")), material]));
    course.add(&draft_on(5.0, &[("evening.csv", &essays("the moon"))]));
    assert_eq!(target(&course.add(&draft(&[material]))), ("evening", Match::Latest));
    assert_eq!(course.records().unwrap().assignments["evening"].material.len(), 1);
    assert!(course.plan_import(&draft(&[material])).unwrap().plan.is_empty());
}

#[test]
fn a_roster_can_come_alone_with_names_and_groups() {
    let course = TestCourse::empty();
    course.add(&draft_on(10.0, &[("talks.csv", &format!("{HEADER}a,c,7\nb,c,7\nc,a,4\n"))]));
    let mut roster =
        draft(&[("class.csv", "id,name,group\na,First Student,red\nb,Second Student,red\nc,Third Student,\n")]);
    assert_eq!(roster.files[0].1, Content::Roster);
    roster.assignment = Some("talks".to_owned());
    course.add(&roster);
    assert_eq!(course.result("talks", "c").title, "Third Student");
    assert_eq!(course.result("talks", "red").title, "red (First Student, Second Student)");

    course.add(&draft(&[("talks (1).csv", "assignment,submission,grader,grade\ntalks,a,c,9\n")]));
    let group = course.submission("talks", "red").unwrap().unwrap();
    assert_eq!((course.peer_grades("talks", "red"), group.authors.len()), (vec![9.0], 2));
}

#[test]
fn the_teachers_own_file_is_warned_of_only_for_ids_that_the_assignment_lacks() {
    let course = TestCourse::with_week();
    let correct = course.plan_import(&draft(&[("mine.csv", "submission,grade\ns1,7\ns2,4\n")])).unwrap();
    assert_eq!(warnings(&correct), []);
    let misspelt = course.plan_import(&draft(&[("mine.csv", "submission,grade\ns1,7\nz2,4\n")])).unwrap();
    assert_eq!(warnings(&misspelt), [Kind::Identity]);
}

#[test]
fn the_report_has_the_skipped_rows_and_warnings_of_its_own_assignment() {
    let course = TestCourse::with_week();
    let untidy = edited(&week(2), "s0,s1,", Some("")).replace("s19,s0,", "s19,S0,");
    course.add(&draft(&[("untidy.csv", &untidy)]));
    let report = |name| String::from_utf8(course.graded().download(name, Download::Report).unwrap()).unwrap();
    for words in ["untidy.csv", "it has no grade", "count as two ids"] {
        assert!(report("untidy").contains(words), "{words}");
        assert!(!report("week").contains(words), "{words}");
    }
}

#[test]
fn the_example_leaves_with_its_grades() {
    let course = TestCourse::empty();
    let mut example = draft(&[("week.csv", &week(1))]);
    example.is_example = true;
    course.add(&example);
    course.give("week", "s1", 1.0);
    let import = course.add(&draft(&[("week.csv", &week(1))]));
    assert!(import.plan.changes().is_empty());
    assert_eq!(course.given("week", "s1").1, "model");
    assert_eq!(course.imports().unwrap().len(), 1);
}
