//! The two cells in which an Open edX report holds a submission's assessments.

use std::collections::{HashMap, HashSet};

use crate::formats::shared::bracketed;
use crate::rows::Role;

const OPENING: &str = "Assessment #";
const ITEM: &str = "-- ";
const FEEDBACK: &str = "-- feedback:";
const OVERALL_FEEDBACK: &str = "\n-- overall_feedback:";

pub(super) struct Assessment<'a> {
    pub id: i64,
    /// Nothing for a kind that is no review.
    pub role: Option<Role>,
    pub time: &'a str,
    pub username: &'a str,
    pub anonymous_id: &'a str,
    pub comment: &'a str,
    pub scores: Vec<Score<'a>>,
}

/// The points on one criterion.
pub(super) struct Score<'a> {
    /// Up to the first colon, since the labels of both criterion and option may hold more.
    pub criterion: &'a str,
    pub points: f64,
    /// What was written after it, up to the next score.
    pub feedback: String,
    /// Feedback runs over lines, so this may be a student's text that only looks like a score.
    pub follows_feedback: bool,
}

/// What follows one `Assessment #12`.
struct Block<'a> {
    id: i64,
    body: &'a str,
}

/// `is_opening` tells the opening of a block, by its id and all that follows, from the same words in someone's feedback.
fn blocks(cell: &str, mut is_opening: impl FnMut(i64, &str) -> bool) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block<'_>> = Vec::new();
    for (start, _) in cell.match_indices(OPENING) {
        let numbered = &cell[start + OPENING.len()..];
        let after_number = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
        let Ok(id) = numbered[..numbered.len() - after_number.len()].parse() else { continue };
        let body = after_number.trim_start_matches(['\r', '\n']);
        let ends_line = after_number.is_empty() || body.len() < after_number.len();
        if !ends_line || !is_opening(id, body) {
            continue;
        }
        // Each body runs to the end of the cell until the next opening is found.
        if let Some(previous) = blocks.last_mut() {
            previous.body = &previous.body[..previous.body.len() - (cell.len() - start)];
        }
        blocks.push(Block { id, body });
    }
    blocks
}

/// The criterion and points of `-- Ideas: Fair (2)`. A criterion without options has no line end, so the score is the
/// last item of its line.
fn score_in(line: &str) -> Option<(&str, f64)> {
    let item = line.rsplit(ITEM).find(|item| item.contains(": "))?;
    let (criterion, _) = item.split_once(": ")?;
    let (_, points) = bracketed(item)?;
    Some((criterion, points))
}

fn scores(body: &str) -> Vec<Score<'_>> {
    let mut scores: Vec<Score<'_>> = Vec::new();
    let mut is_in_feedback = false;
    for line in body.lines() {
        let mut feedback = Some(line).filter(|_| is_in_feedback);
        if line.starts_with(ITEM) {
            let (items, written) =
                line.split_once(FEEDBACK).map_or((line, None), |(items, written)| (items, Some(written)));
            if let Some((criterion, points)) = score_in(items) {
                scores.push(Score { criterion, points, feedback: String::new(), follows_feedback: is_in_feedback });
                is_in_feedback = false;
            }
            is_in_feedback |= written.is_some();
            feedback = written;
        }
        if let Some((score, feedback)) = scores.last_mut().zip(feedback) {
            score.feedback.push_str(feedback.trim());
            score.feedback.push('\n');
        }
    }
    scores
}

/// Joins the cell of details and the cell of scores on the assessments' ids.
pub(super) fn assessments<'a>(details_cell: &'a str, scores_cell: &'a str) -> Vec<Assessment<'a>> {
    let details = blocks(details_cell, |_, body| body.starts_with("-- scored_at:"));
    let mut unscored: HashSet<i64> = details.iter().map(|block| block.id).collect();
    let score_blocks = blocks(scores_cell, |id, _| unscored.remove(&id));
    let score_bodies: HashMap<i64, &str> = score_blocks.into_iter().map(|block| (block.id, block.body)).collect();

    let assessment = |Block { id, body }: Block<'a>| {
        let (fields, comment) = body.split_once(OVERALL_FEEDBACK).unwrap_or((body, ""));
        let field = |name: &str| {
            fields.lines().find_map(|line| line.strip_prefix(ITEM)?.strip_prefix(name)).unwrap_or_default().trim()
        };
        let role = match field("type:") {
            "PE" => Some(Role::Peer),
            "SE" => Some(Role::Author),
            "ST" => Some(Role::Teacher),
            _ => None,
        };
        Assessment {
            id,
            role,
            time: field("scored_at:"),
            username: field("scorer_username:"),
            anonymous_id: field("scorer_id:"),
            comment,
            scores: scores(score_bodies.get(&id).unwrap_or(&"")),
        }
    };
    details.into_iter().map(assessment).collect()
}
