//! The trust graph: the teacher in the middle, and a ring for each step of work in common.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use gradus_core::GraderId;
use gradus_core::graders::Tie;

use super::ClassReport;

const MAX_SHOWN: usize = 160;
const MAX_RINGS: usize = 6;
const RADIUS: f64 = 290.0;
/// Two marks within this share of the scale agree.
const CLOSE: f64 = 0.15;

pub(super) struct Node<'a> {
    pub name: &'a str,
    pub at: (i32, i32),
    pub from: (i32, i32),
    pub agrees: bool,
    pub is_flagged: bool,
}

pub(super) struct Web<'a> {
    pub nodes: Vec<Node<'a>>,
    pub rings: Vec<i32>,
    pub unreached: usize,
}

type Children = BTreeMap<Option<GraderId>, Vec<(GraderId, Tie)>>;

/// Depth first, while there is room. Each gets its place round the circle: a leaf the next, and others their leaves' middle.
fn walk(children: &Children, parent: Option<GraderId>, leaves: &mut f64, placed: &mut Vec<(GraderId, Tie, f64)>) {
    for &(grader, tie) in children.get(&parent).into_iter().flatten().filter(|(_, tie)| tie.steps <= MAX_RINGS) {
        if placed.len() == MAX_SHOWN {
            return;
        }
        let (index, first) = (placed.len(), *leaves);
        placed.push((grader, tie, 0.0));
        walk(children, Some(grader), leaves, placed);
        *leaves = leaves.max(first + 1.0);
        placed[index].2 = (first + *leaves) / 2.0;
    }
}

impl<'a> Web<'a> {
    pub fn new(report: &'a ClassReport<'_>) -> Self {
        let (roster, mut children) = (report.class.roster(), Children::new());
        for (grader, tie) in roster.graders().zip(&report.ties).filter_map(|(grader, tie)| Some((grader, (*tie)?))) {
            children.entry(tie.via).or_default().push((grader, tie));
        }
        let (mut leaves, mut placed) = (0.0, Vec::new());
        walk(&children, None, &mut leaves, &mut placed);
        let depth = placed.iter().map(|(_, tie, _)| tie.steps).max().unwrap_or(0);
        let radius = |steps: usize| RADIUS * (steps as f64 + 0.5) / (depth as f64 + 0.5);
        let point = |&(grader, tie, place): &(GraderId, Tie, f64)| {
            let (sin, cos) = (TAU * place / leaves).sin_cos();
            (Some(grader), ((radius(tie.steps) * sin).round() as i32, (-radius(tie.steps) * cos).round() as i32))
        };
        let points: BTreeMap<Option<GraderId>, (i32, i32)> = placed.iter().map(point).chain([(None, (0, 0))]).collect();
        let node = |&(grader, tie, _): &(GraderId, Tie, f64)| Node {
            name: roster.grader_name(grader),
            at: points[&Some(grader)],
            from: points[&tie.via],
            agrees: tie.gap <= CLOSE + 1e-9,
            is_flagged: report.graders.get(grader.index()).is_some_and(|record| !record.flags.is_empty()),
        };
        Self {
            nodes: placed.iter().map(node).collect(),
            rings: (1..=depth).map(|steps| radius(steps).round() as i32).collect(),
            unreached: report.ties.iter().filter(|tie| tie.is_none()).count(),
        }
    }
}
