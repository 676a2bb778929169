//! The report in a browser.

use std::process::Command;

use crate::exports::each;
use crate::support::{Sandbox, chromium_flags};

/// Uses the page, and leaves what it saw in the title.
const VISIT: &str = r#"<script>
const table = document.querySelector('#grades-table');
const searchBox = table.querySelector('input');
const rows = () => [...table.querySelector('tbody').children];
const button = (text) => [...table.querySelectorAll('button')].find((button) => button.textContent === text);
// As by keyboard: what cannot take the focus cannot be pressed.
function press(element) {
  element.focus();
  if (document.activeElement === element) element.click();
}
function search(text) {
  searchBox.value = text;
  searchBox.dispatchEvent(new Event('input'));
}

const seen = {};
seen.page = rows().length;
press(button('Next'));
seen.status = table.querySelector('[role=status]').textContent;

press(button('Grade'));
press(button('Grade'));
const grades = rows().map((row) => parseFloat(row.cells[2].textContent));
seen.sorted = grades[0] > grades[99] && grades.every((grade, index) => index === 0 || grade <= grades[index - 1]);

search('ΩΜΈΓΑ');
seen.greek = rows().map((row) => row.cells[0].textContent).join();

search('onerror');
press(rows()[0].querySelector('button'));
const explanation = table.querySelector('.explanation').textContent;
seen.opened = /.\/script>.img src=x onerror=hacked=1> in hw1: [^]*the average of the reviews/.test(explanation);

search('');
dispatchEvent(new Event('beforeprint'));
seen.printed = rows().length;
seen.harmless = !window.hacked && !document.querySelector('img');
seen.pictures = document.querySelectorAll('svg').length;
document.title = Object.entries(seen).join(' ');
</script>"#;

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_report_pages_sorts_searches_explains_and_keeps_names_as_text() {
    let sandbox = Sandbox::empty();
    sandbox.ok("simulate --students 250 --reviews 4 --known 25 --out .");
    for name in ["reviews.csv", "teacher.csv"] {
        let renamed = |line: &str| {
            line.replace("s001", "ωμέγα 学生").replace("s250", "</script><img src=x onerror=hacked=1>") + "\n"
        };
        sandbox.write(name, &each(sandbox.read(name).lines(), renamed));
    }
    sandbox.ok("grade reviews.csv --teacher teacher.csv --scale 0..10 --out .");
    sandbox.write("visit.html", &(sandbox.read("report.html") + VISIT));

    let mut chromium = Command::new("chromium");
    chromium.args(chromium_flags(&sandbox)).arg("--dump-dom").arg(sandbox.path("visit.html"));
    let page = String::from_utf8(chromium.output().unwrap().stdout).unwrap();
    let expected = "page,100 status,101 to 200 of 250 sorted,true greek,ωμέγα 学生 opened,true printed,251 harmless,true pictures,2";
    assert_eq!(page.split("<title>").nth(1).and_then(|rest| rest.split("</title>").next()), Some(expected));
}
