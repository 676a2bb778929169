//! Files that hold something other than they seem to.

use gradus_core::Scale;
use gradus_io::Sources;
use rust_xlsxwriter::{Format, Workbook, Worksheet};

use crate::support::{assert_has, grades, refusal, remarks, sources, table, zip};

/// A workbook with one review, whose cells `edit` may write over.
fn workbook(edit: impl FnOnce(&mut Worksheet)) -> Sources {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["submission", "grader", "grade"]).unwrap().write_row(1, 0, ["a", "b", "1"]).unwrap();
    edit(sheet);
    let mut sources = sources(&[("in.xlsx", &workbook.save_to_buffer().unwrap())]);
    sources.scale = Some(Scale::TEN);
    sources
}

fn ods(rows: &str) -> Sources {
    let text =
        |word: &str| format!("<table:table-cell office:value-type='string'><text:p>{word}</text:p></table:table-cell>");
    let header = ["submission", "grader", "grade"].map(text).concat();
    let rows = rows.replace("IDS", &(text("A<text:s/>&amp; <text:span>B</text:span>") + &text("c")));
    let content =
        format!("<d><table:table table:name='x'><table:table-row>{header}</table:table-row>{rows}</table:table></d>");
    let mut sources = sources(&[("in.ods", &zip(&[("content.xml", &content)]))]);
    sources.scale = Some(Scale::TEN);
    sources
}

fn class_with(marks: &[f64]) -> String {
    let rows: String = marks.iter().enumerate().map(|(index, mark)| format!("s{index},g,{mark}\n")).collect();
    format!("submission,grader,grade\n{rows}")
}

#[test]
fn a_cell_that_shows_a_percentage_means_one() {
    let shown_as = |format: &str| {
        grades(&workbook(|sheet| {
            _ = sheet.write_with_format(1, 2, 0.85, &Format::new().set_num_format(format)).unwrap()
        }))
    };
    assert_eq!(["0%", "0.0 %", "0.00\"%\"", "0.00"].map(shown_as), ["b>a=8.5", "b>a=8.5", "b>a=0.85", "b>a=0.85"]);
    let percent =
        "<table:table-cell office:value-type='percentage' office:value='0.85'><text:p>85%</text:p></table:table-cell>";
    assert_eq!(grades(&ods(&format!("<table:table-row>IDS{percent}</table:table-row>"))), "c>A & B=8.5");
}

#[test]
fn a_formula_counts_only_with_its_result() {
    assert_eq!(
        grades(&workbook(|sheet| _ = sheet.write_formula(1, 2, "=3+4").unwrap().set_formula_result(1, 2, "7"))),
        "b>a=7"
    );
    assert_has(&refusal(&workbook(|sheet| _ = sheet.write_formula(1, 2, "=3+4").unwrap())), &["row 2", "formula"]);
}

#[test]
fn ids_that_a_spreadsheet_rounded_are_refused() {
    for id in ["2.02501E+11", "\"4,1E+15\"", "3e+12"] {
        assert_has(&refusal(&table(&format!("submission,grader,grade\na,{id},7\n"), &[])), &["row 2", "rounded"]);
    }
    assert_has(&refusal(&workbook(|sheet| drop(sheet.write(1, 0, 4.1e15)))), &["4.1E+15", "rounded"]);
    assert_eq!(grades(&workbook(|sheet| drop(sheet.write(1, 0, 202_501_000_123_f64)))), "b>202501000123=1");
}

#[test]
fn a_far_cell_costs_nothing_and_a_workbook_says_why_it_gives_nothing() {
    let far = "<table:table-row table:number-rows-repeated='900000'><table:table-cell table:number-columns-repeated='9000'/></table:table-row>\
               <table:table-row><table:table-cell table:number-columns-repeated='9000'/>IDS</table:table-row>";
    assert_has(&refusal(&ods(far)), &["row 900002", "more cells"]);
    let mut empty = Workbook::new();
    empty.add_worksheet();
    assert_has(&refusal(&sources(&[("a.xlsx", &empty.save_to_buffer().unwrap())])), &["is empty"]);
    let locked = zip(&[("content.xml", "?"), ("META-INF/manifest.xml", "<m><manifest:encryption-data/></m>")]);
    assert_has(&refusal(&sources(&[("a.ods", &locked)])), &["password"]);
}

#[test]
fn a_typo_does_not_set_the_scale() {
    let ordinary = [6.0, 7.0, 8.0, 10.0, 5.5, 9.0, 7.0, 10.0, 10.0, 10.0, 10.0];
    for typo in [85.0, 11.0, -8.0] {
        let text = class_with(&[&ordinary[..], &[typo]].concat());
        assert_has(&refusal(&table(&text, &[])), &["row 13", &format!("grade {typo} "), "0..10"]);
    }
    assert_has(&remarks(&table(&class_with(&[6.0, 7.0, 8.0, 9.0, 5.0, 12.0]), &[])), &["0..20 is assumed"]);
}

#[test]
fn a_teacher_on_a_smaller_scale_is_warned_and_a_strict_one_is_not() {
    let with_teachers = |first: u32, second: u32| {
        let text =
            format!("submission,grader,grade,role\na,c,80,\nb,c,65,\na,t,{first},teacher\nb,t,{second},teacher\n");
        remarks(&table(&text, &[])).contains("another scale")
    };
    assert_eq!([with_teachers(8, 6), with_teachers(18, 12), with_teachers(55, 40)], [true, true, false]);
}

#[test]
fn rows_by_criterion_are_summed_and_never_replace_each_other() {
    let rows = "a,b,Ideas,4,2026-03-14 09:00:00\na,b,style,3,2026-03-14 09:00:01\na,b,Ideas,5,2026-03-14 09:30:00\n\
                a,b,Total,8,2026-03-14 09:30:01\nb,a,Style,2,2026-03-14 09:00:00\n";
    let text = format!("submission,grader,criterion,grade,time\n{rows}");
    assert_eq!(grades(&table(&text, &[])), "b>a=8");
    assert_has(&remarks(&table(&text, &[])), &["row 2: row 4 replaces it", "`Ideas` was left blank"]);

    let parts = ["a,b", "b,a", "a,c", "c,a"]
        .map(|pair| format!("{pair},x,1,2026-03-14 09:00:00\n{pair},y,2,2026-03-14 09:00:02\n"));
    let unknown = format!("submission,grader,część,grade,time\n{}", parts.concat());
    assert_has(&refusal(&table(&unknown, &[])), &["one criterion"]);
    assert_eq!(grades(&table(&unknown, &["criterion=część"])), "b>a=3 c>a=3 a>b=3 a>c=3");
}

#[test]
fn text_that_excel_saved_on_windows_is_read() {
    let file = sources(&[("in.csv", b"submission;grader;grade\r\nZo\xeb M\xfcller;Jos\xe9 Pe\xf1a;7,5\r\n")]);
    assert_eq!(grades(&file), "José Peña>Zoë Müller=7.5");
    assert_has(&remarks(&file), &["windows-1252"]);
}

#[test]
fn a_row_of_totals_wide_digits_and_moved_criteria_change_no_grade() {
    assert_eq!(grades(&table("submission,grader,grade\na,b,７．５\nb,a,6\nTotal,,13.5\n", &[])), "b>a=7.5 a>b=6");
    let moved = "Idea （5.0）,Style （5.0）,Total Score （10.0）,Assessee,Assessor,State\n4,,4,a,b,completed\n3,3,6,b,a,completed\n";
    assert_eq!(grades(&table(moved, &[])), "a>b=6");
}
