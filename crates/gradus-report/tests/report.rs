//! Sentences, tables, handouts and the report, on a small invented class.

use std::path::Path;
use std::process::Command;

use gradus_core::diagnostic::{Kind, Place};
use gradus_core::queue::Policy;
use gradus_core::records::{Assignment, Person, PublishedGrade, Review, StaffGrade, Work};
use gradus_core::{Diagnostic, Records, Run, Scale};
use gradus_grade::{Method, Results, Settings, grade};
use gradus_report::{
    Audience, Selection, explanation, graders_table, grades_table, grading_sheet, handouts, html_report, parts_table,
    queue_table, would_move,
};

const STUDENTS: usize = 12;
const NAMES: [&str; 5] = ["Søren Østergård", "José Núñez", "Ana Lima", "Ana Lima", "</script><img src=x> Eve"];
const MATERIAL: &str = "The sun heats the ocean, and vapour rises into clouds.\n\nRain feeds the rivers and the soil.";

fn id(student: usize) -> String {
    format!("s{:02}", student % STUDENTS)
}

/// A peer-reviewed `week` and an `essay`, on 0..10, with no names. The teacher has graded the second half of each.
fn class() -> Records {
    let words: Vec<&str> =
        "sun ocean vapour cloud rain river soil lake snow wind storm tide shore".split(' ').collect();
    let mut week = Assignment::new(Scale::TEN);
    let mut essay = Assignment::new(Scale::TEN);
    essay.has_essays = true;
    essay.material.push(MATERIAL.into());
    for student in 0..STUDENTS {
        let quality = 3 + student % 5;
        for ahead in [1, 2] {
            let review = Review::new(id(student + ahead), Some((quality + ahead) as f64));
            week.submission_mut(id(student)).set_review(review);
        }
        let word = |place: usize| words[(place * (student + 1) + place / words.len()) % words.len()];
        let sentence = |number: usize| format!("The {} is in the {} of it. ", word(2 * number), word(2 * number + 1));
        let text: String = (0..2 * quality).map(sentence).collect();
        essay.submission_mut(id(student)).work = Some(Work::new(text + "<img src=x>"));
        if student >= STUDENTS / 2 {
            for assignment in [&mut week, &mut essay] {
                assignment.submission_mut(id(student)).staff_grade = Some(StaffGrade::new(quality as f64).into());
            }
        }
    }
    let mut records = Records::default();
    *records.assignment_mut("week") = week;
    *records.assignment_mut("essay") = essay;
    records
}

fn named_class() -> Records {
    let mut records = class();
    records.people.extend(NAMES.iter().enumerate().map(|(student, name)| (id(student).into(), Person::named(*name))));
    records
}

fn graded(records: &Records) -> Results {
    grade(records, &Settings::new(Method::MEAN), &Run::new(1)).unwrap()
}

fn publish(records: &mut Records, id: &str, grade: f64, interval: (f64, f64)) {
    let mut published = PublishedGrade::new(grade, Some(interval));
    published.explanation = Some("As it was told.\n".into());
    records.assignment_mut("week").submission_mut(id).published = Some(published.into());
}

#[test]
fn an_explanation_adds_up_as_shown_and_rounds_a_half_upward() {
    let mut records = class();
    records.assignment_mut("week").submission_mut("s00").staff_grade = Some(StaffGrade::new(4.125).into());
    let expected = "s00 in week: 4.13 on a scale of 0 to 10\n\n\
                    The reviews, on a scale of 0 to 10\n  s01 gave 4\n  s02 gave 5\n\n\
                    How it adds up\n   4.50  the average of the reviews\n  \
                    -0.37  the teacher graded it, and that\n         grade is final\n   4.13  the grade\n";
    assert_eq!(explanation(&graded(&records), "week", "s00", Audience::Teacher).unwrap(), expected);

    publish(&mut records, "s01", 1.125, (1.125, 8.625));
    let results = graded(&records);
    assert!(explanation(&results, "week", "s01", Audience::Student).unwrap().contains("from 1.13 to 8.63"));
    assert_eq!(would_move(&results, Selection::All), ["week/s01 was published as 1.13 and would now be 5.50"]);
}

#[test]
fn the_teacher_sees_the_graders_by_name_and_a_student_sees_none() {
    let mut records = named_class();
    let copied = records.assignments["essay"].submissions["s04"].work.clone();
    records.assignment_mut("essay").submission_mut("s00").work = copied;
    let results = graded(&records);
    let for_teacher = explanation(&results, "week", "s00", Audience::Teacher).unwrap();
    assert!(for_teacher.contains("José Núñez gave 4") && for_teacher.contains("Ana Lima (s02) gave 5"));
    assert!(explanation(&results, "essay", "s00", Audience::Teacher).unwrap().contains("s04"));

    let (file, text) = handouts(&results, Selection::All).remove(0);
    assert_eq!(file, "Søren_Østergård_s00.txt");
    assert!(text.starts_with("For Søren Østergård\n\nSøren Østergård in essay\nGrade: "), "{text}");
    assert!(text.contains("Reviewer 1 gave 5"));
    assert!(["s01", "s02", "s04", "José", "Ana", "Eve"].iter().all(|other| !text.contains(other)), "{text}");
}

#[test]
fn a_handout_has_the_published_text_as_long_as_its_grade_stands() {
    let mut records = class();
    publish(&mut records, "s00", 2.0, (1.0, 3.0));
    publish(&mut records, "s06", 4.0, (4.0, 4.0));
    // The teacher has since given 5 and 6.
    publish(&mut records, "s07", 2.0, (2.0, 2.0));
    publish(&mut records, "s08", 6.0, (5.0, 7.0));
    let files = handouts(&graded(&records), Selection::Assignment("week"));
    let kept: Vec<&str> =
        files.iter().filter(|(_, text)| text.contains("As it was told")).map(|(name, _)| &**name).collect();
    assert_eq!(kept, ["s00.txt", "s06.txt"]);
}

#[test]
fn no_handout_is_called_as_a_device_of_windows_is() {
    let mut records = class();
    for student in ["Con", "con", "NUL", "com1", "Connor"] {
        records.assignment_mut("week").submission_mut(student).set_review(Review::new(id(0), Some(5.0)));
    }
    let names: Vec<String> = handouts(&graded(&records), Selection::All).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names[..5], ["Con~2.txt", "Connor.txt", "NUL~2.txt", "com1~2.txt", "con~3.txt"]);
}

#[test]
fn tables_end_in_a_name_only_if_the_class_has_names() {
    let tables = |results: &Results| -> Vec<String> {
        let queue = results.queue(Policy::Auto, STUDENTS);
        let tables = [
            grades_table(results, Selection::All),
            queue_table(results, &queue, &[]),
            grading_sheet(results, &queue, &[]),
            graders_table(results),
            parts_table(results, &results.find("s01")),
        ];
        let as_csv = |table: gradus_io::Table<'_>| {
            let mut bytes = Vec::new();
            table.write_csv(&mut bytes).unwrap();
            String::from_utf8(bytes).unwrap()
        };
        tables.map(as_csv).into()
    };
    for (named, unnamed) in tables(&graded(&named_class())).iter().zip(tables(&graded(&class()))) {
        assert!(named.lines().next().unwrap().ends_with(",name") && named.contains(",José Núñez\n"), "{named}");
        assert!(named.lines().map(|line| line.rsplit_once(',').unwrap().0).eq(unnamed.lines()));
    }
}

#[test]
fn the_report_has_what_the_import_said_and_only_the_chosen_assignment() {
    let results = graded(&named_class());
    let input = [
        Diagnostic::skipped(Kind::NoGrade, "the grade is blank").at(Place::new(Path::new("week.csv"), 7)),
        Diagnostic::warning(Kind::AssumedScale, "the scale was assumed"),
        Diagnostic::note(Kind::Interpretation, "Score was taken for the grade"),
    ];
    for selection in [Selection::All, Selection::Assignment("week"), Selection::Assignment("essay")] {
        let page = html_report(&results, selection, &input).unwrap();
        assert!(page.contains(r#"["week.csv","7","the grade is blank"]"#));
        assert!(page.contains("</strong> the scale was assumed") && page.contains("<li>Score was taken for"));
        assert!(page.contains("José Núñez") && page.contains("img src=x") && !page.contains("<img"));
        assert_eq!(page.contains("the average of the reviews"), selection != Selection::Assignment("essay"));
        assert_eq!(page.contains("Covers "), selection != Selection::Assignment("week"));
    }
    assert!(html_report(&results, Selection::Assignment("none"), &[]).is_err());
    assert!(html_report(&Results::default(), Selection::All, &[]).unwrap().contains("nothing to grade yet"));
}

/// Uses the page, and leaves what it saw in the title.
const VISIT: &str = r#"<script>
const table = document.querySelector('#grades-table');
const lines = () => [...table.querySelectorAll('tbody tr')];
const find = (text) => {
  table.querySelector('input').value = text;
  table.querySelector('input').dispatchEvent(new Event('input'));
  return lines().map((line) => line.cells[0].textContent).join();
};
const seen = [find('week ostergard soren'), find('NÚÑEZ, jose essay')];
lines()[0].querySelector('button').click();
seen.push(table.querySelector('.essay').textContent.endsWith('<img src=x>') && !document.querySelector('img'));
lines()[0].querySelector('button').click();
find('');
const reverses = (button) => {
  const column = () => lines().map((line) => line.cells[button.parentElement.cellIndex].innerHTML).filter(Boolean);
  button.click();
  const ascending = column();
  button.click();
  return new Set(ascending).size < 2 || ascending[0] !== column()[0];
};
seen.push([...table.querySelectorAll('thead button')].every(reverses));
document.title = seen.join('|');
</script>"#;

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn in_a_browser_the_report_finds_names_opens_essays_and_sorts_by_any_column() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("report.html");
    std::fs::write(&file, html_report(&graded(&named_class()), Selection::All, &[]).unwrap() + VISIT).unwrap();

    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&file.metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox"); // it will not start as root otherwise
    }
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display())).arg(file);
    let page = String::from_utf8(chromium.output().unwrap().stdout).unwrap();
    let title = page.split("<title>").nth(1).and_then(|rest| rest.split("</title>").next());
    assert_eq!(title, Some("Søren Østergård|José Núñez|true|true"));
}
