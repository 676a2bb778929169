//! The report in a browser.

use std::process::Command;

use crate::desk::Desk;
use crate::exports::each;

/// Uses the page, and leaves what it saw in the title.
const VISIT: &str = r#"<script>
const table = document.querySelector('#grades-table'), search = table.querySelector('input');
const lines = () => [...table.querySelectorAll('tbody tr')], seen = {};
const press = (element) => { element.focus(); if (document.activeElement === element) element.click(); };
const find = (text) => { search.value = text; search.dispatchEvent(new Event('input')); };
const button = (text) => [...table.querySelectorAll('button')].find((b) => b.textContent === text);
seen.page = lines().length;
press(button('Next'));
seen.status = table.querySelector('[role=status]').textContent;
press(button('Grade')); press(button('Grade'));
const grades = lines().map((line) => parseFloat(line.cells[2].textContent));
seen.sorted = grades[0] > grades[99] && grades.every((grade, i) => !i || grade <= grades[i - 1]);
find('ΩΜΈΓΑ');
seen.greek = lines().map((line) => line.cells[0].textContent).join();
find('onerror');
press(lines()[0].querySelector('button'));
seen.opened = /^.\/script>.img src=x onerror=hacked=1> in hw1: [^]*How it adds up/.test(table.querySelector('pre').textContent);
find('');
dispatchEvent(new Event('beforeprint'));
seen.printed = lines().length;
seen.harmless = !window.hacked && !document.querySelector('img');
seen.pictures = document.querySelectorAll('svg').length;
document.title = Object.entries(seen).join(' ');
</script>"#;

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_report_pages_sorts_searches_explains_and_keeps_names_as_text() {
    let desk = Desk::with(&[]);
    desk.ok("simulate --students 250 --reviews 4 --known 25 --out .");
    for name in ["reviews.csv", "teacher.csv"] {
        let renamed = |line: &str| {
            line.replace("s001", "ωμέγα 学生").replace("s250", "</script><img src=x onerror=hacked=1>") + "\n"
        };
        desk.write(name, &each(desk.read(name).lines(), renamed));
    }
    desk.ok("grade reviews.csv --teacher teacher.csv --scale 0..10 --out .");
    desk.write("visit.html", &(desk.read("report.html") + VISIT));

    let mut chromium = Command::new("chromium");
    chromium.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking".split(' '));
    chromium.args(["--disable-component-update", "--disable-sync", "--dump-dom"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&desk.path("visit.html").metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox"); // it will not start as root otherwise
    }
    chromium.arg(format!("--user-data-dir={}", desk.path("profile").display())).arg(desk.path("visit.html"));
    let page = String::from_utf8(chromium.output().unwrap().stdout).unwrap();
    let expected = "page,100 status,101 to 200 of 250 sorted,true greek,ωμέγα 学生 opened,true printed,251 harmless,true pictures,2";
    assert_eq!(page.split("<title>").nth(1).and_then(|rest| rest.split("</title>").next()), Some(expected));
}
