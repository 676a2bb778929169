//! `gradus essays grade`.

use sim::Essays;

use crate::exports::{each, zipped};
use crate::support::{Sandbox, number, rows};

const GRADE: &str = "essays grade essays.csv --scored scored.csv --material material.txt";

/// Forty scored essays, and twenty others.
pub fn sandbox() -> (Sandbox, Vec<(String, String, f64)>) {
    let Essays { material, essays, .. } = Essays::new(60, 1);
    let scored = each(&essays[..40], |(id, text, grade)| format!("{id},\"{text}\",{grade}\n"));
    let others = each(&essays[40..], |(id, text, _)| format!("{id},\"{text}\"\n"));
    let (scored, others) = (format!("id,text,grade\n{scored}"), format!("id,text\n{others}"));
    (Sandbox::with(&[("scored.csv", &scored), ("essays.csv", &others), ("material.txt", &material)]), essays)
}

fn docx(text: &str) -> Vec<u8> {
    let (start, rest) = text.split_at(5);
    let runs = format!(
        "<w:r><w:t>{start}</w:t></w:r><w:del><w:r><w:delText>gone</w:delText></w:r></w:del><w:r><w:t>{}</w:t></w:r>",
        rest.replace('.', "&#46;")
    );
    zipped(&[(
        "word/document.xml",
        format!(
            "<w:document xmlns:w='w'><w:body><w:p>{runs}<wp:posOffset>91</wp:posOffset></w:p></w:body></w:document>"
        ),
    )])
}

const HELVETICA: &str = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>";

/// One page, which also uses a drawing of this kind and content. `tree` goes into the page's parent.
fn pdf_with(text: &str, font: &str, (kind, drawing): (&str, &str), tree: &str) -> Vec<u8> {
    let stream =
        |entries: &str, content: &str| format!("<<{entries}/Length {}>>stream\n{content}\nendstream", content.len());
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[3 0 R]/Count 1{tree}>>"),
        format!("<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F1 {font}>>/XObject<</X 5 0 R>>>>>>"),
        stream("", &format!("/X Do BT /F1 2 Tf 10 700 Td ({text}) Tj ET")),
        stream(&format!("/Subtype/{kind}"), drawing),
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "xref\n0 6\n0000000000 65535 f \n".to_owned());
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len()).into_bytes()
}

/// With a picture whose bytes look like a faulty instruction.
fn pdf(text: &str, font: &str) -> Vec<u8> {
    pdf_with(text, font, ("Image", "cm"), "/MediaBox[0 0 2000 800]")
}

#[test]
fn every_method_gives_the_same_bytes_whatever_the_threads_and_again_when_saved() {
    let (sandbox, _) = sandbox();
    for method in ["auto", "lsa", "plsa", "plsa-c"] {
        let output = sandbox.ok(&format!("{GRADE} --method {method} --language en --out out --threads 1"));
        assert!(output.out.starts_with("id,grade,low,high,flags,") && rows(&output.out).len() == 20);
        assert!(
            ["the word count alone", "score next: e000"].iter().all(|told| output.err.contains(told)),
            "{}",
            output.err
        );
        assert_eq!(sandbox.ok(&format!("{GRADE} --method {method} --threads 3")).out, output.out);
        assert_eq!(sandbox.ok("essays grade essays.csv --scorer out/scorer.json").out, output.out);
    }
    sandbox.write("out/scorer.json", &sandbox.read("out/scorer.json").replace("\"format\":2", "\"format\":7"));
    sandbox.refuses("essays grade essays.csv --scorer out/scorer.json", &["format 7", "upgrade"]);
    sandbox.refuses("essays grade essays.csv --scored scored.csv --method lsa", &["needs course material"]);
    sandbox.refuses(&format!("{GRADE} --scale 0..3"), &["scored.csv, row", "outside 0..3"]);
}

#[test]
fn documents_grade_as_their_text_and_an_unreadable_one_keeps_its_row() {
    let (sandbox, essays) = sandbox();
    let (expected, text) = (rows(&sandbox.ok(GRADE).out), |place: usize| essays[40 + place].1.as_str());
    let files = [
        ("e00041.txt", [b"\xef\xbb\xbf", text(0).as_bytes()].concat()),
        ("e00042.MD", text(1).into()),
        ("e00043.docx", docx(text(2))),
        ("e00044.pdf", pdf(text(3), HELVETICA)),
        ("e00045.html", format!("<title>x</title><p><b>{}</b></p>", text(4)).into()),
        ("e00046.odt", zipped(&[("content.xml", format!("<d><text:p>{}</text:p></d>", text(5)))])),
        ("x1.pdf", b"%PDF-1.4 cut short".into()),
        ("x2.pdf", pdf("", HELVETICA)),
        ("x3.docx", b"not a zip".into()),
        ("x4.txt", b"caf\0".into()),
        ("x5.pages", b"?".into()),
        ("x6.pdf", pdf_with("", HELVETICA, ("Form/BBox[0 0 9 9]", "/X Do /X Do /X Do"), "/MediaBox[0 0 2000 800]")),
        ("x7.pdf", pdf_with("", HELVETICA, ("Form", ""), "/Parent 2 0 R")),
        (".DS_Store", b"\0".into()),
    ];
    std::fs::create_dir(sandbox.path("in")).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(sandbox.path("in").join(name), bytes).unwrap());
    let output = sandbox.ok(&GRADE.replace("essays.csv", "in"));
    let found = rows(&output.out);
    assert_eq!((&found[..6], found.len()), (&expected[..6], 13));
    assert!(found[6..].iter().all(|row| row["grade"].is_empty() && row["flags"] == "unreadable"), "{}", output.out);
    assert!(found[11]["evidence"].contains("too much time or memory"), "a drawing that draws itself: {:?}", found[11]);
    assert!(output.err.contains("may be a scan") && !output.err.contains("panicked"), "{}", output.err);
}

#[test]
fn a_platforms_zip_goes_to_the_gradebook_with_the_teachers_grades_kept() {
    let (sandbox, mut essays) = sandbox();
    essays[59].1 = format!("<script>alert(1)</script> {}", sandbox.read("material.txt"));
    let names: Vec<String> = essays
        .iter()
        .zip(100..)
        .map(|((id, ..), n)| format!("Student {id}_{n}_assignsubmission_file_/essay.txt"))
        .collect();
    let members: Vec<(&str, String)> =
        names.iter().zip(&essays).map(|(name, essay)| (name.as_str(), essay.1.clone())).collect();
    std::fs::write(sandbox.path("all.zip"), zipped(&members)).unwrap();
    sandbox.write(
        "mine.csv",
        &format!(
            "My marks\n\nName;Score\n{}",
            each(&essays[..40], |(id, _, grade)| format!("Student {id};{grade},0\n"))
        ),
    );
    let graded = rows(&sandbox.ok("essays grade all.zip --scored mine.csv --material material.txt --out out").out);
    assert!(
        graded
            .iter()
            .zip(&essays[..40])
            .all(|(row, essay)| row["source"] == "teacher" && number(row, "grade") == essay.2)
    );
    let report = sandbox.read("out/report.html");
    assert!(report.contains("Covers ") && report.contains("This does not count") && report.contains("alert(1)"));
    // The essays are in the page's data, where `<` is written as `\u003c`.
    assert!(!report.replace("\\u003c", "<").contains("<script>alert"));

    sandbox.write(
        "book.csv",
        &format!("Identifier,Full name,Grade\n{}", each(&essays, |(id, ..)| format!("P{id},Student {id},\n"))),
    );
    let filled = sandbox.ok("export --grades out/grades.csv --gradebook book.csv");
    assert!(rows(&filled.out).iter().zip(&graded).all(|(row, given)| number(row, "Grade") == number(given, "grade")));
    assert!(filled.err.contains("have a flag, so read them before you upload: `Student e00060`"), "{}", filled.err);
}

#[test]
fn the_scorer_joins_the_peers_as_a_grader_whose_bias_is_learned() {
    let (sandbox, essays) = sandbox();
    sandbox.ok(&format!("{GRADE} --out out --assignment island"));
    let peer = |place: usize, turn: usize| {
        format!("island,{},p{},{}\n", essays[place].0, (place + 7 * turn) % 20, (essays[place].2 + 2.0).min(5.0))
    };
    sandbox
        .write("peers.csv", &format!("assignment,submission,grader,grade\n{}", each(0..120, |n| peer(n / 2, n % 2))));
    let graded = rows(&sandbox.ok("grade peers.csv out/reviews.csv --scale 0..5 --out class").out);
    assert!(graded.len() == 60 && graded.iter().filter(|row| row["source"] == "teacher").count() == 40);
    let scorer =
        rows(&sandbox.read("class/graders.csv")).into_iter().find(|row| row["grader"] == "essay-scorer").unwrap();
    assert!(
        number(&scorer, "reviews") == 60.0 && number(&scorer, "bias_high") < -5.0,
        "it is stricter than these peers: {scorer:?}"
    );
}

#[test]
fn a_scored_id_with_another_text_gives_away_no_grade_and_two_texts_for_one_id_are_refused() {
    let (sandbox, _) = sandbox();
    sandbox.write("essays.csv", &sandbox.read("essays.csv").replace("e00041", "e00001"));
    let output = sandbox.ok(GRADE);
    assert!(rows(&output.out)[0]["source"] == "model" && output.err.contains("with another text"));
    sandbox.write("essays.csv", &sandbox.read("essays.csv").replace("e00042", "e00001"));
    sandbox.refuses(GRADE, &["essays.csv, row 3", "row 2 of essays.csv", "keep one"]);
}
