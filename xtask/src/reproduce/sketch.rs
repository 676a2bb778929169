//! Draws graphical models.

use svg::node::element::{Circle, Element, Line, Path, Polygon, Rectangle, TSpan, Text};
use svg::{Document, Node};

const INK: &str = "#1c2128";
const SHADE: &str = "#bcc7d3";
const RADIUS: f64 = 24.0;

#[derive(Clone, Copy)]
pub enum Kind {
    Hidden,
    Observed,
    PartlyKnown,
    /// A fixed number, with no circle.
    Constant,
    /// A relationship between two graders.
    Factor,
}

/// Where something was drawn, and how far an edge keeps from it.
#[derive(Clone, Copy)]
pub struct Spot(f64, f64, f64);

pub struct Sketch(Document);

impl Sketch {
    pub fn new(title: &str, width: u32, height: u32) -> Self {
        let document = Document::new().set("viewBox", (0, 0, width, height)).set("width", width).set("height", height);
        let paper = Rectangle::new().set("width", width).set("height", height).set("fill", "white");
        let title = Text::new(title).set("x", 16).set("y", 28).set("font-size", 17).set("font-weight", "bold");
        Self(document.set("font-family", "DejaVu Sans, Verdana, sans-serif").set("fill", INK).add(paper).add(title))
    }

    /// Centred text, in which `_{…}` is lowered.
    pub fn text(&mut self, x: f64, y: f64, size: f64, text: &str) {
        let mut spans = String::new();
        for (index, part) in text.split("_{").flat_map(|part| part.splitn(2, '}')).enumerate() {
            let (shift, scale) = if index % 2 == 1 { (0.28, 0.7) } else { (-0.28 * f64::from(index > 0), 1.0) };
            spans += &TSpan::new(part.replace(' ', "\u{a0}"))
                .set("dy", shift * size)
                .set("font-size", scale * size)
                .to_string()
                .replace('\n', "");
        }
        let mut element = Element::new("g");
        // Joined by hand, because white space between the spans would show.
        element.append(svg::node::Blob::new(format!(r#"<text x="{x}" y="{y}" text-anchor="middle">{spans}</text>"#)));
        self.0.append(element);
    }

    pub fn node(&mut self, x: f64, y: f64, kind: Kind, label: &str) -> Spot {
        let circle =
            |fill: &str| Circle::new().set("cx", x).set("cy", y).set("r", RADIUS).set("fill", fill).set("stroke", INK);
        match kind {
            Kind::Hidden => self.0.append(circle("white")),
            Kind::Observed => self.0.append(circle(SHADE)),
            Kind::PartlyKnown => {
                let half = format!("M {x} {} a {RADIUS} {RADIUS} 0 0 0 0 {} z", y - RADIUS, 2.0 * RADIUS);
                self.0.append(Path::new().set("d", half).set("fill", SHADE));
                self.0.append(circle("none"));
            }
            Kind::Constant => {}
            Kind::Factor => {
                self.0.append(Rectangle::new().set("x", x - 7.0).set("y", y - 7.0).set("width", 14).set("height", 14));
                self.text(x + 26.0, y + 3.0, 13.0, label);
                return Spot(x, y, 10.0);
            }
        }
        self.text(x, y + 5.0, 16.0, label);
        Spot(x, y, if matches!(kind, Kind::Constant) { 16.0 } else { RADIUS })
    }

    pub fn arrow(&mut self, from: Spot, to: Spot) {
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
        let at = |along: f64, across: f64| (from.0 + along * dx - across * dy, from.1 + along * dy + across * dx);
        let (start, end, tip) = (at(from.2, 0.0), at(length - to.2 - 8.0, 0.0), length - to.2);
        let line = Line::new().set("x1", start.0).set("y1", start.1).set("x2", end.0).set("y2", end.1);
        self.0.append(line.set("stroke", INK).set("stroke-width", 1.3));
        let head = [at(tip, 0.0), at(tip - 10.0, 4.0), at(tip - 10.0, -4.0)].map(|(x, y)| format!("{x:.1},{y:.1}"));
        self.0.append(Polygon::new().set("points", head.join(" ")));
    }

    /// A plate, with its label centred on `label_at`.
    pub fn plate(&mut self, [x, y, width, height]: [f64; 4], label: &str, label_at: (f64, f64)) {
        let frame = Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height).set("rx", 8);
        self.0.append(frame.set("fill", "none").set("stroke", "#59636e"));
        self.text(label_at.0, label_at.1, 12.0, label);
    }

    pub fn finish(self) -> String {
        self.0.to_string()
    }
}
