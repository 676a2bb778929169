//! Adding files on the page, the second time too.

use crate::exports::{each, zipped};
use crate::support::Browser;
use crate::support::class::{STUDENTS, TestCourse, edited, naming, reviews, week};

const MATERIAL: &str = "Tides follow the moon. They come twice a day.\n";

/// An OpenDocument workbook, from each sheet's name and its table as CSV.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let cell =
        |text| format!("<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>");
    let row =
        |line: &str| format!("<table:table-row>{}</table:table-row>", each(line.split(',').map(str::to_owned), cell));
    let tables = each(sheets, |(name, csv)| {
        format!("<table:table table:name=\"{name}\">{}</table:table>", each(csv.lines(), row))
    });
    let body = format!("<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>");
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".to_owned()),
        ("META-INF/manifest.xml", "<manifest:manifest/>".to_owned()),
        ("content.xml", format!("<office:document-content>{body}</office:document-content>")),
    ])
}

/// The marks that the class list shows for a student.
fn peer_marks(course: &TestCourse, student: &str) -> String {
    course.get("class").table("list").into_iter().find(|row| row[0] == student).unwrap().remove(5)
}

/// Of the reviews of `s0`, one is changed, one blanked, one deleted and one new.
fn corrected_week() -> String {
    let changed = edited(&week(1), "s0,s1,", Some("0.5"));
    let blanked = edited(&changed, "s0,s7,", Some(""));
    edited(&blanked, "s0,s12,", None) + "s0,s3,6\n"
}

#[test]
fn a_corrected_export_is_recognised_with_what_is_new_changed_and_gone() {
    let course = TestCourse::with_week();
    let draft = course.drop_files(&[("week (1).csv", &corrected_week())]);
    draft.assert_shows(&["a new version", "Reviews: 1 new, 1 changed, 2 gone, 57 unchanged."]);
    let listed: Vec<String> = draft.table("differences").iter().map(|row| format!("{} {}", row[2], row[5])).collect();
    assert_eq!(listed, ["s12 No longer counts", "s7 No longer counts", "s1 Changed", "s3 New"]);

    course.add_draft(&draft);
    assert_eq!(course.assignment_names(), ["week"]);
    assert_eq!(peer_marks(&course, "s0"), "0.5, 6");
    course.get("grader?g=s2").assert_shows(&["Reviews that count 3"]);
}

#[test]
fn the_teacher_chooses_whether_struck_out_and_missing_reviews_still_count() {
    let course = TestCourse::with_week();
    let shorter = edited(&edited(&week(1), "s0,s1,", None), "s0,s7,", Some("-"));
    let draft = course.drop_files(&[("week (1).csv", &shorter)]);
    draft.assert_shows(&["2 gone", "Reviews that the course has and these files lack"]);
    let kept = course.ask(&draft, "draft", &[("missing", "keep")]);
    kept.assert_shows(&["nothing changes"]);
    course.add_draft(&course.ask(&kept, "draft", &[("missing", "")]));
    assert!(!peer_marks(&course, "s0").contains(','));

    let few_rows = course.drop_files(&[("fix.csv", "submission,grader,grade\ns1,s2,0.5\n")]);
    let few_rows = course.ask(&few_rows, "draft", &[("name", "week")]);
    few_rows.assert_shows(&["0 gone", "and kept: 57 reviews"]);
    course.ask(&few_rows, "draft", &[("missing", "withdraw")]).assert_shows(&["57 gone"]);
}

#[test]
fn the_second_page_of_a_report_joins_its_assignment() {
    let course = TestCourse::empty();
    course.add(&[("report.csv", &reviews(0..10, STUDENTS, 1, 10))], &[]);
    let second = course.drop_files(&[("report (1).csv", &reviews(10..STUDENTS, STUDENTS, 1, 10))]);
    second.assert_shows(&["more of this assignment's students", "30 new, 0 changed, 0 gone"]);
    course.add_draft(&second);
    assert_eq!((course.assignment_names(), course.grades("report").len()), (vec!["report".to_owned()], STUDENTS));
}

#[test]
fn a_typed_grade_never_lands_on_another_weeks_file_of_the_same_name() {
    let course = TestCourse::with_week();
    course.give("week", "s1", "1.5");
    let removal = course.follow(&course.get("files"), "Remove these files…");
    assert_eq!(removal.table("changes")[0][..4], ["s1", "week", "1.50", "–"]);
    course.confirm(&removal, &[]);

    course.add(&[("week.csv", &week(2))], &[]);
    assert_eq!(course.source("week", "s1"), "model");
    assert!(!course.student("week", "s1").text().contains("History"));
}

#[test]
fn what_is_added_is_what_was_previewed() {
    let course = TestCourse::with_week();
    let before = course.grades("week");
    let draft = course.drop_files(&[("next.csv", &week(2))]);
    draft.assert_shows(&["a new assignment"]);

    let renewed = course.press_add(&draft, &[("name", "week")]);
    assert_eq!(renewed.status, 409);
    renewed.assert_shows(&["Check this new preview", "added to the assignment of that name"]);
    assert_eq!((course.grades("week"), course.assignment_names().len()), (before, 1));

    let renewed = course.press_add(&renewed, &[("name", "second")]);
    course.add_draft(&renewed);
    assert_eq!(course.assignment_names(), ["week", "second"]);
}

#[test]
fn a_clashing_assignment_takes_the_name_that_the_error_asks_for() {
    let course = TestCourse::empty();
    course.add(&[("moodle.csv", &naming("Essay 1", &week(1)))], &[("max", "10")]);
    let other = naming("Essay 1", &reviews(0..STUDENTS, STUDENTS, 2, 100));
    let clash = course.ask(&course.drop_files(&[("canvas.csv", &other)]), "draft", &[("max", "100")]);
    clash.assert_shows(&["give the assignment's name below"]);
    course.add_draft(&course.ask(&clash, "draft", &[("name", "Essay 1 on Canvas")]));

    // A file with two assignments has a box for each.
    let second_rows = each(week(4).lines().skip(1), |line| format!("Essay 2,{line}\n"));
    let both = course.drop_files(&[("term.csv", &(naming("Essay 1", &week(3)) + &second_rows))]);
    course.add_draft(&course.ask(&both, "draft", &[("name-in-course", "Resit"), ("name-in-course", "")]));
    assert_eq!(course.assignment_names(), ["Essay 1", "Essay 1 on Canvas", "Resit", "Essay 2"]);
}

#[test]
fn each_sheet_gets_its_own_kind_and_column_pickers_and_can_be_added() {
    let course = TestCourse::empty();
    let odd_headers = week(2).replace("submission,grader,grade", "Whose,By,Got");
    let term = workbook(&[("One", &week(1)), ("Two", &odd_headers), ("Mine", "submission,grade\ns1,3\ns2,4\n")]);
    let draft = course.drop_files(&[("term.ods", &term)]);
    assert_eq!(draft.options("sheet-0"), ["Find it", "One", "Two", "Mine"]);
    let first = course.ask(&draft, "draft", &[("sheet-0", "One")]);
    course.add_draft(&first);

    // The same file again is no dead end.
    let again = course.ask(&course.drop_files(&[("term.ods", &term)]), "draft", &[("sheet-0", "One")]);
    again.assert_shows(&["has this already"]);
    let second = course.ask(&again, "draft", &[("sheet-0", "Two"), ("part", "Peer reviews")]);
    second.assert_shows(&["The columns of term.ods", "Whose"]);
    let columns = [("column-0-submission", "Whose"), ("column-0-grader", "By"), ("column-0-grade", "Got")];
    let second = course.ask(&second, "draft", &columns);
    course.add_draft(&second);

    let third = course.ask(&second, "draft", &[("sheet-0", "Mine"), ("part", "")]);
    course.add_draft(&third).assert_shows(&["2 grades of yours"]);
    assert_eq!(course.assignment_names(), ["term", "term 2"]);
}

#[test]
fn each_file_has_its_own_columns() {
    let course = TestCourse::empty();
    let peers = week(1).replace("submission,grader,grade", "Whose,By,Got");
    let draft = course.drop_files(&[("week.csv", &*peers), ("mine.csv", "Pupil,Final\ns1,3\n")]);
    let draft = course.ask(&draft, "draft", &[("part", "Peer reviews"), ("part", "My own grades")]);
    assert_eq!(draft.options("column-1-grade"), ["Find it", "Pupil", "Final"]);
    let columns = [
        ("column-0-submission", "Whose"),
        ("column-0-grader", "By"),
        ("column-0-grade", "Got"),
        ("column-1-submission", "Pupil"),
        ("column-1-grade", "Final"),
    ];
    course.add_draft(&course.ask(&draft, "draft", &columns));
    assert_eq!(course.grade("week", "s1"), 3.0);
}

#[test]
fn a_file_that_was_dropped_by_mistake_can_be_left_out() {
    let course = TestCourse::empty();
    let draft = course.drop_files(&[("notes.txt", MATERIAL), ("week.csv", &week(1))]);
    assert!(!draft.text().contains("Add to the course"));
    course.add_draft(&course.ask(&draft, "draft", &[("part", "Leave it out"), ("part", "")]));
    assert!(!course.get("files").text().contains("notes.txt"));
}

/// A zip of six essays and the chapter that they are about.
fn essays_with_chapter() -> Vec<u8> {
    let names: Vec<String> = (0..6).map(|number| format!("e{number}.txt")).collect();
    let mut members: Vec<_> = names.iter().map(|name| (&**name, format!("The essay {name} is about tides."))).collect();
    members.push(("chapter.txt", MATERIAL.to_owned()));
    zipped(&members)
}

#[test]
fn a_member_of_a_zip_can_be_marked_as_material_or_as_work() {
    let course = TestCourse::empty();
    let draft = course.drop_files(&[("tides.zip", &essays_with_chapter())]);
    let draft = course.ask(&draft, "draft", &[("max", "5")]);
    draft.assert_shows(&["7 essays"]);
    let marked = course.ask(&draft, "draft", &[("material-0", "chapter.txt")]);
    marked.assert_shows(&["6 essays, 9 words of material"]);

    let as_material = course.ask(&draft, "draft", &[("part", "Course material")]);
    course.ask(&as_material, "draft", &[("work-0", "e1.txt"), ("work-0", "e2.txt")]).assert_shows(&["2 essays"]);
    course.add_draft(&marked).assert_shows(&["Added 6 essays"]);
}

#[test]
fn the_same_material_serves_another_class() {
    let course = TestCourse::empty();
    let essays = |topic: &str| {
        "id,text\n".to_owned() + &each(0..8, |number| format!("e{number},Essay {number} is on {topic}.\n"))
    };
    course.add(&[("morning.csv", &essays("tides")), ("chapter.txt", MATERIAL)], &[("max", "5")]);
    course.add(&[("evening.csv", &essays("the moon"))], &[("max", "5")]);
    course.add(&[("chapter.txt", MATERIAL)], &[]).assert_shows(&["Added 9 words of material", "evening"]);
}

#[test]
fn the_teachers_own_file_is_warned_of_only_for_ids_that_the_assignment_lacks() {
    let course = TestCourse::with_week();
    let has_warning = |table: &str| course.drop_files(&[("mine.csv", table)]).main().contains("class=\"warning");
    assert!(!has_warning("submission,grade\ns1,7\ns2,4\n"));
    assert!(has_warning("submission,grade\ns1,7\nz2,4\n"));
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn a_drafts_choices_take_effect_in_a_browser() {
    let course = TestCourse::with_week();
    let sandbox = &course.sandbox;
    let browser = Browser::start(sandbox);
    let choose_file = |name: &str, bytes: &[u8]| {
        std::fs::write(sandbox.path(name), bytes).unwrap();
        browser.open(&course.url("files"));
        browser.choose_file(sandbox, name);
    };

    choose_file("week (1).csv", corrected_week().as_bytes());
    browser.check_page("corrected");
    browser.fill("[name=note]", "Corrected");
    browser.click("[href='#differences']");
    browser.wait_until_idle();
    assert_eq!(browser.value("[name=note]"), "Corrected");
    browser.follow("[name=missing] [value=keep]");
    browser.assert_shows(&["0 gone"]);

    choose_file("term.ods", &workbook(&[("One", &week(2)), ("Two", &week(3).replace("grader", "By"))]));
    browser.follow("[name=sheet-0] [value=Two]");
    browser.check_page("sheet");
    browser.follow("#role-0-1 [value=grader]");
    browser.fill("[name=name]", "second");
    browser.follow("#add");
    browser.assert_shows(&["Check this new preview", "second, graded from"]);
    browser.check_page("renewed");
    browser.follow("#add");
    assert_eq!(course.assignment_names(), ["week", "second"]);

    choose_file("tides.zip", &essays_with_chapter());
    browser.fill("[name=max]", "5");
    browser.click("[value='chapter.txt']");
    browser.follow("#again");
    browser.assert_shows(&["6 essays, 9 words of material"]);
    browser.check_page("members");
}
