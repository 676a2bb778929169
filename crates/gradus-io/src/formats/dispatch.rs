//! Hands each file of reviews to its format's reader.

use std::path::Path;

use gradus_core::Diagnostic;

use super::recognise::{TableFormat, holds_reviews, recognise};
use super::{canvas, forms, matrix, moodle, openedx, plain, teammates};
use crate::file::{self, Document, Held, RawTable, Sheet};
use crate::findings::Findings;
use crate::options::ReadOptions;
use crate::rows::Rows;
use crate::sources::Sources;

/// Reads files one by one, and keeps those that are understood only beside others until it has seen all.
struct Reader<'a> {
    rows: &'a mut Rows,
    findings: &'a mut Findings,
    canvas: canvas::ApiFiles,
    ubc: canvas::UbcFiles,
    moodle: moodle::Reports,
    openedx: openedx::Files,
}

impl Reader<'_> {
    fn read_file(&mut self, path: &Path, held: &Held, options: &ReadOptions) -> Result<(), Diagnostic> {
        let document = file::open(path, held)?;
        self.findings.note_choices(&options.columns, &[], |_, _| false);
        let table = match document {
            Document::Backup(members) => return moodle::read_backup(path, &members, self.rows, self.findings),
            Document::Markup(xml) if xml.contains("<activity ") && xml.contains("<workshop ") => {
                return moodle::read_workshop_file(path, xml, self.rows, self.findings);
            }
            Document::Markup(html) => {
                return self.moodle.add(moodle::parse_page(path, &html)?, self.rows, self.findings);
            }
            Document::Json(answer) if answer.get("report").or(answer.get("exception")).is_some() => {
                let report = moodle::parse_service_answer(path, &answer, self.findings)?;
                return self.moodle.add(report, self.rows, self.findings);
            }
            Document::Json(value) => match self.canvas.take(path, value)? {
                Some(other) => file::table_of(path, &other)?,
                None => return Ok(()),
            },
            Document::Tables(sheets) => {
                let fits = |table: &RawTable| holds_reviews(table, options);
                file::choose_sheet(path, sheets, options.sheet.as_deref(), fits, self.findings)?
            }
        };
        self.read_table(&table, options)
    }

    fn read_table(&mut self, table: &RawTable, options: &ReadOptions) -> Result<(), Diagnostic> {
        let recognised = recognise(table, options).filter(|&(_, format)| format != TableFormat::Plain);
        let Some((header, format)) = recognised else {
            // The plain reader also says what a table that is not recognised lacks.
            plain::read_reviews(table, options, self.rows, self.findings);
            return Ok(());
        };
        if format == TableFormat::Teammates {
            return teammates::read(header, self.rows, self.findings);
        }
        let sheet = Sheet::read(header, self.findings);
        match format {
            TableFormat::Plain | TableFormat::Teammates => {}
            TableFormat::OraData => self.openedx.reports.push(sheet),
            TableFormat::OraSummary => self.openedx.summaries.push(sheet),
            TableFormat::UbcAssessments => self.ubc.assessments.push(sheet),
            TableFormat::UbcScores => self.ubc.scores.push(sheet),
            TableFormat::UbcOverview => self.ubc.overviews.push(sheet),
            TableFormat::PastedReport => self.moodle.add(moodle::parse_pasted(&sheet)?, self.rows, self.findings)?,
            TableFormat::Form => forms::read(&sheet, options, self.rows, self.findings)?,
            TableFormat::Matrix => matrix::read(&sheet, options, self.rows, self.findings)?,
        }
        Ok(())
    }

    fn finish(self) {
        let Self { rows, findings, canvas, ubc, moodle, openedx } = self;
        moodle.finish(rows, findings);
        let outcomes = [canvas.read(rows, findings), ubc.read(rows, findings), openedx.read(rows, findings)];
        for outcome in outcomes {
            findings.check(outcome);
        }
    }
}

/// Reads all the files of reviews into rows.
pub(crate) fn read_reviews(sources: &Sources, rows: &mut Rows, findings: &mut Findings) {
    let mut reader = Reader {
        rows,
        findings,
        canvas: canvas::ApiFiles::default(),
        ubc: canvas::UbcFiles::default(),
        moodle: moodle::Reports::default(),
        openedx: openedx::Files::default(),
    };
    for path in &sources.reviews {
        let outcome = reader.read_file(path, &sources.held, &sources.options_for_reviews(path));
        reader.findings.check(outcome);
    }
    reader.finish();
}
