//! From a platform's zip of work to its gradebook.

use std::collections::BTreeMap;

use gradus_core::records::Work;
use gradus_io::{EssaySources, Gradebook, GradebookGrade};

use crate::support::{assert_has, zip};

const WORKSHEET_HEADER: &str =
    "ID,Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung)\n";

fn essays_in(name: &str, bytes: Vec<u8>) -> BTreeMap<String, Work> {
    let mut sources = EssaySources::default();
    sources.essays.push(name.into());
    sources.held.insert(name, bytes);
    let records = sources.read().unwrap().records;
    let submissions = records.assignments[""].submissions.iter();
    submissions.map(|(id, submission)| (id.to_string(), submission.work.clone().unwrap())).collect()
}

fn essays(files: &[(&str, &str)]) -> BTreeMap<String, Work> {
    essays_in("all.zip", zip(files))
}

/// Gives each essay the number that is its text, and returns the grade in each row of a worksheet.
fn handed_back(files: &[(&str, &str)], students: &[(u32, &str, &str)]) -> Vec<String> {
    let grade = |(id, work): (String, Work)| {
        let mut grade = GradebookGrade::new("", vec![id.into()], work.text.parse().unwrap());
        grade.participants = work.participants;
        grade
    };
    let grades: Vec<GradebookGrade> = essays(files).into_iter().map(grade).collect();
    let row =
        |(number, name, group): &(u32, &str, &str)| format!("Teilnehmer/in{number},{name},Offen,{group},,10,Ja,-,-\n");
    let mut gradebook = Gradebook::new("book.csv");
    gradebook
        .held
        .insert("book.csv", (WORKSHEET_HEADER.to_owned() + &students.iter().map(row).collect::<String>()).into_bytes());
    let filled = String::from_utf8(gradebook.fill(&grades, &BTreeMap::new()).unwrap().bytes).unwrap();
    filled.lines().skip(1).map(|line| line.split(',').nth(4).unwrap().to_owned()).collect()
}

#[test]
fn moodles_numbers_find_students_whose_names_are_shared_changed_or_hidden() {
    let named = [("Ada Lund_5_assignsubmission_file/a.txt", "1"), ("Bo DArcy_6_assignsubmission_file/a.txt", "2")];
    assert_eq!(
        handed_back(&named, &[(4, "Ada Lund", ""), (5, "Ada Lund", ""), (6, "Bo D'Arcy", "")]),
        ["", "1.00", "2.00"]
    );
    let hidden =
        [("Teilnehmer_in_5_assignsubmission_file/a.txt", "1"), ("Teilnehmer_in_6_assignsubmission_file/a.txt", "2")];
    assert_eq!(handed_back(&hidden, &[(6, "", ""), (5, "", "")]), ["2.00", "1.00"]);
}

#[test]
fn a_groups_number_is_no_participants() {
    let students = [(1, "Ada Lund", "Team_B"), (2, "Bo Roy", "Team_A"), (3, "Cy Dam", "Team_A")];
    let groups = [("Team A_1_assignsubmission_file/a.txt", "1"), ("Team B_2_assignsubmission_file/a.txt", "2")];
    assert_eq!(handed_back(&groups, &students), ["2.00", "1.00", "1.00"]);

    let copies = [
        ("Team B-Ada Lund_1_assignsubmission_file_/a.txt", "2"),
        ("Team A-Bo Roy_2_assignsubmission_file_/a.txt", "1"),
        ("Team A-Cy Dam_3_assignsubmission_file_/a.txt", "1"),
    ];
    assert_eq!(essays(&copies).len(), 2);
    assert_eq!(handed_back(&copies, &students), ["2.00", "1.00", "1.00"]);
}

#[test]
fn canvass_own_pages_are_not_the_students_words() {
    let found = essays(&[
        ("lundada_41_text.html", "<h1>Essay: Ada Lund</h1><p>Mine.</p>"),
        ("roybo_42_link.html", "<h1>Essay: Bo Roy</h1><a href=\"https://example.org/x\">Here</a>"),
    ]);
    assert_eq!((&*found["41"].text, &*found["42"].text), ("Mine.", ""));
    assert_has(found["42"].unread.as_deref().unwrap(), &["https://example.org/x"]);
}

#[test]
fn only_the_last_attempt_counts_and_a_receipt_only_for_what_was_typed() {
    let found = essays(&[
        ("Lab_ada_attempt_2026-03-01-09-00-00_a.txt", "First."),
        ("Lab_ada_attempt_2026-03-02-09-00-00_b.txt", "Second."),
        ("Lab_ada_attempt_2026-03-02-09-00-00.txt", "Name: Ada"),
        ("Lab_bo_attempt_2026-03-02-09-00-00.txt", "Name: Bo\nSubmission Field:\nTyped.\n\nComments:\nNone"),
        ("31-7 - Cy Dam - Mar 9, 2026 1015 AM/a.txt", "Later."),
        ("31-7 - Cy Dam - Mar 9, 2026 915 AM/a.txt", "Sooner."),
        ("index.html", "<p>All</p>"),
    ]);
    let texts: Vec<(&str, &str)> = found.iter().map(|(id, work)| (id.as_str(), &*work.text)).collect();
    assert_eq!(texts, [("Cy Dam", "Later."), ("ada", "Second."), ("bo", "Typed.")]);
}

#[test]
fn a_docx_is_read_from_the_part_that_it_names() {
    let relationships =
        "<Relationships><Relationship Type='x/officeDocument' Target='/word/other.xml'/></Relationships>";
    let docx = zip(&[
        ("[Content_Types].xml", ""),
        ("_rels/.rels", relationships),
        ("word/other.xml", "<w:p><w:t>Words.</w:t></w:p>"),
    ]);
    assert_eq!(&*essays_in("a.docx", docx)["a"].text, "Words.");
}

#[test]
fn a_pdfs_glyphs_become_words_wherever_they_are_placed() {
    // Courier's glyphs are 6 wide at this size. The file has no table of its objects, which a reader must then find.
    let one_by_one: String =
        "two words".chars().map(|letter| format!("({}) Tj 6 0 Td ", letter.to_string().trim())).collect();
    let content = format!(
        "BT /F 10 Tf 50 700 Td {one_by_one} 0 -12 Td [(ke)30(rned)-300(hy-)] TJ 0 -12 Td (phen) Tj 0 -30 Td (Next) Tj ET"
    );
    let pdf = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>>endobj\n\
         4 0 obj<</Length {}>>stream\n{content}\nendstream endobj\ntrailer<</Root 1 0 R/Prev 9>>\nstartxref\n7\n%%EOF",
        content.len()
    );
    assert_eq!(&*essays_in("a.pdf", pdf.into_bytes())["a"].text, "two words\nkerned hyphen\n\nNext");
}
