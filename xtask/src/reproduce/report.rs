//! The claims table and the HTML report.

use anyhow::Result;
use askama::Template;
use gradus_io::{Cell, Table};

use super::essays::EssayFindings;
use super::findings::Findings;
use crate::claim::Claim;
use crate::folder::Folder;

#[derive(Template)]
#[template(path = "reproduce.html")]
struct Report<'a> {
    figures: Vec<Figure<'a>>,
    essays: Option<&'a EssayFindings>,
    claim_count: usize,
    holding_count: usize,
}

struct Figure<'a> {
    findings: &'a Findings,
    svg: String,
}

/// A claim, with the number of the figure that it is about. One about essays has none.
struct ClaimRow<'a> {
    claim: &'a Claim,
    figure: Option<u8>,
}

impl ClaimRow<'_> {
    fn cells(&self) -> [Cell<'_>; 6] {
        [
            self.claim.statement.as_str().into(),
            self.claim.paper.as_str().into(),
            self.claim.measured.as_str().into(),
            self.claim.verdict().into(),
            self.figure.map(usize::from).into(),
            self.claim.why.as_str().into(),
        ]
    }
}

/// Writes `claims.csv` and `report.html`, from the findings and the figures that are in the folder.
pub fn write(folder: &Folder, all_findings: &[Findings], essays: Option<&EssayFindings>) -> Result<()> {
    let mut claims = Vec::new();
    for findings in all_findings {
        claims.extend(findings.claims.iter().map(|claim| ClaimRow { claim, figure: Some(findings.figure) }));
    }
    if let Some(essays) = essays {
        claims.extend(essays.claims.iter().map(|claim| ClaimRow { claim, figure: None }));
    }
    let columns = ["claim", "paper", "measured", "holds", "figure", "why"];
    folder.write_table("claims", &Table::new(columns, claims.iter().map(ClaimRow::cells)))?;

    let mut figures = Vec::new();
    for findings in all_findings {
        let svg = std::fs::read_to_string(folder.path(&format!("{}.svg", findings.stem())))?;
        figures.push(Figure { findings, svg });
    }
    let holding_count = claims.iter().filter(|row| row.claim.holds).count();
    let report = Report { figures, essays, claim_count: claims.len(), holding_count };
    folder.write("report.html", report.render()?)
}
