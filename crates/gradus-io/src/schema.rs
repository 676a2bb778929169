//! Tables with named columns: finds the header, under our names or everyday ones.

use std::path::Path;

use crate::file::{Records, Text, column_name, open_table};
use crate::problem::{Findings, Problem, listed, quoted};

pub(crate) const ASSIGNMENT: &[&str] = &["assignment", "homework", "task", "exercise", "activity", "workshop"];
pub(crate) const SUBMISSION: &[&str] = &[
    "submission",
    "author",
    "reviewee",
    "assessee",
    "gradee",
    "presenter",
    "reviewed",
    "reviewed_student",
    "student_reviewed",
];
pub(crate) const GRADER: &[&str] =
    &["grader", "reviewer", "rater", "assessor", "marker", "evaluator", "graded_by", "reviewed_by", "peer_reviewer"];
pub(crate) const GRADE: &[&str] = &[
    "grade",
    "score",
    "mark",
    "points",
    "rating",
    "total",
    "marks",
    "total_score",
    "peer_grade",
    "teacher_grade",
    "final_grade",
];
/// These stand for whichever of submission and grader has no other column.
const PERSON: &[&str] = &["student", "name", "full_name", "id", "user", "username", "email", "email_address"];

/// The columns of one kind of table.
pub(crate) struct Schema<const N: usize> {
    /// Our name for each, and then the everyday ones.
    pub columns: [&'static [&'static str]; N],
    pub required: &'static [&'static str],
    /// Columns that may be there and are not read.
    pub tolerated: &'static [&'static str],
}

/// `reviewer_id` is `reviewer`, and `score_(of_10)` is `score`.
pub(crate) fn stem(name: &str) -> &str {
    let name = name.split(['(', '[', '/']).next().unwrap_or(name).trim_end_matches(['_', ':']);
    ["_id", "_name", "_email", "_number"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

struct Header<const N: usize> {
    places: [Option<usize>; N],
    /// Our name of a column that several could be, and their places.
    doubt: Option<(&'static str, Vec<usize>)>,
}

impl<const N: usize> Schema<N> {
    fn is_required(&self, column: usize) -> bool {
        self.required.contains(&self.columns[column][0])
    }

    /// The caller's choice comes first, then our own name, then an everyday one. Required columns go before the rest.
    fn header(&self, names: &[String], chosen: &[(String, String)]) -> Header<N> {
        let mut header = Header { places: [None; N], doubt: None };
        let mut claim = |column: usize, fits: &dyn Fn(&str) -> bool| {
            let free = |&place: &usize| !header.places.contains(&Some(place)) && fits(&names[place]);
            let found: Vec<usize> = (0..names.len()).filter(free).collect();
            if header.places[column].is_none() {
                header.places[column] = found.first().copied();
                if found.len() > 1 {
                    header.doubt.get_or_insert((self.columns[column][0], found));
                }
            }
        };
        for (column, (_, given)) in (0..N)
            .flat_map(|c| chosen.iter().filter(move |(ours, _)| ours == self.columns[c][0]).map(move |pair| (c, pair)))
        {
            claim(column, &|name| name == column_name(given.trim()));
        }
        for required in [true, false] {
            let columns = || (0..N).filter(move |&column| self.is_required(column) == required);
            columns().for_each(|column| claim(column, &|name| name == self.columns[column][0]));
            columns().for_each(|column| {
                claim(column, &|name| [name, stem(name)].iter().any(|name| self.columns[column].contains(name)))
            });
            for column in
                columns().filter(|&column| required && ["submission", "grader"].contains(&self.columns[column][0]))
            {
                claim(column, &|name| stem(name) == PERSON[0]);
                if !self.required.contains(&"grader") {
                    claim(column, &|name| PERSON.contains(&name) || PERSON.contains(&stem(name)));
                }
            }
        }
        header
    }

    fn missing(&self, header: &Header<N>) -> Vec<&'static str> {
        (0..N).filter(|&c| self.is_required(c) && header.places[c].is_none()).map(|c| self.columns[c][0]).collect()
    }

    /// Whether these names are a header of this table.
    pub fn accepts(&self, names: &[String], chosen: &[(String, String)]) -> bool {
        self.missing(&self.header(names, chosen)).is_empty()
    }

    pub fn fits(&self, text: &Text, chosen: &[(String, String)]) -> bool {
        text.find(|records| self.accepts(&records.names(), chosen).then_some(())).is_some()
    }

    fn find<'a>(&self, text: &'a Text, chosen: &[(String, String)]) -> Result<(Records<'a>, Header<N>), Problem> {
        let mut nearest = (None, self.required.to_vec());
        let found = text.find(|records| {
            let header = self.header(&records.names(), chosen);
            let missing = self.missing(&header);
            if missing.len() < nearest.1.len() {
                nearest = (Some(records.row), missing.clone());
            }
            missing.is_empty().then_some(header)
        });
        let (wanted, (row, missing)) = (self.required.join(","), nearest);
        let message = match row {
            _ if text.text.trim().is_empty() => {
                format!("the file is empty: it needs the header `{wanted}` and rows under it")
            }
            None => format!("no header was found: put `{wanted}` above the columns"),
            Some(_) => format!(
                "no column is called `{}`: the header needs `{wanted}`, or name the column with --column {}=HEADER",
                missing.join("` or `"),
                missing.first().unwrap_or(&"")
            ),
        };
        found.ok_or_else(|| text.problem(row, message))
    }

    /// Hands `each` the trimmed cells of every row, in the order of the columns. A column that the file lacks is empty.
    pub fn read(
        &self,
        text: &Text,
        chosen: &[(String, String)],
        findings: &mut Findings,
        mut each: impl FnMut(u32, [&str; N], &mut Findings) -> Result<(), String>,
    ) {
        let Some((records, Header { places, doubt })) = findings.check(self.find(text, chosen)) else { return };
        if let Some((ours, places)) = doubt {
            let headers = listed(places.iter().map(|&place| records.cell(Some(place))));
            let message =
                format!("two columns could be `{ours}` ({headers}): remove one, or choose with --column {ours}=HEADER");
            return findings.errors.push(text.problem(records.row, message));
        }
        self.tell_columns(&records, &places, findings);
        records.each_row(findings, |records, findings| {
            each(records.row, places.map(|place| records.cell(place)), findings)
        });
    }

    /// The same for a file that can only be a table.
    pub fn read_file(
        &self,
        path: &Path,
        chosen: &[(String, String)],
        findings: &mut Findings,
        each: impl FnMut(u32, [&str; N], &mut Findings) -> Result<(), String>,
    ) {
        let text = open_table(path, |text| self.fits(text, chosen), findings);
        if let Some(text) = findings.check(text) {
            self.read(&text, chosen, findings, each);
        }
    }

    fn tell_columns(&self, header: &Records<'_>, places: &[Option<usize>; N], findings: &mut Findings) {
        let (names, path) = (header.names(), &header.source.path);
        let is_unread = |&place: &usize| {
            !(names[place].is_empty()
                || places.contains(&Some(place))
                || self.tolerated.contains(&names[place].as_str()))
        };
        let unread = listed((0..names.len()).filter(is_unread).map(|place| header.cell(Some(place))));
        if !unread.is_empty() {
            let known = self.columns.map(|names| names[0]).join(", ");
            findings.warn(path, format_args!("not read: {unread}; the columns that are read are {known}"));
        }
        let renamed =
            self.columns.iter().zip(places).filter(|(ours, place)| place.is_some_and(|p| names[p] != ours[0]));
        let renamed: Vec<String> =
            renamed.map(|(ours, &place)| format!("{} as {}", quoted(header.cell(place)), ours[0])).collect();
        if !renamed.is_empty() {
            findings.note(path, format_args!("taken {}", renamed.join(", ")));
        }
    }
}
