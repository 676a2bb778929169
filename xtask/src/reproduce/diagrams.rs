//! Figures 1 to 7, drawn from the paper's descriptions of them.

use anyhow::Result;

use super::findings::Findings;
use super::setup::Setup;
use super::sketch::Kind::{Constant, Factor, Hidden, Observed, PartlyKnown};
use super::sketch::{Anchor, Kind, Plate, Point, Sketch};

pub(super) fn figure(setup: &Setup, figure: u8) -> Result<Findings> {
    let (sketch, caption) = match figure {
        1 => {
            (generative_model(), "A joint distribution is built as a marginal and then one conditional after another.")
        }
        2 => (layer_of_parents(), "A coarse model gains detail through a new layer of parents."),
        3 => (trail("Figure 3. A chain", Trail::Chain), "Influence flows along a chain unless W is observed (shaded)."),
        4 => (
            trail("Figure 4. A common parent", Trail::CommonParent),
            "Influence flows between children unless W is observed.",
        ),
        5 => (
            trail("Figure 5. A v-structure", Trail::VStructure),
            "Influence flows between parents only if W is observed.",
        ),
        6 => (
            pg1(),
            "A peer's grade depends on the true grade, which is partly known, the grader's bias and the reliability.",
        ),
        _ => (bivariate(), "Three students and the teacher ε. Each square is the relationship of two graders."),
    };
    let findings = Findings::new(setup, figure, caption);
    setup.folder.write_figure(&findings.stem(), &sketch.finish())?;
    Ok(findings)
}

fn generative_model() -> Sketch {
    let mut sketch = Sketch::new("Figure 1. Generative modelling", 680, 220);
    let mut variable = |x: f64, kind: Kind, name: &str, density: &str| {
        sketch.text(x, 145.0, 14.0, density);
        sketch.node(x, 95.0, kind, name)
    };
    let theta = variable(160.0, Hidden, "θ", "π(θ)");
    let x = variable(340.0, Hidden, "x", "π(x | θ)");
    let y = variable(520.0, Observed, "y", "π(y | x)");
    sketch.arrow(theta, x);
    sketch.arrow(x, y);
    sketch.text(340.0, 195.0, 16.0, "π(θ, x, y) = π(θ) π(x | θ) π(y | x)");
    sketch
}

fn layer_of_parents() -> Sketch {
    let mut sketch = Sketch::new("Figure 2. Adding a layer of parents", 680, 340);
    for (centre, refined) in [(170.0, false), (490.0, true)] {
        let y = sketch.node(centre, 260.0, Observed, "y");
        for (side, index) in [(-65.0, 1), (65.0, 2)] {
            let theta = sketch.node(centre + side, 175.0, Hidden, &format!("θ_{{{index}}}"));
            sketch.arrow(theta, y);
            if refined {
                let phi = sketch.node(centre + side, 80.0, Hidden, &format!("φ_{{{index}}}"));
                sketch.arrow(phi, theta);
            }
        }
        sketch.text(centre, 318.0, 15.0, if refined { "π(φ) π(θ | φ) π(y | θ)" } else { "π(θ) π(y | θ)" });
    }
    sketch
}

/// The ways in which X and Y can be joined through W.
#[derive(Clone, Copy, PartialEq)]
enum Trail {
    /// X → W → Y
    Chain,
    /// X ← W → Y
    CommonParent,
    /// X → W ← Y
    VStructure,
}

/// A trail drawn twice: with W hidden, and with W observed.
fn trail(title: &str, trail: Trail) -> Sketch {
    let mut sketch = Sketch::new(title, 680, 230);
    // Parents stand above their children.
    let w_drop = match trail {
        Trail::Chain => 0.0,
        Trail::CommonParent => -32.0,
        Trail::VStructure => 32.0,
    };
    for (centre, is_observed) in [(175.0, false), (505.0, true)] {
        let w = sketch.node(centre, 115.0 + w_drop, if is_observed { Observed } else { Hidden }, "W");
        let x = sketch.node(centre - 100.0, 115.0 - w_drop, Hidden, "X");
        if trail == Trail::CommonParent {
            sketch.arrow(w, x)
        } else {
            sketch.arrow(x, w)
        }
        let y = sketch.node(centre + 100.0, 115.0 - w_drop, Hidden, "Y");
        if trail == Trail::VStructure {
            sketch.arrow(y, w)
        } else {
            sketch.arrow(w, y)
        }

        let is_active = if trail == Trail::VStructure { is_observed } else { !is_observed };
        let w_state = if is_observed { "observed" } else { "hidden" };
        let trail_state = if is_active { "active" } else { "blocked" };
        sketch.text(centre, 205.0, 14.0, &format!("W {w_state}: the trail is {trail_state}"));
    }
    sketch
}

fn pg1() -> Sketch {
    let mut sketch = Sketch::new("Figure 6. PG1-bias", 680, 400);
    sketch.plate(Plate {
        top_left: Point { x: 150.0, y: 115.0 },
        width: 245.0,
        height: 165.0,
        label: "submissions u",
        label_centre: Point { x: 205.0, y: 270.0 },
    });
    sketch.plate(Plate {
        top_left: Point { x: 285.0, y: 125.0 },
        width: 245.0,
        height: 165.0,
        label: "graders v",
        label_centre: Point { x: 490.0, y: 280.0 },
    });
    let peer_grade = sketch.node(340.0, 225.0, Observed, "z_{uv}");

    let true_grade = sketch.node(220.0, 170.0, PartlyKnown, "s_{u}");
    let grade_prior = sketch.node(220.0, 75.0, Constant, "μ_{0}, γ_{0}");
    sketch.arrow(grade_prior, true_grade);
    sketch.arrow(true_grade, peer_grade);

    let bias = sketch.node(460.0, 170.0, Hidden, "b_{v}");
    let bias_prior = sketch.node(460.0, 75.0, Constant, "η_{0}");
    sketch.arrow(bias_prior, bias);
    sketch.arrow(bias, peer_grade);

    let reliability = sketch.node(340.0, 345.0, Hidden, "τ");
    // The spaces move the label off its arrow.
    let reliability_prior = sketch.node(230.0, 345.0, Constant, "α_{0}, β_{0}      ");
    sketch.arrow(reliability_prior, reliability);
    sketch.arrow(reliability, peer_grade);
    sketch
}

fn bivariate() -> Sketch {
    let mut sketch = Sketch::new("Figure 7. PG-bivariate", 680, 480);
    let first = draw_grader(&mut sketch, 210.0, 130.0, Observed, "1");
    let second = draw_grader(&mut sketch, 470.0, 130.0, Observed, "2");
    let third = draw_grader(&mut sketch, 210.0, 380.0, Observed, "3");
    let teacher = draw_grader(&mut sketch, 470.0, 380.0, PartlyKnown, "ε");
    for (from, to) in [(first, second), (third, teacher), (first, third), (second, teacher)] {
        draw_relationship(&mut sketch, from, to, 0.5);
    }
    // Halfway along, the two diagonals' squares would meet.
    for (from, to) in [(first, teacher), (second, third)] {
        draw_relationship(&mut sketch, from, to, 0.3);
    }
    sketch
}

/// A grader in figure 7.
#[derive(Clone, Copy)]
struct Grader {
    name: &'static str,
    marks: Anchor,
}

/// Draws a grader's marks, with their mean and standard deviation on the side away from the middle.
fn draw_grader(sketch: &mut Sketch, x: f64, y: f64, kind: Kind, name: &'static str) -> Grader {
    let marks = sketch.node(x, y, kind, &format!("z_{{{name}}}"));
    let outward = (x - 340.0).signum();
    for (symbol, drop) in [("μ", -42.0), ("σ", 42.0)] {
        let parameter = sketch.node(x + 115.0 * outward, y + drop, Hidden, &format!("{symbol}_{{{name}}}"));
        sketch.arrow(parameter, marks);
    }
    Grader { name, marks }
}

/// Draws the square of two graders' relationship, at a share of the way from one to the other.
fn draw_relationship(sketch: &mut Sketch, from: Grader, to: Grader, share: f64) {
    let start = from.marks.centre;
    let end = to.marks.centre;
    let x = start.x + share * (end.x - start.x);
    let y = start.y + share * (end.y - start.y);
    let label = format!("R_{{{}{}}}", from.name, to.name);
    // Beside the square, the label would lie on a horizontal edge.
    let is_horizontal = y == end.y;
    let factor = sketch.node(x, y, Factor, if is_horizontal { "" } else { &label });
    if is_horizontal {
        sketch.text(x, y - 16.0, 13.0, &label);
    }
    sketch.arrow(from.marks, factor);
    sketch.arrow(to.marks, factor);
}
