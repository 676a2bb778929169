//! Students' names on the page, and the names of what is downloaded.

use crate::exports::{each, tar_gz, workshop};
use crate::support::class::{STUDENTS, TestCourse, edited, week};

/// The name of `s0`.
const NAME: &str = "Zoë Ångström";
/// The same in another order, and without accents.
const SEARCH: &str = "angstrom+ZOE";

/// A week of reviews between ids, and then a roster that comes alone.
fn named_class() -> TestCourse {
    let course = TestCourse::with_week();
    let others = each(2..STUDENTS, |number| format!("s{number},Pupil {number}\n"));
    let roster = format!("id,name\ns0,{NAME}\ns1,Émile Abara\n{others}");
    course.add(&[("class.csv", &roster)], &[]).assert_shows(&["Added 20 students"]);
    course
}

fn write_gradebook(course: &TestCourse) {
    let students = each(0..STUDENTS, |number| format!("Someone {number},s{number},A,,\n"));
    course.sandbox.write("book.csv", &format!("Student,ID,Section,week (11),other (12)\n{students}"));
}

#[test]
fn people_are_shown_by_name_everywhere() {
    let course = named_class();
    let queue = course.get("queue?s=s0");
    queue.assert_shows(&[NAME]);
    let saved = course.submit(&queue, "grade", &[("grade", "7")]);
    saved.assert_has(&[&format!("Saved 7 for {NAME}"), &format!("the grade 7 for {NAME}")]);
    course.student("week", "s0").assert_shows(&[NAME, "Émile Abara gave", "restored: Émile Abara,"]);
    course.get("grader?g=s1").assert_shows(&["Émile Abara as a grader", NAME]);
    course.get("take-back?change=3").assert_shows(&[&format!("Take back the grade 7 for {NAME}?")]);

    let draft = course.drop_files(&[("week (1).csv", &edited(&week(1), "s0,s1,", None))]);
    assert_eq!(draft.table("differences")[0][..3], [NAME, "week", "Émile Abara"]);
    let names: Vec<String> = course.get("class").table("list").into_iter().map(|mut row| row.remove(0)).collect();
    assert_eq!([&names[0], &names[1], &names[2], &names[STUDENTS - 1]], ["Émile Abara", "Pupil 2", "Pupil 3", NAME]);
}

#[test]
fn every_list_is_searched_by_name_in_any_order_and_without_accents() {
    let course = named_class();
    course.submit(&course.student("week", "s0"), "override", &[("grade", "2"), ("note", "Appeal upheld")]);
    course.give("week", "s1", "3");
    write_gradebook(&course);
    let id = course.upload("fill?a=week", &course.sandbox, &["book.csv"]).field("id").to_owned();

    for (page, list) in [
        (format!("class?q={SEARCH}"), "list"),
        ("class?q=s0".to_owned(), "list"),
        (format!("graders?q={SEARCH}"), "list"),
        (format!("grader?g=s1&q={SEARCH}"), "list"),
        (format!("release?changes-q={SEARCH}"), "changes"),
        (format!("gradebook?id={id}&q={SEARCH}"), "list"),
        (format!("log?q={SEARCH}"), "list"),
        ("log?q=upheld+appeal".to_owned(), "list"),
    ] {
        let rows = course.get(&page).table(list);
        assert!(rows.len() == 1 && rows[0].join(" ").contains(NAME), "{page}: {rows:?}");
    }
}

#[test]
fn a_moodle_backup_goes_from_upload_to_gradebook_with_names() {
    let assessment = |id: usize| {
        format!("<assessment><reviewerid>{id}</reviewerid><weight>1</weight><grade>70</grade></assessment>")
    };
    let submissions = each(1..=3, |id| {
        format!(
            "<submission><authorid>{id}</authorid><assessments>{}</assessments></submission>",
            assessment(id % 3 + 1)
        )
    });
    let users = each([(1, "Zoë"), (2, "Ana"), (3, "Bo")], |(id, name)| {
        let names = format!("<firstname>{name}</firstname><lastname>Lima</lastname>");
        format!("<user id=\"{id}\">{names}<email>s{id}@example.org</email></user>")
    });
    let backup = tar_gz(&[
        ("activities/workshop_7/workshop.xml", workshop("Essay", "rubric", &submissions)),
        ("users.xml", format!("<users>{users}</users>")),
    ]);
    let course = TestCourse::empty();
    course.add_draft(&course.drop_files(&[("course.mbz", &backup)])).assert_shows(&["Ana Lima", "Zoë Lima"]);
    course.give("Essay", "s1@example.org", "9").assert_shows(&["Saved 9 for Zoë Lima"]);
    course.publish("Essay");

    let students = each(1..=3, |id| format!("s{id}@example.org,-\n"));
    course.sandbox.write("book.csv", &format!("Email address,Workshop: Essay (submission) (Real)\n{students}"));
    let gradebook = course.upload("fill?a=Essay", &course.sandbox, &["book.csv"]);
    assert_eq!(gradebook.table("list")[0][0], "Zoë Lima");
    course.follow(&gradebook, "Download the gradebook").assert_has(&["s1@example.org,9.00"]);
}

#[test]
fn a_download_is_of_one_assignment_and_named_after_it() {
    let course = TestCourse::with_week();
    course.add(&[("next.csv", &week(2))], &[("name", "Essä \"2\"; x/y")]);
    write_gradebook(&course);
    let gradebook = course.upload("fill?a=week", &course.sandbox, &["book.csv"]);
    assert!(course.follow(&gradebook, "Download the gradebook").disposition.contains("\"week-gradebook.csv\""));

    let publish = course.get("publish?a=week");
    for (link, ending) in [("Report", "report.html"), ("Explanations", "explanations.zip"), ("Grades", "grades.csv")] {
        let download = course.follow(&publish, link);
        assert!(download.disposition.contains(&format!("\"week-{ending}\"")), "{}", download.disposition);
        assert!(!download.body.contains("Essä"), "{link}");
    }
    assert_eq!(course.grades("week").len(), STUDENTS);
    let expected = "attachment; filename=\"Ess_-2-x-y-grades.csv\"; filename*=UTF-8''Ess%C3%A4-2-x-y-grades.csv";
    assert_eq!(course.get("download?what=grades").disposition, expected);
}

#[test]
fn a_gradebooks_id_columns_cannot_be_chosen_for_grades() {
    let course = TestCourse::with_week();
    write_gradebook(&course);
    let gradebook = course.upload("fill?a=week", &course.sandbox, &["book.csv"]);
    assert_eq!(gradebook.options("column"), ["Find it", "week (11)", "other (12)"]);
    let forced = course.ask(&gradebook, "gradebook", &[("column", "ID")]);
    forced.assert_shows(&["takes no grades"]);
    assert_eq!(forced.link("Download the gradebook"), None);
}
