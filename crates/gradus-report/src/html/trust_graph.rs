//! The trust graph: the teacher in the middle, and a ring for each step of work in common.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use gradus_core::graders::Tie;
use gradus_core::{GraderId, Roster};

// Chosen by hand, so that the dots do not touch.
const MAX_NODES: usize = 160;
const MAX_RINGS: usize = 6;
/// Of the outer ring, in the units of the template's `viewBox`.
const RADIUS: f64 = 290.0;
/// Two marks within this share of the scale are drawn as agreeing. The figure's caption states it.
const MAX_AGREEING_GAP: f64 = 0.15;

#[derive(Clone, Copy, Default)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
}

/// A grader, with the line to whoever ties them to the teacher.
pub(crate) struct Node {
    pub name: String,
    pub position: Point,
    pub parent_position: Point,
    pub agrees: bool,
    pub is_flagged: bool,
}

pub(crate) struct TrustGraph {
    pub nodes: Vec<Node>,
    pub ring_radii: Vec<i32>,
    pub graders: usize,
    /// How many graders no chain of work in common reaches.
    pub unreached: usize,
}

/// The graders who are tied to each other grader, and under `None` to the teacher.
type Children = BTreeMap<Option<GraderId>, Vec<(GraderId, Tie)>>;

struct Placed {
    grader: GraderId,
    tie: Tie,
    /// Round the circle, counted in leaves of the tree.
    angle: f64,
}

#[derive(Default)]
struct Layout {
    placed: Vec<Placed>,
    leaves: f64,
}

impl Layout {
    /// Depth first, while there is room. A leaf takes the next angle, and any other grader the middle of their leaves.
    fn place_below(&mut self, parent: Option<GraderId>, children: &Children) {
        for &(grader, tie) in children.get(&parent).into_iter().flatten() {
            if self.placed.len() == MAX_NODES {
                return;
            }
            let index = self.placed.len();
            let first_leaf = self.leaves;
            self.placed.push(Placed { grader, tie, angle: 0.0 });
            self.place_below(Some(grader), children);
            self.leaves = self.leaves.max(first_leaf + 1.0);
            self.placed[index].angle = (first_leaf + self.leaves) / 2.0;
        }
    }
}

impl TrustGraph {
    /// `ties` are in the order of the roster's graders. `name_of` turns an id into a name.
    pub fn new(
        roster: &Roster,
        ties: &[Option<Tie>],
        name_of: impl Fn(&str) -> String,
        is_flagged: impl Fn(GraderId) -> bool,
    ) -> Self {
        let mut children = Children::new();
        for (grader, tie) in roster.graders().zip(ties) {
            if let Some(tie) = tie.filter(|tie| tie.steps <= MAX_RINGS) {
                children.entry(tie.via).or_default().push((grader, tie));
            }
        }
        let mut layout = Layout::default();
        layout.place_below(None, &children);

        let rings = layout.placed.iter().map(|placed| placed.tie.steps).max().unwrap_or(0);
        let radius = |ring: usize| RADIUS * (ring as f64 + 0.5) / (rings as f64 + 0.5);
        let mut positions = BTreeMap::from([(None, Point::default())]);
        for placed in &layout.placed {
            let (sin, cos) = (TAU * placed.angle / layout.leaves).sin_cos();
            let distance = radius(placed.tie.steps);
            let position = Point { x: (distance * sin).round() as i32, y: (-distance * cos).round() as i32 };
            positions.insert(Some(placed.grader), position);
        }
        let node = |placed: &Placed| Node {
            name: name_of(roster.grader_name(placed.grader)),
            position: positions[&Some(placed.grader)],
            parent_position: positions[&placed.tie.via],
            agrees: placed.tie.gap <= MAX_AGREEING_GAP + 1e-9,
            is_flagged: is_flagged(placed.grader),
        };
        Self {
            nodes: layout.placed.iter().map(node).collect(),
            ring_radii: (1..=rings).map(|ring| radius(ring).round() as i32).collect(),
            graders: ties.len(),
            unreached: ties.iter().filter(|tie| tie.is_none()).count(),
        }
    }
}
