//! Draws graphical models. Lengths are in SVG units, and were chosen by eye.

use svg::node::element::{Circle, Element, Line, Path, Polygon, Rectangle, TSpan, Text};
use svg::{Document, Node};

const INK: &str = "#1c2128";
const SHADE: &str = "#bcc7d3";
const PLATE_INK: &str = "#59636e";
/// The radius of a variable's circle.
const RADIUS: f64 = 24.0;
/// The side of a factor's square.
const FACTOR_SIDE: f64 = 14.0;
/// How far from a factor's centre its edges end.
const FACTOR_CLEARANCE: f64 = 10.0;
/// How far from a constant's centre its edges end.
const CONSTANT_CLEARANCE: f64 = 16.0;
const ARROWHEAD_LENGTH: f64 = 10.0;
const ARROWHEAD_HALF_WIDTH: f64 = 4.0;
/// How far before the tip an arrow's line ends, so that the head hides its end.
const SHAFT_SETBACK: f64 = 8.0;
/// How far a subscript is lowered, as a share of the font size.
const SUBSCRIPT_DROP: f64 = 0.28;
/// A subscript's size, as a share of the font size.
const SUBSCRIPT_SCALE: f64 = 0.7;

/// What a node of a graphical model stands for.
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

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A node that has been drawn, for edges to refer to.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub centre: Point,
    /// How far from the centre an edge ends.
    clearance: f64,
}

/// A frame around the nodes that are repeated.
pub struct Plate {
    pub top_left: Point,
    pub width: f64,
    pub height: f64,
    pub label: &'static str,
    pub label_centre: Point,
}

/// A diagram that is being drawn.
pub struct Sketch {
    document: Document,
}

impl Sketch {
    pub fn new(title: &str, width: u32, height: u32) -> Self {
        let background = Rectangle::new().set("width", width).set("height", height).set("fill", "white");
        let title = Text::new(title).set("x", 16).set("y", 28).set("font-size", 17).set("font-weight", "bold");
        let document = Document::new()
            .set("viewBox", (0, 0, width, height))
            .set("width", width)
            .set("height", height)
            .set("font-family", "DejaVu Sans, Verdana, sans-serif")
            .set("fill", INK);
        Self { document: document.add(background).add(title) }
    }

    /// Centred text, in which `_{…}` is lowered.
    pub fn text(&mut self, x: f64, y: f64, size: f64, text: &str) {
        let mut spans = String::new();
        // The parts alternate between ordinary text and subscripts. Each one's shift is from the part before.
        let parts = text.split("_{").flat_map(|part| part.splitn(2, '}'));
        for (index, part) in parts.enumerate() {
            let is_subscript = index % 2 == 1;
            let shift = if is_subscript { SUBSCRIPT_DROP } else { -SUBSCRIPT_DROP * f64::from(index > 0) };
            let scale = if is_subscript { SUBSCRIPT_SCALE } else { 1.0 };
            let span = TSpan::new(part.replace(' ', "\u{a0}")).set("dy", shift * size).set("font-size", scale * size);
            spans += &span.to_string().replace('\n', "");
        }
        let mut element = Element::new("g");
        // Joined by hand, because white space between the spans would show.
        element.append(svg::node::Blob::new(format!(r#"<text x="{x}" y="{y}" text-anchor="middle">{spans}</text>"#)));
        self.document.append(element);
    }

    /// Draws a labelled node, centred on (x, y).
    pub fn node(&mut self, x: f64, y: f64, kind: Kind, label: &str) -> Anchor {
        let circle =
            |fill: &str| Circle::new().set("cx", x).set("cy", y).set("r", RADIUS).set("fill", fill).set("stroke", INK);
        match kind {
            Kind::Hidden => self.document.append(circle("white")),
            Kind::Observed => self.document.append(circle(SHADE)),
            Kind::PartlyKnown => {
                let half = format!("M {x} {} a {RADIUS} {RADIUS} 0 0 0 0 {} z", y - RADIUS, 2.0 * RADIUS);
                self.document.append(Path::new().set("d", half).set("fill", SHADE));
                self.document.append(circle("none"));
            }
            Kind::Constant => {}
            Kind::Factor => {
                let square = Rectangle::new().set("x", x - FACTOR_SIDE / 2.0).set("y", y - FACTOR_SIDE / 2.0);
                self.document.append(square.set("width", FACTOR_SIDE).set("height", FACTOR_SIDE));
                self.text(x + 26.0, y + 3.0, 13.0, label);
                return Anchor { centre: Point { x, y }, clearance: FACTOR_CLEARANCE };
            }
        }
        self.text(x, y + 5.0, 16.0, label);
        let clearance = if matches!(kind, Kind::Constant) { CONSTANT_CLEARANCE } else { RADIUS };
        Anchor { centre: Point { x, y }, clearance }
    }

    pub fn arrow(&mut self, from: Anchor, to: Anchor) {
        let origin = from.centre;
        let length = (to.centre.x - origin.x).hypot(to.centre.y - origin.y);
        let cos = (to.centre.x - origin.x) / length;
        let sin = (to.centre.y - origin.y) / length;
        // A point by its distances along the arrow and across it.
        let at = |along: f64, across: f64| Point {
            x: origin.x + along * cos - across * sin,
            y: origin.y + along * sin + across * cos,
        };

        let tip = length - to.clearance;
        let start = at(from.clearance, 0.0);
        let end = at(tip - SHAFT_SETBACK, 0.0);
        let shaft = Line::new().set("x1", start.x).set("y1", start.y).set("x2", end.x).set("y2", end.y);
        self.document.append(shaft.set("stroke", INK).set("stroke-width", 1.3));

        let base = tip - ARROWHEAD_LENGTH;
        let corners = [at(tip, 0.0), at(base, ARROWHEAD_HALF_WIDTH), at(base, -ARROWHEAD_HALF_WIDTH)];
        let points = corners.map(|Point { x, y }| format!("{x:.1},{y:.1}"));
        self.document.append(Polygon::new().set("points", points.join(" ")));
    }

    pub fn plate(&mut self, Plate { top_left, width, height, label, label_centre }: Plate) {
        let frame =
            Rectangle::new().set("x", top_left.x).set("y", top_left.y).set("width", width).set("height", height);
        self.document.append(frame.set("rx", 8).set("fill", "none").set("stroke", PLATE_INK));
        self.text(label_centre.x, label_centre.y, 12.0, label);
    }

    /// The diagram as SVG.
    pub fn finish(self) -> String {
        self.document.to_string()
    }
}
