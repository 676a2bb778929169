//! Figures 1 to 7, drawn from the paper's descriptions of them.

use anyhow::Result;

use super::Lab;
use super::findings::Findings;
use super::sketch::Kind::{Constant, Factor, Hidden, Observed, PartlyKnown};
use super::sketch::Sketch;

pub(super) fn figure(lab: &Lab, figure: u8) -> Result<Findings> {
    let (sketch, caption) = match figure {
        1 => (chain(), "A joint distribution is built as a marginal and then one conditional after another."),
        2 => (parents(), "A coarse model gains detail through a new layer of parents."),
        3 => (
            trail("Figure 3. A chain", [true, false], 0.0),
            "Influence flows along a chain unless W is observed (shaded).",
        ),
        4 => (
            trail("Figure 4. A common parent", [false, false], -1.0),
            "Influence flows between children unless W is observed.",
        ),
        5 => (
            trail("Figure 5. A v-structure", [true, true], 1.0),
            "Influence flows between parents only if W is observed.",
        ),
        6 => (
            pg1(),
            "A peer's grade depends on the true grade, which is partly known, the grader's bias and the reliability.",
        ),
        _ => (bivariate(), "Three students and the teacher ε. Each square is the relationship of two graders."),
    };
    let findings = Findings::new(lab, figure, caption);
    lab.folder.figure(&findings.stem(), &sketch.finish())?;
    Ok(findings)
}

fn chain() -> Sketch {
    let mut s = Sketch::new("Figure 1. Generative modelling", 680, 220);
    let steps = [(160.0, Hidden, "θ", "π(θ)"), (340.0, Hidden, "x", "π(x | θ)"), (520.0, Observed, "y", "π(y | x)")];
    let spots = steps.map(|(x, kind, name, density)| {
        s.text(x, 145.0, 14.0, density);
        s.node(x, 95.0, kind, name)
    });
    spots.windows(2).for_each(|pair| s.arrow(pair[0], pair[1]));
    s.text(340.0, 195.0, 16.0, "π(θ, x, y) = π(θ) π(x | θ) π(y | x)");
    s
}

fn parents() -> Sketch {
    let mut s = Sketch::new("Figure 2. Adding a layer of parents", 680, 340);
    for (centre, refined) in [(170.0, false), (490.0, true)] {
        let y = s.node(centre, 260.0, Observed, "y");
        for (side, index) in [(-65.0, 1), (65.0, 2)] {
            let theta = s.node(centre + side, 175.0, Hidden, &format!("θ_{{{index}}}"));
            s.arrow(theta, y);
            if refined {
                let phi = s.node(centre + side, 80.0, Hidden, &format!("φ_{{{index}}}"));
                s.arrow(phi, theta);
            }
        }
        s.text(centre, 318.0, 15.0, if refined { "π(φ) π(θ | φ) π(y | θ)" } else { "π(θ) π(y | θ)" });
    }
    s
}

/// X, W and Y, with W hidden and then observed. `into_w` says whether the edges from X and from Y point at W.
fn trail(title: &str, into_w: [bool; 2], drop: f64) -> Sketch {
    let mut s = Sketch::new(title, 680, 230);
    for (centre, observed) in [(175.0, false), (505.0, true)] {
        let w = s.node(centre, 115.0 + 32.0 * drop, if observed { Observed } else { Hidden }, "W");
        for ((side, name), inward) in [(-100.0, "X"), (100.0, "Y")].into_iter().zip(into_w) {
            let end = s.node(centre + side, 115.0 - 32.0 * drop, Hidden, name);
            if inward { s.arrow(end, w) } else { s.arrow(w, end) }
        }
        let (state, flows) = (if observed { "observed" } else { "hidden" }, observed == (into_w == [true, true]));
        s.text(centre, 205.0, 14.0, &format!("W {state}: the trail is {}", if flows { "active" } else { "blocked" }));
    }
    s
}

fn pg1() -> Sketch {
    let mut s = Sketch::new("Figure 6. PG1-bias", 680, 400);
    s.plate([150.0, 115.0, 245.0, 165.0], "submissions u", (205.0, 270.0));
    s.plate([285.0, 125.0, 245.0, 165.0], "graders v", (490.0, 280.0));
    let z = s.node(340.0, 225.0, Observed, "z_{uv}");
    for (x, y, kind, name, (at_x, at_y), constants) in [
        (220.0, 170.0, PartlyKnown, "s_{u}", (220.0, 75.0), "μ_{0}, γ_{0}"),
        (460.0, 170.0, Hidden, "b_{v}", (460.0, 75.0), "η_{0}"),
        (340.0, 345.0, Hidden, "τ", (230.0, 345.0), "α_{0}, β_{0}      "),
    ] {
        let (parameter, prior) = (s.node(x, y, kind, name), s.node(at_x, at_y, Constant, constants));
        s.arrow(prior, parameter);
        s.arrow(parameter, z);
    }
    s
}

fn bivariate() -> Sketch {
    let mut s = Sketch::new("Figure 7. PG-bivariate", 680, 480);
    let corners = [("1", 210.0, 130.0), ("2", 470.0, 130.0), ("3", 210.0, 380.0), ("ε", 470.0, 380.0)];
    let marks = corners.map(|(name, x, y)| {
        let z = s.node(x, y, if name == "ε" { PartlyKnown } else { Observed }, &format!("z_{{{name}}}"));
        for (symbol, rise) in [("μ", -42.0), ("σ", 42.0)] {
            let parameter = s.node(x + 115.0 * (x - 340.0).signum(), y + rise, Hidden, &format!("{symbol}_{{{name}}}"));
            s.arrow(parameter, z);
        }
        z
    });
    for (a, b, along) in [(0, 1, 0.5), (2, 3, 0.5), (0, 2, 0.5), (1, 3, 0.5), (0, 3, 0.3), (1, 2, 0.3)] {
        let ((first, x, y), (second, to_x, to_y)) = (corners[a], corners[b]);
        let (x, y, label) = (x + along * (to_x - x), y + along * (to_y - y), format!("R_{{{first}{second}}}"));
        let level = y == to_y;
        let factor = s.node(x, y, Factor, if level { "" } else { &label });
        if level {
            s.text(x, y - 16.0, 13.0, &label);
        }
        s.arrow(marks[a], factor);
        s.arrow(marks[b], factor);
    }
    s
}
