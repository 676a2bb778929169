//! The example class as each platform would export it. Student `s07` is user 7, and the teacher is user 99.

use std::io::Write;

use serde_json::json;

use crate::support::{Sandbox, number, rows};

pub struct Review {
    pub author: u32,
    pub grader: u32,
    /// Two criteria of 0..5.
    pub points: [f64; 2],
}

impl Review {
    pub fn total(&self) -> f64 {
        self.points[0] + self.points[1]
    }
}

pub fn reviews() -> Vec<Review> {
    let review = |row: &crate::support::Row| {
        let ([author, grader], total) =
            (["submission", "grader"].map(|id| row[id][1..].parse().unwrap()), number(row, "grade").round());
        Review { author, grader, points: [(total / 2.0).floor(), (total / 2.0).ceil()] }
    };
    rows(&Sandbox::example().read("reviews.csv")).iter().map(review).collect()
}

pub fn each<T>(items: impl IntoIterator<Item = T>, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

fn by_author(text: impl Fn(u32, &[Review]) -> String) -> String {
    each(reviews().chunk_by(|a, b| a.author == b.author), |own| text(own[0].author, own))
}

pub fn workshop(name: &str, strategy: &str, submissions: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<activity moduleid=\"7\">\n <workshop id=\"1\"><name>{name}</name><grade>10.0</grade>\
         <strategy>{strategy}</strategy><submissions>{submissions}</submissions></workshop></activity>"
    )
}

fn backup_members() -> [(&'static str, String); 2] {
    let assessment = |r: &Review| {
        format!(
            "<assessment><reviewerid>{}</reviewerid><weight>1</weight><grade>{}</grade></assessment>",
            r.grader,
            10.0 * r.total()
        )
    };
    let submissions = by_author(|author, own| {
        format!(
            "<submission><authorid>{author}</authorid><gradeover>$@NULL@$</gradeover><assessments>{}</assessments></submission>",
            each(own, assessment)
        )
    });
    let users = each(1..=40, |id| format!("<user id=\"{id}\"><email>S{id}@example.org</email></user>"));
    [
        ("activities/workshop_7/workshop.xml", workshop("Essay", "rubric", &submissions)),
        ("users.xml", format!("<users>{users}</users>")),
    ]
}

pub fn tar_gz(members: &[(&str, String)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

pub fn zipped(members: &[(&str, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn ods() -> Vec<u8> {
    let row = |cells: [String; 3]| {
        let cell =
            |text| format!("<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>");
        format!("<table:table-row>{}</table:table-row>", each(cells, cell))
    };
    let body = each(reviews(), |r| row([r.author.to_string(), r.grader.to_string(), format!("{}/10", r.total())]));
    let table = row(["Student", "Reviewer ID", "Mark"].map(str::to_owned)) + &body;
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name=\"A\">{table}</table:table></office:spreadsheet></office:body></office:document-content>"
    );
    let kind = "application/vnd.oasis.opendocument.spreadsheet".to_owned();
    zipped(&[
        ("mimetype", kind),
        ("META-INF/manifest.xml", "<manifest:manifest/>".to_owned()),
        ("content.xml", content),
    ])
}

pub const ORA_HEADER: &str = "Location,Problem Name,Username,Anonymized Student ID,Date/Time Response Submitted,\
                              Assessment Details,Assessment Scores,Final Score Points Earned,Final Score Points Possible\n";

fn ora() -> String {
    let id = |r: &Review| 100 * r.author + r.grader;
    let details = |r: &Review| {
        format!(
            "Assessment #{}\n-- scored_at: 2026-03-02 10:00:00+00:00\n-- type: PE\n-- scorer_username: {}\n",
            id(r),
            r.grader
        )
    };
    let scores = |r: &Review| {
        format!(
            "Assessment #{}\n-- Part 1: Idea: Fine ({})\n-- feedback: see (9)\n-- Notes-- Part 1: Style: A (b) ({})\n-- Other",
            id(r),
            r.points[0],
            r.points[1]
        )
    };
    ORA_HEADER.to_owned()
        + &by_author(|author, own| {
            format!(
                "block1,Essay,{author},x{author},2026-03-01,\"{}\",\"{}\",5,10\n",
                each(own, details),
                each(own, scores)
            )
        })
}

fn form() -> String {
    let (mut all, block) =
        (reviews(), |n| format!(",Email of classmate {n},Classmate {n} [Idea],Classmate {n} [Style],Comments {n}"));
    all.sort_by_key(|r| r.grader);
    let answer = |r: &Review| format!(",s{}@example.org,{} - Fine,{},3 typos", r.author, r.points[0], r.points[1]);
    let responses = all.chunk_by(|a, b| a.grader == b.grader);
    let body = each(responses, |own| {
        format!("3/4/2026 9:00:00,S{}@example.org,{}{}\n", own[0].grader, 500 + own[0].grader, each(own, answer))
    });
    format!("Timestamp,Email Address,Your student number{}\n{body}", each(1..=4, block))
}

fn page() -> String {
    let person = |id: u32| format!("<a><span class=\"userinitials\">SX</span></a><span class=\"fullname\">{id}</span>");
    let cell = |r: &Review| {
        format!(
            "<tr><td class=\"receivedgrade\"><span class=\"grade\">{}</span>&lt;{}</td></tr>",
            r.total(),
            person(r.grader)
        )
    };
    let body = by_author(|author, own| {
        format!("<tr><td class=\"participant\">{}</td></tr>{}", person(author), each(own, cell))
    });
    format!(
        "<!doctype html><table class=\"grading-report\"><tr><th>Grade for submission (of 10.0)</th></tr>{body}</table>"
    )
}

/// Each export's name, with the files that it needs, and their bytes.
pub fn all() -> Vec<Vec<(&'static str, Vec<u8>)>> {
    let all = reviews();
    let list = |one: &dyn Fn(&Review) -> serde_json::Value| all.iter().map(one).collect::<Vec<_>>();
    let links = json!(list(&|r| json!({"user_id": r.author, "asset_id": 500 + r.author, "assessor_id": r.grader})));
    let assessments = list(&|r| {
        let data = json!([{"criterion_id": "a", "points": r.points[0]}, {"criterion_id": "b", "points": r.points[1]}]);
        json!({"score": r.total(), "artifact_id": 500 + r.author, "assessment_type": "peer_review", "assessor_id": r.grader, "rubric_association_id": 3, "data": data})
    });
    let criteria = json!([{"id": "a", "description": "Idea"}, {"id": "b", "description": "Style"}, {"id": "c", "description": "Never used"}]);
    let rubric = json!({"points_possible": 10, "data": criteria, "associations": [{"id": 3, "association_id": 512}], "assessments": assessments});
    let student = |own: &[Review]| json!({"userid": own[0].author, "reviewedby": own.iter().map(|r| json!({"userid": r.grader, "grade": r.total(), "weight": 1})).collect::<Vec<_>>()});
    let service =
        json!({"report": {"grades": all.chunk_by(|a, b| a.author == b.author).map(student).collect::<Vec<_>>()}});
    let ubc = each(&all, |r| {
        format!("{},{},completed,x,y,{},{},{}\n", r.author, r.grader, r.total(), r.points[0], r.points[1])
    });
    let pasted = by_author(|author, own| {
        format!("{author}{}", each(own, |r| format!("\tDraft\t{} (-) @ 2<{}\n", r.total(), r.grader)))
    });
    let cell = |author, grader| {
        each(all.iter().filter(|r| (r.author, r.grader) == (author, grader)), |r| r.total().to_string())
    };
    let matrix =
        each(1..=40, |grader| format!("\n{grader}{}", each(1..=40, |author| format!(";{}", cell(author, grader)))));
    let plain = list(
        &|r| json!({"author": r.author, "reviewer": r.grader.to_string(), "score": format!("{}%", 10.0 * r.total())}),
    );
    let text = |name, text: String| (name, text.into_bytes());
    vec![
        vec![("backup.mbz", tar_gz(&backup_members()))],
        vec![("old.mbz", zipped(&backup_members()))],
        vec![text("workshop.xml", backup_members()[0].1.clone())],
        vec![text("page.html", page())],
        vec![text("pasted.tsv", format!("Name\tSubmission\tGrades received\n{pasted}"))],
        vec![text("service.json", service.to_string())],
        vec![text("peer_reviews.json", format!("while(1);{links}")), text("rubric.json", rubric.to_string())],
        vec![text(
            "ubc.csv",
            format!("user_id,assessor_id,State,Assessor,Assessee,Total Score (10.0),Idea (5.0),Style (5.0)\n{ubc}"),
        )],
        vec![text("ora-data.csv", ora())],
        vec![text("responses.csv", form())],
        vec![text("matrix.csv", format!("Week 1\n\nGrader \\ Author{}{matrix}", each(1..=40, |id| format!(";{id}"))))],
        vec![text("plain.json", json!(plain).to_string())],
        vec![("plain.ods", ods())],
    ]
}

/// A folder with every export, a roster and both platforms' gradebooks.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::example();
    all().concat().iter().for_each(|(name, bytes)| std::fs::write(sandbox.path(name), bytes).unwrap());
    let header = "First name,Last name,ID number,Email address,Workshop: Essay (submission) (Real),Workshop: Essay (assessment) (Real)\n";
    sandbox.write(
        "moodle-gradebook.csv",
        &(header.to_owned() + &each(1..=40, |id| format!("Student,No{id},0{id},s{id}@example.org,-,1.00\n"))),
    );
    let header = "Student,ID,SIS Login ID,Section,Essay (512),Final Score\n  Points Possible,,,,10.00,(read only)\n";
    sandbox.write(
        "canvas-gradebook.csv",
        &(header.to_owned() + &each(1..=40, |id| format!("\"No{id}, Student\",{id},s{id}@example.org,A,,\n"))),
    );
    let report = page().replace("fullname\">", "fullname\">Student No").replace("<table", "<h1>Essay</h1><table");
    sandbox.write("report.html", &report);
    sandbox.write("roster.csv", &format!("email\n{}", each(1..=40, |id| format!("s{id}@example.org\n"))));
    sandbox
}
