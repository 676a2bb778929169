//! A table of someone else's marks.

use std::collections::BTreeMap;
use std::mem::discriminant;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::measures::mean;
use gradus_core::records::Id;

use super::sources::EssaySources;
use super::tables::{ID, TOLERATED};
use crate::cells;
use crate::findings::{Findings, in_file, in_row};
use crate::options::ReadOptions;
use crate::schema::Schema;

const MARK: &[&str] = &["grade", "opinion", "mark", "score", "points", "rating", "grade2"];
const OPINIONS: Schema<2> = Schema { columns: [ID, MARK], required: &["id", "grade"], tolerated: TOLERATED };

impl EssaySources {
    /// Each essay's mean mark. `is_known` says whether an id is an essay's.
    pub(super) fn read_opinions(&self, is_known: impl Fn(&str) -> bool, findings: &mut Findings) -> BTreeMap<Id, f64> {
        let Some(path) = &self.opinion else { return BTreeMap::new() };
        // What is said of the other files' column of grades is said of the teacher's own.
        let columns = self
            .columns
            .iter()
            .filter(|(name, _)| name == "opinion")
            .map(|(_, header)| ("grade".to_owned(), header.clone()));
        let options = ReadOptions { columns: columns.collect(), ..ReadOptions::default() }
            .overridden_by(self.file_options.get(path));

        let mut marks: BTreeMap<Id, Vec<f64>> = BTreeMap::new();
        let mut first_unit = None;
        OPINIONS.read_file(path, &self.held, &options, findings, |row, [id, mark], findings| {
            let id = cells::id(id)?;
            let Some(mark) = cells::grade(mark, self.labels.as_ref())? else {
                findings.add(Diagnostic::skipped(Kind::NoGrade, "it has no mark").at(in_row(path, row)));
                return Ok(());
            };
            if *first_unit.get_or_insert(discriminant(&mark.unit)) != discriminant(&mark.unit) {
                let error =
                    Diagnostic::error(Kind::Scale, "some marks are points and some are shares, such as 80% or 8/10");
                return Err(error.with_advice("write them all in one way"));
            }
            if is_known(&id) {
                marks.entry(id.into()).or_default().push(mark.value);
            } else {
                let reason = Diagnostic::skipped(Kind::Identity, format!("no essay has the id {}", quoted(&id)));
                findings.add(reason.at(in_row(path, row)).with_advice("correct the id"));
            }
            Ok(())
        });

        if marks.is_empty() && !findings.has_errors() {
            let error = Diagnostic::error(Kind::Missing, "it has no mark of any of these essays").at(in_file(path));
            findings.add(error.with_advice("give rows of id,grade with the essays' ids"));
        }
        let averaged = marks.values().filter(|marks| marks.len() > 1).count();
        if averaged > 0 {
            let message = format!("{averaged} of the essays have several marks here, and their mean is taken");
            findings.add(Diagnostic::note(Kind::Superseded, message).at(in_file(path)));
        }
        marks.into_iter().filter_map(|(id, marks)| Some((id, mean(marks)?))).collect()
    }
}
