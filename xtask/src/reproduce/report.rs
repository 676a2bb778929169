//! The claims table and the HTML report.

use anyhow::Result;
use askama::Template;
use gradus_io::Table;

use super::findings::Findings;
use crate::folder::Folder;

#[derive(Template)]
#[template(path = "reproduce.html")]
struct Report<'a> {
    /// Each with its SVG.
    figures: Vec<(&'a Findings, String)>,
    claims: usize,
    holding: usize,
}

pub fn write(folder: &Folder, findings: &[Findings]) -> Result<()> {
    let claims = || findings.iter().flat_map(|findings| findings.claims.iter().map(|claim| (findings.figure, claim)));
    let rows = claims().map(|(figure, c)| {
        let holds = if c.holds { "yes" } else { "no" };
        let [claim, paper, measured, holds, why] = [&c.claim, &c.paper, &c.measured, holds, &c.why].map(Into::into);
        [claim, paper, measured, holds, usize::from(figure).into(), why]
    });
    folder.table("claims", &Table::new(["claim", "paper", "measured", "holds", "figure", "why"], rows))?;

    let mut figures = Vec::new();
    for findings in findings {
        figures.push((findings, std::fs::read_to_string(folder.path(&format!("{}.svg", findings.stem())))?));
    }
    let report =
        Report { figures, claims: claims().count(), holding: claims().filter(|(_, claim)| claim.holds).count() };
    folder.write("report.html", report.render()?)
}
