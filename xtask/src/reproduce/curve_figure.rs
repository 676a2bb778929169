//! A figure of error curves, and the table of the same numbers.

use anyhow::Result;
use gradus_io::{Cell, Table};
use gradus_report::plot::{self, Panel};

use super::curves::{Curve, CurvePoint, Measure};
use super::findings::Findings;
use crate::folder::Folder;
use crate::repeats::line;

const X_LABEL: &str = "grades known to the model (%)";
const MAX_PANELS_ACROSS: usize = 2;
const COLUMNS: [&str; 9] = ["panel", "model", "policy", "measure", "percent_known", "mean", "low", "high", "runs"];

/// A curve as a panel draws it.
pub struct CurveLine<'a> {
    pub curve: &'a Curve,
    pub label: &'a str,
    /// An index into the plots' palette.
    pub colour: usize,
}

#[derive(Default)]
pub struct CurveFigure {
    panels: Vec<Panel>,
    rows: Vec<[Cell<'static>; COLUMNS.len()]>,
}

impl CurveFigure {
    pub fn add_panel<'a>(
        &mut self,
        title: &str,
        y_label: &str,
        measure: Measure,
        lines: impl IntoIterator<Item = CurveLine<'a>>,
    ) {
        let mut series = Vec::new();
        for CurveLine { curve, label, colour } in lines {
            let mut points = Vec::new();
            for CurvePoint { percent_known, error } in curve.points(measure) {
                let point = error.at(percent_known);
                self.rows.push([
                    title.to_owned().into(),
                    curve.model.into(),
                    curve.policy.into(),
                    measure.name.into(),
                    point.x.into(),
                    point.y.into(),
                    point.low.into(),
                    point.high.into(),
                    error.runs.into(),
                ]);
                points.push(point);
            }
            series.push(line(label, colour, &points));
        }
        self.panels.push(Panel::new(title, X_LABEL, y_label, series));
    }

    /// Writes the figure and its table, under the number that the findings have.
    pub fn save(self, folder: &Folder, findings: &Findings, title: &str, subtitle: &str) -> Result<()> {
        let title = format!("Figure {}. {title}", findings.figure);
        let svg = plot::figure(&title, subtitle, &self.panels, self.panels.len().min(MAX_PANELS_ACROSS))?;
        folder.write_figure(&findings.stem(), &svg)?;
        folder.write_table(&findings.stem(), &Table::new(COLUMNS, self.rows))
    }
}
