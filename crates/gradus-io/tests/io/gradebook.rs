//! Grades on their way into a platform's own file.

use std::collections::BTreeMap;

use gradus_core::diagnostic::Remedy;
use gradus_core::records::Person;
use gradus_io::{Gradebook, GradebookGrade};

const CANVAS: &str =
    "Student,ID,Section,Essay (1),Bonus (2)\nPoints Possible,,,100,0\n\"Lund, Ada\",7,A,,\n\"Roy, Bo\",8,A,,\n";
const MOODLE: &str = "First name,Last name,Email address,Workshop: Essay (submission) (Real)\n\
                      Ada,Lund,ada@example.org,-\nBo,Roy,bo@example.org,-\n";

fn gradebook(text: &str) -> Gradebook {
    let mut gradebook = Gradebook::new("book.csv");
    gradebook.held.insert("book.csv", text.as_bytes());
    gradebook
}

fn grade(author: &str, points: f64) -> GradebookGrade {
    let mut grade = GradebookGrade::new("Essay", vec![author.into()], points);
    grade.out_of = Some(20.0);
    grade
}

fn written(gradebook: &Gradebook, grades: &[GradebookGrade]) -> String {
    String::from_utf8(gradebook.fill(grades, &BTreeMap::new()).unwrap().bytes).unwrap()
}

#[test]
fn grades_are_converted_to_the_columns_maximum_when_asked() {
    let mut book = gradebook(CANVAS);
    let grades = [grade("7", 11.62), grade("8", 20.0)];
    assert_eq!(book.fill(&grades, &BTreeMap::new()).unwrap().diagnostics[0].remedy, Some(Remedy::ConvertGrades));
    assert!(written(&book, &grades).contains("7,A,11.62,"));

    book.convert = true;
    assert!(written(&book, &grades).ends_with("7,A,58.10,\n\"Roy, Bo\",8,A,100.00,\n"));
    book.column = Some("Bonus".to_owned());
    assert!(written(&book, &grades).contains("7,A,,11.62\n"), "a column out of 0 has no scale to convert to");
}

#[test]
fn a_half_is_rounded_up_as_on_the_page() {
    assert!(
        written(&gradebook(CANVAS), &[grade("7", 4.125), grade("8", 1.005)])
            .ends_with("4.13,\n\"Roy, Bo\",8,A,1.01,\n")
    );
}

#[test]
fn a_column_that_names_students_takes_no_grades() {
    assert_eq!(gradebook(CANVAS).grade_columns(), ["Essay (1)", "Bonus (2)"]);
    assert_eq!(gradebook("Name,Email,Week 1\nAda,ada@example.org,\n").grade_columns(), ["Week 1"]);
    for header in ["ID", "Student", "Section"] {
        let mut book = gradebook(CANVAS);
        book.column = Some(header.to_owned());
        let error = book.fill(&[grade("7", 1.0)], &BTreeMap::new()).unwrap_err();
        assert!(error.to_string().contains("takes no grades"), "{error}");
    }
}

#[test]
fn students_whose_ids_the_gradebook_lacks_are_found_by_name_unless_two_share_one() {
    let grades = [grade("301", 12.0), grade("302", 9.0)];
    let people =
        |second: &str| BTreeMap::from([("301".into(), Person::named("Bo Roy")), ("302".into(), Person::named(second))]);
    let filled = gradebook(MOODLE).fill(&grades, &people("Ada Lund")).unwrap();
    assert!(filled.bytes.ends_with(b"ada@example.org,9.00\nBo,Roy,bo@example.org,12.00\n"));
    assert_eq!(filled.changes.rows().next().unwrap()[4].text(), Some("Bo Roy"));
    assert!(gradebook(MOODLE).fill(&grades, &people("Bo Roy")).is_err());
}

fn warnings(gradebook: &Gradebook, grades: &[GradebookGrade]) -> String {
    gradebook.fill(grades, &BTreeMap::new()).unwrap().diagnostics.iter().map(ToString::to_string).collect()
}

#[test]
fn each_platforms_column_is_found_by_its_whole_name_with_its_maximum() {
    for (header, row, filled) in [
        (
            "Username,Essay 2 Points Grade <Numeric MaxPoints:10>,Essay Points Grade <Numeric MaxPoints:40 Weight:5>,End-of-Line Indicator",
            "#ada,,,#",
            "#ada,,24.00,#",
        ),
        ("Username\tEssay 2 [Total Pts: 10] |71\tEssay [Total Pts: 40 Score] |72", "ada\t\t", "ada\t\t24.00"),
        ("Student,ID,Section,Essay\nPoints Possible,,,40", "Ada,ada,A,", "Ada,ada,A,24.00"),
        (
            "Nimi,Tunnus,Työpaja: Essay (työ) (Pisteet),Työpaja: Essay (arviointi) (Pisteet)",
            "Ada,ada,-,-",
            "Ada,ada,12.00,-",
        ),
    ] {
        let mut book = gradebook(&format!("{header}\n{row}\n"));
        book.convert = true;
        assert_eq!(written(&book, &[grade("ada", 12.0)]), format!("{header}\n{filled}\n"));
    }
}

#[test]
fn what_an_upload_would_override_or_drop_is_said() {
    assert!(warnings(&gradebook(MOODLE), &[grade("ada@example.org", 1.0)]).contains("overridden"));
    assert_eq!(warnings(&gradebook(MOODLE), &[grade("ada@example.org", 1.0), grade("bo@example.org", 2.0)]), "");

    let mut in_words = gradebook("Identifier,Full name,Grade,Scale\nParticipant 1,Ada,,Weak   Very good\n");
    let mut grade = grade("Ada", 1.0);
    let error = in_words.fill(&[grade.clone()], &BTreeMap::new()).unwrap_err();
    assert!(error.to_string().contains("`Weak`, `Very good`"), "{error}");
    in_words.letters = true;
    grade.letter = Some("Very good".to_owned());
    assert!(written(&in_words, &[grade]).contains("Ada,Very good,"));
}

#[test]
fn a_gradebook_keeps_its_encoding() {
    let mut book = Gradebook::new("book.csv");
    book.held.insert("book.csv", &b"Student,ID,Section,Essay (1)\nJos\xe9 M\xfcller,7,A,\n"[..]);
    assert!(
        book.fill(&[grade("José Müller", 3.0)], &BTreeMap::new())
            .unwrap()
            .bytes
            .ends_with(b"Jos\xe9 M\xfcller,7,A,3.00\n")
    );
}
