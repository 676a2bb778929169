//! Reads the rows of a table by its schema.

use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Place, Remedy, listed, quoted};

use super::header::{AmbiguousColumn, Header, Schema};
use crate::file::{Cursor, Held, RawTable, open_table};
use crate::findings::{Findings, in_file};
use crate::mapping::{ColumnRole, chosen_roles};
use crate::options::ReadOptions;

impl<const N: usize> Schema<N> {
    /// Hands `visit` the number and the trimmed cells of every row, in the order of the schema's columns. A column that
    /// the file lacks is empty. An error of `visit`'s is filed under its row.
    pub fn read(
        &self,
        table: &RawTable,
        chosen: &[(String, String)],
        findings: &mut Findings,
        mut visit: impl FnMut(u32, [&str; N], &mut Findings) -> Result<(), Diagnostic>,
    ) {
        let Some((cursor, header)) = findings.check(self.find_header(table, chosen)) else { return };
        let taken = self.names_taken(&cursor.names(), chosen);
        findings.note_choices(chosen, &cursor.names(), |role, column| role == "ignore" || taken[column] == Some(role));
        if let Some(AmbiguousColumn { name, positions }) = header.ambiguous {
            let headers = listed(positions.iter().map(|&position| cursor.cell(Some(position))));
            let error = Diagnostic::error(Kind::Column, format!("two columns could be `{name}` ({headers})"));
            let remedy = Remedy::ChooseColumn(name.to_owned());
            return findings.add(error.at(cursor.place()).with_advice("remove one").with_remedy(remedy));
        }
        self.describe_columns(&cursor, &header.positions, chosen, findings);
        cursor.each_row(findings, |row, findings| {
            visit(row.row, header.positions.map(|position| row.cell(position)), findings)
        });
    }

    /// Opens a file that can only be a table, and [`read`](Self::read)s it.
    pub fn read_file(
        &self,
        path: &Path,
        held: &Held,
        options: &ReadOptions,
        findings: &mut Findings,
        visit: impl FnMut(u32, [&str; N], &mut Findings) -> Result<(), Diagnostic>,
    ) {
        let fits = |table: &RawTable| self.fits(table, &options.columns);
        let table = open_table(path, held, options.sheet.as_deref(), fits, findings);
        if let Some(table) = findings.check(table) {
            self.read(&table, &options.columns, findings, visit);
        }
    }

    /// The error is about the row that comes nearest to being the header.
    fn find_header<'a>(
        &self,
        table: &'a RawTable,
        chosen: &[(String, String)],
    ) -> Result<(Cursor<'a>, Header<N>), Diagnostic> {
        let mut nearest_row = None;
        let mut fewest_missing = self.required.to_vec();
        let found = table.find(|row| {
            let header = self.header(&row.names(), chosen);
            let missing = self.missing(&header);
            let is_whole = missing.is_empty();
            if missing.len() < fewest_missing.len() {
                nearest_row = Some(row.row);
                fewest_missing = missing;
            }
            is_whole.then_some(header)
        });
        found.ok_or_else(|| {
            let place = Place::new(table.path.as_path(), nearest_row);
            self.no_header(table, nearest_row.map(|_| &fewest_missing[..])).at(place)
        })
    }

    fn no_header(&self, table: &RawTable, missing: Option<&[&str]>) -> Diagnostic {
        let wanted = self.required.join(",");
        match missing {
            _ if table.is_empty() => Diagnostic::error(Kind::Missing, "the file is empty")
                .with_advice(format!("it needs the header `{wanted}` and rows under it")),
            Some(missing @ [first, ..]) => {
                Diagnostic::error(Kind::Column, format!("no column is called `{}`", missing.join("` or `")))
                    .with_advice(format!("the header needs `{wanted}`"))
                    .with_remedy(Remedy::ChooseColumn((*first).to_owned()))
            }
            _ => Diagnostic::error(Kind::Column, "no header was found")
                .with_advice(format!("put `{wanted}` above the columns")),
        }
    }

    /// Says which columns are not read, and which go by another name than ours.
    fn describe_columns(
        &self,
        header: &Cursor<'_>,
        positions: &[Option<usize>; N],
        chosen: &[(String, String)],
        findings: &mut Findings,
    ) {
        let names = header.names();
        let chosen_roles = chosen_roles(chosen, &names);
        let file = in_file(&header.table.path);
        let is_unread = |&position: &usize| {
            let name = names[position].as_str();
            let is_meant = chosen_roles[position] == Some(ColumnRole::Ignored);
            !is_meant && !name.is_empty() && !positions.contains(&Some(position)) && !self.tolerated.contains(&name)
        };
        let unread = listed((0..names.len()).filter(is_unread).map(|position| header.cell(Some(position))));
        if !unread.is_empty() {
            let known = self.columns.map(|names| names[0]).join(", ");
            let message = format!("not read: {unread}; the columns that are read are {known}");
            findings.add(Diagnostic::warning(Kind::Column, message).at(file.clone()));
        }

        let mut renamed = Vec::new();
        for (column, &position) in positions.iter().enumerate() {
            if position.is_some_and(|position| names[position] != self.name_of(column)) {
                renamed.push(format!("{} as {}", quoted(header.cell(position)), self.name_of(column)));
            }
        }
        if !renamed.is_empty() {
            findings.add(Diagnostic::note(Kind::Interpretation, format!("taken {}", renamed.join(", "))).at(file));
        }
    }
}
