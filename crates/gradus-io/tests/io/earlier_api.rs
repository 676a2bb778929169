//! The deprecated items still give what they gave.

use gradus_io::{EssaySources, Export};

use crate::support::sources;

#[test]
fn a_class_loads_with_its_skipped_rows_and_published_grades() {
    let mut sources = sources(&[("week.csv", b"submission,grader,grade\na,b,7\na,c,\nb,a,4\n")]);
    sources.held.insert("seen.csv", &b"submission,grade,low,high\nb,5,4,6\n"[..]);
    sources.published = Some("seen.csv".into());
    let loaded = sources.load().unwrap();
    assert_eq!((loaded.used, loaded.class.reviews().len()), (2, 2));
    assert_eq!(loaded.skipped[0].to_string(), "week.csv, row 3: it has no grade");
    assert_eq!(loaded.assumed_scale.unwrap().max(), 10.0);
    assert_eq!(
        loaded.published,
        [(loaded.class.roster().submission("", "b").unwrap(), gradus_io::Published::new(5.0, 4.0, 6.0))]
    );
    assert_eq!(sources.import().unwrap().table.rows().len(), 2);

    sources.scale = "0..5".parse().ok();
    assert_eq!(sources.load().unwrap_err().problems()[0].row, Some(2));
}

#[test]
fn essays_load_as_lists() {
    let mut sources = EssaySources::default();
    sources.held.insert("essays.csv", &b"id,text\na,One.\nb,Two.\n"[..]);
    sources.held.insert("scored.csv", &b"id,text,grade\na,,3\nc,Three.,4\n"[..]);
    sources.essays.push("essays.csv".into());
    sources.scored.push("scored.csv".into());
    let loaded = sources.load().unwrap();
    assert_eq!(loaded.essays.iter().map(|essay| essay.grade).collect::<Vec<_>>(), [Some(3.0), None]);
    assert_eq!(loaded.others[0].text, "Three.");
}

#[test]
fn an_export_writes_points_as_they_are() {
    let mut export = Export::new("grades.csv", "book.csv");
    export.held.insert("grades.csv", &b"submission,grade,out_of\n7,15,20\n"[..]);
    export.held.insert("book.csv", &b"Student,ID,Section,Essay (1)\nPoints Possible,,,100\nAda,7,A,\n"[..]);
    let filled = export.fill().unwrap();
    assert!(filled.bytes.ends_with(b"Ada,7,A,15.00\n"));
    assert_eq!(filled.changes.columns(), ["column", "student", "was", "now"]);
    assert!(filled.warnings[0].contains("out of 100"));
}
