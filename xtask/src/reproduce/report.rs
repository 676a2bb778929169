//! The claims table and the HTML report.

use anyhow::Result;
use askama::Template;
use gradus_io::Table;

use super::essays::Essays;
use super::findings::Findings;
use crate::folder::Folder;

#[derive(Template)]
#[template(path = "reproduce.html")]
struct Report<'a> {
    /// Each with its SVG.
    figures: Vec<(&'a Findings, String)>,
    essays: Option<&'a Essays>,
    claims: usize,
    holding: usize,
}

pub fn write(folder: &Folder, findings: &[Findings], essays: Option<&Essays>) -> Result<()> {
    let of_figures =
        findings.iter().flat_map(|findings| findings.claims.iter().map(|claim| (Some(findings.figure), claim)));
    let claims =
        || of_figures.clone().chain(essays.iter().flat_map(|essays| &essays.claims).map(|claim| (None, claim)));
    let rows = claims().map(|(figure, c)| {
        let holds = if c.holds { "yes" } else { "no" };
        let [claim, paper, measured, holds, why] = [&c.claim, &c.paper, &c.measured, holds, &c.why].map(Into::into);
        [claim, paper, measured, holds, figure.map(usize::from).into(), why]
    });
    folder.table("claims", &Table::new(["claim", "paper", "measured", "holds", "figure", "why"], rows))?;

    let mut figures = Vec::new();
    for findings in findings {
        figures.push((findings, std::fs::read_to_string(folder.path(&format!("{}.svg", findings.stem())))?));
    }
    let report = Report {
        figures,
        essays,
        claims: claims().count(),
        holding: claims().filter(|(_, claim)| claim.holds).count(),
    };
    folder.write("report.html", report.render()?)
}
