//! The plain tables as people save them.

use gradus_core::diagnostic::Severity;
use gradus_core::{Class, Scale};
use gradus_io::{InputError, Reading, Table, write_whole};
use proptest::prelude::*;

use crate::support::{messages, row_of, sources};

const CLEAN: &str = "assignment,submission,grader,grade\nhw,007,7,7.5\nhw,7,Ünal,0\n";

fn load_with(reviews: &[u8], others: &[(&str, &str)], scale: Option<Scale>) -> Result<Reading, InputError> {
    let mut sources = sources(&[("reviews.csv", reviews)]);
    sources.scale = scale;
    for &(name, text) in others {
        sources.held.insert(name, text.as_bytes());
        match name {
            "teacher.csv" => sources.teacher.push(name.into()),
            _ => sources.scales = Some(name.into()),
        }
    }
    sources.read()
}

fn load(reviews: impl AsRef<[u8]>) -> Result<Reading, InputError> {
    load_with(reviews.as_ref(), &[], Some(Scale::TEN))
}

fn class_of(reading: &Reading) -> Class {
    reading.records.class(false).unwrap()
}

#[test]
fn other_spellings_give_the_same_class() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        format!("sep=;\n{}", CLEAN.replace(',', ";").replace("7.5", "7,5")).into_bytes(),
        CLEAN.replace("7.5", "\"7,5\"").replace('\n', ",,\n,,,,,\n").into_bytes(),
        b"Reviews, week 3\n\n Grade | GRADER |Submission|Assignment\n7.50|7|007|hw\nGrade|Grader|Submission|Assignment\n0|\xc3\x9cnal|7|hw".to_vec(),
        CLEAN.replace(",007,", ", \"007\", ").into_bytes(),
        utf16,
    ];
    let clean = class_of(&load(CLEAN).unwrap());
    assert_eq!((clean.reviews().len(), clean.roster().submissions().len()), (2, 2));
    for variant in variants {
        let loaded = load(&variant).unwrap();
        let class = class_of(&loaded);
        assert_eq!((class.roster(), class.reviews()), (clean.roster(), clean.reviews()));
        assert!(loaded.diagnostics.iter().all(|diagnostic| diagnostic.severity == Severity::Note));
    }
}

#[test]
fn an_error_names_the_row_that_a_spreadsheet_shows_and_the_cause() {
    let header = "submission,grader,grade,role,note\r\n";
    for (rows, row, cause) in [
        ("a,b,11", 2, "outside 0..10"),
        ("\r\na,b,1,,\"two\r\nlines\"\r\n\r\n\r\na,c,seven", 6, "not a number"),
        ("a,b,NaN", 2, "not a number"),
        ("a,b,7,5,peer,fine", 2, "decimal comma"),
        ("a,,7", 2, "grader is empty"),
        ("a,b,7,boss", 2, "no role"),
        ("a,b,7\na,b,8", 3, "keep one"),
        ("a,b,7,,\"good\na,c,8\n", 2, "never closed"),
    ] {
        let error = load(format!("{header}{rows}")).unwrap_err();
        assert!(row_of(&error.diagnostics()[0]) == Some(row) && error.to_string().contains(cause), "{error}");
    }
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"submission,grader,grade\n", "no row has a grade"),
        (b"submission,grade\na,1", "no column is called `grader`"),
        (b"submission,grader,grade,grade\n", "two columns"),
        (b"assignment,submission,grader,grade\nhw,a,b,1\n,a,c,1", "row 3: it names no assignment"),
    ] {
        let error = load(bytes).unwrap_err().to_string();
        assert!(error.contains("reviews.csv") && error.contains(cause), "{error}");
    }
    assert_eq!(load("submission,grader,grade\na,b,x1\na,c,12\na,d,1,2").unwrap_err().diagnostics().len(), 3);
}

#[test]
fn every_row_is_used_or_listed() {
    let reviews = "submission,grader,grade,role,time\na,b,4,,2026-03-02\na,b,6,,2026-03-01\na,c,5\na,c,5\nb,a,n/a\n\
                   a,a,9\na,staff,2,Teacher\n";
    let teacher = "assignment,submission,grade,source\nhw,a,3,teacher\nhw,b,8,model\n";
    let loaded = load_with(reviews.as_bytes(), &[("teacher.csv", teacher)], Some(Scale::TEN)).unwrap();
    let class = class_of(&loaded);
    let rows =
        loaded.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Skipped).filter_map(row_of);
    assert_eq!((loaded.used, rows.collect::<Vec<_>>()), (4, vec![3, 5, 6, 8, 3]));
    let [a, b] = ["a", "b"].map(|name| class.roster().submission("hw", name).unwrap());
    assert_eq!(class.reviews_of(a).iter().map(|review| review.grade).collect::<Vec<_>>(), [4.0, 5.0]);
    assert_eq!(
        (class.teacher_grade(a), class.teacher_grade(b), class.self_reviews_of(a)[0].grade),
        (Some(3.0), None, 9.0)
    );
}

#[test]
fn times_are_read_in_any_clear_spelling_and_dropped_with_a_warning_otherwise() {
    let time = |first: &str, second: &str| {
        let loaded = load(format!("submission;grader;grade;time\na;b;1;{first}\na;c;1;{second}")).unwrap();
        (class_of(&loaded).reviews()[0].time, messages(&loaded.diagnostics, Severity::Warning).len())
    };
    let noon = Some(1_772_625_600); // 2026-03-04 12:00 UTC
    for spelling in [
        "2026-03-04T14:00:00+02:00",
        "2026-03-04 12:00",
        "4.3.2026 12:00",
        "Mar 4, 2026 12:00 PM",
        "46085,5",
        "1772625600",
    ] {
        assert_eq!(time(spelling, ""), (noon, 0), "{spelling}");
    }
    assert_eq!(time("3/4/2026 12:00", "3/25/2026"), (noon, 0));
    assert_eq!(time("04/03/2026 12:00:00", "25/03/2026"), (noon, 0));
    assert_eq!([time("3/4/2026", "3/5/2026"), time("2026-03-04", "soon"), time("04.03.26", "")], [(None, 1); 3]);
}

#[test]
fn scales_come_from_the_table_or_are_announced() {
    let scales = |table| load_with(CLEAN.as_bytes(), &[("scales.csv", table)], None);
    let class = class_of(&scales("Assignment,Min,Max,Teacher Min,Teacher Max\nhw,0,20,0,100").unwrap());
    assert_eq!(
        (class.reviews()[0].share, class.roster().scales(class.reviews()[0].submission).teacher.max()),
        (0.375, 100.0)
    );
    assert!(scales("assignment,min,max\nother,0,10").unwrap_err().to_string().contains("`hw` has no scale"));
    assert!(load_with(CLEAN.as_bytes(), &[], None).unwrap().diagnostics[0].message.contains("0..10 is assumed"));
    assert!(load_with(CLEAN.as_bytes(), &[("teacher.csv", "submission,grade\n7,85")], None).is_err());
    let thousands = load_with(b"submission;grader;grade\na;b;1,250", &[], Scale::new(0.0, 2000.0).ok());
    assert!(thousands.unwrap_err().to_string().contains("thousands"));
}

#[test]
fn likely_slips_are_warned_of() {
    let reviews = b"submission,grader,grade,topic\nAb,teacher,1,x\nab,c,1,x";
    let reading = load_with(reviews, &[("teacher.csv", "submission,grade\nzz,1")], Some(Scale::TEN)).unwrap();
    let warnings = messages(&reading.diagnostics, Severity::Warning);
    for (warning, part) in warnings.iter().zip(["`topic`", "`zz` is in no table", "counts as a student", "two ids"]) {
        assert!(warning.contains(part), "{warning}");
    }
    assert_eq!(warnings.len(), 4);
}

#[test]
fn formulas_stay_text_and_come_back_unchanged() {
    let names = ["'=b", "'tis", "+1", "=1+1", "@a", "a,\"b\""];
    let mut bytes = Vec::new();
    Table::new(["submission", "grader", "grade"], names.map(|name| [name.into(), "g".into(), 1.0.into()]))
        .write_csv(&mut bytes)
        .unwrap();
    assert!(String::from_utf8_lossy(&bytes).lines().all(|line| !line.starts_with(['=', '+', '@'])));
    let class = class_of(&load(bytes).unwrap());
    assert_eq!(class.roster().submissions().map(|id| class.roster().label(id)).collect::<Vec<_>>(), names);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("grades.csv");
    write_whole(&path, |out| out.write_all(b"old")).unwrap();
    assert!(write_whole(&path, |out| out.write_all(b"new").and(Err(std::io::Error::other("full")))).is_err());
    assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"old".to_vec(), 1));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gives_a_class_or_a_located_error(body in "([ab7é'=/-]{0,3}[,,,;\"\r\n]){0,14}") {
        match load(format!("submission,grader,grade,time\nx,y,1\n{body}")) {
            Ok(loaded) => prop_assert!(loaded.used >= 1),
            Err(error) => prop_assert!(error.diagnostics().iter().all(|error| row_of(error) >= Some(3)), "{}", error),
        }
    }
}
