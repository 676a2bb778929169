//! The two cells in which an Open edX report holds a submission's assessments.

use std::collections::HashMap;

use crate::rows::Role;

const OPENING: &str = "Assessment #";

pub(super) struct Assessment<'a> {
    pub id: i64,
    /// Nothing for a kind that is no review.
    pub role: Option<Role>,
    pub time: &'a str,
    pub username: &'a str,
    pub anonymous: &'a str,
    pub parts: Vec<Part<'a>>,
}

pub(super) struct Part<'a> {
    /// Up to the first colon, since the labels of both criterion and option may hold more.
    pub criterion: &'a str,
    pub points: f64,
    /// Feedback runs over lines, so this may be a student's text that only looks like a score.
    pub follows_feedback: bool,
}

/// Each block's id and the rest of it. `opens` tells an opening from the same words in someone's feedback.
fn blocks(cell: &str, mut opens: impl FnMut(i64, &str) -> bool) -> Vec<(i64, &str)> {
    let opening = |(start, _): (usize, &str)| {
        let rest = &cell[start + OPENING.len()..];
        let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let (id, body) = (digits.parse().ok()?, rest.trim_start_matches(['\r', '\n']));
        ((rest.is_empty() || body.len() < rest.len()) && opens(id, body)).then_some((
            start,
            id,
            cell.len() - body.len(),
        ))
    };
    let openings: Vec<(usize, i64, usize)> = cell.match_indices(OPENING).filter_map(opening).collect();
    let ends = openings.iter().skip(1).map(|opening| opening.0).chain([cell.len()]);
    openings.iter().zip(ends).map(|(&(_, id, from), to)| (id, &cell[from..to])).collect()
}

fn parts(block: &str) -> Vec<Part<'_>> {
    let (mut parts, mut follows_feedback) = (Vec::new(), false);
    for line in block.lines().filter(|line| line.starts_with("-- ")) {
        // A criterion without options has no line end, so the next one or its feedback is on the same line.
        let (scores, feedback) = line.split_once("-- feedback:").map_or((line, false), |(before, _)| (before, true));
        let last = scores.rsplit("-- ").find(|piece| piece.contains(": ")).unwrap_or_default();
        if let Some(((criterion, _), (_, points))) = last.split_once(": ").zip(super::bracketed(last)) {
            parts.push(Part { criterion, points, follows_feedback });
            follows_feedback = false;
        }
        follows_feedback |= feedback;
    }
    parts
}

pub(super) fn assessments<'a>(details: &'a str, scores: &'a str) -> Vec<Assessment<'a>> {
    let described = blocks(details, |_, body| body.starts_with("-- scored_at:"));
    let mut unseen: std::collections::HashSet<i64> = described.iter().map(|block| block.0).collect();
    let scored: HashMap<i64, &str> = blocks(scores, |id, _| unseen.remove(&id)).into_iter().collect();
    let assessment = |(id, body): (i64, &'a str)| {
        let fields = body.lines().take_while(|line| !line.starts_with("-- overall_feedback:"));
        let field = |name: &str| {
            fields.clone().find_map(|line| line.strip_prefix("-- ")?.strip_prefix(name)).unwrap_or_default().trim()
        };
        let role = [("PE", Role::Peer), ("SE", Role::Own), ("ST", Role::Teacher)]
            .into_iter()
            .find(|(code, _)| *code == field("type:"));
        Assessment {
            id,
            role: role.map(|(_, role)| role),
            time: field("scored_at:"),
            username: field("scorer_username:"),
            anonymous: field("scorer_id:"),
            parts: parts(scored.get(&id).unwrap_or(&"")),
        }
    };
    described.into_iter().map(assessment).collect()
}
